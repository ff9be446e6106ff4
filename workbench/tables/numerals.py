"""Numbers as people write them: decimal commas, grouped thousands, percentages and units."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

from workbench.base.errors import brief
from workbench.tables.columns import Column
from workbench.tables.files.sheet import Cell, Percent

_WRITTEN = re.compile(
    r"(?P<sign>[+-]?) ?[$€£¥]? ?(?P<late_sign>-?)(?P<digits>[0-9.,][0-9.,' ]*?)(?P<power>[eE][+-]?[0-9]{1,3})?"
    r" ?[$€£¥]? ?(?P<unit>[^0-9.,' ].*)?"
)
_SPELLINGS = {
    mark: re.compile(
        rf"(?:[0-9]*|[1-9][0-9]{{0,2}}(?P<gap>[{other}' ])(?:[0-9]{{2,3}}(?P=gap))*[0-9]{{3}})(?:[{mark}][0-9]*)?"
    )
    for mark, other in ((".", ","), (",", "."))
}
_TYPOGRAPHY = str.maketrans({"−": "-", "–": "-", "’": "'", "×": "x"})
_LONGEST = 400
_PLAIN = re.compile(r"-?[0-9]{1,15}(\.[0-9]+)?")
_UNIT_NAMES = {"°": "degrees", "deg": "degrees", "sec": "s", "seconds": "s", "metres": "m", "meters": "m"}


def number_in(cell: Cell, column: Column, decimal_mark: str) -> int | float:
    if isinstance(cell, Percent):
        return _plain(_percent(Decimal(f"{cell.share:.15g}") * 100, column), column)
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return _plain(Decimal(f"{cell:.15g}"), column) if column.kind is int and cell % 1 else cell
    if (plain := _PLAIN.fullmatch(str(cell))) and (decimal_mark == "." or not plain[1]):  # most cells, quickly
        return _plain(Decimal(plain[0]), column)
    written = _parsed(str(cell))
    readings = _readings(written) if written else {}
    unit = (written and written["unit"]) or ""
    if not readings or not (unit in ("", "%") or is_unit(unit, column)):
        hint = ". A CSV file cannot hold formulas" if str(cell).startswith("=") else ""
        raise ValueError(f"must be {'a whole' if column.kind is int else 'a'} number, not {brief(cell)}{hint}")
    values = {mark: _percent(value, column) if unit == "%" else value for mark, value in readings.items()}
    if len(set(values.values())) == 1 or decimal_mark:
        return _plain(values.get(decimal_mark, next(iter(values.values()))), column)
    fitting = [value for value in values.values() if _fits(value, column)]
    if len(fitting) == 2:
        small, large = sorted(readings.values())
        raise ValueError(f"{cell!r} could be {small} or {large}. Write {small}0 or {large}, or save the file as XLSX")
    return _plain(fitting[0] if fitting else min(values.values()), column)


def is_unit(text: str, column: Column) -> bool:
    given, wanted = (_folded(unit).lower() for unit in (text, column.number.unit))
    return _UNIT_NAMES.get(given, given) == _UNIT_NAMES.get(wanted, wanted)


def is_percentage(cell: Cell) -> bool:
    return isinstance(cell, Percent) or (isinstance(cell, str) and _folded(cell).rstrip(")").endswith("%"))


def is_number(cell: Cell) -> bool:
    if not isinstance(cell, str):
        return isinstance(cell, int | float | Percent) and not isinstance(cell, bool)
    written = _parsed(cell)
    return bool(written and written["unit"] in (None, "%") and _readings(written))


def decimal_mark(cells: Iterable[Cell], delimiter: str) -> str:
    """The decimal mark that a table's numbers use, or "" if they show neither mark or both."""
    texts = {cell for cell in cells if isinstance(cell, str) and ("." in cell or "," in cell)}
    marks: set[str] = set()
    for text in texts:
        if "." in marks and _PLAIN.fullmatch(text):  # this would only confirm "."
            continue
        if (written := _parsed(text)) and len(readings := _readings(written)) == 1:
            marks |= set(readings)
    if not marks and delimiter == "," and not any("," in text for text in texts):
        return "."
    return marks.pop() if len(marks) == 1 else ""


def reads_two_ways(text: str) -> bool:
    written = _parsed(text)
    return bool(written and len(set(_readings(written).values())) > 1)


def _folded(text: str) -> str:
    # Not superscripts or fractions, which would fold 10² into 102.
    kept = (char if unicodedata.category(char) == "No" else unicodedata.normalize("NFKC", char) for char in text)
    return (text if text.isascii() else "".join(kept).translate(_TYPOGRAPHY)).strip()


def _parsed(text: str) -> re.Match[str] | None:
    text = _folded(text[: _LONGEST + 1]).removeprefix("'")
    if text.startswith("(") and text.endswith(")"):  # an accountant's minus
        text = f"-{text[1:-1]}"
    return _WRITTEN.fullmatch(text) if len(text) <= _LONGEST else None


def _readings(written: re.Match[str]) -> dict[str, Decimal]:
    """The value under each decimal mark that the digits allow."""
    digits, sign = written["digits"], written["sign"] + written["late_sign"]
    if len(sign) > 1 or not any(map(str.isdigit, digits)):
        return {}
    return {
        mark: Decimal(sign + re.sub(rf"[^0-9{mark}]", "", digits).replace(mark, ".") + (written["power"] or ""))
        for mark, spelling in _SPELLINGS.items()
        if (spelt := spelling.fullmatch(digits)) and not (spelt["gap"] and written["power"])
    }


def _percent(value: Decimal, column: Column) -> Decimal:
    if column.number.unit == "%":
        return value
    if column.kind is int:
        raise ValueError(f"must be a whole number, not the percentage {value.normalize():f}%")
    return value / 100


def _fits(value: Decimal, column: Column) -> bool:
    return column.number.low <= value <= column.number.high and (column.kind is float or _is_whole(value))


def _is_whole(value: Decimal) -> bool:
    return value == value.to_integral_value()


def _plain(value: Decimal, column: Column) -> int | float:
    return int(value) if _is_whole(value) and (column.kind is int or 0 < abs(value) < 1e15) else float(value)
