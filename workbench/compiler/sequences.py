"""Reading, writing and looping over tuples, lists, piles, arrays, ranges and dicts. Every index is checked."""

from collections.abc import Mapping
from dataclasses import replace
from enum import EnumType
from typing import Any

import numpy as np

from workbench.compiler import library, methods
from workbench.compiler.emitter import Emitter, flag, whole
from workbench.compiler.joining import flavour_of_constant
from workbench.compiler.kinds import (
    BOOL,
    FLOAT,
    INT,
    NEVER,
    NONE,
    PILE,
    RANGE,
    Choice,
    Const,
    Cursor,
    DictOf,
    Flavour,
    Generator,
    Kind,
    Layout,
    ListOf,
    Maybe,
    SliceOf,
    TupleOf,
    Value,
    View,
    constant,
    grouped,
    holds,
)
from workbench.compiler.numbers import as_number, as_whole, checked, divided, truncated
from workbench.compiler.refusals import CannotCompile, DeadEnd

LENGTH, CAPACITY, ITEMS = range(3)
_LONGEST_LOOP = 2**31
_MOST_SPREAD = 10
_LANES, _MOST_COMPARED = 4, 24
_OUTSIDE = "it changes the spec or a global: keep all that changes in the state"


def flavour_of(kind: Kind) -> Flavour | None:
    if isinstance(kind, Const):
        return flavour_of_constant(kind.value)
    if isinstance(kind, View | ListOf):
        return kind.flavour
    return "tuple" if isinstance(kind, TupleOf) else "list" if kind is PILE else None


def is_dict(kind: Kind) -> bool:
    return isinstance(kind, DictOf) or (isinstance(kind, Const) and isinstance(kind.value, Mapping))


def static_items(value: Value) -> list[Value] | None:
    """A tuple's items, each with a kind of its own."""
    if isinstance(value.kind, Const) and isinstance(value.kind.value, tuple):
        return list(map(constant, value.kind.value))
    return value.inner() if isinstance(value.kind, TupleOf) else None


def as_sequence(at: Emitter, value: Value, in_any_order: bool = False) -> Value:
    """Of a dict, its keys."""
    if not (isinstance(value.kind, Const) and isinstance(value.kind.value, EnumType)):
        value = at.bare(value)
    kind = value.kind
    if flavour_of(kind) == "set" and not in_any_order:
        raise CannotCompile("a set has no fixed order: go through sorted(...) of it")
    if is_dict(kind):
        return at.general(value).inner()[0]
    if isinstance(kind, Const):
        if isinstance(kind.value, range):
            return Value(RANGE, tuple(map(str, (kind.value.start, kind.value.step, len(kind.value)))))
        if flavour_of(kind) or isinstance(kind.value, EnumType):
            return at.convert(value, at.unit.kinds.table_of(kind.value, flavour_of(kind) or "tuple"))
    elif flavour_of(kind) or kind is RANGE:
        return value
    raise CannotCompile(f"it treats {kind.noun} as a list")


def length(at: Emitter, value: Value) -> Value:
    kind = (value := at.bare(value)).kind
    if isinstance(kind, Const) and hasattr(kind.value, "__len__"):
        return constant(len(at.unit.items_of(kind.value)))
    if isinstance(kind, TupleOf):
        return constant(len(kind.items))
    value = as_sequence(at, value, in_any_order=True)
    return whole(value.parts[-1] if isinstance(value.kind, View) or value.kind is RANGE else _count(at, value))


def _count(at: Emitter, value: Value) -> str:
    count = at.word(value.only, LENGTH)
    at.do(f"call void @llvm.assume(i1 {at.op(f'icmp ult i64 {count}, {2**40}')})")  # so sums of it need no check
    return count


def is_small_pile(value: Value) -> bool:
    return value.kind is PILE and value.parts[1].isdigit() and _LANES <= int(value.parts[1]) <= _MOST_COMPARED


def pile_holds(at: Emitter, pile: Value, item: Value) -> Value:
    """All its places are compared, several at once, which is quicker than a loop whose end cannot be foreseen."""
    places, row, matches = int(pile.parts[1]), f"<{_LANES} x i64>", "0"
    wanted = at.op(f"insertelement {row} poison, i64 {as_whole(at, item)}, i64 0")
    wanted = at.op(f"shufflevector {row} {wanted}, {row} poison, <{_LANES} x i32> zeroinitializer")
    for first in (*range(0, places - _LANES, _LANES), places - _LANES):
        same = at.op(f"icmp eq {row} {at.op(f'load {row}, ptr {at.offset(pile.only, 1 + first)}, align 8')}, {wanted}")
        bits = at.op(f"zext i{_LANES} {at.op(f'bitcast <{_LANES} x i1> {same} to i{_LANES}')} to i64")
        matches = at.op(f"or i64 {matches}, {at.op(f'shl i64 {bits}, {first}')}")
    in_use = at.op(f"add i64 {at.op(f'shl i64 1, {_count(at, pile)}')}, -1")
    return flag(at.op(f"icmp ne i64 {at.op(f'and i64 {matches}, {in_use}')}, 0"))


