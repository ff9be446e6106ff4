"""The search for the smallest change: Optuna explores, then a pattern search walks the best point back to the spec."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

import optuna
from optuna.distributions import BaseDistribution, FloatDistribution
from optuna.trial import TrialState

from workbench.tools.check.readings import Reading
from workbench.tools.common.ranges import Span
from workbench.tools.tune.steering import Point as Point
from workbench.tools.tune.steering import steer
from workbench.tools.tune.trial_store import alike, spot_checks

SAFE, THIN, MISSED, INVALID = range(4)
POINTS_ALONE = 16
HOPELESS = 1e9  # a shortfall that stands for "no value", and still fits in JSON
_HARD_WEIGHT = 10
_STEP_SHARES = [2.0**-power for power in range(2, 11)]
# How much change a unit of shortfall is worth when guiding Optuna. It never decides the winner.
_SHORTFALL_PRICE = 0.3

Read = Callable[[Point], Sequence[Reading]]
"""The targets' readings at a point, or none if the spec refuses it. It measures each point once."""


class Score(NamedTuple):
    """Lower is better, field by field: meeting the targets comes first, and a small change last."""

    tier: int
    shortfall: float
    distance: float


def distance(spans: Mapping[str, Span], point: Point) -> float:
    """The size of a change: the sum of each parameter's relative change."""
    return sum(abs(point[path] - span.parameter.value) / _scale(span) for path, span in spans.items())


def score_of(readings: Sequence[Reading], distance: float) -> Score:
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
        return Score(MISSED, min(missed, HOPELESS), distance)
    # A spec that meets its targets as it stands needs no change, however narrowly.
    return Score(THIN, thin, distance) if thin and distance else Score(SAFE, 0, distance)


def _scale(span: Span) -> float:
    return float(abs(span.parameter.value) or (1 if span.whole else (span.high - span.low) / 4))


def _value_at(span: Span, position: float) -> Any:
    """Optuna searches -1 to 1, with 0 the spec's own value. The cube makes small changes, and none, common."""
    start = span.nearest(span.parameter.value)
    return span.nearest(start + position**3 * (span.high - start if position > 0 else start - span.low))


def _position_of(span: Span, value: float) -> float:
    start = span.nearest(span.parameter.value)
    return math.cbrt((value - start) / ((span.high - start if value > start else start - span.low) or 1))


def values_of(readings: Sequence[Reading]) -> list[float]:
    """As they are stored."""
    return [reading.value if math.isfinite(reading.value) else HOPELESS for reading in readings]


def recurs(spans: Mapping[str, Span], judge: Callable[[Point], Score], read: Read, study: optuna.Study) -> bool:
    """Whether a sample of the study's trials measure the same again."""
    stored = [trial.user_attrs for trial in study.get_trials(states=[TrialState.COMPLETE])]
    trials = {tuple(notes["values"]): notes for notes in reversed(stored)}
    for values in spot_checks(sorted(trials, key=lambda values: trials[values]["score"])):
        point, notes = dict(zip(spans, values, strict=True)), trials[values]
        # A score stays as it was while the targets are met with room to spare, so the readings tell more.
        readings = values_of(read(point))
        if not (alike(judge(point), notes["score"]) and alike(readings, notes.get("readings", readings))):
            return False
    return True


