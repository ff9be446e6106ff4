"""Reading one cell as its column's kind of value. A ValueError says why it cannot be."""

import json
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from workbench.base import strict_json
from workbench.base.errors import brief, unknown
from workbench.tables.columns import Column
from workbench.tables.files.dates import is_at_risk
from workbench.tables.files.sheet import Cell, Percent, Unreadable, is_empty
from workbench.tables.numerals import number_in

_TICKS = ("☑", "✓", "✔", "✅", "√")
_TICKED = ("true", "wahr", "vrai", "verdadero", "verdadeiro", "vero", *_TICKS)
_UNTICKED = ("false", "falsch", "faux", "falso", "☐")
_SWITCHES = dict.fromkeys([*_TICKED, "yes", "y", "on", "1", "ja", "oui", "是", "真"], True)
_SWITCHES |= dict.fromkeys([*_UNTICKED, "no", "n", "off", "0", "nein", "non", "否", "假"], False)
_NO_VALUE = ("none", "nil", "nan", "na", "n/a", "<na>", "\\n", "-", "–", "—")
_BETWEEN_WORDS = re.compile(r"(?:[\s,;/|+&、]|\band\b)+")
_EVERY = ("all", "any", "year-round")
_WORDS = {"fall": "autumn", "春": "spring", "夏": "summer", "秋": "autumn", "冬": "winter"}
# Spreadsheets translate their errors: #VALUE! is #WERT! in German, and #¡VALOR! in Spanish. ### is a narrow column.
_SPREADSHEET_ERROR = re.compile(r"#[¡¿]?[A-ZÀ-ÞА-Я][A-ZÀ-ÞА-Я/.0]+[!?]|#(N/[ABD]|NV|Н/Д|#{2,})|(Err|Fehler):5\d\d")
_PYTHON_TOKEN = re.compile(r""""(?:[^"\\]|\\.)*+"|'[^'"\\]*+'|True|False|None""")
_JSON_WORDS = {"True": "true", "False": "false", "None": "null"}
_INVISIBLE = str.maketrans("", "", "\u200b\u200e\u200f\u202a\u202c\u2060\ufeff")
NONE_WORD = "null"
FORMULA_STARTS = ("=", "+", "-", "@")


def value_of(cell: Cell, column: Column, decimal_mark: str) -> Any:
    """`decimal_mark` is the one that the table is known to use, or ""."""
    if isinstance(cell, Unreadable):
        raise ValueError(cell.problem)
    if isinstance(cell, str) and is_spreadsheet_error(cell):
        raise ValueError(f"holds the error {cell.strip()}")
    if column.takes_none and isinstance(cell, str) and _means_none(tidy(cell).lower(), column):
        return None
    if column.stands_for:
        return _named_columns(text_of(cell), column)
    if column.is_numeric:
        return number_in(tidy(cell) if isinstance(cell, str) else cell, column, decimal_mark)
    text = text_of(cell)
    if column.kind is bool:
        if (word := unicodedata.normalize("NFKC", text).lower()) not in _SWITCHES:
            hint = ". Beside other marks, an x could be a tick or a cross" if word == "x" else ""
            raise ValueError(f"must be true or false, not {brief(text)}{hint}")
        return _SWITCHES[word]
    if column.choices:
        fits = [choice for choice in column.choices if str(choice).lower() == text.lower()]
        if len(fits) != 1 and text not in fits:
            raise ValueError(unknown(column.name, text, map(str, column.choices)))
        return text if text in fits else fits[0]
    if column.kind is str:
        return text
    try:
        return strict_json.parse(_PYTHON_TOKEN.sub(_as_json, text))
    except ValueError as error:
        raise ValueError(f"must hold JSON, such as {json.dumps(column.default or [1, 2])}: {error}") from None


def _means_none(word: str, column: Column) -> bool:
    """In a column of text, "None" and "-" may be meant as they stand."""
    return word == NONE_WORD or (column.kind is not str and word in _NO_VALUE)


def _named_columns(text: str, column: Column) -> dict[str, int]:
    """1 for each column that the text names, as "Spring, Summer" does, and 0 for the others."""
    words = [_WORDS.get(word.rstrip("季天"), word) for word in _BETWEEN_WORDS.split(text.lower()) if word]
    for word in words or [text]:
        if word not in (*column.stands_for, *_EVERY):
            raise ValueError(unknown(column.name, word, [*column.stands_for, _EVERY[0]]))
    return {name: int(name in words or any(word in _EVERY for word in words)) for name in column.stands_for}


def is_checklist(cells: Iterable[Cell]) -> bool:
    """Whether a column has only ticks, or only x's, so that an empty cell means no."""
    marks = {text_of(cell).lower() for cell in cells if not is_empty(cell)}
    return bool(marks) and (marks == {"x"} or marks <= {*_TICKS})


def is_unticked(cell: Cell) -> bool:
    return cell is False or (isinstance(cell, str) and cell.strip().lower() in _UNTICKED)


def _as_json(token: re.Match[str]) -> str:
    """pandas saves a cell's dict as Python prints it."""
    return f'"{token[0][1:-1]}"' if token[0].startswith("'") else _JSON_WORDS.get(token[0], token[0])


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
    if text.isascii():
        return text.strip()
    # Normalised, so that two ids that look the same are equal.
    return unicodedata.normalize("NFC", text.translate(_INVISIBLE)).strip()


def is_spreadsheet_error(text: str) -> bool:
    return bool(_SPREADSHEET_ERROR.fullmatch(text.strip()))


def needs_guard(text: str) -> bool:
    """Whether text needs a leading apostrophe, or it would be trimmed, or read as something other than text."""
    bare = text.lstrip("'")
    is_colour = re.fullmatch(r"#[0-9a-fA-F]{6}", bare)
    is_special = bare.startswith((*FORMULA_STARTS, "#")) or is_spreadsheet_error(bare) or bare.lower() == NONE_WORD
    return not bare or bare != tidy(bare) or (is_special and not is_colour) or is_at_risk(bare)
