"""The settings that a search may try: each parameter within its range and, if a total is fixed, adding up to it."""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations, islice, permutations, product
from numbers import Real
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from workbench.base.errors import SpecError, brief

Floats = NDArray[np.float64]
Setting = tuple[Any, ...]
"""A value for each parameter, in order."""
Move = tuple[tuple[int, int], ...]
"""The parameters that change, each with 1 for up or -1 for down."""

# Chosen: the finest step of a parameter that is not whole, as a share of its range.
_FINEST_SHARE = 1 / 1024
_FIGURES = 12


class Span(Protocol):
    """The range of one parameter. `nearest` gives a value within it, of the parameter's own type."""

    @property
    def low(self) -> float: ...
    @property
    def high(self) -> float: ...
    def nearest(self, value: float) -> Any: ...


class Space:
    """`origin` has the values from which a change is measured, and `start` is the setting nearest to them."""

    def __init__(self, spans: Mapping[str, Span], origin: Sequence[float], total: float | None = None) -> None:
        self.paths, self._spans, self._origin, self.total = list(spans), list(spans.values()), origin, total
        self._places, self.whole = range(len(spans)), [isinstance(value, int) for value in origin]
        self._low, self._high = np.array([(span.low, span.high) for span in self._spans], float).T
        self.reach = self._high - self._low
        self._unit = np.where(origin, np.abs(np.array(origin, float)), np.where(self.whole, 1, self.reach / 4 + 1e-300))
        if total is not None:
            self._check(total)
            self.reach = np.minimum(self.reach, total - self._low.sum())
        self.start = self.fitted(origin)

    def _check(self, total: float) -> None:
        if isinstance(total, bool) or not isinstance(total, int | float | Real) or not math.isfinite(total):
            raise SpecError(f"total: must be a number, not {brief(total)}")
        least, most = sum(span.low for span in self._spans), sum(span.high for span in self._spans)
        if not _tidy(least) <= total <= _tidy(most):
            raise SpecError(
                f"total: within their ranges the parameters add up to between {least:,.12g} and "
                f"{most:,.12g}, not {float(total):,.12g}. To widen them, give {{path: (low, high)}}"
            )
        fractions = [span for span, whole in zip(self._spans, self.whole, strict=True) if not whole]
        if math.floor(total - sum(span.low for span in fractions) + 1e-9) < total - sum(s.high for s in fractions):
            raise SpecError(f"total: whole numbers cannot add up to {float(total):,.12g}")

    def named(self, setting: Setting) -> dict[str, Any]:
        return dict(zip(self.paths, setting, strict=True))

    def fitted(self, values: Sequence[float], weights: Sequence[float] | None = None) -> Setting:
        """`values` within their ranges, and brought to the total by sharing out the gap as `weights` say."""
        values = [min(max(value, span.low), span.high) for span, value in zip(self._spans, values, strict=True)]
        if self.total is None:
            return self._typed(values)
        values = self._shared(values, self._places, weights or self._above_lowest(values))
        whole = [place for place in self._places if self.whole[place]]
        fractions = [place for place in self._places if place not in whole]
        least, most = (sum(getattr(self._spans[place], end) for place in fractions) for end in ("low", "high"))
        wanted = round(sum(values[place] for place in whole))
        wanted = min(max(wanted, math.ceil(self.total - most - 1e-9)), math.floor(self.total - least + 1e-9))
        # Largest remainders first.
        whole.sort(key=lambda place: (values[place] == self._spans[place].high, -(values[place] % 1)))
        left = wanted - sum(math.floor(values[place]) for place in whole)
        for rank, place in enumerate(whole):
            values[place] = math.floor(values[place]) + (rank < left)
        return self._typed(self._shared(values, fractions, self._above_lowest(values)))

    def _above_lowest(self, values: Sequence[float]) -> list[float]:
        return [value - span.low for span, value in zip(self._spans, values, strict=True)]

    def _shared(self, values: list[float], among: Sequence[int], weights: Sequence[float]) -> list[float]:
        for _ in range(len(among)):
            gap = (self.total or 0) - sum(values)
            free = [p for p in among if values[p] != (self._spans[p].high if gap > 0 else self._spans[p].low)]
            if not free or abs(gap) <= 1e-12 * max(map(abs, values)):
                break
            weight = sum(weights[place] for place in free)
            for place in free:
                moved = values[place] + gap * (weights[place] / weight if weight else 1 / len(free))
                values[place] = min(max(moved, self._spans[place].low), self._spans[place].high)
        return values

    def _typed(self, values: Sequence[float]) -> Setting:
        typed = zip(self._spans, self.whole, self._origin, values, strict=True)
        return tuple(
            span.nearest(value if whole or value == own else _tidy(value)) for span, whole, own, value in typed
        )

    def rounded(self, values: Floats, near: Setting) -> Setting:
        """With four figures in each value that is new, so that it reads well and is the same on every machine."""
        sizes = np.floor(np.log10(np.minimum(np.abs(values), self.reach) + 1e-9 * self.reach + 1e-300))
        each = zip(values.tolist(), sizes.tolist(), near, self.start, self._low, self._high, self.whole, strict=True)
        return self.fitted([v if whole or v in kept else round(v, 3 - int(size)) for v, size, *kept, whole in each])

    def allowed(self, values: Floats, generator: np.random.Generator) -> Floats:
        """Many rows at once, each made a setting or left out. One parameter of each makes up the total."""
        values = np.where(self.whole, np.round(values), values).clip(self._low, self._high)
        if self.total is None:
            return values
        gaps = self.total - values.sum(axis=1)
        values[range(len(values)), generator.integers(len(self.paths), size=len(values))] += gaps
        is_allowed = (self._low <= values) & (values <= self._high) & (values % 1 * self.whole == 0)
        return np.asarray(values[is_allowed.all(axis=1)])

    def distances(self, values: Floats) -> Floats:
        """The size of each change: the sum of the parameters' relative changes."""
        return np.asarray((np.abs(values - self._origin) / self._unit).sum(axis=-1))

    def distance(self, setting: Setting) -> float:
        return float(self.distances(np.array(setting, float)))

    def drawn(self, generator: np.random.Generator) -> Setting:
        """A setting at random. Under a total, some spread it widely and some heap it on a few parameters."""
        shares = generator.random(len(self.paths))
        if self.total is None:
            return self.fitted((self._low + self.reach * (1.4 * shares - 0.2)).tolist())
        return self.fitted(self._low.tolist(), (shares ** generator.choice([1, 2, 4, 8, 16])).tolist())

    def drawn_near_start(self, generator: np.random.Generator) -> Setting:
        """The cube makes small changes, and none, common."""
        shares, start = generator.uniform(-1, 1, len(self.paths)) ** 3, np.array(self.start, float)
        return self.rounded(start + shares * np.where(shares > 0, self._high - start, start - self._low), self.start)

    def spread(self, count: int) -> list[Setting]:
        """Settings that cover the ranges evenly, by Halton's sequence, and their far corner."""
        from scipy.stats import qmc

        shares = [*qmc.Halton(len(self.paths), scramble=False).random(count), 1]
        return [self.rounded(self._low + self.reach * share, self.start) for share in shares]

    def every(self, most: int) -> list[Setting]:
        """All the settings, if there are so many at most. Otherwise none."""
        if not all(self.whole):
            return []
        found: list[tuple[int, ...]] = [()]
        for place, span in enumerate(self._spans):
            later = self._spans[place + 1 :]
            longer = ((*start, value) for start in found for value in self._values(span, later, sum(start)))
            if len(found := list(islice(longer, most + 1))) > most:
                return []
        return list(map(self._typed, found))

    def _values(self, span: Span, later: Sequence[Span], spent: int) -> range:
        """Those of a whole parameter with which the `later` ones can still make up the total."""
        low, high = span.low, span.high
        if self.total is not None:
            left = self.total - spent
            low, high = max(low, left - sum(s.high for s in later)), min(high, left - sum(s.low for s in later))
        return range(math.ceil(low), math.floor(high) + 1)

    def strides(self) -> list[float]:
        """Sizes of step, as shares of a range: from a quarter down to the finest that matters."""
        finest = np.where(self.whole, 1.5 / np.maximum(self.reach, 1), _FINEST_SHARE).min()
        found = [1 / 4]
        while found[-1] > finest or (found[-1] == finest != _FINEST_SHARE):
            found.append(found[-1] / 4)
        return found

    def neighbours(self, here: Setting, stride: float) -> list[Setting]:
        """Under a total, one parameter gives and another takes. Otherwise one moves, or two together."""
        moves: list[Move] = [((giver, -1), (taker, 1)) for giver, taker in permutations(self._places, 2)]
        if self.total is None:
            alone = list(product(self._places, (-1, 1)))
            moves = [*((step,) for step in alone), *((a, b) for a, b in combinations(alone, 2) if a[0] != b[0])]
        return [self.moved(here, move, stride) for move in moves]

    def moved(self, here: Setting, move: Move, stride: float) -> Setting:
        """A step of `stride`, or as much of it as the ranges allow."""
        rooms = [self._spans[p].high - here[p] if sign > 0 else here[p] - self._spans[p].low for p, sign in move]
        steps = [max(1, round(stride * self.reach[p])) if self.whole[p] else stride * self.reach[p] for p, _ in move]
        amounts = list(map(min, steps, rooms))
        if self.total is not None:
            amount = min(amounts)
            if any(self.whole[place] for place, _ in move):
                amount = min(max(1, math.floor(amount)), math.floor(min(rooms)))
            amounts = [amount] * len(move)
        values = list(here)
        for (place, sign), amount in zip(move, amounts, strict=True):
            value = here[place] + sign * amount
            values[place] = self._spans[place].nearest(value if self.whole[place] else _tidy(value))
        return tuple(values)

    def traded(self, here: Setting) -> list[Setting]:
        """Smaller changes than `here`: one of its parts or all are undone, and another may take up the distance."""
        now, start, axes = np.array(here, float), np.array(self.start, float), np.eye(len(here))
        found = [now + share * (start - now) for share in (0.5, 0.2)]
        for undone in [start, *(np.where(axis, start, now) for axis in axes[now != start])]:
            freed = (self.distances(now) - self.distances(undone)) * self._unit * axes
            steps = np.vstack([0 * now, 0.95 * freed, -0.95 * freed])
            found += list(undone + np.where(self.whole, np.trunc(steps), steps))
        return [self.rounded(values, here) for values in found]

    def raised(self, here: Setting, group: Sequence[int], paying: Sequence[int] = ()) -> Setting:
        """`group` as high as it goes. Under a total, those `paying` give way in turn, and then all the others alike."""
        values = [self._spans[place].high if place in group else value for place, value in enumerate(here)]
        if self.total is not None:
            for place in (place for place in paying if place not in group):
                values[place] = max(self._spans[place].low, values[place] - max(0, sum(values) - self.total))
            others = [0 if place in group else weight for place, weight in enumerate(self._above_lowest(values))]
            return self.fitted(values, others)
        return self._typed(values)


def _tidy(value: float) -> float:
    """Without the last bits, so that two ways to one setting arrive at the same numbers."""
    return float(f"{value:.{_FIGURES}g}")
