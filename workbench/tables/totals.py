"""Rows of totals and averages, which would otherwise be read as one more card or crop."""

import math
import re
from collections.abc import Collection, Mapping
from itertools import accumulate
from typing import Any

from workbench.tables.columns import TableType

_TOTAL = re.compile(r"(?i)\b((sub)?totals?|sum|(zwischen)?summe|gesamt)\b|[合总小]计|[合總小集]計|汇总")
_AVERAGE = re.compile(r"(?i)(average|avg|mean|mittelwert|durchschnitt|moyenne|平均值?)[.:]?")


TOTALS_PROBLEM = "is a row of totals or averages. Delete it, or start it with '# '"


def summary_rows(table: TableType, rows: Mapping[int, Any], old_ids: Collection[str]) -> list[int]:
    """The numbers of the new rows that are named as a total or an average, where their place or a column agrees."""
    left = dict(rows)
    for number, row in rows.items():
        if hasattr(row, "id") and row.id not in old_ids and _is_summary(table, left, number):
            del left[number]
    return [number for number in rows if number not in left]


def _is_summary(table: TableType, rows: Mapping[int, Any], number: int) -> bool:
    row = rows[number]
    is_total = _TOTAL.search(str(row.id))
    if not (is_total or _AVERAGE.fullmatch(str(row.id))):
        return False
    # The total of a filtered sheet is not the sum of its rows.
    if number == max(rows) and len(rows) > 2 and _TOTAL.fullmatch(str(row.id)):
        return True
    for name in (name for name, column in table.columns.items() if column.is_numeric):
        value = getattr(row, name)
        others = [getattr(other, name) or 0 for other in rows.values() if other is not row]
        if not value or len(others) < 2:
            continue
        if is_total:
            above = [getattr(other, name) or 0 for at, other in reversed(list(rows.items())) if at < number]
            subtotals = list(accumulate(filter(None, above)))[1:]
            if any(math.isclose(value, total) for total in (sum(others), *subtotals)):
                return True
        elif len(set(others)) > 1 and math.isclose(value, sum(others) / len(others), rel_tol=0.01):
            return True
    return False
