"""A bot's runs of the economy through time, and the plots that the studies share."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, NullFormatter
from numpy.typing import NDArray

from workbench.draw.palette import BLUE, GREEN, GREY, ORANGE
from workbench.game.interface import game_of, seeds_for
from workbench.games.farm.bots.runs import Farmer
from workbench.games.farm.constants import PLOTS, SEASONS
from workbench.games.farm.engine.describe import short
from workbench.games.farm.solvers.puzzle import Floats
from workbench.games.farm.spec import TRACKS, FarmSpec, farm_spec
from workbench.kit import Spec
from workbench.spec.seeds import Seeds
from workbench.tools.common.interrupts import keeping
from workbench.tools.common.provenance import Provenance
from workbench.widgets.charts import percent, title
from workbench.widgets.progress import Progress

TRACK_INKS = (BLUE, GREEN, ORANGE, GREY)
_KEPT = ("earned", "plots", "prestiges")
_MOST_YEARS = 200


def history(spec: Spec, seeds: int | Iterable[int], bot: str, samples: int = 0) -> "History":
    """Check a study's arguments, and play its runs under a progress bar."""
    spec = farm_spec(spec)
    checked, bot = seeds_for(spec, seeds), game_of(spec).check_bot(spec, bot)
    with keeping(lambda: None), Progress(bot, len(checked)) as progress:
        return History(spec, checked, bot, lambda: progress.advance(1), samples)


class History:
    """Each run is looked at every minute of the first hour, and then less often.

    Measuring income means replanting for all four seasons, which is slow. So it is measured only at the `sampled`
    times: the `moments`, and about `samples` others.
    """

    def __init__(self, spec: FarmSpec, seeds: Seeds, bot: str, after_run: Callable[[], None], samples: int = 0) -> None:
        farmer = Farmer(spec, bot)
        self.spec, self.provenance, self.end = spec, Provenance.of(spec, bot, seeds), farmer.end
        named = {"10 min": 600} | {f"{hours} h": 3600 * hours for hours in (1, 4, 12, spec.economy.hours)}
        self.moments = {name: seconds for name, seconds in named.items() if seconds <= self.end}
        year = 60 * len(SEASONS) * spec.land.season_minutes
        # Whole years, so that the seasons' swing cancels out of each interval.
        self.years = np.arange(0, self.end + 1, year * -(-self.end // (year * _MOST_YEARS)))
        if len(self.years) < 2:
            self.years = np.array([0, self.end])
        others = np.geomspace(60, self.end, samples // 2), np.linspace(self.end, 0, samples // 2, endpoint=False)
        self.sampled = _whole_seconds(list(self.moments.values()), *others)
        self.seconds = _whole_seconds(range(0, 3600, 60), np.linspace(0, self.end, 241), self.years, self.sampled)
        kept, incomes = [], []
        for seed in seeds:
            states = farmer.run(int(seed), self.seconds)[1:]
            kept.append({name: states[name].copy() for name in _KEPT})
            incomes.append([farmer.year(state) for state in states[np.searchsorted(self.seconds, self.sampled)]])
            after_run()
        self._kept = {name: np.array([run[name] for run in kept]) for name in _KEPT}
        self._incomes: Floats = np.array(incomes)

    def at(self, name: str, seconds: Any) -> NDArray[Any]:
        """By seed, then by time."""
        return self._kept[name][:, np.searchsorted(self.seconds, seconds)]

    def earned(self, seconds: Any) -> Floats:
        earned: Floats = np.median(self.at("earned", seconds).sum(axis=-1), axis=0)
        return earned

    def income(self, seconds: Any) -> Floats:
        """Total coins a second at some of the `sampled` times, as a mean over the seasons."""
        years = self._incomes[:, np.searchsorted(self.sampled, seconds)]
        income: Floats = np.median(years.sum(axis=-1).mean(axis=-1), axis=0)
        return income

    @property
    def closing(self) -> Floats:
        """Coins a second at the end, by seed, season and track."""
        return self._incomes[:, -1]

    @property
    def rates(self) -> Floats:
        """Coins a second by track, between each two of `years`."""
        rates: Floats = np.median(np.diff(self.at("earned", self.years), axis=1), axis=0) / np.diff(self.years)[:, None]
        return rates

    @property
    def shares(self) -> Floats:
        """Each track's share of the income up to each of `years`, to draw. The start repeats the first."""
        rates = np.vstack([self.rates[:1], self.rates])
        return np.nan_to_num(shares_of(rates, rates.sum(axis=1, keepdims=True)))

    def plots(self, seconds: Any) -> Floats:
        plots: Floats = np.median(self.at("plots", seconds), axis=0)
        return plots


def _whole_seconds(*times: Any) -> NDArray[np.int64]:
    return np.unique(np.concatenate(times).round().astype(np.int64))


def shares_of(parts: Floats, whole: Floats) -> Floats:
    """`parts / whole`, with NaN where `whole` is not above 0."""
    shares: Floats = np.divide(parts, whole, out=np.full(np.broadcast(parts, whole).shape, np.nan), where=whole > 0)
    return shares


def hours_axis(axes: Axes, end: int, ticks: int = 7) -> None:
    axes.set(xlabel="hours", xlim=(0, end / 3600), xticks=np.linspace(0, end / 3600, ticks))
    axes.xaxis.set_major_formatter("{x:.3g}")


def coins_axis(axes: Axes, most: float) -> None:
    axes.set_yscale("log" if most > 0 else "linear")
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: short(value)))
    axes.yaxis.set_minor_formatter(NullFormatter())


def plots_axis(axes: Axes) -> None:
    axes.set(ylim=(0, PLOTS + 1), yticks=range(0, PLOTS + 1, 4))


def draw_growth(axes: Axes, runs: History) -> None:
    rates = runs.rates
    for track, rate, ink in zip(TRACKS, rates.T, TRACK_INKS, strict=True):
        marker = "o" if len(rate) == 1 else ""
        axes.plot(runs.years[1:] / 3600, np.where(rate > 0, rate, np.nan), marker=marker, color=ink, label=track)
    coins_axis(axes, rates.max())
    title(axes, "Coins a second")


def draw_mix(axes: Axes, runs: History) -> None:
    axes.stackplot(runs.years / 3600, runs.shares.T, colors=TRACK_INKS, alpha=0.85)
    axes.set_ylim(0, 1)
    percent(axes.yaxis)
    title(axes, "Share of income")
