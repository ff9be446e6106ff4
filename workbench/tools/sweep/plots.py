"""The plots of a sweep and of a threshold."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from workbench.draw.palette import BLUE, GREY, ORANGE, RED
from workbench.tools.common.measures import Measure
from workbench.tools.common.number_format import format_setting
from workbench.tools.common.phrases import capitalised
from workbench.tools.common.plots import LEAST_REACH, margin_colours, uneven_colours
from workbench.widgets.charts import Chart, chart, percent, plain, title

_BRIGHTNESS = (0.299, 0.587, 0.114)  # of red, green and blue


def curve(table: pd.DataFrame, path: str, measure: Measure, runs: int, even: float | None = None) -> Chart:
    """Where some of the `runs` have no value, a second panel shows their share. `even` is a seat's fair share."""
    name, numeric = measure.name, table[path].dtype.kind in "if"
    has_gaps = f"{name}_missing" in table
    figure, (axes, *below) = chart(2, height=4.2, sharex=True, height_ratios=(3, 1)) if has_gaps else chart()
    if numeric:
        table = table.sort_values(path)
    x = table[path] if numeric else table[path].map(_tick)
    low, high = (table[f"{name}_{end}"].replace([-np.inf, np.inf], np.nan) for end in ("low", "high"))
    axes.fill_between(x, low.fillna(table[name]), high.fillna(table[name]), color=BLUE, alpha=0.2, linewidth=0)
    axes.plot(x, table[name], "o-", color=BLUE, markersize=3.5 if len(table) < 60 else 0)
    if even:
        axes.axhline(even, color=GREY, linestyle="--", linewidth=1, label="an even share")
        axes.legend(frameon=False, fontsize=9)
    figure.axes[-1].set_xlabel(plain(path))
    title(axes, f"{_heading(table, measure)}, with its 95% band")
    for lost in below:
        lost.plot(x, table[f"{name}_missing"] / runs, "o-", color=RED, markersize=3.5 if len(table) < 60 else 0)
        lost.set_ylim(bottom=0)
        percent(lost.yaxis)
        title(lost, "Runs with no value")
    if table[path].dtype.kind == "i":
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if measure.is_share:
        percent(axes.yaxis)
    return figure


def edges(table: pd.DataFrame, path: str, names: Sequence[str]) -> Chart:
    """Each seat's wins over its even share, where that changes with the number of sides."""
    figure, (axes,) = chart()
    if table[path].dtype.kind in "if":
        table = table.sort_values(path)
    places, step = np.arange(len(table)), min(0.12, 0.7 / len(names))
    for number, name in enumerate(names):
        value, low, high = (100 * (table[name + end] - table[f"{name}_even"]) for end in ("", "_low", "_high"))
        x, label = places + step * (number - (len(names) - 1) / 2), name.replace("win_", "seat ")
        (line,) = axes.plot(x, value, "o-", markersize=4, linewidth=1, label=label)
        axes.vlines(x, low, high, color=line.get_color(), linewidth=2)
    axes.axhline(0, color=GREY, linestyle="--", linewidth=1)
    every = -(-len(table) // 20)
    axes.set_xticks(places[::every], table[path].map(_tick)[::every])
    axes.set_xlabel(plain(path))
    axes.yaxis.set_major_formatter("{x:+g} pts")
    axes.legend(frameon=False, fontsize=9, loc="center left", bbox_to_anchor=(1, 0.5))
    title(axes, "Each seat's win rate against its even share, with its 95% interval")
    return figure


def _heading(table: pd.DataFrame, measure: Measure) -> str:
    subject = capitalised(measure.subject)
    return f"{subject} of the runs that have one" if f"{measure.name}_missing" in table else subject


def mark_range(axes: Axes, low: float, high: float) -> None:
    axes.axvspan(low, high, color=ORANGE, alpha=0.15, linewidth=0)


def mark_level(axes: Axes, level: float, crossings: Mapping[Any, str]) -> None:
    axes.axhline(level, color=ORANGE, linewidth=1, linestyle="--")
    for value, label in crossings.items():
        axes.axvline(value, color=ORANGE, linewidth=1)
        axes.annotate(label, (value, level), (6, 6), textcoords="offset points", color=ORANGE, weight="bold")


def heat_map(table: pd.DataFrame, across: str, up: str, measure: Measure, even: float | None = None) -> Chart:
    """With `even`, a seat's fair share, the colour says how unfair a cell is, and to whom."""
    figure, (axes,) = chart(height=4.4)
    (columns, xs), (rows, ys) = (pd.factorize(table[path].map(_tick)) for path in (across, up))
    means = np.full((len(ys), len(xs)), np.nan)
    is_edge = f"{measure.name}_even" in table
    means[rows, columns] = values = table[measure.name] - table.get(f"{measure.name}_even", 0)
    scale = uneven_colours(means, even) if even else {"cmap": "viridis"}
    if is_edge:
        scale = margin_colours(means, LEAST_REACH)
    image = axes.imshow(means, origin="lower", aspect="auto", interpolation="nearest", **scale)
    for axis, labels, path in ((axes.xaxis, xs, across), (axes.yaxis, ys, up)):
        every = -(-len(labels) // 20)
        axis.set_ticks(range(0, len(labels), every), labels[::every])
        axis.set_label_text(plain(path))
    axes.grid(visible=False)
    absent = "?" if measure.percentile else "none"
    if len(xs) <= 14 and len(ys) <= 14:
        for row, column, mean in zip(rows, columns, values, strict=True):
            text = absent if mean != mean else format(mean, "+.0%" if is_edge else ".0%" if measure.is_share else ".3g")
            is_dark = mean == mean and np.dot(image.cmap(image.norm(mean))[:3], _BRIGHTNESS) < 0.5
            size = min(10, 112 / max(len(xs), len(ys)))
            axes.text(column, row, text, ha="center", va="center", fontsize=size, color="white" if is_dark else "black")
    heading = _heading(table, measure) + (
        ", less its even share" if is_edge else " (white: an even share)" if even else ""
    )
    if (missing := table.get(f"{measure.name}_missing")) is not None:
        marked = missing.to_numpy() > 0
        axes.scatter(columns[marked] + 0.33, rows[marked] + 0.33, 18, RED, marker="x", linewidths=1.2)
        heading += " (×: some have none)"
    bar = figure.colorbar(image)
    if measure.is_share:
        percent(bar.ax.yaxis)
    title(axes, heading)
    return figure


def _tick(value: object) -> str:
    return f"{value:.10g}" if isinstance(value, float) else plain(format_setting(value))
