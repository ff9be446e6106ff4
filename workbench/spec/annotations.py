"""What a field's annotation says of the models and the containers in it."""

from collections.abc import Mapping
from dataclasses import is_dataclass
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import BaseModel


def alternatives(annotation: Any) -> list[Any]:
    """The types that a value may have: one, or the members of a union."""
    if get_origin(annotation) is Annotated:
        return alternatives(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType):
        return [each for member in get_args(annotation) for each in alternatives(member)]
    return [annotation]


def models_of(annotation: Any) -> list[type[BaseModel]]:
    """Those of the alternatives that are models."""
    return [each for each in alternatives(annotation) if _is_model(each)]


def models_in(annotation: Any) -> list[type[BaseModel]]:
    """Every model that it names, inside containers too."""
    if _is_model(annotation):
        return [annotation]
    return [model for inner in get_args(annotation) for model in models_in(inner)]


def records_in(annotation: Any) -> tuple[type, ...]:
    """Every named tuple and dataclass that it names."""
    if isinstance(annotation, type) and (hasattr(annotation, "_fields") or is_dataclass(annotation)):
        return (annotation,)
    return tuple(record for inner in get_args(annotation) for record in records_in(inner))


def item_type(annotation: Any, container: Any, index: int = 0) -> Any:
    """That of a mapping's values, or of a sequence's item at `index`. `Any` if the annotation does not say."""
    for each in alternatives(annotation):
        origin, inside = get_origin(each), get_args(each)
        if isinstance(origin, type) and inside and issubclass(origin, Mapping) == isinstance(container, Mapping):
            if origin is tuple and inside[-1] is not ...:
                return inside[index] if index < len(inside) else Any
            return inside[-1 if isinstance(container, Mapping) else 0]
    return Any


def _is_model(annotation: Any) -> bool:
    return isinstance(annotation, type) and issubclass(annotation, BaseModel)
