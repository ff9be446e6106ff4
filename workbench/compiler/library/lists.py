"""The methods of lists, piles, arrays and tuples. Each class is only a namespace."""

from operator import index
from typing import Any

from workbench.compiler.library.intrinsics import (
    Index,
    append_items,
    as_tuple,
    filled,
    make_room,
    matching_lanes,
    move_items,
    push,
    resizable,
    same,
    sortable,
    truncate,
)

_SHORTEST_RUN = 12  # chosen: up to here, sorting by insertion is quicker than merging
LANES = 4  # whole numbers that are compared at once
_LARGEST = 2**63 - 1


def _positions(items: Any, start: Any, stop: Any, step: Any) -> Any:
    stride = 1 if step is None else index(step)
    low, high = (0, len(items)) if stride > 0 else (-1, len(items) - 1)
    first = (low if stride > 0 else high) if start is None else _clamped(start, len(items), low, high)
    last = (high if stride > 0 else low) if stop is None else _clamped(stop, len(items), low, high)
    return range(first, last, stride)


def _clamped(position: Index, length: int, low: int, high: int) -> int:
    return max(position + length, low) if position < 0 else min(position, high)


def _like(made: Any, other: Any) -> Any:
    return as_tuple(made) if isinstance(other, tuple) else made


def sliced(items: Any, start: Any, stop: Any, step: Any) -> Any:
    positions = _positions(items, start, stop, step)
    made: Any = []
    if step is None:
        append_items(made, items, positions.start, len(positions))
    else:
        make_room(made, len(positions))
        for position in positions:
            push(made, items[position])
    return _like(made, items)


def append_each(into: Any, items: Any, first: int, count: int) -> None:
    for position in range(first, first + count):
        push(into, items[position])


def set_slice(items: Any, start: Any, stop: Any, step: Any, values: Any) -> None:
    length, positions, new = len(items), _positions(items, start, stop, step), list(values)
    if len(items) != length or (len(new) != len(positions) and positions.step != 1):
        raise ValueError
    if len(new) != len(positions):
        resizable(items)
        for added in range(len(positions), len(new)):
            push(items, new[added])
        end = positions.start + len(positions)
        move_items(items, positions.start + len(new), end, length - end)
        truncate(items, length + len(new) - len(positions))
    for offset in range(len(new)):
        items[positions.start + offset * positions.step] = new[offset]


def delete_slice(items: Any, start: Any, stop: Any, step: Any) -> None:
    resizable(items)
    positions = _positions(items, start, stop, step)
    if positions.step == 1:
        set_slice(items, start, stop, None, ())
    else:
        items[:] = [items[position] for position in range(len(items)) if position not in positions]


def joined(first: Any, second: Any) -> Any:
    made: Any = []
    make_room(made, len(first) + len(second))
    made.extend(first)
    made.extend(second)
    return _like(made, first)


def repeated(items: Any, times: Index) -> Any:
    if len(items) == 1:
        return _like(filled(items[0], times), items)
    made: Any = []
    make_room(made, len(items) * max(times, 0))
    for _ in range(times if items else 0):
        for item in items:
            push(made, item)
    return _like(made, items)


def repeat_in_place(items: Any, times: Index) -> None:
    resizable(items)
    items[:] = items * times


def contains(items: Any, wanted: Any) -> bool:
    for item in items:
        if same(item, wanted):
            return True
    return False


def contains_whole(items: Any, wanted: int) -> bool:
    first, last = 0, len(items) - LANES
    if last < 0:
        return contains(items, wanted)
    while first < last:
        if matching_lanes(items, first, wanted):
            return True
        first += LANES
    return bool(matching_lanes(items, last, wanted))


def row_by_id(rows: Any, name: str) -> Any:
    for row in rows:
        if row.id == name:
            return row
    raise LookupError


def in_range(items: Any, wanted: int) -> bool:
    steps = (wanted - items.start) // items.step
    return bool(0 <= steps < len(items) and items[steps] == wanted)


def equal_items(a: Any, b: Any) -> bool:
    return len(a) == len(b) and _common_length(a, b) == len(a)


def in_order(a: Any, b: Any, compare: Any) -> Any:
    count = _common_length(a, b)
    return compare(a[count], b[count]) if count < len(a) and count < len(b) else compare(len(a), len(b))


def _common_length(a: Any, b: Any) -> int:
    count = 0
    while count < len(a) and count < len(b) and same(a[count], b[count]):
        count += 1
    return count


class Sequence:
    def count(self: Any, wanted: Any, /) -> int:
        found = 0
        for item in self:
            found += same(item, wanted)
        return found

    def index(self: Any, wanted: Any, start: Index = 0, stop: Index = _LARGEST, /) -> int:
        for position in range(_clamped(start, len(self), 0, len(self)), _clamped(stop, len(self), 0, len(self))):
            if same(self[position], wanted):
                return position
        raise ValueError


