"""How a metric moves over a grid of parameter values."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence, Sized
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from workbench.core.batch import Workers
from workbench.core.errors import SpecError, brief, unknown
from workbench.core.seeds import WantedSeeds
from workbench.core.spec import Spec
from workbench.lab.cells import Cell, cell_table, measure_cells, readable_cells
from workbench.lab.interrupts import keeping
from workbench.lab.measures import Measure, measures_of, one_measure
from workbench.lab.provenance import Provenance
from workbench.lab.result import Result
from workbench.lab.simulate import bot_and_seeds
from workbench.ui.progress import Progress

if TYPE_CHECKING:
    from workbench.ui.charts import Chart

MAX_CELLS = 50_000


def sweep(
    spec: Spec,
    grid: Mapping[str, Iterable[Any]],
    seeds: WantedSeeds = None,
    bot: str | None = None,
    workers: Workers = None,
    *,
    metrics: Iterable[str] | None = None,
) -> "Sweep":
    """Play the same seeds in every cell of `grid`, which maps paths to the values to try.

    The first of `metrics` is the one plotted; by default all are kept, and the outcome is plotted.
    """
    bot, checked = bot_and_seeds(spec, bot, seeds, share=0.1)
    measures = measures_of(spec, metrics)
    plotted = one_measure(spec, None) if metrics is None else next(iter(measures.values()))
    axes = _axes(spec, grid)
    settings = [dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())]
    specs = [spec.change(setting) for setting in settings]
    cells: list[Cell] = []

    def result() -> Sweep:
        notes = [f"Interrupted after {len(cells):,} of {len(specs):,} cells."] * (len(cells) < len(specs))
        table = cell_table(settings, cells, measures.values())
        return Sweep(table, list(axes), measures, plotted, Provenance.of(spec, bot, checked), notes)

    with keeping(lambda: result() if cells else None), Progress("sweep", len(specs) * len(checked)) as progress:
        for cell in measure_cells(specs, bot, checked, measures.values(), workers, progress.advance):
            cells.append(cell)
    return result()


def _axes(spec: Spec, grid: Mapping[str, Iterable[Any]]) -> dict[str, list[Any]]:
    if not isinstance(grid, Mapping) or not grid:
        raise SpecError(f'grid: must map paths to values, such as {{"a.path": range(1, 9)}}, not {brief(grid)}')
    axes: dict[str, Any] = {}
    for path, values in grid.items():
        spec.get(path)
        if isinstance(values, str | bytes) or not isinstance(values, Iterable):
            raise SpecError(f"{path}: must be a range or a list of values, not {brief(values)}")
        axes[path] = values if isinstance(values, Sized) else list(itertools.islice(values, MAX_CELLS + 1))
        if not len(axes[path]):
            raise SpecError(f"{path}: {brief(values)} is empty. Give at least one value")
    sizes = [len(values) for values in axes.values()]
    if (cells := math.prod(sizes)) > MAX_CELLS:
        raise SpecError(
            f"the grid has {cells:,} cells ({' × '.join(map(str, sizes))}), and the limit is {MAX_CELLS:,}. "
            "Use coarser steps, or find what matters with wb.sensitivity"
        )
    for path, values in axes.items():
        axes[path] = [value.item() if isinstance(value, np.generic) else value for value in values]
        if len(set(map(repr, axes[path]))) < len(values):
            raise SpecError(f"{path}: a value is repeated in {brief(axes[path])}. Give each once")
    return axes


class Sweep(Result):
    """`table` has a row a cell: the swept values, and each metric's mean, `_low` and `_high`."""

    def __init__(
        self,
        table: pd.DataFrame,
        paths: Sequence[str],
        measures: Mapping[str, Measure],
        plotted: Measure,
        provenance: Provenance,
        notes: Sequence[str] = (),
    ) -> None:
        super().__init__(table, [provenance], notes)
        self._paths, self._measures, self._plotted = paths, measures, plotted
        self.shows_table = len(paths) > 2

    @property
    def finding(self) -> str:
        return self._span(self._plotted)

    def plot(self, metric: str | None = None) -> "Chart | None":
        """A curve with its 95% band for one parameter, a heat map for two, and None for more."""
        if metric is not None and metric not in self._measures:
            raise SpecError(unknown("metric", metric, self._measures))
        return self._captioned(self._chart(self._measures[metric] if metric else None))

    def _span(self, measure: Measure) -> str:
        means = self.table[measure.name].dropna()
        if means.nunique() <= 1:
            return f"{measure.name} is {measure.format(means.max())} in all {len(self.table):,} cells."
        shown = readable_cells(self.table.loc[[means.idxmin(), means.idxmax()]], self._paths, [measure])
        ends = [
            f"{row[measure.name]} ({', '.join(f'{path} {row[path]}' for path in self._paths)})"
            for _, row in shown.iterrows()
        ]
        return f"Over {len(self.table):,} cells, {measure.name} runs from {ends[0]} to {ends[1]}."

    def _readable(self) -> pd.DataFrame:
        return readable_cells(self.table, self._paths, self._measures.values())

    def _chart(self, measure: Measure | None = None) -> "Chart | None":
        from workbench.lab import plots

        measure = measure or self._plotted
        if len(self._paths) > 2:
            return None
        if len(self._paths) == 1:
            figure = plots.curve(self.table, self._paths[0], measure)
        else:
            figure = plots.heat_map(self.table, self._paths[0], self._paths[1], measure)
        figure.caption = self._span(measure)
        return figure
