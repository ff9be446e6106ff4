"""What the compiler knows about a value. `parts` are the LLVM types of what is left to know when the code runs."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from types import BuiltinMethodType, CodeType, FunctionType, MethodType
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np

Flavour = Literal["list", "tuple", "array"]
"""Which Python type a sequence stands for. An array is numpy's."""


@dataclass(frozen=True)
class Kind:
    own_parts: ClassVar[tuple[str, ...]] = ()
    is_pile: ClassVar[bool] = False

    @property
    def inner(self) -> tuple["Kind", ...]:
        """The kinds whose parts follow its own."""
        return ()

    @cached_property
    def parts(self) -> tuple[str, ...]:
        return (*self.own_parts, *(part for kind in self.inner for part in kind.parts))

    @property
    def noun(self) -> str:
        return "a value"

    @property
    def family(self) -> Hashable:
        """Kinds of one family join into one kind. Others stay apart, in a `OneOf`."""
        return self

    @property
    def held(self) -> tuple["Kind", ...]:
        """The kinds of all that it holds, short of what can be put into it later."""
        return self.inner

    def walk(self) -> Iterator["Kind"]:
        yield self
        for kind in self.held:
            yield from kind.walk()


class Value(NamedTuple):
    kind: Kind
    parts: tuple[str, ...] = ()

    @property
    def only(self) -> str:
        return self.parts[0]

    def inner(self) -> list["Value"]:
        found, start = [], len(self.kind.own_parts)
        for kind in self.kind.inner:
            found.append(Value(kind, self.parts[start : start + len(kind.parts)]))
            start += len(kind.parts)
        return found


@dataclass(frozen=True)
class Scalar(Kind):
    source: type
    name: str
    llvm: str

    @cached_property
    def parts(self) -> tuple[str, ...]:
        return (self.llvm,)

    @property
    def noun(self) -> str:
        return self.name


BOOL, INT = Scalar(bool, "a yes or no", "i1"), Scalar(int, "a whole number", "i64")
FLOAT = Scalar(float, "a float", "double")
TEXT = Scalar(str, "text", "i64")
"""Held as a hash, which is enough to compare and look up ids."""
NUMBERS = (BOOL, INT, FLOAT)
NUMPYS = tuple(
    Scalar(source, f"numpy's {source.__name__}", kind.llvm)
    for source, kind in zip((np.bool_, np.int64, np.float64), NUMBERS, strict=True)
)
"""They have arithmetic of their own."""
SCALARS: dict[Any, Kind] = {kind.source: kind for kind in (*NUMBERS, TEXT)}
ALL_SCALARS = SCALARS | {kind.source: kind for kind in NUMPYS}
NEVER = Kind()
"""Of an empty list's items, and of a function that does not return."""


def identity(value: Any) -> Any:
    if type(value) is tuple:
        return tuple(map(identity, value))
    if type(value) is MethodType:
        return id(value.__func__), id(value.__self__)
    if type(value) is BuiltinMethodType:
        return value.__name__, id(value.__self__)
    if type(value) in ALL_SCALARS:
        return type(value), value.hex() if isinstance(value, float) else value
    return id(value)


def a_noun(source: type) -> str:
    name = getattr(source, "stands_for", source).__name__
    return f"{'an' if name[0] in 'AEIOaeio' else 'a'} {name}"


@dataclass(frozen=True, eq=False)
class Const(Kind):
    """A value that is known while compiling: a literal, a global, a function, the game."""

    value: Any

    @cached_property
    def _identity(self) -> Any:
        return identity(self.value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Const) and (self.value is other.value or self._identity == other._identity)

    def __hash__(self) -> int:
        return hash(self._identity)

    @property
    def noun(self) -> str:
        source = type(self.value)
        return "None" if self.value is None else SCALARS[source].noun if source in SCALARS else a_noun(source)


NONE = Const(None)


@dataclass(frozen=True)
class Opaque(Kind):
    """A value in a spec that machine code cannot read. It can only be passed on."""

    source: type

    @property
    def noun(self) -> str:
        return f"{a_noun(self.source)} of the spec"


@dataclass(frozen=True)
class Choice(Kind):
    """One of some constants of one class, by its index: an enum's member, or a function or object from a table."""

    options: tuple[Const, ...]
    own_parts = ("i64",)

    @property
    def source(self) -> type:
        return type(self.options[0].value)

    @property
    def values(self) -> list[Any]:
        return [each.value for each in self.options]

    @cached_property
    def indexes(self) -> dict[Const, int]:
        return {option: index for index, option in enumerate(self.options)}

    @property
    def noun(self) -> str:
        return self.options[0].noun

    @property
    def family(self) -> Hashable:
        return (tuple if issubclass(self.source, tuple) else Choice), self.source


