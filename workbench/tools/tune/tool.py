"""The smallest change to some parameters that meets a spec's targets, or the setting that is best for a metric."""

from itertools import compress
from typing import Any

import pandas as pd

from workbench.base.errors import SpecError, check_count
from workbench.base.paths import PathLike
from workbench.game.bot import WantedBot
from workbench.game.fingerprint import rules_fingerprint
from workbench.game.interface import game_of, seeds_for
from workbench.optimise.halving import MISSED, History
from workbench.optimise.search import Search
from workbench.optimise.smallest_change import SmallestChange
from workbench.optimise.space import Space
from workbench.run import Workers, check_workers
from workbench.spec.model import Spec
from workbench.spec.seeds import WantedSeeds
from workbench.spec.target import Target
from workbench.tools.check.readings import Reading, plan_target, read_targets
from workbench.tools.check.tool import Targets, measurable_readings, with_targets
from workbench.tools.common.interrupts import keeping
from workbench.tools.common.players import sharing
from workbench.tools.common.ranges import Ranges, spans_of
from workbench.tools.common.who_played import LOOKED_AT, who_played
from workbench.tools.history.recording import logged
from workbench.tools.tune.best_setting import BestSetting, confirm
from workbench.tools.tune.objective import Goal, TuneObjective
from workbench.tools.tune.trained_play import is_played, players_of, with_bots
from workbench.tools.tune.trial_store import stored_history
from workbench.tools.tune.tuned import Point, Tuning
from workbench.widgets.progress import Progress

# Each attempt to confirm has its own block of seeds, which no target plays.
_FRESH_BLOCKS = (1, 2, 3)
_SAVE_SECONDS = 2  # chosen. With a goal, a write takes longer than most measurements


@logged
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
    effort: float = 1,
) -> Tuning:
    """Search `parameters` for the smallest change that meets the spec's targets, or the given ones.

    With `maximise` or `minimise`, search for the best mean of that metric instead, as `bot` plays `seeds`.
    Only given targets then limit the search. With `total`, the parameters must add up to it.

    The search starts from `trials` trials, and refines the best. With `storage`, an SQLite file, the same call takes
    up where an earlier one stopped. The result's `spec` keeps the spec's own targets, and gains the given ones.

    In a game of turns with no bots of its own, trained ones play the goal and the given targets that name none.
    `effort` multiplies the work of training them.
    """
    goal = Goal.of(spec, maximise, minimise, bot, seeds)
    # A spec's own targets say how hard it should be, which is what the best deck is meant to beat.
    aimed = with_bots(spec, with_targets(spec, () if goal and targets is None else targets))
    if not (aimed.targets or goal):
        raise SpecError(
            f"{spec.id}: targets: there are none to tune toward. State some, or pass targets=[...] or maximise=..."
        )
    spans = spans_of(aimed, parameters, together=total is not None)
    for target in aimed.targets:
        plan_target(aimed, target)
    trials, seed = check_count("trials", trials, 1, 100_000), check_count("seed", seed, 0, 2**32 - 1)
    space = Space(spans, [span.parameter.value for span in spans.values()], total)
    kind, workers = Search if goal else SmallestChange, check_workers(workers)
    progress = Progress("tune", kind.budget(space, trials), " settings at most")
    objective = TuneObjective(aimed, space, goal, workers, lambda _: progress.advance(0))
    ranges = [(path, span.low, span.high) for path, span in spans.items()]
    question = [aimed.hash, ranges, list(map(_asked, aimed.targets)), seed]
    if goal or total is not None:
        question += [goal and goal.question, None if total is None else float(total)]

    players = players_of(aimed, goal, space, workers, effort)
    question += [players.effort] if players.learn else []

    def who(point: Point, fresh: list[Reading]) -> str:
        bots = [each.provenance.bot for each in fresh if is_played(aimed, each.target)]
        bots = list(dict.fromkeys([goal.bot, *bots] if goal and goal.measure else bots))
        if not bots:
            return ""
        played = [(aimed.change(point), bot) for bot in bots]
        return who_played(players, played, spans, seeds_for(aimed, LOOKED_AT))

    def result(confirmed: bool) -> Tuning | None:
        if not (ranked := search.ranked()):
            return None
        found = [search.halving.latest(setting) for setting in ranked]
        tried = pd.DataFrame(ranked, columns=space.paths)
        tried["change"] = list(map(space.distance, ranked))
        tried["met"] = met = [each.feasibility.tier < MISSED for each in found]
        promising = [space.named(setting) for setting in compress(ranked, met)]
        point, fresh, broken = space.named(ranked[0]), None, []
        if confirmed:
            point, fresh = _confirmed(aimed, promising or [point], workers, effort, progress)
            with sharing(None):
                broken = _broken(spec, aimed, point, workers)
        made = (spec, aimed.targets, spans, tried, point, fresh, broken, who(point, fresh or []))
        if goal is None:
            return Tuning(*made, objective.readings)
        tried["value"] = [goal.sign * each.mean if sum(each.counts) else None for each in found]
        tried["runs"] = [sum(each.counts) for each in found]
        rivals = [other for other in promising[:2] if other != point][:1]
        check = confirm(goal, spec, point, rivals, workers, effort, progress) if confirmed else None
        return BestSetting(*made, goal=goal, check=check, total=total, settled=search.settled)

    rules, afresh = rules_fingerprint(game_of(aimed)), objective.halving(History())
    stored = stored_history(storage, question, rules, afresh, _SAVE_SECONDS if goal else 0)
    with progress, sharing(players), stored as history:
        search = kind(space, objective.halving(history, progress.advance), trials, seed)
        with keeping(lambda: result(confirmed=False)):
            search.run()
            if tuning := result(confirmed=True):
                return tuning
    count = len(search.halving.tried)
    raise SpecError(f"the spec refuses each of the {count:,} settings tried. The last: {objective.refusal}")


def _confirmed(
    spec: Spec, points: list[Point], workers: Workers, effort: float, progress: Progress
) -> tuple[Point, list[Reading]]:
    """The first of the best few points that meets the targets with fresh seeds and trainings, or else the best."""
    attempts = []
    for point, block in zip(points, _FRESH_BLOCKS, strict=False):
        with sharing(players_of(changed := spec.change(point), None, None, workers, effort, block)):
            attempts.append((point, list(read_targets(changed, workers, lambda _: progress.advance(0), block))))
        if all(reading.met for reading in attempts[-1][1]):
            return attempts[-1]
    return attempts[0]


def _broken(spec: Spec, aimed: Spec, point: Point, workers: Workers) -> list[tuple[Reading, Reading]]:
    """The spec's own targets that were not tuned toward, and that it met only before the change."""
    others = [target for target in spec.targets if target not in aimed.targets]
    missed = {
        name: now for name, now in measurable_readings(spec.change(point), others, workers).items() if not now.met
    }
    before = measurable_readings(spec, [reading.target for reading in missed.values()], workers)
    return [(was, missed[name]) for name, was in before.items() if was.met]


def _asked(target: Target) -> dict[str, Any]:
    """A target as part of a stored question. Leaving out a later option's default keeps older questions the same."""
    return target.model_dump(exclude={"about"} if target.skip_missing else {"about", "skip_missing"})
