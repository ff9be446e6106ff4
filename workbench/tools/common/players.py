"""Who plays a tool's runs: a fixed bot, or bots that are trained for each spec.

Two trainings differ by luck. So there are several, which share nothing, and the seeds are dealt among them.

A bot is slow to drop a habit, so to go on from one spec's bot would favour that spec. Each spec is therefore learnt
from nothing, where that is affordable. Otherwise each training learns another of the specs, and goes on from there with
all of them. The habits that remain then differ between the trainings, and widen the intervals.
"""

import math
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import cached_property, lru_cache
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.base.errors import SpecError, brief
from workbench.bots.names import FREE_BOTS, playouts_of
from workbench.game.bot import WantedBot, given_with, lineup, seats_of
from workbench.game.interface import game_of
from workbench.run import Job, Workers, check_workers, every_core, run_jobs
from workbench.spec.model import Spec
from workbench.spec.seeds import Seeds, seed_array
from workbench.tools.common.measures import TRAINING
from workbench.tools.common.provenance import Provenance
from workbench.tools.train.enough import effort_needed
from workbench.turns.game import TurnGame, turn_game
from workbench.turns.trainer import MOST_MOVES, Course, Trained
from workbench.widgets.progress import Progress

TRAINED = "trained"

# All chosen.
MOST_SPECS = 16
_MOST_EFFORT, _LEAST_EFFORT = 0.022, 0.001
_AFFORDABLE = 0.07
"""The most effort of one training, over all the specs, for each to be learnt from nothing."""
_TRAININGS, _MOST_TRAININGS = 5, 15
_GOING_ON, _LEAST_GOING_ON, _SPECS_IN_FULL = 0.4, 0.2, 6
"""Of the first effort, for each spec. More specs than that share the work."""
_EFFORTS, _FEW_GAMES = (0.1, 1_000), 1_000
_SPECS_KEPT, _POLL_SECONDS = 64, 0.1
_GOLDEN = 2_654_435_769  # 2**32 over the golden ratio, which spreads evenly spaced seeds evenly

Run = Callable[[Iterable[Job], int, Workers, Callable[[int], None]], Iterator[Job]]

_SHARED: ContextVar["Players | None"] = ContextVar("shared players", default=None)


def why_untrained(spec: Spec) -> str:
    """Why a tool does not train unasked on this game of turns, or "" if it does."""
    game = turn_game(spec, "train")
    if len(game._move_keys(spec)) > MOST_MOVES:
        return "it has too many moves to learn"
    return "" if game.runs_compiled(spec, "random") else "it runs as plain Python, where training is slow"


def lacks_bots(spec: Spec) -> bool:
    game = game_of(spec)
    has_own = any(name not in FREE_BOTS or bot.choose for name, bot in game.bots.items())
    return game.as_turn_game() is game and not has_own and game.default_bot(spec) == "random"


def usual_bot(bot: WantedBot | None, *specs: Spec) -> WantedBot | None:
    """The bot of a tool that draws conclusions. None is the game's default."""
    return TRAINED if bot is None and all(lacks_bots(spec) and not why_untrained(spec) for spec in specs) else bot


def learns(spec: Spec, bot: str) -> bool:
    """Whether a seat is "trained" or "trained:N". A bot from `wb.train` is fixed."""
    return any(_playouts(spec, seat) is not None for seat in seats_of(bot))


def _playouts(spec: Spec, seat: str) -> int | None:
    return None if seat in game_of(spec).bots or given_with(seat) else playouts_of(seat, TRAINED)


def players_for(specs: Sequence[Spec], bot: str, seeds: int, workers: Workers, **options: Any) -> "Players":
    """Inside `sharing`, trained bots are the shared ones."""
    shared = _SHARED.get()
    return shared if shared and learns(specs[0], bot) else Players(specs, [bot], seeds, workers, **options)


@contextmanager
def sharing(players: "Players | None") -> Iterator[None]:
    """For a search, which cannot afford to train for each setting that it tries."""
    token = _SHARED.set(players if players and players.learn else None)
    try:
        yield
    finally:
        _SHARED.reset(token)


