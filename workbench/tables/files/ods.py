"""The cells of an OpenDocument spreadsheet, as LibreOffice saves it."""

import io
from collections.abc import Callable, Iterator
from itertools import islice
from xml.etree.ElementTree import Element, iterparse

from workbench.tables.files.sheet import (
    MAX_COLUMNS,
    NOT_CALCULATED,
    Block,
    Cell,
    Percent,
    Row,
    Unreadable,
    date_cell,
    fill_merged,
    sums_above,
    within_limits,
)

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
_CALC_KIND = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
_MOST_SPACES = 1000


class OdsSheets:
    """`shown` says of each sheet whether it is visible. `part` gives a file of the archive."""

    def __init__(self, part: Callable[[str], bytes]) -> None:
        self._markup = part("content.xml")
        self.shown: dict[str, bool] = {}
        hidden = set()
        for _, element in iterparse(io.BytesIO(self._markup)):
            if element.tag == f"{_TABLE}table-row":
                element.clear()
            elif element.tag == f"{_STYLE}style" and any(part.get(f"{_TABLE}display") == "false" for part in element):
                hidden.add(element.get(f"{_STYLE}name"))
            elif element.tag == f"{_OFFICE}spreadsheet":
                for table in element.findall(f"{_TABLE}table"):
                    self.shown[table.attrib[f"{_TABLE}name"]] = table.get(f"{_TABLE}style-name") not in hidden

    def rows(self, name: str, where: str, most: int | None) -> list[Row]:
        merged: list[Block] = []
        rows = within_limits(where, islice(self._rows(name, merged), most))
        fill_merged(where, rows, merged)
        return rows

    def _rows(self, name: str, merged: list[Block]) -> Iterator[Row]:
        number, inside = 1, False
        for event, element in iterparse(io.BytesIO(self._markup), ("start", "end")):
            if element.tag == f"{_TABLE}table":
                if inside:
                    return
                inside = event == "start" and element.get(f"{_TABLE}name") == name
            elif event == "end" and element.tag == f"{_TABLE}table-row":
                if inside:
                    times = _count(element, "rows-repeated")
                    # The empty rest of a sheet is written as one row, repeated a million times.
                    if (row := _row(element, number, merged)).cells:
                        yield from (Row(number + again, list(row.cells), row.sums) for again in range(times))
                    number += times
                element.clear()


def _count(element: Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))


def _row(row: Element, number: int, merged: list[Block]) -> Row:
    cells: list[Cell] = []
    place, sums = 0, []
    for element in row:
        times, wide, tall = (_count(element, what) for what in ("columns-repeated", "columns-spanned", "rows-spanned"))
        if (cell := _cell(element)) != "":
            # One cell past the limit is enough to have the row refused.
            cells += [""] * (min(place, MAX_COLUMNS) - len(cells)) + [cell] * min(times, MAX_COLUMNS + 1)
            if len(cells) > MAX_COLUMNS:
                break
            if wide * tall > 1:
                merged.append((place + 1, number, place + wide, number + tall - 1))
            if sums_above(element.get(f"{_TABLE}formula", ""), number, place):
                sums.append(place)
        place += times
    return Row(number, cells, tuple(sums))


def _cell(element: Element) -> Cell:
    kind, is_formula = element.get(f"{_OFFICE}value-type"), f"{_TABLE}formula" in element.attrib
    paragraphs = element.findall(f"{_TEXT}p")  # not those of a comment on the cell, which lie deeper
    text = "\n".join(map(_text, paragraphs))
    if element.get(_CALC_KIND) == "error" or kind == "error":
        return Unreadable(f"holds the error {text}")
    if kind in ("date", "time"):
        return date_cell(text or element.get(f"{_OFFICE}{kind}-value"))
    if kind == "boolean":
        return element.get(f"{_OFFICE}boolean-value") in ("true", "1")
    if kind == "float" and text in ("TRUE", "FALSE"):  # as LibreOffice converts Excel's
        return text == "TRUE"
    if kind in ("float", "currency", "percentage") and (stored := element.get(f"{_OFFICE}value")):
        number = int(stored) if stored.removeprefix("-").isdecimal() else float(stored)
        number = float(f"{number:.15g}") if is_formula else number
        return Percent(number) if kind == "percentage" else number
    if is_formula and kind != "string" and not paragraphs:
        return NOT_CALCULATED
    return element.get(f"{_OFFICE}string-value") or text


def _text(element: Element) -> str:
    if element.tag == f"{_TEXT}s":
        return " " * min(int(element.get(f"{_TEXT}c", 1)), _MOST_SPACES)
    own = {f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}.get(element.tag, element.text or "")
    return own + "".join(_text(child) + (child.tail or "") for child in element)
