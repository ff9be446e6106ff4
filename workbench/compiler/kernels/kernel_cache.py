"""Compiled kernels in the store: a kind for each kernel and signature, and an entry for each version.

Numba's own cache would not do. It misses a change to a kernel's callees or globals, two processes that save at once
can cross the entries of its index, and a damaged file or a full disk stops the program.
"""

import hashlib
import pickle
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys

from workbench.base.store import Store, can_be_written
from workbench.compiler.kernels.kernel_uses import OUR_EXTENSIONS, KernelUses, kernels_in

KEPT_VERSIONS = 6
"""Chosen. Tests, with their bounds checks, and each other install use a version of their own."""

_OURS = [hashlib.sha256(Path(__file__).with_stem(name).read_bytes()).hexdigest() for name in OUR_EXTENSIONS]
_COMPILER = f"{sys.implementation.cache_tag} {numba.__version__} {np.__version__} {_OURS}"


class KernelCache(NullCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], uses: KernelUses) -> None:
        self._function, self._is_kept = function, uses.is_complete
        self._version = f"{_COMPILER} {numba.config.BOUNDSCHECK} {uses.key}"

    def notice(self) -> str:
        if not self._is_kept:
            return "Compiling the rules..."
        if can_be_written():
            return "Compiling the rules... This takes some seconds, and later runs reuse them."
        return "Compiling the rules... To keep them, set WORKBENCH_CACHE_DIR to a writable folder."

    def load_overload(self, signature: Any, context: Any) -> Any:
        if not (body := self._is_kept and self._store(signature, context.codegen()).get(self._version)):
            return None
        if self._function.__module__.startswith("workbench."):
            # Ours call nothing but numba's allocator. Setting up the whole compiler would take half a second.
            rtsys.initialize(context)
        else:
            context.refresh()
        saved_signature, parts = pickle.loads(body)
        return CompileResult._rebuild(context, *parts) if saved_signature == signature else None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals or compiled.lifted:
            return  # it holds addresses of this process
        if self._is_kept and not kernels_in(signature):  # the version does not cover those
            body = serialize.dumps((signature, compiled._reduce()))
            self._store(signature, compiled.codegen).put(self._version, body)

    def _store(self, signature: Any, codegen: Any) -> Store:
        name = re.sub(r"[^\w.]", "", f"{self._function.__module__}.{self._function.__qualname__}")[-100:]
        target = hashlib.sha256(repr((signature, codegen.magic_tuple())).encode()).hexdigest()[:12]
        return Store(f"{name}-{target}", KEPT_VERSIONS)
