"""A log with a row for each player, turn or event, as one with a row for each session."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from workbench.base.errors import SpecError
from workbench.tools.common.phrases import counted, listed
from workbench.tools.playtests import headings
from workbench.tools.playtests.cells import DRAWS, seat_number, yes_or_no
from workbench.tools.playtests.grouping import Grouping, Groups, Log, order_columns, varies
from workbench.tools.playtests.headings import first_of, key_of, without_unit
from workbench.tools.playtests.reading import Recorded


class Joined:
    """`columns` have a value for each session. `players` has each one's people, and `notes` says what was done."""

    def __init__(self, file: str, log: Log, who: str | None, found: Grouping) -> None:
        self._file, self._log, self._found, self._groups = file, log, found, found.groups
        self._members = [self._by_member(rows) for rows in found.groups]
        self._by_seat: list[str] = []
        self._last: list[str] = []
        self._dropped: list[str] = []
        self._timing = order_columns(log)
        self.who = None if who == found.member and found.first_seat is not None else who
        names = log[self.who].texts if self.who else []
        self.players = [{names[row] for row in rows} - {""} for rows in found.groups] if names else []
        self.columns: dict[str, Recorded] = {}
        for name, column in chain.from_iterable(map(self._made_from, log)):
            if name in self.columns:
                raise SpecError(f"{file}: joining its rows makes a second column {name!r}. Rename one with columns=")
            self.columns[name] = column
        self.notes = list(self._notes())

    def _by_member(self, rows: list[int]) -> dict[str | int | None, list[int]]:
        """A session's rows by seat, or else by player."""
        member, first = self._found.member, self._found.first_seat
        members: dict[str | int | None, list[int]] = {}
        for row in rows:
            if not member:
                members.setdefault(None, []).append(row)
            elif text := self._log[member].texts[row]:
                members.setdefault(text if first is None else (seat_number(text) or 0) - first, []).append(row)
        return members

    def _made_from(self, name: str) -> Iterator[tuple[str, Recorded]]:
        column, key, found = self._log[name], key_of(name), self._found
        has_seats = found.first_seat is not None
        if found.member and key in headings.OUTCOME and (wins := self._wins(column)):
            if has_seats:
                yield from self._spread("win", wins)
            names = first_of(headings.FACTION, self._log) or (None if has_seats else found.member)
            if names and "winner" not in self.columns and first_of(headings.WINNER, self._log) in (None, name):
                yield "winner", self._winners(self._log[names], wins)
        elif not varies(column, self._groups) and not (has_seats and key == "score"):
            yield name, _last_of(column, self._groups)
        elif key in headings.EVENT or (has_seats and name == found.member):
            return
        elif not found.member or name in self._timing:
            yield name, self._at_the_end(name, column, self._groups)
        elif has_seats:
            yield from self._spread(name, column)
        elif name == self.who:
            yield name, _texts(column, self._groups, [", ".join(sorted(names)) for names in self.players])
        elif column.is_spoilt:
            raise SpecError(column.fault)
        elif column.kind != "text" and not headings.is_bookkeeping(name, False):
            yield f"mean {name}", self._mean(column)
        else:
            self._dropped.append(name)

    def _wins(self, column: Recorded) -> Recorded | None:
        """A column that says of each player whether they won, as numbers. None if it speaks of the whole session."""
        answers = {text: yes_or_no(text.removesuffix(".0")) for text in set(column.texts) - {""}}
        if any(answer is None and text.casefold() not in DRAWS for text, answer in answers.items()):
            return None
        only_winners_are_marked = set(answers.values()) == {1} and "" in column.texts
        if not (only_winners_are_marked or varies(column, self._groups)):
            return None
        values = np.array(
            [answers.get(text, 0 if only_winners_are_marked else math.nan) for text in column.texts], float
        )
        for members in self._members:
            drawn = [[row for row in rows if answers.get(column.texts[row], 0) is None] for rows in members.values()]
            for rows in filter(None, drawn):
                values[rows] = 1 / sum(map(bool, drawn))
        return _numbers(column, values, column.rows)

    def _winners(self, sides: Recorded, wins: Recorded) -> Recorded:
        def winner(members: Groups) -> str:
            won, names = _last_of(wins, members).values, _last_of(sides, members).texts
            return " & ".join(sorted(name for name, share in zip(names, won, strict=True) if share == 1))

        return _texts(wins, self._groups, [winner(list(members.values())) for members in self._members])

    def _spread(self, name: str, column: Recorded) -> Iterator[tuple[str, Recorded]]:
        """A column for each seat, named as a game of turns names its own."""
        stem, unit = without_unit(name)
        self._by_seat.append(column.header)
        for seat in range(1 + max(int(seat or 0) for members in self._members for seat in members)):
            own = self._at_the_end(column.header, column, [members.get(seat, []) for members in self._members])
            yield f"{stem}_{seat}" + (f" ({unit})" if unit else ""), own

    def _mean(self, column: Recorded) -> Recorded:
        finals = (_last_of(column, list(members.values())).values for members in self._members)
        means = [each[~np.isnan(each)].mean() if not np.isnan(each).all() else math.nan for each in finals]
        return _numbers(column, np.array(means), [column.rows[rows[0]] for rows in self._groups])

    def _at_the_end(self, name: str, column: Recorded, groups: Groups) -> Recorded:
        last = _last_of(column, groups)
        if not varies(column, groups):
            return last
        self._last.append(name)
        series = (column.values[rows] for rows in groups)
        steps = np.concatenate([np.diff(each[np.isfinite(each)]) for each in series])
        if (
            column.kind != "number"
            or column.is_named
            or name in self._timing
            or steps.min(initial=0) * steps.max(initial=0) >= 0
        ):
            return last
        return replace(
            last,
            doubt=f"{self._file}: {column.header} rises and falls within a session, so it could be a running figure or "
            f"each row's own amount. To take its last value, name it in columns=, as in {{{column.header!r}: "
            f"{column.header!r}}}. To take its total, add it up first",
        )

    def _notes(self) -> Iterator[str]:
        found, numbers = self._found, next(iter(self._log.values())).rows
        kept = {row for rows in self._groups for row in rows}
        by = " and ".join(found.by)
        if len(kept) > len(self._groups):
            yield f"{len(kept):,} rows were joined by {by} into {counted(len(self._groups), 'session')}."
        if strays := [f"row {number}" for row, number in enumerate(numbers) if row not in kept]:
            yield f"Left out, for having no {by}: {listed(strays)}."
        if self._by_seat:
            first = f", and {found.member} 1 is seat 0" if found.first_seat else ""
            yield f"Each seat has its own column of {listed(self._by_seat)}{first}."
        if self._dropped:
            yield f"Left out, for differing between players whose seats are not numbered: {listed(self._dropped)}."
        if self._last:
            yield f"Each session has its last value of {listed(dict.fromkeys(self._last))}."


def _last_of(column: Recorded, groups: Groups) -> Recorded:
    """Each group's last cell that is not empty."""
    picks = [next((row for row in reversed(rows) if column.texts[row]), None) for rows in groups]
    return replace(
        column,
        values=np.array([math.nan if row is None else column.values[row] for row in picks]),
        texts=["" if row is None else column.texts[row] for row in picks],
        rows=[0 if row is None else column.rows[row] for row in picks],
    )


def _numbers(source: Recorded, values: Sequence[float] | np.ndarray, rows: list[int]) -> Recorded:
    texts = ["" if math.isnan(value) else f"{value:.15g}" for value in values]
    return Recorded(source.header, "number", np.asarray(values, float), texts, rows, is_percentage=source.is_percentage)


def _texts(source: Recorded, groups: Groups, texts: list[str]) -> Recorded:
    rows = [source.rows[rows[0]] for rows in groups]
    return Recorded(source.header, "text", np.full(len(texts), math.nan), texts, rows, f"{source.header} holds names")
