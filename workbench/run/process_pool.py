"""Plain Python on every core. One thread here starts at once, and workers join it if the run lasts.

Whatever goes wrong in a worker, its slices are played again here. So an error in the rules is raised by the
designer's own objects, with its whole traceback, and a game that workers cannot play still runs.
"""

import threading
import time
from collections import deque
from concurrent.futures import Future
from typing import Any
from weakref import WeakKeyDictionary

from workbench.game.fingerprint import copy_fingerprint
from workbench.game.interface import Game
from workbench.run import in_worker
from workbench.run.in_worker import WorkerFailed
from workbench.run.pickling import PickledGame, PickledTasks
from workbench.run.tasks import Job, Task
from workbench.run.thread_pool import Slice, ThreadPool
from workbench.run.worker import Worker, workers

ONE_CORE = "This ran on one core"

# All chosen. A worker takes most of a second to start, and some hundredths to load a game.
_TO_START = {"played": 0.1, "left": 1.0}
_TO_REUSE = {"played": 0.02, "left": 0.1}
_SLOW_SLICE_SECONDS = 0.3
_SHARED_SLICE_SECONDS = 0.1  # while this process plays, the GIL holds up each round trip for some 40 ms
_END_SECONDS = 0.6
_STREAK_SECONDS, _STREAK_GAP_SECONDS = 2.0, 0.2
_MOST_BESIDE_THIS_PROCESS = 3
"""With more workers than this, feeding them is a job in itself, and this process stops playing."""

_reasons: "WeakKeyDictionary[type, dict[str, str]]" = WeakKeyDictionary()
_streak = {"began": 0.0, "ended": -_STREAK_GAP_SECONDS}
"""Of runs that follow each other at once, as a search's do. Each may be short, and the whole long."""


def why_one_core(game: Game[Any, Any], bot: str) -> str:
    """A note, if that bot's latest run was long enough for workers and had to do without them."""
    reason = _reasons.get(type(game), {}).get(bot)
    return f"{ONE_CORE}, because {reason}." if reason else ""


def forget_why(task: Task) -> None:
    _reasons.get(type(task.game), {}).pop(task.bot, None)


