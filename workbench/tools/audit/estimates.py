"""Shares with intervals that hold all together, and the one rule that turns them into verdicts."""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from workbench.stats.moments import ALPHA, critical_value
from workbench.tools.common.number_format import format_interval, format_value

PROBLEM, FINE, CANNOT_TELL = "problem", "fine", "cannot tell"

_CHECKS = 8
CHECK_ALPHA = 2 * ALPHA / _CHECKS
"""Of each check's interval. Only one end of it can raise an alarm, so all the checks together risk `ALPHA`."""


class Estimate(NamedTuple):
    value: float = math.nan
    low: float = math.nan
    high: float = math.nan

    def above(self, most: float) -> str:
        """The verdict, where more than `most` is a problem."""
        return PROBLEM if self.low > most else FINE if self.high <= most else CANNOT_TELL

    def below(self, least: float) -> str:
        return PROBLEM if self.high < least else FINE if self.low >= least else CANNOT_TELL

    def rescaled(self, zero: float, one: float) -> "Estimate":
        value, *ends = ((each - zero) / (one - zero) for each in self)
        return Estimate(value, min(ends), max(ends))

    def shown(self, is_share: bool = True) -> str:
        return format_value(self.value, is_share, error=(self.high - self.low) / 2)

    def interval(self, is_share: bool = True) -> str:
        return format_interval(self.low, self.high, is_share)

    def __str__(self) -> str:
        return f"{self.shown()} ({self.interval()})"


def share_of(hits: Any, chances: Any = 1, alpha: float = CHECK_ALPHA) -> Estimate:
    """The share that all `hits` are of all `chances`. Each has an entry a seed, since only seeds are independent.

    It is Agresti and Coull's interval, for entries of any size: a few imagined seeds, half of them all hits and half
    all misses, keep it honest where the real ones happen to agree.
    """
    if np.asarray(hits).dtype == bool and np.ndim(chances) == 0 and len(hits):
        return _exact_share(int(np.count_nonzero(hits)), len(hits), alpha)
    hits, chances = np.broadcast_arrays(np.asarray(hits, float), np.asarray(chances, float))
    if not (total := float(chances.sum())):
        return Estimate(math.nan, 0.0, 1.0)
    z, size = critical_value(math.inf, alpha), total / np.count_nonzero(chances)
    padded, value = total + z * z * size, float(hits.sum()) / total
    middle = (value * total + z * z * size / 2) / padded
    squares = float(((hits - middle * chances) ** 2).sum()) + (z * size) ** 2 * (middle**2 + (1 - middle) ** 2) / 2
    half = z * math.sqrt(squares) / padded
    return Estimate(value, max(min(middle - half, value), 0.0), min(max(middle + half, value), 1.0))


def _exact_share(hits: int, count: int, alpha: float) -> Estimate:
    """Clopper and Pearson's interval, which is the shorter where hits are rare."""
    low = special.betaincinv(hits, count - hits + 1, alpha / 2) if hits else 0.0
    high = special.betaincinv(hits + 1, count - hits, 1 - alpha / 2) if hits < count else 1.0
    return Estimate(hits / count, float(low), float(high))


def mean_of(values: Any, alpha: float = CHECK_ALPHA) -> Estimate:
    if (count := len(values)) < 2:
        return Estimate(float(values[0]) if count else math.nan, -math.inf, math.inf)
    mean = float(np.mean(values))
    half = critical_value(count - 1, alpha) * float(np.std(values, ddof=1)) / math.sqrt(count)
    return Estimate(mean, mean - half, mean + half)
