"""In the editor: a menu of a table's rows for each field that names one."""

from functools import partial
from typing import Any

import ipywidgets as widgets

from workbench.base.words import capitalised, words_of
from workbench.game.mending import mended
from workbench.game.play import Play
from workbench.spec.references import rows_of
from workbench.widgets.editor.outline import Group, Outline
from workbench.widgets.editor.table_bar import lines_html
from workbench.widgets.panel import Panel

_NONE = "(none)"


class RowMenus:
    """Those of the groups that are on show."""

    def __init__(self, panel: Panel, play: Play) -> None:
        self._panel, self._play = panel, play
        self._menus: dict[str, Any] = {}
        self._showing = False
        self._list, self._error, self._remarks = panel.column(), panel.error_line(), panel.own(widgets.HTML())
        self.widget = panel.column(self._list, self._error, self._remarks)
        self.widget.add_class("wb-row-menus")

    def show(self, groups: list[Group], original: Outline, is_search: bool) -> None:
        spec, self._remarks.value = self._play.spec, ""
        wanted = {path: (group, each) for group in groups for path, each in group.references.items()}
        first = {path: each for group in original.groups.values() for path, each in group.references.items()}
        if list(wanted) != list(self._menus):
            old, self._menus = self._menus, {path: self._menu(path) for path in wanted}
            self._list.children = list(self._menus.values())
            self._panel.discard(list(old.values()))
        self._showing = True
        try:
            for path, (group, each) in wanted.items():
                menu, ids = self._menus[path], [row.id for row in rows_of(spec, each.mark.table)]
                options = (*((_NONE, blank) for blank in each.blanks[:1]), *((str(name), name) for name in ids))
                if menu.options != options:
                    menu.options = options
                menu.index = ids.index(each.name) + bool(each.blanks) if each.name in ids else 0
                menu.tooltip = f"{path}: a row of {each.mark.table}"
                field = " ".join(map(str, each.location[-2 if isinstance(each.location[-1], int) else -1 :]))
                label = f"{group.title}: {words_of(field)}" if is_search else capitalised(words_of(field))
                menu.description = label.replace("$", "＄")  # a pair of dollars would be read as mathematics
                is_changed = path not in first or first[path].name != each.name
                (menu.add_class if is_changed else menu.remove_class)("wb-changed")
        finally:
            self._showing = False

    def _menu(self, path: str) -> Any:
        menu = widgets.Dropdown(layout={"width": "auto"})
        choose = self._panel.guarded(partial(self._chosen, path, menu), line=self._error)
        menu.observe(lambda change: None if self._showing else choose(change["old"]), "index")
        return self._panel.own(menu)

    def _chosen(self, path: str, menu: Any, old_index: int) -> None:
        try:
            edited = mended(self._play.spec, self._play.spec.change({path: menu.options[menu.index][1]}))
        except Exception:
            self._showing = True
            menu.index, self._showing = old_index, False
            raise
        self._play.use(edited.spec)
        self._remarks.value = lines_html(edited.remarks)
