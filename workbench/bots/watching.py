"""A move of the true game, which the seats watch. The same lines run as machine code and as Python."""

from typing import Any

from workbench.bots.rules import Terms, list_legal
from workbench.bots.secrecy import hashes_of, places_near
from workbench.compiler.kinds import CARD, KNOWERS
from workbench.compiler.primitives import duplicate, hidden_piles, overwrite
from workbench.state.knowledge import (
    DRAWS_BEFORE,
    MOVER,
    SHOWN,
    SHOWN_TO,
    draws,
    settle,
    start_watch,
    stop_watch,
    watch,
)

OPENING = -1


def watched(game: Any, spec: Any, s: Any, move: int, rng: Any) -> tuple[int, int]:
    """Make the move, or the opening. It gives the seats that were shown cards, and a hash of those."""
    start_watch(s, rng)
    watch()[MOVER], watch()[DRAWS_BEFORE] = 0 if move == OPENING else 1 << game.to_move(spec, s), draws()
    if move == OPENING:
        game.setup(spec, s, rng)
    else:
        game.apply(spec, s, move, rng)
    settle(s, lambda card: game.is_kept(spec, s, card))
    stop_watch()
    return watch()[SHOWN_TO], watch()[SHOWN]


def make_true_move(game: Any, spec: Any, terms: Terms, s: Any, move: int, rng: Any) -> None:
    """A seat forgets a card that another move, which would have looked the same to it, leaves elsewhere."""
    others = ~(1 << game.to_move(spec, s))
    if not s._knowers & others:
        watched(game, spec, s, move, rng)
        return
    before, first_luck, other, luck = duplicate(s), duplicate(rng), duplicate(s), duplicate(rng)
    shown_to, shown = watched(game, spec, s, move, rng)
    s._knowers = _knowers_in(s)
    legal = list_legal(game, spec, terms, before, [])
    for place in places_near(legal.index(move), len(legal)) if s._knowers & others else range(0):
        if legal[place] != move:
            overwrite(other, before)
            overwrite(luck, first_luck)
            unsure = (
                others & s._knowers & (-1 if watched(game, spec, other, legal[place], luck)[1] == shown else ~shown_to)
            )
            for seat in range(terms.players):
                if unsure >> seat & 1 and hashes_of(terms, s, seat)[0] == hashes_of(terms, other, seat)[0]:
                    _forget_differences(s, other, 1 << KNOWERS + seat)


def _knowers_in(s: Any) -> int:
    found = 0
    for pile, _, _ in hidden_piles(s):
        for word in pile:
            found |= word
    return found >> KNOWERS


def _forget_differences(s: Any, other: Any, bit: int) -> None:
    for (ours, _, _), (theirs, _, _) in zip(hidden_piles(s), hidden_piles(other), strict=True):
        for place in range(len(ours)):
            if (ours[place] ^ theirs[place]) & CARD:
                ours[place] &= ~bit
