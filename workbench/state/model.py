"""`kit.State`: all that changes in a game of turns, in fields of a fixed size."""

import inspect
from collections.abc import Iterator
from dataclasses import replace
from enum import Enum
from functools import lru_cache
from types import NoneType, UnionType
from typing import Annotated, Any, ClassVar, Literal, Self, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel

from workbench.base.errors import SpecError, unknown
from workbench.base.plain import plain
from workbench.compiler.kinds import SCALARS, Layout, View
from workbench.compiler.layouts import record_of
from workbench.compiler.packing import Packer
from workbench.compiler.primitives import native
from workbench.state.card_containers import Counts
from workbench.state.containers import Part, Pile
from workbench.state.fields import (
    NOBODY,
    Declared,
    Leaf,
    Sizes,
    Slot,
    array_slot,
    counts_slot,
    leaves,
    pile_slot,
    row_slot,
    rows_by_id,
    value_slot,
)
from workbench.state.knowledge import EVERYONE, UNWATCHED

ASIDE, FRAMES = "_aside_", "_frames"
_MOST_WORDS = 1_000_000
_ALLOWED = "int, float, bool, str, an enum, another State, a kit.array or a kit.pile"


class State(Part):
    """Annotate each field. A number starts at 0, unless the class gives it a value."""

    _types: ClassVar[tuple[tuple[str, Any, bool], ...]] = ()
    """Each field's name, the type at its bottom, and whether that may be None."""
    _has_secrets: ClassVar[bool] = False
    _sizes: ClassVar[Sizes] = Sizes()
    _added: ClassVar[dict[str, Slot]] = {}
    """The kit's own fields, whose names start with _."""
    _is_tracked: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "_sizes" in vars(cls):
            return
        try:
            hints = get_type_hints(cls)
        except NameError as error:
            raise SpecError(f"{cls.__name__}: {error}. Define it first, at the top of the file or cell") from None
        for name, value in vars(cls).items():
            if isinstance(value, Declared) and name not in hints:
                hints[name] = Pile if value.capacity else Counts if value.of else int
        fields = {name: hint for name, hint in hints.items() if get_origin(hint) is not ClassVar and name != "_name"}
        cls._types = tuple((name, *_bottom_of(cls, name, hint)) for name, hint in fields.items())
        cls._has_secrets = not all(leaf.is_public for leaf in leaves_of(cls))

    def __init__(self, **values: Any) -> None:
        self._start("s")
        for name, value in values.items():
            setattr(self, name, value)

    def _start(self, path: str) -> Self:
        slots = slot_of(type(self)).inner
        vars(self).update({name: slot.make(f"{path}.{name}") for name, slot in slots.items()}, _name=path, _slots=slots)
        return self

    @native("set_field")
    def __setattr__(self, name: str, value: Any) -> None:
        held = self.__dict__
        if (slot := held["_slots"].get(name)) is None:
            if not hasattr(getattr(type(self), name, None), "fset"):
                raise AttributeError(f"{type(self).__name__}: {unknown('field', name, held['_slots'])}")
            super().__setattr__(name, value)
        elif slot.fit is None:
            held[name]._assign(value)
        else:
            held[name] = slot.fit(value, f"{held['_name']}.{name}")

    @native("duplicate")
    def copy(self) -> Self:
        made = type(self)()
        made._take(self)
        return made

    @native("overwrite")
    def become(self, other: Self) -> None:
        """Take every value of `other`."""
        if declared_type(type(other)) is not declared_type(type(self)):
            raise TypeError(f"{self._name} is a {type(self).__name__}, and cannot become a {type(other).__name__}")
        self._take(other)

    def _take(self, other: Any) -> None:
        ours, theirs = self.__dict__, other.__dict__
        for name, slot in ours["_slots"].items():
            if slot.fit:
                ours[name] = theirs[name]
            else:
                ours[name]._take(theirs[name])

    def _data(self) -> dict[str, Any]:
        return {name: _plain(getattr(self, name)) for name, *_ in self._types}

    def _words(self) -> list[int]:
        return Packer().laid_out(self, self._layout())

    @native("unmodelled")
    def _bind(self, spec: Any) -> None:
        """Its piles learn their rows from this spec."""
        tables = {cards.of: rows_by_id(spec, cards.of) for cards in self._sizes.tables}
        for holder in self._holders().values() if tables else ():
            holder._rows = tables.get(holder._cards.of, ())

    @native("unmodelled")
    def _mirror_piles(self) -> None:
        """After their words have been written directly."""
        for leaf in self._hidden_piles() if self._is_tracked else ():
            leaf.inside(self)._mirror()

    def _holders(self) -> dict[int, Any]:
        """Its piles of cards and its counts, by offset."""
        if (found := vars(self).get("_found_holders")) is None:
            found = vars(self)["_found_holders"] = {}
            for leaf, sight, aside in _holders_of(slot_of(type(self))):
                holder = found[leaf.offset] = leaf.inside(self)
                holder._offset, holder._sight, holder._aside = leaf.offset, sight, aside
        return found

    @classmethod
    def _fixed_words(cls) -> int:
        return cls._layout().words - (cls._added[FRAMES].layout.words if FRAMES in cls._added else 0)

    @classmethod
    def _layout(cls) -> Layout:
        return slot_of(cls).layout

    @classmethod
    def _hidden_piles(cls) -> list[Leaf]:
        return _hidden_piles(slot_of(cls))

    def __reduce__(self) -> Any:
        return _restored, (type(self), {name: getattr(self, name) for name in slot_of(type(self)).inner})

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self.copy()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={getattr(self, name)!r}' for name, *_ in self._types)})"


