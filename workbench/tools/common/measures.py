"""Metrics as numbers that can be averaged. A labelled metric gives a rate for each label: `winner=red`."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.base.errors import SpecError, brief, unknown
from workbench.game.interface import game_of
from workbench.game.measurables import Measurable, measurables
from workbench.game.metrics import Columns, Metric
from workbench.spec.model import Spec
from workbench.spec.target import PERCENTILES, share_of
from workbench.stats.moments import Moments
from workbench.stats.paired import Difference, paired_difference
from workbench.stats.percentiles import Percentile, percentile_difference
from workbench.stats.trainings import Trainings, difference_across, summary_across
from workbench.tools.common.number_format import WHOLE, format_value
from workbench.tools.common.phrases import listed, stat_title, words_of

UNFINISHED = "(unfinished)"
TRAINING = "(training)"
"""The column that says which of several trainings played each run, if bots were trained for them."""


@dataclass(frozen=True)
class Measure(Measurable):
    """With its words, and the statistic that sums it up."""

    _: KW_ONLY
    title: str
    about: str = ""
    stat: str = "mean"

    @property
    def percentile(self) -> float | None:
        """0.99 for the stat "p99", and None for the mean."""
        return share_of(self.stat)

    @property
    def counts_wins(self) -> bool:
        """Whether it is a rate, or would be one if ties did not share a win."""
        return self.is_rate or (self.is_share and winning_seat(self.column) is not None)

    def with_stat(self, name: str) -> str:
        """Its name or title, for a heading."""
        return f"{name} ({self.stat})" if self.percentile else name

    def summary(self, columns: Columns) -> Moments:
        values = self.values(columns)
        found = Percentile.among(values, self.percentile) if self.percentile else Moments.of(values)
        return summary_across(found, values, columns.get(TRAINING))

    def difference(
        self,
        a: NDArray[Any],
        b: NDArray[Any],
        family: int = 1,
        margin: float | None = None,
        identical: bool = False,
        trainings: Trainings = None,
    ) -> Difference:
        """Of its values on the same seeds."""
        if self.percentile:
            found = percentile_difference(a, b, self.percentile, family, margin, identical)
        else:
            found = paired_difference(a, b, family, margin, identical)
        return difference_across(found, a, b, trainings, family, self.is_share)

    @property
    def subject(self) -> str:
        """Its mean or percentile, as a sentence names it."""
        if self.stat == "median" and (" of " in self.title or not self.title.endswith("s")):
            return f"the median {self.title}"
        if self.percentile:
            return f"the {stat_title(self.stat)} of {'the ' if ' of ' in self.title else ''}{self.title}"
        if not self.is_share and self.title.endswith("s") and " of " not in self.title:
            return f"the mean of {self.title}"
        return f"the {self.title}" if self.is_share else f"the mean {self.title}"

    def values(self, columns: Columns) -> NDArray[Any]:
        column = columns[self.column]
        if self.counts is None:
            return column
        return ~np.isfinite(column) if self.counts == "no value" else column == self.counts

    def format(self, value: float, error: float = math.nan) -> str:
        return format_value(value, self.is_share, error=self.coarsened(error, value))

    def coarsened(self, error: float, *values: float) -> float:
        """The error to round by. A percentile of whole numbers is shown as one, however well it is known."""
        is_whole = self.percentile and not self.is_share and all(value % 1 == 0 for value in values)
        return max(error, WHOLE) if is_whole else error


def winning_seat(column: str) -> int | None:
    """0 for `win_0`, the column in which a game of turns gives that seat's share of the win."""
    return int(found[1]) if (found := re.fullmatch(r"win_(\d+)", column)) else None


def metric_title(name: str, metric: Metric) -> str:
    if metric.title:
        return metric.title
    if metric.dtype == "bool":
        return "win rate" if name in ("won", "win") else f"share of runs with {words_of(name)}"
    return words_of(name)


def _title(each: Measurable, metric: Metric) -> str:
    title = metric_title(each.column, metric)
    if each.counts is None:
        return title
    if each.counts_absences:
        return f"share of runs with no value for {title}"
    label = metric.labels[int(each.counts)]
    return f"win rate of {label}" if each.column == "winner" else f"share of runs whose {title} is {label}"


