"""The plot of `tune`: the settings that it tried, and the one that it chose."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from workbench.draw.palette import BLUE, GREEN, GREY, INK, ORANGE
from workbench.tools.check.readings import Reading
from workbench.widgets.charts import Chart, chart, percent, plain, title

Measured = Mapping[tuple[Any, ...], Sequence[Reading]]
"""By the values of a setting. One that an earlier call stored has no readings."""

_MOST_PARAMETERS, _MOST_TARGETS = 6, 3


def trials(tried: pd.DataFrame, parameters: pd.DataFrame, measured: Measured) -> Chart:
    """`tried` has a row a setting, and `parameters` has each one's `before` and `after`."""
    if len(parameters) == 1 and len(measured) > 2:
        figure, panels = _against_targets(parameters, measured)
    else:
        is_chosen = (tried[parameters.index] == parameters["after"]).all(axis=1)
        # A smaller change that met the targets lost for want of room, or on fresh seeds.
        is_narrow = tried["met"] & (tried["change"] < tried["change"][is_chosen].min())
        groups = {"missed": ~tried["met"], "met too narrowly": is_narrow, "met": tried["met"] & ~is_narrow}
        draw = _map if len(parameters) == 2 else _by_size
        figure, panels = draw({label: tried[rows] for label, rows in groups.items() if rows.any()}, parameters)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center", frameon=False, fontsize=9)
    return figure


def _against_targets(parameters: pd.DataFrame, measured: Measured) -> tuple[Chart, list[Axes]]:
    settings = sorted(measured)
    by_target = list(zip(*(measured[setting] for setting in settings), strict=True))
    by_target = sorted(by_target, key=lambda readings: all(each.met for each in readings))[:_MOST_TARGETS]
    figure, panels = chart(1, len(by_target), height=2.8)
    values = [setting[0] for setting in settings]
    for axes, readings in zip(panels, by_target, strict=True):
        target = readings[0].target
        axes.vlines(values, *zip(*(each.noise for each in readings), strict=True), color=BLUE, linewidth=1)
        axes.plot(values, [each.value for each in readings], "o-", color=BLUE, markersize=3.5, label="measured")
        edges = [edge for edge in (target.low, target.high) if edge is not None]
        axes.plot([values[0]] * len(edges), edges, alpha=0)  # so that the limits are in view
        bottom, top = axes.get_ylim()
        band = bottom if target.low is None else target.low, top if target.high is None else target.high
        axes.axhspan(*band, color=GREEN, alpha=0.18, linewidth=0, label="wanted")
        axes.set_ylim(bottom, top)
        if readings[0].is_share:
            percent(axes.yaxis)
        _before_and_after(axes, parameters.iloc[0])
        title(axes, f"Target {target.id}")
    return figure, panels


def _map(groups: Mapping[str, pd.DataFrame], parameters: pd.DataFrame) -> tuple[Chart, list[Axes]]:
    figure, (axes,) = chart(height=3.2)
    across, up = parameters.index
    for label, rows in groups.items():
        _dots(axes, rows[across], rows[up], label)
    before, after = tuple(parameters["before"]), tuple(parameters["after"])
    axes.plot(*before, "s", color=INK, markerfacecolor="none", markersize=10, label="before")
    axes.plot(*after, "o", color=ORANGE, markerfacecolor="none", markersize=12, markeredgewidth=2, label="after")
    axes.annotate("", after, before, arrowprops={"arrowstyle": "->", "color": ORANGE, "shrinkA": 8, "shrinkB": 8})
    for axis, path in ((axes.xaxis, across), (axes.yaxis, up)):
        _label(axis, parameters.loc[path])
    axes.margins(0.08)
    title(axes, "Settings tried")
    return figure, [axes]


def _by_size(groups: Mapping[str, pd.DataFrame], parameters: pd.DataFrame) -> tuple[Chart, list[Axes]]:
    """Each parameter's tried values against the size of the whole change. Far misses are left out."""
    far = pd.concat(groups.values())["change"].quantile(0.7)
    shown = parameters.head(_MOST_PARAMETERS)
    figure, panels = chart(1, len(shown), height=2.8, sharey=True)
    for axes, (path, parameter) in zip(panels, shown.iterrows(), strict=True):
        for label, rows in groups.items():
            near = rows[rows["met"] | (rows["change"] <= far)]
            _dots(axes, near[path], near["change"], label)
        _before_and_after(axes, parameter)
    panels[0].set_ylabel("size of the change", fontsize=9)
    percent(panels[0].yaxis)
    title(panels[0], "Nearest settings tried")
    return figure, panels


def _dots(axes: Axes, x: Any, y: Any, label: str) -> None:
    edge = GREY if label == "missed" else GREEN
    axes.scatter(x, y, 20, "white" if "narrowly" in label else edge, edgecolors=edge, label=label, zorder=2)


def _before_and_after(axes: Axes, parameter: Any) -> None:
    axes.axvline(parameter["before"], color=INK, linewidth=1, linestyle=":", label="before")
    axes.axvline(parameter["after"], color=ORANGE, linewidth=1.5, label="after", zorder=0.9)
    _label(axes.xaxis, parameter)


def _label(axis: Any, parameter: Any) -> None:
    axis.set_label_text(plain(parameter.name), fontsize=9)
    axis.set_major_locator(MaxNLocator(5, integer=isinstance(parameter["before"], int)))
