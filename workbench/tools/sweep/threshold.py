"""Which value of a parameter gives a wanted mean or percentile? A coarse scan, then bisection."""

import math
import warnings
from collections.abc import Mapping
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from workbench.base.errors import SpecError, brief, check_count
from workbench.game.interface import game_of
from workbench.run import Workers
from workbench.spec.model import Spec
from workbench.spec.seeds import WantedSeeds
from workbench.stats.crossings import NoisyCurve
from workbench.tools.common.cautions import Cell, about_means, lacks_runs, no_verdict, ties_of
from workbench.tools.common.cells import cell_table, measure_cells, readable_cells
from workbench.tools.common.interrupts import keeping
from workbench.tools.common.measures import Measure, one_measure, with_stat
from workbench.tools.common.number_format import format_value
from workbench.tools.common.phrases import capitalised, listed, parameter_title
from workbench.tools.common.players import Players, usual_bot
from workbench.tools.common.provenance import Provenance
from workbench.tools.common.ranges import Span, span_of
from workbench.tools.common.result import Result
from workbench.tools.common.who_played import some_of, who_played
from workbench.tools.history.recording import logged
from workbench.tools.simulate import bot_and_seeds
from workbench.widgets.progress import Progress

if TYPE_CHECKING:
    from workbench.widgets.charts import Chart

_MOST_ROUNDS = 20


@logged
def threshold(
    spec: Spec,
    path: str,
    level: float,
    seeds: WantedSeeds = None,
    bot: str | None = None,
    workers: Workers = None,
    *,
    metric: str | None = None,
    between: tuple[float, float] | None = None,
    scan: int = 13,
    stat: str = "mean",
    effort: float = 1,
) -> "Threshold":
    """Find where the mean or `stat` of `metric`, by default the outcome, crosses `level` as `path` moves.

    It scans `scan` even steps over `between`, by default the slider's range, and bisects each crossing.
    """
    bot, checked = bot_and_seeds(spec, usual_bot(bot, spec), seeds)
    measure, span = one_measure(spec, metric), span_of(spec, path, between)
    measure = with_stat({measure.name: measure}, stat)[measure.name]
    if not isinstance(level, Real) or not np.isfinite(level) or (measure.is_share and not 0 <= level <= 1):
        allowed = "a share from 0 to 1, such as 0.7 for 70%" if measure.is_share else "a number"
        raise SpecError(f"level: must be {allowed}, not {brief(level)}")
    check_count("scan", scan, 2, 1000)
    cells: dict[Any, Cell] = {}

    def curve() -> NoisyCurve:
        return NoisyCurve({value: cell[measure.name] for value, cell in cells.items()}, measure.is_rate, level)

    def result() -> Threshold:
        tried = dict(sorted(cells.items()))
        who = who_played(players, some_of([spec.change({path: value}) for value in tried], bot), [path], checked)
        return Threshold(spec, path, measure, tried, curve(), players.provenance(spec, bot, checked), who)

    def unfinished() -> Threshold:
        part = result()
        part.notes.append("Interrupted: this covers only the values that had been tried.")
        return part

    values = sorted({span.nearest(value) for value in np.linspace(span.low, span.high, scan).tolist()})
    players = Players([spec.change({path: value}) for value in values], [bot], len(checked), workers, effort=effort)
    expected = (len(values) + 8) * len(checked)
    with keeping(lambda: unfinished() if cells else None), Progress("threshold", expected) as progress:
        for _ in range(1 + _MOST_ROUNDS):
            specs = [spec.change({path: value}) for value in values]
            if lacking := [each for each in specs if measure.column not in game_of(each).metrics(each)]:
                raise SpecError(f"there is no {measure.name} with {path} at {lacking[0].get(path)}. Narrow `between`")
            players.expect(specs)
            found = measure_cells(specs, bot, checked, [measure], players, progress.advance)
            cells.update(zip(values, found, strict=True))
            if not (values := sorted(_to_bisect(curve(), span) - cells.keys())):
                break
    answer = result()
    if not answer.monotonic:
        warnings.warn(answer.notes[0], stacklevel=2)
    return answer


def _to_bisect(curve: NoisyCurve, span: Span) -> set[Any]:
    """The middle of each crossing, and of each edge of the noise around one, until they are known well enough."""
    brackets, unclear = curve.brackets(), curve.unclear()
    finest = 0 if span.whole else (span.high - span.low) / 2000
    wide = [(a, b) for a, b in brackets if b - a > finest]
    if brackets and unclear:
        wide += [(a, b) for a, b in curve.edges() if b - a > max(finest, (unclear[-1] - unclear[0]) / 4)]
    return {span.nearest((a + b) / 2) for a, b in wide}


