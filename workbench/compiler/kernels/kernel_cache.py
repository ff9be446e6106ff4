"""Compiled kernels on disk: a folder for each version of a kernel, and a file for each signature.

Numba's own cache would not do. It misses a change to a kernel's callees or globals, two processes that save at once
can cross the entries of its index, and a damaged file or a full disk stops the program.
"""

import hashlib
import os
import pickle
import re
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from platformdirs import user_cache_path

from workbench.base.atomic import drafted, read_if_intact, write_with_checksum
from workbench.base.errors import SpecError
from workbench.base.paths import as_path
from workbench.compiler.kernels.kernel_uses import KernelUses, kernels_in

KEPT_DAYS = 30
KEPT_VERSIONS = 6
"""Of each kernel. Tests, with their bounds checks, and each other install use a version of their own."""
KEPT_PROGRAMS = 500
"""Of all games of turns together. One takes about 30 KB."""

_PROGRAM = "program"
_FOLDER_NAME = re.compile(r"(?P<kernel>[\w.]+)-[0-9a-f]{16}")
_SUFFIX = ".nbc"
_OUR_EXTENSIONS = hashlib.sha256(Path(__file__).with_name("jit.py").read_bytes()).hexdigest()
_COMPILER = f"{sys.implementation.cache_tag} {numba.__version__} {np.__version__} {_OUR_EXTENSIONS}"


def cache_home() -> Path:
    chosen = os.environ.get("WORKBENCH_CACHE_DIR")
    return as_path(chosen).absolute() if chosen else user_cache_path("game-balance-workbench", appauthor=False)


def can_be_written() -> bool:
    try:
        with drafted(cache_home() / "probe", b""):
            return True
    except OSError:
        return False


def cache_for(function: Callable[..., Any], uses: KernelUses) -> "KernelCache | NotKept":
    if not uses.is_complete:
        return NotKept()
    name = re.sub(r"[^\w.]", "", f"{function.__module__}.{function.__qualname__}")[-100:]
    version = hashlib.sha256(f"{_COMPILER} {numba.config.BOUNDSCHECK} {uses.key}".encode()).hexdigest()[:16]
    folder = cache_home() / f"{name}-{version}"
    with suppress(OSError):
        os.utime(folder)  # in use, so not to be pruned
    return KernelCache(function, folder)


def program_path(digest: str) -> Path:
    """Where a game of turns keeps its machine code."""
    folder = cache_home() / f"{_PROGRAM}-{digest[:16]}"
    with suppress(OSError):
        os.utime(folder)
    return folder / f"{digest[16:48]}{_SUFFIX}"


def write_entry(path: Path, body: bytes) -> None:
    with suppress(SpecError):
        write_with_checksum(path, body)
        _prune_once(path.parents[1])


class NotKept(NullCache):  # type: ignore[misc]
    def notice(self) -> str:
        return "Compiling the rules..."


class KernelCache(NullCache):  # type: ignore[misc]
    """One function's entries. Each is written whole and stands alone, so processes need no lock."""

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        self._function, self._folder = function, folder

    def notice(self) -> str:
        if can_be_written():
            return "Compiling the rules... This takes some seconds, and later runs reuse them."
        return "Compiling the rules... To keep them, set WORKBENCH_CACHE_DIR to a writable folder."

    def load_overload(self, signature: Any, context: Any) -> Any:
        if (body := read_if_intact(self._path(signature, context.codegen()))) is None:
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
        if kernels_in(signature):
            return  # the key does not cover them
        write_entry(self._path(signature, compiled.codegen), serialize.dumps((signature, compiled._reduce())))

    def _path(self, signature: Any, codegen: Any) -> Path:
        key = repr((signature, codegen.magic_tuple()))
        return self._folder / f"{hashlib.sha256(key.encode()).hexdigest()[:16]}{_SUFFIX}"


@cache
def _prune_once(home: Path) -> None:
    prune(home)


def prune(home: Path) -> None:
    """Delete the folders that are long unused, and all but each kernel's latest few. Other files are left alone."""
    versions: dict[str, list[tuple[float, Path]]] = {}
    with suppress(OSError):
        for folder in home.iterdir():
            with suppress(OSError):  # another process may be pruning too
                if (name := _FOLDER_NAME.fullmatch(folder.name)) and _holds_only_kernels(folder):
                    versions.setdefault(name["kernel"], []).append((folder.stat().st_mtime, folder))
    oldest = time.time() - KEPT_DAYS * 86_400
    for kernel, folders in versions.items():
        for rank, (used, folder) in enumerate(sorted(folders, reverse=True)):
            if rank >= (KEPT_PROGRAMS if kernel == _PROGRAM else KEPT_VERSIONS) or used < oldest:
                shutil.rmtree(folder, ignore_errors=True)


def _holds_only_kernels(folder: Path) -> bool:
    """Numba's index files count, and so does a write that was cut short."""
    return folder.is_dir() and all(path.is_dir() or ".nb" in path.name for path in folder.rglob("*"))
