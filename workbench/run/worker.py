"""A worker process, as its parent sees it. Workers are kept between runs, and serve one run at a time."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from workbench.run.backlog import GRACE_SECONDS
from workbench.run.parcel import Parcel
from workbench.run.serving import Unfit as Unfit
from workbench.run.serving import serve

_POLL_SECONDS = 0.1
_LOADING_GRACE_SECONDS = 20
"""A worker that is getting ready when its run ends is worth keeping for the next."""

_workers: dict[int, "Worker"] = {}
_starting = threading.Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_workers.clear)


def worker_at(place: int) -> "Worker":
    return _workers.setdefault(place, Worker())


def are_running(count: int) -> bool:
    return all(place in _workers and _workers[place].is_running() for place in range(count))


class Worker:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: Any = None
        self._connection: Any = None
        self._is_wanted: Callable[[], bool] = bool
        self._rules_met: set[str] = set()
        self._owed = 0

    @property
    def pid(self) -> int:
        return int(self._process.pid)

    def is_running(self) -> bool:
        return bool((process := self._process) and process.is_alive())

    @contextmanager
    def hired(self, is_wanted: Callable[[], bool]) -> Iterator[bool]:
        """Waits while another run has it. One that is left in the middle of something is killed."""
        while not self._lock.acquire(timeout=_POLL_SECONDS):
            if not is_wanted():
                yield False
                return
        self._is_wanted = is_wanted
        try:
            yield is_wanted()
        finally:
            self._is_wanted = bool
            if self._owed:
                self.end()
            self._lock.release()

    def start(self) -> None:
        if self.is_running():
            return
        self.end()
        # Unlike Python's own, loky's processes do not run the parent's script again, so it needs no guard.
        from loky.backend import get_context

        context = get_context("loky")
        with _starting, _deaf_to_interrupts():
            self._connection, theirs = context.Pipe()
            with theirs:
                # A safe path keeps a designer's random.py from replacing the library.
                process = context.Process(target=serve, args=(theirs,), daemon=True, env={"PYTHONSAFEPATH": "1"})
                process.start()
        self._process = process

    def end(self) -> None:
        if self._process:
            from loky.backend.utils import kill_process_tree

            if self._process.is_alive():
                kill_process_tree(self._process)
            self._connection.close()
        self._process, self._owed, self._rules_met = None, 0, set()

    def open(self, parcel: Parcel, is_first: bool) -> None:
        """Give it a game. If what it remembers of earlier runs may be in the way, a new process takes its place."""
        if is_first and not self._has_entered():
            self._begin_again()
        try:
            self._load(parcel)
        except Unfit:
            if not (is_first and self._rules_met - {parcel.rules} and self._is_wanted()):
                raise
            self._begin_again()
            self._load(parcel)

    def _has_entered(self) -> bool:
        self.ask("enter", str(Path.cwd()), sys.path, dict(os.environ), sys.getrecursionlimit())
        return bool(self.reply(is_patient=True))

    def _begin_again(self) -> None:
        self.end()
        self.start()
        self._has_entered()

    def _load(self, parcel: Parcel) -> None:
        self._rules_met.add(parcel.rules)
        self.ask("open", parcel)
        self.reply(is_patient=True)

    def ask(self, method: str, *arguments: Any) -> None:
        """Call a method of `serving.Table`."""
        self._owed += 1
        self._connection.send((method, arguments))

    def reply(self, is_patient: bool = False) -> Any:
        """The answer to the oldest question. What the rules print meanwhile is printed here."""
        wanted_at = time.monotonic()
        while time.monotonic() - wanted_at < (_LOADING_GRACE_SECONDS if is_patient else GRACE_SECONDS):
            try:
                kind, value = self._connection.recv() if self._connection.poll(_POLL_SECONDS) else ("", None)
            except (EOFError, OSError):
                raise Unfit("a worker process died") from None
            if kind in ("done", "failed"):
                self._owed -= 1
                if kind == "failed":
                    raise Unfit(value)
                return value
            if self._is_wanted():
                wanted_at = time.monotonic()
                if kind:
                    getattr(sys, kind).write(value)
        raise Unfit("the run is over")


@contextmanager
def _deaf_to_interrupts() -> Iterator[None]:
    """Jupyter interrupts a kernel's children too, and one that is still starting would print a traceback."""
    if sys.platform == "win32":
        yield
        return
    import multiprocessing.resource_tracker

    from loky.backend import resource_tracker

    # Starting these would undo the block.
    resource_tracker.ensure_running()
    multiprocessing.resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
