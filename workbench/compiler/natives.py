"""What a call of a builtin or a primitive compiles to: code written here, or a function of the library."""

import itertools
import math
import operator
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from workbench.compiler import library, methods, operators, sequences
from workbench.compiler.attributes import get_attribute, set_attribute
from workbench.compiler.emitter import Emitter, flag, whole
from workbench.compiler.kinds import (
    FLOAT,
    INT,
    NONE,
    TEXT,
    Const,
    DictOf,
    Foreign,
    Layout,
    ListOf,
    RecordAt,
    SliceOf,
    TupleOf,
    Value,
    View,
    constant,
    grouped,
)
from workbench.compiler.numbers import COMPARISONS, as_float, as_number, as_whole, finite, of_floats, real, truncated
from workbench.compiler.primitives import GOLDEN, MIXERS
from workbench.compiler.refusals import CannotCompile

Native = Callable[..., Value]


def _rounded(how: str, at: Emitter, value: Value) -> Value:
    number = as_number(at, value)
    if number.kind is not FLOAT:
        return at.convert(number, INT)
    return truncated(at, of_floats(at, f"llvm.{how}.f64", number.only))


def _round(at: Emitter, number: Value, ndigits: Value = Value(NONE)) -> Value:  # noqa: B008
    if ndigits.kind == NONE:
        return _rounded("rint", at, number)
    return at.call(library.round_to, as_number(at, number), ndigits)


def _of_c_library(name: str, at: Emitter, *values: Value) -> Value:
    return finite(at, of_floats(at, name, *(as_float(at, value) for value in values)))


def _exactly(name: str, at: Emitter, *values: Value) -> Value:
    return real(of_floats(at, f"llvm.{name}.f64", *(as_float(at, value) for value in values)))


def _sqrt(at: Emitter, value: Value) -> Value:
    at.stop_if(at.op(f"fcmp olt double {(part := as_float(at, value))}, 0.0"))
    return _exactly("sqrt", at, real(part))


def _log(at: Emitter, value: Value, base: Value | None = None) -> Value:
    result = _of_c_library("log", at, value)
    return result if base is None else operators.binary(at, operator.truediv, result, _log(at, base))


def _isfinite(at: Emitter, value: Value) -> Value:
    return flag(at.op(f"fcmp olt double {_exactly('fabs', at, value).only}, 0x7FF0000000000000"))


def _float(at: Emitter, value: Value) -> Value:
    if isinstance(value.kind, Const) and value.kind.value in ("inf", "-inf", "nan"):
        return constant(float(value.kind.value))
    return real(as_float(at, value))


def _slice(at: Emitter, *bounds: Value) -> Value:
    return grouped(SliceOf, [*([Value(NONE)] if len(bounds) == 1 else []), *bounds, Value(NONE)][:3])


def _tuple(at: Emitter, *given: Value) -> Value:
    items = sequences.static_items(given[0]) if given else []
    return at.call(library.tuple_, *given) if items is None else grouped(TupleOf, items)


def _name(value: Value) -> str:
    if not (isinstance(value.kind, Const) and isinstance(value.kind.value, str)):
        raise CannotCompile("the name of a field must be written out")
    return value.kind.value


def _setattr(at: Emitter, owner: Value, name: Value, value: Value) -> Value:
    set_attribute(at, owner, _name(name), value)
    return Value(NONE)


def _type(at: Emitter, value: Value) -> Value:
    if isinstance(value.kind, Const | RecordAt):
        return constant(type(value.kind.value) if isinstance(value.kind, Const) else value.kind.source)
    raise CannotCompile("it asks for the type of a value")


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


def _code_of(at: Emitter, name: Value) -> Value:
    name = at.general(at.bare(name))
    return whole(name.only if name.kind is TEXT else as_whole(at, name))


