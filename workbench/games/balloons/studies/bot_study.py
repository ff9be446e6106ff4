"""The study that the game's design asks for: several bots on the same seeds."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from workbench.game.interface import game_of, seeds_for
from workbench.games.balloons.bots.runs import BotRunner, measure
from workbench.games.balloons.spec import BalloonsSpec, balloons_spec
from workbench.kit import Record, Spec, SpecError
from workbench.tools.common.interrupts import keeping
from workbench.tools.common.provenance import Provenance
from workbench.tools.common.result import Result
from workbench.widgets.progress import Progress

if TYPE_CHECKING:
    from workbench.widgets.charts import Chart

_ROWS = {
    "combo_rate": ("gestures with 2 or more merges", ".1%"),
    "merges": ("merges a gesture", ".2f"),
    "chain_length": ("chain length", ".2f"),
    "chains": ("shortest legal chains on offer", ".1f"),
    "rainbow_share": ("rainbow gestures", ".1%"),
    "first_ten": ("gestures to the first {top}", ".1f"),
    "tens": ("{top}s a run", ".1f"),
    "rescue_rate": ("automatic breezes", ".2%"),
    "fill": ("board fill", ".1%"),
    "score": ("score", ",.0f"),
}
_LONGEST_SHOWN = 8


def study(
    spec: Spec, seeds: int | Iterable[int] = range(1, 101), bots: Iterable[str] = ("random", "hint", "lookahead")
) -> "BotStudy":
    """Let each bot play `study.gestures` gestures on each seed."""
    spec = balloons_spec(spec)
    checked = seeds_for(spec, seeds)
    names = [game_of(spec).check_bot(spec, bot) for bot in ([bots] if isinstance(bots, str) else bots)]
    if not names:
        raise SpecError("bots: is empty. Name at least one")
    runners = {bot: BotRunner(spec, bot) for bot in names}
    rounds: list[dict[str, Record]] = []

    def result() -> BotStudy:
        sources = [Provenance.of(spec, bot, checked[: len(rounds)]) for bot in runners]
        return BotStudy(spec, {bot: [ends[bot] for ends in rounds] for bot in runners}, sources)

    with keeping(lambda: result() if rounds else None), Progress("study", len(checked), " seeds") as progress:
        progress.advance(0)
        for seed in checked:
            rounds.append({bot: runner.run(int(seed), spec.study.gestures) for bot, runner in runners.items()})
            progress.advance(1)
    return result()


class BotStudy(Result):
    """`table` has each metric's mean, a row a bot. `merges` and `lengths` have each count's share of the gestures.

    `flightless` counts each bot's runs in which no balloon flew off. Its mean of `first_ten` is of the others.
    """

    def __init__(self, spec: BalloonsSpec, ends: Mapping[str, list[Record]], sources: list[Provenance]) -> None:
        runs = {bot: pd.DataFrame(map(measure, states)) for bot, states in ends.items()}
        self._top, self._runs = spec.chain.fly_at, len(next(iter(ends.values())))
        self.flightless = pd.Series({bot: rows["first_ten"].isna().sum() for bot, rows in runs.items()})
        notes = [
            f"No {self._top} flew in {count:,} of the {bot} bot's {self._runs:,} runs. "
            f"Its gestures to the first {self._top} leave those out, and so understate the wait."
            for bot, count in self.flightless.items()
            if count
        ]
        table = pd.DataFrame({bot: rows.mean() for bot, rows in runs.items()}).T.rename_axis("bot")
        super().__init__(table, sources, notes)
        self.merges, self.lengths = _shares(ends, "by_merges"), _shares(ends, "by_length")
        self._gestures = spec.study.gestures

    @property
    def finding(self) -> str:
        rates = ", ".join(f"{bot} {rate:.1%}" for bot, rate in self.table["combo_rate"].items())
        return f"Gestures with 2 or more merges, in runs of {self._gestures:,}: {rates}."

    def _readable(self) -> pd.DataFrame:
        rows = [
            [label.format(top=self._top), *(self._cell(bot, metric, layout) for bot in self.table.index)]
            for metric, (label, layout) in _ROWS.items()
        ]
        return pd.DataFrame(rows, columns=["mean", *self.table.index])

    def _cell(self, bot: str, metric: str, layout: str) -> str:
        value, counted = self.table.loc[bot, metric], self._runs - self.flightless[bot]
        if np.isnan(value):
            return "no value"
        if metric == "first_ten" and counted < self._runs:
            return f"{value:{layout}} in {counted:,} of {self._runs:,} runs"
        return format(value, layout)

    def _chart(self) -> "Chart":
        from workbench.draw import palette
        from workbench.widgets import charts

        lengths = self.lengths.groupby(np.minimum(self.lengths.index, _LONGEST_SHOWN)).sum()
        lengths = lengths.rename({_LONGEST_SHOWN: f"{_LONGEST_SHOWN}+"})
        figure, subplots = charts.chart(1, 2, height=2.8)
        for axes, shares, title in zip(
            subplots, (self.merges, lengths), ("Merges a gesture", "Chain length"), strict=True
        ):
            shares.plot.bar(ax=axes, color=[palette.GREY, palette.BLUE, palette.ORANGE], width=0.8, rot=0, legend=False)
            axes.grid(axis="y", color=palette.GRID)
            charts.title(axes, title)
            charts.percent(axes.yaxis)
        subplots[0].set_ylabel("share of gestures")
        subplots[1].legend(frameon=False)
        return figure


def _shares(ends: Mapping[str, list[Record]], tally: str) -> pd.DataFrame:
    counts = pd.DataFrame({bot: np.sum([state[tally] for state in states], axis=0) for bot, states in ends.items()})
    seen = np.flatnonzero(counts.any(axis=1))
    return (counts / counts.sum()).loc[seen[0] : seen[-1]]
