"""The moves that every seat has seen made, in the form that the network reads.

A move is taken for secret if it changed a hidden value, or if a hidden pile changed without growing shorter. That
hides some public moves, such as one that draws a card, and it tells no secret one.
"""

from typing import Any

from workbench.bots.rules import Terms
from workbench.compiler.primitives import mixed, new_wholes, words_of
from workbench.learning.network import REMEMBERED, SEAT_BITS

_MARKS = 1 + REMEMBERED
"""From here, the length and a hash of each run of hidden words."""


def new_history(terms: Terms) -> Any:
    return new_wholes(_MARKS + 2 * len(terms.secrets))


def begin_history(terms: Terms, s: Any, history: Any) -> None:
    history[0] = 0
    _has_hidden_change(terms, s, history)


def note_move(terms: Terms, s: Any, history: Any, seat: int, move: int) -> None:
    """`s` is the state after it."""
    told = 0 if _has_hidden_change(terms, s, history) else move + 1
    history[1 + int(history[0]) % REMEMBERED] = told << SEAT_BITS | seat
    history[0] += 1


def _has_hidden_change(terms: Terms, s: Any, history: Any) -> bool:
    words, mark, has_changed = words_of(s), _MARKS, False
    for start, stop, _, is_pile in terms.secrets:
        length, found = words[start - 1] if is_pile else stop - start, 0
        for place in range(length):
            found ^= mixed(words[start + place], place + 1)
        has_changed |= bool(length >= history[mark] and found != history[mark + 1])
        history[mark], history[mark + 1] = length, found
        mark += 2
    return has_changed
