"""A tournament or a table of matchups, as the numbers that a design target may name."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import permutations
from typing import Any

import numpy as np

from workbench.game.tool_targets import contest_of
from workbench.run import Workers
from workbench.spec.model import Spec
from workbench.spec.seeds import Seeds
from workbench.spec.target import Target
from workbench.stats.moments import ALPHA
from workbench.tools.check.tool_readings import Estimate, Measured
from workbench.tools.versus.ratings import ratings_of
from workbench.tools.versus.standings import Means, Shares, Standings
from workbench.tools.versus.tally import Tally


def measure(spec: Spec, target: Target, seeds: Seeds, workers: Workers, report: Callable[[int], None]) -> Measured:
    contest = contest_of(spec, target)
    tally, names, games = Tally(contest, seeds), contest.names, 0

    def report_seeds(more: int) -> None:
        nonlocal games
        before, games = games, games + more
        report(games // len(contest.seatings) - before // len(contest.seatings))

    tally.play(workers, report_seeds, in_steps=False)
    standings = Standings(tally)
    wins, pairs, even, is_share = standings.wins, standings.pairs, 1 / contest.seats, not standings.for_score
    loss = _highest(Shares(wins.wholes - wins.parts, wins.wholes, wins.seeds), 1 - even)
    is_pair = ~np.eye(len(names), dtype=bool)
    found = {
        "highest_win": _highest(wins, even),
        "lowest_win": Estimate(1 - loss.value, 1 - loss.high, 1 - loss.low),
        "highest_pair": _highest(
            replace(pairs, parts=pairs.parts[:, is_pair], wholes=pairs.wholes[:, is_pair]), standings.level
        ),
    }
    entrants, seats = {name: place for place, name in enumerate(names)}, dict(enumerate(contest.sides.of_seat))
    listed: list[tuple[str, dict[Any, int], Shares]] = [("win", entrants, wins), ("seat", seats, standings.by_seat)]
    if standings.for_score:
        scores = standings.ranked
        lowest = _highest(replace(scores, parts=-scores.parts), -math.inf)
        found["highest_score"] = _highest(scores, -math.inf)
        found["lowest_score"] = Estimate(-lowest.value, -lowest.high, -lowest.low, is_share=False)
        listed += [("score", entrants, scores), ("seat_score", seats, standings.ranked_seats)]
    for metric, places, shares in listed:
        rows = np.transpose([shares.value, *shares.interval()]).tolist()
        for label, place in places.items():
            found[f"{metric}={label}"] = Estimate(*rows[place])._replace(is_share=not isinstance(shares, Means))
    by_pair = np.stack([pairs.value, *pairs.interval()], axis=-1)
    for one, other in permutations(range(len(names)), 2):
        found[f"pair={names[one]} vs {names[other]}"] = Estimate(*by_pair[one, other].tolist())._replace(
            is_share=is_share
        )
    if target.tool == "tournament":
        for name, (value, low, high) in zip(names, np.transpose(ratings_of(standings)).tolist(), strict=True):
            found[f"rating={name}"] = Estimate(value, low, high, is_share=False)
    source = tally.provenance()
    if ties := tally.ties:
        source = replace(source, notes=(str(ties), *source.notes))
        found = found if ties.is_level else dict.fromkeys(found, Estimate(math.nan, math.nan, math.nan))
    return source, found


def _highest(shares: Shares, least: float) -> Estimate:
    """The highest of several is flattered by luck, so its lower end holds for all at once. None is under `least`."""
    low, high = shares.interval(ALPHA / len(shares.value))[0], shares.interval()[1]
    value = max(float(np.nanmax(shares.value)), least)
    return Estimate(value, max(float(low.max()), least), float(high.max()), not isinstance(shares, Means))
