"""The study that the game's design asks for: several bots on the same seeds."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from workbench.draw.palette import BLUE, GREY, ORANGE
from workbench.game.interface import game_of, seeds_for
from workbench.games.balloons.bots.runs import BotRunner, measure
from workbench.games.balloons.spec import BalloonsSpec, balloons_spec
from workbench.kit import Record, Spec, SpecError
from workbench.spec.seeds import Seeds
from workbench.tools.common.provenance import Provenance
from workbench.tools.history.recording import logged
from workbench.tools.study.plots import bars, panels
from workbench.tools.study.result import Study, in_parts
from workbench.widgets.charts import Chart, percent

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


@logged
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
    ends = ({bot: runner.run(int(seed), spec.study.gestures) for bot, runner in runners.items()} for seed in checked)
    return in_parts("study", len(checked), "seeds", ends, lambda done: BotStudy(spec, done, checked[: len(done)]))


class BotStudy(Study):
    """`table` has each metric's mean, a row a bot. `merges` and `lengths` have each count's share of the gestures.

    `flightless` counts each bot's runs in which no balloon flew off. Its mean of `first_ten` is of the others.
    """

    def __init__(self, spec: BalloonsSpec, ends: list[dict[str, Record]], seeds: Seeds) -> None:
        runs = {bot: pd.DataFrame(measure(states[bot]) for states in ends) for bot in ends[0]}
        self._top, self._runs = spec.chain.fly_at, len(ends)
        self.flightless = pd.Series({bot: rows["first_ten"].isna().sum() for bot, rows in runs.items()})
        self.merges, self.lengths = _shares(ends, "by_merges"), _shares(ends, "by_length")
        notes = [
            f"No {self._top} flew in {count:,} of the {bot} bot's {self._runs:,} runs. "
            f"Its gestures to the first {self._top} leave those out, and so understate the wait."
            for bot, count in self.flightless[self.flightless > 0].items()
        ]
        table = pd.DataFrame({bot: rows.mean() for bot, rows in runs.items()}).T.rename_axis("bot")
        rates = ", ".join(f"{bot} {rate:.1%}" for bot, rate in table["combo_rate"].items())
        finding = f"Gestures with 2 or more merges, in runs of {spec.study.gestures:,}: {rates}."
        formats = {metric: style for metric, (_, style) in _ROWS.items()}
        super().__init__(finding, table, formats, self._plot, [Provenance.of(spec, bot, seeds) for bot in runs], notes)

    def _readable(self) -> pd.DataFrame:
        text = super()._readable().set_index("bot").rename_axis(None)
        for bot, count in self.flightless[self.flightless.between(0, self._runs, "neither")].items():
            text.loc[bot, "first_ten"] += f" in {self._runs - count:,} of {self._runs:,} runs"
        return text.T.rename(lambda metric: _ROWS[metric][0].format(top=self._top)).reset_index(names="mean")

    def _plot(self) -> Chart:
        lengths = self.lengths.groupby(np.minimum(self.lengths.index, _LONGEST_SHOWN)).sum()
        figure, subplots = panels("Merges a gesture", "Chain length", height=2.8)
        for axes, shares in zip(
            subplots, (self.merges, lengths.rename({_LONGEST_SHOWN: f"{_LONGEST_SHOWN}+"})), strict=True
        ):
            bars(axes, shares, (GREY, BLUE, ORANGE))
            percent(axes.yaxis)
        subplots[0].set_ylabel("share of gestures")
        subplots[1].legend(frameon=False)
        return figure


def _shares(ends: list[dict[str, Record]], field: str) -> pd.DataFrame:
    counts = pd.DataFrame({bot: sum(states[bot][field] for states in ends) for bot in ends[0]})
    seen = np.flatnonzero(counts.any(axis=1))
    return (counts / counts.sum()).loc[seen[0] : seen[-1]]
