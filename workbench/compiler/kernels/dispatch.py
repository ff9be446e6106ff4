"""Numba's dispatcher, made to use our cache, and to compile again when anything that a kernel uses has changed."""

import secrets
import sys
from collections.abc import Callable
from types import CodeType
from typing import Any
from weakref import WeakKeyDictionary

from numba.core.compiler import Compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.core.types.misc import unliteral
from numba.core.typing.templates import builtin_registry

from workbench.compiler.kernels.kernel_cache import KernelCache
from workbench.compiler.kernels.kernel_uses import KernelUses, kernels_in
from workbench.compiler.kernels.notices import compilation


class _UniquelyNamed(Compiler):  # type: ignore[misc]
    """Numba names machine code by a count from 1.

    Two versions of a kernel, cached by two processes, would share a name, and a process that loaded both would run the
    first for each.
    """

    def define_pipelines(self) -> Any:
        identity = self.state.func_id
        identity.unique_id = secrets.randbits(56)
        identity.unique_name = f"{identity.func_qualname}${identity.unique_id}"
        return super().define_pipelines()


def kernel_class(function: Callable[..., Any]) -> "type[Kernel]":
    if str(function.__module__).startswith("workbench."):
        return Kernel
    autoreload = sys.modules.get("IPython.extensions.autoreload")
    if autoreload and _AUTORELOAD_RULE not in autoreload.UPDATE_RULES:
        autoreload.UPDATE_RULES.append(_AUTORELOAD_RULE)
    return WatchedKernel


class Kernel(CPUDispatcher):  # type: ignore[misc]
    def __init__(self, py_func: Callable[..., Any], *arguments: Any, **options: Any) -> None:
        self._uses: dict[Any, KernelUses] = {}
        """Of this kernel, and of each that it has been passed as an argument."""
        self._start(py_func, *arguments, **options)

    def _start(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options, pipeline_class=_UniquelyNamed)
        compile_anew = self._compiler.compile  # called only when the cache has nothing

        def compile_aloud(*signature: Any) -> Any:
            with compilation(self._cache.notice()):
                return compile_anew(*signature)

        self._compiler.compile = compile_aloud

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Numba would compile a function again for each constant that a kernel passes to it."""
        self._catch_up()  # its defaults are about to be read
        plain = {name: unliteral(kind) for name, kind in kws.items()}
        return super().get_call_template(tuple(map(unliteral, args)), plain)

    def compile(self, signature: Any) -> Any:
        with global_compiler_lock:
            self._catch_up(*kernels_in(signature))
            return super().compile(signature)

    def _is_behind(self) -> bool:
        return any(map(KernelUses.may_have_changed, self._uses.values()))

    def _catch_up(self, *arguments: Any) -> None:
        """Forget what was compiled from other code or values than the present ones."""
        with global_compiler_lock:
            kernels = {self, *self._uses, *arguments}
            if len(kernels) == len(self._uses) and not self._is_behind():
                return
            now = {kernel: KernelUses(kernel) for kernel in kernels}
            if any(uses.key != now[kernel].key for kernel, uses in self._uses.items()):
                # The old machine code stays in memory, since another thread may be running it.
                self._clear()
                self.typingctx._remove_global(self)
                self._start(self.py_func, self.locals, self.targetoptions)
            for uses in now.values():
                _catch_up_with_numbas(uses.compiled_by_numba)
            self._cache = KernelCache(self.py_func, now[self])
            self._uses = now


class WatchedKernel(Kernel):
    """A designer's. Like plain Python, each call sees the present helpers and globals."""

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        if self._is_behind():
            self._catch_up()
        return super().__call__(*arguments, **named)

    def _reduce_states(self) -> dict[str, Any]:
        """A worker keeps the kernel that it was first sent under each id."""
        states = super()._reduce_states()
        return {**states, "uuid": f"{states['uuid']}-{KernelUses(self).key}"}

    # IPython's autoreload edits a function by setting these.
    @property
    def __code__(self) -> Any:
        return self.py_func.__code__

    @__code__.setter
    def __code__(self, code: CodeType) -> None:
        self.py_func.__code__ = code

    @property
    def __defaults__(self) -> Any:
        return self.py_func.__defaults__

    @__defaults__.setter
    def __defaults__(self, defaults: Any) -> None:
        self.py_func.__defaults__ = defaults


def _take_code(old: WatchedKernel, new: WatchedKernel) -> None:
    sys.modules["IPython.extensions.autoreload"].update_function(old.py_func, new.py_func)


_AUTORELOAD_RULE = (lambda old, new: isinstance(old, WatchedKernel) and isinstance(new, WatchedKernel), _take_code)

_keys_compiled: WeakKeyDictionary[Any, str] = WeakKeyDictionary()


def _catch_up_with_numbas(functions: list[Any]) -> None:
    """The same for a designer's helpers that are made with `njit` or `register_jitable`."""
    keys = {function: KernelUses(function).key for function in functions}
    behind = [function for function, key in keys.items() if _keys_compiled.get(function) != key]
    for function in behind:
        if isinstance(function, CPUDispatcher) and function._can_compile:
            function._cache.flush()
            function._reset_overloads()
        for value, kind in builtin_registry.globals:
            for template in getattr(kind, "templates", ()) if value is function else ():
                getattr(template, "_impl_cache", {}).clear()
    for function in reversed(behind):
        if isinstance(function, CPUDispatcher) and not function._can_compile:  # it was given its signatures
            function.recompile()
    _keys_compiled.update(keys)
