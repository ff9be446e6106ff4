"""The one search: random starts, a pattern search from the best of them, then moves that escape a local optimum.

A surrogate adds candidates and puts them in order, and they race the best setting so far by successive halving.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations

import numpy as np

from workbench.optimise.halving import INVALID, MISSED, SuccessiveHalving
from workbench.optimise.space import Floats, Setting, Space
from workbench.optimise.surrogate import Surrogate

# Chosen, on games whose best setting is known.
_FINALISTS = 6
_CALIBRATING, _FEW_SETTINGS = 16, 64
_TRIALS_A_START, _GROUPS_A_TRIAL = 40, 15
_LEAST_BUDGET, _BUDGET_A_TRIAL = 4000, 60


class _OutOfTrials(Exception):
    pass


class Search:
    """For the setting of highest mean that meets the constraints. Its subclasses have other aims.

    `settled` says that it ended because nothing that it tried was better, and not for want of trials.
    """

    # Chosen: the rivals in one race, and how many races in a row may have the surrogate's own proposals.
    race_size, guided_races = 48, 1

    def __init__(self, space: Space, halving: SuccessiveHalving, trials: int, seed: int) -> None:
        self.space, self.halving, self.trials = space, halving, trials
        self.settled = False
        self._generator = np.random.default_rng(seed)
        self._visited: dict[Setting, None] = {}
        self._raced: set[tuple[Setting, Setting, int]] = set()
        self._limit, self._groups_left = self.budget(space, trials), _GROUPS_A_TRIAL * trials

    @staticmethod
    def budget(space: Space, trials: int) -> int:
        """The most settings that it tries."""
        return _LEAST_BUDGET + _BUDGET_A_TRIAL * trials

    def run(self) -> None:
        halving, strides, budget = self.halving, self.space.strides(), self._limit
        self._visited = dict.fromkeys(starts := self._starts())
        self._limit = (len(halving.tried) + budget) // 2
        with suppress(_OutOfTrials):
            for start in starts if starts[1:] else ():
                self._ascend(start, strides[:2])
        self._limit = budget
        with suppress(_OutOfTrials):
            here = next(iter(halving.best(self._visited, 1)), None)
            while here:
                here = self._ascend(here, strides)
                polls = (self._poll(here, *escape) for escape in self._escapes(here))
                here = next(filter(None, polls), None)
            self.settled = True
        if halving.has_final:
            self._hold_final()

    def ranked(self) -> list[Setting]:
        """The valid settings tried, best first. Of those that meet the constraints, the better measured come first."""

        def standing(setting: Setting) -> tuple[object, ...]:
            score = self.halving.latest(setting).score
            return score[0] >= MISSED, -self.halving.tried[setting], score, self.space.distance(setting)

        return sorted(
            (each for each in self.halving.tried if self.halving.latest(each).score[0] < INVALID), key=standing
        )

    def _starts(self) -> list[Setting]:
        halving, space = self.halving, self.space
        drawn = [space.start, *(space.drawn(self._generator) for _ in range(max(self.trials, _CALIBRATING) - 1))]
        if every := space.every(_FEW_SETTINGS):  # none need be dropped early
            halving.evaluate(every, halving.last)
            halving.history.first_rung = halving.last
        else:
            halving.calibrate(drawn[:_CALIBRATING])
        return list(dict.fromkeys([space.start, *halving.best(drawn, 1 + self.trials // _TRIALS_A_START)]))

    def _ascend(self, here: Setting, strides: Sequence[float]) -> Setting:
        most = max(2 * self.race_size, 2 * len(here))
        for stride in strides:
            while better := self._poll(here, self.space.neighbours(here, stride), most):
                here = better
        return here

    def _escapes(self, here: Setting) -> Iterator[tuple[list[Setting], int | None, int]]:
        """Arguments of `_poll`, cheapest first: every neighbour, long jumps, then the neighbours on more samples."""
        space, places = self.space, range(len(here))
        yield (near := space.neighbours(here, space.strides()[-1])), None, 0
        # Some parameters are worthless until the others of their combination are high too.
        lowered = np.array(here, float) - np.diag(space.reach) / 4
        paying = np.argsort(Surrogate(space, self.halving, here).losses(self._loss, lowered), kind="stable").tolist()
        groups = [*combinations(places, 1), *combinations(places, 2)]
        jumps = [space.raised(here, group, order) for group in groups for order in ((), paying)]
        yield [*space.neighbours(here, 1), *jumps], None, 0
        yield [space.raised(here, group, paying) for group in self._larger_groups()], None, 0
        yield near, 4 * self.race_size, int(self.halving.last > 0)

    def _larger_groups(self) -> list[tuple[int, ...]]:
        """Once: every three parameters or, if that is too many, random fours and fives, which hold most threes."""
        count, most, self._groups_left = len(self.space.paths), self._groups_left, 0
        if math.comb(count, 3) <= most:
            return list(combinations(range(count), 3))
        return [tuple(self._generator.permutation(count)[:size]) for size in self._generator.choice([4, 5, 5], most)]

    def _poll(self, here: Setting, candidates: list[Setting], most: int | None, skipped: int = 0) -> Setting | None:
        """A better setting than `here`, from the surrogate's proposals or the `most` promising candidates."""

        def fresh(settings: Iterable[Setting]) -> list[Setting]:
            new = (each for each in dict.fromkeys(settings) if (here, each, skipped) not in self._raced)
            return [each for each in new if each not in self._visited and self._could_beat(each, here)]

        self.halving.evaluate([here], 0)
        waiting, guided = fresh(candidates), self.guided_races
        self._generator.shuffle(waiting)
        while guided or waiting:
            proposed = []
            if guided:
                model = Surrogate(self.space, self.halving, here)
                proposed = fresh(model.proposals(self._loss, 1 + self.race_size // 8, self._generator))
                losses = model.losses(self._loss, np.array(waiting, float).reshape(-1, len(here)))
                waiting = [waiting[index] for index in np.argsort(losses, kind="stable")[:most]]
                guided = guided - 1 if proposed else 0
            room = self.race_size - len(proposed)
            rivals, waiting = fresh([*proposed, *waiting[:room]]), waiting[room:]
            if rivals and len(self.halving.tried) >= self._limit:
                raise _OutOfTrials
            self._raced.update((here, rival, skipped) for rival in rivals)
            for better in self.halving.race(here, rivals, skipped)[:1]:
                self._visited[better] = None
                return better
        return None

    def _could_beat(self, rival: Setting, here: Setting) -> bool:
        """False if that is known without measuring it."""
        return True

    def _loss(self, values: Floats, means: Floats, residuals: Floats) -> Floats:
        """As a surrogate predicts it. Meeting the constraints comes first, since no arcsinh reaches 1,000."""
        excess = np.maximum(residuals, 0).sum(axis=1)
        return np.where(excess > 1e-6, 1000 + excess - 1e-6 * np.arcsinh(means), -np.arcsinh(means))

    def _hold_final(self) -> None:
        """If the last to get in wins, luck has misled the races, and those behind it get their chance too."""
        halving = self.halving
        halving.best(self._visited, _FINALISTS)
        leaders = halving.in_order([each for each, rung in halving.tried.items() if rung == halving.last], halving.last)
        for count in range(_FINALISTS, len(leaders) + _FINALISTS, _FINALISTS):
            if halving.in_order(leaders[:count], halving.last + 1)[:1] != leaders[count - 1 : count]:
                return
