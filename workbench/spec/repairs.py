"""Giving tables new rows, and repairing the fields that named a row which is gone."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from workbench.base.errors import Location
from workbench.base.words import listed
from workbench.spec import paths
from workbench.spec.model import Spec
from workbench.spec.references import MOST_LISTED, Reference, rows_of, unmatched


@dataclass(frozen=True)
class Repair:
    """Nothing in it has been validated yet."""

    changes: dict[str, Any]
    """For `Spec.change`: the new rows, and the repairs."""
    remarks: list[str]
    dropped: set[Location]
    """The rows that went with another, by their places among the new rows."""
    unknown: list[Reference]
    """Those that name a row which the spec never had."""
    draft: Spec
    """The spec with the new rows, before the repairs."""


def repaired(spec: Spec, tables: Mapping[str, Sequence[Any]]) -> Repair:
    tables = {name: rows for name, rows in tables.items() if tuple(rows) != spec.get(name)}
    draft, data = spec, paths.replaced(spec, ("id",), spec.id)
    for name, rows in tables.items():
        location = tuple(name.split("."))
        draft, data = _copied(draft, location, tuple(rows)), paths.replaced(data, location, tuple(rows))
    found = draft._references()
    never_had = {each.location for each, meant in unmatched(spec, found) if meant is None}
    dropped: dict[Location, Reference] = {}
    while True:  # a row that is dropped may be named in its turn
        left = _without(draft, dropped)
        found = [each for each in found if not any(each.location[:n] in dropped for n in range(len(each.location) + 1))]
        dangling = [each for each, meant in unmatched(left, found) if meant is None]
        gone = [each for each in dangling if each.location not in never_had]
        if not (more := {item: each for each in gone if each.mark.cascade and (item := _item(each.location))}):
            break
        dropped |= more
    remarks, successors = _dropped_in_words(draft, dropped), _successors(spec, left, found, gone)
    for each in gone:
        for new in each.blanks[:1] or successors.get((each.mark.table, each.name), ()):
            data = paths.replaced(data, each.location, new)
            path, now = paths.path_of(draft, each.location), "empty" if new in each.blanks else new
            remarks.append(f"{path}: is now {now}, since {each.mark.table} no longer has {each.name}")
    for holder in sorted({item[:-1] for item in dropped}, key=len, reverse=True):
        items = enumerate(_at(data, holder))
        data = paths.replaced(data, holder, [item for index, item in items if (*holder, index) not in dropped])
    touched = [name.partition(".")[0] for name in tables] + [each.location[0] for each in (*gone, *dropped.values())]
    unknown = [each for each in dangling if each.location in never_had]
    return Repair({str(key): data[key] for key in touched}, remarks, set(dropped), unknown, draft)


def _copied(node: Any, location: Location, value: Any) -> Any:
    """With `value` in place, as models that have not been validated."""
    if not location:
        return value
    return node.model_copy(update={location[0]: _copied(getattr(node, str(location[0])), location[1:], value)})


def _without(spec: Spec, dropped: Iterable[Location]) -> Spec:
    places = set(dropped)
    for table in {item[:-1] for item in places if all(isinstance(key, str) for key in item[:-1])}:
        rows = enumerate(paths.value_at(spec, table))
        spec = _copied(spec, table, tuple(row for index, row in rows if (*table, index) not in places))
    return spec


def _at(node: Any, location: Location) -> Any:
    """In data, part of which may still be models."""
    for key in location:
        is_given = isinstance(key, int) or (isinstance(node, paths.Opened) and key in node)
        node = node[key] if is_given else getattr(node.model if isinstance(node, paths.Opened) else node, str(key))
    return node


def _item(location: Location) -> Location:
    """That of the innermost row, or item of a tuple, on the way to `location`. Empty if there is none."""
    return location[: max((place + 1 for place, key in enumerate(location) if isinstance(key, int)), default=0)]


def _successors(
    before: Spec, after: Spec, found: Sequence[Reference], gone: Sequence[Reference]
) -> dict[tuple[str, Any], tuple[Any]]:
    """For each row that is gone, the one that stands in its place in the table, or the next that is named less."""
    uses = Counter({(each.mark.table, each.name) for each in found if not each.mark.cascade})
    successors = {}
    for table, name in dict.fromkeys((each.mark.table, each.name) for each in gone if not each.blanks):
        old, new = ([row.id for row in rows_of(spec, table)] for spec in (before, after))
        if new:
            place = old.index(name) % len(new) if name in old else 0
            successor = min(new[place:] + new[:place], key={other: uses[table, other] for other in new}.__getitem__)
            successors[table, name] = (successor,)
            uses[table, successor] += 1
    return successors


def _dropped_in_words(spec: Spec, dropped: Mapping[Location, Reference]) -> list[str]:
    groups: dict[tuple[Location, str], tuple[list[Any], list[Any]]] = {}
    for item, each in dropped.items():
        items, names = groups.setdefault((item[:-1], each.mark.table), ([], []))
        items.append(each.name if item == each.location else paths.by_id(spec, item)[-1])
        names.append(each.name)
    return [
        f"{paths.path_of(spec, holder)}: dropped {listed(dict.fromkeys(items), MOST_LISTED)}, "
        f"since {table} no longer has {listed(dict.fromkeys(names), MOST_LISTED)}"
        for (holder, table), (items, names) in groups.items()
    ]
