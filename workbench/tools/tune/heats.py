"""Settings measured in heats of more and more seeds, so that a poor one is dropped after a few runs."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import optuna
from numpy.typing import NDArray

from workbench.base.errors import SpecError
from workbench.game.interface import game_of
from workbench.run import Workers
from workbench.spec.model import Spec
from workbench.spec.seeds import Seeds, seed_array
from workbench.tools.check.readings import Reading, read_targets
from workbench.tools.common.measures import every_measure
from workbench.tools.tune.goal import Goal
from workbench.tools.tune.search import HOPELESS, INVALID, MISSED, SAFE, Point, Score, score_of, values_of
from workbench.tools.tune.space import Setting, Space
from workbench.tools.tune.trial_store import alike, spot_checks

# Chosen. By the end of each heat a setting has played this share of the seeds. The finalists then play as many again,
# three times over, from a block of their own.
_SHARES = (1 / 64, 1 / 16, 1 / 4, 1)
_FEWEST_SEEDS = 32
_PLAY_OFF_BLOCK, _PLAY_OFF_TIMES = 4, 3
# A heat is kept as the sums of this many groups of seeds: small to store, and enough for a paired test.
_GROUPS = 16
_SAVE_SECONDS = 2
# Chosen. A heat can judge a metric that hangs on a rare event if that event is due this many times in it.
_EVENTS_DUE = 5


class Heat(NamedTuple):
    """A setting's standing after a heat. `sums` and `counts` are by group, and include the heats before."""

    tier: int
    shortfall: float
    readings: list[float]
    sums: list[float]
    counts: list[int]

    @property
    def mean(self) -> float:
        return sum(self.sums) / count if (count := sum(self.counts)) else -math.inf

    def numbers(self) -> list[float]:
        return [self.tier, self.shortfall, *self.readings, *self.sums, *self.counts]


_REFUSED = Heat(INVALID, HOPELESS, [], [0] * _GROUPS, [0] * _GROUPS)