def new_range(at: Emitter, *bounds: Value) -> Value:
    parts = [as_whole(at, bound) for bound in bounds]
    start, stop, step = (["0", *parts] if len(parts) == 1 else parts)[:2] + (parts[2:] or ["1"])
    count = checked(at, "sub", stop, start)
    if step != "1":
        count = checked(at, "sub", "0", divided(at, checked(at, "sub", start, stop), step)[0])
    return Value(RANGE, (start, step, at.external("llvm.smax.i64", "i64", ("i64", count), ("i64", "0"))))


def new_list(at: Emitter, items: list[Value]) -> Value:
    made = Value(at.new_list_kind(), (at.allocate(3),))
    at.set_word(made.only, LENGTH, "0")
    at.set_word(made.only, CAPACITY, "0")
    at.set_word(made.only, ITEMS, made.only, "ptr")
    for item in items:
        push(at, made, item)
    return made


def _element(kind: Kind) -> Layout:
    if isinstance(kind, ListOf):
        return Layout(kind.contents.root.kind)
    return kind.element if isinstance(kind, View) else Layout(INT)


def _address(at: Emitter, sequence: Value, index: str) -> str:
    first = sequence.only
    if not isinstance(sequence.kind, View):
        first = at.offset(first, 1) if sequence.kind is PILE else at.word(first, ITEMS, "ptr")
    return at.offset(first, at.op(f"mul nsw i64 {index}, {_element(sequence.kind).words}"))


def _position(at: Emitter, sequence: Value, index: Value) -> str:
    count, given = as_whole(at, length(at, sequence)), as_whole(at, index)

    def from_the_end() -> Value:
        wrapped = at.op(f"add i64 {given}, {count}")
        at.stop_if(at.op(f"icmp uge i64 {wrapped}, {count}"))
        return whole(wrapped)

    fits = at.external("llvm.expect.i1", "i1", ("i1", at.op(f"icmp ult i64 {given}, {count}")), ("i1", "true"))
    return at.first_of([(fits, lambda: whole(given)), (at.op(f"icmp slt i64 {given}, 0"), from_the_end)]).only


def _item_at(at: Emitter, sequence: Value, position: str) -> Value:
    kind = sequence.kind
    if isinstance(kind, TupleOf):
        return at.for_each_option(position, sequence.inner(), lambda item: item)
    if kind is RANGE:
        return whole(at.op(f"add nsw i64 {sequence.only}, {at.op(f'mul nsw i64 {position}, {sequence.parts[1]}')}"))
    return at.load_laid_out(_element(kind), _address(at, sequence, position))


def get_item(at: Emitter, container: Value, index: Value) -> Value:
    container = at.bare(container)
    kind, items = container.kind, static_items(container)
    if isinstance(index.kind, SliceOf):
        return _slice(at, container, index.inner())
    if isinstance(kind, Const) and isinstance(index.kind, Const) and (flavour_of(kind) or is_dict(kind)):
        at.unit.kinds.general(kind) if isinstance(kind.value, np.ndarray) else None  # it refuses an odd dtype
        return _constant_item(at, kind.value, index.kind.value)
    if is_dict(kind):
        return at.call(methods.Dict.__getitem__, at.general(container), index)
    if items is not None and isinstance(index.kind, Const) and isinstance(index.kind.value, int):
        if not -len(items) <= index.kind.value < len(items):
            raise DeadEnd
        return items[index.kind.value]
    if flavour_of(kind) == "array" and (indexes := static_items(index)):
        for each in indexes:
            container = get_item(at, container, each)
        return container
    if isinstance(kind, Const) and isinstance(kind.value, EnumType):
        return get_item(at, constant(kind.value._member_map_), index)  # type: ignore[attr-defined, unused-ignore]
    sequence = as_sequence(at, container)
    return _item_at(at, sequence, _position(at, sequence, index))


def _constant_item(at: Emitter, container: Any, index: Any) -> Value:
    at.unit.items_of(container)
    if isinstance(container, Mapping):
        at.unit.items_of(container.values())
        if index not in container:
            return at.call(methods.Dict.__getitem__, at.general(constant(container)), constant(index))
    try:
        return constant(container[index])
    except (LookupError, TypeError):
        raise DeadEnd from None


def _slice(at: Emitter, container: Value, bounds: list[Value]) -> Value:
    items, fixed = static_items(container), [each.kind.value for each in bounds if isinstance(each.kind, Const)]
    if items is not None and len(fixed) == len(bounds) and fixed[2] != 0:
        return grouped(TupleOf, items[slice(*fixed)])
    if flavour_of(container.kind) not in ("list", "tuple"):
        raise CannotCompile(f"it slices {container.kind.noun}")
    return at.call(methods.sliced, as_sequence(at, container), *bounds)


