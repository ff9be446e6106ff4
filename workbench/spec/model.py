"""The spec: every number of a game, validated, with where each came from."""

import hashlib
import json
import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Literal, Self, get_args

from pydantic import Field, model_validator

from workbench.base.errors import Faults, Location, SpecError, brief, unknown
from workbench.base.json_files import check_version, write_json
from workbench.base.paths import PathLike
from workbench.base.words import words_of
from workbench.spec import paths
from workbench.spec.bulk import validated
from workbench.spec.fields import Id, Model, Number, Rows, Switch, Table, bounds_lifted, row_types
from workbench.spec.migrations import with_current_targets
from workbench.spec.references import Reference, references, respelt, uncovered, uncovered_in_words
from workbench.spec.seeds import Seed
from workbench.spec.subclasses import CLASS, parts_of, restored, with_classes
from workbench.spec.target import Target
from workbench.spec.validation_errors import refusal

Origin = Literal["given", "fitted", "chosen"]

# These describe a spec and never change how it plays.
_NOTES = frozenset({"id", "game", "about", "spec_version", "origins", "targets"})
_as_saved = ContextVar("as saved", default=False)


@contextmanager
def opening_as_saved(wanted: bool) -> Iterator[None]:
    """If `wanted`, an own game's spec opens meanwhile, with a warning, even if a number is out of bounds."""
    token = _as_saved.set(wanted)
    try:
        yield
    finally:
        _as_saved.reset(token)


def is_shipped_class(kind: type) -> bool:
    return kind.__module__.startswith("workbench.games.")


@dataclass(frozen=True)
class Parameter:
    """One number or switch of a spec. `low` and `high` are its bounds, `usual` its slider's range."""

    path: str
    value: Any
    low: float
    high: float
    usual: tuple[float, float]
    unit: str
    about: str
    origin: Origin
    title: str = ""


