"""Making lists, and writing into them and into the state."""

from typing import Any

from workbench.compiler.emitter import Emitter, by_case, flag, whole
from workbench.compiler.kinds import (
    BOOL,
    FLOAT,
    INT,
    ITEM,
    NONE,
    Choice,
    Kind,
    Layout,
    ListOf,
    Made,
    Maybe,
    PileAt,
    SliceOf,
    Value,
    View,
    cases_of,
    constant,
)
from workbench.compiler.library import lists
from workbench.compiler.operations.cards import raw_of, word_for
from workbench.compiler.operations.classes import bare, is_numpys, override, python_type
from workbench.compiler.operations.numbers import as_number, as_whole, checked, index, to_float, truncated
from workbench.compiler.operations.sequences import (
    CAPACITY,
    ITEMS,
    LENGTH,
    address_of,
    as_sequence,
    as_slice,
    count_of,
    element_of,
    flavour_of,
    position_in,
)
from workbench.compiler.refusals import CannotCompile, DeadEnd

OUTSIDE = "it changes the spec or a global: keep all that changes in the state"
_NOTHING = Value(NONE)


def new_list(at: Emitter, *items: Value) -> Value:
    made = Value(ListOf(at.new_site(list)), (at.allocate(3),))
    at.set_word(made.only, LENGTH, "0")
    at.set_word(made.only, CAPACITY, "0")
    at.set_word(made.only, ITEMS, made.only, "ptr")
    items = tuple(admitted(at, made, item) for item in items)
    if items:
        _grow(at, made, str(len(items)))
    for position, item in enumerate(items):
        at.store(admitted(at, made, item), address_of(at, made, str(position)))
    at.set_word(made.only, LENGTH, str(len(items)))
    return made


def as_tuple(at: Emitter, items: Value) -> Value:
    return Value(View(element_of(items.kind), "tuple"), (at.word(items.only, ITEMS, "ptr"), count_of(at, items)))


def admitted(at: Emitter, container: Value, value: Value, name: str = ITEM) -> Value:
    """A value that is about to be put into something which the rules made."""
    if not isinstance(container.kind, Made):
        return value
    at.unit.escape(value.kind)
    return at.convert(value, at.unit.kinds.widen(container.kind.site, name, at.unit.kinds.general(value.kind)))


def check_writable(kind: Kind) -> None:
    if not (kind.is_pile or isinstance(kind, ListOf) or getattr(kind, "writable", False)):
        raise CannotCompile(OUTSIDE if flavour_of(kind) != "tuple" else "it changes a tuple")


@by_case
def resizable(at: Emitter, container: Value) -> Value:
    check_writable(container.kind)
    if isinstance(container.kind, View):
        raise DeadEnd
    return _NOTHING


@by_case
def set_item(at: Emitter, container: Value, key: Value, value: Value, /) -> Value:
    if method := override(at, (container := at.opened(container)).kind, "__setitem__"):
        at.invoke(method, [container, key, value])
        return _NOTHING
    check_writable(container.kind)
    if not flavour_of(container.kind):
        raise CannotCompile(f"it treats {container.kind.noun} as a list")
    cards = getattr(container.kind, "cards", None)
    if cards and not container.kind.is_pile:
        return at.call(cards.counts_methods._set, container, key, value)
    if isinstance((key := as_slice(key)).kind, SliceOf):
        if cards and all(bound.kind == NONE for bound in key.inner()):
            return at.call(cards.pile_methods._replace, container, value)
        return at.call(lists.set_slice, container, *key.inner(), value)
    if cards and not at.unit.places[-1].is_compilers:
        return at.call(cards.pile_methods._set, container, key, value)
    value, given = admitted(at, container, value), as_whole(at, key)
    write(at, element_of(container.kind), address_of(at, container, position_in(at, container, given)), value)
    return _NOTHING


@by_case
def delete_item(at: Emitter, container: Value, key: Value, /) -> Value:
    if method := override(at, (container := at.opened(container)).kind, "__delitem__"):
        at.invoke(method, [container, key])
    elif flavour_of(container.kind) != "list":
        raise CannotCompile(f"it deletes from {container.kind.noun}")
    elif isinstance((key := as_slice(key)).kind, SliceOf):
        at.call(lists.delete_slice, raw_of(at, container) if container.kind.is_pile else container, *key.inner())
    else:
        at.call(methods_of(container.kind).pop, container, key)
    return _NOTHING


