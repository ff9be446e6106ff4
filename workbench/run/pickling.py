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
from workbench.game.fingerprint import copy_fingerprint
from workbench.game.interface import Game
from workbench.game.registry import register
from workbench.run.tasks import Task, Work, timed
from workbench.spec.seeds import Seeds, seed_array

_made_here: "WeakValueDictionary[str, PickledGame]" = WeakValueDictionary()
_unpickled: "dict[str, Unpickled]" = {}
"""On a worker. A game that is unpickled again is a new one, which would be compiled again."""
_MOST_KEPT = 8
_last_unpickled: list[str] = []
_lock = threading.Lock()
_MEMOISED = type(cache(len))
_SPAWNED_MAIN = "__mp_main__"
"""What a script is called in a process of its own pool. A worker cannot import that."""


class OtherRules(Exception):
    """A worker imports a cell's modules and reads a game's data files for itself, so its rules may differ."""


class Unpickled(NamedTuple):
    """The game goes first: unpickling it runs its file, where the others may be defined."""

    game: Game[Any, Any]
    spec_classes: tuple[type, ...]
    bot: str
    work: Work[Any]

    def spec(self, pickled: bytes) -> Any:
        return _SpecUnpickler(pickled, self.spec_classes).load()

    def play(self, pickled_spec: bytes, seeds: Seeds) -> tuple[Any, float]:
        return timed(self.work, self.game, self.spec(pickled_spec), self.bot, seed_array(seeds))


class PickledGame:
    """Held as bytes, because a local cluster's scheduler unpickles its tasks inside the notebook's own process.

    That would replace the methods of a cell's classes by copies, which never see a later change to a global.
    """

    def __init__(self, name: str, original: Unpickled) -> None:
        self.name, self.id = name, secrets.token_hex(8)
        self.fingerprint = copy_fingerprint(original.game, original.bot)
        if (script := sys.modules["__main__"]).__name__ == _SPAWNED_MAIN:
            cloudpickle.register_pickle_by_value(script)
        pickler = _Pickler(file := io.BytesIO())
        pickler.dump(original)
        self._bytes, self._original = file.getvalue(), original
        self.hides_data = pickler.met_memo or self.fingerprint.hides_data
        """Then a worker's copy may be stale by the next run, with nothing to show it."""
        self._key = self.id if self.hides_data else sha256(self._bytes).hexdigest()
        _made_here[self.id] = self

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_original"}

    def unpickled(self) -> Unpickled:
        if made := _made_here.get(self.id):
            return made._original
        with _lock:
            copy = _unpickled.pop(self._key, None)
            # Another game may since have given a cell's classes other methods.
            if not (copy and (_last_unpickled == [self.id] or self._matches(copy))):
                _last_unpickled.clear()
                if not self._matches(copy := pickle.loads(self._bytes)):
                    raise OtherRules
            _unpickled[self._key], _last_unpickled[:] = copy, [self.id]
            if len(_unpickled) > _MOST_KEPT:
                del _unpickled[next(iter(_unpickled))]
            register(copy.game)
            return copy

    def _matches(self, copy: Unpickled) -> bool:
        return copy_fingerprint(copy.game, copy.bot).digest == self.fingerprint.digest


def forget_unpickled() -> None:
    _unpickled.clear()


class PickledTasks:
    """Those of one run. A sweep has many specs and one game, so each spec travels apart, without its classes."""

    def __init__(self) -> None:
        self._games: dict[tuple[Any, ...], dict[tuple[type, ...], PickledGame]] = {}
        self._pickled: WeakKeyDictionary[Task, tuple[PickledGame, bytes]] = WeakKeyDictionary()

    def of(self, task: Task) -> tuple[PickledGame, bytes]:
        if task not in self._pickled:
            pickler = _SpecPickler(pickled := io.BytesIO())
            pickler.dump(task.spec)
            contents = Unpickled(task.game, tuple(pickler.classes), task.bot, task.work)
            known = self._games.get(_key(task), {})
            game = known.get(contents.spec_classes) or PickledGame(task.spec.game, contents)
            self._games[_key(task)] = known | {contents.spec_classes: game}
            self._pickled[task] = game, pickled.getvalue()
        return self._pickled[task]

    def has_game_of(self, task: Task) -> bool:
        return _key(task) in self._games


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
    def __init__(self, pickled: bytes, classes: tuple[type, ...]) -> None:
        super().__init__(io.BytesIO(pickled))
        self._classes = classes

    def persistent_load(self, index: int) -> type:
        return self._classes[index]
