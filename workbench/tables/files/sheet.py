"""A sheet of cells, whatever file it came from, and the way that its places are named."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from workbench.base.errors import SpecError

MAX_ROWS = 100_000
MAX_COLUMNS = 16_384  # given: the width of an Excel sheet
MAX_CELLS = 2_000_000

_SUMMING = re.compile(
    r"(?:SUM|AVERAGE|MEDIAN|SUBTOTAL)\((?:\d+[,;])?\[?\.?(?P<column>[A-Z]+)\d+:\.?(?P=column)(?P<last>\d+)\]?\)"
)


@dataclass(frozen=True)
class Percent:
    """A workbook's number that is shown as a percentage: 0.55 for 55%."""

    share: float


@dataclass(frozen=True)
class Unreadable:
    """A cell that holds no value, such as a formula that was never calculated."""

    problem: str


Cell = str | int | float | bool | Percent | Unreadable
"""An empty cell is ""."""
Block = tuple[int, int, int, int]
"""Merged cells: the left column, top row, right column and bottom row, each counted from 1."""

NOT_CALCULATED = Unreadable("holds a formula with no stored value. Open the file in a spreadsheet, and save it again")


def not_a_table(file: str, clue: str = "") -> SpecError:
    """The one error for every format that is not read, and for a damaged file."""
    advice = "Save it as XLSX, ODS or CSV UTF-8, with no password"
    return SpecError(f"{file}: cannot be read as a table{clue and f' ({clue})'}. {advice}")


def date_cell(shown: object) -> Unreadable:
    return Unreadable(f"holds a date or time, {shown}. Format the cell as a number or text, and type it again")


class Row(NamedTuple):
    """`sums` are the places of formulas that total or average cells above them.

    A banner's only content is one cell that is merged across columns, as a title or a divider is.
    """

    number: int
    cells: list[Cell]
    sums: tuple[int, ...] = ()
    is_banner: bool = False

    def at(self, place: int) -> Cell:
        return self.cells[place] if place < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    """The rows that are not empty. A workbook's sheet has a `name`, and a text file has a `delimiter`."""

    file: str
    rows: list[Row]
    name: str = ""
    delimiter: str = ""
    ends_mid_line: bool = False


@dataclass(frozen=True)
class SheetProblem:
    """`row` counts from 1, as in a spreadsheet, and `place` from 0."""

    sheet: Sheet
    text: str
    row: int | None = None
    place: int | None = None
    column: str = ""

    def __str__(self) -> str:
        parts = [f"sheet {self.sheet.name!r}"] if self.sheet.name else []
        if self.row:
            parts.append(f"row {self.row}")
        if self.place is not None:
            parts.append(f"column {letters(self.place)}" + (f" ({self.column})" if self.column else ""))
        return f"{', '.join(parts)}: {self.text}" if parts else self.text


def letters(place: int) -> str:
    """A column's letters: A for 0, AA for 26."""
    return (letters(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)


def is_empty(cell: Cell) -> bool:
    return isinstance(cell, str) and not cell.strip()


def within_limits(where: str, rows: Iterable[Row]) -> list[Row]:
    """The rows that hold something. Reading stops at the first one past a limit."""
    kept: list[Row] = []
    cells = 0
    for row in rows:
        if all(map(is_empty, row.cells)):
            continue
        if len(row.cells) > MAX_COLUMNS:
            if not all(map(is_empty, row.cells[MAX_COLUMNS:])):
                raise SpecError(f"{where}: row {row.number} is wider than the limit of {MAX_COLUMNS:,} columns")
            row = row._replace(cells=row.cells[:MAX_COLUMNS])
        kept.append(row)
        cells += len(row.cells)
        check_size(where, len(kept), cells)
    return kept


def sums_above(formula: str, number: int, place: int) -> bool:
    """Whether a cell's formula, as XLSX or ODS spells it, is a total or an average of its own column above it."""
    found = _SUMMING.fullmatch(formula.removeprefix("of:=").replace("$", "").replace(" ", "").upper())
    return bool(found and found["column"] == letters(place) and int(found["last"]) < number)


def fill_merged(where: str, rows: list[Row], merged: Iterable[Block]) -> None:
    """Give each cell of a merged block the block's value, as far as the widest row reaches."""
    indexes = {row.number: index for index, row in enumerate(rows)}
    widest, filled = max((len(row.cells) for row in rows), default=0), 0
    for left, top, right, bottom in merged:
        if (index := indexes.get(top)) is None or is_empty(value := rows[index].at(left - 1)):
            continue
        right, first = min(right, widest), rows[index]
        if right > left and all(is_empty(cell) for at, cell in enumerate(first.cells, 1) if not left <= at <= right):
            rows[index] = first._replace(is_banner=True)
        for row in rows[index : index + bottom - top + 1]:
            if row.number <= bottom:
                check_size(where, 0, filled := filled + right - min(left - 1, len(row.cells)))
                row.cells.extend([""] * (right - len(row.cells)))
                row.cells[left - 1 : right] = [value] * (right - left + 1)


def check_size(where: str, rows: int, cells: int) -> None:
    if rows > MAX_ROWS or cells > MAX_CELLS:
        limit = f"{MAX_ROWS:,} rows" if rows > MAX_ROWS else f"{MAX_CELLS:,} cells"
        raise SpecError(f"{where}: has more than the limit of {limit}")
