"""The settings that a search may try: each parameter within its range and, if a total is fixed, adding up to it."""

import math
import random
from collections.abc import Mapping, Sequence
from itertools import combinations, islice, permutations, product
from numbers import Real
from typing import Any

from workbench.base.errors import SpecError, brief
from workbench.tools.common.number_format import format_setting
from workbench.tools.common.ranges import Span

Setting = tuple[Any, ...]
"""A value for each parameter, in order."""
Move = tuple[tuple[int, int], ...]
"""The parameters that change, each with 1 for up or -1 for down."""

# Chosen: the finest step of a parameter that is not whole, as a share of its range.
_FINEST_SHARE = 1 / 1024
_FIGURES = 12


class Space:
    def __init__(self, spans: Mapping[str, Span], total: float | None) -> None:
        self.paths, self._spans, self.total = list(spans), list(spans.values()), total
        self._places = range(len(spans))
        self._reach = [float(span.high - span.low) for span in self._spans]
        if total is not None:
            self._check(total)
            self._reach = [min(reach, total - sum(span.low for span in self._spans)) for reach in self._reach]
        self.start = self.fitted([span.parameter.value for span in self._spans])

    def _check(self, total: float) -> None:
        if isinstance(total, bool) or not isinstance(total, int | float | Real) or not math.isfinite(total):
            raise SpecError(f"total: must be a number, not {brief(total)}")
        least, most = sum(span.low for span in self._spans), sum(span.high for span in self._spans)
        if not _tidy(least) <= total <= _tidy(most):
            raise SpecError(
                f"total: within their ranges the parameters add up to between {format_setting(least)} and "
                f"{format_setting(most)}, not {format_setting(total)}. To widen them, give {{path: (low, high)}}"
            )
        fractions = [span for span in self._spans if not span.whole]
        if math.floor(total - sum(span.low for span in fractions) + 1e-9) < total - sum(s.high for s in fractions):
            raise SpecError(f"total: whole numbers cannot add up to {format_setting(total)}")

    def named(self, setting: Setting) -> dict[str, Any]:
        return dict(zip(self.paths, setting, strict=True))

    def fitted(self, values: Sequence[float], weights: Sequence[float] | None = None) -> Setting:
        """`values` within their ranges, and brought to the total by sharing out the gap as `weights` say."""
        values = [min(max(value, span.low), span.high) for span, value in zip(self._spans, values, strict=True)]
        if self.total is None:
            return self._typed(values)
        values = self._shared(values, self._places, weights or self._above_lowest(values))
        whole = [place for place in self._places if self._spans[place].whole]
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
        return tuple(s.nearest(v if s.whole else _tidy(v)) for s, v in zip(self._spans, values, strict=True))

    def drawn(self, generator: random.Random) -> Setting:
        """A setting at random. Under a total, some spread it widely and some heap it on a few parameters."""
        if self.total is None:
            return self.fitted([s.low + (s.high - s.low) * (1.4 * generator.random() - 0.2) for s in self._spans])
        power = generator.choice([1, 2, 4, 8, 16])
        return self.fitted([span.low for span in self._spans], [generator.random() ** power for _ in self._places])

    def every(self, most: int) -> list[Setting]:
        """All the settings, if there are so many at most. Otherwise none."""
        if not all(span.whole for span in self._spans):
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
        finest = min(
            1.5 / max(r, 1) if s.whole else _FINEST_SHARE for s, r in zip(self._spans, self._reach, strict=True)
        )
        found = [1 / 4]
        while found[-1] > finest or (found[-1] == finest != _FINEST_SHARE):
            found.append(found[-1] / 4)
        return found

    def moves(self) -> list[Move]:
        """Under a total, one parameter gives and another takes. Otherwise one moves, or two together."""
        if self.total is not None:
            return [((giver, -1), (taker, 1)) for giver, taker in permutations(self._places, 2)]
        alone = list(product(self._places, (-1, 1)))
        return [*((step,) for step in alone), *((a, b) for a, b in combinations(alone, 2) if a[0] != b[0])]

    def moved(self, here: Setting, move: Move, stride: float) -> Setting:
        """A step of `stride`, or as much of it as the ranges allow."""
        amounts = []
        for place, sign in move:
            span, amount = self._spans[place], stride * self._reach[place]
            room = span.high - here[place] if sign > 0 else here[place] - span.low
            amounts.append(min(max(1, round(amount)) if span.whole else amount, room))
        if self.total is not None:
            amount = min(amounts)
            if any(self._spans[place].whole for place, _ in move):
                rooms = (
                    self._spans[p].high - here[p] if sign > 0 else here[p] - self._spans[p].low for p, sign in move
                )
                amount = min(max(1, math.floor(amount)), math.floor(min(rooms)))
            amounts = [amount] * len(move)
        values = list(here)
        for (place, sign), amount in zip(move, amounts, strict=True):
            span, value = self._spans[place], here[place] + sign * amount
            values[place] = span.nearest(value if span.whole else _tidy(value))
        return tuple(values)

    def combined(self, here: Setting, others: Sequence[Setting]) -> Setting:
        """`here` with the changes that lead to each of `others`, all made at once."""
        return self.fitted([value + sum(other[place] - value for other in others) for place, value in enumerate(here)])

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
