"""A bot's runs of the economy, sampled at fixed times.

`wb.trace` cannot stand in for this. It reads a state only between moves, and a wait is one move, so coins would lag.
And the design's measure of income is no field of the state: the farm must first be replanted for all four seasons.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from workbench.games.farm.bots.runs import BotRunner
from workbench.games.farm.constants import SEASONS
from workbench.games.farm.solvers.puzzle import Floats, Integers
from workbench.games.farm.spec import TRACKS, FarmSpec, farm_spec
from workbench.spec.seeds import Seeds
from workbench.tools.common.interrupts import keeping
from workbench.tools.common.provenance import Provenance
from workbench.tools.simulate import bot_and_seeds
from workbench.widgets.progress import Progress

_MOST_YEARS = 200


def histories(spec: object, seeds: int | Iterable[int], *bots: str, samples: int = 0) -> list["History"]:
    """Check a study's arguments, and play each bot on the same seeds under a progress bar."""
    farm, found = farm_spec(spec), []
    for wanted in bots:
        bot, seeds = bot_and_seeds(farm, wanted, seeds)
        with keeping(lambda: None), Progress(bot, len(seeds)) as progress:
            found.append(History(farm, seeds, bot, lambda: progress.advance(1), samples))
    return found


class History:
    """`plots` and `prestiges` have a column a run. `earned`, `income` and `rates` are medians over the runs.

    Income is slow to measure, so it has only the `moments` and about `samples` other times. `closing` is the last of
    it, by run, season and track. `rates` is the coins a second that each track earned in each game year, by its hour.
    The others are by the second.
    """

    def __init__(self, spec: FarmSpec, seeds: Seeds, bot: str, after_run: Callable[[], None], samples: int = 0) -> None:
        runner = BotRunner(spec, bot)
        self.spec, self.seeds, self.bot, self.provenance = spec, seeds, bot, Provenance.of(spec, bot, seeds)
        end, year = runner.end, 60 * len(SEASONS) * spec.land.season_minutes
        named = {"10 min": 600} | {f"{hours} h": 3600 * hours for hours in (1, 4, 12, spec.economy.hours)}
        self.moments = {name: seconds for name, seconds in named.items() if seconds <= end}
        # Whole years, so that the seasons' swing cancels out of each interval.
        years = np.arange(0, end + 1, min(year * -(-end // (year * _MOST_YEARS)), end))
        others = np.geomspace(60, end, samples // 2), np.linspace(end, 0, samples // 2, endpoint=False)
        sampled = _whole_seconds(list(self.moments.values()), *others)
        seconds = _whole_seconds(range(0, 3600, 60), np.linspace(0, end, 241), years, sampled)
        runs = []
        for seed in seeds:
            states = runner.run(int(seed), seconds)[1:]
            incomes = [runner.year(state) for state in states[np.searchsorted(seconds, sampled)]]
            runs.append((*(states[name].copy() for name in ("plots", "prestiges", "earned")), incomes))
            after_run()
        plots, prestiges, earned, income = map(np.array, zip(*runs, strict=True))
        self.plots, self.prestiges = pd.DataFrame(plots.T, seconds), pd.DataFrame(prestiges.T, seconds)
        self.earned = pd.Series(np.median(earned.sum(axis=-1), axis=0), seconds)
        self.income = pd.Series(np.median(income.sum(axis=-1).mean(axis=-1), axis=0), sampled)
        self.closing: Floats = income[:, -1]
        rates = np.median(np.diff(earned[:, np.searchsorted(seconds, years)], axis=1), axis=0) / years[1]
        self.rates = pd.DataFrame(rates, years[1:] / 3600, TRACKS)

    @property
    def no_income_notes(self) -> list[str]:
        """Why shares have no value. A median of only the runs that have an income would mislead."""
        count = np.count_nonzero(self.closing.sum(axis=(1, 2)) <= 0)
        runs = f"{count} of the {len(self.seeds)} runs of the {self.bot} player"
        return [f"{runs} end with no income, and so have no shares of it."] if count else []


def _whole_seconds(*times: Any) -> Integers:
    return np.unique(np.concatenate(times).round().astype(np.int64))
