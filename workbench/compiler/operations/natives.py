"""What a call of a builtin or a primitive compiles to: code written in this folder, or a function of the library."""

import bisect
import collections
import dataclasses
import functools
import heapq
import itertools
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from workbench.compiler.emitter import Emitter, by_case, whole
from workbench.compiler.joining import LONGEST_TUPLE
from workbench.compiler.kinds import (
    FLOAT,
    INT,
    NONE,
    TEXT,
    Const,
    Kind,
    Layout,
    Method,
    Parent,
    SliceOf,
    TupleOf,
    Value,
    View,
    constant,
    grouped,
)
from workbench.compiler.library import builtins, dicts, iterators, maths, queues, sets
from workbench.compiler.operations import (
    attributes,
    cards,
    equality,
    functions,
    iteration,
    objects,
    operators,
    patterns,
    questions,
    sequences,
    writing,
)
from workbench.compiler.operations.attributes import bound, get_attribute, name_in
from workbench.compiler.operations.classes import bare, class_of, override, python_type
from workbench.compiler.operations.numbers import COMPARISONS, as_whole, index
from workbench.compiler.primitives import GOLDEN, MIXERS, native
from workbench.compiler.refusals import CannotCompile, DeadEnd

Native = Callable[..., Value]

_WORDS = View(Layout(INT), writable=True)
_NOTHING, _EMPTY = Value(NONE), constant(())


def _mixed(at: Emitter, key: Value, count: Value) -> Value:
    bits = at.op(f"add i64 {as_whole(at, key)}, {at.op(f'mul i64 {as_whole(at, count)}, {GOLDEN}')}")
    for shift, factor in MIXERS:
        folded = at.op(f"xor i64 {bits}, {at.op(f'lshr i64 {bits}, {shift}')}")
        bits = at.op(f"mul i64 {folded}, {factor}")
    return whole(bits)


def _scaled(at: Emitter, *factors: Value) -> Value:
    a, b = (at.op(f"zext i64 {as_whole(at, factor)} to i128") for factor in factors)
    high = at.op(f"lshr i128 {at.op(f'mul i128 {a}, {b}')}, 64")
    return whole(at.op(f"trunc i128 {high} to i64"))


@by_case
def _code_of(at: Emitter, name: Value) -> Value:
    name = at.general(bare(at, name))
    return whole(name.only if name.kind is TEXT else as_whole(at, name))


def _new_array(kind: Kind, at: Emitter, count: Value) -> Value:
    address = at.allocate(size := as_whole(at, count))
    at.do(f"call void @llvm.memset.p0.i64(ptr align 8 {address}, i8 0, i64 {at.op(f'mul i64 {size}, 8')}, i1 false)")
    return Value(View(Layout(kind), writable=True), (address, size))


def _codes_in(at: Emitter, members: Value) -> Value:
    return at.call(sets.codes_in, members)


def _refuse(at: Emitter, reason: Value) -> Value:
    raise CannotCompile(name_in(reason))


def _slice(at: Emitter, first: Value, stop: Value | None = None, step: Value = _NOTHING, /) -> Value:
    return grouped(SliceOf, [_NOTHING, first, step] if stop is None else [first, stop, step])


def _range(at: Emitter, first: Value, stop: Value | None = None, step: Value | None = None, /) -> Value:
    return sequences.new_range(at, *filter(None, (first, stop, step)))


def _islice(at: Emitter, items: Value, *bounds: Value) -> Value:
    return at.call(iterators.islice, items, *([_NOTHING] if len(bounds) == 1 else []), *bounds)


@by_case
def _reversed(at: Emitter, items: Value, /) -> Value:
    if method := override(at, (items := at.opened(bare(at, items))).kind, "__reversed__"):
        return at.invoke(method, [items])
    return at.call(builtins.reversed_, sequences.as_sequence(at, items))


def _shape_of(at: Emitter, count: Value) -> Value:
    if class_of(count.kind) is int and 0 <= count.kind.value <= LONGEST_TUPLE:  # type: ignore[attr-defined]
        return constant((None,) * count.kind.value)  # type: ignore[attr-defined]
    if count.kind != NONE:
        at.stop_if(at.op(f"icmp slt i64 {(count := index(at, count)).only}, 0"))
    return count


