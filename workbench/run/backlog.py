"""Slices that wait for whoever is free, and the threads that take them."""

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
"""How long a slice may go on once its run is over. Most end by themselves, which is safer and keeps a worker alive."""


@dataclass(eq=False)
class Slice:
    task: Task
    start: int
    stop: int
    do: Callable[[], Any]
    stays_here: bool = False
    future: "Future[tuple[Any, float]]" = field(default_factory=Future)

    def __post_init__(self) -> None:
        self.future.set_running_or_notify_cancel()  # it is dropped by closing the backlog, and never cancelled


class Backlog:
    def __init__(self, most_threads: int) -> None:
        self.is_open = True
        self._most_threads, self._threads = most_threads, list[threading.Thread]()
        self._slices: deque[Slice] = deque()
        self._changed = threading.Condition()
        self._leaves_all_to_others = False

    def add(self, piece: Slice) -> None:
        with self._changed:
            (self._slices.appendleft if piece.stays_here else self._slices.append)(piece)
            self._changed.notify_all()
            if self.is_open and len(self._threads) < self._most_threads:
                # A daemon, because a loop in compiled code cannot be stopped and must not keep Python from exiting.
                self._threads.append(threading.Thread(target=self._play, name="workbench", daemon=True))
                self._threads[-1].start()

    def leave_to_others(self, leave: bool) -> None:
        with self._changed:
            self._leaves_all_to_others = leave
            self._changed.notify_all()

    def upcoming(self, wait: bool) -> Slice | None:
        """The next slice, if it may go elsewhere. One who waits gets None only when the run is over."""
        with self._changed:
            while self.is_open:
                if self._slices and not self._slices[0].stays_here:
                    return self._slices[0]
                if not wait:
                    break
                self._changed.wait()
            return None

    def claim(self, piece: Slice) -> bool:
        """Take the upcoming slice, unless another has."""
        with self._changed:
            if is_free := piece in self._slices:
                self._slices.remove(piece)
            return is_free

    def _take(self) -> Slice | None:
        with self._changed:
            while self.is_open:
                if self._slices and (self._slices[0].stays_here or not self._leaves_all_to_others):
                    piece = self._slices.popleft()
                    if piece.stays_here:
                        self._changed.notify_all()
                    return piece
                self._changed.wait()
            return None

    def _play(self) -> None:
        with suppress(Stop):
            while piece := self._take():
                try:
                    piece.future.set_result(timed(piece.do))
                except Stop:
                    return
                except BaseException as error:
                    piece.future.set_exception(error)

    def close(self) -> None:
        with self._changed:
            self.is_open = False
            self._changed.notify_all()
        if any(thread.is_alive() for thread in self._threads):
            # Not waited for, since a kernel cannot be interrupted.
            threading.Thread(target=stop_after, args=(self._threads, GRACE_SECONDS), name="workbench-stop").start()
