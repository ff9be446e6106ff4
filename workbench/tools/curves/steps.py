"""The steps of a curve: numbers of moves, or the values of a field that serves as the game's clock.

Both are held as whole ticks. A tick is a move, or a millionth of the clock's unit.
"""

from dataclasses import dataclass
from itertools import cycle

import numpy as np

from workbench.base.errors import SpecError
from workbench.compiler.kernels.jit import kernel
from workbench.stats.estimates import Floats
from workbench.tools.curves.histograms import Integers

MOST_STEPS = 2000
TICKS_A_UNIT = 1_000_000
_LARGEST_CLOCK = 4e12


@dataclass(frozen=True)
class Grid:
    """Runs went from the tick `first` to `last`, in multiples of `unit`."""

    unit: int
    first: int
    last: int

    @property
    def stride(self) -> int:
        """Ticks between steps. Each stride is a multiple of the smaller ones, so a longer run only drops steps."""
        stride, factors = self.unit, cycle((2, 5))
        while self.last - self.first > MOST_STEPS * stride:
            stride *= next(factors)
        return stride

    @property
    def ticks(self) -> Integers:
        stride = self.stride
        return np.arange(-(-self.first // stride), self.last // stride + 1, dtype=np.int64) * stride

    def __or__(self, other: "Grid") -> "Grid":
        return Grid(self.unit, min(self.first, other.first), max(self.last, other.last))


def fill_ticks(by: str, seeds: Integers, starts: Integers, clock: Floats, ticks: Integers, unit: int) -> int:
    """Write the clock in `ticks`. Returns the greatest number that divides them all and `unit`."""
    unit, row = _fill_ticks(starts, clock, ticks, unit)
    if row < 0:
        return unit
    run = np.searchsorted(starts, row, "right") - 1
    if abs(clock[row]) <= _LARGEST_CLOCK:
        fault = f"falls from {clock[row - 1]:g} to {clock[row]:g}"
    else:
        fault = "has no value" if np.isnan(clock[row]) else f"is too large, at {clock[row]:g},"
    raise SpecError(
        f"by: {by} {fault} at move {row - starts[run]} of seed {seeds[run]}. "
        "Name a field that counts time and never falls, such as a day or a turn"
    )


@kernel
def _fill_ticks(starts: Integers, clock: Floats, ticks: Integers, unit: int) -> tuple[int, int]:
    """Returns the unit, and the first row that cannot be a clock's, or -1."""
    for run in range(len(starts) - 1):
        before = -np.inf
        for row in range(np.uint64(starts[run]), np.uint64(starts[run + 1])):
            now = float(clock[row])
            if not (abs(now) <= _LARGEST_CLOCK and now >= before):
                return unit, np.int64(row)  # type: ignore[return-value]
            before, whole = now, np.floor(now)
            ticks[row] = tick = int(whole) * TICKS_A_UNIT + int((now - whole) * TICKS_A_UNIT + 0.5)
            rest = 0 if unit == 1 or (unit == TICKS_A_UNIT and now == whole) else abs(tick)
            while rest:
                unit, rest = rest, unit % rest
    return unit, -1
