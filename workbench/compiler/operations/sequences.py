"""Reading tuples, lists, piles, arrays and ranges. Every index is checked."""

import operator
from enum import EnumType
from typing import Any

from workbench.compiler.emitter import Emitter, by_case, flag, whole
from workbench.compiler.joining import FLAVOURS, TABLES
from workbench.compiler.kinds import (
    INT,
    PILE,
    RANGE,
    Const,
    Flavour,
    Kind,
    Layout,
    ListOf,
    SliceOf,
    TupleOf,
    Value,
    View,
    constant,
    grouped,
)
from workbench.compiler.library import lists
from workbench.compiler.library.lists import LANES
from workbench.compiler.operations.classes import bare, class_of, override, python_type
from workbench.compiler.operations.numbers import as_whole, checked, divided, index
from workbench.compiler.refusals import CannotCompile, DeadEnd

LENGTH, CAPACITY, ITEMS = range(3)
_MOST_COMPARED = 24


def flavour_of(kind: Kind) -> Flavour | None:
    if isinstance(kind, Const):
        return FLAVOURS.get(type(kind.value))
    if isinstance(kind, View):
        return kind.flavour
    return "tuple" if isinstance(kind, TupleOf) else "list" if kind.is_pile or isinstance(kind, ListOf) else None


def static_items(value: Value) -> list[Value] | None:
    """A tuple's items, each with a kind of its own."""
    if isinstance(value.kind, Const) and type(value.kind.value) is tuple:
        return list(map(constant, value.kind.value))
    return value.inner() if isinstance(value.kind, TupleOf) else None


def as_sequence(at: Emitter, value: Value) -> Value:
    kind = (value := bare(at, value)).kind
    if isinstance(kind, Const):
        if type(kind.value) in (str, EnumType):
            items = at.unit.objects.setdefault(("items", kind), tuple(kind.value))
            return at.convert(constant(items), at.unit.kinds.table_of(items, "tuple"))
        if type(kind.value) is tuple:
            return at.convert(value, at.unit.kinds.table_of(kind.value, "tuple"))
        if flavour_of(kind) or type(kind.value) is range:
            return at.general(value)
    elif flavour_of(kind) or kind is RANGE:
        return value
    if hasattr(class_of(kind), "__iter__"):
        raise CannotCompile(f"the compiler cannot read {kind.noun} from outside the rules: use a list, dict or set")
    raise CannotCompile(f"it treats {kind.noun} as a list")


@by_case
def length(at: Emitter, value: Value, /) -> Value:
    kind = value.kind
    if isinstance(kind, Const) and type(kind.value) in (*FLAVOURS, *TABLES, str, range, EnumType):
        return constant(len(kind.value if type(kind.value) is range else at.unit.items_of(kind.value)))
    if isinstance((value := bare(at, value)).kind, TupleOf):
        return constant(len(value.kind.items))
    if method := override(at, value.kind, "__len__"):
        count = index(at, at.invoke(method, [value]))
        at.stop_if(at.op(f"icmp slt i64 {count.only}, 0"))
        return count
    value = as_sequence(at, value)
    return whole(value.parts[-1] if isinstance(value.kind, View) or value.kind is RANGE else count_of(at, value))


def count_of(at: Emitter, value: Value) -> str:
    """Of a list or a pile."""
    count = at.word(value.only, LENGTH)
    at.do(f"call void @llvm.assume(i1 {at.op(f'icmp ult i64 {count}, {2**40}')})")  # so sums of it need no check
    return count


def is_small_pile(value: Value) -> bool:
    return value.kind == PILE and value.parts[1].isdigit() and LANES <= int(value.parts[1]) <= _MOST_COMPARED


def pile_holds(at: Emitter, pile: Value, item: Value) -> Value:
    """All its places are compared, several at once, which is quicker than a loop whose end cannot be foreseen."""
    places, matches = int(pile.parts[1]), "0"
    for first in (*range(0, places - LANES, LANES), places - LANES):
        bits = matching_lanes(at, pile, whole(first), item).only
        matches = at.op(f"or i64 {matches}, {at.op(f'shl i64 {bits}, {first}')}")
    in_use = at.op(f"add i64 {at.op(f'shl i64 1, {count_of(at, pile)}')}, -1")
    return flag(at.op(f"icmp ne i64 {at.op(f'and i64 {matches}, {in_use}')}, 0"))


def matching_lanes(at: Emitter, items: Value, first: Value, item: Value) -> Value:
    """A bit for each of the next few whole numbers, set if it is that item."""
    row, address = f"<{LANES} x i64>", address_of(at, items, as_whole(at, first))
    wanted = at.op(f"insertelement {row} poison, i64 {as_whole(at, item)}, i64 0")
    wanted = at.op(f"shufflevector {row} {wanted}, {row} poison, <{LANES} x i32> zeroinitializer")
    same = at.op(f"icmp eq {row} {at.op(f'load {row}, ptr {address}, align 8')}, {wanted}")
    return whole(at.op(f"zext i{LANES} {at.op(f'bitcast <{LANES} x i1> {same} to i{LANES}')} to i64"))


