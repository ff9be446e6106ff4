"""The building blocks of a spec: strict models, and numbers that carry their bounds and unit."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from numbers import Real
from typing import Annotated, Any, TypeVar, get_args, get_origin

import numpy as np
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    GetJsonSchemaHandler,
    PydanticUserError,
    TypeAdapter,
    ValidationError,
    WrapValidator,
)
from pydantic_core import CoreSchema, core_schema

from workbench.base.errors import SpecError, brief, unknown
from workbench.spec.annotations import records_in

Row = TypeVar("Row")

_has_bounds = ContextVar("has bounds", default=True)


@contextmanager
def bounds_lifted() -> Iterator[None]:
    token = _has_bounds.set(False)
    try:
        yield
    finally:
        _has_bounds.reset(token)


class Model(BaseModel):
    """A part of a spec: immutable, and with no unknown keys."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        """pydantic takes a default as it is written: even out of bounds, and a table's as a list, or with dicts."""
        must_rebuild = False
        for name, field in cls.model_fields.items():
            if records := records_in(field.annotation):
                try:
                    _ExactRecords(records)(field.default)
                except ValueError as error:
                    raise SpecError(f"{cls.__name__}.{name}: the default {error}") from None
                if (check := BeforeValidator(_ExactRecords(records))) not in field.metadata:
                    field.metadata, must_rebuild = [*field.metadata, check], True
            if AfterValidator(_distinct_ids) in field.metadata and field.default is not None:
                are_rows = isinstance(field.default, tuple) and all(isinstance(row, Model) for row in field.default)
                is_settled = are_rows and len(field.metadata) == 1  # a limit on its length is yet to be checked
                if not (is_settled or field.is_required()):
                    field.validate_default = must_rebuild = True
                elif is_settled and type(field.default) is not Rows:
                    field.default, must_rebuild = Rows(field.default), True
            elif fault := _fault_of_default(cls, name):
                if field.default is not None or any(isinstance(mark, Number | Switch) for mark in field.metadata):
                    raise SpecError(f"{cls.__name__}.{name}: the default {fault}. Change it, or what the field allows")
                field.metadata, must_rebuild = [*field.metadata, WrapValidator(_or_none)], True  # `note: str = None`
        if must_rebuild:
            cls.model_rebuild(force=True, raise_errors=False)


@dataclass(frozen=True)
class _ExactRecords:
    """A subclass of a named tuple or a dataclass would silently become its base when it is checked or saved."""

    named: tuple[type, ...]

    def __call__(self, value: Any) -> Any:
        if isinstance(value, self.named) and type(value) not in self.named:
            raise ValueError(f"has a {type(value).__name__}, and only a kit.Model keeps its subclass in a spec")
        if isinstance(value, dict | list | tuple):
            for item in value.values() if isinstance(value, dict) else value:
                self(item)
        return value


def _fault_of_default(model: type[Model], name: str) -> str:
    """Why a file that held the field's default would be refused."""
    field = model.model_fields[name]
    if field.is_required() or field.validate_default or field.default_factory_takes_validated_data:
        return ""
    readers = [each.info for each in model.__pydantic_decorators__.field_validators.values()]
    if any(reader.mode != "after" and {name, "*"} & set(reader.fields) for reader in readers):
        return ""
    try:
        default = field.get_default(call_default_factory=True) if field.default_factory else field.default
    except NameError:  # the factory needs something that is defined further down
        return ""
    kind, marks = field.annotation, field.metadata
    # The usual fields first, since making a validator takes far longer.
    if kind in (int, float, bool) and len(marks) == 1 and isinstance(marks[0], Number | Switch):
        return marks[0]._fault(default, kind)
    if type(default) is kind is not float and not marks:
        return ""
    adapter: TypeAdapter[Any] = TypeAdapter(tuple[Annotated[kind, *marks, None]], config=model.model_config)  # type: ignore[valid-type]
    try:
        adapter.validate_python((default,))
    except ValidationError as error:
        first = error.errors()[0]
        where = f"at {'.'.join(map(str, first['loc'][1:]))} " if first["loc"][1:] else ""
        if first["type"] == "value_error":
            return where + first["msg"].removeprefix("Value error, ")
        return f"{where}{re.sub('^[A-Za-z]+ should', 'must', first['msg'])}, not {brief(first['input'])}"
    except (NameError, PydanticUserError):  # so is its type
        pass
    return ""


