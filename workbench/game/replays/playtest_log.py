"""What `workbench host` records: one SQLite file with every table, seat, move and rating of a playtest.

Times are seconds since 1970, in UTC.
"""

import json
import secrets
import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from workbench.base.errors import SpecError
from workbench.base.json_files import check_version
from workbench.base.paths import PathLike, as_path
from workbench.game.interface import Move
from workbench.game.replays.move_names import by_legend, index_in

PLAYTEST_VERSION = 1
FILE_NAME = "playtest.sqlite"
IDLE_SECONDS = 30 * 60  # chosen: most testers who give up just close the page

Status = Literal["waiting", "playing", "ended", "abandoned", "error"]

_SCHEMA = """
create table about (playtest_version integer not null, link text not null);
create table specs (id integer primary key, hash text not null, json text not null unique);
create table testers (id integer primary key, key text not null unique, name text not null);
create table tables (
    id integer primary key, link text not null unique, spec integer not null references specs, rules text not null,
    seed integer not null, arm text not null, status text not null, opened real not null, started real, closed real,
    error text not null default '', metrics text not null default '{}'
);
create table seats (
    table_id integer not null references tables, seat integer not null, tester integer references testers, bot text,
    has_left integer not null default 0, rating integer, comment text not null default '', primary key (table_id, seat)
);
create table moves (
    table_id integer not null references tables, number integer not null, seat integer not null, json text not null,
    name text, at real not null, primary key (table_id, number)
) without rowid;
"""


@dataclass(frozen=True)
class Tester:
    """One browser's user. Two may give the same name."""

    id: int
    name: str


@dataclass
class LoggedSeat:
    """A seat has a tester or a bot, or neither while its table waits."""

    tester: Tester | None = None
    bot: str | None = None
    has_left: bool = False
    """This tester gave the game up."""
    rating: int | None = None
    """From 1 to 5, the best."""
    comment: str = ""


@dataclass(frozen=True)
class LoggedMove:
    seat: int
    move: Move
    """As `Play.line_up` and `step` take it. One that was an index is kept by its name."""
    at: float
    seconds: float
    """Since the move before, or the start."""


@dataclass
class LoggedTable:
    """One game."""

    id: int
    link: str
    spec: dict[str, Any]
    """As a spec's file holds it."""
    spec_hash: str
    rules: str
    """Their fingerprint. A shipped game has none."""
    seed: int
    arm: str
    """A or B in a test of two specs, and otherwise empty."""
    status: Status
    opened: float
    started: float | None = None
    closed: float | None = None
    error: str = ""
    metrics: dict[str, Any] = field(default_factory=dict)
    """What the game measured, if it ended."""
    seats: list[LoggedSeat] = field(default_factory=list)
    moves: list[LoggedMove] = field(default_factory=list)

    @property
    def last_active(self) -> float:
        return self.moves[-1].at if self.moves else self.started or self.opened

    def seat_of(self, tester: Tester | None) -> int | None:
        return next((number for number, seat in enumerate(self.seats) if tester and seat.tester == tester), None)


def playtest_file(source: PathLike) -> Path | None:
    """The file, if `source` is an SQLite file or a folder that `host` wrote to."""
    path = as_path(source)
    path = path / FILE_NAME if path.is_dir() else path
    with suppress(OSError), path.open("rb") as file:
        return path if file.read(16) == b"SQLite format 3\0" else None
    return None


def read_playtest(source: PathLike) -> list[LoggedTable]:
    """The games that began, oldest first, from the file or its folder. It may be read while `host` runs.

    A game with no move for half an hour is given as abandoned, though its testers may still come back to it.
    """
    if (path := playtest_file(source)) is None:
        raise SpecError(f"{source}: holds no playtest. Give the folder that `workbench host` wrote to")
    with _refusing(path), closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
        database.execute("begin")  # so that all four queries see the same moment
        _link_in(database, path)
        tables = [table for table in _tables(database) if table.started is not None]
    idle = time.time() - IDLE_SECONDS
    return [replace(t, status="abandoned") if t.status == "playing" and t.last_active < idle else t for t in tables]


def new_link() -> str:
    return secrets.token_urlsafe(16)


