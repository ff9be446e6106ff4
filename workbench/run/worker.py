"""A worker, as its parent sees it: a loky executor of one process. It is kept between runs, and serves one at a time.

Unlike Python's own, loky's processes do not run the parent's script again, so that needs no guard.
"""

import multiprocessing.resource_tracker
import multiprocessing.util
import os
import signal
import sys
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from workbench.run import in_worker
from workbench.run.in_worker import WorkerFailed
from workbench.run.pickling import PickledGame
from workbench.run.thread_pool import GRACE_SECONDS

# All chosen.
_POLL_SECONDS, _IDLE_SECONDS = 0.1, 600
_LOADING_GRACE_SECONDS = 20
"""A worker that is getting ready when its run ends is worth keeping for the next."""

_ENVIRONMENT = {
    "PYTHONSAFEPATH": "1",  # or a designer's random.py would replace the library
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15",  # a memo that grows is no leak
}
_starting = threading.Lock()


class WorkerDied(WorkerFailed):
    pass


class Worker:
    def __init__(self, idle_seconds: float = _IDLE_SECONDS) -> None:
        self._idle_seconds = idle_seconds
        self.games: set[str] = set()
        """The ids of those that it has loaded in the present run."""
        self._executor: Any = None
        self._lock, self._last_used = threading.Lock(), 0.0
        self._is_wanted: Callable[[], bool] = bool
        self._pending: deque[Future[Any]] = deque()

    def is_running(self) -> bool:
        return bool(self._executor) and time.monotonic() - self._last_used < self._idle_seconds

    @contextmanager
    def acquired(self, is_wanted: Callable[[], bool]) -> Iterator[None]:
        """Waits while another run has it. One that is left in the middle of a long call is killed."""
        with self._lock:
            self._is_wanted, self.games = is_wanted, set()
            try:
                yield
            finally:
                self._is_wanted = bool
                if wait(self._pending, GRACE_SECONDS).not_done:
                    self.stop()
                self._pending.clear()

    def start(self) -> None:
        if self.is_running():
            return
        self.stop()
        with _starting:
            from loky import ProcessPoolExecutor
            from loky.backend import resource_tracker

            if sys.platform != "win32":
                # Jupyter interrupts a kernel's children too, and one that is still starting would print a traceback.
                resource_tracker.ensure_running()  # first, since starting these two undoes the block
                multiprocessing.resource_tracker.ensure_running()
                signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            self._executor = ProcessPoolExecutor(
                1, timeout=self._idle_seconds, initializer=in_worker.begin, initargs=(os.getpid(),), env=_ENVIRONMENT
            )
            self._executor.submit(int)  # the process starts with the first call
        self._last_used = time.monotonic()
        # Or loky would wait for it at exit. The second is for a process of a designer's own pool.
        threading._register_atexit(self.stop)  # type: ignore[attr-defined]
        multiprocessing.util.Finalize(None, self.stop, exitpriority=100)

    def stop(self) -> None:
        executor, self._executor, self.games = self._executor, None, set()
        if executor:
            executor.shutdown(kill_workers=True)

    def load(self, game: PickledGame) -> None:
        surroundings = str(Path.cwd()), sys.path, dict(os.environ), sys.getrecursionlimit()
        with suppress(WorkerDied):  # perhaps while it was idle
            return self._load(game, surroundings)
        self.start()
        return self._load(game, surroundings)

    def _load(self, game: PickledGame, surroundings: Any) -> None:
        self.submit(in_worker.load, game, None if self.games else surroundings)
        self.result(is_patient=True)
        self.games.add(game.id)

    def submit(self, function: Callable[..., Any], *arguments: Any) -> None:
        with self._alive():
            self._pending.append(self._executor.submit(function, *arguments))

    def result(self, is_patient: bool = False) -> Any:
        """That of the oldest call."""
        wanted_at = time.monotonic()
        while not wait([self._pending[0]], _POLL_SECONDS).done:
            if self._is_wanted():
                wanted_at = time.monotonic()
            elif time.monotonic() - wanted_at > (_LOADING_GRACE_SECONDS if is_patient else 0):
                raise WorkerFailed("the run is over")
        self._last_used = time.monotonic()
        with self._alive():
            return self._pending.popleft().result()

    @contextmanager
    def _alive(self) -> Iterator[None]:
        try:
            yield
        except BrokenExecutor:
            self.stop()
            raise WorkerDied("a worker process died") from None


workers: defaultdict[int, Worker] = defaultdict(Worker)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=workers.clear)
