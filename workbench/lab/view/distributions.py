"""A metric's distribution on one side or two: before and after, or players and a bot."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator
from numpy.typing import NDArray

from workbench.core.game import Columns, Metric
from workbench.core.shapes import shortened
from workbench.lab.measures import winning_seat
from workbench.lab.wording.number_format import format_value
from workbench.lab.wording.phrases import capitalised, words_of
from workbench.ui.charts import Chart, chart, percent, plain, title
from workbench.ui.palette import BLUE, GREY, INK

MOST_DISTRIBUTIONS, ROW_HEIGHT = 6, 2.1
_MOST_BINS = 36
_RESULTS = ("loss", "tie", "win")

Sides = Mapping[str, NDArray[Any]]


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
            values = {side: np.array([*metric.labels, "none"], object)[each] for side, each in values.items()}
        elif all((each % 1 == 0).all() and (np.abs(each * 1.0) < 2**53).all() for each in values.values()):
            values = {side: each.astype(np.int64) for side, each in values.items()}
        draw_distribution(axes, name, metric, values)
        title(axes, shortened(capitalised(metric.title or words_of(name)), 300, 10.5))
    for axes in panels[len(metrics) :]:
        axes.remove()
    panels[0].set_ylabel("share", fontsize=9, color=INK)
    figure.legend(
        *panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False, fontsize=9
    )


def draw_distribution(axes: Axes, name: str, metric: Metric, sides: Sides) -> list[str]:
    """Returns each side in words. The first of two sides is grey."""
    colours = (GREY, BLUE)[-len(sides) :]
    if winning_seat(name) is not None and not metric.labels:
        named = {side: np.array(_RESULTS)[1 * (values > 0) + (values == 1)] for side, values in sides.items()}
        words = _categories(axes, _RESULTS, named, colours)
    elif metric.labels or metric.dtype == "bool":
        words = _categories(axes, metric.labels, sides, colours)
    else:
        words = _spread(axes, metric.share, sides, colours)
    percent(axes.yaxis)
    axes.grid(visible=False, axis="x")
    return words


def _categories(axes: Axes, labels: Sequence[str], sides: Sides, colours: Sequence[str]) -> list[str]:
    kinds = list(dict.fromkeys([*labels, *sorted(set().union(*map(set, sides.values())))])) if labels else [False, True]
    names = list(map(str, kinds)) if labels else ["no", "yes"]
    words = []
    for (side, values), offset, colour in zip(
        sides.items(), (-0.2, 0.2) if len(sides) > 1 else (0,), colours, strict=True
    ):
        shares = [np.count_nonzero(values == kind) / max(len(values), 1) for kind in kinds]
        bars = axes.bar(np.arange(len(kinds)) + offset, shares, 0.38, color=colour, label=side)
        if len(kinds) <= 6:
            axes.bar_label(bars, [f"{share:.0%}" for share in shares], fontsize=8.5, color=INK, padding=1)
        words.append(", ".join(f"{name} {share:.1%}" for name, share in zip(names, shares, strict=True)))
    ticks = [plain(shortened(name, max(300 / len(names), 75), 9)) for name in names]
    axes.set_xticks(range(len(kinds)), ticks, rotation=0 if len(kinds) <= 5 else 60)
    axes.margins(y=0.12)
    return words


def _spread(axes: Axes, is_share: bool, sides: Sides, colours: Sequence[str]) -> list[str]:
    finite = [values[np.isfinite(values)] for values in sides.values()]
    pooled, words = np.concatenate(finite), []
    edges = _edges(pooled, min(len(pooled) / 2, *map(len, sides.values())))
    for values, (side, every), colour in zip(finite, sides.items(), colours, strict=True):
        shares = np.histogram(values, edges)[0] / max(len(every), 1)
        label = side if len(values) == len(every) else f"{side} ({len(every) - len(values):,} with no value)"
        axes.stairs(shares, edges, fill=True, color=colour, alpha=0.4 if colour == GREY else 0.3, label=label)
        axes.stairs(shares, edges, color=colour, linewidth=0.8 if colour == GREY else 1.5)
        if len(values):
            low, middle, high = (format_value(float(v), is_share) for v in np.quantile(values, [0, 0.5, 1]))
        words.append(f"from {low} to {high}, median {middle}" if len(values) else "no seed has a value")
        if 0 < len(values) < len(every):
            words[-1] += f", and {len(every) - len(values):,} seeds with no value"
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=pooled.dtype.kind == "i", min_n_ticks=1))
    if is_share:
        percent(axes.xaxis)
    elif np.abs(edges).max() >= 1e5:
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: format_value(value)))
    return words


def _edges(values: NDArray[Any], runs: float) -> NDArray[np.float64]:
    """Values on a regular grid get whole steps of it, or the bars would show a false comb."""
    distinct = np.unique(values).astype(np.float64)
    if len(distinct) < 2:
        return (distinct[0] if len(distinct) else 0) + np.arange(-2.5, 3) * max(1, 1e-3 * np.abs(distinct).sum())
    bins = min(_MOST_BINS, max(12, round(1.5 * math.sqrt(runs))))
    span = distinct[-1] - distinct[0]
    grid = 1.0 if values.dtype.kind == "i" else max(np.diff(distinct).min(), span * 1e-6, np.spacing(distinct[-1]) * 4)
    step = grid * math.ceil(span / grid / (_MOST_BINS if span / grid < _MOST_BINS else bins))
    return np.asarray(distinct[0] - grid / 2 + step * np.arange(int((span + grid / 2) / step) + 2))
