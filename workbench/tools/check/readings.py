"""Measuring a spec's design targets."""

import json
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.base.errors import SpecError
from workbench.game.interface import game_of
from workbench.game.mending import target_fault
from workbench.game.metrics import Columns
from workbench.game.sides import Ties, ties_in
from workbench.game.tool_targets import tool_metrics
from workbench.run import Job, Workers
from workbench.spec.model import Spec
from workbench.spec.seeds import Seeds
from workbench.spec.target import Target, share_of
from workbench.stats.estimates import Estimate
from workbench.stats.moments import Moments
from workbench.stats.percentiles import Percentile
from workbench.stats.trainings import summary_across
from workbench.tools.common.kept_runs import run_or_recall
from workbench.tools.common.measures import TRAINING, Measure, every_measure, unfinished_runs
from workbench.tools.common.number_format import format_interval, format_setting, format_value
from workbench.tools.common.players import players_for
from workbench.tools.common.provenance import Provenance

Measured = tuple[Provenance, Callable[[str], Estimate]]
"""What a tool played, and its estimate of each metric."""
_TOOLS = {
    "tournament": "workbench.tools.versus.targets",
    "matchups": "workbench.tools.versus.targets",
    "audit": "workbench.tools.audit.targets",
}
"""By tool, the module with its `measure(spec, target, seeds, workers, report) -> Measured`. It reports seeds done."""


@dataclass(frozen=True)
class Reading:
    """A target's measured value. `low` to `high` is its 95% interval, and an end that the runs cannot give is infinite.

    `sample` sums up the runs behind it, of which `missing` had no value. A figure has none, and is exact.
    """

    target: Target
    value: float
    low: float
    high: float
    is_share: bool
    provenance: Provenance
    sample: Moments = field(default_factory=Moments)
    missing: int = 0
    unfinished: int = 0
    is_rate: bool = False
    too_few: bool = False
    """It is a percentile, and so few runs lie beyond it that its interval lacks an end."""
    is_spoiled: bool = False
    """It is a share of the win, in a game that seems not to have declared its teams."""

    @property
    def cannot_tell(self) -> bool:
        """Whether the runs are too few for this percentile, and the end that they do give does not settle it."""
        if self.target.tool or self.is_spoiled:
            return self.is_spoiled or math.isnan(self.value)
        return self.too_few and not self.lacks_values and self._spans_a_limit(self.low, self.high)

    def _spans_a_limit(self, low: float, high: float) -> bool:
        """A percentile of whole numbers often lies right on a limit."""
        least, most = self.target.low, self.target.high
        return (least is not None and low < least <= high) or (most is not None and low <= most < high)

    @property
    def lacks_values(self) -> bool:
        """Whether runs have no value, and the target does not allow that."""
        return bool(self.missing) and not self.target.skip_missing

    @property
    def met(self) -> bool:
        return self.target.miss(self.value) == 0 and not (self.lacks_values or self.cannot_tell)

    @property
    def status(self) -> str:
        word = "cannot tell" if self.cannot_tell else "missed"
        return "met" if self.met else word if self.target.hard else f"{word} (soft)"

    @property
    def noise(self) -> tuple[float, float]:
        """The interval, with the value itself for an end that is unknown."""
        low, high = (end if math.isfinite(end) else self.value for end in (self.low, self.high))
        return low, high

    @property
    def close(self) -> bool:
        """Whether other seeds could well give the other status."""
        (low, high), edges = self.noise, (self.target.low, self.target.high)
        if share_of(self.target.stat) and self.sample.runs:
            return not (self.lacks_values or self.cannot_tell) and self._spans_a_limit(low, high)
        return not (self.lacks_values or self.cannot_tell) and any(e is not None and low < e < high for e in edges)

    @property
    def measure(self) -> str:
        target, bot = self.target, self.provenance.bot
        what = f"{target.tool or target.stat} {target.metric}, {bot}" if bot else target.metric
        return what + "".join(f", {path} {format_setting(value)}" for path, value in target.under.items())

    @property
    def wanted(self) -> str:
        low, high = (
            None if edge is None else f"{100 * edge:g}%" if self.is_share else format_value(edge)
            for edge in (self.target.low, self.target.high)
        )
        if low and high:
            return low if low == high else f"{low} to {high}"
        return f"at least {low}" if low else f"at most {high}"

    @property
    def measured(self) -> str:
        """The value, with enough digits to show on which side of each limit it lies."""
        gaps = [3 * abs(self.value - edge) for edge in (self.target.low, self.target.high) if edge is not None]
        error = (self.high - self.low) / 2
        text = format_value(self.value, self.is_share, error=min(error, *gaps) if 0 < error < math.inf else math.nan)
        return f"{text} ({self.missing:,} with no value)" if self.missing else text

    @property
    def interval(self) -> str:
        return format_interval(self.low, self.high, self.is_share) if self.low < self.high else ""


