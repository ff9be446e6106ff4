"""The smallest change to some parameters that meets a spec's targets, or the setting that is best for a metric."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from workbench.base.errors import SpecError, check_count
from workbench.base.paths import PathLike
from workbench.game.bot import WantedBot
from workbench.game.fingerprint import rules_fingerprint
from workbench.game.interface import game_of
from workbench.run import Workers, check_workers
from workbench.spec.model import Spec
from workbench.spec.seeds import WantedSeeds
from workbench.spec.target import Target
from workbench.tools.check.readings import Reading, plan_target, read_targets
from workbench.tools.check.tool import Targets, measurable_readings, with_targets
from workbench.tools.common.interrupts import keeping
from workbench.tools.common.ranges import Ranges, Span, spans_of
from workbench.tools.tune import search
from workbench.tools.tune.best_setting import BestSetting, confirm
from workbench.tools.tune.climb import Climb, budget
from workbench.tools.tune.goal import Goal
from workbench.tools.tune.heats import Heats
from workbench.tools.tune.search import HOPELESS, INVALID, MISSED, Point, Score, Search, score_of
from workbench.tools.tune.space import Space
from workbench.tools.tune.trial_store import open_study
from workbench.tools.tune.tuned import Tuning
from workbench.widgets.progress import Progress

# Each attempt to confirm has its own block of seeds, which no target plays.
_FRESH_BLOCKS = (1, 2, 3)


def tune(
    spec: Spec,
    parameters: Ranges,
    targets: Targets | None = None,
    *,
    trials: int = 100,
    storage: PathLike | None = None,
    seed: int = 0,
    workers: Workers = None,
    maximise: str | None = None,
    minimise: str | None = None,
    total: float | None = None,
    bot: WantedBot | None = None,
    seeds: WantedSeeds = None,
) -> Tuning:
    """Search `parameters` for the smallest change that meets the spec's targets, or the given ones.

    With `maximise` or `minimise`, search for the best mean of that metric instead, as `bot` plays `seeds`.
    Only given targets then limit the search. With `total`, the parameters must add up to it.

    The search starts from `trials` trials, and refines the best. With `storage`, an SQLite file, the same call takes
    up where an earlier one stopped. The result's `spec` keeps the spec's own targets, and gains the given ones.
    """
    goal = Goal.of(spec, maximise, minimise, bot, seeds)
    # A spec's own targets say how hard it should be, which is what the best deck is meant to beat.
    aimed = with_targets(spec, () if goal and targets is None else targets)
    if not (aimed.targets or goal):
        raise SpecError(
            f"{spec.id}: targets: there are none to tune toward. State some, or pass targets=[...] or maximise=..."
        )
    spans = spans_of(aimed, parameters, together=total is not None)
    for target in aimed.targets:
        plan_target(aimed, target)
    trials, seed = check_count("trials", trials, 1, 100_000), check_count("seed", seed, 0, 2**32 - 1)
    request = _Request(spec, aimed, spans, trials, seed, storage, check_workers(workers))
    return request.smallest_change() if goal is None and total is None else request.best(goal, Space(spans, total))


@dataclass(frozen=True)
class _Request:
    """`spec` is `original` with the targets to tune toward."""

    original: Spec
    spec: Spec
    spans: Mapping[str, Span]
    trials: int
    seed: int
    storage: PathLike | None
    workers: Workers

    def smallest_change(self) -> Tuning:
        spec, spans, trials = self.spec, self.spans, self.trials
        progress = Progress("tune", 3 * trials + search.POINTS_ALONE * len(spans), " trials")
        measured: dict[tuple[Any, ...], list[Reading]] = {}

        def read(point: Point) -> list[Reading]:
            if (key := tuple(point.values())) not in measured:
                try:
                    spec.change(point)
                except SpecError:
                    return []
                measured[key] = self._read(point, progress)
            return measured[key]

        def judge(point: Point) -> Score:
            size = search.distance(spans, point)
            return score_of(readings, size) if (readings := read(point)) else Score(INVALID, HOPELESS, size)

        def tried() -> pd.DataFrame:
            return pd.DataFrame(self._row(point, score.tier) for point, score in finder.ranked())

        def unconfirmed() -> Tuning | None:
            return Tuning(self.original, spec.targets, spans, tried(), finder.ranked()[0][0]) if finder.scores else None

        recurs = partial(search.recurs, spans, judge, read)
        with progress, open_study(self.storage, self._question(), self._rules, recurs) as study:
            finder = Search(study, spans, judge, read)
            with keeping(unconfirmed):
                progress.advance(finder.resumed)
                finder.explore(trials, self.seed, lambda: progress.advance(1))
                finder.refine(2 * trials, lambda: progress.advance(1), read)
                point, fresh = self._confirmed([(point, score.tier) for point, score in finder.ranked()], progress)
                return Tuning(self.original, spec.targets, spans, tried(), point, fresh, self._broken(point), measured)

    def best(self, goal: Goal | None, space: Space) -> Tuning:
        """The best for `goal` or, with none, the smallest change that keeps the total."""
        progress = Progress("tune", budget(self.trials), " settings at most")
        question = [*self._question(), goal and goal.question, None if space.total is None else float(space.total)]

        def result(confirmed: bool) -> Tuning | None:
            if not (ranked := [(space.named(at), heat) for at, heat in heats.ranked() if heat.tier < INVALID]):
                return None
            tried = pd.DataFrame(self._row(point, heat.tier) for point, heat in ranked)
            point, fresh, broken = ranked[0][0], None, []
            if confirmed:
                point, fresh = self._confirmed([(point, heat.tier) for point, heat in ranked], progress)
                broken = self._broken(point)
            if goal is None:
                return Tuning(self.original, self.spec.targets, self.spans, tried, point, fresh, broken)
            tried["value"] = [goal.sign * heat.mean if sum(heat.counts) else None for _, heat in ranked]
            tried["runs"] = [sum(heat.counts) for _, heat in ranked]
            rivals = [other for other, heat in ranked[:2] if other != point and heat.tier < MISSED][:1]
            check = confirm(goal, self.original, point, rivals, self.workers, progress) if confirmed else None
            made = (self.original, self.spec.targets, self.spans, tried, point, fresh, broken)
            return BestSetting(*made, goal=goal, check=check, total=space.total, settled=climb.settled)

        heats_in = partial(Heats, self.spec, space, goal, partial(search.distance, self.spans), self.workers)

        def recurs(study: Any) -> bool:
            return heats_in(lambda _: progress.advance(0), study).recur()

        with progress, open_study(self.storage, question, self._rules, recurs) as study:
            heats = heats_in(progress.advance, study if self.storage else None)
            climb = Climb(heats, self.trials, self.seed)
            with keeping(lambda: result(confirmed=False)):
                try:
                    climb.run()
                finally:
                    heats.save()
                if found := result(confirmed=True):
                    return found
        raise SpecError(f"the spec refuses each of the {len(heats.tried):,} settings tried. The last: {heats.refusal}")

    @property
    def _rules(self) -> str:
        return rules_fingerprint(game_of(self.spec))

    def _question(self) -> list[Any]:
        ranges = [(path, span.low, span.high) for path, span in self.spans.items()]
        return [self.spec.hash, ranges, list(map(_asked, self.spec.targets)), self.seed]

    def _row(self, point: Point, tier: int) -> dict[str, Any]:
        return {**point, "change": search.distance(self.spans, point), "met": tier < MISSED}

    def _read(self, point: Point, progress: Progress, block: int = 0) -> list[Reading]:
        return list(read_targets(self.spec.change(point), self.workers, lambda _: progress.advance(0), block))

    def _confirmed(self, ranked: Sequence[tuple[Point, int]], progress: Progress) -> tuple[Point, list[Reading]]:
        """The first of the best few points that meets the targets on fresh seeds, or else the best."""
        promising = [point for point, tier in ranked if tier < MISSED] or [ranked[0][0]]
        attempts = []
        for point, block in zip(promising, _FRESH_BLOCKS, strict=False):
            attempts.append((point, self._read(point, progress, block)))
            if all(reading.met for reading in attempts[-1][1]):
                return attempts[-1]
        return attempts[0]

    def _broken(self, point: Point) -> list[tuple[Reading, Reading]]:
        """The spec's own targets that were not tuned toward, and that it met only before the change."""
        others = [target for target in self.original.targets if target not in self.spec.targets]
        after = measurable_readings(self.original.change(point), others, self.workers)
        missed = {name: now for name, now in after.items() if not now.met}
        before = measurable_readings(self.original, [reading.target for reading in missed.values()], self.workers)
        return [(was, missed[name]) for name, was in before.items() if was.met]


def _asked(target: Target) -> dict[str, Any]:
    """A target as part of a stored question. Leaving out a later option's default keeps older questions the same."""
    return target.model_dump(exclude={"about"} if target.skip_missing else {"about", "skip_missing"})
