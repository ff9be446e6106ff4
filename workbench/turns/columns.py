"""The columns of a game of turns, and how a state's field is read from its words."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.base.errors import SpecError, brief, unknown
from workbench.compiler.kinds import BOOL, FLOAT, INT, TEXT, Choice, Maybe
from workbench.compiler.primitives import text_code
from workbench.game.metrics import Columns, Metric
from workbench.game.sides import Sides
from workbench.state.fields import Leaf, Slot, leaves
from workbench.state.model import State, slot_of


@dataclass(frozen=True)
class Readable:
    """A single value, or a pile's length. Text and an enum's member are read as indexes into `labels`."""

    leaf: Leaf
    labels: tuple[str, ...] = ()

    @property
    def kind(self) -> Any:
        kind = self.leaf.slot.layout.kind
        return kind.kind if isinstance(kind, Maybe) else INT if kind.is_pile else kind

    @property
    def is_optional(self) -> bool:
        return isinstance(self.leaf.slot.layout.kind, Maybe)

    @property
    def offsets(self) -> range:
        return range(self.leaf.offset, self.leaf.offset + 1 + self.is_optional)

    def read(self, words: NDArray[np.int64]) -> NDArray[Any]:
        values: NDArray[Any] = words[:, -1].view(np.float64) if self.kind is FLOAT else words[:, -1]
        if self.kind is TEXT:
            codes = [text_code(label) for label in self.labels]
            values = np.select([values == code for code in (*codes, 0)], [*range(len(codes)), -1], len(codes))
        return np.where(words[:, 0], values, -1 if self.labels else np.nan) if self.is_optional else values

    def usual_metric(self, about: str) -> Metric:
        if self.leaf.slot.layout.cards:
            return Metric(about, labels=("none", *self.leaf.slot.layout.cards.ids))
        if isinstance(self.kind, Choice):
            return Metric(about, labels=tuple(each.value.name for each in self.kind.options))
        is_float = self.is_optional or self.kind is FLOAT
        return Metric(about, "float64" if is_float else "bool" if self.kind is BOOL else "int64")


@lru_cache(maxsize=64)
def _by_name(slot: Slot) -> dict[str, Leaf]:
    own = (leaf for leaf in leaves(slot) if not leaf.name.startswith("_"))
    return {f"{leaf.name}.length" if leaf.slot.is_pile else leaf.name: leaf for leaf in own}


def leaves_by_name(kind: type[State]) -> dict[str, Leaf]:
    return _by_name(slot_of(kind))


def readable(kind: type[State], name: str, labels: tuple[str, ...] = ()) -> Readable:
    if name not in (known := leaves_by_name(kind)):
        raise SpecError(f"metrics: {unknown(f'field of {kind.__name__}', name, known)}")
    return Readable(known[name], labels)


def standard_metrics(sides: Sides) -> dict[str, Metric]:
    metrics = {"length": Metric("Moves made", "int64", title="number of moves")}
    for seat in range(sides.seats):
        metrics[f"score_{seat}"] = Metric(
            f"Seat {seat}'s score", title=f"score of seat {seat}" if sides.seats > 1 else "score"
        )
    for seat in range(sides.seats if sides.has_wins else 0):
        who = f"seat {seat}'s team" if sides.has_teams else f"seat {seat}"
        about = "The game was beaten" if sides.has_goal else f"{who.capitalize()}'s share of the win: ties share it"
        title = "win rate" if sides.has_goal else f"win rate of {who}"
        metrics[f"win_{seat}"] = Metric(about, share=True, title=title)
    return metrics


def standard_columns(sides: Sides, length: NDArray[Any], scores: NDArray[Any], beaten: NDArray[Any]) -> Columns:
    found: Columns = {"length": length} | {f"score_{seat}": column for seat, column in enumerate(scores.T)}
    if sides.has_wins:
        wins = sides.wins(scores, beaten)
        found |= {f"win_{seat}": wins[:, side] for seat, side in enumerate(sides.of_seat)}
    return found


def with_own_metrics(kind: type[State], sides: Sides, given: Any) -> dict[str, Metric]:
    """`given` is what the designer's `metrics` returned: some fields' names, each perhaps with a `Metric`."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise SpecError(f'`metrics` must return names of the state\'s fields, such as ["gold"], not {brief(given)}')
    metrics = standard_metrics(sides)
    for name, metric in (given if isinstance(given, Mapping) else dict.fromkeys(given)).items():
        if name in metrics and name not in leaves_by_name(kind):
            continue  # from super().metrics(spec)
        if name in metrics or name == "seed":
            raise SpecError(f"metrics: every game of turns has a column `{name}` already. Rename the field")
        field = readable(kind, name)
        metrics[name] = metric if isinstance(metric, Metric) else field.usual_metric(metric or name)
        if field.kind is TEXT and not metrics[name].labels:
            raise SpecError(f'metrics: {name} is text, so it needs kit.Metric("...", labels=("a", "b"))')
    return metrics


def misfits(metric: Metric, values: NDArray[Any]) -> NDArray[np.bool_]:
    """Which of the values the metric's column cannot hold."""
    if metric.labels:
        return (values < -1) | (values >= len(metric.labels)) | (values % 1 != 0)  # type: ignore[no-any-return]
    with np.errstate(invalid="ignore"):
        return np.zeros(len(values), bool) if metric.dtype == "float64" else values.astype(metric.dtype) != values


def measured(field: Readable, s: State) -> Any:
    """As hand play reports it."""
    value = field.leaf.inside(s)
    if field.leaf.slot.is_pile:
        return len(value)
    if field.leaf.slot.layout.cards:
        return value.id if value else "none"
    if field.labels and value not in (None, "", -1):
        if isinstance(value, Enum):
            return field.labels[list(type(value)).index(value)]
        return value if isinstance(value, str) else field.labels[int(value)]
    return None if field.labels and not isinstance(value, Enum) else value
