"""Reading a sheet as the rows of a table, and noting every problem on the way."""

import math
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from pydantic import ValidationError

from workbench.core.errors import Fault
from workbench.core.spec.validation_errors import faults_of
from workbench.tables.columns import TableType
from workbench.tables.header import Header, fit, headed_as_percent, header_problems
from workbench.tables.numerals import decimal_mark, is_number, is_percentage
from workbench.tables.sheet import Problem, Row, Sheet, is_empty
from workbench.tables.values import is_spreadsheet_error, text_of, value_of

_TOTAL = re.compile(r"(?i)\b((sub)?totals?|sum|(zwischen)?summe|gesamt)\b|[合总小]计")
_AVERAGE = re.compile(r"(?i)(average|avg|mean|mittelwert|durchschnitt|moyenne|平均值?)[.:]?")
_COUNTER_HEADS = ("", "#", "no", "no.", "nr", "nr.", "row", "index", "序号")


class SheetReading:
    """`rows` holds the valid rows, by row number. `refused` has the ids of the others."""

    def __init__(self, table: TableType, sheet: Sheet, header: Header, old_rows: tuple[Any, ...]) -> None:
        self.table, self.sheet, self._header = table, sheet, header
        self.rows: dict[int, Any] = {}
        self.refused: set[str] = set()
        self._first_use: dict[str, int] = {}
        self._old = {row.id: row for row in old_rows if hasattr(row, "id")}
        self._numeric = [place for name, place in header.places.items() if table.columns[name].is_numeric]
        self._in_percent = headed_as_percent(table, header)
        self._below = [row for row in sheet.rows[header.index + 1 :] if not self._is_comment(row)]
        # A header that is merged over two rows shows in both.
        if self._below and len(header.places) > 1 and self._repeats_header(self._below[0]):
            del self._below[0]
        self._body = [row for row in self._below if not all(is_empty(row.at(at)) for at in header.places.values())]
        self._mark = decimal_mark((row.at(place) for row in self._body for place in self._numeric), sheet.delimiter)
        self.problems = list(header_problems(table, sheet, header, self._columns_in_use()))
        for row in sheet.rows[: max(header.index, 0)]:
            if self._numeric and all(is_number(row.at(place)) for place in self._numeric[:3]) and self._has_all(row):
                self.note(row.number, (), "lies above the header, yet looks like a row of the table. Move or delete it")
        for index, row in enumerate(self._body):
            self._read(row, after_gap=index > 0 and row.number > self._body[index - 1].number + 1)
        self._refuse_totals()

    def note(self, number: int | None, inside: tuple[str | int, ...], text: str) -> None:
        """Record a problem with a row, or with the cell that `inside`, or the start of `text`, names."""
        column = str(inside[0]) if inside else ""
        if not column and (name := text.partition(": ")[0]) in self.table.columns:
            column, text = name, text.partition(": ")[2]
        place = self._header.places.get(column)
        text = f"{column}: {text}" if column and place is None else text
        self.problems.append(Problem(self.sheet, text, number, place, column))
        self.set_aside(number)

    def set_aside(self, number: int | None) -> None:
        if hasattr(row := self.rows.pop(number or 0, None), "id"):
            self.refused.add(row.id)

    def unread_numbers(self) -> Iterator[Problem]:
        """Warn of extra columns that hold numbers, which the author may expect to be read. Text is taken for notes."""
        width = max((len(row.cells) for row in self._below), default=0)
        for place in sorted(set(range(width)) - set(self._header.places.values())):
            if any(is_number(row.at(place)) for row in self._below) and not self._counts_rows(place):
                text = f"holds numbers, but is no column of {self.table.name}, and was not read"
                yield Problem(self.sheet, text, None, place, text_of(self._header.row.at(place)))

    def _counts_rows(self, place: int) -> bool:
        """Whether a column only numbers the rows, as pandas' index does."""
        numbers = [text_of(row.at(place)) for row in self._body]
        counts = any(numbers == [str(first + n) for n in range(len(numbers))] for first in (0, 1))
        return counts and text_of(self._header.row.at(place)).lower() in _COUNTER_HEADS

    def _columns_in_use(self) -> dict[str, str]:
        if "id" not in self._header.places:
            return {}
        staying = [self._old.get(text_of(row.at(self._header.places["id"]))) for row in reversed(self._body)]
        return {
            name: row.id
            for row in filter(None, staying)
            for name, column in self.table.columns.items()
            if column.kind in (int, float, bool) and getattr(row, name) != column.default
        }

    def _has_all(self, row: Row) -> bool:
        places = self._header.places
        return not any(is_empty(row.at(places[name])) for name in places if self.table.columns[name].required)

    def _repeats_header(self, row: Row) -> bool:
        return all(row.at(place) == self._header.row.at(place) for place in self._header.places.values())

    def _first_cell(self, row: Row) -> tuple[int, str]:
        """The place and text of the row's first cell, which is further right when the whole table is."""
        for place, cell in enumerate(row.cells[: min(self._header.places.values()) + 1]):
            if not is_empty(cell):
                return place, cell.strip() if isinstance(cell, str) else ""
        return 0, ""

    def _is_comment(self, row: Row) -> bool:
        place, text = self._first_cell(row)
        if not text.startswith("#"):
            return False
        if is_spreadsheet_error(text):
            return not text.strip("#") and all(map(is_empty, row.cells[place + 1 :]))
        if place in self._numeric:
            return True
        if text.startswith("# "):
            # Among notes or names, "# of copies" may just be text.
            required = (at for name, at in self._header.places.items() if self.table.columns[name].required)
            return place in required or not self._has_all(row)
        return not (self._has_all(row) or any(is_number(row.at(place)) for place in self._numeric))

    def _read(self, row: Row, after_gap: bool) -> None:
        if problem := self._shape_problem(row, after_gap):
            self.note(row.number, (), problem)
            return
        values, faults = self._values(row)
        if isinstance(name := values.get("id"), str | int):
            if (first := self._first_use.setdefault(str(name), row.number)) != row.number:
                faults.append((("id",), f"the id {name!r} is also in row {first}. Each row needs its own"))
            if self._first_cell(row)[1] == name and str(name).startswith("#") and name not in self._old:
                faults.append((("id",), f"could be a comment or an id. Delete the row, or write '{name}"))
        built = self._built(values, faults)
        for inside, text in faults:
            self.note(row.number, inside, text)
        if faults or built is None:
            self.refused.add(str(name))
        else:
            self.rows[row.number] = built

    def _shape_problem(self, row: Row, after_gap: bool) -> str:
        width = len(self._header.row.cells)
        if self._first_cell(row)[1].startswith("# "):
            return "could be a comment or a row of the table. Delete the row, or its #"
        if not self._has_digit(row) and fit(self.table, row.cells) == len(self._header.places) > 1:
            return "repeats the header. Delete it"
        if self.sheet.delimiter and not all(map(is_empty, row.cells[width:])):
            return f"has more cells than the header has columns. Put quotes round a cell with {self.sheet.delimiter!r}"
        if self.sheet.delimiter == " " and len(row.cells) < width:
            return "has fewer cells than the header has columns, and spaces do not show which is empty"
        if self._is_cut_off(row):
            return "stops short at the end of the file, which may have been cut off. If it is whole, end the line"
        filled = {text_of(cell) for cell in row.cells} - {""} if after_gap else set()
        if len(filled) == 1 and len(self._header.places) > 1 and not filled & self._old.keys():
            return "stands apart with one cell, and looks like a note. Delete it, or start it with #"
        return ""

    def _has_digit(self, row: Row) -> bool:
        """A quick way to tell most rows from a header."""
        return any(str(row.at(place)).lstrip("-")[:1].isdigit() for place in self._numeric)

    def _is_cut_off(self, row: Row) -> bool:
        if not (self.sheet.ends_mid_line and row is self.sheet.rows[-1] and len(self._body) > 1):
            return False
        shortest_other = min(len(other.cells) for other in self._body[:-1])
        return len(row.cells) < min(shortest_other, max(self._header.places.values()) + 1)

    def _values(self, row: Row) -> tuple[dict[str, Any], list[Fault]]:
        values: dict[str, Any] = {}
        faults: list[Fault] = []
        for name, place in self._header.places.items():
            column, cell = self.table.columns[name], row.at(place)
            try:
                if not is_empty(cell):
                    values[name] = value_of(cell, column, self._mark)
                    if name in self._in_percent and values[name] and not is_percentage(cell):
                        bare = values.pop(name)
                        raise ValueError(
                            f"could be {bare} or {bare}%. Write the sign in the cell, or not in the header"
                        )
                elif column.required:
                    raise ValueError("is empty, and has no default")
            except ValueError as error:
                faults.append(((name,), str(error)))
        return values, faults

    def _built(self, values: dict[str, Any], faults: list[Fault]) -> Any:
        """The row, or None. What is wrong with it joins `faults`."""
        columns = self.table.columns
        if self.table.is_positional:
            whole = all(name in values for name, column in columns.items() if column.required)
            return self.table.row_type(**values) if whole else None
        if isinstance(values.get("id"), str) and (old := self._old.get(values["id"])):
            # A sheet need not repeat names and descriptions.
            values = {name: getattr(old, name) for name in columns if name not in self._header.places} | values
        given = {name: v for name, v in values.items() if columns[name].required or v != columns[name].default}
        try:
            row = self.table.row_type.model_validate(given)
        except ValidationError as error:
            # A cell that could not be read is missing here, and has been reported.
            faults += [
                (inside, text)
                for inside, text in faults_of(error, self.table.row_type)
                if (inside[0] in values if inside else not faults)
            ]
            return None
        # If the sheet has the pair b-a and the spec has a-b, keep a-b, since paths and targets use that id.
        if hasattr(row, "turned") and row.id not in self._old and row.turned().id in self._old:
            row = row.turned()
        old = self._old.get(getattr(row, "id", None))
        return old if old is not None and dict(old) == dict(row) else row

    def _refuse_totals(self) -> None:
        for number, row in list(self.rows.items()):
            if (
                (name := getattr(row, "id", None)) is not None
                and name not in self._old
                and self._is_summary_row(number)
            ):
                self.note(number, (), "is a row of totals or averages. Delete it, or start it with '# '")

    def _is_summary_row(self, number: int) -> bool:
        """Whether the row is named as a total or an average, and some column bears that out."""
        row = self.rows[number]
        is_total = _TOTAL.search(str(row.id))
        if not (is_total or _AVERAGE.fullmatch(str(row.id))):
            return False
        for name in (name for name, column in self.table.columns.items() if column.is_numeric):
            value = getattr(row, name)
            others = [getattr(other, name) or 0 for other in self.rows.values() if other is not row]
            if not value or len(others) < 2:
                continue
            if is_total:
                above = [getattr(other, name) or 0 for at, other in reversed(self.rows.items()) if at < number]
                subtotals = list(accumulate(filter(None, above)))[1:]
                if any(math.isclose(value, total) for total in (sum(others), *subtotals)):
                    return True
            elif len(set(others)) > 1 and math.isclose(value, sum(others) / len(others), rel_tol=0.01):
                return True
        return False
