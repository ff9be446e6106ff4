"""Finding a table's header in a sheet, and matching it to the table's columns."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from workbench.tables.columns import Column, TableType, name_key
from workbench.tables.delimited import HEADER_REACH
from workbench.tables.numerals import is_number, is_unit
from workbench.tables.sheet import Cell, Problem, Row, Sheet, is_empty, letters
from workbench.tables.values import text_of

_WITH_UNIT = re.compile(r"(?P<name>.+?)\s*(?:[(\[](?P<unit>[^()\[\]]*)[)\]]|%)", re.DOTALL)


@dataclass(frozen=True)
class Header:
    """`places` maps each column found to its position. `index` is the header's in the sheet's rows, or -1 if none."""

    row: Row
    index: int
    places: dict[str, int]


def fit(table: TableType, cells: Sequence[Cell]) -> int:
    """How many of the table's columns these cells name."""
    return len({column.name for _, column, _ in _named(table, cells)})


def find_header(table: TableType, sheet: Sheet) -> Header | None:
    fits = [fit(table, row.cells) for row in sheet.rows[:HEADER_REACH]]
    if best := max(fits, default=0):
        index = fits.index(best)
        # A plain name wins over one with a remark, such as "damage (old)".
        named = sorted(_named(table, sheet.rows[index].cells), key=lambda found: _is_remark(found[2], found[1]))
        return Header(sheet.rows[index], index, {column.name: place for place, column, _ in reversed(named)})
    required = [name for name, column in table.columns.items() if column.required]
    first = next((row for row in sheet.rows if not text_of(row.cells[0]).startswith("#")), None)
    if table.is_positional and first and [is_number(c) for c in first.cells if c != ""] == [True] * len(required):
        return Header(Row(0, list(required)), -1, {name: place for place, name in enumerate(required)})
    return None


def headed_as_percent(table: TableType, header: Header) -> set[str]:
    """The columns of plain numbers whose header says %, as in "Bonus (%)"."""
    named = _named(table, header.row.cells)
    return {c.name for place, c, unit in named if place == header.places[c.name] and _says_percent(unit, c)}


def _is_remark(unit: str, column: Column) -> bool:
    return bool(unit) and not is_unit(unit, column)


def _says_percent(unit: str, column: Column) -> bool:
    return unit == "%" and column.kind is float and column.number.unit in ("", "x")


def is_complete(table: TableType, header: Header | None) -> bool:
    return header is not None and all(name in header.places for name, c in table.columns.items() if c.required)


def header_problems(table: TableType, sheet: Sheet, header: Header, in_use: dict[str, str]) -> Iterator[Problem]:
    """`in_use` has the optional columns that may not be left out, each with a row that uses it."""
    row = header.row
    named = list(_named(table, row.cells))
    plainly_named = {column.name for _, column, unit in named if not _is_remark(unit, column)}
    for place, column, unit in named:
        first = header.places[column.name]
        is_remark = _is_remark(unit, column)
        if place == first:
            if is_remark and column.is_numeric and not _says_percent(unit, column):
                wanted = f"is in {column.number.unit}" if column.number.unit else "has no unit"
                yield Problem(sheet, f"{column.name} {wanted}, and the header says {unit!r}", row.number, place)
        elif not (is_remark and column.name in plainly_named):
            text = f"the header repeats the column {column.name}, which is also in column {letters(first)}. Keep one"
            yield Problem(sheet, text, row.number, place)
    absent = {name_key(name): column for name, column in table.columns.items() if name not in header.places}
    for place, cell in enumerate(row.cells):
        if place not in header.places.values() and not is_empty(cell):
            for key in _misspelt(name_key(text_of(cell)), list(absent)):
                text = f"unknown column {text_of(cell)!r}. Did you mean {absent.pop(key).name!r}? If not, rename it"
                yield Problem(sheet, text, row.number, place)
    for column in absent.values():
        if column.required:
            yield Problem(sheet, f"the header lacks the column {column.name}", row.number)
        elif column.name in in_use:
            text = f"the header lacks the column {column.name}, which {in_use[column.name]} uses"
            yield Problem(sheet, f"{text}. Add it: an empty cell means {column.default}", row.number)


def _misspelt(key: str, absent: list[str]) -> list[str]:
    swapped = [name for name in absent if len(name) > 2 and sorted(name) == sorted(key)]
    return swapped[:1] or get_close_matches(key, absent, n=1, cutoff=0.8)


def _named(table: TableType, cells: Sequence[Cell]) -> Iterator[tuple[int, Column, str]]:
    """Each cell that names a column: its place, the column, and what follows the name in brackets."""
    columns = {name_key(name + column.number.unit): column for name, column in table.columns.items()}  # "Mass, kg"
    columns |= {name_key(name): column for name, column in table.columns.items()}
    for place, cell in enumerate(cells):
        if isinstance(cell, str) and 0 < len(cell) < 200:
            text, unit = unicodedata.normalize("NFKC", cell).strip(), ""
            if name_key(text) not in columns and (parts := _WITH_UNIT.fullmatch(text)):
                text, unit = parts["name"], ("%" if parts["unit"] is None else parts["unit"].strip())
            if column := table.columns.get(text) or columns.get(name_key(text)):
                yield place, column, unit
