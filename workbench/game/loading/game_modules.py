"""The designer's own modules that a game's file imports. Each loading of the file reads them afresh, for itself."""

import builtins
import importlib
import secrets
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import resolve_name
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from workbench.inspection.libraries import is_library, is_library_spec

GAME_PREFIX = "workbench_game_"
"""Of the module of a game's own file. It keeps a file called random.py from replacing the library."""
IMPORTING = threading.RLock()


class Source(NamedTuple):
    """A module's file and text, and a package's folders. A folder with no __init__.py has no file."""

    filename: str | None
    text: bytes
    folders: list[str] | None


class GameModules:
    """An importer. The game's code imports through it for good, so that an import inside a function works too.

    Its modules stay in `sys.modules` until another game has some of those names.
    """

    def __init__(self, filename: str, sources: dict[str, Source] | None = None, id: str | None = None) -> None:
        self.filename, self.sources, self.id = filename, dict(sources or {}), id or secrets.token_hex(8)
        self.sheets: dict[Path, bytes] = {}
        """The tables that its code read as it loaded."""
        self._folder = str(Path(filename).parent)
        self._modules: dict[str, ModuleType] = {}
        self._not_ours: set[str] = set()
        self._displaced: dict[str, ModuleType] = {}
        self._is_active = False
        self._builtins = vars(builtins) | {"__import__": self._import}

    def run(self, module: ModuleType, filename: str, text: bytes) -> None:
        """Compiled afresh: Python's bytecode cache misses an edit made within the same second."""
        vars(module).update(__file__=filename, __source__=text, __builtins__=self._builtins, __game_modules__=self)
        with self._active():
            exec(compile(text, filename, "exec", dont_inherit=True), vars(module))

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Sequence[str] = (), level: int = 0
    ) -> Any:
        whole = resolve_name("." * level + name, globals.get("__package__")) if level else name
        package = whole.partition(".")[0]
        if package in self._not_ours:
            return builtins.__import__(name, globals, locals, fromlist, level)
        if whole in self._modules and all(self._has(whole, each) for each in fromlist or ()):
            return self._modules[whole if fromlist else package]
        with self._active():
            if package not in self.sources and can_be_run_again(sys.modules.get(package)):
                self._displace(package)
            module = builtins.__import__(name, globals, locals, fromlist, level)
            for each in fromlist or ():  # a package that was run in place still holds its older modules
                if package in self.sources and _is_submodule(module, each):
                    importlib.import_module(f"{whole}.{each}")
            if package not in self.sources:
                self._not_ours.add(package)
            return module

    def _has(self, name: str, attribute: str) -> bool:
        module = self._modules[name]
        return (
            f"{name}.{attribute}" in self._modules if _is_submodule(module, attribute) else hasattr(module, attribute)
        )

    @contextmanager
    def _active(self) -> Iterator[None]:
        """Meanwhile Python's own machinery finds this game's modules, and no other game's."""
        with IMPORTING:
            if self._is_active:
                yield
                return
            importlib.invalidate_caches()
            loaded = {name.partition(".")[0] for name, module in list(sys.modules.items()) if importer_of(module)}
            self._displace(*(package for package in loaded if not package.startswith(GAME_PREFIX)), *self.sources)
            sys.modules.update(self._modules)
            sys.meta_path.insert(0, self)
            sys.path.append(self._folder)
            self._is_active = True
            try:
                yield
            finally:
                self._is_active = False
                sys.path.remove(self._folder)
                sys.meta_path.remove(self)
                self._settle()

    def _displace(self, *packages: str) -> None:
        for name in [name for name in list(sys.modules) if name.partition(".")[0] in packages]:
            self._displaced[name] = sys.modules.pop(name)

    def _settle(self) -> None:
        for name in self.sources.keys() & sys.modules.keys():
            self._modules[name] = sys.modules[name]
            vars(sys.modules[name]).setdefault("__game_modules__", self)
        for name, module in self._displaced.items():
            package = name.partition(".")[0]
            if package not in self._modules or self._modules[package] is self._displaced.get(package):
                sys.modules.setdefault(name, module)
        self._displaced.clear()

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if name not in self.sources:
            found = self._find(name, path)
            if found is None or is_library_spec(found):
                return None
            folders = found.submodule_search_locations
            filename = found.origin if found.has_location else None
            text = Path(filename).read_bytes() if filename else b""
            self.sources[name] = Source(filename, text, None if folders is None else list(folders))
        source = self.sources[name]
        spec = ModuleSpec(name, _Loader(name, source, self) if source.filename else None, origin=source.filename)
        spec.submodule_search_locations, spec.has_location = source.folders, bool(source.filename)
        return spec

    def _find(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        """A library comes first, so that a designer's random.py does no harm. Then comes the game's folder."""
        if path is not None:
            return PathFinder.find_spec(name, path) if name.partition(".")[0] in self.sources else None
        others = (finder.find_spec(name, None) for finder in sys.meta_path if not isinstance(finder, GameModules))
        usual = next(filter(None, others), None)
        if usual and is_library_spec(usual):
            return None
        beside = PathFinder.find_spec(name, [self._folder])
        return beside if beside and (beside.has_location or not (usual and usual.has_location)) else usual

    def imported_by_hand(self, name: str, filename: str) -> ModuleType | None:
        """The module, if a notebook has imported it too and no other game uses it."""
        module = self._displaced.get(name)
        if getattr(module, "__file__", None) != filename or isinstance(getattr(module, "__loader__", None), _Loader):
            return None
        return module if (importer_of(module) or self).filename == self.filename else None


def importer_of(module: object) -> GameModules | None:
    found = vars(module).get("__game_modules__") if type(module) is ModuleType else None
    return found if isinstance(found, GameModules) else None


def _is_submodule(package: ModuleType, attribute: str) -> bool:
    value = vars(package).get(attribute)
    return isinstance(value, ModuleType) and value.__name__ == f"{package.__name__}.{attribute}"


def can_be_run_again(module: ModuleType | None) -> bool:
    spec = getattr(module, "__spec__", None)
    if module is None or spec is None or module.__name__ == "__main__":
        return False
    return not is_library(module) and not getattr(spec, "_initializing", False)


class _Loader(SourceFileLoader):
    def __init__(self, name: str, source: Source, modules: GameModules) -> None:
        super().__init__(name, str(source.filename))
        self._text, self._modules = source.text, modules

    def create_module(self, spec: ModuleSpec) -> ModuleType | None:
        """Run in place, as `importlib.reload` does, so that the notebook's name for it stays good."""
        return self._modules.imported_by_hand(self.name, self.path)

    def exec_module(self, module: ModuleType) -> None:
        try:
            self._modules.run(module, self.path, self._text)
        except BaseException:
            del self._modules.sources[self.name]  # it may be mended before the next try
            raise
