"""All that numba freezes into a kernel when it compiles it: its code, its callees, and the values of its globals."""

import sys
from collections.abc import Callable
from functools import partial
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.core.types.containers import BaseTuple
from numba.core.types.functions import Dispatcher

from workbench.inspection.uses import MISSING, Parts, Walk, compiled_from

_VERSIONED = {"numba", "numpy", *sys.stdlib_module_names}
"""The libraries whose versions the cache's key holds."""
OUR_EXTENSIONS = ("jit", "lanes")
_LARGEST_FROZEN_ARRAY = 10**7  # bytes; numba reads a larger one where it lies


class KernelUses(Walk):
    """As they are when this is made. If it `is_complete`, `key` tells this kernel from any other, in any process."""

    def __init__(self, kernel: Any) -> None:
        super().__init__(str(kernel.__module__))
        self.compiled_by_numba: list[Any] = []
        """The designer's functions among them that are no kernels: those of `njit` or `register_jitable`."""
        self._bindings: list[tuple[Callable[[], Any], Any]] = []
        self._arrays: list[tuple[Any, bytes]] = []
        self.key = self.digest(kernel)

    def may_have_changed(self) -> bool:
        """Quick enough for every call."""
        for read, value in self._bindings:
            if read() is not value:
                return True
        return any(array.tobytes() != content for array, content in self._arrays) if self._arrays else False

    def opens(self, module: ModuleType) -> bool:
        return True

    def look_up(self, names: dict[str, Any], name: str) -> Any:
        return self._watched(partial(names.get, name, MISSING))

    def _watched(self, read: Callable[[], Any]) -> Any:
        self._bindings.append((read, value := read()))
        return value

    def parts(self, value: Any) -> Parts:
        function = compiled_from(value)
        if function and type(value).__module__.startswith("workbench."):
            yield function.__module__, tuple(sorted(value.targetoptions.items()))
            yield from self.function_parts(function)
        elif isinstance(plain := function or value, FunctionType) and _is_versioned(plain.__module__):
            yield plain.__module__, plain.__qualname__
        elif function or isinstance(value, FunctionType):
            self.is_complete = False  # numba may hold an older compilation of it, or compile something in its place
            if self.is_own(function or value):
                self.compiled_by_numba.append(value)
                yield from self.function_parts(function or value)
        else:
            if isinstance(value, np.ndarray | np.void):
                self._watch_content(value)
            elif isinstance(value, type | ModuleType) and not _is_known(value, self.is_own(value)):
                self.is_complete = False
            yield from super().parts(value)

    def function_parts(self, function: FunctionType) -> Parts:
        # Loading a kernel imports its module by name. A cell has none.
        names = function.__globals__
        if "__file__" not in names or getattr(sys.modules.get(function.__module__), "__dict__", None) is not names:
            self.is_complete = False
        for name in ("__code__", "__defaults__", "__kwdefaults__"):
            self._watched(partial(getattr, function, name))
        for cell in function.__closure__ or ():
            self._watched(partial(_content, cell))
        return super().function_parts(function)

    def _watch_content(self, array: Any) -> None:
        if array.flags.writeable and array.nbytes <= _LARGEST_FROZEN_ARRAY:
            self._arrays.append((array, array.tobytes()))


def kernels_in(signature: Any) -> list[Any]:
    """Those that are passed as arguments."""
    if isinstance(signature, Dispatcher):
        return [signature.dispatcher]
    inside = signature if isinstance(signature, tuple | BaseTuple) else getattr(signature, "args", ())
    return [kernel for kind in inside for kernel in kernels_in(kind)]


def _is_versioned(module: str | None) -> bool:
    return str(module).removeprefix(f"{__package__}.") in OUR_EXTENSIONS or str(module).partition(".")[0] in _VERSIONED


def _is_known(value: type | ModuleType, is_own: bool) -> bool:
    """The cache names a class, such as a named tuple that a kernel returns, by its module."""
    if isinstance(value, ModuleType):
        return is_own or _is_versioned(value.__name__)
    if not is_own:
        return _is_versioned(value.__module__)
    return type(value).__module__ in ("builtins", "enum") and (
        getattr(sys.modules.get(value.__module__), value.__name__, None) is value
    )


def _content(cell: Any) -> Any:
    try:
        return cell.cell_contents
    except ValueError:
        return MISSING
