"""The cells of an XLSX workbook. Strict XLSX differs only in its namespaces, so tags are matched without them."""

import io
import posixpath
import re
from collections.abc import Callable, Iterator
from itertools import islice
from xml.etree.ElementTree import Element, fromstring, iterparse

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils import column_index_from_string, range_boundaries
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from workbench.tables.files.sheet import (
    NOT_CALCULATED,
    Cell,
    Percent,
    Row,
    Unreadable,
    check_size,
    date_cell,
    fill_merged,
    sums_above,
    within_limits,
)

_MERGED = re.compile(rb"mergeCell\s+ref=[\"']([A-Z]+\d+:[A-Z]+\d+)")
_WITHOUT_ADDRESS = re.compile(rb'<(?:c|row)(?! r=")[\s/>]')
_BLANK_CELL = re.compile(rb'<c r="[^<>/]*+(?:/>|></c>)')
_BLANK_ROW = re.compile(rb'<row r="[^<>/]*+(?:/>|></row>)')
_ESCAPES = re.compile(r"(?:_x[0-9A-Fa-f]{4}_)+")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
_NOTHING = b"<nothing/>"
_WHOLE = re.compile(r"\s*-?[0-9]+\s*")
# Chinese, Japanese, Korean and Thai Excel have built-in formats of their own, which a file gives only by number.
_FORMATS = (
    BUILTIN_FORMATS | dict.fromkeys([*range(27, 37), *range(50, 59), *range(71, 82)], "m/d") | {67: "0%", 68: "0%"}
)


class XlsxSheets:
    """`shown` says of each sheet whether it is visible. `part` gives a file of the archive."""

    def __init__(self, part: Callable[[str], bytes]) -> None:
        self._part = part
        main = self._linked("", "officeDocument", "xl/workbook.xml")
        book, parts = fromstring(part(main)), self._links(main, "worksheet")
        self._parts: dict[str, str] = {}
        self.shown: dict[str, bool] = {}
        for sheet in book.iterfind("{*}sheets/{*}sheet"):
            link = next((value for key, value in sheet.items() if key.endswith("}id")), "")
            if link in parts:  # a chart's sheet is not
                name = _unescaped(sheet.attrib["name"])
                self._parts[name], self.shown[name] = parts[link], sheet.get("state", "visible") == "visible"
        self._epoch = MAC_EPOCH if _is_set(book, "workbookPr", "date1904") else WINDOWS_EPOCH
        self._asks_to_calculate = _is_set(book, "calcPr", "fullCalcOnLoad")
        shared = part(self._linked(main, "sharedStrings", "xl/sharedStrings.xml")) or _NOTHING
        self._strings = [_text_cell(_joined(item)) for item in _each(shared, "si")]
        codes = _format_codes(part(self._linked(main, "styles", "xl/styles.xml")) or _NOTHING)
        self._dates = {style for style, code in enumerate(codes) if is_date_format(code)}
        # A quoted or escaped % is only a label, and scales nothing.
        self._percents = {style for style, code in enumerate(codes) if "%" in re.sub(r'"[^"]*"|[\\_*].', "", code)}

    def rows(self, name: str, where: str, most: int | None) -> list[Row]:
        markup = self._part(self._parts[name])
        # Drop blank cells for speed, unless some cell has no address and is placed by counting those before it.
        if not _WITHOUT_ADDRESS.search(markup):
            markup = _BLANK_ROW.sub(b"", _BLANK_CELL.sub(b"", markup))
            if most is None:
                check_size(where, markup.count(b"</row>"), markup.count(b"</c>"))
        formulas: list[tuple[list[Cell], int]] = []
        rows = within_limits(where, islice(self._rows(markup, self._totals(name), formulas), most))
        # Some libraries store 0 for every formula, and ask the spreadsheet to calculate them on opening.
        if self._asks_to_calculate and all(cells[at] in (0, Percent(0), NOT_CALCULATED) for cells, at in formulas):
            for cells, at in formulas:
                cells[at] = NOT_CALCULATED
        fill_merged(where, rows, (range_boundaries(block.decode()) for block in _MERGED.findall(markup)))
        return rows

    def _totals(self, name: str) -> dict[int, list[range]]:
        """By row, the places of the total rows that the sheet's tables declare."""
        totals: dict[int, list[range]] = {}
        for path in self._links(self._parts[name], "table").values():
            table = fromstring(self._part(path) or _NOTHING)
            if int(table.get("totalsRowCount", 0)):
                left, _, right, bottom = range_boundaries(table.attrib["ref"])
                totals.setdefault(bottom, []).append(range(left - 1, right))
        return totals

    def _linked(self, source: str, kind: str, usual: str) -> str:
        return next(iter(self._links(source, kind).values()), usual)

    def _links(self, source: str, kind: str) -> dict[str, str]:
        """The parts of one kind that the part `source` links to, by the link's id."""
        folder, name = posixpath.split(source)
        links = fromstring(self._part(posixpath.join(folder, "_rels", f"{name}.rels")) or _NOTHING)
        return {
            link.attrib["Id"]: posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/")
            for link in links
            if link.attrib["Type"].endswith(f"/{kind}")
        }

    def _rows(
        self, markup: bytes, totals: dict[int, list[range]], formulas: list[tuple[list[Cell], int]]
    ) -> Iterator[Row]:
        """Without the `totals`. Each formula is added to `formulas`, as its row's cells and its place among them."""
        number = 0
        for row in _each(markup, "row"):
            number, place, space = int(float(row.get("r", number + 1))), -1, row.tag.removesuffix("row")
            cells: list[Cell] = []
            sums, skipped = [], totals.get(number)
            for element in row.findall(f"{space}c"):
                address = element.get("r")
                place = column_index_from_string(address.rstrip("0123456789")) - 1 if address else place + 1
                if skipped and any(place in places for places in skipped):
                    continue
                formula = element.findtext(f"{space}f")
                if is_formula := formula is not None:
                    formulas.append((cells, place))
                if formula and sums_above(formula, number, place):
                    sums.append(place)
                if (cell := self._cell(element, space, is_formula)) != "" or is_formula:
                    cells.extend([""] * (place + 1 - len(cells)))
                    cells[place] = cell
            yield Row(number, cells, tuple(sums))

    def _cell(self, element: Element, space: str, is_formula: bool) -> Cell:
        kind, stored = element.get("t", "n"), element.findtext(f"{space}v")
        if (inline := element.find(f"{space}is")) is not None:
            return _text_cell(_joined(inline))
        if not stored:
            return NOT_CALCULATED if is_formula and (kind != "str" or stored is None) else ""
        match kind:
            case "s":
                return self._strings[int(stored)]
            case "str" | "inlineStr":
                return _text_cell(stored)
            case "b":
                return stored.strip() in ("1", "true")
            case "e":
                return Unreadable(f"holds the error {stored}")
            case "d":
                return date_cell(stored)
        number, style = int(stored) if _WHOLE.fullmatch(stored) else float(stored), int(element.get("s") or 0)
        if style in self._dates:
            try:
                return date_cell(from_excel(number, self._epoch))
            except (OverflowError, ValueError):
                return date_cell(number)
        # Spreadsheets show 15 digits, so that 0.1 + 0.2 is 0.3 to their users.
        number = float(f"{number:.15g}") if is_formula else number
        return Percent(number) if style in self._percents else number


