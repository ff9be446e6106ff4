"""`itertools`."""

from collections.abc import Iterator
from operator import index
from typing import Annotated, Any

from workbench.compiler.library.intrinsics import (
    ENDED,
    Index,
    Iter,
    Pool,
    as_tuple,
    is_static,
    present,
    same,
    shape_of,
)
from workbench.compiler.library.lists import reverse_between

_FOR_EVER = range(2**62)  # unlike `while True`, a range stops the code after too many rounds


def _count(number: Index) -> int:
    if number < 0:
        raise ValueError
    return number


def _count_or_none(number: Any) -> Any:
    return None if number is None else _count(number)


def _number(value: Any) -> Any:
    if not isinstance(value, (int, float)):
        raise TypeError
    return +value


Shape = Annotated[Any, shape_of]
Limit = Annotated[Any, _count_or_none]
Number = Annotated[Any, _number]


def _length(shape: Any) -> Any:
    return len(shape) if isinstance(shape, tuple) else shape


def _picked(pool: Any, indexes: Any, shape: Any) -> Any:
    if not isinstance(shape, tuple):
        return as_tuple([pool[indexes[place]] for place in range(shape)])
    return (*_picked(pool, indexes, shape[1:]), pool[indexes[len(shape) - 1]]) if shape else ()


def _row(pools: Any, indexes: Any) -> Any:
    if not is_static(pools):
        return as_tuple([pools[place][indexes[place]] for place in range(len(pools))])
    return (*_row(pools[:-1], indexes), pools[-1][indexes[len(pools) - 1]]) if pools else ()


def _repeated(pools: Any, shape: Any) -> Any:
    if not isinstance(shape, tuple):
        return pools * shape
    return _repeated(pools, shape[1:]) + pools if shape else ()


def product(*sources: Pool, repeat: Shape = 1) -> Iterator[Any]:
    pools = _repeated(sources, repeat)
    sizes, indexes = [len(pool) for pool in pools], [0] * len(pools)
    while all(sizes):
        yield _row(pools, indexes)
        place = len(sizes) - 1
        while place >= 0 and indexes[place] == sizes[place] - 1:
            indexes[place] = 0
            place -= 1
        if place < 0:
            return
        indexes[place] += 1


def _choices(pool: Any, shape: Any, gap: int) -> Iterator[Any]:
    """Each index is at least `gap` above the one before."""
    count = _length(shape)
    indexes = [place * gap for place in range(count)]
    while not count or indexes[-1] < len(pool):
        yield _picked(pool, indexes, shape)
        last = count - 1
        while last >= 0 and indexes[last] == len(pool) - 1 - (count - 1 - last) * gap:
            last -= 1
        if last < 0:
            return
        indexes[last] += 1
        for later in range(last + 1, count):
            indexes[later] = indexes[later - 1] + gap


def combinations(iterable: Pool, r: Shape) -> Iterator[Any]:
    yield from _choices(iterable, r, 1)


def combinations_with_replacement(iterable: Pool, r: Shape) -> Iterator[Any]:
    yield from _choices(iterable, r, 0)


def permutations(iterable: Pool, r: Shape = None) -> Iterator[Any]:
    """The next permutation of all the indexes, with those that are not picked in falling order."""
    shape = len(iterable) if r is None else r
    count, indexes = _length(shape), list(range(len(iterable)))
    while count <= len(indexes):
        yield _picked(iterable, indexes, shape)
        reverse_between(indexes, count, len(indexes))
        pivot = len(indexes) - 2
        while pivot >= 0 and indexes[pivot] > indexes[pivot + 1]:
            pivot -= 1
        if pivot < 0:
            return
        larger = len(indexes) - 1
        while indexes[larger] < indexes[pivot]:
            larger -= 1
        indexes[pivot], indexes[larger] = indexes[larger], indexes[pivot]
        reverse_between(indexes, pivot + 1, len(indexes))


def chain(*sources: Any) -> Iterator[Any]:
    if not is_static(sources):
        yield from chain_from(sources)
    elif sources:
        yield from sources[0]
        yield from chain(*sources[1:])


def chain_from(sources: Iter, /) -> Iterator[Any]:
    for source in sources:
        yield from source


