"""The player's records, in a file that several notebooks and other games may share."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from workbench.base.atomic import write_atomically
from workbench.base.json_files import read_json
from workbench.base.paths import as_path
from workbench.kit import SpecError, brief

KEY = "mode:02-connect-1234:balloons-v2"
VERSION = 1
_FIRST = {"version": VERSION, "best_score": 0, "highest": 0, "sound": True}
_LOCK_SECONDS = 3


class Records:
    """`best_score`, `highest` and `sound`, as of the last `refresh`. Records only rise, until `clear`.

    Trouble with the file never stops a game: the values live on in memory, and `message` says what happened.
    """

    def __init__(self) -> None:
        folder = os.environ.get("WORKBENCH_DATA_DIR") or user_data_path("game-balance-workbench", appauthor=False)
        self.path = as_path(folder).absolute() / "records.json"
        self.best_score, self.highest, self.sound = 0, 0, True
        self._unsaved: dict[str, int] = {}
        self._damage = self._failure = ""
        self.refresh()

    @property
    def message(self) -> str:
        return f"{self._damage} {self._failure}".strip()

    def refresh(self) -> None:
        """Take in what other notebooks have saved."""
        if os.path.lexists(self.path):
            self._sync_with_file()

    def raise_to(self, score: int, highest: int) -> None:
        self.best_score, self.highest = max(self.best_score, score), max(self.highest, highest)
        for name, value in (("best_score", score), ("highest", highest)):
            self._unsaved[name] = max(self._unsaved.get(name, 0), value)
        self._sync_with_file()

    def clear(self) -> None:
        """Set both records to 0, for every notebook. The sound preference and the file's other keys stay."""
        self._sync_with_file(best_score=0, highest=0)

    def set_sound(self, sound: bool) -> None:
        self.sound = sound
        self._sync_with_file(sound=sound)

    def _sync_with_file(self, **settings: int) -> None:
        """Read, merge and write under one lock, so that nobody writes over a record that they have not seen.

        The file's values win over those in memory, or this notebook would bring back records that another has cleared.
        """
        try:
            with self._locked():
                store = self._read()
                remembered = {"best_score": self.best_score, "highest": self.highest, "sound": self.sound}
                saved = _FIRST | remembered | store.get(KEY, {})
                entry = saved | {name: max(saved[name], value) for name, value in self._unsaved.items()} | settings
                if entry != _FIRST | store.get(KEY, {}):
                    self._write(store | {KEY: entry})
            self.best_score, self.highest, self.sound = entry["best_score"], entry["highest"], entry["sound"]
            self._unsaved = {}
            self._failure = ""
        except SpecError as error:
            self._failure = f"Records are not being saved. {error}"

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self.path.with_suffix(".lock"), timeout=_LOCK_SECONDS):
                yield
        except Timeout:
            raise SpecError(f"{self.path}: another program holds its lock") from None
        except OSError as error:
            raise SpecError(f"{self.path}: {error.strerror}") from None

    def _read(self) -> dict[str, Any]:
        try:
            content = self.path.read_bytes()
        except FileNotFoundError:
            return {}
        try:
            store = read_json(self.path)
        except SpecError as error:
            return self._set_aside(content, {}, str(error))
        entry = store.get(KEY, {})
        if not isinstance(entry, dict):
            others = {key: value for key, value in store.items() if key != KEY}
            return self._set_aside(content, others, f"{self.path}: {KEY} must be an object, not {brief(entry)}")
        # Another program that shares the file may write 7 back as 7.0.
        entry |= {n: int(entry[n]) for n in _FIRST if isinstance(entry.get(n), float) and entry[n].is_integer()}
        if type(version := entry.get("version")) is int and version > VERSION:
            raise SpecError(f"{self.path}: they are in version {version}, and this release reads up to {VERSION}")
        if problems := {name: problem for name in _FIRST if (problem := _problem(name, entry))}:
            intact = {name: value for name, value in entry.items() if name not in problems}
            return self._set_aside(content, store | {KEY: intact}, f"{self.path}: {'; '.join(problems.values())}")
        return store

    def _set_aside(self, content: bytes, intact: dict[str, Any], problem: str) -> dict[str, Any]:
        names = (self.path.with_name(f"records.damaged-{number}.json") for number in count(1))
        aside = write_atomically(next(name for name in names if not os.path.lexists(name)), content)
        self._write(intact)
        self._damage = f"The records file was damaged, and is set aside as {aside.name}. {problem}"
        return intact

    def _write(self, store: dict[str, Any]) -> None:
        write_atomically(self.path, f"{json.dumps(store, indent=2)}\n".encode())

    def __repr__(self) -> str:
        return f"Best score {self.best_score:,}, highest balloon {self.highest}, sound {'on' if self.sound else 'off'}"


def _problem(name: str, entry: dict[str, Any]) -> str:
    value = entry.get(name, _FIRST[name])
    if type(value) is type(_FIRST[name]) and value >= 0:
        return ""
    return f"{name} must be {'true or false' if name == 'sound' else 'a whole number'}, not {brief(value)}"
