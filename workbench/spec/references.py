"""Fields that name a table's rows, as a foreign key does: finding them in a spec, and checking them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache
from types import NoneType
from typing import Any, NamedTuple, get_args

from pydantic import BaseModel

from workbench.base.errors import Fault, Location, SpecError, brief, refuse, unknown
from workbench.base.words import listed
from workbench.spec import paths
from workbench.spec.annotations import alternatives, models_in
from workbench.spec.fields import row_types

MOST_LISTED = 12


@dataclass(frozen=True)
class RowOf:
    """Marks a field that holds the id of a row, or a tuple of them: `Annotated[str, RowOf("cards")]`.

    When a sheet removes that row, the field is emptied if it may be, and otherwise takes another row.
    """

    table: str
    _: KW_ONLY
    cascade: bool = False
    """What holds the id goes with the row instead: this field's own row, or its item of the tuple."""
    covers_all: bool = False
    """A row that nothing names in this field is probably a mistake, and gets a warning."""


class Reference(NamedTuple):
    """One id in a marked field. `blanks` has the value that stands for no row, if the field allows one."""

    location: Location
    name: Any
    mark: RowOf
    blanks: tuple[Any, ...]


def references(model: BaseModel, location: Location = ()) -> list[Reference]:
    found = []
    for name, mark, blanks in _fields(type(model)):
        value, here = getattr(model, name), (*location, name)
        if not isinstance(value, tuple):
            if mark:
                found.append(Reference(here, value, mark, blanks))
            elif isinstance(value, BaseModel):
                found += references(value, here)
        elif mark:
            found += [Reference((*here, index), item, mark, blanks) for index, item in enumerate(value)]
        elif any(map(_fields, set(map(type, value)))):
            for index, row in enumerate(value):
                found += references(row, (*here, index))
    return found


@lru_cache(maxsize=1024)
def _fields(kind: Any) -> list[tuple[str, RowOf | None, tuple[Any, ...]]]:
    """Those that are marked, and those that hold models, which may have marks of their own."""
    found = []
    for name, field in kind.model_fields.items() if issubclass(kind, BaseModel) else ():
        mark = next(_marks([*field.metadata, field.annotation]), None)
        if mark or models_in(field.annotation):
            blanks = (None,) if NoneType in alternatives(field.annotation) or field.default is None else ()
            found.append((name, mark, ("", *blanks) if field.default == "" else blanks))
    return found


def _marks(annotations: Iterable[Any]) -> Iterator[RowOf]:
    for each in annotations:
        yield from [each] if isinstance(each, RowOf) else _marks(get_args(each))


def marks_of(kind: Any) -> dict[str, RowOf]:
    """By the name of the field."""
    return {name: mark for name, mark, _ in _fields(kind) if mark}


def rows_of(spec: BaseModel, table: str) -> tuple[Any, ...]:
    try:
        rows = paths.value_at(spec, tuple(table.split(".")))
        if isinstance(rows, tuple) and (not rows or hasattr(rows[0], "id")):
            return rows
    except AttributeError:
        pass
    raise SpecError(f"RowOf: {unknown('table of rows with ids', table, row_types(type(spec)))}")


def loosely(name: str) -> str:
    """Heavy Blow, heavy-blow and heavy_blow are one name. Strike+ is not Strike."""
    return re.sub(r"[\s_-]+", " ", name.casefold())


def ids_by_loose_name(rows: Iterable[Any]) -> dict[str, Any]:
    """Each row's id, by its id and its name as `loosely` writes them. A name that two rows share is left out."""
    found: dict[str, set[Any]] = {}
    for row in rows:
        for name in filter(None, (row.id, getattr(row, "name", ""))):
            found.setdefault(loosely(str(name)), set()).add(row.id)
    return {name: ids.pop() for name, ids in found.items() if len(ids) == 1}


def unmatched(spec: BaseModel, found: Sequence[Reference]) -> list[tuple[Reference, Any]]:
    """Those that hold no row's exact id. Each comes with the id that it means, or None."""
    ids = {table: {row.id for row in rows_of(spec, table)} for table in {each.mark.table for each in found}}
    try:
        astray = [each for each in found if each.name not in ids[each.mark.table] and each.name not in each.blanks]
    except TypeError:
        odd = next(each for each in found if not isinstance(each.name, str | int | None))
        raise SpecError(f"RowOf marks an id or a tuple of ids, not {brief(odd.name)}") from None
    loose = {table: ids_by_loose_name(rows_of(spec, table)) for table in {each.mark.table for each in astray}}
    return [(each, loose[each.mark.table].get(loosely(str(each.name)))) for each in astray]


def respelt(spec: BaseModel, found: Sequence[Reference]) -> Any:
    """The spec, or its data with an id in place of each loose spelling. Raises `Faults` if one names no row."""
    astray = unmatched(spec, found)
    refuse(_fault(spec, each) for each, meant in astray if meant is None)
    data: Any = spec
    for each, meant in astray:
        data = paths.replaced(data, each.location, meant)
    return data


def _fault(spec: BaseModel, reference: Reference) -> Fault:
    table = reference.mark.table
    problem = unknown(row_word(table), reference.name, (str(row.id) for row in rows_of(spec, table)))
    ways_out = f"add it to {table}, or delete what names it" if reference.mark.cascade else f"or add it to {table}"
    return paths.by_id(spec, reference.location), f"{problem}. Name one of those, {ways_out}"


def row_word(table: str) -> str:
    """What one of its rows is called."""
    name = table.rpartition(".")[2]
    return name[:-3] + "y" if name.endswith("ies") else name.removesuffix("s")


def uncovered(spec: BaseModel, found: Sequence[Reference]) -> dict[tuple[str, str], list[Any]]:
    """The ids that a `covers_all` field never names, by their table and the table or field that should name them."""
    marked = list(marks_of(type(spec)).items())
    marked += [(name, mark) for name, row in row_types(type(spec)).items() for mark in marks_of(row).values()]
    lacking = {}
    for holder, mark in marked:
        if mark.covers_all:
            inside = tuple(holder.split("."))
            named = {each.name for each in found if each.mark == mark and each.location[: len(inside)] == inside}
            if ids := [row.id for row in rows_of(spec, mark.table) if row.id not in named]:
                lacking[mark.table, holder] = ids
    return lacking


def uncovered_in_words(lacking: Mapping[tuple[str, str], Sequence[Any]]) -> list[str]:
    return [
        f"{table}: nothing in {holder} names {listed(ids, MOST_LISTED)}. Unless that is meant, "
        f"add {'them' if ids[1:] else 'it'} to {holder} next"
        for (table, holder), ids in lacking.items()
        if ids
    ]