def _power(at: Emitter, base: Value, exp: Value, mod: Value = _NOTHING) -> Value:
    if mod.kind == NONE:
        return operators.binary(operator.pow, at, base, exp)
    if any(python_type(each.kind)[0] is not int for each in (base, exp, mod)):
        raise CannotCompile("pow with three arguments compiles only for whole numbers")
    return at.call(maths.modular_power, base, exp, mod)


def _or(at: Emitter, a: Value, b: Value, /) -> Value:
    return patterns.either_class(at, a, b) or operators.binary(operator.or_, at, a, b)


def _new_set(at: Emitter, *items: Value) -> Value:
    made = at.call(set)
    for item in items:
        at.call(sets.Set.add, made, item)
    return made


def _new_dict(at: Emitter, *items: Value) -> Value:
    made = at.call(dict)
    for key, value in zip(items[::2], items[1::2], strict=True):
        writing.set_item(at, made, key, value)
    return made


def _new_keywords(at: Emitter, *items: Value) -> Value:
    return grouped(TupleOf, [grouped(TupleOf, pair) for pair in zip(items[::2], items[1::2], strict=True)])


@by_case
def _merge_dict(at: Emitter, other: Value, into: Value) -> Value:
    if patterns.is_mapping(at, other).kind != Const(True):
        raise DeadEnd
    return at.call(dicts.Dict.update, into, other)


def _super(at: Emitter, after: Value, receiver: Value, /) -> Value:
    source = class_of(receiver.kind)
    if not (isinstance(after.kind, Const) and source):
        raise CannotCompile("the compiler does not know super() here")
    if isinstance(receiver.kind, Const) and isinstance(receiver.kind.value, type):
        made = super(after.kind.value, receiver.kind.value)
        return constant(at.unit.objects.setdefault((after.kind, receiver.kind), made))
    if not issubclass(source, after.kind.value):
        raise DeadEnd
    return grouped(Parent, [receiver], after.kind.value)


def _getter(how: str) -> Native:
    """`itemgetter` and `attrgetter`."""
    return lambda at, first, /, *others: bound(_GETTING, constant(how), grouped(TupleOf, [first, *others]))


def _get(at: Emitter, how: Value, keys: Value, owner: Value, /) -> Value:
    def get(key: Value) -> Value:
        if name_in(how) == "item":
            return sequences.get_item(at, owner, key)
        return functools.reduce(partial(get_attribute, at), name_in(key).split("."), owner)

    found = list(map(get, keys.inner()))
    return found[0] if len(found) == 1 else grouped(TupleOf, found)


_GETTING = native("get")(lambda *_: NotImplemented)


def _set_field(at: Emitter, owner: Value, name: Value, value: Value, /) -> Value:
    return attributes.set_field(at, owner, name_in(name), value)


def _set_in_object(at: Emitter, owner: Value, name: Value, value: Value, /) -> Value:
    if hasattr(class_of(owner.kind), "_layout"):
        raise CannotCompile("it passes by the checks of a state's field")
    return _set_field(at, owner, name, value)


_ARITHMETIC = [getattr(operator, f"__{name}__") for name in operators.ARITHMETIC]
_IN_PLACE = [getattr(operator, f"__i{name}__") for name in operators.ARITHMETIC]