@dataclass(frozen=True)
class Maybe(Kind):
    """A value or None."""

    kind: Kind
    own_parts = ("i1",)

    @property
    def inner(self) -> tuple[Kind, ...]:
        return (self.kind,)

    @property
    def noun(self) -> str:
        return f"{self.kind.noun} or None"


@dataclass(frozen=True)
class OneOf(Kind):
    """A tagged union, such as a whole number or a float: the case's index, and parts that the cases share."""

    cases: tuple[Kind, ...]

    @cached_property
    def parts(self) -> tuple[str, ...]:
        most = Counter[str]()
        for case in self.cases:
            most |= Counter(case.parts)
        return ("i64", *most.elements())

    def places_of(self, case: Kind) -> list[int]:
        return [
            self.parts.index(llvm, 1) + case.parts[:index].count(llvm)  # parts of one type are neighbours
            for index, llvm in enumerate(case.parts)
        ]

    @property
    def held(self) -> tuple[Kind, ...]:
        return self.cases

    @property
    def noun(self) -> str:
        return " or ".join(dict.fromkeys(case.noun for case in self.cases))


def union_of(kinds: Sequence[Kind]) -> Kind:
    """Of kinds that are each of another family."""
    cases = sorted((kind for kind in kinds if kind not in (NONE, NEVER)), key=lambda kind: kind.noun)
    kind = OneOf(tuple(cases)) if len(cases) > 1 else cases[0] if cases else NEVER
    return kind if NONE not in kinds else Maybe(kind) if cases else NONE


def cases_of(kind: Kind) -> tuple[Kind, ...]:
    if isinstance(kind, Maybe):
        return (NONE, *cases_of(kind.kind))
    return kind.cases if isinstance(kind, OneOf) else (kind,)


@dataclass(frozen=True)
class Group(Kind):
    """A kind that is only the sum of its items."""

    items: tuple[Kind, ...]

    @property
    def inner(self) -> tuple[Kind, ...]:
        return self.items


@dataclass(frozen=True)
class TupleOf(Group):
    named: Any = None
    """A NamedTuple's class."""

    @property
    def noun(self) -> str:
        return a_noun(self.named or tuple)

    @property
    def family(self) -> Hashable:
        return tuple, self.named


@dataclass(frozen=True)
class SliceOf(Group):
    noun = "a slice"
    family = slice


@dataclass(frozen=True)
class Struct(Group):
    """An object of the library that never changes: a dict's view, or a dict or set from outside the rules."""

    source: type
    names: tuple[str, ...]

    @property
    def noun(self) -> str:
        return a_noun(self.source)

    @property
    def family(self) -> Hashable:
        return Struct, self.source, self.names


@dataclass(frozen=True)
class Method(Group):
    """A function, and its first arguments."""

    noun = "a function"

    @property
    def family(self) -> Hashable:
        return Method, self.items[0], len(self.items)


@dataclass(frozen=True)
class Parent(Group):
    """What `super()` gives: the object, and the class after which to look."""

    after: type
    noun = "super()"


@dataclass(frozen=True)
class Spread(Group):
    """As a call's last argument: a tuple whose length is not known while compiling."""

    noun = "a list spread with *"


@dataclass(frozen=True)
class Closure(Group):
    """A lambda, an inner function or a comprehension: the variables it uses, its defaults, and its named defaults."""

    code: CodeType
    outer: FunctionType
    noun = "a function"

    @property
    def family(self) -> Hashable:
        return self.code, self.outer


KNOWERS = 48
CARD = (1 << KNOWERS) - 1
"""A card's word has the card in these bits, and from bit KNOWERS on the seats that know it."""


@dataclass(frozen=True)
class Cards:
    """The rows of the table `of`, each as the rank of its id, or else whole numbers. `first` numbers the first row."""

    seats: int
    of: str = ""
    ids: tuple[str, ...] = ()
    first: int = 1 << 50

    pile_methods: ClassVar[Any]
    counts_methods: ClassVar[Any]


@dataclass(frozen=True)
class Layout:
    """How a value lies in memory: as its parts, a word each, or else whole, in `inline` words."""

    kind: Kind
    inline: int = 0
    size: int | None = None
    """An inline array's length, or a pile's capacity."""
    cards: Cards | None = None
    """Its one word stands for a card. A field's is one more, so that 0 is None."""
    laid: Any = None
    """Of a field that holds a row or None: what to call with `cards.first` and its word, when one is put there."""
    bounds: range | None = None
    """Of a spec's whole number. With them LLVM drops most checks of what is worked out from it."""

    @property
    def words(self) -> int:
        return self.inline or len(self.kind.parts)


