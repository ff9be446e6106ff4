"""The Lehmer MINSTD generator. Its whole state is one integer, kept inside a game's state."""

import numpy as np

from workbench.compiler.kernels.jit import inlined

MODULUS = 2_147_483_647
MULTIPLIER = 48_271

BOT_STREAM = 1

MAX_SMALL = 256
_FRACTION_BITS = 31 + 8  # a state's bits and a count's, which makes the rounded-up reciprocals exact enough
_RECIPROCALS = np.array([-(-(1 << _FRACTION_BITS) // count) for count in range(1, MAX_SMALL + 1)], np.uint64)
_POWERS = np.array([pow(MULTIPLIER, steps, MODULUS) for steps in range(MAX_SMALL)], np.int64)


@inlined
def advance(state: int) -> int:
    """The next state, which is also the next random number."""
    return _reduced(state * MULTIPLIER)


@inlined
def leap(state: int, steps: int) -> int:
    """`advance`, fewer than MAX_SMALL times over. Leaps from one state need not wait for each other."""
    return _reduced(state * _POWERS[np.uint8(steps)])


@inlined
def _reduced(product: int) -> int:
    # The modulus is 2**31 - 1, so the product's high bits count again as low ones, with no division.
    folded = (product & MODULUS) + (product >> 31)
    return folded - MODULUS if folded >= MODULUS else folded


@inlined
def below(state: int, count: int) -> int:
    """`state % count`, by a 32-bit division."""
    return np.int64(np.uint32(state) % np.uint32(count))  # type: ignore[return-value]


@inlined
def below_small(state: int, count: int) -> int:
    """`state % count` for a count up to MAX_SMALL, by two multiplications: the quotient's fraction times the count."""
    fraction = np.uint64(state) * _RECIPROCALS[np.uint8(count - 1)] & np.uint64((1 << _FRACTION_BITS) - 1)
    return np.int64(fraction * np.uint64(count) >> np.uint64(_FRACTION_BITS))  # type: ignore[return-value]


@inlined
def mix(value: int) -> int:
    """The SplitMix64 finaliser: every bit of the input moves every bit of the result."""
    bits = np.uint64(value) + np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(bits ^ (bits >> np.uint64(31)))  # type: ignore[return-value]


@inlined
def stream(seed: int, number: int) -> int:
    """A starting state for a seed's stream `number`. Raw neighbouring seeds would start almost alike."""
    return mix(seed + (number << 32)) % (MODULUS - 1) + 1
