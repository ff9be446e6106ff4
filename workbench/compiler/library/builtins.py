"""The builtins that go through items, and `functools.reduce`."""

import sys
from collections.abc import Iterator
from typing import Annotated, Any

from workbench.compiler.library.intrinsics import (
    ENDED,
    MISSING,
    Index,
    Iter,
    as_tuple,
    is_static,
    present,
    refuse,
    sortable,
)
from workbench.compiler.library.lists import sort_by
from workbench.compiler.library.sets import SETS
from workbench.compiler.library.tables import in_any_order

_COMPENSATES, _COMPENSATES_WHOLE_NUMBERS = sys.version_info >= (3, 12), sys.version_info >= (3, 14)


def sum_(items: Any, /, start: Any = 0) -> Any:
    """From 3.12, Python keeps what rounding loses (Neumaier's sum), for as long as it meets only plain numbers."""
    total, lost, is_plain = start, 0.0, _COMPENSATES and (type(start) is int or type(start) is float)
    for item in in_any_order(items):
        if isinstance(items, SETS) and not (isinstance(item, int) and isinstance(start, int)):
            refuse("a set has no fixed order, which a sum of floats depends on: go through sorted(...) of it")
        if not _COMPENSATES:
            total = total + item
        elif type(total) is not float:
            total = total + item
            is_plain = is_plain and (type(item) is int or type(item) is bool or type(total) is float)
        elif is_plain and (type(item) is float or (_COMPENSATES_WHOLE_NUMBERS and isinstance(item, int))):
            before, added = float(total), float(item)
            total = after = before + added
            lost += (before - after) + added if abs(before) >= abs(added) else (added - after) + before
        elif isinstance(item, int):
            total = total + (int(item) if is_plain else item)
        else:
            total, lost, is_plain = _restored(total, lost) + item, 0.0, False
    return _restored(total, lost) if _COMPENSATES and type(total) is float else total


def _restored(total: Any, lost: float) -> Any:
    return total + lost if lost and lost - lost == 0 else total


def any_(items: Any, /) -> bool:
    for item in in_any_order(items):
        if item:
            return True
    return False


def all_(items: Any, /) -> bool:
    for item in in_any_order(items):
        if not item:
            return False
    return True


def max_(*items: Any, key: Any = None, default: Any = MISSING) -> Any:
    if is_static(items) and len(items) == 2 and key is None and default is MISSING:
        return items[1] if items[1] > items[0] else items[0]
    return _extreme_of(items, key, default, True)


def min_(*items: Any, key: Any = None, default: Any = MISSING) -> Any:
    if is_static(items) and len(items) == 2 and key is None and default is MISSING:
        return items[1] if items[1] < items[0] else items[0]
    return _extreme_of(items, key, default, False)


def _extreme_of(given: Any, key: Any, default: Any, highest: bool) -> Any:
    if is_static(given) and len(given) == 1:
        return _extreme(given[0], key, default, highest)
    if len(given) < 2 or default is not MISSING:
        raise TypeError
    return _extreme(given, key, default, highest)


def _extreme(items: Any, key: Any, default: Any, highest: bool) -> Any:
    best = None
    for item in in_any_order(items) if key is None else items:
        if isinstance(items, SETS):
            sortable(item)
        rank = item if key is None else key(item)
        if best is None or (rank > best[0] if highest else rank < best[0]):
            best = rank, item
    if best is not None:
        return best[1]
    if default is MISSING:
        raise ValueError
    return default


def next_(items: Any, default: Any = MISSING, /) -> Any:
    if not isinstance(items, Iterator):
        raise TypeError
    for item in items:
        return item
    if default is MISSING:
        raise StopIteration
    return default


def enumerate_(iterable: Iter, start: Index = 0) -> Iterator[Any]:
    while True:
        for item in iterable:
            yield start, item
            start += 1
        yield ENDED


def _with_length(items: Any) -> Any:
    return items, len(items)


def reversed_(sequence: Annotated[Any, _with_length], /) -> Iterator[Any]:
    items, length = sequence
    for index in range(length - 1, -1, -1):
        if index >= len(items):
            return
        yield items[index]


def zip_(*sources: Iter, strict: bool = False) -> Iterator[Any]:
    while len(sources):
        row = next_row(sources, strict, True)
        if row is None:
            yield ENDED
        else:
            yield present(row)


def next_row(sources: Any, strict: bool, is_first: bool) -> Any:
    """An item from each, or None."""
    if not is_static(sources):
        row = []
        for source in sources:
            for item in source:
                row.append(item)
                break
            else:
                return _check_ended(sources[1:], not row) if strict else None
        return as_tuple(row)
    for item in sources[0]:
        if len(sources) == 1:
            return (item,)
        rest = next_row(sources[1:], strict, False)
        return None if rest is None else (item, *rest)
    return _check_ended(sources[1:], is_first) if strict else None


def _check_ended(others: Any, is_first: bool) -> None:
    if not is_first:
        raise ValueError
    for source in others:
        for _ in source:
            raise ValueError


def map_(function: Any, first: Iter, /, *others: Iter) -> Iterator[Any]:
    while True:
        if is_static(others) and not others:
            for item in first:
                yield function(item)
        else:
            for row in zip(first, *others):  # noqa: B905
                yield function(*row)
        yield ENDED


def filter_(function: Any, items: Iter, /) -> Iterator[Any]:
    while True:
        for item in items:
            if item if function is None else function(item):
                yield item
        yield ENDED


def tuple_(items: Any) -> Any:
    return as_tuple(list(items))


def sorted_(items: Any, /, *, key: Any = None, reverse: Index = 0) -> Any:
    made = list(in_any_order(items) if key is None else items)
    sort_by(made, key, reverse)
    return made


def converted(convert: Any, items: Any) -> Any:
    return as_tuple([convert(item) for item in items])


def reduce(function: Any, items: Iter, initial: Any = MISSING, /) -> Any:
    total = next(items) if initial is MISSING else initial
    for item in items:
        total = function(total, item)
    return total
