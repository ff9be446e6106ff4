"""Opening things: specs, plays and replays."""

import os
import re
import warnings
from pathlib import Path
from typing import Any

from workbench.base.errors import SpecError, brief, unknown
from workbench.base.json_files import read_json
from workbench.base.paths import PathLike, shipped
from workbench.checks.replays import open_replay
from workbench.game.bot import WantedBot
from workbench.game.interface import Game
from workbench.game.loading.game_file import run_game_file
from workbench.game.registry import registered
from workbench.games import HOW_TO_LOAD, read_spec
from workbench.kit import Spec
from workbench.spec.loaded_files import note_file
from workbench.spec.model import Spec as AnySpec
from workbench.spec.model import opening_as_saved
from workbench.tools.history.log import spec_data
from workbench.widgets.board.against_bots import AgainstBots
from workbench.widgets.board.notebook_play import ShownPlay


def shipped_specs() -> dict[str, Path]:
    files = sorted(shipped("specs").glob("*.json"), key=lambda path: path.stem)
    return {path.stem: path for path in files if not path.match("*.manifest.json")}


def is_spec_name(source: str) -> bool:
    return source in shipped_specs() or source in registered()


def load(source: PathLike, *, check: bool = True) -> Spec:
    """A shipped spec by name, such as "cards", the defaults of your own game by its name, or a JSON file.

    A spec's hash, as any result or `wb.history()` gives it, opens that spec from the workspace's history.

    With `check=False`, a file of your own game opens even if a number in it is out of bounds.
    """
    if not isinstance(source, str | os.PathLike):
        raise SpecError(f"expected a shipped spec's name or a path, not {brief(source)}")
    names = shipped_specs()
    if isinstance(source, str) and source in names:
        source = names[source]
    elif isinstance(source, str) and source in registered():
        return read_spec({"game": source, "id": source}, source)
    elif Path(source).suffix == ".py":
        raise SpecError(f"{source}: is code, not a spec. Load a game's file with wb.load_game(...) or --game")
    elif isinstance(source, str) and re.fullmatch("[0-9a-f]{6,12}", source) and not os.path.lexists(source):
        return _from_history(source, check)
    elif not os.path.lexists(source) and Path(source).stem == str(source):
        known = unknown("spec", str(source), {**names, **registered()})
        raise SpecError(f"{known}, or the path of a JSON file. {HOW_TO_LOAD}")
    with opening_as_saved(not check):
        spec = read_spec(read_json(source), str(source))
    note_file(spec, source)
    return spec


def _from_history(start: str, check: bool) -> Spec:
    with opening_as_saved(not check):
        spec = read_spec(spec_data(start), start)
    if not spec.hash.startswith(start):
        warnings.warn(f"{start}: the game's fields have changed since, so this spec is now {spec.hash}", stacklevel=3)
    return spec


def load_game(path: PathLike) -> Game[Any, Any]:
    """Run a Python file that defines a game, and return the game. Like any script, the file must be trusted."""
    return run_game_file(path)


def play(spec: AnySpec, seed: int | None = None, *, against: WantedBot | None = None, seat: int = 0) -> ShownPlay:
    """Start a game, by default on the spec's own seed. In a notebook it shows as the board.

    With `against`, a bot or a lineup of the other seats, you play `seat` and see only what it sees.
    """
    if against is not None:
        return AgainstBots(spec, seed, against, seat)
    if seat != 0:
        raise SpecError('seat: needs bots for the other seats, such as against="mcts"')
    return ShownPlay(spec, seed)


def replay(path: PathLike, *, run: str | None = None, check: bool = True) -> ShownPlay:
    """Open a saved replay or case at its last move. `run` picks one of a case's runs; by default, the first.

    If the rules no longer reproduce it, that is an error. With `check=False` it opens as far as its moves still
    fit, and the rest are upcoming. An own game's numbers may then be out of bounds too.
    """
    with opening_as_saved(not check):
        return open_replay(path, run, check)
