"""Cuts work into short slices, hands them to a pool, and gives back their results in order."""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import chain, islice
from numbers import Integral
from typing import TYPE_CHECKING, Any, TypeVar, Union

from workbench.base.errors import SpecError, brief
from workbench.game.external import BatchFailed
from workbench.run.cluster_pool import ClusterPool, check_running
from workbench.run.process_pool import ProcessPool, forget_why
from workbench.run.tasks import Job, Part, Task, Work
from workbench.run.thread_pool import ThreadPool
from workbench.spec.model import Spec
from workbench.spec.seeds import Seeds

if TYPE_CHECKING:
    from distributed import Client

Workers = Union[int, "Client", None]
"""A number of cores or a Dask client. None means the active client if there is one, or else every core."""

_POLL_SECONDS = 0.1
_MAX_CORES = 1024

_Pool = ThreadPool | ClusterPool
_Task = TypeVar("_Task", bound=Task)


def check_workers(workers: Workers) -> "int | Client":
    # Anyone who has a client has imported distributed, so we never need to.
    distributed = sys.modules.get("distributed")
    if workers is None and distributed:
        with suppress(ValueError):  # there is none
            workers = distributed.Client.current()
    if workers is None:
        return every_core()
    if distributed and isinstance(workers, distributed.Client):
        check_running(workers)
        return workers
    if isinstance(workers, Integral) and not isinstance(workers, bool) and 1 <= int(workers) <= _MAX_CORES:
        return int(workers)
    raise SpecError(f"workers: must be 1 to {_MAX_CORES} cores or a Dask client, not {brief(workers)}")


def every_core() -> int:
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
    is_external = any(task.game.is_external for task in first)
    if is_external and not isinstance(workers, int):  # the program is on this machine
        workers = every_core()
    pending: deque[tuple[Any, _Pool, _Task, int, int]] = deque()
    rows_left = total

    def collect_oldest() -> Iterator[tuple[_Task, int, int, Any]]:
        nonlocal rows_left
        future, pool, task, start, stop = pending[0]
        done = threading.Event()
        future.add_done_callback(lambda _: done.set())
        while True:
            if isinstance(pool, ProcessPool):
                pool.adapt(rows_left)
            if done.wait(_POLL_SECONDS):
                break
            report(0)
        try:
            part, seconds = future.result()
        except BatchFailed as error:
            if isinstance(task, Job):
                task.finished = start + error.finished
            raise
        pending.popleft()
        rows_left -= stop - start
        sizes.learn(task, stop - start, seconds / pool.slice_seconds)
        yield task, start, stop, part
        report(stop - start)

    try:
        with _pools(workers) as (cores, pool_for):
            sizes = _SliceSizes(-(-total // cores))
            for task in chain(first, tasks):
                forget_why(task)
                start, pool = 0, pool_for(task)
                while start < len(task.seeds):
                    rows = min(sizes.rows(task), pool.slice_rows, most_rows or pool.slice_rows)
                    stop = min(start + rows, len(task.seeds))
                    pending.append((pool.submit(task, start, stop), pool, task, start, stop))
                    start = stop
                    # A slice that waits its turn was sized too early, which matters when each costs a program's start.
                    while len(pending) >= (1 if is_external else 3) * cores:
                        yield from collect_oldest()
            while pending:
                yield from collect_oldest()
    finally:
        for future, *_ in pending:
            with suppress(Exception):  # a closed client cannot cancel, and its error would hide the cause
                future.cancel()


@contextmanager
def _pools(workers: "int | Client") -> Iterator[tuple[int, Callable[[Task], _Pool]]]:
    """How many cores there are, and which pool takes a task."""
    if isinstance(workers, int):
        with closing(ThreadPool(workers)) as threads, closing(ProcessPool(workers)) as processes:
            yield workers, lambda task: threads if task.suits_threads() else processes
        return
    from asyncio import CancelledError

    cluster = ClusterPool(workers)
    try:
        yield max(1, sum(workers.nthreads().values())), lambda _: cluster
    except (Exception, CancelledError):  # Dask raises many kinds once its client is closed
        check_running(workers)
        raise


class _SliceSizes:
    """Each bot starts with one seed a slice, and goes on at the speed that it shows. `share` is one core's rows."""

    def __init__(self, share: int) -> None:
        self._share, self._rows = share, dict[str, int]()

    def rows(self, task: Task) -> int:
        if task.game.is_external:
            return max(1, min(task.game.seeds_a_batch(task.bot), self._share))
        return self._rows.get(task.bot, 1)

    def learn(self, task: Task, rows: int, fullness: float) -> None:
        """`fullness` is the time that those rows took, over the time that a slice should take."""
        # A short tail says little about speed, so it never shrinks a slice that was quick enough.
        allowed = max(16 * rows, self._rows.get(task.bot, 1))
        self._rows[task.bot] = max(1, min(int(rows / max(fullness, 1e-5)), allowed, self._share // 2))
