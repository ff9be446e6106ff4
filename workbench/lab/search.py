"""The search behind `tune`: Optuna explores, then a pattern search walks the best point back toward the spec."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import permutations
from pathlib import Path
from typing import Any

import optuna
from optuna.distributions import BaseDistribution, FloatDistribution, IntDistribution
from optuna.trial import TrialState

from workbench.core.errors import SpecError
from workbench.core.files import PathLike
from workbench.lab.ranges import Span

Point = dict[str, Any]

# A score is its tier plus a fraction, so any point of a lower tier beats any of a higher one.
SAFE, THIN, MISSED, INVALID = range(4)


def score(tier: int, amount: float) -> float:
    return tier + min(amount, 1e6) / (1 + min(amount, 1e6))


def distance(spans: Mapping[str, Span], point: Point) -> float:
    """The size of a change: the sum of each parameter's relative change."""
    return sum(abs(point[path] - span.parameter.value) / _scale(span) for path, span in spans.items())


def _scale(span: Span) -> float:
    return float(abs(span.parameter.value) or (1 if span.whole else (span.high - span.low) / 4))


@contextmanager
def open_study(storage: PathLike | None, identity: object) -> Iterator[optuna.Study]:
    """A study named for its question, so that one file serves many and never mixes them up."""
    name = hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:16]
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    database = None
    try:
        if storage is not None:
            database = _database(Path(storage))
        yield optuna.create_study(study_name=name, storage=database, load_if_exists=True)
    finally:
        optuna.logging.set_verbosity(verbosity)
        if database is not None:
            database.remove_session()
            database.engine.dispose()


def _database(path: Path) -> optuna.storages.RDBStorage:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        return optuna.storages.RDBStorage(f"sqlite:///{path.resolve().as_posix()}")
    except Exception as error:
        cause = str(getattr(error, "orig", error)).splitlines()[0]
        raise SpecError(f"{path}: cannot be used as an SQLite file of trials: {cause}") from None


class Search:
    """Every score is stored in the study as it is found, so a search takes up where another stopped."""

    def __init__(self, study: optuna.Study, spans: Mapping[str, Span], judge: Callable[[Point], float]) -> None:
        self._study, self._spans, self._judge = study, spans, judge
        self._space: dict[str, BaseDistribution] = {
            path: IntDistribution(int(s.low), int(s.high)) if s.whole else FloatDistribution(s.low, s.high)
            for path, s in spans.items()
        }
        self._start = {path: span.nearest(span.parameter.value) for path, span in spans.items()}
        stored = study.get_trials(states=[TrialState.COMPLETE])
        self.scores: dict[tuple[Any, ...], float] = {
            tuple(self._typed(trial.params).values()): trial.values[0] for trial in stored
        }
        self.resumed = self._explored = sum("refining" not in trial.user_attrs for trial in stored)

    def ranked(self) -> list[tuple[Point, float]]:
        """Every point tried, best first."""
        ordered = sorted(self.scores.items(), key=lambda entry: (entry[1], entry[0]))
        return [(dict(zip(self._spans, values, strict=True)), found) for values, found in ordered]

    def explore(self, trials: int, seed: int, done: Callable[[], None]) -> None:
        while self._explored < trials:
            if self._explored == 0:
                self._store(self._start, {})
            else:
                # Seeded by the trial's number, so that a resumed search goes the way of an unbroken one.
                self._study.sampler = optuna.samplers.TPESampler(seed=(seed * 100_003 + self._explored) % 2**32)
                trial = self._study.ask(self._space)
                self._study.tell(trial, self._score(self._typed(trial.params)))
            self._explored += 1
            done()

    def refine(self, budget: int, done: Callable[[], None]) -> None:
        """Take any better neighbour, with ever smaller steps, until there is none or the budget is spent."""
        budget -= len(self._study.get_trials(deepcopy=False, states=[TrialState.COMPLETE])) - self._explored
        best, best_score = self.ranked()[0]
        share = 1 / 4
        while share > 1 / 2000:
            for point in self._neighbours(best, share):
                if best_score < THIN and distance(self._spans, point) >= distance(self._spans, best):
                    continue
                if tuple(point.values()) not in self.scores:
                    if budget <= 0:
                        return
                    budget -= 1
                    self._store(point, {"refining": True})
                    done()
                if self._score(point) < best_score:
                    best, best_score = point, self._score(point)
                    break
            else:
                share /= 2

    def _neighbours(self, point: Point, share: float) -> Iterator[Point]:
        def moved(start: Point, path: str, steps: float) -> Point:
            span = self._spans[path]
            step = max((span.high - span.low) * share, span.whole)
            return start | {path: span.nearest(start[path] + steps * step)}

        for path in point:
            yield point | {path: self._start[path]}
        for path in point:
            yield from (moved(point, path, steps) for steps in (-1, 1))
        # Trades: give one change up, in part or whole, and let another parameter make up for it.
        for back, other in permutations(point, 2):
            if point[back] != self._start[back]:
                nearer = moved(point, back, 1 if point[back] < self._start[back] else -1)
                for start in (point | {back: self._start[back]}, nearer):
                    yield from (moved(start, other, steps) for steps in (-1, 1))

    def _typed(self, values: Mapping[str, float]) -> Point:
        return {path: span.nearest(values[path]) for path, span in self._spans.items()}

    def _score(self, point: Point) -> float:
        key = tuple(point.values())
        if key not in self.scores:
            self.scores[key] = self._judge(point)
        return self.scores[key]

    def _store(self, point: Point, notes: dict[str, Any]) -> None:
        params = {path: int(value) if self._spans[path].whole else value for path, value in point.items()}
        trial = optuna.trial.create_trial(
            params=params, distributions=self._space, value=self._score(point), user_attrs=notes
        )
        self._study.add_trial(trial)
