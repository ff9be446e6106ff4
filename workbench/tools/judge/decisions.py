"""The positions in which people had a choice, found by making their games' moves again."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from workbench.base.errors import IllegalMove, SpecError
from workbench.base.plain import plain
from workbench.bots.history import new_history, note_move
from workbench.bots.rules import list_legal
from workbench.game.fingerprint import rules_fingerprint
from workbench.game.replays.playtest_log import LoggedTable
from workbench.spec.model import Spec
from workbench.turns.game import TurnGame


class Decision(NamedTuple):
    """Its moves are the numbers that bots use."""

    table: LoggedTable
    position: int
    """How many moves came before it."""
    seat: int
    state: Any
    history: Any
    legal: list[int]
    made: int

    @property
    def tester(self) -> str:
        tester = self.table.seats[self.seat].tester
        return tester.name if tester else ""


def decisions_in(game: TurnGame, spec: Spec, table: LoggedTable, seats: Collection[int]) -> Iterator[Decision]:
    """It raises `SpecError` if today's rules do not give the game that was played."""
    referee, state, history = game.referee(spec), game.reset(spec, table.seed), new_history()
    history[0], terms = 0, game._terms(spec)
    for position, logged in enumerate(table.moves):
        try:
            game.check_not_over(spec, state, logged.move)
            number, seat = game.number_of(spec, state, logged.move), game.seat_to_move(spec, state)
        except IllegalMove:
            raise SpecError(f"its move {position + 1} is not legal now") from None
        if seat != logged.seat:
            raise SpecError(f"its move {position + 1} is another seat's now")
        if seat in seats:
            here = referee.numbered(spec, game.copy(state))
            if len(legal := list_legal(referee, spec, terms, here, [])) > 1:
                yield Decision(table, position, seat, here, history.copy(), legal, number)
        game.step(spec, state, logged.move)
        note_move(history, seat, number)
    if table.status == "ended" and table.rules != rules_fingerprint(game):
        now = plain(game.measure(spec, state)) if game.over(spec, state) else None
        if now is None or any(str(now.get(name, then)) != str(then) for name, then in table.metrics.items()):
            raise SpecError("it ends otherwise now")
