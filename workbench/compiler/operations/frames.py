"""A paused flow as words at the end of its state, and back. No word points into the state, so it can be copied."""

from collections.abc import Callable
from functools import partial
from typing import Any

from workbench.compiler.assembly import BASE, END, FRAME_AT, FRAME_END, MOST_SHARED, RNG, SHARED, SHARED_AT, STATE
from workbench.compiler.emitter import Emitter, whole
from workbench.compiler.kinds import (
    NONE,
    CellAt,
    Cursor,
    Foreign,
    Generator,
    Kind,
    ListOf,
    Made,
    Maybe,
    OneOf,
    RecordAt,
    Value,
    View,
    cases_of,
)
from workbench.compiler.operations.attributes import get_attribute, size_of
from workbench.compiler.operations.cards import offset_in_state, stepping
from workbench.compiler.operations.classes import is_of_library
from workbench.compiler.operations.sequences import CAPACITY, ITEMS, LENGTH
from workbench.compiler.refusals import CannotCompile

_NOTHING = Value(NONE)


def freeze(at: Emitter, frames: Value, flow: Value) -> Value:
    """After what the pile holds."""
    _open(at, frames, at.word(frames.only))
    _Writer(at).move(flow)
    end = at.op(f"sub i64 {at.word('%context', FRAME_AT)}, {at.op(f'ptrtoint ptr {frames.only} to i64')}")
    at.set_word(frames.only, 0, at.op(f"sub i64 {at.op(f'lshr i64 {end}, 3')}, 1"))
    return _NOTHING


def thaw(at: Emitter, frames: Value, first: Value, like: Value) -> Value:
    _open(at, frames, first.only)
    return _Reader(at).move(like)


def _open(at: Emitter, frames: Value, first: str) -> None:
    at.set_word("%context", FRAME_AT, at.offset(at.offset(frames.only, 1), first), "ptr")
    at.set_word("%context", FRAME_END, at.offset(frames.only, 1 + int(frames.parts[1])), "ptr")
    at.set_word("%context", SHARED, "0")


def _is_flat(kind: Kind) -> bool:
    """It points to nothing but the spec."""
    if isinstance(kind, View):
        return bool(kind.element.inline) and not kind.writable
    is_changing = isinstance(kind, Made | Foreign) or kind.is_pile or getattr(kind, "writable", False)
    return not is_changing and all(map(_is_flat, kind.held))


