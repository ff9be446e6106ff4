"""Running a game's own Python file. Only a path that the user gives comes here: no saved file names code."""

import copyreg
import hashlib
import os
import re
import sys
import traceback
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from workbench.core.errors import SpecError
from workbench.core.files import PathLike, as_path, read_bytes
from workbench.core.fingerprint import running_fingerprint
from workbench.core.game import Game, registered
from workbench.core.game_modules import GAME_PREFIX, IMPORTING, GameModules, Source, importer_of
from workbench.core.inspection.libraries import is_library_file


def run_game_file(path: PathLike) -> Game[Any, Any]:
    """The game that the file defines; the last one, if it defines several."""
    if as_path(path).suffix.lower() != ".py":
        raise SpecError(f"{path}: a game's file must be Python, named like mine.py")
    source, modules = read_bytes(path), GameModules(str(as_path(path).resolve()))
    try:
        games = _games_in(_run(modules, source))
    except (Exception, SystemExit) as error:
        raise SpecError(f"{path}: {_fault_at(error, modules.filename)}{type(error).__name__}: {error}") from None
    if not games:
        raise SpecError(f"{path}: defines no game. It needs a subclass of workbench.kit.Game that has a spec_type")
    for game in games:
        copyreg.pickle(type(game), partial(_sent, modules, source))
    return games[-1]


def games_from(path: PathLike) -> list[Game[Any, Any]]:
    """The games of a file that has been run."""
    return _games_in(sys.modules[_module_name(str(as_path(path).resolve()))])


def _module_name(filename: str) -> str:
    """Two folders may each have a game.py."""
    place = hashlib.sha256(os.fsencode(filename)).hexdigest()[:8]
    return GAME_PREFIX + re.sub(r"\W", "_", Path(filename).stem) + f"_{place}"


def _run(modules: GameModules, source: bytes) -> ModuleType:
    module = ModuleType(_module_name(modules.filename))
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


def _games_in(module: ModuleType) -> list[Game[Any, Any]]:
    ours = [game for game in registered().values() if type(game).__module__ == module.__name__]
    return [game for value in vars(module).values() for game in ours if type(game) is value]


def _sent(modules: GameModules, source: bytes, game: Game[Any, Any]) -> tuple[Any, ...]:
    """A cluster's workers cannot import the file, so the game travels to them as its source and its helpers'."""
    running_fingerprint(game)  # it imports what the rules would import only when they are called
    return _received, (modules.filename, source, dict(modules.sources), modules.id, type(game).__name__)


def _received(filename: str, source: bytes, helpers: dict[str, Source], loading: str, name: str) -> Any:
    """Run once for each time that the sender has run it, since a data file that it reads may have changed."""
    with IMPORTING:
        module = sys.modules.get(_module_name(filename))
        if getattr(importer_of(module), "id", None) != loading:
            module = _run(GameModules(filename, helpers, loading), source)
    return getattr(module, name)()
