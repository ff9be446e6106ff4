"""What a tournament and a table of matchups share: the pairs, the games to watch, and their sentences."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pandas as pd

from workbench.core.batch import Workers
from workbench.core.bot import seats_of
from workbench.core.contests import Contest, entrant_name
from workbench.core.errors import SpecError, unknown
from workbench.core.seeds import WantedSeeds
from workbench.lab.interrupts import keeping
from workbench.lab.result import Result
from workbench.lab.statistics.moments import ALPHA
from workbench.lab.versus.standings import Standings
from workbench.lab.versus.tally import Floats, Tally, seeds_of
from workbench.lab.wording.number_format import format_interval, format_value
from workbench.lab.wording.phrases import counted, listed
from workbench.ui.progress import Progress

if TYPE_CHECKING:
    from workbench.ui.notebook_play import ShownPlay

_SEAT_EDGE = 0.02  # chosen: a seat that surely wins this much over its share gets a note

Kind = TypeVar("Kind", bound="Contested")


def played(
    kind: Callable[[Standings], Kind], label: str, contest: Contest, seeds: WantedSeeds, workers: Workers
) -> Kind:
    checked = seeds_of(contest, seeds)
    tally, progress = Tally(contest, checked), Progress(label, len(checked) * len(contest.seatings), " games")
    with keeping(lambda: kind(Standings(tally)) if tally.done else None), progress:
        tally.play(workers, progress.advance)
    return kind(Standings(tally))


def share_text(value: float, low: float, high: float) -> str:
    return format_value(value, True, error=(high - low) / 2)


class Contested(Result):
    """`pairs` is the row's share of wins against the column, from `pairs_low` to `pairs_high`.

    `circle` lists some that each clearly beat the next, as the last does the first. It is empty if there are none.
    `examples` has a game that each won against each other, for `watch`. `seats` has each seat's share of wins.
    """

    def __init__(self, standings: Standings, index: pd.Index, more: dict[str, Floats], notes: Sequence[str]) -> None:
        tally, self._standings, self._index = standings.tally, standings, index
        self._names = tally.contest.names
        win, (low, high) = standings.wins.value, standings.wins.interval()
        self._order = np.argsort(-win.round(12), kind="stable")
        self.pairs, self.pairs_low, self.pairs_high = (
            pd.DataFrame(np.where(np.eye(len(index)), 0.5, shares), index, index.rename("against"))
            for shares in (standings.pairs.value, *standings.pairs.interval())
        )
        by_seat = np.transpose([standings.by_seat.value, *standings.by_seat.interval()])
        self.seats = pd.DataFrame(by_seat, pd.RangeIndex(standings.seats, name="seat"), ["win", "low", "high"])
        self.circle = [index[each] for each in standings.circle]
        rows = [
            (index[winner], index[loser], seed, " vs ".join(self._names[each] for each in seating.entrants))
            for (winner, loser), (seed, seating) in sorted(tally.examples.items())
        ]
        self.examples = pd.DataFrame(rows, columns=["winner", "loser", "seed", "seats"])
        table = pd.DataFrame({"win": win, "low": low, "high": high} | more, index)
        super().__init__(table, [tally.provenance()], [*notes, *self._cautions()])

    def watch(self, winner: Any, loser: Any) -> "ShownPlay":
        """A game that `winner` won against `loser`, at its opening and ready to step through."""
        from workbench.ui.notebook_play import ShownPlay

        pair = self._place(winner), self._place(loser)
        if pair not in (examples := self._standings.tally.examples):
            raise SpecError(f"{self._names[pair[0]]} won none of these games outright against {self._names[pair[1]]}")
        seed, seating = examples[pair]
        return ShownPlay(seating.spec, seed).follow(seating.bot)

    def _place(self, entrant: Any) -> int:
        name = entrant.__name__ if callable(entrant) and hasattr(entrant, "__name__") else entrant_name(entrant)
        if name not in self._names:
            raise SpecError(unknown(str(self._index.name), name, self._names))
        return self._names.index(name)

    def _cautions(self) -> list[str]:
        tally, notes = self._standings.tally, []
        if tally.done > 1 and not tally.varies:
            notes.append(
                "The seed never changed who won. If neither the game nor its bots use chance, these are the same few "
                "games over and over, and more seeds add nothing."
            )
        seats, best = self._standings.seats, int(self.seats["win"].argmax())
        is_one_bot = all(len(seats_of(each.bot)) == 1 for each in tally.contest.seatings)
        if self._standings.by_seat.interval(ALPHA / seats)[0][best] > 1 / seats + _SEAT_EDGE:
            cause = "Seat" if is_one_bot or self._index.name == "bot" else "The bot in seat"
            notes.append(
                f"{cause} {best} wins {share_text(*self.seats.iloc[best])} of all these games. "
                f"Every {self._index.name} sits there equally often."
            )
        if seats > 2:
            notes.append(
                f"With {seats} seats, an even share of the wins is {self._even}. A pair's share counts "
                "only the wins of those two, at the tables where both sat."
            )
        return notes

    @property
    def _even(self) -> str:
        return f"{100 / self._standings.seats:.3g}%"

    def _named(self, places: Sequence[int]) -> str:
        return listed(self._names[place] for place in places)

    def _win_text(self, place: int) -> str:
        win, low, high = self.table.iloc[place][["win", "low", "high"]]
        return f"{share_text(win, low, high)} of its games ({format_interval(low, high, True)})"

    def _champion_text(self, place: int, verdict: str) -> str:
        others = f"every other {self._index.name}" if len(self._names) > 2 else self._names[1 - place]
        even = f", where {self._even} is even" if self._standings.seats > 2 else ""
        return f"{self._names[place]} is {verdict}: it beats {others}, and wins {self._win_text(place)}{even}."

    def _pair_text(self, one: int, other: int) -> str:
        return share_text(*(shares.iloc[one, other] for shares in (self.pairs, self.pairs_low, self.pairs_high)))

    def _circle_text(self) -> str:
        circle = self._standings.circle
        steps = [
            f"{self._names[one]} beats {self._names[other]} ({self._pair_text(one, other)})"
            for one, other in zip(circle, [*circle[1:], circle[0]], strict=True)
        ]
        return f"Strength is circular: {listed(steps, len(steps))}."

    def _shown(self, more: dict[str, list[str]]) -> pd.DataFrame:
        wins = self.table[["win", "low", "high"]].to_numpy().tolist()
        columns = {
            self._index.name: self._names,
            "wins": [share_text(*row) for row in wins],
            "95% interval": [format_interval(low, high, True) for _, low, high in wins],
        }
        return pd.DataFrame(columns | more).iloc[self._order]

    def _sources(self) -> list[str]:
        tally = self._standings.tally
        seatings = len(tally.contest.seatings)
        games = f"{counted(tally.done * seatings, 'game')}: each seed in {seatings:,} seatings."
        return [*super()._sources(), f"{games} .examples has seeds to replay, and .watch(winner, loser) opens one"]
