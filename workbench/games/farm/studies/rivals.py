"""Studies that set one player's income against another's. Every line and figure is a median over the seeds."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.ticker import LogLocator

from workbench.draw.palette import BLUE, GREY, INK, ORANGE
from workbench.game.interface import seeds_for
from workbench.games.farm.engine.describe import short
from workbench.games.farm.solvers.puzzle import Floats
from workbench.games.farm.spec import farm_spec
from workbench.games.farm.studies.claims import DESIGN_SEEDS
from workbench.games.farm.studies.history import coins_axis, history, shares_of
from workbench.games.farm.studies.result import Format, Study, times
from workbench.kit import Spec
from workbench.widgets.charts import Chart, chart, title

_SAMPLES = 48


def clicking(spec: Spec, seeds: int | Iterable[int] = DESIGN_SEEDS) -> Study:
    """The income a second of a player who always clicks, over that of one who never does."""
    return _compare_incomes(spec, seeds, ["clicker"], "idler")


def layout_pay(spec: Spec, seeds: int | Iterable[int] = DESIGN_SEEDS) -> Study:
    """Income a second with good layouts, and with one spring field, over that with random crops."""
    return _compare_incomes(spec, seeds, ["greedy", "stubborn"], "careless")


def _compare_incomes(spec: Spec, seeds: int | Iterable[int], rivals: Sequence[str], baseline: str) -> Study:
    checked = seeds_for(farm_spec(spec), seeds)
    runs = {bot: history(spec, checked, bot, _SAMPLES) for bot in [*rivals, baseline]}
    base, inks = runs[baseline], dict(zip(rivals, (BLUE, ORANGE), strict=False)) | {baseline: GREY}

    def lead(bot: str, seconds: Any) -> Floats:
        return shares_of(runs[bot].income(seconds), base.income(seconds))

    def lead_in_coins(bot: str, seconds: Any) -> Floats:
        return shares_of(runs[bot].earned(seconds), base.earned(seconds))

    moments = list(base.moments.values())
    table = pd.DataFrame({bot: each.income(moments) for bot, each in runs.items()}, pd.Index(base.moments, name="time"))
    for bot in rivals:
        table[f"{bot} / {baseline}"] = lead(bot, moments)
    table[f"{rivals[0]} / {baseline}, in coins earned"] = lead_in_coins(rivals[0], moments)

    def draw() -> Chart:
        figure, (incomes, leads) = chart(1, 2)
        seconds = base.sampled
        for bot, each in runs.items():
            incomes.plot(seconds, each.income(seconds), color=inks[bot], label=bot)
        for bot in rivals:
            leads.plot(seconds, lead(bot, seconds), color=inks[bot], label="income a second")
        leads.plot(seconds, lead_in_coins(rivals[0], seconds), ":", color=BLUE, label="coins earned so far")
        incomes.legend(frameon=False)
        leads.legend(handles=[leads.lines[0], leads.lines[-1]], frameon=False)
        coins_axis(incomes, table[list(runs)].max(axis=None))
        leads.axhline(1, color=INK, linewidth=0.8)
        if leads.get_ylim()[1] > 4:
            leads.set_yscale("log")
            leads.yaxis.set_major_locator(LogLocator(subs=(1, 1.5, 2, 3, 5)))
        leads.yaxis.set_major_formatter("{x:g}x")
        # On the log axis, a label within a factor of 3 of the end would overlap the last label.
        marks = {name: at for name, at in ({"1 min": 60} | base.moments).items() if at == base.end or 3 * at < base.end}
        for axes, heading in ((incomes, "Coins a second"), (leads, f"Over the {baseline} player's")):
            axes.set_xscale("log")
            axes.set_xticks(list(marks.values()), list(marks))
            axes.minorticks_off()
            title(axes, heading)
        return figure

    first = table[f"{rivals[0]} / {baseline}"]
    ends = " and ".join(f"{times(first[time])} after {time}" for time in table.index[[0, -1]])
    finding = f"The {rivals[0]} player's income a second, over the {baseline} player's: {ends}."
    late = lead(rivals[0], base.sampled[2 * base.sampled >= base.end])
    if np.isnan(late).any():
        note = f"A ratio has no value while the {baseline} player has no income."
    else:
        note = f"In the second half of the run, samples of it lie from {times(late.min())} to {times(late.max())}."
    formats: dict[str, Format] = {name: short if name in runs else ".2f" for name in table}
    return Study(finding, table, formats, draw, [each.provenance for each in runs.values()], notes=[note])
