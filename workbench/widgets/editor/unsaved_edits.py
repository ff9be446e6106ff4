"""The editor's notice of edits that the cell's earlier board never saved, with the button that restores them."""

from collections import Counter
from pathlib import Path
from weakref import WeakKeyDictionary

import ipywidgets as widgets

from workbench.base.errors import SpecError
from workbench.game.edits import edits_between, with_edits
from workbench.game.play import Play
from workbench.spec.changes import changes_in_words
from workbench.widgets.cell import notebook_path, running_cell
from workbench.widgets.editor.drafts import Drafts, discard
from workbench.widgets.editor.table_bar import lines_html
from workbench.widgets.panel import Panel

_drafts: WeakKeyDictionary[Play, Drafts] = WeakKeyDictionary()
_boards_shown = Counter[tuple[object, str]]()


def _drafts_of(play: Play) -> Drafts | None:
    """The drafts of the cell that first showed the play. None where cells have no ids, as under nbval."""
    if play not in _drafts and (cell := running_cell()):
        _boards_shown[cell, play.spec.id] += 1
        _drafts[play] = Drafts([notebook_path(), cell[0], _boards_shown[cell, play.spec.id]], play.spec)
    return _drafts.get(play)


class UnsavedEdits:
    """Keeps a draft of each edit that is made on screen, and offers the earlier drafts, newest first."""

    def __init__(self, panel: Panel, play: Play) -> None:
        self._panel, self._play, self._spec = panel, play, play.spec
        self._drafts, self._opening_hash = _drafts_of(play), play.spec.hash
        self._waiting = self._drafts.earlier() if self._drafts else {}
        self._offered: Path | None = None
        self._text, self._error = panel.own(widgets.HTML()), panel.error_line()
        buttons = panel.row(
            panel.button("Restore edits", "Make these edits again", self._restore, self._error),
            panel.button("Discard", "Forget these edits", lambda: self._forget(self._offered), self._error),
        )
        self._notice = panel.column(self._text, buttons)
        self._notice.add_class("wb-notice")
        self.widget = panel.column(self._notice, self._error)
        panel.on_close(play.watch(self._follow))
        for file, draft in list(self._waiting.items()):
            restored = with_edits(play.spec, draft.edits)
            if not (restored.remarks or edits_between(play.spec, restored.spec)):  # the cell's code now holds it
                self._forget(file)
        self._offer()

    def saved(self) -> None:
        if self._drafts:
            self._drafts.clear()

    def _follow(self) -> None:
        if self._play.spec is self._spec:
            return
        self._spec = self._play.spec
        # An edit made by a cell's code needs no draft, because the notebook holds that code.
        if self._drafts and not running_cell():
            try:
                self._drafts.keep(self._spec)
            except SpecError as error:
                self._panel.report(SpecError(f"Save your edits, as no draft can be kept: {error}"), self._error)
        self._offer()

    def _offer(self) -> None:
        """A draft that would change nothing is passed over."""
        spec, offers = self._play.spec, []
        for file, draft in self._waiting.items():
            restored = with_edits(spec, draft.edits)
            if lines := changes_in_words(spec, restored.spec) + restored.remarks:
                offers.append((file, lines))
        self._offered = offers[0][0] if offers else None
        if self._offered:
            since = (
                "" if self._waiting[self._offered].base_hash == self._opening_hash else " The spec has changed since."
            )
            older = f'<span class="wb-quiet">Older sets that follow: {len(offers) - 1}</span>' if offers[1:] else ""
            heading = f"<b>This cell's earlier board had unsaved edits.</b>{since}"
            self._text.value = heading + lines_html(offers[0][1]) + older
        self._notice.layout.display = None if self._offered else "none"

    def _restore(self) -> None:
        if file := self._offered:
            restored = with_edits(self._play.spec, self._waiting[file].edits)
            self._play.use(restored.spec)
            self._forget(file)
            if restored.remarks:
                raise SpecError("Not restored: " + "\n".join(restored.remarks))

    def _forget(self, file: Path | None) -> None:
        if file:
            discard(file)
            del self._waiting[file]
            self._offer()
