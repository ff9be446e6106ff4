"""Where a curve of noisy means crosses a level, and how far either way the noise leaves that open."""

import math
from collections.abc import Mapping
from itertools import pairwise, takewhile
from typing import Any

from workbench.stats.moments import Moments

Bracket = tuple[Any, Any]


class NoisyCurve:
    """Means, or percentiles, by the value that was tried. Values at which the runs give none are left out."""

    def __init__(self, found: Mapping[Any, Moments], is_rate: bool, level: float) -> None:
        self.level = level
        self.means = {value: found[value].value for value in sorted(found) if not math.isnan(found[value].value)}
        # Runs that all agree are taken at their word here. The result says what they could have missed.
        self._ends = {
            value: (mean, mean) if found[value].is_constant and not is_rate else found[value].interval(is_rate)
            for value, mean in self.means.items()
        }

    def brackets(self) -> list[Bracket]:
        """Neighbouring values with the level between their means. A mean on it is above, unless it is the lowest."""
        lowest = min(self.means.values(), default=self.level)
        above = {value: mean >= self.level and mean > lowest for value, mean in self.means.items()}
        return [(a, b) for a, b in pairwise(self.means) if above[a] != above[b]] if self.level >= lowest else []

    def side(self, value: Any) -> int:
        """1 if the value's mean is clearly above the level, -1 if clearly below, or else 0."""
        low, high = self._ends[value]
        return 1 if low > self.level else -1 if high < self.level else 0

    def unclear(self) -> list[Any]:
        return [value for value in self.means if not self.side(value)]

    def edges(self) -> list[Bracket]:
        """Neighbouring values of which only one is clear of the level."""
        return [(a, b) for a, b in pairwise(self.means) if abs(self.side(a)) != abs(self.side(b))]

    @property
    def is_monotonic(self) -> bool:
        """Only a rise and a fall that are both clear of the noise count against it."""
        rises = falls = False
        least_high, most_low = math.inf, -math.inf
        for low, high in self._ends.values():
            rises, falls = rises or low > least_high, falls or high < most_low
            least_high, most_low = min(least_high, high), max(most_low, low)
        return not (rises and falls)

    def range_around(self, bracket: Bracket) -> tuple[float, float]:
        """The nearest values that are clearly on either side of a crossing. An end with none is infinite."""
        before = [value for value in self.means if value <= bracket[0]]
        after = [value for value in self.means if value >= bracket[1]]
        return self._last_clear(before, -math.inf), self._last_clear(after[::-1], math.inf)

    def _last_clear(self, inward: list[Any], otherwise: float) -> Any:
        clear = [value for value in inward if self.side(value)]
        if self.is_monotonic:
            # Of many values near the level, one may look clear by chance, so none counts past an unclear one.
            clear = list(takewhile(lambda value: self.side(value) and self.side(value) == self.side(inward[0]), inward))
        return clear[-1] if clear else otherwise
