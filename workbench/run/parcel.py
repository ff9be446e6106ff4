"""A game, a bot and some work on their way to another process."""

import io
import pickle
import secrets
import sys
import threading
from collections.abc import Callable
from functools import cache, lru_cache
from hashlib import sha256
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary, WeakValueDictionary

import cloudpickle

from workbench.game.bot import given_with
from workbench.game.fingerprint import running_fingerprint, writes_outside_state
from workbench.game.interface import Game, register
from workbench.run.tasks import Task, Work, timed
from workbench.spec.seeds import Seeds, seed_array

_made_here: "WeakValueDictionary[str, Parcel]" = WeakValueDictionary()
_opened: "dict[str, Contents]" = {}
"""On a worker. A game that is unpickled again is a new one, which would be compiled again."""
_MOST_KEPT = 8
_last_opened: list[str] = []
_opening = threading.Lock()
_MEMOISED = type(cache(len))
_SPAWNED_MAIN = "__mp_main__"
"""What a script is called in a process of its own pool. A worker cannot import that."""


class OtherRules(Exception):
    """A worker imports a cell's modules and reads a game's data files for itself, so its rules may differ."""


class Contents(NamedTuple):
    """The game goes first: opening it runs its file, where the others may be defined."""

    game: Game[Any, Any]
    spec_classes: tuple[type, ...]
    bot: str
    work: Work[Any]

    def spec(self, packed: bytes) -> Any:
        return _SpecUnpickler(packed, self.spec_classes).load()

    def play(self, packed_spec: bytes, seeds: Seeds) -> tuple[Any, float]:
        spec = self.spec(packed_spec)
        return timed(lambda: self.work(self.game, spec, self.bot, seed_array(seeds)))

    def fingerprint(self) -> str:
        return running_fingerprint(self.game, *given_with(self.bot).values())


class Parcel:
    """Sealed, because a local cluster's scheduler unpickles its tasks inside the notebook's own process.

    That would replace the methods of a cell's classes by copies, which never see a later change to a global.
    """

    def __init__(self, name: str, contents: Contents) -> None:
        self.name, self.id, self.rules = name, secrets.token_hex(8), contents.fingerprint()
        if (script := sys.modules["__main__"]).__name__ == _SPAWNED_MAIN:
            cloudpickle.register_pickle_by_value(script)
        pickler = _Pickler(sealed := io.BytesIO())
        pickler.dump(contents)
        self._sealed, self._originals = sealed.getvalue(), contents
        # A worker's copy of a memo fills up, and may be stale by the next run.
        has_memo = pickler.met_memo or writes_outside_state(contents.game, *given_with(contents.bot).values())
        self._key = self.id if has_memo else sha256(self._sealed).hexdigest()
        _made_here[self.id] = self

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_originals"}

    def open(self) -> Contents:
        if original := _made_here.get(self.id):
            return original._originals
        with _opening:
            contents = _opened.pop(self._key, None)
            # Another parcel may since have given a cell's classes other methods.
            if not (contents and (_last_opened == [self.id] or contents.fingerprint() == self.rules)):
                _last_opened.clear()
                contents = pickle.loads(self._sealed)
                if contents.fingerprint() != self.rules:
                    raise OtherRules
            _opened[self._key], _last_opened[:] = contents, [self.id]
            if len(_opened) > _MOST_KEPT:
                del _opened[next(iter(_opened))]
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
    met_memo = False

    def reducer_override(self, value: Any) -> Any:
        """A cell's function under `functools.cache` would go by its name, which means nothing to a worker."""
        if type(value) is _MEMOISED and value.__module__ in ("__main__", _SPAWNED_MAIN):
            self.met_memo = True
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
