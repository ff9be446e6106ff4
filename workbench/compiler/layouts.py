"""How a spec lies in memory. Its annotations say most of it, so a changed number or table needs no new program.

Its values have the last word, since a default may not be of its field's type and a row may be of a subclass.
"""

import dataclasses
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum, Flag
from functools import cache, lru_cache
from itertools import chain
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel

from workbench.compiler.joining import TABLES, is_named_tuple, members_of, table_kind
from workbench.compiler.kinds import (
    ALL_SCALARS,
    EQUALITY,
    IDENTITY,
    INT,
    NEVER,
    NONE,
    Kind,
    Layout,
    Opaque,
    RecordAt,
    TupleOf,
    View,
    union_of,
)
from workbench.spec.fields import Number, Rows

Within = tuple[type, ...]
"""The classes that it is inside. One that holds its own kind is followed only as deep as the values go."""


def record_of(source: type, layouts: Mapping[str, Layout], writable: bool) -> Layout:
    fields, offset = {}, 0
    for name, layout in layouts.items():
        fields[name] = offset, layout
        offset += layout.words
    return Layout(RecordAt(source, fields, max(offset, 1), writable), max(offset, 1))


@lru_cache(maxsize=4096)
def _fixed_record(source: type, fields: tuple[tuple[str, Layout], ...]) -> Kind:
    return record_of(source, dict(fields), writable=False).kind


def _layout(kind: Kind) -> Layout:
    return Layout(kind, kind.words if isinstance(kind, RecordAt) else 0)


def layout_for(hint: Any) -> Layout:
    return Layout(_kind_for([hint], [], ()))


def spec_kind(spec: BaseModel, left_out: frozenset[str]) -> Kind:
    return _of_record(type(spec), [spec], (), left_out)


def _kind_for(hints: Iterable[Any], values: Iterable[Any], within: Within) -> Kind:
    declared, found = defaultdict(list), defaultdict(list)
    for source, inside in chain.from_iterable(map(_alternatives, hints)):
        declared[source].append(inside)
    for value in values:
        found[tuple if type(value) is Rows else type(value)].append(value)
    kinds = {source: _of_type(source, declared[source], found[source], within) for source in [*declared, *found]}
    return union_of([kind for source, kind in kinds.items() if found[source] or not isinstance(kind, Opaque)])


def _alternatives(hint: Any) -> Iterator[tuple[type, tuple[Any, ...]]]:
    origin, inside = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType, Annotated, Literal):
        for each in map(type, inside) if origin is Literal else inside[:1] if origin is Annotated else inside:
            yield from _alternatives(each)
    elif isinstance(source := origin or hint, type):
        yield source, inside


def _of_type(source: Any, declared: list[tuple[Any, ...]], values: list[Any], within: Within) -> Kind:
    def of_items(place: slice, containers: Iterable[Any]) -> Kind:
        return _kind_for((hint for inside in declared for hint in inside[place]), chain(*containers), within)

    if source in ALL_SCALARS or source is NoneType:
        return ALL_SCALARS.get(source, NONE)
    if issubclass(source, Enum) and not (issubclass(source, Flag) and set(values) - set(source)):
        return members_of(source) if len(source) else NEVER
    if source in within and not values:
        return NEVER
    if issubclass(source, BaseModel) or _is_frozen_dataclass(source):
        return _of_record(source, values, within)
    if is_named_tuple(source):
        hints = [_hints(source).get(name) for name in source._fields]
        return TupleOf(_of_columns(hints, values, (*within, source)), source)
    is_fixed = source is tuple and len(declared) == 1 and declared[0] and ... not in declared[0]
    if is_fixed and all(len(value) == len(declared[0]) for value in values):
        return TupleOf(_of_columns(declared[0], values, within))
    if source in (tuple, list):
        is_table = bool(values) and all(type(value) is Rows for value in values)
        return View(_layout(of_items(slice(None), values)), "tuple" if source is tuple else "list", is_table=is_table)
    if source in (set, frozenset):
        return _of_table(source, of_items(slice(1), values), NONE)
    if source in TABLES and issubclass(source, dict):
        return _of_table(source, of_items(slice(1), values), of_items(slice(1, 2), map(dict.values, values)))
    return Opaque(source)


def _of_table(source: type, keys: Kind, values: Kind) -> Kind:
    has_odd_keys = any(isinstance(each, RecordAt | Opaque) for each in keys.walk())
    return Opaque(source) if has_odd_keys else table_kind(source, keys, values)


def _of_columns(hints: Sequence[Any], rows: list[Any], within: Within) -> tuple[Kind, ...]:
    columns = list(zip(*map(tuple.__iter__, rows), strict=True)) or [()] * len(hints)
    return tuple(_kind_for([hint], column, within) for hint, column in zip(hints, columns, strict=True))


def _of_record(source: type, rows: list[Any], within: Within, left_out: frozenset[str] = frozenset()) -> Kind:
    fields = [(IDENTITY, Layout(INT)), (EQUALITY, Layout(INT))] if within else []
    for name, hint in _hints(source).items():
        if name not in left_out:
            values = [*_defaults(source, name), *(getattr(row, name) for row in rows)]
            is_plain = isinstance(hint, type) and hint in ALL_SCALARS and {hint}.issuperset(map(type, values))
            kind = ALL_SCALARS[hint] if is_plain else _kind_for([hint], values, (*within, source))
            bounds = _bounds(source, name) if kind is INT and rows and not within else None
            is_bounded = bounds and all(value in bounds for value in values)
            fields.append((name, Layout(INT, bounds=bounds) if is_bounded else _layout(kind)))
    return _fixed_record(source, tuple(fields))


@cache
def _bounds(source: Any, name: str) -> range | None:
    for mark in source.model_fields[name].metadata:
        if isinstance(mark, Number) and max(-mark.low, mark.high) < 2**62:
            return range(int(mark.low), int(mark.high) + 1)
    return None


def _defaults(source: type, name: str) -> list[Any]:
    """So that a float field whose default is 1 has the same kind at 1.5. Rows were checked, and need not be seen."""
    field = getattr(source, "model_fields", {}).get(name)
    if field is None or field.is_required() or field.default_factory or field.validate_default:
        return []
    are_rows = isinstance(field.default, tuple) and all(isinstance(row, BaseModel) for row in field.default[:1])
    return [] if are_rows else [field.default]


def _is_frozen_dataclass(source: type) -> bool:
    return dataclasses.is_dataclass(source) and source.__dataclass_params__.frozen  # type: ignore[attr-defined]


@cache
def _hints(source: Any) -> dict[str, Any]:
    if issubclass(source, BaseModel):
        return {name: field.annotation for name, field in source.model_fields.items()}
    try:
        hints = get_type_hints(source)
    except NameError:
        hints = {}
    return {
        name: hints.get(name)
        for name in getattr(source, "_fields", ()) or [each.name for each in dataclasses.fields(source)]
    }
