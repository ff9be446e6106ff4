"""Declaring a state's fields, and the slot that each declaration makes: its checks, its start and its layout."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import partial
from numbers import Real
from typing import Any, Literal

from workbench.base.errors import SpecError, brief, check_count
from workbench.compiler.kinds import PILE, Layout, Maybe, View
from workbench.compiler.layouts import layout_for
from workbench.state.containers import Array, Fit, Pile, whole_number

MOST_PLAYERS = 8
NOBODY = -1
_LONGEST = 1_000_000

SeenBy = Literal["all", "owner", "nobody"] | int


@dataclass(frozen=True)
class Declared:
    shape: tuple[int, ...] = ()
    capacity: int | None = None
    seen_by: SeenBy = "all"
    pool: str = ""
    start: Any = None

    def __post_init__(self) -> None:
        for size in (*self.shape, 1 if self.capacity is None else self.capacity):
            check_count("the size of an array or a pile", size, 1, _LONGEST)
        if self.seen_by not in ("all", "owner", "nobody", *range(MOST_PLAYERS)):
            raise SpecError(f'seen_by: must be "all", "owner", "nobody" or a seat\'s number, not {brief(self.seen_by)}')
        if not isinstance(self.pool, str):
            raise SpecError(f"pool: must be a name, not {brief(self.pool)}")


def array(*shape: int, start: Any = None, seen_by: SeenBy = "all") -> Any:
    """A list of a fixed length, or with two sizes a grid. The annotation says what it holds: `list[float]`."""
    if not shape:
        raise SpecError("kit.array needs a length, such as kit.array(2), or kit.array(6, 7) for a grid")
    return Declared(shape, seen_by=seen_by, start=start)


def pile(capacity: int, *, seen_by: SeenBy = "all", pool: str = "") -> Any:
    """A list of whole numbers, empty at first. A bot imagines the piles that it cannot see by dealing their pool."""
    return Declared((), capacity, seen_by, pool)


def piles(count: int, capacity: int, *, seen_by: SeenBy = "all", pool: str = "") -> Any:
    """Several piles. With seen_by="owner", seat i sees pile i. With pool="{seat}", each is in its seat's own pool."""
    return Declared((count,), capacity, seen_by, pool)


def hidden(start: Any = None, *, seen_by: SeenBy = "nobody") -> Any:
    """A single value that is not public. The game's `imagine` must make one up."""
    return Declared(seen_by=seen_by, start=start)


@dataclass(frozen=True, eq=False)
class Slot:
    """`make(name)` gives its starting value. A single value has a `fit`, and anything else has `inner` slots."""

    layout: Layout
    make: Callable[[str], Any]
    fit: Fit | None = None
    inner: dict[Any, "Slot"] = field(default_factory=dict)
    declared: Declared | None = None

    @property
    def is_pile(self) -> bool:
        return self.layout.kind is PILE


@dataclass(frozen=True)
class Leaf:
    """A single value or a pile, anywhere in a state. `owner` is the one seat that sees it, or NOBODY."""

    path: tuple[Any, ...]
    offset: int
    slot: Slot
    is_public: bool = True
    owner: int = NOBODY
    pool: Any = ""
    lacks_seat: bool = False
    """It is declared as a seat's own, and no array says which seat's."""

    @property
    def name(self) -> str:
        return ".".join(map(str, self.path))

    def is_seen_by(self, seat: int | None) -> bool:
        return self.is_public or self.owner == seat

    def inside(self, state: Any) -> Any:
        for step in self.path:
            state = state[step] if isinstance(step, int) else getattr(state, step)
        return state

    def set_in(self, state: Any, value: Any) -> None:
        holder, last = replace(self, path=self.path[:-1]).inside(state), self.path[-1]
        (operator.setitem if isinstance(last, int) else setattr)(holder, last, value)


def leaves(slot: Slot, path: tuple[Any, ...] = (), offset: int = 0, secret: Declared | None = None) -> Iterator[Leaf]:
    """The first index on a leaf's path is the seat that "owner" and "{seat}" mean."""
    if slot.declared and slot.declared.seen_by != "all":
        secret = slot.declared
    for step, inner in slot.inner.items():
        yield from leaves(inner, (*path, step), offset, secret)
        offset += inner.layout.words
    if not slot.inner and secret:
        seat = next((step for step in path if isinstance(step, int)), 0)
        owner = {"owner": seat, "nobody": NOBODY}.get(str(secret.seen_by), secret.seen_by)
        is_own = secret.seen_by == "owner" or "{seat}" in secret.pool
        lacks_seat = is_own and not any(isinstance(step, int) for step in path)
        yield Leaf(path, offset, slot, False, int(owner), secret.pool.replace("{seat}", str(seat)), lacks_seat)
    elif not slot.inner and path:
        yield Leaf(path, offset, slot)


def _real(value: Any, name: str) -> float:
    if not isinstance(value, float | int | Real):
        raise TypeError(f"{name} holds numbers, not {brief(value)}")
    return float(value)


def _yes_or_no(value: Any, name: str) -> bool:
    if isinstance(value, str | list | tuple) or value not in (0, 1):
        raise TypeError(f"{name} holds True or False, not {brief(value)}")
    return bool(value)


def _instance(kind: type, value: Any, name: str) -> Any:
    if not isinstance(value, kind):
        raise TypeError(f"{name} holds {'text' if kind is str else f'a {kind.__name__}'}, not {brief(value)}")
    return value.value if kind is str and isinstance(value, Enum) else value


def _or_none(fit: Fit, value: Any, name: str) -> Any:
    return None if value is None else fit(value, name)


def value_slot(kind: type, is_optional: bool, start: Any, name: str) -> Slot:
    fits: dict[type, Fit] = {int: whole_number, float: _real, bool: _yes_or_no}
    fit, layout = fits.get(kind, partial(_instance, kind)), layout_for(kind)
    assert layout
    if is_optional:
        fit, layout = partial(_or_none, fit), Layout(Maybe(layout.kind))
    elif start is None:
        start = next(iter(kind)) if issubclass(kind, Enum) else kind()
    try:
        start = fit(start, name)
    except (TypeError, OverflowError) as error:
        raise SpecError(str(error)) from None
    return Slot(layout, lambda _: start, fit)


def pile_slot(capacity: int) -> Slot:
    return Slot(Layout(PILE, 1 + capacity, capacity), lambda name: Pile(name, capacity))


def array_slot(element: Slot, length: int) -> Slot:
    def make(name: str) -> Array:
        if element.fit:
            return Array(name, element.fit, [element.make(name)] * length)
        return Array(name, None, [element.make(f"{name}[{index}]") for index in range(length)])

    layout = Layout(View(element.layout, writable=True), length * element.layout.words, length)
    return Slot(layout, make, inner=dict.fromkeys(range(length), element))
