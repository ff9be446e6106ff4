"""Playing the runs of a curve, and adding them up step by step."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import Any

import numpy as np

from workbench.compiler.kernels.jit import kernel
from workbench.game.interface import Game
from workbench.run import Workers
from workbench.spec.model import Spec
from workbench.spec.seeds import Seeds
from workbench.tools.curves.blocks import Block, Blocks
from workbench.tools.curves.histograms import Histograms, Integers, two_sum
from workbench.tools.curves.steps import TICKS_A_UNIT, Grid
from workbench.tools.curves.subject import Subject


class Totals:
    """For each step of `grid`: the runs still `going`, whether a clock has `shown` it, and each field's values.

    A sum is held as two floats (double-double), so that the order of adding does not reach the digits of a mean.
    """

    def __init__(self, grid: Grid, fields: int, runs: int, stopped: int) -> None:
        self.grid, self.ticks, self.runs, self.stopped = grid, grid.ticks, runs, stopped
        self.going, self.shown = np.zeros(len(self.ticks), np.int64), np.zeros(len(self.ticks), bool)
        self.sums = np.zeros((2, fields, len(self.ticks)))
        self.histograms: list[Histograms] = []

    def __add__(self, later: "Totals") -> "Totals":
        both = Totals(
            self.grid | later.grid, len(self.histograms), self.runs + later.runs, self.stopped + later.stopped
        )
        stride, (sums, errors), sides = both.grid.stride, both.sums, []
        for part in (self, later):
            kept = part.ticks % stride == 0
            places = both.ticks.searchsorted(part.ticks[kept])
            both.going[places] += part.going[kept]
            both.shown[places] |= part.shown[kept]
            sums[:, places], error = two_sum(sums[:, places], part.sums[0][:, kept])
            errors[:, places] += error + part.sums[1][:, kept]
            sides.append([each if kept.all() else each.thinned(stride) for each in part.histograms])
        both.histograms = [ours + theirs for ours, theirs in zip(*sides, strict=True)]
        return both


def gather(
    subject: Subject, seeds: Seeds, workers: Workers, report: Callable[[int], None], kept: list[Totals]
) -> Totals:
    """`kept` holds the totals so far, for an interrupt."""
    blocks, unit = Blocks(subject.columns), 0 if subject.columns.by else 1
    while True:
        with closing(subject.slices(seeds, partial(_totals_of_slice, blocks, unit), workers, report)) as parts:
            for part in parts:
                if isinstance(part, int):  # start again: this is nearly always the first seed
                    unit = part
                    report(-kept.pop().runs if kept else 0)
                    break
                kept[:] = [kept[0] + part if kept else part]
            else:
                return kept[0]


def _totals_of_slice(
    blocks: Blocks, unit: int, game: Game[Any, Any], spec: Spec, bot: str, seeds: Integers
) -> Totals | int:
    """If the clock shows a value between the steps, the finer unit that it needs."""
    parts: list[Totals] = []
    for block in blocks(game, spec, bot, seeds, unit):
        if block.unit != unit:
            return block.unit
        part = _totals_of_block(block, len(blocks.columns.fields))
        parts = [parts[0] + part if parts else part]
    return parts[0]


def _totals_of_block(block: Block, fields: int) -> Totals:
    clock, opens, closes = block.clock, block.starts[:-1], block.starts[1:] - 1
    firsts, lasts = (0 * opens, closes - opens) if clock is None else (clock[opens], clock[closes])
    grid = Grid(block.unit or TICKS_A_UNIT, int(firsts.min()), int(lasts.max()))
    totals = Totals(grid, fields, len(opens), int(block.stopped.sum()))
    ticks, stride = totals.ticks, grid.stride
    firsts, stops = -((ticks[0] - firsts) // stride), (lasts - ticks[0]) // stride + 1
    going = np.cumsum(np.bincount(firsts, minlength=len(ticks) + 1) - np.bincount(stops, minlength=len(ticks) + 1))
    offsets, totals.going = np.cumsum(going) - going, going[:-1]
    values = block.scratch.empty("values", fields * offsets[-1], np.float64).reshape(fields, -1)
    seeds = block.scratch.empty("seeds", offsets[-1], np.int32)
    runs, into = (block.starts, block.values, block.seeds, firsts, stops), (offsets.astype(np.uint64), values, seeds)
    _sort_by_step(runs, clock, ticks[0], stride, totals.shown, into)
    totals.shown |= clock is None
    totals.histograms = [
        Histograms.of(ticks, offsets, each, seeds, totals.sums[:, field]) for field, each in enumerate(values)
    ]
    return totals


@kernel
def _sort_by_step(runs: Any, clock: Any, first_tick: int, stride: int, shown: Any, into: Any) -> None:
    """A counting sort of each run's last row that is not past each step. It reads the rows in order, for the cache.

    Unsigned indexes spare numba its test for negative ones.
    """
    (starts, rows, seeds, firsts, stops), (places, values, owners) = runs, into
    picked, per_tick = np.empty(len(places), np.uint64), 1 / stride
    for run in range(len(seeds)):
        step, seed, first, stop = firsts[run], seeds[run], np.uint64(firsts[run]), np.uint64(stops[run])
        start = starts[run]
        if clock is not None:
            for row in range(start, starts[run + 1]):
                # The first step that is not before this row. Later rows write over it, so chance causes no branch.
                since = clock[np.uint64(row)] - first_tick
                reach = max(int(since * per_tick + 0.5), 0)
                reach += reach * stride < since
                for skipped in range(step + 1, reach):
                    picked[skipped] = row - 1
                step, picked[np.uint64(reach)] = reach, row
        for field in range(len(values)):
            for at in range(first, stop):
                source = np.uint64(start + np.int64(at) * stride) if clock is None else picked[at]
                values[field, places[at]] = rows[source, field]
        for at in range(first, stop):
            owners[places[at]] = seed
            places[at] += np.uint64(1)
            if clock is not None:
                shown[at] |= clock[picked[at]] == first_tick + np.int64(at) * stride
