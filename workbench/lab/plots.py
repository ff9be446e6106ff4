"""The plot of each kind of result."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from workbench.lab.measures import Measure, format_value
from workbench.ui.charts import Chart, chart, percent, plain, title
from workbench.ui.palette import BLUE, GREEN, GREY, INK, ORANGE, RED

if TYPE_CHECKING:
    from workbench.lab.scorecard import Reading

VERDICT_COLOURS = {"higher": BLUE, "lower": ORANGE, "same": GREEN, "cannot tell": GREY}


def _strips(labels: Sequence[str], heading: str) -> tuple[Chart, list[Axes]]:
    """A thin panel a row, since each has a scale of its own."""
    figure, panels = chart(len(labels), height=0.35 + 0.46 * len(labels))
    for axes, label in zip(panels, labels, strict=True):
        axes.set(yticks=[0], yticklabels=[plain(label)], ylim=(-1, 1))
        axes.tick_params(axis="x", labelsize=7.5, pad=1, length=2)
        axes.tick_params(axis="y", length=0)
        axes.ticklabel_format(axis="x", useOffset=False)
        axes.spines["left"].set_visible(False)
        axes.grid(visible=False)
    title(panels[0], heading)
    return figure, panels


def _label_right(axes: Axes, text: str, colour: str) -> None:
    axes.text(1.015, 0.5, text, transform=axes.transAxes, va="center", fontsize=9, color=colour, weight="bold")


def differences(table: pd.DataFrame, measures: Mapping[str, Measure]) -> Chart:
    heading = "b − a (thick: 95%; thin: 95% for all metrics at once; shaded: too small to matter)"
    figure, panels = _strips(list(table.index), heading)
    for axes, row in zip(panels, table.itertuples(), strict=True):
        colour = VERDICT_COLOURS[row.verdict]
        reach = np.nanmax(np.abs([row.low_all, row.high_all, row.diff, row.margin, 0])) or 1
        axes.set_xlim(-1.1 * reach, 1.1 * reach)
        axes.axvspan(-row.margin, row.margin, color=GREY, alpha=0.18, linewidth=0)
        axes.axvline(0, color=INK, linewidth=0.8)
        axes.hlines([0, 0], [row.low_all, row.low], [row.high_all, row.high], color=colour, linewidth=[1.2, 5])
        axes.plot(row.diff, 0, "o", color="white", markeredgecolor=colour, markersize=5)
        _label_right(axes, row.verdict, colour)
        if measures[row.Index].is_share:
            percent(axes.xaxis)
    return figure


def targets(readings: Sequence["Reading"]) -> Chart:
    figure, panels = _strips([r.target.id for r in readings], "Measured value and 95% interval, against the target")
    for axes, reading in zip(panels, readings, strict=True):
        target = reading.target
        marks = np.array([target.low, target.high, reading.value, reading.low, reading.high], float)
        least, most = np.min(marks[np.isfinite(marks)]), np.max(marks[np.isfinite(marks)])
        pad = 0.3 * ((most - least) or abs(most) or 1)
        left, right = least - pad, most + pad
        if reading.is_share:
            left, right = max(left, -0.01), min(right, 1.01)
            percent(axes.xaxis)
        colour = GREEN if reading.met else RED if target.hard else ORANGE
        band = (left if target.low is None else target.low, right if target.high is None else target.high)
        axes.axvspan(*band, color=GREEN, alpha=0.18)
        axes.hlines(0, reading.low, reading.high, color=colour, linewidth=3)
        axes.plot(reading.value, 0, "o", color=colour)
        axes.set_xlim(left, right)
        _label_right(axes, f"{format_value(reading.value, reading.is_share)} {reading.status}", colour)
    return figure


def curve(table: pd.DataFrame, path: str, measure: Measure) -> Chart:
    figure, (axes,) = chart()
    name, numeric = measure.name, table[path].dtype.kind in "if"
    if numeric:
        table = table.sort_values(path)
    x = table[path] if numeric else table[path].map(plain)
    axes.fill_between(x, table[f"{name}_low"], table[f"{name}_high"], color=BLUE, alpha=0.2, linewidth=0)
    axes.plot(x, table[name], "o-", color=BLUE, markersize=3.5 if len(table) < 60 else 0)
    axes.set_xlabel(plain(path))
    title(axes, f"Mean {name}, with its 95% band")
    if table[path].dtype.kind == "i":
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if measure.is_share:
        percent(axes.yaxis)
    return figure


def mark_level(axes: Axes, level: float, crossings: Mapping[Any, str]) -> None:
    axes.axhline(level, color=ORANGE, linewidth=1, linestyle="--")
    for value, label in crossings.items():
        axes.axvline(value, color=ORANGE, linewidth=1)
        axes.annotate(label, (value, level), (6, 6), textcoords="offset points", color=ORANGE, weight="bold")


def heat_map(table: pd.DataFrame, across: str, up: str, measure: Measure) -> Chart:
    figure, (axes,) = chart(height=4.4)
    (columns, xs), (rows, ys) = (pd.factorize(table[path].map(_tick)) for path in (across, up))
    means = np.full((len(ys), len(xs)), np.nan)
    means[rows, columns] = table[measure.name]
    image = axes.imshow(means, origin="lower", aspect="auto", cmap="viridis", interpolation="nearest")
    for axis, labels, path in ((axes.xaxis, xs, across), (axes.yaxis, ys, up)):
        every = -(-len(labels) // 20)
        axis.set_ticks(range(0, len(labels), every), labels[::every])
        axis.set_label_text(plain(path))
    axes.grid(visible=False)
    bright = 0.4 * table[measure.name].min() + 0.6 * table[measure.name].max()
    if len(xs) <= 14 and len(ys) <= 14:
        for row, column, mean in zip(rows, columns, table[measure.name], strict=True):
            text = f"{mean:.0%}" if measure.is_share else f"{mean:.3g}"
            colour = "black" if mean > bright else "white"
            axes.text(column, row, text, ha="center", va="center", fontsize=8, color=colour)
    bar = figure.colorbar(image)
    if measure.is_share:
        percent(bar.ax.yaxis)
    title(axes, f"Mean {measure.name}")
    return figure


def _tick(value: object) -> str:
    return f"{value:.10g}" if isinstance(value, float) else plain(value)


def shares(table: pd.DataFrame, heading: str) -> Chart:
    figure, (axes,) = chart(height=0.9 + 0.27 * len(table))
    labels = [plain(f"{path}  ({low:.4g} to {high:.4g})") for path, low, high, *_ in table.itertuples()]
    axes.barh(labels, table["total"], color=BLUE, height=0.65)
    axes.hlines(labels, table["total_low"], table["total_high"], color=INK, linewidth=1)
    axes.invert_yaxis()
    axes.grid(visible=False, axis="y")
    percent(axes.xaxis)
    title(axes, heading)
    return figure


def trials(tried: pd.DataFrame, parameters: pd.DataFrame) -> Chart:
    """Each parameter's tried values against the size of the whole change. Far misses are left out."""
    tried = tried[tried["met"] | (tried["change"] <= tried["change"].quantile(0.7))]
    figure, panels = chart(1, len(parameters), height=2.8, sharey=True)
    for axes, (path, before, after, _, _) in zip(panels, parameters.itertuples(), strict=True):
        for met, colour, label in ((False, GREY, "missed"), (True, GREEN, "met")):
            rows = tried[tried["met"] == met]
            axes.scatter(rows[path], rows["change"], 20, colour, alpha=0.9 if met else 0.5, lw=0, label=label)
        axes.axvline(before, color=INK, linewidth=1, linestyle=":", label="before")
        axes.axvline(after, color=ORANGE, linewidth=1.5, label="after", zorder=0.9)
        axes.set_xlabel(plain(path), fontsize=9)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=isinstance(before, int)))
    panels[0].set_ylabel("size of the change", fontsize=9)
    percent(panels[0].yaxis)
    title(panels[0], "Nearest settings tried")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center", frameon=False, fontsize=9)
    return figure
