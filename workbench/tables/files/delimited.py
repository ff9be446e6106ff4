"""Text files of rows: CSV with any usual delimiter."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from workbench.base.errors import SpecError
from workbench.tables.files.sheet import Cell, Row, Sheet, not_a_table, within_limits

HEADER_REACH = 100
"""The header is among this many rows at the top."""

_DELIMITERS = "\t;|, "
_FENCE = re.compile(r"\s*(`{3,}|~{3,}) ?\w*\s*")  # round a table that was copied from Markdown
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1b-\x1f]")
# Text that would split into rows, and is no table: XML, HTML, JSON, PDF, RTF, SYLK and DIF.
_OTHER_TEXT = re.compile(
    r'<[?!]|(<.*)?<(?i:html|table|gpx|kml)\b|<.* xmlns\b|\{\s*"[^"\n]*"\s*:|\[\s*[\[{]'
    r"|%PDF-|\{\\rtf|ID;P\w*(;[NE])*\r?\n[A-Z];|TABLE\r?\n0,1\r?\n",
    re.DOTALL,
)


def read_delimited(file: str, text: str, fit: Callable[[Sequence[Cell]], int]) -> Sheet:
    """The file's rows, split at the delimiter under which some row has the best `fit` as a header."""
    text = text.lstrip("\ufeff").removesuffix("\x1a")  # DOS programs end a file with Ctrl-Z
    if _OTHER_TEXT.match(text[:20_000].lstrip()):
        raise not_a_table(file)
    if control := _CONTROL.search(text):
        line = text.count("\n", 0, control.start()) + 1
        raise not_a_table(file, f"line {line} holds the control code {control[0]!r}")
    delimiter = max(_DELIMITERS, key=lambda mark: _delimiter_score(text[:100_000], mark, fit))
    try:
        rows = within_limits(file, _rows(text, delimiter, strict=True))
    except csv.Error:
        try:
            rows = within_limits(file, _rows(_requoted(text, delimiter), delimiter, strict=True))
        except csv.Error as error:
            raise SpecError(f"{file}: {error}") from None
    return Sheet(file, rows, delimiter=delimiter, ends_mid_line=not text.endswith(("\n", "\r", "```", "~~~")))


def _requoted(text: str, delimiter: str) -> str:
    """Mend harmless quoting that the strict reader refuses: spaces after a closing quote, and `"Big" hit`."""
    ends = rf"{delimiter}\r\n"
    text = re.sub(rf'" +(?=[{ends}]|\Z)', '"', text)
    opens_with_quote = rf'(?<![^{ends}])"[^"{ends}]+"[^"{ends}][^{ends}]*'
    return re.sub(opens_with_quote, lambda cell: '"' + cell[0].replace('"', '""') + '"', text)


def _delimiter_score(text: str, delimiter: str, fit: Callable[[Sequence[Cell]], int]) -> tuple[int, bool, int]:
    rows: list[Row] = []
    with suppress(csv.Error):
        rows.extend(islice(_rows(text, delimiter, strict=False), HEADER_REACH))
    fits = [(fit(row.cells), len(row.cells)) for row in rows]
    # Any sentence splits at spaces, and may well hold the name of a column.
    best = max((named for named, width in fits if delimiter != " " or named > width / 2), default=0)
    # If no row names two columns, the first delimiter that splits more than half of the rows wins.
    parted = sum(len(row.cells) > 1 for row in rows) > len(rows) / 2
    if delimiter == " " and rows and len(rows[0].cells) == 1:  # a heading over names of two words, or a title
        parted = sum(len(row.cells) > 2 for row in rows) > len(rows) / 2
    return best if best > 1 else 0, parted, best


def _rows(text: str, delimiter: str, strict: bool) -> Iterator[Row]:
    lines: Iterable[str] = io.StringIO(text, newline=None)
    if delimiter == " ":
        lines = (re.sub(r"^#\s+", "#", line.strip()) + "\n" for line in lines)
    number = 0
    try:
        for number, cells in enumerate(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict), 1):
            if any(cells) and not (_FENCE.fullmatch(cells[0]) and not any(cells[1:])):
                yield Row(number, list(cells))
    except csv.Error as error:
        problem = "a quote is not closed at the end of its cell"
        if "field limit" in str(error):
            problem += f", or a cell is longer than the limit of {csv.field_size_limit():,} characters"
        raise csv.Error(f"row {number + 1}: {problem}") from None


def write_delimited(rows: Iterable[Sequence[object]], delimiter: str) -> bytes:
    """With a byte order mark, without which Excel garbles anything but ASCII."""
    text = io.StringIO(newline="")
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode("utf-8-sig")
