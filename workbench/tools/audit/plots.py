"""The pictures of an audit. Each draws one of its tables."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from workbench.draw.palette import BLUE, GREY, INK, ORANGE
from workbench.tools.audit.verdicts import CANNOT_TELL, FINE
from workbench.widgets.charts import Chart, chart, percent, plain, title

if TYPE_CHECKING:
    from workbench.tools.audit.result import Audit

_MOST_MOVES, _MOST_BARS, _LONGEST_NAME = 16, 40, 18


def overview(audit: "Audit") -> Chart | None:
    panels: list[tuple[Callable[[Axes, Audit], None], pd.DataFrame]] = [
        (_seats, audit.seats.dropna()),
        (_factions, audit.factions.dropna()),
        (_ladder, audit.ladder.dropna()),
        (_lengths, audit.lengths),
        (_leads, audit.leads),
        (_moves, audit.moves.dropna()),
    ]
    drawn = [draw for draw, table in panels if len(table)]
    if not drawn:
        return None
    rows = (len(drawn) + 1) // 2
    figure, grid = chart(rows, 2, height=2.45 * rows)
    if len(drawn) % 2:
        grid.pop().remove()
        grid[-1].set_subplotspec(grid[-1].get_gridspec()[-1, :])  # type: ignore[index]
    for draw, axes in zip(drawn, grid, strict=True):
        draw(axes, audit)
    return figure


def _colour(audit: "Audit", kind: str) -> str:
    return ORANGE if any(problem.kind == kind for problem in audit.problems) else BLUE


def _shares(axes: Axes, table: pd.DataFrame, labels: list[str], even: float, colour: str) -> None:
    """Of the wins, or else mean scores."""
    values, form = (table["win"], ".0%") if "win" in table else (table["score"], ".3g")
    places, errors = np.arange(len(table)), np.array([values - table["low"], table["high"] - values])
    axes.bar(places, values, 0.55, color=colour, yerr=errors, error_kw={"ecolor": INK, "elinewidth": 1})
    for place, value, high in zip(places, values, table["high"], strict=True):
        axes.annotate(format(value, form), (place, high), (0, 2), textcoords="offset points", ha="center", fontsize=8.5)
    axes.axhline(even, color=GREY, linestyle="--", linewidth=1)
    axes.set_xticks(places, labels, fontsize=8.5)
    axes.set_xlim(-0.6, len(table) - 0.4)
    axes.grid(axis="x", visible=False)
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
    axes.margins(y=0.2)
    if "win" in table:
        axes.set_ylim(0, min(1.12, 1.3 * table["high"].max()))
        percent(axes.yaxis)


def _seats(axes: Axes, audit: "Audit") -> None:
    table = audit.seats.drop_duplicates(noun := audit._setup.sides.noun)
    _sides(axes, audit, table, [f"{noun} {each}" if len(table) <= 6 else str(each) for each in table[noun]], noun)


def _factions(axes: Axes, audit: "Audit") -> None:
    _sides(axes, audit, audit.factions, list(map(_short, audit.factions["faction"])), "faction")


def _sides(axes: Axes, audit: "Audit", table: pd.DataFrame, labels: list[str], noun: str) -> None:
    even = audit._setup.sides.even if "win" in table else table["score"].mean()
    _shares(axes, table, labels, even, _colour(audit, "faction advantage" if noun == "faction" else "seat advantage"))
    title(axes, f"Each {noun}'s {'share of the wins' if 'win' in table else 'mean score'}")


def _short(name: str) -> str:
    return plain(name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…")


def _ladder(axes: Axes, audit: "Audit") -> None:
    table = audit.ladder.dropna()
    labels = [f"{_short(bot)}\nvs {_short(against)}" for bot, against in table[["bot", "against"]].values]
    _shares(axes, table, labels, table["even"].iloc[0], _colour(audit, "no skill"))
    axes.tick_params(axis="x", labelsize=8.5 if len(table) <= 4 else 6.5)
    title(axes, "What one bot gains over another" if "score" in table else "How often one bot beats another")


def _lengths(axes: Axes, audit: "Audit") -> None:
    lengths = audit.lengths["length"]
    width = int(np.ptp(lengths)) // _MOST_BARS + 1
    edges = np.arange(lengths.min(), lengths.max() + width + 1, width) - 0.5
    axes.hist(
        lengths, edges.tolist(), weights=audit.lengths["games"] / audit.lengths["games"].sum(), color=BLUE, rwidth=0.9
    )
    axes.set_xlim(edges[0] - 2 * width, edges[-1] + 2 * width)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.set_xlabel("moves", fontsize=9)
    percent(axes.yaxis)
    title(axes, "How long games last")


def _leads(axes: Axes, audit: "Audit") -> None:
    table, colour = audit.leads, _colour(audit, "runaway leader")
    axes.fill_between(table["part"], table["low"], table["high"], color=colour, alpha=0.2, linewidth=0)
    axes.plot(table["part"], table["win"], color=colour, marker="o", markersize=3)
    axes.axhline(audit._setup.sides.even, color=GREY, linestyle="--", linewidth=1)
    axes.plot(0.5, limit := 1 - audit.limits["comebacks"], marker="_", markersize=16, color=INK)
    axes.annotate("limit", (0.5, limit), (-11, 0), textcoords="offset points", ha="right", va="center", fontsize=8)
    axes.set(xlim=(0, 1), ylim=(0, 1.04))
    axes.set_xlabel("part of the game played", fontsize=9)
    percent(axes.xaxis)
    percent(axes.yaxis)
    title(axes, "How often the leader goes on to win")


def _moves(axes: Axes, audit: "Audit") -> None:
    table, which = audit.moves.dropna(), "each move is"
    if len(table) > _MOST_MOVES:
        is_plain = table["verdict"].isin([FINE, CANNOT_TELL])
        oddness = (table["made"] - table["by_chance"]).abs() * np.sqrt(table["offered"])
        table = table.loc[oddness.where(is_plain, np.inf).nlargest(_MOST_MOVES).index].sort_values("made")
        which = f"the {_MOST_MOVES} most striking moves are"
    places = np.arange(len(table))
    axes.bar(
        places, table["made"], 0.6, color=[{FINE: BLUE, CANNOT_TELL: GREY}.get(v, ORANGE) for v in table["verdict"]]
    )
    axes.hlines(table["by_chance"], places - 0.38, places + 0.38, INK, linewidth=1.2, label="by random play")
    names = list(map(_short, table["move"]))
    is_wide = axes.get_subplotspec().colspan == range(2)  # type: ignore[union-attr]
    is_crowded = len(names) * (max(map(len, names)) + 1) > (100 if is_wide else 45)
    axes.set_xticks(
        places, names, fontsize=8.5, rotation=35 if is_crowded else 0, ha="right" if is_crowded else "center"
    )
    axes.set_ylim(0, 1.3 * max(table["made"].max(), table["by_chance"].max()))
    axes.set_yticks([tick for tick in axes.get_yticks() if tick <= min(1, axes.get_ylim()[1])])
    axes.grid(axis="x", visible=False)
    axes.legend(frameon=False, fontsize=8, loc="upper right", borderaxespad=0)
    percent(axes.yaxis)
    title(axes, f"How often {which} made, when offered" if is_wide else "How often moves are made, when offered")
