"""A field as the solvers see it: weights on plots and edges, and multipliers that count crops up to a cap."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from workbench.games.farm.constants import PLOTS
from workbench.games.farm.engine.layouts import RANK
from workbench.kit import Record

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

FREE = -1


@dataclass(frozen=True, eq=False)
class Puzzle:
    """Maximise (sum of `node` + sum of `edge`) * (1 + sum of `gain` * count) + sum of `prize` * count.

    Arrays go by crop number, and a count stops at `cap`. Equal puzzles hash alike, so solutions can be cached.
    """

    node: Floats
    edge: Floats
    gain: Floats
    prize: Floats
    cap: Integers
    offered: Integers
    """The crops that may be planted."""
    fixed: Integers
    """For each plot, the crop that it must hold, or FREE."""

    @classmethod
    def of(
        cls,
        rules: Record,
        season: int,
        plots: int,
        locks: Iterable[tuple[int, int]] = (),
        animals: float = 0,
        minute: float = np.inf,
    ) -> Self:
        """One season's field, less its crop_factor, with the crops that are unlocked at `minute`.

        `animals` is the animals' income before their multiplier, in points of field score.
        """
        kinds = slice(rules["crops"] + 1)
        node, living = rules["yields"][season, kinds].copy(), rules["living"][season, kinds].astype(bool)
        bonus = rules["bonus"][kinds, kinds] * np.outer(living, living)
        edge = rules["pair_strength"][season] * bonus * np.add.outer(node, node)
        gain = rules["field_bonus"][kinds] * living
        prize = rules["animal_bonus"][kinds] * living * (animals / rules["crop_factor"][season])
        fixed = np.where(plots > RANK, FREE, 0).astype(np.int64)
        for plot, crop in locks:
            fixed[plot] = crop
        offered = np.flatnonzero(living & (rules["unlock"][kinds] <= minute)).astype(np.int64)
        return cls(node, edge, gain, prize, rules["cap"][kinds].copy(), offered, fixed)

    @cached_property
    def choices(self) -> Integers:
        """What a free plot may hold. A bare one can only help where some neighbours do harm."""
        bare = not len(self.offered) or (self.edge < 0).any()
        return np.append(self.offered, 0) if bare else self.offered

    @cached_property
    def free(self) -> Integers:
        return np.flatnonzero(self.fixed == FREE).astype(np.int64)

    @cached_property
    def limits(self) -> Integers:
        """How high each crop's count can matter."""
        room = np.bincount(self.fixed[self.fixed > 0], minlength=len(self.cap))
        room[self.offered] += len(self.free)
        return np.where((self.gain > 0) | (self.prize > 0), np.minimum(self.cap, room), 0)

    def options(self, choices: Integers | None = None) -> list[Integers]:
        """What each plot may hold, with all the choices or only some."""
        choices = self.choices if choices is None else choices
        return [choices if self.fixed[plot] == FREE else self.fixed[plot : plot + 1] for plot in range(PLOTS)]

    @cached_property
    def _key(self) -> tuple[bytes, ...]:
        return tuple(getattr(self, field.name).tobytes() for field in fields(self))

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Puzzle) and self._key == other._key
