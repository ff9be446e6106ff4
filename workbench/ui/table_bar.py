"""The editor's spreadsheet buttons: upload a table, or download one."""

import html
import re
from functools import partial
from typing import Any

import ipywidgets as widgets

from workbench.core.play import Play
from workbench.core.spec.changes import changes_in_words
from workbench.ui.panel import Panel
from workbench.ui.uploader import Uploader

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
        about = "Replace this table from a CSV or TSV file, or each table that an XLSX file has a sheet for"
        self._upload = panel.own(Uploader(about=about, accept=".csv,.tsv,.txt,.xlsx,.xlsm"))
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
        self.widget = panel.column(panel.row(self._table, buttons), self._error, self._outcome)
        self.widget.add_class("wb-tables")
        self._shown_for = play.spec
        panel.on_close(play.watch(self._forget))

    def _uploaded(self, _: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        self._outcome.value = ""
        if (content := self._upload.received(message, buffers)) is not None:
            try:
                self._outcome.value = f"Reading {html.escape(message['name'])}…"
                self._import(message["name"], content)
            except Exception:
                self._outcome.value = ""
                raise

    def _import(self, name: str, content: bytes) -> None:
        from workbench.tables.importing import imported
        from workbench.tables.sources import Source

        before, table = self._play.spec, None if self._table.value == _ALL else self._table.value
        found = imported(before, [Source(name, content, table, whole=True)])
        self._play.use(found.spec)
        changes = changes_in_words(before, found.spec)
        heading = f"<b>{html.escape(name)} changed{':' if changes else ' nothing.'}</b>"
        self._shown_for, self._outcome.value = found.spec, heading + lines_html([*found.remarks, *changes])

    def _forget(self) -> None:
        if self._play.spec is not self._shown_for:
            self._outcome.value = ""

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
