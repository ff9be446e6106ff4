"""Reading a sheet as the rows of a table, and noting every problem on the way."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from workbench.base.errors import Fault, Faults, unknown
from workbench.spec.references import loosely
from workbench.spec.subclasses import CLASS, classes_by_name, restored
from workbench.spec.validation_errors import faults_of
from workbench.tables.columns import TableType, columns_of
from workbench.tables.files.sheet import Row, Sheet, SheetProblem, is_empty
from workbench.tables.gathering import gathered
from workbench.tables.header import Header, fit, headed_as_percent, header_problems, is_complete
from workbench.tables.identities import date_faults, ids_by_name, made_id
from workbench.tables.layout import Layout
from workbench.tables.numerals import decimal_mark, is_number, is_percentage
from workbench.tables.totals import TOTALS_PROBLEM, summary_rows
from workbench.tables.values import is_checklist, text_of, value_of

SAY_WHICH = "Say which heading is which with columns=, --columns or the editor's Columns"

USE_COLUMNS = "Use columns= to read a column, or to pass it over"


class SheetReading:
    """`rows` holds the valid rows, by row number. `refused` has the ids of the others."""

    def __init__(self, table: TableType, sheet: Sheet, header: Header, old_rows: tuple[Any, ...]) -> None:
        self.table, self.sheet, self._header = table, sheet, header
        self.rows: dict[int, Any] = {}
        self.refused: set[str] = set()
        self._first_use: dict[str, int] = {}
        self._kept: set[str] = set()
        self._strays: list[SheetProblem] = []
        self._old = {row.id: row for row in old_rows if hasattr(row, "id")}
        self._loose = {loosely(str(name)) for name in self._old}
        self._ids_by_name = ids_by_name(table, header, self._old)
        self._makes_ids = "id" in table.columns and table.columns["id"] != columns_of(table.row_type)["id"]
        self._in_percent = headed_as_percent(table, header)
        self._layout = layout = Layout(table, sheet, header, self._old)
        self._body, self._numeric = layout.body, layout.numeric
        self._mark = decimal_mark((row.at(place) for row in self._body for place in self._numeric), sheet.delimiter)
        self._checklists = {
            name
            for name, place in header.places.items()
            if table.columns[name].kind is bool and is_checklist(row.at(place) for row in self._body)
        }
        self.problems = list(header_problems(table, sheet, header))
        if not is_complete(table, header):
            self._suggest_unread()
        for row in sheet.rows[: max(header.index, 0)]:
            is_like_data = self._numeric and all(is_number(row.at(place)) for place in self._numeric[:3])
            if is_like_data and layout.has_all(row) and not layout.is_off(row):
                self.note(row.number, (), "lies above the header, yet looks like a row of the table. Move or delete it")
        for index, row in enumerate(self._body):
            self._read(row, after_gap=index > 0 and row.number > self._body[index - 1].number + 1)
        for number in summary_rows(table, self.rows, self._old):
            self.note(number, (), TOTALS_PROBLEM)

    def note(self, number: int | None, inside: tuple[str | int, ...], text: str) -> None:
        """Record a problem with a row, or with the cell that `inside`, or the start of `text`, names."""
        column = str(inside[0]) if inside else ""
        if not column and (name := text.partition(": ")[0]) in self.table.columns:
            column, text = name, text.partition(": ")[2]
        place = self._header.places.get(column)
        text = f"{column}: {text}" if column and place is None else text
        self.problems.append(SheetProblem(self.sheet, text, number, place, column))
        self.set_aside(number)

    def set_aside(self, number: int | None) -> None:
        if hasattr(row := self.rows.pop(number or 0, None), "id"):
            self.refused.add(row.id)

    def remarks(self) -> Iterator[SheetProblem]:
        """What the author should know of how the columns were read."""
        if unread := self._layout.unread():
            text = f"{self._layout.listed(unread)} {'were' if unread[1:] else 'was'} not read into {self.table.name}"
            yield SheetProblem(self.sheet, f"{text}. {USE_COLUMNS}")
        if kept := [name for name in self.table.columns if name in self._kept]:
            yield SheetProblem(
                self.sheet, f"has no column for {', '.join(kept)}, so the rows that stay keep what they had"
            )
        yield from gathered(self._strays)
        for name, place in self._header.places.items():
            if others := self.table.columns[name].stands_for:
                text = f"was read as 1 for each {name} that it names, and 0 for the rest of {', '.join(others)}"
                yield SheetProblem(self.sheet, f"{self._layout.listed([place])} {text}")

    def _suggest_unread(self) -> None:
        """The column that the header lacks may be there under another heading."""
        blamed = {problem.place for problem in self.problems}
        lacks = [index for index, problem in enumerate(self.problems) if problem.place is None]
        if lacks and (unread := [place for place in self._layout.unread() if place not in blamed]):
            last = self.problems[lacks[-1]]
            text = f"{last.text}. Not read: {self._layout.listed(unread)}. {SAY_WHICH}"
            self.problems[lacks[-1]] = replace(last, text=text)

    def _id_of(self, row: Row) -> str:
        text = text_of(row.at(self._header.places["id"]))
        # The apostrophe that guards '1-2-3 in our CSV is still there if the file came back through pandas.
        known = (name for name in (text, text_of(text)) if name in self._old)
        return next(known, self._ids_by_name.get(loosely(text), text))

    def _class_of(self, row: Row) -> Any:
        """The one that the row names, or else that of the row which it replaces. A ValueError if there is none."""
        places = self._header.places
        old = self._old.get(self._id_of(row)) if CLASS in self.table.columns and "id" in places else None
        if CLASS not in places:
            return self.table.row_type if old is None else type(old)
        known = classes_by_name([self.table.row_type], old)
        if (name := text_of(row.at(places[CLASS]))) and name not in known:
            raise ValueError(unknown("class", name, known))
        return known.get(name, self.table.row_type)

    def _read(self, row: Row, after_gap: bool) -> None:
        if problem := self._shape_problem(row, after_gap):
            self.note(row.number, (), problem)
            return
        try:
            kind = self._class_of(row)
        except ValueError as error:
            self.note(row.number, (CLASS,), str(error))
            return
        values, faults = self._values(row, kind)
        if isinstance(values.get("id"), str) and not self.table.columns["id"].choices:
            values["id"] = self._id_of(row)
            # "Strike" is no new name for the card strike, which is shown so already.
            shown = getattr(self._old.get(values["id"]), "title", None)
            if self._header.places.get("name") == self._header.places["id"] and shown == values.get("name", ""):
                values["name"] = self._old[values["id"]].name
        if self.sheet.delimiter and "id" in values:
            faults += date_faults(values, row.at(self._header.places["id"]), self._old)
        if "id" not in values and "id" in columns_of(kind) and self._makes_ids:
            values["id"] = made_id(self.table, values, self._first_use)
        if isinstance(name := values.get("id"), str | int):
            if (first := self._first_use.setdefault(str(name), row.number)) != row.number:
                faults.append((("id",), f"the id {name!r} is also in row {first}. Each row needs its own"))
            if self._layout.first_cell(row)[1] == name and str(name).startswith("#") and name not in self._old:
                faults.append((("id",), f"could be a comment or an id. Delete the row, or write '{name}"))
        built = self._built(kind, values, faults)
        for inside, text in faults:
            self.note(row.number, inside, text)
        if faults or built is None:
            self.refused.add(str(name))
        else:
            self.rows[row.number] = built

    def _shape_problem(self, row: Row, after_gap: bool) -> str:
        width = len(self._header.row.cells)
        if self._layout.first_cell(row)[1].startswith("# "):
            return "could be a comment or a row of the table. Delete the row, or its #"
        if set(row.sums) & set(self._numeric) and not ("id" in self._header.places and self._id_of(row) in self._old):
            return TOTALS_PROBLEM
        if not self._has_digit(row) and fit(self.table, row.cells) == len(set(self._header.places.values())) > 1:
            return "repeats the header. Delete it"
        if self.sheet.delimiter and not all(map(is_empty, row.cells[width:])):
            return f"has more cells than the header has columns. Put quotes round a cell with {self.sheet.delimiter!r}"
        if self.sheet.delimiter == " " and len(row.cells) < width:
            return "has fewer cells than the header has columns, and spaces do not show which is empty"
        if self._is_cut_off(row):
            return "stops short at the end of the file, which may have been cut off. If it is whole, end the line"
        filled = {text_of(cell) for cell in row.cells} - {""} if after_gap else set()
        if len(filled) == 1 and len(set(self._header.places.values())) > 1 and not filled & self._old.keys():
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

    def _values(self, row: Row, kind: Any) -> tuple[dict[str, Any], list[Fault]]:
        values: dict[str, Any] = {}
        faults: list[Fault] = []
        own = columns_of(kind)
        for name, place in self._header.places.items():
            column, cell = own.get(name, self.table.columns[name]), row.at(place)
            if name not in own and not column.stands_for:
                if name != CLASS and not is_empty(cell):
                    text = f"was not read, since only a subclass of {kind.__name__} has it. Name one under {CLASS}"
                    self._strays.append(SheetProblem(self.sheet, text, row.number, place, name))
                continue
            try:
                if name in self._checklists:
                    values[name] = not is_empty(cell)
                elif not is_empty(cell):
                    values[name] = value_of(cell, column, self._mark)
                    if name in self._in_percent and values[name] and not is_percentage(cell):
                        bare = values.pop(name)
                        raise ValueError(
                            f"could be {bare} or {bare}%. Write the sign in the cell, or not in the header"
                        )
                elif column.required and not (name == "id" and self._makes_ids):
                    raise ValueError("is empty, and has no default")
            except ValueError as error:
                faults.append(((name,), str(error)))
        return values, faults

    def _built(self, kind: Any, values: dict[str, Any], faults: list[Fault]) -> Any:
        """The row, or None. What is wrong with it joins `faults`."""
        if self.table.is_positional:
            whole = all(name in values for name, column in self.table.columns.items() if column.required)
            return self.table.row_type(**values) if whole else None
        columns = columns_of(kind)
        for name in values.keys() - columns.keys():
            values |= values.pop(name)
        if old := self._old.get(values.get("id")):
            # A sheet need not repeat what it does not change.
            absent = [name for name in columns if name not in self._header.places and name not in values]
            kept = {name: getattr(old, name) for name in absent if name in type(old).model_fields}
            numbers = (name for name in kept if columns[name].kind in (int, float, bool))
            self._kept.update(name for name in numbers if kept[name] != columns[name].default)
            values = kept | values
        given = {name: v for name, v in values.items() if columns[name].required or v != columns[name].default}
        try:
            row = kind.model_validate(restored(kind, given, old))
        except (ValidationError, Faults) as error:
            found = error.faults if isinstance(error, Faults) else faults_of(error, kind)
            # A cell that could not be read is missing here, and has been reported.
            told = {inside[0] for inside, _ in faults} | {name for name, c in self.table.columns.items() if c.required}
            told -= values.keys()
            faults += [(inside, text) for inside, text in found if (inside[0] not in told if inside else not faults)]
            return None
        # If the sheet has the pair b-a and the spec has a-b, keep a-b, since paths and targets use that id.
        if hasattr(row, "turned") and loosely(row.id) not in self._loose and loosely(row.turned().id) in self._loose:
            row = row.turned()
        old = self._old.get(getattr(row, "id", None))
        return old if type(old) is kind and dict(old or ()) == dict(row) else row
