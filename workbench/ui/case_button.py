"""The board's button that keeps hand play as a regression case."""

import html
import os
import re
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

from workbench.core.cases import is_shipped
from workbench.core.errors import SpecError
from workbench.core.folders import workspace
from workbench.core.play import Play
from workbench.ui.panel import Panel


def save_case_button(panel: Panel, play: Play, status: Any, before: Callable[[], object] = lambda: None) -> Any:
    """It says in `status` where the case went. `before` lets a board that runs ahead of its play catch up."""

    def save() -> None:
        before()
        if not play.position:
            raise SpecError("there is no case to save yet: make some moves first")
        path = play.save_case(_free_path(play))
        command = "workbench check" if is_shipped(play.spec) else "workbench check --game FILE.py"
        status.value = f"Saved <b>{html.escape(path.as_posix())}</b>. <code>{command}</code> replays it."

    return panel.button("Save case", "Keep these moves, and what they did, as a regression case", save)


def _free_path(play: Play) -> Path:
    folder = workspace() / "specs" / "cases"
    stem = re.sub(r"[^\w-]+", "_", play.spec.id)[:40].strip("_-") or "case"
    paths = (folder / f"{stem}-seed{play.seed}-{number}.json" for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))
