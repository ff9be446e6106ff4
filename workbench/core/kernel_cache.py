"""Compiled kernels on disk: a folder for each version of a module, and a file for each function and signature.

Numba's own cache would not do. It misses an edit to a file that a kernel imports, two processes that save at once
can cross the entries of its index, and a damaged file or a full disk stops the program.
"""

import hashlib
import os
import pickle
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from platformdirs import user_cache_path

from workbench.core.errors import SpecError
from workbench.core.files import write_atomically
from workbench.core.sources import with_imports

KEPT_DAYS = 30
KEPT_VERSIONS = 6
"""Of each module. Tests, with their bounds checks, and each other install use a version of their own."""

_FOLDER_NAME = re.compile(r"(?P<module>[\w.]+)-[0-9a-f]{16}")
_SUFFIX = ".nbc"
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def cache_home() -> Path:
    chosen = os.environ.get("WORKBENCH_CACHE_DIR")
    return Path(chosen).absolute() if chosen else user_cache_path("game-balance-workbench", appauthor=False)


def can_be_written() -> bool:
    try:
        cache_home().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=cache_home()).close()
    except OSError:
        return False
    return True


def cache_for(function: Callable[..., Any]) -> "KernelCache | NotKept":
    """Code typed in a cell has no file to hash, and a closure has values that no file shows: neither is kept."""
    folder = None if function.__closure__ else _folder_of(function.__module__, function.__code__.co_filename)
    return KernelCache(function, folder) if folder else NotKept()


@cache
def _folder_of(module: str, filename: str) -> Path | None:
    source = Path(filename)
    if not source.is_file() or getattr(sys.modules.get(module), "__file__", None) != filename:
        return None
    digest = hashlib.sha256(f"{sys.implementation.cache_tag} {numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for text in with_imports(source, module):
        digest.update(text)
    folder = cache_home() / f"{module}-{digest.hexdigest()[:16]}"
    with suppress(OSError):
        os.utime(folder)  # in use, so not to be pruned
    return folder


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
        try:
            saved = self._path(signature, context.codegen()).read_bytes()
        except OSError:
            return None
        checksum, body = saved[:_CHECKSUM_BYTES], saved[_CHECKSUM_BYTES:]
        if checksum != hashlib.sha256(body).digest():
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
        body = serialize.dumps((signature, compiled._reduce()))
        is_new = not os.path.exists(self._folder)  # noqa: PTH110 (Path.exists raises where it may not look)
        with suppress(SpecError):
            write_atomically(self._path(signature, compiled.codegen), hashlib.sha256(body).digest() + body)
            if is_new:
                prune(self._folder.parent)

    def _path(self, signature: Any, codegen: Any) -> Path:
        code = self._function.__code__
        key = repr((code.co_qualname, code.co_firstlineno, code.co_code, signature, codegen.magic_tuple()))
        return self._folder / f"{code.co_name.strip('<>')}-{hashlib.sha256(key.encode()).hexdigest()[:16]}{_SUFFIX}"


def prune(home: Path) -> None:
    """Delete the folders that are long unused, and all but each module's latest few. Other files are left alone."""
    versions: dict[str, list[tuple[float, Path]]] = {}
    with suppress(OSError):
        for folder in home.iterdir():
            with suppress(OSError):  # another process may be pruning too
                if (name := _FOLDER_NAME.fullmatch(folder.name)) and _holds_only_kernels(folder):
                    versions.setdefault(name["module"], []).append((folder.stat().st_mtime, folder))
    oldest = time.time() - KEPT_DAYS * 86_400
    for folders in versions.values():
        for rank, (used, folder) in enumerate(sorted(folders, reverse=True)):
            if rank >= KEPT_VERSIONS or used < oldest:
                shutil.rmtree(folder, ignore_errors=True)


def _holds_only_kernels(folder: Path) -> bool:
    """Numba's index files count, and so does a write that was cut short."""
    return folder.is_dir() and all(path.is_dir() or ".nb" in path.name for path in folder.rglob("*"))
