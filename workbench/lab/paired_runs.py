"""The same seeds as two sides played them, and the seeds that ended differently."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.core.batch import Workers
from workbench.core.game import Columns, game_of
from workbench.core.seeds import Seeds
from workbench.core.spec import Spec
from workbench.lab.measures import Measure, measures_of

# Chosen. Nearly every seed differs a little in a quantity, and only the extremes are worth watching.
MOST_MOVED = 20


@dataclass(frozen=True)
class Side:
    spec: Spec
    bot: str


@dataclass(frozen=True)
class PairedRuns:
    """`measures`, `margins` and `workers` are the ones that were asked for."""

    sides: tuple[Side, Side]
    columns: Sequence[Columns]
    seeds: Seeds
    measures: Mapping[str, Measure]
    margins: Mapping[str, float]
    workers: Workers

    @property
    def outcome(self) -> str:
        return game_of(self.sides[0].spec).outcome

    @property
    def outcome_is_quantity(self) -> bool:
        spec = self.sides[0].spec
        metric = game_of(spec).metrics(spec)[self.outcome]
        return not metric.labels and metric.dtype != "bool"

    def values(self, measure: str) -> tuple[NDArray[Any], NDArray[Any]]:
        # A label may have another index on the other side.
        a, b = (measures_of(s.spec)[measure].values(c) for s, c in zip(self.sides, self.columns, strict=True))
        return a, b

    def readable(self, metric: str) -> tuple[NDArray[Any], NDArray[Any]]:
        """A column of each side, with labels in place of their indexes."""
        found = []
        for side, columns in zip(self.sides, self.columns, strict=True):
            labels = game_of(side.spec).metrics(side.spec)[metric].labels
            found.append(np.array([*labels, "none"], object)[columns[metric]] if labels else columns[metric])
        return found[0], found[1]

    def differing(self, metric: str) -> pd.DataFrame:
        """The seeds on which a metric differs. For a quantity, the largest moves come first."""
        a, b = self.readable(metric)
        rows = np.flatnonzero((a != b) & ~(pd.isna(a) & pd.isna(b)))
        if a.dtype.kind in "if":
            # To gain or lose a value altogether is the largest move of all.
            sizes = np.nan_to_num(np.abs(b[rows].astype(np.float64) - a[rows]), nan=np.inf)
            rows = rows[np.argsort(-sizes, kind="stable")]
        return pd.DataFrame({"seed": self.columns[0]["seed"][rows], "a": a[rows], "b": b[rows]})

    @cached_property
    def _differing_outcomes(self) -> pd.DataFrame:
        return self.differing(self.outcome)

    def flips(self) -> pd.DataFrame:
        return self._differing_outcomes.head(MOST_MOVED) if self.outcome_is_quantity else self._differing_outcomes

    def describe_flips(self) -> str:
        rows = self._differing_outcomes
        text = f"{len(rows):,} of {len(self.seeds):,} seeds differ in {self.outcome}"
        if len(rows) and self.outcome_is_quantity:
            text += f": {(rows['b'] > rows['a']).sum():,} rose and {(rows['b'] < rows['a']).sum():,} fell"
        elif len(rows) and rows["b"].dtype == bool:
            text += f": {rows['b'].sum():,} became true and {(~rows['b']).sum():,} false"
        return text + "."
