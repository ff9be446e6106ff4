"""Rows and groups whose class is not the one that their field names, such as a `Dragon` in a `Table[Card]`.

pydantic keeps such a part while it is an object, but writes and reads it as the class that is named. So its data
carries its class's name, and data without one takes the class of the part that it stands in for.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import to_jsonable_python

from workbench.base.errors import Faults, Location, SpecError, unknown
from workbench.spec.annotations import item_type, models_in, models_of
from workbench.spec.paths import Opened
from workbench.spec.validation_errors import faults_of

CLASS = "$class"

Classes = list[type[BaseModel]]


class Part(NamedTuple):
    """`named` has the classes that its field names, and `default` is what the spec's class has in its place."""

    location: Location
    path: str
    value: BaseModel
    named: Classes
    default: Any

    def extras(self, value: Any) -> tuple[str, dict[str, Any]] | None:
        """The class of `value` and the fields that it adds, if it is a subclass."""
        if not issubclass(type(value), tuple(self.named)) or type(value) in self.named:
            return None
        base = next(kind for kind in self.named if isinstance(value, kind))
        return type(value).__name__, value.model_dump(mode="json", exclude=set(base.model_fields))


def parts_of(model: BaseModel | type[BaseModel]) -> list[Part]:
    """Those whose class must be written down, outermost first. For a class, those among its defaults."""
    kind, value = (model, None) if isinstance(model, type) else (type(model), model)
    if not _may_have_any(kind):
        return []
    return [
        part
        for name, annotation in _holders(kind).items()
        for part in _parts(annotation, _field(kind, value, name), _field(kind, None, name), (name,), name)
    ]


def _parts(annotation: Any, value: Any, default: Any, location: Location, path: str) -> Iterator[Part]:
    if not isinstance(value, BaseModel):
        for key, name, *inner in _items(annotation, value, default):
            yield from _parts(*inner, (*location, key), f"{path}.{name}")  # type: ignore[call-arg]
    elif named := models_of(annotation):
        if _needs_name(value, named) or _needs_name(default, named):
            yield Part(location, path, value, named, default)
        for name, inside in _holders(type(value)).items():
            usual = _field(type(value), default, name)
            yield from _parts(inside, getattr(value, name), usual, (*location, name), f"{path}.{name}")


def with_classes(model: BaseModel, data: dict[str, Any]) -> dict[str, Any]:
    """`data`, a dump of `model`, with each such part written whole under its class's name."""
    for part in parts_of(model):
        kind, written = type(part.value), data
        found = classes_by_name(part.named, part.default).get(kind.__name__, kind)
        # A cell that is run again makes a new class, which rightly takes the old one's place.
        if found is not kind and (repr(found) != repr(kind) or "<locals>" in kind.__qualname__):
            raise SpecError(f"{part.path}: two classes are called {kind.__name__}, so it cannot be saved. Rename one")
        try:
            for key in part.location:
                written = written[key if isinstance(written, list) else str(to_jsonable_python(key))]
        except (LookupError, TypeError):  # the dump leaves it out
            continue
        written.update({CLASS: kind.__name__, **part.value.model_dump(mode="json")})
    return data


def restored(kind: type[BaseModel], data: Mapping[str, Any], old: BaseModel | None = None) -> Mapping[str, Any]:
    """The data of a `kind`, with each such part built. It stands in for `old`, or else for the defaults."""
    return _restored_fields(kind, data, old, ()) if _may_have_any(kind) else data


def _restored_fields(kind: type[BaseModel], data: Mapping[str, Any], old: Any, location: Location) -> dict[str, Any]:
    return dict(data) | {
        name: _restored(annotation, data[name], _field(kind, old, name), (*location, name))
        for name, annotation in _holders(kind).items()
        if name in data
    }


def _restored(annotation: Any, data: Any, old: Any, location: Location) -> Any:
    if isinstance(data, Mapping) and (named := models_of(annotation)):
        return _restored_part(named, data, data.model if isinstance(data, Opened) else old, location)
    changed = {
        key: new
        for key, _, inside, item, old_item in _items(annotation, data, old)
        if isinstance(item, Mapping | list | tuple)
        and (new := _restored(inside, item, old_item, (*location, key))) is not item
    }
    if not changed:
        return data
    return {**data, **changed} if isinstance(data, Mapping) else [changed.get(*each) for each in enumerate(data)]