class PlaytestLog:
    """Each method commits its change to the file, and only then makes it in the `LoggedTable`."""

    def __init__(self, folder: PathLike) -> None:
        self.path = as_path(folder) / FILE_NAME
        with _refusing(self.path):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._database = database = sqlite3.connect(self.path)
            try:
                if not database.execute("select 1 from sqlite_master").fetchone():
                    about = f"insert into about values ({PLAYTEST_VERSION}, '{new_link()}');"
                    database.executescript(f"begin; {_SCHEMA} {about} commit;")
                self.link = _link_in(database, self.path)
                # Readers then never hold up a move, and a commit outlives the process without waiting for the disk.
                database.executescript("pragma journal_mode = wal; pragma synchronous = normal;")
            except Exception:
                database.close()
                raise

    def close(self) -> None:
        with suppress(sqlite3.OperationalError):  # somebody is reading it
            self._database.execute("pragma journal_mode = delete")  # one file, which a read-only folder can hold
        self._database.close()

    def tables(self) -> list[LoggedTable]:
        with _refusing(self.path):
            return _tables(self._database)

    def testers(self) -> dict[str, Tester]:
        """By the secret that each one's browser keeps."""
        rows = self._database.execute("select key, id, name from testers")
        return {key: Tester(number, name) for key, number, name in rows}

    def add_tester(self, key: str, name: str) -> Tester:
        with self._database:
            return Tester(self._insert("testers", key=key, name=name), name)

    def add_table(self, spec: Any, rules: str, seed: int, arm: str, seats: Sequence[LoggedSeat]) -> LoggedTable:
        """It starts at once if no seat is empty."""
        text, link, now = json.dumps(spec.to_data()), new_link(), time.time()
        with self._database:
            known = self._database.execute("select id from specs where json = ?", [text]).fetchone()
            kept = known[0] if known else self._insert("specs", hash=spec.hash, json=text)
            columns: dict[str, Any] = {"link": link, "rules": rules, "seed": seed, "arm": arm, "opened": now}
            number = self._insert("tables", spec=kept, status="waiting", **columns)
            table = LoggedTable(number, spec=json.loads(text), spec_hash=spec.hash, status="waiting", **columns)
            self.set_seats(table, seats)
        return table

    def set_seats(self, table: LoggedTable, seats: Sequence[LoggedSeat]) -> None:
        """A table that was waiting starts once no seat is empty."""
        starts, now = table.status == "waiting" and all(seat.tester or seat.bot for seat in seats), time.time()
        with self._database:
            self._database.executemany(
                "replace into seats values (?, ?, ?, ?, ?, ?, ?)",
                [
                    (
                        table.id,
                        number,
                        seat.tester and seat.tester.id,
                        seat.bot,
                        seat.has_left,
                        seat.rating,
                        seat.comment,
                    )
                    for number, seat in enumerate(seats)
                ],
            )
            if starts:
                self._database.execute(
                    "update tables set status = 'playing', started = ? where id = ?", [now, table.id]
                )
        table.seats = list(seats)
        if starts:
            table.status, table.started = "playing", now

    def add_move(self, table: LoggedTable, seat: int, move: Move, names: Sequence[str]) -> None:
        """`names` are the game's `names_of_indexes`."""
        name, now = None if (index := index_in(names, move)) is None else names[index], time.time()
        text = json.dumps(move if index is None else index, allow_nan=False)
        with self._database:
            self._insert("moves", table_id=table.id, number=len(table.moves), seat=seat, json=text, name=name, at=now)
        _append(table, seat, text, name, now)

    def close_table(
        self, table: LoggedTable, status: Status, error: str = "", metrics: Mapping[str, Any] | None = None
    ) -> None:
        now, measured = time.time(), dict(metrics or {})
        with self._database:
            self._database.execute(
                "update tables set status = ?, closed = ?, error = ?, metrics = ? where id = ?",
                [status, now, error.encode(errors="replace").decode(), json.dumps(measured), table.id],
            )
        table.status, table.closed, table.error, table.metrics = status, now, error, measured

    def _insert(self, into: str, **columns: Any) -> int:
        names, marks = ", ".join(columns), ", ".join("?" * len(columns))
        added = self._database.execute(f"insert into {into} ({names}) values ({marks})", list(columns.values()))
        return added.lastrowid or 0


@contextmanager
def _refusing(path: Path) -> Iterator[None]:
    try:
        yield
    except SpecError:
        raise
    except (OSError, sqlite3.Error, ValueError, LookupError, TypeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise SpecError(f"{path}: cannot be used as the record of a playtest: {cause}") from None


def _link_in(database: sqlite3.Connection, path: Path) -> str:
    about = database.execute("select playtest_version from about").fetchone()
    check_version(f"{path}: playtest_version", about and about[0], PLAYTEST_VERSION)
    return str(database.execute("select link from about").fetchone()[0])


def _tables(database: sqlite3.Connection) -> list[LoggedTable]:
    specs = {number: (json.loads(text), digest) for number, digest, text in database.execute("select * from specs")}
    tables = {}
    for number, link, spec, *columns, metrics in database.execute("select * from tables order by id"):
        tables[number] = LoggedTable(number, link, *specs[spec], *columns)
        tables[number].metrics = json.loads(metrics)
    for number, tester, name, bot, has_left, rating, comment in database.execute(
        "select table_id, tester, name, bot, has_left, rating, comment "
        "from seats left join testers on id = tester order by table_id, seat"
    ):
        who = None if tester is None else Tester(tester, name)
        tables[number].seats.append(LoggedSeat(who, bot, bool(has_left), rating, comment))
    for number, *move in database.execute("select table_id, seat, json, name, at from moves order by table_id, number"):
        _append(tables[number], *move)
    return list(tables.values())


def _append(table: LoggedTable, seat: int, text: str, name: str | None, at: float) -> None:
    move = by_legend(json.loads(text), {} if name is None else {text: name})
    table.moves.append(LoggedMove(seat, move, at, max(at - table.last_active, 0)))
