"""A fit's picture: how the mismatch moves with each parameter, and the sessions beside the fitted spec's runs."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from workbench.draw.palette import GREEN, GREY, INK, ORANGE
from workbench.game.metrics import Columns, Metric
from workbench.tools.common.distributions import ROW_HEIGHT, draw_distributions, grid_of
from workbench.widgets.charts import Chart, chart, plain, title

_SHOWN_ALLOWANCES = 6


def fit_plot(
    table: pd.DataFrame,
    mismatches: Mapping[tuple[Any, ...], float],
    limit: float | None,
    metrics: Mapping[str, Metric],
    sides: Mapping[str, Columns],
) -> Chart:
    """Settings whose mismatch is within `limit` fit. It is None when none does."""
    rows, across = grid_of(len(metrics))
    figure, panels = chart(1 + rows, across * len(table), height=0.3 + ROW_HEIGHT * (1 + rows))
    # The two halves have different numbers of panels, so each panel takes several cells of a finer grid.
    grid, spare = panels[0].get_gridspec(), iter(panels)
    assert grid
    places = [grid[0, across * n : across * (n + 1)] for n in range(len(table))]
    places += [grid[1 + row, len(table) * n : len(table) * (n + 1)] for row in range(rows) for n in range(across)]
    used = [next(spare) for _ in places]
    for axes, place in zip(used, places, strict=True):
        axes.set_subplotspec(place)
    for axes in spare:
        axes.remove()

    points, heights = np.array(list(mismatches), float), np.array(list(mismatches.values()))
    least = heights.min()
    top = 3 * least if limit is None else least + _SHOWN_ALLOWANCES * (limit - least)
    shown = heights <= max(top, np.sort(heights)[:5][-1])
    colours = np.where(heights <= (limit or -1), GREEN, GREY)[shown]
    for axes, values, (path, row) in zip(used, points[shown].T, table.iterrows(), strict=False):
        axes.scatter(values, heights[shown], 14, colours, linewidths=0)
        if limit is not None:
            axes.axhline(limit, color=GREEN, linewidth=0.8, linestyle="--")
        axes.axvline(row["value"], color=ORANGE, linewidth=1.5, zorder=0.9)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=bool((values % 1 == 0).all())))
        axes.set_ylim(bottom=0)
        title(axes, plain(path))
    used[0].set_ylabel("mismatch" if limit is None else "mismatch (green fits)", fontsize=9, color=INK)
    draw_distributions(figure, used[len(table) :], metrics, sides)
    return figure
