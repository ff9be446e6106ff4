"""After an upload: the sheet's headings, each with a menu of the columns that it can be read as."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets as widgets

from workbench.widgets.panel import Panel

_NOT_READ = "(not read)"


class ColumnPicker:
    """This is `columns=` for the editor. `read_again` gets the choices that differ from what was first shown."""

    def __init__(self, panel: Panel, read_again: Callable[[dict[str, str | None]], None], error_line: Any) -> None:
        self._panel = panel
        self._first: Mapping[str, str | None] = {}
        self._menus: dict[str, Any] = {}
        about = "Read the same file, with these columns"
        self._again = panel.button("Read again", about, lambda: read_again(self._choices()), error_line)
        self._again.layout.align_self = "flex-start"
        self._list = panel.column(max_height="18em", overflow="hidden auto")
        self.widget = panel.own(widgets.Accordion([panel.column(self._list, self._again)], titles=["Columns"]))
        self.widget.add_class("wb-columns")
        self.hide()

    def show(self, headings: Mapping[str, str | None], columns: Sequence[str], opened: bool) -> None:
        self.hide()
        self._first = headings
        for heading, column in headings.items():
            options = [(_NOT_READ, ""), *((name, name) for name in columns)]
            menu = widgets.Dropdown(options=options, value=column or "", layout={"width": "auto", "flex": "none"})
            # A description is never read as HTML, but a pair of dollars would be read as mathematics.
            menu.description, menu.tooltip = heading.replace("$", "＄"), heading
            menu.style.description_width = "45%"
            self._menus[heading] = self._panel.own(menu)
        self._list.children = list(self._menus.values())
        self.widget.selected_index = 0 if opened else None
        self.widget.layout.display = None

    def hide(self) -> None:
        self.widget.layout.display, self._list.children = "none", []
        self._panel.discard(list(self._menus.values()))
        self._menus = {}

    def _choices(self) -> dict[str, str | None]:
        chosen = {heading: menu.value or None for heading, menu in self._menus.items()}
        changed = {heading: column for heading, column in chosen.items() if column != self._first[heading]}
        # If two menus show one column, both are passed on, so that the import refuses rather than picks one.
        taken = set(changed.values()) - {None}
        return changed | {heading: column for heading, column in chosen.items() if column is None or column in taken}
