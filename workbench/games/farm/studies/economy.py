"""Studies of the economy. Every line and figure is a median over the seeds."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator

from workbench.draw.palette import BLUE, GREEN, GREY, INK, ORANGE
from workbench.games.farm.constants import PLOTS, SEASONS
from workbench.games.farm.engine.describe import short
from workbench.games.farm.solvers.puzzle import Floats
from workbench.games.farm.spec import TRACKS
from workbench.games.farm.studies.claims import DESIGN_SEEDS
from workbench.games.farm.studies.history import History, histories
from workbench.kit import Spec
from workbench.tools.common.cautions import Fact
from workbench.tools.history.recording import logged
from workbench.tools.study.plots import bars, lines, panels
from workbench.tools.study.result import Format, Study, formatted
from workbench.widgets.charts import Chart, chart, percent, title

_TRACK_INKS = (BLUE, GREEN, ORANGE, GREY)
_BEFORE: dict[str, Any] = {"linestyle": "--", "linewidth": 0.9, "alpha": 0.7, "label": ""}
_SAMPLES = 48
_times = "{:.2f}x".format


@logged
def income(spec: Spec, seeds: int | Iterable[int] = DESIGN_SEEDS, bot: str = "greedy") -> Study:
    """Income by track through the run, a game year at a time, and each track's share at the end."""
    return income_study(*histories(spec, seeds, bot))


def income_study(runs: History) -> Study:
    closing = runs.closing.mean(axis=1)
    columns = {"coins a second": np.median(closing, axis=0), "share": np.median(_shares(closing), axis=0)}
    table = pd.DataFrame(columns, pd.Index(TRACKS, name="track"))
    shares = ", ".join(f"{track} {formatted(share, '.1%')}" for track, share in table["share"].items())
    finding = f"Income shares after {list(runs.moments)[-1]}: {shares}."
    formats: dict[str, Format] = {"coins a second": short, "share": ".1%"}
    return Study(finding, table, formats, lambda: curves_chart(runs), [runs.provenance], runs.no_income_notes)


def curves_chart(runs: History, before: History | None = None, height: float = 4.0) -> Chart:
    """Income, its shares and the open plots, with those of `before` dashed."""
    figure, (growth, mix, spare, plots) = chart(2, 2, height=height, width_ratios=[5, 3])
    spare.remove()
    growth.set_subplotspec(growth.get_gridspec()[:, 0])  # type: ignore[index]
    for axes, heading in ((growth, "Coins a second"), (mix, "Share of income"), (plots, "Open plots")):
        title(axes, heading)
    hours, shares = _mix(runs)
    mix.stackplot(hours, shares.T, colors=_TRACK_INKS, alpha=0.85)
    for each, style in [(runs, {}), *([(before, _BEFORE)] if before else [])]:
        lines(growth, each.rates[each.rates > 0], _TRACK_INKS, **style)
        plots.plot(each.plots.index / 3600, each.plots.median(axis=1), color=INK, **style)
    if before:
        hours, shares = _mix(before)
        mix.plot(hours, shares.cumsum(axis=1)[:, :-1], color=INK, **_BEFORE)
        plots.lines[-1].set_label("before")
    named = [(line, line.get_label()) for line in (*growth.lines[: len(TRACKS)], *plots.lines[1:])]
    _coins_axis(growth, runs.rates.max(axis=None))
    mix.set_ylim(0, 1)
    percent(mix.yaxis)
    plots.set(ylim=(0, PLOTS + 1), yticks=range(0, PLOTS + 1, 8))
    for axes in (growth, mix, plots):
        axes.set(xlim=(0, runs.spec.economy.hours), xticks=np.linspace(0, runs.spec.economy.hours, 5))
        axes.xaxis.set_major_formatter("{x:.3g} h")
    growth.legend(*zip(*named, strict=True), frameon=False, loc="lower right", fontsize=9, reverse=True)
    return figure


def _mix(runs: History) -> tuple[Floats, Floats]:
    """Hours, and each track's share of the year that ends then. The start repeats the first year."""
    shares = np.nan_to_num(_shares(runs.rates.to_numpy()))
    return np.r_[0, runs.rates.index], np.vstack([shares[:1], shares])


def _shares(parts: Floats) -> Floats:
    """Each row over its own sum, or NaN where that is not above 0."""
    whole = parts.sum(axis=tuple(range(1, parts.ndim)), keepdims=True)
    return np.asarray(parts / np.where(whole > 0, whole, np.nan))


def _coins_axis(axes: Axes, most: float) -> None:
    axes.set_yscale("log" if most > 0 else "linear")
    axes.yaxis.set_major_formatter(lambda value, _: short(value))
    axes.yaxis.set_minor_formatter("")


@logged
def plots_over_time(spec: Spec, seeds: int | Iterable[int] = DESIGN_SEEDS, bot: str = "greedy") -> Study:
    """Open plots through the run. Each prestige closes them again."""
    return plots_study(*histories(spec, seeds, bot))


def plots_study(runs: History) -> Study:
    moments, plots = {"start": 0} | runs.moments, runs.plots
    every = pd.DataFrame({"plots": plots.median(axis=1), "fewest": plots.min(axis=1), "most": plots.max(axis=1)})
    table = _at(moments, every.assign(prestiges=runs.prestiges.median(axis=1)))

    def draw() -> Chart:
        headings = "The first hour", "The whole run (shaded: fewest to most)"
        figure, subplots = panels(*headings, sharey=True, width_ratios=[1, 2])
        for axes, unit, seconds, end in zip(
            subplots, ("minutes", "hours"), (60, 3600), (60, runs.spec.economy.hours), strict=True
        ):
            axes.fill_between(every.index / seconds, every["fewest"], every["most"], color=BLUE, alpha=0.2, lw=0)
            axes.plot(every.index / seconds, every["plots"], color=BLUE)
            axes.set(xlabel=unit, xlim=(0, end))
        subplots[0].set(ylabel="open plots", ylim=(0, PLOTS + 1), yticks=range(0, PLOTS + 1, 4))
        return figure

    start, hour, end = table["plots"][["start", "1 h", table.index[-1]]]
    finding = f"Plots: {start:g} at the start, {hour:g} after an hour, {end:g} at the end."
    return Study(finding, table, "g", draw, [runs.provenance])


