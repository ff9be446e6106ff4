"""Which tables a spec has, and their columns. Both come from its fields, so any game has them."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import EnumType
from functools import cache, lru_cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from workbench.base.errors import Location, SpecError, unknown
from workbench.spec import paths
from workbench.spec.fields import Number, row_types
from workbench.spec.references import marks_of
from workbench.spec.subclasses import CLASS, classes_by_name, parts_of, with_classes

_ANY_NUMBER = Number(-math.inf, math.inf)


@dataclass(frozen=True)
class Column:
    """`kind` is int, float, bool or str; or `object`, for a value that a cell holds as JSON.

    A column that `stands_for` others is only ever read. Its words name those that are 1, and the rest are 0.
    """

    name: str
    kind: type
    required: bool = False
    default: Any = None
    number: Number = _ANY_NUMBER
    choices: tuple[Any, ...] = ()
    takes_none: bool = False
    stands_for: tuple[str, ...] = ()

    @property
    def spells_none(self) -> bool:
        """Whether None must be written "null", because an empty cell means something else."""
        return self.takes_none and self.kind is not object and (self.required or self.default is not None)

    @property
    def is_numeric(self) -> bool:
        return self.kind in (int, float)


@dataclass(frozen=True)
class TableType:
    """A field that holds rows: models, or named tuples. `headings` has the user's `columns=`, by `heading_key`."""

    name: str
    row_type: Any
    columns: Mapping[str, Column]
    headings: Mapping[str, str | None] = field(default_factory=dict)

    @property
    def location(self) -> Location:
        return tuple(self.name.split("."))

    @property
    def is_positional(self) -> bool:
        return not issubclass(self.row_type, BaseModel)

    def as_read(self) -> "TableType":
        """With the columns of words that the row's `_word_columns` offers, such as a crop's season.

        It has the columns of every subclass too. A row that belongs to another table's row needs no id.
        """
        words = {
            name: Column(name, str, default="", stands_for=others)
            for name, others in getattr(self.row_type, "_word_columns", dict)().items()
        }
        classes = {} if self.is_positional else classes_by_name([self.row_type])
        columns = {**self._with_classes(classes.values()).columns, **words}
        is_owned = any(mark.cascade and columns[name].required for name, mark in marks_of(self.row_type).items())
        if is_owned and "id" in columns and columns["id"].kind is str and not columns["id"].choices:
            columns["id"] = replace(columns["id"], required=False)
        return replace(self, columns=columns)

    def as_written(self, spec: BaseModel) -> "TableType":
        """With the columns of the subclasses that the spec's rows are of, or would be taken for."""
        parts = [part for part in parts_of(spec) if part.location[:-1] == self.location]
        rows = [row for part in parts for row in (part.value, part.default)]
        return self._with_classes(type(row) for row in rows if isinstance(row, self.row_type))

    def _with_classes(self, kinds: Iterable[Any]) -> "TableType":
        if not (subclasses := [kind for kind in dict.fromkeys(kinds) if kind is not self.row_type]):
            return self
        added = {CLASS: Column(CLASS, str, default="")}
        for kind in subclasses:
            added |= {name: replace(column, required=False) for name, column in columns_of(kind).items()}
        return replace(self, columns={**self.columns, **added, **self.columns})

    def rows(self, spec: BaseModel) -> tuple[Any, ...]:
        return tuple(paths.value_at(spec, self.location))

    def records(self, spec: BaseModel) -> list[dict[str, Any]]:
        """Each row as plain data, defaults included. It lacks the columns that only other classes have."""
        records = []
        for row in self.rows(spec):
            record = {name: to_jsonable_python(getattr(row, name)) for name in self.columns_for(row)}
            if not self.is_positional:
                record = with_classes(row, record) | ({CLASS: type(row).__name__} if CLASS in self.columns else {})
            records.append(record)
        return records

    def columns_for(self, row: Any) -> Mapping[str, Column]:
        """Those of the row's own class."""
        kind: Any = type(row)
        return columns_of(self.row_type if self.is_positional else kind)

    def answers_to(self, name: str) -> bool:
        """Whether `name` is this table's, in full or by its last part."""
        return name_key(name) in (name_key(self.name), name_key(self.name.rpartition(".")[2]))


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """topSpeed, "Top speed" and TOP_SPEED are one name, as are colour and color."""
    return re.sub(r"[^\w%]|_", "", name).casefold().replace("colour", "color")


@cache
def tables_of(spec_type: type[BaseModel]) -> dict[str, TableType]:
    """By name, with the game's own first."""
    return {name: TableType(name, row, columns_of(row)) for name, row in row_types(spec_type).items()}


@lru_cache(maxsize=1024)
def columns_of(row_type: Any) -> dict[str, Column]:
    return {name: _column(name, info) for name, info in _fields(row_type).items()}


def table_named(spec_type: type[BaseModel], name: object) -> TableType:
    tables = tables_of(spec_type)
    if isinstance(name, str):
        found = [tables[name]] if name in tables else [table for table in tables.values() if table.answers_to(name)]
        if len(found) == 1:
            return found[0]
    raise SpecError(unknown("table", name, tables))


def _fields(row_type: Any) -> dict[str, FieldInfo]:
    if issubclass(row_type, BaseModel):
        return dict(row_type.model_fields)
    hints = get_type_hints(row_type, include_extras=True)
    return {
        name: FieldInfo.from_annotated_attribute(hint, row_type._field_defaults.get(name, ...))
        for name, hint in hints.items()
    }


def _column(name: str, info: FieldInfo) -> Column:
    kind: Any = info.annotation
    marks = list(info.metadata)
    takes_none = get_origin(kind) in (Union, UnionType) and NoneType in get_args(kind)
    if takes_none and len(others := set(get_args(kind)) - {NoneType}) == 1:
        kind = others.pop()
    if get_origin(kind) is Annotated:
        kind, *more = get_args(kind)
        marks += more
    choices = get_args(kind) if get_origin(kind) is Literal else ()
    if isinstance(kind, EnumType):
        choices = tuple(map(to_jsonable_python, kind))
    if choices:
        kind = type(choices[0]) if len(set(map(type, choices))) == 1 else str
    number = next((mark for mark in marks if isinstance(mark, Number)), _ANY_NUMBER)
    default = None if info.is_required() else to_jsonable_python(info.get_default(call_default_factory=True))
    kind = kind if kind in (int, float, bool, str) else object
    return Column(name, kind, info.is_required(), default, number, choices, takes_none)
