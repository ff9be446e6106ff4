"""The latest moves, in the form that the network reads, and the test of which moves it may be told.

Whether a move is told depends only on which move it is. To decide by what it changed would itself give secrets away.
"""

from typing import Any

from workbench.bots.rules import Rules, Terms
from workbench.bots.secrecy import ONLOOKER, hashes_of, places_near
from workbench.compiler.primitives import duplicate, new_wholes, overwrite
from workbench.learning.network import REMEMBERED, SEAT_BITS


def new_history() -> Any:
    return new_wholes(1 + REMEMBERED)


def note_move(history: Any, seat: int, move: int) -> None:
    history[1 + int(history[0]) % REMEMBERED] = move << SEAT_BITS | seat
    history[0] += 1


def is_secret_choice(game: Rules, spec: Any, terms: Terms, s: Any, rng: Any, legal: list[int], move: int) -> bool:
    """Whether another move would look the same to an onlooker, and differ in what is hidden."""
    after, luck = duplicate(s), duplicate(rng)
    game.apply(spec, after, move, luck)
    seen, _, hidden = hashes_of(terms, after, ONLOOKER)
    for place in places_near(legal.index(move), len(legal)):
        overwrite(after, s)
        overwrite(luck, rng)
        game.apply(spec, after, legal[place], luck)
        other_seen, _, other_hidden = hashes_of(terms, after, ONLOOKER)
        if other_seen == seen and other_hidden != hidden:
            return True
    return False
