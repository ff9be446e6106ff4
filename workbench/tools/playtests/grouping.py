"""Which rows of a log belong to one session, and whose seat or turn each is.

A heading such as `game_id` always joins rows. `Game`, `Match`, `Run` or `Session` does if the rows are seats, turns or
events, or share a length or a winner. Under any other, rows that look like parts of sessions are refused.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from workbench.base.errors import SpecError, brief, unknown
from workbench.tables.columns import name_key
from workbench.tools.playtests import headings
from workbench.tools.playtests.cells import seat_number
from workbench.tools.playtests.headings import first_of, key_of
from workbench.tools.playtests.reading import Recorded

WantedSession = str | Sequence[str] | Literal[False] | None
Log = Mapping[str, Recorded]
Groups = list[list[int]]

_FEWEST_UNNAMED = 3  # chosen: sessions that it takes to suspect a column of naming them
_FEWEST_RESULTS = 5  # chosen: fewer groups of yeses and noes can look like games by chance
_ADVICE = "If each row is a session, give session=False"


@dataclass(frozen=True)
class Grouping:
    """`groups` has each session's rows in order of play, and `by` the columns that name it.

    `member` is the column that tells a session's players apart. If that numbers their seats, `first_seat` is 0 or 1.
    """

    by: list[str]
    groups: Groups
    member: str | None
    first_seat: int | None


def grouping(file: str, log: Log, who: str | None, session: WantedSession) -> Grouping | None:
    """None if each row is a session."""
    if session is False:
        return None
    log = {name: column for name, column in log.items() if any(column.texts) or session is not None}
    usual = first_of((*headings.GAME_ID, *headings.GAME, *headings.RUN_ID, *headings.RUN), log)
    if session is None and not usual:
        _refuse_unnamed_sessions(file, log, who)
        return None
    by = [usual] if session is None and usual else _named(file, log, session)
    for column in (log[name] for name in by if "?" in log[name].texts):  # an error, or a workbook's date
        raise SpecError(column.fault)
    keys = [_keys(log[name], session is not None or _is_written_once(log, log[name])) for name in by]
    groups = _grouped(key if all(key) else None for key in zip(*keys, strict=True))
    if who and len(by) == 1 and _is_numbered_by_player(log, by[0], who, groups, session is not None):
        by = [who, *by]
        groups = _grouped(
            (name.casefold(), key) if key else None for name, key in zip(log[who].texts, keys[0], strict=True)
        )
    if session is None and not _is_joined(file, log, by[-1], who, groups):
        return None
    if not groups:
        raise SpecError(f"{file}: session: no row has a value for {' and '.join(by)}")
    groups = _in_order(log, groups)
    seat, first_seat = _seats(file, log, who, groups)
    names = seat, who, *(first_of(usual, log) for usual in (headings.SEAT, ("name",), headings.FACTION))
    member = next((name for name in names if name and varies(log[name], groups)), None)
    if member and member == seat:
        _refuse_shared_names(file, log, by, seat, groups)
    return Grouping(by, groups, member, first_seat)


def varies(column: Recorded, groups: Groups) -> bool:
    """Whether the rows of some session disagree."""
    return any(len({column.value_at(row) for row in rows if column.texts[row]}) > 1 for rows in groups)


def order_columns(log: Log) -> list[str]:
    """Those that say when a row happened, the most telling first."""
    return [name for usual in (headings.CLOCK, ("round",), headings.TURN) if (name := first_of(usual, log))]


def _named(file: str, log: Log, session: object) -> list[str]:
    given = [session] if isinstance(session, str) else session
    if not (isinstance(given, list | tuple) and given and all(isinstance(name, str) for name in given)):
        raise SpecError(f"session: must be a column's name, a list of names, or False, not {brief(session)}")
    known = {name_key(spelt): name for name, column in log.items() for spelt in (column.header, name)}
    for name in given:
        if name not in log and name_key(name) not in known:
            raise SpecError(f"{file}: session: {unknown('column', name, log)}")
    return [name if name in log else known[name_key(name)] for name in given]


def _is_written_once(log: Log, column: Recorded) -> bool:
    """Whether each session is named only on its first row, which leaves at least every other cell empty."""
    return not any(above and below for above, below in pairwise(column.texts)) and bool(
        first_of((*headings.SEAT, *headings.PLAYER, *headings.TURN, *headings.EVENT), log)
    )


def _keys(column: Recorded, fills_down: bool) -> list[str]:
    """Where no name comes twice, an empty cell may stand for the name above it."""
    keys, filled = list(column.texts), [text for text in column.texts if text]
    if fills_down and all(above != below for above, below in pairwise(filled)):
        for row in range(1, len(keys)):
            keys[row] = keys[row] or keys[row - 1]
    return keys


def _grouped(keys: Iterable[Hashable]) -> Groups:
    groups: dict[Hashable, list[int]] = {}
    for row, key in enumerate(keys):
        if key is not None:
            groups.setdefault(key, []).append(row)
    return list(groups.values())


def _are_adjacent(groups: Groups) -> bool:
    return all(above[-1] < below[0] for above, below in pairwise(groups))


def _has_seats(log: Log, groups: Groups) -> bool:
    """Whether each row of a group has a seat of its own."""
    seat = first_of(headings.SEAT, log)
    return bool(seat and all(len({log[seat].texts[row] for row in rows}) == len(rows) for rows in groups))


def _has_steps(log: Log, groups: Groups) -> bool:
    """Whether most groups' rows are events, or turns that count up from the start."""
    event, turn = first_of(headings.EVENT, log), first_of(headings.TURN, log)

    def is_stepped(rows: list[int]) -> bool:
        from_start = turn and (log[turn].values[rows] <= 1).any() and varies(log[turn], [rows])
        return bool(from_start or (event and varies(log[event], [rows])))

    return sum(map(is_stepped, groups)) > len(groups) / 2


