"""Which rows of a playtest's sheet are sessions."""

import re
from collections.abc import Sequence
from itertools import takewhile

from workbench.base.errors import SpecError, brief
from workbench.tables.files.sheet import Row, Sheet, SheetProblem, is_empty
from workbench.tables.header import is_datum
from workbench.tables.values import is_unticked, text_of
from workbench.tools.playtests.cells import has_no_value, yes_or_no

_SUMMARY = re.compile(
    r"(grand |sub)?(totals?|sum|average|avg|mean|median|std ?dev|summe|gesamt|合计|合計|总计|汇总|平均):?",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"#(#|\s|$)")
_FOOT = 8  # rows


def session_rows(sheet: Sheet, header: Row, places: Sequence[int]) -> tuple[list[Row], list[str]]:
    """The sessions, and in words the rows that were left out though they hold something."""
    rows: list[Row] = []
    left_out: list[str] = []
    for row in (row for row in sheet.rows if row.number > header.number):
        cells = [row.at(place) for place in places]
        first = next(text_of(cell) for cell in row.cells if not is_empty(cell))
        is_summary = any(place in places for place in row.sums) or (
            _SUMMARY.fullmatch(first) and _stands_alone(sheet, row)
        )
        if row.is_banner or is_summary or _COMMENT.match(first):
            left_out.append(f"row {row.number} ({brief(first)})")
        elif sheet.delimiter and not all(map(is_empty, row.cells[len(header.cells) :])):
            text = "has more cells than the header. A cell that holds the delimiter needs quotes"
            raise SpecError(f"{sheet.file}: {SheetProblem(sheet, text, row.number)}")
        elif cells == [header.at(place) for place in places] or all(map(has_no_value, cells)):
            continue  # logs that were joined repeat the header
        elif len(places) > 1 and _is_remark(row):
            left_out.append(f"row {row.number} ({brief(first)})")
        else:
            rows.append(row)
    if unused := _unused_rows(rows, places):
        left_out.append(f"the rows from {rows[-unused].number} on (only unticked boxes)")
    return rows[: len(rows) - unused], left_out


def _is_remark(row: Row) -> bool:
    """One piece of text alone, such as "Day two". A result such as "lost" is none."""
    filled = [cell for cell in row.cells if not is_empty(cell)]
    return len(filled) == 1 and not is_datum(filled[0]) and yes_or_no(filled[0]) is None


def _unused_rows(rows: Sequence[Row], places: Sequence[int]) -> int:
    """How many at the foot hold only an unticked checkbox. If such rows come earlier too, all are lost games."""

    def is_bare(row: Row) -> bool:
        cells = [row.at(place) for place in places]
        return any(map(is_empty, cells)) and all(is_empty(cell) or is_unticked(cell) for cell in cells)

    at_foot = len(list(takewhile(is_bare, reversed(rows))))
    earlier = rows[: len(rows) - at_foot]
    has_full_loss = any(is_unticked(row.at(place)) for row in earlier for place in places)
    return at_foot if has_full_loss and not any(map(is_bare, earlier)) else 0


def _stands_alone(sheet: Sheet, row: Row) -> bool:
    """A column of skill levels may well say "average", but then not only at the foot of the sheet."""
    place = next(place for place, cell in enumerate(row.cells) if not is_empty(cell))
    after = [text_of(other.at(place)) for other in sheet.rows[-_FOOT:] if other.number > row.number]
    at_foot = row.number >= sheet.rows[-_FOOT:][0].number and all(not t or _SUMMARY.fullmatch(t) for t in after)
    word = text_of(row.cells[place]).lower()
    return "total" in word or (at_foot and sum(text_of(other.at(place)).lower() == word for other in sheet.rows) == 1)