def _or_none(value: Any, validate: Callable[[Any], Any]) -> Any:
    return None if value is None else validate(value)


@dataclass(frozen=True)
class Number:
    """Marks an `int` or `float` field as a parameter: `Annotated[int, Number(1, 999, "HP")]`.

    `low` and `high` are what the rules can take. `usual` is the narrower range that sliders and
    searches cover; it stretches to include the spec's own value.
    """

    low: float
    high: float
    unit: str = ""
    about: str = ""
    usual: tuple[float, float] | None = None
    title: str = ""
    """How findings name it. By default it is made from the field's name."""

    @property
    def bounds(self) -> str:
        return f"from {self.low:,.12g} to {self.high:,.12g}"

    def _fault(self, value: Any, kind: Any) -> str:
        is_number = isinstance(value, int | float | Real) and not isinstance(value, bool)
        is_within = is_number and (self.low <= value <= self.high or (not _has_bounds.get() and abs(value) < 2**63))
        if is_within and not (kind is int and value % 1):
            return ""
        return f"must be {'a whole number' if kind is int else 'a number'} {self.bounds}, not {brief(value)}"

    def __get_pydantic_core_schema__(self, source: type, handler: GetCoreSchemaHandler) -> CoreSchema:
        def checked(value: Any) -> float:
            if fault := self._fault(value, source):
                raise ValueError(fault)
            return int(value) if source is int else float(value)

        return core_schema.no_info_before_validator_function(checked, handler(source))

    def __get_pydantic_json_schema__(self, schema: CoreSchema, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        about = f"{self.about} ({self.unit})" if self.about and self.unit else self.about or self.unit
        return handler(schema) | {"minimum": self.low, "maximum": self.high} | _description(about)


@dataclass(frozen=True)
class Switch:
    """Marks a `bool` field as a parameter: `Annotated[bool, Switch("what it turns on")]`."""

    about: str = ""
    title: str = ""

    def _fault(self, value: Any, kind: Any) -> str:
        return "" if isinstance(value, bool | np.bool_) else f"must be true or false, not {brief(value)}"

    def __get_pydantic_core_schema__(self, source: type, handler: GetCoreSchemaHandler) -> CoreSchema:
        def checked(value: Any) -> bool:
            if fault := self._fault(value, source):
                raise ValueError(fault)
            return bool(value)

        return core_schema.no_info_before_validator_function(checked, handler(source))

    def __get_pydantic_json_schema__(self, schema: CoreSchema, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        return handler(schema) | _description(self.about)


def _description(text: str) -> dict[str, Any]:
    return {"description": text} if text else {}


class Rows(tuple[Any, ...]):
    """A table of a spec: `spec.cards[0]`, or `spec.cards["dog"]`."""

    __slots__ = ()

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, str):
            return tuple.__getitem__(self, key)
        for row in self:
            if row.id == key:
                return row
        raise UnknownId(unknown("id", key, [row.id for row in self]))

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: Any) -> CoreSchema:
        """So that a JSON schema can give a table's default."""
        return core_schema.tuple_schema([core_schema.any_schema()], variadic_item_index=0)


class UnknownId(SpecError, KeyError):
    __str__ = SpecError.__str__


def _distinct_ids(rows: tuple[Any, ...]) -> tuple[Any, ...]:
    if len({row.id for row in rows}) < len(rows):
        repeated = Counter(row.id for row in rows).most_common(1)[0][0]
        raise ValueError(f"the id {repeated!r} is used more than once. Each row needs its own")
    return Rows(rows)


Id = Annotated[str, Field(min_length=1, max_length=80)]
Table = Annotated[tuple[Row, ...], AfterValidator(_distinct_ids)]
"""Rows that paths address by their `id`."""


def row_types(model: type[BaseModel]) -> dict[str, Any]:
    """By path, the type of each table's rows: a model or a named tuple. The targets come last."""
    found: dict[str, Any] = {}
    for name, field in model.model_fields.items():
        kind, inside = field.annotation, get_args(field.annotation)
        if isinstance(kind, type) and issubclass(kind, BaseModel):
            found |= {f"{name}.{path}": row for path, row in row_types(kind).items()}
        elif get_origin(kind) is tuple and inside[1:] == (...,) and _has_fields(inside[0]):
            found[name] = inside[0]
    return dict(sorted(found.items(), key=lambda table: table[0] == "targets"))


def _has_fields(row: Any) -> bool:
    return bool(getattr(row, "model_fields", None)) or hasattr(row, "_field_defaults")
