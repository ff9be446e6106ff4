"""How players who know the odds would pick: the mix against which no option wins more than its fair share.

For two seats it comes from linear programming. With more, a numerical search finds one of perhaps several.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linprog, minimize
from scipy.special import factorial

from workbench.stats.estimates import Floats
from workbench.stats.moments import ALPHA
from workbench.tools.versus.standings import Standings

_SLACK = 1e-7
_UNSETTLED = 0.5  # chosen: a share of the mix whose range is wider is not shown as known


class Equilibrium(NamedTuple):
    """`low`, `high` and `is_unwise` allow for every table of odds that the games leave possible."""

    mix: Floats
    low: Floats
    high: Floats
    wins: Floats
    """Each option's share of wins against the mix, or its lead in a game that is played for its score."""
    is_unwise: NDArray[np.bool_]
    """It surely loses against every equilibrium, and so is in none."""
    is_found: bool

    @property
    def is_unsettled(self) -> NDArray[np.bool_]:
        return self.high - self.low > _UNSETTLED


@dataclass(frozen=True)
class Odds:
    """`shares` has a row an option and a column for each row of `fields`, which counts its opponents' picks."""

    shares: Floats
    fields: Floats

    @classmethod
    def of_pairs(cls, pairs: Floats) -> Self:
        each = np.eye(len(pairs))
        return cls(np.where(each, 0.5, np.nan_to_num(pairs, nan=0.5)), each)

    @property
    def even(self) -> float:
        return float(1 / (1 + self.fields[0].sum()))

    @property
    def is_linear(self) -> bool:
        return self.even == 0.5

    @cached_property
    def _weighted(self) -> Floats:
        """By the number of orders in which each field can be drawn."""
        orders = factorial(self.fields.sum(axis=1)) / factorial(self.fields).prod(axis=1)
        return (self.shares - self.even) * orders  # type: ignore[no-any-return]

    def gains(self, mix: Floats) -> Floats:
        """Each option's share of wins above even, when each opponent draws from `mix`."""
        return self._weighted @ (mix**self.fields).prod(axis=1)  # type: ignore[no-any-return]

    def gain(self, option: int, mix: Floats) -> float:
        return float(self.gains(mix)[option])


def equilibrium_of(standings: Standings) -> Equilibrium:
    odds, least, most = _odds_of(standings)
    mix = solve(odds, Odds.of_pairs(_as_shares(standings, standings.pairs.value)))
    # If the true odds lie between `least` and `most`, no option gains by `least` against a true equilibrium.
    possible, each = _Possible(least, mix), np.eye(len(mix))
    while unwise := [
        option
        for option in np.flatnonzero(possible.is_allowed & (mix == 0)).tolist()
        if possible.most(partial(most.gain, option)) < -_SLACK
    ]:
        possible.is_allowed[unwise] = False  # and what only preyed on them may follow
    low, high = np.round([[-possible.most((-alone).dot), possible.most(alone.dot)] for alone in each], 6).T
    gains = odds.gains(mix)
    is_found = bool(gains.max() < 100 * _SLACK)
    wins = gains * _unit(standings) if standings.for_score else odds.even + gains
    return Equilibrium(mix, low.clip(0, mix), high.clip(mix, 1), wins, ~possible.is_allowed, is_found)


def _unit(standings: Standings) -> float:
    """No lead is over half of it. The equilibrium is the same in any unit."""
    return 2 * (standings.games.most_score - standings.games.least_score) or 1.0


def _as_shares(standings: Standings, pairs: Floats) -> Floats:
    return np.clip(0.5 + pairs / _unit(standings), 0, 1) if standings.for_score else pairs


def _odds_of(standings: Standings) -> list[Odds]:
    """As measured, and the least and the most that all can be at once."""
    games, size = standings.games, standings.size
    if standings.seats == 2 or standings.for_score or not games.contest.is_complete:
        return [Odds.of_pairs(_as_shares(standings, pairs)) for pairs in standings.sure_pairs]
    fields, columns = np.unique(games.opponents, axis=0, return_inverse=True)
    found = []
    for values in standings.cells.estimate(ALPHA / len(columns)):
        shares = np.full((size, len(fields)), 1 / standings.seats)  # what is not played is an option against itself
        shares[games.entrant, columns] = values
        found.append(Odds(shares, fields))
    return found


