"""Putting files' tables into a spec: all of them, or none and one error that lists every problem."""

import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace

from pydantic import BaseModel, ValidationError

from workbench.base.errors import Fault, Faults, Location, SpecError, listing
from workbench.base.words import listed
from workbench.game.mending import AnySpec, Mended, mended_or_faults, newly_uncovered
from workbench.spec.model import Spec
from workbench.spec.references import MOST_LISTED
from workbench.spec.repairs import Repair, repaired
from workbench.spec.validation_errors import described, faults_of
from workbench.tables.columns import TableType, table_named, tables_of
from workbench.tables.files.delimited import HEADER_REACH, write_delimited
from workbench.tables.files.sheet import Row, Sheet, SheetProblem
from workbench.tables.gathering import gathered
from workbench.tables.header import clear_fits, find_header, is_complete, likely_header
from workbench.tables.renaming import check_used
from workbench.tables.rows import SAY_WHICH, SheetReading
from workbench.tables.sources import Source

_MOST_SHOWN = 200
_MOST_ROUNDS = 20
_CITED_NAME = re.compile(r"""('[^']*'|"[^"]*")\.""")


class SheetNeeded(SpecError):
    """These sheets do not fit the rest of the spec, and may do so together with one for `table`."""

    table = ""


def imported(spec: AnySpec, sources: Sequence[Source]) -> Mended[AnySpec]:
    readings: dict[str, SheetReading] = {}
    problems: list[SheetProblem] = []
    before = spec
    spec, sources, remarks = _converted(spec, sources)
    found = [(table, sheet) for source in sources for table, sheet in source.sheets(type(spec))]
    columns = {heading: name for source in sources for heading, name in source.columns.items()}
    check_used(", ".join(dict.fromkeys(source.file for source in sources)), columns, found)
    for table, sheet in found:
        if table.name in readings:
            raise SpecError(f"{sheet.file}: the table {table.name} is given twice. Keep one")
        if header := find_header(table, sheet):
            readings[table.name] = SheetReading(table, sheet, header, table.rows(spec))
        if not is_complete(table, header) and (reason := _wrong_table_reason(spec, table, sheet, bool(header))):
            readings.pop(table.name, None)
            problems.append(SheetProblem(sheet, reason))
    tables = {name: tuple(reading.rows.values()) for name, reading in readings.items()}
    cleared, dropped = spec._cleared_for(tables, sources[0].stem if sources else "")
    untraced = [] if problems else _check_together(cleared, list(readings.values()))
    repair = repaired(cleared, tables)
    try:
        _refuse(sources, readings.values(), problems, untraced)
    except SpecError as error:
        raise _asking_for_sheet(error, cleared, repair, tables, " ".join(untraced)) from None
    try:
        result = mended_or_faults(before, cleared.change(repair.changes))
    except Faults as error:
        _refuse(sources, readings.values(), [], _traced(error.faults, readings.values()))
        raise
    remarks += [f"{p.sheet.file}: {p}" for reading in readings.values() for p in reading.remarks()]
    for source in sources:
        unread = source.unread_sheets(type(spec))
        remarks += [f"{source.file}: sheet {name!r} is named for no table, and was not read" for name in unread]
    return Mended(result.spec, [*result.remarks, *dropped, *repair.remarks, *remarks])


def _converted(spec: AnySpec, sources: Sequence[Source]) -> tuple[AnySpec, list[Source], list[str]]:
    """Takes in the files in a format of the game's own, with remarks. One that holds a table becomes a sheet."""
    sheets, remarks = [], []
    for source in sources:
        if not (found := spec._part_in(source.file, source.content)):
            sheets.append(source)
            continue
        path, value, said = found
        remarks += said
        chosen = path if source.whole or source.table is None else table_named(type(spec), source.table).name
        if not f"{chosen}.".startswith(f"{path}."):
            raise SpecError(f"{source.file}: holds {path}, not {source.table}")
        if table := tables_of(type(spec)).get(path):
            content = write_delimited([list(table.columns), *value], ",")
            sheets.append(replace(source, content=content, table=path, encoding=None))
            continue
        try:
            spec = spec.change({path: value})
        except SpecError as error:
            raise SpecError(source.file + str(error).removeprefix(spec.id)) from None
    return spec, sheets, remarks


def _asking_for_sheet(error: SpecError, spec: Spec, repair: Repair, given: Container[str], rest: str) -> SpecError:
    """The error, with the table that may put it right. `rest` has the problems that lie in no sheet."""
    lacking: dict[str, dict[object, None]] = {}
    for each in repair.unknown:
        lacking.setdefault(each.mark.table, {})[each.name] = None
    reasons = {table: f"If {listed(names, MOST_LISTED)} should be in {table}" for table, names in lacking.items()}
    for (_, holder), ids in newly_uncovered(spec, repair.draft).items():
        if holder in rest:
            reasons.setdefault(holder, f"Nothing in {holder} names {listed(ids, MOST_LISTED)}. To put that right")
    for key in repair.changes:
        if key in rest:
            reasons.setdefault(key, f"The new rows change {key}. To say how")
    for table, reason in reasons.items():
        if table not in given and table in spec.table_names():
            ways = "upload it next in the editor, or give them together to with_tables or --table"
            needed = SheetNeeded(f"{error}\n{reason}, give a sheet of {table} too: {ways}")
            needed.table = table
            return needed
    return error


