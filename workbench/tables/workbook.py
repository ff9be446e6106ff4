"""XLSX workbooks. Only stored values are read: no formula is calculated and no macro is run."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any
from xml.etree.ElementTree import iterparse

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles import Font
from openpyxl.styles.numbers import BUILTIN_FORMATS, BUILTIN_FORMATS_MAX_SIZE
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.utils import range_boundaries
from openpyxl.worksheet._reader import FORMULA_TAG, ROW_TAG, VALUE_TAG, WorkSheetParser
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.writer.excel import ExcelWriter

from workbench.core.errors import SpecError, brief
from workbench.tables.sheet import (
    MAX_COLUMNS,
    Cell,
    Percent,
    Row,
    Sheet,
    Unreadable,
    check_size,
    letters,
    within_limits,
)

MAX_UNZIPPED_BYTES = 100_000_000
_LAST_ROW = 1_048_576
_MERGED = re.compile(rb"mergeCell\s+ref=[\"']([A-Z]+\d+:[A-Z]+\d+)")
_WITHOUT_ADDRESS = re.compile(rb'<(?:c|row)(?! r=")[\s/>]')
_BLANK_CELL = re.compile(rb'<c r="[^<>/]*+(?:/>|></c>)')
_BLANK_ROW = re.compile(rb'<row r="[^<>/]*+(?:/>|></row>)')
_NOT_CALCULATED = Unreadable("holds a formula with no stored value. Open the file in a spreadsheet, and save it again")


class Workbook:
    """`names` are its sheets, and `visible` the ones that are not hidden.

    openpyxl's parts read the strings, styles and cells. Its sheets are not used: they show a formula or its value but
    not both, and build every cell that is merely formatted.
    """

    def __init__(self, file: str, content: bytes) -> None:
        self._file = file
        with self._reading():
            self._reader = reader = ExcelReader(io.BytesIO(content), read_only=True, keep_links=False)
            if sum(member.file_size for member in reader.archive.infolist()) > MAX_UNZIPPED_BYTES:
                raise SpecError(f"{file}: unpacks to more than the limit of {MAX_UNZIPPED_BYTES:,} bytes")
            reader.read_manifest()
            reader.read_strings()
            reader.read_workbook()
            apply_stylesheet(reader.archive, reader.wb)
            self._percent_styles = _percent_styles(reader.wb)
            sheets = [(sheet, link) for sheet, link in reader.parser.find_sheets() if link.Type.endswith("/worksheet")]
        self._parts = {sheet.name: link.target for sheet, link in sheets}
        self.names: list[str] = list(self._parts)
        self.visible: list[str] = [sheet.name for sheet, _ in sheets if sheet.state == "visible"]

    def sheet(self, name: str, most_rows: int | None = None) -> Sheet:
        where = f"{self._file}: sheet {name!r}"
        with self._reading():
            markup = self._reader.archive.read(self._parts[name])
            if b"<!DOCTYPE" in markup:
                raise ValueError("a sheet declares a document type")
            # Drop blank cells for speed, unless some cell has no address and is placed by counting those before it.
            if not _WITHOUT_ADDRESS.search(markup):
                markup = _BLANK_ROW.sub(b"", _BLANK_CELL.sub(b"", markup))
                if most_rows is None:
                    check_size(where, markup.count(b"</row>"), markup.count(b"</c>"))
            formulas: list[tuple[list[Cell], int]] = []
            rows = within_limits(where, islice(self._rows(markup, formulas), most_rows))
            self._mark_uncalculated(formulas)
            _fill_merged(rows, _MERGED.findall(markup))
        return Sheet(self._file, rows, name)

    def _rows(self, markup: bytes, formulas: list[tuple[list[Cell], int]]) -> Iterator[Row]:
        """Each formula is added to `formulas`, as its row's cells and its place among them."""
        book = self._reader.wb
        parser = WorkSheetParser(
            None, self._reader.shared_strings, True, book.epoch, book._date_formats, book._timedelta_formats
        )
        for _, row in iterparse(io.BytesIO(markup)):
            if row.tag != ROW_TAG:
                continue
            parser.row_counter, parser.col_counter = int(float(row.get("r", parser.row_counter + 1))), 0
            cells: list[Cell] = []
            for element in row:
                parsed = parser.parse_cell(element)
                is_formula, place = element.find(FORMULA_TAG) is not None, parsed["column"] - 1
                if is_formula:
                    formulas.append((cells, place))
                elif parsed["value"] is None:
                    continue
                cells.extend([""] * (place + 1 - len(cells)))
                if parsed["value"] is not None:
                    cells[place] = _cell(parsed, is_formula, parsed["style_id"] in self._percent_styles)
                elif parsed["data_type"] != "str" or element.find(VALUE_TAG) is None:
                    cells[place] = _NOT_CALCULATED
            row.clear()
            yield Row(parser.row_counter, cells)

    def _mark_uncalculated(self, formulas: list[tuple[list[Cell], int]]) -> None:
        """Some libraries store 0 for every formula, and ask the spreadsheet to calculate them on opening."""
        if formulas and all(cells[place] in (0, Percent(0), _NOT_CALCULATED) for cells, place in formulas):
            settings = self._reader.archive.read(self._reader.parser.workbook_part_name)
            if re.search(rb'fullCalcOnLoad="(1|true)"', settings):
                for cells, place in formulas:
                    cells[place] = _NOT_CALCULATED

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which hold no values
                yield
        except SpecError:
            raise
        except Exception as error:  # openpyxl lets every kind through from a damaged file
            raise SpecError(
                f"{self._file}: is not an XLSX workbook, or is damaged ({str(error)[:80]}). Save it as XLSX or CSV"
            ) from None


