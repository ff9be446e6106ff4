"""`kit.State`: all that changes in a game of turns, in fields of a fixed size."""

import inspect
from dataclasses import replace
from enum import Enum
from functools import lru_cache
from types import NoneType, UnionType
from typing import Annotated, Any, ClassVar, Literal, Self, Union, get_args, get_origin, get_type_hints

from workbench.base.errors import SpecError, unknown
from workbench.base.plain import plain
from workbench.compiler.kinds import SCALARS, Layout
from workbench.compiler.layouts import record_of
from workbench.compiler.packing import Packer
from workbench.compiler.primitives import native
from workbench.state.containers import Part, Pile
from workbench.state.fields import Declared, Leaf, Slot, array_slot, leaves, pile_slot, value_slot

_MOST_WORDS = 1_000_000
_ALLOWED = "int, float, bool, str, an enum, another State, a kit.array or a kit.pile"


class State(Part):
    """Annotate each field. A number starts at 0, unless the class gives it a value."""

    _types: ClassVar[tuple[tuple[str, Any, bool], ...]] = ()
    """Each field's name, the type at its bottom, and whether that may be None."""
    _has_secrets: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        try:
            hints = get_type_hints(cls)
        except NameError as error:
            raise SpecError(f"{cls.__name__}: {error}. Define it first, at the top of the file or cell") from None
        for name, value in vars(cls).items():
            if isinstance(value, Declared) and name not in hints:
                hints[name] = int if value.capacity is None else Pile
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
        if type(other) is not type(self):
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

    @classmethod
    def _layout(cls) -> Layout:
        return slot_of(cls).layout

    @classmethod
    def _hidden_piles(cls) -> list[Leaf]:
        return _hidden_piles(slot_of(cls))

    def __reduce__(self) -> Any:
        return _restored, (type(self), {name: getattr(self, name) for name, *_ in self._types})

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={getattr(self, name)!r}' for name, *_ in self._types)})"


def _plain(value: Any) -> Any:
    if isinstance(value, State):
        return value._data()
    return [_plain(item) for item in value] if isinstance(value, list) else plain(value)


def _restored(kind: type[State], values: dict[str, Any]) -> State:
    made, saved = kind(), kind.__new__(kind)
    vars(saved).update(values)
    made._take(saved)
    return made


def _bottom_of(owner: type, name: str, hint: Any) -> tuple[Any, bool]:
    origin, inside = get_origin(hint), get_args(hint)
    declared = inspect.getattr_static(owner, name, None)
    is_array = isinstance(declared, Declared) and (declared.shape or declared.capacity)
    if name.startswith("_") or hasattr(State, name):
        raise SpecError(f"{owner.__name__}.{name}: a field cannot have that name")
    if (origin is list or hint in (list, Pile)) and not is_array:
        raise SpecError(f"{owner.__name__}.{name}: needs a size: = kit.array(length), or = kit.pile(capacity)")
    if origin in (list, Annotated) or hint is list:
        return _bottom_of(owner, name, inside[0] if inside else int)
    if origin in (Union, UnionType) and len(inside) == 2 and NoneType in inside:
        return _bottom_of(owner, name, inside[inside[0] is NoneType])[0], True
    if origin is Literal:
        return _bottom_of(owner, name, type(inside[0]))
    if not (isinstance(hint, type) and (hint in SCALARS or hint is Pile or issubclass(hint, Enum | State))):
        raise SpecError(f"{owner.__name__}.{name}: must be {_ALLOWED}, not {getattr(hint, '__name__', hint)}")
    return hint, False


def slot_of(kind: Any) -> Slot:
    return _slot_of(kind, kind._types)  # a worker fills in a class after making it


@lru_cache(maxsize=1024)
def _slot_of(kind: type[State], types: tuple[tuple[str, Any, bool], ...]) -> Slot:
    slots = {name: _field_slot(kind, name, bottom, is_optional) for name, bottom, is_optional in types}
    layout = record_of(kind, {name: slot.layout for name, slot in slots.items()}, writable=True)
    if layout.words > _MOST_WORDS:
        raise SpecError(f"{kind.__name__}: holds {layout.words:,} numbers, and the most is {_MOST_WORDS:,}")
    return Slot(layout, lambda path: kind.__new__(kind)._start(path), inner=slots)


def _field_slot(owner: type, name: str, bottom: Any, is_optional: bool) -> Slot:
    given, label = getattr(owner, name, None), f"{owner.__name__}.{name}"
    declared = given if isinstance(given, Declared) else Declared(start=given)
    if declared.capacity:
        if bottom not in (Pile, int) or is_optional:
            raise SpecError(f"{label}: a pile holds whole numbers. Annotate it kit.Pile, or list[kit.Pile] for piles")
        slot = pile_slot(declared.capacity)
    elif bottom is Pile:
        raise SpecError(f"{label}: is annotated as piles, so it needs kit.piles(count, capacity)")
    elif issubclass(bottom, State):
        if is_optional or declared.start is not None:
            raise SpecError(f"{label}: a State inside another is always there, and starts with its own values")
        slot = slot_of(bottom)
    else:
        slot = value_slot(bottom, is_optional, declared.start, label)
    for length in reversed(declared.shape):
        slot = array_slot(slot, length)
    return replace(slot, declared=declared)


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