class Players:
    """For `bots` on `specs`. Up to `most` specs are trained for, and any other gets the bots of the nearest.

    Trainings that go on start from `starts`, by default spread over the specs. Each `block` has other luck. More
    `seeds` than the game's usual number bring more trainings. `effort` multiplies the work of each. Nothing is
    trained until it has to play. `learn` is false if all the bots are fixed.
    """

    def __init__(
        self,
        specs: Sequence[Spec],
        bots: Iterable[str],
        seeds: int,
        workers: Workers,
        *,
        most: int = MOST_SPECS,
        starts: Sequence[Spec] = (),
        effort: float = 1,
        most_effort: float = _MOST_EFFORT,
        block: int = 0,
    ) -> None:
        is_number: bool = isinstance(effort, Real) and not isinstance(effort, bool)
        if not is_number or not _EFFORTS[0] <= effort <= _EFFORTS[1]:
            raise SpecError(f"effort: must be a number from {_EFFORTS[0]} to {_EFFORTS[1]:,}, not {brief(effort)}")
        self.learn = any(learns(specs[0], bot) for bot in bots)
        self.effort, self._workers, self._most, self._most_effort = float(effort), workers, most, most_effort
        self._specs, self._places = list[Spec](), dict[tuple[int, str], int]()
        spread = np.linspace(0, len(specs) - 1, most).round().astype(int) if self.learn else [0]
        for place in np.unique(spread):
            self._place_for(specs[place])
        self._starts, self._first_seed = list(starts or self._specs), 1 + 2 * _MOST_TRAININGS * block
        self._going_on = max(_GOING_ON * min(1, _SPECS_IN_FULL / len(self._specs)), _LEAST_GOING_ON)
        self._trained: Callable[[int], list[Trained]] = lru_cache(_SPECS_KEPT)(self._train_for)
        self._planned, self._borrows, self._fewest_games = len(self._specs), False, math.inf
        self.count = min(max(_TRAININGS, _TRAININGS * seeds // game_of(specs[0]).default_runs), _MOST_TRAININGS)

    def expect(self, specs: Iterable[Spec]) -> None:
        """These too are trained for, while there is room."""
        for spec in specs if self.learn else ():
            if len(self._specs) < self._most:
                self._place_for(spec)

    @cached_property
    def _work(self) -> float:
        # Specs that differ only in numbers are about as hard to learn.
        shapes = {_shape(spec): spec for spec in (self._starts[-1], self._starts[0])}.values()
        needed = (effort_needed(turn_game(spec, "train"), spec, self._most_effort, self._cores) for spec in shapes)
        return max(self.effort * max(needed), _LEAST_EFFORT)

    @cached_property
    def _cores(self) -> int:
        return cores if isinstance(cores := check_workers(self._workers), int) else every_core()

    def training_of(self, seeds: Any) -> NDArray[np.int64]:
        """It goes by the seed alone, so a run can be played again."""
        return np.asarray(np.asarray(seeds, np.int64) * _GOLDEN % 2**32 * self.count >> 32)

    @cached_property
    def _first(self) -> list[Trained]:
        return self._from_nothing(
            [self._starts[(2 * n + 1) * len(self._starts) // (2 * self.count)] for n in range(self.count)]
        )

    def _from_nothing(self, specs: Sequence[Spec]) -> list[Trained]:
        found = self._train(
            specs, [Course(self._work, self._first_seed + n, measures=False) for n in range(self.count)]
        )
        self._fewest_games = min(self._fewest_games, *(each.games for each in found))
        return found

    def _train_for(self, place: int) -> list[Trained]:
        specs, effort = [self._specs[place]] * self.count, max(self._work * self._going_on, _LEAST_EFFORT)
        if self._planned * self._work <= _AFFORDABLE * self.effort:
            return self._from_nothing(specs)
        firsts = enumerate(self._first, self._first_seed + _MOST_TRAININGS)
        return self._train(specs, [Course(effort, seed, start=first.learned, measures=False) for seed, first in firsts])

    def _train(self, specs: Sequence[Spec], courses: Sequence[Course]) -> list[Trained]:
        """Side by side, since a short training makes poor use of several cores."""
        games, stop = [turn_game(spec, "train") for spec in specs], threading.Event()
        cores = self._cores if games[0].runs_of(specs[0], "random").is_compiled else 1

        def train(game: TurnGame, spec: Spec, course: Course) -> Trained:
            trainer = game._trainer(spec, course)
            trainer.advance = go_on
            return trainer.run(1 + (cores - 1) // len(specs))

        def go_on(_: float) -> None:
            if stop.is_set():
                raise KeyboardInterrupt

        with Progress("training", len(specs), " bots") as progress, ThreadPoolExecutor(cores, "workbench") as pool:
            try:
                futures = [pool.submit(train, *each) for each in zip(games, specs, courses, strict=True)]
                for future in futures:
                    while wait([future], _POLL_SECONDS).not_done:
                        progress.advance(0)
                    future.result()
                    progress.advance(1)
            finally:
                stop.set()
                pool.shutdown(cancel_futures=True)
        return [future.result() for future in futures]

    def _place_for(self, spec: Spec) -> int:
        if (place := self._places.setdefault(_key(spec), len(self._specs))) == len(self._specs):
            self._specs.append(spec)
        return place

    def _nearest(self, spec: Spec) -> int:
        """A bot cannot play with other moves or seats than it learnt, so such a spec is trained for after all."""
        if _key(spec) in self._places:
            return self._place_for(spec)
        shape = _shape(spec)
        gaps = {n: spec.differences(each) for n, each in enumerate(self._specs) if _shape(each) == shape}
        if not gaps:
            return self._place_for(spec)
        self._borrows = True
        sizes = [{path: _apart(*pair) for path, pair in each.items()} for each in gaps.values()]
        reach = {path: max(other.get(path, 0) for other in sizes) or 1 for each in sizes for path in each}
        return list(gaps)[int(np.argmin([math.hypot(*(each[path] / reach[path] for path in each)) for each in sizes]))]

    def lineups(self, spec: Spec, bot: str) -> list[str]:
        """One for each training. A fixed bot has only itself."""
        if not (self.learn and learns(spec, bot)):
            return [bot]
        seats = {seat: _playouts(spec, seat) for seat in seats_of(bot)}

        def seated(trained: Trained) -> str:
            own = {seat: seat if n is None else trained.learned.searching(n).bot for seat, n in seats.items()}
            return game_of(spec).check_bot(spec, lineup(*(own[seat] for seat in seats_of(bot))))

        return list(map(seated, self._trained(self._nearest(spec))))

    def bot_for(self, spec: Spec, bot: str, seed: int) -> str:
        """Who played that seed."""
        lineups = self.lineups(spec, bot)
        return lineups[int(self.training_of(seed)) if lineups[1:] else 0]

    def dealt(self, spec: Spec, bot: str, seeds: Seeds) -> Iterator[tuple[str, NDArray[np.intp]]]:
        """Each lineup that has seeds to play, and their places."""
        lineups = self.lineups(spec, bot)
        trainings = self.training_of(seed_array(seeds)) if lineups[1:] else np.zeros(len(seeds), np.int64)
        for training in np.unique(trainings):
            yield lineups[training], np.flatnonzero(trainings == training)

    def run(
        self, jobs: Iterable[Job], total: int, report: Callable[[int], None], fixed: Run = run_jobs
    ) -> Iterator[Job]:
        """As `run_jobs`. If bots learn, each job also gets the column `TRAINING`."""
        if not self.learn:
            yield from fixed(jobs, total, self._workers, report)
            return
        for job in jobs:
            seeds, dealt = seed_array(job.seeds), list(self.dealt(job.spec, job.bot, job.seeds))
            parts = (Job(job.spec, bot, seeds[places]) for bot, places in dealt)
            for part, (_, places) in zip(run_jobs(parts, len(seeds), self._workers, report), dealt, strict=True):
                for name, column in part.columns.items():
                    job.columns[name][places] = column
            job.columns[TRAINING], job.finished = self.training_of(seeds), len(seeds)
            yield job

    def provenance(self, spec: Spec, bot: str, seeds: Seeds, notes: Iterable[str] = ()) -> Provenance:
        if not (self.learn and learns(spec, bot)):
            return Provenance.of(spec, bot, seeds, notes)
        # A game that is asked about "trained" would train one.
        others = lineup(*(seat if _playouts(spec, seat) is None else "random" for seat in seats_of(bot)))
        source = Provenance.of(spec, others, seeds, [*notes, *self._notes()])
        return replace(source, bot=str(bot), caveat=game_of(spec).bot_named(bot).caveat)

    def _notes(self) -> Iterator[str]:
        each, games = " for each spec" if self._specs[1:] else "", float(f"{self._fewest_games:.1g}")
        yield (
            f"The seeds are dealt among {self.count} separate trainings{each}, and the intervals cover their luck. "
            f"Each is brief, at about {games:,.0f} games{', so these bots may play poorly' * (games < _FEW_GAMES)}. "
            f"For better play, try effort={10 * self.effort:g}."
        )
        if self._borrows:
            yield f"Only {len(self._specs)} settings were trained for. Each of the rest has the bots of the nearest."


def _key(spec: Spec) -> tuple[int, str]:
    return id(game_of(spec)), spec.hash


def _shape(spec: Spec) -> tuple[Any, ...]:
    game = turn_game(spec, "train")
    return id(game_of(spec)), game.players(spec), *([] if game._asks else game._move_keys(spec))


def _apart(one: Any, other: Any) -> float:
    return abs(one - other) if isinstance(one, int | float) and isinstance(other, int | float) else 1
