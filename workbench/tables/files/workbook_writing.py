"""Writing XLSX workbooks."""

import io
import re
from collections.abc import Mapping, Sequence
from typing import Any

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Font

from workbench.base.errors import SpecError, brief
from workbench.tables.files.sheet import letters

_LAST_ROW = 1_048_576
# A spreadsheet reads _x0041_ as A, unless its first underscore is itself escaped.
_LIKE_AN_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")


def write_workbook(sheets: Mapping[str, Sequence[Sequence[Any]]]) -> bytes:
    """Each sheet's first row is its header."""
    for name, rows in sheets.items():
        if len(rows) > _LAST_ROW:
            raise SpecError(f"{name}: {len(rows) - 1:,} rows do not fit in a workbook's sheet. Save them as CSV")
        for text in (cell for row in rows for cell in row if isinstance(cell, str)):
            if ILLEGAL_CHARACTERS_RE.search(text) or len(text) > 32_767:
                raise SpecError(f"{name}: a workbook cannot hold {brief(text)}: it is too long, or has a control code")
    book, content = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name[-31:])
        sheet.freeze_panes = "B2"
        for place, column in enumerate(zip(*rows[:100], strict=True)):
            sheet.column_dimensions[letters(place)].width = min(3 + max(len(str(value)) for value in column), 50)
        for number, row in enumerate(rows):
            sheet.append([_written(sheet, value, bold=number == 0) for value in row])
        sheet.close()
    book.save(content)
    return content.getvalue()


def _written(sheet: Any, value: Any, bold: bool) -> Any:
    if value is None or value == "":
        return None
    cell = WriteOnlyCell(sheet, _LIKE_AN_ESCAPE.sub("_x005F_", value) if isinstance(value, str) else value)
    if isinstance(value, str):
        # Text stays text, even when it starts with = and someone edits the cell.
        cell.data_type, cell.number_format = "s", "@"
    elif isinstance(value, int | float) and not isinstance(value, bool):
        # openpyxl writes 16 digits, and a number can need more.
        cell.value, cell.data_type = str(value), "n"
    if bold:
        cell.font = Font(bold=True)
    return cell