class _Mover:
    """Writing and reading take the same walk. A writer gives back what it is given, and a reader uses only its kind."""

    is_reader: bool

    def __init__(self, at: Emitter) -> None:
        self._at, self._within = at, list[Any]()

    def _next(self, words: str | int) -> str:
        at = self._at
        after = at.offset(address := at.word("%context", FRAME_AT, "ptr"), words)
        if not self.is_reader:
            at.stop_if(at.op(f"icmp ugt ptr {after}, {at.word('%context', FRAME_END, 'ptr')}"))
        at.set_word("%context", FRAME_AT, after, "ptr")
        return address

    def _flat(self, value: Value) -> Value:
        if not value.kind.parts:
            return value
        address = self._next(len(value.kind.parts))
        if self.is_reader:
            return self._at.load(value.kind, address)
        self._at.store(value, address)
        return value

    def _word(self, read: Callable[[], str]) -> str:
        return self._flat(whole("0" if self.is_reader else read())).only

    def _in_memory(self, kind: Kind, address: str) -> Value:
        if self.is_reader:
            self._at.store(self.move(_blank(kind)), address)
        else:
            self.move(self._at.load(kind, address))
        return _NOTHING

    def _if(self, condition: str, run: Callable[[], Value]) -> None:
        self._at.first_of([(condition, run), ("true", lambda: _NOTHING)])

    def move(self, value: Value) -> Value:
        kind = value.kind
        if _is_flat(kind):
            return self._flat(value)
        if isinstance(kind, Maybe | OneOf):
            return self._union(value)
        if isinstance(kind, Foreign):
            raise CannotCompile("it keeps a numpy record across a question")
        if kind.is_pile or getattr(kind, "writable", False):
            return self._part_of_state(value)
        if isinstance(kind, View):
            return self._tuple(value, kind)
        own = (self._made(value, kind),) if isinstance(kind, Made) else ()
        return Value(kind, (*own, *(part for each in value.inner() for part in self.move(each).parts)))

    def _union(self, value: Value) -> Value:
        at, cases = self._at, cases_of(value.kind)

        def write(case: Value) -> Value:
            self._word(lambda: str(cases.index(case.kind)))
            self.move(case)
            return _NOTHING

        if not self.is_reader:
            at.cases(value, write)
            return value
        blanks = list(map(_blank, cases))
        return at.for_each_option(self._word(str), blanks, lambda case: at.convert(self.move(case), value.kind))

    def _part_of_state(self, value: Value) -> Value:
        at, kind = self._at, value.kind
        is_chance = isinstance(kind, RecordAt) and hasattr(kind.source, "below")
        which, root = RNG if is_chance else STATE, at.unit.step[is_chance]
        if is_chance and kind is not root:  # by its name, since a bot's generator has streams of its own
            code = whole(self._word(lambda: get_attribute(at, value, "code").only))
            return at.invoke(get_attribute(at, stepping(at, RNG), "stream"), [code]) if self.is_reader else value
        if kind is root:
            offset = "0"
            if not self.is_reader:
                at.stop_if(at.op(f"icmp ne i64 {offset_in_state(at, value.only, which)}, 0"))
        else:
            offset = self._word(lambda: offset_in_state(at, value.only, which))
            at.stop_if(at.op(f"icmp uge i64 {offset}, {root.words}"))
        sizes = [self._word(partial(str, part)) for part in value.parts[1:]]
        return Value(kind, (at.offset(at.word("%context", which, "ptr"), offset), *sizes))

    def _items(self, kind: Kind, address: str, count: str) -> str:
        at, size = self._at, len(kind.parts)
        words = at.op(f"mul i64 {count}, {size}")
        address = at.allocate(words) if self.is_reader else address
        if _is_flat(kind):
            kept = self._next(words)
            at.copy_words(address if self.is_reader else kept, kept if self.is_reader else address, words)
        else:
            at.repeat(count, lambda n: self._in_memory(kind, at.offset(address, at.op(f"mul i64 {n}, {size}"))))  # type: ignore[arg-type]
        return address

    def _tuple(self, value: Value, kind: View) -> Value:
        """One of the spec, or a constant, stays where it is."""
        at = self._at

        def lasting_address() -> str:
            address, base = at.op(f"ptrtoint ptr {value.only} to i64"), at.word("%context", BASE)
            room = at.op(f"sub i64 {at.word('%context', END)}, {base}")
            return at.select(at.op(f"icmp ule i64 {at.op(f'sub i64 {address}, {base}')}, {room}"), "0", address)

        address, count = self._word(lasting_address), self._word(lambda: value.parts[1])

        def copied() -> Value:
            return Value(kind, (self._items(kind.element.kind, value.only, count), count))

        lasting = Value(kind, (at.op(f"inttoptr i64 {address} to ptr"), count))
        return at.first_of([(at.op(f"icmp eq i64 {address}, 0"), copied), ("true", lambda: lasting)])

    def _made(self, value: Value, kind: Made) -> str:
        """What two variables share is written once, and then as its number among the things met."""
        at, pointer = self._at, partial(Value, CellAt(kind.site))
        if isinstance(kind, Generator) and self._instance(kind).asks:
            return self._contents(value, kind, None)
        if kind.site.root in self._within:
            raise CannotCompile(f"it keeps {kind.noun} that holds its own kind across a question")
        met, count = at.offset("%context", SHARED_AT), at.word("%context", SHARED)

        def number_met() -> str:
            at.set_word(found := at.scratch(1), 0, "-1")

            def compare(n: str) -> None:
                is_same = at.op(f"icmp eq ptr {at.word(met, n, 'ptr')}, {value.only}")
                at.set_word(found, 0, at.select(is_same, n, at.word(found)))

            at.repeat(count, compare)
            return at.word(found)

        def note(address: str) -> None:
            at.stop_if(at.op(f"icmp eq i64 {count}, {MOST_SHARED}"))
            at.set_word(met, count, address, "ptr")
            at.set_word("%context", SHARED, at.op(f"add i64 {count}, 1"))

        number = self._word(number_met)
        self._within.append(kind.site.root)
        new = at.op(f"icmp slt i64 {number}, 0"), lambda: pointer((self._contents(value, kind, note),))
        made = at.first_of([new, ("true", lambda: pointer((at.word(met, number, "ptr"),)))])
        self._within.pop()
        return made.only

    def _instance(self, kind: Generator) -> Any:
        return self._at.instance_for(kind.made_from[0], kind.made_from[1:])

    def _contents(self, value: Value, kind: Made, note: Callable[[str], None] | None) -> str:
        at, instance = self._at, self._instance(kind) if isinstance(kind, Generator) else None
        size = instance.frame_words if instance else 3 if isinstance(kind, ListOf) else size_of(kind)
        address = at.allocate(size) if self.is_reader else value.only
        if note:
            note(address)
        if instance:
            at.stop_if(at.op(f"call i1 {self._function_for(instance)}(ptr %context, ptr {address})"))
            return address
        first = self._word(lambda: at.word(address))
        at.set_word(address, LENGTH, first)
        if isinstance(kind, ListOf):
            items = self._items(kind.field(), "null" if self.is_reader else at.word(address, ITEMS, "ptr"), first)
            if self.is_reader:
                at.set_word(address, CAPACITY, first)
                at.set_word(address, ITEMS, items, "ptr")
        elif not isinstance(kind, Cursor):
            offset, is_whole = 1, is_of_library(getattr(kind, "source", object))
            for number, field in enumerate(list(kind.site.root.fields.values())):
                is_set = "true" if is_whole else at.op(f"trunc i64 {at.op(f'lshr i64 {first}, {number}')} to i1")
                self._if(is_set, partial(self._in_memory, field, at.offset(address, offset)))
                offset += len(field.parts)
        return address

    def _function_for(self, instance: Any) -> str:
        """A function of its own, since a generator may be paused inside itself."""
        unit, name = self._at.unit, f'{instance.name[:-1]}.{"thaw" if self.is_reader else "freeze"}"'
        if name not in unit.movers:
            unit.movers.add(name)
            type(self)(at := self._at.new_function())._frame(instance)
            unit.add(at.text(f"internal i1 {name}(ptr noalias %context, ptr %frame) nounwind"))
        return name

    def _frame(self, instance: Any) -> None:
        at = self._at
        at.set_word("%frame", 0, resume := self._word(lambda: at.word("%frame")))
        if self.is_reader and instance.rounds_at:
            at.set_word("%frame", instance.rounds_at, "0")

        def variables(kept: list[tuple[int, Kind, int]]) -> Value:
            for offset, kind, flag_at in kept:
                is_set = "true"
                if flag_at:
                    at.set_word("%frame", flag_at, word := self._word(partial(at.word, "%frame", flag_at)))
                    is_set = at.op(f"icmp ne i64 {word}, 0")
                self._if(is_set, partial(self._in_memory, kind, at.offset("%frame", offset)))
            return _NOTHING

        cases = (
            (at.op(f"icmp eq i64 {resume}, {n}"), partial(variables, each)) for n, each in enumerate(instance.kept)
        )
        at.first_of([*cases, ("true", lambda: _NOTHING)])
        at.do("ret i1 false")


class _Writer(_Mover):
    is_reader = False


class _Reader(_Mover):
    is_reader = True


def _blank(kind: Kind) -> Value:
    return Value(kind, ("undef",) * len(kind.parts))
