"""The methods of lists, piles, sets and dicts, written in the Python that compiles. Each class is only a namespace."""

from typing import Any

from workbench.compiler.library import MISSING, like, unordered
from workbench.compiler.primitives import compiled_only

push = compiled_only("push")
filled = compiled_only("filled")
truncate = compiled_only("truncate")
make_room = compiled_only("make_room")
keys_of = compiled_only("keys_of")
values_of = compiled_only("values_of")
dict_of = compiled_only("dict_of")
"""dict_of(keys, values, whether it is a Counter)"""
is_counter = compiled_only("is_counter")
is_dict = compiled_only("is_dict")

_A_SET: Any = frozenset()


def find(items: Any, wanted: Any) -> int:
    for index in range(len(items)):
        if items[index] == wanted:
            return index
    return -1


def _positions(items: Any, start: Any, stop: Any, step: Any) -> Any:
    stride = 1 if step is None else step
    low, high = (0, len(items)) if stride > 0 else (-1, len(items) - 1)
    first = (low if stride > 0 else high) if start is None else _clamped(start, len(items), low, high)
    last = (high if stride > 0 else low) if stop is None else _clamped(stop, len(items), low, high)
    return range(first, last, stride)


def _clamped(index: int, length: int, low: int, high: int) -> int:
    return max(index + length, low) if index < 0 else min(index, high)


def sliced(items: Any, start: Any, stop: Any, step: Any) -> Any:
    return like([items[index] for index in _positions(items, start, stop, step)], items)


def set_slice(items: Any, start: Any, stop: Any, values: Any) -> None:
    positions, new = _positions(items, start, stop, None), list(values)
    if len(new) == len(positions):
        for offset in range(len(new)):
            items[positions[offset]] = new[offset]
    else:
        rest = items[positions.start + len(positions) :]
        truncate(items, positions.start)
        for value in new:
            push(items, value)
        for value in rest:
            push(items, value)


def joined(first: Any, second: Any) -> Any:
    made = list(first)
    for item in second:
        push(made, item)
    return like(made, first)


def repeated(items: Any, times: int) -> Any:
    if len(items) == 1:
        return like(filled(items[0], times), items)
    made: Any = []
    make_room(made, len(items) * max(times, 0))
    for _ in range(times):
        for item in items:
            push(made, item)
    return like(made, items)


class Sequence:
    def count(self: Any, wanted: Any) -> int:
        found = 0
        for item in self:
            found += item == wanted
        return found

    def index(self: Any, wanted: Any) -> int:
        if (index := find(self, wanted)) < 0:
            raise ValueError
        return index


class List(Sequence):
    append = push

    def copy(self: Any) -> Any:
        return list(self)

    def extend(self: Any, items: Any) -> None:
        for item in items:
            push(self, item)

    def extend_by_sequence(self: Any, items: Any) -> None:
        """Which may be this list itself."""
        for index in range(len(items)):
            push(self, items[index])

    def insert(self: Any, index: int, item: Any) -> None:
        index = _clamped(index, len(self), 0, len(self))
        push(self, item)
        for later in range(len(self) - 1, index, -1):
            self[later] = self[later - 1]
        self[index] = item

    def pop(self: Any, index: int = -1) -> Any:
        item = self[index]
        for later in range((index + len(self) if index < 0 else index) + 1, len(self)):
            self[later - 1] = self[later]
        truncate(self, len(self) - 1)
        return item

    def remove(self: Any, wanted: Any) -> None:
        List.pop(self, Sequence.index(self, wanted))

    def clear(self: Any) -> None:
        truncate(self, 0)

    def reverse(self: Any) -> None:
        for index in range(len(self) // 2):
            self[index], self[-1 - index] = self[-1 - index], self[index]

    def sort(self: Any, key: Any = None, reverse: bool = False) -> None:
        """By insertion, which is stable, and the quickest way for a hand of cards."""
        ranks = self if key is None else [key(item) for item in self]
        for index in range(1, len(self)):
            item, rank, place = self[index], ranks[index], index
            while place and (ranks[place - 1] < rank if reverse else rank < ranks[place - 1]):
                self[place] = self[place - 1]
                if key is not None:
                    ranks[place] = ranks[place - 1]
                place -= 1
            self[place] = item
            if key is not None:
                ranks[place] = rank


def set_(items: Any = ()) -> Any:
    made = like([], _A_SET)
    Set.update(made, items)
    return made


class Set:
    def add(self: Any, item: Any) -> None:
        if item not in self:
            push(unordered(self), item)

    def update(self: Any, items: Any) -> None:
        for item in unordered(items):
            Set.add(self, item)

    def remove(self: Any, item: Any) -> None:
        List.remove(unordered(self), item)

    def discard(self: Any, item: Any) -> None:
        if item in self:
            Set.remove(self, item)

    def union(self: Any, other: Any) -> Any:
        made = set_(self)
        Set.update(made, other)
        return made

    def intersection(self: Any, other: Any) -> Any:
        return set_(item for item in unordered(other) if item in self)

    def difference(self: Any, other: Any) -> Any:
        others = set_(other)
        return set_(item for item in unordered(self) if item not in others)

    def issubset(self: Any, other: Any) -> bool:
        return not Set.difference(self, other)

    def issuperset(self: Any, other: Any) -> bool:
        return all(item in self for item in unordered(other))

    def equals(self: Any, other: Any) -> bool:
        return len(self) == len(other) and Set.issuperset(self, other)


def dict_(pairs: Any = ()) -> Any:
    made = dict_of([], [], False)
    for key, value in pairs.items() if is_dict(pairs) else pairs:
        made[key] = value
    return made


def counter(items: Any = ()) -> Any:
    made = dict_of([], [], True)
    for item in items:
        made[item] += items[item] if is_dict(items) else 1
    return made


class Dict:
    def __getitem__(self: Any, key: Any) -> Any:
        return Dict.get(self, key, 0 if is_counter(self) else MISSING)

    def __setitem__(self: Any, key: Any, value: Any) -> None:
        if (index := find(keys_of(self), key)) >= 0:
            values_of(self)[index] = value
        else:
            push(keys_of(self), key)
            push(values_of(self), value)

    def get(self: Any, key: Any, default: Any = None) -> Any:
        if (index := find(keys_of(self), key)) >= 0:
            return values_of(self)[index]
        if default is MISSING:
            raise KeyError
        return default

    def setdefault(self: Any, key: Any, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def pop(self: Any, key: Any) -> Any:
        index = Sequence.index(keys_of(self), key)
        List.pop(keys_of(self), index)
        return List.pop(values_of(self), index)

    keys, values = keys_of, values_of

    def items(self: Any) -> Any:
        return [(keys_of(self)[index], values_of(self)[index]) for index in range(len(self))]

    def most_common(self: Any, count: Any = None) -> Any:
        if not is_counter(self):
            raise AttributeError
        ranked = sorted(Dict.items(self), key=lambda pair: pair[1], reverse=True)
        return ranked if count is None else ranked[: max(count, 0)]
