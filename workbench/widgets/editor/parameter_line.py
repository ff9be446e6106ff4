"""One parameter in the editor: a checkbox, or a slider over its usual range and a box that takes any value."""

import html
import math
import sys
from collections.abc import Callable, Collection
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Self

import ipywidgets as widgets

from workbench.base.words import capitalised
from workbench.draw.shapes import text_width
from workbench.spec.fields import Number
from workbench.spec.model import Parameter
from workbench.widgets.panel import Panel

_FEWEST_DIGITS = 5
_WIDEST_TITLE, _WIDEST_UNIT = 124, 60  # in pixels. A longer one takes two lines


class LineLooks:
    """The layouts and styles that an editor's lines share. Each is a widget, and would cost a message for each line."""

    def __init__(self, panel: Panel) -> None:
        def looks(style: Any, **layout: str) -> dict[str, Any]:
            return {"style": panel.own(style()), "layout": panel.own(widgets.Layout(**layout))}

        self.slider = looks(widgets.SliderStyle, flex="1", width="0")
        self.box = looks(widgets.widget_description.DescriptionStyle, flex="none")
        self.words, self.unit_width = looks(widgets.widget_string.HTMLStyle), 0

    def fit(self, parameters: Collection[Parameter]) -> None:
        """Room for each title in bold, each unit and all that the sliders reach, so that nothing moves in a drag."""
        widest = max((text_width(_label(parameter), 13, bold=True) for parameter in parameters), default=0)
        self.slider["style"].description_width = f"{min(_WIDEST_TITLE, math.ceil(widest) + 2)}px"
        widest = max((text_width(_unit(parameter), 11) for parameter in parameters), default=0)
        self.unit_width = min(_WIDEST_UNIT, math.ceil(widest) + 1)
        numbers = [float(number) for parameter in parameters for number in (parameter.value, *parameter.usual)]
        # A browser writes whole numbers out up to 21 digits.
        lengths = [len(f"{n:.0f}" if n.is_integer() and abs(n) < 1e21 else repr(n)) for n in numbers]
        self.box["layout"].width = f"calc({max([_FEWEST_DIGITS, *lengths])}ch + 12px)"


@dataclass(frozen=True)
class _Scale:
    """A slider counts whole notches of `step`, from `low` to `high`.

    The browser reports any value that it had to round or clamp as if a person had moved the handle. A whole number
    inside the range needs neither, so every report is a gesture.
    """

    low: float
    high: float
    step: Fraction

    @classmethod
    def of(cls, parameter: Parameter) -> Self:
        low, high = parameter.usual
        power = math.floor(math.log10(min(high - low, sys.float_info.max) or 1))
        # Chosen: 100 to 1,000 notches for a decimal, and one for each whole number up to a million of them.
        return cls(low, high, Fraction(10) ** (max(0, power - 5) if isinstance(parameter.value, int) else power - 2))

    def notch(self, value: float) -> int:
        return round(Fraction(value) / self.step)

    def value(self, notch: int) -> Fraction:
        return min(max(notch * self.step, Fraction(self.low)), Fraction(self.high))


class ParameterLine:
    def __init__(
        self, panel: Panel, parameter: Parameter, looks: LineLooks, order: int, edit: Callable[[Any], None]
    ) -> None:
        self._edit, self._kind, self._is_dragged = edit, type(parameter.value), False
        self._scale = scale = _Scale.of(parameter)
        shared, self._looks = {"description": _label(parameter), "tooltip": _explained(parameter)}, looks
        self._boxes = []
        if isinstance(parameter.value, bool):
            self._control = widgets.Checkbox(parameter.value, indent=False, layout=looks.slider["layout"], **shared)
            self._control.observe(lambda change: edit(change["new"]), "value")
        else:
            notches = map(scale.notch, (parameter.value, scale.low, scale.high))
            self._control = widgets.IntSlider(*notches, readout=False, **looks.slider, **shared)
            self._control.observe(self._moved, "value")
            about = f"Any value {Number(parameter.low, parameter.high).bounds} {parameter.unit}"
            self._boxes.append(widgets.FloatText(parameter.value, step=None, tooltip=about, **looks.box))
            self._boxes[0].observe(self._typed, "value")
        self._words = widgets.HTML(self._markup(parameter), **looks.words)
        parts = [panel.own(part) for part in (self._control, *self._boxes, self._words)]
        layout = {"order": str(order)}
        self.widget = panel.own(widgets.HBox(parts, layout=layout, _dom_classes=["wb-parameter"]))

    def show(self, parameter: Parameter, changed: bool) -> None:
        self._kind = type(parameter.value)
        if self._boxes:
            self._boxes[0].value = parameter.value
            self._place_handle(parameter)
        else:
            self._control.value = parameter.value
        (self._control.add_class if changed else self._control.remove_class)("wb-changed")
        self._control.tooltip, self._words.value = _explained(parameter), self._markup(parameter)

    def _markup(self, parameter: Parameter) -> str:
        """The unit, and a line that shows only when origins are asked for."""
        unit, explained = html.escape(_unit(parameter)), html.escape(_explained(parameter))
        width = f"width: {self._looks.unit_width}px"
        return f'<small class="wb-unit" style="{width}">{unit}</small><small class="wb-origin">{explained}</small>'

    def _place_handle(self, parameter: Parameter) -> None:
        if not self._is_dragged:  # or the handle would jump away from the pointer
            self._scale = _Scale.of(parameter)
        slider, scale = self._control, self._scale
        notch, low, high = map(scale.notch, (parameter.value, scale.low, scale.high))
        # Widen, move, narrow, each in a message of its own: the handle is never outside the range.
        slider.min, slider.max = min(slider.min, low), max(slider.max, high)
        slider.value = notch
        slider.min, slider.max = low, high

    def _typed(self, change: dict[str, Any]) -> None:
        whole = self._kind is int and change["new"].is_integer()
        self._edit(int(change["new"]) if whole else change["new"])

    def _moved(self, change: dict[str, Any]) -> None:
        was_dragged, self._is_dragged = self._is_dragged, True
        try:
            self._edit(self._kind(self._scale.value(change["new"])))
        finally:
            self._is_dragged = was_dragged


def _label(parameter: Parameter) -> str:
    return capitalised(parameter.title)


def _unit(parameter: Parameter) -> str:
    return "×" if parameter.unit == "x" else parameter.unit


def _explained(parameter: Parameter) -> str:
    about = parameter.about and f"{parameter.about.rstrip('.')}. "
    return f"{about}{parameter.path} is {parameter.origin}."