def check_writable(kind: Kind) -> None:
    if not (kind is PILE or (isinstance(kind, ListOf) and kind.flavour == "list") or getattr(kind, "writable", False)):
        raise CannotCompile(_OUTSIDE if flavour_of(kind) != "tuple" else "it changes a tuple")


def set_item(at: Emitter, container: Value, index: Value, value: Value) -> None:
    container = at.present(container)
    if isinstance(container.kind, DictOf):
        at.call(methods.Dict.__setitem__, container, index, value)
        return
    check_writable(container.kind)
    if isinstance(index.kind, SliceOf):
        start, stop, step = index.inner()
        if step.kind != NONE:
            raise CannotCompile("it assigns to a slice with a step")
        at.call(methods.set_slice, container, start, stop, value)
        return
    value = _admitted(at, container, value)
    write(at, _element(container.kind), _address(at, container, _position(at, container, index)), value)


def _admitted(at: Emitter, container: Value, value: Value) -> Value:
    if not isinstance(container.kind, ListOf):
        return value
    if holds(value.kind, Cursor, Generator):
        raise CannotCompile("it keeps a generator in a list")
    contents = container.kind.contents.root
    wider = at.unit.kinds.all([contents.kind, value.kind])
    if any(isinstance(each, ListOf) and each.contents.root is contents for each in wider.walk()):
        raise CannotCompile("one list has to hold lists of its own sort")
    if wider != contents.kind:
        contents.root.kind = wider
        at.unit.learn()
    return at.convert(value, wider)


def write(at: Emitter, layout: Layout, address: str, value: Value) -> None:
    """As a state's field takes a value. What it would refuse is a fault."""
    if not layout.inline:
        at.store(_fitted(at, value, layout.kind), address)
    elif value.kind is PILE or getattr(value.kind, "writable", False):
        at.stop_if(at.op(f"icmp ne ptr {address}, {value.only}"))  # only `s.pile += more` may assign a pile
    elif layout.size is None:
        raise DeadEnd
    else:
        at.call(methods.set_slice, at.load_laid_out(layout, address), Value(NONE), Value(NONE), value)


def _fitted(at: Emitter, value: Value, wanted: Kind) -> Value:
    if value.kind == wanted or (isinstance(wanted, Maybe) and value.kind == NONE):
        return at.convert(value, wanted)
    if isinstance(wanted, Maybe):
        if isinstance(value.kind, Maybe):
            unset = "true", lambda: at.convert(Value(NONE), wanted)
            return at.first_of([(value.only, lambda: _fitted(at, value.inner()[0], wanted)), unset])
        return at.convert(_fitted(at, value, wanted.kind), wanted)
    if wanted in (BOOL, INT):
        number = as_number(at, value)
        if number.kind is FLOAT:
            given, number = number.only, truncated(at, number.only)
            at.stop_if(at.op(f"fcmp une double {given}, {at.op(f'sitofp i64 {number.only} to double')}"))
        if wanted is BOOL and number.kind is INT:
            at.stop_if(at.op(f"icmp ugt i64 {number.only}, 1"))
            return flag(at.op(f"trunc i64 {number.only} to i1"))
        return at.convert(number, wanted)
    value = at.present(value) if isinstance(wanted, Choice) else at.bare(value)
    if at.unit.kinds.join(wanted, value.kind) != wanted:
        raise CannotCompile(f"it puts {value.kind.noun} where {wanted.noun} belongs")
    return at.convert(value, wanted)


def push(at: Emitter, container: Value, value: Value) -> Value:
    check_writable(container.kind)
    if isinstance(container.kind, View):
        raise DeadEnd
    value, count = _admitted(at, container, value), _count(at, container)
    if container.kind is PILE:
        at.stop_if(at.op(f"icmp uge i64 {count}, {container.parts[1]}"))
    else:
        is_full = at.op(f"icmp eq i64 {count}, {at.word(container.only, CAPACITY)}")
        roomier = whole(at.op(f"add i64 {at.op(f'shl i64 {count}, 1')}, 8"))
        at.first_of([(is_full, lambda: make_room(at, container, roomier)), ("true", lambda: Value(NONE))])
    write(at, _element(container.kind), _address(at, container, count), value)
    at.set_word(container.only, LENGTH, at.op(f"add i64 {count}, 1"))
    return Value(NONE)


