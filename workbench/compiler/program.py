"""A Python function, with all that it calls, as machine code that Python can call."""

import ctypes
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from workbench.compiler.assembly import (
    BASE,
    CONTEXT_WORDS,
    END,
    FIRST_OWN_REASON,
    KERNELS,
    MEMO,
    NO_MEMORY,
    OVERFLOW,
    REASON,
    SPEC,
    TOP,
)
from workbench.compiler.function import Caller
from workbench.compiler.kernels.notices import compilation
from workbench.compiler.kinds import Kind, TupleOf, constant
from workbench.compiler.machine_code import engine_for
from workbench.compiler.operations.numbers import as_whole
from workbench.compiler.refusals import CannotCompile, DeadEnd, Loop
from workbench.compiler.unit import Unit

_MOST_PASSES = 40
_SPARE_WORDS = 4_000_000  # for the rules' own lists; only the pages that they touch are ever used
_KEPT_WORDS = _SPARE_WORDS + 500_000
_threads = threading.local()
_REASONS = {OVERFLOW: "a whole number grew too large for 64 bits", NO_MEMORY: "the rules made very long lists"}
_ENTRY = ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_void_p, ctypes.c_void_p)
_COMPILING = threading.RLock()


class Stopped(Exception):
    """The machine code met something that it leaves to Python: an error, or a `reason` that only Python can handle."""

    def __init__(self, reason: str, endless_loop: Loop | None) -> None:
        self.reason, self._endless_loop = reason, endless_loop

    @property
    def lacks_memory(self) -> bool:
        return self.reason == _REASONS[NO_MEMORY]

    def raise_if_endless(self) -> None:
        """Python would only go round the same loop more slowly."""
        if self._endless_loop:
            raise Endless(self._endless_loop) from None


class Endless(Exception):
    def __str__(self) -> str:
        return f"the loop at {self.args[0]} has gone round over {self.args[0].most:,} times"


class Program:
    """`function` must return a whole number. If it cannot be compiled, `refusal` says why."""

    def __init__(self, function: Callable[..., int], arguments: Sequence[Kind]) -> None:
        self.arguments = TupleOf(tuple(arguments))
        self._unit, self._threads = Unit(), threading.local()
        self._unit.spec = arguments[0] if arguments else None
        self.checked: set[Any] = set()
        """What has been tried beside Python. Whoever finds a difference sets `refusal`."""
        with _COMPILING, compilation("Compiling the rules..."):
            self.refusal = self._settle(function)
            self._kernels = np.array(list(self._unit.kernels), np.int64)
            if self.refusal is None:
                try:
                    self._engine = engine_for(self._unit.text())
                    self._entry = _ENTRY(self._engine.get_function_address("entry"))
                except RuntimeError as error:
                    self.refusal = CannotCompile(f"LLVM refuses it: {str(error).splitlines()[0]}")

    def _settle(self, function: Callable[..., int]) -> CannotCompile | None:
        unit = self._unit
        for _ in range(_MOST_PASSES):
            unit.begin_pass()
            entry = Caller(unit)
            try:
                with suppress(DeadEnd):
                    result = entry.invoke(constant(function), entry.load(self.arguments, "%words").inner())
                    entry.set_word("%words", 0, as_whole(entry, result))
                    entry.do("ret i1 false")
            except CannotCompile as refusal:
                unit.refuse(refusal)
            unit.add(entry.text("zeroext i1 @entry(ptr noalias %context, ptr %words)"))
            unit.end_pass()
            if unit.is_settled or (unit.is_hopeless and unit.refusals):
                return unit.refusals[0] if unit.refusals else None
        return unit.refusals[0] if unit.refusals else CannotCompile("the types of its variables keep changing")

    def is_current(self) -> bool:
        """Whether every function and global is as it was."""
        try:
            return all(is_unchanged() for is_unchanged in self._unit.unchanged.values())
        except Exception:
            return False

    def __call__(self, words: Sequence[int], extra_memory: int = 0) -> int:
        """`words` are the packed arguments. It runs without the GIL."""
        memory, passed = _memory(_SPARE_WORDS + extra_memory), np.array([*words, 0], np.int64)
        context = np.zeros(CONTEXT_WORDS, np.int64)
        context[BASE] = context[TOP] = memory.ctypes.data
        context[END] = context[BASE] + memory.nbytes
        context[KERNELS], context[SPEC] = self._kernels.ctypes.data, passed[0]
        context[MEMO] = self._memos().ctypes.data if self._unit.memo_words else 0
        if self._entry(context.ctypes.data, passed.ctypes.data):
            reason = int(context[REASON])
            cause = self._unit.reasons[reason - FIRST_OWN_REASON] if reason >= FIRST_OWN_REASON else None
            if isinstance(cause, CannotCompile):
                raise Stopped(f"at {cause.place} {str(cause).partition(': ')[0]}", None)
            raise Stopped(_REASONS.get(reason, ""), cause)
        return int(passed[0])

    def _memos(self) -> Any:
        if not hasattr(self._threads, "memos"):
            self._threads.memos = np.zeros(self._unit.memo_words, np.int64)
        return self._threads.memos


def _memory(words: int) -> Any:
    """Each thread keeps a block, since new pages cost more than a short search does. A large one is not kept."""
    if words > _KEPT_WORDS:
        return np.empty(words, np.int64)
    if not hasattr(_threads, "memory"):
        _threads.memory = np.empty(_KEPT_WORDS, np.int64)
    return _threads.memory
