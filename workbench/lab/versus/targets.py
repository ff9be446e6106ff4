"""A tournament or a table of matchups, as the numbers that a design target may name."""

from collections.abc import Callable
from itertools import permutations

import numpy as np

from workbench.core.batch import Workers
from workbench.core.seeds import Seeds
from workbench.core.spec.model import Spec
from workbench.core.spec.target import Target
from workbench.core.tool_targets import contest_of
from workbench.lab.statistics.moments import ALPHA
from workbench.lab.tool_readings import Estimate, Measured
from workbench.lab.versus.ratings import ratings_of
from workbench.lab.versus.standings import Shares, Standings
from workbench.lab.versus.tally import Tally


def measure(spec: Spec, target: Target, seeds: Seeds, workers: Workers, report: Callable[[int], None]) -> Measured:
    contest = contest_of(spec, target)
    tally, names, games = Tally(contest, seeds), contest.names, 0

    def report_seeds(more: int) -> None:
        nonlocal games
        before, games = games, games + more
        report(games // len(contest.seatings) - before // len(contest.seatings))

    tally.play(workers, report_seeds, in_steps=False)
    standings = Standings(tally)
    wins, pairs, even = standings.wins, standings.pairs, 1 / contest.seats
    loss = _highest(Shares(wins.wholes - wins.parts, wins.wholes, wins.seeds), 1 - even)
    is_pair = ~np.eye(len(names), dtype=bool)
    found = {
        "highest_win": _highest(wins, even),
        "lowest_win": Estimate(1 - loss.value, 1 - loss.high, 1 - loss.low),
        "highest_pair": _highest(Shares(pairs.parts[:, is_pair], pairs.wholes[:, is_pair], pairs.seeds), 0.5),
    }
    for metric, labels, shares in (("win", names, wins), ("seat", range(contest.seats), standings.by_seat)):
        for label, row in zip(labels, np.transpose([shares.value, *shares.interval()]).tolist(), strict=True):
            found[f"{metric}={label}"] = Estimate(*row)
    by_pair = np.stack([pairs.value, *pairs.interval()], axis=-1)
    for one, other in permutations(range(len(names)), 2):
        found[f"pair={names[one]} vs {names[other]}"] = Estimate(*by_pair[one, other].tolist())
    if target.tool == "tournament":
        for name, (value, low, high) in zip(names, np.transpose(ratings_of(standings)).tolist(), strict=True):
            found[f"rating={name}"] = Estimate(value, low, high, is_share=False)
    return tally.provenance(), found


def _highest(shares: Shares, least: float) -> Estimate:
    """The highest of several is flattered by luck, so its lower end holds for all at once. None is under `least`."""
    low, high = shares.interval(ALPHA / len(shares.value))[0], shares.interval()[1]
    return Estimate(max(float(np.nanmax(shares.value)), least), max(float(low.max()), least), float(high.max()))
