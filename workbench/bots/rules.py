"""What a bot needs of a game, and the steps that all bots share."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple, Protocol

from workbench.compiler.primitives import merges_calls


class Rules(Protocol):
    """`turns.referee.Referee` gives this for a `kit.TurnGame`."""

    @property
    def horizon(self) -> int:
        """How many moves a playout makes before it settles for `standing`."""

    @property
    def hides(self) -> bool:
        """Whether `imagine` does anything."""

    @property
    def keeps_secrets(self) -> bool:
        """Whether there may be several seats, and fields that some cannot see."""

    @property
    def has_goal(self) -> bool:
        """Whether `beat_game` can be used."""

    @property
    def lists(self) -> bool:
        """Whether `listed` can be used. Another engine's game has its legal moves ready, out of thousands."""

    @property
    def asks(self) -> bool:
        """Whether it is a flow, whose state is more than its words."""

    def listed(self, s: Any) -> Iterable[int]: ...

    def any_listed(self, s: Any, rng: Any) -> int: ...

    def chosen(self, spec: Any, s: Any, seen: Any, choose: Any, rng: Any) -> Any:
        """The move that a designer's bot makes in `s`, when it is given `seen`."""

    def to_move(self, spec: Any, s: Any) -> int: ...

    def legal(self, spec: Any, s: Any, move: int) -> bool: ...

    def apply(self, spec: Any, s: Any, move: int, rng: Any) -> None: ...

    def over(self, spec: Any, s: Any) -> bool: ...

    def beat_game(self, spec: Any, s: Any) -> bool: ...

    def standing(self, spec: Any, s: Any, player: int) -> float:
        """The score at the end, and before that the best guess at it."""

    def imagine(self, spec: Any, s: Any, player: int, rng: Any) -> None: ...

    def seen(self, spec: Any, s: Any, player: int, rng: Any) -> Any:
        """The words that a network reads for that seat. It passes over those that are declared hidden."""


class Terms(NamedTuple):
    """What the spec makes of its game. The defaults are those of one player, who plays for a high score."""

    players: int
    moves: int
    sides: int = 1
    side_of: tuple[int, ...] = (0,)
    """By seat."""
    plays_to_win: bool = False
    for_score: bool = False
    """The game says so. A lone player with no goal plays for neither, and still wants a high score."""
    secrets: tuple[tuple[int, int, int, bool], ...] = ()
    """As `state.model.hidden_words` gives them."""
    shown: int = 0
    """How many of a state's words a seat could see. The kit's own notes follow."""


class Brief(NamedTuple):
    """What a bot is given besides the position. Every bot is called as (game, spec, terms, s, rng, brief)."""

    budget: int
    """Its playouts."""
    report: Any
    """Unless it is empty, a search writes each move's playouts here, and then each move's mean result."""
    history: Any
    networks: Any
    """By seat, if any bot of the lineup is trained."""


NO_MOVE = "no move is legal, and the game is not over. Add a move such as a pass, or end the game"


def seat_to_move(game: Rules, spec: Any, terms: Terms, s: Any) -> int:
    seat = game.to_move(spec, s)
    if not 0 <= seat < terms.players:
        raise ValueError(f"`to_move` gives {seat}, and the seats are 0 to {terms.players - 1}")
    return seat


def side_standing(game: Rules, spec: Any, terms: Terms, s: Any, side: int) -> float:
    """A team's is its best seat's."""
    if terms.sides == terms.players:
        return game.standing(spec, s, side)
    best = -math.inf
    for seat in range(terms.players):
        if terms.side_of[seat] == side and not (standing := game.standing(spec, s, seat)) <= best:
            best = standing
    return best


def fate(game: Rules, spec: Any, terms: Terms, s: Any) -> int:
    """For one side against the game: 1 if it has won, -1 if it has lost, and otherwise 0."""
    if game.has_goal and terms.sides == 1 and game.over(spec, s):
        return 1 if game.beat_game(spec, s) else -1
    return 0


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


class RandomWalk(NamedTuple):
    """The moves in a random order, and each step by which a walk round that order meets them all."""

    order: list[int]
    strides: list[int]


def new_walk(game: Rules, terms: Terms, rng: Any) -> RandomWalk:
    order = list(range(0 if game.lists else terms.moves))
    rng.shuffle(order)
    return RandomWalk(order, [stride for stride in range(1, len(order) + 1) if math.gcd(stride, len(order)) == 1])


@merges_calls
def drawn_legal(game: Rules, spec: Any, terms: Terms, s: Any, rng: Any, walk: RandomWalk) -> int:
    """The first legal move on a random walk. It is quicker than `any_legal`, but the chances are only nearly equal."""
    if game.lists:
        return any_legal(game, spec, terms, s, rng)
    order = walk.order
    place: int = rng.below(len(order))
    if game.legal(spec, s, order[place]):
        return order[place]
    stride: int = rng.choice(walk.strides)
    for _ in range(len(order)):
        place += stride
        place = place - len(order) if place >= len(order) else place
        if game.legal(spec, s, order[place]):
            return order[place]
    raise ValueError(NO_MOVE)


def any_legal(game: Rules, spec: Any, terms: Terms, s: Any, rng: Any) -> int:
    """Each legal move is as likely. Guessing finds one sooner than listing them all."""
    if game.lists:
        return game.any_listed(s, rng)
    for _ in range(terms.moves):
        move: int = rng.below(terms.moves)
        if game.legal(spec, s, move):
            return move
    options = list_legal(game, spec, terms, s, [])
    return options[rng.below(len(options))]  # type: ignore[no-any-return]
