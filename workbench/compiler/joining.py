"""The one kind that can stand for two, as a variable or a list needs."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from enum import Enum, Flag
from functools import reduce
from typing import Any

import numpy as np

from workbench.compiler.kinds import (
    BOOL,
    FLOAT,
    INT,
    NEVER,
    NONE,
    NUMBERS,
    TEXT,
    Choice,
    Const,
    DictOf,
    Flavour,
    Kind,
    Layout,
    ListOf,
    Maybe,
    TupleOf,
    View,
)
from workbench.compiler.refusals import CannotCompile

_LONGEST_TUPLE = 8  # a longer constant is kept in memory, not in registers
_FLAVOURS: dict[type, Flavour] = {list: "list", tuple: "tuple", set: "set", frozenset: "set", np.ndarray: "array"}


def flavour_of_constant(value: Any) -> Flavour | None:
    return next((flavour for kind, flavour in _FLAVOURS.items() if isinstance(value, kind)), None)


def members_of(enum: type[Enum]) -> Choice:
    return Choice(tuple(map(Const, enum)))


def bare(value: Any) -> Any:
    """A member of an int or str enum as its value, and a named tuple as a plain one."""
    if isinstance(value, Enum):
        return value.value if isinstance(value, int | float | str) else value
    return tuple(value) if isinstance(value, tuple) else value


class Joiner:
    """`changed` is called when two lists turn out to hold the same things, which earlier code did not know."""

    def __init__(self, changed: Callable[[], None]) -> None:
        self._changed = changed

    def general(self, kind: Kind) -> Kind:
        """The kind of a variable that may hold this or other values like it."""
        if isinstance(kind, TupleOf):
            return replace(kind, items=tuple(map(self.general, kind.items)))
        return self._of_constant(kind.value) if isinstance(kind, Const) and kind != NONE else kind

    def _of_constant(self, value: Any) -> Kind:
        if isinstance(value, Enum) and not isinstance(value, Flag):
            return members_of(type(value))
        for types, kind in ((bool, BOOL), (int | np.int64, INT), (float, FLOAT), (str, TEXT)):
            if isinstance(value, types):
                return kind
        if isinstance(value, np.generic | np.ndarray) and value.dtype not in (np.int64, np.float64):
            raise CannotCompile(f"numpy's {value.dtype} has arithmetic of its own: use a list, int64 or float64")
        if type(value) is tuple and len(value) <= _LONGEST_TUPLE:
            return self.general(TupleOf(tuple(map(Const, value))))
        if isinstance(value, Mapping):
            if hasattr(value, "__missing__"):
                raise CannotCompile(f"a {type(value).__name__} from outside the rules is not a plain dict")
            return DictOf((self.table_of(value), self.table_of(value.values())))
        if (flavour := flavour_of_constant(value)) and not hasattr(value, "_fields"):
            return self.table_of(value, flavour)
        return Choice((Const(value),))

    def table_of(self, values: Iterable[Any], flavour: Flavour = "list") -> View:
        return View(Layout(self.all(map(Const, values))), flavour)

    def all(self, kinds: Iterable[Kind]) -> Kind:
        return self.general(reduce(self.join, kinds, NEVER))

    def join(self, a: Kind, b: Kind) -> Kind:
        if a == b or NEVER in (a, b):
            return b if a == NEVER else a
        a, b = self.general(a), self.general(b)
        if a == b:
            return a
        if NONE in (a, b) or isinstance(a, Maybe) or isinstance(b, Maybe):
            return Maybe(self.all(kind.kind if isinstance(kind, Maybe) else kind for kind in (a, b) if kind != NONE))
        if a in NUMBERS and b in NUMBERS:
            return max(a, b, key=NUMBERS.index)
        if isinstance(a, Choice) and isinstance(b, Choice):
            return Choice(tuple(dict.fromkeys([*a.options, *b.options])))
        if found := self._containers(a, b) or self._bare_choice(a, b) or self._bare_choice(b, a):
            return found
        advice = ": copy it with list(...)" if isinstance(a, ListOf) or isinstance(b, ListOf) else ""
        raise CannotCompile(f"one name or list has to hold both {a.noun} and {b.noun}{advice}")

    def _bare_choice(self, choice: Kind, other: Kind) -> Kind | None:
        if isinstance(choice, Choice) and all(bare(each.value) is not each.value for each in choice.options):
            return self.join(self.all(Const(bare(each.value)) for each in choice.options), other)
        return None

    def _containers(self, a: Kind, b: Kind) -> Kind | None:
        if isinstance(a, TupleOf) and isinstance(b, TupleOf) and len(a.items) == len(b.items):
            return TupleOf(tuple(map(self.join, a.items, b.items)), a.named if a.named is b.named else None)
        if isinstance(a, DictOf) and isinstance(b, DictOf) and a.counts == b.counts:
            return replace(a, items=tuple(map(self.join, a.items, b.items)))
        if isinstance(a, ListOf) and isinstance(b, ListOf) and a.flavour == b.flavour:
            ours, theirs = a.contents.root, b.contents.root
            if ours is not theirs:
                ours.kind, theirs.same_as = self.join(ours.kind, theirs.kind), ours
                self._changed()
            return a
        a, b = (View(Layout(self.all(each.items)), "tuple") if isinstance(each, TupleOf) else each for each in (a, b))
        if isinstance(a, View) and isinstance(b, View) and a.flavour == b.flavour:
            if a.element == b.element:
                return replace(a, writable=a.writable and b.writable)
            if not (a.writable or b.writable or a.element.inline or b.element.inline):
                return View(Layout(self.join(a.element.kind, b.element.kind)), a.flavour)
        return None