def _at(moments: dict[str, int], table: pd.DataFrame) -> pd.DataFrame:
    return table.loc[list(moments.values())].set_axis(pd.Index(moments, name="time"))


@logged
def swing(spec: Spec, seeds: int | Iterable[int] = DESIGN_SEEDS) -> Study:
    """Income in each season over the year's mean, for the farm as it ends, with and without replanting."""
    both = histories(spec, seeds, "greedy", "stubborn")
    relative = {
        name: len(SEASONS) * _shares(runs.closing)
        for name, runs in zip(("replanted", "never replanted"), both, strict=True)
    }
    index = pd.Index(SEASONS, name="season")
    by_track = {name: pd.DataFrame(np.median(parts, axis=0), index, TRACKS) for name, parts in relative.items()}
    table = by_track["replanted"].assign(**{name: np.median(v.sum(axis=2), axis=0) for name, v in relative.items()})

    def draw() -> Chart:
        figure, subplots = panels(*by_track, sharey=True)
        for axes, (name, parts) in zip(subplots, by_track.items(), strict=True):
            drawn = bars(axes, parts.fillna(0), _TRACK_INKS, stacked=True)
            axes.bar_label(drawn[-1], [formatted(total, ".2f") for total in table[name]], padding=2)
            axes.margins(y=0.1)
        subplots[0].set_ylabel("income / the year's mean")
        figure.legend(handles=drawn, frameon=False, loc="outside right center", reverse=True)
        return figure

    replanted, kept = (_extremes(table[name]) for name in relative)
    finding = f"Against the year's mean, income {replanted}. Never replanted, it {kept}."
    notes = [note for runs in both for note in runs.no_income_notes]
    return Study(finding, table, ".2f", draw, [runs.provenance for runs in both], notes)


def _extremes(totals: "pd.Series[float]") -> str:
    if totals.isna().any():
        return "has no value"
    if np.isclose(totals.min(), totals.max()):
        return "is the same all year"
    return f"runs from {totals.min():.2f} in {totals.idxmin()} to {totals.max():.2f} in {totals.idxmax()}"


@logged
def clicking(spec: Spec, seeds: int | Iterable[int] = DESIGN_SEEDS) -> Study:
    """The income a second of a player who always clicks, over that of one who never does."""
    return _over_the_last(histories(spec, seeds, "clicker", "idler", samples=_SAMPLES))


@logged
def layout_pay(spec: Spec, seeds: int | Iterable[int] = DESIGN_SEEDS) -> Study:
    """Income a second with good layouts, and with one spring field, over that with random crops."""
    return _over_the_last(histories(spec, seeds, "greedy", "stubborn", "careless", samples=_SAMPLES))


def _over_the_last(players: list[History]) -> Study:
    first, base = players[0], players[-1]
    incomes = pd.DataFrame({runs.bot: runs.income for runs in players})
    leads = incomes.iloc[:, :-1].div(base.income[base.income > 0], axis=0).add_suffix(f" / {base.bot}")
    lead = leads.iloc[:, 0]
    leads[f"{lead.name}, in coins earned"] = first.earned / base.earned[base.earned > 0]
    table, end = _at(base.moments, incomes.join(leads)), incomes.index[-1]

    def draw() -> Chart:
        figure, (coins, ratios) = panels("Coins a second", f"Over the {base.bot} player's")
        lines(coins, incomes, [*(BLUE, ORANGE)[: len(players) - 1], GREY])
        lines(ratios, leads.iloc[:, :-1], (BLUE, ORANGE), label="income a second")
        lines(ratios, leads.iloc[:, -1:], [BLUE], linestyle=":", label="coins earned so far")
        coins.legend(frameon=False)
        ratios.legend(handles=[ratios.lines[0], ratios.lines[-1]], frameon=False)
        _coins_axis(coins, incomes.max(axis=None))
        ratios.axhline(1, color=INK, linewidth=0.8)
        if ratios.get_ylim()[1] > 4:
            ratios.set_yscale("log")
            ratios.yaxis.set_major_locator(LogLocator(subs=(1, 1.5, 2, 3, 5)))
        ratios.yaxis.set_major_formatter("{x:g}x")
        # On the log axis, a label within a factor of 3 of the end would overlap the last label.
        marks = {name: at for name, at in ({"1 min": 60} | base.moments).items() if at == end or 3 * at < end}
        for axes in (coins, ratios):
            axes.set_xscale("log")
            axes.set_xticks(list(marks.values()), list(marks))
            axes.minorticks_off()
        return figure

    ends = " and ".join(f"{formatted(table.loc[at, lead.name], _times)} after {at}" for at in table.index[[0, -1]])
    finding = f"The {first.bot} player's income a second, over the {base.bot} player's: {ends}."
    late = lead[2 * lead.index >= end]
    note: str = Fact(f"In the second half of the run, samples lie from {_times(late.min())} to {_times(late.max())}.")
    if late.isna().any():
        note = f"A ratio has no value while the {base.bot} player has no income."
    formats: dict[str, Format] = {name: short if name in incomes else ".2f" for name in table}
    return Study(finding, table, formats, draw, [runs.provenance for runs in players], [note])
