"""Runs that were played already, so that a comparison and its report play none of them twice."""

import hashlib
import io
import platform
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np

from workbench.base.store import Store
from workbench.game.bot import given_with
from workbench.game.interface import Game, game_of
from workbench.game.metrics import Columns
from workbench.run import Job, Workers, run_jobs
from workbench.spec.model import Spec
from workbench.spec.subclasses import parts_of

# All chosen.
MOST_ROWS, MOST_FILES = 20_000, 60
WORTH_A_FILE_SECONDS = 0.1

_PACKAGE = Path(__file__).parents[2]
_ACTIVE: ContextVar["KeptRuns | None"] = ContextVar("kept runs", default=None)


@dataclass
class _Rows:
    """Those of one spec and bot. `seconds` is about how long this process spent on playing them."""

    columns: Columns = field(default_factory=dict)
    places: dict[int, int] = field(default_factory=dict)
    seconds: float = 0

    def add(self, columns: Columns) -> None:
        held = len(self.columns.get("seed", ()))
        if more := {name: column[: MOST_ROWS - held] for name, column in columns.items() if held < MOST_ROWS}:
            self.columns = {name: np.append(self.columns.get(name, new[:0]), new) for name, new in more.items()}
            self.places.update((seed, row) for row, seed in enumerate(more["seed"].tolist(), start=held))

    def fill(self, job: Job) -> int:
        """Copy in its first rows, as far as they are known. Returns how many."""
        known = [self.places[seed] for seed in takewhile(self.places.__contains__, job.seeds)]
        for name, column in job.columns.items() if known else ():
            column[: len(known)] = self.columns[name][known]
        return len(known)


class KeptRuns:
    """With a `folder`, the runs of shipped games outlive the process. An own game may read files, so its runs do not.

    Give one only in a new process, where the code that runs is surely the code on disk.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self._store = Store(folder, MOST_FILES) if folder else None
        self._rows: dict[tuple[Game[Any, Any], str, str], _Rows] = {}

    def rows(self, spec: Spec, bot: str) -> _Rows:
        if given_with(bot):  # two functions may have one name
            return _Rows()
        if (key := (game_of(spec), _as_played(spec), bot)) not in self._rows:
            self._rows[key] = rows = _Rows()
            if (store := self._store_for(key[0])) and (content := store.get(self._key(*key[1:]))):
                with np.load(io.BytesIO(content)) as saved:
                    rows.add({name: saved[name] for name in ("seed", *key[0].metrics(spec))})
        return self._rows[key]

    def offer(self, spec: Spec, bot: str, columns: Columns) -> None:
        """Runs that may have been played before the keeping began."""
        if not (rows := self.rows(spec, bot)).places:
            rows.add(columns)

    def save(self) -> None:
        for (game, spec, bot), rows in self._rows.items():
            if rows.seconds >= WORTH_A_FILE_SECONDS and (store := self._store_for(game)):
                np.savez(content := io.BytesIO(), allow_pickle=False, **rows.columns)
                store.put(self._key(spec, bot), content.getvalue())

    def _store_for(self, game: Game[Any, Any]) -> Store | None:
        return self._store if game.is_shipped else None

    def _key(self, spec: str, bot: str) -> str:
        return f"{self._code} {spec} {bot}"

    @cached_property
    def _code(self) -> str:
        """Every source file of ours, and what else could move a float's last bit."""
        import numba
        import scipy

        libraries = [module.__version__ for module in (np, numba, scipy)]
        digest = hashlib.sha256(repr([libraries, sys.version, platform.uname()[:5]]).encode())
        for source in sorted(_PACKAGE.rglob("*.py")):
            digest.update(source.read_bytes())
        return digest.hexdigest()


def _as_played(spec: Spec) -> str:
    """`spec.hash` will not do: it leaves out the id and the order of a dict's keys, and rules can read both."""
    subclassed = [(part.path, id(type(part.value)), part.value.model_dump_json()) for part in parts_of(spec)]
    return spec.model_dump_json(exclude={"targets", "origins"}) + "".join(map(str, subclassed))


@contextmanager
def keeping_runs(folder: Path | None = None) -> Iterator[KeptRuns]:
    """Inside it, `run_or_recall` keeps what it plays. Within another such block, it shares that one's runs."""
    if kept := _ACTIVE.get():
        yield kept
        return
    token = _ACTIVE.set(kept := KeptRuns(folder))
    try:
        yield kept
    finally:
        _ACTIVE.reset(token)
        kept.save()


def run_or_recall(jobs: Iterable[Job], total: int, workers: Workers, report: Callable[[int], None]) -> Iterator[Job]:
    """As `run_jobs`."""
    if not (kept := _ACTIVE.get()):
        yield from run_jobs(jobs, total, workers, report)
        return
    waiting: deque[tuple[Job, _Rows, int]] = deque()

    def unknown_parts() -> Iterator[Job]:
        for job in jobs:
            rows = kept.rows(job.spec, job.bot)
            job.finished = known = rows.fill(job)
            waiting.append((job, rows, known))
            report(known)
            if known < len(job.seeds):
                yield Job(job.spec, job.bot, job.seeds[known:]) if known else job

    started = time.monotonic()
    for part in run_jobs(unknown_parts(), total, workers, report):
        job, rows, known = waiting.popleft()
        while known == len(job.seeds):
            yield job
            job, rows, known = waiting.popleft()
        for name, column in part.columns.items() if known else ():
            job.columns[name][known:] = column
        job.finished = len(job.seeds)
        rows.add(part.columns)
        rows.seconds += time.monotonic() - started
        yield job
        started = time.monotonic()
    yield from (job for job, *_ in waiting)
