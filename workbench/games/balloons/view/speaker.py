"""The browser's side of the board: it plays sounds, and reports the system's reduced-motion setting."""

from pathlib import Path

import anywidget
import traitlets


class Speaker(anywidget.AnyWidget):
    """`send` it a list of cues, each with a `sound`, a `step` up the scale, and a delay in `ms`."""

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    reduced_motion = traitlets.Bool(False).tag(sync=True)
