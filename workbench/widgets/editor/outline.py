"""A spec as the editor lists it: sections, the groups in each, and what a search finds."""

from dataclasses import dataclass, field, replace

from workbench.base.words import capitalised, words_of
from workbench.spec import paths
from workbench.spec.model import Parameter, Spec
from workbench.spec.references import Reference

MOST_FOUND = 12  # Chosen: they fit beside a board.


@dataclass(frozen=True)
class Group:
    """What one row of a table, or one other part of the spec, has to edit."""

    section: str
    title: str
    parameters: dict[str, Parameter] = field(default_factory=dict)
    references: dict[str, Reference] = field(default_factory=dict)


class Outline:
    """`groups` are by their paths, and the spec's own fields are the group ""."""

    def __init__(self, spec: Spec) -> None:
        self.groups: dict[str, Group] = {}
        self._tables, self._models = spec.table_names(), dict(paths.models(spec))
        self._parts: dict[str, list[str]] = {}  # the rows that go when this one goes, as a card's effects do
        for path, parameter in spec.parameters().items():
            self._group(path.rpartition(".")[0]).parameters[path] = parameter
        for each in spec._references():
            owner = paths.path_of(spec, each.location[: -2 if isinstance(each.location[-1], int) else -1])
            if each.mark.cascade and not isinstance(each.location[-1], int):
                self._parts.setdefault(f"{each.mark.table}.{each.name}", []).append(owner)
            # A field that is part of its row's id, as in a pair, has no menu.
            if not isinstance(getattr(type(self._models.get(f"{owner}.")), "id", None), property):
                self._group(owner).references[paths.path_of(spec, each.location)] = each

    def _group(self, path: str) -> Group:
        if path not in self.groups:
            tables = (table for table in self._tables if path.startswith(f"{table}."))
            section = max(tables, key=len, default=path.partition(".")[0])
            title = _row_title(self._models.get(f"{path}."), path[len(section) + 1 :]) or section_title(section)
            self.groups[path] = Group(section, title)
        return self.groups[path]

    def title_of(self, path: str) -> str:
        """For a list of changes: "Enemy HP", or with its row or group "Heavy, damage"."""
        owner, _, name = path.rpartition(".")
        group = self.groups.get(owner)
        title = group.parameters[path].title if group and path in group.parameters else words_of(name)
        if owner in ("", "params"):
            return capitalised(title)
        return f"{group.title if group else self.title_of(owner)}, {title}"

    def opened(self, path: str) -> list[Group]:
        """A group, and then the numbers of the rows that belong to it."""
        parts = (self.groups[part] for part in self._parts.get(path, ()) if part in self.groups and part != path)
        return [self.groups[path], *(replace(part, references={}) for part in parts)] if path in self.groups else []

    def search(self, query: str) -> tuple[list[Group], int]:
        """The first fields that have every word, and how many do. Names are searched, or failing that meanings too."""
        words, fields = query.casefold().split(), []
        for name, group in self.groups.items():
            owners = (str(each.name) for each in group.references.values() if each.mark.cascade)
            where = " ".join([section_title(group.section), group.title, *owners])
            for path, each in group.parameters.items():
                fields.append((name, path, f"{where} {path} {each.title}", f"{each.about} {each.unit}"))
            fields += [(name, path, f"{where} {path}", str(each.name)) for path, each in group.references.items()]
        for depth in (1, 2):
            if hits := [each for each in fields if all(w in " ".join(each[2 : 2 + depth]).casefold() for w in words)]:
                break
        found: dict[str, Group] = {}
        for name, path, *_ in hits[:MOST_FOUND]:
            group = self.groups[name]
            kept = found.setdefault(name, Group(group.section, group.title))
            if path in group.parameters:
                kept.parameters[path] = group.parameters[path]
            else:
                kept.references[path] = group.references[path]
        return list(found.values()), len(hits)


def section_title(path: str) -> str:
    return "General" if path in ("", "params") else capitalised(words_of(path.rpartition(".")[2]))


def _row_title(row: object, id_: str) -> str:
    """Its name, with its id too where the name does not give that away."""
    names = (getattr(row, key, None) for key in ("title", "name"))
    name = next((name for name in names if name and isinstance(name, str)), id_)
    is_plain = words_of(id_.replace("-", "_")).casefold() in words_of(name.replace("-", "_")).casefold()
    return capitalised(name) if is_plain else f"{name} ({id_})"
