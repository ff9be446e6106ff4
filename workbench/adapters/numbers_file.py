"""A spec whose fields are those of a game's own JSON file, and the way back to that file's shape."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, JsonValue, create_model, model_serializer, model_validator

from workbench.base.errors import SpecError
from workbench.base.json_files import write_json
from workbench.base.paths import PathLike
from workbench.kit import Id, Model, Number, Spec, Switch, Table
from workbench.spec.target import Target

_MOST_ITEMS = 100
"""A longer list that is no table, such as a map, is passed on whole."""
_MOST_ID_LENGTH = 80
_WIDEST = 1e9
_ANY_NAME = ConfigDict(protected_namespaces=())


class NumbersSpec(Spec):
    """Each field that came from the file has its key there as its title."""

    model_config = _ANY_NAME

    def to_numbers(self) -> dict[str, Any]:
        """The data that the program is given, in the shape of its own file."""
        return dict(_as_in_file(self))

    def save_numbers(self, path: PathLike) -> Path:
        return write_json(path, self.to_numbers())


class _Object(Model):
    model_config = _ANY_NAME

    @model_validator(mode="before")
    @classmethod
    def _from_keys_of_file(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        names = {field.title: name for name, field in cls.model_fields.items()}
        return {names.get(key, key): value for key, value in data.items()}


class _List(Model):
    """Its items are fields, so that each number has a path: `levels.2`."""

    @model_validator(mode="before")
    @classmethod
    def _from_list(cls, data: Any) -> Any:
        if not isinstance(data, list | tuple):
            return data
        if len(data) != len(cls.model_fields):
            raise ValueError(f"must have {len(cls.model_fields)} items, not {len(data)}")
        return {str(index): item for index, item in enumerate(data)}

    @model_serializer(mode="wrap")
    def _to_list(self, as_dict: Any) -> list[Any]:
        return list(as_dict(self).values())


def spec_type_for(game: str, numbers: Mapping[str, Any]) -> type[NumbersSpec]:
    """The file's values are the defaults. Its `targets` are the spec's, if they are written as targets."""
    fields: dict[str, Any] = {"game": (str, game)}
    with suppress(SpecError):
        if targets := Spec(game=game, targets=numbers.get("targets", ())).targets:
            fields["targets"] = Table[Target], targets
    given = {key: value for key, value in numbers.items() if key != "targets" or key not in fields}
    for key, name in _names(NumbersSpec, given).items():
        fields[name] = _type_of([given[key]]), Field(given[key], title=key, validate_default=True)
    return create_model("Numbers", __base__=NumbersSpec, **fields)


def _names(base: type[Model], keys: Mapping[str, Any]) -> dict[str, str]:
    """A field's name for each key. One that a spec needs for itself, such as `seed`, gains an underscore."""
    names: dict[str, str] = {}
    for key in keys:
        name = key.lstrip("_") or "key"
        taken = {"Config", *base.model_fields, *names.values()}
        while name in taken or hasattr(base, name) or (name != key and name in keys):
            name += "_"
        names[key] = name
    return names


def _type_of(values: list[Any]) -> Any:
    """For one value, or for all those in a table's column."""
    kinds, first = set(map(type, values)), values[0]
    if kinds == {bool}:
        return Annotated[bool, Switch()]
    if kinds <= {int, float}:
        return Annotated[int if kinds == {int} else float, _number(min(values), max(values), kinds == {int})]
    if kinds == {str}:
        return str
    if kinds == {dict} and first and all(value.keys() == first.keys() for value in values):
        return _object_type(values, has_id=False)
    if kinds == {list} and len(values) == 1 and first:
        has_ids = _have_ids(first)
        if has_ids and all(row.keys() == first[0].keys() for row in first):
            return Table[_object_type(first, has_id=True)]  # type: ignore[misc]
        if has_ids:
            return tuple[*(_object_type([row], has_id=True) for row in first)]  # type: ignore[misc, unused-ignore]
        if len(first) <= _MOST_ITEMS and not all(isinstance(item, str) for item in first):
            items: dict[str, Any] = {str(index): (_type_of([item]), ...) for index, item in enumerate(first)}
            return create_model("List", __base__=_List, **items)
    return JsonValue


def _object_type(objects: list[dict[str, Any]], has_id: bool) -> Any:
    fields: dict[str, Any] = {}
    for key, name in _names(_Object, objects[0]).items():
        kind = Id if has_id and key == "id" else _type_of([each[key] for each in objects])
        fields[name] = kind, Field(title=key)
    return create_model("Object", __base__=_Object, **fields)


def _have_ids(rows: list[Any]) -> bool:
    ids = [row.get("id") if isinstance(row, dict) else None for row in rows]
    return all(isinstance(id, str) and 0 < len(id) <= _MOST_ID_LENGTH for id in ids) and len(set(ids)) == len(ids)


def _number(least: float, most: float, is_whole: bool) -> Number:
    """The file says nothing of ranges, so the bounds are wide, and the range that searches cover is chosen."""
    widest = max(_WIDEST, 2 * most, -2 * least)
    low = 2 * least if least <= 0 else 1 if is_whole else 0 if least < 1 else least / 10
    high = 2 * most if most >= 1 else 0 if most < 0 else 10 if is_whole else 1
    return Number(-widest, widest, usual=(low, high))


def _as_in_file(value: Any) -> Any:
    if isinstance(value, _List):
        return [_as_in_file(item) for _, item in value]
    if isinstance(value, BaseModel):
        titles = {name: field.title for name, field in type(value).model_fields.items() if field.title is not None}
        return {key: _as_in_file(getattr(value, name)) for name, key in titles.items()}
    return [_as_in_file(row) for row in value] if isinstance(value, tuple) else value
