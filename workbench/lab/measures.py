"""Metrics as numbers that can be averaged. A labelled metric gives a rate for each label: `winner=red`."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from workbench.core.errors import SpecError, unknown
from workbench.core.game import Columns, game_of
from workbench.core.spec import Spec


@dataclass(frozen=True)
class Measure:
    """A rate counts yeses and noes, and has statistics of its own. Rates and other shares show as percentages."""

    name: str
    column: str
    is_rate: bool
    is_share: bool
    label_index: int | None = None

    def values(self, columns: Columns) -> NDArray[Any]:
        column = columns[self.column]
        return column if self.label_index is None else column == self.label_index

    def format(self, value: float, signed: bool = False) -> str:
        return format_value(value, self.is_share, signed)


def format_value(value: float, is_share: bool = False, signed: bool = False) -> str:
    """A number for reading. Fixed rounding also keeps the last bits of a float out of saved notebooks."""
    if value != value:
        return "-"
    sign = "+" if signed and value else ""
    if is_share:
        return f"{value + 0.0:{sign}.2%}"
    return f"{value + 0.0:{sign},.0f}" if 1000 <= abs(value) < 1e9 else f"{value + 0.0:{sign}.4g}"


def format_outcome(spec: Spec, outcome: object) -> str:
    """One run's value of the game's outcome."""
    game = game_of(spec)
    return format_value(outcome, game.metrics(spec)[game.outcome].share) if isinstance(outcome, float) else str(outcome)


def measures_of(spec: Spec, wanted: Iterable[str] | None = None) -> dict[str, Measure]:
    """The `wanted` measures, by default all. A labelled metric's own name stands for all its labels."""
    known = {}
    for column, metric in game_of(spec).metrics(spec).items():
        for index, label in enumerate(metric.labels):
            known[f"{column}={label}"] = Measure(f"{column}={label}", column, True, True, index)
        if not metric.labels:
            is_rate = metric.dtype == "bool"
            known[column] = Measure(column, column, is_rate, is_rate or metric.share)
    if wanted is None:
        return known
    picked: dict[str, Measure] = {}
    for name in [wanted] if isinstance(wanted, str) else wanted:
        matches = {key: measure for key, measure in known.items() if name in (key, measure.column)}
        if not matches:
            raise SpecError(unknown("metric", name, known))
        picked |= matches
    if not picked:
        raise SpecError(f"metrics: is empty. Allowed: {', '.join(known)}")
    return picked


def one_measure(spec: Spec, metric: str | None) -> Measure:
    """A single measure, by default the game's outcome."""
    found = measures_of(spec, [metric or game_of(spec).outcome])
    if metric and len(found) > 1:
        raise SpecError(f"metric {metric!r} has several labels. Pick one: {', '.join(found)}")
    return next(iter(found.values()))
