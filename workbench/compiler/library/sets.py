"""`set` and `frozenset`. Python's order of their members is not modelled, so whatever could show it is refused."""

from typing import Any

from workbench.compiler.library.hashing import key_code
from workbench.compiler.library.tables import Table, in_any_order, refuse_order

SETS: Any = (set, frozenset)
SET_LIKE: Any = (*SETS, type({}.keys()), type({}.items()))


def _holds_all(container: Any, items: Any) -> bool:
    for item in in_any_order(items):
        if item not in container:
            return False
    return True


class Comparing:
    """As a set, or a view of a dict's keys, compares with either."""

    def __eq__(self: Any, other: Any) -> Any:
        return len(self) == len(other) and _holds_all(other, self) if isinstance(other, SET_LIKE) else NotImplemented

    def __ne__(self: Any, other: Any) -> Any:
        return not self == other if isinstance(other, SET_LIKE) else NotImplemented

    def __le__(self: Any, other: Any) -> Any:
        return len(self) <= len(other) and _holds_all(other, self) if isinstance(other, SET_LIKE) else NotImplemented

    def __lt__(self: Any, other: Any) -> Any:
        return len(self) < len(other) and _holds_all(other, self) if isinstance(other, SET_LIKE) else NotImplemented

    def __ge__(self: Any, other: Any) -> Any:
        return other <= self if isinstance(other, SET_LIKE) else NotImplemented

    def __gt__(self: Any, other: Any) -> Any:
        return other < self if isinstance(other, SET_LIKE) else NotImplemented

    def isdisjoint(self: Any, other: Any, /) -> bool:
        is_smaller = isinstance(other, SETS) and len(self) < len(other)
        if is_smaller:
            return not any(item in other for item in in_any_order(self))
        return not any(item in self for item in in_any_order(other))


class _Members(Comparing, Table):
    def __init__(self: Any, items: Any = (), /) -> None:
        self._start()
        if not (isinstance(items, tuple) and not items):
            self._update(items)

    @property
    def _table(self) -> Any:
        return self

    def _put(self: Any, item: Any) -> None:
        if self._find(item, code := key_code(item)) < 0:
            self._add(item, code, None)

    def _update(self: Any, items: Any) -> None:
        if not isinstance(items, SETS):
            for item in in_any_order(items):
                self._put(item)
        elif self._codes:
            self._take(items, self, False)
        else:
            items._copy_into(self._emptied())

    def _take(self: Any, source: Any, sieve: Any, is_held: bool) -> Any:
        """Add the members of `source` that `sieve` holds, or those it does not. None of them may be here yet."""
        self._expect(len(source))
        for index in range(len(source._codes)):
            key, code = source._keys[index], source._codes[index]
            if code >= 0 and (sieve._find(key, code) >= 0) == is_held:
                self._add(key, code, None)
        return self

    def _emptied(self: Any) -> Any:
        Table.clear(self)
        return self

    def _drop(self: Any, item: Any) -> bool:
        if (index := self._index(item)) >= 0:
            self._remove(index)
        return bool(index >= 0)

    def _toggle(self: Any, other: Any) -> None:
        for item in in_any_order(set(other)):
            if not self._drop(item):
                self._put(item)

    def _shared(self: Any, other: Any) -> Any:
        """Of two equal members, such as 1 and 1.0, Python keeps that of the smaller set."""
        made = type(self)()
        if isinstance(other, SETS):
            return made._take(self, other, True) if len(other) > len(self) else made._take(other, self, True)
        for item in in_any_order(other):
            if item in self:
                made._put(item)
                if len(made) == len(self):
                    break
        return made

    def __iter__(self) -> Any:
        return refuse_order()

    def copy(self: Any) -> Any:
        return type(self)(self)

    def union(self: Any, *others: Any) -> Any:
        made = self.copy()
        for other in others:
            made._update(other)
        return made

    def intersection(self: Any, *others: Any) -> Any:
        if len(others) == 1:
            return self._shared(others[0])
        made = self.copy()
        for other in others:
            made = made._shared(other)
        return made

    def difference(self: Any, *others: Any) -> Any:
        if len(others) == 1 and isinstance(others[0], SETS):
            return type(self)()._take(self, others[0], False)
        made = self.copy()
        for other in others:
            for item in in_any_order(other):
                made._drop(item)
        return made

    def symmetric_difference(self: Any, other: Any, /) -> Any:
        made = self.copy()
        made._toggle(other)
        return made

    def issubset(self: Any, other: Any, /) -> Any:
        return self <= other if isinstance(other, SETS) else len(self._shared(other)) == len(self)

    def issuperset(self: Any, other: Any, /) -> Any:
        return _holds_all(self, other)

    def __or__(self: Any, other: Any) -> Any:
        return self.union(other) if isinstance(other, SETS) else NotImplemented

    def __and__(self: Any, other: Any) -> Any:
        return self._shared(other) if isinstance(other, SETS) else NotImplemented

    def __sub__(self: Any, other: Any) -> Any:
        return self.difference(other) if isinstance(other, SETS) else NotImplemented

    def __xor__(self: Any, other: Any) -> Any:
        return self.symmetric_difference(other) if isinstance(other, SETS) else NotImplemented

    def _not_implemented(self, _: Any) -> Any:
        """With a set on the left, its own method has already answered."""
        return NotImplemented

    __ror__ = __rand__ = __rsub__ = __rxor__ = _not_implemented


class FrozenSet(_Members):
    stands_for = frozenset


class Set(_Members):
    stands_for = set

    def add(self: Any, item: Any, /) -> None:
        self._put(item)

    def update(self: Any, *others: Any) -> None:
        for other in others:
            self._update(other)

    def discard(self: Any, item: Any, /) -> None:
        self._drop(item)

    def remove(self: Any, item: Any, /) -> None:
        if not self._drop(item):
            raise KeyError

    def pop(self) -> Any:
        return refuse_order()

    def difference_update(self: Any, *others: Any) -> None:
        for other in others:
            for item in in_any_order(other):
                self._drop(item)

    def intersection_update(self: Any, *others: Any) -> None:
        self.intersection(*others)._copy_into(self._emptied())

    def symmetric_difference_update(self: Any, other: Any, /) -> None:
        self._toggle(other)

    def __ior__(self: Any, other: Any) -> Any:
        return self.update(other) or self if isinstance(other, SETS) else NotImplemented

    def __iand__(self: Any, other: Any) -> Any:
        return self.intersection_update(other) or self if isinstance(other, SETS) else NotImplemented

    def __isub__(self: Any, other: Any) -> Any:
        return self.difference_update(other) or self if isinstance(other, SETS) else NotImplemented

    def __ixor__(self: Any, other: Any) -> Any:
        return self._toggle(other) or self if isinstance(other, SETS) else NotImplemented


def codes_in(members: Any) -> Any:
    return [code for code in members._codes if code >= 0]
