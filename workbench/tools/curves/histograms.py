"""How many runs had each value at each step, in memory that has a limit however many runs there are.

At one step, whole numbers that span less than `width` are counted one by one. Other values share bins that widen with
the value, as in an HDR histogram. The bins depend only on the step's least and greatest value, and wider ones are made
of whole narrower ones. So the counts are the same wherever the runs were cut into slices.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.compiler.kernels.jit import inlined, kernel
from workbench.compiler.kernels.records import record
from workbench.stats.estimates import Floats

Integers = NDArray[np.int64]
Bins = NDArray[Any]

BIN = record({"tick": int, "low high": float, "count seed": np.int32})
"""`low` and `high` are the least and the most that fell in it, and `seed` is the first run that gave `low`."""

# All chosen.
WIDTH = 10_000
_FEW_BINS, _MOST_PARTS = 100_000, 500
_LINEAR_BELOW, _SMALL = 2.0**-8, 2**30


@dataclass(frozen=True, eq=False)
class Histograms:
    """`parts` are in the order of the runs. They are merged once the later ones are far larger than the first."""

    parts: tuple[Bins, ...]
    width: int = WIDTH

    @staticmethod
    def of(
        ticks: Integers, offsets: Integers, values: Floats, seeds: Any, sums: Floats, width: int = WIDTH
    ) -> "Histograms":
        """Step i has values[offsets[i]:offsets[i + 1]]. Only the finite ones count, and sums[:, i] gets their sum."""
        found = Histograms((_counted(ticks, offsets, values, seeds, sums),), width)
        return Histograms((found.bins(),), width) if 2 * len(found.parts[0]) > len(ticks) * width else found

    def __add__(self, later: "Histograms") -> "Histograms":
        both = Histograms(parts := self.parts + later.parts, self.width)
        if sum(map(len, parts[1:])) <= 2 * max(len(parts[0]), _FEW_BINS) and len(parts) < _MOST_PARTS:
            return both
        return Histograms((both.bins(),), self.width)

    def thinned(self, stride: int) -> "Histograms":
        """Without the steps that are not multiples of `stride`."""
        return Histograms(tuple(part[part["tick"] % stride == 0] for part in self.parts), self.width)

    def bins(self) -> Bins:
        """By step, and then by value."""
        # Each part is in order of step, so a step's bins are one stretch of it.
        each = [np.ascontiguousarray(part["tick"]) for part in self.parts]
        ticks = np.unique(np.concatenate([np.append(one[:1], one[1:][one[1:] != one[:-1]]) for one in each]))
        edges = np.array([np.append(one.searchsorted(ticks), len(one)) for one in each])
        edges += (np.cumsum(edges[:, -1]) - edges[:, -1])[:, None]
        bins = np.concatenate([part.view(np.uint8) for part in self.parts]).view(BIN)  # bytes copy faster than records
        return _merged(bins, ticks, edges, self.width)


@kernel
def two_sum(a: Any, b: Any) -> tuple[Any, Any]:
    """Knuth's TwoSum: the rounded sum, and exactly what the rounding lost."""
    total = a + b
    return total, (a - (total - (total - a))) + (b - (total - a))


@kernel
def _counted(ticks: Integers, offsets: Integers, values: Floats, seeds: Any, sums: Floats) -> Bins:
    """Whole numbers that lie close together, the usual case, are counted at once. Other values get a bin each."""
    bins: Any = np.empty(len(values) + 1, BIN)
    counts, firsts, made = np.zeros(WIDTH, np.int32), np.zeros(WIDTH, np.int32), 0
    for step in range(len(ticks)):
        column, owners = values[offsets[step] : offsets[step + 1]], seeds[offsets[step] :]
        least, most, total, misfits = np.int32(_SMALL), np.int32(-_SMALL), 0, 0
        for index in range(len(column)):
            whole = np.int32(column[index] if abs(column[index]) < _SMALL else 0.0)
            least, most, total = min(least, whole), max(most, whole), total + int(whole)
            misfits += whole != column[index]
        span = int(most) - int(least) + 1
        if misfits or not 0 < span <= min(WIDTH, 8 * len(column)):
            rounded, errors = 0.0, 0.0
            for index, value in enumerate(column):
                if abs(value) < np.inf:
                    new, (rounded, error) = bins[made], two_sum(rounded, value)
                    new.tick, new.low, new.high, new.count, new.seed = ticks[step], value, value, 1, owners[index]
                    made, errors = made + 1, errors + error
            sums[0, step], sums[1, step] = rounded, errors
            continue
        sums[0, step] = total
        for back in range(len(column)):  # backwards, so that the first run is the one left in `firsts`
            index = len(column) - 1 - back
            place = np.uint32(np.int32(column[np.uint64(index)]) - least)
            counts[place], firsts[place] = counts[place] + 1, index
        for offset in range(span):  # with no branch: an empty bin is written over
            new, count = bins[made], counts[offset]
            new.tick, new.low, new.high, new.count = ticks[step], least + offset, least + offset, count
            new.seed, counts[offset], made = owners[firsts[offset] * (count > 0)], 0, made + (count > 0)
    return bins[:made].copy()  # type: ignore[no-any-return]


