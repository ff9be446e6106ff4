"""What there is to run: some work over some seeds, which is usually to fill a row for each."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from workbench.base.errors import SpecError
from workbench.game.interface import Game, game_of
from workbench.game.metrics import Columns, Runner
from workbench.spec.model import Spec
from workbench.spec.seeds import Seeds, seed_array

_ALWAYS_FITS = 1_000_000
_FEWER_ROWS = "Play fewer, or use `wb.sweep`, which keeps only totals"

Part = TypeVar("Part")
Work = Callable[[Game[Any, Any], Any, str, NDArray[np.int64]], Part]
"""(game, spec, bot, one slice's seeds) -> anything that can be pickled. Several threads may call it at once."""


class Task:
    """Some work on one spec and bot, over some seeds."""

    def __init__(self, spec: Spec, bot: str, seeds: Seeds, work: Work[Any], compiled: bool | None = None) -> None:
        self.spec, self.bot, self.seeds, self.work = spec, bot, seeds, work
        self.game, self._compiled = game_of(spec), compiled

    def suits_threads(self) -> bool:
        if self.game.is_external:
            return True
        return self.game.runs_compiled(self.spec, self.bot) if self._compiled is None else self._compiled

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


def timed(work: Callable[..., Part], *arguments: Any) -> tuple[Part, float]:
    started = time.perf_counter()
    return work(*arguments), time.perf_counter() - started
