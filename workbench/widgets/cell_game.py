"""Turning a game that was typed into cells into a file, which commands can load."""

from itertools import count
from pathlib import Path
from typing import Any

from workbench.base.atomic import write_atomically
from workbench.base.errors import SpecError
from workbench.base.paths import PathLike, as_path, read_bytes
from workbench.game.fingerprint import rules_fingerprint
from workbench.game.interface import Game, game_of
from workbench.game.loading.game_file import file_of, run_game_file_aside
from workbench.game.loading.pinned import rules_from
from workbench.inspection.definitions import module_defining
from workbench.spec.model import Spec
from workbench.widgets.cell import cells_run


def save_game(game: Game[Any, Any] | type[Game[Any, Any]] | Spec, path: PathLike) -> Path:
    """Write a game that was typed into cells, given as its class or a spec, to a Python file for `--game`.

    The file is run, and kept only if it has the same rules. A file that holds something else is never replaced.
    """
    found, file = game_of(game) if isinstance(game, Spec) else rules_from(game), as_path(path)
    source = _source(found)
    if file.suffix.lower() != ".py":
        raise SpecError(f"{path}: a game's file must be Python, named like mine.py")
    if not _is_free_for(file, source):
        raise SpecError(f"{path}: exists already, and was left as it is. Delete it, or choose another name")
    is_new = not file.exists()
    try:
        if is_new:
            write_atomically(file, source)
        if rules_fingerprint(run_game_file_aside(file)) != rules_fingerprint(found):
            raise SpecError("the file would not have the same rules")
    except SpecError as error:
        if is_new:
            file.unlink(missing_ok=True)
        advice = "Restart the kernel, run the game's cells in order, and try again"
        raise SpecError(f"{type(found).__name__} cannot be saved from its cells: {error}. {advice}") from None
    return file


def save_beside_notebook(game: Game[Any, Any], stem: str) -> Path:
    """Under the first name that is free, or that holds this version of the game already."""
    source = _source(game)
    files = (Path(f"{stem}.py" if number == 1 else f"{stem}_{number}.py") for number in count(1))
    return save_game(game, next(file for file in files if _is_free_for(file, source)))


def _source(game: Game[Any, Any]) -> bytes:
    name = type(game).__name__
    if file := file_of(game):
        raise SpecError(f"{name} was not typed into a cell: it is in {file}")
    return module_defining(name, cells_run()).encode()


def _is_free_for(file: Path, source: bytes) -> bool:
    return not file.exists() or (file.is_file() and read_bytes(file) == source)
