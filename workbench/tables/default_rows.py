"""Reading a table's default rows from a file beside the game."""

import sys
from pathlib import Path
from typing import Any, TypeVar

from pydantic import create_model

from workbench.core.errors import SpecError, brief
from workbench.core.files import PathLike, as_path
from workbench.core.spec.fields import Model, Table
from workbench.tables.spec_methods import SpecWithTables

Row = TypeVar("Row", bound=Model)


def read_table(path: PathLike, row_type: type[Row], *, sheet: str | None = None) -> tuple[Row, ...]:
    """The rows of a spreadsheet: `cards: kit.Table[Card] = kit.read_table("cards.csv", Card)`.

    The path is counted from the file that makes this call, or in a cell from the notebook's folder.
    """
    if not (isinstance(row_type, type) and issubclass(row_type, Model) and "id" in row_type.model_fields):
        raise SpecError(f"read_table: needs a path, and then a kit.Model that has an id, not {brief(row_type)}")
    caller = sys._getframe(1).f_globals.get("__file__", "")
    name = f"{row_type.__name__}s"
    table: dict[str, Any] = {name: (Table[row_type], ())}  # type: ignore[valid-type]
    holder = create_model("Rows", __base__=SpecWithTables, **table)(game=name)
    return tuple(holder.with_table(name, Path(caller).parent / as_path(path), sheet=sheet).get(name))
