"""A game, a bot and some work on their way to another process."""

import io
import pickle
import secrets
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary, WeakValueDictionary

import cloudpickle

from workbench.core.batch.tasks import Task, Work, timed
from workbench.core.bot import given_with
from workbench.core.fingerprint import running_fingerprint
from workbench.core.game import Game, register
from workbench.core.seeds import Seeds, seed_array

_made_here: "WeakValueDictionary[str, Parcel]" = WeakValueDictionary()
_last_confirmed = [""]
_MEMOISED = type(cache(len))


class OtherRules(Exception):
    """A worker imports a cell's modules and reads a game's data files for itself, so its rules may differ."""


class Contents(NamedTuple):
    """The game goes first: opening it runs its file, where the others may be defined."""

    game: Game[Any, Any]
    spec_classes: tuple[type, ...]
    bot: str
    work: Work[Any]

    def play(self, packed_spec: bytes, seeds: Seeds) -> tuple[Any, float]:
        spec = _SpecUnpickler(packed_spec, self.spec_classes).load()
        return timed(lambda: self.work(self.game, spec, self.bot, seed_array(seeds)))

    def fingerprint(self) -> str:
        return running_fingerprint(self.game, *given_with(self.bot).values())


class Parcel:
    """Sealed, because a local cluster's scheduler unpickles its tasks inside the notebook's own process.

    That would replace the methods of a cell's classes by copies, which never see a later change to a global.
    """

    def __init__(self, name: str, contents: Contents) -> None:
        self.name, self.id, self.rules = name, secrets.token_hex(8), contents.fingerprint()
        _Pickler(sealed := io.BytesIO()).dump(contents)
        self._sealed, self._originals = sealed.getvalue(), contents
        _made_here[self.id] = self

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_originals"}

    def open(self) -> Contents:
        if original := _made_here.get(self.id):
            return original._originals
        contents: Contents = pickle.loads(self._sealed)
        if _last_confirmed != [self.id] and contents.fingerprint() != self.rules:
            raise OtherRules
        _last_confirmed[:] = [self.id]
        register(contents.game)
        return contents


class Parcels:
    """Those of one run. A sweep has many specs and one game, so each spec travels apart, without its classes."""

    def __init__(self) -> None:
        self._parcels: dict[tuple[Any, ...], dict[tuple[type, ...], Parcel]] = {}
        self._packed: WeakKeyDictionary[Task, tuple[Parcel, bytes]] = WeakKeyDictionary()

    def of(self, task: Task) -> tuple[Parcel, bytes]:
        if task not in self._packed:
            pickler = _SpecPickler(packed := io.BytesIO())
            pickler.dump(task.spec)
            contents = Contents(task.game, tuple(pickler.classes), task.bot, task.work)
            known = self._parcels.get(_key(task), {})
            parcel = known.get(contents.spec_classes) or Parcel(task.spec.game, contents)
            self._parcels[_key(task)] = known | {contents.spec_classes: parcel}
            self._packed[task] = parcel, packed.getvalue()
        return self._packed[task]

    def has_game_of(self, task: Task) -> bool:
        return _key(task) in self._parcels


def _key(task: Task) -> tuple[Any, ...]:
    return task.bot, *map(id, (task.game, task.work, *given_with(task.bot).values()))


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        """A cell's function under `functools.cache` would go by its name, which means nothing to a worker."""
        if type(value) is _MEMOISED and value.__module__ == "__main__":
            return _memoised, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)


def _memoised(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    return lru_cache(**options)(function)


class _SpecPickler(_Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.classes: dict[type, int] = {}

    def persistent_id(self, value: Any) -> int | None:
        return self.classes.setdefault(value, len(self.classes)) if isinstance(value, type) else None


class _SpecUnpickler(pickle.Unpickler):
    def __init__(self, packed: bytes, classes: tuple[type, ...]) -> None:
        super().__init__(io.BytesIO(packed))
        self._classes = classes

    def persistent_load(self, index: int) -> type:
        return self._classes[index]
