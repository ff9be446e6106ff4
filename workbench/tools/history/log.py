"""The log's file. It is SQLite, so that two kernels can write at once."""

import json
import logging
import os
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from workbench.base.errors import SpecError
from workbench.base.folders import workspace
from workbench.base.json_files import check_version
from workbench.spec.model import Spec

SWITCH = "WORKBENCH_HISTORY"
COLUMNS = ("when", "tool", "finding", "specs", "rules", "bot", "tried")

_VERSION = 1
_WAIT_SECONDS = 2  # chosen: a write takes milliseconds
_TABLES = f"""
begin immediate;
create table if not exists experiments (
    "when" real, tool text, finding text, specs text, rules text, bot text, tried text
);
create table if not exists specs (hash text primary key, zipped_json blob);
pragma user_version = {_VERSION};
commit;
"""


def log_file() -> Path:
    return workspace().resolve() / ".workbench" / "history.db"


def is_on() -> bool:
    return os.environ.get(SWITCH, "").lower() not in ("off", "0", "false", "no")


def write(specs: Iterable[Spec], entry: Callable[[], Mapping[str, Any]] | None = None) -> None:
    """Keep the specs, and the entry that names them. Nothing that goes wrong here may cost an experiment its result."""
    if not is_on():
        return
    try:
        rows = [(spec.hash, zlib.compress(json.dumps(spec.to_data()).encode())) for spec in specs]
        values = entry() if entry else None
        if not (file := log_file()).parent.is_dir():
            file.parent.mkdir(exist_ok=True)
            (file.parent / ".gitignore").write_bytes(b"*\n")
        with _opened(file) as database:
            if not _version_of(database, file):
                database.executescript(_TABLES)
            # A hash leaves out a spec's id and targets. An experiment's own are the latest word on those.
            database.executemany(f"insert or {'replace' if values else 'ignore'} into specs values (?, ?)", rows)
            if values:
                database.execute(f"insert into experiments values (:{', :'.join(COLUMNS)})", values)
    except Exception as error:
        _say_once(f"The history was not written: {error}. Set {SWITCH}=off to do without it.")


def entries() -> list[tuple[Any, ...]]:
    """Newest first."""
    return _read("select * from experiments order by rowid desc")


def spec_data(start: str) -> dict[str, Any]:
    """Of the one spec whose hash starts so."""
    found = _read("select zipped_json from specs where substr(hash, 1, ?) = ?", len(start), start)
    if not found:
        raise SpecError(f"{start}: is no file, and no spec in {log_file()} has that hash")
    if found[1:]:
        raise SpecError(f"{start}: {len(found)} specs in the history have a hash that starts so. Give more of it")
    try:
        return dict(json.loads(zlib.decompress(found[0][0])))
    except (zlib.error, TypeError, ValueError):
        raise SpecError(f"{start}: its spec in {log_file()} is damaged") from None


def _read(query: str, *values: object) -> list[tuple[Any, ...]]:
    if not (file := log_file()).exists():
        return []
    with _opened(file) as database:
        return database.execute(query, values).fetchall() if _version_of(database, file) else []


@contextmanager
def _opened(file: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(file, _WAIT_SECONDS)) as database, database:
            yield database
    except sqlite3.OperationalError as error:
        raise SpecError(f"{file}: {error}") from None
    except sqlite3.Error as error:
        raise SpecError(f"{file}: {error}. Move it away to start a new history") from None


def _version_of(database: sqlite3.Connection, file: Path) -> int:
    """0 for a file that is still empty."""
    (version,) = database.execute("pragma user_version").fetchone()
    check_version(f"{file}: user_version", version or 1, _VERSION)
    return int(version)


@cache
def _say_once(message: str) -> None:
    logging.getLogger(__name__).warning(message)  # `warnings` can be set to raise
