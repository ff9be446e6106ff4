"""How a metric moves over a grid of parameter values."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence, Sized
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from workbench.base.errors import SpecError, brief, unknown
from workbench.game.interface import game_of
from workbench.game.metrics import Metric
from workbench.run import Workers
from workbench.spec.model import Spec
from workbench.spec.seeds import WantedSeeds
from workbench.tools.common.cautions import Cell, about_means, no_verdict, ties_of
from workbench.tools.common.cells import cell_table, measure_cells, readable_cells
from workbench.tools.common.interrupts import keeping
from workbench.tools.common.measures import Measure, measures_of, one_measure, winning_seat, with_stat
from workbench.tools.common.number_format import format_difference, format_setting
from workbench.tools.common.phrases import capitalised, parameter_title
from workbench.tools.common.players import Players, usual_bot
from workbench.tools.common.provenance import Provenance
from workbench.tools.common.result import Result
from workbench.tools.common.who_played import some_of, who_played
from workbench.tools.history.recording import logged
from workbench.tools.simulate import bot_and_seeds
from workbench.widgets.progress import Progress

if TYPE_CHECKING:
    from workbench.widgets.charts import Chart

MAX_CELLS = 50_000


@logged
def sweep(
    spec: Spec,
    grid: Mapping[str, Iterable[Any]],
    seeds: WantedSeeds = None,
    bot: str | None = None,
    workers: Workers = None,
    *,
    metrics: Iterable[str] | None = None,
    stat: str = "mean",
    effort: float = 1,
) -> "Sweep":
    """Play the same seeds in every cell of `grid`, which maps paths to the values to try.

    The first of `metrics` is the one plotted; by default all are kept, and the outcome is plotted.
    `stat="p99"` or "median" gives that in place of a quantity's mean. `effort` multiplies the work of any training.
    """
    # A tail is too thin in a tenth of the usual seeds.
    bot, checked = bot_and_seeds(spec, usual_bot(bot, spec), seeds, share=0.1 if stat in ("mean", "median") else 1)
    axes = _axes(spec, grid)
    settings = [dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())]
    specs = [spec.change(setting) for setting in settings]
    measures = with_stat(measures_of(spec, metrics, _metrics_of(spec, specs)), stat)
    plotted = _plotted(spec, measures, metrics is not None)
    cells, players = list[Cell](), Players(specs, [bot], len(checked), workers, effort=effort)

    def result() -> Sweep:
        who = who_played(players, some_of(specs[: len(cells)], bot), axes, checked)
        found = Sweep(spec, settings, cells, measures, plotted, players.provenance(spec, bot, checked), who)
        if len(cells) < len(specs):
            found.notes.insert(0, f"Interrupted after {len(cells):,} of {len(specs):,} cells.")
        return found

    with keeping(lambda: result() if cells else None), Progress("sweep", len(specs) * len(checked)) as progress:
        for cell in measure_cells(specs, bot, checked, measures.values(), players, progress.advance):
            cells.append(cell)
    return result()


def _metrics_of(spec: Spec, specs: Sequence[Spec]) -> dict[str, Metric]:
    """The columns of any cell. A setting may add some, as more seats do."""
    game = game_of(spec)
    own = game.metrics(spec)
    shapes = {tuple(metrics): metrics for metrics in map(game.metrics, specs)}.values()
    found = {name: metric for metrics in sorted(shapes, key=len, reverse=True) for name, metric in metrics.items()}
    return {name: own.get(name, metric) for name, metric in found.items()}


def _plotted(spec: Spec, measures: Mapping[str, Measure], were_named: bool) -> Measure:
    """Where a percentile was asked for, it is one that has it."""
    usual = [] if were_named else [one_measure(spec, None).name, *game_of(spec).headline_for(spec)]
    ranked = [measures[name] for name in (*usual, *measures) if name in measures]
    return next((measure for measure in ranked if measure.percentile), ranked[0])


def _axes(spec: Spec, grid: Mapping[str, Iterable[Any]]) -> dict[str, list[Any]]:
    if not isinstance(grid, Mapping) or not grid:
        raise SpecError(f'grid: must map paths to values, such as {{"a.path": range(1, 9)}}, not {brief(grid)}')
    axes: dict[str, Any] = {}
    for path, values in grid.items():
        spec.get(path)
        if isinstance(values, str | bytes) or not isinstance(values, Iterable):
            raise SpecError(f"{path}: must be a range or a list of values, not {brief(values)}")
        axes[path] = values if isinstance(values, Sized) else list(itertools.islice(values, MAX_CELLS + 1))
        if not _size(axes[path]):
            raise SpecError(f"{path}: {brief(values)} is empty. Give at least one value")
    sizes = [_size(values) for values in axes.values()]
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


def _size(values: Sized) -> int:
    if isinstance(values, range):  # `len` overflows on a vast one
        return (values[-1] - values[0]) // values.step + 1 if values else 0
    return len(values)


class Sweep(Result):
    """`table` has a row a cell: the swept values, and each metric's mean or `stat`, `_low` and `_high`.

    A metric that has no value in some runs also has their count, `_missing`. Where the number of seats or teams
    varies, each seat's wins have its even share, `_even`, and a seat that is not in play has NaN.
    """

    def __init__(
        self,
        spec: Spec,
        settings: Sequence[Mapping[str, Any]],
        cells: Sequence[Cell],
        measures: Mapping[str, Measure],
        plotted: Measure,
        provenance: Provenance,
        who: str = "",
    ) -> None:
        table = cell_table(settings, cells, measures.values())
        super().__init__(table, [provenance], about_means(spec, cells, measures.values(), plotted.name))
        self._paths, self._measures, self._plotted, self._who = list(settings[0]), measures, plotted, who
        self._titles, self._runs = (
            {path: parameter_title(spec, path) for path in self._paths},
            max(cell[plotted.name].runs for cell in cells),
        )
        self._even, self._ties = cells[0].sides.even if cells[0].sides.count > 1 else None, ties_of(cells)

    @property
    def finding(self) -> str:
        return self._span(self._plotted) + self._who

    def plot(self, metric: str | None = None) -> "Chart | None":
        """A curve with its 95% band for one parameter, a heat map for two, and None for more."""
        if metric is not None and metric not in self._measures:
            raise SpecError(unknown("metric", metric, self._measures))
        return self._captioned(self._chart(self._measures[metric] if metric else None))

    def _span(self, measure: Measure) -> str:
        table, name = self.table, measure.name
        means, missing = table[name].dropna(), table.get(f"{name}_missing")
        if self._ties and self._ties.spoils(name):
            return no_verdict(self._ties)
        if means.empty and measure.percentile and table[f"{name}_low"].notna().any():
            return f"Cannot tell {measure.subject} from {self._runs:,} seeds."
        if means.empty:
            return f"No run has a value for {measure.title}."

        errors = (table[f"{name}_high"] - table[f"{name}_low"]) / 2

        def mean(row: int) -> str:
            return measure.format(table[name][row], errors[row])

        def setting(row: int) -> str:
            return ", ".join(f"{title} {format_setting(table[path][row])}" for path, title in self._titles.items())

        if f"{name}_even" in table and len(edges := (means - table[f"{name}_even"]).dropna()):
            ends = [
                f"{format_difference(edges[row], True, error=errors[row])} points "
                f"({setting(row)}: {mean(row)}, where {100 * table[f'{name}_even'][row]:.3g}% is even)"
                for row in dict.fromkeys([edges.idxmin(), edges.idxmax()])
            ]
            return f"Against an even share, {measure.subject} {'runs from' if ends[1:] else 'is'} {' to '.join(ends)}."
        least, most = means.idxmin(), means.idxmax()
        if means[least] == means[most]:
            told = " that can be told" if measure.percentile and len(means) < len(table) else ""
            text = f"{measure.subject} is {mean(least)} at every setting{told}"
        else:
            text = f"{measure.subject} runs from {mean(least)} ({setting(least)}) to {mean(most)} ({setting(most)})"
        if missing is None:
            return f"{capitalised(text)}."
        worst = missing.idxmax()
        return (
            f"Among the runs that have a value, {text}. "
            f"Up to {missing[worst]:,} of {self._runs:,} runs have no value ({setting(worst)})."
        )

    def _readable(self) -> pd.DataFrame:
        return readable_cells(self.table, self._paths, self._measures.values())

    def _chart(self, measure: Measure | None = None) -> "Chart | None":
        from workbench.tools.sweep import plots

        measure = measure or self._plotted
        if len(self._paths) > 2 or (measure.percentile and self.table[measure.name].isna().all()):
            return None
        even = None if winning_seat(measure.name) is None else self._even
        if len(self._paths) == 1 and f"{measure.name}_even" in self.table:
            seats = [name for name in self._measures if f"{name}_even" in self.table]
            figure = plots.edges(self.table, self._paths[0], seats)
        elif len(self._paths) == 1:
            figure = plots.curve(self.table, self._paths[0], measure, self._runs, even)
        else:
            figure = plots.heat_map(self.table, self._paths[0], self._paths[1], measure, even)
        figure.caption = self._span(measure)
        return figure
