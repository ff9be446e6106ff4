"""A whole training, from what is asked for to what is kept on disk: the policy, and the curve of how it learnt."""

import hashlib
import json
import threading
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from workbench.base.errors import SpecError
from workbench.base.store import Store
from workbench.bots.learned import Learned
from workbench.bots.names import Seat
from workbench.bots.trained import trained_bot
from workbench.compiler.kernels.notices import compilation
from workbench.game.bot import code_of_given
from workbench.game.fingerprint import rules_fingerprint
from workbench.learning.policy import Policy
from workbench.learning.saving import policy_data, policy_from
from workbench.run import every_core
from workbench.stats.estimates import Estimate, mean_of, share_of
from workbench.turns.referee import Referee
from workbench.turns.runs import Runs
from workbench.turns.shards import Threads
from workbench.turns.training import Training

# Chosen.
WORK = 52e9
"""At an effort of 1, in nanoseconds of one core."""
MOST_MOVES = 20_000
_MEASURED_AT = (0.01, 0.03, 0.1, 0.25, 0.5, 0.75)
_MEASURING = 0.04
_FEWEST_SEEDS, _MOST_SEEDS, _FEWEST_GAMES = 5, 4_000, 50
_STORE, _MOST_IN_MEMORY = Store("bots", most=100), 32

_in_memory: OrderedDict[str, "Trained"] = OrderedDict()
_lock = threading.RLock()


@dataclass(frozen=True)
class Course:
    """`against` is a checked name of one bot, which takes the other sides. The learner keeps the bans of `start`."""

    effort: float = 1.0
    seed: int = 1
    against: str | None = None
    start: Learned | None = None
    measures: bool = True
    """Whether to play the games for a learning curve."""
    banned: tuple[str, ...] | None = None
    """In place of those of `start`."""


class Point(NamedTuple):
    """The share of the wins, or else the mean score, after this share of the work and so many games."""

    work: float
    games: int
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Trained:
    """In self-play against rivals, a point of the curve is from games against the finished policy."""

    learned: Learned
    games: int
    moves: int
    cut_games: int
    is_compiled: bool
    curve: tuple[Point, ...] = ()

    def data(self) -> dict[str, Any]:
        counts = {name: getattr(self, name) for name in ("games", "moves", "cut_games", "is_compiled")}
        about = {"game": self.learned.game, "rules": self.learned.rules, "curve": list(map(list, self.curve))}
        return about | counts | policy_data(self.learned.policy)

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Trained":
        learned = Learned(policy_from(data), str(data["game"]), str(data["rules"]))
        curve = tuple(Point(float(work), int(games), *map(float, rest)) for work, games, *rest in data["curve"])
        counts = int(data["games"]), int(data["moves"]), int(data["cut_games"])
        return cls(learned, *counts, bool(data["is_compiled"]), curve)


