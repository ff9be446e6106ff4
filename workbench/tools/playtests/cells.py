"""What a cell of a playtest's sheet may say, beyond what a spec's tables take."""

import re

from workbench.tables.columns import Column
from workbench.tables.files.sheet import Cell
from workbench.tables.values import text_of, value_of

_NO_VALUE = {"", "-", "–", "—", "?", "na", "n/a", "nan", "null", "<na>", "\\n"}
_RESULTS = dict.fromkeys(["win", "won", "w", "victory"], 1.0) | dict.fromkeys(
    ["loss", "lost", "lose", "l", "defeat"], 0.0
)
_ORDINALS = {word: n for n, word in enumerate("first second third fourth fifth sixth".split(), 1)}  # noqa: SIM905
_SEAT = re.compile(r"(?:p|player|seat)?[ _#]*([0-9]{1,4})(?:\.0|st|nd|rd|th)?(?: player| seat)?")
DRAWS = ("draw", "drawn", "tie", "tied", "none", "nobody")


def has_no_value(cell: Cell) -> bool:
    return isinstance(cell, str) and text_of(cell).lower() in _NO_VALUE


def seat_number(text: str) -> int | None:
    """2 for "2", "P2", "Seat 2" or "second"."""
    found = _SEAT.fullmatch(text.lower())
    return int(found[1]) if found else _ORDINALS.get(text.lower().removesuffix(" player"))


def yes_or_no(cell: Cell) -> float | None:
    try:
        return float(value_of(cell, Column("", bool), ""))
    except ValueError:
        return _RESULTS.get(text_of(cell).lower())