@dataclass
class Heats:
    """Higher is better here. With no goal, it is the smallness of the change. `tried` is this search's settings.

    No setting should be dropped before the heat `first`.
    """

    spec: Spec
    space: Space
    goal: Goal | None
    distance: Callable[[Point], float]
    workers: Workers
    report: Callable[[int], None]
    study: optuna.Study | None

    def __post_init__(self) -> None:
        played = every_measure(self.spec)
        self.samples_targets = any(target.tool or target.metric in played for target in self.spec.targets)
        self._seeds = self._seeds_by_heat()
        self.last, self.play_off = len(self._seeds) - 2, len(self._seeds) - 1
        self.first = 0
        self.tried: dict[Setting, int] = {}
        self.refusal = ""
        self._unsaved: list[Any] = []
        self._saved_at = time.monotonic()
        stored = (row for trial in (self.study.trials if self.study else []) for row in trial.user_attrs["heats"])
        self._known = {(tuple(setting), number): Heat(*heat) for setting, number, heat in stored}

    def _seeds_by_heat(self) -> list[Seeds]:
        if not (self.goal and self.goal.measure):
            return [range(0)] * (1 + (len(_SHARES) if self.samples_targets else 1))
        seeds = seed_array(self.goal.seeds)
        ends = [_part(len(seeds), share) for share in _SHARES]
        extra = game_of(self.spec).sample_seeds(self.spec, _PLAY_OFF_TIMES * len(seeds), _PLAY_OFF_BLOCK)
        return [*(seeds[start:end] for start, end in zip([0, *ends], ends, strict=False)), extra]

    def __getitem__(self, key: tuple[Setting, int]) -> Heat:
        return self._known[key]

    def score(self, setting: Setting, number: int) -> Score:
        heat = self[setting, number]
        return Score(heat.tier, heat.shortfall, -heat.mean)

    def lead(self, setting: Setting, other: Setting, number: int) -> float:
        """By how many standard errors `setting` is ahead of `other`, on the same seeds."""
        ours, theirs = self[setting, number], self[other, number]
        if ours.mean == theirs.mean:
            return 0
        groups = zip(ours.sums, ours.counts, theirs.sums, theirs.counts, strict=True)
        gaps = [a / runs_a - b / runs_b for a, runs_a, b, runs_b in groups if runs_a and runs_b]
        gap = ours.mean - theirs.mean
        if math.isfinite(gap) and abs(gap) <= 1e-12 * abs(ours.mean):
            return 0
        error = float(np.std(gaps, ddof=1)) / math.sqrt(len(gaps)) if len(gaps) > 1 else 0
        return gap / error if error else math.copysign(math.inf, gap)

    def run(self, settings: Iterable[Setting], through: int) -> None:
        """Play whatever these settings lack of the heats up to `through`."""
        settings, specs = list(dict.fromkeys(settings)), dict[Setting, Spec | None]()
        for number in range(through + 1):
            for setting in (lacking := [each for each in settings if (each, number) not in self._known]):
                if setting not in specs:
                    specs[setting] = self._changed(setting)
                if specs[setting] is None:
                    self._keep(setting, number, _REFUSED)
            valid = {setting: spec for setting in lacking if (spec := specs[setting]) is not None}
            for (setting, spec), values in zip(valid.items(), self._values(valid, number), strict=True):
                self._keep(setting, number, self._heat(setting, spec, number, values))
            self.report(sum(setting not in self.tried for setting in settings))
            self.tried |= {setting: max(number, self.tried.get(setting, 0)) for setting in settings}

    def survey(self, settings: Sequence[Setting]) -> None:
        """Play these on all the seeds, and learn from them which heat is the first to be long enough."""
        if self.study and "first_heat" in self.study.user_attrs:
            self.first = self.study.user_attrs["first_heat"]
        elif self.goal and self.goal.measure:
            specs = {setting: spec for setting in settings if (spec := self._changed(setting)) is not None}
            played: dict[Setting, list[NDArray[Any]]] = {setting: [] for setting in specs}
            for number in range(self.last + 1):
                for (setting, spec), values in zip(specs.items(), self._values(specs, number), strict=True):
                    self._keep(setting, number, self._heat(setting, spec, number, values))
                    played[setting].append(values)
                self.report(sum(setting not in self.tried for setting in specs))
                self.tried |= dict.fromkeys(specs, number)
            needed = _EVENTS_DUE * _rarity([np.concatenate(parts) for parts in played.values()])
            self.first = int(np.searchsorted(np.cumsum([len(seeds) for seeds in self._seeds[: self.last]]), needed))
            if self.study:
                self.study.set_user_attr("first_heat", self.first)
        self.run(settings, self.last)

    def recur(self) -> bool:
        """Whether a sample of the stored settings give the same heats again."""
        self.tried = dict(sorted(self._known))
        again = replace(self, study=None)
        # Only those that lasted have played enough seeds to show an edit to something rare.
        lasted = [setting for setting, _ in self.ranked() if self.tried[setting] >= self.last]
        others = [setting for setting, _ in self.ranked() if self.tried[setting] < self.last]
        for setting in [*spot_checks(lasted), *spot_checks(others)]:
            again.run([setting], number := min(self.tried[setting], self.last))
            if not alike(again[setting, number].numbers(), self[setting, number].numbers()):
                return False
        return True

    def _changed(self, setting: Setting) -> Spec | None:
        point = self.space.named(setting)
        try:
            return self.spec.change(point)
        except SpecError as error:
            self.refusal = str(error)
            return None

    def _values(self, specs: dict[Setting, Spec], number: int) -> Iterator[NDArray[Any]]:
        if not specs or (number and not len(self._seeds[number])):
            return (np.empty(0) for _ in specs)
        if self.goal is None:
            return (np.array([-self.distance(self.space.named(setting))]) for setting in specs)
        sign, seeds = self.goal.sign, self._seeds[number]
        found = self.goal.values(list(specs.values()), seeds, self.workers, lambda _: self.report(0))
        return (sign * values.astype(np.float64) for values in found)

    def _heat(self, setting: Setting, spec: Spec, number: int, values: NDArray[Any]) -> Heat:
        before = self[setting, number - 1] if number else _REFUSED
        known = np.flatnonzero(np.isfinite(values))
        sums = (before.sums + np.bincount(known % _GROUPS, values[known], _GROUPS)).tolist()
        counts = (before.counts + np.bincount(known % _GROUPS, minlength=_GROUPS)).tolist()
        if not spec.targets:
            return Heat(SAFE, 0, [], sums, counts)
        if number and (number == self.play_off or not self.samples_targets):
            return before._replace(sums=sums, counts=counts)
        readings = self._readings(spec, _SHARES[number] if self.samples_targets else 1)
        tier, shortfall, _ = score_of(readings, 1 if self.goal else self.distance(self.space.named(setting)))
        return Heat(tier, shortfall, values_of(readings), sums, counts)

    def _readings(self, spec: Spec, share: float) -> list[Reading]:
        """On a share of each target's runs, with the intervals that all its runs would give."""
        fewer = tuple(target.model_copy(update={"runs": _part(target.runs, share)}) for target in spec.targets)
        found = read_targets(spec.model_copy(update={"targets": fewer}), self.workers, lambda _: self.report(0))
        readings = []
        for reading, target in zip(found, spec.targets, strict=True):
            value, narrowing = reading.value, math.sqrt(reading.target.runs / target.runs)
            low, high = (value + (end - value) * narrowing for end in reading.noise)
            readings.append(replace(reading, low=low, high=high))
        return readings

    def _keep(self, setting: Setting, number: int, heat: Heat) -> None:
        self._known[setting, number] = heat
        if self.study:
            self._unsaved.append([setting, number, heat])
            if time.monotonic() > self._saved_at + _SAVE_SECONDS:
                self.save()

    def save(self) -> None:
        """Many heats go in one stored trial, since a write takes longer than a heat."""
        if self.study and self._unsaved:
            self.study.add_trial(optuna.trial.create_trial(value=0, user_attrs={"heats": self._unsaved}))
        self._unsaved, self._saved_at = [], time.monotonic()

    def ranked(self) -> Sequence[tuple[Setting, Heat]]:
        """Every setting tried, best first. Those that lasted longer come before the others that meet the targets."""

        def standing(setting: Setting) -> tuple[Any, ...]:
            number = self.tried[setting]
            score = self.score(setting, number)
            return score.tier >= MISSED, -number, score, self.distance(self.space.named(setting))

        return [(setting, self[setting, self.tried[setting]]) for setting in sorted(self.tried, key=standing)]


def _rarity(played: Sequence[NDArray[Any]]) -> float:
    """About n, if what tells settings apart comes on one seed in n: the kurtosis of their gaps from each seed's mean.

    Each setting counts as much as it varies. Normal noise gives 3.
    """
    if len(played) < 2:
        return 0
    values = np.ma.masked_invalid(played)
    gaps = values - values.mean(axis=1, keepdims=True)
    gaps = (gaps - gaps.mean(axis=0)).filled(0)
    if (widest := np.abs(gaps).max()) <= 1e-9 * np.abs(values.filled(0)).max():  # only rounding
        return 0
    second, fourth = (np.mean((gaps / widest) ** power, axis=1) for power in (2, 4))
    return float(np.sum(fourth[second > 0] / second[second > 0]) / second.sum())


def _part(count: int, share: float) -> int:
    return min(count, max(_FEWEST_SEEDS, round(count * share)))
