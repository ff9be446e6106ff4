"""The steps of a curve: numbers of moves, or the values of a field that serves as the game's clock.

Both are held as whole ticks. A tick is a move, or a millionth of the clock's unit.
"""

from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.core.compile.jit import inlined, kernel
from workbench.core.errors import SpecError
from workbench.lab.curves.tally import Floats, Integers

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


def clock_ticks(by: str, seeds: Integers, starts: Integers, clock: Floats, unit: int) -> tuple[Integers, int]:
    """The clock in ticks, and the greatest number that divides them all and `unit`."""
    ticks = np.empty(len(clock), np.int64)
    unit, row = _fill_ticks(starts, clock, ticks, unit)
    if row < 0:
        return ticks, unit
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
        before, tick = -np.inf, 0
        for row in range(starts[run], starts[run + 1]):
            now = clock[row]
            if not (abs(now) <= _LARGEST_CLOCK and now >= before):
                return unit, row
            if now > before:
                whole = np.floor(now)
                before, tick = now, int(whole) * TICKS_A_UNIT + int((now - whole) * TICKS_A_UNIT + 0.5)
                rest = 0 if unit == 1 or (unit == TICKS_A_UNIT and now == whole) else abs(tick)
                while rest:
                    unit, rest = rest, unit % rest
            ticks[row] = tick
    return unit, -1


@kernel
def rows_at_moves(starts: Integers, steps: int, stride: int) -> tuple[Integers, NDArray[np.int32]]:
    """(offsets, rows): rows[offsets[i]:offsets[i + 1]] has each run that made `i * stride` moves, at that point."""
    ending = np.zeros(steps, np.int64)
    for run in range(len(starts) - 1):
        moves = starts[run + 1] - starts[run] - 1
        ending[moves if stride == 1 else moves // stride] += 1
    offsets, going = np.zeros(steps + 1, np.int64), len(starts) - 1
    for step in range(steps):
        offsets[step + 1], going = offsets[step] + going, going - ending[step]
    rows, places = np.empty(offsets[-1], np.int32), offsets.copy()
    for run in range(len(starts) - 1):
        step, row = 0, starts[run]
        while row < starts[run + 1]:
            rows[places[step]] = row
            places[step] += 1
            step, row = step + 1, row + stride
    return offsets, rows


@kernel
def rows_at_ticks(
    starts: Integers, clock: Integers, ticks: Integers, stride: int, shown: Any
) -> tuple[Integers, NDArray[np.int32]]:
    """The same for a clock: each run's last row that is not past the step. shown[i] is set if a clock shows it."""
    changes, offsets = np.zeros(len(ticks) + 1, np.int64), np.zeros(len(ticks) + 1, np.int64)
    for run in range(len(starts) - 1):
        changes[_steps_before(clock[starts[run]], ticks, stride)] += 1
        changes[_steps_before(clock[starts[run + 1] - 1] + 1, ticks, stride)] -= 1
    going = 0
    for step in range(len(ticks)):
        going += changes[step]
        offsets[step + 1] = offsets[step] + going
    rows, places = np.empty(offsets[-1], np.int32), offsets.copy()
    for run in range(len(starts) - 1):
        step, last = _steps_before(clock[starts[run]], ticks, stride), starts[run + 1] - 1
        for row in range(starts[run], last + 1):
            until = clock[row + 1] if row < last else clock[row] + 1
            while step < len(ticks) and ticks[step] < until:
                rows[places[step]] = row
                places[step] += 1
                shown[step] |= clock[row] == ticks[step]
                step += 1
    return offsets, rows


@inlined
def _steps_before(tick: int, ticks: Integers, stride: int) -> int:
    return 0 if tick <= ticks[0] else int((tick - ticks[0] + stride - 1) // stride)