def _share_a_game(log: Log, groups: Groups) -> bool:
    """Whether each group has one length, one winner's name, or one row that won."""
    shared = [rows for rows in groups if len(rows) > 1]
    for name, column in log.items():
        key = key_of(name)
        if key in (*headings.LENGTH, *headings.OUTCOME) and len(set(column.texts) - {""}) > 1:
            is_yes_or_no = key in headings.OUTCOME and set(column.values[np.isfinite(column.values)]) == {0, 1}
            if len(shared) >= (_FEWEST_RESULTS if is_yes_or_no else 2) and not varies(column, shared):
                return True
            if (
                is_yes_or_no
                and len(shared) >= _FEWEST_RESULTS
                and all(np.nansum(column.values[rows]) == 1 for rows in shared)
            ):
                return True
    return False


def _is_numbered_by_player(log: Log, name: str, who: str, groups: Groups, is_given: bool) -> bool:
    """Whether each player has a session 1 of their own, so that the same number is not the same session."""
    players = _grouped(text.casefold() for text in log[who].texts)
    restarts = sum((log[name].values[rows] <= 1).any() for rows in players) > max(1, len(players) / 2)
    if not restarts or key_of(name) in headings.GAME_ID or _are_adjacent(groups):
        return False
    is_personal = _are_adjacent(players) or (not is_given and key_of(name) in (*headings.RUN_ID, *headings.RUN))
    return is_personal and not (_has_seats(log, groups) or _share_a_game(log, groups))


def _is_joined(file: str, log: Log, name: str, who: str | None, groups: Groups) -> bool:
    """An id always joins its rows. "Game" may be a title, and "Session" an evening of many games."""
    key = key_of(name)
    if all(len(rows) == 1 for rows in groups):
        return False
    if key in (*headings.GAME_ID, *headings.RUN_ID):
        return True
    if _has_seats(log, groups) or _has_steps(log, groups) or _share_a_game(log, groups):
        return True
    if len(groups) == 1 or not _are_adjacent(groups):
        return False
    if key in headings.GAME and log[name].kind == "number":
        return True
    if who and all(len({log[who].texts[row] for row in rows}) == len(rows) for rows in groups):
        first, second = (log[name].rows[row] for row in next(rows for rows in groups if len(rows) > 1)[:2])
        raise SpecError(
            f"{file}: rows {first} and {second} have the same {name}, so they could be one game or two. "
            f"If such rows are one game, give session={name!r}. {_ADVICE}"
        )
    return False


