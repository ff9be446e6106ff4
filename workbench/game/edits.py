"""An edit as plain data: the changes that lead from one spec to another, to be made again on a third."""

from collections.abc import Iterator, Mapping
from functools import reduce
from operator import getitem
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from workbench.base.errors import SpecError
from workbench.game.mending import AnySpec, Mended
from workbench.spec.model import Spec
from workbench.spec.subclasses import parts_of, with_classes


def edits_between(old: Spec, new: Spec) -> dict[str, Any]:
    """For `change`. A table whose rows came, went or moved is given whole."""
    edits = {path: to_jsonable_python(value) for path, value in _edits(old, new, "") if path != "origins"}
    if parts_of(old) or parts_of(new):
        data: Any = with_classes(new, new.model_dump(mode="json"))
        return {path: reduce(getitem, new._locate(path), data) for path in edits}
    return edits


def _edits(old: Any, new: Any, path: str) -> Iterator[tuple[str, Any]]:
    ours, theirs = _parts(old), _parts(new)
    if theirs and list(ours) == list(theirs) and type(old).__name__ == type(new).__name__:
        for name, part in theirs.items():
            yield from _edits(ours[name], part, f"{path}.{name}" if path else name)
    elif old != new:
        yield path, new


def _parts(node: Any) -> dict[str, Any]:
    if isinstance(node, BaseModel):
        return dict(node)
    if isinstance(node, tuple) and all(isinstance(row, BaseModel) and hasattr(row, "id") for row in node):
        return {str(row.id): row for row in node}
    return {}


def with_edits(spec: AnySpec, edits: Mapping[str, Any]) -> Mended[AnySpec]:
    """`spec` with as many of the edits as it takes, and a remark on each of the others."""
    try:
        return Mended(spec.change(edits), [])
    except SpecError:
        pass
    remarks = []
    for path, value in edits.items():
        try:
            spec = spec.change({path: value})
        except SpecError as error:
            remarks.append(f"{path} no longer fits: {str(error).removeprefix(f'{spec.id}: ')}")
    return Mended(spec, remarks)