def accumulate(iterable: Iter, func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    total = None
    if initial is not None:
        total = (present(initial),)
        yield total[0]
    while True:
        for item in iterable:
            total = (item if total is None else total[0] + item if func is None else func(total[0], item),)
            yield total[0]
        yield ENDED


def _step(number: Any) -> int:
    if number is not None and index(number) < 1:
        raise ValueError
    return 1 if number is None else index(number)


def islice(items: Iter, start: Limit, stop: Limit, step: Annotated[int, _step] = 1, /) -> Iterator[Any]:
    taken, wanted = 0, 0 if start is None else index(start)
    while taken < wanted or stop is None or taken < stop:
        for item in items:
            taken += 1
            if taken > wanted:
                wanted = wanted + step if stop is None else min(wanted + step, index(stop))
                yield item
            break
        else:
            return


def count(start: Number = 0, step: Number = 1) -> Iterator[Any]:
    for _ in _FOR_EVER:
        yield start
        start = start + step


def cycle(items: Iter, /) -> Iterator[Any]:
    saved = []
    for item in items:
        saved.append(item)
        yield item
    for turn in _FOR_EVER if saved else range(0):
        yield saved[turn % len(saved)]


def repeat(item: Any, /, times: Index = 2**62) -> Iterator[Any]:
    for turn in _FOR_EVER:
        if turn >= times:
            return
        yield item


def pairwise(items: Iter, /) -> Iterator[Any]:
    last = None
    for item in items:
        if last is not None:
            yield last[0], item
        last = (item,)


def zip_longest(*sources: Iter, fillvalue: Any = None) -> Iterator[Any]:
    is_spent = [False] * len(sources)
    while True:
        row = _filled_row(sources, is_spent, fillvalue)
        if all(is_spent):
            return
        yield row


def _filled_row(sources: Any, is_spent: list[bool], fill: Any) -> Any:
    if not is_static(sources):
        return as_tuple([_item_or(sources[place], is_spent, place, fill) for place in range(len(sources))])
    if not sources:
        return ()
    return (*_filled_row(sources[:-1], is_spent, fill), _item_or(sources[-1], is_spent, len(sources) - 1, fill))


def _item_or(source: Any, is_spent: list[bool], place: int, fill: Any) -> Any:
    if not is_spent[place]:
        for item in source:
            return item
    is_spent[place] = True
    return fill


def takewhile(holds: Any, items: Iter, /) -> Iterator[Any]:
    while True:
        for item in items:
            if not holds(item):
                return
            yield item
        yield ENDED


def dropwhile(holds: Any, items: Iter, /) -> Iterator[Any]:
    has_begun = False
    while True:
        for item in items:
            if has_begun := has_begun or not holds(item):
                yield item
        yield ENDED


def filterfalse(holds: Any, items: Iter, /) -> Iterator[Any]:
    while True:
        for item in items:
            if not (item if holds is None else holds(item)):
                yield item
        yield ENDED


def starmap(function: Any, rows: Iter, /) -> Iterator[Any]:
    while True:
        for row in rows:
            yield function(*row)
        yield ENDED


def compress(data: Iter, selectors: Iter) -> Iterator[Any]:
    while True:
        for item, is_kept in zip(data, selectors):  # noqa: B905
            if is_kept:
                yield item
        yield ENDED


def _size(number: Index) -> int:
    return _count(number - 1) + 1


def batched(iterable: Iter, n: Annotated[int, _size]) -> Iterator[Any]:
    while batch := tuple(islice(iterable, 0, n)):
        yield batch


class _Grouping:
    """What `groupby` shares with its groups: the item that was read ahead, and the number of the open group."""

    def __init__(self, items: Any, key: Any) -> None:
        self.items, self.key, self.open = items, key, 0
        self.ahead: Any = None

    def read(self) -> bool:
        for item in self.items:
            self.ahead = item if self.key is None else self.key(item), item
            return True
        return False

    def group(self, number: int, key: Any) -> Iterator[Any]:
        while True:
            if self.open == number and (self.ahead is not None or self.read()) and same(key, self.ahead[0]):
                item, self.ahead = self.ahead[1], None
                yield item
            else:
                yield ENDED


def groupby(iterable: Iter, key: Any = None) -> Iterator[Any]:
    shared, last = _Grouping(iterable, key), None
    while True:
        shared.open += 1
        while shared.ahead is None or (last is not None and same(last[0], shared.ahead[0])):
            if not shared.read():
                yield ENDED
        last = shared.ahead
        yield last[0], shared.group(shared.open, last[0])
