"""Workbooks, XLSX or ODS. Only stored values are read: no formula is calculated and no macro is run.

The cells are read here because no library shows all that an import must check. calamine gives an error or an
uncalculated formula as an empty cell, and 55% as a plain 0.55. openpyxl 3.1 finds no sheet in Strict XLSX, fails on
styles that are wrapped in AlternateContent, and gives a date in a Chinese or Japanese format as a plain number. It
shows merged cells and tables only once it has built every cell, so no limit could stop it.
"""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from workbench.base.errors import SpecError
from workbench.tables.files.ods import OdsSheets
from workbench.tables.files.sheet import Sheet, not_a_table
from workbench.tables.files.xlsx import XlsxSheets

MAX_UNZIPPED_BYTES = 100_000_000


class Workbook:
    """`names` are its sheets, and `visible` the ones that are not hidden."""

    def __init__(self, file: str, content: bytes) -> None:
        self._file = file
        with self._reading():
            self._archive = archive = zipfile.ZipFile(io.BytesIO(content))
            if sum(member.file_size for member in archive.infolist()) > MAX_UNZIPPED_BYTES:
                raise SpecError(f"{file}: unpacks to more than the limit of {MAX_UNZIPPED_BYTES:,} bytes")
            self._parts = {name.replace("\\", "/").lower(): name for name in archive.namelist()}
            is_ods = b"opendocument.spreadsheet" in self._part("mimetype")
            self._sheets = OdsSheets(self._part) if is_ods else XlsxSheets(self._part)
        if not self._sheets.shown:
            raise not_a_table(file)
        self.names: list[str] = list(self._sheets.shown)
        self.visible: list[str] = [name for name, shown in self._sheets.shown.items() if shown]

    def sheet(self, name: str, most_rows: int | None = None) -> Sheet:
        with self._reading():
            return Sheet(self._file, self._sheets.rows(name, f"{self._file}: sheet {name!r}", most_rows), name)

    def _part(self, name: str) -> bytes:
        """A file of the archive, which is empty if it is not there."""
        markup = self._archive.read(self._parts[name.lower()]) if name.lower() in self._parts else b""
        if b"<!DOCTYPE" in markup.replace(b"\0", b""):
            raise ValueError("it declares a document type")
        return markup

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except SpecError:
            raise
        except Exception:  # a damaged file can raise any kind
            raise not_a_table(self._file, "it is no workbook, or is damaged") from None
