"""What a tournament and a table of matchups share: the pairs, the games to watch, and their sentences."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pandas as pd

from workbench.base.errors import SpecError, unknown
from workbench.game.bot import seats_of
from workbench.game.contests import Contest, entrant_name
from workbench.run import Workers
from workbench.spec.seeds import WantedSeeds
from workbench.stats.estimates import Estimate, Floats, Ratio
from workbench.stats.moments import ALPHA
from workbench.tools.common.cautions import Method, no_verdict
from workbench.tools.common.interrupts import keeping
from workbench.tools.common.number_format import format_estimate, format_interval
from workbench.tools.common.phrases import counted, listed
from workbench.tools.common.provenance import check_rules
from workbench.tools.common.result import Result
from workbench.tools.versus.games import ContestGames, players_of, seeds_of
from workbench.tools.versus.standings import Standings
from workbench.widgets.progress import Progress

if TYPE_CHECKING:
    from workbench.widgets.board.notebook_play import ShownPlay

_SEAT_EDGE = 0.02  # chosen: a seat that surely wins this much over its share gets a note

Kind = TypeVar("Kind", bound="ContestResult")


def played(
    kind: Callable[[Standings], Kind],
    label: str,
    contest: Contest,
    seeds: WantedSeeds,
    workers: Workers,
    effort: float = 1,
) -> Kind:
    checked = seeds_of(contest, seeds)
    players = players_of(contest, checked, workers, are_options=label == "matchups", effort=effort)
    games = ContestGames(contest, checked, players)
    progress = Progress(label, len(checked) * len(contest.seatings), " games")
    with keeping(lambda: kind(Standings(games)) if games.done else None), progress:
        games.play(progress.advance)
    return kind(Standings(games))


class ContestResult(Result):
    """`pairs` is the row's share of wins against the column, from `pairs_low` to `pairs_high`.

    `circle` lists some that each clearly beat the next, as the last does the first. It is empty if there are none.
    `examples` has a game that each won against each other, for `watch`. `seats` has each seat's share of wins.
    In a game that is played for its score, `pairs` is the row's mean lead, and `table` and `seats` also have `score`.
    """

    def __init__(self, standings: Standings, index: pd.Index, more: dict[str, Floats]) -> None:
        games, self._standings, self._index = standings.games, standings, index
        self._names, self._ranked = games.contest.names, standings.ranked.estimate()
        self._sides, self._ties = games.contest.sides, games.ties
        self._order = np.argsort(-standings.ranked.value.round(12), kind="stable")
        self.pairs, self.pairs_low, self.pairs_high = (
            pd.DataFrame(np.where(np.eye(len(index)), standings.level, shares), index, index.rename("against"))
            for shares in standings.pairs.estimate()
        )
        by_side = self._columns(standings.by_seat, standings.ranked_seats)
        by_seat = {name: self._sides.by_seat(values) for name, values in by_side.items()}
        self.seats = pd.DataFrame(by_seat, pd.RangeIndex(self._sides.seats, name="seat"))
        self.circle = [index[each] for each in standings.circle]
        rows = [
            (index[winner], index[loser], seed, " vs ".join(self._names[each] for each in seating.entrants))
            for (winner, loser), (seed, seating) in sorted(games.examples.items())
        ]
        self.examples = pd.DataFrame(rows, columns=["winner", "loser", "seed", "seats"])
        table = pd.DataFrame(self._columns(standings.wins, standings.ranked) | more, index)
        super().__init__(table, [games.provenance()], self._cautions())

    def _columns(self, wins: Ratio, ranked: Ratio) -> dict[str, Floats]:
        found = dict(zip(("win", "low", "high"), wins.estimate(), strict=True))
        if self._standings.for_score:
            found |= zip(("score", "score_low", "score_high"), ranked.estimate(), strict=True)
        return found

    @property
    def finding(self) -> str:
        """Partners that the game does not declare have been seated against each other."""
        return no_verdict(self._ties) if self._ties and not self._ties.is_level else self._verdict()

    @abstractmethod
    def _verdict(self) -> str: ...

    def watch(self, winner: Any, loser: Any) -> "ShownPlay":
        """A game that `winner` won against `loser`, at its opening and ready to step through."""
        from workbench.widgets.board.notebook_play import ShownPlay

        pair = self._place(winner), self._place(loser)
        if pair not in (examples := self._standings.games.examples):
            raise SpecError(f"{self._names[pair[0]]} won none of these games outright against {self._names[pair[1]]}")
        seed, seating = examples[pair]
        check_rules(seating.spec, self.provenance[0].rules, "result")
        bot = self._standings.games.players.bot_for(seating.spec, seating.bot, seed)
        return ShownPlay(seating.spec, seed).follow(bot)

    def _place(self, entrant: Any) -> int:
        name = entrant.__name__ if callable(entrant) and hasattr(entrant, "__name__") else entrant_name(entrant)
        if name not in self._names:
            raise SpecError(unknown(str(self._index.name), name, self._names))
        return self._names.index(name)

    def _cautions(self) -> list[str]:
        standings, games, sides = self._standings, self._standings.games, self._sides
        notes = [str(self._ties)] if self._ties and self._ties.is_level else []
        if games.done > 1 and not (games.varies or standings.for_score):
            notes.append(
                "The seed never changed who won. If neither the game nor its bots use chance, these are the same few "
                "games over and over, and more seeds add nothing."
            )
        if sides.has_teams:
            notes.append(Method(f"Each {self._index.name} takes all the seats of a team."))
        notes += self._seat_edge()
        if standings.seats > 2 and not standings.for_score:
            notes.append(
                Method(
                    f"With {standings.seats} {sides.noun}s, an even share of the wins is {self._even}. "
                    "A pair's share counts only the wins of those two, at the tables where both sat."
                )
            )
        return notes

    def _seat_edge(self) -> list[str]:
        standings, by_side = self._standings, self._standings.ranked_seats
        best = int(by_side.value.argmax())
        edge = 0 if standings.for_score else _SEAT_EDGE
        if not by_side.estimate(ALPHA / standings.seats).low[best] > by_side.value.mean() + edge:
            return []
        is_one_bot = all(len(seats_of(each.bot)) == 1 for each in standings.games.contest.seatings)
        name, value = self._sides.name(best), self._text(by_side.estimate().at(best))
        cause = name.capitalize() if is_one_bot or self._index.name == "bot" else f"The bot in {name}"
        result = f"has the best mean score, {value}" if standings.for_score else f"wins {value} of all these games"
        return [Method(f"{cause} {result}. Every {self._index.name} sits there equally often.")]

    def _text(self, found: Estimate) -> str:
        return format_estimate(found, not self._standings.for_score, with_interval=False)

    @property
    def _verb(self) -> str:
        return "scores" if self._standings.for_score else "wins"

    @property
    def _even(self) -> str:
        return f"{100 / self._standings.seats:.3g}%"

    def _named(self, places: Sequence[int]) -> str:
        return listed(self._names[place] for place in places)

    def _win_text(self, place: int) -> str:
        found, is_share = self._ranked.at(place), not self._standings.for_score
        unit = "of its games" if is_share else "a game"
        return f"{self._text(found)} {unit} ({format_interval(found.low, found.high, is_share)})"

    def _champion_text(self, place: int, verdict: str) -> str:
        others = f"every other {self._index.name}" if len(self._names) > 2 else self._names[1 - place]
        even = f", where {self._even} is even" if self._standings.seats > 2 and not self._standings.for_score else ""
        return f"{self._names[place]} is {verdict}: it beats {others}, and {self._verb} {self._win_text(place)}{even}."

    def _pair_text(self, one: int, other: int) -> str:
        text = self._text(self._standings.pairs.estimate().at((one, other)))
        return f"by {text} a game" if self._standings.for_score else text

    def _circle_text(self) -> str:
        circle = self._standings.circle
        steps = [
            f"{self._names[one]} beats {self._names[other]} ({self._pair_text(one, other)})"
            for one, other in zip(circle, [*circle[1:], circle[0]], strict=True)
        ]
        return f"Strength is circular: {listed(steps, len(steps))}."

    def _shown(self, more: dict[str, list[str]]) -> pd.DataFrame:
        rows, is_share = list(map(self._ranked.at, range(len(self._names)))), not self._standings.for_score
        columns = {
            self._index.name: self._names,
            "wins" if is_share else "mean score": list(map(self._text, rows)),
            "95% interval": [format_interval(low, high, is_share) for _, low, high in rows],
        }
        return pd.DataFrame(columns | more).iloc[self._order]

    def _sources(self) -> list[str]:
        games = self._standings.games
        seatings = len(games.contest.seatings)
        total = f"{counted(games.done * seatings, 'game')}: each seed in {seatings:,} seatings."
        return [*super()._sources(), f"{total} .examples has seeds to replay, and .watch(winner, loser) opens one"]