IDENTITY, EQUALITY = "(identity)", "(equality)"
"""Two more fields of a spec's row. Rows have the same number in them if Python's `is`, or its `==`, holds."""


@dataclass(frozen=True, eq=False)
class RecordAt(Kind):
    """A state, a spec or a table's row. Each field has an offset in words."""

    source: type
    fields: dict[str, tuple[int, Layout]]
    words: int
    writable: bool
    own_parts = ("ptr",)
    __eq__, __hash__ = object.__eq__, object.__hash__

    @property
    def noun(self) -> str:
        return a_noun(self.source)


@dataclass(frozen=True)
class Foreign(Kind):
    """A numpy record, which only kernels look into."""

    dtype: np.dtype[Any]
    own_parts = ("ptr",)
    noun = "a record"


@dataclass(frozen=True)
class View(Kind):
    """A sequence of a fixed length: its address, and the length."""

    element: Layout
    flavour: Flavour = "list"
    writable: bool = False
    is_table: bool = False
    """Its rows can be looked up by id."""
    cards: Cards | None = None
    """It has a count for each of these."""
    own_parts = ("ptr", "i64")

    @property
    def noun(self) -> str:
        return "an array" if self.writable or self.flavour == "array" else f"a {self.flavour}"

    @property
    def family(self) -> Hashable:
        return self if self.writable else (tuple, None) if self.flavour == "tuple" else (View, self.flavour)

    @property
    def held(self) -> tuple[Kind, ...]:
        return (self.element.kind,)


@dataclass(frozen=True)
class PileAt(Kind):
    """The address of its length, which its items follow, and its capacity."""

    cards: Cards | None = None
    is_open_ended: bool = False
    """It ends its state, and only what it holds is copied."""
    own_parts = ("ptr", "i64")
    noun = "a pile"
    is_pile = True


PILE = PileAt()


@dataclass(frozen=True)
class Range(Kind):
    """Its start, step and length."""

    own_parts = ("i64", "i64", "i64")
    noun = "a range"


RANGE = Range()
ITEM = "(item)"
"""The one field of a list or a cell."""


class Site:
    """An allocation site, and what the passes have learnt of all that it makes."""

    def __init__(self, owner: Any) -> None:
        self.owner = owner
        self.fields: dict[str, Kind] = {}
        self.escapes = False
        """What it makes may outlive its function or its round of a loop, and so cannot be kept on the stack."""
        self.outlives_yield = False
        self.same_as: Site | None = None

    @property
    def root(self) -> "Site":
        return self.same_as.root if self.same_as else self


@dataclass(frozen=True)
class Made(Kind):
    """The address of something that the rules made."""

    site: Site
    own_parts = ("ptr",)

    def field(self, name: str = ITEM) -> Kind:
        return self.site.root.fields.get(name, NEVER)


@dataclass(frozen=True)
class ListOf(Made):
    """Three words: its length, its capacity and the address of its items."""

    noun = "a list"
    family = list


@dataclass(frozen=True)
class CellAt(Made):
    """A variable that an inner function shares: whether it is set, and its value."""

    family = "cell"


@dataclass(frozen=True)
class ObjectAt(Made):
    """An instance of a class: a bit for each field that is set, and the fields. Dicts and sets are the library's."""

    source: type

    @property
    def noun(self) -> str:
        return a_noun(self.source)

    @property
    def family(self) -> Hashable:
        return ObjectAt, self.source


@dataclass(frozen=True)
class Cursor(Made):
    """An iterator: the address of its position, and its sequence."""

    sequence: Kind
    noun = "an iterator"

    @property
    def inner(self) -> tuple[Kind, ...]:
        return (self.sequence,)


@dataclass(frozen=True)
class Generator(Made):
    """Its variables. `made_from` are the kinds of its function and arguments."""

    made_from: tuple[Kind, ...] = field(compare=False)
    noun = "an iterator"

    @property
    def held(self) -> tuple[Kind, ...]:
        return self.made_from


def constant(value: Any) -> Value:
    return Value(Const(value))


def grouped(kind: type[Group], values: Sequence[Value], *details: Any) -> Value:
    parts = tuple(part for value in values for part in value.parts)
    return Value(kind(tuple(value.kind for value in values), *details), parts)


def holds(kind: Kind, *wanted: type) -> bool:
    return any(isinstance(each, wanted) for each in kind.walk())


def reachable(kind: Kind) -> Iterator[Kind]:
    """`walk`, and on through whatever has been put into its lists and objects."""
    pending, seen = [kind], set()
    while pending:
        for each in pending.pop().walk():
            yield each
            if isinstance(each, Made) and each.site.root not in seen:
                seen.add(each.site.root)
                pending += each.site.root.fields.values()