def methods_of(kind: Kind) -> Any:
    """Of a list, a pile or an array."""
    if isinstance(kind, PileAt) and kind.cards:
        return kind.cards.pile_methods
    return lists.Array if isinstance(kind, View) and kind.writable else lists.List


def write(at: Emitter, layout: Layout, address: str, value: Value) -> None:
    """As a state's field takes a value. What it would refuse is a fault."""
    if layout.inline:
        _replace_contents(at, value, at.load_laid_out(layout, address))
    elif layout.cards:
        at.store(at.cases(value, lambda case: _card_word(at, layout, case)), address)
    else:
        at.store(_fitted(at, value, layout.kind), address)


def _card_word(at: Emitter, layout: Layout, card: Value) -> Value:
    assert layout.cards
    if layout.laid and card.kind == NONE:
        return whole(0)
    if layout.laid and python_type(card.kind)[0] is str:
        raise DeadEnd
    word = word_for(at, layout.cards, card)
    at.stop_if(at.op(f"icmp slt i64 {word.only}, 0"))
    if not layout.laid:
        return word
    at.call(layout.laid, constant(layout.cards.first), word)
    return whole(at.op(f"add i64 {word.only}, 1"))


@by_case
def _replace_contents(at: Emitter, value: Value, field: Value) -> Value:
    if value.kind == field.kind:
        at.stop_if(at.op(f"icmp ne ptr {field.only}, {value.only}"))  # only `s.pile += more` may assign a pile
    elif value.kind.is_pile or getattr(value.kind, "writable", False) or not flavour_of(field.kind):
        raise DeadEnd
    else:
        set_item(at, field, constant(slice(None)), value)
    return _NOTHING


def _fitted(at: Emitter, value: Value, wanted: Kind) -> Value:
    if value.kind == wanted:
        return value
    is_optional = isinstance(wanted, Maybe)

    def fit(case: Value) -> Value:
        return at.convert(case if case.kind == NONE else _fitted_case(at, case, cases_of(wanted)[-1]), wanted)

    return at.cases(value if is_optional else at.present(value), fit)


def _fitted_case(at: Emitter, value: Value, wanted: Kind) -> Value:
    if wanted in (BOOL, INT, FLOAT):
        return _fitted_number(at, value, wanted)
    value = value if isinstance(wanted, Choice) else bare(at, value)
    if at.unit.kinds.general(value.kind).family != wanted.family or at.unit.kinds.join(wanted, value.kind) != wanted:
        raise CannotCompile(f"it puts {value.kind.noun} where {wanted.noun} belongs")
    return at.convert(value, wanted)


def _fitted_number(at: Emitter, value: Value, wanted: Kind) -> Value:
    number = as_number(at, value)
    if wanted is BOOL and (override(at, value.kind, "__eq__") or override(at, value.kind, "__bool__")):
        raise CannotCompile(f"it puts {value.kind.noun} where {wanted.noun} belongs")
    if number.kind is BOOL and wanted is not BOOL and is_numpys(value.kind):
        raise DeadEnd
    if wanted is FLOAT or number.kind is wanted:
        return to_float(at, number) if wanted is FLOAT else number
    if number.kind is FLOAT:
        given, number = number.only, truncated(at, number.only)
        at.stop_if(at.op(f"fcmp une double {given}, {at.op(f'sitofp i64 {number.only} to double')}"))
    if wanted is BOOL:
        at.stop_if(at.op(f"icmp ugt i64 {number.only}, 1"))
        return flag(at.op(f"trunc i64 {number.only} to i1"))
    return index(at, number)


@by_case
def push(at: Emitter, container: Value, value: Value, /) -> Value:
    resizable(at, container)
    value, count = admitted(at, container, value), count_of(at, container)
    if container.kind.is_pile:
        at.stop_if(at.op(f"icmp uge i64 {count}, {container.parts[1]}"))
    else:
        make_room(at, container, whole(at.op(f"add nsw i64 {count}, 1")))
    write(at, element_of(container.kind), address_of(at, container, count), value)
    at.set_word(container.only, LENGTH, at.op(f"add i64 {count}, 1"))
    return _NOTHING


