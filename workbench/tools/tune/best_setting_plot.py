"""The plot of a search for the best setting: each parameter before and after, and the metric on fresh seeds."""

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from workbench.draw.palette import BLUE, GREY, INK
from workbench.tools.common.number_format import format_value
from workbench.tools.tune.objective import Goal
from workbench.widgets.charts import Chart, chart, percent, plain, title

_MOST_ROWS = 40


def best_setting(table: pd.DataFrame, objective: pd.DataFrame | None, goal: Goal, same_unit: bool) -> Chart:
    """Parameters that have no common unit are each drawn as a share of their own range."""
    rows = table.astype(float)
    if same_unit and (used := rows["before"].ne(0) | rows["after"].ne(0)).any():
        rows = rows[used].sort_values(["after", "before"], ascending=False, kind="stable")
    rows = rows.head(_MOST_ROWS)
    widths = [3] if objective is None else [3, 1]
    figure, (axes, *beside) = chart(1, len(widths), height=max(2.6, 1.0 + 0.27 * len(rows)), width_ratios=widths)
    for side, offset, colour in (("before", -0.2, "#c4c8cf"), ("after", 0.2, BLUE)):
        lengths = rows[side] if same_unit else (rows[side] - rows["low"]) / (rows["high"] - rows["low"])
        bars = axes.barh(np.arange(len(rows)) + offset, lengths, 0.4, color=colour, label=side)
        axes.bar_label(bars, [format_value(value) for value in rows[side]], padding=2, fontsize=7, color=INK)
    axes.set_yticks(range(len(rows)), map(plain, rows.index))
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.margins(x=0.08)
    axes.grid(visible=False, axis="y")
    axes.legend(loc="lower right", bbox_to_anchor=(1, 0.99), ncols=2, fontsize=9, frameon=False, borderpad=0)
    title(axes, "The best setting found")
    if same_unit:
        axes.xaxis.set_major_locator(MaxNLocator(integer=bool((rows["after"] % 1 == 0).all())))
    else:
        axes.set_xlabel("place in its range", fontsize=9)
        percent(axes.xaxis)
    if objective is not None:
        (panel,), sides = beside, objective.loc[["before", "after"]].replace([-np.inf, np.inf], np.nan)
        panel.vlines(sides.index, sides["low"], sides["high"], colors=[GREY, BLUE], linewidth=2)
        panel.scatter(sides.index, sides["value"], 30, [GREY, BLUE])
        panel.set_xlim(-0.6, 1.6)
        panel.set_ylabel(plain(goal.subject), fontsize=9)
        title(panel, "On fresh seeds" if goal.measure else "Computed")
        if goal.measure and goal.measure.is_share:
            percent(panel.yaxis)
    return figure
