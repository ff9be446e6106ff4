"""The search for the best setting: random starts, a climb from the best of them, then leaps from the highest summit.

Neighbours race the current setting through the heats. The search goes by the heats alone, so it retraces stored ones.
"""

import math
import random
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import combinations

import numpy as np

from workbench.tools.tune.heats import Heats
from workbench.tools.tune.search import INVALID, MISSED, SAFE
from workbench.tools.tune.space import Move, Setting

# Chosen, on games whose best setting is known. The leads are in standard errors.
_BEHIND, _CLEARLY_AHEAD, _AHEAD = -2.5, 4.5, 1.0
_FIELD = 48
_FINALISTS = 6
_SURVEYED, _FEW_SETTINGS = 16, 64
_TRIALS_A_START, _GROUPS_A_TRIAL = 40, 15
_LEAST_BUDGET, _BUDGET_A_TRIAL = 4000, 60


class _OutOfTrials(Exception):
    pass


def budget(trials: int) -> int:
    """The most settings that a search tries."""
    return _LEAST_BUDGET + _BUDGET_A_TRIAL * trials


class Climb:
    """`settled` says that it ended because nothing that it tried was better, and not for want of trials."""

    def __init__(self, heats: Heats, trials: int, seed: int) -> None:
        self._heats, self._space, self._trials = heats, heats.space, trials
        self._generator = random.Random(seed)
        self._visited: dict[Setting, None] = {}
        self._gains: dict[Move, float] = {}
        self._limit = budget(trials)
        self._larger_groups = self._draw_groups(_GROUPS_A_TRIAL * trials)
        self.settled = False

    def run(self) -> None:
        heats, space = self._heats, self._space
        drawn = [space.start, *(space.drawn(self._generator) for _ in range(max(self._trials, _SURVEYED) - 1))]
        if every := space.every(_FEW_SETTINGS):  # none need be dropped early
            heats.run(every, heats.last)
            heats.first = heats.last
        else:
            heats.survey(drawn[:_SURVEYED])
        starts = self._best(drawn, 1 + self._trials // _TRIALS_A_START)
        self._visited |= dict.fromkeys([space.start, *starts])
        self._limit = (len(heats.tried) + budget(self._trials)) // 2
        with suppress(_OutOfTrials):
            for start in dict.fromkeys([space.start, *starts]):
                self._ascend(start, space.strides()[:2])
        self._limit = budget(self._trials)
        with suppress(_OutOfTrials):
            here: Setting | None = next(iter(self._best(self._visited, 1)), None)
            while here:
                here = self._ascend(here, space.strides())
                here = self._look_further(here)
            self.settled = True
        self._best(self._visited, _FINALISTS)
        leaders = [setting for setting in heats.tried if heats.tried[setting] == heats.last]
        self._play_off(sorted(leaders, key=lambda setting: heats.score(setting, heats.last)))

    def _play_off(self, leaders: list[Setting]) -> None:
        """If the last to get in wins, luck has misled the heats, and those behind it get their chance too."""
        for count in range(_FINALISTS, len(leaders) + _FINALISTS, _FINALISTS):
            if self._in_order(leaders[:count], self._heats.play_off)[:1] != leaders[count - 1 : count]:
                return

    def _best(self, settings: Iterable[Setting], count: int) -> list[Setting]:
        alive = list(dict.fromkeys(settings))
        for number in range(self._heats.first, self._heats.last + 1):
            alive = self._in_order(alive, number)[: max(count, math.ceil(len(alive) / 3))]
        return alive[:count]

    def _in_order(self, settings: Sequence[Setting], number: int) -> list[Setting]:
        heats = self._heats
        heats.run(settings, number)
        valid = [setting for setting in settings if heats[setting, number].tier < INVALID]
        return sorted(valid, key=lambda setting: heats.score(setting, number))

    def _race(self, here: Setting, rivals: Iterable[Setting], first: int = 0) -> list[Setting]:
        """The rivals that beat `here`, best first. A third go on from each heat, starting with heat `first`."""
        heats = self._heats
        if len(heats.tried) >= self._limit:
            raise _OutOfTrials
        alive = [rival for rival in dict.fromkeys(rivals) if rival not in self._visited]
        places = len(alive)
        heats.run([here], heats.last if heats.samples_targets else 0)
        is_safe = heats[here, heats.last if heats.samples_targets else 0].tier == SAFE
        for number in range(min(heats.first + first, heats.last), heats.last + 1):
            heats.run([here], number)
            alive = self._in_order(alive, number)
            if is_safe:
                alive = [rival for rival in alive if heats.lead(rival, here, number) > _BEHIND]
            if number == heats.last or not heats.samples_targets:
                # Here the targets are known as well as they ever will be.
                bar, lead = heats.score(here, number)[:2], _AHEAD if number == heats.last else _CLEARLY_AHEAD
                alive = [rival for rival in alive if heats.score(rival, number)[:2] <= bar]
                ahead = [r for r in alive if heats.score(r, number)[:2] < bar or heats.lead(r, here, number) > lead]
                if ahead or not alive:
                    return ahead
            places = max(3, math.ceil(places / 3))
            alive = alive[:places]
        return []

    def _neighbours(self, here: Setting, stride: float) -> dict[Setting, Move]:
        """First the moves that did well before, then the untried ones, then those that did badly."""
        moves = self._space.moves()
        self._generator.shuffle(moves)
        moves.sort(key=lambda move: (len(move), -self._gains.get(move, 0)))
        found: dict[Setting, Move] = {}
        for move in moves:
            found.setdefault(self._space.moved(here, move, stride), move)
        return {setting: move for setting, move in found.items() if setting not in self._visited}

    def _step(self, here: Setting, stride: float, fields: float, first: int = 0) -> Setting | None:
        """A better setting, from so many `fields` of neighbours at most."""
        heats, neighbours = self._heats, self._neighbours(here, stride)
        rivals = list(neighbours)
        for start in range(0, int(min(len(rivals), fields * _FIELD)), _FIELD):
            ahead = self._race(here, field := rivals[start : start + _FIELD], first)
            for rival in field:
                number = min(heats.tried[rival], heats.tried[here])
                gain = heats[rival, number].mean - heats[here, number].mean
                allowed = heats[rival, number].tier <= heats[here, number].tier
                self._gains[neighbours[rival]] = gain if allowed and gain == gain else -math.inf
            if ahead:
                self._visited[ahead[0]] = None
                further = [self._space.moved(here, neighbours[ahead[0]], stride * times) for times in (2, 4, 8, 16)]
                further += [self._space.combined(here, ahead[:count]) for count in (2, 3, 4, 6, 9)]
                return (self._race(ahead[0], further) or ahead)[0]
        return None

    def _ascend(self, here: Setting, strides: Sequence[float]) -> Setting:
        for stride in strides:
            self._visited[here] = None
            while better := self._step(here, stride, fields=2):
                self._visited[here := better] = None
        return here

    def _look_further(self, here: Setting) -> Setting | None:
        """Costlier ways on from a summit: every neighbour, two moves at once, leaps, then a closer look."""
        finest = self._space.strides()[-1]
        if better := self._step(here, finest, math.inf):
            return better
        near = list(self._neighbours(here, finest))
        if ahead := self._race(here, self._two_at_once(here, near)):
            return ahead[0]
        # Some rows are worthless until the others of their combination are there too.
        places, paying = range(len(here)), self._least_missed_first()
        groups = [*combinations(places, 1), *combinations(places, 2)]
        leaps = [self._space.raised(here, group, order) for group in groups for order in ((), paying)]
        if ahead := self._race(here, [*self._neighbours(here, 1), *leaps]):
            return ahead[0]
        groups, self._larger_groups = self._larger_groups, []
        if ahead := self._race(here, [self._space.raised(here, group, paying) for group in groups]):
            return ahead[0]
        return self._step(here, finest, fields=4, first=1)

    def _draw_groups(self, most: int) -> list[tuple[int, ...]]:
        """Every three parameters or, if that is too many, random fours and fives, which hold most of the threes."""
        places = range(len(self._space.paths))
        if math.comb(len(places), 3) <= most:
            return list(combinations(places, 3))
        sizes = (min(len(places), self._generator.choice([4, 5, 5])) for _ in range(most))
        return [tuple(self._generator.sample(places, size)) for size in sizes]

    def _two_at_once(self, here: Setting, near: Sequence[Setting]) -> list[Setting]:
        """At a target's limit, a move that gains must go with one that makes room. Their effects are taken to add."""
        heats, first = self._heats, self._heats.first
        base = heats[here, first]
        near = [setting for setting in near if math.isfinite(heats[setting, first].mean)]
        if not near or base.tier >= MISSED:
            return []
        gains = np.array([heats[setting, first].mean - base.mean for setting in near])
        both = np.triu(gains[:, None] + gains, 1)
        for place, target in enumerate(heats.spec.targets):
            readings = np.array([heats[setting, first].readings[place] for setting in near])
            expected = readings[:, None] + readings - base.readings[place]
            low, high = (
                -math.inf if target.low is None else target.low,
                math.inf if target.high is None else target.high,
            )
            both[(expected < low - 1e-9) | (expected > high + 1e-9)] = 0
        best = np.argsort(-both, axis=None, kind="stable")[: min(4 * _FIELD, np.count_nonzero(both > 0))]
        return [self._space.combined(here, [near[a], near[b]]) for a, b in (divmod(int(i), len(near)) for i in best)]

    def _least_missed_first(self) -> list[int]:
        """The parameters, by the usual loss when each has given way."""
        losses: list[list[float]] = [[] for _ in self._space.paths]
        for ((place, sign), *_), gain in self._gains.items():
            if sign < 0 and math.isfinite(gain):
                losses[place].append(-gain)
        return sorted(range(len(losses)), key=lambda place: float(np.median(losses[place] or [0])))