class ProcessPool(ThreadPool):
    """Each worker has a thread here that feeds it from the same queue."""

    def __init__(self, cores: int) -> None:
        super().__init__(1)
        self._cores, self._wanted = cores, cores - 1 if cores - 1 <= _MOST_BESIDE_THIS_PROCESS else cores
        self._tasks, self._played = PickledTasks(), set[tuple[type, str]]()
        self._began = self._seconds_a_row = 0.0
        self._sample: Slice | None = None
        self._ready: set[Worker] = set()
        self._pickling, self._failure = threading.Lock(), ""
        self._is_playing = self._is_paused = False

    def submit(self, task: Task, start: int, stop: int) -> "Future[tuple[Any, float]]":
        if not self._played:
            self._began = time.monotonic()
            if self._began - _streak["ended"] > _STREAK_GAP_SECONDS:
                _streak["began"] = self._began
        self._played.add((type(task.game), str(task.bot)))
        return super().submit(task, start, stop)

    def adapt(self, rows_left: int) -> None:
        """Add workers if the run is long. It is called often while the run lasts."""
        if self._played and self._wanted and self._is_long(rows_left):
            for place in range(min(self._wanted, rows_left - 1)):
                threading.Thread(target=self._feed, args=(workers[place],), name="workbench", daemon=True).start()
            self._wanted = 0
        # Long slices at the end would leave a core idle.
        is_far_from_end = self._ready and rows_left * self._seconds_a_row > _END_SECONDS * self._cores
        self.slice_seconds = _SHARED_SLICE_SECONDS if is_far_from_end else ThreadPool.slice_seconds

    def _is_long(self, rows_left: int) -> bool:
        now = time.monotonic()
        played = now - self._began
        if not self._seconds_a_row:  # a first seed may be slow only because it is the first
            return played > 2 * _SLOW_SLICE_SECONDS
        are_running = all(workers[place].is_running() for place in range(self._wanted))
        least = _TO_REUSE if are_running or now - _streak["began"] > _STREAK_SECONDS else _TO_START
        return played > least["played"] and rows_left * min(self._seconds_a_row, played) > least["left"]

    def close(self) -> None:
        super().close()
        if self._played:
            _streak["ended"] = time.monotonic()
        for game, bot in self._played if self._failure else ():
            _reasons.setdefault(game, {})[bot] = self._failure

    def _take(self) -> Slice | None:
        with self._changed:
            self._is_playing = False
            self._changed.notify_all()
            piece = super()._take()
            self._is_playing = True
            return piece

    def _can_take(self) -> bool:
        return bool(self._queue) and not self._is_paused and len(self._ready) < self._cores

    def _finish(self, piece: Slice, part: Any, seconds: float) -> None:
        super()._finish(piece, part, seconds)
        if seconds < _SLOW_SLICE_SECONDS:
            self._sample = piece
        self._seconds_a_row = seconds / (piece.stop - piece.start)

    def _is_on(self) -> bool:
        return self._is_open and not self._failure

    def _feed(self, worker: Worker) -> None:
        sent: deque[Slice] = deque()
        with worker.acquired(self._is_on):
            try:
                while self._is_on():
                    worker.start()
                    self._advance(worker, sent)
            except Exception as error:
                if self._is_on():
                    is_named = isinstance(error, WorkerFailed)
                    self._failure = str(error) if is_named else f"no worker could be used ({error})"
            with self._changed:
                self._ready.discard(worker)
                self._queue.extendleft(reversed(sent))
                self._changed.notify_all()

    def _advance(self, worker: Worker, sent: deque[Slice]) -> None:
        """Send the next slice, or collect the oldest, or load the next one's game. No slice waits for a loading."""
        # A second slice keeps it busy while the first travels back. A slow one would leave others idle at the end.
        most = 2 if 0 < self._seconds_a_row < _SLOW_SLICE_SECONDS else 1
        with self._changed:
            self._changed.wait_for(lambda: sent or self._queue or not self._is_on())
            piece = self._queue[0] if self._queue and len(sent) < most and self._is_on() else None
        if piece and (pickled := self._pickled(piece.task))[0].id in worker.games:
            with self._changed:
                if piece not in self._queue:  # another has taken it
                    return
                self._queue.remove(piece)
            sent.append(piece)
            worker.submit(in_worker.play, pickled[0].id, pickled[1], piece.task.seeds[piece.start : piece.stop])
        elif sent:
            self._finish(sent[0], *in_worker.unpacked(worker.result()))
            sent.popleft()
        elif piece:
            self._load(worker, piece.task)

    def _load(self, worker: Worker, task: Task) -> None:
        game, spec = self._pickled(task)
        worker.load(game)
        # It is tried on a slice that has been played already, if one was quick. That one is known to end.
        if (sample := self._sample) and self._pickled(sample.task)[0] is game:
            task, start, stop = sample.task, sample.start, sample.stop
            rows = (sample.future.result()[0] or task.rows(start, stop)) if isinstance(task, Job) else {}
            worker.submit(in_worker.check, game.id, self._pickled(task)[1], task.seeds[start:stop], rows)
            worker.result(is_patient=True)
        else:
            worker.submit(in_worker.check, game.id, spec, task.seeds[:1], None)
            worker.result()
        self._ready.add(worker)

    def _pickled(self, task: Task) -> tuple[PickledGame, bytes]:
        with self._pickling:
            try:
                if self._tasks.has_game_of(task) or not copy_fingerprint(task.game, task.bot).writes_outside_state:
                    return self._tasks.of(task)
                with self._changed:  # between two slices, when no memo is half written
                    self._is_paused = True
                    self._changed.wait_for(lambda: not (self._is_playing and self._is_open))
                    self._is_paused = False
                    self._changed.notify_all()
                    return self._tasks.of(task)
            except Exception as error:
                reason = f"the game cannot be sent to another process ({type(error).__name__}: {error})"
                raise WorkerFailed(reason) from None
