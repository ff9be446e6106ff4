"""Names that a spreadsheet would take for a date or a number when it opens a CSV file, and save changed."""

import re
from collections.abc import Iterable

_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()  # noqa: SIM905
_MONTH = "|".join([*_MONTHS, "Mrz|Mär|Mai|Okt|Dez|janv|févr|mars|avr|mai|juin|juil|août|sept|oct|nov|déc|ene|abr|dic"])
_AT_RISK = re.compile(
    rf"\d{{1,4}}([-/:]\d{{1,4}}){{1,2}}|\d+(\.\d+){{2}}|0\d+|\d+[eE]\d+|\d+\.\d*0|\d{{12,}}"
    rf"|(?i:({_MONTH})[-/ ]?\d{{1,4}}|\d{{1,2}}[-/ ]?({_MONTH}))"
)
_AS_SAVED = re.compile(
    r"((19|20)\d\d(?P<mark>[-/.]) ?\d\d?(?P=mark) ?\d\d?\.?"  # 2001/2/3
    r"|\d\d?(?P<gap>[-/.]) ?\d\d?(?P=gap) ?((19|20)\d\d|0\d)|\d\d?/\d\d?/\d\d"  # 01.02.2003
    rf"|\d\d?(-|\. ?)({_MONTH})(-\d\d(\d\d)?)?|({_MONTH})-\d\d"  # 2-Jan
    r"|(\d{4}[年년] ?)?\d\d?[月월] ?\d\d?[日일])"
    r"( \d\d?:\d\d(:\d\d)?)?"
)


def is_at_risk(text: str) -> bool:
    return bool(_AT_RISK.fullmatch(text)) or is_saved_date(text)


def is_saved_date(text: str) -> bool:
    """Whether this is a date as spreadsheets write one. 1-2-3 is not, and 1/2/2003 is."""
    return bool(_AS_SAVED.fullmatch(text))


def name_behind(date: str, names: Iterable[str]) -> str | None:
    """The one of `names` that a spreadsheet may have turned into this date, in any order of day, month and year."""
    parts = _parts(date.partition(" ")[0] if ":" in date else date)
    for name in filter(is_at_risk, names):
        own = _parts(name)
        # A name of two numbers, such as 1-2, gains the year in which the file was opened.
        if len(own) > 1 and len(parts) - len(own) in (0, 1) and all(own.count(n) <= parts.count(n) for n in own):
            return name
    return None


def _parts(text: str) -> list[int]:
    months = [number for number, month in enumerate(_MONTHS, 1) if month.lower() in text.lower()]
    return months + [int(digits) % 100 for digits in re.findall(r"\d+", text)]
