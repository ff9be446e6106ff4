"""A study's table as lines, bars or a heat map."""

from collections.abc import Iterable, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.container import BarContainer
from matplotlib.ticker import MaxNLocator

from workbench.draw.palette import INK
from workbench.widgets.charts import Chart, chart, plain, title


def panels(*titles: str, **options: Any) -> tuple[Chart, list[Axes]]:
    """A chart with a panel for each title, side by side."""
    figure, subplots = chart(1, len(titles), **options)
    for axes, text in zip(subplots, titles, strict=True):
        title(axes, text)
    return figure, subplots


def lines(axes: Axes, table: pd.DataFrame, colours: Iterable[str], **style: Any) -> None:
    """A line for each column, against the index."""
    style = {"marker": "o" if len(table) == 1 else ""} | style
    for (name, column), colour in zip(table.items(), cycle(colours)):
        own: dict[str, Any] = {"color": colour, "label": plain(name)}
        axes.plot(table.index, column, **own | style)
    axes.set_xlabel(table.index.name)


def bars(
    axes: Axes, table: pd.DataFrame, colours: Sequence[Any], *, stacked: bool = False, across: bool = False
) -> list[BarContainer]:
    """A bar for each cell, grouped or stacked by row. A column's colour may be a list, with one for each row."""
    is_numeric, count = table.index.dtype.kind in "if", 1 if stacked else table.shape[1]
    places, thickness = table.index.to_numpy() if is_numeric else np.arange(len(table)), 0.75 / count
    starts = (table.cumsum(axis=1) - table) * stacked
    draw, axis = (axes.barh, axes.yaxis) if across else (axes.bar, axes.xaxis)
    drawn = []
    for number, (name, colour) in enumerate(zip(table, cycle(colours))):
        at = places + thickness * (number % count - (count - 1) / 2)
        drawn.append(draw(at, table[name], thickness, starts[name], color=colour, label=plain(name)))
    if is_numeric:
        axis.set_major_locator(MaxNLocator(20, integer=True))
    else:
        axis.set_ticks(places, map(plain, table.index))
    if across:
        axes.set_ylim(len(table) - 0.5, -0.5)
    axis.grid(visible=False)
    return drawn


def heat_map(axes: Axes, table: pd.DataFrame, style: str, most: float = 1) -> None:
    """Each cell shaded from 0 to `most`, with its value written in that format."""
    axes.imshow(table.fillna(0), cmap="Blues", vmin=0, vmax=most, aspect="auto")
    for (row, column), value in np.ndenumerate(table):
        text, colour = "-" if np.isnan(value) else format(value, style), "white" if value > 0.55 * most else INK
        axes.text(column, row, text, ha="center", va="center", size=9, color=colour)
    names = [plain(name) for name in table.columns]
    slant = 30 if len(names) * max(map(len, names)) > 80 else 0
    axes.set_xticks(range(len(names)), names, rotation=slant, ha="right" if slant else "center")
    axes.set_yticks(range(len(table)), map(plain, table.index))
    axes.set_xlabel(table.columns.name)
    axes.grid(visible=False)
