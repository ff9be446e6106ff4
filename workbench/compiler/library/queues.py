"""`deque`, `heapq` and `bisect`. A heap's order is seen by the rules, so each step compares as Python's does."""

import collections
from collections.abc import Iterator
from operator import index
from typing import Any

from workbench.compiler.library.intrinsics import Index, is_field, move_items, refuse, same, truncate
from workbench.compiler.library.lists import equal_items
from workbench.compiler.library.tables import Stamped, in_any_order


def _hand_over(full: Any, empty: Any) -> None:
    """Half of one stack turned into the other, so that either end takes constant time on average."""
    count = (len(full) + 1) // 2
    for position in range(count - 1, -1, -1):
        empty.append(full[position])
    move_items(full, 0, count, len(full) - count)
    truncate(full, len(full) - count)


class Deque:
    """Two stacks, back to back."""

    stands_for = collections.deque

    def __init__(self, iterable: Any = (), maxlen: Any = None) -> None:
        if maxlen is not None and (not isinstance(maxlen, int) or maxlen < 0):
            raise ValueError
        self._left: Any = []
        self._right: Any = []
        self._most, self._stamp = None if maxlen is None else index(maxlen), 0
        self.extend(iterable)

    @property
    def maxlen(self) -> Any:
        return self._most

    def __len__(self) -> int:
        return len(self._left) + len(self._right)

    def _position(self, position: Index) -> int:
        """In the right stack. A negative one is in the left, inverted."""
        if not -len(self) <= position < len(self):
            raise IndexError
        return (position + len(self) if position < 0 else position) - len(self._left)

    def __getitem__(self, position: Any) -> Any:
        place = self._position(position)
        return self._right[place] if place >= 0 else self._left[~place]

    def __setitem__(self, position: Any, item: Any) -> None:
        if (place := self._position(position)) >= 0:
            self._right[place] = item
        else:
            self._left[~place] = item

    def __delitem__(self, position: Any) -> None:
        self._stamp += 1
        if (place := self._position(position)) >= 0:
            del self._right[place]
        else:
            del self._left[~place]

    def __iter__(self: Stamped) -> Iterator[Any]:
        queue, stamp = self
        position = 0
        while queue._stamp == stamp:
            if position == len(queue):
                return
            yield queue[position]
            position += 1
        raise RuntimeError

    def __reversed__(self: Stamped) -> Iterator[Any]:
        queue, stamp = self
        for position in range(len(queue)):
            if queue._stamp == stamp:
                yield queue[~position]
        if queue._stamp != stamp:
            raise RuntimeError

    def __contains__(self, wanted: Any) -> bool:
        return wanted in self._left or wanted in self._right

    def __eq__(self, other: Any) -> Any:
        return equal_items(self, other) if isinstance(other, collections.deque) else NotImplemented

    def __ne__(self, other: Any) -> Any:
        return not equal_items(self, other) if isinstance(other, collections.deque) else NotImplemented

    def __iadd__(self, items: Any) -> Any:
        self.extend(items)
        return self

    def append(self, item: Any, /) -> None:
        self._stamp += 1
        self._right.append(item)
        if self._most is not None and len(self) > self._most:
            self.popleft()

    def appendleft(self, item: Any, /) -> None:
        self._stamp += 1
        self._left.append(item)
        if self._most is not None and len(self) > self._most:
            self.pop()

    def pop(self) -> Any:
        self._stamp += 1
        if not self._right:
            _hand_over(self._left, self._right)
        return self._right.pop()

    def popleft(self) -> Any:
        self._stamp += 1
        if not self._left:
            _hand_over(self._right, self._left)
        return self._left.pop()

    def extend(self, items: Any, /) -> None:
        for item in list(items) if isinstance(items, collections.deque) else items:
            self.append(item)

    def extendleft(self, items: Any, /) -> None:
        for item in list(items) if isinstance(items, collections.deque) else items:
            self.appendleft(item)

    def rotate(self, steps: Index = 1, /) -> None:
        self._stamp += 1
        forward = steps % len(self) if self else 0
        if 2 * forward <= len(self):
            for _ in range(forward):
                self.appendleft(self.pop())
        else:
            for _ in range(len(self) - forward):
                self.append(self.popleft())

    def reverse(self) -> None:
        self._stamp += 1
        self._left, self._right = self._right, self._left

    def clear(self) -> None:
        self._stamp += 1
        self._left.clear()
        self._right.clear()

    def copy(self) -> Any:
        return collections.deque(self, self._most)

    def count(self, wanted: Any, /) -> Any:
        return self._left.count(wanted) + self._right.count(wanted)

    def index(self, wanted: Any, /) -> int:
        for position in range(len(self)):
            if same(self[position], wanted):
                return position
        raise ValueError

    def remove(self, wanted: Any, /) -> None:
        del self[self.index(wanted)]