class List(Sequence):
    append = push

    def copy(self: Any) -> Any:
        return list(self)

    def extend(self: Any, items: Any, /) -> None:
        resizable(self)
        if isinstance(items, list):  # which may be this list itself
            append_items(self, items, 0, len(items))
        else:
            for item in items:
                push(self, item)

    def insert(self: Any, position: Index, item: Any, /) -> None:
        position = _clamped(position, len(self), 0, len(self))
        push(self, item)
        move_items(self, position + 1, position, len(self) - 1 - position)
        self[position] = item

    def pop(self: Any, position: Index = -1, /) -> Any:
        resizable(self)
        item, last = self[position], len(self) - 1
        if (position := position + len(self) if position < 0 else position) < last:
            move_items(self, position, position + 1, last - position)
        truncate(self, last)
        return item

    def remove(self: Any, wanted: Any, /) -> None:
        List.pop(self, Sequence.index(self, wanted))

    def clear(self: Any) -> None:
        truncate(self, 0)

    def reverse(self: Any) -> None:
        reverse_between(self, 0, len(self))

    def sort(self: Any, *, key: Any = None, reverse: Index = 0) -> None:
        """While it is sorted, Python's list seems empty to the key."""
        if key is None:
            _sort(self, None, reverse)
            return
        items = list(self)
        truncate(self, 0)
        sort_by(items, key, reverse)
        if self:
            raise ValueError
        self.extend(items)


class Array(List):
    def sort(self: Any, *, key: Any = None, reverse: Index = 0) -> None:
        self[:] = sorted(self, key=key, reverse=bool(reverse))


def sort_by(items: Any, key: Any, reverse: int) -> None:
    if key is None:
        _sort(items, None, reverse)
    else:
        _sort([key(item) for item in items], items, reverse)


def _sort(ranks: Any, riders: Any, reverse: int) -> None:
    """A natural merge sort, which is stable. `riders`, if there are any, move as their ranks do."""
    for rank in ranks:
        sortable(rank)
    if len(ranks) <= _SHORTEST_RUN:
        _insert(ranks, riders, reverse, 0, 1, len(ranks))
    else:
        _merge_runs(ranks, riders, reverse, _runs(ranks, riders, reverse))


def _precedes(a: Any, b: Any, reverse: int) -> bool:
    return bool(b < a if reverse else a < b)


def _insert(ranks: Any, riders: Any, reverse: int, first: int, unsorted: int, end: int) -> None:
    for place in range(unsorted, end):
        rank, rider = ranks[place], None if riders is None else riders[place]
        while place > first and _precedes(rank, ranks[place - 1], reverse):
            ranks[place] = ranks[place - 1]
            if riders is not None:
                riders[place] = riders[place - 1]
            place -= 1
        ranks[place] = rank
        if riders is not None:
            riders[place] = rider


def _runs(ranks: Any, riders: Any, reverse: int) -> list[int]:
    """Put stretches in order, keeping those that already are. Returns where they start and end."""
    edges = [0]
    while (first := edges[-1]) < len(ranks):
        end = first + 1
        is_falling = end < len(ranks) and _precedes(ranks[end], ranks[first], reverse)
        while end < len(ranks) and _precedes(ranks[end], ranks[end - 1], reverse) == is_falling:
            end += 1
        if is_falling:
            reverse_between(ranks, first, end)
            if riders is not None:
                reverse_between(riders, first, end)
        edges.append(max(end, min(first + _SHORTEST_RUN, len(ranks))))
        _insert(ranks, riders, reverse, first, end, edges[-1])
    return edges


def reverse_between(items: Any, first: int, end: int) -> None:
    for step in range((end - first) // 2):
        items[first + step], items[end - 1 - step] = items[end - 1 - step], items[first + step]


def _merge_runs(ranks: Any, riders: Any, reverse: int, edges: list[int]) -> None:
    spare: Any = []
    spare_riders: Any = []
    width, runs = 1, len(edges) - 1
    while width < runs:
        for second in range(width, runs, 2 * width):
            place, right, end = edges[second - width], edges[second], edges[min(second + width, runs)]
            truncate(spare, 0)
            append_items(spare, ranks, place, right - place)
            if riders is not None:
                truncate(spare_riders, 0)
                append_items(spare_riders, riders, place, right - place)
            left = 0
            while left < len(spare):
                takes_right = right < end and _precedes(ranks[right], spare[left], reverse)
                ranks[place] = ranks[right] if takes_right else spare[left]
                if riders is not None:
                    riders[place] = riders[right] if takes_right else spare_riders[left]
                place, right, left = place + 1, right + takes_right, left + (not takes_right)
        width *= 2
