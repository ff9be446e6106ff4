"""Running means and their 95% intervals, in constant memory."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

ALPHA = 0.05


@dataclass(frozen=True, slots=True)
class Moments:
    """A count, a mean, and the sum of squared distances from it. NaN marks a run with no value, and is left out."""

    count: int = 0
    mean: float = float("nan")
    squares: float = 0.0

    @classmethod
    def of(cls, values: NDArray[Any]) -> Self:
        if values.dtype.kind == "f":
            values = values[~np.isnan(values)]
        count = len(values)
        if not count:
            return cls()
        if values.dtype.kind == "b":
            hits = int(np.count_nonzero(values))
            return cls(count, hits / count, hits * (1 - hits / count))
        centred = values.astype(np.float64)
        mean = float(centred.sum()) / count
        centred -= mean
        # Not `@`: BLAS would start threads of its own beside the kernel's.
        return cls(count, mean, float(np.einsum("i,i", centred, centred)))

    def __add__(self, other: "Moments") -> "Moments":
        if not (self.count and other.count):
            return self if self.count else other
        count, gap = self.count + other.count, other.mean - self.mean
        squares = self.squares + other.squares + gap * gap * self.count * other.count / count
        return Moments(count, self.mean + gap * other.count / count, squares)

    @property
    def deviation(self) -> float:
        return float(np.sqrt(self.squares / (self.count - 1))) if self.count > 1 else float("nan")

    def interval(self, is_rate: bool = False, alpha: float = ALPHA) -> tuple[float, float]:
        low, high = intervals(self.count, self.mean, self.squares, is_rate, alpha)
        return float(low), float(high)


def intervals(
    count: ArrayLike, mean: ArrayLike, squares: ArrayLike, is_rate: bool, alpha: float = ALPHA
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Wilson's interval for a rate and Student's for other means, for many samples at once."""
    n, centre, spread = (np.asarray(array, np.float64) for array in (count, mean, squares))
    with np.errstate(divide="ignore", invalid="ignore"):
        if not is_rate:
            half = special.stdtrit(n - 1, 1 - alpha / 2) * np.sqrt(spread / (n - 1) / n)
            return centre - half, centre + half
        z = special.ndtri(1 - alpha / 2)
        middle, half = (n * centre + z * z / 2) / (n + z * z), z * np.sqrt(spread + z * z / 4) / (n + z * z)
        return np.clip(middle - half, 0, centre), np.clip(middle + half, centre, 1)