NATIVES: dict[Any, Native] = {
    **functions.NATIVES,
    **cards.NATIVES,
    **questions.NATIVES,
    **{how: partial(operators.binary, how) for how in (*_ARITHMETIC, *COMPARISONS)},
    **{own: partial(operators.in_place, how) for own, how in zip(_IN_PLACE, _ARITHMETIC, strict=True)},
    **{how: partial(operators.unary, how) for how in (operator.neg, operator.pos, operator.invert, operator.abs)},
    operator.or_: _or,
    operator.not_: equality.negated,
    operator.truth: equality.truth,
    operator.is_: equality.identical,
    operator.is_not: lambda at, a, b, /: equality.negated(at, equality.identical(at, a, b)),
    operator.contains: operators.contains,
    operator.getitem: sequences.get_item,
    operator.setitem: writing.set_item,
    operator.delitem: writing.delete_item,
    operator.itemgetter: _getter("item"),
    operator.attrgetter: _getter("attribute"),
    abs: partial(operators.unary, operator.abs),
    bool: lambda at, value=_NOTHING, /: equality.truth(at, value),
    callable: patterns.is_callable,
    divmod: operators.divided,
    getattr: lambda at, owner, name, /: get_attribute(at, owner, name_in(name)),
    isinstance: patterns.is_of,
    iter: iteration.iterator,
    len: sequences.length,
    list: iteration.to_list,
    pow: _power,
    range: _range,
    reversed: _reversed,
    setattr: lambda at, owner, name, value, /: attributes.set_attribute(at, owner, name_in(name), value),
    slice: _slice,
    super: _super,
    tuple: lambda at, items=_EMPTY, /: iteration.to_tuple(at, items),
    type: attributes.type_of,
    object.__init__: lambda at, made, /: _NOTHING,
    object.__setattr__: _set_in_object,
    dataclasses.replace: objects.replaced_fields,
    functools.partial: lambda at, function, /, *given: grouped(Method, [function, *given]),
    itertools.islice: _islice,
    # What the bytecode does
    "new_tuple": lambda at, *items: grouped(TupleOf, items),
    **dict.fromkeys(("converted", "formatted", "joined_text"), lambda at, *_: at.call(str)),
    "new_list": writing.new_list,
    "new_set": _new_set,
    "new_dict": _new_dict,
    "new_keywords": _new_keywords,
    "merge_dict": lambda at, into, other: _merge_dict(at, other, into),
    "list_to_tuple": writing.as_tuple,
    "joined_tuples": operators.joined_tuples,
    "unpacked": iteration.unpacked,
    "match_sequence": patterns.match_sequence,
    "match_class": patterns.match_class,
    # The kit's primitives
    "mixed": _mixed,
    "scaled": _scaled,
    "code_of": _code_of,
    "duplicate": objects.duplicate,
    "overwrite": objects.overwrite,
    "set_field": _set_field,
    "words_of": lambda at, record: Value(_WORDS, (record.only, str(objects.fixed_words(at, record.kind)))),
    "new_wholes": partial(_new_array, INT),
    "new_reals": partial(_new_array, FLOAT),
    "hidden_piles": objects.hidden_piles,
    # The library's intrinsics
    "refuse": _refuse,
    "get": _get,
    "struct": objects.struct,
    "replaced": objects.replaced,
    "same": equality.same,
    "sortable": equality.sortable,
    "hash_of": equality.hash_of,
    "hash_of_object": equality.hash_of_object,
    "codes_in": _codes_in,
    "present": lambda at, value: at.present(value),
    "is_mapping": patterns.is_mapping,
    "is_field": writing.is_field,
    "is_static": lambda at, items: constant(sequences.static_items(items) is not None),
    "shape_of": _shape_of,
    "resizable": writing.resizable,
    "push": writing.push,
    "filled": writing.filled,
    "truncate": writing.truncate,
    "make_room": writing.make_room,
    "append_items": writing.append_items,
    "matching_lanes": sequences.matching_lanes,
    "move_items": writing.move_items,
}

_OF_ITERTOOLS = (
    "product combinations combinations_with_replacement permutations chain accumulate count cycle repeat pairwise "
    "zip_longest takewhile dropwhile filterfalse starmap compress batched groupby"
)
_OF_HEAPQ = "heappush heappop heapreplace heappushpop heapify nsmallest nlargest"
_OF_BISECT = "bisect_left bisect_right insort_left insort_right"
_OF_BUILTINS = (sum, any, all, max, min, next, enumerate, zip, map, filter, sorted)

REPLACED: dict[Any, Callable[..., Any]] = {
    **functions.REPLACED,
    **{each: getattr(builtins, f"{each.__name__}_") for each in _OF_BUILTINS},
    **{
        getattr(itertools, name): getattr(iterators, name) for name in _OF_ITERTOOLS.split() if hasattr(itertools, name)
    },
    **{getattr(heapq, name): getattr(queues, name) for name in _OF_HEAPQ.split()},
    **{getattr(bisect, name): getattr(queues, name) for name in _OF_BISECT.split()},
    itertools.chain.from_iterable: iterators.chain_from,
    functools.reduce: builtins.reduce,
    dict.fromkeys: dicts.from_keys,
    dict: dicts.Dict,
    set: sets.Set,
    frozenset: sets.FrozenSet,
    collections.Counter: dicts.Counter,
    collections.defaultdict: dicts.DefaultDict,
    collections.deque: queues.Deque,
}
