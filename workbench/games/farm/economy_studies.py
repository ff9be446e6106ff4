"""Studies of the economy. Every line and figure is a median over the seeds."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator
from numpy.typing import NDArray

from workbench.core.game import game_of
from workbench.core.seeds import check_seeds
from workbench.core.spec import Spec
from workbench.games.farm.claims import DESIGN_SEEDS, ratio
from workbench.games.farm.describe import short
from workbench.games.farm.puzzle import Floats
from workbench.games.farm.runs import Farmer
from workbench.games.farm.spec import SEASONS, TRACKS, farm_spec
from workbench.games.farm.study import Format, Study
from workbench.lab.interrupts import keeping
from workbench.lab.provenance import Provenance
from workbench.ui.charts import Chart, chart, percent, title
from workbench.ui.palette import BLUE, GREEN, GREY, INK, ORANGE
from workbench.ui.progress import Progress

_TRACK_INKS = (BLUE, GREEN, ORANGE, GREY)
_KEPT = ("earned", "plots", "prestiges")
_MOST_YEARS = 200


class _Runs:
    """One bot's runs, each looked at every minute of the first hour and then less often."""

    def __init__(self, spec: Spec, seeds: Iterable[int], bot: str) -> None:
        self.spec, checked = farm_spec(spec), check_seeds(seeds)
        farmer = Farmer(self.spec, game_of(spec).check_bot(spec, bot))
        self.provenance, self.end = Provenance.of(spec, bot, checked), farmer.end
        year = 60 * len(SEASONS) * self.spec.land.season_minutes
        # Whole years, so that the seasons' swing cancels out of each interval.
        self.years = np.arange(0, self.end + 1, year * -(-self.end // (year * _MOST_YEARS)))
        if len(self.years) < 2:
            self.years = np.array([0, self.end])
        parts = (np.arange(0, 3600, 60), np.linspace(0, self.end, 241), np.arange(0, self.end + 1, 3600), self.years)
        self.seconds = np.unique(np.concatenate(parts).astype(np.int64))
        histories, closing = [], []
        with keeping(lambda: None), Progress(bot, len(checked)) as progress:
            for seed in checked:
                states = farmer.run(int(seed), self.seconds)
                histories.append({name: states[name][1:].copy() for name in _KEPT})
                closing.append(farmer.year(states[0]))
                progress.advance(1)
        self.history = {name: np.array([history[name] for history in histories]) for name in _KEPT}
        self.closing: Floats = np.array(closing)
        """Coins a second at the end, by seed, season and track."""

    def at(self, name: str, seconds: Any) -> NDArray[Any]:
        """By seed, then by time."""
        return self.history[name][:, np.searchsorted(self.seconds, seconds)]

    def earned(self, seconds: Any) -> Floats:
        earned: Floats = np.median(self.at("earned", seconds).sum(axis=-1), axis=0)
        return earned

    def moments(self) -> dict[str, int]:
        """A few times for a table."""
        named = {"10 min": 600, "1 h": 3600} | {f"{hours} h": 3600 * hours for hours in (4, 12, self.end // 3600)}
        return {name: seconds for name, seconds in named.items() if seconds <= self.end}


def _share(parts: Floats, whole: Floats) -> Floats:
    shares: Floats = np.divide(parts, whole, out=np.zeros(np.broadcast(parts, whole).shape), where=whole > 0)
    return shares


def _hours(axes: Axes, end: int) -> None:
    axes.set(xlabel="hours", xlim=(0, end / 3600), xticks=np.linspace(0, end / 3600, 7))


def _coins(axes: Axes, most: float) -> None:
    axes.set_yscale("log" if most > 0 else "linear")
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: short(value)))


def income(spec: Spec, seeds: Iterable[int] = DESIGN_SEEDS, bot: str = "greedy") -> Study:
    """Income by track through the run, a game year at a time, and each track's share at the end."""
    runs = _Runs(spec, seeds, bot)
    rates = np.median(np.diff(runs.at("earned", runs.years), axis=1), axis=0) / np.diff(runs.years)[:, None]
    closing = runs.closing.mean(axis=1)
    columns = {"coins a second": closing, "share": _share(closing, closing.sum(axis=1, keepdims=True))}
    table = pd.DataFrame({name: np.median(v, axis=0) for name, v in columns.items()}, pd.Index(TRACKS, name="track"))

    def draw() -> Chart:
        figure, (growth, mix) = chart(1, 2)
        hours = runs.years[1:] / 3600
        for track, rate, ink in zip(TRACKS, rates.T, _TRACK_INKS, strict=True):
            growth.plot(hours, np.where(rate > 0, rate, np.nan), color=ink, label=track)
        growth.legend(frameon=False, loc="lower right")
        _coins(growth, rates.max())
        mix.stackplot(hours, _share(rates, rates.sum(axis=1, keepdims=True)).T, colors=_TRACK_INKS, alpha=0.85)
        mix.set_ylim(0, 1)
        percent(mix.yaxis)
        for axes, heading in ((growth, "Coins a second"), (mix, "Share of income")):
            _hours(axes, runs.end)
            title(axes, heading)
        return figure

    shares = ", ".join(f"{track} {share:.1%}" for track, share in table["share"].items())
    finding = f"Income shares at {runs.end // 3600} hours: {shares}."
    return Study(finding, table, {"coins a second": short, "share": ".1%"}, draw, [runs.provenance])


def plots_over_time(spec: Spec, seeds: Iterable[int] = DESIGN_SEEDS, bot: str = "greedy") -> Study:
    """Open plots through the run. Each prestige closes them again."""
    runs = _Runs(spec, seeds, bot)
    moments = {"start": 0} | runs.moments()
    plots, prestiges = (runs.at(name, list(moments.values())) for name in ("plots", "prestiges"))
    columns = {"plots": np.median(plots, axis=0), "fewest": plots.min(axis=0), "most": plots.max(axis=0)}
    table = pd.DataFrame(columns | {"prestiges": np.median(prestiges, axis=0)}, pd.Index(moments, name="time"))

    def draw() -> Chart:
        figure, (first, whole) = chart(1, 2, sharey=True, width_ratios=[1, 2])
        every = runs.history["plots"]
        for axes, unit in ((first, 60), (whole, 3600)):
            axes.fill_between(runs.seconds / unit, every.min(axis=0), every.max(axis=0), color=BLUE, alpha=0.2, lw=0)
            axes.plot(runs.seconds / unit, np.median(every, axis=0), color=BLUE)
        first.set(xlabel="minutes", xlim=(0, 60), ylabel="open plots", ylim=(0, 25), yticks=range(0, 25, 4))
        _hours(whole, runs.end)
        title(first, "The first hour")
        title(whole, "The whole run (shaded: fewest to most)")
        return figure

    counts = table["plots"]
    finding = (
        f"Plots: {counts['start']:g} at the start, {counts['1 h']:g} after an hour, {counts.iloc[-1]:g} at the end."
    )
    return Study(finding, table, "g", draw, [runs.provenance])


def swing(spec: Spec, seeds: Iterable[int] = DESIGN_SEEDS) -> Study:
    """Income in each season over the year's mean, for the farm as it ends, with and without replanting."""
    checked = check_seeds(seeds)
    runs = {"replanted": _Runs(spec, checked, "greedy"), "never replanted": _Runs(spec, checked, "stubborn")}
    relative = {n: _share(r.closing, r.closing.sum(axis=(1, 2), keepdims=True) / len(SEASONS)) for n, r in runs.items()}
    table = pd.DataFrame(np.median(relative["replanted"], axis=0), pd.Index(SEASONS, name="season"), TRACKS)
    for name, parts in relative.items():
        table[name] = np.median(parts.sum(axis=2), axis=0)

    def draw() -> Chart:
        figure, panels = chart(1, 2, sharey=True)
        for axes, (name, parts) in zip(panels, relative.items(), strict=True):
            heights = np.median(parts, axis=0).T
            for track, height, top, ink in zip(TRACKS, heights, heights.cumsum(axis=0), _TRACK_INKS, strict=True):
                bars = axes.bar(
                    SEASONS, height, 0.65, top - height, color=ink, label=track if axes is panels[0] else ""
                )
            axes.bar_label(bars, [f"{total:.2f}" for total in table[name]], padding=2)
            axes.grid(visible=False, axis="x")
            axes.margins(y=0.1)
            title(axes, name)
        panels[0].set_ylabel("income / the year's mean")
        figure.legend(frameon=False, loc="outside right center", reverse=True)
        return figure

    totals = table["replanted"]
    ends = f"{totals.min():.2f} in {totals.idxmin()} to {totals.max():.2f} in {totals.idxmax()}"
    finding = f"Income runs from {ends}. Never replanted, winter gives {table.loc['winter', 'never replanted']:.2f}."
    return Study(finding, table, ".2f", draw, [each.provenance for each in runs.values()])


def clicking(spec: Spec, seeds: Iterable[int] = DESIGN_SEEDS) -> Study:
    """Coins earned so far by a player who always clicks, over those of one who never does."""
    return _race(spec, seeds, ["clicker"], "idler")


def layout_pay(spec: Spec, seeds: Iterable[int] = DESIGN_SEEDS) -> Study:
    """Coins earned so far with good layouts, and with one spring field, over those with random crops."""
    return _race(spec, seeds, ["greedy", "stubborn"], "careless")


def _race(spec: Spec, seeds: Iterable[int], rivals: Sequence[str], baseline: str) -> Study:
    checked = check_seeds(seeds)
    runs = {bot: _Runs(spec, checked, bot) for bot in [*rivals, baseline]}
    base, inks = runs[baseline], dict(zip(rivals, (BLUE, ORANGE), strict=False)) | {baseline: GREY}

    def leads(bot: str, seconds: Any) -> Iterator[float]:
        return map(ratio, runs[bot].earned(seconds), base.earned(seconds))

    moments = base.moments()
    times = list(moments.values())
    table = pd.DataFrame({bot: each.earned(times) for bot, each in runs.items()}, pd.Index(moments, name="time"))
    for bot in rivals:
        table[f"{bot} / {baseline}"] = list(leads(bot, times))

    def draw() -> Chart:
        figure, (coins, lead) = chart(1, 2)
        seconds = base.seconds[1:]
        for bot, each in runs.items():
            coins.plot(seconds / 3600, each.earned(seconds), color=inks[bot], label=bot)
            if bot != baseline:
                lead.plot(seconds / 3600, list(leads(bot, seconds)), color=inks[bot])
        coins.legend(frameon=False)
        _coins(coins, table[list(runs)].max(axis=None))
        lead.axhline(1, color=INK, linewidth=0.8)
        if lead.get_ylim()[1] > 4:
            lead.set_yscale("log")
            lead.yaxis.set_major_locator(LogLocator(subs=(1, 1.5, 2, 3, 5)))
        lead.yaxis.set_major_formatter("{x:g}x")
        for axes, heading in ((coins, "Coins earned so far"), (lead, f"Over the {baseline} player's")):
            marks = {name: second for name, second in ({"1 min": 60} | moments).items() if name != "12 h"}
            axes.set_xscale("log")
            axes.set_xticks(np.array(list(marks.values())) / 3600, list(marks))
            axes.minorticks_off()
            title(axes, heading)
        return figure

    first = table[f"{rivals[0]} / {baseline}"]
    ends = " and ".join(f"{first[time]:.2f}x after {time}" for time in table.index[[0, -1]])
    formats: dict[str, Format] = {name: short if name in runs else ".2f" for name in table}
    finding = f"The {rivals[0]} player has earned {ends}, against the {baseline} player."
    return Study(finding, table, formats, draw, [each.provenance for each in runs.values()])
