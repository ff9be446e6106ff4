"""How long until a number of the state reaches a level? Runs that never get there count too."""

import math
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from workbench.base.errors import SpecError, brief
from workbench.compiler.kernels.jit import kernel
from workbench.game.bot import WantedBot
from workbench.game.interface import Game, game_of
from workbench.run import Workers
from workbench.spec.model import Spec
from workbench.spec.seeds import Seeds, WantedSeeds
from workbench.stats.estimates import Floats
from workbench.stats.moments import ALPHA, wilson_interval
from workbench.stats.percentiles import bounding_ranks, rank_of
from workbench.tools.common import cautions
from workbench.tools.common.cautions import Method
from workbench.tools.common.interrupts import keeping
from workbench.tools.common.number_format import format_interval, format_setting, format_value
from workbench.tools.common.provenance import Provenance
from workbench.tools.common.result import Result
from workbench.tools.curves.blocks import Block, Blocks, Followed
from workbench.tools.curves.histograms import Histograms, Integers, at_ranks, error_in_words
from workbench.tools.curves.subject import Subject, check_share, checked_subjects
from workbench.tools.history.recording import logged
from workbench.widgets.board.notebook_play import ShownPlay
from workbench.widgets.progress import Progress

if TYPE_CHECKING:
    from workbench.widgets.charts import Chart

_WIDTH = 100_000
_QUANTILES = (0.1, 0.5, 0.9, 0.99)


@logged
def time_to(
    spec: Spec,
    field: str,
    at_least: float,
    seeds: WantedSeeds = None,
    bot: WantedBot | None = None,
    *,
    by: str | None = None,
    workers: Workers = None,
) -> "Wait":
    """The moves made, or the value of the field `by`, when `field` is first `at_least` this much."""
    (subject,), checked = checked_subjects([spec], [field], seeds, [game_of(spec).check_bot(spec, bot)], by, "field")
    if not (isinstance(at_least, Real) and abs(at_least) < 1e308):
        raise SpecError(f"at_least: must be a finite number, not {brief(at_least)}")
    level, kept = float(at_least), list[_Waits]()
    work = partial(_waits_of_slice, Blocks(subject.columns), level)

    def result() -> Wait:
        return Wait(subject, level, kept[0], checked)

    with keeping(lambda: result() if kept else None), Progress("time to", len(checked)) as progress:
        for part in subject.slices(checked, work, workers, progress.advance):
            kept[:] = [kept[0] + part if kept else part]
    return result()


@dataclass(frozen=True)
class _Waits:
    """Of the runs that never got there: `ends` are their earliest and latest last steps, and `seed` is the first."""

    runs: int
    counted: Histograms
    ends: tuple[float, float]
    seed: int
    stopped: int
    has_values: bool

    def __add__(self, later: "_Waits") -> "_Waits":
        ends = min(self.ends[0], later.ends[0]), max(self.ends[1], later.ends[1])
        rest = self.seed or later.seed, self.stopped + later.stopped, self.has_values or later.has_values
        return _Waits(self.runs + later.runs, self.counted + later.counted, ends, *rest)


def _waits_of_slice(
    blocks: Blocks, level: float, game: Game[Any, Any], spec: Spec, bot: str, seeds: Integers
) -> _Waits:
    parts = (_waits_of_block(blocks.columns, level, block) for block in blocks(game, spec, bot, seeds))
    return sum(parts, next(parts))


def _waits_of_block(columns: Followed, level: float, block: Block) -> _Waits:
    starts, values, runs = block.starts, block.values[:, 0], len(block.seeds)
    rows = _first_reaching(starts, values, level)
    steps = columns.step_of(rows - starts[:-1] if block.clock is None else block.clock[rows]) + 0.0
    never = ~(values[rows] >= level)
    waits, seeds, one_step = np.where(never, np.inf, steps), block.seeds.astype(np.int32), np.array([0, runs])
    counted = Histograms.of(one_step[:1], one_step, waits, seeds, np.zeros((2, 1)), _WIDTH)
    ends = float(steps[never].min(initial=np.inf)), float(steps[never].max(initial=-np.inf))
    first = int(block.seeds[never.argmax()]) if never.any() else 0
    has_values = not (never.all() and np.isnan(values).all())
    return _Waits(runs, counted, ends, first, int(np.count_nonzero(block.stopped & never)), has_values)


@kernel
def _first_reaching(starts: Integers, values: Floats, level: float) -> Integers:
    """Each run's first row at the level, or else its last."""
    rows = np.empty(len(starts) - 1, np.int64)
    for run in range(len(rows)):
        row = starts[run]
        while row < starts[run + 1] - 1 and not values[row] >= level:
            row += 1
        rows[run] = row
    return rows


