"""What a bot needs of a game, and the steps that all bots share."""

import math
from typing import Any, NamedTuple, Protocol

from workbench.compiler.primitives import merges_calls


class Rules(Protocol):
    """`turns.referee.Referee` gives this for a `kit.TurnGame`, and Ashdeck has its own."""

    @property
    def horizon(self) -> int:
        """How many moves a playout makes before it settles for `standing`."""

    @property
    def hides(self) -> bool:
        """Whether `imagine` does anything."""

    @property
    def lists(self) -> bool:
        """Whether `listed` can be used. Another engine's game has its legal moves ready, out of thousands."""

    def listed(self, s: Any) -> list[int]: ...

    def to_move(self, spec: Any, s: Any) -> int: ...

    def legal(self, spec: Any, s: Any, move: int) -> bool: ...

    def apply(self, spec: Any, s: Any, move: int, rng: Any) -> None: ...

    def over(self, spec: Any, s: Any) -> bool: ...

    def standing(self, spec: Any, s: Any, player: int) -> float:
        """The score at the end, and before that the best guess at it."""

    def imagine(self, spec: Any, s: Any, player: int, rng: Any) -> None: ...


class Terms(NamedTuple):
    """How many seats and moves this spec's game has."""

    players: int
    moves: int


NO_MOVE = "no move is legal, and the game is not over. Add a move such as a pass, or end the game"


def seat_to_move(game: Rules, spec: Any, terms: Terms, s: Any) -> int:
    seat = game.to_move(spec, s)
    if not 0 <= seat < terms.players:
        raise ValueError(f"`to_move` gives {seat}, and the seats are 0 to {terms.players - 1}")
    return seat


def list_legal(game: Rules, spec: Any, terms: Terms, s: Any, into: list[int]) -> list[int]:
    into.clear()
    if game.lists:
        into.extend(game.listed(s))
    else:
        move = -1
        while (move := _next_legal(game, spec, s, move + 1, terms.moves)) < terms.moves:
            into.append(move)
    if not into:
        raise ValueError(NO_MOVE)
    return into


@merges_calls
def _next_legal(game: Rules, spec: Any, s: Any, move: int, stop: int) -> int:
    """This loop writes nothing, so LLVM can move out of it what `legal` reads of the state."""
    while move < stop and not game.legal(spec, s, move):
        move += 1
    return move


class Lottery(NamedTuple):
    """The moves in a random order, and each step by which a walk round that order meets them all."""

    order: list[int]
    strides: list[int]


def new_lottery(game: Rules, terms: Terms, rng: Any) -> Lottery:
    order = list(range(0 if game.lists else terms.moves))
    rng.shuffle(order)
    return Lottery(order, [stride for stride in range(1, len(order) + 1) if math.gcd(stride, len(order)) == 1])


@merges_calls
def drawn_legal(game: Rules, spec: Any, terms: Terms, s: Any, rng: Any, lottery: Lottery) -> int:
    """The first legal move on a random walk. It is quicker than `any_legal`, but the chances are only nearly equal."""
    if game.lists:
        return any_legal(game, spec, terms, s, rng)
    order = lottery.order
    place: int = rng.below(len(order))
    if game.legal(spec, s, order[place]):
        return order[place]
    stride: int = rng.choice(lottery.strides)
    for _ in range(len(order)):
        place += stride
        place = place - len(order) if place >= len(order) else place
        if game.legal(spec, s, order[place]):
            return order[place]
    raise ValueError(NO_MOVE)


def any_legal(game: Rules, spec: Any, terms: Terms, s: Any, rng: Any) -> int:
    """Each legal move is as likely. Guessing finds one sooner than listing them all."""
    for _ in range(0 if game.lists else terms.moves):
        move: int = rng.below(terms.moves)
        if game.legal(spec, s, move):
            return move
    options = list_legal(game, spec, terms, s, [])
    return options[rng.below(len(options))]  # type: ignore[no-any-return]
