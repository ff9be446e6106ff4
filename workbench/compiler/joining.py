"""The one kind that can stand for two, as a variable or a list needs. It forgets nothing that Python could show."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from enum import Enum, Flag
from functools import reduce
from operator import or_
from types import MappingProxyType
from typing import Any

import numpy as np

from workbench.compiler.kinds import (
    ALL_SCALARS,
    INT,
    NEVER,
    NONE,
    RANGE,
    CellAt,
    Choice,
    Const,
    Flavour,
    Group,
    Kind,
    Layout,
    Made,
    Site,
    SliceOf,
    Struct,
    TupleOf,
    View,
    cases_of,
    union_of,
)
from workbench.compiler.library import dicts, sets, tables
from workbench.compiler.refusals import CannotCompile

LONGEST_TUPLE = 8  # a longer constant is kept in memory, not in registers
_MOST_PARTS, _MOST_FLAGS = 400, 6
FLAVOURS: dict[type, Flavour] = {list: "list", tuple: "tuple", np.ndarray: "array"}
TABLES: dict[type, type] = {
    dict: dicts.Dict,
    MappingProxyType: dicts.Proxy,
    Counter: dicts.Counter,
    set: sets.Set,
    frozenset: sets.FrozenSet,
}


def members_of(enum: type[Enum]) -> Choice:
    return Choice(tuple(map(Const, enum)))


def is_named_tuple(source: type) -> bool:
    return issubclass(source, tuple) and hasattr(source, "_field_defaults")


def table_kind(source: type, keys: Kind, values: Kind) -> Struct:
    wholes = View(Layout(INT))
    return Struct((wholes, View(Layout(keys)), View(Layout(values)), wholes, INT, INT), TABLES[source], tables.FIELDS)


class Joiner:
    """`changed` is called when it learns something of a site that earlier code did not know."""

    def __init__(self, changed: Callable[[], None]) -> None:
        self._changed = changed
        self._of_constants: dict[Const, Kind | None] = {}

    def general(self, kind: Kind) -> Kind:
        """The kind of a variable that may hold this or other values like it."""
        if isinstance(kind, TupleOf):
            return replace(kind, items=tuple(map(self.general, kind.items)))
        if not isinstance(kind, Const) or kind.value is None:
            return kind
        if kind not in self._of_constants:
            self._of_constants[kind] = None
            try:
                self._of_constants[kind] = self._of_constant(kind.value)
            except CannotCompile:
                del self._of_constants[kind]
                raise
        if (found := self._of_constants[kind]) is None:
            raise CannotCompile(f"it reads {kind.noun} that holds itself")
        return found

    def _of_constant(self, value: Any) -> Kind:
        source = type(value)
        if source in ALL_SCALARS or source is range:
            return ALL_SCALARS.get(source, RANGE)
        if isinstance(value, Enum):
            return _with_combinations(value) if isinstance(value, Flag) else members_of(source)
        if isinstance(value, np.generic | np.ndarray) and (value.dtype.type not in ALL_SCALARS or not value.ndim):
            raise CannotCompile(f"numpy's {value.dtype} has arithmetic of its own: use a list, int64 or float64")
        if source is slice:
            return SliceOf(tuple(self.general(Const(each)) for each in (value.start, value.stop, value.step)))
        if source is tuple and len(value) <= LONGEST_TUPLE:
            return self.general(TupleOf(tuple(map(Const, value))))
        if source in FLAVOURS:
            return self.table_of(value, FLAVOURS[source])
        if source in (set, frozenset):
            return table_kind(source, self.all(map(Const, value)), NONE)
        if source in TABLES and (source is not MappingProxyType or type(value.copy()) is dict):
            return table_kind(source, self.all(map(Const, value)), self.all(map(Const, value.values())))
        return Choice((Const(value),))

    def table_of(self, values: Iterable[Any], flavour: Flavour) -> View:
        return View(Layout(self.all(map(Const, values))), flavour)

    def all(self, kinds: Iterable[Kind]) -> Kind:
        """Choices are gathered first, since joining thousands one by one would take long."""
        choices: dict[type, dict[Const, None]] = {}
        others = []
        for kind in dict.fromkeys(map(self._loosely, kinds)):
            if isinstance(kind, Choice):
                choices.setdefault(kind.source, {}).update(dict.fromkeys(kind.options))
            else:
                others.append(kind)
        return reduce(self.join, [*(Choice(tuple(options)) for options in choices.values()), *others], NEVER)

    def _loosely(self, kind: Kind) -> Kind:
        is_scalar = isinstance(kind, Const) and type(kind.value) in ALL_SCALARS
        return ALL_SCALARS[type(kind.value)] if is_scalar else self.general(kind)  # type: ignore[attr-defined]

    def join(self, a: Kind, b: Kind) -> Kind:
        if a == b or NEVER in (a, b):
            return b if a == NEVER else a
        families: dict[Hashable, Kind] = {}
        for case in (*cases_of(self.general(a)), *cases_of(self.general(b))):
            families[case.family] = self._merged(families.get(case.family, case), case)
        if len((joined := union_of(list(families.values()))).parts) > _MOST_PARTS:
            raise CannotCompile("one name has to hold ever larger values")
        return joined

    def _merged(self, a: Kind, b: Kind) -> Kind:
        """Of one family."""
        if a == b:
            return a
        if isinstance(a, Choice) and isinstance(b, Choice):
            return Choice(tuple(dict.fromkeys([*a.options, *b.options])))
        if isinstance(a, Made) and isinstance(b, Made):
            a.site.root.escapes |= isinstance(a, CellAt)
            self._unite(a.site.root, b.site.root)
            return a
        a, b = (self.as_fields(each) if isinstance(each, Choice) else each for each in (a, b))
        if isinstance(a, Group) and isinstance(b, Group) and len(a.items) == len(b.items):
            return replace(a, items=tuple(map(self.join, a.items, b.items)))
        elements = [item for each in (a, b) for item in each.held]
        return View(Layout(self.all(elements)), a.flavour if isinstance(a, View) else "tuple")

    def as_fields(self, choice: Choice) -> TupleOf:
        """Some named tuples as one kind of named tuple."""
        if not is_named_tuple(choice.source) or any(getattr(each, "__dict__", None) for each in choice.values):
            raise CannotCompile(f"the compiler does not know {choice.noun}")
        columns = zip(*map(tuple.__iter__, choice.values), strict=True)
        return TupleOf(tuple(self.all(map(Const, column)) for column in columns), choice.source)

    def _unite(self, ours: Site, theirs: Site) -> None:
        if ours is not theirs:
            theirs.same_as = ours
            self._changed()
            for name, kind in list(theirs.fields.items()):
                self.widen(ours, name, kind)

    def widen(self, site: Site, name: str, kind: Kind) -> Kind:
        """The field's kind, now that it must also hold this."""
        wider = self.join(site.root.fields.get(name, NEVER), kind)
        # Joining may itself have joined sites, and so have widened this field.
        while (known := site.root.fields.get(name, NEVER)) != (wider := self.join(known, wider)):
            site.root.fields[name] = wider
            self._changed()
        return wider


def _with_combinations(member: Flag) -> Choice:
    flags = list(type(member)) if len(type(member)) <= _MOST_FLAGS else []
    picks = ([flag for place, flag in enumerate(flags) if bits >> place & 1] for bits in range(2 ** len(flags)))
    return Choice(tuple(dict.fromkeys(map(Const, [*(reduce(or_, each, type(member)(0)) for each in picks), member]))))
