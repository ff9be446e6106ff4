"""A set of slots is the bits of an integer."""

import numpy as np

from workbench.kit import inlined

_ONE, _TWO, _FOUR, _TOP_BYTE = map(np.uint64, (1, 2, 4, 56))
_PAIRS, _NIBBLES, _BYTES, _EACH_BYTE = (np.uint64(int(digits * 8, 16)) for digits in ("55", "33", "0f", "01"))


@inlined
def size(slots: int) -> int:
    """The compiler knows these very steps, and makes them one instruction."""
    count = np.uint64(slots)
    count -= (count >> _ONE) & _PAIRS
    count = (count & _NIBBLES) + ((count >> _TWO) & _NIBBLES)
    return np.int64((((count + (count >> _FOUR)) & _BYTES) * _EACH_BYTE) >> _TOP_BYTE)  # type: ignore[return-value]


@inlined
def lowest(slots: int) -> int:
    """Counts the zeros under the lowest bit."""
    return size((slots & -slots) - 1)
