"""What `tune` is asked for, and how it measures a setting."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from workbench.base.errors import SpecError, brief, unknown
from workbench.game.bot import WantedBot, code_of_given
from workbench.game.interface import game_of
from workbench.optimise.halving import (
    MISSED,
    NARROW,
    REFUSED,
    SAFE,
    Feasibility,
    History,
    Measurement,
    SuccessiveHalving,
)
from workbench.optimise.space import Floats, Setting, Space
from workbench.run import Job, Workers
from workbench.spec.model import Spec
from workbench.spec.seeds import Seeds, WantedSeeds, describe_seeds
from workbench.spec.target import Target
from workbench.tools.check.readings import Reading, read_targets
from workbench.tools.common.measures import Measure, every_measure, one_measure
from workbench.tools.common.phrases import words_of
from workbench.tools.common.players import Players, players_for, usual_bot
from workbench.tools.simulate import bot_and_seeds

Tick = Callable[[int], None]

# Chosen. By the end of each rung a setting has played this share of the seeds. The finalists then play as many again,
# three times over, from a block of their own. With no goal, one early rung screens out the clear misses.
_SHARES, _SCREEN, _FEWEST_SEEDS = (1 / 64, 1 / 16, 1 / 4, 1), 1 / 16, 32
_FINAL_BLOCK, _FINAL_TIMES = 4, 3
# Chosen: how many soft misses weigh as much as a hard one, and the widths of a 95% interval that luck never passes.
_HARD_WEIGHT, _LUCK = 10, 1.5
_HOPELESS = 1e9  # the shortfall of a reading with no value


@dataclass(frozen=True)
class Goal:
    """`sign` is 1 to maximise and -1 to minimise. `measure` is None for one of the game's figures, which is exact."""

    name: str
    sign: int
    measure: Measure | None
    bot: str
    seeds: Seeds

    @classmethod
    def of(
        cls, spec: Spec, maximise: str | None, minimise: str | None, bot: WantedBot | None, seeds: WantedSeeds
    ) -> Self | None:
        if maximise is not None and minimise is not None:
            raise SpecError("give maximise or minimise, not both. To limit the other metric, make it a target")
        argument, name = ("minimise", minimise) if maximise is None else ("maximise", maximise)
        if name is None:
            if bot is not None or seeds is not None:
                raise SpecError("bot and seeds go with maximise or minimise. A target names its own bot and runs")
            return None
        if not isinstance(name, str):
            raise SpecError(f'{argument}: must be the name of a metric, such as "won", not {brief(name)}')
        game = game_of(spec)
        played, figures = [*game.metrics(spec), *every_measure(spec)], game.figures(spec)
        if name not in played and name not in figures:
            raise SpecError(f"{argument}: {unknown('metric', name, dict.fromkeys([*played, *figures]))}")
        measure = one_measure(spec, name) if name in played else None
        return cls(
            name, 1 if argument == "maximise" else -1, measure, *bot_and_seeds(spec, usual_bot(bot, spec), seeds)
        )

    @property
    def subject(self) -> str:
        return self.measure.subject if self.measure else words_of(self.name)

    @property
    def question(self) -> list[Any]:
        """What tells its stored trials from those of another goal."""
        return [self.name, self.sign, str(self.bot), code_of_given(self.bot), describe_seeds(self.seeds)]

    def jobs(self, specs: Sequence[Spec], seeds: Seeds, players: Players, report: Tick) -> Iterator[Job]:
        return players.run((Job(spec, self.bot, seeds) for spec in specs), len(specs) * len(seeds), report)

    def figure(self, spec: Spec) -> float:
        return float(game_of(spec).figures(spec)[self.name]())