class Spec(Model):
    """What all games' specs share. A spec never changes: `change` returns a copy."""

    FORMAT_VERSION: ClassVar[int] = 1

    game: str
    id: Id = Field(default_factory=lambda data: data["game"])
    about: str = ""
    spec_version: int = 1
    seed: Seed = 1
    targets: Table[Target] = Rows()
    origins: dict[str, Origin] = Field(default_factory=dict)

    def __init__(self, /, **data: Any) -> None:
        validated(type(self), data, type(self).__name__, lambda given: Model.__init__(self, **given))
        if data.keys() <= {"game", "id"}:  # the game's own sheets, which no import has looked at together
            for remark in uncovered_in_words(self._uncovered()):
                warnings.warn(remark, stacklevel=2)

    @model_validator(mode="before")
    @classmethod
    def _as_read(cls, data: Any) -> Any:
        # Checked first and alone: a newer format's other keys mean nothing to this release.
        if isinstance(data, Mapping):
            check_version("spec_version", data.get("spec_version", 1), cls.FORMAT_VERSION)
            if "$schema" in data:  # a text editor's hint, and no part of the spec
                data = {key: value for key, value in data.items() if key != "$schema"}
            return restored(cls, with_current_targets(cls.model_fields["game"].default, data))
        return data

    @model_validator(mode="wrap")
    @classmethod
    def _names_its_rows(cls, data: Any, build: Callable[[Any], Self]) -> Self:
        spec = build(data)
        exact = respelt(spec, found) if (found := spec._references()) else spec
        return spec if exact is spec else build(exact)

    def _references(self) -> list[Reference]:
        return references(self)

    def _uncovered(self) -> dict[tuple[str, str], list[Any]]:
        return uncovered(self, self._references())

    @classmethod
    def from_data(cls, data: Mapping[str, Any], source: str = "spec") -> Self:
        """Validate JSON-like data. `source` names it in errors."""
        if not (isinstance(data, Mapping) and all(isinstance(key, str) for key in data)):
            raise SpecError(f"{source}: must be an object, {{...}}, with text for keys, not {brief(data)}")
        try:
            return cls(**data)
        except SpecError as error:
            problems = source + str(error).removeprefix(cls.__name__)
        # A shipped game's kernels trust its bounds to keep their indexes in range.
        if _as_saved.get() and not is_shipped_class(cls):
            with suppress(SpecError):
                Spec(**{"game": "", "id": "-"} | {key: data[key] for key in data.keys() & Spec.model_fields.keys()})
                with bounds_lifted():
                    spec = cls(**data)
                warnings.warn(f"{problems}. It was opened as it was saved", stacklevel=2)
                return spec
        raise SpecError(problems)

    def to_data(self) -> dict[str, Any]:
        """Plain JSON data. A shipped game's leaves out the keys that were never given."""
        data = {"game": self.game, "id": self.id, "spec_version": self.spec_version}
        unset_notes = set(_NOTES) - self.model_fields_set
        # A shipped game's defaults never change. Those of an own game are the numbers that its designer edits.
        data |= self.model_dump(mode="json", exclude=unset_notes, exclude_unset=is_shipped_class(type(self)))
        data = with_classes(self, data)
        return data | {key: data.pop(key) for key in ("targets", "origins") if key in data}

    def save(self, path: PathLike) -> Path:
        """Write the spec as JSON, atomically."""
        return write_json(path, self.to_data())

    def get(self, path: str) -> Any:
        """The value at a path such as `cards.heavy.damage`."""
        return paths.value_at(self, self._locate(path))

    def _locate(self, path: str) -> Location:
        try:
            return paths.locate(self, path)
        except SpecError as error:
            raise SpecError(f"{self.id}: {error}") from None

    def change(self, changes: Mapping[str, Any], *, origin: Origin = "chosen") -> Self:
        """A validated copy with new values at the given paths, which are then labelled `origin`."""
        if not isinstance(changes, Mapping):
            raise SpecError(f'changes must be a dict such as {{"a.path": 5}}, not {brief(changes)}')
        if origin not in get_args(Origin):
            raise SpecError(unknown("origin", origin, get_args(Origin)))
        data: Any = paths.replaced(self, ("id",), self.id)
        touched = {}
        for path, value in changes.items():
            location = self._locate(path)
            if outer := next((other for other in changes if path.startswith(f"{other}.")), None):
                raise SpecError(f"{self.id}: {path} lies inside {outer}. Change one, then the other")
            data = paths.replaced(data, location, value)
            if location[0] not in _NOTES:
                touched[path] = location
        try:
            changed = self.from_data(restored(type(self), data, self), self.id)
        except Faults as error:
            raise refusal(error.faults, data, self.id) from None
        labels = {path: origin for path in self._edited(changed, touched) if self.origin(path) != origin}
        if not labels or "origins" in changes:
            return changed
        return changed.model_copy(update={"origins": self.origins | labels})

    def _edited(self, changed: "Spec", touched: dict[str, Location]) -> list[str]:
        """The paths whose values are new. Sweeps call this for every cell, so plain values skip the walk."""
        before = {path: paths.value_at(self, location) for path, location in touched.items()}
        if any(isinstance(value, Model | tuple) for value in before.values()):
            pairs = self.differences(changed).items()
            return [path for path, (_, new) in pairs if new is not None and not path.endswith(CLASS)]
        return [path for path, old in before.items() if old != paths.value_at(changed, touched[path])]

    def origin(self, path: str) -> Origin:
        """Whether the value at `path` is given by the design, fitted to its results, or chosen."""
        if path in self.origins:
            return self.origins[path]
        for pattern, origin in reversed(self.origins.items()):
            if "*" in pattern and re.fullmatch(".*".join(map(re.escape, pattern.split("*"))), path):
                return origin
        return "chosen"

    @property
    def hash(self) -> str:
        """Twelve hex digits that identify how the spec plays. Its id, targets and labels don't count."""
        # Leaving defaults out keeps a hash valid when a later release adds an option.
        played = self.model_dump(mode="json", exclude=set(_NOTES), exclude_defaults=is_shipped_class(type(self)))
        # The dump leaves out what a subclass adds. For the default rows, the fingerprint of the rules has that.
        added = [
            (part.path, extras)
            for part in parts_of(self)
            if part.location[0] not in _NOTES and (extras := part.extras(part.value)) != part.extras(part.default)
        ]
        return hashlib.sha256(json.dumps([self.game, played, *added], sort_keys=True).encode()).hexdigest()[:12]

    def differences(self, other: "Spec") -> dict[str, tuple[Any, Any]]:
        """Each path that plays differently in `other`: (ours, theirs), with None for what one lacks."""
        ours, theirs = self._played_values(), other._played_values()
        pairs = {path: (ours.get(path), theirs.get(path)) for path in ours | theirs}
        if named := [part.path for spec in (self, other) for part in parts_of(spec) if part.location[0] not in _NOTES]:
            classes = [{prefix: type(part).__name__ for prefix, part in paths.models(spec)} for spec in (self, other)]
            pairs |= {f"{path}.{CLASS}": (classes[0].get(f"{path}."), classes[1].get(f"{path}.")) for path in named}
        return {path: pair for path, pair in pairs.items() if pair[0] != pair[1]}

    def _played_values(self) -> dict[str, Any]:
        return {path: value for path, value in paths.leaves(self) if path.partition(".")[0] not in _NOTES}

    def parameters(self) -> dict[str, Parameter]:
        """Every number and switch that shapes the game, by path."""
        found = {}
        for prefix, model in paths.models(self):
            if prefix.partition(".")[0] in _NOTES:
                continue
            for name, field in type(model).model_fields.items():
                for mark in field.metadata:
                    if isinstance(mark, Number | Switch) and prefix + name != "seed":
                        # A float's default may be written as 0, which pydantic leaves an int.
                        value = float(getattr(model, name)) if field.annotation is float else getattr(model, name)
                        found[prefix + name] = self._parameter(prefix + name, value, mark)
        return found

    def parameter(self, path: str) -> Parameter:
        """The parameter at `path`, or an error that suggests one."""
        known = self.parameters()
        if path not in known:
            self._locate(path)
            raise SpecError(f"{self.id}: {unknown('number or switch', path, known)}")
        return known[path]

    def _parameter(self, path: str, value: Any, mark: Number | Switch) -> Parameter:
        number = mark if isinstance(mark, Number) else Number(0, 1, about=mark.about)
        low, high = number.usual or (number.low, number.high)
        usual = (min(low, value), high if value <= high else min(number.high, 2 * abs(value)))
        described = number.unit, number.about, self.origin(path), number.title or words_of(path.rpartition(".")[2])
        return Parameter(path, value, number.low, number.high, usual, *described)

    def table_names(self) -> list[str]:
        """The paths of its tables, with the game's own first."""
        return list(row_types(type(self)))

    def _refitted(self, before: "Spec") -> tuple[Self, list[str]]:
        """For a game to mend what an edit of `before` left dangling, and say so, or to raise `Faults`."""
        return self, []

    def _lacks_for(self, metric: str) -> str:
        """For a game to say what this spec lacks that a figure is computed from."""
        return ""

    def _cleared_for(self, tables: Mapping[str, tuple[Any, ...]], name: str) -> tuple[Self, list[str]]:
        """For a game to drop what belongs with the rows that `tables`, from the file `name`, replace, and say so."""
        return self, []

    def _part_in(self, file: str, content: bytes) -> tuple[str, Any, list[str]] | None:
        """For a game to read a format of its own: the path of what the file holds, its value, and remarks."""
        return None

    def __repr__(self) -> str:
        return f"<{self.game} spec {self.id!r} {self.hash}>"

    __str__ = __repr__
