"""The board's button that keeps hand play as a regression case."""

import html
import os
import re
import shlex
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

from workbench.base.errors import SpecError
from workbench.base.folders import workspace
from workbench.base.paths import path_from
from workbench.game.loading.game_file import file_of
from workbench.game.play import Play
from workbench.inspection.libraries import is_library_file
from workbench.widgets.cell_game import save_beside_notebook
from workbench.widgets.panel import Notice, Panel


def save_case_button(panel: Panel, play: Play, notice: Notice, before: Callable[[], object] = lambda: None) -> Any:
    """It says in `notice` where the case went. `before` lets a board that runs ahead of its play catch up."""

    def save() -> None:
        before()
        if not play.position:
            raise SpecError("there is no case to save yet: make some moves first")
        path = play.save_case(_free_path(play))
        notice.say(saved := f"Saved <b>{html.escape(path.as_posix())}</b>. ")  # even if the game's file then fails
        notice.say(saved + _how_to_replay(play))

    return panel.button("Save case", "Keep these moves, and what they did, as a regression case", save)


def _how_to_replay(play: Play) -> str:
    """A command needs the game in a file, so one that was typed into cells is saved too."""
    file, saved = file_of(play.game), ""
    if file and is_library_file(str(file)):
        return "<code>workbench check</code> replays it."
    if file is None:
        file = save_beside_notebook(play.game, _stem(play.spec.game))
        saved = f"The game's cells are in <b>{html.escape(file.name)}</b>. "
    command = f"workbench check --game {shlex.quote(path_from(workspace() / 'specs', file))}"
    folder = html.escape(str(workspace().resolve()))
    return f"{saved}<code>{html.escape(command)}</code> replays it, in the folder {folder}."


def _stem(name: str) -> str:
    return re.sub(r"[^\w-]+", "_", name)[:40].strip("_-") or "case"


def _free_path(play: Play) -> Path:
    folder = workspace() / "specs" / "cases"
    paths = (folder / f"{_stem(play.spec.id)}-seed{play.seed}-{number}.json" for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))
