"""Where `tune` keeps its trials: an SQLite file, with a study for each question."""

import hashlib
import json
import math
import re
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from workbench.base.errors import SpecError
from workbench.base.json_files import check_version
from workbench.base.paths import PathLike, as_path
from workbench.optimise.halving import Evaluation, Feasibility, History, SuccessiveHalving
from workbench.optimise.space import Setting

_TRIALS_VERSION = 1
_LEAST_SPOT_CHECKS, _TRIALS_A_SPOT_CHECK = 5, 20  # chosen

# The first two tables are as Optuna made them for release 0.1, which kept its trials in two more.
_TABLES = """
create table if not exists studies (study_id integer primary key, study_name text not null unique);
create table if not exists study_user_attributes (study_id integer, key text, value_json text, unique (study_id, key));
create table if not exists evaluations (study_id integer, value_json text);
"""
_OPTUNA_TRIALS = """
select json_group_object(key, value_json) from trials join trial_user_attributes using (trial_id)
where study_id = ? and state = 'COMPLETE' group by trial_id
"""


@contextmanager
def stored_history(
    storage: PathLike | None, question: object, rules: str, afresh: SuccessiveHalving, save_seconds: float
) -> Iterator[History]:
    """That of a study named for its question and its game's `rules`, so that one file serves many.

    The fingerprint of the rules misses some edits, such as one to a file that is read during play. So a study serves
    only if a sample of it measures the same `afresh`. The others stay, in case the edit is undone.
    """
    if storage is None:
        yield History()
        return
    with _database(path := _path_of(storage)) as database:
        names = dict(database.execute("select study_name, study_id from studies"))
        for attempt in count(-1):  # release 0.1 left the rules out of the name
            identity = question if attempt < 0 else [question, rules, attempt] if attempt else [question, rules]
            name = hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:16]
            if name not in names and attempt >= 0:
                names[name] = database.execute("insert into studies (study_name) values (?)", [name]).lastrowid
            if name in names:
                study = _Study(database, path, names[name], afresh.last, save_seconds)
                if study.notes.setdefault("rules", rules) == rules and _recurs(study, afresh):
                    break
        try:
            yield study
        finally:
            study.save()


class _Study(History):
    def __init__(self, database: sqlite3.Connection, path: Path, number: int, last: int, save_seconds: float) -> None:
        self._database, self._number, self._seconds, self._saved_at = database, number, save_seconds, time.monotonic()
        notes = database.execute("select key, value_json from study_user_attributes where study_id = ?", [number])
        self.notes = {"trials_version": _TRIALS_VERSION} | {key: json.loads(text) for key, text in notes}
        check_version(f"{path}: trials_version", self.notes["trials_version"], _TRIALS_VERSION)
        super().__init__(dict(self._migrated(last)), self.notes.get("first_heat"))
        for (text,) in database.execute("select value_json from evaluations where study_id = ?", [number]):
            setting, rung, (feasibility, *samples) = json.loads(text)
            self.evaluations[tuple(setting), rung] = Evaluation(Feasibility(*feasibility), *samples)

    def _migrated(self, last: int) -> Iterator[tuple[tuple[Setting, int], Evaluation]]:
        """An Optuna trial has one setting's score on all of the targets' runs, or many settings' rungs."""
        if self._database.execute("select 1 from sqlite_master where name = 'trials'").fetchone():
            for (text,) in self._database.execute(_OPTUNA_TRIALS, [self._number]):
                trial: dict[str, Any] = {key: json.loads(value) for key, value in json.loads(text).items()}
                for setting, rung, (tier, shortfall, _, *samples) in trial.get("heats", ()):
                    yield (tuple(setting), rung), Evaluation(Feasibility(tier, shortfall), *samples)
                if score := trial.get("score"):
                    yield (tuple(trial["values"]), last), Evaluation(Feasibility(*score[:2]), [-score[2]], [1])

    def add(self, setting: Setting, rung: int, evaluation: Evaluation) -> None:
        super().add(setting, rung, evaluation)
        row = self._number, json.dumps([setting, rung, evaluation])
        self._database.execute("insert into evaluations values (?, ?)", row)
        if time.monotonic() >= self._saved_at + self._seconds:
            self.save()

    def save(self) -> None:
        notes = self.notes | ({} if self.first_rung is None else {"first_heat": self.first_rung})
        rows = [(self._number, key, json.dumps(value)) for key, value in notes.items()]
        self._database.executemany(
            "replace into study_user_attributes (study_id, key, value_json) values (?, ?, ?)", rows
        )
        self._database.commit()
        self._saved_at = time.monotonic()


def _recurs(stored: History, afresh: SuccessiveHalving) -> bool:
    """Whether a sample of the stored settings measure the same again, but for digits that differ between machines."""
    rungs = {setting: min(rung, afresh.last) for setting, rung in sorted(stored.evaluations)}
    ranked = sorted(rungs, key=lambda setting: stored.evaluations[setting, rungs[setting]].score)
    # Only those that lasted have played enough seeds to show an edit to something rare.
    for lasted in (True, False):
        for setting in _spot_checks([each for each in ranked if (rungs[each] == afresh.last) == lasted]):
            afresh.evaluate([setting], rungs[setting])
            both = afresh[setting, rungs[setting]], stored.evaluations[setting, rungs[setting]]
            now, then = (np.nan_to_num([*each.score, *each.feasibility.residuals]) for each in both)
            if not all(map(partial(math.isclose, abs_tol=1e-12), now, then)):
                return False
    return True


def _spot_checks(ranked: Sequence[Setting]) -> list[Setting]:
    """The stored settings to measure again: the best, those on either side of it, and others from end to end."""
    if not ranked:
        return []
    in_order = sorted(ranked)
    best, others = in_order.index(ranked[0]), max(_LEAST_SPOT_CHECKS - 3, len(ranked) // _TRIALS_A_SPOT_CHECK)
    spread = [in_order[round(step * (len(ranked) - 1) / (others - 1))] for step in range(others)]
    return list(dict.fromkeys([ranked[0], *in_order[max(best - 1, 0) : best + 2], *spread]))


def _path_of(storage: PathLike) -> Path:
    """Optuna's users write a file as sqlite:///trials.db."""
    if isinstance(storage, str) and re.match(r"[\w+]{2,}://", storage):
        if not re.match("sqlite:///.", storage):
            raise SpecError('storage: must be the path of an SQLite file, such as "trials.db", not a server\'s address')
        storage = storage.removeprefix("sqlite:///")
    return as_path(storage)


@contextmanager
def _database(path: Path) -> Iterator[sqlite3.Connection]:
    """One search at a time has the file."""
    with ExitStack() as stack:
        try:
            whole = path.resolve()
            whole.parent.mkdir(parents=True, exist_ok=True)
            lock = stack.enter_context(FileLock(f"{whole}.lock", timeout=0))
            stack.callback(_remove, Path(lock.lock_file))
            database = stack.enter_context(closing(sqlite3.connect(whole)))
            database.executescript(_TABLES)
        except Timeout:
            raise SpecError(f"{path}: another `tune` is using it. Wait for that one, or name another file") from None
        except (OSError, ValueError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", None) or error
            raise SpecError(f"{path}: cannot be used as an SQLite file of trials: {cause}") from None
        try:
            yield database
        except sqlite3.Error as error:
            kept = "The trials that it holds are kept, and the same call takes them up again"
            raise SpecError(f"{path}: cannot be written: {error}. {kept}") from None


def _remove(lock: Path) -> None:
    with suppress(OSError):  # Windows keeps a file that is open, and the lock removes it there
        lock.unlink()
