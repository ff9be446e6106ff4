"""The statistics of a paired difference: its interval, its verdict, and the seeds that would settle it."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import scipy
from numpy.typing import NDArray

from workbench.stats.moments import ALPHA, ROUNDING, Moments, critical_value, unseen_share

Verdict = Literal["higher", "lower", "same", "cannot tell"]

# Chosen: what is too small to care about, unless the caller says otherwise.
RATE_MARGIN = 0.01
_DEVIATIONS_MARGIN = 0.02
_POWER = 0.9
# Chosen: sides that are less alike than this share of what their distributions allow are no longer paired.
_LEAST_PAIRING = 0.35


@dataclass(frozen=True)
class Difference:
    """`low` to `high` is the interval that the verdict uses. It holds at 95% for all the metrics at once.

    `pairs` counts the seeds with a value on both sides, and `gaps` sums up the seeds' differences.
    """

    a: Moments
    b: Moments
    gaps: Moments
    low: float
    high: float
    verdict: Verdict
    seeds_needed: int | None
    margin: float
    pairs: int

    @property
    def diff(self) -> float:
        return self.gaps.mean if self.gaps.count and type(self.a) is Moments else self.b.value - self.a.value

    @property
    def moved(self) -> bool:
        return self.verdict in ("higher", "lower")

    @property
    def no_seed_differs(self) -> bool:
        return self.gaps.least == self.gaps.most == 0

    def as_row(self) -> dict[str, Any]:
        return {
            "a": self.a.value,
            "b": self.b.value,
            "diff": self.diff,
            "low": self.low,
            "high": self.high,
            "verdict": self.verdict,
            "seeds_needed": self.seeds_needed,
            "margin": self.margin,
            "pairs": self.pairs,
            "missing_a": self.a.missing,
            "missing_b": self.b.missing,
        }


def paired_difference(
    a: NDArray[Any], b: NDArray[Any], family: int = 1, margin: float | None = None, identical: bool = False
) -> Difference:
    """b's mean minus a's. `family` is the number of metrics that are judged together (Bonferroni).

    `identical` says that both sides are known to be the same spec and bot.
    """
    is_rate, side_a, side_b = a.dtype.kind == "b", Moments.of(a), Moments.of(b)
    pairs = int(np.count_nonzero(np.isfinite(a) & np.isfinite(b)))
    margin = default_margin(is_rate, side_a, side_b) if margin is None else margin
    fewest, alpha = min(side_a.count, side_b.count), ALPHA / family
    gaps = _gaps(a, b, side_a, side_b, pairs)
    seen, differing = Moments.of(gaps), int(np.count_nonzero(gaps))

    needed: float | None
    if identical:
        low, high, needed = 0.0, 0.0, None
    elif not seen.count or (not differing and not is_rate and side_a.is_constant):
        low, high, needed = -math.inf, math.inf, None
    elif not differing:
        # Only the share of seeds that would differ is bounded. Each is taken to move by 1, or by two deviations.
        size = 1 if is_rate else 2 * side_a.deviation
        high = size * unseen_share(seen.count)
        low, needed = -high, math.log(ALPHA) / math.log1p(-min(margin / size, 0.5))
    else:
        padded = seen
        if is_rate or differing < seen.count or seen.is_constant:
            # Where only some seeds differ, or all alike, Student's interval is too narrow. One imagined difference
            # each way mends that; for a rate it is Bonett and Price's adjustment.
            typical = math.sqrt(float(np.square(gaps).sum()) / differing)
            padded += Moments(2, 0.0, 2 * typical**2)
        if is_rate:
            low, high = np.clip(padded.students_interval(alpha), -1, 1).tolist()
        elif seen.is_constant:
            low, high = padded.students_interval(alpha)
        else:
            low, high = padded.interval(alpha=alpha, freedom=fewest - 1 if pairs < seen.count else None)
        needed = _pairs_needed(padded, abs(seen.mean), margin, alpha)

    verdict, more = verdict_of(low, high, margin, identical), None
    if verdict == "cannot tell" and needed is not None:
        more = round_up(max(needed * len(a) / seen.count, len(a) + 1))
    return Difference(side_a, side_b, seen, low, high, verdict, more, margin, pairs)


def allowing_for_unfinished(found: Difference, is_share: bool, before: float, after: float) -> Difference:
    """`before` and `after` are the shares of runs that stopped early, and so could have ended any way.

    A share's interval widens by all of them. Nothing bounds a quantity, which is judged only if they are few.
    """
    if is_share:
        low, high = max(found.low - before - after, -1), min(found.high + before + after, 1)
    elif max(before, after) > RATE_MARGIN:
        low, high = -math.inf, math.inf
    else:
        return found
    return replace(found, low=low, high=high, verdict=verdict_of(low, high, found.margin), seeds_needed=None)


def default_margin(is_rate: bool, *sides: Moments) -> float:
    return RATE_MARGIN if is_rate else _DEVIATIONS_MARGIN * max(side.deviation for side in sides)


def verdict_of(low: float, high: float, margin: float, identical: bool = False) -> Verdict:
    settled = identical or (-margin <= low and high <= margin)
    return "higher" if low > 0 else "lower" if high < 0 else "same" if settled else "cannot tell"


def _gaps(a: NDArray[Any], b: NDArray[Any], side_a: Moments, side_b: Moments, pairs: int) -> NDArray[np.float64]:
    """What each seed adds to the difference of the means. Where both sides have values on the same seeds, b - a."""
    has_a, has_b = np.isfinite(a), np.isfinite(b)
    if pairs == side_a.count == side_b.count:
        gaps = b[has_a].astype(np.float64) - a[has_a]
        if a.dtype.kind == "f":
            gaps[np.abs(gaps) <= ROUNDING * np.abs(a[has_a])] = 0
        return np.asarray(gaps)
    if min(side_a.count, side_b.count) < 2:
        return np.empty(0)
    # Each mean is a ratio of two sums, so this is the delta method. It keeps what pairing there is.
    either = has_a | has_b
    pull_a, pull_b = (
        np.where(has, values - side.mean, 0)[either] * either.sum() / math.sqrt(side.count * (side.count - 1))
        for has, values, side in ((has_a, a, side_a), (has_b, b, side_b))
    )
    return np.asarray(pull_b - pull_a + (side_b.mean - side_a.mean))


def _pairs_needed(sample: Moments, size: float, margin: float, alpha: float) -> float:
    """Enough to tell the difference from zero, or to fit it inside the margin, if it is as large as it looks."""
    room = max(size, margin - size)
    if sample.count < 2 or not room > 0:
        return max(30, 4 * sample.count)
    return float(((critical_value(math.inf, alpha) + scipy.special.ndtri(_POWER)) * sample.deviation / room) ** 2)


def round_up(count: float) -> int:
    """To two significant figures: it is an estimate."""
    unit = 10 ** max(0, math.floor(math.log10(count)) - 1)
    return int(math.ceil(count / unit) * unit)


def are_unrelated(a: NDArray[Any], b: NDArray[Any]) -> bool | None:
    """Whether a seed's value on one side clearly says little about the other. None if a side never varies."""
    both = np.flatnonzero(np.isfinite(a) & np.isfinite(b))[:100_000]  # enough to know
    a, b = a[both].astype(np.float64), b[both].astype(np.float64)
    if len(both) < 2 or Moments.of(a).is_constant or Moments.of(b).is_constant:
        return None
    # A large change lowers the correlation by itself, so it is set against the most that these values could have.
    found, most = np.corrcoef(a, b)[0, 1], np.corrcoef(np.sort(a), np.sort(b))[0, 1]
    return bool(abs(found) + scipy.special.ndtri(1 - ALPHA) / math.sqrt(len(a)) < _LEAST_PAIRING * most)