def _percent_styles(book: Any) -> set[int]:
    formats = BUILTIN_FORMATS | dict(enumerate(book._number_formats, BUILTIN_FORMATS_MAX_SIZE))
    # A quoted or escaped % is only a label, and scales nothing.
    scaled = {key for key, code in formats.items() if "%" in re.sub(r'"[^"]*"|[\\_*].', "", code or "")}
    return {index for index, style in enumerate(book._cell_styles) if style.numFmtId in scaled}


def _cell(parsed: dict[str, Any], is_formula: bool, is_percent: bool) -> Cell:
    value = parsed["value"]
    if parsed["data_type"] == "e":
        return Unreadable(f"holds the error {value}")
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return Unreadable(f"holds a date or time, {value}. Format the cell as a number or text, and type it again")
    if isinstance(value, str):
        return value.replace("_x000D_", "").replace("\r\n", "\n")
    if isinstance(value, bool):
        return value
    # Spreadsheets show 15 digits, so that 0.1 + 0.2 is 0.3 to their users.
    number: float = float(f"{value:.15g}") if is_formula else value
    return Percent(number) if is_percent else number


def _fill_merged(rows: list[Row], merged: Iterable[bytes]) -> None:
    """Give each cell of a merged block the block's value."""
    indexes = {row.number: index for index, row in enumerate(rows)}
    for reference in merged:
        left, top, right, bottom = range_boundaries(reference.decode())
        if top not in indexes or right > MAX_COLUMNS:
            continue
        value = rows[indexes[top]].at(left - 1)
        for row in rows[indexes[top] : indexes[top] + bottom - top + 1]:
            if row.number <= bottom:
                row.cells.extend([""] * (right - len(row.cells)))
                row.cells[left - 1 : right] = [value] * (right - left + 1)


def write_workbook(sheets: Mapping[str, Sequence[Sequence[Any]]]) -> bytes:
    """Each sheet's first row is its header."""
    for name, rows in sheets.items():
        if len(rows) > _LAST_ROW:
            raise SpecError(f"{name}: {len(rows) - 1:,} rows do not fit in a workbook's sheet. Save them as CSV")
        for text in (cell for row in rows for cell in row if isinstance(cell, str)):
            if ILLEGAL_CHARACTERS_RE.search(text) or len(text) > 32_767:
                raise SpecError(f"{name}: a workbook cannot hold {brief(text)}: it is too long, or has a control code")
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name[-31:])
        sheet.freeze_panes = "B2"
        for place, column in enumerate(zip(*rows[:100], strict=True)):
            sheet.column_dimensions[letters(place)].width = min(3 + max(len(str(value)) for value in column), 50)
        sheet._writer = WorksheetWriter(sheet, io.BytesIO())
        sheet._writer.write_top()
        for number, row in enumerate(rows):
            sheet.append([_written(sheet, value, bold=number == 0) for value in row])
    content = io.BytesIO()
    _MemoryWriter(book, zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED)).save()
    return content.getvalue()


class _MemoryWriter(ExcelWriter):  # type: ignore[misc]
    """openpyxl's writer passes each sheet through a temporary file, for which there may be no room or no folder."""

    def write_worksheet(self, sheet: Any) -> None:
        sheet.close()
        sheet._drawing, sheet._rels = None, sheet._writer._rels
        self._archive.writestr(sheet.path[1:], sheet._writer.read())
        self.manifest.append(sheet)


def _written(sheet: Any, value: Any, bold: bool) -> Any:
    if value is None or value == "":
        return None
    cell = WriteOnlyCell(sheet, value)
    if isinstance(value, str):
        # Text stays text, even when it starts with = and someone edits the cell.
        cell.data_type, cell.number_format = "s", "@"
    elif isinstance(value, int | float) and not isinstance(value, bool):
        # openpyxl writes 16 digits, and a number can need more.
        cell.value, cell.data_type = str(value), "n"
    if bold:
        cell.font = Font(bold=True)
    return cell