class Wait(Result):
    """`reached` is the share of runs that get there. `table` has a row a step at which some first do."""

    def __init__(self, subject: Subject, level: float, waits: _Waits, seeds: Seeds) -> None:
        self._subject, self._level, self._waits, self._bins = subject, level, waits, waits.counted.bins()
        (self._field,), self._at = subject.columns.fields, subject.columns.at
        if not waits.has_values:
            raise SpecError(f"field: {self._field} is not a number at any step of these runs")
        counts, steps = self._bins["count"].astype(np.int64), self._bins["high"]
        self._count = int(counts.sum())
        self.reached = self._count / self._waits.runs
        steps = steps if (steps % 1).any() else steps.astype(np.int64)
        table = pd.DataFrame({"step": steps, "runs": counts, "reached": counts.cumsum() / self._waits.runs})
        super().__init__(table, [Provenance.of(subject.spec, subject.bot, seeds[: self._waits.runs])], self._notes())

    def quantile(self, q: float) -> float:
        """The first step by which this share of all the runs has got there. Infinite if too few ever do."""
        return self._at_rank(rank_of(check_share("q", q), self._waits.runs))[0]

    def replay(self, q: float = 0.5) -> ShownPlay:
        """The run at that quantile, on the board as it gets there. If too few do, the end of one that never does."""
        seed = self._at_rank(rank_of(check_share("q", q), self._waits.runs))[1]
        values = self._subject.run(seed)[1][:, 0]
        return self._subject.opened(seed, int(_first_reaching(np.array([0, len(values)]), values, self._level)[0]))

    def _at_rank(self, rank: int) -> tuple[float, int]:
        """The wait, and the seed of a run that had it."""
        if rank > self._count:
            return math.inf, self._waits.seed
        wait, _, seed = at_ranks(self._bins, rank)
        return float(wait), int(seed)

    @property
    def finding(self) -> str:
        goal, runs = f"{self._field} reaches {format_setting(self._level)}", self._waits.runs
        if not self._count:
            return f"{goal} in none of {runs:,} runs."
        share = f"all {runs:,} runs" if self._count == runs else cautions.out_of(self._count, runs)
        by_then = [f"{q:.0%} by {self._at(step)}" for q in _QUANTILES[1:] if (step := self.quantile(q)) < math.inf]
        if by_then:
            return f"{goal} in {share}. Of all the runs, {', '.join(by_then)}."
        return f"{goal} in only {share}, at {self._at(self.quantile(0))} at the earliest. There is no median wait."

    def _notes(self) -> list[str]:
        waits, notes = self._waits, []
        if never := self._waits.runs - self._count:
            first, last = map(self._at, waits.ends)
            ended = f"at {last}" if first == last else f"between {first} and {last}"
            share = wilson_interval(self.reached, self._waits.runs, ALPHA)
            notes.append(
                f"{cautions.out_of(never, self._waits.runs)} ended first, {ended}, and count as waiting for ever. "
                f"The 95% interval of the share that gets there is {format_interval(*share, is_share=True)}."
            )
        else:
            notes.append(Method(cautions.could_miss(self._waits.runs)))
        if waits.stopped:
            notes.append(f"The bot stopped before the game had ended in {waits.stopped:,} of them. Try another bot.")
        if error := error_in_words(self._bins["low"], self._bins["high"] - self._bins["low"]):
            notes.append(
                Method(f"Waits that lie close together share a row, so a quantile is {error} of the exact one.")
            )
        return notes

    def _interval(self, q: float) -> str:
        """Between two ranks, which hold the true quantile 95% of the time whatever the distribution."""
        runs = self._waits.runs
        low, high = bounding_ranks(runs, q, ALPHA)
        first, last = (_shown(self._at_rank(rank)[0]) for rank in (max(low, 1), high + 1))
        if high == runs:
            return f"cannot tell: {first} or more" if low else "cannot tell"
        return f"cannot tell: {last} or less" if not low else first if first == last else f"{first} to {last}"

    def _readable(self) -> pd.DataFrame:
        rows = [(f"{q:.0%}", _shown(self.quantile(q)), self._interval(q)) for q in _QUANTILES]
        return pd.DataFrame(rows, columns=["share of runs", f"there by {self._subject.columns.axis}", "95% interval"])

    def _chart(self) -> "Chart":
        from workbench.tools.curves.plots import arrivals

        marks = {q: step for q in _QUANTILES[1:] if (step := self.quantile(q)) < math.inf}
        title = f"Runs in which {self._field} has reached {format_setting(self._level)}"
        return arrivals(self.table, marks, self._waits.ends[1], title, self._subject.columns)


def _shown(step: float) -> str:
    return "never" if step == math.inf else f"{step:,.0f}" if step % 1 == 0 else format_value(step)
