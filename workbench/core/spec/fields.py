"""The building blocks of a spec: strict models, and numbers that carry their bounds and unit."""

import sys
import traceback
import warnings
from collections import Counter
from dataclasses import dataclass
from numbers import Real
from typing import Annotated, Any, TypeVar, get_args, get_origin

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, GetCoreSchemaHandler, GetJsonSchemaHandler
from pydantic_core import CoreSchema, core_schema

from workbench.core.errors import brief

Row = TypeVar("Row")


def _warn_of_default(model: type, name: str, fault: str) -> None:
    """At the line of the class. It is no error, since release 0.1 played such games."""
    modules = [frame.f_globals.get("__name__") for frame, _ in traceback.walk_stack(sys._getframe())]
    text = f"{model.__name__}.{name}: the default {fault}. It plays as written, but once saved it will not open again"
    warnings.warn(text, stacklevel=1 + (modules.index(model.__module__) if model.__module__ in modules else 0))


class Model(BaseModel):
    """A part of a spec: immutable, and with no unknown keys."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        """pydantic takes a default as it is written: even out of bounds, and a table's as a list, or with dicts."""
        for name, field in cls.model_fields.items():
            if field.annotation in (int, float, bool) and not (field.is_required() or field.default_factory):
                for mark in field.metadata:
                    if isinstance(mark, Number | Switch) and (fault := mark._fault(field.default, field.annotation)):
                        _warn_of_default(cls, name, fault)
        tables = [field for field in cls.model_fields.values() if AfterValidator(_distinct_ids) in field.metadata]
        for field in tables:
            are_rows = isinstance(field.default, tuple) and all(isinstance(row, Model) for row in field.default)
            is_settled = are_rows and len(field.metadata) == 1  # a limit on its length is yet to be checked
            if not (is_settled or field.is_required() or field.default is None):
                field.validate_default = True
                cls.model_rebuild(force=True, raise_errors=False)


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
        if is_number and self.low <= value <= self.high and not (kind is int and value % 1):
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


def _distinct_ids(rows: tuple[Any, ...]) -> tuple[Any, ...]:
    if len({row.id for row in rows}) < len(rows):
        repeated = Counter(row.id for row in rows).most_common(1)[0][0]
        raise ValueError(f"the id {repeated!r} is used more than once. Each row needs its own")
    return rows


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