class Threshold(Result):
    """`value` is the tried value whose mean is nearest the level, or None if the level is never crossed.

    The true crossing lies from `low` to `high`, at 95%. An end is infinite if no value tried was clear of the noise.
    `crossings` has a value for each crossing; `value` is the one closest to the spec's own.
    """

    def __init__(
        self,
        spec: Spec,
        path: str,
        measure: Measure,
        cells: Mapping[Any, Cell],
        curve: NoisyCurve,
        provenance: Provenance,
        who: str,
    ) -> None:
        self._who = who
        self._path, self._title, self._measure, self._curve = path, parameter_title(spec, path), measure, curve
        self._found = {value: cell[measure.name] for value, cell in cells.items()}
        self._pairs = {
            min(pair, key=lambda value: abs(curve.means[value] - curve.level)): pair for pair in curve.brackets()
        }
        self.crossings = list(self._pairs)
        self.value = min(self.crossings, key=lambda value: abs(value - spec.get(path)), default=None)
        self.low: float | None = None
        self.high: float | None = None
        if self.value is not None:
            self.low, self.high = curve.range_around(self._pairs[self.value])
        self.monotonic, self._ties = curve.is_monotonic, ties_of(list(cells.values()))
        notes = about_means(spec, list(cells.values()), [measure])
        if not self.monotonic:
            crossed = ", ".join(map(format_value, self.crossings)) or "none"
            notes.insert(
                0,
                f"{measure.name} is not monotonic in {path}: it both rises and falls, so the scan may have "
                f"stepped over a crossing. Crossings found: {crossed}.",
            )
        super().__init__(
            cell_table([{path: value} for value in cells], list(cells.values()), [measure]), [provenance], notes
        )

    @property
    def finding(self) -> str:
        return self._answer() + self._who

    def _answer(self) -> str:
        if self._ties and self._ties.spoils(self._measure.name):
            return no_verdict(self._ties)
        if not self._curve.means and any(map(lacks_runs, self._found.values())):
            return f"Cannot tell {self._measure.subject} from {next(iter(self._found.values())).runs:,} seeds."
        if not self._curve.means:
            return f"No run has a value for {self._measure.title}."
        level = f"{100 * self._curve.level:g}%" if self._measure.is_share else format_value(self._curve.level)
        text = self._never(level) if self.value is None else self._crossing(level)
        missing = max(found.missing for value, found in self._found.items() if self.value in (None, value))
        if not missing:
            return capitalised(text)
        runs = next(iter(self._found.values())).runs
        how_many = "Up to" if self.value is None else "At that setting,"
        return f"Among the runs that have a value, {text} {how_many} {missing:,} of {runs:,} runs have no value."

    def _mean(self, value: Any) -> str:
        return self._measure.format(self._found[value].value, self._found[value].error(self._measure.is_rate))

    def _never(self, level: str) -> str:
        means = self._curve.means
        tried = list(means if self._measure.percentile else self._found)
        least, most = min(means, key=means.__getitem__), max(means, key=means.__getitem__)
        text = (
            f"{self._measure.subject} never crosses {level} for {self._title} from {tried[0]:g} to {tried[-1]:g}: "
            f"it stays between {self._mean(least)} and {self._mean(most)}."
        )
        if unclear := self._curve.unclear():
            text += f" With other seeds it might, at {listed(f'{value:g}' for value in unclear)}."
        return text

    def _crossing(self, level: str) -> str:
        assert self.value is not None and self.low is not None and self.high is not None
        error = (self.high - self.low) / 2

        def setting(value: float) -> str:
            return str(value) if isinstance(value, int) else format_value(value, error=error)

        if math.isfinite(error):
            within = f"The crossing lies between {setting(self.low)} and {setting(self.high)}, with 95% confidence."
        else:
            ends = [f"from {setting(self.low)} up"] if math.isfinite(self.low) else []
            ends += [f"from {setting(self.high)} down"] if math.isfinite(self.high) else []
            within = f"These seeds cannot place the crossing: it could lie {' '.join(['anywhere', *ends])}."
        return (
            f"{self._measure.subject} is nearest {level} with {self._title} at about {setting(self.value)}, "
            f"which gives {self._mean(self.value)}. {within}"
        )

    def _readable(self) -> pd.DataFrame:
        return readable_cells(self.table, [self._path], [self._measure])

    def _chart(self) -> "Chart | None":
        from workbench.tools.sweep import plots

        if self._measure.percentile and not self._curve.means:
            return None
        figure = plots.curve(self.table, self._path, self._measure, next(iter(self._found.values())).runs)
        plots.mark_level(figure.axes[0], self._curve.level, {value: f"{value:.4g}" for value in self.crossings})
        if self.low is not None and self.high is not None:
            plots.mark_range(figure.axes[0], max(self.low, min(self._found)), min(self.high, max(self._found)))
        return figure
