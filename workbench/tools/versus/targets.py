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
from workbench.stats.estimates import Estimate, Ratio
from workbench.stats.moments import ALPHA
from workbench.tools.check.readings import Measured
from workbench.tools.versus.games import ContestGames, players_of
from workbench.tools.versus.ratings import ratings_of
from workbench.tools.versus.standings import Standings


def measure(spec: Spec, target: Target, seeds: Seeds, workers: Workers, report: Callable[[int], None]) -> Measured:
    contest = contest_of(spec, target)
    players = players_of(contest, seeds, workers, are_options=target.tool == "matchups")
    games, names, done = ContestGames(contest, seeds, players), contest.names, 0

    def report_seeds(more: int) -> None:
        nonlocal done
        before, done = done, done + more
        report(done // len(contest.seatings) - before // len(contest.seatings))

    games.play(report_seeds, in_steps=False)
    standings, is_pair = Standings(games), ~np.eye(len(names), dtype=bool)
    wins, pairs, even = standings.wins, standings.pairs, 1 / contest.seats
    found = {
        "highest_win": _highest(wins, even),
        "lowest_win": _highest(replace(wins, parts=wins.wholes - wins.parts), 1 - even).rescaled(1, 0),
        "highest_pair": _highest(
            replace(pairs, parts=pairs.parts[:, is_pair], wholes=pairs.wholes[:, is_pair]), standings.level
        ),
    }
    entrants, seats = {name: place for place, name in enumerate(names)}, dict(enumerate(contest.sides.of_seat))
    opposed = {f"{one} vs {other}": (entrants[one], entrants[other]) for one, other in permutations(names, 2)}
    listed: list[tuple[str, dict[Any, Any], Estimate]] = [
        ("win", entrants, wins.estimate()),
        ("seat", seats, standings.by_seat.estimate()),
        ("pair", opposed, pairs.estimate()),
    ]
    if standings.for_score:
        scores = standings.ranked
        found["highest_score"] = _highest(scores, -math.inf)
        found["lowest_score"] = _highest(replace(scores, parts=-scores.parts), -math.inf).rescaled(0, -1)
        listed += [("score", entrants, scores.estimate()), ("seat_score", seats, standings.ranked_seats.estimate())]
    if target.tool == "tournament":
        listed.append(("rating", entrants, ratings_of(standings)))
    found |= {f"{metric}={name}": each.at(place) for metric, places, each in listed for name, place in places.items()}
    source = games.provenance()
    if ties := games.ties:
        source = replace(source, notes=(str(ties), *source.notes))
        found = found if ties.is_level else dict.fromkeys(found, Estimate())
    return source, found.__getitem__


def _highest(ratios: Ratio, least: float) -> Estimate:
    """Selection biases the highest of several upward, so its lower end holds for all at once. None is under `least`."""
    low, high = ratios.estimate(ALPHA / len(ratios.value)).low, ratios.estimate().high
    return Estimate(max(np.nanmax(ratios.value), least), max(low.max(), least), high.max())
