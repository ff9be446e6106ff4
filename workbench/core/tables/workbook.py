"""XLSX workbooks. Only stored values are read: no formula is calculated and no macro is run."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Font
from openpyxl.utils import range_boundaries

from workbench.core.errors import SpecError, brief
from workbench.core.tables.sheet import MAX_COLUMNS, Cell, Percent, Row, Sheet, Unreadable, letters, within_limits

MAX_UNZIPPED_BYTES = 100_000_000
_LAST_ROW = 1_048_576
_MERGED = re.compile(rb"mergeCell\s+ref=[\"']([A-Z]+\d+:[A-Z]+\d+)")
_FORMULA = re.compile(rb"<(?:\w+:)?f[\s>/]")
_NOT_CALCULATED = Unreadable("holds a formula with no stored value. Open the file in a spreadsheet, and save it again")


class Workbook:
    """`names` are its sheets, and `visible` the ones that are not hidden."""

    def __init__(self, file: str, content: bytes) -> None:
        self._file, self._content = file, content
        with self._reading():
            self._archive = zipfile.ZipFile(io.BytesIO(content))
            if sum(member.file_size for member in self._archive.infolist()) > MAX_UNZIPPED_BYTES:
                raise SpecError(f"{file}: unpacks to more than the limit of {MAX_UNZIPPED_BYTES:,} bytes")
            self._stored = self._load(data_only=True)
        self.names: list[str] = [sheet.title for sheet in self._stored.worksheets]
        self.visible = [name for name in self.names if self._stored[name].sheet_state == "visible"]

    def sheet(self, name: str, most_rows: int = _LAST_ROW) -> Sheet:
        with self._reading():
            stored = self._stored[name]
            # Read-only sheets, which alone can stop at a limit, do not list their merged cells.
            markup = self._archive.read(stored._worksheet_path)
            formulas = self._formulas(name, most_rows) if _FORMULA.search(markup) else set()
            rows = (
                Row(number, [_cell(cell, (number, place) in formulas) for place, cell in enumerate(cells)])
                for number, cells in _numbered(stored, most_rows)
            )
            kept = within_limits(f"{self._file}: sheet {name!r}", rows)
            self._doubt_placeholders(kept, formulas)
            _spread_merged(kept, _MERGED.findall(markup))
        return Sheet(self._file, kept, name)

    def _load(self, data_only: bool) -> Any:
        return openpyxl.load_workbook(io.BytesIO(self._content), read_only=True, data_only=data_only, keep_links=False)

    def _formulas(self, name: str, most_rows: int) -> set[tuple[int, int]]:
        rows = (
            Row(number, ["=" if cell.data_type == "f" else "" for cell in cells])
            for number, cells in _numbered(self._load(data_only=False)[name], most_rows)
        )
        found = within_limits(f"{self._file}: sheet {name!r}", rows)
        return {(row.number, place) for row in found for place, cell in enumerate(row.cells) if cell}

    def _doubt_placeholders(self, rows: list[Row], formulas: set[tuple[int, int]]) -> None:
        """Some libraries store 0 for every formula, and ask the spreadsheet to calculate them on opening."""
        numbered = {row.number: row for row in rows}
        cells = [(numbered[number], place) for number, place in formulas if number in numbered]
        if cells and all(row.at(place) in (0, _NOT_CALCULATED) for row, place in cells):
            books = [name for name in self._archive.namelist() if name.endswith("workbook.xml")]
            if any(re.search(rb'fullCalcOnLoad="(1|true)"', self._archive.read(name)) for name in books):
                for row, place in cells:
                    row.cells[place] = _NOT_CALCULATED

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


def _numbered(sheet: Any, most_rows: int) -> Iterator[tuple[int, Sequence[Any]]]:
    sheet.reset_dimensions()  # the stated size is often wrong, and would cut rows off
    return zip(range(1, most_rows + 1), sheet.iter_rows(), strict=False)


def _cell(cell: Any, is_formula: bool) -> Cell:
    value = cell.value
    if value is None:
        return _NOT_CALCULATED if is_formula and cell.data_type != "str" else ""
    if cell.data_type == "e":
        return Unreadable(f"holds the error {value}")
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return Unreadable(f"holds a date or time, {value}. Format the cell as a number or text, and type it again")
    if isinstance(value, str):
        return value.replace("_x000D_", "").replace("\r\n", "\n")
    if isinstance(value, bool):
        return value
    # Spreadsheets show 15 digits, so that 0.1 + 0.2 is 0.3 to their users.
    number: float = float(f"{value:.15g}") if is_formula else value
    return Percent(number) if "%" in re.sub(r'"[^"]*"|[\\_*].', "", cell.number_format or "") else number


def _spread_merged(rows: list[Row], merged: Iterable[bytes]) -> None:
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
        for number, row in enumerate(rows):
            sheet.append([_written(sheet, value, bold=number == 0) for value in row])
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _written(sheet: Any, value: Any, bold: bool) -> Any:
    if value is None or value == "":
        return None
    cell = WriteOnlyCell(sheet, value)
    if isinstance(value, str):
        # Text stays text, even when it starts with = and someone edits the cell.
        cell.data_type, cell.number_format = "s", "@"
    elif isinstance(value, float):
        # openpyxl writes 16 digits, and a float can need 17.
        cell.value, cell.data_type = repr(value), "n"
    if bold:
        cell.font = Font(bold=True)
    return cell