@dataclass
class Trainer:
    """`advance` is told each further share of the work. `so_far` serves after an interrupt."""

    referee: Referee
    spec: Any
    course: Course
    advance: Callable[[float], None] = lambda _: None
    _training: Training | None = None
    _snapshots: list[tuple[float, int, Policy]] = field(default_factory=list)

    def run(self, cores: int | None = None) -> Trained:
        """The same course on the same spec and rules is trained only once."""
        key = self._key()
        with _lock:
            found = _in_memory.get(key)
        if found is None and (kept := _STORE.get(key)):
            found = Trained.from_data(json.loads(kept))
        if found is None:
            found = self._train(cores or every_core())
            if self.course.measures:  # the rest are steps of some tool, which would soon crowd these out
                _STORE.put(key, json.dumps(found.data()).encode())
        with _lock:
            _in_memory[key] = found
            _in_memory.move_to_end(key)
            while len(_in_memory) > _MOST_IN_MEMORY:
                _in_memory.popitem(last=False)
        return found

    def run_aloud(self) -> Trained:
        """For a bot that is asked for by name. If there is a wait, a notice says why."""
        with ExitStack() as shown:
            pending = [f"Training a bot for {self.spec.id}. This takes about half a minute, once."]
            self.advance = lambda _: shown.enter_context(compilation(pending.pop())) if pending else None
            return self.run()

    def _key(self) -> str:
        course, spec = self.course, self.spec.model_dump_json(exclude={"about", "origins", "targets"})
        rival = course.against and (str(course.against), code_of_given(course.against))
        asked = course.effort * WORK, course.seed, course.measures, rival, course.start and course.start.policy.digest
        rules = rules_fingerprint(game := self.referee.game), game._tells_moves(self.spec)
        inherited = course.start.policy.banned if course.start else ()
        return repr(
            (_our_code(), rules, self.spec.hash, spec, asked, inherited if course.banned is None else course.banned)
        )

    def _train(self, cores: int) -> Trained:
        game, course, spec = self.referee.game, self.course, self.spec
        players, moves = game.players(spec), game._move_keys(spec)
        if len(moves) > MOST_MOVES:
            raise SpecError(
                f"train: {spec.id} has {len(moves):,} moves, and the most that can be learnt is {MOST_MOVES:,}"
            )
        start = Policy.blank(players, moves, np.random.default_rng([course.seed, 0]))
        if course.start:
            start = course.start.policy.carried_to(course.start.policy.encoding.for_game(players, moves))
        if course.banned is not None:
            start = replace(start, banned=course.banned)
        self._rivals = game._seats(spec, course.against) if course.against else []
        work = course.effort * WORK
        training = self._training = Training(
            self.referee, spec, work, course.seed, self._rivals, start, bool(course.start)
        )
        marks, told = list(_MEASURED_AT if course.measures else ()), 0.0

        def after_batch() -> None:
            nonlocal told
            self.advance((share := training.done / work) - told)
            if marks and (told := share) >= marks[0]:
                self._snapshots.append((marks.pop(0), int(training.totals.games), training.policy))
            told = share

        with ThreadPoolExecutor(cores, "workbench") as executor:
            training.run(threads := Threads(executor, cores), after_batch)
            trained = self.so_far()
            assert trained
            return replace(trained, curve=self._curve(trained, training, threads)) if course.measures else trained

    def so_far(self) -> Trained | None:
        if not (training := self._training) or not training.totals.moves:
            return None
        learned, totals = (
            Learned(training.policy, self.spec.game, rules_fingerprint(self.referee.game)),
            training.totals,
        )
        return Trained(learned, int(totals.games), int(totals.moves), int(totals.cut_games), training.is_compiled)

    def _curve(self, trained: Trained, training: Training, threads: Threads) -> tuple[Point, ...]:
        last, sides = trained.learned.policy, self.referee.game.sides_for(self.spec)
        snapshots = [*self._snapshots, (1.0, trained.games, last)]
        if trained.games < _FEWEST_GAMES:  # to measure games so long would take longer than to train
            return ()
        # A game costs about half as much when nothing is learnt from it.
        games = 2 * _MEASURING * trained.games / len(snapshots) / sides.count
        seeds = scattered(int(np.clip(games, _FEWEST_SEEDS, _MOST_SEEDS)))
        rivals, found = self._rivals or [Seat(trained_bot, 0, last)] * sides.seats, dict[int, Estimate]()

        def measure(number: int) -> None:
            results = results_against(
                self.referee, self.spec, Seat(trained_bot, 0, snapshots[number][2]), rivals, seeds
            )
            found[number] = (share_of if sides.plays_to_win else mean_of)(results.sum(axis=1), sides.count)

        measure(0)  # it compiles
        threads.run([lambda n=n: measure(n) for n in range(1, len(snapshots))], training.is_compiled)
        return tuple(Point(work, games, *found[number]) for number, (work, games, _) in enumerate(snapshots))


def scattered(count: int) -> Any:
    """Seeds that are a fair sample even for a game that does not scramble them."""
    return np.random.default_rng(1).integers(2**30, 2**31 - 1, count)


def results_against(referee: Referee, spec: Any, bot: Seat, rivals: list[Seat], seeds: Any, cut_at: int = 0) -> Any:
    """A row a seed, and a column for each side that `bot` takes: its share of the win, or else its score."""
    game, columns = referee.game, []
    sides, terms = game.sides_for(spec), game._terms(spec)
    for side in range(sides.count):
        seats = [bot if sides.of_seat[seat] == side else rivals[seat] for seat in range(sides.seats)]
        played = Runs(referee, spec, terms, "trained", seats).play(seeds, cut_at=cut_at or game.max_moves)
        wins = sides.wins(played.scores, played.beaten) * played.ended[:, None]
        columns.append((wins if sides.plays_to_win else sides.scores(played.scores))[:, side])
    return np.stack(columns, axis=1)


@cache
def _our_code() -> str:
    """A shipped game has no fingerprint, so all of the package counts."""
    digest = hashlib.sha256()
    for source in sorted(Path(__file__).parents[1].rglob("*.py")):
        with suppress(OSError):
            digest.update(source.read_bytes())
    return digest.hexdigest()