def _refuse(
    sources: Sequence[Source], readings: Iterable[SheetReading], problems: list[SheetProblem], untraced: list[str]
) -> None:
    """Raise one error for these problems and the readings' own, if there are any."""
    for reading in readings:
        problems = problems + gathered(reading.problems)
    if problems or untraced:
        at_fault = [problem.sheet.file for problem in problems] or [source.file for source in sources]
        files = list(dict.fromkeys(at_fault))
        lines = [f"{problem.sheet.file}: {problem}" if len(files) > 1 else str(problem) for problem in problems]
        raise listing(", ".join(files), lines + untraced, _MOST_SHOWN) from None


def _traced(faults: Sequence[Fault], readings: Iterable[SheetReading]) -> list[str]:
    """Note each fault in the sheet that holds it, and return those that lie in none."""
    finders, untraced = [_RowFinder(reading) for reading in readings], []
    for fault in faults:
        for finder in finders:
            if found := finder.find(fault):
                finder.reading.note(*found)
                break
        else:
            untraced.append(fault[1])
    return untraced


def _wrong_table_reason(spec: Spec, table: TableType, sheet: Sheet, has_header: bool) -> str:
    """Why the sheet does not hold this table at all, or "" if it only lacks some columns."""
    if others := clear_fits((other.as_read() for other in tables_of(type(spec)).values()), sheet, table):
        return f"has the columns of {' or '.join(other.name for other in others)}, not of {table.name}"
    for place in range(2):
        turned = find_header(table, Sheet("", [Row(1, [row.at(place) for row in sheet.rows[:HEADER_REACH]])]))
        if turned and turned.index == 0 and is_complete(table, turned) and len(set(turned.places.values())) > 1:
            return "has its headings down the side. Transpose it, so that they run along the top"
    if has_header:
        return ""
    names = ", ".join(name for name, column in table.columns.items() if not column.stands_for)
    advice = f"Has it headings of its own? {SAY_WHICH}" if likely_header(table, sheet) else "Add it"
    return f"the header is missing: no row names the columns of {table.name}, which are {names}. {advice}"


def _check_together(spec: Spec, readings: list[SheetReading]) -> list[str]:
    """Validate the whole spec with the valid rows. Note each problem in its sheet, and return those that have none.

    A validator runs only once those before it pass, so refused rows are set aside and the rest tried again.
    """
    untraced: list[str] = []
    for _ in range(_MOST_ROUNDS):
        repair = repaired(spec, {reading.table.name: list(reading.rows.values()) for reading in readings})
        data = dict(spec) | repair.changes
        whole = not any(reading.problems for reading in readings)
        set_aside = {repr(name) for reading in readings for name in reading.refused}
        finders = [_RowFinder(reading, repair.dropped) for reading in readings]
        try:
            # Not through Spec's own __init__, which turns the faults and their locations into one message.
            BaseModel.__init__(object.__new__(type(spec)), **data)
            break
        except ValidationError as error:
            faults = faults_of(error, type(spec))
        for fault in faults:
            # Leaving a row out makes problems of its own, such as a pair whose crop is unknown.
            follows = not set_aside.isdisjoint(_CITED_NAME.findall(fault[1]))
            for finder in finders:
                if found := finder.find(fault):
                    number, inside, text = found
                    if follows:
                        finder.reading.set_aside(number)
                    elif number or whole:
                        finder.reading.note(number, inside, text)
                    break
            else:
                if whole:
                    untraced.append(described(fault, data))
        # Stop once a table such as a track's points has lost a row: the gap would cause false errors.
        shrunk = [finder.reading.table for finder in finders if len(finder.reading.rows) < finder.count]
        if not shrunk or any(table.is_positional for table in shrunk):
            break
    return untraced


class _RowFinder:
    """Traces a validator's fault to the sheet, given the rows that the validator saw."""

    def __init__(self, reading: SheetReading, dropped: Container[Location] = ()) -> None:
        self.reading, self.count = reading, len(reading.rows)
        self.numbers = [n for index, n in enumerate(reading.rows) if (*reading.table.location, index) not in dropped]
        self._by_id = {row.id: number for number, row in reversed(reading.rows.items()) if hasattr(row, "id")}

    def find(self, fault: Fault) -> tuple[int | None, Location, str] | None:
        """The row's number (None for the table as a whole), the place in it and the text; or None if not here."""
        location, text = fault
        table = self.reading.table.location
        if location == table[: len(location)] and len(location) < len(table):
            # A validator further up names a row in its text, as in "zones.pond: lies beyond the end of the lap".
            for name, number in self._by_id.items():
                path = ".".join(map(str, (*table[len(location) :], name)))
                if text.startswith((f"{path}: ", f"{path} ")):
                    return number, (), text.removeprefix(path).lstrip(": ")
        if location[: len(table)] != table:
            return None
        key, *inside = location[len(table) :] or (None,)
        if key is None:
            return None, (), f"{self.reading.table.name}: {text}"
        return self.numbers[key] if isinstance(key, int) else self._by_id.get(key), tuple(inside), text
