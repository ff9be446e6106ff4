"""What a bot needs of a game, and the steps that all bots share."""

from typing import Any, NamedTuple, Protocol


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
        for move in range(terms.moves):
            if game.legal(spec, s, move):
                into.append(move)
    if not into:
        raise ValueError(NO_MOVE)
    return into


def first_legal(game: Rules, spec: Any, s: Any, rng: Any, order: list[int]) -> int:
    """The first legal move, as `order` is shuffled. With few legal moves it takes half the tries of `any_legal`."""
    for left in range(len(order), 0, -1):
        picked = rng.below(left)
        move: int = order[picked]
        if game.legal(spec, s, move):
            return move
        order[picked], order[left - 1] = order[left - 1], move
    raise ValueError(NO_MOVE)


def any_legal(game: Rules, spec: Any, terms: Terms, s: Any, rng: Any) -> int:
    """Each legal move is as likely. Guessing finds one sooner than listing them all."""
    for _ in range(0 if game.lists else terms.moves):
        move: int = rng.below(terms.moves)
        if game.legal(spec, s, move):
            return move
    options = list_legal(game, spec, terms, s, [])
    return options[rng.below(len(options))]  # type: ignore[no-any-return]
