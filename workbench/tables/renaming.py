"""`columns=`: the user's own headings, each with the column to read it as, or None to pass it over."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from workbench.base.errors import SpecError, brief, unknown
from workbench.tables.columns import TableType, name_key
from workbench.tables.files.delimited import HEADER_REACH
from workbench.tables.files.sheet import Sheet, is_empty
from workbench.tables.header import likely_header
from workbench.tables.headings import heading_key
from workbench.tables.values import text_of

Columns = Mapping[str, str | None]


def checked(columns: object) -> dict[str, str | None]:
    if columns is None:
        return {}
    if isinstance(columns, Mapping) and all(
        isinstance(heading, str) and heading.strip() and isinstance(name, str | None)
        for heading, name in columns.items()
    ):
        return dict(columns)
    raise SpecError(f'columns: must give headings their columns, as {{"Name": "id"}} does, not {brief(columns)}')


def renamed(table: TableType, columns: Columns) -> TableType:
    """The table as it is read, under those of `columns` that it has."""
    table = table.as_read()
    known = {name_key(name): name for name in table.columns}
    headings = {
        heading_key(heading): name if name is None or name in table.columns else known[name_key(name)]
        for heading, name in columns.items()
        if name is None or name_key(name) in known
    }
    return replace(table, headings=headings)


def check_used(file: str, columns: Columns, read: Sequence[tuple[TableType, Sheet]]) -> None:
    """Refuse an entry that names no column of these tables, or no heading of their sheets."""
    if not columns:
        return
    names = list(dict.fromkeys(name for table, _ in read for name in table.columns))
    keys = set(map(name_key, names))
    for heading, name in columns.items():
        if name is not None and name_key(name) not in keys:
            problem = unknown("column", name, names)
            if name_key(heading) in keys:
                problem = f"the sheet's heading comes first, as in {{{name!r}: {heading!r}}}"
            raise SpecError(f"{file}: columns: {problem}")
        key = heading_key(heading)
        tops = (row for table, sheet in read if key in table.headings for row in sheet.rows[:HEADER_REACH])
        if not any(heading_key(cell) == key for row in tops for cell in row.cells):
            raise SpecError(f"{file}: columns: {unknown('heading', heading, _headings(read))}")


def _headings(read: Iterable[tuple[TableType, Sheet]]) -> list[str]:
    cells = (cell for table, sheet in read for cell in likely_header(table, sheet))
    return list(dict.fromkeys(text_of(cell) for cell in cells if not is_empty(cell)))