def _plain(value: Any) -> Any:
    if isinstance(value, State):
        return value._data()
    if isinstance(value, Counts):
        return dict(zip(value.ids, value, strict=True))
    if isinstance(value, BaseModel):
        return value.id  # type: ignore[attr-defined]
    return [_plain(item) for item in value] if isinstance(value, list) else plain(value)


def _restored(kind: type[State], values: dict[str, Any]) -> State:
    made, saved = kind(), kind.__new__(kind)
    vars(saved).update(values)
    made._take(saved)
    return made


def _bottom_of(owner: type, name: str, hint: Any) -> tuple[Any, bool]:
    origin, inside = get_origin(hint), get_args(hint)
    declared = inspect.getattr_static(owner, name, None)
    is_array = isinstance(declared, Declared) and (declared.shape or declared.capacity or declared.per_seat)
    is_row = isinstance(declared, Declared) and declared.of and not declared.capacity
    if name.startswith("_") or hasattr(State, name):
        raise SpecError(f"{owner.__name__}.{name}: a field cannot have that name")
    if (origin is list or hint in (list, Pile)) and not is_array:
        raise SpecError(f"{owner.__name__}.{name}: needs a size: = kit.array(length), or = kit.pile(capacity)")
    if hint is Counts and not is_row:
        raise SpecError(f'{owner.__name__}.{name}: needs its table: = kit.counts(of="cards")')
    if origin in (list, Annotated) or hint is list:
        return _bottom_of(owner, name, inside[0] if inside else int)
    if origin in (Union, UnionType) and len(inside) == 2 and NoneType in inside:
        return _bottom_of(owner, name, inside[inside[0] is NoneType])[0], True
    if origin is Literal:
        return _bottom_of(owner, name, type(inside[0]))
    if isinstance(hint, type) and issubclass(hint, BaseModel):
        if not (isinstance(declared, Declared) and declared.of):
            raise SpecError(f'{owner.__name__}.{name}: needs its table: = kit.row(of="cards"), or a kit.pile of it')
        return Pile if declared.capacity else BaseModel, False
    if is_row and (hint is Counts or declared.start is not None):
        return Counts, False
    if not (isinstance(hint, type) and (hint in SCALARS or hint is Pile or issubclass(hint, Enum | State))):
        raise SpecError(f"{owner.__name__}.{name}: must be {_ALLOWED}, not {getattr(hint, '__name__', hint)}")
    return hint, False


def slot_of(kind: Any) -> Slot:
    return _slot_of(kind, kind._types)  # a worker fills in a class after making it


@lru_cache(maxsize=1024)
def _slot_of(kind: type[State], types: tuple[tuple[str, Any, bool], ...]) -> Slot:
    slots = {name: _field_slot(kind, name, bottom, is_optional) for name, bottom, is_optional in types}
    slots |= kind._added
    layout = record_of(kind, {name: slot.layout for name, slot in slots.items()}, writable=True)
    if layout.words > _MOST_WORDS:
        raise SpecError(f"{kind.__name__}: holds {layout.words:,} numbers, and the most is {_MOST_WORDS:,}")
    return Slot(layout, lambda path: kind.__new__(kind)._start(path), inner=slots)


