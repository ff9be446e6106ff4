"""A metric's distribution on one side or two: before and after, or players and a bot."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from workbench.draw.palette import BLUE, GREY, INK
from workbench.draw.shapes import shortened
from workbench.game.metrics import Columns, Metric
from workbench.tools.common.binning import MOST_DISTRIBUTIONS, Bins, Kinds, Sides, binned
from workbench.tools.common.number_format import format_value
from workbench.tools.common.phrases import capitalised, words_of
from workbench.widgets.charts import Chart, chart, percent, plain, title

ROW_HEIGHT = 2.1


def grid_of(metrics: int) -> tuple[int, int]:
    """Rows and columns of panels."""
    shown = min(metrics, MOST_DISTRIBUTIONS)
    return (1, shown) if shown <= 3 else (2, math.ceil(shown / 2))


def distributions(metrics: Mapping[str, Metric], sides: Mapping[str, Columns]) -> Chart:
    """A panel for each of the first few metrics."""
    rows, across = grid_of(len(metrics))
    figure, panels = chart(rows, across, height=0.5 + ROW_HEIGHT * rows)
    draw_distributions(figure, panels, metrics, sides)
    return figure


def draw_distributions(
    figure: Chart, panels: Sequence[Axes], metrics: Mapping[str, Metric], sides: Mapping[str, Columns]
) -> None:
    """Each side shows only its runs that have a value, so that empty cells do not flatten it."""
    for axes, (name, metric) in zip(panels, metrics.items(), strict=False):
        values = {plain(side): columns[name][np.isfinite(columns[name])] for side, columns in sides.items()}
        if metric.labels:
            names = np.array([*metric.labels, "none"], object)
            values = {side: names[each.astype(int)] for side, each in values.items()}
        elif all((each % 1 == 0).all() and (np.abs(each * 1.0) < 2**53).all() for each in values.values()):
            values = {side: each.astype(np.int64) for side, each in values.items()}
        _draw(axes, name, metric, values)
        title(axes, shortened(capitalised(metric.title or words_of(name)), 300, 10.5))
    for axes in panels[len(metrics) :]:
        axes.remove()
    panels[0].set_ylabel("share", fontsize=9, color=INK)
    figure.legend(
        *panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False, fontsize=9
    )


def _draw(axes: Axes, name: str, metric: Metric, sides: Sides) -> None:
    """The first of two sides is grey."""
    found, colours = binned(name, metric, sides), (GREY, BLUE)[-len(sides) :]
    if isinstance(found, Kinds):
        _categories(axes, found, colours)
    else:
        _spread(axes, found, metric.share, colours)
    percent(axes.yaxis)
    axes.grid(visible=False, axis="x")


def _categories(axes: Axes, kinds: Kinds, colours: Sequence[str]) -> None:
    count = len(kinds.names)
    for side, offset, colour in zip(kinds.sides, (-0.2, 0.2) if len(colours) > 1 else (0,), colours, strict=True):
        bars = axes.bar(np.arange(count) + offset, side.shares, 0.38, color=colour, label=side.label)
        if count <= 6:
            axes.bar_label(bars, [f"{share:.0%}" for share in side.shares], fontsize=8.5, color=INK, padding=1)
    ticks = [plain(shortened(name, max(300 / count, 75), 9)) for name in kinds.names]
    axes.set_xticks(range(count), ticks, rotation=0 if count <= 5 else 60)
    axes.margins(y=0.12)


def _spread(axes: Axes, bins: Bins, is_share: bool, colours: Sequence[str]) -> None:
    for side, colour in zip(bins.sides, colours, strict=True):
        alpha, line = (0.4, 0.8) if colour == GREY else (0.3, 1.5)
        axes.stairs(side.shares, bins.edges, fill=True, color=colour, alpha=alpha, label=side.label)
        axes.stairs(side.shares, bins.edges, color=colour, linewidth=line)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=bins.is_whole, min_n_ticks=1))
    if is_share:
        percent(axes.xaxis)
    elif np.abs(bins.edges).max() >= 1e5:
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: format_value(value)))
