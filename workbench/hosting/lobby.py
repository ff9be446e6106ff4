"""A whole playtest: its testers, its tables, and what each message from a page does."""

import secrets
import sqlite3
from collections.abc import Sequence
from typing import Any

from workbench.base.errors import SpecError
from workbench.game.replays.playtest_log import LoggedSeat, LoggedTable, PlaytestLog, Tester, new_link
from workbench.hosting import limits
from workbench.hosting.arms import Arm, dealt
from workbench.hosting.messages import Click, Message, Name, Open, Rate, Refused, Seating, Visit
from workbench.hosting.table import Table, Visitor, news, with_bots
from workbench.hosting.thinkers import Thinkers
from workbench.spec.seeds import MAX_SEED


class Lobby:
    def __init__(self, arms: Sequence[Arm], log: PlaytestLog, thinkers: Thinkers) -> None:
        self._arms, self._log, self._thinkers = arms, log, thinkers
        self._testers, self._records = log.testers(), log.tables()
        game, rules = arms[0].spec.game, arms[0].rules
        if other := next((each.spec["game"] for each in self._records if each.spec["game"] != game), None):
            raise SpecError(f"{log.path}: is a playtest of {other}, not of {game}. Name another folder with --into")
        # Games of other rules are left as they are, to go on if those rules come back.
        self._tables = {each.link: Table(each, log, thinkers) for each in self._records if each.rules == rules}
        if stuck := sum(each.rules != rules and each.status == "playing" for each in self._records):
            news.warning("Unfinished games that cannot go on, because the rules have changed: %d", stuck)

    def handle(self, visitor: Visitor, message: Message) -> None:
        """What is `Refused` changes nothing."""
        try:
            self._handle(visitor, message)
        except sqlite3.Error as error:
            news.error("%s: cannot be written: %s", self._log.path, error)
            raise Refused("The host could not save that. Try again.") from None

    def depart(self, visitor: Visitor) -> None:
        if visitor.table:
            visitor.table.see_off(visitor)

    def close(self) -> None:
        for table in self._tables.values():
            if table.bots_at_work:
                table.bots_at_work.cancel()

    def _handle(self, visitor: Visitor, message: Message) -> None:
        tester, table = visitor.tester, visitor.table
        match message:
            case Visit(key=key, table=link, is_narrow=is_narrow):
                visitor.tester, visitor.is_narrow = self._testers.get(key), is_narrow
                self._go(visitor, link)
            case Name(name=name) if not tester:
                if len(self._testers) >= limits.TESTERS:
                    raise Refused(f"This playtest is full: it has had {limits.TESTERS:,} testers.")
                key = new_link()
                visitor.tester = self._testers[key] = self._log.add_tester(key, name)
                visitor.send({"key": key})
                self._go(visitor, visitor.link)
            case Open(invite=invite) if tester:
                self._go(visitor, self._open(tester, invite).link)
            case Click(position=position, region=region) if table:
                table.click(visitor, position, region)
            case Rate(rating=rating, comment=comment) if tester and table:
                table.rate(tester, rating, comment)
                table.show()
            case Seating(do=action) if tester and table:
                self._change_seats(table, tester, action)
                table.show()
            case _:
                raise Refused("That cannot be done now.")

    def _change_seats(self, table: Table, tester: Tester, action: str) -> None:
        if action == "sit":
            self._check_room_for(tester)
            table.sit(tester)
        elif action == "leave":
            table.leave(tester)
        else:
            arm = next((arm for arm in self._arms if arm.spec.hash == table.record.spec_hash), self._arms[0])
            table.start(tester, arm.bots or ["mcts"])

    def _go(self, visitor: Visitor, link: str) -> None:
        self.depart(visitor)
        visitor.link = link
        if not visitor.tester:
            visitor.send({"page": "name"})
        elif table := self._tables.get(link):
            table.visitors.add(visitor)
            visitor.table = table
            table.show()
        else:
            visitor.send(self._home(visitor.tester))
            if link:
                is_known = any(record.link == link for record in self._records)
                why = "The rules have changed since that game began." if is_known else "There is no such table."
                visitor.send({"notice": why})

    def _home(self, tester: Tester) -> dict[str, Any]:
        games = [
            {
                "link": record.link,
                "moves": len(record.moves),
                "is_waiting": record.status == "waiting",
                "others": [seat.tester.name for seat in record.seats if seat.tester and seat.tester != tester],
            }
            for record in reversed(self._unfinished(tester))
        ]
        has_seats = any(arm.seats > 1 for arm in self._arms)
        return {"page": "home", "name": tester.name, "has_seats": has_seats, "games": games}

    def _open(self, tester: Tester, invite: bool) -> LoggedTable:
        if len(self._records) >= limits.TABLES:
            raise Refused(f"This playtest is full: it has had {limits.TABLES:,} tables.")
        self._check_room_for(tester)
        arm = dealt(self._arms, self._records, tester)
        seats = [LoggedSeat() for _ in range(arm.seats)]
        secrets.choice(seats).tester = tester  # or people would always have the first seat's luck
        seed = 1 + secrets.randbelow(MAX_SEED)
        record = self._log.add_table(
            arm.spec, arm.rules, seed, arm.name, seats if invite else with_bots(seats, arm.bots)
        )
        self._records.append(record)
        self._tables[record.link] = Table(record, self._log, self._thinkers)
        return record

    def _unfinished(self, tester: Tester) -> list[LoggedTable]:
        records = (table.record for table in self._tables.values())
        return [record for record in records if not record.closed and record.seat_of(tester) is not None]

    def _check_room_for(self, tester: Tester) -> None:
        if len(self._unfinished(tester)) >= limits.UNFINISHED_A_TESTER:
            raise Refused(f"You have {limits.UNFINISHED_A_TESTER} unfinished games. Finish or leave one first.")
