"""One parameter in the editor: a checkbox, or a slider over its usual range and a box that takes any value."""

import math
from collections.abc import Callable, Collection
from typing import Any

import ipywidgets as widgets

from workbench.core.shapes import text_width
from workbench.core.spec.fields import Number
from workbench.core.spec.model import Parameter
from workbench.ui.panel import Panel

_FEWEST_DIGITS = 7


class LineLooks:
    """The layouts and styles that an editor's lines share. Each is a widget, and would cost a message for each line."""

    def __init__(self, panel: Panel) -> None:
        def looks(style: Any, **layout: str) -> dict[str, Any]:
            return {"style": panel.own(style()), "layout": panel.own(widgets.Layout(**layout))}

        self.slider = looks(widgets.SliderStyle, flex="1", width="0")
        self.box = looks(widgets.widget_description.DescriptionStyle, flex="none")
        self.origin = looks(widgets.widget_string.HTMLStyle, width="40px")

    def fit(self, parameters: Collection[Parameter]) -> None:
        """Room for each name in bold, and for all that the sliders reach, so that the boxes keep still in a drag."""
        widest = max((text_width(_label(parameter), 13, bold=True) for parameter in parameters), default=0)
        self.slider["style"].description_width = f"{min(150, math.ceil(widest) + 2)}px"
        numbers = [float(number) for parameter in parameters for number in (parameter.value, *parameter.usual)]
        # A browser writes whole numbers out up to 21 digits.
        lengths = [len(f"{n:.0f}" if n.is_integer() and abs(n) < 1e21 else repr(n)) for n in numbers]
        self.box["layout"].width = f"calc({max([_FEWEST_DIGITS, *lengths])}ch + 12px)"


class ParameterLine:
    def __init__(
        self, panel: Panel, parameter: Parameter, looks: LineLooks, order: int, edit: Callable[[Any], None]
    ) -> None:
        self._edit, self._value, self._is_dragged = edit, parameter.value, False
        shared = {
            "value": parameter.value,
            "description": _label(parameter),
            "tooltip": parameter.about + (f" ({parameter.unit})" if parameter.unit else ""),
        }
        self._boxes = []
        if isinstance(parameter.value, bool):
            self._control = widgets.Checkbox(indent=False, layout=looks.slider["layout"], **shared)
        else:
            slider = widgets.IntSlider if isinstance(parameter.value, int) else widgets.FloatSlider
            self._control = slider(readout=False, **looks.slider, **_scale(parameter), **shared)
            about = f"Any value {Number(parameter.low, parameter.high).bounds} {parameter.unit}"
            self._boxes.append(widgets.FloatText(parameter.value, step=None, tooltip=about, **looks.box))
            self._boxes[0].observe(self._typed, "value")
        self._control.observe(self._moved, "value")
        self._origin = widgets.HTML(_origin(parameter), **looks.origin)
        parts = [panel.own(part) for part in (self._control, *self._boxes, self._origin)]
        layout = {"align_items": "center", "order": str(order)}
        self.widget = panel.own(widgets.HBox(parts, layout=layout, _dom_classes=["wb-parameter"]))

    def show(self, parameter: Parameter, changed: bool) -> None:
        control, self._value = self._control, parameter.value
        if self._boxes:
            # The range goes first: the browser would clamp a value that came with it, and report that as a move.
            control.min, control.max = min(control.min, parameter.value), max(control.max, parameter.value)
        # Held, so that the range and the value are checked together, and reach the browser together.
        with control.hold_sync(), control.hold_trait_notifications():
            for box in self._boxes:
                box.value = parameter.value
                # Leave the range alone during a drag, or the handle would jump away from the pointer.
                for name, value in {} if self._is_dragged else _scale(parameter).items():
                    setattr(control, name, value)
            control.value = parameter.value
        (control.add_class if changed else control.remove_class)("wb-changed")
        self._origin.value = _origin(parameter)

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


def _label(parameter: Parameter) -> str:
    return parameter.path.rpartition(".")[2]


def _origin(parameter: Parameter) -> str:
    return f'<small class="wb-quiet">{parameter.origin}</small>'


def _scale(parameter: Parameter) -> dict[str, float]:
    low, high = parameter.usual
    step = 1 if isinstance(parameter.value, int) else 10 ** math.floor(math.log10((high - low) / 100 or 1))
    return {"min": low, "max": high, "step": step}
