"""One parameter in the editor: a checkbox, or a slider over its usual range and a box that takes any value."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import ipywidgets as widgets

from workbench.core.spec.fields import Number
from workbench.core.spec.model import Parameter
from workbench.ui.panel import Panel

_FEWEST_DIGITS = 7


def box_width(parameters: Iterable[Parameter]) -> str:
    """Room for all that these sliders reach, so that the boxes line up and keep still during a drag."""
    numbers = [float(number) for parameter in parameters for number in (parameter.value, *parameter.usual)]
    # A browser writes whole numbers out up to 21 digits.
    lengths = [len(f"{n:.0f}" if n.is_integer() and abs(n) < 1e21 else repr(n)) for n in numbers]
    return f"calc({max([_FEWEST_DIGITS, *lengths])}ch + 12px)"


class ParameterLine:
    def __init__(self, panel: Panel, parameter: Parameter, label_width: int, edit: Callable[[Any], None]) -> None:
        self._edit, self._value, self._is_dragged = edit, parameter.value, False
        shared = {
            "value": parameter.value,
            "description": parameter.path.rpartition(".")[2],
            "tooltip": parameter.about + (f" ({parameter.unit})" if parameter.unit else ""),
            "layout": {"flex": "1", "width": "0"},
        }
        self._boxes = []
        if isinstance(parameter.value, bool):
            self._control = widgets.Checkbox(indent=False, **shared)
        else:
            slider = widgets.IntSlider if isinstance(parameter.value, int) else widgets.FloatSlider
            style = {"description_width": f"{label_width}px"}
            self._control = slider(readout=False, style=style, **_scale(parameter), **shared)
            self._boxes.append(widgets.FloatText(parameter.value, step=None, layout={"flex": "none"}))
            self._boxes[0].tooltip = f"Any value {Number(parameter.low, parameter.high).bounds} {parameter.unit}"
            self._boxes[0].observe(self._typed, "value")
        self._control.observe(self._moved, "value")
        self._origin = widgets.HTML(layout={"width": "40px"})
        parts = map(panel.own, (self._control, *self._boxes, self._origin))
        self.widget = panel.row(*parts, flex_flow="row", align_items="center")
        self.widget.add_class("wb-parameter")

    def show(self, parameter: Parameter, changed: bool, width: str) -> None:
        control, self._value = self._control, parameter.value
        if self._boxes:
            # The range goes first: the browser would clamp a value that came with it, and report that as a move.
            control.min, control.max = min(control.min, parameter.value), max(control.max, parameter.value)
        # Held, so that the range and the value are checked together, and reach the browser together.
        with control.hold_sync(), control.hold_trait_notifications():
            for box in self._boxes:
                box.value, box.layout.width = parameter.value, width
                # Leave the range alone during a drag, or the handle would jump away from the pointer.
                for name, value in {} if self._is_dragged else _scale(parameter).items():
                    setattr(control, name, value)
            control.value = parameter.value
        (control.add_class if changed else control.remove_class)("wb-changed")
        self._origin.value = f'<small class="wb-quiet">{parameter.origin}</small>'

    def _typed(self, change: dict[str, Any]) -> None:
        whole = isinstance(self._value, int) and change["new"].is_integer()
        self._edit(int(change["new"]) if whole else change["new"])

    def _moved(self, change: dict[str, Any]) -> None:
        self._is_dragged = True
        try:
            if not isinstance(change["new"], float):
                self._edit(change["new"])
            # The browser snaps a slider to its step and reports that as a move, though nobody touched it.
            elif abs(change["new"] - self._value) > 0.501 * self._control.step:
                self._edit(float(f"{change['new']:.10g}"))
        finally:
            self._is_dragged = False


def _scale(parameter: Parameter) -> dict[str, float]:
    low, high = parameter.usual
    step = 1 if isinstance(parameter.value, int) else 10 ** math.floor(math.log10((high - low) / 100 or 1))
    return {"min": low, "max": high, "step": step}
