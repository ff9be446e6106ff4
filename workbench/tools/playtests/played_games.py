"""Sessions whose every move was recorded: those of a hosted playtest, and replays."""

import math
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.base.errors import IllegalMove, SpecError, check_count, unknown
from workbench.game.fingerprint import rules_fingerprint
from workbench.game.interface import game_of
from workbench.game.metrics import Metric
from workbench.game.replays.playtest_log import LoggedTable
from workbench.spec.model import Spec
from workbench.tools.common.cautions import Fact, Method
from workbench.tools.common.phrases import capitalised, counted, listed
from workbench.tools.common.provenance import Provenance
from workbench.tools.history.recording import keep
from workbench.tools.playtests.pairing import Pairing
from workbench.tools.playtests.reading import Recorded
from workbench.tools.playtests.seatings import PEOPLE_METRICS, Seating, people_columns
from workbench.tools.playtests.sessions import Observed, Recording
from workbench.widgets.board.notebook_play import ShownPlay

_OF_PLAYTEST = {
    "rating": Metric("From 1 to 5, the best", title="rating"),
    "abandoned": Metric("A person gave the game up", "bool", title="share of games abandoned"),
    "seconds_a_move": Metric("The median of the people's moves", title="time a move in seconds"),
}
_NOT_ENDED = {"abandoned": "abandoned", "error": "stopped by an error", "playing": "unfinished"}
_MOST_COMMENTS, _LONGEST_COMMENT, _MOST_LISTED = 5, 200, 200  # chosen


