"""Telling the designer's code from that of libraries: Python's own, those installed, and the workbench."""

import os
import sys
import sysconfig
from functools import cache
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

_FOLDERS = [Path(__file__).resolve().parents[1], Path(sysconfig.get_path("stdlib")).resolve()]
_STARTERS = _FOLDERS[0] / "starters"


@cache
def is_library_file(filename: str) -> bool:
    if filename.startswith("<"):
        return filename.startswith("<frozen ")
    path = Path(os.path.realpath(filename))
    if path.parent.parent == _STARTERS:  # each is written, and loaded, as a designer's game
        return False
    return bool({"site-packages", "dist-packages"} & set(path.parts)) or any(map(path.is_relative_to, _FOLDERS))


def is_library_spec(spec: ModuleSpec) -> bool:
    if spec.has_location and spec.origin:
        return not spec.origin.endswith(".py") or is_library_file(spec.origin)
    # Built into Python, or else a folder with no __init__.py.
    return all(map(is_library_file, spec.submodule_search_locations or ()))


def is_library(module: ModuleType | str) -> bool:
    """A cell's module is not, nor is one that is not loaded."""
    names = getattr(sys.modules.get(module) if isinstance(module, str) else module, "__dict__", {})
    if names.get("__name__", "__main__") == "__main__":
        return False
    if isinstance(filename := names.get("__file__"), str):
        return not filename.endswith(".py") or is_library_file(filename)
    if spec := names.get("__spec__"):
        return names["__name__"].partition(".")[0] in sys.stdlib_module_names or _is_library_folder(spec)
    return False


def _is_library_folder(spec: ModuleSpec) -> bool:
    try:
        return is_library_spec(spec)
    except KeyError:  # such a package looks for its parent in sys.modules, where another game's may be by now
        return False
