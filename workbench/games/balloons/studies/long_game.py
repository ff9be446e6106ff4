"""Over a long game, does the board fill up with numbers that no chain can use?"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from workbench.game.interface import game_of, seeds_for
from workbench.games.balloons.bots.runs import BotRunner
from workbench.games.balloons.spec import balloons_spec
from workbench.games.balloons.view import art
from workbench.kit import Spec, check_count
from workbench.tools.common.interrupts import keeping
from workbench.tools.common.provenance import Provenance
from workbench.tools.common.result import Result
from workbench.widgets.progress import Progress

if TYPE_CHECKING:
    from workbench.widgets.charts import Chart

_STRETCHES = 20


def long_game(
    spec: Spec, gestures: int = 1000, seeds: int | Iterable[int] = range(1, 41), bot: str | None = None
) -> "LongGame":
    """Follow the numbers on the board, and the balloons that fly off, through `gestures` gestures on each seed."""
    spec = balloons_spec(spec)
    checked = seeds_for(spec, seeds)
    bot, gestures = game_of(spec).check_bot(spec, bot), check_count("gestures", gestures, 1, 1_000_000)
    marks = np.unique(np.linspace(0, gestures, _STRETCHES + 1).round().astype(int)).tolist()
    runner, numbers = BotRunner(spec, bot), range(1, spec.chain.fly_at)
    games: list[list[list[int]]] = []

    def result() -> LongGame:
        totals = pd.DataFrame(np.sum(games, axis=0), pd.Index(marks, name="gesture"), ["tens", "rescues", *numbers])
        return LongGame(totals, len(games), spec.chain.fly_at, Provenance.of(spec, bot, checked[: len(games)]))

    total = gestures * len(checked)
    with keeping(lambda: result() if games else None), Progress("long game", total, " gestures") as progress:
        for seed in map(int, checked):
            rows = []
            for (state,), played in zip(runner.states(seed, marks, 1), np.diff(marks, prepend=0).tolist(), strict=True):
                on_board = np.bincount(state["number"][: state["count"]], minlength=spec.chain.fly_at)[1:]
                rows.append([state["tens"], state["rescues"], *on_board])
                progress.advance(played)
            games.append(rows)
    return result()


class LongGame(Result):
    """`table` has a row a stretch of the game, by its last gesture. `numbers` has each number's share of the board."""

    shows_table = False

    def __init__(self, totals: pd.DataFrame, games: int, top: int, source: Provenance) -> None:
        self._top = top
        counts, played = totals.drop(columns=["tens", "rescues"]), games * totals.index.to_series().diff()
        self.numbers = counts.div(counts.sum(axis=1), axis=0)
        # Sums of whole numbers, so that every machine rounds the text alike.
        values = counts.columns.to_numpy(int)
        mean, square = (counts @ values**power / counts.sum(axis=1) for power in (1, 2))
        columns = {
            "tens_per_100": 100 * totals["tens"].diff() / played,
            "rescue_rate": totals["rescues"].diff() / played,
            "mean_number": mean,
            "spread": np.sqrt((square - mean**2).clip(lower=0)),
        }
        super().__init__(pd.DataFrame(columns).iloc[1:], [source])

    @property
    def finding(self) -> str:
        rates, last, half = self.table["tens_per_100"], self.table.iloc[-1], -(-len(self.table) // 2)
        return (
            f"{self._top}s fly {rates.head(half).mean():.1f} times per 100 gestures in the first half, and "
            f"{rates.tail(half).mean():.1f} in the second. After {self.table.index[-1]:,} gestures the numbers "
            f"average {last['mean_number']:.1f}, with a spread of {last['spread']:.1f}."
        )

    def _readable(self) -> pd.DataFrame:
        layouts = {"tens_per_100": "{:.1f}", "rescue_rate": "{:.2%}", "mean_number": "{:.2f}", "spread": "{:.2f}"}
        rows = pd.DataFrame({name: self.table[name].map(text.format) for name, text in layouts.items()})
        return rows.rename(columns={"tens_per_100": f"{self._top}s per 100"}).reset_index()

    def _chart(self) -> "Chart":
        from workbench.draw import palette
        from workbench.widgets import charts

        figure, (board, tens) = charts.chart(1, 2, height=3, width_ratios=(3, 2))
        shares, colours = self.numbers, [art.colours(number) for number in self.numbers]
        board.stackplot(shares.index, shares.T, colors=[skin for skin, _, _ in colours], edgecolor="white", lw=0.5)
        row = shares.iloc[round(0.9 * (len(shares) - 1))]
        for (number, share), top, (_, _, ink) in zip(row.items(), row.cumsum(), colours, strict=True):
            if share > 0.04:
                board.text(0.9 * shares.index[-1], top - share / 2, number, color=ink, weight="bold", va="center")
        board.set(xlabel="gesture", xlim=(0, shares.index[-1]), ylim=(0, 1))
        charts.percent(board.yaxis)
        charts.title(board, "Numbers on the board")
        tens.stairs(self.table["tens_per_100"], shares.index, baseline=None, color=palette.BLUE, linewidth=2)
        tens.set(xlabel="gesture", ylim=(0, 1.2 * max(self.table["tens_per_100"].max(), 1)))
        charts.title(tens, f"{self._top}s per 100 gestures")
        return figure
