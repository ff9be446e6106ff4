"""Turns pydantic's findings into one message that names each field and what it allows."""

from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from workbench.core.errors import SpecError, brief, unknown
from workbench.core.fields import Number

_MOST_SHOWN = 20
_EXPECTED = {
    "model_type": "an object, {...}",
    "dict_type": "an object, {...}",
    "tuple_type": "a list, [...]",
    "string_type": "text",
}


def as_spec_error(error: ValidationError, model: type[BaseModel], data: Any, source: str) -> SpecError:
    lines = [_describe(detail, model, data) for detail in error.errors()]
    # A misspelt key is also a missing one: say it once.
    suggested = "".join(line for line in lines if "Did you mean" in line)
    lines = [
        line
        for line, detail in zip(lines, error.errors(), strict=True)
        if not (detail["type"] == "missing" and f"Did you mean {detail['loc'][-1]!r}" in suggested)
    ]
    if len(lines) == 1:
        return SpecError(f"{source}: {lines[0]}")
    shown = lines[:_MOST_SHOWN] + ["..."] * (len(lines) > _MOST_SHOWN)
    return SpecError(f"{source}: {len(lines)} problems" + "".join(f"\n  {line}" for line in shown))


def _describe(detail: ErrorDetails, model: type[BaseModel], data: Any) -> str:
    kind, location = detail["type"], detail["loc"]
    fields = _owner(model, location[:-1]).model_fields
    if kind == "extra_forbidden":
        problem = unknown("key", location[-1], fields)
    elif kind == "missing":
        marks = getattr(fields.get(str(location[-1])), "metadata", [])
        bounds = [f". Give a number from {m.low:,} to {m.high:,}" for m in marks if isinstance(m, Number)]
        problem = "is missing" + "".join(bounds)
    elif kind == "value_error":
        problem = detail["msg"].removeprefix("Value error, ")
    elif kind in _EXPECTED:
        problem = f"must be {_EXPECTED[kind]}, not {brief(detail['input'])}"
    else:
        problem = f"{detail['msg'].replace('Input should', 'must')}, not {brief(detail['input'])}"
    return f"{_path(location, data)}: {problem}" if location else problem


def _owner(model: type[BaseModel], location: tuple[str | int, ...]) -> type[BaseModel]:
    """The model class that holds the fields at `location`."""
    for key in location:
        if isinstance(key, str) and key in model.model_fields:
            model = _model_in(model.model_fields[key].annotation) or model
    return model


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)


def _path(location: tuple[str | int, ...], node: Any) -> str:
    """The location as users write it, with rows named by id where they have one."""
    names = []
    for key in location:
        try:
            node = node[key]
        except (LookupError, TypeError):
            node = None
        row_id = node.get("id") if isinstance(key, int) and isinstance(node, dict) else None
        names.append(row_id if isinstance(row_id, str) and row_id else str(key))
    return ".".join(names)
