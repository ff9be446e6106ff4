"""The frame around every live view: it shows callbacks' errors, and closes its widgets when done."""

import html
import traceback
from collections.abc import Callable
from typing import Any, TypeVar

import ipywidgets as widgets

from workbench.base.errors import SpecError
from workbench.widgets.cell import running_cell

Widget = TypeVar("Widget")

_STYLE = """<style>
.wb-canvas { max-width: 100%; height: auto; margin: 0; border-radius: 6px; cursor: pointer; align-self: start; }
.wb-canvas:focus { outline: none; }
.wb-panel .jupyter-button { padding: 0 7px; }
.wb-panel .widget-dropdown > select {  /* the stock arrow is black in the dark theme too */
  background: var(--jp-icon-caret-down-empty, var(--jp-widgets-dropdown-arrow)) right center / 18px no-repeat
    var(--jp-widgets-input-background-color);
  text-overflow: ellipsis;
}
.wb-draggable { touch-action: none; }
.wb-panel .widget-html-content { line-height: 1.45; }
.wb-error { color: var(--jp-error-color1, #c62828); white-space: pre-wrap; max-height: 20em; overflow: auto; }
.wb-notice { border-left: 3px solid var(--jp-warn-color1, #f57c00); padding-left: 4px; margin: 2px; flex: none; }
.wb-quiet { color: var(--jp-ui-font-color2, #666); }
.wb-changed .widget-label { font-weight: bold; color: var(--jp-brand-color1, #1976d2); }
.wb-editor .widget-label { text-align: left; }
.wb-seed input[type=number], .wb-editor input[type=number] { padding: 0 4px; text-align: right; appearance: textfield; }
.wb-seed input::-webkit-inner-spin-button, .wb-editor input::-webkit-inner-spin-button { display: none; }
.wb-lines { max-height: 12em; overflow: auto; overflow-wrap: anywhere; }
.wb-columns .jupyter-widget-Collapse-contents { padding: 4px; }
.wb-editor .slider-container { margin: 0 8px 0 0; min-width: 50px; flex: 1 1 0; }
/* Once the kernel is gone: one line, in place of a broken link on every widget. */
.wb-panel .jupyter-widgets-disconnected::before { display: none !important; }
.wb-panel.jupyter-widgets-disconnected > * { opacity: 0.5; }
.wb-panel.jupyter-widgets-disconnected::before {
  content: "The kernel has stopped. Run the cells again to bring this back." !important;
  font: bold var(--jp-widgets-font-size) / 2 var(--jp-ui-font-family, sans-serif) !important;
  color: var(--jp-ui-font-color1, #222) !important;
}
</style>"""

_open_panels: list[tuple[tuple[str, int], "Panel"]] = []


class Panel:
    """Owns a view's widgets. Running its cell again closes it, so that re-runs leak nothing."""

    def __init__(self) -> None:
        self._widgets: list[Any] = []
        self._cleanups: list[Callable[[], None]] = []
        self.closed = False
        self._error_lines: list[Any] = []
        self.error = self.error_line()
        self.root = self.own(widgets.VBox())
        self.root.add_class("wb-panel")
        self._style = self.own(widgets.HTML(_STYLE, layout={"display": "none"}))
        if cell := running_cell():
            for entry in [entry for entry in _open_panels if entry[0][0] == cell[0] and entry[0] != cell]:
                _open_panels.remove(entry)
                entry[1].close()
            _open_panels.append((cell, self))

    def fill(self, *children: Any) -> None:
        """Lay out the view, with the line for errors under it unless the view has placed that itself."""
        placed = any(self.error in getattr(widget, "children", ()) for widget in self._widgets)
        self.root.children = [self._style, *children, *([] if placed else [self.error])]

    def error_line(self) -> Any:
        """Another place for errors, for controls that are too far from `error` for it to be seen."""
        self._error_lines.append(line := self.own(widgets.HTML(layout={"margin": "0 2px"})))
        return line

    def own(self, widget: Widget) -> Widget:
        self._widgets.append(widget)
        return widget

    def row(self, *children: Any, **layout: str) -> Any:
        return self.own(widgets.HBox(children, layout={"flex_flow": "row wrap", **layout}))

    def column(self, *children: Any, **layout: str) -> Any:
        return self.own(widgets.VBox(children, layout=layout))

    def button(self, label: str, tooltip: str, action: Callable[[], object], line: Any = None) -> Any:
        button = self.own(widgets.Button(description=label, tooltip=tooltip, layout={"width": "auto"}))
        button.on_click(self.guarded(lambda _: action(), line=line))
        return button

    def guarded(self, callback: Callable[..., object], clears: bool = True, line: Any = None) -> Callable[..., None]:
        """A widget callback whose errors show in `line`, or else in `error`. Jupyter would show them nowhere.

        It first clears earlier errors. Pass `clears=False` for the rest of a drag, to keep an error from its start.
        """

        def run(*arguments: Any) -> None:
            if clears:
                for shown in self._error_lines:
                    shown.value = ""
            try:
                callback(*arguments)
            except Exception as error:
                self.report(error, line)

        return run

    def report(self, error: BaseException, line: Any = None) -> None:
        text = str(error) if isinstance(error, SpecError) else "".join(traceback.format_exception(error))
        (line or self.error).value = f'<div class="wb-error" role="alert">{html.escape(text)}</div>'

    def on_close(self, cleanup: Callable[[], None]) -> None:
        self._cleanups.append(cleanup)

    def close(self) -> None:
        self.closed = True
        while self._cleanups:
            self._cleanups.pop()()
        self.discard(list(self._widgets))

    def discard(self, owned: list[Any]) -> None:
        """Close some widgets, with their layouts and styles, unless those are shared and so owned in their turn."""
        for widget in owned:
            self._widgets.remove(widget)
            parts = [getattr(widget, name, None) for name in ("layout", "style")]
            for part in filter(None, [widget, *parts]):
                if part not in self._widgets:
                    part.close()
