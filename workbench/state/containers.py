"""A state's arrays and piles in Python: lists that check what compiled code checks, and name their field."""

from collections.abc import Callable, Iterable
from typing import Any, NoReturn, Self, SupportsIndex

from workbench.base.errors import brief
from workbench.compiler.packing import LARGEST, SMALLEST

Fit = Callable[[Any, str], Any]
"""(value, the field's name) -> the value as the field holds it."""


def whole_number(value: Any, name: str) -> int:
    if type(value) is not int:
        if not (hasattr(value, "__index__") or (isinstance(value, float) and value.is_integer())):
            advice = ": use //, int() or round(), or make it a float" if isinstance(value, float) else ""
            raise TypeError(f"{name} holds whole numbers, not {brief(value)}{advice}")
        value = int(value)
    if not SMALLEST <= value <= LARGEST:
        raise OverflowError(f"{name} overflows: {brief(value)} does not fit in 64 bits")
    return value  # type: ignore[no-any-return]


class Part:
    """A state, an array or a pile. Each has one place, so assigning to it replaces what it holds."""

    __slots__ = ()
    _name: str

    def _take(self, other: Any) -> None:
        """Become a copy of a part of the same shape."""
        raise NotImplementedError

    def _assign(self, value: Any) -> None:
        if value is self:
            return
        if not isinstance(self, list):
            raise TypeError(f"{self._name} cannot be replaced: set its fields, or write {self._name}.become(other)")
        if isinstance(value, Part):
            raise TypeError(f"{self._name} cannot share {value._name}: assign a copy, list({value._name})")
        self[:] = value


class _Items(Part, list[Any]):
    __slots__ = ("_fit", "_name")

    def __init__(self, name: str, fit: Fit | None, items: Iterable[Any] = ()) -> None:
        """Without `fit`, the items are parts."""
        list.__init__(self, items)
        self._name, self._fit = name, fit

    def _outside(self, index: Any) -> IndexError:
        return IndexError(f"{self._name} has no index {index}: its length is {len(self)}")

    def __getitem__(self, index: Any) -> Any:
        try:
            return list.__getitem__(self, index)
        except IndexError:
            raise self._outside(index) from None

    def __setitem__(self, index: Any, value: Any) -> None:
        if isinstance(index, slice):
            self._set_slice(index, list(value))
        elif self._fit is None:
            self[index]._assign(value)
        else:
            try:
                list.__setitem__(self, index, self._fit(value, self._name))
            except IndexError:
                raise self._outside(index) from None

    def _set_slice(self, index: slice, values: list[Any]) -> None:
        positions = range(len(self))[index]
        if len(values) != len(positions):
            self._resize(index, values)
        else:
            for position, value in zip(positions, values, strict=True):
                self[position] = value

    def _resize(self, index: slice, values: list[Any]) -> None:
        raise NotImplementedError

    def _take(self, other: Any) -> None:
        if self._fit:
            list.__setitem__(self, slice(None), other)
        else:
            for ours, theirs in zip(self, other, strict=True):
                ours._take(theirs)

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        return list, (list(self),)


class Array(_Items):
    __slots__ = ()

    def _keep_length(self, *_: Any) -> NoReturn:
        raise TypeError(f"{self._name} is an array, whose length is always {len(self)}. A kit.pile can grow and shrink")

    append = extend = insert = pop = remove = clear = __delitem__ = __iadd__ = __imul__ = _keep_length

    def _resize(self, index: slice, values: list[Any]) -> None:
        self._keep_length()

    def sort(self, **order: Any) -> None:
        self[:] = sorted(self, **order)

    def reverse(self) -> None:
        self[:] = self[::-1]


class Pile(_Items):
    """A list of cards, with a capacity. They are whole numbers, or a table's rows."""

    __slots__ = ("_capacity",)

    def __init__(self, name: str, capacity: int) -> None:
        super().__init__(name, whole_number)
        self._capacity = capacity

    def _admitted(self, value: Any, more: int = 1) -> int:
        if len(self) + more > self._capacity:
            raise OverflowError(f"{self._name} is full: its capacity is {self._capacity}")
        return whole_number(value, self._name)

    def _resize(self, index: slice, values: list[Any]) -> None:
        more = len(values) - len(range(len(self))[index])
        list.__setitem__(self, index, [self._admitted(value, more) for value in values])

    def append(self, value: Any, /) -> None:
        list.append(self, self._admitted(value))

    def insert(self, index: SupportsIndex, value: Any, /) -> None:
        list.insert(self, index, self._admitted(value))

    def extend(self, values: Iterable[Any], /) -> None:
        for value in list(values) if values is self else values:
            self.append(value)

    def __iadd__(self, values: Iterable[Any], /) -> Self:  # type: ignore[misc]
        self.extend(values)
        return self

    def __imul__(self, times: SupportsIndex, /) -> Self:
        self[:] = list(self) * times
        return self

    def pop(self, index: SupportsIndex = -1, /) -> Any:
        if not self:
            raise IndexError(f"{self._name} is empty, so nothing can be taken from it")
        try:
            return list.pop(self, index)
        except IndexError:
            raise self._outside(index) from None

    def _mask(self, seat: int, mask: Any) -> None:
        """Put `mask` in the place of each card that the seat does not know."""
        list.__setitem__(self, slice(None), [mask] * len(self))

    def show(self, to: int | None = None, top: int | None = None) -> None:
        """That seat, or with no `to` every seat, now knows these cards. `top=2` shows only the last two."""
        raise TypeError(f"{self._name} was made before the rules used `show`. Run the cell of the game's class again")

    def remove(self, value: Any, /) -> None:
        if value not in self:
            raise ValueError(f"{self._name} does not hold {brief(value)}")
        list.remove(self, value)
