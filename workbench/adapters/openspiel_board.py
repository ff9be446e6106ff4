"""An OpenSpiel position, as one seat may see it."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Any

from workbench.adapters.openspiel_trial import hides, seen_by
from workbench.adapters.text_board import EMPTY, PIECES, Cell, TextBoard, cells_of
from workbench.draw.default_board.scene import Viewer
from workbench.kit import Picture

_CHESS = re.compile(r"((?:[\d?pnbrqkPNBRQK]+/){3,}[\d?pnbrqkPNBRQK]+)(\S* [wb] .*)", re.DOTALL)
_CHESSMEN = str.maketrans("KQRBNPkqrbnp", "♔♕♖♗♘♙♚♛♜♝♞♟")
_MOST_BUTTONS_BESIDE_CELLS, _MOST_CELLS = 12, 1000


def board(state: Any, names: Mapping[int, str], viewer: Viewer, notes: Sequence[str]) -> Picture:
    page = TextBoard(_heading(state, viewer))
    page.write("\n".join(notes))
    text = str(state) if state.is_terminal() else seen_by(state, viewer.seat)
    if (name := state.get_game().get_type().short_name) == "kuhn_poker":
        text = _kuhn_poker(state, viewer.seat)
    elif "chess" in name or name in ("crazyhouse", "kriegspiel", "rbc"):
        text = _CHESS.sub(_chessboard, text)
    elif text.startswith("["):  # poker's "[Private: 5][Pot: 6]"
        text = re.sub(r"\[(\w[^][]*)\]", r"\1\n", text)
    cells = _cells_to_click(state, text, names)
    page.write(text, clicks=cells, has_pieces=True)
    on_cells = set(cells.values()) if len(names) > _MOST_BUTTONS_BESIDE_CELLS else ()
    return page.with_buttons({action: name for action, name in names.items() if action not in on_cells})


def _heading(state: Any, viewer: Viewer) -> str:
    is_alone, mover = state.num_players() == 1, state.current_player()
    if not state.is_terminal():
        return (
            "Your move." if is_alone or (viewer.bots and mover == viewer.seat) else f"{viewer.name_of(mover)} to move."
        )
    scores = [
        f"{'Score' if is_alone else viewer.name_of(seat)}: {score:,.6g}" for seat, score in enumerate(state.returns())
    ]
    return f"Game over. {', '.join(scores)}."


def _kuhn_poker(state: Any, viewer: int) -> str:
    """OpenSpiel's own text is a few bare digits."""
    players = state.num_players()
    cards, bets = state.history()[:players], state.history()[players:]
    seats = range(players) if state.is_terminal() else [viewer]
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


def _cells_to_click(state: Any, text: str, names: Mapping[int, str]) -> dict[Cell, int]:
    """The empty cells that just one move would fill. Where anything is hidden, to try a move could give it away."""
    if hides(state.get_game().get_type()) or len(names) > _MOST_CELLS:
        return {}
    before, claims = cells_of(text), defaultdict(list)
    for action in names if text == str(state) else ():
        filled = [
            (row, column)
            for row, lines in enumerate(zip(before, cells_of(str(state.child(action))), strict=False))
            if lines[0] != lines[1]
            for column, ((old, _), (new, _)) in enumerate(zip_longest(*lines, fillvalue=(" ", "")))
            if old in EMPTY and new in PIECES
        ]
        if len(filled) == 1:
            claims[filled[0]].append(action)
    return {cell: actions[0] for cell, actions in claims.items() if len(actions) == 1}
