"""Who plays with whom, and who has won. A side is a team, or a seat that plays alone."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Sides:
    """Sides are counted from 0, in the order of their first seats. Arrays have a row a game."""

    teams: tuple[int, ...]
    """Each seat's team, by the game's own numbers."""
    for_score: bool = False
    has_goal: bool = False
    """There is one side, and the game says whether it won."""
    may_hide_teams: bool = False
    """The game has scores, and does not say whether some seats play together."""

    @cached_property
    def of_seat(self) -> tuple[int, ...]:
        order = list(dict.fromkeys(self.teams))
        return tuple(map(order.index, self.teams))

    @cached_property
    def members(self) -> list[list[int]]:
        return [[seat for seat, each in enumerate(self.teams) if each == team] for team in dict.fromkeys(self.teams)]

    @property
    def seats(self) -> int:
        return len(self.teams)

    @property
    def count(self) -> int:
        return len(self.members)

    @property
    def has_teams(self) -> bool:
        return self.count < self.seats

    @property
    def has_wins(self) -> bool:
        return self.count > 1 or self.has_goal

    @property
    def plays_to_win(self) -> bool:
        return self.has_wins and not self.for_score

    @property
    def even(self) -> float:
        """A side's fair share of the wins. With no rival there is none."""
        return 1 / self.count if self.count > 1 else math.nan

    @property
    def noun(self) -> str:
        return "team" if self.has_teams else "seat"

    def label(self, side: int) -> str:
        seat = self.members[side][0]
        return f"team {self.teams[seat]}" if self.has_teams else f"seat {seat}"

    def name(self, side: int) -> str:
        return f"{self.label(side)} ({_seats_named(self.members[side])})" if self.has_teams else self.label(side)

    def scores(self, of_seats: Floats) -> Floats:
        """A column a side. A team's score is its best seat's."""
        if not self.has_teams:
            return of_seats
        return np.stack([of_seats[:, seats].max(axis=1) for seats in self.members], axis=1)

    def wins(self, scores: Floats, beaten: NDArray[np.bool_]) -> Floats:
        """A column a side, from the seats' scores. The highest score wins, and sides that tie share the win."""
        if self.count == 1:
            return beaten[:, None].astype(float)
        scores = self.scores(scores)
        is_best = scores == scores.max(axis=1, keepdims=True)
        return is_best / is_best.sum(axis=1, keepdims=True)  # type: ignore[no-any-return]

    def by_seat(self, of_sides: NDArray[Any]) -> NDArray[Any]:
        """Each seat gets its side's column."""
        return of_sides[..., list(self.of_seat)] if self.has_teams else of_sides


@dataclass(frozen=True)
class Ties:
    """Seats that had the same score in every game, as partners do, though the game declares no team."""

    sides: Sides
    games: int
    is_level: bool
    """No score ever differed from any other, so these may as well be rivals who always draw."""

    def spoils(self, column: str) -> bool:
        """Whether it is a share of the win, which partners should not have had to divide."""
        return not self.is_level and column in (f"win_{seat}" for seat in range(self.sides.seats))

    def __str__(self) -> str:
        groups = [_seats_named(seats) for seats in self.sides.members if len(seats) > 1]
        first, others = groups[0].capitalize(), "".join(f", as did {group}" for group in groups[1:])
        rule = "0" if self.sides.count == 1 else f"{list(self.sides.of_seat)}[seat]"
        goal = ", and a `beat_game(self, spec, s)` that says whether they won" if self.sides.count == 1 else ""
        return (
            f"{first} had the same score in all {self.games:,} games{others}. No team is declared, so they count as "
            f"rivals who tie. If they play together, give the game `def team_of(self, spec, seat): return {rule}`"
            f"{goal}."
        )


_FEWEST_GAMES = 10  # chosen: rivals can tie a few times running
_FIRST_LOOK = 64


def ties_in(sides: Sides, columns: Mapping[str, NDArray[Any]]) -> Ties | None:
    """By the columns `score_N`. Seats that only ever lose together are not taken for partners."""
    if not sides.may_hide_teams or (games := len(columns["score_0"])) < _FEWEST_GAMES:
        return None
    scores = [columns[f"score_{seat}"] for seat in range(sides.seats)]

    def are_tied(one: int, other: int) -> bool:
        return all(np.array_equal(scores[one][:rows], scores[other][:rows]) for rows in (_FIRST_LOOK, games))

    firsts = [next((other for other in range(seat) if are_tied(seat, other)), seat) for seat in range(sides.seats)]
    if not any(first != seat and (scores[seat] == np.max(scores, axis=0)).any() for seat, first in enumerate(firsts)):
        return None
    return Ties(Sides(Sides(tuple(firsts)).of_seat, sides.for_score), games, not np.ptp(scores))


def _seats_named(seats: Sequence[int]) -> str:
    return f"seats {', '.join(map(str, seats[:-1]))} and {seats[-1]}" if len(seats) > 1 else f"seat {seats[0]}"
