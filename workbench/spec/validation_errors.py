"""Turns pydantic's findings into one message that names each field and what it allows."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from workbench.base.errors import Fault, Faults, Location, SpecError, brief, listing, unknown
from workbench.spec.annotations import models_in
from workbench.spec.fields import Number

MOST_SHOWN = 20
_LONGEST_KEY = 200
_EXPECTED = {
    "model_type": "an object, {...}",
    "dict_type": "an object, {...}",
    "tuple_type": "a list, [...]",
    "string_type": "text",
}


def refusal(faults: Sequence[Fault], data: Any, source: str) -> SpecError:
    return listing(source, [described(fault, data) for fault in faults], MOST_SHOWN)


def faults_of(error: ValidationError, model: type[BaseModel]) -> list[Fault]:
    """Each problem, in our words, with its location."""
    found = [detail for detail in error.errors(include_url=False) if detail["type"] != "default_factory_not_called"]
    details = [(detail, _problem(detail, model)) for detail in found]
    # A misspelt key is also a missing one: say it once.
    suggested = "".join(problem for _, problem in details if "Did you mean" in problem)
    faults: list[Fault] = []
    for detail, problem in details:
        if isinstance(cause := detail.get("ctx", {}).get("error"), Faults):
            faults += [(detail["loc"] + location, text) for location, text in cause.faults]
        elif not (detail["type"] == "missing" and f"Did you mean {detail['loc'][-1]!r}" in suggested):
            faults.append((detail["loc"], problem))
    return faults


def described(fault: Fault, data: Any) -> str:
    location, problem = fault
    return f"{_path(location, data)}: {problem}" if location else problem


def _problem(detail: ErrorDetails, model: type[BaseModel]) -> str:
    kind, location = detail["type"], detail["loc"]
    fields = _owner(model, location[:-1]).model_fields
    if kind == "extra_forbidden":
        problem = unknown("key", str(location[-1])[:_LONGEST_KEY], fields)
    elif kind == "missing":
        marks = getattr(fields.get(str(location[-1])), "metadata", [])
        bounds = [f". Give a number {m.bounds}" for m in marks if isinstance(m, Number)]
        problem = "is missing" + "".join(bounds)
    elif kind == "value_error":
        problem = detail["msg"].removeprefix("Value error, ")
    elif kind in _EXPECTED:
        problem = f"must be {_EXPECTED[kind]}, not {brief(detail['input'])}"
    else:
        problem = f"{detail['msg'].replace('Input should', 'must')}, not {brief(detail['input'])}"
    return problem


def _owner(model: type[BaseModel], location: Location) -> type[BaseModel]:
    """The model class that holds the fields at `location`."""
    for key in location:
        if isinstance(key, str) and key in model.model_fields:
            model = next(iter(models_in(model.model_fields[key].annotation)), model)
    return model


def _path(location: Location, node: Any) -> str:
    """The location as users write it, with rows named by id where they have one."""
    names = []
    for key in location:
        try:
            node = node[key]
        except (LookupError, TypeError):
            node = None
        row_id = node.get("id") if isinstance(node, dict) else getattr(node, "id", None)
        names.append(row_id if isinstance(key, int) and isinstance(row_id, str) and row_id else str(key))
    return ".".join(name[:_LONGEST_KEY] for name in names)