class PlayedGames(Observed):
    """`table` has a row a game, `moves` a row a move, and `feedback` a row for each rating or comment.

    A game that did not end has no metrics. `play` opens one on the board, and `where` picks some.
    """

    def __init__(
        self,
        name: str,
        tables: Sequence[LoggedTable],
        spec_of: Callable[[LoggedTable], Spec],
        generated: bool,
        notes: Sequence[str] = (),
    ) -> None:
        self._tables, self._spec_of, self._generated = list(tables), spec_of, generated
        self._known = _OF_PLAYTEST | PEOPLE_METRICS
        for table in {table.spec_hash: table for table in tables}.values():
            with suppress(SpecError):  # the game is not loaded
                self._known |= game_of(spec := spec_of(table)).metrics(spec)
        about, measured = [_about(table) for table in tables], [_measured(table) for table in tables]
        rows = [
            # A metric keeps its name, since a comparison finds it by that.
            {key + "_" * (key in self._known or key in numbers): value for key, value in words.items()} | numbers
            for words, numbers in zip(about, measured, strict=True)
        ]
        cells = {key: [row.get(key) for row in rows] for key in dict.fromkeys(key for row in rows for key in row)}
        ids = [table.id for table in tables]
        recorded = {key: _column(key, each, ids) for key, each in cells.items() if set(map(str, each)) - {"None", ""}}
        self._measured = {key for numbers in measured for key in numbers}
        people = [set(_people(table)) for table in tables]
        said = [*notes, *(["These sessions are generated. No person played them."] if generated else [])]
        self._cut_short = sum(table.status != "ended" for table in tables)
        if self._cut_short:
            said.append(Method(f"{counted(self._cut_short, 'game')} of {name} did not end, and gave no metrics."))
        said += [f"Session {table.id} was stopped by an error. {table.error}" for table in tables if table.error][:3]
        super().__init__(name, recorded, "tester" if any(people) else None, people, generated, said)

    @property
    def finding(self) -> str:
        counts = Counter[str](table.status for table in self._tables)
        cut = [f"{counts[status]:,} {words}" for status, words in _NOT_ENDED.items() if counts[status]]
        text = f"{self._size}{f', with {listed(cut)}' if cut else ''}."
        if len(self._versions) > 1:
            return f"{text} They were played under {len(self._versions)} versions: wb.compare(sessions) compares two."
        if len(ratings := self.feedback["rating"].dropna()):
            return f"{text} The mean of {counted(len(ratings), 'rating')} is {ratings.mean():.1f} out of 5."
        return text

    @cached_property
    def moves(self) -> pd.DataFrame:
        """`number` counts a game's moves from 1, and `seconds` is the time since the move before."""
        rows = [
            (table.id, number, made.seat, seat.tester and seat.tester.name, seat.bot, made.move, made.seconds)
            for table in self._tables
            for number, made in enumerate(table.moves, 1)
            for seat in [table.seats[made.seat]]
        ]
        frame = pd.DataFrame(rows, columns=["session", "number", "seat", "tester", "bot", "move", "seconds"])
        return frame.assign(move=pd.Series([row[5] for row in rows], dtype=object))  # None, 0 and False stay apart

    @cached_property
    def feedback(self) -> pd.DataFrame:
        rows = [
            (table.id, seat.tester.name, table.arm, table.status, seat.rating, seat.comment)
            for table in self._tables
            for seat in table.seats
            if seat.tester and (seat.rating or seat.comment)
        ]
        columns = ["session", "tester", "arm", "status", "rating", "comment"]
        return pd.DataFrame(rows, columns=columns).astype({"rating": "Int64"})

    def play(self, session: int, move: int | None = None) -> ShownPlay:
        """That session on the board, after so many moves, or else at its end. The later moves are upcoming."""
        by_id = {table.id: table for table in self._tables}
        if isinstance(session, bool) or not isinstance(session, int | np.integer) or session not in by_id:
            raise SpecError(f"session: {session!r} is not one of {listed(map(str, by_id), 8)}")
        table = by_id[session]
        wanted = len(table.moves) if move is None else check_count("move", move, 0, len(table.moves))
        play = ShownPlay(self._spec_of(table), table.seed).line_up(made.move for made in table.moves)
        if rules_fingerprint(play.game) != table.rules:
            warnings.warn(f"The rules have changed since session {session}, so it may go otherwise", stacklevel=2)
        try:
            play.seek(wanted)
        except IllegalMove as error:
            warnings.warn(f"Session {session} stops before move {play.position + 1}: {error}", stacklevel=2)
        return play

    def where(self, **wanted: Any) -> Self:
        """The sessions with these values in `table`, as in `where(arm="A", tester=["Ana", "Ben"])`."""
        kept = np.ones(len(self), bool)
        for column, value in wanted.items():
            if column not in self.table:
                raise SpecError(f"where: {unknown('column', column, list(self.table))}")
            values = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
            if column == "tester":
                names = {str(each).casefold() for each in values}
                kept &= [not names.isdisjoint(map(str.casefold, _people(table))) for table in self._tables]
            else:
                kept &= self.table[column].isin(values).to_numpy(bool)
        asked = ", ".join(f"{column} {value}" for column, value in wanted.items())
        if not kept.any():
            raise SpecError(f"where: no session of {self._name} has {asked}")
        return self._only([t for t, is_kept in zip(self._tables, kept, strict=True) if is_kept], asked or self._name)

    def _only(self, tables: Sequence[LoggedTable], name: str, notes: Sequence[str] = ()) -> Self:
        return type(self)(name, tables, self._spec_of, self._generated, notes)

    @cached_property
    def _versions(self) -> list[list[LoggedTable]]:
        """The games of each spec and rules. A host that was started again may have given an arm another."""
        found: dict[tuple[str, str], list[LoggedTable]] = {}
        for table in sorted(self._tables, key=lambda table: table.arm):
            found.setdefault((table.spec_hash, table.rules), []).append(table)
        return list(found.values())

    def _played(self) -> list[Provenance]:
        sources: list[Provenance] = []
        for first, *others in self._versions:
            with suppress(SpecError):
                keep(self._spec_of(first))
            spec = str(first.spec.get("game")), str(first.spec.get("id")), first.spec_hash
            sources.append(Recording(*spec, "", counted(1 + len(others), "session"), "", first.rules))
        return sources

    def _paired(self, metrics: Mapping[str, Metric]) -> Pairing:
        pairing = super()._paired(metrics)
        pairing.explained |= _OF_PLAYTEST.keys()  # no bot has these, which needs no note
        return pairing

    def _arms(self) -> tuple[Self, Self]:
        if len(self._versions) == 1:
            return super()._arms()
        names = [f"spec {first.spec_hash}{first.rules and f', rules {first.rules}'}" for first, *_ in self._versions]
        if len(names) > 2:
            raise SpecError(f"{self._name}: has games of {'; '.join(names)}. Pick two, with .where(spec=[...])")
        if all(arms := [tables[0].arm for tables in self._versions]) and arms[0] != arms[1]:
            names = [f"arm {arm}" for arm in arms]
        first, second = map(self._only, self._versions, names)
        with suppress(SpecError):
            old, new = (self._spec_of(tables[0]) for tables in self._versions)
            if changes := [f"{path} {was} → {now}" for path, (was, now) in old.differences(new).items()]:
                said = Fact(f"{capitalised(names[1])} has {listed(changes)}.")
                second = self._only(self._versions[1], names[1], [said])
        return first, second

    def _comparable_to(self, spec: Spec) -> Self:
        tables, notes = self._tables, []
        if (game := tables[0].spec.get("game")) != spec.game:
            raise SpecError(f"{self._name}: its sessions are of the game {game}, and the spec is of {spec.game}")
        if len({table.spec_hash for table in tables}) > 1:
            if not (tables := [table for table in tables if table.spec_hash == spec.hash]):
                raise SpecError(
                    f"{self._name}: was played under several specs, and this is none of them. "
                    "Pick its sessions with .where(spec=...) or .where(arm=...)"
                )
            notes.append(f"Only the {counted(len(tables), 'session')} under this spec are used.")
        if not (ended := [table for table in tables if table.status == "ended"]):
            raise SpecError(f"{self._name}: no game has ended, so there is nothing to set beside a bot's")
        if cut := len(tables) - len(ended):
            notes.append(f"Left out: {counted(cut, 'game')} that did not end, which flatters people who give up.")
        return self._only(ended, self._name, notes) if notes else self

    def _seatings(self) -> Counter[Seating]:
        return Counter(_seating(table) for table in self._tables)

    def _measurements(self) -> list[str]:
        return [name for name in self._recorded if name in self._measured]

    def _metrics(self) -> dict[str, Metric]:
        """The playtest's own come first, since they are what a chart has room for."""
        found = super()._metrics() | {name: self._known[name] for name in self._measurements() if name in self._known}
        return {name: found[name] for name in (*self._known, *found) if name in found}

    def _values(self, header: str, metric: Metric, ids: Mapping[str, str] | None = None) -> NDArray[Any]:
        values, has_ended = super()._values(header, metric, ids), [table.status == "ended" for table in self._tables]
        return np.where(has_ended, values, np.nan) if metric.labels and not all(has_ended) else values

    def _more_tables(self) -> dict[str, pd.DataFrame]:
        said = self.feedback.tail(_MOST_LISTED).astype({"rating": "string"}).fillna("")
        return {"Ratings and comments": said} if len(said) else {}

    def _details(self) -> list[str]:
        said = self.feedback[self.feedback["comment"] != ""]
        lines = [
            f"{row.tester}, on session {row.session}: {row.comment[:_LONGEST_COMMENT]}"
            + "…" * (len(row.comment) > _LONGEST_COMMENT)
            for row in said.tail(_MOST_COMMENTS).itertuples()
        ]
        return lines + ([f"All {len(said):,} comments are in .feedback."] if len(said) > len(lines) else [])