def make_room(at: Emitter, container: Value, capacity: Value) -> Value:
    size, wanted = str(_element(container.kind).words), as_whole(at, capacity)
    moved, used = at.allocate(checked(at, "mul", wanted, size)), at.op(f"mul i64 {_count(at, container)}, {size}")
    at.copy_words(moved, at.word(container.only, ITEMS, "ptr"), used)
    at.set_word(container.only, ITEMS, moved, "ptr")
    at.set_word(container.only, CAPACITY, wanted)
    return Value(NONE)


def filled(at: Emitter, item: Value, times: Value) -> Value:
    """`[item] * times`. Nothing is checked as it fills, so LLVM can clear the memory in one go."""
    made, count = new_list(at, []), at.external("llvm.smax.i64", "i64", ("i64", as_whole(at, times)), ("i64", "0"))
    item = _admitted(at, made, item)
    make_room(at, made, whole(count))
    at.set_word(made.only, LENGTH, count)
    items = Value(View(_element(made.kind)), (at.word(made.only, ITEMS, "ptr"), count))
    position, test, body, after = at.reserve(1), at.new_block(), at.new_block(), at.new_block()
    at.set_word(position, 0, "0")
    at.jump(test)
    at.here = test
    at.branch(at.op(f"icmp slt i64 {(index := at.word(position))}, {count}"), body, after)
    at.here = body
    at.store(item, _address(at, items, index))
    at.set_word(position, 0, at.op(f"add nsw i64 {index}, 1"))
    at.jump(test)
    at.here = after
    return made


def truncate(at: Emitter, container: Value, count: Value) -> Value:
    check_writable(container.kind)
    if isinstance(container.kind, View):
        raise DeadEnd
    kept = as_whole(at, count)
    if container.kind is PILE:  # so that equal states have equal words
        size = at.op(f"mul i64 {at.op(f'sub i64 {_count(at, container)}, {kept}')}, 8")
        at.do(f"call void @llvm.memset.p0.i64(ptr align 8 {_address(at, container, kept)}, i8 0, i64 {size}, i1 false)")
    at.set_word(container.only, LENGTH, kept)
    return Value(NONE)


def with_flavour(value: Value, flavour: Flavour) -> Value:
    return Value(replace(value.kind, flavour=flavour), value.parts)  # type: ignore[call-arg]


def iterator(at: Emitter, value: Value) -> Value:
    if isinstance(value.kind, Cursor | Generator):
        return value
    sequence, position = as_sequence(at, value), at.reserve(1)
    at.set_word(position, 0, "0")
    return Value(Cursor((sequence.kind,)), (position, *sequence.parts))


def advance(at: Emitter, source: Value) -> tuple[Value, Value]:
    """The next item, and whether there was one."""
    if isinstance(source.kind, Generator):
        instance = source.kind.instance
        at.allocates |= instance.keeps_memory
        out = at.reserve(1 + len(instance.result.parts))
        at.stop_if(at.op(f"call i1 {instance.name}(ptr %context, ptr {out}, ptr {source.only})"))
        if instance.result == NEVER:
            return Value(NONE), constant(False)
        return at.load(instance.result, at.offset(out, 1)), flag(at.word(out, 0, "i1"))
    (sequence,), position = source.inner(), at.word(source.only)
    has_more = at.op(f"icmp slt i64 {position}, {as_whole(at, length(at, sequence))}")
    inside, outside, after = at.new_block(), at.new_block(), at.new_block()
    at.branch(has_more, inside, outside)
    with at.writing_in(outside):
        at.jump(after)
    at.here = inside
    try:
        if sequence.kind is RANGE:
            at.stop_if(at.op(f"icmp eq i64 {position}, {_LONGEST_LOOP}"), at.endless())
        item = _item_at(at, sequence, position)
    except DeadEnd:
        at.here = after
        return Value(NONE), constant(False)
    at.store(item, kept := at.reserve(len(item.kind.parts)))
    at.set_word(source.only, 0, at.op(f"add nuw nsw i64 {position}, 1"))
    at.jump(after)
    at.here = after
    return at.load(item.kind, kept), flag(has_more)


def spread(at: Emitter, value: Value) -> list[Value] | None:
    """The items, if their number is known while compiling, as in `zip(*s.board)`."""
    if isinstance(value.kind, View) and value.parts[1].isdigit() and int(value.parts[1]) <= _MOST_SPREAD:
        return unpacked(at, value, int(value.parts[1])).inner()
    return static_items(value)


def unpacked(at: Emitter, value: Value, count: int) -> Value:
    if (items := static_items(value := at.bare(value))) is None:
        is_lazy = isinstance(value.kind, Cursor | Generator)
        sequence = at.call(library.list_, value) if is_lazy else as_sequence(at, value)
        at.stop_if(at.op(f"icmp ne i64 {as_whole(at, length(at, sequence))}, {count}"))
        items = [_item_at(at, sequence, str(index)) for index in range(count)]
    if len(items) != count:
        raise DeadEnd
    return grouped(TupleOf, items)
