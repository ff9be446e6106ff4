"""Finding a sheet's header, by the columns that it names or else by its shape, and matching it to a table's."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from statistics import median

from workbench.spec.subclasses import CLASS
from workbench.tables.columns import Column, TableType, name_key
from workbench.tables.files.delimited import HEADER_REACH
from workbench.tables.files.sheet import Cell, Row, Sheet, SheetProblem, is_empty, letters
from workbench.tables.headings import heading_key, is_passed_over, named
from workbench.tables.numerals import is_number, is_unit
from workbench.tables.values import text_of


@dataclass(frozen=True)
class Header:
    """`places` maps each column found to its position. `index` is the header's in the sheet's rows, or -1 if none."""

    row: Row
    index: int
    places: dict[str, int]


def fit(table: TableType, cells: Sequence[Cell]) -> int:
    """How many of the table's columns these cells name. A row of data may name one by chance, such as "Attack"."""
    places = {column.name: place for place, column, _ in named(table, cells)}
    if places and not _has_required(table, places) and any(map(is_number, cells)) and len(set(places.values())) < 2:
        return 0
    return len(set(places.values()))


def find_header(table: TableType, sheet: Sheet) -> Header | None:
    top = sheet.rows[:HEADER_REACH]
    fits = [fit(table, row.cells) for row in top]
    if best := max(fits, default=0):
        marked = [index for index, row in enumerate(top) if fits[index] and "##var" in map(heading_key, row.cells)]
        index = marked[0] if marked else fits.index(best)
        # A plain name wins over one with a remark, such as "damage (old)".
        found = sorted(named(table, top[index].cells), key=lambda entry: _is_remark(entry.unit, entry.column))
        places = {column.name: place for place, column, _ in reversed(found)}
        among_its_like = any(_filled(row) >= _filled(top[index]) for row in top[:index])
        if best > 1 or _has_required(table, places) or not among_its_like:
            return Header(top[index], index, places)
    required = [name for name, column in table.columns.items() if column.required]
    first = next((row for row in sheet.rows if not text_of(row.at(0)).startswith("#")), None)
    if table.is_positional and first and [is_number(c) for c in first.cells if c != ""] == [True] * len(required):
        return Header(Row(0, list(required)), -1, {name: place for place, name in enumerate(required)})
    return None


def header_by_shape(sheet: Sheet) -> Row | None:
    """Where no heading is known: the widest row of names above the first full row that has a number."""
    top = [row for row in sheet.rows[:HEADER_REACH] if not row.is_banner]
    widths = list(map(_filled, top))
    usual = median(widths or [0])
    above = next((n for n, row in enumerate(top) if widths[n] >= usual and any(map(is_datum, row.cells))), None)
    named = [row for row in top[:above] if not any(map(is_datum, row.cells))]
    if usual == 1 and above:  # a title is as wide as the header of one column
        named.reverse()
    if max(map(_filled, named), default=-1) < usual / 2:
        return None
    # A heading that is merged over a group of columns shows in each.
    return max(named, key=lambda row: len(set(map(text_of, row.cells)) - {""}))


def is_datum(cell: Cell) -> bool:
    return not isinstance(cell, str) or is_number(cell)


def likely_header(table: TableType, sheet: Sheet) -> Sequence[Cell]:
    """The header's cells, even if they name no column."""
    if header := find_header(table, sheet):
        return header.row.cells if header.index >= 0 else ()
    return row.cells if (row := header_by_shape(sheet)) else ()


def _filled(row: Row) -> int:
    return sum(not is_empty(cell) for cell in row.cells)


def _has_required(table: TableType, places: dict[str, int]) -> bool:
    return all(name in places for name, column in table.columns.items() if column.required)


def headed_as_percent(table: TableType, header: Header) -> set[str]:
    """The columns of plain numbers whose header says %, as in "Bonus (%)"."""
    found = named(table, header.row.cells)
    return {c.name for place, c, unit in found if place == header.places[c.name] and _says_percent(unit, c)}


def _is_remark(unit: str, column: Column) -> bool:
    return bool(unit) and not is_unit(unit, column)


def _says_percent(unit: str, column: Column) -> bool:
    return unit == "%" and column.kind is float and column.number.unit in ("", "x")


def is_complete(table: TableType, header: Header | None) -> bool:
    return header is not None and _has_required(table, header.places)


def clear_fits(tables: Iterable[TableType], sheet: Sheet, rival: TableType | None) -> list[TableType]:
    """The tables that read the most of the sheet's headings, if that is nearly all, and more than `rival` reads."""
    least = len(set(header.places.values())) if rival and (header := find_header(rival, sheet)) else 0
    counts = []
    for table in tables:
        if (header := find_header(table, sheet)) and is_complete(table, header):
            count, width = len(set(header.places.values())), _filled(header.row)
            if count > least and (count == width > 1 or count > max(2, width / 2)):
                counts.append((count, table))
    return [table for count, table in counts if count == max(count for count, _ in counts)]


def header_problems(table: TableType, sheet: Sheet, header: Header) -> Iterator[SheetProblem]:
    row = header.row
    found = named(table, row.cells)
    plainly_named = {column.name for _, column, unit in found if not _is_remark(unit, column)}
    for place, column, unit in found:
        first = header.places[column.name]
        is_remark = _is_remark(unit, column)
        if place == first:
            if is_remark and column.is_numeric and not _says_percent(unit, column):
                wanted = f"is in {column.number.unit}" if column.number.unit else "has no unit"
                yield SheetProblem(sheet, f"{column.name} {wanted}, and the header says {unit!r}", row.number, place)
        elif not (is_remark and column.name in plainly_named):
            text = f"the header repeats the column {column.name}, which is also in column {letters(first)}. Keep one"
            yield SheetProblem(sheet, text, row.number, place)
    lacking = (c for name, c in table.columns.items() if name not in (*header.places, CLASS) and not c.stands_for)
    absent = {name_key(column.name): column for column in lacking}
    for place, cell in enumerate(row.cells):
        if place not in header.places.values() and not is_empty(cell) and not is_passed_over(table, row.cells, place):
            for key in _misspelt(name_key(text_of(cell)), list(absent)):
                text = f"unknown column {text_of(cell)!r}. Did you mean {absent.pop(key).name!r}? If not, rename it"
                yield SheetProblem(sheet, text, row.number, place)
    for column in absent.values():
        if column.required:
            or_names = ", or a column of names" if column.name == "id" and column.kind is str else ""
            yield SheetProblem(sheet, f"the header lacks the column {column.name}{or_names}", row.number)


def _misspelt(key: str, absent: list[str]) -> list[str]:
    swapped = [name for name in absent if len(name) > 2 and sorted(name) == sorted(key)]
    return swapped[:1] or get_close_matches(key, absent, n=1, cutoff=0.8)
