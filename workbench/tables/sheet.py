"""A sheet of cells, whatever file it came from, and the way that its places are named."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from workbench.core.errors import SpecError

MAX_ROWS = 100_000
MAX_COLUMNS = 1_000
MAX_CELLS = 2_000_000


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


def date_cell(shown: object) -> Unreadable:
    return Unreadable(f"holds a date or time, {shown}. Format the cell as a number or text, and type it again")


class Row(NamedTuple):
    number: int
    cells: list[Cell]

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
class Problem:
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
            row = Row(row.number, row.cells[:MAX_COLUMNS])
        kept.append(row)
        cells += len(row.cells)
        check_size(where, len(kept), cells)
    return kept


def fill_merged(rows: list[Row], merged: Iterable[Block]) -> None:
    """Give each cell of a merged block the block's value."""
    indexes = {row.number: index for index, row in enumerate(rows)}
    for left, top, right, bottom in merged:
        if top not in indexes or right > MAX_COLUMNS:
            continue
        value = rows[indexes[top]].at(left - 1)
        for row in rows[indexes[top] : indexes[top] + bottom - top + 1]:
            if row.number <= bottom:
                row.cells.extend([""] * (right - len(row.cells)))
                row.cells[left - 1 : right] = [value] * (right - left + 1)


def check_size(where: str, rows: int, cells: int) -> None:
    if rows > MAX_ROWS or cells > MAX_CELLS:
        limit = f"{MAX_ROWS:,} rows" if rows > MAX_ROWS else f"{MAX_CELLS:,} cells"
        raise SpecError(f"{where}: has more than the limit of {limit}")
