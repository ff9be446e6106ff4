"""Which bot is the strongest, and by how much?"""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from workbench.game.bot import WantedBot
from workbench.game.contests import bots_contest
from workbench.run import Workers
from workbench.spec.model import Spec
from workbench.spec.seeds import WantedSeeds
from workbench.tools.common.number_format import WHOLE, format_interval, format_value
from workbench.tools.history.recording import logged
from workbench.tools.versus.ratings import expected_shares, ratings_of
from workbench.tools.versus.result import ContestResult, played
from workbench.tools.versus.standings import Standings

if TYPE_CHECKING:
    from workbench.widgets.charts import Chart

_MISFIT = 0.03  # chosen: how far beyond its interval a pair's share must lie from what the ratings expect


@logged
def tournament(
    spec: Spec,
    bots: Iterable[WantedBot] | Mapping[str, WantedBot],
    seeds: WantedSeeds = None,
    *,
    workers: Workers = None,
) -> "Tournament":
    """Play every bot against every other, in every seat, on the same seeds. A dict names bots of your own."""
    return played(Tournament, "tournament", bots_contest(spec, bots), seeds, workers)


class Tournament(ContestResult):
    """`table` has a row a bot: its share of wins, and its rating in Elo points above the first bot.

    In a game that is played for its score, the rating is the lead to expect over the first bot.
    """

    def __init__(self, standings: Standings) -> None:
        self._ratings = ratings = ratings_of(standings)
        more = {"rating": ratings.value, "rating_low": ratings.low, "rating_high": ratings.high}
        super().__init__(standings, pd.Index(standings.games.contest.names, name="bot"), more)
        self.notes[:0] = self._rating_notes()

    def _verdict(self) -> str:
        standings, leader = self._standings, int(self._order[0])
        circle = [self._circle_text()] if standings.circle else []
        if (champion := standings.champion) is not None:
            return " ".join([self._champion_text(champion, "the strongest"), *circle])
        most = f"{self._names[leader]} {self._verb} the most: {self._win_text(leader)}."
        unbeaten = [place for place in self._order if not standings.beats[:, place].any()]
        if not unbeaten:
            return " ".join([*circle, "No bot is the strongest."])
        if len(unbeaten) > 1:
            best = "stronger" if len(unbeaten) == 2 else "the strongest"
            return " ".join([f"Cannot tell which of {self._named(unbeaten)} is {best}. {most}", *circle])
        rivals = [place for place in self._order if place != unbeaten[0] and not standings.beats[unbeaten[0], place]]
        return " ".join([f"Cannot tell whether {self._named(unbeaten)} beats {self._named(rivals)}. {most}", *circle])

    def _rating_notes(self) -> list[str]:
        ratings, expected, notes = self._ratings, expected_shares(self._ratings.value), []
        is_left_out = np.eye(len(self._names), dtype=bool) | self._standings.for_score
        misfits = np.where(is_left_out, 0, self._standings.sure_pairs.low - expected)
        one, other = map(int, np.unravel_index(misfits.argmax(), misfits.shape))
        if self._standings.circle:
            notes.append("One rating a bot cannot describe a circle, so go by the pairs.")
        elif misfits[one, other] > _MISFIT:
            notes.append(
                f"The ratings fit poorly, so go by the pairs: they give {self._names[one]} "
                f"{expected[one, other]:.0%} against {self._names[other]}, where it has "
                f"{self._pair_text(one, other)}."
            )
        if unbounded := np.flatnonzero(np.isinf(ratings.high - ratings.low)).tolist():
            notes.append(
                f"These games are too few or too one-sided to say how far from {self._names[0]} to rate "
                f"{self._named(unbounded)}. Go by the interval."
            )
        return notes

    def _readable(self) -> pd.DataFrame:
        rows = np.transpose(self._ratings).tolist()
        values = [format_value(round(value), signed=True, error=WHOLE) for value, _, _ in rows]
        ranges = [format_interval(*np.round([low, high]), least_error=WHOLE) for _, low, high in rows]
        if self._standings.for_score:
            values = [format_value(value, signed=True, error=(high - low) / 2) for value, low, high in rows]
            ranges = [format_interval(low, high) for _, low, high in rows]
        return self._shown({"rating": values, "its 95% interval": ["the reference", *ranges[1:]]})

    def _chart(self) -> "Chart":
        from workbench.tools.versus import plots

        figure, beside = plots.pairs(self._standings, self._order)
        plots.ratings(beside, self._ratings, self._names[0], self._order, self._standings.for_score)
        return figure