def new_range(at: Emitter, *bounds: Value) -> Value:
    parts = [as_whole(at, bound) for bound in bounds]
    start, stop, step = (["0", *parts] if len(parts) == 1 else parts)[:2] + (parts[2:] or ["1"])
    count = checked(at, "sub", stop, start)
    if step != "1":
        count = checked(at, "sub", "0", divided(at, operator.floordiv, checked(at, "sub", start, stop), step).only)
    return Value(RANGE, (start, step, at.external("llvm.smax.i64", "i64", ("i64", count), ("i64", "0"))))


def element_of(kind: Kind) -> Layout:
    if isinstance(kind, ListOf):
        return Layout(kind.field())
    return kind.element if isinstance(kind, View) else Layout(INT, cards=getattr(kind, "cards", None))


def address_of(at: Emitter, sequence: Value, position: str) -> str:
    first = sequence.only
    if not isinstance(sequence.kind, View):
        first = at.offset(first, 1) if sequence.kind.is_pile else at.word(first, ITEMS, "ptr")
    return at.offset(first, at.op(f"mul nsw i64 {position}, {element_of(sequence.kind).words}"))


def position_in(at: Emitter, sequence: Value, given: str) -> str:
    count = as_whole(at, length(at, sequence))

    def from_the_end() -> Value:
        wrapped = at.op(f"add i64 {given}, {count}")
        at.stop_if(at.op(f"icmp uge i64 {wrapped}, {count}"))
        return whole(wrapped)

    fits = at.likely(at.op(f"icmp ult i64 {given}, {count}"))
    return at.first_of([(fits, lambda: whole(given)), (at.op(f"icmp slt i64 {given}, 0"), from_the_end)]).only


def item_at(at: Emitter, sequence: Value, position: str) -> Value:
    kind = sequence.kind
    if isinstance(kind, TupleOf):
        return at.for_each_option(position, sequence.inner(), lambda item: item)
    if kind is RANGE:
        return whole(at.op(f"add nsw i64 {sequence.only}, {at.op(f'mul nsw i64 {position}, {sequence.parts[1]}')}"))
    return at.load_laid_out(element_of(kind), address_of(at, sequence, position))


def as_slice(value: Value) -> Value:
    if isinstance(value.kind, Const) and type(bounds := value.kind.value) is slice:
        return grouped(SliceOf, list(map(constant, (bounds.start, bounds.stop, bounds.step))))
    return value


@by_case
def get_item(at: Emitter, container: Value, key: Value, /) -> Value:
    kind = container.kind
    if isinstance(kind, Const) and type(kind.value) is EnumType:
        return get_item(at, constant(kind.value._member_map_), key)  # type: ignore[attr-defined, unused-ignore]
    is_known = isinstance(key.kind, Const) and type(key.kind.value) in (int, str, bool)
    if is_known and class_of(kind) in (list, tuple, dict, str):
        return _constant_item(at, kind.value, key.kind.value)  # type: ignore[attr-defined]
    if isinstance(kind, View) and kind.cards:
        return at.call(kind.cards.counts_methods._get, container, key)
    container = at.opened(bare(at, container))
    if method := override(at, container.kind, "__getitem__"):
        return at.invoke(method, [container, key])
    return _item_of_sequence(at, as_slice(key), container)


@by_case
def _item_of_sequence(at: Emitter, key: Value, container: Value) -> Value:
    items = static_items(container)
    if isinstance(key.kind, SliceOf):
        return _slice(at, container, key.inner())
    if isinstance(container.kind, View) and container.kind.is_table and issubclass(python_type(key.kind)[0], str):
        return at.call(lists.row_by_id, container, key)
    if items is not None and isinstance(key.kind, Const) and isinstance(number := key.kind.value, int):
        if not -len(items) <= int.__index__(number) < len(items):
            raise DeadEnd
        return items[number]
    if flavour_of(container.kind) == "array":
        if class_of(key.kind) in (None, tuple) and (keys := static_items(key)):
            for each in keys:
                if flavour_of(container.kind) != "array" or not issubclass(python_type(each.kind)[0], int):
                    raise CannotCompile("an array of numpy's takes only whole numbers as indexes")
                container = get_item(at, container, each)
            return container
        if python_type(key.kind)[0] is bool:
            raise CannotCompile("numpy does not take a yes or no as an index")
    sequence = as_sequence(at, container)
    return item_at(at, sequence, position_in(at, sequence, as_whole(at, key)))


def _constant_item(at: Emitter, container: Any, key: Any) -> Value:
    at.unit.items_of(container)
    try:
        return constant(at.unit.watched(container, ("item", key), lambda: container[key]))
    except (LookupError, TypeError):
        raise DeadEnd from None


def _slice(at: Emitter, container: Value, bounds: list[Value]) -> Value:
    fixed = [each.kind.value for each in bounds if class_of(each.kind) in (int, type(None))]  # type: ignore[attr-defined]
    if (items := static_items(container)) is not None and len(fixed) == len(bounds) and fixed[2] != 0:
        return grouped(TupleOf, items[slice(*fixed)])
    if flavour_of(container.kind) not in ("list", "tuple"):
        raise CannotCompile(f"it slices {container.kind.noun}")
    return at.call(lists.sliced, as_sequence(at, container), *bounds)
