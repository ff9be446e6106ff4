"""Trained bots in a search, which cannot afford a training for every setting that it tries."""

from contextlib import suppress

from workbench.base.errors import SpecError
from workbench.game.tool_targets import contest_of
from workbench.optimise.space import Space
from workbench.run import Workers
from workbench.spec.model import Spec
from workbench.spec.target import Target
from workbench.tools.check.tool import with_targets
from workbench.tools.common.measures import every_measure
from workbench.tools.common.players import MOST_SPECS, Players, learns, usual_bot
from workbench.tools.tune.objective import Goal


def with_bots(spec: Spec, aimed: Spec) -> Spec:
    """A given target that names no bot gets the tools' usual one, by name, so that it is checked as it was tuned."""
    unnamed = [each for each in aimed.targets if not each.bot and each not in spec.targets and is_played(aimed, each)]
    if not (unnamed and (bot := usual_bot(None, spec))):
        return aimed
    return with_targets(aimed, [t.model_copy(update={"bot": bot}) if t in unnamed else t for t in aimed.targets])


def is_played(spec: Spec, target: Target) -> bool:
    """By its `bot`. A tournament and an audit see to their own players."""
    return target.tool == "matchups" or (not target.tool and target.metric in every_measure(spec))


def players_of(
    spec: Spec, goal: Goal | None, space: Space | None, workers: Workers, effort: float, block: int = 0
) -> Players:
    """For the goal and the targets, on settings that cover the `space`. With none, on the spec alone."""
    targets = [each for each in spec.targets if each.bot and is_played(spec, each) and learns(spec, each.bot)]
    goals = [goal] if goal and goal.measure and learns(spec, goal.bot) else []
    bots = [str(each.bot) for each in targets] + [each.bot for each in goals]

    def played(setting: Spec) -> list[Spec]:
        found = [setting] * len(goals)
        for target in targets:
            variant = setting.change(target.under)
            found += [each.spec for each in contest_of(variant, target).seatings] if target.tool else [variant]
        return list({each.hash: each for each in found}.values())

    specs = played(spec) or [spec]
    if space and bots and (room := MOST_SPECS // len(specs)) > 1:
        for setting in space.every(room) or space.spread(room - 2):
            with suppress(SpecError):
                specs += played(spec.change(space.named(setting)))
    seeds = [*(each.runs for each in targets), *(len(each.seeds) for each in goals)]
    return Players(specs, bots, max(seeds, default=0), workers, most=len(specs), effort=effort, block=block)
