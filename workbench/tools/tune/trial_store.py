"""Where `tune` keeps its trials: an Optuna study for each question, in memory or in an SQLite file."""

import hashlib
import json
import math
import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import optuna
from filelock import FileLock, Timeout
from optuna.exceptions import StorageInternalError
from sqlalchemy.exc import DBAPIError

from workbench.base.errors import SpecError
from workbench.base.json_files import check_version
from workbench.base.paths import PathLike, as_path
from workbench.tools.tune.space import Setting

Recurs = Callable[[optuna.Study], bool]
"""Whether a sample of a study's trials gives today what it gave then."""

_TRIALS_VERSION = 1
_LEAST_SPOT_CHECKS, _TRIALS_A_SPOT_CHECK = 5, 20  # chosen
_DISK_ERRORS = (DBAPIError, sqlite3.Error, StorageInternalError)


@contextmanager
def open_study(storage: PathLike | None, question: object, rules: str, recurs: Recurs) -> Iterator[optuna.Study]:
    """A study named for its question and its game's `rules`, so that one file serves many and never mixes them up.

    The fingerprint of the rules misses some edits, such as one to a file that is read during play. `recurs` looks.
    """
    with ExitStack() as stack:
        stack.callback(optuna.logging.set_verbosity, optuna.logging.get_verbosity())
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        if storage is None:
            yield optuna.create_study()
            return
        path = _path_of(storage)
        database = stack.enter_context(_database(path))
        try:
            name = _study_name(database, path, question, rules, recurs)
            study = optuna.create_study(study_name=name, storage=database, load_if_exists=True)
            study.set_user_attr("trials_version", _TRIALS_VERSION)
            study.set_user_attr("rules", rules)
            yield study
        except _DISK_ERRORS as error:
            raise SpecError(
                f"{path}: cannot be written: {_cause(error)}. The trials that it holds are kept, "
                "and the same call takes them up again"
            ) from None


def _name(identity: object) -> str:
    return hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:16]


def _study_name(database: Any, path: Path, question: object, rules: str, recurs: Recurs) -> str:
    """That of a stored study whose trials recur, or else a new one. The others stay, in case the edit is undone."""
    stored = optuna.get_all_study_names(database)

    def serves(name: str) -> bool:
        study = optuna.load_study(study_name=name, storage=database)
        check_version(f"{path}: trials_version", study.user_attrs.get("trials_version", 1), _TRIALS_VERSION)
        return study.user_attrs.get("rules", rules) == rules and recurs(study)

    if (name := _name(question)) in stored and serves(name):  # release 0.1 recorded no rules
        return name
    names = (_name([question, rules, attempt] if attempt else [question, rules]) for attempt in count())
    return next(name for name in names if name not in stored or serves(name))


def spot_checks(ranked: Sequence[Setting]) -> list[Setting]:
    """The stored settings to measure again: the best, those on either side of it, and others from end to end."""
    if not ranked:
        return []
    in_order = sorted(ranked)
    best, others = in_order.index(ranked[0]), max(_LEAST_SPOT_CHECKS - 3, len(ranked) // _TRIALS_A_SPOT_CHECK)
    spread = [in_order[round(step * (len(ranked) - 1) / (others - 1))] for step in range(others)]
    return list(dict.fromkeys([ranked[0], *in_order[max(best - 1, 0) : best + 2], *spread]))


def alike(now: Sequence[float], stored: Sequence[float]) -> bool:
    """But for the last digits, which can differ between machines."""
    return len(now) == len(stored) and all(map(partial(math.isclose, abs_tol=1e-12), now, stored))


def _path_of(storage: PathLike) -> Path:
    """Optuna's users write a file as sqlite:///trials.db."""
    if isinstance(storage, str) and re.match(r"[\w+]{2,}://", storage):
        if not re.match("sqlite:///.", storage):
            raise SpecError('storage: must be the path of an SQLite file, such as "trials.db", not a server\'s address')
        storage = storage.removeprefix("sqlite:///")
    return as_path(storage)


@contextmanager
def _database(path: Path) -> Iterator[optuna.storages.RDBStorage]:
    """One search at a time has the file: a second would take the first's running trial for one that was cut short."""
    with ExitStack() as stack:
        try:
            whole = path.resolve()
            whole.parent.mkdir(parents=True, exist_ok=True)
            lock = stack.enter_context(FileLock(f"{whole}.lock", timeout=0))
            stack.callback(_remove, Path(lock.lock_file))
            # The URL only names the dialect: in it, a ? or a % of the path would send the trials to another file.
            connect = partial(sqlite3.connect, whole, check_same_thread=False)
            database = optuna.storages.RDBStorage("sqlite:///unused", engine_kwargs={"creator": connect})
        except Timeout:
            raise SpecError(f"{path}: another `tune` is using it. Wait for that one, or name another file") from None
        except Exception as error:
            raise SpecError(f"{path}: cannot be used as an SQLite file of trials: {_cause(error)}") from None
        stack.callback(database.engine.dispose)
        stack.callback(database.remove_session)
        yield database


def _remove(lock: Path) -> None:
    with suppress(OSError):  # Windows keeps a file that is open, and the lock removes it there
        lock.unlink()


def _cause(error: BaseException) -> str:
    while error.__cause__:
        error = error.__cause__
    return getattr(error, "strerror", None) or str(error).partition("\n")[0]
