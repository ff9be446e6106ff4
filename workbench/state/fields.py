"""Declaring a state's fields, and the slot that each declaration makes: its checks, its start and its layout."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import partial
from numbers import Real
from typing import Any, Literal

from workbench.base.errors import SpecError, brief, check_count
from workbench.compiler.kinds import INT, Layout, Maybe, PileAt, View
from workbench.compiler.layouts import layout_for
from workbench.state.card_containers import CardPile, CardSet, Counts
from workbench.state.cards import NO_CARD, lay_open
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
    of: str = ""
    per_seat: bool = False
    """Its first size is the number of seats in play."""

    def __post_init__(self) -> None:
        for size in (*self.shape, 1 if self.capacity is None else self.capacity):
            check_count("the size of an array or a pile", size, 1, _LONGEST)
        if self.seen_by not in ("all", "owner", "nobody", *range(MOST_PLAYERS)):
            raise SpecError(f'seen_by: must be "all", "owner", "nobody" or a seat\'s number, not {brief(self.seen_by)}')
        for name, what in (("pool", "a name"), ("of", 'the name of a table, such as "cards"')):
            if not isinstance(getattr(self, name), str):
                raise SpecError(f"{name}: must be {what}, not {brief(getattr(self, name))}")


@dataclass(frozen=True)
class Sizes:
    """What a spec and the rules make of a state's declarations. The defaults stand in until there is a spec."""

    seats: int = 2
    tables: tuple[CardSet, ...] = ()
    is_tracked: bool = False
    """Seats keep track of hidden cards."""
    row_count: int = 0

    def cards(self, of: str) -> CardSet | None:
        if not of:
            return CardSet(self.seats) if self.is_tracked else None
        return next((each for each in self.tables if each.of == of), CardSet(self.seats, of, ("",), 0))

    def rows_in(self, spec: Any) -> list[Any]:
        """Those of its tables, in the order of their numbers."""
        return [row for cards in self.tables for row in rows_by_id(spec, cards.of)]

    def shapes(self, declared: Declared) -> bool:
        return declared.per_seat or bool(declared.of) or (self.is_tracked and declared.capacity is not None)


def rows_by_id(spec: Any, table: str) -> tuple[Any, ...]:
    """States number rows in this order, so that a sheet can be sorted."""
    return tuple(sorted(getattr(spec, table), key=operator.attrgetter("id")))


def array(*shape: int, start: Any = None, seen_by: SeenBy = "all") -> Any:
    """A list of a fixed length, or with two sizes a grid. The annotation says what it holds: `list[float]`."""
    if not shape:
        raise SpecError("kit.array needs a length, such as kit.array(2), or kit.array(6, 7) for a grid")
    return Declared(shape, seen_by=seen_by, start=start)


def per_seat(each: Any = None, *, start: Any = None, seen_by: SeenBy = "all") -> Any:
    """A list with an item for each seat in play. For a pile each, give it one: `kit.per_seat(kit.pile(9))`."""
    if not isinstance(each, Declared):
        return Declared(seen_by=seen_by, start=start if each is None else each, per_seat=True)
    return replace(each, per_seat=True, seen_by=each.seen_by if seen_by == "all" else seen_by)


def pile(capacity: int, *, of: str = "", seen_by: SeenBy = "all", pool: str = "") -> Any:
    """A list of cards, empty at first: rows of the spec's table `of`, or else whole numbers.

    A bot imagines the cards that it does not know by dealing again those of each `pool`.
    """
    return Declared((), capacity, seen_by, pool, of=of)


def piles(count: int, capacity: int, *, of: str = "", seen_by: SeenBy = "all", pool: str = "") -> Any:
    """Several piles. With seen_by="owner", seat i sees pile i. With pool="{seat}", each is in its seat's own pool."""
    return Declared((count,), capacity, seen_by, pool, of=of)


def counts(*, of: str, start: int = 0) -> Any:
    """A whole number for each row of the spec's table `of`, as in `s.supply[card] -= 1`. Annotate it `kit.Counts`."""
    return Declared(start=start, of=of)


def row(*, of: str) -> Any:
    """One row of the spec's table `of`, or None, as it is at first. Annotate it with the rows' class."""
    return Declared(of=of)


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
    cards: CardSet | None = None
    """What its pile holds, its counts count, or its one row is of."""

    @property
    def is_pile(self) -> bool:
        return self.layout.kind.is_pile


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
            state = state[step] if isinstance(state, list) else getattr(state, step)
        return state

    def holder(self, root: Slot) -> Slot:
        for step in self.path[:-1]:
            root = root.inner[step]
        return root

    def set_in(self, state: Any, value: Any) -> None:
        holder, last = replace(self, path=self.path[:-1]).inside(state), self.path[-1]
        (operator.setitem if isinstance(holder, list) else setattr)(holder, last, value)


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
        pool = secret.pool.replace("{seat}", str(seat)), slot.cards.of if slot.cards else ""
        yield Leaf(path, offset, slot, False, int(owner), pool, lacks_seat)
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


def pile_slot(capacity: int, cards: CardSet | None = None, is_open_ended: bool = False) -> Slot:
    layout = Layout(PileAt(cards, is_open_ended), 1 + capacity, capacity)
    return Slot(layout, lambda name: CardPile(name, capacity, cards) if cards else Pile(name, capacity), cards=cards)


def counts_slot(cards: CardSet, start: int, name: str) -> Slot:
    count, length = value_slot(int, False, start, name), len(cards.ids)
    layout = Layout(View(count.layout, writable=True, cards=cards), length, length)
    inner = dict.fromkeys(cards.ids, count)
    return Slot(layout, lambda name: Counts(name, count.make(name), cards), inner=inner, cards=cards)


def row_slot(cards: CardSet) -> Slot:
    def fit(card: Any, name: str) -> Any:
        if card is not None:
            if isinstance(card, str) or (word := cards.word_of(card, name)) == NO_CARD:
                raise cards.misfit(card, name)
            lay_open(cards.first, word)
        return card

    return Slot(Layout(INT, cards=cards, laid=lay_open), lambda _: None, fit, cards=cards)


def array_slot(element: Slot, length: int) -> Slot:
    def make(name: str) -> Array:
        if element.fit:
            return Array(name, element.fit, [element.make(name)] * length)
        return Array(name, None, [element.make(f"{name}[{index}]") for index in range(length)])

    layout = Layout(View(element.layout, writable=True), length * element.layout.words, length)
    return Slot(layout, make, inner=dict.fromkeys(range(length), element))
