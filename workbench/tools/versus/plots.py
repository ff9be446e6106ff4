"""The heat map of pairs, with ratings or the equilibrium beside it."""

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from workbench.draw.palette import BLUE, INK, RED
from workbench.stats.estimates import Estimate
from workbench.tools.common.plots import margin_colours, uneven_colours
from workbench.tools.versus.standings import Standings
from workbench.widgets.charts import Chart, chart, percent, plain, title

if TYPE_CHECKING:
    from workbench.tools.versus.equilibrium import Equilibrium

_PALE = "#cbdbec"
_LEAST_REACH = 0.02  # of the range of scores, so that a nearly even table looks it
_MOST_WRITTEN = 14
_LONGEST_NAME = 22


def pairs(standings: Standings, order: NDArray[Any]) -> tuple[Chart, Axes]:
    """Also returns an empty panel with the same rows."""
    size, names, beats, for_score = len(order), standings.games.contest.names, standings.beats, standings.for_score
    figure, (axes, beside) = chart(1, 2, height=min(1.5 + 0.42 * size, 8), sharey=True, width_ratios=(3, 2))
    shown = np.where(np.eye(size), np.nan, standings.pairs.value)[np.ix_(order, order)]
    is_clear = (beats | beats.T)[np.ix_(order, order)]
    least = _LEAST_REACH * (standings.games.most_score - standings.games.least_score) or 1
    image = axes.imshow(
        shown, aspect="auto", **(margin_colours(shown, least) if for_score else uneven_colours(shown, 0.5))
    )
    labels = [plain(_shortened(names[place])) for place in order]
    is_crowded = size * max(map(len, labels)) > 44
    axes.set_yticks(range(size), labels)
    axes.set_xticks(range(size), labels, rotation=40 if is_crowded else 0, ha="right" if is_crowded else "center")
    axes.tick_params(length=0, labelsize=min(9, 200 / size))
    axes.spines[:].set_visible(False)
    axes.grid(visible=False)
    if size > _MOST_WRITTEN:
        bar = figure.colorbar(image)
        if not for_score:
            percent(bar.ax.yaxis)
        title(axes, "Row's mean lead over column" if for_score else "Row's share of wins against column")
    else:
        for row, column in np.argwhere(np.isfinite(shown)):
            share = shown[row, column]
            colour = "white" if np.asarray(image.norm(share)) > 0.85 else INK
            style: dict[str, Any] = {"color": colour, "weight": "bold" if is_clear[row, column] else "normal"}
            text = f"{share:+,.{2 if abs(share) < 10 else 0}f}" if for_score else _percent(share)
            axes.text(column, row, text, ha="center", va="center", size=min(10, 85 / size), **style)
        title(axes, f"Row's {'lead over' if for_score else 'wins against'} column (bold: clearly uneven)")
    beside.tick_params(axis="y", length=0)
    beside.grid(visible=False, axis="y")
    return figure, beside


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 7]}…{name[-6:]}"


def _percent(share: float) -> str:
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def ratings(axes: Axes, found: Estimate, first: str, order: NDArray[Any], for_score: bool) -> None:
    """An interval with no end runs to an arrow at the edge."""
    value, low, high = marks = np.array(found)[:, order]
    least, most = marks[np.isfinite(marks)].min(), marks[np.isfinite(marks)].max()
    pad, rows = 0.12 * ((most - least or 1) if for_score else max(most - least, 50)), np.arange(len(order))
    axes.axvline(0, color=INK, linewidth=0.8)
    axes.hlines(rows, np.maximum(low, least - pad), np.minimum(high, most + pad), color=BLUE, linewidth=3)
    for is_open, edge, arrow in ((np.isinf(low), least - pad, "<"), (np.isinf(high), most + pad, ">")):
        axes.plot(np.full(is_open.sum(), edge), rows[is_open], arrow, color=BLUE, markersize=8)
    axes.plot(value, rows, "o", color="white", markeredgecolor=BLUE, markersize=6)
    axes.set_xlabel(plain(f"{'Score' if for_score else 'Elo points'} above {_shortened(first)}"), fontsize=9)
    title(axes, "Rating, with its 95% interval")


def mix(axes: Axes, found: "Equilibrium", order: NDArray[Any]) -> None:
    rows = np.arange(len(order))
    axes.barh(rows, found.mix[order], color=np.where(found.is_unsettled[order], _PALE, BLUE), height=0.55)
    axes.hlines(rows, found.low[order], found.high[order], color=INK, linewidth=1)
    for row in rows[found.is_unwise[order]]:
        axes.text(0.02, row, "never pick", va="center", color=RED, size=min(9, 200 / len(order)))
    axes.set_xlim(0, 1.02)
    percent(axes.xaxis)
    title(axes, "Best mix, and what it could be")
