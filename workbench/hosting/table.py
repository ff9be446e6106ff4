"""A table: its seats, its game, and the pages that are open at it. A change is recorded before anyone sees it."""

import asyncio
import itertools
import logging
import secrets
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from workbench.draw.default_board.scene import Viewer
from workbench.draw.shapes import Pick
from workbench.game.bot import PersonName
from workbench.game.interface import Game, Move
from workbench.game.replays.playtest_log import LoggedSeat, LoggedTable, PlaytestLog, Status, Tester
from workbench.hosting.match import Fault, Match, spec_from
from workbench.hosting.messages import Refused
from workbench.hosting.thinkers import Question, Thinkers

BOT_PAUSE = 0.6  # seconds, chosen: so that each move can be seen, and a forced one takes as long as most
_RETRY_SECONDS = 5

news = logging.getLogger("workbench.host")
"""For the designer alone."""


@dataclass(eq=False)
class Visitor:
    """An open page."""

    send: Callable[[dict[str, Any]], None]
    tester: Tester | None = None
    is_narrow: bool = False
    link: str = ""
    table: "Table | None" = None
    picked: tuple[Any, ...] = ()
    redraws: int = 0
    """How often it has picked a part or visited anew, either of which changes its regions."""
    position: str = ""
    """Names the picture that it was last sent, and `values` are those of the regions that it may click there."""
    values: Sequence[Any] = ()


