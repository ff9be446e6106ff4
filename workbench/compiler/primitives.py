"""Functions whose machine code is written by hand, in operations/natives.py. Their Python does the same."""

import hashlib
import struct
from collections.abc import Callable
from enum import Enum
from functools import lru_cache
from types import NoneType
from typing import Any, TypeVar

import numpy as np
from pydantic import BaseModel

Function = TypeVar("Function", bound=Callable[..., Any])

GOLDEN, MIXERS = 0x9E3779B97F4A7C15, ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1))
_MASK = 2**64 - 1
TEXTS: dict[int, str] = {}
"""By code."""


class _Asked(Enum):
    ASKED = "a question has been put"


ASKED = _Asked.ASKED


class Atom:
    """The sorts of part that an option has. A row's is instead the code of its class's name."""

    NONE, BOOL, WHOLE, TEXT, MEMBER, TUPLE, OTHER = range(7)

    @classmethod
    def of(cls, source: type) -> int:
        if issubclass(source, BaseModel) and "id" in source.model_fields:
            return text_code(source.__name__)
        sorts = (NoneType, cls.NONE), (Enum, cls.MEMBER), (bool | np.bool_, cls.BOOL), (int | np.integer, cls.WHOLE)
        found = (tag for sort, tag in (*sorts, (str, cls.TEXT), (tuple, cls.TUPLE)) if issubclass(source, sort))
        return next(found, cls.OTHER)


_tag_of: Callable[[type], int] = lru_cache(maxsize=256)(Atom.of)


def atom_of(value: Any) -> tuple[int, int]:
    match tag := _tag_of(type(value)):
        case Atom.NONE | Atom.OTHER:
            return tag, 0
        case Atom.BOOL | Atom.WHOLE | Atom.TUPLE:
            return tag, len(value) if tag == Atom.TUPLE else int(value)
    return tag, text_code(value if tag == Atom.TEXT else str(value.name) if tag == Atom.MEMBER else value.id)


@lru_cache(maxsize=65_536)
def text_code(text: str) -> int:
    """The same in every process. Empty text is 0, and so is false."""
    digest = hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()
    TEXTS[code := int.from_bytes(digest, "little", signed=True) if text else 0] = text
    return code


def native(name: str) -> Callable[[Function], Function]:
    """Compiled code calls the native of that name in the function's place."""

    def marked(function: Function) -> Function:
        vars(function)["__native__"] = name
        return function

    return marked


def merges_calls(function: Function) -> Function:
    """What it calls is pasted into its machine code, however long. For the hottest loops, as it slows compiling."""
    vars(function)["__merges_calls__"] = True
    return function


@native("in_machine_code")
def in_machine_code() -> bool:
    return False


@native("folded")
def folded(step: Callable[[int, int, int], int], total: int, option: Any) -> int:
    """`total = step(total, tag, word)`, for each atom of the option."""
    total = step(total, *(atom := atom_of(option)))
    for part in option if atom[0] == Atom.TUPLE else ():
        total = folded(step, total, part)
    return total


@native("mixed")
def mixed(key: int, count: int) -> int:
    """Output number `count` of the SplitMix64 generator that starts at `key`, as a signed number."""
    bits = (key + count * GOLDEN) & _MASK
    for shift, factor in MIXERS:
        bits = ((bits ^ (bits >> shift)) * factor) & _MASK
    return bits - (bits >> 63 << 64)


@native("scaled")
def scaled(bits: int, count: int) -> int:
    """64 random bits as a number below `count`. No outcome's chance is off by more than 1 in 2**64."""
    return ((bits & _MASK) * count) >> 64


@native("code_of")
def code_of(name: str | int) -> int:
    return text_code(name) if isinstance(name, str) else name


@native("float_word")
def float_word(value: Any) -> int:
    return int(struct.unpack("q", struct.pack("d", value))[0])


@native("duplicate")
def duplicate(record: Any) -> Any:
    return record.copy()


@native("overwrite")
def overwrite(into: Any, source: Any) -> None:
    if isinstance(into, np.void):
        for name in into.dtype.names or ():
            into[name] = source[name]
    else:
        into.become(source)


@native("words_of")
def words_of(record: Any) -> list[int]:
    """Less a paused flow's, which only machine code has."""
    return list(record._words()[: record._fixed_words()])


@native("words_of")
def array_of(record: Any) -> Any:
    """`words_of`, for a kernel."""
    return np.array(words_of(record), np.int64)


@native("new_wholes")
def new_wholes(count: int) -> Any:
    """An array of zeros, which a kernel can be given."""
    return np.zeros(count, np.int64)


@native("new_reals")
def new_reals(count: int) -> Any:
    return np.zeros(count)


@native("hidden_piles")
def hidden_piles(state: Any) -> list[tuple[Any, int, int]]:
    """Each with the seat that sees it, or -1, and the number of its pool. A pool's piles are neighbours."""
    found = [(leaf.inside(state), leaf.owner, leaf.pool) for leaf in state._hidden_piles()]
    return [(getattr(pile, "_raw", pile), owner, pool) for pile, owner, pool in found]


@native("holds_cards")
def holds_cards(items: Any) -> bool:
    """Whether it is a pile with the methods of `state.cards`."""
    return hasattr(items, "_mirror")
