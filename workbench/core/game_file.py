"""Running a game's own Python file. Only a path that the user gives comes here: no saved file names code."""

import copyreg
import re
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

from workbench.core.errors import SpecError
from workbench.core.files import PathLike, as_path, read_bytes
from workbench.core.game import Game, registered


def run_game_file(path: PathLike) -> Game[Any, Any]:
    """The game that the file defines; the last one, if it defines several."""
    if as_path(path).suffix != ".py":
        raise SpecError(f"{path}: a game's file must be Python, named like mine.py")
    source, filename = read_bytes(path), str(as_path(path).resolve())
    try:
        games = _games_in(_run(filename, source))
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == filename]
        where = f"line {lines[-1]}: " if lines else ""
        raise SpecError(f"{path}: {where}{type(error).__name__}: {error}") from None
    if not games:
        raise SpecError(f"{path}: defines no game. It needs a subclass of workbench.kit.Game that has a spec_type")
    for game in games:
        # A cluster's workers cannot import the file, so the game travels to them as its source.
        copyreg.pickle(type(game), lambda game: (_received, (filename, source, type(game).__name__)))
    return games[-1]


def games_from(path: PathLike) -> list[Game[Any, Any]]:
    """The games of a file that has been run."""
    return _games_in(sys.modules[_module_name(str(as_path(path).resolve()))])


def _module_name(filename: str) -> str:
    # The prefix keeps a file called random.py from replacing the library.
    return "workbench_game_" + re.sub(r"\W", "_", Path(filename).stem)


def _run(filename: str, source: bytes) -> ModuleType:
    """Compiled afresh: Python's bytecode cache misses an edit made within the same second."""
    module = ModuleType(_module_name(filename))
    vars(module).update(__file__=filename, __source__=source)
    folder, older = str(Path(filename).parent), sys.modules.get(module.__name__)
    sys.modules[module.__name__] = module
    sys.path.append(folder)
    try:
        exec(compile(source, filename, "exec"), vars(module))
    except BaseException:
        del sys.modules[module.__name__]
        if older:
            sys.modules[module.__name__] = older
        raise
    finally:
        sys.path.remove(folder)
    return module


def _games_in(module: ModuleType) -> list[Game[Any, Any]]:
    ours = [game for game in registered().values() if type(game).__module__ == module.__name__]
    return [game for value in vars(module).values() for game in ours if type(game) is value]


def _received(filename: str, source: bytes, name: str) -> Any:
    module = sys.modules.get(_module_name(filename))
    if getattr(module, "__source__", None) != source:
        module = _run(filename, source)
    return getattr(module, name)()
