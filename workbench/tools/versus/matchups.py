"""Which faction, deck or character is too strong, and which should no one pick?"""

import math
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from workbench.game.bot import WantedBot
from workbench.game.contests import entrant_name, options_contest
from workbench.run import Workers
from workbench.spec.model import Spec
from workbench.spec.seeds import WantedSeeds
from workbench.stats.moments import ALPHA
from workbench.tools.common.cautions import Method
from workbench.tools.common.number_format import format_interval
from workbench.tools.common.phrases import listed
from workbench.tools.common.players import usual_bot
from workbench.tools.common.result import Games
from workbench.tools.common.who_played import played_by
from workbench.tools.history.recording import logged
from workbench.tools.versus.result import ContestResult, played
from workbench.tools.versus.standings import Standings

if TYPE_CHECKING:
    from workbench.game.play import Play
    from workbench.widgets.charts import Chart

_MOST_WATCHED = 3
_CLOSE = 0.55  # chosen: the most that the favourite wins of a close matchup


@logged
def matchups(
    spec: Spec,
    paths: Iterable[str],
    options: Iterable[Any] | str,
    seeds: WantedSeeds = None,
    bot: WantedBot | None = None,
    *,
    effort: float = 1,
    workers: Workers = None,
) -> "Matchups":
    """Play each option against each other, in every seat, on the same seeds.

    `paths` names one parameter a seat, or a team. `options` lists their values, or names a table whose ids they are.
    With no `bot`, and none of the game's own, bots are trained for each seating. `effort` multiplies that work.
    """
    contest = options_contest(spec, paths, options, usual_bot(bot, spec))
    return played(Matchups, "matchups", contest, seeds, workers, effort)


class Matchups(ContestResult):
    """`table` has a row an option: its share of wins, and `mix`, how often players who know the odds would pick it.

    `never_pick` lists the options that are surely in no equilibrium. `dominant` is the one that is left, if it also
    clearly beats every other, or else None.
    """

    def __init__(self, standings: Standings) -> None:
        from workbench.tools.versus.equilibrium import equilibrium_of

        self._found = found = equilibrium_of(standings)
        index = pd.Index(list(standings.games.contest.entrants), name="option", tupleize_cols=False)
        more = {"mix": found.mix, "mix_low": found.low, "mix_high": found.high, "against_mix": found.wins}
        # At a larger table the strongest option can still suffer from company, and leave room for others.
        is_dominant = standings.champion is not None and found.is_unwise.sum() == standings.size - 1
        self.dominant = index[standings.champion] if is_dominant else None
        self.never_pick = index[found.is_unwise].tolist()
        super().__init__(standings, index, more)
        self.notes[:0] = self._mix_notes()
        if not self._ties:
            self.tone = "fine" if self._is_close else "problem" if self.never_pick else ""

    @property
    def _is_close(self) -> bool:
        """Enough seeds find an edge in any game, and a slight one must not read as a flaw."""
        return float(self.pairs_high.max(axis=None)) <= _CLOSE and not self._standings.for_score

    def _games(self) -> Games:
        """Each option that no one should pick, as it loses to the one that does best against it."""

        def game(winner: Any, loser: Any) -> tuple["Play", str]:
            return (play := self.watch(winner, loser)), f"Seed {play.seed}: {entrant_name(winner)} wins."

        losers = self.never_pick if self.tone == "problem" else []
        pairs = [(self.pairs.index[self.pairs.to_numpy()[:, self._place(each)].argmax()], each) for each in losers]
        return {f"{entrant_name(a)} beat {entrant_name(b)}": partial(game, a, b) for a, b in pairs[:_MOST_WATCHED]}

    def _verdict(self) -> str:
        standings = self._standings
        sentences = [self._circle_text()] if standings.circle else []
        if is_close := self._is_close:
            most = float(self.pairs_high.max(axis=None))
            sentences = [f"Every matchup is close: no option wins over {math.ceil(100 * most)}% against another."]
        if (champion := standings.champion) is not None:
            verdict = "slightly ahead" if is_close else "the strongest" if self.dominant is None else "dominant"
            sentences.insert(int(is_close), self._champion_text(champion, verdict))
        elif not sentences:
            sentences.append(self._spread_text())
        sentences += self._unwise_text("Strictly, no one" if is_close else "No one")
        _, spec, bot = standings.games.contest.seatings[0]
        return " ".join([*sentences, played_by(spec, bot)]).rstrip()

    def _unwise_text(self, no_one: str) -> list[str]:
        if not (unwise := [place for place in self._order if self._found.is_unwise[place]]):
            return []
        names = " or ".join(self._named(unwise).rsplit(" and ", 1))
        who = "it" if len(unwise) == 1 else "the best of them"
        best, for_score = self._found.wins[unwise].max(), self._standings.for_score
        text = self._text(self._ranked.at(unwise[0])._replace(value=-best if for_score else best))
        result = f"trails by {text} a game" if for_score else f"wins {text}"
        return [f"{no_one} who plays to win should pick {names}: against the best mix, {who} {result}."]

    def _spread_text(self) -> str:
        standings, even = self._standings, self._standings.ranked_seats.value.mean()
        _, low, high = standings.ranked.estimate(ALPHA / standings.size)
        parts = [
            f"{self._names[place]} {self._verb} {self._win_text(place)}"
            for place, is_clear in ((self._order[0], low > even), (self._order[-1], high < even))
            if is_clear[place]
        ]
        if parts:
            return f"No option clearly beats every other, but {listed(parts)}."
        if standings.beats.any():
            margins = np.where(standings.beats, standings.pairs.value, 0)
            one, other = map(int, np.unravel_index(margins.argmax(), margins.shape))
            pair = f"{self._names[one]} beats {self._names[other]} ({self._pair_text(one, other)})"
            return f"No option clearly beats every other, but {pair}."
        least, most = self._ranked.low.min(), self._ranked.high.max()
        if standings.for_score:
            return f"Cannot tell the options apart: each scores {format_interval(least, most)} a game."
        return f"Cannot tell the options apart: each wins between {least:.0%} and {most:.0%} of its games."

    def _mix_notes(self) -> list[str]:
        standings, found, notes = self._standings, self._found, []
        if not found.is_found:
            notes.append("No exact equilibrium was found. The mix is the least beatable one that was.")
        if standings.seats > 2 and standings.for_score:
            notes.append(Method("The mix is that of the pairs' leads, as if one on one."))
        elif standings.seats > 2 and not standings.games.contest.is_complete:
            notes.append(
                Method("The spec lets no two seats pick the same, so the mix is that of the pairs, as if one on one.")
            )
        if found.is_unsettled.any():
            notes.append("The mix is unsettled: where options are close, a point or two moves it far. Go by its range.")
        return notes

    def _readable(self) -> pd.DataFrame:
        found = self._found
        ranges = [
            "never" if is_unwise else f"{low:.0%} to {high:.0%}"
            for low, high, is_unwise in zip(found.low, found.high, found.is_unwise, strict=True)
        ]
        shares = np.where(found.is_unsettled, "cannot tell", [f"{share:.0%}" for share in found.mix]).tolist()
        return self._shown({"best mix": shares, "could be": ranges})

    def _chart(self) -> "Chart":
        from workbench.tools.versus import plots

        figure, beside = plots.pairs(self._standings, self._order)
        plots.mix(beside, self._found, self._order)
        return figure
