"""Python's builtins, written in the Python that compiles. Wherever one would raise, it stops, and Python takes over."""

import sys
from collections.abc import Iterator
from typing import Any

from workbench.compiler.primitives import compiled_only

unordered = compiled_only("unordered")
"""A set as a sequence, for a caller to which the order cannot matter."""
like = compiled_only("like")
"""like(items, other): a new list as a tuple or a set, if `other` is one."""
is_float = compiled_only("is_float")
fused = compiled_only("fused")
"""a * b + c, rounded once."""
fmod = compiled_only("fmod")
floored = compiled_only("floored")
copysign = compiled_only("copysign")

MISSING: Any = object()
_COMPENSATES = sys.version_info >= (3, 12)


def sum_(items: Any, start: Any = 0) -> Any:
    total, lost = start, 0.0
    for item in unordered(items):
        after = total + item
        if _COMPENSATES and is_float(item):
            lost += (total - after) + item if abs(total) >= abs(item) else (item - after) + total
        total = after
    if _COMPENSATES and is_float(total):
        return total + lost if lost - lost == 0 else total
    return total


def prod(items: Any, start: Any = 1) -> Any:
    for item in items:
        start = start * item
    return start


def any_(items: Any) -> bool:
    for item in unordered(items):
        if item:
            return True
    return False


def all_(items: Any) -> bool:
    for item in unordered(items):
        if not item:
            return False
    return True


def max_(*items: Any, key: Any = None, default: Any = MISSING) -> Any:
    if len(items) == 2 and key is None:
        return items[1] if items[1] > items[0] else items[0]
    return _extreme(items[0] if len(items) == 1 else items, key, default, True)


def min_(*items: Any, key: Any = None, default: Any = MISSING) -> Any:
    if len(items) == 2 and key is None:
        return items[1] if items[1] < items[0] else items[0]
    return _extreme(items[0] if len(items) == 1 else items, key, default, False)


def _extreme(items: Any, key: Any, default: Any, highest: bool) -> Any:
    best = None
    for item in unordered(items) if key is None else items:
        rank = item if key is None else key(item)
        if best is None or (rank > best[0] if highest else rank < best[0]):
            best = rank, item
    if best is not None:
        return best[1]
    if default is MISSING:
        raise ValueError
    return default


def next_(items: Any, default: Any = MISSING) -> Any:
    for item in items:
        return item
    if default is MISSING:
        raise StopIteration
    return default


def enumerate_(items: Any, start: int = 0) -> Iterator[Any]:
    for item in items:
        yield start, item
        start += 1


def reversed_(items: Any) -> Iterator[Any]:
    for index in range(len(items) - 1, -1, -1):
        if index >= len(items):
            return
        yield items[index]


def zip_(*sources: Any, strict: bool = False) -> Iterator[Any]:
    for items in _zipped(sources, strict):  # noqa: UP028
        yield items


def _zipped(sources: Any, strict: bool) -> Iterator[Any]:
    if len(sources) == 1:
        for item in sources[0]:
            yield (item,)
        return
    others = _zipped(sources[1:], strict)
    for item in sources[0]:
        for rest in others:
            yield (item,) + rest  # noqa: RUF005
            break
        else:
            if strict:
                raise ValueError
            return
    if strict:
        for _ in others:
            raise ValueError


def map_(function: Any, items: Any) -> Iterator[Any]:
    for item in items:
        yield function(item)


def filter_(function: Any, items: Any) -> Iterator[Any]:
    for item in items:
        if item if function is None else function(item):
            yield item


def product(first: Any, second: Any) -> Iterator[Any]:
    firsts, seconds = list(first), list(second)
    for a in firsts:
        for b in seconds:
            yield a, b


def combinations(items: Any, count: int) -> Iterator[Any]:
    pool, picked = list(items), list(range(count))
    if count < 0:
        raise ValueError
    while count <= len(pool):
        yield tuple(pool[index] for index in picked)
        last = count - 1
        while last >= 0 and picked[last] == len(pool) - count + last:
            last -= 1
        if last < 0:
            return
        picked[last] += 1
        for later in range(last + 1, count):
            picked[later] = picked[later - 1] + 1


def pairwise(items: Any) -> Iterator[Any]:
    last = None
    for item in items:
        if last is not None:
            yield last[0], item
        last = (item,)


def list_(items: Any = ()) -> Any:
    made = []
    for item in items:
        made.append(item)
    return made


def tuple_(items: Any = ()) -> Any:
    return like(list_(items), ())


def sorted_(items: Any, key: Any = None, reverse: bool = False) -> Any:
    made = list_(unordered(items) if key is None else items)
    made.sort(key=key, reverse=reverse)
    return made


def contains(items: Any, wanted: Any) -> bool:
    for item in unordered(items):
        if item == wanted:
            return True
    return False


def in_range(items: Any, wanted: int) -> bool:
    steps = (wanted - items.start) // items.step
    return bool(0 <= steps < len(items) and items[steps] == wanted)


def equal_items(a: Any, b: Any) -> bool:
    return len(a) == len(b) and _common_length(a, b) == len(a)


def in_order(a: Any, b: Any, compare: Any) -> Any:
    same = _common_length(a, b)
    return compare(a[same], b[same]) if same < len(a) and same < len(b) else compare(len(a), len(b))


def _common_length(a: Any, b: Any) -> int:
    same = 0
    while same < len(a) and same < len(b) and a[same] == b[same]:
        same += 1
    return same


def abs_(number: Any) -> Any:
    if is_float(number):
        return copysign(number, 1.0)
    return -number if number < 0 else +number


def divmod_(a: Any, b: Any) -> Any:
    return a // b, a % b


def whole_power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ArithmeticError  # Python gives a float
    result = 1
    while exponent:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if exponent:
            base *= base
    return result


def float_modulo(a: float, b: float) -> Any:
    rest = fmod(a, b)
    if not rest:
        return copysign(0.0, b)
    return rest + b if (b < 0) != (rest < 0) else rest


def float_quotient(a: float, b: float) -> Any:
    rest = fmod(a, b)
    quotient = (a - rest) / b - (1.0 if rest and (b < 0) != (rest < 0) else 0.0)
    if not quotient:
        return copysign(0.0, a / b)
    below = floored(quotient)
    return below + 1.0 if quotient - below > 0.5 else below


def round_to(number: Any, digits: int) -> Any:
    if not 0 <= digits <= 15:
        raise ArithmeticError
    if not is_float(number):
        return number
    scale = float(10**digits)
    large = number * scale
    if not abs(large) < 2.0**51:
        raise ArithmeticError
    # A product that looks like a tie may only have been rounded to one.
    excess = fused(number, scale, -large) if abs(large - round(large)) == 0.5 else 0.0
    return copysign(round(large + copysign(0.25, excess) if excess else large) / scale, number)


def gcd(a: int, b: int) -> int:
    while b:
        a, b = b, a % b
    return abs(a)


def bit_count(number: int) -> int:
    number, count = abs(number), 0
    while number:
        number, count = number & (number - 1), count + 1
    return count


def bit_length(number: int) -> int:
    number, count = abs(number), 0
    while number:
        number, count = number >> 1, count + 1
    return count
