"""The hash table under every dict and set: entries in the order they came, and slots with linear probing."""

from collections.abc import Iterator
from typing import Annotated, Any

from workbench.compiler.library.hashing import key_code
from workbench.compiler.library.intrinsics import filled, make_room, push, refuse, same, truncate

FIELDS = ("_codes", "_keys", "_values", "_slots", "_size", "_stamp")
_MOST_SCANNED = 8  # chosen: so few entries are found sooner without slots
_FREE = -1


def _stamped(container: Any) -> Any:
    return container, container._stamp


Stamped = Annotated[Any, _stamped]
"""A container, and its count of changes when the call was made."""


def slot_count(entries: int) -> int:
    return 0 if entries < _MOST_SCANNED else 1 << (3 * entries).bit_length()


def fill_slots(slots: list[int], codes: list[int]) -> None:
    for index in range(len(codes)):
        slots[_slot_of(slots, codes[index], _FREE)] = index


def _slot_of(slots: list[int], code: int, index: int) -> int:
    place = code & (len(slots) - 1)
    while slots[place] != index:
        place = (place + 1) & (len(slots) - 1)
    return place


def fields_of(pairs: list[tuple[Any, Any]], is_ordered: bool) -> tuple[Any, ...]:
    """FIELDS for a dict or a set from outside the rules. This runs as Python."""
    entries = [(key_code(key), key, value) for key, value in pairs]
    if not is_ordered:  # a set of text has another order in each process
        entries.sort(key=lambda entry: entry[0])
    codes, keys, values = ([entry[part] for entry in entries] for part in range(3))
    if slots := [_FREE] * slot_count(len(codes)):
        fill_slots(slots, codes)
    return codes, keys, values, slots, len(codes), 0


class Table:
    """A removed entry stays until the table is next rebuilt, with its code inverted."""

    _codes: list[int]
    _keys: list[Any]
    _values: list[Any]
    _slots: list[int]

    def _start(self: Any) -> None:
        self._codes, self._keys, self._values, self._slots, self._size, self._stamp = [], [], [], [], 0, 0

    def _find(self, key: Any, code: int) -> int:
        codes, slots = self._codes, self._slots
        if not slots:
            for index in range(len(codes)):
                if codes[index] == code and same(self._keys[index], key):
                    return index
            return -1
        place = code & (len(slots) - 1)
        while (index := slots[place]) != _FREE:
            if codes[index] == code and same(self._keys[index], key):
                return index
            place = (place + 1) & (len(slots) - 1)
        return -1

    def _index(self: Any, key: Any) -> Any:
        return self._find(key, key_code(key))

    def _add(self: Any, key: Any, code: int, value: Any) -> None:
        """A key that it does not hold."""
        codes = self._codes
        if len(codes) >= (len(self._slots) // 2 or _MOST_SCANNED):
            self._rebuild(0)
        if self._slots:
            self._slots[_slot_of(self._slots, code, _FREE)] = len(codes)
        push(codes, code)
        push(self._keys, key)
        push(self._values, value)
        self._size += 1
        self._stamp += 1

    def _expect(self: Any, more: int) -> None:
        if len(self._codes) + more > (len(self._slots) // 2 or _MOST_SCANNED):
            self._rebuild(more)

    def _rebuild(self: Any, more: int) -> None:
        codes, keys, values, kept = self._codes, self._keys, self._values, 0
        for index in range(len(codes)):
            if codes[index] >= 0:
                codes[kept], keys[kept], values[kept] = codes[index], keys[index], values[index]
                kept += 1
        self._cut(kept)
        make_room(codes, kept + more)
        make_room(keys, kept + more)
        if slot_count(kept + more) > len(self._slots):
            self._slots = filled(_FREE, slot_count(kept + more))
        else:
            for place in range(len(self._slots)):
                self._slots[place] = _FREE
        if self._slots:
            fill_slots(self._slots, codes)

    def _cut(self: Any, count: int) -> None:
        truncate(self._codes, count)
        truncate(self._keys, count)
        truncate(self._values, count)

    def _remove(self: Any, index: int) -> None:
        self._size -= 1
        self._stamp += 1
        codes, count = self._codes, len(self._codes)
        codes[index] = ~codes[index]
        # No probe passes over the newest entry's slot, so it can be freed. The last entry is then always in use.
        while count and codes[count - 1] < 0:
            count -= 1
            if self._slots:
                self._slots[_slot_of(self._slots, ~codes[count], count)] = _FREE
        self._cut(count)

    def _copy_into(self: Any, made: Any) -> Any:
        made._codes.extend(self._codes)
        made._keys.extend(self._keys)
        made._values.extend(self._values)
        made._slots.extend(self._slots)
        made._size = self._size
        return made

    def __len__(self: Any) -> Any:
        return self._size

    def __contains__(self: Any, key: Any) -> Any:
        return self._index(key) >= 0

    def clear(self: Any) -> None:
        self._stamp += 1
        self._size = 0
        self._cut(0)
        truncate(self._slots, 0)


def entries(stamped: Any, is_reversed: bool) -> Iterator[int]:
    """The index of each. Python raises an error, or skips some, if keys come or go meanwhile."""
    container, stamp = stamped
    table = container._table
    count = len(table._codes)
    for step in range(count):
        if table._stamp != stamp:
            break
        if table._codes[index := count - 1 - step if is_reversed else step] >= 0:
            yield index
    if table._stamp != stamp:
        raise RuntimeError


def _members(self: Stamped) -> Iterator[Any]:
    for index in entries(self, False):
        yield self[0]._keys[index]


def in_any_order(items: Any) -> Any:
    """For a caller to which the order of a set's members cannot matter."""
    return _members(items) if isinstance(items, (set, frozenset)) else items


def refuse_order() -> Any:
    refuse("a set has no fixed order: go through sorted(...) of it")
