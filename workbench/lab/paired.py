"""The statistics of a paired difference: its interval, its verdict, and the seeds that would settle it."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from scipy import special

from workbench.lab.moments import ALPHA, Moments

Verdict = Literal["higher", "lower", "same", "cannot tell"]

# Chosen: what is too small to care about, unless the caller says otherwise.
RATE_MARGIN = 0.01
DEVIATIONS_MARGIN = 0.02
_POWER = 0.9


@dataclass(frozen=True)
class Difference:
    """`low` to `high` is this metric's own 95% interval; `low_all` to `high_all` holds for all the metrics at once."""

    a: float
    b: float
    diff: float
    low: float
    high: float
    verdict: Verdict
    seeds_needed: int | None
    low_all: float
    high_all: float
    margin: float
    pairs: int


def paired_difference(
    a: NDArray[Any], b: NDArray[Any], family: int = 1, margin: float | None = None, identical: bool = False
) -> Difference:
    """b minus a, seed by seed. `family` is the number of metrics that are judged together (Bonferroni).

    `identical` says that both sides are known to be the same spec and bot.
    """
    is_rate, seeds = a.dtype.kind == "b", len(a)
    gaps = b.astype(np.float64) - a
    both = ~np.isnan(gaps)
    gaps, side_a, side_b = gaps[both], Moments.of(a[both]), Moments.of(b[both])
    seen, differing = Moments.of(gaps), int(np.count_nonzero(gaps))
    if margin is None:
        margin = RATE_MARGIN if is_rate else DEVIATIONS_MARGIN * max(side_a.deviation, side_b.deviation)
    alpha = ALPHA / family

    if identical:
        own = joint = (0.0, 0.0)
        settled, needed = True, 0.0
    elif not differing:
        # No seed differed: all that can be bounded is the share of seeds that would.
        share = 1 - ALPHA ** (1 / seen.count) if seen.count else 1.0
        own = joint = (-share, share) if is_rate else (0.0, 0.0)
        enough = min(margin, 0.5) if is_rate else RATE_MARGIN
        settled, needed = share <= enough, math.log(ALPHA) / math.log1p(-enough)
    else:
        padded = seen
        if is_rate or differing < seen.count:
            # Where only some seeds differ, Student's interval is too narrow. One imagined difference
            # each way mends that; for a rate it is Bonett and Price's adjustment.
            typical = math.sqrt(float(np.square(gaps).sum()) / differing)
            padded += Moments(2, 0.0, 2 * typical**2)
        own, joint = padded.interval(), padded.interval(alpha=alpha)
        settled = -margin <= joint[0] and joint[1] <= margin
        needed = _pairs_needed(padded, abs(seen.mean), margin, alpha)

    verdict: Verdict = "higher" if joint[0] > 0 else "lower" if joint[1] < 0 else "same" if settled else "cannot tell"
    more = _round_up(max(needed * seeds / max(seen.count, 1), seeds + 1)) if verdict == "cannot tell" else None
    return Difference(side_a.mean, side_b.mean, seen.mean, *own, verdict, more, *joint, margin, seen.count)


def _pairs_needed(sample: Moments, size: float, margin: float, alpha: float) -> float:
    """Enough to tell the difference from zero, or to fit it inside the margin, if it is as large as it looks."""
    room = max(size, margin - size)
    if sample.count < 2 or not room > 0:
        return max(30, 4 * sample.count)
    return float(((special.ndtri(1 - alpha / 2) + special.ndtri(_POWER)) * sample.deviation / room) ** 2)


def _round_up(count: float) -> int:
    """To two significant figures: it is an estimate."""
    unit = 10 ** max(0, math.floor(math.log10(count)) - 1)
    return int(math.ceil(count / unit) * unit)
