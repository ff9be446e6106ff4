"""How a bot used each move, and the verdicts that a move can get."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from workbench.flows.catalog import is_spare
from workbench.stats.estimates import Estimate
from workbench.tools.audit.findings import Row
from workbench.tools.audit.records import Log
from workbench.tools.audit.verdicts import CANNOT_TELL
from workbench.tools.common.phrases import listed

NEVER_LEGAL, NEVER_WORTH, ALWAYS_RIGHT, MUST_HAVE = "never legal", "never worth making", "always right", "must-have"

# Chosen.
FEWEST_GAMES, MOST_SHUNNED = 20, 12
HARDLY = 0.01
"""Of the turns that offer a move."""
MIXED = 0.3
"""A move that is made this often, beside chance, is part of a mix even if it is never the favourite."""


def uses_in(log: Log, names: Sequence[str]) -> pd.DataFrame:
    """A row a move. All but `forced` count only the turns on which something else was legal too.

    `preferred` is the share of those on which the bot thought it best, and `options` their mean number of moves.
    """
    count, moves = log.option_count[log.turn_of_option], len(names)
    is_best = log.weight == log.by_turn(np.maximum, log.weight)[log.turn_of_option] if len(count) else count
    counts = (count > 1) & ~np.array(list(map(is_spare, names)))[log.option]
    move, games = log.option[counts], log.game_of_turn[log.turn_of_option[counts]]
    offered = np.bincount(move, minlength=moves)
    means = {"made": log.is_made, "by_chance": 1 / count, "preferred": is_best, "options": count}
    with np.errstate(invalid="ignore"):
        columns = {name: np.bincount(move, each[counts], moves) / offered for name, each in means.items()}
    in_games = np.bincount(np.unique(games * moves + move) % moves, minlength=moves)
    forced = np.bincount(log.move[log.option_count == 1], minlength=moves)
    return pd.DataFrame({"offered": offered, "games": in_games, "forced": forced, **columns})


def shunned_in(uses: pd.DataFrame) -> list[int]:
    """The most often offered first. A pass is meant to be a last resort."""
    is_last_resort = uses["forced"] > max(uses["forced"].sum() / 2, FEWEST_GAMES)
    is_shunned = (uses["games"] >= FEWEST_GAMES) & (uses["preferred"] < np.minimum(HARDLY, uses["by_chance"] / 10))
    is_shunned &= uses["made"] < MIXED * uses["by_chance"]
    return list(uses["offered"][is_shunned & ~is_last_resort].sort_values(ascending=False, kind="stable").index)


def telling_turn(log: Log, move: int, is_made: bool) -> int:
    """The first on which it was one of several, and was made or was not."""
    turns = log.turn_of_option[log.option == move]
    return int(turns[np.argmax((log.option_count[turns] > 1) * (1 + ((log.move[turns] == move) == is_made)))])


def count_row(measure: str, about: str, count: int, games: int, verdict: str, reason: str) -> Row:
    estimate = Estimate(math.nan if verdict == CANNOT_TELL else count)
    return Row(measure, about, estimate, games, verdict, 0, is_share=False, reason=reason)


def named(names: Iterable[str], most: int = 6) -> str:
    return listed(map(repr, names), most)
