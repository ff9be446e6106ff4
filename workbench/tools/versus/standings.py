"""A contest's shares of wins and mean scores, with intervals that count seeds and not games."""

from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from workbench.stats.estimates import Estimate, Floats, Ratio
from workbench.stats.moments import ALPHA
from workbench.tools.versus.games import ContestGames


class Standings:
    """`wins` is by entrant, `pairs` by entrant and opponent, and `cells` by cell.

    `ranked` and `ranked_seats` are the wins or, in a game that is played for its score, the mean scores. In such a game
    `pairs` is the row's lead over the column. `level` is what an even pair has.
    """

    def __init__(self, games: ContestGames) -> None:
        self.games, self.size, self.seats = games, len(games.contest.entrants), games.contest.seats
        wins, counts = games.wins, np.outer(games.sizes, games.per_seed).astype(float)
        own = [games.entrant == entrant for entrant in range(self.size)]
        ratio = partial(Ratio, seeds=games.done, trainings=games.trainings)
        self.cells = ratio(wins, counts)

        def by_entrant(sums: Floats) -> Floats:
            return np.stack([sums[:, cells].sum(axis=1) for cells in own], axis=1)

        def by_pair(sums: Floats) -> Floats:
            """A game counts against each opponent at the table. So one who holds two seats gains nothing by it."""
            against = np.stack([sums[:, cells] @ games.opponents[cells] for cells in own], axis=1)
            return np.where(np.eye(self.size), 0, against)

        self.ranked = self.wins = ratio(by_entrant(wins), by_entrant(counts))
        played = np.outer(games.sizes, [len(games.contest.seatings)] * self.seats).astype(float)
        self.ranked_seats = self.by_seat = ratio(games.seat_wins, played)
        beaten, self.for_score = by_pair(wins), games.contest.sides.for_score
        self.pairs, self.level = ratio(beaten, beaten + beaten.transpose(0, 2, 1)), 0.5
        if self.for_score:
            scored, reach = by_pair(games.scores), games.most_score - games.least_score
            self.ranked = ratio(by_entrant(games.scores), by_entrant(counts), reach=reach)
            self.ranked_seats = ratio(games.seat_scores, played, reach=reach)
            self.pairs, self.level = ratio(scored - scored.transpose(0, 2, 1), by_pair(counts), reach=reach), 0.0

    @property
    def pair_count(self) -> int:
        return self.size * (self.size - 1) // 2

    @cached_property
    def sure_pairs(self) -> Estimate:
        """Intervals that hold for all pairs at once."""
        return self.pairs.estimate(ALPHA / self.pair_count)

    @cached_property
    def beats(self) -> NDArray[np.bool_]:
        """Whether the row clearly beats the column."""
        return self.sure_pairs.low > self.level  # type: ignore[no-any-return]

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
