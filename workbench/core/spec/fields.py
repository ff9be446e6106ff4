"""The building blocks of a spec: strict models, and numbers that carry their bounds and unit."""

from collections import Counter
from dataclasses import dataclass
from numbers import Real
from typing import Annotated, Any, TypeVar, get_args, get_origin

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, GetCoreSchemaHandler, GetJsonSchemaHandler
from pydantic_core import CoreSchema, core_schema

from workbench.core.errors import brief

Row = TypeVar("Row")


class Model(BaseModel):
    """A part of a spec: immutable, and with no unknown keys."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        """pydantic takes a default as it is written, and a table's may be written as a list, or with dicts."""
        tables = [field for field in cls.model_fields.values() if AfterValidator(_distinct_ids) in field.metadata]
        for field in tables:
            are_rows = isinstance(field.default, tuple) and all(isinstance(row, Model) for row in field.default)
            if not (are_rows or field.is_required() or field.default is None):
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

    def __get_pydantic_core_schema__(self, source: type, handler: GetCoreSchemaHandler) -> CoreSchema:
        whole = source is int

        def checked(value: Any) -> float:
            is_number = isinstance(value, int | float | Real) and not isinstance(value, bool)
            if is_number and self.low <= value <= self.high and not (whole and value % 1):
                return int(value) if whole else float(value)
            kind = "a whole number" if whole else "a number"
            raise ValueError(f"must be {kind} {self.bounds}, not {brief(value)}")

        return core_schema.no_info_before_validator_function(checked, handler(source))

    def __get_pydantic_json_schema__(self, schema: CoreSchema, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        about = f"{self.about} ({self.unit})" if self.about and self.unit else self.about or self.unit
        return handler(schema) | {"minimum": self.low, "maximum": self.high} | _description(about)


@dataclass(frozen=True)
class Switch:
    """Marks a `bool` field as a parameter: `Annotated[bool, Switch("what it turns on")]`."""

    about: str = ""
    title: str = ""

    def __get_pydantic_core_schema__(self, source: type, handler: GetCoreSchemaHandler) -> CoreSchema:
        def checked(value: Any) -> bool:
            if isinstance(value, bool | np.bool_):
                return bool(value)
            raise ValueError(f"must be true or false, not {brief(value)}")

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