def solve(odds: Odds, pairs: Odds) -> Floats:
    """For two seats, a linear programme. For more, the odds are a polynomial, and a search starts from `pairs`."""
    mix = _solved_for_two(pairs)
    if not odds.is_linear:
        for start in _starts(mix):
            if odds.gains(mix).max() <= _SLACK:
                break
            mix = min(mix, _least_beatable(odds, start), key=lambda each: odds.gains(each).max())
    mix = np.where(mix < _SLACK, 0, mix)
    return mix / mix.sum()  # type: ignore[no-any-return]


def _solved_for_two(odds: Odds) -> Floats:
    """Where there are several equilibria, as when two options are the same, it takes the most even."""
    size, gains = len(odds.shares), odds.shares - 0.5
    last, ones = np.eye(size + 1)[-1], np.ones((size, 1))
    adds_up = {"A_eq": [1 - last], "b_eq": [1]}
    mix = linprog(last, np.hstack([gains, -ones]), np.zeros(size), **adds_up).x[:-1]
    floors = np.hstack([-np.eye(size), ones])[gains @ mix > -_SLACK]
    limits = np.vstack([np.hstack([gains, 0 * ones]), floors])
    evener = linprog(-last, limits, np.zeros(len(limits)), **adds_up)
    return evener.x[:-1] if evener.success else mix  # type: ignore[no-any-return]


def _starts(first: Floats) -> list[Floats]:
    centre = np.full(len(first), 1 / len(first))
    return [first, centre, *(0.9 * np.eye(len(first)) + 0.1 * centre)]


def _least_beatable(odds: Odds, start: Floats) -> Floats:
    """The last unknown is the most that any option gains."""
    found = minimize(
        lambda x: x[-1],
        [*start, odds.gains(start).max()],
        method="SLSQP",
        bounds=[(0, 1)] * (len(start) + 1),
        constraints=[
            {"type": "eq", "fun": lambda x: x[:-1].sum() - 1},
            {"type": "ineq", "fun": lambda x: x[-1] - odds.gains(x[:-1])},
        ],
        tol=1e-12,
    )
    return found.x[:-1] / found.x[:-1].sum()  # type: ignore[no-any-return]


class _Possible:
    """The mixes against which no option gains, by the `least` odds. `known` is one of them."""

    def __init__(self, least: Odds, known: Floats) -> None:
        self._least, self._known, self._size = least, known, len(known)
        self.is_allowed = np.ones(len(known), bool)

    @property
    def _bounds(self) -> list[tuple[int, int]]:
        return [(0, int(is_allowed)) for is_allowed in self.is_allowed]

    def most(self, value: Callable[[Floats], float]) -> float:
        """Exact for two seats. For more, the best of searches from every corner."""
        mixes = [self._programmed(value)] if self._least.is_linear else self._searched(value)
        return max(value(mix) for mix in [self._known, *mixes])

    def _programmed(self, value: Callable[[Floats], float]) -> Floats:
        costs = [-value(alone) for alone in np.eye(self._size)]
        gains, ones = self._least.shares - 0.5, np.ones((1, self._size))
        found = linprog(costs, gains, np.zeros(self._size), ones, [1], self._bounds)
        return found.x if found.success else self._known

    def _searched(self, value: Callable[[Floats], float]) -> list[Floats]:
        limits = [
            {"type": "eq", "fun": lambda mix: mix.sum() - 1},
            {"type": "ineq", "fun": lambda mix: -self._least.gains(mix)},
        ]
        ends = [
            minimize(lambda mix: -value(mix), start, method="SLSQP", bounds=self._bounds, constraints=limits).x
            for start in _starts(self._known)
        ]
        return [mix for mix in ends if abs(mix.sum() - 1) < 1e-5 and self._least.gains(mix).max() < 1e-5]
