"""Who knows which hidden card. The same lines run as machine code and as Python.

A card in a pile is one word: the card, and above it a bit for each seat that knows it is there. While a move is
watched, a card that leaves one place and turns up in another is followed. In any doubt the seats forget.
"""

import threading
from collections.abc import Callable
from typing import Any

from workbench.compiler.kinds import CARD, KNOWERS
from workbench.compiler.primitives import mixed, native

EVERYONE = 255
UNWATCHED = -1
MOST_ASIDE = 8  # chosen

TAKEN, MOVER, DRAWS_BEFORE, IS_STIRRED, TOLD, SIGHTS, SHOWN, SHOWN_TO, ANSWERED = range(9)
OWED, EMPTIED, OWED_PILE, OWED_PLACE, OWED_WORD, EMPTIED_AT_DRAW, FIRST_TAKEN = range(9, 16)
"""The words of a watch. A card is owed if it was put somewhere before it was taken from anywhere."""
_CARD, _WORD, _SOURCE, _KNOWERS, _DRAWS, _IS_CHOSEN, _TAKEN_WORDS = range(7)
_MOST_TAKEN = 8  # chosen
_FIRST_EMPTIED = FIRST_TAKEN + _MOST_TAKEN * _TAKEN_WORDS
WATCH_WORDS = _FIRST_EMPTIED + 2 * _MOST_TAKEN


class _Watching(threading.local):
    words: list[int]
    rng: Any
    piles: dict[int, Any] = {}  # noqa: RUF012


_watching = _Watching()


@native("start_watch")
def start_watch(s: Any, rng: Any) -> None:
    _watching.words, _watching.rng, _watching.piles = [0] * WATCH_WORDS, rng, s._holders()


@native("stop_watch")
def stop_watch() -> None:
    _watching.piles = {}


@native("watch")
def watch() -> list[int]:
    return _watching.words


@native("is_watching")
def is_watching() -> bool:
    return bool(_watching.piles)


@native("watched_rng")
def _rng() -> Any:
    return _watching.rng


@native("place_of")
def place_of(holder: Any) -> int:
    """The offset of a pile or of counts in the state that is watched, or UNWATCHED."""
    offset: int = holder._offset
    return offset if _watching.piles.get(offset) is holder else UNWATCHED


@native("sight_at")
def sight_at(place: int) -> int:
    """A bit for each seat that always sees it."""
    return _watching.piles[place]._sight  # type: ignore[no-any-return]


@native("aside_of")
def _aside_of(place: int) -> int:
    """For a deck of rows, the pile that keeps what is drawn from it and put nowhere. Otherwise UNWATCHED."""
    return _watching.piles[place]._aside  # type: ignore[no-any-return]


@native("words_at")
def _words_at(place: int) -> list[int]:
    return _watching.piles[place]._raw  # type: ignore[no-any-return]


def draws() -> int:
    rng = _rng()
    total: int = rng.drawn
    for number in range(rng.opened):
        total += rng.streams[number].drawn
    return total


def forget(words: list[int], seats: int) -> None:
    for place in range(len(words)):
        words[place] &= ~(seats << KNOWERS)


def tell(words: list[int], place: int, seats: int) -> None:
    words[place] |= seats << KNOWERS
    if is_watching():
        watch()[TOLD] |= seats


def note_sight(source: int, seats: int) -> None:
    """Everyone sees who looks at what."""
    watch()[SIGHTS] = mixed(watch()[SIGHTS], source << 8 | seats)
    watch()[SHOWN_TO] |= seats


def note_taken(source: int, card: int, word: int, is_chosen: bool) -> None:
    """A chosen card was not picked by its place, so those who cannot see its pile do not know which it is."""
    seen, sight, knew = watch(), sight_at(source), word >> KNOWERS
    is_chosen = is_chosen and sight != EVERYONE and len(_words_at(source)) > 0
    if is_chosen:
        _forget_a_copy(_words_at(source), word)
        knew &= seen[MOVER] if draws() == seen[DRAWS_BEFORE] else 0
    if seen[OWED] == card + 1:
        seen[OWED] = 0
        _arrive(seen[OWED_PILE], seen[OWED_PLACE], word, sight | knew, source if is_chosen else UNWATCHED)
    elif seen[TAKEN] < _MOST_TAKEN:
        knowers = sight | knew
        for at in range(FIRST_TAKEN, _end(seen), _TAKEN_WORDS):
            if seen[at + _SOURCE] == source:  # the mover may choose which of the two goes where
                seen[at + _KNOWERS] &= seen[MOVER]
                knowers &= seen[MOVER]
        at = _end(seen)
        seen[at + _CARD], seen[at + _SOURCE], seen[at + _KNOWERS] = card, source, knowers
        seen[at + _WORD], seen[at + _DRAWS], seen[at + _IS_CHOSEN] = word, draws(), is_chosen
        seen[TAKEN] += 1
    elif is_chosen:
        forget(_words_at(source), EVERYONE)