def _each(markup: bytes, tag: str) -> Iterator[Element]:
    """The elements with this tag, one in memory at a time."""
    ending = "}" + tag
    for _, element in iterparse(io.BytesIO(markup)):
        if element.tag.endswith(ending):
            yield element
            element.clear()


def _is_set(book: Element, tag: str, setting: str) -> bool:
    return any(element.get(setting) in ("1", "true") for element in book.iterfind("{*}" + tag))


def _format_codes(markup: bytes) -> list[str]:
    """Each cell style's number format."""
    styles = _with_fallbacks(fromstring(markup))
    own = {int(f.attrib["numFmtId"]): f.get("formatCode", "") for f in styles.iterfind("{*}numFmts/{*}numFmt")}
    codes = _FORMATS | own
    return [codes.get(int(style.get("numFmtId", 0)), "") for style in styles.iterfind("{*}cellXfs/{*}xf")]


def _with_fallbacks(parent: Element) -> Element:
    """A program may wrap an element in AlternateContent, whose Fallback is for readers that lack its extensions."""
    children: list[Element] = []
    for child in parent:
        if child.tag.endswith("}AlternateContent"):
            children += _with_fallbacks(next(child.iterfind("{*}Fallback"), Element("none")))
        else:
            children.append(_with_fallbacks(child))
    parent[:] = children
    return parent


def _joined(item: Element) -> str:
    """A string's text, from all of its runs but without the phonetic guide that Japanese Excel adds."""
    tag = item.tag.rpartition("}")[0] + "}t"
    return "".join(text.text or "" for child in item if not child.tag.endswith("}rPh") for text in child.iter(tag))


def _unescaped(text: str) -> str:
    """_xHHHH_ stands for a UTF-16 code unit."""
    return _ESCAPES.sub(lambda run: bytes.fromhex(re.sub("[_x]", "", run[0])).decode("utf-16-be", "replace"), text)


def _text_cell(stored: str) -> Cell:
    text = _unescaped(stored).replace("\r\n", "\n").replace("\r", "\n")
    if control := _CONTROL.search(text):
        return Unreadable(f"holds the control code {control[0]!r}. Type the text again")
    return text