def _refuse_unnamed_sessions(file: str, log: Log, who: str | None) -> None:
    """Refuse rows that are plainly parts of sessions, when no usual heading says of which."""
    seat, turn = first_of(headings.SEAT, log), first_of(headings.TURN, log)
    if not (who or seat or turn or first_of(headings.EVENT, log)):
        return
    for name, column in log.items():
        if key_of(name) in (*headings.PLAYER, *headings.LENGTH, *headings.OUTCOME) or not all(column.texts):
            continue
        groups = _grouped(column.texts)
        if len(groups) < _FEWEST_UNNAMED or min(map(len, groups)) < 2 or not _are_adjacent(groups):
            continue
        if _has_seats(log, groups) or _has_steps(log, groups) or _share_a_game(log, groups):
            raise SpecError(
                f"{file}: rows with the same {name} look like parts of one session. "
                f"If they are, give session={name!r}. {_ADVICE}"
            )
    if turn:
        turns = log[turn].values
        steps = np.diff(turns, prepend=np.inf)
        starts = steps < 0
        counts_up = (turns[starts] <= 1).all() and np.isin(steps[~starts], (0, 1)).all()
        if counts_up and starts.sum() > 1 and turns.max() > 2:
            raise SpecError(
                f"{file}: has a row for each turn, to judge by its column {turn}. "
                f"Add a column that says which session a row is part of, and name it with session=. {_ADVICE}"
            )


def _in_order(log: Log, groups: Groups) -> Groups:
    """Exports often put the newest row first. Times as text sort only if they start with the year."""
    columns = [log[name] for name in order_columns(log)]
    usable = [
        column
        for column in columns
        if all(column.texts) and (column.kind == "number" or all(text[:4].isdigit() for text in column.texts))
    ]
    return [sorted(rows, key=lambda row: [column.value_at(row) for column in usable]) for rows in groups]


def _seats(file: str, log: Log, who: str | None, groups: Groups) -> tuple[str | None, int | None]:
    """The column that numbers the seats, and its first seat. "Player" is one if it counts 1, 2, 3 in every session."""
    for name in (first_of(headings.SEAT, log), who):
        if not name or not varies(log[name], groups):
            continue
        seats = [{seat_number(log[name].texts[row]) for row in rows if log[name].texts[row]} for rows in groups]
        if None in (every := set().union(*seats)):
            continue
        numbers = sorted(number for number in every if number is not None)
        first = numbers[0]
        is_count = first <= 1 and numbers[-1] - first < len(numbers)
        if name != who and not is_count:
            raise SpecError(f"{file}: {name} must number the seats from 0 or from 1, and has {brief(numbers)}")
        if name != who or (is_count and all(each == {*range(first, first + len(each))} for each in seats)):
            return name, first
    return None, None


def _refuse_shared_names(file: str, log: Log, by: list[str], seat: str, groups: Groups) -> None:
    """A seat that comes twice in a session with no turns means that two games go by one name."""
    if any(varies(log[name], groups) for name in (*order_columns(log), first_of(headings.EVENT, log)) if name):
        return
    for rows in groups:
        seen: dict[str, int] = {}
        for row in rows:
            if (text := log[seat].texts[row]) and (first := seen.setdefault(text, row)) != row:
                raise SpecError(
                    f"{file}: rows {log[seat].rows[first]} and {log[seat].rows[row]} have the same "
                    f"{' and '.join(by)} and the same {seat}. If they are two games, name each column that tells "
                    f"them apart, as in session=['Date', {by[-1]!r}]. If they are two turns, add a column 'turn'"
                )
