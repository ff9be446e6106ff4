"""A quick stand-in for the objective: cubic radial basis functions, with a linear trend, through measured settings.

Results need not be smooth in the parameters, so it only says what to measure next.
"""

from collections.abc import Callable

import numpy as np

from workbench.optimise.halving import Evaluation, SuccessiveHalving
from workbench.optimise.space import Floats, Setting, Space

Loss = Callable[[Floats, Floats, Floats], Floats]
"""From rows of parameters' values, with their predicted means and residuals. Lower is better."""

# All chosen. A setting that was measured in full is followed more closely than one that was dropped.
_FEWEST_POINTS, _POINTS_A_PARAMETER, _MOST_POINTS = 30, 10, 200
_SMOOTHING_IN_FULL, _SMOOTHING_IF_DROPPED = 1e-4, 1e-1
_DRAWN, _KEPT, _MOST_GENERATIONS = 128, 20, 32


class Surrogate:
    """It is fitted to the settings nearest to `here`: to their differences from it on the same samples."""

    def __init__(self, space: Space, halving: SuccessiveHalving, here: Setting) -> None:
        self._space, self._here, self._centre = space, here, np.array(here, float)
        tried, self._level = list(halving.tried), _row(halving.latest(here))
        offsets = np.array(tried, float) - self._centre
        nearest = np.argsort(np.square(offsets / np.maximum(space.reach, 1e-300)).sum(axis=1), kind="stable")
        gaps, smoothing = {}, []
        for index in nearest[: min(_FEWEST_POINTS + _POINTS_A_PARAMETER * len(here), _MOST_POINTS)]:
            rung = min(halving.tried[tried[index]], halving.tried[here])
            theirs, ours = _row(halving[tried[index], rung]), _row(halving[here, rung])
            if len(theirs) == len(ours) == len(self._level) and np.isfinite([theirs, ours]).all():
                gaps[index] = theirs - ours
                smoothing.append(_SMOOTHING_IN_FULL if rung >= halving.last else _SMOOTHING_IF_DROPPED)
        offsets = offsets[list(gaps)]
        usual = zip(np.abs(offsets).T, space.reach, strict=True)
        self._scale = np.array([np.median(each[each > 0]) if each.any() else reach / 4 or 1 for each, reach in usual])
        self._points = offsets / self._scale
        # The last block keeps a slope that no setting shows at 0.
        basis, extra = self._basis(self._points), 1 + len(here)
        system = np.vstack([basis, np.hstack([basis[:, -extra:].T, np.zeros((extra, extra))])])
        known = np.vstack([*gaps.values(), np.zeros((extra, len(self._level)))])
        self._weights = np.linalg.solve(system + np.diag([*smoothing, *[-1e-6] * extra]), known)
        # Predictions are rounded, so that ties are ties on every machine.
        self._grain = 1e-6 * np.abs(known).max(axis=0) + 1e-300

    def _basis(self, points: Floats) -> Floats:
        squares = np.square(points).sum(axis=1)[:, None] + np.square(self._points).sum(axis=1)
        squares = np.abs(squares - 2 * points @ self._points.T)
        return np.column_stack([squares * np.sqrt(squares), np.ones(len(points)), points])

    def losses(self, loss: Loss, values: Floats) -> Floats:
        gaps = self._basis((values - self._centre) / self._scale) @ self._weights
        rows = np.nan_to_num(self._level) + np.round(gaps / self._grain) * self._grain
        return loss(values, rows[:, 0], rows[:, 1:])

    def proposals(self, loss: Loss, count: int, generator: np.random.Generator) -> list[Setting]:
        """Up to `count` settings that should beat `here`, best first. They are found by differential evolution."""
        space, kept, shape = self._space, self._centre[None], (_DRAWN, len(self._centre))
        to_beat, measured = self.losses(loss, kept)[0], np.vstack([kept, self._centre + self._points * self._scale])
        for generation in range(min(1 + 3 * shape[1], _MOST_GENERATIONS)):
            # Differences between measured settings follow a ridge that the kept ones are too close together to show.
            parents, pool = kept[generator.integers(len(kept), size=_DRAWN)], kept if generation % 3 else measured
            first, second = pool[generator.integers(len(pool), size=(2, _DRAWN))]
            sizes, shares, kinds = generator.random((3, _DRAWN, 1))
            # Half are mutations of some parameters, of any size, and a few of those go back to where they started.
            chances, mutated = generator.random(shape), self._scale * 8 * 1e-3**sizes * generator.normal(size=shape)
            mutated = np.where(chances < 0.1 * shares, space.start, parents + mutated * (chances < shares))
            drawn = np.where(kinds < 0.5, mutated, kept[0] + (0.3 + sizes) * (first - second))
            drawn = np.vstack([kept, space.allowed(drawn, generator)])
            losses, order = np.unique(self.losses(loss, drawn), return_index=True)
            kept = drawn[order[:_KEPT]]
        return [space.rounded(values, self._here) for values in kept[losses[:_KEPT] < to_beat][:count]]


def _row(evaluation: Evaluation) -> Floats:
    return np.array([evaluation.mean, *evaluation.feasibility.residuals])
