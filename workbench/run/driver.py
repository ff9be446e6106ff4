"""Cuts work into short slices, hands them to a pool, and gives back their results in order."""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from itertools import chain, islice
from numbers import Integral
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, Union

from workbench.base.errors import SpecError, brief
from workbench.game.external import BatchFailed, PlayedElsewhere
from workbench.run.cluster import Cluster, check_running
from workbench.run.crew import forget_why
from workbench.run.machine import Machine
from workbench.run.tasks import Job, Part, Task, Work
from workbench.spec.model import Spec
from workbench.spec.seeds import Seeds

if TYPE_CHECKING:
    from distributed import Client

Workers = Union[int, "Client", None]
"""A number of cores or a Dask client. None means the active client if there is one, or else every core."""

_POLL_SECONDS = 0.1
_MAX_CORES = 1024

_Task = TypeVar("_Task", bound=Task)


class _Pool(Protocol):
    """Where slices run. A slice should take `slice_seconds`, and holds at most `slice_rows`."""

    size: int
    slice_seconds: float
    slice_rows: int

    def submit(self, task: Task, start: int, stop: int) -> Any: ...

    def collect(self, future: Any) -> tuple[Any, float]:
        """A finished slice's result, and the seconds that it took."""

    def review(self, rows_left: int) -> None:
        """Called often while the run lasts."""

    def close(self) -> None: ...


def check_workers(workers: Workers) -> "int | Client":
    # Anyone who has a client has imported distributed, so we never need to.
    distributed = sys.modules.get("distributed")
    if workers is None and distributed:
        with suppress(ValueError):  # there is none
            workers = distributed.Client.current()
    if workers is None:
        return _every_core()
    if distributed and isinstance(workers, distributed.Client):
        check_running(workers)
        return workers
    if isinstance(workers, Integral) and not isinstance(workers, bool) and 1 <= int(workers) <= _MAX_CORES:
        return int(workers)
    raise SpecError(f"workers: must be 1 to {_MAX_CORES} cores or a Dask client, not {brief(workers)}")


def _every_core() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_jobs(
    jobs: Iterable[Job], total: int, workers: Workers, report: Callable[[int], None] = lambda rows: None
) -> Iterator[Job]:
    """Yield each job once it is finished, in order, holding only a few at a time.

    `total` is about how many rows there will be. `report` hears of new rows at least ten times a
    second, and may raise to stop the run.
    """
    with closing(_slices(jobs, total, workers, report)) as slices:
        for job, start, stop, columns in slices:
            for name, column in (columns or {}).items():
                job.columns[name][start:stop] = column
            job.finished = stop
            if stop == len(job.seeds):
                yield job


def run_slices(
    spec: Spec,
    bot: str,
    seeds: Seeds,
    work: Work[Part],
    workers: Workers,
    report: Callable[[int], None] = lambda rows: None,
    *,
    most_rows: int | None = None,
    compiled: bool | None = None,
) -> Iterator[Part]:
    """Yield what `work` makes of each slice of the seeds, in their order, holding only a few at a time.

    Where the slices are cut follows the clock, so the whole must not depend on it. None has over `most_rows` seeds.
    `compiled=False` says that the work is plain Python even where the game's runs are not.
    """
    task = Task(spec, bot, seeds, work, compiled)
    with closing(_slices([task], len(seeds), workers, report, most_rows)) as slices:
        for *_, part in slices:
            yield part


def _slices(
    tasks: Iterable[_Task], total: int, workers: Workers, report: Callable[[int], None], most_rows: int | None = None
) -> Generator[tuple[_Task, int, int, Any], None, None]:
    workers, tasks = check_workers(workers), iter(tasks)
    first = list(islice(tasks, 1))
    is_elsewhere = any(isinstance(task.game, PlayedElsewhere) for task in first)
    if is_elsewhere and not isinstance(workers, int):  # the program is on this machine
        workers = _every_core()
    pool: _Pool = Machine(workers) if isinstance(workers, int) else Cluster(workers)
    sizes = _SliceSizes(pool, total, min(pool.slice_rows, most_rows or pool.slice_rows))
    pending: deque[tuple[Any, _Task, int, int]] = deque()
    rows_left = total

    def collect_oldest() -> Iterator[tuple[_Task, int, int, Any]]:
        nonlocal rows_left
        future, task, start, stop = pending[0]
        done = threading.Event()
        future.add_done_callback(lambda _: done.set())
        pool.review(rows_left)
        while not done.wait(_POLL_SECONDS):
            pool.review(rows_left)
            report(0)
        try:
            part, seconds = pool.collect(future)
        except BatchFailed as error:
            if isinstance(task, Job):
                task.finished = start + error.finished
            raise
        pending.popleft()
        rows_left -= stop - start
        sizes.learn(task, stop - start, seconds)
        yield task, start, stop, part
        report(stop - start)

    try:
        for task in chain(first, tasks):
            forget_why(task)
            start = 0
            while start < len(task.seeds):
                stop = min(start + sizes.rows(task), len(task.seeds))
                pending.append((pool.submit(task, start, stop), task, start, stop))
                start = stop
                # A slice that waits its turn was sized too early, which matters when each costs a program's start.
                while len(pending) >= (1 if is_elsewhere else 3) * pool.size:
                    yield from collect_oldest()
        while pending:
            yield from collect_oldest()
    finally:
        pool.close()
        for future, *_ in pending:
            with suppress(Exception):  # a closed client cannot cancel, and its error would hide the cause
                future.cancel()


class _SliceSizes:
    """Each bot starts with one seed a slice, and goes on at the speed that it shows."""

    def __init__(self, pool: _Pool, total: int, most_rows: int) -> None:
        self._seconds, self._most_rows = pool.slice_seconds, most_rows
        self._share = -(-total // pool.size)
        self._rows: dict[str, int] = {}

    def rows(self, task: Task) -> int:
        if isinstance(task.game, PlayedElsewhere):
            return max(1, min(task.game.seeds_a_batch(task.bot), self._share, self._most_rows))
        return self._rows.get(task.bot, 1)

    def learn(self, task: Task, rows: int, seconds: float) -> None:
        # A short tail says little about speed, so it never shrinks a slice that was quick enough.
        fitting = int(rows * self._seconds / max(seconds, 1e-6))
        allowed = max(16 * rows, self._rows.get(task.bot, 1))
        self._rows[task.bot] = max(1, min(fitting, allowed, self._share // 2, self._most_rows))
