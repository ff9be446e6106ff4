"""The plots of curves and waits."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, MaxNLocator

from workbench.draw.palette import BLUE, GREEN, GREY, INK, ORANGE, RED
from workbench.draw.shapes import shortened
from workbench.stats.estimates import Floats
from workbench.tools.common.number_format import format_value
from workbench.tools.curves.blocks import Followed
from workbench.tools.curves.curve import Curve
from workbench.widgets import charts

_INKS = (BLUE, ORANGE, GREEN, RED, GREY)
_FEW_GOING = 0.1
_TAILS: dict[str, Any] = {"linewidth": 1.1, "linestyle": (0, (4, 2))}
_WIDE_RANGE = 1000  # a median that grows this many times over gets a logarithmic axis


@dataclass(frozen=True)
class Opened:
    """One run to draw over the bands, with a dot after `move` moves. `values` has a column a field."""

    seed: int
    steps: Floats
    values: Floats
    move: int


def bands(curves: Sequence[Curve], opened: Opened | None = None, *, height: float = 3.0) -> charts.Chart:
    """The figure's first axes are the fields', in order. Under them are the runs still going, if some end early."""
    columns = curves[0].subject.columns
    count = len(columns.fields)
    across = count if count <= 3 else 2 if count == 4 else 3
    heights = [height if count == 1 else 0.85 * height] * math.ceil(count / across)
    is_thinning = any(curve.going.min() < curve.runs for curve in curves)
    heights += [0.55] if is_thinning else []
    figure, every = charts.chart(len(heights), across, height=sum(heights) + 0.9, height_ratios=heights, sharex=True)
    for column, (field, axes) in enumerate(zip(columns.fields, every, strict=False)):
        _draw_field(axes, curves, field)
        charts.title(axes, shortened(field, 560 / across, 10.5, bold=True))
        if opened:
            is_last = np.diff(opened.steps, append=np.inf) > 0  # of the states at one step, as in the bands
            axes.plot(opened.steps[is_last], opened.values[is_last, column], color=INK, linewidth=1)
            axes.plot(opened.steps[opened.move], opened.values[opened.move, column], "o", color=INK, markersize=5)
    strips = every[-across:] if is_thinning else []
    for axes in every[count : len(every) - len(strips)]:
        axes.set_axis_off()
    for axes in strips:
        _draw_going(axes, curves)
    for axes in every[-across:]:
        _step_axis(axes, columns, np.concatenate([curve.steps for curve in curves]), across)
    handles = _legend(curves, opened)
    figure.legend(
        handles=handles,
        loc="outside lower center",
        ncols=len(handles) if len(handles) < 6 else 3,
        frameon=False,
        fontsize=8.5,
    )
    return figure


def _inked(curves: Sequence[Curve]) -> Iterator[tuple[Curve, str]]:
    """Of two, the first is grey, as "before" is in every other plot."""
    return zip(curves, (GREY, BLUE) if len(curves) == 2 else _INKS, strict=False)


def _draw_field(axes: Axes, curves: Sequence[Curve], field: str) -> None:
    for curve, ink in _inked(curves):
        table, steps = curve.tables[field], curve.steps
        axes.fill_between(
            steps, table["p10"], table["p90"], color=ink, alpha=0.26 if len(curves) == 1 else 0.18, linewidth=0
        )
        axes.fill_between(steps, table["p1"], table["p99"], color=ink, alpha=0.08, linewidth=0)
        axes.plot(steps, table[["p1", "p99"]], color=ink, **_TAILS)
        many = table["p50"].where(curve.going >= _FEW_GOING * curve.runs)
        axes.plot(steps, table["p50"], color=ink, linewidth=1.2, linestyle=":")
        axes.plot(steps, many, color=ink, linewidth=2, marker="o" if many.count() == 1 else "")
    # Without the first steps, from which even steady growth is many times over.
    medians = np.concatenate([curve.tables[field]["p50"].iloc[len(curve.steps) // 50 :] for curve in curves])
    lowest = min(curve.tables[field]["p1"].min() for curve in curves)
    above_0 = medians[medians > 0]
    if lowest >= 0 and len(above_0) and above_0.max() > _WIDE_RANGE * max(above_0.min(), 10):
        axes.set_yscale("symlog", linthresh=10.0 ** math.floor(math.log10(max(above_0.min(), 1))))
        axes.yaxis.get_major_locator().set_params(numticks=6)  # type: ignore[call-arg]
        axes.set_ylim(bottom=0)
        axes.set_ylabel("log scale", fontsize=8.5, color=GREY)
    else:
        is_whole = not any((curve.tables[field][["p1", "p99"]] % 1 > 0).any(axis=None) for curve in curves)
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=is_whole, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: _tick(value, axes)))


def _tick(value: float, axes: Axes) -> str:
    low, high = axes.get_ylim()
    return f"{value:,.10g}" if high - low < 0.01 * abs(high) else format_value(round(value, 12))


def _draw_going(axes: Axes, curves: Sequence[Curve]) -> None:
    for curve, ink in _inked(curves):
        axes.fill_between(curve.steps, curve.going / curve.runs, color=ink, alpha=0.11, linewidth=0)
        axes.plot(curve.steps, curve.going / curve.runs, color=ink, linewidth=1.2)
    axes.set(ylim=(0, 1.08), yticks=(0, 1))
    axes.set_title("Runs still going", loc="left", fontsize=8.5, color=INK, pad=2)
    charts.percent(axes.yaxis)


def _step_axis(axes: Axes, columns: Followed, steps: Floats, across: int = 1) -> None:
    axes.set_xlabel(charts.plain(columns.axis if columns.by else "moves made"), fontsize=9, color=INK)
    ticks = min(10, 70 // across // (3 + len(f"{steps.max():,.0f}")))
    axes.xaxis.set_major_locator(MaxNLocator(max(ticks, 2), integer=not (steps % 1).any(), steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter("{x:,.10g}")
    if steps.min() < steps.max():
        axes.set_xlim(steps.min(), steps.max())


def _legend(curves: Sequence[Curve], opened: Opened | None) -> list[Line2D | Patch]:
    handles: list[Line2D | Patch] = [
        Line2D([], [], color=ink, linewidth=2, label=charts.plain(shortened(curve.subject.label or "median", 150, 8.5)))
        for curve, ink in _inked(curves)
    ]
    ink = BLUE if len(curves) == 1 else GREY
    handles.append(Patch(color=ink, alpha=0.3, lw=0, label="p10 to p90"))
    handles.append(Line2D([], [], color=ink, label="lowest and highest 1%", **_TAILS))
    if any(curve.going.min() < _FEW_GOING * curve.runs for curve in curves):
        handles.append(Line2D([], [], color=ink, linestyle=":", label=f"under {_FEW_GOING:.0%} still going"))
    if opened:
        handles.append(Line2D([], [], color=INK, linewidth=1, label=f"seed {opened.seed}"))
    return handles


def arrivals(
    table: pd.DataFrame, marks: Mapping[float, float], end: float, title: str, columns: Followed
) -> charts.Chart:
    """The share of runs that has got there by each step. `end` is the last step of the runs that never do."""
    figure, (axes,) = charts.chart(height=3)
    reached, last = table["reached"].to_numpy(), np.max([end, *table["step"]])
    first = np.min([0, last, *table["step"]])
    steps, shares = np.r_[first, table["step"], last + 0.02 * (last - first)], np.r_[0, reached, reached.max(initial=0)]
    axes.fill_between(steps, shares, step="post", color=BLUE, alpha=0.11, linewidth=0)
    axes.step(steps, shares, where="post", color=BLUE, linewidth=2)
    for share, step in marks.items():
        axes.plot(step, share, "o", color=INK, markersize=4)
        is_late = step > first + 0.8 * (last - first)
        label, offset = charts.plain(f"{share:.0%} by {columns.at(step)}"), (-7, 1) if is_late else (7, -11)
        axes.annotate(
            label, (step, share), offset, textcoords="offset points", ha="right" if is_late else "left", size=9
        )
    if shares[-1] < 1:
        axes.axhspan(shares[-1], 1, color=RED, alpha=0.07, linewidth=0)
        never = f"{format_value(1 - shares[-1], is_share=True)} never get there"
        axes.annotate(never, (1, 1), (-4, 3), ("axes fraction", "data"), "offset points", ha="right", size=9, c=RED)
    _step_axis(axes, columns, steps[:-1])
    axes.set(ylim=(0, 1.06), xlim=(first, max(steps[-1], first + 1e-6) if last > first else first + 1))
    charts.percent(axes.yaxis)
    charts.title(axes, shortened(title, 430, 10.5, bold=True))
    return figure