class Search:
    """Every score is stored in the study as it is found, so a search takes up where another stopped."""

    def __init__(
        self, study: optuna.Study, spans: Mapping[str, Span], judge: Callable[[Point], Score], read: Read = lambda _: ()
    ) -> None:
        self._study, self._spans, self._judge, self._read = study, spans, judge, read
        self._start = {path: span.nearest(span.parameter.value) for path, span in spans.items()}
        self._space: dict[str, BaseDistribution] = {
            path: FloatDistribution(_position_of(span, span.low), _position_of(span, span.high))
            for path, span in spans.items()
        }
        for cut_short in study.get_trials(states=[TrialState.RUNNING]):
            study.tell(cut_short.number, state=TrialState.FAIL)
        stored = [trial.user_attrs for trial in study.get_trials(states=[TrialState.COMPLETE])]
        self.scores = {tuple(notes["values"]): Score(*notes["score"]) for notes in stored}
        self._resumed_points = set(self.scores)
        self._explored = [tuple(notes["values"]) for notes in stored if notes["exploring"]]
        self.resumed = len(stored)

    def ranked(self) -> list[tuple[Point, Score]]:
        """Every point tried, best first."""
        ordered = sorted(self.scores.items(), key=lambda entry: (entry[1], entry[0]))
        return [(dict(zip(self._spans, values, strict=True)), found) for values, found in ordered]

    def explore(self, trials: int, seed: int, done: Callable[[], None]) -> None:
        while (number := len(self._explored)) < trials:
            trial, point = None, self._start
            if number:
                # Seeded by the trial's number, so that a resumed search goes the way of an unbroken one.
                self._study.sampler = optuna.samplers.TPESampler(seed=(seed * 100_003 + number) % 2**32)
                trial = self._study.ask(self._space)
                point = {path: _value_at(span, trial.params[path]) for path, span in self._spans.items()}
            self._store(point, exploring=True, trial=trial)
            self._explored.append(tuple(point.values()))
            done()

    def refine(self, budget: int, done: Callable[[], None], read: Read) -> None:
        """Try each parameter alone, then their best values together, then descend over `budget` new points at most.

        If none meets the targets safely, it steers by the slopes of what `read` gives, and descends again.
        It goes by the points that it has itself seen, so a resumed search retraces its stored steps.
        """
        seen = {key: self.scores[key] for key in self._explored}

        def note(point: Point) -> Score:
            if (key := tuple(point.values())) not in self.scores:
                self._store(point, exploring=False)
                done()
            seen[key] = self.scores[key]
            return seen[key]

        def descend(here: Point, paths: list[str], allowance: int) -> Point:
            most, moved = len(seen) + allowance, True
            while moved:
                to_beat, leader, moved = self._score(here), min(seen.values()), False
                for point in self._neighbours(here, paths):
                    if leader.tier == SAFE and distance(self._spans, point) >= leader.distance:
                        continue
                    if tuple(point.values()) not in seen and len(seen) >= most:
                        return here
                    if note(point) < to_beat:
                        here, moved = point, True
                        break
            return here

        def best_seen() -> Point:
            return next(point for point, _ in self.ranked() if tuple(point.values()) in seen)

        def visit(point: Point) -> Sequence[Reading]:
            note(point)
            return read(point)

        alone = {path: descend(self._start, [path], POINTS_ALONE) for path in self._spans}
        together = self._start
        for path in sorted(alone, key=lambda path: self._score(alone[path])):
            if min(seen.values()).tier == MISSED and note(more := together | {path: alone[path][path]}) < note(
                together
            ):
                together = more
        descend(best_seen(), list(self._spans), budget)
        if (closest := min(seen.values())).tier in (THIN, MISSED):
            steer(self._spans, best_seen(), visit)
            if min(seen.values()) < closest:
                descend(best_seen(), list(self._spans), budget)

    def _neighbours(self, point: Point, paths: list[str]) -> Iterator[Point]:
        """The boldest moves first: undoing a change, shrinking them all, trading one for another, then small steps."""

        def moved(start: Point, path: str, amount: float) -> Point:
            return start | {path: self._spans[path].nearest(start[path] + amount)}

        def trades(given_up: Point, path: str) -> Iterator[Point]:
            freed = distance(self._spans, point) - distance(self._spans, given_up)
            for other, part in product(paths, (0.9, -0.9, 0.5, -0.5)):
                if other != path and freed > 0:
                    yield moved(given_up, other, part * freed * _scale(self._spans[other]))

        spans = {path: self._spans[path] for path in paths}
        undone = {path: point | {path: self._start[path]} for path in paths}
        yield from undone.values()
        for part in (0.5, 0.2):
            yield {
                path: span.nearest(point[path] + part * (self._start[path] - point[path]))
                for path, span in self._spans.items()
            }
        for path in paths:
            yield from trades(undone[path], path)
        for share in _STEP_SHARES:
            for (path, span), sign in product(spans.items(), (-1, 1)):
                yield moved(point, path, sign * max((span.high - span.low) * share, span.whole))
        for (path, span), sign in product(spans.items(), (-1, 1)):
            yield from trades(moved(point, path, sign * max((span.high - span.low) / 16, span.whole)), path)

    def _score(self, point: Point) -> Score:
        key = tuple(point.values())
        if key not in self.scores:
            self.scores[key] = self._judge(point)
        return self.scores[key]

    def _store(self, point: Point, exploring: bool, trial: optuna.Trial | None = None) -> None:
        score = self._score(point)
        notes = {"values": list(point.values()), "score": list(score), "exploring": exploring}
        if tuple(point.values()) not in self._resumed_points:
            notes["readings"] = values_of(self._read(point))
        guide = score.distance + _SHORTFALL_PRICE * score.shortfall
        if trial is None:
            params = {path: _position_of(span, point[path]) for path, span in self._spans.items()}
            self._study.add_trial(
                optuna.trial.create_trial(params=params, distributions=self._space, value=guide, user_attrs=notes)
            )
        else:
            for name, note in notes.items():
                trial.set_user_attr(name, note)
            self._study.tell(trial, guide)