def _end(seen: list[int]) -> int:
    return FIRST_TAKEN + seen[TAKEN] * _TAKEN_WORDS


def _forget_a_copy(words: list[int], taken: int) -> None:
    """A seat that knew of one such card must take it that this was the one."""
    lacking = ~taken & (EVERYONE << KNOWERS)
    for place in range(len(words)):
        if (words[place] ^ taken) & CARD == 0:
            words[place], lacking = words[place] & ~lacking, lacking & ~words[place]


def note_put(pile: int, place: int, card: int, word: int, is_placed_secretly: bool) -> None:
    """`pile` is UNWATCHED for a card that is laid in the open, as in a field of one row."""
    seen = watch()
    for at in range(_end(seen) - _TAKEN_WORDS, FIRST_TAKEN - 1, -_TAKEN_WORDS):
        if seen[at + _CARD] == card:
            knowers = seen[at + _KNOWERS] if seen[at + _DRAWS] == draws() and not seen[IS_STIRRED] else 0
            source = seen[at + _SOURCE] if seen[at + _IS_CHOSEN] else UNWATCHED
            _arrive(pile, place, word, knowers & seen[MOVER] if is_placed_secretly else knowers, source)
            seen[TAKEN] -= 1
            for each in range(at, _end(seen)):
                seen[each] = seen[each + _TAKEN_WORDS]
            return
    seen[OWED], seen[OWED_PILE], seen[OWED_PLACE] = card + 1, pile, -1 if is_placed_secretly else place
    seen[OWED_WORD] = word
    if pile != UNWATCHED and (aside := _aside_of(pile)) != UNWATCHED and len(_words_at(pile)) == 1:
        _words_at(aside).clear()  # the deck is being made anew


def _arrive(pile: int, place: int, word: int, knowers: int, chosen_from: int) -> None:
    sight = EVERYONE if pile == UNWATCHED else sight_at(pile)
    if sight == EVERYONE:
        return
    if knowers & ~sight and 0 <= place < len(words := _words_at(pile)) and (words[place] ^ word) & CARD == 0:
        tell(words, place, knowers & ~sight)
    if chosen_from != UNWATCHED:
        forget(_words_at(chosen_from), EVERYONE & ~(knowers | sight))


def note_emptied(pile: int) -> None:
    """Its cards may turn up together in another pile that is emptied, as when hands are passed."""
    seen = watch()
    if sight_at(pile) != EVERYONE and seen[EMPTIED] < _MOST_TAKEN:
        at = _FIRST_EMPTIED + 2 * seen[EMPTIED]
        seen[EMPTIED_AT_DRAW] = seen[EMPTIED_AT_DRAW] if seen[EMPTIED] else draws()
        seen[at], seen[at + 1], seen[EMPTIED] = pile, _cards_in(pile), seen[EMPTIED] + 1


def _cards_in(pile: int) -> int:
    found = 0
    for word in _words_at(pile):
        found = mixed(found, 1 + (word & CARD))
    return found


def _follow_whole_piles(seen: list[int]) -> None:
    end = _FIRST_EMPTIED + 2 * seen[EMPTIED]
    for at in range(_FIRST_EMPTIED, end, 2):
        cards, matches, seats = _cards_in(seen[at]), 0, 0
        for other in range(_FIRST_EMPTIED, end, 2):
            if seen[other + 1] == cards:
                matches, seats = matches + 1, sight_at(seen[other]) & ~sight_at(seen[at])
        for place in range(len(_words_at(seen[at])) if matches == 1 and seats else 0):
            tell(_words_at(seen[at]), place, seats)


def settle(s: Any, is_kept: Callable[[int], bool]) -> None:
    """At the end of a move. A card that was drawn blind and put nowhere stays among those that a seat may imagine."""
    seen = watch()
    for at in range(FIRST_TAKEN, _end(seen), _TAKEN_WORDS):
        card, source = seen[at + _CARD], seen[at + _SOURCE]
        if sight_at(source) == EVERYONE:
            continue
        if is_kept(card):  # in a variable, so it may yet go anywhere
            if seen[at + _IS_CHOSEN]:
                forget(_words_at(source), EVERYONE & ~seen[at + _KNOWERS])
        elif not seen[at + _IS_CHOSEN] and (aside := _aside_of(source)) != UNWATCHED:
            if len(words := _words_at(aside)) == MOST_ASIDE:
                words.pop(0)
            words.append(seen[at + _WORD] & CARD | seen[at + _KNOWERS] << KNOWERS)
    if seen[OWED] and seen[OWED] == seen[ANSWERED] and seen[OWED_PILE] != UNWATCHED and seen[OWED_PLACE] >= 0:
        _arrive(seen[OWED_PILE], seen[OWED_PLACE], seen[OWED_WORD], seen[MOVER], UNWATCHED)  # it was in a variable
    if seen[EMPTIED] > 1 and seen[EMPTIED_AT_DRAW] == draws():
        _follow_whole_piles(seen)
    s._sights = seen[SIGHTS]
    s._knowers |= seen[TOLD]
