"""The difference between two samples that share no seeds, of which one may be a few sessions by fewer people."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.stats.moments import ALPHA, Moments, critical_value, unseen_share
from workbench.stats.paired import Difference, default_margin, verdict_of
from workbench.stats.percentiles import percentile_difference

_FEWEST_ON_BOTH = 5  # chosen


@dataclass(frozen=True)
class Sample:
    """`values` are floats, with NaN for none. `players` numbers who played each, where that is known."""

    values: NDArray[np.float64]
    players: NDArray[np.intp] | None = None

    @property
    def kept(self) -> NDArray[np.float64]:
        return self.values[np.isfinite(self.values)]

    def weight(self, alpha: float = ALPHA) -> float:
        """What a session is worth, as a share of an independent one, given that one player's sessions are alike.

        It is the inverse of the design effect, with Korn and Graubard's allowance for having few players.
        """
        if self.players is None:
            return 1
        kept, players = self.kept, self.players[np.isfinite(self.values)]
        count, people = len(kept), len(np.unique(players))
        if people < 2 or people == count:
            return 1
        if kept.min() == kept.max():  # nothing shows how alike they are, so each player counts once
            return people / count
        sums, sizes = np.bincount(players, kept - kept.mean()), np.bincount(players)
        # A player of many sessions draws the mean toward their own, which hides how far out they lie.
        effect = float(np.sum(sums**2 / (1 - sizes / count)) / count / kept.var(ddof=1))
        return (critical_value(count - 1, alpha) / critical_value(people - 1, alpha)) ** 2 / max(effect, 1)

    def interval(self, is_rate: bool, alpha: float = ALPHA) -> tuple[float, float]:
        """Of the mean. A small sample of a skewed quantity gets Cornish and Fisher's correction, on its long side."""
        found = Moments.of(self.values)
        if not found.count or (found.is_constant and not is_rate):
            return -math.inf, math.inf
        weight, mean = self.weight(alpha), found.mean
        if is_rate:  # Wilson's formula takes a count that is not whole
            worth: Any = found.count * weight
            return replace(found, count=worth, squares=found.squares * weight).interval(True, alpha)
        low, high = (mean + (end - mean) / math.sqrt(weight) for end in found.interval(False, alpha))
        skew = float(np.mean(((self.kept - mean) / found.deviation) ** 3))
        shift = (
            skew * (2 * critical_value(math.inf, alpha) ** 2 + 1) / 6 * found.deviation / max(2, found.count * weight)
        )
        return low + min(shift, 0), high + max(shift, 0)


def unpaired_difference(
    a: Sample,
    b: Sample,
    is_rate: bool,
    share: float | None = None,
    family: int = 1,
    margin: float | None = None,
    *,
    shares_players: bool = False,
) -> Difference:
    """b's mean minus a's, or the same for the percentile at `share`.

    The sides' own intervals are combined as Newcombe does for rates, so a lopsided one stays lopsided.
    With `shares_players`, a number is the same player on both sides.
    """
    alpha = ALPHA / family
    if share:
        weights = a.weight(alpha), b.weight(alpha)
        return percentile_difference(a.values, b.values, share, family, margin, weights=weights)
    side_a, side_b = Moments.of(a.values), Moments.of(b.values)
    margin = default_margin(is_rate, side_a, side_b) if margin is None else margin
    low, high = -math.inf, math.inf
    if side_a.count and side_b.count:
        (a_low, a_high), (b_low, b_high) = _ends(a, b, is_rate, alpha), _ends(b, a, is_rate, alpha)
        diff = side_b.mean - side_a.mean
        low = diff - math.hypot(side_b.mean - b_low, a_high - side_a.mean)
        high = diff + math.hypot(b_high - side_b.mean, side_a.mean - a_low)
        if shares_players and not is_rate and (error := _error_within_players(a, b, alpha)):
            low, high = diff - error, diff + error
    return Difference(side_a, side_b, Moments(), low, high, verdict_of(low, high, margin), None, margin, 0)


def _error_within_players(a: Sample, b: Sample, alpha: float) -> float:
    """Half an interval, by a jackknife that leaves out each player, so that a generous rater cancels out. Or else 0."""
    assert a.players is not None and b.players is not None
    players = a.players[np.isfinite(a.values)], b.players[np.isfinite(b.values)]
    if (shared := len(np.intersect1d(*players))) < _FEWEST_ON_BOTH:
        return 0
    everyone = np.union1d(*players)
    gaps = np.array([b.kept[players[1] != one].mean() - a.kept[players[0] != one].mean() for one in everyone])
    error = math.sqrt((len(gaps) - 1) * gaps.var())
    return critical_value(shared - 1, alpha) * error if error > 1e-9 * np.abs(gaps).max() else 0


def _ends(own: Sample, other: Sample, is_rate: bool, alpha: float) -> tuple[float, float]:
    """A quantity that never varied on one side could still have a rare run that lies as far out as the other's do."""
    found, beside = Moments.of(own.values), Moments.of(other.values)
    if is_rate or not found.is_constant or found.count < 2:
        return own.interval(is_rate, alpha)
    reach = max(abs(beside.least - found.mean), abs(beside.most - found.mean)) or math.inf
    unseen = unseen_share(found.count * own.weight(alpha), alpha / 2)
    return found.mean - unseen * reach, found.mean + unseen * reach
