"""Slices on threads of this process. The standard executor would not do: it cannot stop an endless rule."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from workbench.base.threads import Stop, stop_after
from workbench.run.tasks import Task, timed

GRACE_SECONDS = 0.3
"""Chosen. How long a slice may go on once its run is over. Most end by themselves, which is safer."""


@dataclass(eq=False)
class Slice:
    task: Task
    start: int
    stop: int
    play: Callable[[int, int], Any]
    future: "Future[tuple[Any, float]]" = field(default_factory=Future)


class ThreadPool:
    """A slice should take `slice_seconds`, and holds at most `slice_rows`. Both are chosen."""

    slice_seconds, slice_rows = 0.05, 131_072

    def __init__(self, size: int) -> None:
        self._size, self._threads = size, list[threading.Thread]()
        self._queue: deque[Slice] = deque()
        self._changed, self._is_open = threading.Condition(), True

    def submit(self, task: Task, start: int, stop: int) -> "Future[tuple[Any, float]]":
        """The future gives the slice's result, and the seconds that it took."""
        if start == 0:
            self._play = task.in_this_process()
        piece = Slice(task, start, stop, self._play)
        piece.future.set_running_or_notify_cancel()  # it is dropped by closing the pool, and never cancelled
        with self._changed:
            self._queue.append(piece)
            self._changed.notify_all()
        if len(self._threads) < self._size:
            # A daemon, because a loop in compiled code cannot be stopped and must not keep Python from exiting.
            self._threads.append(threading.Thread(target=self._play_all, name="workbench", daemon=True))
            self._threads[-1].start()
        return piece.future

    def _play_all(self) -> None:
        with suppress(Stop):
            while piece := self._take():
                try:
                    self._finish(piece, *timed(piece.play, piece.start, piece.stop))
                except Stop:
                    return
                except BaseException as error:
                    piece.future.set_exception(error)

    def _take(self) -> Slice | None:
        with self._changed:
            self._changed.wait_for(lambda: not self._is_open or self._can_take())
            return self._queue.popleft() if self._is_open else None

    def _can_take(self) -> bool:
        return bool(self._queue)

    def _finish(self, piece: Slice, part: Any, seconds: float) -> None:
        piece.future.set_result((part, seconds))

    def close(self) -> None:
        with self._changed:
            self._is_open = False
            self._changed.notify_all()
        if any(thread.is_alive() for thread in self._threads):
            # Not waited for, since a kernel cannot be interrupted.
            threading.Thread(target=stop_after, args=(self._threads, GRACE_SECONDS), name="workbench-stop").start()
