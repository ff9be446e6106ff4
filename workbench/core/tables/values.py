"""Reading one cell as its column's kind of value. A ValueError says why it cannot be."""

import json
import re
import unicodedata
from typing import Any

from workbench.core import strict_json
from workbench.core.errors import brief, unknown
from workbench.core.tables.columns import Column
from workbench.core.tables.numerals import number_in
from workbench.core.tables.sheet import Cell, Percent, Unreadable

_SWITCHES = dict.fromkeys(
    ["true", "yes", "y", "on", "1", "wahr", "ja", "vrai", "oui", "verdadero", "verdadeiro", "vero", "是", "真"], True
) | dict.fromkeys(["false", "no", "n", "off", "0", "falsch", "nein", "faux", "non", "falso", "否", "假"], False)
_SPREADSHEET_ERROR = re.compile(r"#(N/A|NULL!|DIV/0!|VALUE!|REF!|NAME\?|NUM!|SPILL!|CALC!|ERROR!|#{3,})")
_INVISIBLE = str.maketrans("", "", "\u200b\u200e\u200f\u202a\u202c\u2060\ufeff")
FORMULA_STARTS = ("=", "+", "-", "@")


def value_of(cell: Cell, column: Column, decimal_mark: str) -> Any:
    """`decimal_mark` is the one that the table is known to use, or ""."""
    if isinstance(cell, Unreadable):
        raise ValueError(cell.problem)
    if isinstance(cell, str) and is_spreadsheet_error(cell):
        raise ValueError(f"holds the error {cell.strip()}")
    if column.is_numeric:
        return number_in(tidy(cell) if isinstance(cell, str) else cell, column, decimal_mark)
    text = text_of(cell)
    if column.kind is bool:
        if (word := unicodedata.normalize("NFKC", text).lower()) not in _SWITCHES:
            raise ValueError(f"must be true or false, not {brief(text)}")
        return _SWITCHES[word]
    if column.choices:
        fits = [choice for choice in column.choices if str(choice).lower() == text.lower()]
        if len(fits) != 1 and text not in fits:
            raise ValueError(unknown(column.name, text, map(str, column.choices)))
        return text if text in fits else fits[0]
    if column.kind is str:
        return text
    try:
        return strict_json.parse(text)
    except ValueError as error:
        raise ValueError(f"must hold JSON, such as {json.dumps(column.default or [1, 2])}: {error}") from None


def text_of(cell: Cell) -> str:
    """The cell as its author sees it."""
    if isinstance(cell, str):
        if cell.startswith("'") and needs_guard(cell[1:]):
            return cell[1:]
        return tidy(cell)
    if isinstance(cell, Percent):
        return f"{cell.share * 100:.15g}%"
    if isinstance(cell, Unreadable):
        return "?"
    return str(cell).upper() if isinstance(cell, bool) else f"{cell:.15g}"


def tidy(text: str) -> str:
    # Composed, since an id that looks the same must be the same.
    return unicodedata.normalize("NFC", text.translate(_INVISIBLE)).strip()


def is_spreadsheet_error(text: str) -> bool:
    return bool(_SPREADSHEET_ERROR.fullmatch(text.strip()))


def needs_guard(text: str) -> bool:
    """Whether text must be written after an apostrophe: lest it run as a formula, be trimmed, or be a comment."""
    bare = text.lstrip("'")
    is_colour = re.fullmatch(r"#[0-9a-fA-F]{6}", bare)
    return not bare or bare != tidy(bare) or (bare.startswith((*FORMULA_STARTS, "#")) and not is_colour)