def format_outcome(spec: Spec, value: Any, column: str = "") -> str:
    """One run's value of a metric, by default the game's outcome."""
    game = game_of(spec)
    metric = game.metrics(spec)[column := column or game.outcome_for(spec)]
    if isinstance(value, str):
        return value
    if metric.labels:
        return str((*metric.labels, "none")[value])
    if metric.dtype == "bool":
        return (("loss", "win") if column in ("won", "win") else ("no", "yes"))[int(value)]
    if (seat := winning_seat(column)) is not None and 0 <= value <= 1:
        return f"seat {seat} {'wins' if value == 1 else 'ties' if value else 'loses'}"
    if isinstance(value, int):
        return f"{value:,}"
    return format_value(value, metric.share) if value == value else "no value"


def _measures(metrics: Mapping[str, Metric]) -> Iterator[Measure]:
    for each in measurables(metrics):
        metric = metrics[each.column]
        yield Measure(**vars(each), title=_title(each, metric), about="" if each.counts_absences else metric.about)


def measures_in(metrics: Mapping[str, Metric]) -> dict[str, Measure]:
    return {each.name: each for each in _measures(metrics) if not each.counts_absences}


def measures_of(
    spec: Spec, wanted: Iterable[str] | None = None, metrics: Mapping[str, Metric] | None = None
) -> dict[str, Measure]:
    """The `wanted` measures, by default all. A labelled metric's own name stands for all its labels.

    `metrics` takes the place of the spec's own.
    """
    known = measures_in(metrics or game_of(spec).metrics(spec))
    if wanted is None:
        return known
    absences = {measure.name: measure for measure in no_value_measures(spec).values()}
    picked: dict[str, Measure] = {}
    for name in [wanted] if isinstance(wanted, str) else wanted:
        matches = {key: each for key, each in known.items() if name in (key, each.column)}
        if not matches and name not in absences:
            raise SpecError(unknown("metric", name, known))
        picked |= matches or {name: absences[name]}
    if not picked:
        raise SpecError(f"metrics: is empty. Allowed: {', '.join(known)}")
    return picked


def with_stat(measures: Mapping[str, Measure], stat: str) -> dict[str, Measure]:
    """The quantities take the stat. A rate stays a rate, since a percentile of yeses and noes says nothing."""
    if stat == "mean":
        return dict(measures)
    if not (isinstance(stat, str) and share_of(stat)):
        raise SpecError(f"stat: must be mean, median or {PERCENTILES}, not {brief(stat)}")
    if all(measure.counts_wins for measure in measures.values()):
        raise SpecError(f"stat: {listed(measures)} counts yeses and noes, so it has no {stat}. Name a quantity")
    return {name: each if each.counts_wins else replace(each, stat=stat) for name, each in measures.items()}


def check_margins(margins: Mapping[str, float], measures: Mapping[str, Measure]) -> Mapping[str, float]:
    for name, margin in margins.items():
        if name not in measures:
            raise SpecError(f"margins: {unknown('metric', name, measures)}")
        if not (isinstance(margin, Real) and margin > 0):
            raise SpecError(f"margins: {name}: must be a number above 0, not {brief(margin)}")
    return margins


def no_value_measures(spec: Spec) -> dict[str, Measure]:
    """By column, the rate of runs that have no value, such as `first_ten=none`."""
    return {each.column: each for each in _measures(game_of(spec).metrics(spec)) if each.counts_absences}


def every_measure(spec: Spec) -> dict[str, Measure]:
    """All that can be asked for by name."""
    return {measure.name: measure for measure in no_value_measures(spec).values()} | measures_of(spec)


def unfinished_measure(spec: Spec) -> Measure | None:
    """The rate of runs that their bot left before the end, for a game that can tell."""
    column = game_of(spec).finished_metric
    return Measure(UNFINISHED, column, True, True, 0, title="share of unfinished runs") if column else None


def unfinished_runs(spec: Spec, columns: Columns) -> NDArray[np.bool_]:
    stopped = unfinished_measure(spec)
    return stopped.values(columns) if stopped else np.zeros(len(columns["seed"]), bool)


def one_measure(spec: Spec, metric: str | None) -> Measure:
    """A single measure, by default the game's outcome."""
    found = measures_of(spec, [metric or game_of(spec).outcome_for(spec)])
    if metric and len(found) > 1:
        raise SpecError(f"metric {metric!r} has several labels. Pick one: {', '.join(found)}")
    return next(iter(found.values()))
