"""Recorded runs, few enough at a time that their rows take only some megabytes."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.game.interface import Game
from workbench.spec.model import Spec
from workbench.tools.common.number_format import format_setting
from workbench.tools.curves.histograms import Integers
from workbench.tools.curves.steps import MOST_STEPS, TICKS_A_UNIT, fill_ticks

# Both chosen.
_FIRST_BLOCK = 32
_BLOCK_VALUES = 1 << 21


class Scratch(threading.local):
    """Arrays that each thread uses again and again. To get fresh memory from the system costs more than to fill it."""

    def empty(self, name: str, size: int, kind: type) -> NDArray[Any]:
        if len(vars(self).get(name, ())) <= size:
            vars(self)[name] = np.empty(size + size // 4 + 1, kind)
        return vars(self)[name][:size]  # type: ignore[no-any-return]


@dataclass(frozen=True)
class Block:
    """Some runs' rows. The first columns of `values` are the fields. `stopped` marks the runs that the bot gave up."""

    seeds: Integers
    starts: Integers
    values: NDArray[Any]
    stopped: NDArray[np.bool_]
    clock: Integers | None
    """In ticks, which are all multiples of `unit`."""
    unit: int
    scratch: Scratch


@dataclass(frozen=True)
class Followed:
    """The fields to follow, the clock, and the field that says whether the game ended, if it has one."""

    fields: tuple[str, ...]
    by: str | None
    finished: str | None = None

    @property
    def recorded(self) -> list[str]:
        return list(dict.fromkeys(filter(None, [*self.fields, self.by, self.finished])))

    @property
    def axis(self) -> str:
        return self.by or "move"

    @property
    def meaning(self) -> str:
        return f"A step shows each run as it last stood before {self.by} passed that value."

    def step_of(self, ticks: Any) -> Any:
        if self.by is None:
            return ticks
        return ticks / TICKS_A_UNIT if np.any(ticks % TICKS_A_UNIT) else ticks // TICKS_A_UNIT

    def at(self, step: float) -> str:
        """Such as "move 12" or "day 30"."""
        return f"{self.axis} {f'{step:,.0f}' if step % 1 == 0 else format_setting(float(step))}"


class Blocks:
    """For one spec and bot. Each thread keeps its recorder from slice to slice, with all that it has worked out."""

    def __init__(self, columns: Followed) -> None:
        self.columns, self._per_thread, self._size = columns, threading.local(), _FIRST_BLOCK
        self._scratch = Scratch()

    def __reduce__(self) -> tuple[Any, ...]:
        return Blocks, (self.columns,)

    def __call__(
        self, game: Game[Any, Any], spec: Spec, bot: str, seeds: Integers, unit: int | None = None
    ) -> Iterator[Block]:
        """`unit` is the ticks between the clock's steps, if each of those is to be read."""
        by, finished, names = self.columns.by, self.columns.finished, self.columns.recorded
        if not hasattr(self._per_thread, "record"):
            self._per_thread.record = game.recorder(spec, bot, names)
        while len(some := seeds[: self._size]):
            starts, values = self._per_thread.record(some)
            ends = starts[1:] - 1
            stopped = values[ends, names.index(finished)] == 0 if finished else np.zeros(len(some), bool)
            clock, fitting = None, 1 if unit is None else unit
            if by:
                clock = self._scratch.empty("ticks", len(values), np.int64)
                fitting = fill_ticks(by, some, starts, values[:, names.index(by)], clock, fitting)
            yield Block(some, starts, values, stopped, clock, fitting, self._scratch)
            seeds, rows = seeds[len(some) :], len(values) / len(some)
            if clock is not None and unit:  # a clock that jumps passes more steps than the run has rows
                rows = max(rows, min(np.mean(clock[ends] - clock[starts[:-1]]) / unit, MOST_STEPS))
            self._size = max(1, min(int(_BLOCK_VALUES / rows / len(names)), 16 * max(len(some), self._size // 16)))
