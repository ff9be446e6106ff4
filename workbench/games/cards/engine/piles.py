"""Moving cards within and between piles, in few instructions. A pile is an array with a byte for each card."""

import numpy as np
from numpy.typing import NDArray

from workbench.games.cards.spec import MAX_HAND
from workbench.kit import inlined

Pile = NDArray[np.uint8]


@inlined
def at(index: int) -> np.uint64:
    """Unsigned, so that numba leaves out its check for a negative index."""
    return np.uint64(index)


@inlined
def copy(source: Pile, into: Pile) -> None:
    """The whole array, eight cards at a time."""
    words, copied = source.view(np.uint64), into.view(np.uint64)
    for index in range(len(words)):
        copied[index] = words[index]


@inlined
def swap(pile: Pile, one: int, other: int) -> None:
    pile[at(one)], pile[at(other)] = pile[at(other)], pile[at(one)]


@inlined
def move(count: int, source: Pile, start: int, into: Pile, place: int) -> None:
    """Copy at most a hand of cards, from `source[start:]` to `into[place:]`."""
    for index in range(MAX_HAND):  # a fixed length, so that the loop is unrolled
        if index == count:
            break
        into[at(place + index)] = source[at(start + index)]