def _words(record: Value) -> int:
    if isinstance(record.kind, Foreign):
        return -(-record.kind.dtype.itemsize // 8)
    if not (isinstance(record.kind, RecordAt) and record.kind.writable):
        raise CannotCompile(f"it copies {record.kind.noun} as if it were a state")
    return record.kind.words


def _duplicate(at: Emitter, record: Value) -> Value:
    _overwrite(at, made := Value(record.kind, (at.allocate(_words(record)),)), record)
    return made


def _overwrite(at: Emitter, into: Value, source: Value) -> Value:
    if into.kind != source.kind:
        raise CannotCompile(f"{into.kind.noun} cannot become {source.kind.noun}")
    at.copy_words(into.only, source.only, _words(into))
    return Value(NONE)


def _hidden_piles(at: Emitter, state: Value) -> Value:
    assert isinstance(state.kind, RecordAt)

    def entry(pile: Any) -> Value:
        place = at.load_laid_out(pile.slot.layout, at.offset(state.only, pile.offset))
        return grouped(TupleOf, [place, whole(pile.owner), whole(pile.pool)])

    return sequences.new_list(at, list(map(entry, state.kind.source._hidden_piles())))  # type: ignore[attr-defined]


def new_state(at: Emitter, source: Any, fields: dict[str, Value]) -> Value:
    made = _duplicate(at, Value(source._layout().kind, (at.unit.table(source()._words()),)))
    for name, value in fields.items():
        set_attribute(at, made, name, value)
    return made


def _unordered(at: Emitter, items: Value) -> Value:
    if sequences.flavour_of(items.kind) != "set":
        return items
    return sequences.with_flavour(sequences.as_sequence(at, items, in_any_order=True), "list")


def _like(at: Emitter, items: Value, other: Value) -> Value:
    assert isinstance(items.kind, ListOf)
    return sequences.with_flavour(items, sequences.flavour_of(other.kind) or "list")


BY_NAME: dict[str, Native] = {
    "mixed": _mixed,
    "scaled": _scaled,
    "code_of": _code_of,
    "duplicate": _duplicate,
    "overwrite": _overwrite,
    "words_of": lambda at, record: Value(View(Layout(INT)), (record.only, str(_words(record)))),
    "hidden_piles": _hidden_piles,
    "unordered": _unordered,
    "like": _like,
    "is_float": lambda at, value: constant(at.unit.kinds.general(value.kind) is FLOAT),
    "fused": partial(_exactly, "fma"),
    "floored": partial(_exactly, "floor"),
    "copysign": partial(_exactly, "copysign"),
    "fmod": partial(_of_c_library, "fmod"),
    "push": sequences.push,
    "filled": sequences.filled,
    "truncate": sequences.truncate,
    "make_room": sequences.make_room,
    "keys_of": lambda at, mapping: at.general(mapping).inner()[0],
    "values_of": lambda at, mapping: at.general(mapping).inner()[1],
    "dict_of": lambda at, keys, values, counts: grouped(DictOf, [keys, values], counts.kind.value),
    "is_counter": lambda at, mapping: constant(mapping.kind.counts),
    "is_dict": lambda at, value: constant(sequences.is_dict(value.kind)),
}

_OF_C_LIBRARY = ("exp", "log2", "log10", "sin", "cos", "tan", "tanh", "atan2", "pow")

BUILTINS: dict[Any, Native] = {
    len: sequences.length,
    range: sequences.new_range,
    iter: sequences.iterator,
    bool: operators.truth,
    int: partial(_rounded, "trunc"),
    float: _float,
    round: _round,
    slice: _slice,
    tuple: _tuple,
    type: _type,
    pow: lambda at, base, exponent: operators.binary(at, operator.pow, base, exponent),
    getattr: lambda at, owner, name: get_attribute(at, owner, _name(name)),
    setattr: _setattr,
    operator.index: lambda at, value: whole(as_whole(at, value)),
    math.floor: partial(_rounded, "floor"),
    math.ceil: partial(_rounded, "ceil"),
    math.trunc: partial(_rounded, "trunc"),
    math.sqrt: _sqrt,
    math.log: _log,
    math.isfinite: _isfinite,
    math.fabs: partial(_exactly, "fabs"),
    math.copysign: BY_NAME["copysign"],
    **{getattr(math, name): partial(_of_c_library, name) for name in _OF_C_LIBRARY},
    **{how: lambda at, a, b, how=how: operators.binary(at, how, a, b) for how in COMPARISONS},
}

REPLACED: dict[Any, Callable[..., Any]] = {
    sum: library.sum_,
    any: library.any_,
    all: library.all_,
    max: library.max_,
    min: library.min_,
    abs: library.abs_,
    divmod: library.divmod_,
    next: library.next_,
    enumerate: library.enumerate_,
    reversed: library.reversed_,
    zip: library.zip_,
    map: library.map_,
    filter: library.filter_,
    list: library.list_,
    sorted: library.sorted_,
    set: methods.set_,
    frozenset: methods.set_,
    dict: methods.dict_,
    Counter: methods.counter,
    math.prod: library.prod,
    math.gcd: library.gcd,
    itertools.combinations: library.combinations,
    itertools.product: library.product,
    itertools.pairwise: library.pairwise,
}
