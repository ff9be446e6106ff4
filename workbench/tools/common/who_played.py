"""The end of a finding about a game of turns: who played, and whether they used what was changed."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from workbench.game.interface import game_of
from workbench.spec.model import Spec
from workbench.spec.seeds import Seeds, seed_array
from workbench.stats.estimates import Floats
from workbench.stats.paired import paired_difference
from workbench.stats.trainings import difference_across
from workbench.tools.common.number_format import format_pair
from workbench.tools.common.phrases import counted, listed
from workbench.tools.common.players import MOST_SPECS, TRAINED, Players, lacks_bots, learns, why_untrained
from workbench.turns.game import turn_game

# Chosen. Most rows are used within the first few games, and then no more are played.
LOOKED_AT = 300
_BLOCKS = slice(4), slice(4, 40), slice(40, LOOKED_AT)
_LARGE_CHANGE, _MOST_NAMED = 0.5, 4

Played = Sequence[tuple[Spec, str]]


def _is_of_turns(spec: Spec) -> bool:
    return game_of(spec).as_turn_game() is game_of(spec)


def played_by(spec: Spec, *bots: str) -> str:
    """Empty for any other kind of game."""
    if not (bots and _is_of_turns(spec)):
        return ""
    names = dict.fromkeys("trained bots" if bot == TRAINED and learns(spec, bot) else bot for bot in bots)
    return f"Played by {' and by '.join(names)}.{why_random(spec, *bots)}"


def why_random(spec: Spec, *bots: str) -> str:
    """A sentence, with a space before it, if `random` played for want of a trained bot."""
    if set(bots) == {"random"} and lacks_bots(spec) and (why := why_untrained(spec)):
        return f" Good players may find otherwise. No bot was trained for this game, as {why}."
    return ""


def unused_rows(players: Players, played: Played, paths: Iterable[str], seeds: Seeds) -> list[str]:
    """Of the rows that `paths` lie in, those that some move names, but no move that was made on the first seeds."""
    paths = list(paths)
    moves = [_moves_by_row(spec, paths) for spec, _ in played]
    unused = list(dict.fromkeys(row for each in moves for row in each))
    for block in _BLOCKS:
        for (spec, bot), of_rows in zip(played, moves, strict=True):
            uses = _uses(players, spec, bot, {row: of_rows[row] for row in unused if row in of_rows}, seeds[block])
            unused = [row for row in unused if not np.any(uses.get(row))]
    return unused


def changed_use(players: Players, played: Played, paths: Iterable[str], seeds: Seeds) -> str:
    """For two sides whose bots adapt. A row that is better for every seat may move nothing else."""
    if not players.learn:
        return ""
    paths, some, clauses = list(paths), seed_array(seeds[:LOOKED_AT]), []
    before, after = (_uses(players, spec, bot, _moves_by_row(spec, paths), some) for spec, bot in played)
    for row in (rows := before | after):
        a, b = (uses.get(row, np.zeros(len(some))) for uses in (before, after))
        found = difference_across(paired_difference(a, b, len(rows)), a, b, players.training_of(some), len(rows))
        if found.moved and abs(found.diff) > _LARGE_CHANGE * max(a.mean(), b.mean()):
            old, new = format_pair(a.mean(), b.mean(), False, (found.high - found.low) / 2, apart=True)
            clauses.append(f"{row} go from {old} to {new} a game")
    return f" Moves that name {listed(clauses, _MOST_NAMED)}." if clauses else ""


def _uses(players: Players, spec: Spec, bot: str, moves: dict[str, list[int]], seeds: Seeds) -> dict[str, Floats]:
    """By row, how many of its `moves` were made on each seed."""
    found = {row: np.zeros(len(seeds)) for row in moves}
    for lineup, places in players.dealt(spec, bot, seeds) if moves else ():
        log = turn_game(spec, "compare").runs_of(spec, lineup).play(seed_array(seeds)[places], log=True)
        for row, own in moves.items():
            found[row][places] = np.add.reduceat(np.isin(log.moves, own), log.starts[:-1])
    return found


def never_used(rows: Sequence[str], seeds: Seeds) -> str:
    if not rows:
        return ""
    names = " or ".join(listed(rows).rsplit(" and ", 1))
    return f"Those bots never made a move that names {names}, on the first {counted(len(seeds[:LOOKED_AT]), 'seed')}."


def who_played(players: Players, played: Played, paths: Iterable[str], seeds: Seeds) -> str:
    """For specs that differ at `paths`, each with its bot. It starts with a space, unless it is empty."""
    who = played_by(played[0][0], *(bot for _, bot in played))
    return "".join(f" {text}" for text in (who, never_used(unused_rows(players, played, paths, seeds), seeds)) if text)


def some_of(specs: Sequence[Spec], bot: str) -> Played:
    """Enough of a tool's many specs to see whether a row is used: the two ends, and some between."""
    return [(specs[place], bot) for place in np.unique(np.linspace(0, len(specs) - 1, MOST_SPECS).round().astype(int))]


def _moves_by_row(spec: Spec, paths: Sequence[str]) -> dict[str, list[int]]:
    """A row that no move names, such as an effect, stands for the rows that it names, such as its card."""
    if not _is_of_turns(spec):
        return {}
    tables = {name: spec.get(name) or () for name in spec.table_names() if name != "targets"}
    rows = {f"{name}.{row.id}.": row for name, table in tables.items() for row in table if hasattr(row, "id")}
    ids, names = {row.id for row in rows.values()}, turn_game(spec, "compare").move_names(spec) if rows else []

    def naming(word: str) -> list[int]:
        whole = re.compile(rf"(?<![\w-]){re.escape(word)}(?![\w-])")
        return [move for move, name in enumerate(names) if whole.search(name)]

    found: dict[str, list[int]] = {}
    for row in (row for prefix, row in rows.items() if any(path.startswith(prefix) for path in paths)):
        words = [row.id] if naming(row.id) else [value for _, value in row if isinstance(value, str) and value in ids]
        found |= {word: moves for word in words if (moves := naming(word))}
    return found
