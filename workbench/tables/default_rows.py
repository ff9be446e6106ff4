"""Reading a table's default rows from a file beside the game."""

import sys
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import create_model

from workbench.base.errors import SpecError, brief
from workbench.base.paths import PathLike, as_path
from workbench.spec.fields import Model, Table
from workbench.spec.references import Reference
from workbench.tables.spec_methods import SpecWithTables

Row = TypeVar("Row", bound=Model)


class _Holder(SpecWithTables):
    def _references(self) -> list[Reference]:
        """The tables that these rows name are not here. The game's spec checks them."""
        return []

    def _uncovered(self) -> dict[tuple[str, str], list[Any]]:
        return {}


def read_table(
    path: PathLike,
    row_type: type[Row],
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    columns: Mapping[str, str | None] | None = None,
) -> tuple[Row, ...]:
    """The rows of a spreadsheet: `cards: kit.Table[Card] = kit.read_table("cards.csv", Card)`.

    The path is counted from the file that makes this call, or in a cell from the notebook's folder.
    `columns` gives the sheet's own headings their fields, as in {"Name": "id"}. None passes a heading over.
    """
    from workbench.tables.importing import imported
    from workbench.tables.rows import USE_COLUMNS
    from workbench.tables.sources import Source

    if not (isinstance(row_type, type) and issubclass(row_type, Model) and "id" in row_type.model_fields):
        raise SpecError(f"read_table: needs a path, and then a kit.Model that has an id, not {brief(row_type)}")
    caller = sys._getframe(1).f_globals
    name = f"{row_type.__name__}s"
    table: dict[str, Any] = {name: (Table[row_type], ())}  # type: ignore[valid-type]
    holder = create_model("Rows", __base__=_Holder, **table)(game=name)
    file = Path(caller.get("__file__", "")).parent / as_path(path)
    if file.is_relative_to(Path.cwd()):  # so that messages are short, and the same on every machine
        file = file.relative_to(Path.cwd())
    found = imported(holder, [Source.at(file, name, sheet, encoding, columns)])
    if modules := caller.get("__game_modules__"):  # so that a board can tell when the sheet is edited
        modules.sheets[file.resolve()] = file.read_bytes()
    advice = (
        f"To use a column, give {row_type.__name__} a field of its name. "
        'To pass one over, give read_table columns={"its heading": None}'
    )
    for remark in found.remarks:
        warnings.warn(remark.replace(USE_COLUMNS, advice), stacklevel=2)
    return tuple(found.spec.get(name))
