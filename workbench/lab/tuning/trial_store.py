"""Where `tune` keeps its trials: an Optuna study for each question, in memory or in an SQLite file."""

import hashlib
import json
import math
import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import optuna
from filelock import FileLock, Timeout
from optuna.exceptions import StorageInternalError
from optuna.trial import TrialState
from sqlalchemy.exc import DBAPIError

from workbench.core.errors import SpecError
from workbench.core.files import PathLike, as_path, check_version

Rescore = Callable[[Sequence[Any]], Sequence[float]]
"""From a stored trial's values to the score that they get today."""

_TRIALS_VERSION = 1
_SPOT_CHECKS = 5
_DISK_ERRORS = (DBAPIError, sqlite3.Error, StorageInternalError)


@contextmanager
def open_study(
    storage: PathLike | None, question: object, rules: str, rescore: Rescore | None = None
) -> Iterator[optuna.Study]:
    """A study named for its question and its game's `rules`, so that one file serves many and never mixes them up.

    `rescore` is for a question that release 0.1 could have asked.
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
            name = (rescore and _older_study(database, path, question, rules, rescore)) or _name([question, rules])
            study = optuna.create_study(study_name=name, storage=database, load_if_exists=True)
            _check_version(study, path)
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


def _check_version(study: optuna.Study, path: Path) -> None:
    check_version(f"{path}: trials_version", study.user_attrs.get("trials_version", 1), _TRIALS_VERSION)


def _older_study(database: Any, path: Path, question: object, rules: str, rescore: Rescore) -> str | None:
    """Release 0.1 recorded no rules, and measured some targets differently. Its study serves if its scores recur."""
    name = _name(question)
    if name not in optuna.get_all_study_names(database):
        return None
    study = optuna.load_study(study_name=name, storage=database)
    _check_version(study, path)
    if "rules" in study.user_attrs:
        return name if study.user_attrs["rules"] == rules else None
    trials = {
        tuple(t.user_attrs["values"]): t.user_attrs["score"] for t in study.get_trials(states=[TrialState.COMPLETE])
    }
    ranked = sorted(trials, key=trials.__getitem__)
    for values in ranked[:: max(1, math.ceil(len(ranked) / _SPOT_CHECKS))]:
        if not all(map(math.isclose, rescore(values), trials[values])):
            return None
    return name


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
