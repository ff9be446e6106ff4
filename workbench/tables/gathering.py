"""One mistake, such as a column in the wrong unit, can spoil every row. It is then told once."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.tables.files.sheet import SheetProblem

_FEWEST_GATHERED = 5
_MOST_LISTED = 8


def gathered(problems: Sequence[SheetProblem]) -> list[SheetProblem]:
    """A sheet's problems in order. Those of one column that differ only in the value at fault are made one."""
    alike: dict[tuple[int | None, str], list[SheetProblem]] = {}
    for problem in sorted(problems, key=_position):
        alike.setdefault((problem.place, problem.text.partition(", not ")[0]), []).append(problem)
    told = []
    for first, *others in alike.values():
        if len(others) + 1 < _FEWEST_GATHERED or not first.row:
            told += [first, *others]
        else:
            rows = _spans([problem.row or 0 for problem in others])
            told.append(replace(first, text=f"{first.text}. Likewise in {len(others):,} more rows: {rows}"))
    return sorted(told, key=_position)


def _position(problem: SheetProblem) -> tuple[int, int]:
    return problem.row or 0, problem.place or 0


def _spans(numbers: Sequence[int]) -> str:
    """Such as "3-6, 9"."""
    present = set(numbers)
    starts, ends = ([number for number in sorted(present) if number + step not in present] for step in (-1, 1))
    spans = [str(start) if start == end else f"{start}-{end}" for start, end in zip(starts, ends, strict=True)]
    return ", ".join(spans[:_MOST_LISTED]) + (" and others" if spans[_MOST_LISTED:] else "")
