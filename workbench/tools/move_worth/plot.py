"""The plot of `move_worth`: each move's cost, beside how often it is made."""

import pandas as pd

from workbench.draw.palette import BLUE, GREY, INK
from workbench.draw.shapes import shortened
from workbench.widgets.charts import Chart, chart, percent, plain, title

_MOST_ROWS, _NAME_PIXELS, _ROW_INCHES = 30, 170, 0.22


def costs_chart(table: pd.DataFrame, is_share: bool, noun: str) -> Chart:
    rows = table.head(_MOST_ROWS)
    places, colours = range(len(rows)), [BLUE if low > 0 else GREY for low in rows["low"]]
    figure, (costs, uses) = chart(1, 2, height=1.1 + _ROW_INCHES * len(rows), width_ratios=[3, 1], sharey=True)
    costs.axvline(0, color=INK, linewidth=0.8)
    costs.hlines(places, rows["low"], rows["high"], colors=colours, linewidth=1.3)
    costs.scatter(rows["cost"], places, 20, colours, zorder=3)
    costs.set_yticks(places, [plain(shortened(name, _NAME_PIXELS, 12)) for name in rows.index])
    costs.set_ylim(len(rows) - 0.4, -0.6)
    costs.set_xlabel(f"{'share of wins' if is_share else 'score'} lost, with 95% intervals", fontsize=9)
    if is_share:
        percent(costs.xaxis)
    title(costs, f"What a trained {noun} loses without {'each move' if len(rows) == len(table) else 'the costliest'}")
    uses.barh(places, rows["use"], 0.6, color=GREY)
    title(uses, "Times a game")
    for axes in (costs, uses):
        axes.tick_params(axis="y", length=0)
    return figure
