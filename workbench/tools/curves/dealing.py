"""Turning runs' rows into steps' values. The runs are read in order and dealt out, which spares the memory cache."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.compiler.kernels.jit import kernel
from workbench.tools.curves.blocks import Block
from workbench.tools.curves.steps import Grid
from workbench.tools.curves.tally import Floats, Integers


@dataclass(frozen=True)
class Dealt:
    """The runs at step i are those from offsets[i] to offsets[i + 1]. `values` has a row a field."""

    offsets: Integers
    values: Floats
    seeds: NDArray[np.int32]


def at_moves(block: Block, fields: int, grid: Grid) -> Dealt:
    stops = (np.diff(block.starts) - 1) // grid.stride + 1
    dealt = _room(block, fields, len(grid.ticks), np.zeros_like(stops), stops)
    places = dealt.offsets.astype(np.uint64)
    _deal_moves(block.starts, block.values, block.seeds, stops, grid.stride, places, dealt.values, dealt.seeds)
    return dealt


def at_ticks(block: Block, fields: int, grid: Grid, clock: Integers, shown: NDArray[np.bool_]) -> Dealt:
    """Each run's last row that is not past the step. shown[i] is set if some run's clock shows step i."""
    ticks, starts = grid.ticks, block.starts
    firsts, stops = ticks.searchsorted(clock[starts[:-1]]), ticks.searchsorted(clock[starts[1:] - 1], "right")
    dealt = _room(block, fields, len(ticks), firsts, stops)
    runs, into = (
        (starts, block.values, block.seeds, clock),
        (dealt.offsets.astype(np.uint64), dealt.values, dealt.seeds),
    )
    _deal_ticks(*runs, firsts, stops, ticks[0], grid.stride, shown, *into)
    return dealt


def _room(block: Block, fields: int, steps: int, firsts: Integers, stops: Integers) -> Dealt:
    """For runs that each go from a first step up to a stop."""
    going = np.cumsum(np.bincount(firsts, minlength=steps + 1) - np.bincount(stops, minlength=steps + 1))
    offsets = np.cumsum(going) - going
    values = block.scratch.empty("values", fields * offsets[-1], np.float64).reshape(fields, -1)
    return Dealt(offsets, values, block.scratch.empty("seeds", offsets[-1], np.int32))


# Unsigned indexes spare numba its test for negative ones.


@kernel
def _deal_moves(
    starts: Integers, rows: Any, seeds: Integers, stops: Integers, stride: int, places: Any, values: Floats, owners: Any
) -> None:
    for run in range(len(seeds)):
        start, seed, stop = starts[run], seeds[run], stops[run]
        for field in range(len(values)):
            for step in range(stop):
                values[field, places[step]] = rows[np.uint64(start + step * stride), field]
        for step in range(stop):
            owners[places[step]] = seed
            places[step] += np.uint64(1)


@kernel
def _deal_ticks(
    starts: Integers,
    rows: Any,
    seeds: Integers,
    clock: Integers,
    firsts: Integers,
    stops: Integers,
    first_tick: int,
    stride: int,
    shown: Any,
    places: Any,
    values: Floats,
    owners: Any,
) -> None:
    picked, per_tick = np.empty(len(places), np.uint64), 1 / stride
    for run in range(len(seeds)):
        step, seed, last = firsts[run], seeds[run], starts[run + 1] - 1
        for row in range(starts[run], last + 1):
            # The first step that is not before this row. Later rows write over it, so chance causes no branch.
            since = clock[np.uint64(row)] - first_tick
            reach = max(int(since * per_tick + 0.5), 0)
            reach += reach * stride < since
            for skipped in range(step + 1, reach):
                picked[skipped] = row - 1
            step = reach
            picked[np.uint64(step)] = row
        for field in range(len(values)):
            for at in range(np.uint64(firsts[run]), np.uint64(stops[run])):
                values[field, places[at]] = rows[picked[at], field]
        for at in range(np.uint64(firsts[run]), np.uint64(stops[run])):
            owners[places[at]] = seed
            places[at] += np.uint64(1)
            shown[at] |= clock[picked[at]] == first_tick + np.int64(at) * stride
