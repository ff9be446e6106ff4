"""Writing code that works on values: turning one kind into another, and choosing between several."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from workbench.compiler.assembly import OVERFLOW, Assembly
from workbench.compiler.joining import bare
from workbench.compiler.kinds import (
    BOOL,
    FLOAT,
    INT,
    NEVER,
    NONE,
    Choice,
    Const,
    DictOf,
    Kind,
    Layout,
    ListOf,
    Maybe,
    TupleOf,
    Value,
    View,
    constant,
)
from workbench.compiler.refusals import CannotCompile, DeadEnd
from workbench.compiler.unit import Instance, Unit

_EXACT_IN_A_FLOAT = 2**53

Case = tuple[str, Callable[[], Value]]


def whole(part: str | int) -> Value:
    return Value(INT, (str(part),))


def flag(part: str) -> Value:
    return Value(BOOL, (part,))


class Emitter(Assembly, ABC):
    def __init__(self, unit: Unit, is_generator: bool = False) -> None:
        super().__init__(is_generator)
        self.unit = unit

    @abstractmethod
    def invoke(self, callee: Value, arguments: Sequence[Value], named: dict[str, Value] | None = None) -> Value:
        """Call anything that can be called."""

    @abstractmethod
    def instance_for(self, callee: Kind, arguments: tuple[Kind, ...]) -> Instance:
        """A Python function, written for these arguments."""

    @abstractmethod
    def new_list_kind(self) -> ListOf:
        """For a list that the present statement makes."""

    @abstractmethod
    def endless(self) -> int:
        """The reason to stop with, when the present line's loop does not end."""

    def call(self, function: Callable[..., Any], *arguments: Value) -> Value:
        return self.invoke(constant(function), arguments)

    def external(self, name: str, result: str, *arguments: tuple[str, str]) -> str:
        """Call LLVM's intrinsic or the C library's function. LLVM must not swap the latter for its own."""
        attributes = "" if name.startswith("llvm.") else " nobuiltin nounwind willreturn memory(none)"
        self.unit.add(f"declare {result} @{name}({', '.join(llvm for llvm, _ in arguments)}){attributes}")
        return self.op(f"call {result} @{name}({', '.join(map(' '.join, arguments))})")

    def general(self, value: Value) -> Value:
        return self.convert(value, self.unit.kinds.general(value.kind))

    def present(self, value: Value) -> Value:
        """A value that is about to be used, so that None would be an error."""
        if value.kind == NONE:
            raise DeadEnd
        if isinstance(value.kind, Maybe):
            self.stop_unless(value.only)
            return value.inner()[0]
        return value

    def bare(self, value: Value) -> Value:
        """The same, and an enum's member or a named tuple as the number, text or tuple that it also is."""
        kind = (value := self.present(value)).kind
        if isinstance(kind, Const):
            return constant(bare(kind.value))
        if isinstance(kind, Choice) and all(bare(each.value) is not each.value for each in kind.options):
            return self.look_up([bare(each.value) for each in kind.options], value.only)
        return value

    def look_up(self, constants: Sequence[Any], index: str, kind: Kind | None = None) -> Value:
        kind = kind or self.unit.kinds.all(map(Const, constants))
        words = self.unit.packer.in_a_row(constants, Layout(kind))
        if kind.parts == ("i64",) and words == list(range(words[0], words[0] + len(words))):
            return Value(kind, (self.op(f"add i64 {index}, {words[0]}"),))
        return self.load(kind, self.offset(self.unit.table(words), self.op(f"mul i64 {index}, {len(kind.parts)}")))

    def exact_float(self, part: str) -> str:
        """Python would keep every digit of a larger number."""
        shifted = self.op(f"add i64 {part}, {_EXACT_IN_A_FLOAT}")
        self.stop_if(self.op(f"icmp ugt i64 {shifted}, {2 * _EXACT_IN_A_FLOAT}"), OVERFLOW)
        return self.op(f"sitofp i64 {part} to double")

    def convert(self, value: Value, wanted: Kind) -> Value:
        """To a kind that `Joiner.join` gave."""
        kind = value.kind
        if kind == wanted:
            return value
        if isinstance(kind, Const):
            return self._from_constant(kind.value, wanted)
        if isinstance(wanted, Maybe):
            is_set, inner = (value.only, value.inner()[0]) if isinstance(kind, Maybe) else ("true", value)
            return Value(wanted, (is_set, *self.convert(inner, wanted.kind).parts))
        if isinstance(kind, Choice):
            return self.look_up([each.value for each in kind.options], value.only, wanted)
        if kind is BOOL and wanted in (INT, FLOAT):
            return self.convert(whole(self.op(f"zext i1 {value.only} to i64")), wanted)
        if kind is INT and wanted is FLOAT:
            return Value(FLOAT, (self.exact_float(value.only),))
        if isinstance(kind, TupleOf | DictOf) and type(wanted) is type(kind):
            items = map(self.convert, value.inner(), wanted.inner)
            return Value(wanted, tuple(part for item in items for part in item.parts))
        if isinstance(kind, TupleOf) and isinstance(wanted, View):
            return self._in_memory(value.inner(), wanted)
        if isinstance(kind, ListOf) and isinstance(wanted, ListOf):
            return Value(wanted, value.parts)
        if isinstance(kind, View) and isinstance(wanted, View) and kind.element in (wanted.element, Layout(NEVER)):
            return Value(wanted, value.parts)
        raise CannotCompile(f"one name or list has to hold two sorts of {kind.noun.removeprefix('a ')}")

    def _from_constant(self, value: Any, wanted: Kind) -> Value:
        if isinstance(wanted, View):
            items = self.unit.items_of(value)
            return Value(wanted, (self.unit.table(self.unit.packer.in_a_row(items, wanted.element)), str(len(items))))
        return Value(wanted, tuple(map(_literal, wanted.parts, self.unit.packer.words(value, wanted))))

    def _in_memory(self, items: list[Value], wanted: View) -> Value:
        size = wanted.element.words
        address = self.allocate(size * len(items))
        for index, item in enumerate(items):
            self.store(self.convert(item, wanted.element.kind), self.offset(address, index * size))
        return Value(wanted, (address, str(len(items))))

    def first_of(self, cases: Iterable[Case]) -> Value:
        """Run the first case whose condition holds. If none does, that is a fault."""
        ends = []
        for condition, run in cases:
            this, following = self.new_block(), self.new_block()
            self.branch(condition, this, following)
            self.here = this
            try:
                result = run()
                ends.append((self.here, result))
            except DeadEnd:
                pass
            self.here = following
        kind = self.joined(value for _, value in ends)
        address, after = self.reserve(len(kind.parts)), self.new_block()
        for label, value in ends:
            self.here = label
            self.store(self.convert(value, kind), address)
            self.jump(after)
        self.here = after
        return self.load(kind, address)

    def joined(self, values: Iterable[Value]) -> Kind:
        kind = NEVER
        for value in values:
            kind = self.unit.kinds.join(kind, value.kind)
        return kind

    def for_each_option(self, index: str, values: Sequence[Value], run: Callable[[Value], Value]) -> Value:
        def case(number: int) -> Case:
            return self.op(f"icmp eq i64 {index}, {number}"), lambda: run(values[number])

        return self.first_of(map(case, range(len(values))))


def _literal(llvm: str, word: int) -> str:
    if llvm == "double":
        return f"0x{word % 2**64:016X}"
    if llvm == "ptr":
        return f"inttoptr (i64 {word} to ptr)"
    return ("true" if word else "false") if llvm == "i1" else str(word)
