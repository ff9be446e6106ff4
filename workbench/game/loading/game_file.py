"""Running a game's own Python file. Only a path that the user gives comes here: no saved file names code."""

import copyreg
import hashlib
import os
import re
import sys
import time
import traceback
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from workbench.base.errors import SpecError
from workbench.base.paths import PathLike, as_path, read_bytes, stamp_of
from workbench.game.fingerprint import copy_fingerprint
from workbench.game.interface import Game
from workbench.game.loading.game_modules import (
    GAME_PREFIX,
    IMPORTING,
    GameModules,
    Source,
    can_be_run_again,
    importer_of,
)
from workbench.game.registry import register, register_kept, registered
from workbench.inspection.libraries import is_library_file

_MOST_KEPT = 4
_kept: dict[str, tuple[ModuleType, list[Game[Any, Any]]]] = {}
"""On a worker, by loading: the files that it was sent last. Two versions of one file may take turns."""
_unloaded_at = time.time_ns()
_FILE_CLOCK_STEP = 2 * 10**9  # given: FAT keeps times to two seconds


def run_game_file(path: PathLike) -> Game[Any, Any]:
    """The game that the file defines; the last one, if it defines several."""
    return _run_file(path, "")


def run_game_file_aside(path: PathLike) -> Game[Any, Any]:
    """The same, but a game of that name which is already loaded stays the one that specs play."""
    with register_kept():
        return _run_file(path, "_aside")


def _run_file(path: PathLike, ending: str) -> Game[Any, Any]:
    if as_path(path).suffix.lower() != ".py":
        raise SpecError(f"{path}: a game's file must be Python, named like mine.py")
    source, modules = read_bytes(path), GameModules(str(as_path(path).resolve()))
    try:
        games = _games_in(_run(modules, source, _module_name(modules.filename) + ending))
    except (Exception, SystemExit) as error:
        raise SpecError(f"{path}: {_fault_at(error, modules.filename)}{_in_words(error)}") from None
    if not games:
        raise SpecError(f"{path}: defines no game. It needs a subclass of workbench.kit.Game that has a spec_type")
    for game in games:
        copyreg.pickle(type(game), partial(_sent, modules, source))
    return games[-1]


def file_of(game: Game[Any, Any]) -> Path | None:
    """None for a game that was typed into a cell."""
    file = getattr(sys.modules.get(type(game).__module__), "__file__", None)
    return Path(file) if file else None


def edited_files(game: Game[Any, Any]) -> list[Path]:
    """Of a game that `run_game_file` loaded: those of its file, helpers and sheets that have been edited since."""
    module = sys.modules.get(type(game).__module__)
    if not (module and module.__name__.startswith(GAME_PREFIX) and (modules := importer_of(module))):
        return []
    loaded = {modules.filename: module.__source__} | {file: text for file, text, _ in modules.sources.values() if file}
    files = {Path(file): text for file, text in loaded.items()} | modules.sheets
    return [file for file, text in files.items() if file.is_file() and read_bytes(file) != text]


def games_from(path: PathLike) -> list[Game[Any, Any]]:
    """The games of a file that has been run."""
    return _games_in(sys.modules[_module_name(str(as_path(path).resolve()))])


def _module_name(filename: str) -> str:
    """Two folders may each have a game.py."""
    place = hashlib.sha256(os.fsencode(filename)).hexdigest()[:8]
    return GAME_PREFIX + re.sub(r"\W", "_", Path(filename).stem) + f"_{place}"


def _run(modules: GameModules, source: bytes, name: str) -> ModuleType:
    module = ModuleType(name)
    older = sys.modules.get(module.__name__)
    sys.modules[module.__name__] = module
    try:
        modules.run(module, modules.filename, source)
    except BaseException:
        del sys.modules[module.__name__]
        if older:
            sys.modules[module.__name__] = older
        raise
    return module


def _fault_at(error: BaseException, filename: str) -> str:
    """The last line of the game's file that it passed, and then that of a helper."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not is_library_file(frame.filename)]
    ours = [frame for frame in frames if frame.filename == filename]
    where = f"line {ours[-1].lineno}: " if ours else ""
    if ours and frames[-1] is not ours[-1] and not frames[-1].filename.startswith("<"):
        where += f"{Path(frames[-1].filename).name}, line {frames[-1].lineno}: "
    return where


def _in_words(error: BaseException) -> str:
    if isinstance(error, SpecError):
        return str(error)
    if bare := re.match("A non-annotated attribute was detected: `(.+?) = (.+?)`", str(error)):  # pydantic's words
        name, value = bare.groups()
        return f"{name} needs a type. For a slider, write {name}: Annotated[int, kit.Number(0, 99)] = {value}"
    return f"{type(error).__name__}: {error}"


def _games_in(module: ModuleType) -> list[Game[Any, Any]]:
    ours = [game for game in registered().values() if type(game).__module__ == module.__name__]
    defined = [game for value in vars(module).values() for game in ours if type(game) is value]
    return defined + [game for game in ours if game.is_external]


def _sent(modules: GameModules, source: bytes, game: Game[Any, Any]) -> tuple[Any, ...]:
    """A cluster's workers cannot import the file, so the game travels to them as its source and its helpers'."""
    copy_fingerprint(game)  # it imports what the rules would import only when they are called
    kind = type(game)
    return _received, (modules.filename, source, dict(modules.sources), modules.id, kind.__module__, kind.__name__)


def _received(filename: str, source: bytes, helpers: dict[str, Source], loading: str, home: str, name: str) -> Any:
    """Run once for each time that the sender has run it, since a data file that it reads may have changed."""
    with IMPORTING:
        if loading not in _kept:
            module = sys.modules.get(home)
            if module and getattr(importer_of(module), "id", None) == loading:  # this is the sender
                return getattr(module, name)()
            module = _run(GameModules(filename, helpers, loading), source, home)
            _kept[loading] = module, _games_in(module)
            if len(_kept) > _MOST_KEPT:
                del _kept[next(iter(_kept))]
        sys.modules[home], games = _kept[loading]
        for game in games:
            register(game)
        return next(game for game in games if type(game).__name__ == name)


def unload_own_modules() -> None:
    """On a worker: forget the designer's modules and games' files, with whatever they have read or cached."""
    global _unloaded_at
    _unloaded_at = time.time_ns()
    _kept.clear()
    for name in _own_modules():
        del sys.modules[name]


def was_edited_since_unloading() -> bool:
    files = (getattr(module, "__file__", None) for module in _own_modules().values())
    return any(at > _unloaded_at - _FILE_CLOCK_STEP for file in files if file for at in stamp_of(file)[2:])


def _own_modules() -> dict[str, ModuleType]:
    return {name: each for name, each in list(sys.modules.items()) if importer_of(each) or can_be_run_again(each)}
