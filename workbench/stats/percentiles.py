"""Percentiles and their differences. The intervals come from counting runs, so they hold for any distribution."""

import math
from bisect import bisect_left
from dataclasses import astuple, dataclass, replace
from functools import lru_cache
from typing import Any, Self

import numpy as np
import scipy
from numpy.typing import NDArray

from workbench.stats.moments import ALPHA, Moments
from workbench.stats.paired import Difference, default_margin, round_up, verdict_of

_MOST_STEPS = 256  # Chosen. Candidates are tested in this many groups, which widens an interval by about 1%.
_POWER_FACTOR = 1.5  # Chosen: how far outside its interval a difference must lie to show nine times in ten.


@dataclass(frozen=True, slots=True)
class Percentile(Moments):
    """The value that `share` of the runs stay within. Infinity counts as a value here, and NaN as none."""

    share: float = 0.5
    estimate: float = math.nan
    low: float = math.nan
    high: float = math.nan
    too_few: bool = False
    """So few runs lie beyond it that its interval lacks an end."""

    @classmethod
    def among(cls, values: NDArray[Any], share: float, alpha: float = ALPHA, weight: float = 1) -> Self:
        """`weight` is what each value is worth, as a share of an independent run."""
        kept = np.sort(values[~np.isnan(values)].astype(np.float64))
        moments = astuple(replace(Moments.of(kept), count=len(kept), missing=len(values) - len(kept)))
        if not len(kept):
            return cls(*moments, share=share)  # type: ignore[misc]
        below, above = bounding_ranks(effective := max(1, round(weight * len(kept))), share, alpha)
        low = float(kept[max(0, below * len(kept) // effective - 1)]) if below else -math.inf
        high = float(kept[min(-(-above * len(kept) // effective), len(kept) - 1)]) if above < effective else math.inf
        estimate = float(kept[rank_of(share, len(kept)) - 1])
        return cls(*moments, share, estimate, low, high, not below or above == effective)  # type: ignore[call-arg]

    @property
    def value(self) -> float:
        return math.nan if self.too_few else self.estimate

    @property
    def is_constant(self) -> bool:
        return False  # runs that all agree leave a mean in doubt, but not a percentile

    @property
    def far_runs(self) -> float:
        return math.inf  # nor does it matter how far out a run lies

    def interval(
        self, is_rate: bool = False, alpha: float = ALPHA, freedom: float | None = None
    ) -> tuple[float, float]:
        return self.low, self.high


def rank_of(share: Any, runs: Any) -> Any:
    """The nearest rank, from 1: the fewest runs that make up `share` of them. Every percentile is that run's value."""
    # Rounded first, as 0.07 * 100 is a little over 7 in floats.
    return np.maximum(np.ceil(np.round(share * runs, 6)), 1).astype(np.int64)


@lru_cache(maxsize=1024)
def bounding_ranks(runs: int, share: float, alpha: float) -> tuple[int, int]:
    """How many runs fall below a percentile is binomial, whatever the distribution. Ties only make this safer."""
    # As scipy.stats.binom.interval, whose import alone takes half a second.
    below, above = (
        bisect_left(range(runs), tail, key=lambda count: scipy.special.betaincc(count + 1, runs - count, share))
        for tail in (alpha / 2, 1 - alpha / 2)
    )
    return below, above


def runs_needed(share: float, alpha: float = ALPHA) -> int:
    """The fewest that give a percentile's interval both its ends."""
    return math.floor(math.log(alpha / 2) / math.log(max(share, 1 - share))) + 1


def percentile_difference(
    a: NDArray[Any],
    b: NDArray[Any],
    share: float,
    family: int = 1,
    margin: float | None = None,
    identical: bool = False,
    weights: tuple[float, float] | None = None,
) -> Difference:
    """b's percentile minus a's, as `paired_difference` gives it for means. With `weights` the sides are unpaired.

    The true pair of percentiles passes three tests, which share the risk: each lies within its own side's interval,
    and as many seeds are within it on side a alone as on side b alone. The interval spans all pairs that pass.
    """
    both = np.empty(0, np.intp) if weights else np.flatnonzero(np.isfinite(a) & np.isfinite(b))
    sides = list(zip((a, b), weights or (1, 1), strict=True))
    side_a, side_b = (Percentile.among(values, share, ALPHA, weight) for values, weight in sides)
    is_paired = len(both) == side_a.count == side_b.count > 0
    alpha = ALPHA / family / (3 if is_paired else 2)
    wide_a, wide_b = (Percentile.among(values, share, alpha, weight) for values, weight in sides)
    low, high = wide_b.low - wide_a.high, wide_b.high - wide_a.low
    low, high = -math.inf if math.isnan(low) else low, math.inf if math.isnan(high) else high
    has_ties = False
    if identical:
        low = high = 0.0
    elif side_a.too_few or side_b.too_few:
        low, high = -math.inf, math.inf
    elif is_paired and math.isfinite(high - low):
        x, y, seen = a[both].astype(np.float64), b[both].astype(np.float64), side_b.value - side_a.value
        low = min(_least_gap(x, wide_a, y, wide_b, alpha / 2), seen)
        high = max(-_least_gap(y, wide_b, x, wide_a, alpha / 2), seen)
        near = x[(wide_a.low <= x) & (x <= wide_a.high)]
        has_ties = len(np.unique(near)) < len(near) / 2
    margin = default_margin(False, side_a, side_b) if margin is None else margin
    verdict, needed, fewest = verdict_of(low, high, margin, identical), None, min(side_a.count, side_b.count)
    if verdict == "cannot tell" and fewest and not weights:
        size = abs(side_b.value - side_a.value)
        if wide_a.too_few or wide_b.too_few:
            needed = round_up(runs_needed(share, alpha) * len(a) / fewest)
        elif math.isfinite(high - low) and not has_ties and (room := max(size, margin - size)) > 0:
            needed = round_up(max(len(a) * (_POWER_FACTOR * (high - low) / 2 / room) ** 2, len(a) + 1))
    gaps = Moments.of(b[both].astype(np.float64) - a[both]) if is_paired else Moments()
    return Difference(side_a, side_b, gaps, low, high, verdict, needed, margin, len(both))


def _least_gap(a: NDArray[Any], of_a: Percentile, b: NDArray[Any], of_b: Percentile, alpha: float) -> float:
    """The smallest y - x that the pairs allow, where x is a's true percentile and y is b's.

    Even with ties, b <= y is at least as likely as a < x. A sign test on the seeds where only one holds checks that.
    """
    (x_first, x_last), (y_first, y_last) = _candidates(a, of_a), _candidates(b, of_b)
    rows, columns = np.searchsorted(x_first, a, "right"), np.searchsorted(y_last, b, "left")
    shape = len(x_first) + 1, len(y_last) + 1
    within = np.bincount(rows * shape[1] + columns, minlength=math.prod(shape)).reshape(shape).cumsum(0).cumsum(1)
    only_a, only_b = within[:-1, -1:] - within[:-1, :-1], within[-1:, :-1] - within[:-1, :-1]
    allowed = (only_a == 0) | (scipy.special.betainc(np.maximum(only_a, 1), only_b + 1, 0.5) > alpha)
    gaps = y_first[None, :] - x_last[:, None]
    return float(gaps[allowed].min() if allowed.any() else gaps.min())


def _candidates(values: NDArray[Any], found: Percentile) -> tuple[NDArray[Any], NDArray[Any]]:
    """The values inside the interval, as the first and the last of each group."""
    inside = np.unique(values[(found.low <= values) & (values <= found.high)])
    groups = np.array_split(inside, min(len(inside), _MOST_STEPS))
    return np.array([group[0] for group in groups]), np.array([group[-1] for group in groups])
