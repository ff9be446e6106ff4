"""The batch driver: cuts jobs into short slices and runs them on threads or a cluster.

A row depends on its seed alone, so the slicing, which follows the clock, never shows in the rows.
"""

import os
import sys
import threading
import time
from asyncio import CancelledError
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial
from numbers import Integral
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, Union

import numpy as np
from numpy.typing import NDArray

from workbench.core.errors import SpecError, brief
from workbench.core.game import Columns, Game, Runner, game_of
from workbench.core.parcel import Parcel
from workbench.core.seeds import Seeds, seed_array
from workbench.core.spec.model import Spec

if TYPE_CHECKING:
    from distributed import Client

Workers = Union[int, "Client", None]
"""A number of threads or a Dask client. None means the active client if there is one, or else every core."""

_POLL_SECONDS = 0.1
_MAX_THREADS = 1024
_ALWAYS_FITS = 1_000_000
_FEWER_ROWS = "Play fewer, or use `wb.sweep`, which keeps only totals"


Part = TypeVar("Part")
Work = Callable[[Game[Any, Any], Any, str, NDArray[np.int64]], Part]
"""(game, spec, bot, one slice's seeds) -> anything that can be pickled. Several threads may call it at once."""


class Task:
    """Some work on one spec and bot, over some seeds."""

    def __init__(self, spec: Spec, bot: str, seeds: Seeds, work: Work[Any]) -> None:
        self.spec, self.bot, self.seeds, self.work = spec, bot, seeds, work
        self.game = game_of(spec)
        self.parcel: Parcel | None = None

    def in_this_process(self) -> Callable[[int, int], Any]:
        """A function that does the slice from one row up to another."""
        return lambda start, stop: self.work(self.game, self.spec, self.bot, seed_array(self.seeds[start:stop]))


class Job(Task):
    """A row for each seed. The first `finished` rows of `columns` are filled."""

    def __init__(self, spec: Spec, bot: str, seeds: Seeds) -> None:
        super().__init__(spec, bot, seeds, play_rows)
        self.columns = empty_columns(self.game, spec, len(seeds))
        self.finished = 0

    def in_this_process(self) -> Callable[[int, int], None]:
        """It fills the rows in place, so there is nothing to copy."""
        runner = self.game.runner(self.spec, self.bot)
        return lambda start, stop: _run_slice(runner, self.seeds[start:stop], self.rows(start, stop))

    def rows(self, start: int, stop: int) -> Columns:
        return {name: column[start:stop] for name, column in self.columns.items()}


def play_rows(game: Game[Any, Any], spec: Spec, bot: str, seeds: Seeds) -> Columns:
    columns = empty_columns(game, spec, len(seeds))
    _run_slice(game.runner(spec, bot), seeds, columns)
    return columns


def _run_slice(runner: Runner, seeds: Seeds, columns: Columns) -> None:
    columns["seed"][:] = seed_array(seeds)
    runner(columns)


def empty_columns(game: Game[Any, Any], spec: Spec, rows: int) -> Columns:
    check_room(spec, rows, game=game)
    try:
        return {name: np.empty(rows, dtype) for name, dtype in _dtypes(game, spec).items()}
    except MemoryError:
        raise SpecError(f"seeds: {rows:,} rows do not fit in memory. {_FEWER_ROWS}") from None


def _dtypes(game: Game[Any, Any], spec: Spec) -> dict[str, str]:
    return {"seed": "int64"} | {name: metric.dtype for name, metric in game.metrics(spec).items()}


def check_room(spec: Spec, rows: int, copies: int = 1, *, game: Game[Any, Any] | None = None) -> None:
    """Refuse rows that would fill the memory. The system hands it out anyway, and kills the process later."""
    if rows < _ALWAYS_FITS:
        return
    import psutil

    needed = rows * copies * sum(np.dtype(each).itemsize for each in _dtypes(game or game_of(spec), spec).values())
    if needed > (memory := psutil.virtual_memory().total):
        raise SpecError(
            f"seeds: the rows of {rows:,} seeds need about {needed / 1e9:,.0f} GB, which do not fit in memory: "
            f"this machine has {memory / 1e9:,.0f} GB. {_FEWER_ROWS}"
        )


class _Pool(Protocol):
    """Where slices run. A slice should take `slice_seconds`, and holds at most `slice_rows`."""

    size: int
    slice_seconds: float
    slice_rows: int

    def submit(self, task: Task, start: int, stop: int) -> Any: ...

    def collect(self, future: Any) -> tuple[Any, float]:
        """A finished slice's result, and the seconds that it took."""

    def close(self) -> None: ...


def _timed(work: Callable[[], Part]) -> tuple[Part, float]:
    started = time.perf_counter()
    return work(), time.perf_counter() - started


