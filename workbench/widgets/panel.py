"""The frame around every live view: it shows callbacks' errors, and closes its widgets when done."""

import html
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import ipywidgets as widgets
import traitlets

from workbench.base.errors import SpecError
from workbench.widgets.cell import running_cell

Widget = TypeVar("Widget")

_STYLE = f"<style>{Path(__file__).with_suffix('.css').read_text(encoding='utf-8')}</style>"

_open_panels: list[tuple[tuple[str, int], "Panel"]] = []


class Subject(traitlets.HasTraits):
    """The part of the spec that a board is about just now, such as `vehicles.van`. Its editor follows."""

    path = traitlets.Unicode()


class Panel:
    """Owns a view's widgets. Running its cell again closes it, so that re-runs leak nothing."""

    def __init__(self) -> None:
        self._widgets: list[Any] = []
        self._cleanups: list[Callable[[], None]] = []
        self.closed = False
        self.subject = Subject()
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

    def checkbox(self, label: str, tooltip: str, value: bool, changed: Callable[[], object]) -> Any:
        box = self.own(widgets.Checkbox(value, description=label, tooltip=tooltip, indent=False))
        box.observe(self.guarded(lambda _: changed()), "value")
        return box

    def toolbar(self, often: Sequence[Any], seldom: Sequence[Any]) -> Any:
        """A row of controls, and then More, which the browser opens into a menu of the rest.

        A button closes the menu, unless it is in a box of the class `wb-repeatable`.
        """
        more = self.own(widgets.Button(description="More", _dom_classes=["wb-more"]))
        return self.own(widgets.HBox([*often, more, self.column(*seldom).add_class("wb-menu")])).add_class("wb-toolbar")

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


class Notice:
    """A line that stands out, and takes no room while it has nothing to say."""

    def __init__(self, panel: Panel, markup: str = "") -> None:
        self.widget = panel.own(widgets.HTML(_dom_classes=["wb-notice"]))
        self.say(markup)

    def say(self, markup: str) -> None:
        self.widget.value, self.widget.layout.display = markup, None if markup else "none"
