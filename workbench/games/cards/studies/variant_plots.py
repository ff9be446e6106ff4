"""The pictures of a study of variants. Each has a row for a variant, the first at the top."""

from itertools import combinations

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap

from workbench.draw.palette import BLUE, GREEN, GREY, INK, ORANGE, RED
from workbench.games.cards.handoff.strategy_set import STRATEGIES
from workbench.widgets.charts import Chart, chart, percent, plain, title

_HEADINGS = ("Entropy", "Dominance gap", "Emergence", "Flow", "HP margin", "Solvable")


def features(table: pd.DataFrame, passed: pd.Series) -> Chart:
    figure, subplots = chart(1, len(_HEADINGS), height=1.1 + 0.3 * len(table), sharey=True)
    colours = [BLUE if is_passed else GREY for is_passed in passed]
    for axes, heading, (_, column) in zip(subplots, _HEADINGS, table.items(), strict=True):
        axes.barh(range(len(table)), column, 0.66, color=colours)
        for row, value in enumerate(column):
            place, align, colour = (value - 25, "right", "white") if value > 600 else (value + 25, "left", INK)
            axes.text(place, row, value, ha=align, va="center", color=colour, fontsize=8.5)
        axes.set(xlim=(0, 1000), xticks=[])
        axes.set_title(heading, loc="left", fontsize=9.5, fontweight="bold", color=INK)
        axes.set_facecolor("#f5f6f8")
        axes.spines["bottom"].set_visible(False)
    _name_rows(subplots[0], table.index)
    for axes in subplots:
        axes.grid(visible=False)
        axes.tick_params(length=0)
    figure.supxlabel("Permille, from 0 to 1000. Blue passes the gate, and grey fails it.", fontsize=9, color=INK)
    figure.caption = "; ".join(f"{name} {', '.join(map(str, row))}" for name, row in table.iterrows())
    figure.caption = f"{', '.join(_HEADINGS)}, in permille: {figure.caption}."
    return figure


def strategies(credits: pd.DataFrame) -> Chart:
    shares = credits[list(STRATEGIES)].div(credits.sum(axis=1), axis=0)
    figure, (axes,) = chart(height=1.2 + 0.3 * len(shares))
    starts = shares.cumsum(axis=1) - shares
    for name, colour in zip(STRATEGIES, (ORANGE, RED, BLUE, GREEN, GREY), strict=True):
        bars = axes.barh(range(len(shares)), shares[name], 0.7, starts[name], color=colour, label=name, ec="white")
        labels = [f"{share:.0%}" if share >= 0.05 else "" for share in shares[name]]
        axes.bar_label(bars, labels, label_type="center", color="white", fontsize=8.5)
    _name_rows(axes, shares.index)
    axes.set_xlim(0, 1)
    axes.grid(visible=False)
    percent(axes.xaxis)
    title(axes, "Share of seeds on which each strategy is best; a tie goes to the stronger")
    figure.legend(loc="outside lower center", ncols=len(STRATEGIES), frameon=False, fontsize=9)
    leaders = (f"{name}: {row.idxmax()} {row.max():.1%}" for name, row in shares.iterrows())
    figure.caption = f"The strongest strategy, and its share of the seeds. {'; '.join(leaders)}."
    return figure


def distances(matrix: pd.DataFrame) -> Chart:
    figure, (axes,) = chart(height=1.2 + 0.4 * len(matrix))
    values, names = matrix.to_numpy(), list(matrix.index)
    axes.imshow(values, LinearSegmentedColormap.from_list("distance", ["white", BLUE]), aspect="auto", vmin=0)
    for row, line in enumerate(values):
        for column, value in enumerate(line):
            colour = "white" if value > 0.7 * values.max() else INK
            axes.text(column, row, value, ha="center", va="center", color=colour, fontsize=9.5)
    _name_rows(axes, matrix.index)
    slant = 30 if len(names) * max(map(len, names)) > 80 else 0
    axes.set_xticks(range(len(names)), map(plain, names), rotation=slant, ha="right" if slant else "center")
    axes.grid(visible=False)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    title(axes, "Distance between feature vectors, in permille")
    pairs = sorted((matrix.loc[a, b], f"{a} and {b}") for a, b in combinations(names, 2))
    figure.caption = f"Nearest: {pairs[0][1]}, {pairs[0][0]}. Farthest: {pairs[-1][1]}, {pairs[-1][0]}."
    return figure


def _name_rows(axes: Axes, names: pd.Index) -> None:
    axes.set_yticks(range(len(names)), map(plain, names))
    axes.set_ylim(len(names) - 0.5, -0.5)
