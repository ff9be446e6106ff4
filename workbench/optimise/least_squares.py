"""The search for the least sum of squared residuals, and for each parameter's profile interval around it."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np

from workbench.optimise.halving import INVALID
from workbench.optimise.search import Search
from workbench.optimise.space import Floats, Setting, Space
from workbench.optimise.surrogate import Surrogate

# All chosen.
_ALL_TRIED = 40
_MOST_ROUNDS, _CALM_ROUNDS, _CALM_GAIN = 25, 2, 0.2
_AIM = 0.98  # of the allowance, since the surrogate is only near the truth
RESOLUTION = 0.04
"""A profile ends when no interval would widen by this share."""


class LeastSquares(Search):
    """The objective has one rung, and its one sample is minus the sum of squares."""

    race_size, guided_races = 1, 4

    @staticmethod
    def budget(space: Space, trials: int) -> int:
        """For `run`. The profile improves on its best setting too."""
        return trials + 6 * len(space.paths)

    @property
    def squares(self) -> dict[Setting, float]:
        """The sum for each valid setting tried."""
        scores = ((setting, self.halving.latest(setting).score) for setting in self.halving.tried)
        return {setting: score[2] for setting, score in scores if score[0] < INVALID}

    def inside(self, allowance: float) -> list[Setting]:
        """The settings whose sum is within `allowance` of the least, best first."""
        squares = self.squares
        limit = min(squares.values()) + allowance
        return sorted((setting for setting in squares if squares[setting] <= limit), key=squares.__getitem__)

    def profile(self, allowance: float) -> None:
        """Until the least sum has stopped falling, and the surrogate sees little room beyond the intervals' ends."""
        calm = 0
        for _ in range(_MOST_ROUNDS):
            least, inside = min(self.squares.values()), self.inside(allowance)
            outward = list(self._outward_probes(inside, least + _AIM * allowance))
            self.halving.evaluate([*outward, *self._inner_probes(inside)], 0)
            before, reached = (np.ptp(np.array(each, float), axis=0) for each in (inside, inside + outward))
            reached = np.maximum(reached, np.ptp(np.array(self.inside(allowance), float), axis=0))
            has_fallen = least - min(self.squares.values()) > _CALM_GAIN + 0.02 * least
            if (calm := 0 if has_fallen or (reached > (1 + RESOLUTION) * before).any() else calm + 1) == _CALM_ROUNDS:
                break
        self.settled = calm >= _CALM_ROUNDS

    def _tips(self, inside: list[Setting]) -> Iterator[tuple[int, int, Setting]]:
        """For each parameter and direction, the setting that is furthest out, unless it is at the end of the range."""
        for axis, sign in product(range(len(inside[0])), (-1, 1)):
            tip = inside[np.argmax([sign * setting[axis] for setting in inside])]
            if self.space.moved(tip, ((axis, sign),), 1) != tip:
                yield axis, sign, tip

    def _outward_probes(self, inside: list[Setting], limit: float) -> Iterator[Setting]:
        for axis, sign, tip in self._tips(inside):
            outward = partial(self._outward, axis, sign, limit)
            yield from Surrogate(self.space, self.halving, tip).proposals(outward, 1, self._generator)

    def _inner_probes(self, inside: list[Setting]) -> Iterator[Setting]:
        """For a lower sum, and around each tip along the ridge on which parameters make up for each other."""
        space, offsets = self.space, np.subtract(inside, inside[0], dtype=float)
        spread = offsets.T @ offsets / len(inside)
        yield from Surrogate(space, self.halving, inside[0]).proposals(self._loss, 1, self._generator)
        for axis, sign, tip in self._tips(inside):
            onward = sign * spread[axis] / math.sqrt(spread[axis, axis] or 1)
            yield space.rounded(tip + self._generator.uniform(-1, 1) * onward, tip)
            yield from [space.moved(tip, ((axis, sign),), 0)] if space.whole[axis] else []

    def _outward(self, axis: int, sign: int, limit: float, values: Floats, means: Floats, residuals: Floats) -> Floats:
        """Least for the setting that is furthest out while within `limit`."""
        squares = self._loss(values, means, residuals)
        place = (values[:, axis] - self.space.start[axis]) / self.space.reach[axis]
        return np.where(squares <= limit, 1e-6 * squares / limit - sign * place, 2 + squares)

    def _starts(self) -> list[Setting]:
        drawn = self.space.every(_ALL_TRIED) or self.space.spread(self.trials)
        return self.halving.best([self.space.start, *drawn], 1)

    def _loss(self, values: Floats, means: Floats, residuals: Floats) -> Floats:
        return np.asarray(np.square(residuals).sum(axis=1))
