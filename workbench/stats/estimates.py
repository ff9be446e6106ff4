"""A value with its interval, and the estimates of runs that come in clusters, as the games of one seed do."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.stats.moments import ALPHA, critical_value, wilson_interval

Floats = NDArray[np.float64]


class Estimate(NamedTuple):
    """Three floats, or three arrays. NaN says that the runs give no value, and an end they cannot give is infinite."""

    value: Any = math.nan
    low: Any = math.nan
    high: Any = math.nan

    @property
    def error(self) -> Any:
        """Half the width of the interval."""
        return (self.high - self.low) / 2

    def at(self, index: Any) -> "Estimate":
        return Estimate(*(float(each[index]) for each in self))

    def rescaled(self, zero: float, one: float) -> "Estimate":
        value, low, high = ((each - zero) / (one - zero) for each in self)
        return Estimate(value, low, high) if one > zero else Estimate(value, high, low)


@dataclass(frozen=True)
class Ratio:
    """All `parts` over all `wholes`. Their first axis is independent clusters, which hold `seeds` seeds in all.

    It is a share, unless it has a `reach`: then it is a mean, of values that lay at most that far apart.
    `trainings` numbers the one that played each cluster, if there were several. The interval then covers their luck.
    """

    parts: Floats
    wholes: Floats
    seeds: int
    reach: float | None = None
    trainings: NDArray[np.int64] | None = None

    @cached_property
    def value(self) -> Any:
        """NaN where there is no whole."""
        with np.errstate(invalid="ignore"):
            value = self.parts.sum(axis=0) / self.wholes.sum(axis=0)
        return np.clip(value, 0, 1) if self.reach is None else value

    @np.errstate(invalid="ignore", divide="ignore")
    def estimate(self, alpha: float = ALPHA) -> Estimate:
        """Student's interval for a mean, and Wilson's for a share, with the variance from the delta method.

        Seeds that agree do not rule out a rarer kind, so both leave room for one that they could have missed.
        """
        clusters, total, value = len(self.parts), self.wholes.sum(axis=0), np.nan_to_num(self.value)
        half = _half_width(errors := self.parts - value * self.wholes, alpha) / total
        if self.trainings is not None:
            by_training = [errors[self.trainings == each].sum(axis=0) for each in np.unique(self.trainings)]
            half = np.fmax(half, _half_width(np.array(by_training), alpha) / total)
        counting = np.count_nonzero(self.wholes, axis=0)
        unseen = wilson_interval(0, np.where(counting == clusters, self.seeds, counting), alpha)[1]
        if self.reach is not None:
            half = np.fmax(half, self.reach * unseen)
            return Estimate(self.value, value - half, value + half)
        # As many independent games as would vary this much, and no fewer than if each cluster were one game (Kish).
        games = value * (1 - value) * (critical_value(math.inf, alpha) / half) ** 2
        low, high = wilson_interval(value, np.fmax(games, total**2 / (self.wholes**2).sum(axis=0)), alpha)
        return Estimate(self.value, np.fmin(low, value * (1 - unseen)), np.fmax(high, value + (1 - value) * unseen))


def _half_width(errors: Floats, alpha: float) -> Any:
    """Student's, for the sum of independent errors along the first axis."""
    if (count := len(errors)) < 2:
        return np.full(errors.shape[1:], np.inf)
    return critical_value(count - 1, alpha) * np.sqrt((errors**2).sum(axis=0) * count / (count - 1))


def share_of(hits: Any, chances: Any = 1, alpha: float = ALPHA) -> Estimate:
    """The share that all `hits` are of all `chances`. Each has an entry a seed."""
    return _by_seed(hits, chances, alpha, None)


def mean_of(totals: Any, counts: Any = 1, alpha: float = ALPHA) -> Estimate:
    """The mean of values of which each seed has `counts`, which add up to its entry in `totals`."""
    return _by_seed(totals, counts, alpha, 0)


def _by_seed(parts: Any, wholes: Any, alpha: float, reach: float | None) -> Estimate:
    parts, wholes = np.broadcast_arrays(np.asarray(parts, float), np.asarray(wholes, float))
    return Estimate(*map(float, Ratio(parts, wholes, len(parts), reach).estimate(alpha)))