def read_targets(
    spec: Spec, workers: Workers, report: Callable[[int], None], block: int = 0, seeds: Seeds | None = None
) -> Iterator[Reading]:
    """Measure each target in turn, once all are known to be sound. Targets on the same runs share them.

    Each plays its own fair sample, from `block`, unless `seeds` are given.
    """
    plans = [plan_target(spec, target) for target in spec.targets]
    played: dict[tuple[str, str, int], tuple[Provenance, Columns, Ties | None]] = {}
    asked: dict[str, Measured] = {}
    for target, (variant, bot, measure) in zip(spec.targets, plans, strict=True):
        game = game_of(variant)
        if measure is None and not target.tool:
            value = float(game.figures(variant)[target.metric]())
            yield Reading(target, value, value, value, False, Provenance.of(variant, None, ""))
            continue
        own_seeds = game.sample_seeds(variant, target.runs, block) if seeds is None else seeds
        if target.tool:
            question = json.dumps([variant.hash, target.tool, target.given, target.bot, len(own_seeds)], sort_keys=True)
            if question not in asked:
                tool = import_module(_TOOLS[target.tool])
                asked[question] = tool.measure(variant, target, own_seeds, workers, report)
            (source, estimate), is_share = asked[question], tool_metrics(variant, target)[target.metric]
            value, low, high = map(float, estimate(target.metric))
            yield Reading(target, value, low, high, is_share, source, Moments(len(own_seeds)))
        elif measure:
            if (key := (variant.hash, bot, len(own_seeds))) not in played:
                players = players_for([variant], bot, len(own_seeds), workers)
                (job,) = players.run([Job(variant, bot, own_seeds)], len(own_seeds), report, run_or_recall)
                ties = ties_in(game.sides_for(variant), job.columns)
                source = players.provenance(variant, bot, own_seeds, [str(ties)] if ties else [])
                played[key] = source, job.columns, ties
            yield _of_runs(variant, target, measure, *played[key])


def _of_runs(
    spec: Spec, target: Target, measure: Measure, source: Provenance, columns: Columns, ties: Ties | None
) -> Reading:
    values, trainings, too_few = measure.values(columns), columns.get(TRAINING), False
    sample, missing = Moments.of(values), int(np.isnan(values).sum())
    if target.stat == "mean":
        ends = summary_across(sample, values, trainings).interval(measure.is_rate)
        estimate, missing = Estimate(sample.mean, *ends), sample.missing
    elif share := share_of(target.stat):
        found = Percentile.among(values, share)
        estimate, too_few = (
            Estimate(found.estimate, *summary_across(found, values, trainings).interval()),
            found.too_few,
        )
    else:
        estimate = _extreme(values[~np.isnan(values)], target.stat)
    unfinished, is_spoiled = int(unfinished_runs(spec, columns).sum()), bool(ties and ties.spoils(measure.column))
    return Reading(
        target, *estimate, measure.is_share, source, sample, missing, unfinished, measure.is_rate, too_few, is_spoiled
    )


def plan_target(spec: Spec, target: Target) -> tuple[Spec, str, Measure | None]:
    """The spec, the bot and the measure that a target asks for. The measure is None for a figure."""
    if fault := target_fault(spec, target):
        key, cause = fault
        raise SpecError(f"{spec.id}: targets.{target.id}: {f'{key}: ' if key in ('low', 'high') else ''}{cause}")
    variant = spec.change(target.under) if target.under else spec
    return variant, game_of(variant).check_bot(variant, target.bot), every_measure(variant).get(target.metric)


def _extreme(values: NDArray[Any], stat: str) -> Estimate:
    if not len(values):
        return Estimate()
    least, most = float(values.min()), float(values.max())
    return Estimate(least, -math.inf, least) if stat == "min" else Estimate(most, most, math.inf)
