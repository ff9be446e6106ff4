"""A number for each option, since bots and tools count moves. The same lines run as machine code and as Python.

A catalog is a hash table in an array. An option that it lacks takes one of the spare numbers, at its end.
"""

from typing import Any, NamedTuple

from workbench.compiler.primitives import Atom, folded, merges_calls, mixed, new_wholes
from workbench.flows.context import catalog

MOST_OPTIONS, PLACE_BITS = 5_000, 16  # chosen
PLACE = (1 << PLACE_BITS) - 1
MOVES, SPARES, MASK, KNOWN, LOG_END, TABLE = range(6)
"""A catalog's words. While LOG_END is set it takes in new options, and spells each there: text, end, and atoms."""
_LONGEST_SPELLING = 200


class Numbering(NamedTuple):
    """Of one question: a bit for each number that is taken, and the keys that the catalog lacks."""

    taken: Any
    strays: list[int]


def new_numbering() -> Numbering:
    return Numbering(new_wholes((int(catalog()[MOVES]) >> 5) + 1), [])


def keyed(key: int, tag: int, word: int) -> int:
    if tag == Atom.OTHER:
        raise TypeError(
            "an option must be a whole number, True or False, a string, an enum's member, a row, or a tuple of those"
        )
    return mixed(key ^ tag, word)


def key_of(text: int, option: Any) -> int:
    return folded(keyed, text, option) | 1


def slot_for(words: Any, key: int) -> int:
    """Where the key is, or would go."""
    mask = int(words[MASK])
    at = key & mask
    while (found := int(words[TABLE + at])) != key and found:
        at = at + 2 & mask
    return TABLE + at


@merges_calls
def number_for(numbering: Numbering, text: int, option: Any) -> int:
    """-1 if the question has had it already."""
    words, key = catalog(), key_of(text, option)
    slot = slot_for(words, key)
    if not words[slot] and not (words[LOG_END] and _take_in(words, slot, key, text, option)):
        return _spare(numbering, key)
    number = int(words[slot + 1])
    return number if _claim(numbering.taken, number) else -1


def _claim(taken: Any, number: int) -> bool:
    bit = 1 << (number & 31)
    is_free = not int(taken[number >> 5]) & bit
    taken[number >> 5] |= bit
    return is_free


def _spare(numbering: Numbering, key: int) -> int:
    if key in numbering.strays:
        return -1
    numbering.strays.append(key)
    spares, moves = int(catalog()[SPARES]), int(catalog()[MOVES])
    for probe in range(spares):
        if _claim(numbering.taken, number := moves - 1 - ((key >> 8) + probe) % spares):
            return number
    raise ValueError(f"a question has over {spares} options that trial games never met. Ask it in parts")


def _spelt(end: int, tag: int, word: int) -> int:
    catalog()[end], catalog()[end + 1] = tag, word
    return end + 2


def _counted(count: int, tag: int, word: int) -> int:
    return count + 2


def _take_in(words: Any, slot: int, key: int, text: int, option: Any) -> bool:
    first, is_long = int(words[LOG_END]), folded(_counted, 2, option) > _LONGEST_SPELLING
    if is_long or words[KNOWN] == words[MOVES] - words[SPARES] or first + _LONGEST_SPELLING > log_limit(words):
        return False
    words[first], words[LOG_END] = text, folded(_spelt, first + 2, option)
    words[first + 1], words[slot], words[slot + 1] = words[LOG_END], key, words[KNOWN]
    words[KNOWN] += 1
    return True


def log_limit(words: Any) -> int:
    return 4 * int(words[MASK])
