"""The result of `tune`."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from workbench.spec.model import Spec
from workbench.spec.target import Target
from workbench.tools.check.misses import games_that_miss
from workbench.tools.check.readings import Reading
from workbench.tools.check.tool import Scorecard, readable_readings, reading_cautions, with_targets
from workbench.tools.common.cautions import Fact, Method
from workbench.tools.common.number_format import format_setting, format_value
from workbench.tools.common.phrases import listed, parameter_title
from workbench.tools.common.provenance import Provenance
from workbench.tools.common.ranges import Span
from workbench.tools.common.result import Games, Result

if TYPE_CHECKING:
    from workbench.tools.tune.plots import Measured
    from workbench.widgets.charts import Chart

Point = dict[str, Any]
"""A value for each path."""


def setting_text(value: float) -> str:
    return format_setting(value) if isinstance(value, bool) else format_value(value)


class Tuning(Result):
    """`spec` is the tuned spec, or the closest one when `met` is false. Its new numbers are labelled fitted.

    `table` has a row a parameter, `trials` a row a point tried, and `scorecard` is the check on fresh seeds.
    `broken` has the ids of the spec's other targets that it met before the change, and now misses.
    `objective` is None unless a metric was maximised or minimised.
    """

    objective: pd.DataFrame | None = None

    def __init__(
        self,
        original: Spec,
        wanted: Sequence[Target],
        spans: Mapping[str, Span],
        trials: pd.DataFrame,
        point: Point,
        fresh: Sequence[Reading] | None = None,
        broken: Sequence[tuple[Reading, Reading]] = (),
        who: str = "",
        measured: "Measured | None" = None,
    ) -> None:
        self._measured, self._who = measured or {}, who
        self.spec = original.change(point, origin="fitted")
        own = {target.id: target for target in original.targets}
        self._replaced = [target.id for target in wanted if own.get(target.id, target) != target]
        self.spec = with_targets(self.spec, (own | {target.id: target for target in wanted}).values())
        self.scorecard = None if fresh is None else Scorecard(with_targets(self.spec, wanted), fresh)
        self.broken, self._broken = [now.target.id for _, now in broken], broken
        self._found_any = bool(trials["met"].iloc[0])
        self.met = fresh is not None and self._found_any and all(reading.met for reading in fresh)
        self._spans, self._point, self.trials = spans, point, trials
        rows = [(span.parameter.value, point[path], span.low, span.high) for path, span in spans.items()]
        table = pd.DataFrame(rows, pd.Index(list(spans), name="path"), ["before", "after", "low", "high"], object)
        super().__init__(table, self._measured_on(), self._notes(fresh or []))
        self.tone = (
            "cannot tell" if fresh is None else "problem" if self.broken or not self.met else "fine" if wanted else ""
        )

    def _games(self) -> Games:
        fresh = self.scorecard.readings if self.scorecard else ()
        return games_that_miss(self.spec, [*fresh, *(now for _, now in self._broken)])

    def _measured_on(self) -> list[Provenance]:
        return list(self.scorecard.provenance) if self.scorecard else []

    @property
    def _moved(self) -> list[str]:
        return [
            f"{parameter_title(self.spec, path)} from {setting_text(old)} to {setting_text(new)}"
            for path, old, new, _, _ in self.table.itertuples()
            if old != new
        ]

    @property
    def finding(self) -> str:
        return self._answer() + self._who

    def _answer(self) -> str:
        moved = self._moved
        change = listed(moved, len(moved))
        if self.scorecard is None:
            return f"Interrupted, and not confirmed. The best so far: {change or 'no change'}."
        if self.met:
            text = f"Changing {change} meets the targets" if moved else "The spec already meets the targets"
            text += ", and fresh seeds confirm it."
        elif self._found_any:
            text = f"Targets not met: {change or 'no change'} met them in the search, but not on fresh seeds."
            text += " Raise their runs."
        else:
            text = f"The targets cannot be met by any of the {len(self.trials)} settings tried."
            text += f" The closest: {change or 'no change'}."
        return self._with_broken(text)

    def _with_broken(self, text: str) -> str:
        return f"{text} But it breaks the spec's own {listed(self.broken)}." if self.broken else text

    def _notes(self, fresh: Sequence[Reading]) -> list[str]:
        notes: list[str] = [
            Fact(
                f"Broken by the change: {now.target.id} wants {now.wanted}, "
                f"and goes from {was.measured} to {now.measured}."
            )
            for was, now in self._broken
        ]
        if fresh and not self.met:
            missed = [reading.target.id for reading in fresh if not reading.met]
            ends = [path for path, span in self._spans.items() if self._point[path] in (span.low, span.high)]
            pinned = [path for path in ends if self._spans[path].could_widen_at(self._point[path])]
            lists = {
                "Missed": missed,
                "At the end of its range, which you could widen": pinned,
                "At the end of its range, which is the spec's own bound": [path for path in ends if path not in pinned],
            }
            notes += [f"{label}: {', '.join(names)}." for label, names in lists.items() if names]
        if self._replaced:
            notes.append(
                Method(f"In the tuned spec, the given {listed(self._replaced)} replaces the target of that id.")
            )
        return notes + reading_cautions(self.spec, fresh)

    def _readable(self) -> pd.DataFrame:
        return readable_readings(self.scorecard.readings if self.scorecard else [])

    def _chart(self) -> "Chart":
        from workbench.tools.tune.plots import trials

        return trials(self.trials, self.table, self._measured)