def _check_heap(heap: Any, item: Any = 0) -> None:
    if not isinstance(heap, list):
        raise TypeError
    if is_field(heap) and type(item) is not int:
        refuse("heapq would put a value into the state unchecked: give it a whole number")


def _rise(heap: Any, top: int, place: int) -> None:
    item = heap[place]
    while place > top and item < heap[parent := (place - 1) >> 1]:
        heap[place], place = heap[parent], parent
    heap[place] = item


def _sink(heap: Any, top: int) -> None:
    """Floyd's way: down to a leaf by the smaller children, and then up again."""
    item, place = heap[top], top
    while (child := 2 * place + 1) < len(heap):
        if child + 1 < len(heap) and not heap[child] < heap[child + 1]:
            child += 1
        heap[place], place = heap[child], child
    heap[place] = item
    _rise(heap, top, place)


def heappush(heap: Any, item: Any, /) -> None:
    _check_heap(heap, item)
    heap.append(item)
    _rise(heap, 0, len(heap) - 1)


def heappop(heap: Any, /) -> Any:
    _check_heap(heap)
    last = heap.pop()
    return heapreplace(heap, last) if heap else last


def heapreplace(heap: Any, item: Any, /) -> Any:
    _check_heap(heap, item)
    least, heap[0] = heap[0], item
    _sink(heap, 0)
    return least


def heappushpop(heap: Any, item: Any, /) -> Any:
    _check_heap(heap, item)
    return heapreplace(heap, item) if heap and heap[0] < item else item


def heapify(heap: Any, /) -> None:
    _check_heap(heap)
    for top in range(len(heap) // 2 - 1, -1, -1):
        _sink(heap, top)


def nsmallest(n: Index, iterable: Any, key: Any = None) -> Any:
    return _best(n, iterable, key, False)


def nlargest(n: Index, iterable: Any, key: Any = None) -> Any:
    return _best(n, iterable, key, True)


def _best(count: int, items: Any, key: Any, is_reversed: bool) -> Any:
    if count < 1:
        iter(in_any_order(items))
        return []
    return sorted(items, key=key, reverse=is_reversed)[:count]


def _bisected(items: Any, wanted: Any, low: int, high: Any, key: Any, is_right: bool) -> int:
    end = len(items) if high is None else index(high)
    if low < 0 or end < 0:
        raise ValueError
    while low < end:
        item = items[middle := (low + end) // 2]
        rank = item if key is None else key(item)
        if wanted < rank if is_right else not rank < wanted:
            end = middle
        else:
            low = middle + 1
    return low


def bisect_left(a: Any, x: Any, lo: Index = 0, hi: Any = None, *, key: Any = None) -> int:
    return _bisected(_indexed(a), x, lo, hi, key, False)


def bisect_right(a: Any, x: Any, lo: Index = 0, hi: Any = None, *, key: Any = None) -> int:
    return _bisected(_indexed(a), x, lo, hi, key, True)


def _indexed(items: Any) -> Any:
    if isinstance(items, dict):
        raise TypeError
    return items


def insort_left(a: Any, x: Any, lo: Index = 0, hi: Any = None, *, key: Any = None) -> None:
    a.insert(bisect_left(a, x if key is None else key(x), lo, hi, key=key), x)


def insort_right(a: Any, x: Any, lo: Index = 0, hi: Any = None, *, key: Any = None) -> None:
    a.insert(bisect_right(a, x if key is None else key(x), lo, hi, key=key), x)
