"""A play in which the designer has one seat, and bots have the others."""

from dataclasses import replace
from typing import Any

from workbench.base.errors import IllegalMove, SpecError, check_count
from workbench.draw.default_board.scene import Viewer
from workbench.game.bot import WantedBot, lineup, name_of, seats_of
from workbench.game.interface import Event, Move, game_of
from workbench.spec.model import Spec
from workbench.turns.game import TurnGame
from workbench.widgets.board.notebook_play import ShownPlay
from workbench.widgets.training import train_if_named

_MOST_TOLD = 12


def opponents_named(spec: Spec, against: WantedBot) -> list[str]:
    """One bot for all the other seats, or one for each."""
    game = game_of(spec).as_turn_game()
    if game is None or (players := game.players(spec)) == 1:
        raise SpecError(f"against: {spec.id} has one seat, so there is nobody to play against")
    if isinstance(against, list | tuple):
        raise SpecError('against: a lineup is written "mcts vs random", or wb.lineup(mine, "random")')
    opponents = [game.check_bot(spec, bot) for bot in seats_of(name_of(against, game.bots))]
    if len(opponents) not in (1, players - 1):
        others = "1 other seat" if players == 2 else f"{players - 1} other seats"
        raise SpecError(f"against: names {len(opponents)} bots, and {spec.id} has {others}")
    return opponents


class AgainstBots(ShownPlay):
    """After every change the bots move at once, so it always rests on the designer's turn, or at the end."""

    game: TurnGame

    def __init__(self, spec: Spec, seed: int | None, against: WantedBot, seat: int) -> None:
        self._opponents = opponents_named(spec, against)
        self._seat = check_count("seat", seat, 0, game_of(spec).sides_for(spec).seats - 1)
        train_if_named(spec, lineup(*self._opponents))  # now, while the cell runs, and not at the first click
        self._cut_short: tuple[list[Move], int] | None = None
        super().__init__(spec, seed)

    @property
    def viewer(self) -> Viewer:
        """An edit may change the number of seats. The bots then fill them in turn."""
        seats = range(self.game.players(self.spec))
        own = min(self._seat, seats[-1])
        others = [seat for seat in seats if seat != own]
        return Viewer(own, {seat: self._opponents[n % len(self._opponents)] for n, seat in enumerate(others)})

    @property
    def bot(self) -> str:
        """The opponent. Where there are several, a lineup that has the first of them in the designer's seat too."""
        bots = list((viewer := self.viewer).bots.values()) or self._opponents
        return bots[0] if len(set(bots)) == 1 else lineup(*bots[: viewer.seat], bots[0], *bots[viewer.seat :])

    def choose_bot(self, bot: WantedBot) -> None:
        """Start again on the same seed, against this bot."""
        seats, own = seats_of(self.game.check_bot(self.spec, bot)), self.viewer.seat
        opponents = seats[:own] + seats[own + 1 :] if len(seats) > 1 else seats
        train_if_named(self.spec, lineup(*opponents))
        self._opponents = opponents
        self.restart()

    @property
    def story(self) -> str:
        """The designer's last move, and the answers to it."""
        made = range(self._last_decision() or 0, self.position)
        told = [self._told(position + 1) for position in made[-_MOST_TOLD:]]
        return ("… " if len(made) > _MOST_TOLD else "") + "; ".join(filter(None, told))

    def act(self, move: Move) -> list[Event]:
        """Make a move, and return its events. The bots then answer."""
        self._answer()  # a bot that failed has yet to move
        made = self.position
        super().act(move)
        return [dict(event) for event in self._events[made + 1]]

    def use(self, spec: Spec) -> int:
        if self._taken_back and self._cut_short:  # try the whole game again, as it was before a bot had to differ
            self._line, wanted = list(self._cut_short[0]), self._cut_short[1]
            self._taken_back = replace(self._taken_back, count=wanted - self.position)
        self._cut_short = None
        super().use(spec)
        return self._taken_back.count if self._taken_back else 0

    def _last_decision(self) -> int | None:
        own, earlier = self.viewer.seat, reversed(range(self.position))
        return next((at for at in earlier if self.game.seat_to_move(self.spec, self._states[at]) == own), None)

    def _bot_moves(self, bot: str | None) -> Any:
        """The bot takes the designer's seat, and the opponents keep theirs."""
        viewer, named = self.viewer, seats_of(self.game.check_bot(self.spec, bot))
        own = named[viewer.seat if len(named) > 1 else 0]
        return super()._bot_moves(lineup(*(viewer.bots.get(seat, own) for seat in range(len(viewer.bots) + 1))))

    def _notify(self) -> None:
        try:
            self._answer()
        finally:
            super()._notify()

    def _answer(self) -> None:
        game, spec, bots = self.game, self.spec, self.viewer.bots
        while not game.over(spec, self.state) and (seat := game.seat_to_move(spec, self.state)) in bots:
            upcoming = self._line[self.position : self.position + 1]
            if not (upcoming and self._can_make(upcoming[0])):
                if self._taken_back and not self._cut_short:
                    self._cut_short = list(self._line), self.position + self._taken_back.count
                    # The rules' own reason would list the bot's legal moves, and so its hand.
                    self._taken_back = replace(self._taken_back, reason=f"seat {seat} cannot make the same move")
                train_if_named(spec, bots[seat])
                move = next(game.bot_moves(spec, game.copy(self.state), bots[seat], self.seed))
                self._branch(self.position, [move])
            self._apply(self._line[self.position])

    def _can_make(self, move: Move) -> bool:
        try:
            self.game.step(self.spec, self.game.copy(self.state), move)
        except IllegalMove:
            return False
        return True
