"""The plot of `worth`: the rows in order, worth against cost, and the pairs."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator

from workbench.draw.palette import BLUE, GREEN, GREY, INK, ORANGE, RED
from workbench.draw.shapes import shortened
from workbench.tools.common.measures import Measure
from workbench.tools.worth.pricing import OVER, UNDER, GoingRate
from workbench.widgets.charts import Chart, chart, plain, title

_MOST_ROWS = 40
_MOST_PAIRS = 12
_NAME_PIXELS = 150
_ROW_INCHES = 0.21
_COST_INCHES = 4.0
_CROWD = 5
_STEPS = sorted(range(-32, 33), key=abs)
_BOT_STYLES = ((BLUE, "o"), (ORANGE, "D"), (GREEN, "s"), (GREY, "^"))
_PRICING_COLOURS = {UNDER: RED, OVER: BLUE, "": GREY}


def worth_chart(
    table: pd.DataFrame,
    by_bot: pd.DataFrame,
    pairs: pd.DataFrame | None,
    measure: Measure,
    heading: str,
    levels: Mapping[str, str],
    cost: str | None,
    rate: GoingRate | None,
) -> Chart:
    order = table.sort_values("diff", ascending=False, kind="stable").index
    if len(order) > _MOST_ROWS:
        order, heading = order.delete(slice(_MOST_ROWS // 2, -_MOST_ROWS // 2)), f"{heading} (the top and the bottom)"
    if pairs is not None:
        pairs = pairs.dropna(subset="diff")
    heights = {"rows": 1.0 + _ROW_INCHES * (len(order) + 1)}
    if cost:
        heights["cost"] = _COST_INCHES
    if pairs is not None and len(pairs):
        heights["pairs"] = 1.0 + _ROW_INCHES * min(len(pairs), _MOST_PAIRS)
    figure, subplots = chart(len(heights), height=sum(heights.values()), height_ratios=list(heights.values()))
    panels = dict(zip(heights, subplots, strict=True))
    _ranked(panels["rows"], by_bot, order, levels)
    title(panels["rows"], f"{heading}, with 95% intervals")
    _label(panels["rows"].xaxis, measure, f"change in {measure.subject}")
    if cost:
        _against_cost(panels["cost"], table.dropna(subset="diff"), rate)
        title(panels["cost"], f"Worth against {cost}, under {next(iter(levels))}")
        panels["cost"].set_xlabel(plain(cost), fontsize=9)
        _label(panels["cost"].yaxis, measure, f"change in {measure.subject}")
    if pairs is not None and len(pairs):
        _pairs(panels["pairs"], pairs)
        _label(panels["pairs"].xaxis, measure, f"change in {measure.subject}, beyond the sum of the two")
    return figure


def _name(name: object) -> str:
    return plain(shortened(str(name), _NAME_PIXELS, 12))


def _label(axis: Axis, measure: Measure, text: str) -> None:
    axis.set_label_text(plain(f"{text} (points)" if measure.is_share else text), fontsize=9)
    if measure.is_share:
        axis.set_major_formatter(lambda value, _: f"{round(100 * value, 6):zg}")


def _list_axes(axes: Axes, labels: list[str]) -> None:
    axes.axvline(0, color=INK, linewidth=0.8)
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)


def _ranked(axes: Axes, by_bot: pd.DataFrame, order: pd.Index, levels: Mapping[str, str]) -> None:
    offsets = np.linspace(-1, 1, len(levels)) * min(0.25, 0.14 * (len(levels) - 1))
    for (bot, level), offset, (colour, marker) in zip(levels.items(), offsets, cycle(_BOT_STYLES), strict=False):
        rows, places = by_bot.loc[bot].loc[order], np.arange(len(order)) + offset
        axes.hlines(places, _finite(rows["low"]), _finite(rows["high"]), color=colour, linewidth=1.3)
        axes.plot(rows["diff"], places, marker, color=colour, markersize=4, label=plain(f"{bot}, from {level}"))
    _list_axes(axes, [_name(name) for name in order])
    # Under the last row, where it can hide no interval.
    axes.set_ylim(bottom=len(order) + 0.9)
    axes.legend(
        loc="lower right",
        ncols=len(levels),
        fontsize=9,
        frameon=False,
        borderpad=0,
        borderaxespad=0.3,
        columnspacing=1,
        handletextpad=0.2,
    )


def _finite(ends: "pd.Series[float]") -> "pd.Series[float]":
    return ends.where(np.isfinite(ends))


def _against_cost(axes: Axes, rows: pd.DataFrame, rate: GoingRate | None) -> None:
    if rows.empty:
        return
    colours = rows["pricing"].map(_PRICING_COLOURS)
    axes.vlines(rows["cost"], _finite(rows["low"]), _finite(rows["high"]), colors=list(colours), lw=1, alpha=0.5)
    for label, colour in _PRICING_COLOURS.items():
        if len(group := rows[rows["pricing"] == label]):
            marker = {UNDER: "^", OVER: "v"}.get(label, "o")
            axes.scatter(
                group["cost"], group["diff"], 36 if label else 18, colour, marker=marker, label=label, zorder=3
            )
    least, most = rows["cost"].min(), rows["cost"].max()
    reach = (most - least) or 1
    ends = pd.Series([least - 0.05 * reach, most + 0.22 * reach])
    if rate:
        line = rate.at(ends)
        axes.plot(ends, line, color=INK, linewidth=0.9, linestyle="--", label="going rate")
        axes.fill_between(ends, line - rate.spread, line + rate.spread, color=GREY, alpha=0.13, lw=0, label="usual")
        axes.legend(loc="lower right", bbox_to_anchor=(1, 0.98), ncols=4, fontsize=8, frameon=False, columnspacing=1)
    axes.set_xlim(*ends)
    axes.xaxis.set_major_locator(MaxNLocator(integer=rows["cost"].dtype.kind != "f"))
    _name_points(axes, rows)


def _name_points(axes: Axes, rows: pd.DataFrame) -> None:
    """Each name takes the nearest free line beside its point. Those that stand out choose first.

    Of a crowd at one cost, only the two ends are named, as the panel above names them all.
    """
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    line, letter, gap = 0.17 / (_COST_INCHES - 0.9), 0.021, 0.025  # as shares of the panel, on a phone too
    taken: list[tuple[float, float, float]] = []

    def is_free(x: float, y: float, width: float) -> bool:
        clashes = (x < start + other and start < x + width and abs(y - at) < line for start, at, other in taken)
        return 0 < x < 1 - width and line / 2 < y < 1 - line / 2 and not any(clashes)

    worths = rows.groupby("cost")["diff"]
    is_end = (worths.rank(method="first") == 1) | (worths.rank(method="first", ascending=False) == 1)
    rows = rows[(rows["pricing"] != "") | is_end | (worths.transform("size") <= _CROWD)]
    # From the middle of each cost outward, so that the lines to the names do not cross.
    off_middle = (rows["diff"] - rows.groupby("cost")["diff"].transform("median")).abs()
    for name, row in rows.assign(usual=rows["pricing"] == "", off=off_middle).sort_values(["usual", "off"]).iterrows():
        x, y = (row["cost"] - left) / (right - left), (row["diff"] - bottom) / (top - bottom)
        width = letter * len(_name(name))
        places = [(start, y + line * step / 4) for step in _STEPS for start in (x + gap, x - gap - width)]
        if not (place := next((each for each in places if is_free(*each, width)), None)):
            continue
        taken.append((*place, width))
        is_left, stands_out = place[0] < x, bool(row["pricing"])
        leader = {"arrowstyle": "-", "color": GREY, "lw": 0.5, "relpos": (is_left, 0.5), "shrinkA": 1, "patchA": None}
        axes.annotate(
            _name(name),
            (row["cost"], row["diff"]),
            (x - gap if is_left else x + gap, place[1]),
            textcoords="axes fraction",
            ha="right" if is_left else "left",
            va="center",
            fontsize=8.5,
            bbox={"facecolor": "white", "alpha": 0.85, "linewidth": 0, "pad": 0.8},
            color=_PRICING_COLOURS[row["pricing"]] if stands_out else INK,
            weight="bold" if stands_out else None,
            arrowprops=leader,
        ).set_in_layout(False)


def _pairs(axes: Axes, pairs: pd.DataFrame) -> None:
    clear = pairs["verdict"].isin(["higher", "lower"])
    ranked = pairs.assign(clear=clear, size=pairs["diff"].abs()).sort_values(["clear", "size"], ascending=False)
    rows = ranked.head(_MOST_PAIRS).sort_values("diff", ascending=False, kind="stable")
    colours = [{"higher": BLUE, "lower": ORANGE}.get(verdict, GREY) for verdict in rows["verdict"]]
    axes.hlines(range(len(rows)), _finite(rows["low"]), _finite(rows["high"]), colors=colours, linewidth=1.3)
    axes.scatter(rows["diff"], range(len(rows)), 18, colours, zorder=3)
    _list_axes(axes, [f"{_name(a)} + {_name(b)}" for a, b in zip(rows["a"], rows["b"], strict=True)])
    which = f"The {len(rows)} largest of {len(pairs)} pairs" if len(rows) < len(pairs) else "Pairs"
    title(axes, f"{which} (grey: could be chance)")
