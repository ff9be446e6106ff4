"""`dict`, its views, `defaultdict` and `Counter`."""

import collections
from collections.abc import Iterator
from itertools import repeat
from types import MappingProxyType
from typing import Any

from workbench.compiler.library.hashing import key_code
from workbench.compiler.library.intrinsics import MISSING, Index, is_mapping, same, struct
from workbench.compiler.library.sets import Comparing
from workbench.compiler.library.tables import Stamped, Table, entries, in_any_order


class _View:
    """It shows the dict as it is now, not as it was."""

    _table: Any

    @property
    def _stamp(self) -> Any:
        return self._table._stamp

    def __len__(self) -> int:
        return len(self._table)

    def __iter__(self: Stamped) -> Iterator[Any]:
        for index in entries(self, False):
            yield self[0]._at(index)

    def __reversed__(self: Stamped) -> Iterator[Any]:
        for index in entries(self, True):
            yield self[0]._at(index)


class Keys(Comparing, _View):
    stands_for: type = type({}.keys())

    def _at(self, index: int) -> Any:
        return self._table._keys[index]

    def __contains__(self, key: Any) -> bool:
        return key in self._table

    def __or__(self, other: Any) -> Any:
        return set(self).union(other)

    def __ror__(self, other: Any) -> Any:
        return set(other).union(self)

    def __sub__(self, other: Any) -> Any:
        return set(self).difference(other)

    def __rsub__(self, other: Any) -> Any:
        return set(other).difference(self)

    def __xor__(self, other: Any) -> Any:
        return set(self).symmetric_difference(other)

    def __and__(self, other: Any) -> Any:
        """Of two equal keys, such as 1 and 1.0, Python keeps that of the side which it goes through."""
        if (type(other) is set and len(self) <= len(other)) or (type(other) is type(self) and len(other) > len(self)):
            return {key for key in self if key in other}
        return {key for key in in_any_order(other) if key in self}

    __rxor__, __rand__ = __xor__, __and__


class Values(_View):
    stands_for: type = type({}.values())

    def _at(self, index: int) -> Any:
        return self._table._values[index]


class Items(Comparing, _View):
    stands_for: type = type({}.items())

    def _at(self, index: int) -> Any:
        return self._table._keys[index], self._table._values[index]

    def __contains__(self, pair: Any) -> Any:
        if not isinstance(pair, tuple) or len(pair) != 2:
            return False
        return (index := self._table._index(pair[0])) >= 0 and same(self._table._values[index], pair[1])


class Dict(Table):
    stands_for: type = dict

    def __init__(self: Any, items: Any = (), /, **named: Any) -> None:
        self._start()
        if not (isinstance(items, tuple) and not items):
            self._update(items)
        if named:
            self._update(named)

    @property
    def _table(self) -> Any:
        return self

    def _at(self: Any, index: int) -> Any:
        return self._keys[index]

    __iter__, __reversed__ = _View.__iter__, _View.__reversed__

    def _update(self: Any, items: Any) -> None:
        for key, value in items.items() if is_mapping(items) else items:
            self[key] = value

    def _missing(self, key: Any) -> Any:
        raise KeyError

    def __getitem__(self: Any, key: Any) -> Any:
        index = self._index(key)
        return self._values[index] if index >= 0 else self._missing(key)

    def __setitem__(self: Any, key: Any, value: Any) -> None:
        if (index := self._find(key, code := key_code(key))) >= 0:
            self._values[index] = value
        else:
            self._add(key, code, value)

    def __delitem__(self, key: Any) -> None:
        self.pop(key)

    def get(self: Any, key: Any, default: Any = None, /) -> Any:
        index = self._index(key)
        return self._values[index] if index >= 0 else default

    def setdefault(self: Any, key: Any, default: Any = None, /) -> Any:
        if (index := self._find(key, code := key_code(key))) < 0:
            self._add(key, code, default)
        return self._values[index]

    def pop(self: Any, key: Any, default: Any = MISSING, /) -> Any:
        if (index := self._index(key)) >= 0:
            value = self._values[index]
            self._remove(index)
            return value
        if default is MISSING:
            raise KeyError
        return default

    def popitem(self: Any) -> Any:
        pair = self._keys[-1], self._values[-1]
        self._remove(len(self._keys) - 1)
        return pair

    def update(self, items: Any = (), /, **named: Any) -> None:
        self._update(items)
        if named:
            self._update(named)

    def copy(self: Any) -> Any:
        return self._copy_into({})

    def keys(self) -> Any:
        return struct(Keys, _table=self)

    def values(self) -> Any:
        return struct(Values, _table=self)

    def items(self) -> Any:
        return struct(Items, _table=self)

    def __eq__(self, other: Any) -> Any:
        return self.items() == other.items() if isinstance(other, dict) else NotImplemented

    def __ne__(self, other: Any) -> Any:
        return self.items() != other.items() if isinstance(other, dict) else NotImplemented

    def __or__(self, other: Any) -> Any:
        if not isinstance(other, dict):
            return NotImplemented
        made = self.copy()
        made._update(other)
        return made

    def __ior__(self, other: Any) -> Any:
        self._update(other)
        return self