def _restored_part(named: Classes, data: Mapping[str, Any], old: Any, location: Location) -> Any:
    given = dict(data)
    if CLASS in data:
        name, known = given.pop(CLASS), classes_by_name(named, old)
        if not (isinstance(name, str) and name in known):
            advice = "Define the class before the spec is opened"
            raise Faults([((*location, CLASS), f"{unknown('class', name, known)}. {advice}")])
        kind = known[name]
    elif _needs_name(old, named) and (type(old) not in named or data.keys() <= type(old).model_fields.keys()):
        kind, base = type(old), next(each for each in named if isinstance(old, each))
        given = {name: getattr(old, name) for name in old.model_fields_set - base.model_fields.keys()} | given
    elif len(named) == 1 and _holders(named[0]):
        given = _restored_fields(named[0], data, old, location)
        return Opened(data.model, given) if isinstance(data, Opened) else given
    else:
        return data
    try:
        return kind.model_validate(_restored_fields(kind, given, old, location))
    except ValidationError as error:
        raise Faults([(location + inside, text) for inside, text in faults_of(error, kind)]) from None


def classes_by_name(named: Classes, old: Any = None) -> dict[str, type[BaseModel]]:
    """Only those that are defined already: a file never imports one. The class of `old` wins, and then the latest."""
    kinds = list(named)
    for kind in kinds:
        kinds += kind.__subclasses__()
    return {kind.__name__: kind for kind in [*kinds, *[type(old)] * isinstance(old, tuple(named))]}


def _needs_name(value: Any, named: Classes) -> bool:
    """pydantic can tell a union's members apart only if each has a field of its own `Literal`."""
    if type(value) not in named:
        return isinstance(value, tuple(named))
    literals = (get_origin(field.annotation) is Literal for field in type(value).model_fields.values())
    return len(named) > 1 and (sum(isinstance(value, kind) for kind in named) > 1 or not any(literals))


def _items(annotation: Any, items: Any, old: Any) -> Iterator[tuple[Any, str, Any, Any, Any]]:
    """For each item of a container: its key, its name in a path, its type, itself, and the same item of `old`."""
    before = {name: item for _, name, item in _named(old)}
    inside = Any
    for index, (key, name, item) in enumerate(_named(items)):
        if index < 2 or ... not in get_args(annotation):
            inside = item_type(annotation, items, index)
        yield key, name, inside, item, before.get(name)


def _named(items: Any) -> Iterator[tuple[Any, str, Any]]:
    if isinstance(items, Mapping):
        yield from ((key, str(key), item) for key, item in items.items())
    elif isinstance(items, list | tuple):
        for index, row in enumerate(items):
            yield index, str(row.get("id", index) if isinstance(row, Mapping) else getattr(row, "id", index)), row


def _field(kind: type[BaseModel], model: Any, name: str) -> Any:
    """Its value in `model`, or else its default."""
    if isinstance(model, BaseModel) and name in type(model).model_fields:
        return getattr(model, name)
    field = kind.model_fields[name]
    if field.default_factory and not field.default_factory_takes_validated_data:
        return field.get_default(call_default_factory=True)
    return field.default


@lru_cache(maxsize=1024)
def _holders(kind: type[BaseModel]) -> dict[str, Any]:
    """The annotations of the fields that hold models."""
    return {name: field.annotation for name, field in kind.model_fields.items() if models_in(field.annotation)}


@lru_cache(maxsize=256)
def _all_named(kind: type[BaseModel]) -> tuple[Classes, bool]:
    """The classes that its fields name, at any depth, and whether any of them are in a union."""
    found, has_union = [kind], False
    for model in found:
        for annotation in _holders(model).values():
            found += [each for each in dict.fromkeys(models_in(annotation)) if each not in found]
            has_union |= _has_union(annotation)
    return found[1:], has_union


def _has_union(annotation: Any) -> bool:
    return len(models_of(annotation)) > 1 or any(map(_has_union, get_args(annotation)))


def _may_have_any(kind: type[BaseModel]) -> bool:
    """Most specs have none, and skip the walks."""
    named, has_union = _all_named(kind)
    return has_union or any(map(type.__subclasses__, named))
