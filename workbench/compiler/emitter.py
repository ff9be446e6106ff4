"""Writing code that works on values: turning one kind into another, and choosing between several."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial, wraps
from typing import Any, Concatenate, ParamSpec

from workbench.compiler.assembly import SPEC, Assembly
from workbench.compiler.joining import TABLES
from workbench.compiler.kinds import (
    BOOL,
    CARD,
    INT,
    KNOWERS,
    NEVER,
    NONE,
    Cards,
    Choice,
    Const,
    Group,
    Kind,
    Layout,
    Made,
    Maybe,
    OneOf,
    RecordAt,
    Site,
    TupleOf,
    Value,
    View,
    constant,
)
from workbench.compiler.refusals import MOST_ROUNDS, CannotCompile, DeadEnd, Loop
from workbench.compiler.unit import Instance, Unit

Case = tuple[str, Callable[[], Value]]
Named = dict[str, Value]
Others = ParamSpec("Others")

_BLANK = {"i1": "false", "i64": "0", "double": "0.0", "ptr": "null"}


def whole(part: str | int) -> Value:
    return Value(INT, (str(part),))


def flag(part: str) -> Value:
    return Value(BOOL, (part,))


class Emitter(Assembly, ABC):
    def __init__(self, unit: Unit, is_generator: bool = False) -> None:
        super().__init__(is_generator)
        self.unit = unit
        self.sums: set[str] = set()
        """The whole numbers that are results of `+`."""

    @abstractmethod
    def invoke(self, callee: Value, arguments: Sequence[Value], named: Named | None = None) -> Value:
        """Call anything that can be called."""

    @abstractmethod
    def instance_for(self, callee: Kind, arguments: tuple[Kind, ...]) -> Instance:
        """A Python function, written for these arguments."""

    @abstractmethod
    def new_site(self, what: Hashable) -> Site:
        """For one such thing that the present statement makes."""

    def call(self, function: Callable[..., Any], *arguments: Value) -> Value:
        return self.invoke(constant(function), arguments)

    @abstractmethod
    def new_function(self) -> "Emitter":
        """One more of the same program."""

    def endless(self, most: int = MOST_ROUNDS) -> int:
        """The reason to stop with, when the present line's loop does not end."""
        return self.unit.reason(Loop(self.unit.place.code, self.unit.place.line, most))

    def memory_for(self, site: Site, words: int) -> str:
        if site.root.escapes:
            return self.allocate(words)
        return self.reserve(words) if site.root.outlives_yield else self.scratch(words)

    def external(self, name: str, result: str, *arguments: tuple[str, str]) -> str:
        """Call LLVM's intrinsic or the C library's function. LLVM must not swap the latter for its own."""
        attributes = "" if name.startswith("llvm.") else " nobuiltin nounwind willreturn memory(none)"
        self.unit.add(f"declare {result} @{name}({', '.join(llvm for llvm, _ in arguments)}){attributes}")
        return self.op(f"call {result} @{name}({', '.join(map(' '.join, arguments))})")

    def likely(self, condition: str) -> str:
        return self.external("llvm.expect.i1", "i1", ("i1", condition), ("i1", "true"))

    def table(self, cards: Cards) -> Value:
        offset, layout = self.unit.spec.fields[cards.of]
        return self.load_laid_out(layout, self.offset(self.word("%context", SPEC, "ptr"), offset), is_fixed=True)

    def row_kind(self, cards: Cards) -> RecordAt:
        if not isinstance(kind := self.unit.spec.fields[cards.of][1].kind.element.kind, RecordAt):
            raise CannotCompile(f"spec.{cards.of} has rows of several classes, and a pile holds them")
        return kind

    def after_spec(self, word: int) -> str:
        """One of the addresses that `Packer.spec_words` puts there."""
        return self.word(self.word("%context", SPEC, "ptr"), self.unit.spec.words + word, "ptr", is_fixed=True)

    def part_of_spec(self, kind: Kind, number: str) -> Value:
        return Value(kind, (self.word(self.after_spec(0), number, "ptr", is_fixed=True),))

    def card(self, cards: Cards, word: str) -> Value:
        if not cards.of:
            return whole(self.op(f"ashr i64 {self.op(f'shl i64 {word}, {64 - KNOWERS}')}, {64 - KNOWERS}"))
        number = self.op(f"add i64 {self.op(f'and i64 {word}, {CARD}')}, {cards.first}")
        return self.part_of_spec(self.row_kind(cards), number)

    def load_laid_out(self, layout: Layout, address: str, is_fixed: bool = False) -> Value:
        if (cards := layout.cards) is None:
            return super().load_laid_out(layout, address, is_fixed)
        word = self.word(address)
        if not layout.laid:
            return self.card(cards, word)
        is_set = self.op(f"icmp ne i64 {word}, 0")
        row = self.card(cards, self.select(is_set, self.op(f"sub i64 {word}, 1"), "0"))
        return Value(Maybe(row.kind), (is_set, row.only))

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

    def opened(self, value: Value) -> Value:
        """A dict or a set from outside the rules as the library's."""
        return self.general(value) if isinstance(value.kind, Const) and type(value.kind.value) in TABLES else value

    def look_up(self, constants: Sequence[Any], index: str, kind: Kind | None = None) -> Value:
        if kind is None and len(set(map(Const, constants))) == 1:
            return constant(constants[0])
        kind = kind or self.unit.kinds.all(map(Const, constants))
        words = self.unit.packer.in_a_row(constants, Layout(kind))
        if kind.parts == ("i64",) and words == list(range(words[0], words[0] + len(words))):
            return Value(kind, (self.op(f"add i64 {index}, {words[0]}"),))
        return self.load(kind, self.offset(self.unit.table(words), self.op(f"mul i64 {index}, {len(kind.parts)}")))

    def convert(self, value: Value, wanted: Kind) -> Value:
        """To a kind that `Joiner.join` gave."""
        kind = value.kind
        if kind == wanted:
            return value
        if kind == NEVER:
            raise DeadEnd
        if isinstance(kind, Const):
            return self._from_constant(kind, wanted)
        if isinstance(kind, Maybe | OneOf):
            return self.cases(value, lambda case: self.convert(case, wanted))
        if isinstance(wanted, Maybe):
            return Value(wanted, ("true", *self.convert(value, wanted.kind).parts))
        if isinstance(kind, Choice):
            return self.look_up(kind.values, value.only, wanted)
        if isinstance(wanted, OneOf):
            return self._as_case(value, wanted)
        if isinstance(kind, Made) and kind.family == wanted.family:
            return Value(wanted, value.parts)
        if isinstance(kind, Group) and isinstance(wanted, Group):
            items = [self.convert(*pair) for pair in zip(value.inner(), wanted.items, strict=True)]
            return Value(wanted, tuple(part for item in items for part in item.parts))
        assert isinstance(kind, TupleOf | View) and isinstance(wanted, View)
        return self._in_memory(value.inner(), wanted) if isinstance(kind, TupleOf) else self._copied(value, wanted)

    def _from_constant(self, kind: Const, wanted: Kind) -> Value:
        if (key := ("words", kind, wanted)) not in self.unit.objects:
            self.unit.objects[key] = tuple(map(_literal, wanted.parts, self.unit.packer.words(kind.value, wanted)))
        return Value(wanted, self.unit.objects[key])

    def _as_case(self, value: Value, wanted: OneOf) -> Value:
        index = [case.family for case in wanted.cases].index(value.kind.family)
        parts, case = [str(index), *(_BLANK[llvm] for llvm in wanted.parts[1:])], wanted.cases[index]
        for place, part in zip(wanted.places_of(case), self.convert(value, case).parts, strict=True):
            parts[place] = part
        return Value(wanted, tuple(parts))

    def _in_memory(self, items: list[Value], wanted: View) -> Value:
        size = wanted.element.words
        self.unit.escape(wanted)
        address = self.allocate(size * len(items))
        for index, item in enumerate(items):
            self.store(self.convert(item, wanted.element.kind), self.offset(address, index * size))
        return Value(wanted, (address, str(len(items))))

    def _copied(self, value: Value, wanted: View) -> Value:
        """Neither can be changed, so a copy is as good."""
        assert isinstance(value.kind, View) and not value.kind.writable
        element, count = value.kind.element, value.parts[1]
        address = self.allocate(self.op(f"mul i64 {count}, {wanted.element.words}"))

        def copy(index: str) -> None:
            item = self.load_laid_out(element, self.offset(value.only, self.op(f"mul i64 {index}, {element.words}")))
            item = self.convert(item, wanted.element.kind)
            self.store(item, self.offset(address, self.op(f"mul i64 {index}, {wanted.element.words}")))

        self.repeat(count, copy)
        return Value(wanted, (address, count))

    def first_of(self, cases: Iterable[Case]) -> Value:
        """Run the first case whose condition holds. If none does, that is a fault."""
        ends = []
        for condition, run in cases:
            if condition == "false":
                continue
            this, following = self.new_block(), self.new_block()
            self.branch(condition, this, following)
            self.here = this
            try:
                result = run()
                ends.append((self.here, result))
            except DeadEnd:
                pass
            self.here = following
            if condition == "true":
                break
        return self.merged(ends)

    def merged(self, ends: list[tuple[str, Value]]) -> Value:
        """Go on after whichever of these blocks has run, with its value."""
        if len(ends) == 1:
            self.here, result = ends[0]
            return result
        kind = self.joined(value for _, value in ends)
        address, after = self.scratch(len(kind.parts)), self.new_block()
        for self.here, value in ends:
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
        return self.first_of(
            (self.op(f"icmp eq i64 {index}, {number}"), partial(run, value)) for number, value in enumerate(values)
        )

    def attempted(self, run: Callable[[], Value], refusals: list[CannotCompile] | None = None) -> Value:
        """If it cannot be compiled, the code only stops when it gets here. `refusals` then gets the reason."""
        known, found = len(self.unit.refusals), list[CannotCompile]()
        try:
            return run()
        except CannotCompile as refusal:
            refusal.place, found = self.unit.place, [refusal]
            self.jump(self.stop_block(self.unit.reason(refusal)))
            raise DeadEnd from None
        finally:
            found += [each for each in self.unit.refusals[known:] if each.is_about_operands]
            self.unit.refusals[known:] = [each for each in self.unit.refusals[known:] if not each.is_about_operands]
            if refusals is not None:
                refusals += found[:1]

    def cases(self, value: Value, run: Callable[[Value], Value]) -> Value:
        """Run it on whichever case of a union the value is, None included.

        The rules may have ruled out a case, as with `isinstance`. So one that cannot be compiled only stops the code.
        """
        kind = value.kind
        if isinstance(kind, Maybe):
            when_set = partial(self.cases, value.inner()[0], run)
            return self.first_of([(value.only, when_set), ("true", partial(run, Value(NONE)))])
        if not isinstance(kind, OneOf):
            return run(value)
        refusals: list[CannotCompile] = []
        values = [Value(case, tuple(value.parts[place] for place in kind.places_of(case))) for case in kind.cases]
        try:
            return self.for_each_option(value.only, values, lambda case: self.attempted(partial(run, case), refusals))
        finally:
            if len(refusals) == len(kind.cases):
                self.unit.refuse(refusals[0])
                refusals[0].is_about_operands = True


def by_case(
    operation: Callable[Concatenate[Emitter, Value, Others], Value],
) -> Callable[Concatenate[Emitter, Value, Others], Value]:
    """Its first operand is never None, and it is written once for each case of a union."""

    @wraps(operation)
    def split(at: Emitter, value: Value, /, *others: Others.args, **named: Others.kwargs) -> Value:
        return at.cases(at.present(value), lambda case: operation(at, case, *others, **named))

    return split


def _literal(llvm: str, word: Any) -> str:
    if llvm == "double":
        return f"0x{word % 2**64:016X}"
    if llvm == "ptr":
        return word.split()[2] if isinstance(word, str) else "null"
    return ("true" if word else "false") if llvm == "i1" else str(word)
