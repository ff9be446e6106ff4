"""How many runs had each value at each step, in memory that has a limit however many runs there are.

At one step, whole numbers that span less than `width` are counted one by one. Other values share bins, which keep
the least and the most that fell in them. The bins depend only on the step's least and greatest value, and wider ones
are made of whole narrower ones. So the tally is the same wherever the runs were cut into slices.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.compiler.kernels.jit import inlined, kernel
from workbench.compiler.kernels.records import record
from workbench.tools.curves.sums import add_exactly

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Bins = NDArray[Any]

BIN = record({"tick": int, "low high": float, "count seed": np.int32})
"""`seed` is the first run that gave `low`."""

WIDTH = 10_000
_FEW_BINS = 100_000
_MOST_PARTS = 500
_LINEAR_BELOW = 2.0**-8  # bins widen with the value, as a float's digits do, but not all the way down to 0
_SMALL = 2**30
_SUMS_EXACTLY = 2.0**53


@dataclass(frozen=True, eq=False)
class Tally:
    """It never changes. `parts` are in the order of the runs, and are merged once the later ones dwarf the first."""

    parts: tuple[Bins, ...]
    width: int

    @staticmethod
    def of(
        ticks: Integers, offsets: Integers, values: Floats, seeds: Any, sums: Integers, width: int = WIDTH
    ) -> "Tally":
        """Step i has values[offsets[i]:offsets[i + 1]], and their sum is added to sums[i].

        A value that is not finite is left out.
        """
        return Tally((_binned(ticks, offsets, values, values, None, seeds, sums, width, False),), width)

    def __add__(self, later: "Tally") -> "Tally":
        both = Tally(self.parts + later.parts, self.width)
        if sum(map(len, both.parts[1:])) <= 2 * max(len(both.parts[0]), _FEW_BINS) and len(both.parts) < _MOST_PARTS:
            return both
        return Tally((both._merged(in_order=False),), self.width)

    def thinned(self, stride: int) -> "Tally":
        """Without the steps that are not multiples of `stride`."""
        return Tally(tuple(part[part["tick"] % stride == 0] for part in self.parts), self.width)

    def bins(self) -> Bins:
        """By step, and then by value."""
        return self._merged(in_order=True)

    def _merged(self, in_order: bool) -> Bins:
        # Each part is in order of step, so a step's bins are one stretch of it.
        ticks = np.unique(np.concatenate([_ticks_of(part) for part in self.parts]))
        edges = [_edges(part, ticks) for part in self.parts]
        offsets = np.sum(edges, axis=0)
        size, places = offsets[-1], offsets.copy()
        columns = np.empty(size), np.empty(size), np.empty(size, np.int32), np.empty(size, np.int32)
        for part, stretches in zip(self.parts, edges, strict=True):
            _deal(part, stretches, places, *columns)
        return _binned(ticks, offsets, *columns, None, self.width, in_order)


def _ticks_of(part: Bins) -> Integers:
    ticks: Integers = part["tick"]
    return np.concatenate([ticks[:1], ticks[1:][ticks[1:] != ticks[:-1]]])


def _edges(part: Bins, ticks: Integers) -> Integers:
    return np.append(np.searchsorted(part["tick"], ticks), len(part))


@kernel
def _deal(part: Bins, edges: Integers, places: Integers, lows: Floats, highs: Floats, counts: Any, seeds: Any) -> None:
    for step in range(len(edges) - 1):
        place = places[step]
        for row in range(edges[step], edges[step + 1]):
            one = part[row]
            lows[place], highs[place], counts[place], seeds[place] = one.low, one.high, one.count, one.seed
            place += 1
        places[step] = place


@inlined
def _key(value: float) -> int:
    """A whole number that rises with the value, by the same amount for each doubling."""
    size: Any = np.float64(abs(value) + _LINEAR_BELOW).view(np.int64) - np.float64(_LINEAR_BELOW).view(np.int64)
    return int(size if value >= 0 else -size) >> 1


@kernel
def _binned(
    ticks: Integers,
    offsets: Integers,
    lows: Floats,
    highs: Floats,
    counts: Any,
    seeds: Any,
    sums: Any,
    width: int,
    in_order: bool,
) -> Bins:
    """Bin values, or other bins. A step with too few to gain by it is only copied, unless they must be `in_order`."""
    bins: Any = np.empty(min(len(lows), len(ticks) * width), BIN)
    held, firsts, tops, made = np.zeros(width, np.int32), np.empty(width, np.int32), np.empty(width), 0
    for step in range(len(ticks)):
        start, size = offsets[step], offsets[step + 1] - offsets[step]
        column = lows[start : start + size]
        if counts is None and sums is not None:
            lowest, span, whole_total = _count_small(column, held, firsts)
            if span:
                add_exactly(sums[step], float(whole_total))
                for place in range(span):  # with no branch: an empty bin is written over
                    new, index = bins[made], start + firsts[place] * (held[place] > 0)
                    new.tick, new.low, new.high = ticks[step], lowest + place, lowest + place
                    new.count, new.seed, made, held[place] = held[place], seeds[index], made + (held[place] > 0), 0
                continue
        least, most, total, is_whole = np.inf, -np.inf, 0.0, True
        for index in range(size):
            low = high = column[index]
            if counts is not None:
                high = highs[start + index]
            if abs(low) < np.inf:
                least, most, total = low if low < least else least, high if high > most else most, total + low
                is_whole &= np.floor(low) == high
        if least > most:
            continue
        if sums is not None:
            _add_up(sums[step], column, total, is_whole and max(most, -least) * size < _SUMS_EXACTLY)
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
                high, count = highs[start + index], counts[start + index]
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
                new.seed, held[place], made = seeds[start + index], 0, made + 1
    return bins[:made].copy()  # type: ignore[no-any-return]


@kernel
def _count_small(column: Floats, held: Any, firsts: Any) -> tuple[int, int, int]:
    """The usual case, done quickly: whole numbers of 32 bits that lie close together.

    Returns the least, the span and the total. The span is 0, and nothing is counted, in any other case.
    """
    least, most, total, misfits = np.int32(_SMALL), np.int32(-_SMALL), 0, 0
    for index in range(len(column)):
        whole = np.int32(column[index] if abs(column[index]) < _SMALL else 0.0)
        least, most, total = min(least, whole), max(most, whole), total + int(whole)
        misfits += whole != column[index]
    span = int(most) - int(least) + 1
    if misfits or not 0 < span <= min(len(held), 8 * len(column)):
        return 0, 0, 0
    for back in range(len(column)):  # backwards, so that the first run is the one left in `firsts`
        index = len(column) - 1 - back
        place = np.uint32(np.int32(column[np.uint64(index)]) - least)
        held[place] += 1
        firsts[place] = index
    return int(least), span, total


@kernel
def _add_up(limbs: Integers, values: Floats, total: float, total_is_exact: bool) -> None:
    if total_is_exact:
        add_exactly(limbs, total)
        return
    for value in values:
        if abs(value) < np.inf:
            add_exactly(limbs, value)