class Table:
    def __init__(self, record: LoggedTable, log: PlaytestLog, thinkers: Thinkers) -> None:
        self.record, self._log, self._thinkers = record, log, thinkers
        self.visitors: set[Visitor] = set()
        self.bots_at_work: asyncio.Task[None] | None = None

    @cached_property
    def _match(self) -> Match:
        return Match(spec_from(self.record.spec), self.record.seed, [made.move for made in self.record.moves])

    def sit(self, tester: Tester) -> None:
        if self.record.seat_of(tester) is None:
            if self.record.status != "waiting":
                raise Refused("This table is full.")
            self._change_seat(secrets.choice(self._empty_seats()), tester=tester)

    def start(self, tester: Tester, bots: Sequence[str]) -> None:
        self._seat_of(tester)
        self._log.set_seats(self.record, with_bots(self.record.seats, bots))

    def leave(self, tester: Tester) -> None:
        seat = self._seat_of(tester)
        if self.record.status == "playing":
            self._change_seat(seat, has_left=True)
            self._close("abandoned")
        elif self.record.status == "waiting":
            self._change_seat(seat, tester=None)
            if len(self._empty_seats()) == len(self.record.seats):
                self._close("abandoned")

    def rate(self, tester: Tester, rating: int | None, comment: str) -> None:
        seat = self._seat_of(tester)
        if not (self.record.started and self.record.closed):
            raise Refused("Rate a game once it has ended.")
        self._change_seat(seat, rating=rating, comment=comment)

    def click(self, visitor: Visitor, position: str, region: int) -> None:
        """Only the seat to move has regions, and a move gives every page of the table a new position."""
        if position != visitor.position or region >= len(visitor.values):
            raise Refused("That move is not on offer now.")
        if isinstance(value := visitor.values[region], Pick):
            visitor.picked, visitor.redraws = value.parts, visitor.redraws + 1
            return self.show([visitor])
        with self._closed_by_a_fault():
            self._make(value)
        return self.show()

    def show(self, to: Sequence[Visitor] | None = None) -> None:
        """Send each page its own view, and set the bots going. A game that has ended is closed first."""
        was, views = self.record.status, None
        with self._closed_by_a_fault():
            if was == "playing" and self._match.seat_to_move is None:
                self._close("ended", metrics=self._match.metrics())
            views = {visitor: self._view(visitor, self._board(visitor)) for visitor in to or self.visitors}
        if was == "playing" and self.record.status != was and (to or views is None):
            return self.show()
        for visitor in to or self.visitors:
            visitor.send(views[visitor] if views else self._view(visitor, {}))
        if self._bot_to_move() and not self.bots_at_work:
            self.bots_at_work = asyncio.create_task(self._play_bots())
        return None

    def see_off(self, visitor: Visitor) -> None:
        self.visitors.remove(visitor)
        visitor.table, visitor.picked, visitor.values, visitor.redraws = None, (), (), visitor.redraws + 1
        if self.visitors:
            self.show()
        elif self.record.closed:
            vars(self).pop("_match", None)  # or every game ever played would stay in memory

    def _make(self, move: Move) -> None:
        match = self._match
        step = match.tried(move)
        self._log.add_move(self.record, match.seat_to_move or 0, step.move, match.names)
        match.take(step)
        for visitor in self.visitors:
            visitor.picked, visitor.values = (), ()

    def _bot_to_move(self) -> str | None:
        seat = self._match.seat_to_move if self.record.status == "playing" else None
        return None if seat is None else self.record.seats[seat].bot

    async def _play_bots(self) -> None:
        record = self.record
        while bot := self._bot_to_move():
            question = Question(record.link, record.spec, record.rules, record.seed, list(self._match.moves), bot)
            try:
                with self._closed_by_a_fault():
                    move, _ = await asyncio.gather(self._thinkers.move(question), asyncio.sleep(BOT_PAUSE))
                    try:
                        if record.status == "playing":  # somebody may have left meanwhile
                            self._make(move)
                    except Refused:
                        raise Fault(f"The bot {bot} chose the move {move!r}, which is not legal") from None
                self.show()
            except sqlite3.Error as error:
                news.error("%s: cannot be written: %s", self._log.path, error)
                await asyncio.sleep(_RETRY_SECONDS)
        self.bots_at_work = None

    def _view(self, visitor: Visitor, board: dict[str, Any]) -> dict[str, Any]:
        record, own = self.record, self.record.seat_of(visitor.tester)
        here = {other.tester for other in self.visitors}
        mover = self._match.seat_to_move if record.status == "playing" and own is not None else None
        seats = [
            {
                "name": seat.tester.name if seat.tester else seat.bot,
                "is_bot": seat.bot is not None,
                "is_away": seat.tester is not None and seat.tester not in here,
                "has_left": seat.has_left,
            }
            for seat in record.seats
        ]
        is_rated = own is not None and bool(record.seats[own].rating or record.seats[own].comment)
        about = {"page": "table", "link": record.link, "status": record.status, "has_begun": bool(record.started)}
        return about | {"seats": seats, "seat": own, "to_move": mover, "is_rated": is_rated} | board

    def _board(self, visitor: Visitor) -> dict[str, Any]:
        """All that leaves the host about the game itself. Somebody with no seat gets none of it."""
        record, own = self.record, self.record.seat_of(visitor.tester)
        visitor.values = ()
        if own is None or record.status not in ("playing", "ended"):
            return {}
        names = {
            n: PersonName(seat.tester.name) if seat.tester else seat.bot or "" for n, seat in enumerate(record.seats)
        }
        del names[own]
        svg, values, outlines, story = self._match.shown_to(Viewer(own, names, visitor.picked, visitor.is_narrow))
        if record.status == "playing" and self._match.seat_to_move == own and not (values or visitor.picked):
            raise _NothingToClick(f"After move {len(record.moves)}, seat {own} has nothing to click")
        visitor.values = values
        visitor.position = f"{len(record.moves)}.{visitor.redraws}"
        return {"svg": svg, "position": visitor.position, "regions": outlines, "story": story}

    @contextmanager
    def _closed_by_a_fault(self) -> Iterator[None]:
        try:
            yield
        except Fault as fault:
            if self.record.status != "playing":
                news.error("Table %d: %s", self.record.id, fault)
            elif isinstance(fault, _NothingToClick) and type(self._match.game).over is Game.over:
                with self._closed_by_a_fault():  # a game need not say when it is over
                    self._close("ended", metrics=self._match.metrics())
            else:
                self._close("error", str(fault))

    def _close(self, status: Status, error: str = "", metrics: dict[str, Any] | None = None) -> None:
        self._log.close_table(self.record, status, error, metrics)
        if self.record.started:
            who = ", ".join(seat.tester.name for seat in self.record.seats if seat.tester)
            outcome = f"stopped by an error. {error}" if error else f"{status} after move {len(self.record.moves)}"
            news.log(logging.ERROR if error else logging.INFO, "Table %d (%s): %s", self.record.id, who, outcome)

    def _seat_of(self, tester: Tester) -> int:
        if (seat := self.record.seat_of(tester)) is None:
            raise Refused("You have no seat at this table.")
        return seat

    def _empty_seats(self) -> list[int]:
        return [number for number, seat in enumerate(self.record.seats) if not (seat.tester or seat.bot)]

    def _change_seat(self, number: int, **changes: Any) -> None:
        seats = list(self.record.seats)
        seats[number] = replace(seats[number], **changes)
        self._log.set_seats(self.record, seats)


class _NothingToClick(Fault):
    pass


def with_bots(seats: Sequence[LoggedSeat], bots: Sequence[str]) -> list[LoggedSeat]:
    names = itertools.cycle(bots)
    return [seat if seat.tester or seat.bot else LoggedSeat(bot=next(names)) for seat in seats]