class TuneObjective:
    """Measures settings for a search: the goal on more seeds at each rung, and the targets on more of their runs.

    With no goal, a setting's value is minus its distance. `readings` has each one's latest.
    """

    def __init__(self, spec: Spec, space: Space, goal: Goal | None, workers: Workers, tick: Tick) -> None:
        self._spec, self._space, self._goal, self._workers, self._tick = spec, space, goal, workers, tick
        played = every_measure(spec)
        self._runs = [target.runs for target in spec.targets if target.tool or target.metric in played]
        self._shares: Sequence[float] = _SHARES if goal and (goal.measure or self._runs) else (1,)
        if not goal and 0 < sum(_part(runs, _SCREEN) for runs in self._runs) <= 2 * _SCREEN * sum(self._runs):
            self._shares = _SCREEN, 1
        self.readings: dict[Setting, list[Reading]] = {}
        self.refusal = ""

    def halving(self, history: History, report: Tick = lambda _: None) -> SuccessiveHalving:
        has_final = bool(self._goal and self._goal.measure)
        return SuccessiveHalving(self, len(self._shares) - 1, has_final, bool(self._runs), history, report)

    def __call__(self, settings: list[Setting], rung: int) -> Iterator[Measurement]:
        specs = {setting: spec for setting in settings if (spec := self._changed(setting)) is not None}
        values = self._values(specs, rung)
        for setting in settings:
            yield (next(values), self._feasibility(setting, specs[setting], rung)) if setting in specs else REFUSED

    def _changed(self, setting: Setting) -> Spec | None:
        try:
            return self._spec.change(self._space.named(setting))
        except SpecError as error:
            self.refusal = str(error)
            return None

    def _values(self, specs: dict[Setting, Spec], rung: int) -> Iterator[Floats]:
        if (goal := self._goal) is None:
            return (np.array([-self._space.distance(setting)]) for setting in specs)
        if goal.measure is None:
            return (np.array([] if rung else [goal.sign * goal.figure(spec)]) for spec in specs.values())
        ends = [0, *(_part(len(goal.seeds), share) for share in _SHARES)]
        if rung < len(_SHARES):
            seeds = goal.seeds[ends[rung] : ends[rung + 1]]
        else:
            seeds = game_of(self._spec).sample_seeds(self._spec, _FINAL_TIMES * len(goal.seeds), _FINAL_BLOCK)
        if not len(seeds):
            return (np.empty(0) for _ in specs)
        players = players_for([self._spec], goal.bot, len(seeds), self._workers)
        jobs = goal.jobs(list(specs.values()), seeds, players, self._tick)
        return (goal.sign * goal.measure.values(job.columns).astype(np.float64) for job in jobs)

    def _feasibility(self, setting: Setting, spec: Spec, rung: int) -> Feasibility | None:
        if not spec.targets or rung >= len(self._shares) or (rung and not self._runs):
            return None
        fewer = tuple(each.model_copy(update={"runs": _part(each.runs, self._shares[rung])}) for each in spec.targets)
        readings = list(read_targets(spec.model_copy(update={"targets": fewer}), self._workers, self._tick))
        self.readings[setting] = readings
        found = _feasibility(readings, spec.targets)
        # A spec that meets its targets as it stands needs no change, however narrowly.
        is_unchanged = not self._goal and not self._space.distance(setting)
        return found._replace(tier=SAFE, shortfall=0) if found.tier == NARROW and is_unchanged else found


def _feasibility(readings: Sequence[Reading], targets: Sequence[Target]) -> Feasibility:
    """The smallest change sits on a target's edge, where fresh seeds would fail it half the time.

    So a setting is safe only if it clears each edge by the uncertainty of all the target's runs, or by a quarter of a
    narrow target.
    """
    missed, sure_miss, residuals = 0.0, 0.0, []
    for reading, target in zip(readings, targets, strict=True):
        value, narrowing = reading.value, math.sqrt(reading.target.runs / target.runs)
        edges = {side: edge for side, edge in ((-1, target.low), (1, target.high)) if edge is not None}
        width, weight = max(edges.values()) - min(edges.values()), _HARD_WEIGHT if target.hard else 1
        missed += weight * reading.missing / reading.sample.runs if reading.lacks_values else 0
        weight_a_unit = weight / (width or abs(min(edges.values())) or 1)
        missed += weight_a_unit * target.miss(value)
        for side, edge in edges.items():
            room = min(abs(reading.noise[side > 0] - value) * narrowing, width / 4 if len(edges) == 2 else math.inf)
            residuals.append(weight_a_unit * (side * (value - edge) + room))
            luckiest = value + _LUCK * ((reading.low if side > 0 else reading.high) - value)
            sure_miss += weight_a_unit * max(0, side * (luckiest - edge))
    if missed:
        return Feasibility(MISSED, min(missed, _HOPELESS), residuals, sure_miss)
    shortfall = sum(residual for residual in residuals if residual > 0)
    return Feasibility(NARROW if shortfall else SAFE, shortfall, residuals)


def _part(count: int, share: float) -> int:
    return min(count, max(_FEWEST_SEEDS, round(count * share)))
