"""How many runs had each value at each step, in memory that has a limit however many runs there are.

At one step, whole numbers that span less than `width` are counted one by one. Other values share bins, which keep
the least and the most that fell in them. The bins depend only on the step's least and greatest value, and wider ones
are made of whole narrower ones. So the tally is the same wherever the runs were cut into slices.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.core.compile.jit import inlined, kernel
from workbench.core.records import record
from workbench.lab.curves.sums import add_exactly

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Bins = NDArray[Any]

BIN = record({"tick": int, "low high": float, "count seed": np.int32})
"""`seed` is the first run that gave `low`."""

WIDTH = 10_000
_FEW_BINS = 100_000
_MOST_PARTS = 500
_LINEAR_BELOW = 2.0**-8  # bins widen with the value, as a float's digits do, but not all the way down to 0
_SUMS_EXACTLY = 2.0**53


@dataclass(frozen=True, eq=False)
class Tally:
    """It never changes. `parts` are in the order of the runs, and are merged once the later ones outgrow the first."""

    parts: tuple[Bins, ...]
    width: int

    @staticmethod
    def of(
        ticks: Integers, offsets: Integers, rows: Any, values: Floats, seeds: Any, sums: Integers, width: int = WIDTH
    ) -> "Tally":
        """Step i has the values of rows[offsets[i]:offsets[i + 1]], and their sum is added to sums[i].

        A value that is not finite is left out.
        """
        return Tally((_binned(ticks, offsets, rows, values, values, None, seeds, sums, width, False),), width)

    def __add__(self, later: "Tally") -> "Tally":
        both = Tally(self.parts + later.parts, self.width)
        if sum(map(len, both.parts[1:])) <= max(len(both.parts[0]), _FEW_BINS) and len(both.parts) < _MOST_PARTS:
            return both
        return Tally((both._merged(in_order=False),), self.width)

    def thinned(self, stride: int) -> "Tally":
        """Without the steps that are not multiples of `stride`."""
        return Tally(tuple(part[part["tick"] % stride == 0] for part in self.parts), self.width)

    def bins(self) -> Bins:
        """By step, and then by value."""
        return self._merged(in_order=True)

    def _merged(self, in_order: bool) -> Bins:
        # As bytes, since NumPy copies records one field at a time.
        bins = np.concatenate([part.view(np.uint8) for part in self.parts]).view(BIN)
        ticks = np.unique(np.concatenate([_ticks_of(part) for part in self.parts]))
        offsets, rows = _by_step(bins, ticks)
        columns = bins["low"], bins["high"], bins["count"], bins["seed"]
        return _binned(ticks, offsets, rows, *columns, None, self.width, in_order)


def _ticks_of(part: Bins) -> Integers:
    ticks: Integers = part["tick"]
    return np.concatenate([ticks[:1], ticks[1:][ticks[1:] != ticks[:-1]]])


@kernel
def _by_step(bins: Bins, ticks: Integers) -> tuple[Integers, NDArray[np.int32]]:
    """A counting sort, which keeps the order of the runs. Neighbours mostly share a step."""
    offsets, rows = np.zeros(len(ticks) + 2, np.int64), np.empty(len(bins), np.int32)
    for is_placing in range(2):
        step = 0
        for row in range(len(bins)):
            if bins[row].tick < ticks[step]:
                step = 0
            while bins[row].tick > ticks[step]:
                step += 1
            if is_placing:
                rows[offsets[step + 1]] = row
            offsets[step + 2 - is_placing] += 1
        for step in range(0 if is_placing else len(ticks)):
            offsets[step + 2] += offsets[step + 1]
    return offsets[:-1], rows


@inlined
def _key(value: float) -> int:
    """A whole number that rises with the value, by the same amount for each doubling."""
    size: Any = np.float64(abs(value) + _LINEAR_BELOW).view(np.int64) - np.float64(_LINEAR_BELOW).view(np.int64)
    return int(size if value >= 0 else -size) >> 1


@kernel
def _binned(
    ticks: Integers,
    offsets: Integers,
    rows: Any,
    lows: Floats,
    highs: Floats,
    counts: Any,
    seeds: Any,
    sums: Any,
    width: int,
    in_order: bool,
) -> Bins:
    """Bin values, or other bins. A step with too few to gain by it is only copied, unless they must be `in_order`."""
    bins: Any = np.empty(min(len(rows), len(ticks) * width), BIN)
    held, firsts, tops, made = np.zeros(width, np.int32), np.empty(width, np.int32), np.empty(width), 0
    column = np.empty(np.max(offsets[1:] - offsets[:-1]) if len(ticks) else 0)
    for step in range(len(ticks)):
        start, size = offsets[step], offsets[step + 1] - offsets[step]
        for index in range(size):  # apart, so that the waits for memory overlap
            column[index] = lows[rows[start + index]]
        least, most, total, is_whole = np.inf, -np.inf, 0.0, True
        for index in range(size):
            low = high = column[index]
            if counts is not None:
                high = highs[rows[start + index]]
            if abs(low) < np.inf:
                least, most, total = low if low < least else least, high if high > most else most, total + low
                is_whole &= np.floor(low) == high
        if least > most:
            continue
        if sums is not None:
            _add_up(sums[step], column[:size], total, is_whole and max(most, -least) * size < _SUMS_EXACTLY)
        is_exact, shift = is_whole and most - least < width, 0
        while not is_exact and (_key(most) >> shift) - (_key(least) >> shift) >= width // 2:
            shift += 1
        lowest = _key(least) >> shift
        span = 1 + (int(most - least) if is_exact else (_key(most) >> shift) - lowest)
        is_copied = 8 * size < span and not in_order
        for index in range(size):
            low = high = column[index]
            if not abs(low) < np.inf:
                continue
            count = 1
            if counts is not None:
                high, count = highs[rows[start + index]], counts[rows[start + index]]
            place = int(low - least) if is_exact else (_key(low) >> shift) - lowest
            place = index if is_copied else place
            if not held[place]:
                firsts[place], tops[place] = index, high
            elif not is_exact:
                tops[place] = max(tops[place], high)
                if low < column[firsts[place]]:
                    firsts[place] = index
            held[place] += count
        for place in range(size if is_copied else span):
            if held[place]:
                new, index = bins[made], firsts[place]
                new.tick, new.low, new.high, new.count = ticks[step], column[index], tops[place], held[place]
                new.seed, held[place], made = seeds[rows[start + index]], 0, made + 1
    return bins[:made].copy()  # type: ignore[no-any-return]


@kernel
def _add_up(limbs: Integers, values: Floats, total: float, total_is_exact: bool) -> None:
    if total_is_exact:
        add_exactly(limbs, total)
        return
    for value in values:
        if abs(value) < np.inf:
            add_exactly(limbs, value)
