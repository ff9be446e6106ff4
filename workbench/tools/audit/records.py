"""What an audit keeps of the games that it plays."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from workbench.spec.model import Spec
from workbench.tools.audit.opinions import with_opinions

Array = NDArray[Any]


@dataclass(frozen=True)
class Games:
    """A row a game. Those of slices are joined end to end."""

    seeds: Array
    length: Array
    ended: Array
    scores: Array
    beaten: Array

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def __len__(self) -> int:
        return len(self.seeds)

    def head(self, count: int) -> "Games":
        return Games(*(getattr(self, field.name)[:count] for field in fields(Games)))


@dataclass(frozen=True)
class Survey(Games):
    ever_legal: Array
    """The indexes of the moves that were legal at some time, with repeats."""


@dataclass(frozen=True)
class Log(Games):
    """Also a row a turn, and a row an option: a move that was legal on a turn."""

    seat: Array
    move: Array
    option_count: Array
    standings: Array
    option: Array
    weight: Array
    """The option's playouts in the search, or its chance in a trained network."""
    value: Array
    """What the bot expects of the option: the mover's share of the win, or its score if it does not play to win."""

    @cached_property
    def first_turn(self) -> Array:
        """Of each game."""
        return np.asarray(np.cumsum(self.length) - self.length)

    @cached_property
    def game_of_turn(self) -> Array:
        return np.repeat(np.arange(len(self)), self.length)

    @cached_property
    def first_option(self) -> Array:
        """Of each turn."""
        return np.asarray(np.cumsum(self.option_count) - self.option_count)

    @cached_property
    def turn_of_option(self) -> Array:
        return np.repeat(np.arange(len(self.move)), self.option_count)

    @cached_property
    def is_made(self) -> Array:
        return self.option == self.move[self.turn_of_option]  # type: ignore[no-any-return]

    def by_turn(self, combine: np.ufunc, of_options: Array) -> Array:
        return combine.reduceat(of_options, self.first_option)

    def by_game(self, of_turns: Array) -> Array:
        return np.bincount(self.game_of_turn, of_turns, len(self))


def games_of(cut_at: int, game: Any, spec: Spec, bot: str, seeds: Array) -> Games:
    return Games(*_ends(seeds, game.as_turn_game().runs_of(spec, bot).play(seeds, cut_at=cut_at)))


def survey_of(cut_at: int, game: Any, spec: Spec, bot: str, seeds: Array) -> Survey:
    played = game.as_turn_game().runs_of(spec, bot).play(seeds, choices=True, cut_at=cut_at)
    return Survey(*_ends(seeds, played), np.flatnonzero(played.legal.any(axis=0)))


def log_of(cut_at: int, game: Any, spec: Spec, bot: str, seeds: Array) -> Log:
    played = with_opinions(game.as_turn_game(), spec, bot).play(seeds, choices=True, cut_at=cut_at)
    legal, is_turn = played.legal, played.moves >= 0
    turns = played.seats[is_turn], played.moves[is_turn], legal.sum(axis=1)[is_turn], played.standings[is_turn]
    searched = (each[legal].astype(np.float32) for each in played.searched)
    return Log(*_ends(seeds, played), *turns, np.nonzero(legal)[1].astype(np.int32), *searched)


def _ends(seeds: Array, played: Any) -> tuple[Array, Array, Array, Array, Array]:
    return seeds, played.length, played.ended, played.scores, played.beaten
