"""Iterators, loops and unpacking."""

from collections.abc import Callable
from contextlib import suppress

from workbench.compiler.assembly import DEPTH
from workbench.compiler.emitter import Emitter, by_case
from workbench.compiler.joining import LONGEST_TUPLE
from workbench.compiler.kinds import (
    RANGE,
    Const,
    Cursor,
    Generator,
    ListOf,
    Range,
    TupleOf,
    Value,
    View,
    cases_of,
    constant,
    grouped,
    holds,
)
from workbench.compiler.library import builtins, lists
from workbench.compiler.operations.classes import bare, override
from workbench.compiler.operations.numbers import as_whole
from workbench.compiler.operations.sequences import as_sequence, flavour_of, item_at, length, static_items
from workbench.compiler.operations.writing import new_list
from workbench.compiler.refusals import CannotCompile, DeadEnd
from workbench.compiler.unit import Instance

_LONGEST_LOOP = 2**31
_SPENT = 2**63 - 1
_DEEPEST = 900  # Python's own limit is near, and it has the last word
_MOST_SPREAD = 10


def run(at: Emitter, instance: Instance, arguments: str, hint: str = "") -> None:
    """Call an instance, and stop if it did."""
    at.allocates |= instance.keeps_memory
    instance.is_recursive |= (is_inside := instance in at.unit.stack)
    if is_inside:
        depth = at.word("%context", DEPTH)
        at.stop_if(at.op(f"icmp sgt i64 {depth}, {_DEEPEST}"))
        at.set_word("%context", DEPTH, at.op(f"add i64 {depth}, 1"))
    at.stop_if(at.op(f"call i1 {instance.called_as}(ptr %context, {arguments}){'' if instance.is_recursive else hint}"))
    if is_inside:
        at.set_word("%context", DEPTH, depth)


@by_case
def iterator(at: Emitter, value: Value, /) -> Value:
    if isinstance(value.kind, Cursor | Generator):
        return value
    if method := override(at, (value := at.opened(bare(at, value))).kind, "__iter__"):
        made = at.invoke(method, [value])
        if not all(isinstance(case, Cursor | Generator) for case in cases_of(made.kind)):
            raise CannotCompile(f"{value.kind.noun} has an iterator of its own: write `__iter__` with `yield`")
        return made
    sequence = as_sequence(at, value)
    site = at.new_site((Cursor, sequence.kind))
    at.set_word(position := at.memory_for(site, 1), 0, "0")
    return Value(Cursor(site, sequence.kind), (position, *sequence.parts))


@by_case
def advance(at: Emitter, source: Value, at_the_end: str, returns: Callable[[Value], None] | None = None) -> Value:
    """The next item. If there is none, it calls `returns` with what a generator returned, and jumps to that block."""
    onward = at.new_block()
    if isinstance(source.kind, Generator):
        instance = at.instance_for(source.kind.made_from[0], source.kind.made_from[1:])
        out = at.scratch(1 + max(len(instance.result.parts), len(instance.returned.parts)))
        run(at, instance, f"ptr {out}, ptr {source.only}")
        at.branch(at.word(out, 0, "i1"), onward, ended := at.new_block())
        at.here = ended
        with suppress(DeadEnd):
            if returns:
                returns(at.load(instance.returned, at.offset(out, 1)))
            at.jump(at_the_end)
        at.here = onward
        return at.load(instance.result, at.offset(out, 1))
    (sequence,), position = source.inner(), at.word(source.only)
    has_more = at.op(f"icmp slt i64 {position}, {as_whole(at, length(at, sequence))}")
    with at.writing_in(spent := at.new_block()):
        if sequence.kind.is_pile or isinstance(sequence.kind, ListOf):  # it stays spent even if the list grows
            at.set_word(source.only, 0, str(_SPENT))
        if returns:
            returns(constant(None))
        at.jump(at_the_end)
    at.branch(has_more, onward, spent)
    at.here = onward
    if sequence.kind is RANGE and _may_be_endless(at, sequence):
        at.stop_if(at.op(f"icmp eq i64 {position}, {_LONGEST_LOOP}"), at.endless())
    at.set_word(source.only, 0, at.op(f"add nuw nsw i64 {position}, 1"))
    return item_at(at, sequence, position)


def _may_be_endless(at: Emitter, numbers: Value) -> bool:
    """A range that the library works out for itself is no longer than some list."""
    is_given = holds(TupleOf(at.unit.stack[-1].arguments), Range)
    return is_given or numbers.parts[2].isdigit() or not at.unit.places[-1].is_compilers


def to_list(at: Emitter, *given: Value) -> Value:
    if len(given) > 1:
        raise DeadEnd
    made = new_list(at)
    for items in given:
        at.call(lists.List.extend, made, items)
    return made


@by_case
def to_tuple(at: Emitter, value: Value, /) -> Value:
    kind = (value := bare(at, value)).kind
    if flavour_of(kind) == "tuple":
        return value
    is_short = isinstance(kind, View) and value.parts[1].isdigit() and int(value.parts[1]) <= LONGEST_TUPLE
    return unpacked(at, value, constant(int(value.parts[1]))) if is_short else at.call(builtins.tuple_, value)


def spread(at: Emitter, value: Value) -> list[Value] | None:
    """The items, if their number is known while compiling, as in `zip(*s.board)`."""
    if isinstance(value.kind, View) and value.parts[1].isdigit() and int(value.parts[1]) <= _MOST_SPREAD:
        return unpacked(at, value, constant(int(value.parts[1]))).inner()
    return static_items(value)


@by_case
def unpacked(at: Emitter, value: Value, *counts: Value) -> Value:
    """With one count, so many items. With two, those before and after a star, and a list between them."""
    before, *after = (count.kind.value for count in counts if isinstance(count.kind, Const))
    items = static_items(value := bare(at, value))
    if after:
        return grouped(TupleOf, _around_star(at, value, items, before, after[0]))
    if items is None and not isinstance(value.kind, Const) and flavour_of(value.kind):
        at.stop_if(at.op(f"icmp ne i64 {as_whole(at, length(at, value))}, {before}"))
        items = [item_at(at, value, str(position)) for position in range(before)]
    elif items is None:
        source, done = iterator(at, value), at.new_block()
        items = [advance(at, source, at.stop_block()) for _ in range(before)]
        with suppress(DeadEnd):
            advance(at, source, done)
        at.here = done
    if len(items) != before:
        raise DeadEnd
    return grouped(TupleOf, items)


def _around_star(at: Emitter, value: Value, items: list[Value] | None, before: int, after: int) -> list[Value]:
    if items is not None:
        if len(items) < before + after:
            raise DeadEnd
        return [*items[:before], new_list(at, *items[before : len(items) - after]), *items[len(items) - after :]]
    rest = to_list(at, value)
    lasts = [at.call(lists.List.pop, rest) for _ in range(after)]
    return [*(at.call(lists.List.pop, rest, constant(0)) for _ in range(before)), rest, *lasts[::-1]]
