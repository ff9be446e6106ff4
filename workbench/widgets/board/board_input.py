"""The browser's side of every board: its menus, which keys are the notebook's, and double clicks."""

from pathlib import Path

import anywidget


class BoardInput(anywidget.AnyWidget):
    """Works from when it is made until it is closed, with no need to display it."""

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
