"""A line in the corner of the page. It is no cell's output, so it is never saved, and any thread may show it."""

from pathlib import Path

import anywidget
import traitlets


class Toast(anywidget.AnyWidget):
    """Shows from when it is made until it is closed, with no need to display it."""

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    text = traitlets.Unicode().tag(sync=True)
