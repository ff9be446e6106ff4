"""The plot of each kind of result."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, TwoSlopeNorm
from matplotlib.ticker import MaxNLocator

from workbench.lab.measures import Measure
from workbench.lab.wording.movements import Movement
from workbench.lab.wording.phrases import capitalised
from workbench.ui.charts import Chart, chart, percent, plain, title
from workbench.ui.palette import BLUE, GREEN, GREY, GRID, INK, ORANGE, RED

if TYPE_CHECKING:
    from workbench.lab.readings import Reading

VERDICT_COLOURS = {"higher": BLUE, "lower": ORANGE, "same": GREEN, "cannot tell": GREY}
_UNEVEN = LinearSegmentedColormap.from_list("wins", [ORANGE, "#fafafa", BLUE]).with_extremes(bad=GRID)
_LEAST_REACH = 0.25  # so that a nearly even table looks it
_BRIGHTNESS = (0.299, 0.587, 0.114)  # of red, green and blue


def uneven_colours(shares: Any, even: float) -> dict[str, Any]:
    """For `imshow`: orange under an even share, white at it, and blue over it."""
    reach = max(_LEAST_REACH, np.abs(np.nan_to_num(shares - even)).max())
    return {"cmap": _UNEVEN, "norm": TwoSlopeNorm(even, max(even - reach, 0), min(even + reach, 1))}


def margin_colours(margins: Any, least_reach: float) -> dict[str, Any]:
    """The same, for values that are even at 0."""
    reach = max(least_reach, np.abs(np.nan_to_num(margins)).max())
    return {"cmap": _UNEVEN, "norm": TwoSlopeNorm(0, -reach, reach)}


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


def differences(rows: Sequence[Movement]) -> Chart:
    heading = "After minus before, with its 95% interval (shaded: too small to matter)"
    figure, panels = _strips([row.title if row.measure.counts is None else row.name for row in rows], heading)
    for axes, row in zip(panels, rows, strict=True):
        found, colour, scale = row.found, VERDICT_COLOURS[row.verdict], 100 if row.measure.is_share else 1
        marks = scale * np.array([found.low, found.high, found.diff, found.margin])
        reach = np.abs(marks[np.isfinite(marks)]).max(initial=0) or 1
        low, high, diff, margin = marks
        axes.set_xlim(-1.1 * reach, 1.1 * reach)
        axes.axvspan(-margin, margin, color=GREY, alpha=0.18, linewidth=0)
        axes.axvline(0, color=INK, linewidth=0.8)
        if np.isfinite(high - low):
            axes.hlines(0, low, high, color=colour, linewidth=4)
        else:
            axes.axhline(0, color=colour, linewidth=1, linestyle=":")
            axes.set_xticks([])
        axes.plot(diff, 0, "o", color="white", markeredgecolor=colour, markersize=5)
        _label_right(axes, row.verdict, colour)
        if row.measure.is_share:
            axes.xaxis.set_major_formatter("{x:g} pts")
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
        colour = GREEN if reading.met else GREY if reading.cannot_tell else RED if target.hard else ORANGE
        band = (left if target.low is None else target.low, right if target.high is None else target.high)
        axes.axvspan(*band, color=GREEN, alpha=0.18)
        axes.hlines(0, *reading.noise, color=colour, linewidth=3)
        axes.plot(reading.value, 0, "o", color=colour)
        axes.set_xlim(left, right)
        _label_right(axes, f"{reading.measured} {reading.status}", colour)
    return figure


def curve(table: pd.DataFrame, path: str, measure: Measure, runs: int, even: float | None = None) -> Chart:
    """Where some of the `runs` have no value, a second panel shows their share. `even` is a seat's fair share."""
    name, numeric = measure.name, table[path].dtype.kind in "if"
    has_gaps = f"{name}_missing" in table
    figure, (axes, *below) = chart(2, height=4.2, sharex=True, height_ratios=(3, 1)) if has_gaps else chart()
    if numeric:
        table = table.sort_values(path)
    x = table[path] if numeric else table[path].map(plain)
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
        scale = margin_colours(means, _LEAST_REACH)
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
