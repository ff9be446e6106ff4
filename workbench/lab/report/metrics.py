"""Each metric's difference, in rows for reading, with what matters most first."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from workbench.core.game import game_of
from workbench.lab.measures import format_value
from workbench.lab.paired_runs import PairedRuns

_LARGE = ((1e12, "T"), (1e9, "B"), (1e6, "M"))
_ROUNDING = 1e-12
_UNSEEN = 1e-4  # Chosen: a relative change that four figures do not show.


@dataclass(frozen=True)
class Movement:
    """`marks` places the margin, the joint interval's ends and the difference on a scale from -1 to 1."""

    name: str
    column: str
    about: str
    before: str
    after: str
    change: str
    interval: str
    verdict: str
    slight: bool
    remark: str
    marks: tuple[float, ...]

    @property
    def moved(self) -> bool:
        return self.verdict in ("higher", "lower")


def movements(runs: PairedRuns, table: pd.DataFrame) -> list[Movement]:
    """Moved, then unsettled, then the same. Within each: the outcome, the headline metrics, then by size."""
    game = game_of(runs.sides[0].spec)
    metrics = game.metrics(runs.sides[0].spec)

    def rank(row: Any) -> tuple[Any, ...]:
        column, group = runs.measures[row.Index].column, {"cannot tell": 1, "same": 2}.get(row.verdict, 0)
        size = abs(row.diff) / row.margin if row.margin > 0 else math.inf
        return group, _is_slight(row), column != game.outcome, column not in game.headline, 0 if group else -size

    found = []
    for row in sorted(table.itertuples(), key=rank):
        measure = runs.measures[row.Index]
        before, after = amount(row.a, measure.is_share), amount(row.b, measure.is_share)
        change, low, high = (_difference(v, measure.is_share) for v in (row.diff, row.low_all, row.high_all))
        unit = " points" * measure.is_share
        marks = np.nan_to_num([row.margin, row.low_all, row.high_all, row.diff], posinf=0, neginf=0)
        found.append(
            Movement(
                *(row.Index, measure.column, metrics[measure.column].about, before, after),
                change + unit if abs(row.diff) > _ROUNDING * abs(row.a) else "none",
                f"{low} to {high}" if row.low_all < row.high_all else "",
                *(row.verdict, _is_slight(row), _remark(row, len(runs.seeds))),
                tuple((marks / (np.abs(marks).max() or 1)).tolist()),
            )
        )
    return found


def _is_slight(row: Any) -> bool:
    at_most = max(abs(row.low_all), abs(row.high_all))
    return bool(row.verdict in ("higher", "lower") and at_most <= max(row.margin, _UNSEEN * abs(row.a)))


def _remark(row: Any, seeds: int) -> str:
    remarks = ["too little to matter"] * _is_slight(row)
    if not pd.isna(row.seeds_needed):
        remarks.append(f"try {row.seeds_needed:,} seeds")
    if row.pairs < seeds:
        remarks.append(f"{row.pairs:,} seeds have a value on both sides")
    return "; ".join(remarks)


def amount(value: float, is_share: bool = False, signed: bool = False) -> str:
    """Like `format_value`, with millions and beyond as a designer writes them."""
    for size, letter in _LARGE:
        if size <= abs(value) < 1000 * size and not is_share:
            return format_value(value / size, signed=signed) + letter
    return format_value(value, is_share, signed)


def _difference(value: float, is_share: bool) -> str:
    """To three figures. A share moves by percentage points."""
    return amount(float(f"{value * (100 if is_share else 1):.3g}"), signed=True)
