"""One spec's curves: its table, what to know about it, and the run that lies at any point."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Final

import numpy as np
import pandas as pd

from workbench.base.errors import SpecError
from workbench.spec.seeds import Seeds
from workbench.stats.estimates import Floats
from workbench.stats.percentiles import rank_of
from workbench.tools.common import cautions
from workbench.tools.common.cautions import Method
from workbench.tools.common.number_format import format_value
from workbench.tools.common.phrases import counted
from workbench.tools.common.provenance import Provenance
from workbench.tools.curves.gathering import Totals
from workbench.tools.curves.histograms import WIDTH, Bins, at_ranks, error_in_words
from workbench.tools.curves.steps import MOST_STEPS
from workbench.tools.curves.subject import Subject

PERCENTILES = {"p1": 0.01, "p10": 0.1, "p50": 0.5, "p90": 0.9, "p99": 0.99}
_ENOUGH_FOR_TAILS = 100
_SIDES: Final = ("left", "right")


def _band(row: Any) -> str:
    low, high = format_value(row["p10"]), format_value(row["p90"])
    return f" (p10 {low}, p90 {high})" if low != high else ""


class Curve:
    """`going` counts the runs that reach each of `steps`."""

    def __init__(self, subject: Subject, totals: Totals, seeds: Seeds) -> None:
        self.subject, self.runs, self._stopped, grid = subject, totals.runs, totals.stopped, totals.grid
        self.source = Provenance.of(subject.spec, subject.bot, seeds[: self.runs])
        columns, is_thinned = subject.columns, grid.stride != grid.unit
        self._stride = columns.step_of(grid.stride) if is_thinned else 0
        kept = (totals.shown | is_thinned) & (totals.going > 0)
        ticks, self.going = grid.ticks[kept], totals.going[kept]
        self.steps = columns.step_of(ticks)
        self._bins = {field: each.bins() for field, each in zip(columns.fields, totals.histograms, strict=True)}
        self._ticks, self._errors = ticks, dict[str, str]()
        self.tables = {
            field: self._table(field, sums[kept])
            for field, sums in zip(self._bins, totals.sums.sum(axis=0), strict=True)
        }

    def _table(self, field: str, sums: Floats) -> pd.DataFrame:
        bins = self._bins[field]
        if not len(bins):
            raise SpecError(f"fields: {field} is not a number at any step of {counted(self.runs, 'run')}")
        totals = np.cumsum(np.r_[0, bins["count"]], dtype=np.int64)
        before, through = (totals[np.searchsorted(bins["tick"], self._ticks, side)] for side in _SIDES)
        counts = through - before
        has_values, percentiles = counts > 0, np.full((len(counts), len(PERCENTILES)), np.nan)
        ranks = before[:, None] + rank_of(np.array([*PERCENTILES.values()]), counts[:, None])
        values, errors, _ = at_ranks(bins, ranks[has_values])
        percentiles[has_values], self._errors[field] = values, error_in_words(values, errors)
        head = {"field": field, "step": self.steps, "runs": counts, "mean": sums / np.where(has_values, counts, np.nan)}
        return pd.DataFrame(head | dict(zip(PERCENTILES, percentiles.T, strict=True)))

    def labelled(self, label: str) -> "Curve":
        other = copy.copy(self)
        other.subject = replace(self.subject, label=label)
        return other

    def summary(self, field: str) -> str:
        """From the first step with a value to the last one that half the runs reach."""
        rows, at = self._common_rows(field), self.subject.columns.at
        first, last = rows.iloc[0], rows.iloc[-1]
        start, end, band = format_value(first["p50"]), format_value(last["p50"]), _band(last)
        if len(rows) == 1:
            return f"is {end} at {at(last['step'])}{band}"
        most, least = rows["p50"].max(), rows["p50"].min()
        turns = [f"as high as {format_value(most)}"] if most > max(first["p50"], last["p50"]) else []
        turns += [f"as low as {format_value(least)}"] if least < min(first["p50"], last["p50"]) else []
        between = f", and {' and '.join(turns)} in between" if turns else ""
        return f"is {start} at {at(first['step'])} and {end} at {at(last['step'])}{band}{between}"

    def _common_rows(self, field: str) -> pd.DataFrame:
        table = self.tables[field]
        return table[2 * table["runs"] >= table["runs"].max()]

    @staticmethod
    def contrast(curves: Sequence["Curve"], field: str) -> str:
        """The medians at the last step that half the runs of each reach. Empty if they share no such step."""
        tables = [curve._common_rows(field).set_index("step") for curve in curves]
        if not (shared := set.intersection(*(set(table.index) for table in tables))):
            return ""
        rows = [table.loc[max(shared)] for table in tables]
        sides = [
            f"{curve.subject.label}: {format_value(row['p50'])}{_band(row)}"
            for curve, row in zip(curves, rows, strict=True)
        ]
        return f"The median of {field} at {curves[0].subject.columns.at(max(shared))}, {'; '.join(sides)}."

    def notes(self) -> list[str]:
        notes = self._still_going()
        if self._stride:
            apart = format_value(self._stride)
            notes.append(Method(f"The steps are {apart} apart, since a curve has room for {MOST_STEPS:,}."))
        if self.runs < _ENOUGH_FOR_TAILS:
            notes.append(f"With only {counted(self.runs, 'run')}, p1 and p99 are just the lowest and the highest.")
        if self._stopped:
            how_many = cautions.out_of(self._stopped, self.runs)
            notes.append(f"The bot stopped before the game had ended in {how_many}. Try another bot.")
        for field, table in self.tables.items():
            if missing := int((self.going - table["runs"]).max()):
                notes.append(
                    f"{field} has no finite value in up to {cautions.out_of(missing, self.runs)} at a step. "
                    "Its figures, and `runs`, describe only the others."
                )
            if self._errors[field]:
                notes.append(
                    Method(
                        f"The percentiles of {field} are {self._errors[field]} of the exact ones, since it has "
                        f"fractions or spans {WIDTH:,} or more. The means are exact."
                    )
                )
        return notes

    def _still_going(self) -> list[str]:
        at, steps, going = self.subject.columns.at, self.steps, self.going
        if going.min() == self.runs:
            return [Method(f"Every run is still going at {at(steps[-1])}, the last step.")]
        halfway = np.flatnonzero(2 * going >= going.max())[-1]
        counts = [f"{going[n]:,} at {at(steps[n])}" for n in dict.fromkeys([0, halfway, len(steps) - 1])]
        return [f"Each step describes only the runs that are still going: {'; '.join(counts)}."]

    def run_at(self, field: str, step: float, share: float) -> tuple[float, int]:
        """The nearest step at which `field` has values, and the seed of the run at that share of them."""
        step, bins = self._nearest(field, step)
        return step, int(at_ranks(bins, rank_of(share, bins["count"].sum()))[2])

    def run_near(self, field: str, step: float, value: float) -> tuple[float, int, str]:
        """The nearest step, the seed of the run nearest to `value` there, and that run in words."""
        step, bins = self._nearest(field, step)
        place = int(np.abs(bins["low"] - value).argmin())
        lower, higher = (part["count"].sum() / bins["count"].sum() for part in (bins[:place], bins[place + 1 :]))
        words = (
            f"Seed {bins['seed'][place]}: {field} is {format_value(bins['low'][place])} at "
            f"{self.subject.columns.at(step)}. Of the runs there, {format_value(lower, True, error=0.003)} have less "
            f"and {format_value(higher, True, error=0.003)} have more."
        )
        return step, int(bins["seed"][place]), words

    def _nearest(self, field: str, step: float) -> tuple[float, Bins]:
        index = np.where(self.tables[field]["runs"] > 0, np.abs(self.steps - step), np.inf).argmin()
        return self.steps[index], self._bins[field][self._bins[field]["tick"] == self._ticks[index]]
