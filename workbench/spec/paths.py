"""Dotted paths into a spec, such as `cards.heavy.damage`. Table rows are addressed by id."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from workbench.base.errors import Location, SpecError, unknown


def _children(node: Any) -> dict[str, str | int]:
    """The names that a path may use next, each with its key or index."""
    if isinstance(node, BaseModel):
        return {name: name for name in type(node).model_fields}
    if isinstance(node, tuple):
        return {getattr(row, "id", str(index)): index for index, row in enumerate(node)}
    return {}


def _child(node: Any, key: str | int) -> Any:
    return node[key] if isinstance(key, int) else getattr(node, key)


def locate(root: BaseModel, path: str) -> Location:
    """The keys and indexes that lead to `path`."""
    node: Any = root
    location: Location = ()
    rest = path
    while isinstance(rest, str):
        children = _children(node)
        # An id may itself hold a dot, so take the longest name that fits.
        name = rest
        while name and name not in children:
            name = name.rpartition(".")[0]
        if not name:
            break
        location += (children[name],)
        if name == rest:
            return location
        node, rest = _child(node, children[name]), rest[len(name) + 1 :]
    raise SpecError(_no_such_path(root, str(path), str(rest), node))


def _no_such_path(root: BaseModel, path: str, rest: str, node: Any) -> str:
    known = [leaf for leaf, _ in leaves(root)]
    if same_ending := [leaf for leaf in known if leaf.endswith(f".{path}")]:
        return f"unknown path {path!r}. Did you mean {same_ending[0]!r}? Paths start at the top of the spec"
    parent = path.removesuffix(rest)
    names = list(_children(node))
    if not names:
        return f"unknown path {path!r}: {parent.rstrip('.')} has nothing inside it"
    return f"{path}: " + unknown("id" if isinstance(node, tuple) else "key", rest.partition(".")[0], names)


def value_at(root: BaseModel, location: Location) -> Any:
    node: Any = root
    for key in location:
        node = _child(node, key)
    return node


def by_id(root: BaseModel, location: Location) -> Location:
    """The same place, with each row given by its id if it has one."""
    node: Any = root
    named: Location = ()
    for key in location:
        node = _child(node, key)
        named += (name if isinstance(key, int) and isinstance(name := getattr(node, "id", None), str) else key,)
    return named


def path_of(root: BaseModel, location: Location) -> str:
    return ".".join(map(str, by_id(root, location)))


class Opened(dict[str, Any]):
    """The fields that a model was given. The model still knows the defaults of the others."""

    def __init__(self, model: BaseModel, given: dict[str, Any]) -> None:
        super().__init__(given)
        self.model = model


def replaced(node: Any, location: Location, value: Any) -> Any:
    """Unvalidated data with `value` in place. Untouched parts stay models, which pydantic takes as they are."""
    if not location:
        return value
    key = location[0]
    if isinstance(key, int):
        return [*node[:key], replaced(node[key], location[1:], value), *node[key + 1 :]]
    if isinstance(node, BaseModel):
        node = Opened(node, {name: getattr(node, name) for name in node.model_fields_set})
    old = node[key] if key in node else getattr(node.model, key)
    return Opened(node.model, node | {key: replaced(old, location[1:], value)})


def models(node: Any, prefix: str = "") -> Iterator[tuple[str, BaseModel]]:
    """Every model in `node`, itself included, with the prefix of its fields' paths."""
    if isinstance(node, BaseModel):
        yield prefix, node
    for name, key in _children(node).items():
        child = _child(node, key)
        if _has_parts(child):
            yield from models(child, f"{prefix}{name}.")


def leaves(root: BaseModel) -> Iterator[tuple[str, Any]]:
    """Every plain value with its path. A list of plain values counts as one, and so does a table's order."""
    for prefix, model in models(root):
        for name, value in model:
            if not _has_parts(value):
                yield prefix + name, value
            elif isinstance(value, tuple):
                yield prefix + name, tuple(_children(value))


def _has_parts(value: Any) -> bool:
    first = value[0] if isinstance(value, tuple) and value else value
    return isinstance(first, BaseModel)
