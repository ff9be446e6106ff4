"""For a target that is missed, a run that shows it."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from workbench.game.interface import game_of
from workbench.game.play import Play
from workbench.run import Job
from workbench.spec.model import Spec
from workbench.spec.target import share_of
from workbench.tools.check.readings import Reading, plan_target
from workbench.tools.common.kept_runs import run_or_recall
from workbench.tools.common.measures import format_outcome
from workbench.tools.common.phrases import words_of
from workbench.tools.common.players import players_for
from workbench.tools.common.provenance import check_rules
from workbench.tools.common.result import Games

_MOST_BUTTONS = 6


def games_that_miss(spec: Spec, readings: Iterable[Reading]) -> Games:
    """A figure that is computed, or that a tool gives, has no one run behind it."""
    missed = [each for each in readings if not (each.met or each.cannot_tell or each.target.tool) and each.sample.runs]
    shown = [] if game_of(spec).is_external else missed[:_MOST_BUTTONS]
    return {each.target.id: partial(_run_that_misses, spec, each) for each in shown}


def _run_that_misses(spec: Spec, reading: Reading) -> tuple[Play, str]:
    """The run at the target's percentile. For a mean, the middle one of those on the side that it errs to."""
    check_rules(spec, reading.provenance.rules, "result")
    variant, bot, measure = plan_target(spec, target := reading.target)
    assert measure
    seeds = game_of(variant).sample_seeds(variant, reading.sample.runs, 0)
    players = players_for([variant], bot, len(seeds), None)
    (job,) = players.run([Job(variant, bot, seeds)], len(seeds), lambda _: None, run_or_recall)
    values = measure.values(job.columns).astype(float)
    order = np.argsort(values, kind="stable")  # runs with no value come last
    ranked = order[~np.isnan(values[order])]
    if target.stat == "mean" and len(ranked):
        is_low, mean = target.low is not None and reading.value < target.low, values[ranked].mean()
        ranked = ranked[values[ranked] <= mean if is_low else values[ranked] >= mean]
    share = {"min": 0, "max": 1}.get(target.stat, share_of(target.stat) or 0.5)
    place = order[-1] if reading.lacks_values or not len(ranked) else ranked[round(share * (len(ranked) - 1))]
    seed, outcome = (
        int(seeds[place]),
        format_outcome(variant, job.columns[measure.column][place].item(), measure.column),
    )
    if not outcome.startswith(("win", "loss", "seat")):
        outcome = f"{words_of(measure.column)} is {outcome}"
    caption = f"Seed {seed}, played by {bot}: {outcome}. Press Next to step through it."
    return Play(variant, seed).follow(players.bot_for(variant, bot, seed)), caption
