"""The search for the setting that meets the constraints and is nearest to the start."""

from collections.abc import Iterator

from workbench.optimise.halving import SAFE
from workbench.optimise.search import Search
from workbench.optimise.space import Floats, Setting, Space

_WORTHWHILE = 0.002  # chosen: the share by which a change must shrink to be worth measuring


class SmallestChange(Search):
    """The objective's one sample is minus the distance. That is known beforehand, so few settings need measuring."""

    race_size, guided_races = 1, 4

    @staticmethod
    def budget(space: Space, trials: int) -> int:
        return 3 * trials + 30 * len(space.paths)  # chosen

    def _starts(self) -> list[Setting]:
        space, halving = self.space, self.halving
        drawn = [space.start, *(space.drawn_near_start(self._generator) for _ in range(self.trials - 1))]
        best = halving.in_order(list(dict.fromkeys(drawn)), 0)[:3]
        # The first rung is noisy, so a start that is within the constraints may not look it.
        for rival in [*best[1:], space.start] if best else ():
            if self._could_beat(rival, best[0]):
                best = halving.race(best[0], [rival]) or best
        return best[:1]

    def _escapes(self, here: Setting) -> Iterator[tuple[list[Setting], int | None, int]]:
        yield self.space.traded(here), None, 0
        if self.halving.latest(here).feasibility.tier != SAFE:  # the surrogate may have no slope to go by
            yield from ((self.space.neighbours(here, stride), None, 0) for stride in self.space.strides())
        yield from ((candidates, most, 0) for candidates, most, _ in super()._escapes(here))

    def _could_beat(self, rival: Setting, here: Setting) -> bool:
        self.halving.evaluate([here], self.halving.last)
        is_nearer = self.space.distance(rival) < (1 - _WORTHWHILE) * self.space.distance(here)
        return is_nearer or self.halving.latest(here).feasibility.tier != SAFE

    def _loss(self, values: Floats, means: Floats, residuals: Floats) -> Floats:
        return super()._loss(values, -self.space.distances(values), residuals)