def _field_slot(owner: type[State], name: str, bottom: Any, is_optional: bool) -> Slot:
    given, label = getattr(owner, name, None), f"{owner.__name__}.{name}"
    declared = given if isinstance(given, Declared) else Declared(start=given)
    sizes = owner._sizes
    if declared.capacity:
        if bottom not in (Pile, int) or is_optional:
            raise SpecError(f"{label}: a pile holds cards. Annotate it kit.Pile, or list[kit.Pile] for piles")
        slot = pile_slot(declared.capacity, sizes.cards(declared.of))
    elif declared.of:
        cards = sizes.cards(declared.of)
        assert cards
        slot = counts_slot(cards, declared.start or 0, label) if bottom is Counts else row_slot(cards)
    elif bottom is Pile:
        raise SpecError(f"{label}: is annotated as piles, so it needs kit.piles(count, capacity)")
    elif issubclass(bottom, State):
        if is_optional or declared.start is not None:
            raise SpecError(f"{label}: a State inside another is always there, and starts with its own values")
        slot = slot_of(sized(bottom, sizes))
    else:
        slot = value_slot(bottom, is_optional, declared.start, label)
    for length in reversed((sizes.seats,) * declared.per_seat + declared.shape):
        slot = array_slot(slot, length)
    return replace(slot, declared=declared)


@lru_cache(maxsize=256)
def sized(kind: type[State], sizes: Sizes) -> type[State]:
    """For a part of a state. Most need no class of their own."""
    if sizes == kind._sizes or not any(sizes.shapes(each) for each in declarations(kind)):
        return kind
    return subclass_of(kind, sizes)


def subclass_of(kind: type[State], sizes: Sizes, **more: Any) -> type[State]:
    names = {"__module__": kind.__module__, "__qualname__": kind.__qualname__, "_sizes": sizes}
    made: Any = type(kind.__name__, (kind,), names | more)
    made._has_secrets = not all(leaf.is_public for leaf in leaves_of(made))
    return made  # type: ignore[no-any-return]


def declared_type(kind: type[Any]) -> type[Any]:
    """The class that the designer wrote."""
    return kind.__mro__[1] if "_sizes" in vars(kind) and kind is not State else kind


def declarations(kind: type[State]) -> Iterator[Declared]:
    for name, bottom, _ in kind._types:
        if isinstance(declared := getattr(kind, name, None), Declared):
            yield declared
        if issubclass(bottom, State):
            yield from declarations(bottom)


@lru_cache(maxsize=64)
def _holders_of(slot: Slot) -> list[tuple[Leaf, int, int]]:
    """Each with the seats that see it, and the offset of the pile for what is set aside from it."""
    all_leaves = _leaves_of(slot)
    asides = {leaf.pool: leaf.offset for leaf in all_leaves if leaf.name.startswith(ASIDE)}
    found = {}
    for leaf in all_leaves:
        sight = EVERYONE if leaf.is_public else 0 if leaf.owner == NOBODY else 1 << leaf.owner
        if leaf.slot.is_pile and leaf.slot.cards:
            found[leaf.path] = leaf, sight, UNWATCHED if sight else asides.get(leaf.pool, UNWATCHED)
        elif isinstance(holder := leaf.holder(slot).layout.kind, View) and holder.cards:
            found.setdefault(leaf.path[:-1], (replace(leaf, path=leaf.path[:-1]), sight, UNWATCHED))
    return list(found.values())


def leaves_of(kind: type[State]) -> list[Leaf]:
    return _leaves_of(slot_of(kind))


@lru_cache(maxsize=64)
def _leaves_of(slot: Slot) -> list[Leaf]:
    return list(leaves(slot))


def leaf_at(kind: type[State], word: int) -> Leaf:
    """The one that holds that word of the state."""
    return [leaf for leaf in leaves_of(kind) if leaf.offset <= word][-1]


def hidden_words(kind: type[State]) -> tuple[tuple[int, int, int, bool], ...]:
    """Where each run of hidden words starts and stops, the seat that sees it, and whether it is a pile's cards."""
    return _hidden_words(slot_of(kind))


@lru_cache(maxsize=64)
def _hidden_words(slot: Slot) -> tuple[tuple[int, int, int, bool], ...]:
    runs: list[tuple[int, int, int, bool]] = []
    for leaf in _leaves_of(slot):
        if not leaf.is_public:
            start = leaf.offset + leaf.slot.is_pile  # a pile's length is public
            if runs and runs[-1][1:] == (start, leaf.owner, False):
                start = runs.pop()[0]
            runs.append((start, leaf.offset + leaf.slot.layout.words, leaf.owner, leaf.slot.is_pile))
    return tuple(runs)


@lru_cache(maxsize=64)
def _hidden_piles(slot: Slot) -> list[Leaf]:
    piles = [leaf for leaf in _leaves_of(slot) if leaf.slot.is_pile and not leaf.is_public]
    pools = list(dict.fromkeys(leaf.pool for leaf in piles))
    return sorted((replace(leaf, pool=pools.index(leaf.pool)) for leaf in piles), key=lambda leaf: leaf.pool)
