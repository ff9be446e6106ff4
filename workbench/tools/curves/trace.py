"""How does a number of the state move through a run, for the typical player and for the lucky and unlucky ones?"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from workbench.base.errors import SpecError, brief, unknown
from workbench.game.bot import WantedBot
from workbench.run import Workers
from workbench.spec.model import Spec
from workbench.spec.seeds import Seeds, WantedSeeds
from workbench.tools.common.cautions import Method
from workbench.tools.common.interrupts import keeping
from workbench.tools.common.number_format import format_setting, format_value
from workbench.tools.common.result import Result
from workbench.tools.curves.curve import PERCENTILES, Curve
from workbench.tools.curves.gathering import Totals, gather
from workbench.tools.curves.subject import Subject, check_share, checked_subjects, move_at
from workbench.tools.history.recording import logged
from workbench.widgets.board.notebook_play import ShownPlay
from workbench.widgets.bundle import Bundle, bundle, is_for_page
from workbench.widgets.progress import Progress

if TYPE_CHECKING:
    from workbench.widgets.charts import Chart

_STEPS_LISTED = 10


@logged
def trace(
    spec: Spec | Sequence[Spec] | Mapping[str, Spec],
    fields: str | Iterable[str],
    seeds: WantedSeeds = None,
    bot: WantedBot | tuple[WantedBot, ...] | None = None,
    *,
    by: str | None = None,
    workers: Workers = None,
) -> "Trace":
    """Follow `fields` of the state through many runs, as a median with percentile bands.

    A step is a number of moves made, or a value of the field `by`, such as a day. Several specs, in a list or
    by name in a dict, or a tuple of bots, play the same seeds and share the plot.
    """
    subjects, checked = checked_subjects(spec, fields, seeds, bot, by)
    kept: list[list[Totals]] = [[] for _ in subjects]

    def result() -> Trace | None:
        curves = [Curve(subject, so_far[0], checked) for subject, so_far in zip(subjects, kept, strict=True) if so_far]
        return Trace(curves) if curves else None

    with keeping(result), Progress("trace", len(subjects) * len(checked)) as progress:
        pairs = zip(subjects, kept, strict=True)
        return Trace([curve_of(subject, checked, workers, progress.advance, so_far) for subject, so_far in pairs])


def curve_of(
    subject: Subject, seeds: Seeds, workers: Workers, report: Callable[[int], None], kept: list[Totals] | None = None
) -> Curve:
    """For tools that show their own progress."""
    return Curve(subject, gather(subject, seeds, workers, report, [] if kept is None else kept), seeds)


class Trace(Result):
    """`table` has a row for each field and step. With several specs or bots, its column `spec` tells them apart."""

    def __init__(self, curves: Sequence[Curve]) -> None:
        self._curves, self._columns = curves, curves[0].subject.columns
        tables = [pd.concat(curve.tables.values()) for curve in curves]
        for curve, table in zip(curves, tables, strict=True):
            if curve.subject.label:
                table.insert(0, "spec", curve.subject.label)
        notes: list[str] = [Method(self._columns.meaning)] if self._columns.by else []
        own = [curve.notes() for curve in curves]
        for curve, lines in zip(curves, own, strict=True):
            notes += [
                line if all(line in other for other in own) else type(line)(curve.subject.named(line)) for line in lines
            ]
        super().__init__(pd.concat(tables, ignore_index=True), [curve.source for curve in curves], notes)

    @property
    def finding(self) -> str:
        return " ".join(map(self._about, self._columns.fields))

    def _about(self, field: str) -> str:
        if len(self._curves) > 1 and (contrast := Curve.contrast(self._curves, field)):
            return contrast
        return " ".join(curve.subject.named(f"The median of {field} {curve.summary(field)}.") for curve in self._curves)

    def replay(
        self, step: float, quantile: float = 0.5, *, field: str | None = None, spec: str | None = None
    ) -> ShownPlay:
        """The run at that quantile of `field`, on the board at the nearest step. The first field and spec are usual."""
        curves = {curve.subject.label: curve for curve in self._curves}
        if spec is not None and spec not in curves:
            raise SpecError(unknown("spec", spec, filter(None, curves)))
        if field is not None and field not in self._columns.fields:
            raise SpecError(unknown("field", field, self._columns.fields))
        curve = self._curves[0] if spec is None else curves[spec]
        if not (isinstance(step, Real) and curve.steps[0] <= step <= curve.steps[-1]):
            ends = " to ".join(format_setting(end) for end in curve.steps[[0, -1]].tolist())
            raise SpecError(f"step: must be a number from {ends}, not {brief(step)}")
        step, seed = curve.run_at(field or self._columns.fields[0], step, check_share("quantile", quantile))
        return curve.subject.opened(seed, move_at(curve.subject.run(seed)[0], step))

    def _rows(self) -> tuple[pd.DataFrame, list[str]]:
        rows = self._readable()
        hidden = len(self.table) - len(rows)
        return rows, [f"{hidden:,} more rows are in .table"] if hidden else []

    def _readable(self) -> pd.DataFrame:
        """Some steps of each curve, evenly spread."""
        parts = self.table.groupby([name for name in ("spec", "field") if name in self.table], sort=False)
        every = (part.index[np.unique(_spread(len(part)))] for _, part in parts)
        rows = self.table.loc[np.concatenate(list(every))]
        shown = {name: rows[name].map(format_value) for name in ("mean", *PERCENTILES)}
        rows = rows.assign(step=rows["step"].map(format_setting), runs=rows["runs"].map("{:,}".format), **shown)
        return rows.rename(columns={"step": self._columns.axis})

    def _sources(self) -> list[str]:
        return [curve.subject.named(str(curve.source)) for curve in self._curves]

    def _chart(self) -> "Chart":
        from workbench.tools.curves.plots import bands

        return bands(self._curves)

    def _picture(self) -> Bundle | None:
        from workbench.tools.curves.picker import run_picker

        if is_for_page():
            return super()._picture()
        panel, png = run_picker(self._curves, self.finding)
        return bundle(self.finding, png, panel.root)


def _spread(count: int) -> list[int]:
    return [*range(0, count, -(-max(count - 1, 1) // _STEPS_LISTED)), count - 1]
