"""The plot of `judge`: how often people make each move, beside the trained bot."""

import pandas as pd

from workbench.draw.palette import BLUE, GREY, INK
from workbench.draw.shapes import shortened
from workbench.widgets.charts import Chart, chart, percent, plain, title

_MOST_ROWS, _NAME_PIXELS, _ROW_INCHES = 15, 170, 0.24


def uses_chart(table: pd.DataFrame) -> Chart:
    rows = table.head(_MOST_ROWS)
    places, colours = range(len(rows)), [GREY if verdict == "cannot tell" else BLUE for verdict in rows["verdict"]]
    figure, (axes,) = chart(height=1.3 + _ROW_INCHES * len(rows))
    axes.hlines(places, rows["low"], rows["high"], colors=colours, linewidth=1.3)
    axes.scatter(rows["people"], places, 24, colours, zorder=3, label="people, with 95% intervals")
    axes.scatter(rows["bot"], places, 70, INK, marker="|", zorder=4, label="the trained bot")
    axes.set_yticks(places, [plain(shortened(name, _NAME_PIXELS, 12)) for name in rows.index])
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    percent(axes.xaxis)
    title(axes, "How often a move is made when it is on offer")
    figure.legend(loc="outside lower center", ncols=2, frameon=False, fontsize=9)
    return figure
