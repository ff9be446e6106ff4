"""Successive halving: settings are measured in rungs of more and more samples, and the poor ones are dropped early."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from workbench.optimise.space import Floats, Setting

SAFE, NARROW, MISSED, INVALID = range(4)
"""A setting meets its constraints with room to spare, only just, or not at all; or it cannot be measured."""

# Chosen, on games whose best setting is known. The leads are in standard errors.
_BEHIND, _CLEARLY_AHEAD, _AHEAD = -2.5, 4.5, 1.0
# Chosen. Samples are kept as the sums of this many groups: small to store, and enough for a paired test.
_GROUPS = 16
# Chosen. A rung can judge a value that hangs on a rare event if that event is due this many times in it.
_EVENTS_DUE = 5


class Feasibility(NamedTuple):
    """`shortfall` orders the settings of one `tier`. Whatever the luck, they miss by `sure_miss` or more.

    `residuals` are what a surrogate models: for each constraint, a number that is above 0 if it is not safely met.
    """

    tier: int = SAFE
    shortfall: float = 0
    residuals: Sequence[float] = ()
    sure_miss: float = 0


Measurement = tuple[Floats, Feasibility | None]
"""The samples that a rung adds, in which higher is better; and the feasibility, or None if it is as it was."""
Objective = Callable[[list[Setting], int], Iterable[Measurement]]
"""Measures settings at a rung. For a paired test, every setting's nth sample should have the same luck."""
REFUSED: Measurement = np.empty(0), Feasibility(INVALID)


class Evaluation(NamedTuple):
    """A setting after a rung. `sums` and `counts` are by group, and include the rungs before."""

    feasibility: Feasibility = Feasibility()
    sums: Sequence[float] = (0,) * _GROUPS
    counts: Sequence[int] = (0,) * _GROUPS

    @property
    def mean(self) -> float:
        return sum(self.sums) / count if (count := sum(self.counts)) else -math.inf

    @property
    def score(self) -> tuple[int, float, float]:
        """Lower is better."""
        return self.feasibility.tier, self.feasibility.shortfall, -self.mean

    def lead(self, other: "Evaluation") -> float:
        """By how many standard errors it is ahead, on the same luck."""
        gap = self.mean - other.mean
        if self.mean == other.mean or (math.isfinite(gap) and abs(gap) <= 1e-12 * abs(self.mean)):
            return 0
        groups = zip(self.sums, self.counts, other.sums, other.counts, strict=False)
        gaps = [a / runs_a - b / runs_b for a, runs_a, b, runs_b in groups if runs_a and runs_b]
        error = float(np.std(gaps, ddof=1)) / math.sqrt(len(gaps)) if len(gaps) > 1 else 0
        return gap / error if error else math.copysign(math.inf, gap)


@dataclass
class History:
    """All that is known, by setting and rung. A search that is given an earlier one's retraces it without measuring."""

    evaluations: dict[tuple[Setting, int], Evaluation] = field(default_factory=dict)
    first_rung: int | None = None

    def add(self, setting: Setting, rung: int, evaluation: Evaluation) -> None:
        self.evaluations[setting, rung] = evaluation


