"""The editor's spreadsheet buttons: upload a table, or download one."""

import html
import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import ipywidgets as widgets

from workbench.core.errors import SpecError
from workbench.core.play import Play
from workbench.core.spec.changes import changes_in_words
from workbench.ui.column_picker import ColumnPicker
from workbench.ui.panel import Panel
from workbench.ui.uploader import Uploader

if TYPE_CHECKING:
    from workbench.tables.sources import Source

_ALL = "all tables"


class TableBar:
    """An upload replaces the chosen table, or all that a workbook holds, and says what that changed."""

    def __init__(self, panel: Panel, play: Play) -> None:
        self._panel, self._play = panel, play
        self._downloader: Any = None
        names = [*play.spec.table_names(), _ALL]
        self._table = panel.own(
            widgets.Dropdown(options=names, layout={"flex": "1", "width": "0", "min_width": "84px"})
        )
        self._table.tooltip = "The table to upload or download"
        self._error = panel.error_line()
        about = "Replace this table from a CSV or TSV file, or each table that a workbook has a sheet for"
        self._upload = panel.own(Uploader(about=about, accept=".csv,.tsv,.txt,.xlsx,.xlsm,.ods,.geojson,.gpx"))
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
        buttons = panel.row(self._upload, csv, xlsx, flex_flow="row")
        self._picker = ColumnPicker(panel, self._read_again, self._error)
        self.widget = panel.column(panel.row(self._table, buttons), self._error, self._outcome, self._picker.widget)
        self.widget.add_class("wb-tables")
        self._shown_for = self._before = play.spec
        self._source: Source | None = None
        panel.on_close(play.watch(self._forget))

    def _uploaded(self, _: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        from workbench.tables.sources import Source

        self._clear()
        if (content := self._upload.received(message, buffers)) is None:
            return
        table = None if self._table.value == _ALL else self._table.value
        source = Source(message["name"], content, table, whole=True)
        self._shown_for = self._before = self._play.spec
        try:
            self._import(source)
        finally:
            with suppress(SpecError):  # a file that has no sheet to show
                headings, columns = source.headings(type(self._before))
                if headings:
                    self._source = source
                    self._picker.show(headings, columns, opened=None in headings.values())

    def _read_again(self, columns: dict[str, str | None]) -> None:
        if self._source:
            self._import(replace(self._source, columns=columns))

    def _import(self, source: "Source") -> None:
        """Into the spec as it was before the upload, so that a reading under the wrong columns leaves no trace."""
        from workbench.tables.importing import imported

        name, shown = html.escape(source.file), self._shown_for
        self._outcome.value = f"Reading {name}…"
        try:
            found = imported(self._before, [source])
            self._shown_for = found.spec
            self._play.use(found.spec)
        except Exception:
            self._shown_for, self._outcome.value = shown, ""
            raise
        changes = changes_in_words(self._before, found.spec)
        heading = f"<b>{name} changed{':' if changes else ' nothing.'}</b>"
        self._outcome.value = heading + lines_html([*found.remarks, *changes])

    def _forget(self) -> None:
        if self._play.spec is not self._shown_for:
            self._clear()

    def _clear(self) -> None:
        self._outcome.value, self._source = "", None
        self._picker.hide()

    def _download(self, kind: str) -> None:
        from workbench.tables.exporting import exported
        from workbench.ui.downloader import Downloader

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
