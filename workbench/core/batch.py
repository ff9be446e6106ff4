"""The batch driver: cuts jobs into short slices and runs them on threads or a cluster.

A row depends on its seed alone, so the slicing, which follows the clock, never shows in the rows.
"""

import os
import sys
import threading
import time
from asyncio import CancelledError
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from numbers import Integral
from typing import TYPE_CHECKING, Any, Protocol, Union

import numpy as np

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


class Job:
    """One spec and bot over some seeds. The first `finished` rows of `columns` are filled."""

    def __init__(self, spec: Spec, bot: str, seeds: Seeds) -> None:
        self.spec, self.bot, self.seeds = spec, bot, seeds
        self.game = game_of(spec)
        self.columns = empty_columns(self.game, spec, len(seeds))
        self.finished = 0
        self.parcel: Parcel | None = None

    def rows(self, start: int, stop: int) -> Columns:
        return {name: column[start:stop] for name, column in self.columns.items()}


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

    def submit(self, job: Job, start: int, stop: int) -> Any: ...

    def collect(self, future: Any, job: Job, start: int, stop: int) -> float:
        """Put a finished slice's rows in its job, and return the seconds that it took."""

    def close(self) -> None: ...


def _run_slice(runner: Runner, seeds: Seeds, columns: Columns) -> float:
    started = time.perf_counter()
    columns["seed"][:] = seed_array(seeds)
    runner(columns)
    return time.perf_counter() - started


class _Threads:
    slice_seconds = 0.05
    slice_rows = 32_768

    def __init__(self, size: int) -> None:
        self.size = size
        self._executor = ThreadPoolExecutor(size, thread_name_prefix="workbench")

    def submit(self, job: Job, start: int, stop: int) -> Any:
        if start == 0:
            self._runner = job.game.runner(job.spec, job.bot)
        return self._executor.submit(_run_slice, self._runner, job.seeds[start:stop], job.rows(start, stop))

    def collect(self, future: Any, job: Job, start: int, stop: int) -> float:
        return float(future.result())

    def close(self) -> None:
        # A kernel cannot be interrupted, so don't wait for the slices that are under way.
        self._executor.shutdown(wait=False)


def _run_remotely(parcel: Parcel, bot: str, seeds: Seeds) -> tuple[Columns, float]:
    game, spec = parcel.open()
    columns = empty_columns(game, spec, len(seeds))
    return columns, _run_slice(game.runner(spec, bot), seeds, columns)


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

    def submit(self, job: Job, start: int, stop: int) -> Any:
        if start == 0:
            job.parcel = Parcel(job.game, job.spec)
        with self._connected():
            return self._client.submit(_run_remotely, job.parcel, job.bot, job.seeds[start:stop], pure=False)

    def collect(self, future: Any, job: Job, start: int, stop: int) -> float:
        with self._connected():
            columns, seconds = future.result()
        for name, column in columns.items():
            job.columns[name][start:stop] = column
        return float(seconds)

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
    workers = check_workers(workers)
    pool: _Pool = _Threads(workers) if isinstance(workers, int) else _Cluster(workers)
    most_rows = max(1, min(pool.slice_rows, total // (2 * pool.size)))
    slice_rows: dict[str, int] = {}
    pending: deque[tuple[Any, Job, int, int]] = deque()

    def collect_oldest() -> Iterator[Job]:
        future, job, start, stop = pending[0]
        done = threading.Event()
        future.add_done_callback(lambda _: done.set())
        while not done.wait(_POLL_SECONDS):
            report(0)
        seconds = pool.collect(future, job, start, stop)
        pending.popleft()
        job.finished = stop
        # A short tail says little about speed, so it never shrinks a slice that was quick enough.
        fitting = int((stop - start) * pool.slice_seconds / max(seconds, 1e-6))
        allowed = max(16 * (stop - start), slice_rows.get(job.bot, 1))
        slice_rows[job.bot] = max(1, min(fitting, allowed, most_rows))
        report(stop - start)
        if stop == len(job.seeds):
            yield job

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
