"""A log as typed columns. No game is needed: each column's cells decide its kind."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from workbench.base.errors import SpecError, brief, unknown
from workbench.tables.columns import Column
from workbench.tables.files.sheet import Row, Sheet, SheetProblem, is_empty
from workbench.tables.header import header_by_shape
from workbench.tables.headings import heading_key
from workbench.tables.numerals import decimal_mark, is_percentage
from workbench.tables.sources import Source
from workbench.tables.values import is_checklist, text_of, value_of
from workbench.tools.playtests.cells import has_no_value, yes_or_no
from workbench.tools.playtests.rows import session_rows

Kind = Literal["number", "yes or no", "text"]

_BRACKETED = re.compile(r"[(（].*[)）]")
_ENDLESS = {"inf": math.inf, "∞": math.inf, "-inf": -math.inf}


@dataclass(frozen=True)
class Recorded:
    """One column. `values` are floats with NaN for an empty cell, unless it is text. `texts` are its cells as typed.

    `rows` are the cells' rows in the sheet. `fault` says, for text, which cell kept it from being numbers.
    """

    header: str
    kind: Kind
    values: NDArray[np.float64]
    texts: list[str]
    rows: list[int]
    fault: str = ""
    is_percentage: bool = False
    is_spoilt: bool = False
    """It is text only because of a few cells."""
    is_named: bool = False
    """`columns=` gave it its name."""
    doubt: str = ""
    """Why it may not mean what a game's metric of that name does."""

    def value_at(self, index: int) -> float | str:
        return self.texts[index] if self.kind == "text" else float(self.values[index])


def read_sessions(source: Source) -> tuple[dict[str, Recorded], list[str]]:
    """The columns by name, and the rows that were left out, in words."""
    sheet = source.lone_sheet("the sessions")
    if not (header := header_by_shape(sheet)):
        raise SpecError(f"{sheet.file}: the header is missing. It needs a row of column names, then a row a session")
    places = _places(sheet, header, source.columns)
    rows, left_out = session_rows(sheet, header, list(places.values()))
    if not rows:
        raise SpecError(f"{sheet.file}: has a header, and no sessions under it")
    mark = decimal_mark((row.at(place) for row in rows for place in places.values()), sheet.delimiter)
    columns = {name: _column(sheet, rows, place, text_of(header.cells[place]), mark) for name, place in places.items()}
    named = {name: replace(columns[name], is_named=True) for name in source.columns.values() if name in columns}
    return columns | named, left_out


def _places(sheet: Sheet, header: Row, renamed: Mapping[str, str | None]) -> dict[str, int]:
    """A header that is renamed to None is not read."""
    headers = {place: text_of(cell) for place, cell in enumerate(header.cells) if not is_empty(cell)}
    for given in renamed:
        if heading_key(given) not in map(heading_key, headers.values()):
            raise SpecError(f"{sheet.file}: columns: {unknown('header', given, headers.values())}")
    new_names = {heading_key(given): name for given, name in renamed.items()}
    places: dict[str, int] = {}
    for place, text in headers.items():
        if not (name := new_names.get(heading_key(text), text)):
            continue
        if name in places:
            problem = SheetProblem(sheet, f"a second column is called {name!r}. Rename one", header.number, place)
            raise SpecError(f"{sheet.file}: {problem}")
        places[name] = place
    if not places:
        raise SpecError(f"{sheet.file}: columns: leaves no column to read")
    return places


def _column(sheet: Sheet, rows: list[Row], place: int, header: str, mark: str) -> Recorded:
    cells = [row.at(place) for row in rows]
    texts = ["" if has_no_value(cell) else text_of(cell) for cell in cells]
    numbers = [row.number for row in rows]
    if is_checklist(texts):
        ticks = np.array([float(bool(text)) for text in texts])
        return Recorded(header, "yes or no", ticks, ["yes" if text else "no" for text in texts], numbers)
    column, values = Column(header, float), np.full(len(rows), math.nan)
    filled = [n for n, text in enumerate(texts) if text]
    faults: dict[int, str] = {}
    bracketed = set()
    for n in filled:
        try:
            values[n] = _ENDLESS.get(texts[n].lower()) or value_of(cells[n], column, mark)
        except ValueError as error:
            faults[n] = str(error)
        else:
            if _BRACKETED.fullmatch(texts[n]):
                bracketed.add(n)
                faults[n] = f"{texts[n]!r} could be a negative number or a remark. Write it with a minus, or bare"
    if not faults:
        return Recorded(header, "number", values, texts, numbers, "", any(is_percentage(cells[n]) for n in filled))
    answers = {text: yes_or_no(text) for text in set(texts) - {""}}
    if None not in answers.values():
        return Recorded(header, "yes or no", np.array([answers.get(text, math.nan) for text in texts]), texts, numbers)
    strays = [n for n in filled if answers[texts[n]] is None]
    is_spoilt = min(len(strays), len(faults) - len(bracketed)) < len(filled) / 2
    if is_spoilt and len(strays) < len(faults):
        faults = {strays[0]: f"must be yes or no, not {brief(texts[strays[0]])}"}
    first = next(iter(faults))
    fault = f"{sheet.file}: {SheetProblem(sheet, faults[first], rows[first].number, place, header)}"
    return Recorded(header, "text", np.full(len(rows), math.nan), texts, numbers, fault, is_spoilt=is_spoilt)
