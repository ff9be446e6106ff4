"""Slices on this machine. Compiled runs share threads. Plain Python has one thread, and a crew if it lasts."""

from functools import partial
from typing import Any

from workbench.run.backlog import Backlog, Slice
from workbench.run.crew import Crew
from workbench.run.tasks import Task


class Machine:
    slice_seconds = 0.05
    slice_rows = 131_072

    def __init__(self, size: int) -> None:
        self.size = size
        self._threads, self._crew = Backlog(size), Crew(size)

    def submit(self, task: Task, start: int, stop: int) -> Any:
        if start == 0:
            self._do = task.in_this_process()
            self._add = self._threads.add if task.suits_threads() else self._crew.add
        self._add(piece := Slice(task, start, stop, partial(self._do, start, stop)))
        return piece.future

    def collect(self, future: Any) -> Any:
        return future.result()

    def review(self, rows_left: int) -> None:
        self._crew.review(rows_left)

    def close(self) -> None:
        self._threads.close()
        self._crew.close()
