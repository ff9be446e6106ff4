"""The spec editor: a slider or a checkbox for each parameter, made from the spec itself."""

import html
import math
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from workbench.core.errors import SpecError
from workbench.core.play import Play
from workbench.core.spec import Parameter
from workbench.ui.panel import Panel


class Editor:
    """Edits the spec that a play uses, one group of parameters at a time."""

    def __init__(self, panel: Panel, play: Play) -> None:
        self._panel, self._play = panel, play
        self._original = self._shown = play.spec
        self._controls: dict[str, Any] = {}
        self._labels: dict[str, Any] = {}
        self._syncing = False
        self._group = panel.own(widgets.Dropdown(layout={"width": "auto"}))
        self._rows = panel.column()
        self._summary = panel.own(widgets.HTML())
        self._file = panel.own(widgets.Text(f"{play.spec.id}-edited.json", layout={"flex": "1", "width": "0"}))
        buttons = panel.row(
            panel.button("Reset", "Go back to the numbers that this editor opened with", self._reset),
            self._file,
            panel.button("Save", "Save the edited spec under this name", self._save),
        )
        parts = (self._group, self._rows, buttons, self._summary)
        self.widget = panel.column(*parts, flex="1 1 250px", min_width="250px", max_width="420px")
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
                self._group.options = tuple(groups)
                self._group.index = 0 if groups else None
            group = groups.get(self._group.value, {})
            if list(group) != list(self._controls):
                self._build(group)
            changes = self._original.differences(self._shown)
            for path, parameter in group.items():
                self._show(parameter, changed=path in changes)
            lines = [html.escape(f"{path}: {old} → {new}") for path, (old, new) in changes.items()]
            self._summary.value = "<br>".join(lines) or '<span class="wb-quiet">No changes yet.</span>'
        finally:
            self._syncing = False

    def _build(self, group: dict[str, Parameter]) -> None:
        old = [*self._rows.children, *self._controls.values(), *self._labels.values()]
        label_width = min(150, 10 + 7 * max((len(path.rpartition(".")[2]) for path in group), default=0))
        self._controls = {path: self._control(parameter, label_width) for path, parameter in group.items()}
        self._labels = {path: self._panel.own(widgets.HTML(layout={"width": "44px"})) for path in group}
        self._rows.children = [
            self._panel.row(self._controls[path], self._labels[path], flex_flow="row", align_items="center")
            for path in group
        ]
        self._panel.discard(old)

    def _control(self, parameter: Parameter, label_width: int) -> Any:
        shared = {
            "value": parameter.value,
            "description": parameter.path.rpartition(".")[2],
            "tooltip": parameter.about + (f" ({parameter.unit})" if parameter.unit else ""),
            "layout": {"flex": "1", "width": "0"},
        }
        low, high = parameter.usual
        style = {"description_width": f"{label_width}px"}
        if isinstance(parameter.value, bool):
            control = widgets.Checkbox(indent=False, **shared)
        elif isinstance(parameter.value, int):
            control = widgets.IntSlider(min=low, max=high, style=style, **shared)
        else:
            decimals = -math.floor(math.log10((high - low) / 100 or 1))
            step, shown = 10**-decimals, f".{max(decimals, 0)}f"
            control = widgets.FloatSlider(min=low, max=high, step=step, readout_format=shown, style=style, **shared)
        control.observe(partial(self._moved, parameter.path), "value")
        return self._panel.own(control)

    def _show(self, parameter: Parameter, changed: bool) -> None:
        control = self._controls[parameter.path]
        if not isinstance(parameter.value, bool):
            control.min, control.max = min(control.min, parameter.value), max(control.max, parameter.value)
        control.value = parameter.value
        (control.add_class if changed else control.remove_class)("wb-changed")
        self._labels[parameter.path].value = f'<small class="wb-quiet">{parameter.origin}</small>'

    def _moved(self, path: str, change: dict[str, Any]) -> None:
        if self._syncing:
            return
        value = change["new"]
        if isinstance(value, float):
            # The browser snaps a slider to its step and reports that as a move, though nobody touched it.
            if abs(value - self._play.spec.get(path)) <= 0.501 * change["owner"].step:
                return
            value = float(f"{value:.10g}")
        self._panel.guarded(self._apply)(path, value)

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
        self._play.use(self._original)

    def _save(self) -> None:
        path = Path(self._file.value)
        if path.exists() and path not in self._saved:
            raise SpecError(f"{path} exists already, and was left as it is. Choose another name")
        self._saved.add(self._play.spec.save(path))
        self._sync()
        self._summary.value += f"<br><b>Saved {html.escape(str(path))}</b>"
