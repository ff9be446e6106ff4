"""Functions whose machine code is written by hand, in operations/natives.py. Their Python does the same."""

import hashlib
import struct
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

GOLDEN, MIXERS = 0x9E3779B97F4A7C15, ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1))
_MASK = 2**64 - 1


@lru_cache(maxsize=65_536)
def text_code(text: str) -> int:
    """The same in every process. Empty text is 0, and so is false."""
    digest = hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, "little", signed=True) if text else 0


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
    return list(record._words())


@native("words_of")
def array_of(record: Any) -> Any:
    """`words_of`, for a kernel."""
    return np.array(record._words(), np.int64)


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
    return [(pile.inside(state), pile.owner, pile.pool) for pile in state._hidden_piles()]
