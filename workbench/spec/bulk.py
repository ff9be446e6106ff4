"""Refusing a huge bad file quickly. pydantic would build an error for each of millions of items before it gave up."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from itertools import islice
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from workbench.base.errors import listing
from workbench.spec.annotations import alternatives, item_type, models_of
from workbench.spec.subclasses import CLASS
from workbench.spec.validation_errors import MOST_SHOWN, described, faults_of, refusal

Built = TypeVar("Built")

# Chosen: data with more values than this is first tried a batch at a time.
_LARGE, _BATCH = 20_000, 500
_CONTAINERS = frozenset({dict, list})


def validated(model: type[BaseModel], data: Any, source: str, build: Callable[[Any], Built]) -> Built:
    """What `build` makes of a `model`'s data, or one SpecError for its problems."""
    if (head := _head(model, data)) is not data:
        try:
            build(head)
        except ValidationError as error:
            # A batch knows nothing of a field's own validators, so only the model's word on an item counts.
            if any(len(each["loc"]) > 1 or each["type"] == "extra_forbidden" for each in error.errors()):
                lines = [described(fault, data) for fault in faults_of(error, model)[:MOST_SHOWN]]
                raise listing(f"{source} (checked only as far as its first problems)", lines, MOST_SHOWN) from None
    try:
        return build(data)
    except ValidationError as error:
        raise refusal(faults_of(error, model), data, source) from None


def _head(annotation: Any, data: Any) -> Any:
    """`data` itself, or a copy in which each long container stops soon after its first bad item."""
    if not _is_large([data]):
        return data
    if isinstance(data, Mapping) and (models := models_of(annotation)):
        fields = {name: field.annotation for model in models for name, field in model.model_fields.items()}
        head = {name: _head(fields[name], data[name]) for name in fields if name in data}
        head |= islice(((key, value) for key, value in data.items() if key not in fields), MOST_SHOWN)
        return data if len(head) == len(data) and all(head[key] is data[key] for key in head) else head
    if any(hasattr(each, "_fields") for each in alternatives(annotation)) and len(data) > _BATCH:  # a named tuple
        return _first(data, _BATCH)
    if (inside := item_type(annotation, data)) is Any:
        return data
    items = list(data.values() if isinstance(data, Mapping) else data)
    for start in range(0, len(items), _BATCH):
        batch = items[start : start + _BATCH]
        for offset, group in enumerate([item] for item in batch) if _is_large(batch) else [(0, batch)]:
            if len(group) == 1 and _is_large(group):
                if (cut := _head(inside, group[0])) is not group[0]:
                    return _first(data, start + offset, cut)
            elif not _are_valid(inside, group):
                return _first(data, start + offset + len(group))
    return data


def _first(data: Any, count: int, *then: Any) -> Any:
    """Its first `count` items, and `then` in place of the next."""
    if isinstance(data, Mapping):
        return dict(zip(data, [*islice(data.values(), count), *then], strict=False))
    return [*data[:count], *then]


def _is_large(values: Any) -> bool:
    """Only JSON's containers are counted: models and tuples have been validated, or were made by a program."""
    waiting, count = [values], 0
    for container in waiting:
        if (count := count + len(container)) > _LARGE:
            return True
        inside = container.values() if type(container) is dict else container
        if not _CONTAINERS.isdisjoint(map(type, inside)):
            waiting += [value for value in inside if type(value) in _CONTAINERS]
    return False


def _are_valid(annotation: Any, items: list[Any]) -> bool:
    try:
        _list_of(annotation).validate_python([each for each in items if not (type(each) is dict and CLASS in each)])
    except ValidationError:
        return False
    return True


@lru_cache(maxsize=16)
def _list_of(annotation: Any) -> TypeAdapter[Any]:
    return TypeAdapter(list[annotation], config=ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False))
