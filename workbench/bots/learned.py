"""A trained policy as a bot that can be given to any tool."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self

from workbench.base.errors import SpecError, brief, check_count, unknown
from workbench.bots.search import MOST_PLAYOUTS
from workbench.game.bot import Bot
from workbench.game.interface import game_of
from workbench.learning.policy import Policy

_PLAYS = "Plays as it learnt to, from what its seat can see"


@dataclass(frozen=True, eq=False)
class Learned:
    """A bot's `choose`. `rules` is the fingerprint of those that it learnt. With `playouts` it guides a search."""

    policy: Policy
    game: str
    rules: str
    playouts: int = 0

    @property
    def __name__(self) -> str:
        return f"trained:{self.playouts}" if self.playouts else "trained"

    @property
    def bot(self) -> Bot:
        return Bot(about_trained(self.playouts), self)

    def searching(self, playouts: int) -> Self:
        return replace(self, playouts=check_count("playouts", playouts, 0, MOST_PLAYOUTS))

    def without(self, moves: Iterable[str]) -> Self:
        """It makes one of these only when nothing else is legal."""
        for move in (banned := tuple(moves)):
            if move not in self.policy.encoding.moves:
                raise SpecError(unknown("move", move, self.policy.encoding.moves))
        return replace(self, policy=replace(self.policy, banned=banned))

    @lru_cache(maxsize=32)  # noqa: B019
    def for_moves(self, moves: tuple[str, ...]) -> Self:
        """A flow's moves depend on its spec, and what was learnt of each goes with its name."""
        had = self.policy.encoding
        return (
            self
            if had.moves == moves
            else replace(self, policy=self.policy.carried_to(had.for_game(had.players, moves)))
        )

    def check_fits(self, game: str, rules: str, players: int, moves: Iterable[str]) -> None:
        had, again = self.policy.encoding, "Train it again, with wb.train(spec, start=bot) to go on from where it is"
        if game != self.game:
            raise SpecError(f"bot: it was trained on the game {self.game!r}, and cannot play {game!r}")
        if rules != self.rules:
            raise SpecError(f"bot: it was trained on other rules of {game} ({self.rules}, and now {rules}). {again}")
        if players != had.players:
            raise SpecError(f"bot: it was trained with {had.players} seats, and this spec has {players}. {again}")
        if (moves := tuple(moves)) != had.moves:
            odd = sorted(set(moves) ^ set(had.moves))
            how = f"only one of them has {brief(odd[0])}" if odd else "their order differs"
            raise SpecError(f"bot: it was trained on a spec with other moves than this one: {how}. {again}")

    def __call__(self, spec: Any, s: Any, *question_and_rng: Any) -> Any:
        """For a function of the designer's that asks it for a move, with the arguments that the function has."""
        return game_of(spec)._move_by(self, spec, s, question_and_rng[-1])  # type: ignore[attr-defined]


def about_trained(playouts: int) -> str:
    return f"{_PLAYS}, and checks its moves in {playouts:,} imagined games" if playouts else _PLAYS
