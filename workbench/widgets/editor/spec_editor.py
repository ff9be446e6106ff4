"""The spec editor: a slider or a checkbox for each parameter, made from the spec itself."""

import html
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from workbench.base.errors import SpecError
from workbench.base.paths import as_path
from workbench.game.mending import checkable
from workbench.game.play import Play
from workbench.spec.changes import changes_in_words
from workbench.widgets.editor.kept_edits import KeptEdits
from workbench.widgets.editor.outline import MOST_FOUND, Group, Outline, section_title
from workbench.widgets.editor.parameter_line import LineLooks, ParameterLine
from workbench.widgets.editor.row_menus import RowMenus
from workbench.widgets.editor.table_bar import TableBar, lines_html
from workbench.widgets.editor.unsaved_edits import UnsavedEdits
from workbench.widgets.panel import Notice, Panel


class Editor:
    """Edits the spec that a play uses, one group of parameters at a time, or those that a search finds.

    It opens on the first edit, or else on the subject of its board.

    `holder` is the object that the notebook's variable refers to, when that is a studio and not the play.
    """

    def __init__(self, panel: Panel, play: Play, holder: object = None) -> None:
        self._panel, self._play, kept = panel, play, KeptEdits(panel, play, holder or play)
        self._original, self._shown = play.unedited, play.spec
        self._lines: dict[str, ParameterLine] = {}
        self._plan: list[tuple[str, list[str]]] = []
        self._syncing, self._looks = False, LineLooks(panel)
        self._first, self._headings = Outline(self._original), list[Any]()
        self._search = panel.own(widgets.Text(placeholder="Search", _dom_classes=["wb-search"]))
        self._section, self._group = (
            panel.own(widgets.Dropdown(layout={"flex": "1 1 0", "width": "0"}, _dom_classes=[name]))
            for name in ("wb-section", "wb-group")
        )
        self._place, self._found = panel.row(self._section, self._group), panel.own(widgets.HTML())
        self._rows, self._menus = panel.column(), RowMenus(panel, play)
        self._refusal, save_error = panel.error_line(), panel.error_line()
        self._summary = panel.own(widgets.HTML())
        self._file = panel.own(widgets.Text(f"{play.spec.id}-edited.json"))
        self._unsaved, tables = UnsavedEdits(panel, play), TableBar(panel, play)
        reset = panel.button("Reset", "Go back to the numbers that this editor opened with", self._reset)
        save = panel.button("Save", "Save the edited spec under this name", self._save, save_error)
        about = "Say what each number means, and whether it is given, fitted or chosen"
        self._explains = panel.checkbox("Show meanings and origins", about, False, self._explain)
        seldom = self._explains, *tables.controls, panel.row(self._file, save).add_class("wb-apart")
        self._saved_note = Notice(panel)
        notices = self._unsaved.widget, save_error, self._saved_note.widget, tables.widget
        lines = self._place, self._rows, self._menus.widget, self._found.add_class("wb-quiet")
        parts = panel.toolbar([self._search, reset], seldom), *notices, *lines, self._summary, kept.widget
        self.widget = panel.column(*parts, flex="3 1 300px", min_width="280px", max_width="420px")
        self.widget.add_class("wb-editor")
        self._saved: set[Path] = set()
        self._outline = self._first if play.spec is self._original else Outline(play.spec)
        edited = (path.rpartition(".")[0] for path in self._original.differences(play.spec))
        self._open = next((path for path in edited if path and path in self._outline.groups), panel.subject.path)
        self._listen()
        self._sync()

    def _listen(self) -> None:
        def chosen(change: dict[str, Any]) -> None:
            groups = self._outline.groups
            in_section = (path for path in groups if groups[path].section == change["new"])
            self._open = next(in_section) if change["owner"] is self._section else change["new"]
            self._sync()

        def pointed_at(change: dict[str, Any]) -> None:
            # Not while the designer is at work in another section.
            if self._section.value == change["old"].partition(".")[0] or not change["old"]:
                self._open = change["new"]
                self._sync()

        panel, choose = self._panel, self._panel.guarded(chosen)
        for menu in (self._section, self._group):
            menu.observe(lambda change: None if self._syncing else choose(change), "value")
        self._search.observe(panel.guarded(lambda _: self._sync()), "value")
        panel.subject.observe(panel.guarded(pointed_at, clears=False), "path")
        panel.on_close(self._play.watch(lambda: None if self._play.spec is self._shown else self._sync()))

    def _explain(self) -> None:
        (self.widget.add_class if self._explains.value else self.widget.remove_class)("wb-explained")

    def _sync(self) -> None:
        """Bring the controls in line with the play's spec, whoever changed it."""
        if self._syncing:
            return
        self._syncing = True
        try:
            if self._shown is not self._play.spec:
                self._shown, self._outline = self._play.spec, Outline(self._play.spec)
                self._saved_note.say("")
            query = self._search.value.strip()
            groups = self._search_for(query) if query else self._open_group()
            self._place.layout.display = "none" if query else None
            self._menus.show(groups, self._first, bool(query))
            parameters = {path: each for group in groups for path, each in group.parameters.items()}
            self._looks.fit(parameters.values())
            self._build(groups, bool(query))
            changes = self._original.differences(self._shown)
            for path, parameter in parameters.items():
                self._lines[path].show(parameter, path in changes)
            lines = changes_in_words(self._original, self._shown, self._outline.title_of)
            self._summary.value = f'<div class="wb-heading">Your changes</div>{lines_html(lines)}' if lines else ""
        finally:
            self._syncing = False

    def _search_for(self, query: str) -> list[Group]:
        groups, count = self._outline.search(query)
        more = f"{count - MOST_FOUND:,} more. Add a word to narrow the search." if count > MOST_FOUND else ""
        self._found.value = more if count else "Nothing matches."
        return groups

    def _open_group(self) -> list[Group]:
        """The first of its section if the open one is gone, or else the first of all."""
        groups = self._outline.groups
        self._found.value = "" if groups else "This spec has no numbers to edit."
        if self._open not in groups:
            near = (path for path in groups if groups[path].section == self._section.value)
            self._open = next(near, next(iter(groups), ""))
        section = groups[self._open].section if groups else None
        sections = {group.section: section_title(group.section) for group in groups.values()}
        members = {path: group.title for path, group in groups.items() if group.section == section}
        for menu, titles, value in ((self._section, sections, section), (self._group, members, self._open)):
            if (options := tuple((title, path) for path, title in titles.items())) != menu.options:
                menu.options = options
            menu.value = value if titles else None
        self._section.layout.display = None if len(groups) > 1 else "none"
        self._group.layout.display = None if members.keys() - {section} else "none"
        return self._outline.opened(self._open)

    def _build(self, groups: list[Group], is_search: bool) -> None:
        """Each group has a heading, but for one that the menus name."""
        wanted = [(group.title if is_search or n else "", group.parameters) for n, group in enumerate(groups)]
        if (plan := [(title, list(parameters)) for title, parameters in wanted]) == self._plan:
            return
        old = [widget for line in self._lines.values() for widget in (line.widget, *line.widget.children)]
        old += self._headings
        self._plan, self._lines, self._headings, rows = plan, {}, [], list[Any]()
        for title, parameters in wanted:
            if title and parameters:
                heading = widgets.HTML(
                    html.escape(title), layout={"order": str(len(rows))}, _dom_classes=["wb-heading"]
                )
                self._headings.append(self._panel.own(heading))
                rows.append(heading)
            for path, parameter in parameters.items():
                line = ParameterLine(self._panel, parameter, self._looks, len(rows), partial(self._edited, path))
                self._lines[path] = line
                rows.append(line.widget)
        self._rows.children = [*rows, self._refusal]
        self._panel.discard(old)

    def _edited(self, path: str, value: Any) -> None:
        if not self._syncing:
            # Shown under its own line by CSS order: to insert it there would rebuild the lines, and lose the focus.
            self._refusal.layout.order = self._lines[path].widget.layout.order
            self._panel.guarded(self._apply, line=self._refusal)(path, value)

    def _apply(self, path: str, value: Any) -> None:
        original = self._original.parameters().get(path)
        # A number that is moved back to its first value gets its first origin back too.
        origin = original.origin if original and original.value == value else "chosen"
        try:
            edited = self._play.spec.change({path: value}, origin=origin)
        except SpecError:
            self._sync()
            raise
        self._play.use(edited)

    def _reset(self) -> None:
        self._play.revert(self._original)
        self._sync()

    def _save(self) -> None:
        path = as_path(self._file.value.strip()).resolve()
        if path.exists() and path not in self._saved:
            raise SpecError(f"{path} exists already, and was left as it is. Choose another name")
        # A slider can break a target too, and a spec may have come with a broken one.
        fit = checkable(self._play.spec)
        self._saved.add(fit.spec.save(path))
        self._unsaved.saved()
        self._saved_note.say(lines_html([f"Saved {path}", *fit.remarks]))