def _people(table: LoggedTable) -> list[str]:
    return list(dict.fromkeys(seat.tester.name for seat in table.seats if seat.tester and seat.tester.name))


def _seating(table: LoggedTable) -> Seating:
    return tuple(seat.bot for seat in table.seats)


def _about(table: LoggedTable) -> dict[str, Any]:
    seating, is_hosted = _seating(table), table.started is not None
    return {
        "session": table.id,
        "file": None if is_hosted else table.link,  # a hosted table's link is a secret
        "started": None if table.started is None else f"{pd.Timestamp.fromtimestamp(table.started):%Y-%m-%d %H:%M}",
        "tester": ", ".join(_people(table)),
        "lineup": " vs ".join(bot or "person" for bot in seating) if any(seating) else None,
        "arm": table.arm,
        "spec": table.spec_hash,
        "seed": table.seed,
        "status": table.status,
    }


def _measured(table: LoggedTable) -> dict[str, Any]:
    ratings = [seat.rating for seat in table.seats if seat.rating]
    seconds = [made.seconds for made in table.moves if table.seats[made.seat].tester and made.seconds >= 0]
    own = {
        "rating": np.mean(ratings) if ratings else None,
        "abandoned": {"ended": False, "abandoned": True}.get(table.status) if table.started is not None else None,
        "seconds_a_move": np.median(seconds) if seconds else None,
    }
    own |= people_columns(table.metrics, _seating(table))
    return {key + "_" * (key in table.metrics): value for key, value in own.items()} | table.metrics


def _column(name: str, cells: list[Any], ids: list[int]) -> Recorded:
    """By the cells' types, so that a tester called "007" or "no" stays text."""
    cells = [None if cell != cell else cell for cell in cells]
    given = [cell for cell in cells if cell is not None]
    texts = ["" if cell is None else str(cell) for cell in cells]
    column = Recorded(name, "text", np.full(len(cells), math.nan), texts, ids, f"{name} is text", is_named=True)
    if not all(isinstance(cell, int | float) for cell in given):
        return column
    kind: Any = "yes or no" if all(isinstance(cell, bool) for cell in given) else "number"
    return replace(column, kind=kind, values=np.array(cells, float), fault="")
