"""The spec editor: a slider or a checkbox for each parameter, made from the spec itself."""

import html
import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from workbench.core.changes import changes_in_words
from workbench.core.errors import SpecError
from workbench.core.fields import Number
from workbench.core.files import as_path
from workbench.core.play import Play
from workbench.core.spec import Parameter
from workbench.ui.panel import Panel
from workbench.ui.table_bar import TableBar, lines_html


class _Line:
    """One parameter: a checkbox, or a slider over its usual range and a box that takes any value."""

    def __init__(self, panel: Panel, parameter: Parameter, label_width: int, edit: Callable[[Any], None]) -> None:
        self._edit, self._value = edit, parameter.value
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
            low, high = parameter.usual
            shared |= {"min": low, "max": high, "readout": False, "style": {"description_width": f"{label_width}px"}}
            if isinstance(parameter.value, int):
                self._control = widgets.IntSlider(**shared)
            else:
                step = 10 ** math.floor(math.log10((high - low) / 100 or 1))
                self._control = widgets.FloatSlider(step=step, **shared)
            self._boxes.append(widgets.FloatText(parameter.value, step=None, layout={"width": "58px"}))
            self._boxes[0].tooltip = f"Any value {Number(parameter.low, parameter.high).bounds} {parameter.unit}"
            self._boxes[0].observe(self._typed, "value")
        self._control.observe(self._moved, "value")
        self._origin = widgets.HTML(layout={"width": "40px"})
        parts = map(panel.own, (self._control, *self._boxes, self._origin))
        self.widget = panel.row(*parts, flex_flow="row", align_items="center")
        self.widget.add_class("wb-parameter")

    def show(self, parameter: Parameter, changed: bool) -> None:
        control, self._value = self._control, parameter.value
        for box in self._boxes:
            box.value = parameter.value
            control.min, control.max = min(control.min, parameter.value), max(control.max, parameter.value)
        control.value = parameter.value
        (control.add_class if changed else control.remove_class)("wb-changed")
        self._origin.value = f'<small class="wb-quiet">{parameter.origin}</small>'

    def _typed(self, change: dict[str, Any]) -> None:
        whole = isinstance(self._value, int) and change["new"].is_integer()
        self._edit(int(change["new"]) if whole else change["new"])

    def _moved(self, change: dict[str, Any]) -> None:
        if not isinstance(change["new"], float):
            self._edit(change["new"])
        # The browser snaps a slider to its step and reports that as a move, though nobody touched it.
        elif abs(change["new"] - self._value) > 0.501 * self._control.step:
            self._edit(float(f"{change['new']:.10g}"))


class Editor:
    """Edits the spec that a play uses, one group of parameters at a time."""

    def __init__(self, panel: Panel, play: Play) -> None:
        self._panel, self._play = panel, play
        self._original = self._shown = play.spec
        self._lines: dict[str, _Line] = {}
        self._syncing = False
        self._group = panel.own(widgets.Dropdown(layout={"width": "auto"}))
        self._rows = panel.column()
        self._refusal, save_error = panel.error_line(), panel.error_line()
        self._summary = panel.own(widgets.HTML())
        self._file = panel.own(widgets.Text(f"{play.spec.id}-edited.json", layout={"flex": "1", "width": "0"}))
        buttons = panel.row(
            panel.button("Reset", "Go back to the numbers that this editor opened with", self._reset),
            self._file,
            panel.button("Save", "Save the edited spec under this name", self._save, save_error),
        )
        parts = (self._group, self._rows, buttons, save_error, TableBar(panel, play).widget, self._summary)
        self.widget = panel.column(*parts, flex="3 1 250px", min_width="250px", max_width="420px")
        self.widget.add_class("wb-editor")
        self._saved: set[Path] = set()
        self._group.observe(panel.guarded(lambda _: self._sync()), "value")
        panel.on_close(play.watch(lambda: None if play.spec is self._shown else self._sync()))
        self._sync()

    def _sync(self) -> None:
        """Bring the controls in line with the play's spec, whoever changed it."""
        if self._syncing:
            return
        self._syncing, self._shown = True, self._play.spec
        try:
            groups: dict[str, dict[str, Parameter]] = {}
            for path, parameter in self._shown.parameters().items():
                groups.setdefault(path.rpartition(".")[0] or "spec", {})[path] = parameter
            if tuple(groups) != self._group.options:
                chosen, self._group.options = self._group.value, tuple(groups)
                self._group.value = chosen if chosen in groups else next(iter(groups), None)
            group = groups.get(self._group.value, {})
            if list(group) != list(self._lines):
                self._build(group)
            changes = self._original.differences(self._shown)
            for path, parameter in group.items():
                self._lines[path].show(parameter, changed=path in changes)
            lines = changes_in_words(self._original, self._shown)
            heading = f'<span class="wb-quiet">{"All changes so far:" if lines else "No changes yet."}</span>'
            self._summary.value = heading + lines_html(lines)
        finally:
            self._syncing = False

    def _build(self, group: dict[str, Parameter]) -> None:
        old = [widget for line in self._lines.values() for widget in (line.widget, *line.widget.children)]
        label_width = min(150, 10 + 7 * max((len(path.rpartition(".")[2]) for path in group), default=0))
        self._lines = {
            path: _Line(self._panel, parameter, label_width, partial(self._edited, path))
            for path, parameter in group.items()
        }
        for order, line in enumerate(self._lines.values()):
            line.widget.layout.order = str(order)
        self._rows.children = [*(line.widget for line in self._lines.values()), self._refusal]
        self._panel.discard(old)

    def _edited(self, path: str, value: Any) -> None:
        if not self._syncing:
            # Shown under its own line by CSS order: to insert it there would rebuild the lines, and lose the focus.
            self._refusal.layout.order = self._lines[path].widget.layout.order
            self._panel.guarded(self._apply, line=self._refusal)(path, value)

    def _apply(self, path: str, value: Any) -> None:
        original = self._original.parameters().get(path)
        # A number that is moved back is the design's again.
        origin = original.origin if original and original.value == value else "chosen"
        try:
            edited = self._play.spec.change({path: value}, origin=origin)
        except SpecError:
            self._sync()
            raise
        self._play.use(edited)

    def _reset(self) -> None:
        self._play.revert(self._original)

    def _save(self) -> None:
        path = as_path(self._file.value)
        if path.exists() and path not in self._saved:
            raise SpecError(f"{path} exists already, and was left as it is. Choose another name")
        self._saved.add(self._play.spec.save(path))
        self._sync()
        self._summary.value += f"<b>Saved {html.escape(str(path))}</b>"
