"""People beside the bots, in a few sentences, three tables and a picture."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from workbench.base.errors import SpecError, check_count
from workbench.game.play import Play
from workbench.stats.estimates import Estimate
from workbench.tools.common.number_format import format_estimate, format_interval
from workbench.tools.common.phrases import counted, listed
from workbench.tools.common.provenance import Provenance
from workbench.tools.common.result import Games, Result
from workbench.tools.playtests.played_games import PlayedGames
from workbench.widgets.board.notebook_play import ShownPlay

if TYPE_CHECKING:
    from workbench.widgets.charts import Chart

_MOST_TOLD = 3
_VERBS = {"more": "overuse", "less": "underuse"}


class Judgement(Result):
    """`table` has a row a move: how often it was `offered`, and the share of those times that it was made.

    `bots` has a row a bot, the closest first. `positions` has the costliest decisions, which `play` opens. `loss` is
    the mean of a decision's. A loss is in shares of the win, or else in score.
    """

    def __init__(
        self,
        sessions: PlayedGames,
        decisions: int,
        table: pd.DataFrame,
        bots: pd.DataFrame,
        positions: pd.DataFrame,
        loss: Estimate,
        is_share: bool,
        sources: Sequence[Provenance],
        notes: Sequence[str],
    ) -> None:
        self._sessions, self._decisions, self._is_share = sessions, decisions, is_share
        self.bots, self.positions, self.loss = bots, positions, loss
        super().__init__(table, [sessions.provenance[0], *sources], notes)

    @property
    def finding(self) -> str:
        closest, near = self.bots.index[0], self.bots.index[self.bots["verdict"] == "cannot tell"]
        doubt = f", but it cannot be told from {listed(near)}" if len(near) else ""
        likeness = f"People play most like the bot {closest}{doubt}. " if len(self.bots) > 1 else ""
        if len(near) == len(self.bots) - 1 > 0:
            likeness = "These games do not show which bot people play most like. "
        verdicts = {verb: self.table.index[self.table["verdict"] == word] for word, verb in _VERBS.items()}
        uses = [f"{verb} {listed(map(repr, moves), _MOST_TOLD)}" for verb, moves in verdicts.items() if len(moves)]
        use = ", and ".join(uses) if uses else "use no move clearly more or less"
        return f"{likeness}Beside the trained bot, {'they' if likeness else 'people'} {use}."

    def play(self, rank: int = 1) -> ShownPlay:
        """That row of `positions` on the board, just before the person's move. It and the rest are upcoming."""
        if self.positions.empty:
            raise SpecError("there is no position in which a person lost anything")
        row = self.positions.loc[check_count("rank", rank, 1, len(self.positions))]
        return self._sessions.play(row["session"], row["number"] - 1)

    def _amount(self, loss: Estimate) -> str:
        shown = format_estimate(loss.rescaled(0, 0.01 if self._is_share else 1), False)
        return f"{shown} {'points of win rate' if self._is_share else 'in score'}"

    def _told(self, rank: int) -> str:
        row = self.positions.loc[rank]
        who, cost = row["tester"] or f"seat {row['seat']}", self._amount(Estimate(*row[["loss", "low", "high"]]))
        where = f"Session {row['session']}, move {row['number']}"
        return f"{where}: {who} chose {row['move']!r} over {row['better']!r}, which cost {cost}."

    @property
    def _clearest(self) -> list[int]:
        return list(self.positions.index[self.positions["low"] > 0][:_MOST_TOLD])

    def _details(self) -> list[str]:
        mean = f"Over {counted(self._decisions, 'decision')}, the mean loss is {self._amount(self.loss)}."
        if not self.loss.value:
            mean = f"None of the {counted(self._decisions, 'decision')} lost anything."
        return [mean, *map(self._told, self._clearest)]

    def _games(self) -> Games:
        def opened(rank: int) -> tuple[Play, str]:
            return self.play(rank), self._told(rank)

        label = "session {session}, move {number}"
        return {label.format(**self.positions.loc[rank]): partial(opened, rank) for rank in self._clearest}

    def _more_tables(self) -> dict[str, pd.DataFrame]:
        bots = self.bots.assign(agreement=self.bots["agreement"].map("{:.0%}".format)).round(2)
        losses = [self._amount(Estimate(*row)) for row in self.positions[["loss", "low", "high"]].to_numpy()]
        positions = self.positions.drop(columns=["low", "high"]).assign(loss=losses)
        return {"Bots": bots.reset_index(), "Costliest positions": positions.reset_index()}

    def _readable(self) -> pd.DataFrame:
        rows = [
            (name, f"{offered:,}", f"{people:.0%}", format_interval(low, high, True), f"{bot:.0%}", verdict)
            for name, offered, people, low, high, bot, verdict in self.table.itertuples()
        ]
        return pd.DataFrame(rows, columns=["move", "offered", "people", "95% interval", "trained bot", "verdict"])

    def _chart(self) -> "Chart | None":
        from workbench.tools.judge.plot import uses_chart

        return uses_chart(self.table) if len(self.table) else None
