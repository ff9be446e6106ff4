"""The smallest change to some parameters that meets a spec's targets."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from workbench.core.batch import Workers, check_workers
from workbench.core.errors import SpecError, check_count
from workbench.core.files import PathLike
from workbench.core.fingerprint import rules_fingerprint
from workbench.core.game import game_of
from workbench.core.spec.model import Spec
from workbench.core.spec.target import Target
from workbench.lab.interrupts import keeping
from workbench.lab.ranges import Ranges, Span, spans_of
from workbench.lab.readings import Reading, plan_target, read_targets
from workbench.lab.result import Result
from workbench.lab.scorecard import (
    Scorecard,
    Targets,
    measurable_readings,
    readable_readings,
    reading_cautions,
    with_targets,
)
from workbench.lab.tuning import search
from workbench.lab.tuning.search import Point, Score, Search
from workbench.lab.tuning.trial_store import open_study
from workbench.lab.wording.number_format import format_value
from workbench.lab.wording.phrases import listed, parameter_title
from workbench.ui.progress import Progress

if TYPE_CHECKING:
    from workbench.ui.charts import Chart

# Each attempt to confirm has its own block of seeds, which no target plays.
_FRESH_BLOCKS = (1, 2, 3)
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
    The tuned spec is the result's `spec`. It keeps the spec's own targets, and gains the given ones.
    """
    original, spec = spec, with_targets(spec, targets)
    if not spec.targets:
        raise SpecError(f"{spec.id}: targets: there are none to tune toward. State some, or pass targets=[...]")
    spans = spans_of(spec, parameters)
    for target in spec.targets:
        plan_target(spec, target)
    trials, seed = check_count("trials", trials, 1, 100_000), check_count("seed", seed, 0, 2**32 - 1)
    workers = check_workers(workers)
    ranges = [(path, span.low, span.high) for path, span in spans.items()]
    question = [spec.hash, ranges, list(map(_asked, spec.targets)), seed]

    progress = Progress("tune", 3 * trials + search.POINTS_ALONE * len(spans), " trials")

    def read(point: Point, block: int = 0) -> list[Reading]:
        return list(read_targets(spec.change(point), workers, lambda _: progress.advance(0), block))

    def judge(point: Point) -> Score:
        try:
            spec.change(point)
        except SpecError:
            return Score(search.INVALID, _HOPELESS, search.distance(spans, point))
        return _score(read(point), search.distance(spans, point))

    def rescore(values: Sequence[Any]) -> Score:
        return judge(dict(zip(spans, values, strict=True)))

    def unconfirmed() -> Tuning | None:
        return Tuning(original, spec.targets, spans, finder, finder.ranked()[0][0]) if finder.scores else None

    with progress, open_study(storage, question, rules_fingerprint(game_of(spec)), rescore) as study:
        finder = Search(study, spans, judge)
        with keeping(unconfirmed):
            progress.advance(finder.resumed)
            finder.explore(trials, seed, lambda: progress.advance(1))
            finder.refine(2 * trials, lambda: progress.advance(1))
            ranked = finder.ranked()
            promising = [point for point, found in ranked if found.tier < search.MISSED] or [ranked[0][0]]
            attempts = []
            for point, block in zip(promising, _FRESH_BLOCKS, strict=False):
                attempts.append((point, read(point, block)))
                if all(reading.met for reading in attempts[-1][1]):
                    del attempts[:-1]
                    break
            point, fresh = attempts[0]
            broken = _broken(original, point, spec.targets, workers)
            return Tuning(original, spec.targets, spans, finder, point, fresh, broken)


def _asked(target: Target) -> dict[str, Any]:
    """A target as part of a stored question. Leaving out a later option's default keeps older questions the same."""
    return target.model_dump(exclude={"about"} if target.skip_missing else {"about", "skip_missing"})


def _broken(original: Spec, point: Point, wanted: Sequence[Target], workers: Workers) -> list[tuple[Reading, Reading]]:
    """The spec's own targets that were not tuned toward, and that it met only before the change."""
    others = [target for target in original.targets if target not in wanted]
    missed = {
        name: now for name, now in measurable_readings(original.change(point), others, workers).items() if not now.met
    }
    before = measurable_readings(original, [reading.target for reading in missed.values()], workers)
    return [(was, missed[name]) for name, was in before.items() if was.met]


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
        if reading.lacks_values:
            missed += (_HARD_WEIGHT if target.hard else 1) * reading.missing / reading.sample.runs
        room = width / 4 if len(edges) == 2 else float("inf")
        for end in (max(value - room, reading.noise[0]), min(value + room, reading.noise[1])):
            thin += weight * target.miss(end) if end == end else 0
    if missed:
        return Score(search.MISSED, min(missed, _HOPELESS), distance)
    # A spec that meets its targets as it stands needs no change, however narrowly.
    return Score(search.THIN, thin, distance) if thin and distance else Score(search.SAFE, 0, distance)


def _setting(value: float) -> str:
    return str(value) if isinstance(value, bool) else format_value(value)


class Tuning(Result):
    """`spec` is the tuned spec, or the closest one when `met` is false. Its new numbers are labelled fitted.

    `table` has a row a parameter, `trials` a row a point tried, and `scorecard` is the check on fresh seeds.
    `broken` has the ids of the spec's other targets that it met before the change, and now misses.
    """

    def __init__(
        self,
        original: Spec,
        wanted: Sequence[Target],
        spans: Mapping[str, Span],
        finder: Search,
        point: Point,
        fresh: Sequence[Reading] | None = None,
        broken: Sequence[tuple[Reading, Reading]] = (),
    ) -> None:
        self.spec = original.change(point, origin="fitted")
        own = {target.id: target for target in original.targets}
        self._replaced = [target.id for target in wanted if own.get(target.id, target) != target]
        self.spec = with_targets(self.spec, (own | {target.id: target for target in wanted}).values())
        self.scorecard = None if fresh is None else Scorecard(with_targets(self.spec, wanted), fresh)
        self.broken, self._broken = [now.target.id for _, now in broken], broken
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
            f"{parameter_title(self.spec, path)} from {_setting(old)} to {_setting(new)}"
            for path, old, new, _, _ in self.table.itertuples()
            if old != new
        ]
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
        return f"{text} But it breaks the spec's own {listed(self.broken)}." if self.broken else text

    def _notes(self, fresh: Sequence[Reading]) -> list[str]:
        notes = [
            f"Broken by the change: {now.target.id} wants {now.wanted}, and goes from {was.measured} to {now.measured}."
            for was, now in self._broken
        ]
        if fresh and not self.met:
            missed = [reading.target.id for reading in fresh if not reading.met]
            pinned = [path for path, span in self._spans.items() if self._point[path] in (span.low, span.high)]
            lists = {"Missed": missed, "At the end of its range, which you could widen": pinned}
            notes += [f"{label}: {', '.join(names)}." for label, names in lists.items() if names]
        if self._replaced:
            notes.append(f"In the tuned spec, the given {listed(self._replaced)} replaces the target of that id.")
        return notes + reading_cautions(self.spec, fresh)

    def _readable(self) -> pd.DataFrame:
        return readable_readings(self.scorecard.readings if self.scorecard else [])

    def _chart(self) -> "Chart":
        from workbench.lab.view.result_plots import trials

        return trials(self.trials, self.table.head(6))