def from_keys(keys: Any, value: Any = None, /) -> Any:
    return {key: value for key in keys}  # noqa: C420


class DefaultDict(Dict):
    stands_for = collections.defaultdict

    def __init__(self, factory: Any = None, items: Any = (), /, **named: Any) -> None:
        if not (factory is None or callable(factory)):
            raise TypeError
        self.default_factory = factory
        Dict.__init__(self, items)
        if named:
            self._update(named)

    def _missing(self: Any, key: Any) -> Any:
        self[key] = self.default_factory()
        return self._values[self._index(key)]

    def copy(self) -> Any:
        return self._copy_into(collections.defaultdict(self.default_factory))


class Counter(Dict):
    stands_for = collections.Counter

    def __init__(self, items: Any = None, /, **named: Any) -> None:
        self._start()
        self.update(items)
        if named:
            self.update(dict(named))

    def _missing(self, key: Any) -> int:
        return 0

    def __delitem__(self, key: Any) -> None:
        self.pop(key, None)

    def update(self: Any, items: Any = None, /) -> None:  # type: ignore[override]
        if is_mapping(items):
            was_empty = not self
            for key, count in items.items():
                self[key] = count if was_empty else count + self[key]
        elif items is not None:
            for key in items:
                if (index := self._find(key, code := key_code(key))) >= 0:
                    self._values[index] = self._values[index] + 1
                else:
                    self._add(key, code, 1)

    def subtract(self, items: Any = None, /) -> None:
        if items is not None:
            for key, count in items.items() if is_mapping(items) else zip(items, repeat(1)):
                self[key] = self[key] - count

    def copy(self) -> Any:
        return self._copy_into(collections.Counter())

    def total(self) -> Any:
        return sum(self.values())

    def elements(self: Stamped) -> Iterator[Any]:
        for index in entries(self, False):
            yield from repeat(self[0]._keys[index], self[0]._values[index])

    def most_common(self, n: Any = None) -> Any:
        ranked = sorted(self.items(), key=lambda pair: pair[1], reverse=True)
        return ranked if n is None else _first(ranked, n)

    def _combined(self, other: Any, how: Any, of_the_rest: Any) -> Any:
        if not isinstance(other, collections.Counter):
            return NotImplemented
        made: Any = collections.Counter()
        for key, count in self.items():
            if (new := how(count, other[key])) > 0:
                made[key] = new
        if of_the_rest is not None:
            for key, count in other.items():
                if key not in self and (new := of_the_rest(count)) > 0:
                    made[key] = new
        return made

    def __add__(self, other: Any) -> Any:
        return self._combined(other, lambda a, b: a + b, lambda count: count)

    def __sub__(self, other: Any) -> Any:
        return self._combined(other, lambda a, b: a - b, lambda count: 0 - count)

    def __or__(self, other: Any) -> Any:
        return self._combined(other, lambda a, b: b if a < b else a, lambda count: count)

    def __and__(self, other: Any) -> Any:
        return self._combined(other, lambda a, b: a if a < b else b, None)

    def __pos__(self) -> Any:
        return self._combined(collections.Counter(), lambda count, _: count, None)

    def __neg__(self: Any) -> Any:
        return collections.Counter() - self

    def _positive(self) -> Any:
        for key in [key for key, count in self.items() if not count > 0]:
            del self[key]
        return self

    def __iadd__(self, other: Any) -> Any:
        for key, count in other.items():
            self[key] += count
        return self._positive()

    def __isub__(self, other: Any) -> Any:
        for key, count in other.items():
            self[key] -= count
        return self._positive()

    def _always(self, other: Any, holds: Any) -> Any:
        if not isinstance(other, collections.Counter):
            return NotImplemented
        return all(holds(self[key], other[key]) for key in self) and all(holds(self[key], other[key]) for key in other)

    def __eq__(self, other: Any) -> Any:
        if isinstance(other, collections.Counter):
            return self._always(other, lambda a, b: a == b)
        return Dict.__eq__(self, other)

    def __ne__(self, other: Any) -> Any:
        return not self == other if isinstance(other, dict) else NotImplemented

    def __le__(self, other: Any) -> Any:
        return self._always(other, lambda a, b: a <= b)

    def __ge__(self, other: Any) -> Any:
        return self._always(other, lambda a, b: a >= b)

    def __lt__(self, other: Any) -> Any:
        return self <= other and self != other

    def __gt__(self, other: Any) -> Any:
        return self >= other and self != other


def _first(items: Any, count: Index) -> Any:
    return items[: max(count, 0)]


class Proxy(Table):
    """A `MappingProxyType` of a plain dict."""

    stands_for = MappingProxyType
    _table, _at, _missing = Dict._table, Dict._at, Dict._missing
    __iter__, __getitem__, get, copy = Dict.__iter__, Dict.__getitem__, Dict.get, Dict.copy
    keys, values, items = Dict.keys, Dict.values, Dict.items
