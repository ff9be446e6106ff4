"""The one list of what can be asked of a game's columns by name, by a tool or by a target."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from workbench.game.metrics import Metric


@dataclass(frozen=True)
class Measurable:
    """A rate counts yeses and noes, and has statistics of its own. Rates and other shares show as percentages."""

    name: str
    column: str
    is_rate: bool
    is_share: bool
    counts: int | Literal["no value"] | None = None
    """For a rate made from another column: the entry that is a yes."""

    @property
    def counts_absences(self) -> bool:
        return self.counts in ("no value", -1)


def measurables(metrics: Mapping[str, Metric]) -> Iterator[Measurable]:
    """Each column, or a rate for each of its labels. One that may have no value also gives the rate `column=none`."""
    for column, metric in metrics.items():
        for index, label in enumerate(metric.labels):
            yield Measurable(f"{column}={label}", column, True, True, index)
        if not metric.labels:
            yield Measurable(column, column, metric.dtype == "bool", metric.dtype == "bool" or metric.share)
        if metric.dtype == "float64" or (metric.labels and "none" not in metric.labels):
            yield Measurable(f"{column}=none", column, True, True, -1 if metric.labels else "no value")
