"""Which of the spec's rows a sheet's row is, when it has only a name, or an id that a spreadsheet has changed."""

from collections.abc import Container, Iterator, Mapping
from itertools import count
from typing import Any

from workbench.base.errors import Fault
from workbench.spec.references import ids_by_loose_name, loosely
from workbench.tables.columns import TableType, name_key
from workbench.tables.files.dates import is_saved_date, name_behind
from workbench.tables.files.sheet import Cell
from workbench.tables.header import Header
from workbench.tables.headings import heading_key


def ids_by_name(table: TableType, header: Header, old: Mapping[str, Any]) -> dict[str, str]:
    """If the sheet has names in place of ids: the ids that those names keep, so that paths and targets still hold."""
    if "id" not in header.places or table.columns["id"].kind is not str:
        return {}
    heading = heading_key(header.row.at(header.places["id"]))
    if heading in table.headings or name_key(heading) == "id":
        return {}
    return ids_by_loose_name(old.values())


def made_id(table: TableType, values: Mapping[str, Any], taken: Container[str]) -> str:
    """For a row that belongs to another's and has no id of its own: its required words, as in `slash-damage`."""
    words = (values.get(name, "") for name, column in table.columns.items() if column.required and column.kind is str)
    stem = loosely(" ".join(words)).replace(" ", "-")[:70]
    return next(name for number in count(1) if (name := f"{stem}-{number}" if number > 1 else stem) not in taken)


def date_faults(values: Mapping[str, Any], id_cell: Cell, old: Mapping[str, Any]) -> Iterator[Fault]:
    """The id or text of a CSV file's row that a spreadsheet has turned into a date, as 1-2-3 into 1/2/2003."""
    for column, text in values.items():
        if not (isinstance(text, str) and is_saved_date(text)) or (column == "id" and text in old):
            continue
        if column == "id":
            meant = name_behind(text, map(str, old))
            if not meant and not str(id_cell).startswith("'"):
                yield (column,), f"{text!r} looks like a name that a spreadsheet turned into a date. {_advice('it')}"
        else:
            before = getattr(old.get(values["id"]), column, "")
            meant = name_behind(text, [before]) if isinstance(before, str) and before != text else None
        if meant and not is_saved_date(meant):
            yield (column,), f"{text!r} looks like {meant!r}, turned into a date by a spreadsheet. {_advice(meant)}"


def _advice(name: str) -> str:
    return f"Write {name} with an apostrophe in front, or keep the table as XLSX"
