"""Bots think in other processes, of low priority, so that no tester's move waits for one."""

import asyncio
import os
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from queue import SimpleQueue
from typing import Any, NamedTuple

from workbench.api import load_game
from workbench.base.errors import SpecError
from workbench.base.plain import plain
from workbench.game.fingerprint import rules_fingerprint
from workbench.game.interface import Move, game_of
from workbench.hosting import limits
from workbench.hosting.arms import Arm
from workbench.hosting.match import Fault, described, spec_from
from workbench.run.in_worker import WorkerFailed
from workbench.run.worker import Worker, WorkerDied

# All chosen. A process is kept, since a new one would load the game's file as the designer has edited it since.
_MOST_PROCESSES, _IDLE_SECONDS, _NICENESS, _MOST_KEPT = 4, 14 * 24 * 3600, 10, 500


class Question(NamedTuple):
    table: str
    spec: dict[str, Any]
    rules: str
    seed: int
    moves: Sequence[Move]
    bot: str
    is_warming: bool = False


class Thinkers:
    def __init__(self, game_files: Sequence[str]) -> None:
        self._files, self._is_open = tuple(game_files), True
        self._workers = [Worker(_IDLE_SECONDS) for _ in range(min(os.cpu_count() or 1, _MOST_PROCESSES))]
        self._threads, self._idle = ThreadPoolExecutor(len(self._workers)), SimpleQueue[Worker]()
        for worker in self._workers:
            self._idle.put(worker)

    async def warm(self, arm: Arm) -> None:
        """Each process loads the game and compiles its bots, before any tester waits for one."""
        for bot in dict.fromkeys(arm.bots):
            question = Question(arm.name, arm.spec.to_data(), arm.rules, arm.spec.seed, [], bot, is_warming=True)
            try:
                await asyncio.gather(*(self.move(question) for _ in self._workers))
            except Fault as fault:
                raise SpecError(str(fault)) from None

    async def move(self, question: Question) -> Move:
        return await asyncio.wrap_future(self._threads.submit(self._ask, question))

    def close(self) -> None:
        self._is_open = False
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.stop()

    def _ask(self, question: Question) -> Move:
        worker, deadline = self._idle.get(), time.monotonic() + limits.BOT_SECONDS

        def answer() -> Move:
            with worker.acquired(lambda: self._is_open and time.monotonic() < deadline):
                worker.start()
                worker.submit(_think, self._files, question)
                return worker.result()

        try:
            with suppress(WorkerDied):  # perhaps while it was idle
                return answer()
            return answer()
        except (Fault, WorkerFailed) as error:
            is_slow = time.monotonic() >= deadline
            cause = f"it thought for over {limits.BOT_SECONDS} seconds" if is_slow else str(error)
            raise Fault(f"Move {len(question.moves) + 1}, by the bot {question.bot}: {cause}") from None
        finally:
            self._idle.put(worker)


# The rest runs in a worker.

_states: dict[str, tuple[int, Any]] = {}
"""Where each table stood when it last asked this process, and after how many moves."""
_fingerprint = cache(rules_fingerprint)


@cache
def _lower_priority() -> None:
    with suppress(AttributeError, OSError):  # Windows has none, and a sandbox may forbid it
        os.nice(_NICENESS)


@cache
def _begin(files: tuple[str, ...]) -> None:
    for file in files:
        load_game(file)


def _think(files: tuple[str, ...], question: Question) -> Move:
    try:
        if not question.is_warming:  # at a low priority, a busy computer would not compile the rules in time
            _lower_priority()
        _begin(files)
        game = game_of(spec := spec_from(question.spec))
        if _fingerprint(game) != question.rules:
            raise Fault("the game's files have changed since the host started. Start it again")
        made, state = _states.pop(question.table) if question.table in _states else (0, game.reset(spec, question.seed))
        for move in question.moves[made:]:
            game.step(spec, state, move)
        _states[question.table] = len(question.moves), state
        if len(_states) > _MOST_KEPT:
            del _states[next(iter(_states))]
        return plain(next(game.bot_moves(spec, game.copy(state), question.bot, question.seed)))
    except (Exception, SystemExit) as error:  # as words, since the host may be unable to unpickle it
        raise Fault(described(error)) from None
