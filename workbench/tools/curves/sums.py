"""Exact sums of floats, so that a mean does not depend on the order in which runs were added.

A sum is one long whole number of the smallest float, 2**-1074, held in limbs of 32 bits with room for carries.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.compiler.kernels.jit import inlined

LIMBS = 67
_LIMB = 0xFFFFFFFF


@inlined
def add_exactly(limbs: NDArray[np.int64], value: float) -> None:
    bits: Any = np.float64(value).view(np.int64)
    exponent, digits, sign = (bits >> 52) & 0x7FF, bits & 0xFFFFFFFFFFFFF, -1 if bits < 0 else 1
    if exponent:
        digits, exponent = digits | (1 << 52), exponent - 1
    limb, shift = exponent >> 5, exponent & 31
    upper = digits >> (32 - shift)
    limbs[limb] += sign * ((digits << shift) & _LIMB)
    limbs[limb + 1] += sign * (upper & _LIMB)
    limbs[limb + 2] += sign * (upper >> 32)


def mean_of(limbs: NDArray[np.int64], count: int) -> float:
    total = sum(int(limbs[limb]) << (32 * limb) for limb in limbs.nonzero()[0].tolist())
    return total / (count << 1074) if count else math.nan
