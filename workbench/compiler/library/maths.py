"""The arithmetic that takes more than an instruction, and the functions of `math` that are not the C library's."""

import math
from typing import Any

from workbench.compiler.library.intrinsics import Index, Real, floored, fused, real, refuse

_NEAR_A_TIE = 2.0**-30  # of the last correction. Python's own error in it is about 2**-50


def power(base: int, exponent: int) -> float:
    return whole_power(base, exponent) if exponent >= 0 else math.pow(base, exponent)


def whole_power(base: int, exponent: int) -> int:
    result = 1
    while exponent:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if exponent:
            base *= base
    return result


def modular_power(base: int, exponent: int, modulus: int) -> int:
    if exponent < 0:
        raise ArithmeticError
    result, base = 1 % modulus, base % modulus
    while exponent:
        if exponent & 1:
            result = result * base % modulus
        base, exponent = base * base % modulus, exponent >> 1
    return result


def float_modulo(a: float, b: float) -> float:
    rest = math.fmod(a, b)
    if not rest:
        return math.copysign(0.0, b)
    return rest + b if (b < 0) != (rest < 0) else rest


def float_quotient(a: float, b: float) -> Any:
    rest = math.fmod(a, b)
    quotient = (a - rest) / b - (1.0 if rest and (b < 0) != (rest < 0) else 0.0)
    if not quotient:
        return math.copysign(0.0, a / b)
    below = floored(quotient)
    return below + 1.0 if quotient - below > 0.5 else below


def round_to(number: Any, digits: Index) -> Any:
    if isinstance(number, int):
        if digits >= 0:
            return +number
        tens, rest = divmod(number, unit := whole_power(10, -digits))
        return (tens + (2 * rest > unit or (2 * rest == unit and tens % 2))) * unit
    if not 0 <= digits <= 15:
        raise ArithmeticError
    scale = float(whole_power(10, digits))
    large = number * scale
    if not abs(large) < 2.0**51:
        raise ArithmeticError
    # A product that looks like a tie may only have been rounded to one.
    excess = fused(number, scale, -large) if abs(large - round(large)) == 0.5 else 0.0
    return math.copysign(round(large + math.copysign(0.25, excess) if excess else large) / scale, number)


def is_integer(number: Any) -> Any:
    return math.isfinite(number) and floored(number) == real(number)


def prod(items: Any, /, *, start: Any = 1) -> Any:
    for item in items:
        start = start * item
    return start


def sumprod(firsts: Any, seconds: Any, /) -> int:
    total = 0
    for a, b in zip(firsts, seconds, strict=True):
        if not (isinstance(a, int) and isinstance(b, int)):
            refuse("math.sumprod compiles only for whole numbers")
        total = total + a * b
    return total


def gcd(*numbers: Index) -> int:
    found = 0
    for number in numbers:
        while number:
            found, number = number, found % number
    return abs(found)


def lcm(*numbers: Index) -> int:
    found = 1
    for number in numbers:
        found = abs(found // gcd(found, number) * number) if found and number else 0
    return found


def isqrt(number: Index, /) -> int:
    root = int(math.sqrt(number))
    return root - 1 if root * root > number else root


def perm(count: Index, taken: Any = None, /) -> int:
    return _falling(count, count if taken is None else taken, False)


def factorial(count: Index, /) -> int:
    return _falling(count, count, False)


def comb(count: Index, taken: Index, /) -> int:
    return _falling(count, min(taken, count - taken) if taken <= count else taken, True)


def _falling(count: int, taken: Index, is_unordered: bool) -> int:
    if count < 0 or taken < 0:
        raise ValueError
    ways = int(taken <= count)
    for step in range(taken * ways):
        if is_unordered:
            shared = gcd(ways, step + 1)
            ways = ways // shared * ((count - step) // ((step + 1) // shared))
        else:
            ways *= count - step
    return ways


def isnan(number: Real, /) -> bool:
    return number != number


def isinf(number: Real, /) -> bool:
    return abs(number) == math.inf


def isfinite(number: Real, /) -> bool:
    return abs(number) < math.inf


def isclose(a: Real, b: Real, *, rel_tol: Real = 1e-9, abs_tol: Real = 0.0) -> bool:
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError
    if a == b or isinf(a) or isinf(b):
        return a == b
    gap = abs(b - a)
    return gap <= abs(rel_tol * b) or gap <= abs(rel_tol * a) or gap <= abs_tol


def degrees(angle: Real, /) -> float:
    return angle * (180 / math.pi)


def radians(angle: Real, /) -> float:
    return angle * (math.pi / 180)


def modf(number: Real, /) -> Any:
    whole = math.copysign(floored(abs(number)), number)
    return math.fmod(number, 1.0), whole


def ulp(number: Real, /) -> float:
    return math.nextafter(abs(number), math.inf) - abs(number)


def fsum(items: Any, /) -> float:
    """Shewchuk's exact sum, as floats that do not overlap, from the smallest up."""
    parts: list[float] = []
    for item in items:
        carried, kept = real(item), 0
        for position in range(len(parts)):
            carried, lost = _exact_sum(carried, parts[position])
            if lost:
                parts[kept], kept = lost, kept + 1
        if not isfinite(carried):
            raise ArithmeticError
        del parts[kept:]
        if carried:
            parts.append(carried)
    total, lost = parts.pop() if parts else 0.0, 0.0
    while parts and not lost:
        total, lost = _exact_sum(total, parts.pop())
    # At a tie, the smaller parts say which way to round.
    if parts and (lost < 0) == (parts[-1] < 0) and (total + 2 * lost) - total == 2 * lost:
        total += 2 * lost
    return total


def _exact_sum(a: float, b: float) -> tuple[float, float]:
    total = a + b
    return total, (a - total) + b if abs(a) >= abs(b) else (b - total) + a


def hypot(*sides: Real) -> float:
    """Correctly rounded, as Python's is except very near a tie. There, and at extreme sizes, this stops."""
    total = lost = 0.0
    for side in sides:
        if side and not 1e-100 < abs(side) < 1e100:
            raise ArithmeticError
        total, more = _exact_sum(total, square := side * side)
        lost += more + fused(side, side, -square)
    if not (root := math.sqrt(total)):
        return root
    step: float = (fused(-root, root, total) + lost) / (2 * root)
    if root + step * (1 - _NEAR_A_TIE) != root + step * (1 + _NEAR_A_TIE):
        raise ArithmeticError
    return root + step


def dist(first: Any, second: Any, /) -> float:
    firsts, seconds = tuple(first), tuple(second)
    if len(firsts) == len(seconds) == 2:
        return hypot(real(firsts[0]) - real(seconds[0]), real(firsts[1]) - real(seconds[1]))
    return hypot(*[real(a) - real(b) for a, b in zip(firsts, seconds, strict=True)])
