"""Steering toward the targets by their slopes, for when trying settings has met none with room to spare.

Targets that pull against each other leave a narrow valley, which steps in one parameter cannot follow.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.tools.check.readings import Reading
from workbench.tools.common.ranges import Span

Point = dict[str, Any]
Floats = NDArray[np.float64]

# All chosen. Steps are shares of a parameter's range.
_ROUNDS = 4
_PROBE, _LONGEST_STEP = 1 / 6, 1 / 2
_ROOM = 0.02  # beyond a lone limit, as a share of it
_RESTRAINT = 1e-3
_DIGITS = 4  # of a range


def steer(spans: Mapping[str, Span], start: Point, read: Callable[[Point], Sequence[Reading]]) -> None:
    """Gauss and Newton's method. `read` hears of every point tried, and gives no readings if the spec refuses one."""
    from scipy.optimize import least_squares

    lows, highs = np.array([(span.low, span.high) for span in spans.values()], float).T
    ranges, here = np.where(highs > lows, highs - lows, 1), start

    def moved(step: Floats) -> Point:
        """Rounded, so that a number reads well, and is the same on every machine."""
        amounts, places = (step * ranges).tolist(), (_DIGITS - np.ceil(np.log10(ranges))).astype(int).tolist()
        return {
            path: spans[path].nearest(round(here[path] + by, digits)) if round(by, digits) else here[path]
            for path, by, digits in zip(spans, amounts, places, strict=True)
        }

    def values(point: Point) -> Floats:
        return np.array([reading.value for reading in read(point)] or np.nan)

    for _ in range(_ROUNDS):
        if not np.isfinite(now := values(here)).all():
            return
        least, most, unit = np.array([_aim(reading) for reading in read(here)]).T
        if ((least <= now) & (now <= most)).all():
            return
        slopes = np.zeros((len(now), len(spans)))
        for place, (path, span) in enumerate(spans.items()):
            size = max(_PROBE, span.whole / ranges[place])
            inward = size if here[path] < (span.low + span.high) / 2 else -size
            if (probe := moved(np.eye(len(spans))[place] * inward)) != here:
                slope = (values(probe) - now) * ranges[place] / (probe[path] - here[path])
                slopes[:, place] = np.where(np.isfinite(slope), slope, 0)

        def misses(step: Floats) -> Floats:
            expected = now + slopes @ step  # noqa: B023
            return np.append((expected - expected.clip(least, most)) / unit, _RESTRAINT * step)  # noqa: B023

        at = np.array(list(here.values()), float)
        reach = np.maximum((lows - at) / ranges, -_LONGEST_STEP), np.minimum((highs - at) / ranges, _LONGEST_STEP)
        if (there := moved(least_squares(misses, np.zeros(len(spans)), bounds=(reach[0] - 1e-9, reach[1])).x)) == here:
            return
        here = there
    read(here)


def _aim(reading: Reading) -> tuple[float, float, float]:
    """The target with room to spare, and the size of a miss that counts as one."""
    low, high = reading.target.low, reading.target.high
    if low is not None and high is not None:
        return low + (high - low) / 4, high - (high - low) / 4, high - low or abs(low) or 1
    unit = abs(low or high or 0) or 1
    room = max(_ROOM * unit, (reading.noise[1] - reading.noise[0]) / 2)
    return -np.inf if low is None else low + room, np.inf if high is None else high - room, unit
