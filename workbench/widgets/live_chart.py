"""A matplotlib chart that tells where it was clicked, in the units of its plots."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from workbench.widgets.charts import Chart
from workbench.widgets.panel import Panel

_NEAR_PIXELS = 10  # so that the first and last steps are easy to hit


class _Image(anywidget.AnyWidget):
    """Sends each click as shares of the image's width and height, from its top left."""

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    png = traitlets.Bytes().tag(sync=True)
    alt = traitlets.Unicode().tag(sync=True)


class LiveChart:
    """`on_click` gets the index of the axes, then x and y."""

    def __init__(self, panel: Panel, on_click: Callable[[int, float, float], None]) -> None:
        self._on_click = on_click
        self.widget = panel.own(_Image())
        self.widget.on_msg(panel.guarded(self._click))

    def show(self, chart: Chart, caption: str) -> None:
        png = chart.png()  # which also lays it out
        with self.widget.hold_sync():
            self._chart, self.widget.png, self.widget.alt = chart, png, caption

    def _click(self, _: Any, at: dict[str, float], __: Any) -> None:
        point = self._chart.transFigure.transform((at["x"], 1 - at["y"]))
        for index, axes in enumerate(self._chart.axes):
            if axes.axison and axes.bbox.padded(_NEAR_PIXELS).contains(*point):
                self._on_click(index, *axes.transData.inverted().transform(point).tolist())
                return
