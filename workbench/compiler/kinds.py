"""What the compiler knows about a value. `parts` are the LLVM types of what is left to know when the code runs."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from types import CodeType, FunctionType, MethodType
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np

Flavour = Literal["list", "tuple", "set", "array"]
"""Which Python type a sequence stands for. An array is numpy's."""


@dataclass(frozen=True)
class Kind:
    own_parts: ClassVar[tuple[str, ...]] = ()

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

    def walk(self) -> Iterator["Kind"]:
        yield self
        for kind in self.inner:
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
    name: str
    llvm: str

    @cached_property
    def parts(self) -> tuple[str, ...]:
        return (self.llvm,)

    @property
    def noun(self) -> str:
        return self.name


BOOL, INT, FLOAT = Scalar("a yes or no", "i1"), Scalar("a whole number", "i64"), Scalar("a float", "double")
TEXT = Scalar("text", "i64")
"""Held as a hash, which is enough to compare and look up ids."""
NUMBERS = (BOOL, INT, FLOAT)
NEVER = Kind()
"""Of an empty list's items, and of a function that does not return."""


def identity(value: Any) -> Any:
    if type(value) is tuple:
        return tuple(map(identity, value))
    if isinstance(value, MethodType):
        return id(value.__func__), id(value.__self__)
    if type(value) in (bool, int, float, str):
        return type(value), value.hex() if isinstance(value, float) else value
    return id(value)


@dataclass(frozen=True, eq=False)
class Const(Kind):
    """A value that is known while compiling: a literal, a global, a function, the game."""

    value: Any

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Const) and (self.value is other.value or identity(self.value) == identity(other.value))

    def __hash__(self) -> int:
        return hash(identity(self.value))

    @property
    def noun(self) -> str:
        nouns = {type(None): "None", str: TEXT.name, int: INT.name, bool: BOOL.name}
        return nouns.get(type(self.value), f"a {type(self.value).__name__}")


NONE = Const(None)


@dataclass(frozen=True)
class Choice(Kind):
    """One of some constants, by its index: an enum's member, or a function or object from a table."""

    options: tuple[Const, ...]
    own_parts = ("i64",)

    @property
    def noun(self) -> str:
        return self.options[0].noun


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
    noun = "a tuple"


@dataclass(frozen=True)
class SliceOf(Group):
    noun = "a slice"


@dataclass(frozen=True)
class DictOf(Group):
    """A sequence of keys and one of values."""

    counts: bool = False
    """It is a Counter."""
    noun = "a dict"


@dataclass(frozen=True)
class Method(Group):
    """A function, and what it is bound to."""

    noun = "a method"


@dataclass(frozen=True)
class Closure(Group):
    """A lambda, an inner function or a comprehension: a tuple of the variables it uses, and one of its defaults."""

    code: CodeType
    outer: FunctionType
    noun = "a function"


@dataclass(frozen=True)
class Layout:
    """How a value lies in memory: as its parts, a word each, or else whole, in `inline` words."""

    kind: Kind
    inline: int = 0
    size: int | None = None
    """An inline array's length, or a pile's capacity."""

    @property
    def words(self) -> int:
        return self.inline or len(self.kind.parts)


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
        return f"a {self.source.__name__}"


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
    own_parts = ("ptr", "i64")

    @property
    def noun(self) -> str:
        return "an array" if self.writable or self.flavour == "array" else f"a fixed {self.flavour}"


@dataclass(frozen=True)
class PileAt(Kind):
    """The address of its length, which its items follow, and its capacity."""

    own_parts = ("ptr", "i64")
    noun = "a pile"


PILE = PileAt()


class Contents:
    """What some lists hold, which is learnt from all that is put into them."""

    def __init__(self) -> None:
        self.kind: Kind = NEVER
        self.same_as: Contents | None = None

    @property
    def root(self) -> "Contents":
        return self.same_as.root if self.same_as else self


@dataclass(frozen=True)
class ListOf(Kind):
    """Made by the rules. The address of three words: its length, its capacity and the address of its items."""

    contents: Contents
    flavour: Flavour = "list"
    own_parts = ("ptr",)

    @property
    def noun(self) -> str:
        return f"a {self.flavour}"


@dataclass(frozen=True)
class Range(Kind):
    """Its start, step and length."""

    own_parts = ("i64", "i64", "i64")
    noun = "a range"


RANGE = Range()


@dataclass(frozen=True)
class Cursor(Group):
    """An iterator: the address of its position, and its sequence."""

    own_parts = ("ptr",)
    noun = "an iterator"


@dataclass(frozen=True)
class Generator(Kind):
    """The address of its variables. `made_from` are the kinds of its function and arguments."""

    instance: Any
    made_from: tuple[Kind, ...] = field(compare=False)
    own_parts = ("ptr",)
    noun = "a generator"

    def walk(self) -> Iterator[Kind]:
        yield self
        for kind in self.made_from:
            yield from kind.walk()


def constant(value: Any) -> Value:
    return Value(Const(value))


def grouped(kind: type[Group], values: "list[Value] | tuple[Value, ...]", *details: Any) -> Value:
    parts = tuple(part for value in values for part in value.parts)
    return Value(kind(tuple(value.kind for value in values), *details), parts)


def holds(kind: Kind, *wanted: type) -> bool:
    return any(isinstance(each, wanted) for each in kind.walk())
