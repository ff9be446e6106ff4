"""Compiling kernels, with a disk cache that notices edits in other files.

Numba's own cache looks only at the file that defines a function, so it would run old code after an
edit to a function or constant that the kernel imports. Here each module gets a cache folder named
for a hash of its source and of all that it imports from its own package.
"""

import ast
import hashlib
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first call, without the GIL. Division by zero is not checked."""
    return _compiled(function)


def inlined(function: Function) -> Function:
    """A kernel that is merged into its callers, for the small steps of a hot loop. It cannot allocate."""
    return _compiled(function, forceinline=True, _nrt=False)


def template(function: Function) -> Function:
    """Code that is pasted into its callers. It can take a kernel as an argument and leave them cacheable."""
    return _compiled(function, inline="always")


def _compiled(function: Function, **options: Any) -> Function:
    folder = _cache_folder(function.__module__, function.__code__.co_filename)
    users_folder = numba.config.CACHE_DIR
    # Numba reads the folder while it decorates, so the user's own kernels are unaffected.
    numba.config.CACHE_DIR = str(folder)
    try:
        compile_ = numba.njit(nogil=True, error_model="numpy", cache=folder is not None, **options)
        return cast(Function, compile_(function))
    finally:
        numba.config.CACHE_DIR = users_folder


@cache
def _cache_folder(module: str, filename: str) -> Path | None:
    """None for code typed in a cell, or when the cache cannot be written."""
    source = Path(filename)
    if not source.is_file() or getattr(sys.modules.get(module), "__file__", None) != filename:
        return None
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    root = source.parents[module.count(".") + (source.name == "__init__.py")]
    for path in sorted(_with_imports(source, root, set())):
        digest.update(path.read_bytes())
    home = os.environ.get("WORKBENCH_CACHE_DIR") or user_cache_path("game-balance-workbench", appauthor=False)
    folder = Path(home) / f"{module}-{digest.hexdigest()[:16]}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


def _with_imports(source: Path, root: Path, seen: set[Path]) -> set[Path]:
    if source not in seen:
        seen.add(source)
        for imported in _imported_files(source, root):
            _with_imports(imported, root, seen)
    return seen


@cache
def _imported_files(source: Path, root: Path) -> list[Path]:
    ours = Path(__file__).parents[2]
    # In site-packages the root holds every library; only this package and ours are followed.
    package = source.relative_to(root).parts[0] if source.is_relative_to(root) else "workbench"
    found = []
    for level, names in _imports(ast.parse(source.read_bytes())):
        top = names[0].partition(".")[0]
        if level:
            base = source.parents[level - 1]
        elif top == "workbench":
            base = ours
        elif top == package or (root / f"{top}.py").is_file():
            base = root
        else:
            continue
        stems = [base.joinpath(*name.split(".")) for name in names]
        files = [file for stem in stems for file in (stem.with_suffix(".py"), stem / "__init__.py")]
        found += [file for file in files if file.is_file()][:1]
    return found


def _imports(tree: ast.Module) -> Iterator[tuple[int, list[str]]]:
    """For each name imported at the top level: its relative level, and the modules it may be, likeliest first."""
    for node in tree.body:
        if isinstance(node, ast.Import):
            yield from ((0, [alias.name]) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = node.module or ""
            yield from ((node.level, [f"{module}.{alias.name}", module]) for alias in node.names)
