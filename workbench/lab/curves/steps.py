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
    if unit in (1, TICKS_A_UNIT) and _fill_whole_ticks(starts, clock, ticks):
        return ticks, unit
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
def _fill_whole_ticks(starts: Integers, clock: Floats, ticks: Integers) -> bool:
    """The usual case, done quickly. False unless the clock is of whole numbers that never fall."""
    is_usual = True
    for run in range(len(starts) - 1):
        before = clock[starts[run]]
        for row in range(np.uint64(starts[run]), np.uint64(starts[run + 1])):
            now = clock[row]
            whole = int(now if abs(now) <= _LARGEST_CLOCK else 0)
            is_usual &= (whole == now) & (now >= before)
            before, ticks[row] = now, whole * TICKS_A_UNIT
    return is_usual


@kernel
def _fill_ticks(starts: Integers, clock: Floats, ticks: Integers, unit: int) -> tuple[int, int]:
    """Returns the unit, and the first row that cannot be a clock's, or -1."""
    for run in range(len(starts) - 1):
        before, tick = -np.inf, 0
        for row in range(starts[run], starts[run + 1]):
            now = float(clock[row])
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


Sampled = tuple[Integers, Floats, NDArray[np.int32]]
"""(offsets, values, seeds): the runs at step i are those from offsets[i] to offsets[i + 1]. `values` has a row a field.

The runs are read in order and dealt out to the steps. To fetch a step's values from all over would take far longer.
"""


@kernel
def at_moves(starts: Integers, rows: Any, fields: int, seeds: Integers, steps: int, stride: int) -> Sampled:
    """The first `fields` columns of `rows`, every `stride` moves."""
    changes = np.zeros(steps + 1, np.int64)
    changes[0] = len(seeds)
    for run in range(len(seeds)):
        moves = starts[run + 1] - starts[run] - 1
        changes[1 + (moves if stride == 1 else moves // stride)] -= 1
    offsets, values, owners = _room(changes, fields)
    places = offsets.copy()
    for run in range(len(seeds)):
        start, moves = starts[run], starts[run + 1] - starts[run] - 1
        count = 1 + (moves if stride == 1 else moves // stride)
        for field in range(fields):
            for step in range(count):
                values[field, np.uint64(places[step])] = rows[np.uint64(start + step * stride), field]
        for step in range(count):
            owners[np.uint64(places[step])] = seeds[run]
            places[step] += 1
    return offsets, values, owners


@kernel
def at_ticks(
    starts: Integers, rows: Any, fields: int, seeds: Integers, clock: Integers, ticks: Integers, stride: int, shown: Any
) -> Sampled:
    """The same for a clock: each run's last row that is not past the step. shown[i] is set if a clock shows it."""
    changes = np.zeros(len(ticks) + 1, np.int64)
    for run in range(len(seeds)):
        changes[_steps_before(clock[starts[run]], ticks, stride)] += 1
        changes[_steps_before(clock[starts[run + 1] - 1] + 1, ticks, stride)] -= 1
    offsets, values, owners = _room(changes, fields)
    places, picked = offsets.copy(), np.empty(len(ticks) + 1, np.uint64)
    for run in range(len(seeds)):
        row, last = starts[run], starts[run + 1] - 1
        step = first = _steps_before(clock[row], ticks, stride)
        stop, tick = _steps_before(clock[last] + 1, ticks, stride), ticks[0] + first * stride
        while row < last:  # by arithmetic, as a branch on the game's chance would be mispredicted
            is_later = clock[np.uint64(row + 1)] > tick
            picked[np.uint64(step)] = row
            row, step, tick = row + 1 - is_later, step + is_later, tick + is_later * stride
        picked[step] = last
        for field in range(fields):
            for step in range(first, stop):
                values[field, np.uint64(places[step])] = rows[picked[step], field]
        for step in range(first, stop):
            owners[np.uint64(places[step])] = seeds[run]
            places[step] += 1
            shown[step] |= clock[picked[step]] == ticks[step]
    return offsets, values, owners


@kernel
def _room(changes: Integers, fields: int) -> Sampled:
    """`changes` is by how many the runs still going change at each step."""
    offsets, going = np.zeros(len(changes), np.int64), 0
    for step in range(len(changes) - 1):
        going += changes[step]
        offsets[step + 1] = offsets[step] + going
    return offsets, np.empty((fields, offsets[-1])), np.empty(offsets[-1], np.int32)


@inlined
def _steps_before(tick: int, ticks: Integers, stride: int) -> int:
    return 0 if tick <= ticks[0] else int((tick - ticks[0] + stride - 1) // stride)
