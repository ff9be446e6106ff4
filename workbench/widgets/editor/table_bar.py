"""The editor's spreadsheet buttons: upload a table, or download one."""

import html
import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import ipywidgets as widgets

from workbench.base.errors import SpecError
from workbench.game.play import Play
from workbench.spec.changes import changes_in_words
from workbench.widgets.editor.column_picker import ColumnPicker
from workbench.widgets.editor.uploader import Uploader
from workbench.widgets.panel import Panel

if TYPE_CHECKING:
    from workbench.tables.uploads import Uploads

_ALL = "all tables"


class TableBar:
    """An upload replaces the chosen table, or those that the file clearly holds, and `widget` says what that changed.

    `controls` go in the editor's menu.
    """

    def __init__(self, panel: Panel, play: Play) -> None:
        self._panel, self._play = panel, play
        self._downloader: Any = None
        names = [*play.spec.table_names(), _ALL]
        self._table = panel.own(widgets.Dropdown(options=names, description="Table", _dom_classes=["wb-apart"]))
        self._table.tooltip = "The table to upload or download"
        self._error = panel.error_line()
        about = "Replace this table from a CSV or TSV file, or each table that a workbook has a sheet for"
        self._upload = panel.own(Uploader(about=about, accept=".csv,.tsv,.txt,.xlsx,.xlsm,.ods,.json,.geojson,.gpx"))
        self._upload.on_msg(panel.guarded(self._uploaded, line=self._error))
        csv, xlsx = (
            panel.button(f"↓ {kind}", f"Download this table as {kind}", partial(self._download, kind), self._error)
            for kind in ("CSV", "XLSX")
        )

        def offer_formats(_: object = None) -> None:
            csv.disabled = self._table.value == _ALL  # a CSV file holds one table

        self._table.observe(offer_formats, "value")
        offer_formats()
        self._outcome = panel.own(widgets.HTML())
        self.controls = self._table, panel.row(self._upload, csv, xlsx)
        self._picker = ColumnPicker(panel, self._read_again, self._error)
        self.widget = panel.column(self._error, self._outcome, self._picker.widget)
        self.widget.add_class("wb-tables")
        self._shown_for = self._before = play.spec
        self._uploads: Uploads | None = None
        panel.on_close(play.watch(self._forget))

    def _uploaded(self, _: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        from workbench.tables.sources import Source
        from workbench.tables.uploads import Uploads

        self._clear()
        if (content := self._upload.received(message, buffers)) is None:
            return
        self._shown_for = self._before = spec = self._play.spec
        source = Source(message["name"], content, None if self._table.value == _ALL else self._table.value, whole=True)
        with suppress(SpecError):  # the import says what is wrong with the file, or reads it in the game's own format
            source = source.recognised(type(spec))
        self._table.value = source.table or _ALL
        self._uploads = self._uploads or Uploads()
        self._uploads.add(spec, source)
        try:
            self._import(self._uploads)
        finally:
            with suppress(SpecError):  # a file that has no sheet to show
                headings, columns = source.headings(type(spec))
                if headings and not spec._part_in(source.file, content):
                    self._picker.show(headings, columns, opened=None in headings.values())

    def _read_again(self, columns: dict[str, str | None]) -> None:
        if uploads := self._uploads:
            uploads.sources[-1] = replace(uploads.sources[-1], columns=columns)
            self._import(uploads)

    def _import(self, uploads: "Uploads") -> None:
        """Into the spec as it was before the upload, so that a reading under the wrong columns leaves no trace."""
        names, shown = html.escape(" and ".join(source.file for source in uploads.sources)), self._shown_for
        self._outcome.value = f"Reading {names}…"
        try:
            found = uploads.read(self._before)
            self._shown_for = found.spec
            self._play.use(found.spec)
        except Exception:
            waiting = f"<b>Choose the table {uploads.needed} under More, and upload it. {names} will wait for it.</b>"
            self._shown_for, self._outcome.value = shown, waiting if uploads.needed else ""
            raise
        changes = changes_in_words(self._before, found.spec)
        heading = f"<b>{names} changed{':' if changes else ' nothing.'}</b>"
        self._outcome.value = heading + lines_html([*found.remarks, *changes])

    def _forget(self) -> None:
        if self._play.spec is not self._shown_for:
            self._uploads = None
            self._clear()

    def _clear(self) -> None:
        self._outcome.value = ""
        self._picker.hide()

    def _download(self, kind: str) -> None:
        from workbench.tables.exporting import exported
        from workbench.widgets.editor.downloader import Downloader

        spec, table = self._play.spec, self._table.value
        name = re.sub(r"[^\w.-]+", "_", spec.id if table == _ALL else f"{spec.id}-{table}") + f".{kind.lower()}"
        content = exported(spec, spec.table_names() if table == _ALL else [table], name)
        if self._downloader is None:
            self._downloader = self._panel.own(Downloader())
            self.widget.children = (*self.widget.children, self._downloader)
        self._downloader.offer(name, content)


def lines_html(lines: list[str]) -> str:
    """Lines of plain text, in a box that scrolls when they are many."""
    return f'<div class="wb-lines">{"<br>".join(map(html.escape, lines))}</div>'
