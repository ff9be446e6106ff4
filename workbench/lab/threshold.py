"""Which value of a parameter gives a wanted mean? A coarse scan, then bisection."""

import warnings
from itertools import pairwise
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from workbench.core.batch import Workers
from workbench.core.errors import SpecError, brief, check_count
from workbench.core.seeds import WantedSeeds
from workbench.core.spec import Spec
from workbench.lab.cells import Cell, cell_table, measure_cells, readable_cells
from workbench.lab.interrupts import keeping
from workbench.lab.measures import Measure, format_value, one_measure
from workbench.lab.provenance import Provenance
from workbench.lab.ranges import span_of
from workbench.lab.result import Result
from workbench.lab.simulate import bot_and_seeds
from workbench.ui.progress import Progress

if TYPE_CHECKING:
    from workbench.ui.charts import Chart

_MOST_ROUNDS = 20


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
) -> "Threshold":
    """Find where the mean of `metric`, by default the outcome, crosses `level` as `path` moves.

    It scans `scan` even steps over `between`, by default the slider's range, and bisects each crossing.
    """
    bot, checked = bot_and_seeds(spec, bot, seeds)
    measure, span = one_measure(spec, metric), span_of(spec, path, between)
    if not isinstance(level, Real) or not np.isfinite(level) or (measure.is_share and not 0 <= level <= 1):
        allowed = "a share from 0 to 1, such as 0.7 for 70%" if measure.is_share else "a number"
        raise SpecError(f"level: must be {allowed}, not {brief(level)}")
    check_count("scan", scan, 2, 1000)
    cells: dict[Any, Cell] = {}

    def result() -> Threshold:
        values = sorted(cells)
        table = cell_table([{path: value} for value in values], [cells[value] for value in values], [measure])
        return Threshold(table, path, measure, level, Provenance.of(spec, bot, checked), span.parameter.value)

    def unfinished() -> Threshold:
        part = result()
        part.notes.append("Interrupted: this covers only the values that had been tried.")
        return part

    values = sorted({span.nearest(value) for value in np.linspace(span.low, span.high, scan).tolist()})
    expected = (len(values) + 6) * len(checked)
    with keeping(lambda: unfinished() if cells else None), Progress("threshold", expected) as progress:
        for _ in range(1 + _MOST_ROUNDS):
            specs = [spec.change({path: value}) for value in values]
            found = measure_cells(specs, bot, checked, [measure], workers, progress.advance)
            cells.update(zip(values, found, strict=True))
            brackets = _brackets({value: cell[measure.name].mean for value, cell in cells.items()}, level)
            wide = [(a, b) for a, b in brackets if span.whole or b - a > (span.high - span.low) / 2000]
            if not (values := sorted({span.nearest((a + b) / 2) for a, b in wide} - cells.keys())):
                break
    answer = result()
    if not answer.monotonic:
        warnings.warn(answer.notes[0], stacklevel=2)
    return answer


def _brackets(means: dict[Any, float], level: float) -> list[tuple[Any, Any]]:
    """Neighbouring values with `level` between their means. A mean on it is above, unless it is the lowest."""
    known = sorted(value for value, mean in means.items() if mean == mean)
    lowest = min((means[value] for value in known), default=level)
    above = {value: means[value] >= level and means[value] > lowest for value in known}
    return [(a, b) for a, b in pairwise(known) if above[a] != above[b]] if level >= lowest else []


class Threshold(Result):
    """`value` is the tried value whose mean is nearest the level, or None if the level is never crossed.

    `crossings` has such a value for each crossing; `value` is the one closest to the spec's own.
    """

    shows_table = False

    def __init__(
        self, table: pd.DataFrame, path: str, measure: Measure, level: float, provenance: Provenance, current: float
    ) -> None:
        self._path, self._measure, self._level = path, measure, level
        self._means = dict(zip(table[path].tolist(), table[measure.name].tolist(), strict=True))
        self._pairs = {
            min(pair, key=lambda value: abs(self._means[value] - level)): pair for pair in _brackets(self._means, level)
        }
        self.crossings = list(self._pairs)
        self.value = min(self.crossings, key=lambda value: abs(value - current), default=None)
        low, high = table[f"{measure.name}_low"], table[f"{measure.name}_high"]
        # Only a rise and a fall that are both clear of the noise count.
        self.monotonic = not ((low > high.cummin()).any() and (high < low.cummax()).any())
        notes = []
        if not self.monotonic:
            crossed = ", ".join(map(format_value, self.crossings)) or "none"
            notes.append(
                f"{measure.name} is not monotonic in {path}: it both rises and falls, so the scan may have "
                f"stepped over a crossing. Crossings found: {crossed}."
            )
        super().__init__(table, [provenance], notes)

    @property
    def finding(self) -> str:
        name, text = self._measure.name, self._measure.format
        if self.value is None:
            tried, means = self.table[self._path], self.table[name]
            return (
                f"{name} never crosses {text(self._level)} for {self._path} from {tried.min():g} to "
                f"{tried.max():g}: it stays between {text(means.min())} and {text(means.max())}."
            )
        sides = ", ".join(f"{value:.6g} gives {text(self._means[value])}" for value in self._pairs[self.value])
        return f"{name} is nearest {text(self._level)} at {self._path} = {self.value:.6g} ({sides})."

    def _readable(self) -> pd.DataFrame:
        return readable_cells(self.table, [self._path], [self._measure])

    def _chart(self) -> "Chart":
        from workbench.lab import plots

        figure = plots.curve(self.table, self._path, self._measure)
        plots.mark_level(figure.axes[0], self._level, {value: f"{value:.4g}" for value in self.crossings})
        return figure
