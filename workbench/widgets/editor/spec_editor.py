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
from workbench.spec.model import Parameter
from workbench.widgets.editor.kept_edits import KeptEdits
from workbench.widgets.editor.parameter_line import LineLooks, ParameterLine
from workbench.widgets.editor.row_menus import RowMenus, menus_by_group
from workbench.widgets.editor.table_bar import TableBar, lines_html
from workbench.widgets.editor.unsaved_edits import UnsavedEdits
from workbench.widgets.panel import Panel


class Editor:
    """Edits the spec that a play uses, one group of parameters at a time.

    `holder` is the object that the notebook's variable refers to, when that is a studio and not the play.
    """

    def __init__(self, panel: Panel, play: Play, holder: object = None) -> None:
        self._panel, self._play, kept = panel, play, KeptEdits(panel, play, holder or play)
        self._original, self._shown = play.unedited, play.spec
        self._lines: dict[str, ParameterLine] = {}
        self._syncing, self._looks = False, LineLooks(panel)
        self._group = panel.own(widgets.Dropdown(layout={"width": "auto"}))
        self._rows, self._menus = panel.column(), RowMenus(panel, play)
        self._refusal, save_error = panel.error_line(), panel.error_line()
        self._summary = panel.own(widgets.HTML())
        self._file = panel.own(widgets.Text(f"{play.spec.id}-edited.json", layout={"flex": "1", "width": "0"}))
        buttons = panel.row(
            panel.button("Reset", "Go back to the numbers that this editor opened with", self._reset),
            self._file,
            panel.button("Save", "Save the edited spec under this name", self._save, save_error),
        )
        self._unsaved, tables = UnsavedEdits(panel, play), TableBar(panel, play)
        lines = panel.column(self._rows, self._menus.widget)
        parts = (self._unsaved.widget, self._group, lines, buttons, save_error, tables.widget, self._summary)
        self.widget = panel.column(*parts, kept.widget, flex="3 1 250px", min_width="250px", max_width="420px")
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
            groups |= {name: {} for name in menus_by_group(self._shown) if name not in groups}
            if tuple(groups) != self._group.options:
                chosen, self._group.options = self._group.value, tuple(groups)
                self._group.value = chosen if chosen in groups else next(iter(groups), None)
            group = groups.get(self._group.value, {})
            self._menus.show(self._group.value, self._original)
            self._looks.fit(group.values())
            if list(group) != list(self._lines):
                self._build(group)
            changes = self._original.differences(self._shown)
            for path, parameter in group.items():
                self._lines[path].show(parameter, path in changes)
            lines = changes_in_words(self._original, self._shown)
            heading = f'<span class="wb-quiet">{"All changes so far:" if lines else "No changes yet."}</span>'
            self._summary.value = heading + lines_html(lines)
        finally:
            self._syncing = False

    def _build(self, group: dict[str, Parameter]) -> None:
        old = [widget for line in self._lines.values() for widget in (line.widget, *line.widget.children)]
        self._lines = {
            path: ParameterLine(self._panel, parameter, self._looks, order, partial(self._edited, path))
            for order, (path, parameter) in enumerate(group.items())
        }
        self._rows.children = [*(line.widget for line in self._lines.values()), self._refusal]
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
        self._sync()
        self._summary.value += f'<b class="wb-lines">Saved {html.escape(str(path))}</b>{lines_html(fit.remarks)}'
