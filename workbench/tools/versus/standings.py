"""A contest's shares of wins and mean scores, with intervals that count seeds and not games."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from workbench.stats.moments import ALPHA, critical_value
from workbench.tools.versus.tally import Floats, Tally


@dataclass(frozen=True)
class Shares:
    """`parts` of `wholes`. The first axis of both is groups of seeds, and there are `seeds` in all."""

    parts: Floats
    wholes: Floats
    seeds: int

    @cached_property
    def value(self) -> Floats:
        """NaN where there is no whole."""
        with np.errstate(invalid="ignore"):
            return np.clip(self.parts.sum(axis=0) / self.wholes.sum(axis=0), 0, 1)  # type: ignore[no-any-return]

    def interval(self, alpha: float = ALPHA) -> tuple[Floats, Floats]:
        """Wilson's, for as many independent games as would vary this much from seed to seed.

        Seeds that agree do not rule out a rarer kind, so it also leaves room for one that they could have missed.
        """
        share, total, groups = np.nan_to_num(self.value, nan=0.5), self.wholes.sum(axis=0), len(self.parts)
        if groups < 2:
            return np.zeros_like(share), np.ones_like(share)
        counting = np.count_nonzero(self.wholes, axis=0)
        seeds = np.where(counting == groups, self.seeds, counting)
        with np.errstate(invalid="ignore", divide="ignore"):
            variance = ((self.parts - share * self.wholes) ** 2).sum(axis=0) / total**2 * groups / (groups - 1)
            spread = share * (1 - share)
            pull = critical_value(groups - 1, alpha) ** 2 * np.where(spread > 0, variance / spread, 0)
            unseen = 1 - (alpha / 2) ** (1 / seeds)
        middle, half = share + pull / 2, np.sqrt(pull * spread + pull**2 / 4)
        low = np.fmin((middle - half) / (1 + pull), share * (1 - unseen))
        high = np.fmax((middle + half) / (1 + pull), share + (1 - share) * unseen)
        return np.clip(low, 0, 1), np.clip(high, 0, 1)


@dataclass(frozen=True)
class Means(Shares):
    """Scores for each game played. `reach` is how far apart any two were."""

    reach: float

    @cached_property
    def value(self) -> Floats:
        with np.errstate(invalid="ignore"):
            return self.parts.sum(axis=0) / self.wholes.sum(axis=0)  # type: ignore[no-any-return]

    def interval(self, alpha: float = ALPHA) -> tuple[Floats, Floats]:
        """Student's. As with shares, it leaves room for a kind of seed too rare to have come up."""
        mean, groups = np.nan_to_num(self.value), len(self.parts)
        if groups < 2:
            return np.full_like(mean, -np.inf), np.full_like(mean, np.inf)
        with np.errstate(invalid="ignore"):
            variance = ((self.parts - mean * self.wholes) ** 2).sum(axis=0) / self.wholes.sum(axis=0) ** 2
        half = critical_value(groups - 1, alpha) * np.sqrt(variance * groups / (groups - 1))
        half = np.fmax(half, self.reach * (1 - (alpha / 2) ** (1 / self.seeds)))
        return mean - half, mean + half


class Standings:
    """`wins` is by entrant, `pairs` by entrant and opponent, and `cells` by the tally's cell.

    `ranked` and `ranked_seats` are the wins or, in a game that is played for its score, the mean scores. In such a game
    `pairs` is the row's lead over the column. `level` is what an even pair has.
    """

    def __init__(self, tally: Tally) -> None:
        self.tally, self.size, self.seats = tally, len(tally.contest.entrants), tally.contest.seats
        wins, games = tally.wins, np.outer(tally.sizes, tally.games).astype(float)
        own = [tally.entrant == entrant for entrant in range(self.size)]
        self.cells = Shares(wins, games, tally.done)

        def by_entrant(sums: Floats) -> Floats:
            return np.stack([sums[:, cells].sum(axis=1) for cells in own], axis=1)

        def by_pair(sums: Floats) -> Floats:
            """A game counts against each opponent at the table. So one who holds two seats gains nothing by it."""
            against = np.stack([sums[:, cells] @ tally.opponents[cells] for cells in own], axis=1)
            return np.where(np.eye(self.size), 0, against)

        self.ranked = self.wins = Shares(by_entrant(wins), by_entrant(games), tally.done)
        played = np.outer(tally.sizes, [len(tally.contest.seatings)] * self.seats).astype(float)
        self.ranked_seats = self.by_seat = Shares(tally.seat_wins, played, tally.done)
        beaten, self.for_score = by_pair(wins), tally.contest.sides.for_score
        self.pairs, self.level = Shares(beaten, beaten + beaten.transpose(0, 2, 1), tally.done), 0.5
        if self.for_score:
            scored, reach = by_pair(tally.scores), tally.most_score - tally.least_score
            self.ranked = Means(by_entrant(tally.scores), by_entrant(games), tally.done, reach)
            self.ranked_seats = Means(tally.seat_scores, played, tally.done, reach)
            self.pairs, self.level = Means(scored - scored.transpose(0, 2, 1), by_pair(games), tally.done, reach), 0.0

    @property
    def pair_count(self) -> int:
        return self.size * (self.size - 1) // 2

    @cached_property
    def sure_pairs(self) -> tuple[Floats, Floats]:
        """Intervals that hold for all pairs at once."""
        return self.pairs.interval(ALPHA / self.pair_count)

    @cached_property
    def beats(self) -> NDArray[np.bool_]:
        """Whether the row clearly beats the column."""
        return self.sure_pairs[0] > self.level

    @property
    def champion(self) -> int | None:
        """The entrant that clearly beats every other."""
        return next((row for row in range(self.size) if self.beats[row].sum() == self.size - 1), None)

    @cached_property
    def circle(self) -> list[int]:
        """The shortest list in which each clearly beats the next, and the last the first. It may be empty."""
        from scipy.sparse.csgraph import shortest_path

        steps, before = shortest_path(self.beats, unweighted=True, return_predecessors=True)
        lengths = np.where(self.beats.T, steps, np.inf)
        if np.isinf(lengths).all():
            return []
        first, last = np.unravel_index(lengths.argmin(), lengths.shape)
        path = [int(last)]
        while path[-1] != first:
            path.append(int(before[first, path[-1]]))
        return path[::-1]
