"""An OpenSpiel position, as one seat may see it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from workbench.adapters.openspiel_trial import hides, seen_by
from workbench.adapters.text_board import EMPTY, PIECES, Place, board, cells_of, items_in, text_item
from workbench.draw.default_board.scene import Viewer
from workbench.game.bot import PersonName
from workbench.kit import Picture
from workbench.turns.board import status_and_seats

_CHESS = re.compile(r"((?:[\d?pnbrqkPNBRQK]+/){3,}[\d?pnbrqkPNBRQK]+)(\S* [wb] .*)", re.DOTALL)
_CHESSMEN = str.maketrans("KQRBNPkqrbnp", "♔♕♖♗♘♙♚♛♜♝♞♟")
_MOST_BUTTONS_BESIDE_CELLS, _MOST_CELLS, _LETTERS_ON_BUTTONS = 12, 1000, 600  # chosen


def openspiel_board(game: Any, spec: Any, s: Any, viewer: Viewer, names: Mapping[int, str]) -> Picture:
    state, (status, seats) = s.state, status_and_seats(game, spec, s, viewer)
    if hides(state.get_game().get_type()) and not state.is_terminal():  # a return so far may give something away
        seats = [replace(seat, score="?") for seat in seats]
    caveats = {bot: game.bot_named(bot).caveat for bot in viewer.bots.values() if not isinstance(bot, PersonName)}
    notes = text_item([f"{bot} {caveat}." for bot, caveat in caveats.items() if caveat])
    text = _text(state, viewer)
    cells = _cells_to_click(state, text, names)
    on_cells = set(cells.values()) if len(names) > _MOST_BUTTONS_BESIDE_CELLS else ()
    shared, moves = _shared_words({action: name for action, name in names.items() if action not in on_cells})
    items = {"notes": notes, **dict(items_in(cells_of(text), cells)), "moves": text_item([shared])}
    return board(status, {label: item for label, item in items.items() if item.rows}, moves, seats, cells.values())


def _text(state: Any, viewer: Viewer) -> str:
    # A person who folds keeps their cards to themselves.
    shows_all = state.is_terminal() and not any(isinstance(other, PersonName) for other in viewer.bots.values())
    text = str(state) if shows_all else seen_by(state, viewer.seat)
    if (name := state.get_game().get_type().short_name) == "kuhn_poker":
        return _kuhn_poker(state, range(state.num_players()) if shows_all else [viewer.seat])
    if "chess" in name or name in ("crazyhouse", "kriegspiel", "rbc"):
        return _CHESS.sub(_chessboard, text)
    return re.sub(r"\[(\w[^][]*)\]", r"\1\n", text) if text.startswith("[") else text  # poker's "[Private: 5][Pot: 6]"


def _shared_words(moves: dict[int, str]) -> tuple[str, dict[int, str]]:
    """Many long names take less room if the words that they all have stand once, above them."""
    words = [name.split() for name in moves.values()]
    is_shared = [len(set(column)) == 1 for column in zip(*words, strict=False)]
    if sum(map(len, moves.values())) < _LETTERS_ON_BUTTONS or len(set(map(len, words))) > 1 or len(set(is_shared)) < 2:
        return "", moves
    pattern = " ".join(word if shared else "…" for word, shared in zip(words[0], is_shared, strict=True))
    own = (" ".join(word for word, shared in zip(each, is_shared, strict=True) if not shared) for each in words)
    return pattern, dict(zip(moves, own, strict=True))


def _kuhn_poker(state: Any, seats: Iterable[int]) -> str:
    """OpenSpiel's own text is a few bare digits."""
    players = state.num_players()
    cards, bets = state.history()[:players], state.history()[players:]
    lines = [f"Seat {seat} holds card {cards[seat]}, of 0 to {players}." for seat in seats]
    return "\n".join(lines + [f"Seat {turn % players} {'bets' if bet else 'passes'}." for turn, bet in enumerate(bets)])


def _chessboard(found: re.Match[str]) -> str:
    ranks = [re.sub(r"\d+", lambda gap: " " * int(gap[0]), rank).translate(_CHESSMEN) for rank in found[1].split("/")]
    lines = [
        str(len(ranks) - row)
        + "".join(f"\x1b[{47 if (row + at) % 2 else 107}m{man}\x1b[0m" for at, man in enumerate(rank))
        for row, rank in enumerate(ranks)
    ]
    return "\n".join([*lines, " " + "abcdefgh"[: len(ranks[0])], f"Position: {found[2].strip()}"])


def _lines(text: str) -> list[str]:
    return re.sub(r"\x1b\[[\d;]*m", "", text.expandtabs()).split("\n")


def _cells_to_click(state: Any, text: str, names: Mapping[int, str]) -> dict[Place, int]:
    """The empty cells that just one move would fill. Where anything is hidden, to try a move could give it away."""
    if hides(state.get_game().get_type()) or len(names) > _MOST_CELLS:
        return {}
    before, claims = _lines(text), defaultdict(list)
    for action in names if text == str(state) else ():
        filled = [
            (row, column)
            for row, lines in enumerate(zip(before, _lines(str(state.child(action))), strict=False))
            if lines[0] != lines[1]
            for column, (old, new) in enumerate(zip(*lines, strict=False))
            if old in EMPTY and new in PIECES
        ]
        if len(filled) == 1:
            claims[filled[0]].append(action)
    return {cell: actions[0] for cell, actions in claims.items() if len(actions) == 1}