class _Threads:
    slice_seconds = 0.05
    slice_rows = 32_768

    def __init__(self, size: int) -> None:
        self.size = size
        self._executor = ThreadPoolExecutor(size, thread_name_prefix="workbench")

    def submit(self, task: Task, start: int, stop: int) -> Any:
        if start == 0:
            self._do = task.in_this_process()
        return self._executor.submit(_timed, partial(self._do, start, stop))

    def collect(self, future: Any) -> Any:
        return future.result()

    def close(self) -> None:
        # A kernel cannot be interrupted, so don't wait for the slices that are under way.
        self._executor.shutdown(wait=False)


def _run_remotely(parcel: Parcel, seeds: Seeds) -> tuple[Any, float]:
    game, spec, bot, work = parcel.open()
    return _timed(lambda: work(game, spec, bot, seed_array(seeds)))


class _Cluster:
    """Dask runs a slice again if its worker is lost."""

    slice_seconds = 0.3
    slice_rows = 500_000

    def __init__(self, client: "Client") -> None:
        self._client = client
        with self._connected():
            self.size = max(1, sum(client.nthreads().values()))

    @contextmanager
    def _connected(self) -> Iterator[None]:
        """Dask raises many kinds of error once its client is closed. One from the game itself passes through."""
        try:
            yield
        except (Exception, CancelledError):
            _check_running(self._client)
            raise

    def submit(self, task: Task, start: int, stop: int) -> Any:
        if start == 0:
            task.parcel = Parcel(task.game, task.spec, task.bot, task.work)
        with self._connected():
            return self._client.submit(_run_remotely, task.parcel, task.seeds[start:stop], pure=False)

    def collect(self, future: Any) -> Any:
        with self._connected():
            return future.result()

    def close(self) -> None:
        """The client is the caller's."""


def _check_running(client: "Client") -> None:
    if client.status != "running":
        raise SpecError(
            "workers: the Dask client is closed, or has lost its cluster. Make a new one, or give a number of threads"
        ) from None


def check_workers(workers: Workers) -> "int | Client":
    # Anyone who has a client has imported distributed, so we never need to.
    distributed = sys.modules.get("distributed")
    if workers is None and distributed:
        with suppress(ValueError):  # there is none
            workers = distributed.Client.current()
    if workers is None:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if distributed and isinstance(workers, distributed.Client):
        _check_running(workers)
        return workers
    if isinstance(workers, Integral) and not isinstance(workers, bool) and 1 <= int(workers) <= _MAX_THREADS:
        return int(workers)
    raise SpecError(f"workers: must be 1 to {_MAX_THREADS} threads or a Dask client, not {brief(workers)}")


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
) -> Iterator[Part]:
    """Yield what `work` makes of each slice of the seeds, in their order, holding only a few at a time.

    Where the slices are cut follows the clock, so the whole must not depend on it. None has over `most_rows` seeds.
    """
    with closing(_slices([Task(spec, bot, seeds, work)], len(seeds), workers, report, most_rows)) as slices:
        for *_, part in slices:
            yield part


_Task = TypeVar("_Task", bound=Task)


def _slices(
    jobs: Iterable[_Task], total: int, workers: Workers, report: Callable[[int], None], most_rows: int | None = None
) -> Generator[tuple[_Task, int, int, Any], None, None]:
    workers = check_workers(workers)
    pool: _Pool = _Threads(workers) if isinstance(workers, int) else _Cluster(workers)
    most_rows = max(1, min(pool.slice_rows, most_rows or total, total // (2 * pool.size)))
    slice_rows: dict[str, int] = {}
    pending: deque[tuple[Any, _Task, int, int]] = deque()

    def collect_oldest() -> Iterator[tuple[_Task, int, int, Any]]:
        future, job, start, stop = pending[0]
        done = threading.Event()
        future.add_done_callback(lambda _: done.set())
        while not done.wait(_POLL_SECONDS):
            report(0)
        part, seconds = pool.collect(future)
        pending.popleft()
        # A short tail says little about speed, so it never shrinks a slice that was quick enough.
        fitting = int((stop - start) * pool.slice_seconds / max(seconds, 1e-6))
        allowed = max(16 * (stop - start), slice_rows.get(job.bot, 1))
        slice_rows[job.bot] = max(1, min(fitting, allowed, most_rows))
        yield job, start, stop, part
        report(stop - start)

    try:
        for job in jobs:
            start = 0
            while start < len(job.seeds):
                stop = min(start + slice_rows.get(job.bot, 1), len(job.seeds))
                pending.append((pool.submit(job, start, stop), job, start, stop))
                start = stop
                if len(pending) >= 3 * pool.size:
                    yield from collect_oldest()
        while pending:
            yield from collect_oldest()
    finally:
        for future, *_ in pending:
            with suppress(Exception):  # a closed client cannot cancel, and its error would hide the cause
                future.cancel()
        pool.close()