@inlined
def _key(value: float) -> int:
    """A whole number that rises with the value, by the same amount for each doubling."""
    size: Any = np.float64(abs(value) + _LINEAR_BELOW).view(np.int64) - np.float64(_LINEAR_BELOW).view(np.int64)
    return int(size if value >= 0 else -size) >> 1


@kernel
def _merged(bins: Bins, ticks: Integers, edges: Integers, width: int) -> Bins:
    """The bins of step i are those from edges[part, i] to edges[part, i + 1], in each part."""
    out: Any = np.empty(min(len(bins), len(ticks) * width), BIN)
    held, counts, made = np.empty(width, BIN), np.zeros(width, np.int32), 0
    for step in range(len(ticks)):
        least, most, is_whole, shift = np.inf, -np.inf, True, 0
        for edge in edges:
            for old in bins[edge[step] : edge[step + 1]]:
                least, most = old.low if old.low < least else least, old.high if old.high > most else most
                is_whole &= np.floor(old.low) == old.high
        is_exact = is_whole and most - least < width
        while not is_exact and (_key(most) >> shift) - (_key(least) >> shift) >= width // 2:
            shift += 1
        span, lowest = 0, _key(least) >> shift
        for edge in edges:
            for old in bins[edge[step] : edge[step + 1]]:
                place = int(old.low - least) if is_exact else (_key(old.low) >> shift) - lowest
                new, span = held[place], max(span, place + 1)
                if not counts[place] or old.low < new.low:
                    new.low, new.seed = old.low, old.seed
                if not counts[place] or old.high > new.high:
                    new.high = old.high
                counts[place] += old.count
        for place in range(span):
            if counts[place]:
                new, old = out[made], held[place]
                new.tick, new.low, new.high, new.seed = ticks[step], old.low, old.high, old.seed
                new.count, counts[place], made = counts[place], 0, made + 1
    return out[:made].copy()  # type: ignore[no-any-return]


def at_ranks(bins: Bins, ranks: Any) -> tuple[Floats, Floats, Integers]:
    """The values at those ranks of sorted bins, the most that each can be out, and a run that had it, or nearly.

    Within a bin, runs are taken to be evenly spread.
    """
    totals = np.cumsum(bins["count"], dtype=np.int64)
    places = totals.searchsorted(ranks)
    low, high, count, above = bins["low"][places], bins["high"][places], bins["count"][places], totals[places] - ranks
    is_inside = (low < high) & (above > 0) & (above < count - 1)
    between = high - (high - low) * above / np.maximum(count - 1, 1)
    between = np.where((low % 1 == 0) & (high % 1 == 0), np.round(between), between)
    values = np.where(is_inside, between, np.where(above > 0, low, high))
    return values, is_inside * np.maximum(values - low, high - values), bins["seed"][places]


def error_in_words(values: Floats, errors: Floats) -> str:
    """Such as "within 0.3%", or "" when all are exact."""
    if not errors.any():
        return ""
    values, errors = np.abs(values[errors > 0]), errors[errors > 0]
    is_small = (21 * errors < values).all()
    bound = 100 * (errors / (values - errors)).max() if is_small else errors.max()
    digit = 10.0 ** math.floor(math.log10(bound))
    return f"within {math.ceil(bound / digit) * digit:,.10g}{'%' if is_small else ''}"
