"""Intervals for runs that were dealt among a few independent trainings, each of which had its own luck.

Such an interval is the wider of two: that of the seeds, and Student's over the trainings' own figures.
`trainings` numbers the one that played each run. It is None if one fixed bot played them all.
"""

import math
from dataclasses import astuple, dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.stats.moments import ALPHA, Moments, critical_value
from workbench.stats.paired import Difference, verdict_of
from workbench.stats.percentiles import Percentile, rank_of

Trainings = NDArray[np.int64] | None


@dataclass(frozen=True, slots=True)
class TrainedMean(Moments):
    by_training: tuple[float, ...] = ()

    def interval(
        self, is_rate: bool = False, alpha: float = ALPHA, freedom: float | None = None
    ) -> tuple[float, float]:
        ends = Moments.interval(self, is_rate, alpha, freedom)
        low, high = _widened(*ends, self.mean, np.array(self.by_training), alpha)
        is_share = is_rate or (0 <= self.least <= self.most <= 1 and 0 <= ends[0] <= ends[1] <= 1)
        return (max(low, 0), min(high, 1)) if is_share else (low, high)


def summary_across(found: Moments, values: NDArray[Any], trainings: Trainings) -> Moments:
    """`found` is the mean or a percentile of `values`."""
    if trainings is None or not found.count:
        return found
    figures = _figures(found, values, trainings)
    if isinstance(found, Percentile):
        low, high = _widened(found.low, found.high, found.estimate, figures, ALPHA)
        return replace(found, low=low, high=high)
    return TrainedMean(*astuple(found), by_training=tuple(figures.tolist()))  # type: ignore[misc]


def difference_across(
    found: Difference, a: NDArray[Any], b: NDArray[Any], trainings: Trainings, family: int = 1, is_share: bool = False
) -> Difference:
    """`found` is that of `a` and `b`. Where the trainings widen it, no count of seeds is sure to settle it."""
    if trainings is None or found.no_seed_differs:
        return found
    with np.errstate(invalid="ignore"):
        gaps = _figures(found.b, b, trainings) - _figures(found.a, a, trainings)
    low, high = _widened(found.low, found.high, found.diff, gaps, ALPHA / family)
    if (low, high) == (found.low, found.high):
        return found
    low, high = (max(low, -1), min(high, 1)) if is_share else (low, high)
    return replace(found, low=low, high=high, verdict=verdict_of(low, high, found.margin), seeds_needed=None)


def _figures(like: Moments, values: NDArray[Any], trainings: NDArray[np.int64]) -> NDArray[np.float64]:
    """Each training's mean or percentile, or NaN if it has no value."""

    def figure(own: NDArray[Any]) -> float:
        if not isinstance(like, Percentile):
            return Moments.of(own).mean
        kept = np.sort(own[~np.isnan(own)])
        return float(kept[rank_of(like.share, len(kept)) - 1]) if len(kept) else math.nan

    return np.array([figure(values[trainings == each]) for each in np.unique(trainings)])


def _widened(low: float, high: float, value: float, figures: NDArray[np.float64], alpha: float) -> tuple[float, float]:
    known = figures[~np.isnan(figures)]
    if len(known) < 2 or not np.isfinite([value, *known]).all():
        return -math.inf, math.inf
    half = critical_value(len(known) - 1, alpha) * float(known.std(ddof=1)) / math.sqrt(len(known))
    return min(low, value - half), max(high, value + half)
