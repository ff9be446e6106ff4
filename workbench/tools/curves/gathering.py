"""Playing the runs of a curve, and adding them up step by step."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import Any

import numpy as np

from workbench.game.interface import Game
from workbench.run import Workers
from workbench.spec.model import Spec
from workbench.spec.seeds import Seeds
from workbench.tools.curves.blocks import Block, Blocks, Columns
from workbench.tools.curves.dealing import at_moves, at_ticks
from workbench.tools.curves.steps import TICKS_A_UNIT, Grid, clock_ticks
from workbench.tools.curves.subject import Subject
from workbench.tools.curves.sums import LIMBS
from workbench.tools.curves.tally import Integers, Tally


class Totals:
    """For each step of `grid`: the runs still `going`, whether a clock has `shown` it, and each field's values."""

    def __init__(self, grid: Grid, fields: int) -> None:
        self.grid, self.runs, self.stopped = grid, 0, 0
        steps = len(grid.ticks)
        self.going, self.shown = np.zeros(steps, np.int64), np.zeros(steps, bool)
        self.sums = np.zeros((fields, steps, LIMBS), np.int64)
        self.tallies: list[Tally] = []

    def __add__(self, later: "Totals") -> "Totals":
        both = Totals(self.grid | later.grid, len(self.tallies))
        both.runs, both.stopped = self.runs + later.runs, self.stopped + later.stopped
        stride, first = both.grid.stride, both.grid.ticks[0]
        for part in (self, later):
            ticks = part.grid.ticks
            kept = slice(-ticks[0] % stride // part.grid.stride, None, stride // part.grid.stride)
            start = -((first - ticks[0]) // stride)
            places = slice(start, start + len(ticks[kept]))
            both.going[places] += part.going[kept]
            both.shown[places] |= part.shown[kept]
            both.sums[:, places] += part.sums[:, kept]
        both.tallies = [a + b for a, b in zip(self._tallies_at(stride), later._tallies_at(stride), strict=True)]
        return both

    def _tallies_at(self, stride: int) -> list[Tally]:
        return self.tallies if stride == self.grid.stride else [tally.thinned(stride) for tally in self.tallies]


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
        if isinstance(part := _totals_of_block(blocks.columns, unit, block), int):
            return part
        parts = [parts[0] + part if parts else part]
    return parts[0]


def _totals_of_block(columns: Columns, unit: int, block: Block) -> Totals | int:
    starts, fields = block.starts, len(columns.fields)
    if block.clock is None:
        totals = Totals(Grid(1, 0, int(np.diff(starts).max()) - 1), fields)
        dealt = at_moves(block, fields, totals.grid)
        totals.shown[:] = True
    else:
        empty = partial(block.scratch.empty, "ticks")
        clock, fitting = clock_ticks(str(columns.by), block.seeds, starts, block.clock, unit, empty)
        if fitting != unit:
            return fitting
        grid = Grid(unit or TICKS_A_UNIT, int(clock[starts[:-1]].min()), int(clock[starts[1:] - 1].max()))
        totals = Totals(grid, fields)
        dealt = at_ticks(block, fields, grid, clock, totals.shown)
    totals.runs, totals.stopped, totals.going = len(block.seeds), int(block.stopped.sum()), np.diff(dealt.offsets)
    ticks = totals.grid.ticks
    totals.tallies = [
        Tally.of(ticks, dealt.offsets, each, dealt.seeds, sums)
        for each, sums in zip(dealt.values, totals.sums, strict=True)
    ]
    return totals