@by_case
def make_room(at: Emitter, container: Value, count: Value) -> Value:
    if not isinstance(container.kind, ListOf):
        return _NOTHING
    wanted, capacity = as_whole(at, count), at.word(container.only, CAPACITY)

    def grow() -> Value:
        doubled = at.op(f"add i64 {at.op(f'shl i64 {capacity}, 1')}, 8")
        return _grow(at, container, at.external("llvm.smax.i64", "i64", ("i64", wanted), ("i64", doubled)))

    return at.first_of([(at.op(f"icmp sgt i64 {wanted}, {capacity}"), grow), ("true", lambda: _NOTHING)])


def _grow(at: Emitter, items: Value, capacity: str) -> Value:
    size = element_of(items.kind).words
    # Even items of no size are counted, so that no list is longer than the memory.
    moved = at.allocate(checked(at, "mul", capacity, str(max(size, 1))))
    at.copy_words(moved, at.word(items.only, ITEMS, "ptr"), at.op(f"mul i64 {count_of(at, items)}, {size}"))
    at.set_word(items.only, ITEMS, moved, "ptr")
    at.set_word(items.only, CAPACITY, capacity)
    return _NOTHING


def filled(at: Emitter, item: Value, times: Value) -> Value:
    """`[item] * times`. Nothing is checked as it fills, so LLVM can clear the memory in one go."""
    made, count = new_list(at), at.external("llvm.smax.i64", "i64", ("i64", as_whole(at, times)), ("i64", "0"))
    item = admitted(at, made, item)
    _grow(at, made, count)
    at.set_word(made.only, LENGTH, count)
    items = as_tuple(at, made)
    at.repeat(count, lambda position: at.store(item, address_of(at, items, position)))
    return made


@by_case
def move_items(at: Emitter, items: Value, to: Value, first: Value, count: Value) -> Value:
    into, source = (address_of(at, items, as_whole(at, each)) for each in (to, first))
    at.copy_words(into, source, at.op(f"mul i64 {as_whole(at, count)}, {element_of(items.kind).words}"))
    return _NOTHING


def append_items(at: Emitter, into: Value, items: Value, first: Value, count: Value) -> Value:
    return at.cases(at.present(items), lambda source: _append_items(at, into, as_sequence(at, source), first, count))


@by_case
def _append_items(at: Emitter, into: Value, items: Value, first: Value, count: Value) -> Value:
    """In one go, if they lie in memory as they will in the list."""
    is_in_memory = items.kind.is_pile or isinstance(items.kind, ListOf | View)
    if is_in_memory and isinstance(into.kind, ListOf):
        element = element_of(items.kind)
        if not element.cards and Layout(at.unit.kinds.widen(into.kind.site, ITEM, element.kind)) == element:
            length, more = count_of(at, into), as_whole(at, count)
            make_room(at, into, whole(total := at.op(f"add i64 {length}, {more}")))
            source = address_of(at, items, as_whole(at, first))
            at.copy_words(address_of(at, into, length), source, at.op(f"mul i64 {more}, {element.words}"))
            at.set_word(into.only, LENGTH, total)
            return _NOTHING
    return at.call(lists.append_each, into, items, first, count)


@by_case
def truncate(at: Emitter, container: Value, count: Value) -> Value:
    resizable(at, container)
    kept = as_whole(at, count)
    if container.kind.is_pile and not container.kind.is_open_ended:  # type: ignore[attr-defined]  # so that equal states have equal words
        size = at.op(f"mul i64 {at.op(f'sub i64 {count_of(at, container)}, {kept}')}, 8")
        rest = address_of(at, container, kept)
        at.do(f"call void @llvm.memset.p0.i64(ptr align 8 {rest}, i8 0, i64 {size}, i1 false)")
    at.set_word(container.only, LENGTH, kept)
    return _NOTHING


@by_case
def is_field(at: Emitter, items: Value) -> Value:
    return constant(items.kind.is_pile or getattr(items.kind, "writable", False))
