"""The report's curves: some numbers of the state through a run, before and after."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from workbench.reports.pictures import Image
from workbench.spec.model import Spec
from workbench.tools.compare.paired_runs import PairedRuns
from workbench.tools.curves.subject import optional_columns
from workbench.tools.curves.trace import trace


@dataclass(frozen=True)
class WantedCurves:
    fields: tuple[str, ...] = ()
    by: str | None = None

    @staticmethod
    def checked(specs: Sequence[Spec], curves: str | Iterable[str] | None, by: str | None) -> "WantedCurves":
        for spec in specs:
            if (columns := optional_columns(spec, curves, by)) is None:
                return WantedCurves()
            curves = columns.fields
        return WantedCurves(tuple(curves or ()), by)

    @property
    def recipe(self) -> dict[str, Any]:
        return {"curves": list(self.fields), "by": self.by} if self.fields else {}

    @property
    def options(self) -> list[str]:
        by = ["--by", self.by] if self.by else []
        return [word for field in self.fields for word in ("--curve", field)] + by


@dataclass(frozen=True)
class Curves:
    image: Image
    notes: list[str]


def curves(runs: PairedRuns, wanted: WantedCurves) -> Curves | None:
    """The comparison's own runs, played again to record them."""
    if not wanted.fields:
        return None
    (old, new), fields = runs.sides, wanted.fields
    specs = {"Before": old.spec, "After": new.spec}
    found = trace(specs, fields, runs.seeds, (old.bot, new.bot), by=wanted.by, workers=runs.workers)
    chart = found.plot()
    return Curves(Image.of_png(chart.png(), found.finding), found.notes) if chart else None
