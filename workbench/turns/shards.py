"""Streams of training games, played a batch at a time on every core: as machine code, or in Python where that stops."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.bots.history import new_history
from workbench.bots.names import Seat, networks_of, words_to_think
from workbench.bots.trained import trained_bot
from workbench.compiler.kinds import INT, TupleOf
from workbench.compiler.packing import Packer
from workbench.compiler.program import Stopped
from workbench.learning.encoding import Survey
from workbench.learning.gradient import STEPS, new_tape
from workbench.learning.network import Network
from workbench.state.chance import Rng
from workbench.state.model import leaves_of
from workbench.turns.faults import explained
from workbench.turns.programs import NETWORKS, TERMS, kind_of, packed, program_for, warn_once
from workbench.turns.referee import Referee
from workbench.turns.self_play import MOVES, PYTHON_MOVES, QUOTA, TOTALS, Cursor, Lesson, Shard, play_and_learn

SHARDS = 8  # chosen: it is fixed, so that a seed gives the same bot on any number of cores
_MOST_SAMPLED, _MOST_SAMPLED_WORDS = 256, 500_000  # chosen: of one shard


class Totals(NamedTuple):
    """Those of `self_play`, and then those of `gradient`."""

    moves: float = 0
    python_moves: float = 0
    games: float = 0
    cut_games: float = 0
    lucky_games: float = 0
    lengths: float = 0
    gains: float = 0
    gain_squares: float = 0
    decisions: float = 0
    advantage_squares: float = 0
    rows_used: float = 0
    circles: float = 0

    def plus(self, more: "Totals", kept: float = 1) -> "Totals":
        return Totals(*(old * kept + new for old, new in zip(self, more, strict=True)))

    @property
    def length(self) -> float:
        return self.lengths / self.games if self.games else self.moves / SHARDS


class Shards:
    """`rivals` has a bot for each seat. With none, the learner has every seat."""

    def __init__(self, referee: Referee, spec: Any, seed: int, rivals: Sequence[Seat]) -> None:
        game = referee.game
        self._referee, self._spec, self._terms = referee, spec, game._terms(spec)
        self.is_compiled: bool = game.runs_of(spec, "random").is_compiled  # which has tried the rules beside Python
        self._choosers = tuple(dict.fromkeys([trained_bot, *(seat.chooser for seat in rivals)]))
        self._spec_words = packed(spec, referee)  # a paused flow points into them
        referee.check_for_secrets(spec)
        self._rivals, self._seen = rivals, game._seen_type(spec)
        self._width = 1 + len(referee.seen(spec, game.reset(spec, 1), 0, Rng()))
        self._seed, self._shards = seed, list[Shard]()
        self._calls: list[Callable[[Shards], Any]] = []  # unbound, so that no cycle keeps the tapes alive

    def teach(self, network: Network, settings: NDArray[Any], tape_settings: NDArray[Any]) -> None:
        """From now on, this network plays. The settings are read afresh in each batch."""
        rivals = self._rivals
        self._lesson = Lesson(
            network,
            settings,
            np.array([self._choosers.index(seat.chooser) for seat in rivals], np.int64),
            np.array([seat.budget for seat in rivals], np.int64),
            networks_of(rivals, self._seen),
            self._referee.game.max_moves,
        )
        if not self._shards:
            self._shards = [self._new_shard(number) for number in range(SHARDS)]
            self._packer, self._kept = Packer(), list[list[int]]()
        self._shards = [shard._replace(tape=new_tape(network, tape_settings)) for shard in self._shards]
        self._calls = self._compiled_calls() or [partial(Shards._in_python, shard=shard) for shard in self._shards]

    def _new_shard(self, number: int) -> Shard:
        terms, game, cursor = self._terms, self._referee.game, Cursor(games=number)
        cursor.own._restart(self._seed, -1 - number)
        rows = 2 * max(1, min(_MOST_SAMPLED, _MOST_SAMPLED_WORDS // self._width) // 2)
        line, options = np.empty(game.max_moves, np.int64), np.empty(terms.moves, np.int64)
        looks = game._tells_moves(self._spec) and (self.is_compiled or not number)
        checks = np.zeros(terms.moves if looks else 0, np.int64)
        arrays = np.zeros(terms.players), np.full(rows * self._width, -1), checks, np.zeros(TOTALS)
        return Shard(self._referee.state_type(), cursor, None, line, new_history(), options, *arrays)  # type: ignore[arg-type]

    def _compiled_calls(self) -> list[Callable[["Shards"], Any]]:
        if not self.is_compiled:
            return []
        referee, choosers, spec = self._referee, self._choosers, self._spec_words

        def entry(spec: Any, terms: Any, lesson: Lesson, shard: Shard) -> int:
            return play_and_learn(referee, choosers, spec, terms, lesson, shard)

        of_lesson = TupleOf((*map(kind_of, self._lesson[:4]), NETWORKS, INT), Lesson)
        of_shard = kind_of(self._shards[0])
        program = program_for(referee, (play_and_learn, choosers), entry, (spec.kind, TERMS, of_lesson, of_shard))
        if program.refusal:
            warn_once(referee, program)
            self.is_compiled = False
            return []
        packer = self._packer
        shared = [*spec.words, *packer.words(self._terms, TERMS), *packer.words(self._lesson, of_lesson)]  # type: ignore[misc]
        # The state and the cursor now live in the packer's memory, and stay there when the network changes.
        of_states, of_arrays = TupleOf(of_shard.items[:2]), TupleOf(of_shard.items[2:])  # type: ignore[attr-defined]
        self._kept = self._kept or [packer.words(shard[:2], of_states) for shard in self._shards]
        memory = words_to_think(self._rivals, self._terms)
        words = [
            [*shared, *kept, *packer.words(shard[2:], of_arrays)]
            for kept, shard in zip(self._kept, self._shards, strict=True)
        ]
        play = partial(Shards._in_machine_code, program=program, memory=memory)
        return [partial(play, words=each, number=number) for number, each in enumerate(words)]

    def _in_machine_code(self, program: Any, words: list[int], memory: int, number: int) -> None:
        try:
            program(words, memory)
        except Stopped as stop:
            self._finish_in_python(number, stop)

    def _finish_in_python(self, number: int, stop: Stopped) -> None:
        """Python raises the error that the machine code met, or else gets this one game through."""
        shard, held = self._shards[number], self._packer.buffer_at(self._kept[number][1])
        at, game, before = shard.cursor, self._referee, shard.totals[MOVES]
        for leaf in leaves_of(Cursor):
            leaf.set_in(at, held.view(type(leaf.inside(at)))[leaf.offset].item())
        with self._explained(shard):
            stop.raise_if_endless()
            at.rng._restart(at.seed, 0)
            shard.s.become(game.state_type())
            game.begin(self._spec, shard.s, at.rng)
            for move in shard.line[: at.made].tolist():
                game.advance(self._spec, self._terms, shard.s, move, at.rng)
            once = self._lesson._replace(settings=self._lesson.settings.copy())
            once.settings[QUOTA] = 0
            while at.made >= 0:
                play_and_learn(self._referee, self._choosers, self._spec, self._terms, once, shard)
        held[:] = at._words()
        shard.totals[PYTHON_MOVES] += shard.totals[MOVES] - before

    def _in_python(self, shard: Shard) -> None:
        with self._explained(shard):
            play_and_learn(self._referee, self._choosers, self._spec, self._terms, self._lesson, shard)

    def _explained(self, shard: Shard) -> Any:
        at = shard.cursor
        return explained(
            self._spec, "trained", lambda: (at.seed, shard.line[: max(at.made, 0)].tolist()), self._referee
        )

    def play(self, threads: "Threads") -> Totals:
        """One batch, which leaves a gradient on each tape."""
        for shard in self._shards:
            shard.totals[:] = shard.tape.totals[:] = shard.tape.uses[:] = 0
        threads.run([partial(call, self) for call in self._calls], is_parallel=self.is_compiled)
        each = ([*shard.totals.tolist(), *shard.tape.totals[:STEPS].tolist()] for shard in self._shards)
        return Totals(*map(math.fsum, zip(*each, strict=True)))

    @property
    def tapes(self) -> list[Any]:
        return [shard.tape for shard in self._shards]

    def survey(self, length: float) -> Survey:
        rows = np.concatenate([shard.sample.reshape(-1, self._width) for shard in self._shards])
        rows = rows[rows[:, 0] >= 0]
        checks = np.array([each.checks for each in self._shards if len(each.checks)] or [[0] * self._terms.moves])
        public = np.where(checks.min(axis=0) < 0, -1, checks.sum(axis=0))
        return Survey(rows[:, 0], np.ascontiguousarray(rows[:, 1:]), public, length)


class Threads:
    """The caller is one of them."""

    def __init__(self, executor: Executor, count: int) -> None:
        self._executor, self._count = executor, count

    def run(self, calls: Sequence[Callable[[], Any]], is_parallel: bool = True) -> None:
        waiting = iter(calls)

        def work() -> None:
            for call in waiting:
                call()

        others = [self._executor.submit(work) for _ in range(min(self._count, len(calls)) - 1 if is_parallel else 0)]
        work()
        for other in others:
            other.result()
