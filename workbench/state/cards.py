"""The methods of a pile of cards, and of counts. The same lines run as machine code and as Python.

Such a pile holds a table's rows, or numbers that seats keep track of. `self` is the pile, and `raw_of` gives its words.
"""

from operator import index as whole
from typing import Any

from workbench.compiler.kinds import CARD, KNOWERS
from workbench.compiler.primitives import holds_cards, mixed, native
from workbench.state.knowledge import (
    EVERYONE,
    IS_STIRRED,
    SHOWN,
    UNWATCHED,
    forget,
    is_watching,
    note_emptied,
    note_put,
    note_sight,
    note_taken,
    place_of,
    sight_at,
    tell,
    watch,
)

NO_CARD = -1


@native("raw_of")
def raw_of(pile: Any) -> list[int]:
    return pile._raw  # type: ignore[no-any-return]


@native("cards_of")
def cards_of(pile: Any) -> Any:
    return pile._cards


@native("word_of")
def word_of(pile: Any, card: Any) -> int:
    """A row may be given by its id. What the pile could never hold is NO_CARD."""
    return pile._cards.word_of(card, pile._name)  # type: ignore[no-any-return]


@native("card_of")
def card_of(pile: Any, word: int) -> Any:
    return pile._card_of(word)


def _admitted(pile: Any, card: Any) -> int:
    if (word := word_of(pile, card)) == NO_CARD:
        raise pile._cards.misfit(card, pile._name)
    return word


def _put(pile: Any, place: int, is_placed_secretly: bool) -> None:
    if (at := place_of(pile)) != UNWATCHED:
        word = raw_of(pile)[place]
        note_put(at, place, cards_of(pile).first + word, word, is_placed_secretly)


def _taken(pile: Any, word: int, is_chosen: bool) -> None:
    if (at := place_of(pile)) != UNWATCHED:
        note_taken(at, cards_of(pile).first + (word & CARD), word, is_chosen)


def lay_open(first: int, word: int) -> None:
    """A row has been put in a field that all can see."""
    if is_watching():
        note_put(UNWATCHED, 0, first + word, word, False)


class PileMethods:
    def append(self: Any, card: Any, /) -> None:
        words = raw_of(self)
        words.append(_admitted(self, card))
        _put(self, len(words) - 1, False)

    def insert(self: Any, index: Any, card: Any, /) -> None:
        words = raw_of(self)
        place = max(0, min(len(words), whole(index) + (len(words) if index < 0 else 0)))
        words.insert(place, _admitted(self, card))
        _put(self, place, True)

    def extend(self: Any, cards: Any, /) -> None:
        if holds_cards(cards) and cards_of(cards).of == cards_of(self).of:
            _extend_by_pile(self, cards)
        else:
            for card in cards:
                self.append(card)

    def pop(self: Any, index: Any = None, /) -> Any:
        word = raw_of(self).pop(-1 if index is None else index)
        # Nobody else can tell which place of a hand a card was picked from.
        _taken(self, word, index is not None and (at := place_of(self)) != UNWATCHED and sight_at(at) != 0)
        return card_of(self, word)

    def remove(self: Any, card: Any, /) -> None:
        _taken(self, raw_of(self).pop(self.index(card)), True)

    def clear(self: Any) -> None:
        if (at := place_of(self)) != UNWATCHED:
            note_emptied(at)
        raw_of(self).clear()

    def _replace(self: Any, cards: Any) -> None:
        given = list(cards)
        self.clear()
        self.extend(given)

    def reverse(self: Any) -> None:
        raw_of(self).reverse()

    def sort(self: Any, *, key: Any = None, reverse: bool = False) -> None:
        words = raw_of(self)
        ranks = [card if key is None else key(card) for card in self]
        words[:] = [words[place] for place in sorted(range(len(words)), key=lambda at: ranks[at], reverse=reverse)]

    def show(self: Any, to: Any = None, top: Any = None) -> None:
        """That seat, or with no `to` every seat, now knows these cards. `top=2` shows only the last two."""
        words, seats = raw_of(self), cards_of(self).seats
        if to is not None and not 0 <= to < seats:
            raise ValueError(f"a pile is shown to seat {to}, and the seats are 0 to {seats - 1}")
        told = EVERYONE if to is None else 1 << to
        if (at := place_of(self)) != UNWATCHED:
            note_sight(at, told)
            told &= ~sight_at(at)
        for place in range(0 if top is None else max(0, len(words) - top), len(words)):
            tell(words, place, told)
            if at != UNWATCHED:
                watch()[SHOWN] = mixed(watch()[SHOWN], words[place] & CARD)

    def _set(self: Any, index: Any, card: Any) -> None:
        words = raw_of(self)
        old, words[index] = words[index], _admitted(self, card)
        _put(self, whole(index) % len(words), False)
        _taken(self, old, False)

    def _shuffle(self: Any, rng: Any) -> None:
        rng.shuffle(words := raw_of(self))
        if len(words) > 1:
            forget(words, EVERYONE)
            if (at := place_of(self)) != UNWATCHED and sight_at(at):
                watch()[IS_STIRRED] = True  # the rules mean it face down, wherever it goes next

    # These change nothing.

    def __contains__(self: Any, card: Any, /) -> bool:
        wanted = word_of(self, card)
        for word in raw_of(self):
            if word & CARD == wanted:
                return True
        return False

    def count(self: Any, card: Any, /) -> int:
        wanted, found = word_of(self, card), 0
        for word in raw_of(self):
            found += word & CARD == wanted
        return found

    def index(self: Any, card: Any, /) -> int:
        words, wanted = raw_of(self), word_of(self, card)
        for place in range(len(words)):
            if words[place] & CARD == wanted:
                return place
        raise ValueError(f"{self._name} does not hold {getattr(card, 'id', card)!r}")

    def copy(self: Any) -> Any:
        return list(self)


def _extend_by_pile(pile: Any, source: Any) -> None:
    words, taken, into, out_of = raw_of(pile), raw_of(source), place_of(pile), place_of(source)
    is_followed = into != UNWATCHED and out_of != UNWATCHED and not watch()[IS_STIRRED]
    may_learn = EVERYONE & ~sight_at(into) if is_followed else 0
    for place in range(len(taken)):
        words.append(taken[place] & CARD)
        if may_learn:
            tell(words, len(words) - 1, (taken[place] >> KNOWERS | sight_at(out_of)) & may_learn)


class CountsMethods:
    def _get(self: Any, card: Any) -> int:
        return raw_of(self)[_admitted(self, card)]

    def _set(self: Any, card: Any, count: Any) -> None:
        counts, word = raw_of(self), _admitted(self, card)
        before, counts[word] = counts[word], count
        if (at := place_of(self)) != UNWATCHED and sight_at(at) == EVERYONE:
            if counts[word] == before - 1:
                note_taken(at, cards_of(self).first + word, word, False)
            elif counts[word] > before:
                lay_open(cards_of(self).first, word)