@dataclass
class SuccessiveHalving:
    """Races end at the rung `last`. With `has_final`, there is one more, for the finalists alone.

    `noisy_constraints` are measured again at each rung. `tried` has the highest rung of each setting of this search,
    and `report` hears how many are new.
    """

    objective: Objective
    last: int = 0
    has_final: bool = False
    noisy_constraints: bool = False
    history: History = field(default_factory=History)
    report: Callable[[int], None] = lambda _: None
    tried: dict[Setting, int] = field(default_factory=dict, init=False)

    def __getitem__(self, key: tuple[Setting, int]) -> Evaluation:
        return self.history.evaluations[key]

    def latest(self, setting: Setting) -> Evaluation:
        return self[setting, self.tried[setting]]

    def evaluate(self, settings: Iterable[Setting], through: int, kept: list[list[Floats]] | None = None) -> None:
        """Measure what these lack of the rungs up to `through`. With `kept`, measure all, and keep the samples."""
        settings = list(dict.fromkeys(settings))
        for rung in range(through + 1):
            lacking = [each for each in settings if kept is not None or (each, rung) not in self.history.evaluations]
            samples = []
            for setting, (values, feasibility) in zip(lacking, self.objective(lacking, rung), strict=True):
                before, known = self[setting, rung - 1] if rung else Evaluation(), np.flatnonzero(np.isfinite(values))
                sums = (np.bincount(known % _GROUPS, values[known], _GROUPS) + before.sums).tolist()
                counts = (np.bincount(known % _GROUPS, minlength=_GROUPS) + before.counts).tolist()
                self.history.add(setting, rung, Evaluation(feasibility or before.feasibility, sums, counts))
                self._reached(setting, rung)
                samples += [values] if kept is not None and len(values) else []
            for setting in settings:
                self._reached(setting, rung)
            if kept is not None and samples:
                kept.append(samples)

    def _reached(self, setting: Setting, rung: int) -> None:
        is_new, self.tried[setting] = setting not in self.tried, max(rung, self.tried.get(setting, 0))
        if is_new:
            self.report(1)

    def calibrate(self, settings: Sequence[Setting]) -> None:
        """Measure these in full, and learn from them which rung is the first that is long enough to drop a setting."""
        if self.history.first_rung is None:
            kept: list[list[Floats]] = []
            self.evaluate(settings, self.last, kept)
            needed = _EVENTS_DUE * _rarity(np.hstack(kept)) if kept else 0
            self.history.first_rung = int(np.searchsorted(np.cumsum([len(rung[0]) for rung in kept[:-1]]), needed))
        self.evaluate(settings, self.last)

    def in_order(self, settings: Sequence[Setting], rung: int) -> list[Setting]:
        """The valid ones, best first."""
        self.evaluate(settings, rung)
        valid = [setting for setting in settings if self[setting, rung].feasibility.tier < INVALID]
        return sorted(valid, key=lambda setting: self[setting, rung].score)

    def best(self, settings: Iterable[Setting], count: int) -> list[Setting]:
        """A third go on from each rung."""
        alive = list(dict.fromkeys(settings))
        for rung in range(self.history.first_rung or 0, self.last + 1):
            alive = self.in_order(alive, rung)[: max(count, math.ceil(len(alive) / 3))]
        return alive[:count]

    def race(self, here: Setting, rivals: Sequence[Setting], skipped: int = 0) -> list[Setting]:
        """The rivals that beat `here`, best first. None is dropped in the `skipped` first rungs."""
        self.evaluate([here], known_at := self.last if self.noisy_constraints else 0)
        tier, shortfall, _ = self[here, known_at].score
        allowed = {MISSED: shortfall + 1e-9, INVALID: math.inf}.get(tier, 0)
        alive, places = rivals, len(rivals)
        for rung in range(min((self.history.first_rung or 0) + skipped, self.last), self.last + 1):
            self.evaluate([here], rung)
            ours, theirs = self[here, rung], {rival: self[rival, rung] for rival in self.in_order(alive, rung)}
            leads = {rival: each.lead(ours) for rival, each in theirs.items() if each.feasibility.sure_miss <= allowed}
            alive = [rival for rival in leads if tier != SAFE or leads[rival] > _BEHIND]
            if rung >= known_at:
                bar, lead = (tier, shortfall), _AHEAD if rung == self.last else _CLEARLY_AHEAD
                alive = [rival for rival in alive if theirs[rival].score[:2] <= bar]
                if ahead := [rival for rival in alive if theirs[rival].score[:2] < bar or leads[rival] > lead]:
                    return ahead
            if not (alive := alive[: (places := max(3, math.ceil(places / 3)))]):
                break
        return []


def _rarity(samples: Floats) -> float:
    """About n, if what tells the rows apart comes in one sample of n: the kurtosis of their gaps from each one's mean.

    Each row counts as much as it varies. Normal noise gives 3.
    """
    values = np.ma.masked_invalid(samples)
    gaps = values - values.mean(axis=1, keepdims=True)
    gaps = (gaps - gaps.mean(axis=0)).filled(0)
    if (widest := np.abs(gaps).max()) <= 1e-9 * np.abs(values.filled(0)).max():  # only rounding
        return 0
    second, fourth = (np.mean((gaps / widest) ** power, axis=1) for power in (2, 4))
    return float(np.sum(fourth[second > 0] / second[second > 0]) / second.sum())
