"""Running means and their 95% intervals, in constant memory."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from statistics import NormalDist
from typing import Any, Self

import numpy as np
import scipy
from numpy.typing import NDArray

ALPHA = 0.05
ROUNDING = 1e-12

# Chosen. A run is far from the rest at four standard deviations. With fewer than 30 such runs Student's interval
# is too short on their side. The reader is told if the whole spread is the work of fewer than 10 runs.
_FAR = 4
_LOPSIDED_RUNS = 30
_FEW_RUNS = 10


@dataclass(frozen=True, slots=True)
class Moments:
    """A count, a mean, and sums of powers of the distances from it. `missing` counts the runs that had no value."""

    count: int = 0
    mean: float = math.nan
    squares: float = 0.0
    least: float = math.inf
    most: float = -math.inf
    missing: int = 0
    cubes: float = 0.0
    fourths: float = 0.0

    @classmethod
    def of(cls, values: NDArray[Any]) -> Self:
        """NaN marks a run with no value. So does infinity, which no mean can hold."""
        runs = len(values)
        if values.dtype.kind == "f":
            values = values[np.isfinite(values)]
        count = len(values)
        if not count:
            return cls(missing=runs)
        if values.dtype.kind == "b":
            hits = int(np.count_nonzero(values))
            mean, squares = hits / count, hits * (1 - hits / count)
            cubes, fourths = squares * (1 - 2 * mean), squares * (1 - 3 * squares / count)
            return cls(count, mean, squares, hits == count, hits > 0, 0, cubes, fourths)
        least, most = float(values.min()), float(values.max())
        if least == most:
            return cls(count, least, 0.0, least, most, runs - count)
        centred = values.astype(np.float64)
        mean = float(centred.sum()) / count
        centred -= mean
        # Not `@`: BLAS would start threads of its own beside the kernel's.
        squares = float(np.einsum("i,i", centred, centred))
        cubes = float(np.einsum("i,i,i", centred, centred, centred))
        with np.errstate(over="ignore"):
            squared = np.square(centred, out=centred)  # a second array would cost more than all the sums
        fourths = float(np.einsum("i,i", squared, squared))
        return cls(count, mean, squares, least, most, runs - count, cubes, fourths)

    def __add__(self, other: "Moments") -> "Moments":
        missing = self.missing + other.missing
        if not (self.count and other.count):
            return replace(self if self.count else other, missing=missing)
        count, gap = self.count + other.count, other.mean - self.mean
        squares = self.squares + other.squares + gap * gap * self.count * other.count / count
        ends = min(self.least, other.least), max(self.most, other.most)
        mean = self.mean + gap * other.count / count
        cubes, fourths = (ours + theirs for ours, theirs in zip(self._about(mean), other._about(mean), strict=True))
        return Moments(count, mean, squares, *ends, missing, cubes, fourths)

    def _about(self, centre: float) -> tuple[float, float]:
        """`cubes` and `fourths`, with the distances taken from another centre."""
        gap = self.mean - centre
        return (
            self.cubes + gap * (3 * self.squares + self.count * gap * gap),
            self.fourths + gap * (4 * self.cubes + gap * (6 * self.squares + self.count * gap * gap)),
        )

    @property
    def value(self) -> float:
        """The figure that is reported, and that `interval` is about."""
        return self.mean

    @property
    def runs(self) -> int:
        return self.count + self.missing

    @property
    def deviation(self) -> float:
        return math.sqrt(self.squares / (self.count - 1)) if self.count > 1 else math.nan

    @property
    def is_constant(self) -> bool:
        return self.count > 0 and self.most - self.least <= ROUNDING * abs(self.mean)

    @property
    def far_runs(self) -> float:
        """How many runs like the farthest would make up all the spread. Infinite when none is far from the rest."""
        if self.is_constant or not abs(self._reach) > _FAR * self.deviation:
            return math.inf
        return self.squares / self._reach**2

    @property
    def rests_on_few_runs(self) -> bool:
        """One long run among many that vary is not enough.

        Where k runs make all the spread, `fourths` is about 1/k of `squares` squared. If it overflows, the farthest
        run alone decides.
        """
        return self.far_runs < _FEW_RUNS and not self.fourths / self.squares / self.squares <= 1 / _FEW_RUNS

    @property
    def _reach(self) -> float:
        return max(self.least - self.mean, self.most - self.mean, key=abs)

    def interval(
        self, is_rate: bool = False, alpha: float = ALPHA, freedom: float | None = None
    ) -> tuple[float, float]:
        """Wilson's for a rate. For other means it is Student's, stretched toward a few runs that lie far out.

        Runs that all agree say nothing of how large a rarer value could be, so their interval has no ends.
        """
        count, mean = self.count, self.mean
        if not count:
            return math.nan, math.nan
        if is_rate:
            return wilson_interval(mean, count, alpha)
        if self.is_constant:
            return -math.inf, math.inf
        low, high = self.students_interval(alpha, freedom)
        if self.far_runs >= _LOPSIDED_RUNS:
            return low, high
        # Had more such runs come, the spread would be larger too. This is the score interval of their count.
        shift = critical_value(math.inf, alpha) ** 2 * self._reach / (2 * count)
        stretched = math.hypot(shift, high - mean)
        return min(mean + shift - stretched, low), max(mean + shift + stretched, high)

    def students_interval(self, alpha: float = ALPHA, freedom: float | None = None) -> tuple[float, float]:
        half = critical_value(freedom or self.count - 1, alpha) * self.deviation / math.sqrt(self.count)
        return self.mean - half, self.mean + half

    def error(self, is_rate: bool = False) -> float:
        """Half the width of the interval."""
        low, high = self.interval(is_rate)
        return (high - low) / 2


@lru_cache(maxsize=1024)
def critical_value(freedom: float, alpha: float) -> float:
    """Student's, or with infinite freedom the normal one. scipy.stats would take four times as long to import."""
    if freedom == math.inf:
        return NormalDist().inv_cdf(1 - alpha / 2)
    return float(scipy.special.stdtrit(freedom, 1 - alpha / 2))


def wilson_interval(share: Any, runs: Any, alpha: float) -> tuple[Any, Any]:
    """Of one share, or of arrays of them. `runs` need not be whole."""
    squared = critical_value(math.inf, alpha) ** 2
    pull = squared / (runs + squared)
    middle, half = share + pull * (0.5 - share), (pull * (1 - pull) * share * (1 - share) + pull**2 / 4) ** 0.5
    return abs(middle - half) * (share > 0), 1 - (1 - middle - half) * (share < 1)  # rounding must not move 0 or 1


def unseen_share(runs: float, alpha: float = ALPHA) -> float:
    """The commonest event that this many runs could well have missed: about 3 in `runs`."""
    return 1 - math.pow(alpha, 1 / runs) if runs else 1.0
