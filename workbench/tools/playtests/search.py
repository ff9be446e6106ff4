"""Finding the setting of least mismatch, and how far each parameter can go before the mismatch is clearly worse.

A game's results need not be smooth in its numbers, so only settings that were played count. The next ones come from a
smooth model of those, and from a scatter along the ridge on which two parameters may make up for each other.
"""

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from workbench.tools.common.ranges import Span
from workbench.tools.playtests.mismatch import Array, Forecast

Point = tuple[Any, ...]

# Chosen.
_ALL_TRIED = 40
_MOST_ROUNDS = 25
_CALM_ROUNDS = 2
_CALM_GAIN = 0.2
_SIFTED = 300
RESOLUTION = 0.04
"""The search ends when no end of an interval moves by this share of its width."""


class Search:
    """`play` gives each point's forecast, or None where the spec is not valid. Points are ranked against `seen`."""

    def __init__(
        self, spans: Sequence[Span], seen: Array, play: Callable[[list[Point]], Iterable[Forecast | None]]
    ) -> None:
        self._spans, self._seen, self._play = spans, seen, play
        self._low = np.array([span.low for span in spans], float)
        self._width = np.array([span.high - span.low for span in spans], float)
        self._step = np.array([span.whole for span in spans]) / self._width
        self._generator = np.random.default_rng(0)
        self._tried: set[Point] = set()
        self.forecasts: dict[Point, Forecast] = {}
        self.mismatches: dict[Point, float] = {}
        self.is_settled = False

    @property
    def best(self) -> Point:
        return min(self.mismatches, key=self.mismatches.__getitem__)

    def inside(self, allowance: float) -> list[Point]:
        limit = self.mismatches[self.best] + allowance
        return [point for point, mismatch in self.mismatches.items() if mismatch <= limit]

    def start(self) -> None:
        from scipy.stats import qmc

        count = len(self._spans)
        self.try_points([tuple(span.nearest(span.parameter.value) for span in self._spans)])
        if self._step.all() and np.prod(self._width + 1) <= _ALL_TRIED:
            self._try(itertools.product(*(np.linspace(0, 1, int(width) + 1) for width in self._width)))
        else:
            self._try([*qmc.Halton(count, scramble=False).random(12 * count), np.ones(count)])

    def refine(self, allowance: float) -> None:
        """Until the least mismatch, and the reach of the points within `allowance` of it, have stopped moving."""
        calm = 0
        for _ in range(_MOST_ROUNDS):
            least, ends = self.mismatches[self.best], self._ends(allowance)
            self._try(self._proposals(allowance))
            now = self._ends(allowance)
            moved = (np.abs(now - ends) > RESOLUTION * (now[1] - now[0])).any()
            calm = 0 if moved or least - self.mismatches[self.best] > _CALM_GAIN + 0.02 * least else calm + 1
            if calm == _CALM_ROUNDS:
                break
        self.is_settled = calm >= _CALM_ROUNDS

    def try_points(self, points: Iterable[Point]) -> None:
        new = [point for point in dict.fromkeys(points) if point not in self._tried]
        self._tried.update(new)
        for point, forecast in zip(new, self._play(new), strict=True):
            if forecast is not None:
                self.forecasts[point], self.mismatches[point] = forecast, float(forecast.mismatch(self._seen))

    def _try(self, places: Iterable[Any]) -> None:
        def setting(span: Span, value: float) -> Any:
            return span.nearest(round(float(value), 4 - math.floor(math.log10(span.high - span.low))))

        self.try_points(tuple(map(setting, self._spans, self._low + np.array(p) * self._width)) for p in places)

    def _places(self, points: Sequence[Point]) -> Array:
        """Each parameter from 0 to 1 over its range."""
        return np.asarray((np.array(points, float) - self._low) / self._width)

    def _ends(self, allowance: float) -> Array:
        places = self._places(self.inside(allowance))
        return np.array([places.min(axis=0), places.max(axis=0)])

    def _proposals(self, allowance: float) -> list[Array]:
        count, ranked = len(self._spans), sorted(self.mismatches, key=self.mismatches.__getitem__)
        places = self._places(ranked[: max(len(self.inside(2 * allowance)), 2 * count + 2)])
        best, inside = places[0], self._places(self.inside(allowance))
        spread = (places - best).T @ (places - best) / len(places) + np.diag(np.square(self._step / 2) + 1e-10)
        root = np.linalg.cholesky(spread)

        def scatter(centre: Array, size: float, many: int) -> Array:
            drawn = np.clip(centre + size * self._generator.normal(size=(many, count)) @ root.T, 0, 1)
            return np.where(self._step > 0, np.round(drawn * self._width) / self._width, drawn)

        def sift(start: Array, cost: Callable[[Array], Array]) -> Array:
            """The place of least cost near `start`. The model is quick, so it can try thousands."""
            for size in (1.5, 0.7, 0.3, 0.1, 0.03):
                drawn = np.vstack([start, scatter(start, size, _SIFTED)])
                start = drawn[np.argmin(cost(drawn))]
            return start

        predicted = self._model(ranked, root, allowance)
        found = [sift(best, predicted), *scatter(best, 1, count), *scatter(best, 0.3, count)]
        least = float(predicted(best[None])[0])
        for axis, sign in itertools.product(range(count), (-1, 1)):
            tip, step = inside[np.argmax(sign * inside[:, axis])], sign * self._step * (np.arange(count) == axis)
            found.append(best + step)
            if tip[axis] == (sign > 0):
                continue
            # The model is only near the truth, so aim a little short of its edge and a little past it.
            for share in self._generator.uniform((0.75, 0.95), (0.95, 1.25)):
                found.append(sift(tip, partial(_outward, predicted, axis, sign, least + share * allowance)))
            onward = sign * spread[axis] / math.sqrt(spread[axis, axis])
            found += [tip + step, tip + self._generator.uniform(0.1, 1.5) * onward]
        return found

    def _model(self, ranked: Sequence[Point], root: Array, allowance: float) -> Callable[[Array], Array]:
        """A guess at the mismatch of any place: each figure's error as a quadratic through the better points."""
        best, count = self._places(ranked[:1])[0], len(self._spans)
        first, second = np.triu_indices(count)
        scaling = np.linalg.inv(root).T

        def terms(places: Array) -> Array:
            offsets = (places - best) @ scaling
            return np.column_stack([np.ones(len(places)), offsets, offsets[:, first] * offsets[:, second]])

        gaps = np.array([self.mismatches[point] for point in ranked]) - self.mismatches[ranked[0]]
        usual = max(allowance, gaps[: 2 * count + 2][-1])
        weights = (1 / (1 + (gaps / usual / 2) ** 2))[:, None]
        known = weights * terms(self._places(ranked))
        errors = weights * np.array([self.forecasts[point].errors(self._seen) for point in ranked])
        # With few points, it leans toward straight lines.
        damping = np.diag([1e-9] * (1 + count) + [0.1] * len(first))
        factors = np.linalg.solve(known.T @ known + damping, known.T @ errors)
        return lambda places: np.square(terms(places) @ factors).sum(axis=1)


def _outward(predicted: Callable[[Array], Array], axis: int, sign: int, limit: float, places: Array) -> Array:
    """Least for the place that is furthest out while within `limit`. Of several, it is the one of least mismatch."""
    mismatches = predicted(places)
    return np.where(mismatches <= limit, 1e-6 * mismatches / limit - sign * places[:, axis], 2 + mismatches)
