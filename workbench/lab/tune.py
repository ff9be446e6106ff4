"""The smallest change to some parameters that meets a spec's targets."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import pandas as pd

from workbench.core.batch import Workers, check_workers
from workbench.core.errors import SpecError, check_count
from workbench.core.files import PathLike
from workbench.core.spec import Spec
from workbench.lab import search
from workbench.lab.interrupts import keeping
from workbench.lab.measures import format_value
from workbench.lab.ranges import Ranges, Span, spans_of
from workbench.lab.result import Result
from workbench.lab.scorecard import (
    Reading,
    Scorecard,
    Targets,
    plan_target,
    read_targets,
    readable_readings,
    with_targets,
)
from workbench.lab.search import Point, Score, Search
from workbench.ui.progress import Progress

if TYPE_CHECKING:
    from workbench.ui.charts import Chart

# Each attempt to confirm has its own block of seeds, far from those of any target.
_FRESH_SEEDS = (1_000_000_001, 1_100_000_001, 1_200_000_001)
_HARD_WEIGHT = 10
_HOPELESS = 1e9  # a shortfall that stands for "no value", and still fits in JSON


def tune(
    spec: Spec,
    parameters: Ranges,
    targets: Targets | None = None,
    *,
    trials: int = 100,
    storage: PathLike | None = None,
    seed: int = 0,
    workers: Workers = None,
) -> "Tuning":
    """Search `parameters` for the smallest change that meets the spec's targets, or the given ones.

    Optuna makes `trials` trials; each parameter is then tried alone, and the best point is refined. With
    `storage`, an SQLite file, the same call takes up where an earlier one stopped.
    The tuned spec is the result's `spec`.
    """
    spec = with_targets(spec, targets)
    if not spec.targets:
        raise SpecError(f"{spec.id}: targets: there are none to tune toward. State some, or pass targets=[...]")
    spans = spans_of(spec, parameters)
    for target in spec.targets:
        plan_target(spec, target)
    trials, seed = check_count("trials", trials, 1, 100_000), check_count("seed", seed, 0, 2**32 - 1)
    workers = check_workers(workers)
    ranges = [(path, span.low, span.high) for path, span in spans.items()]
    question = [spec.hash, ranges, [target.model_dump(exclude={"about"}) for target in spec.targets], seed]

    most = 3 * trials + search.POINTS_ALONE * len(spans)
    with search.open_study(storage, question) as study, Progress("tune", most, " trials") as progress:

        def read(point: Point, first_seed: int = 1) -> list[Reading]:
            return list(read_targets(spec.change(point), workers, lambda _: progress.advance(0), first_seed))

        def judge(point: Point) -> Score:
            try:
                spec.change(point)
            except SpecError:
                return Score(search.INVALID, _HOPELESS, search.distance(spans, point))
            return _score(read(point), search.distance(spans, point))

        def unconfirmed() -> Tuning | None:
            return Tuning(spec, spans, finder, finder.ranked()[0][0], None) if finder.scores else None

        finder = Search(study, spans, judge)
        with keeping(unconfirmed):
            progress.advance(finder.resumed)
            finder.explore(trials, seed, lambda: progress.advance(1))
            finder.refine(2 * trials, lambda: progress.advance(1))
            ranked = finder.ranked()
            promising = [point for point, found in ranked if found.tier < search.MISSED] or [ranked[0][0]]
            attempts = []
            for point, first_seed in zip(promising, _FRESH_SEEDS, strict=False):
                attempts.append(Tuning(spec, spans, finder, point, read(point, first_seed)))
                if attempts[-1].met:
                    return attempts[-1]
            return attempts[0]


def _score(readings: Sequence[Reading], distance: float) -> Score:
    """The smallest change sits on a target's edge, where fresh seeds would fail it half the time.

    So a point is safe only if it clears each edge by its own uncertainty, or a quarter of a narrow target.
    """
    missed = thin = 0.0
    for reading in readings:
        target, value = reading.target, reading.value
        edges = [edge for edge in (target.low, target.high) if edge is not None]
        width = edges[-1] - edges[0]
        weight = (_HARD_WEIGHT if target.hard else 1) / (width or abs(edges[0]) or 1)
        missed += weight * target.miss(value)
        room = width / 4 if len(edges) == 2 else float("inf")
        for end in (max(value - room, reading.low), min(value + room, reading.high)):
            thin += weight * target.miss(end) if end == end else 0
    if missed:
        return Score(search.MISSED, min(missed, _HOPELESS), distance)
    # A spec that meets its targets as it stands needs no change, however narrowly.
    return Score(search.THIN, thin, distance) if thin and distance else Score(search.SAFE, 0, distance)


class Tuning(Result):
    """`spec` is the tuned spec, or the closest one when `met` is false. Its new numbers are labelled fitted.

    `table` has a row a parameter, `trials` a row a point tried, and `scorecard` is the check on fresh seeds.
    """

    def __init__(
        self, original: Spec, spans: Mapping[str, Span], finder: Search, point: Point, fresh: Sequence[Reading] | None
    ) -> None:
        self.spec = original.change(point, origin="fitted")
        self.scorecard = None if fresh is None else Scorecard(self.spec, fresh)
        self._found_any = finder.ranked()[0][1].tier < search.MISSED
        self.met = fresh is not None and self._found_any and all(reading.met for reading in fresh)
        self._spans, self._point = spans, point
        self.trials = pd.DataFrame(
            {**tried, "change": found.distance, "met": found.tier < search.MISSED} for tried, found in finder.ranked()
        )
        rows = [(span.parameter.value, point[path], span.low, span.high) for path, span in spans.items()]
        table = pd.DataFrame(rows, pd.Index(list(spans), name="path"), ["before", "after", "low", "high"], object)
        super().__init__(table, self.scorecard.provenance if self.scorecard else [], self._notes(fresh or []))

    @property
    def finding(self) -> str:
        moved = [
            f"{path} {old if isinstance(old, bool) else format_value(old)} → "
            f"{new if isinstance(new, bool) else format_value(new)}"
            for path, old, new, _, _ in self.table.itertuples()
            if old != new
        ]
        change = ", ".join(moved) or "no change"
        if self.scorecard is None:
            return f"Interrupted, and not confirmed. The best so far: {change}."
        if self.met:
            return f"Targets met with {change}, and confirmed on fresh seeds."
        if self._found_any:
            return f"Targets not met: {change} met them in the search, but not on fresh seeds. Raise their runs."
        return f"The targets cannot be met by any of the {len(self.trials)} settings tried. The closest: {change}."

    def _notes(self, fresh: Sequence[Reading]) -> list[str]:
        if self.met or not fresh:
            return []
        missed = [reading.target.id for reading in fresh if not reading.met]
        pinned = [path for path, span in self._spans.items() if self._point[path] in (span.low, span.high)]
        notes = {"Missed": missed, "At the end of its range, which you could widen": pinned}
        return [f"{label}: {', '.join(names)}." for label, names in notes.items() if names]

    def _readable(self) -> pd.DataFrame:
        return readable_readings(self.scorecard.readings if self.scorecard else [])

    def _chart(self) -> "Chart":
        from workbench.lab.plots import trials

        return trials(self.trials, self.table.head(6))
