"""Studies of one player's economy. Every line and figure is a median over the seeds."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from workbench.draw.palette import BLUE
from workbench.game.interface import seeds_for
from workbench.games.farm.constants import SEASONS
from workbench.games.farm.engine.describe import short
from workbench.games.farm.spec import TRACKS, farm_spec
from workbench.games.farm.studies.claims import DESIGN_SEEDS
from workbench.games.farm.studies.history import (
    TRACK_INKS,
    History,
    draw_growth,
    draw_mix,
    history,
    hours_axis,
    plots_axis,
    shares_of,
)
from workbench.games.farm.studies.result import Format, Study, formatted
from workbench.kit import Spec
from workbench.widgets.charts import Chart, chart, title


def income(spec: Spec, seeds: int | Iterable[int] = DESIGN_SEEDS, bot: str = "greedy") -> Study:
    """Income by track through the run, a game year at a time, and each track's share at the end."""
    return income_study(history(spec, seeds, bot))


def income_study(runs: History) -> Study:
    closing = runs.closing.mean(axis=1)
    columns = {"coins a second": closing, "share": shares_of(closing, closing.sum(axis=1, keepdims=True))}
    table = pd.DataFrame({name: np.median(v, axis=0) for name, v in columns.items()}, pd.Index(TRACKS, name="track"))

    def draw() -> Chart:
        figure, (growth, mix) = chart(1, 2)
        draw_growth(growth, runs)
        growth.legend(frameon=False, loc="lower right")
        draw_mix(mix, runs)
        for axes in (growth, mix):
            hours_axis(axes, runs.end)
        return figure

    shares = ", ".join(f"{track} {formatted(share, '.1%')}" for track, share in table["share"].items())
    finding = f"Income shares after {list(runs.moments)[-1]}: {shares}."
    formats: dict[str, Format] = {"coins a second": short, "share": ".1%"}
    return Study(finding, table, formats, draw, [runs.provenance], notes=_no_income_notes(runs))


def _no_income_notes(*histories: History) -> list[str]:
    """Say why shares have no value. A median of only the runs that have an income would mislead."""
    return [
        f"{count} of the {len(runs.closing)} runs of the {runs.provenance.bot} player end with no income, "
        "and so have no shares of it."
        for runs in histories
        if (count := int((runs.closing.sum(axis=(1, 2)) <= 0).sum()))
    ]


def plots_over_time(spec: Spec, seeds: int | Iterable[int] = DESIGN_SEEDS, bot: str = "greedy") -> Study:
    """Open plots through the run. Each prestige closes them again."""
    return plots_study(history(spec, seeds, bot))


def plots_study(runs: History) -> Study:
    moments = {"start": 0} | runs.moments
    plots, prestiges = (runs.at(name, list(moments.values())) for name in ("plots", "prestiges"))
    columns = {"plots": np.median(plots, axis=0), "fewest": plots.min(axis=0), "most": plots.max(axis=0)}
    table = pd.DataFrame(columns | {"prestiges": np.median(prestiges, axis=0)}, pd.Index(moments, name="time"))

    def draw() -> Chart:
        figure, (first, whole) = chart(1, 2, sharey=True, width_ratios=[1, 2])
        every = runs.at("plots", runs.seconds)
        for axes, unit in ((first, 60), (whole, 3600)):
            axes.fill_between(runs.seconds / unit, every.min(axis=0), every.max(axis=0), color=BLUE, alpha=0.2, lw=0)
            axes.plot(runs.seconds / unit, np.median(every, axis=0), color=BLUE)
        first.set(xlabel="minutes", xlim=(0, 60), ylabel="open plots")
        plots_axis(first)
        hours_axis(whole, runs.end)
        title(first, "The first hour")
        title(whole, "The whole run (shaded: fewest to most)")
        return figure

    counts = table["plots"]
    finding = (
        f"Plots: {counts['start']:g} at the start, {counts['1 h']:g} after an hour, {counts.iloc[-1]:g} at the end."
    )
    return Study(finding, table, "g", draw, [runs.provenance])


def swing(spec: Spec, seeds: int | Iterable[int] = DESIGN_SEEDS) -> Study:
    """Income in each season over the year's mean, for the farm as it ends, with and without replanting."""
    checked = seeds_for(farm_spec(spec), seeds)
    runs = {"replanted": history(spec, checked, "greedy"), "never replanted": history(spec, checked, "stubborn")}
    relative = {
        name: len(SEASONS) * shares_of(each.closing, each.closing.sum(axis=(1, 2), keepdims=True))
        for name, each in runs.items()
    }
    table = pd.DataFrame(np.median(relative["replanted"], axis=0), pd.Index(SEASONS, name="season"), TRACKS)
    for name, parts in relative.items():
        table[name] = np.median(parts.sum(axis=2), axis=0)

    def draw() -> Chart:
        figure, subplots = chart(1, 2, sharey=True)
        for axes, (name, parts) in zip(subplots, relative.items(), strict=True):
            heights = np.nan_to_num(np.median(parts, axis=0).T)
            for track, height, top, ink in zip(TRACKS, heights, heights.cumsum(axis=0), TRACK_INKS, strict=True):
                bars = axes.bar(
                    SEASONS, height, 0.65, top - height, color=ink, label=track if axes is subplots[0] else ""
                )
            axes.bar_label(bars, [formatted(total, ".2f") for total in table[name]], padding=2)
            axes.grid(visible=False, axis="x")
            axes.margins(y=0.1)
            title(axes, name)
        subplots[0].set_ylabel("income / the year's mean")
        figure.legend(frameon=False, loc="outside right center", reverse=True)
        return figure

    (replanted, kept), notes = (_extremes(table[name]) for name in runs), _no_income_notes(*runs.values())
    finding = f"Against the year's mean, income {replanted}. Never replanted, it {kept}."
    return Study(finding, table, ".2f", draw, [each.provenance for each in runs.values()], notes=notes)


def _extremes(totals: "pd.Series[float]") -> str:
    if totals.isna().any():
        return "has no value"
    if np.isclose(totals.min(), totals.max()):
        return "is the same all year"
    return f"runs from {totals.min():.2f} in {totals.idxmin()} to {totals.max():.2f} in {totals.idxmax()}"
