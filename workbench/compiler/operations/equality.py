"""Truth, `is`, `==` and hashes, where no special method of the designer's decides them."""

import operator
from collections.abc import Callable, Iterable
from enum import Flag
from functools import reduce
from types import MethodType, NoneType
from typing import Any

from pydantic import BaseModel

from workbench.compiler.emitter import Emitter, flag, whole
from workbench.compiler.kinds import (
    ALL_SCALARS,
    BOOL,
    EQUALITY,
    IDENTITY,
    NONE,
    RANGE,
    TEXT,
    Choice,
    Closure,
    Const,
    Cursor,
    Generator,
    Kind,
    ListOf,
    Method,
    ObjectAt,
    Opaque,
    RecordAt,
    Scalar,
    TupleOf,
    Value,
    constant,
    grouped,
    reachable,
)
from workbench.compiler.library import hashing, lists
from workbench.compiler.operations import numbers
from workbench.compiler.operations.classes import (
    MISSING,
    bare,
    class_of,
    is_hand_written,
    is_numpys,
    is_of_library,
    member,
    override,
    python_type,
)
from workbench.compiler.operations.sequences import flavour_of, length, static_items
from workbench.compiler.packing import UNHASHABLE
from workbench.compiler.refusals import CannotCompile, DeadEnd, is_generated

_WITHOUT_IDENTITY = (int, float, str, tuple, range, slice, frozenset, MethodType)
"""Whether two equal ones are the same object is up to Python."""
_ORDERINGS = ("__lt__", "__gt__", "__le__", "__eq__")


def condition(at: Emitter, value: Value) -> str:
    return at.convert(truth(at, value), BOOL).only


def truth(at: Emitter, value: Value, /) -> Value:
    return value if value.kind is BOOL else at.cases(value, lambda case: _truth(at, case))


def _truth(at: Emitter, value: Value) -> Value:
    kind, source = (value := at.opened(value)).kind, class_of(value.kind)
    if source in (*ALL_SCALARS, NoneType, tuple):
        return constant(bool(kind.value))  # type: ignore[attr-defined]
    if isinstance(kind, Scalar):
        test = "fcmp une double {}, 0.0" if kind.llvm == "double" else f"icmp ne {kind.llvm} {{}}, 0"
        return flag(at.op(test.format(value.only)))
    if source and member(at, source, "__bool__") is Flag.__bool__:
        return evaluated(at, bool, value)
    if method := override(at, kind, "__bool__"):
        return at.cases(at.invoke(method, [value]), _only_a_bool)
    if (plain := bare(at, value)) is not value:
        return truth(at, plain)
    if flavour_of(kind) in ("list", "tuple") or kind is RANGE or source is range or override(at, kind, "__len__"):
        return truth(at, length(at, value))
    has_no_say = source and all(member(at, source, name) is MISSING for name in ("__bool__", "__len__"))
    if has_no_say or isinstance(kind, Closure | Method | Cursor | Generator):
        return constant(True)
    raise CannotCompile(f"it uses {kind.noun} as a condition")


def _only_a_bool(answer: Value) -> Value:
    if python_type(answer.kind)[0] is not bool:
        raise DeadEnd
    return answer


def negated(at: Emitter, value: Value, /) -> Value:
    value = truth(at, value)
    return (
        constant(not value.kind.value) if isinstance(value.kind, Const) else flag(at.op(f"xor i1 {value.only}, true"))
    )


def combined(at: Emitter, how: str, answers: Iterable[Value]) -> Value:
    start = "true" if how == "and" else "false"
    return flag(reduce(lambda total, answer: at.op(f"{how} i1 {total}, {condition(at, answer)}"), answers, start))


def options_of(value: Value) -> list[Any] | None:
    """All that it can be, if those are constants."""
    kind = value.kind
    return [kind.value] if isinstance(kind, Const) else kind.values if isinstance(kind, Choice) else None


def evaluated(at: Emitter, function: Callable[..., Any], *values: Value) -> Value:
    """Python works out a pure function for every value that some constants can have, and the code looks it up."""
    rows: list[tuple[Any, ...]] = [()]
    index = "0"
    for value in values:
        options = options_of(value) or []
        rows = [(*row, option) for row in rows for option in options]
        if value.parts:
            index = at.op(f"add i64 {at.op(f'mul i64 {index}, {len(options)}')}, {value.only}")
    try:
        results = [function(*row) for row in rows]
    except (ArithmeticError, TypeError, ValueError):
        raise DeadEnd from None
    return at.look_up(results, index)


def _among_constants(at: Emitter, how: Callable[[Any, Any], Any], a: Value, b: Value) -> Value:
    """An equivalence. Each gets the number of its class, since a table of every pair could be huge."""
    if not (a.parts and b.parts):
        return evaluated(at, lambda *pair: bool(how(*pair)), a, b)
    firsts = options_of(a) or []

    def number_of(value: Any) -> int:
        return next((index for index, each in enumerate(firsts) if how(each, value)), -1)

    if how is operator.is_:
        numbers_by_id = {id(each): index for index, each in enumerate(firsts)}
        return numbers.binary(at, operator.eq, whole(a.only), evaluated(at, lambda x: numbers_by_id.get(id(x), -1), b))
    return numbers.binary(at, operator.eq, evaluated(at, number_of, a), evaluated(at, number_of, b))


def in_pairs(at: Emitter, a: Value, b: Value, run: Callable[[Value, Value], Value]) -> Value:
    return at.cases(a, lambda first: at.cases(b, lambda second: run(first, second)))


def identical(at: Emitter, a: Value, b: Value, /) -> Value:
    return in_pairs(at, a, b, lambda first, second: _identical(at, first, second))


def _identical(at: Emitter, a: Value, b: Value) -> Value:
    (first, first_is_exact), (second, second_is_exact) = python_type(a.kind), python_type(b.kind)
    may_overlap = (not first_is_exact and issubclass(second, first)) or (
        not second_is_exact and issubclass(first, second)
    )
    if first is not second and not may_overlap:
        return constant(False)
    are_constants = options_of(a) and options_of(b)
    if are_constants and first not in _WITHOUT_IDENTITY:
        return _among_constants(at, operator.is_, a, b)
    if first is bool:
        return numbers.binary(at, operator.eq, a, b)
    if all(isinstance(each.kind, RecordAt) and IDENTITY in each.kind.fields for each in (a, b)):
        return numbers.binary(at, operator.eq, row_number(at, a, IDENTITY), row_number(at, b, IDENTITY))
    if first not in _WITHOUT_IDENTITY and (_has_own_place(a.kind) or _has_own_place(b.kind)):
        is_alike = a.kind.family == b.kind.family
        return flag(at.op(f"icmp eq ptr {a.only}, {b.only}")) if is_alike else constant(False)
    raise CannotCompile(f"it compares {a.kind.noun} and {b.kind.noun} with `is`: use ==")


def _has_own_place(kind: Kind) -> bool:
    return kind.is_pile or isinstance(kind, ListOf | ObjectAt) or getattr(kind, "writable", False)


def row_number(at: Emitter, row: Value, name: str) -> Value:
    assert isinstance(row.kind, RecordAt)
    number = at.word(row.only, row.kind.fields[name][0], is_fixed=True)
    at.stop_if(at.op(f"icmp eq i64 {number}, {UNHASHABLE}"))
    return whole(number)


def _category(at: Emitter, kind: Kind) -> Any:
    """Values of two categories are never equal. None if the compiler does not know its `==`."""
    source = python_type(kind)[0]
    if source in ALL_SCALARS:
        return "text" if source is str else "number"
    if flavour_of(kind) in ("list", "tuple") or source is range:
        return source
    if isinstance(kind, Closure | Cursor | Generator):
        return "identity"
    if (own := class_of(kind)) is None:
        return None
    equal = member(at, own, "__eq__")
    if equal is BaseModel.__eq__:
        return source
    return "identity" if equal is object.__eq__ or source is NoneType else None


def equal(at: Emitter, a: Value, b: Value) -> Value:
    """Of values whose classes have no `__eq__` to call."""
    a, b = bare(at, a), bare(at, b)
    first, second = _category(at, a.kind), _category(at, b.kind)
    if first == second == "number":
        return numbers.binary(at, operator.eq, a, b)
    if first is None and options_of(a) and options_of(b) and all(map(callable, options_of(a) or [])):
        return _among_constants(at, operator.eq, a, b)
    if None in (first, second) or is_numpys(a.kind) or is_numpys(b.kind) or first is second is range:
        raise CannotCompile(f"it compares {a.kind.noun} with {b.kind.noun}: compare their ids or fields")
    if first != second:
        return constant(False)
    if first == "text":
        return flag(at.op(f"icmp eq i64 {at.convert(a, TEXT).only}, {at.convert(b, TEXT).only}"))
    if first in (list, tuple):
        return _equal_sequences(at, a, b)
    if first == "identity":
        return identical(at, a, b)
    if options_of(a) and options_of(b):
        return _among_constants(at, operator.eq, a, b)
    if all(isinstance(each.kind, RecordAt) and EQUALITY in each.kind.fields for each in (a, b)):
        return numbers.binary(at, operator.eq, row_number(at, a, EQUALITY), row_number(at, b, EQUALITY))
    raise CannotCompile(f"it compares {a.kind.noun} with one from outside the spec: compare their ids or fields")


def _equal_sequences(at: Emitter, a: Value, b: Value) -> Value:
    firsts, seconds = static_items(a), static_items(b)
    if firsts is None or seconds is None:
        return at.call(lists.equal_items, a, b)
    if len(firsts) != len(seconds):
        return constant(False)
    return combined(at, "and", [same(at, *pair) for pair in zip(firsts, seconds, strict=True)])


def same(at: Emitter, a: Value, b: Value) -> Value:
    return in_pairs(at, a, b, lambda first, second: _same(at, first, second))


def _same(at: Emitter, a: Value, b: Value) -> Value:
    """Containers try `is` first, and do not promise which side's `__eq__` they call, or how often."""
    for each in (a, b):
        if is_hand_written(override(at, each.kind, "__eq__")):
            raise CannotCompile(f"it looks for {each.kind.noun}, which has an == of its own, in a container")
    if all(issubclass(python_type(each.kind)[0], float) for each in (a, b)):
        nans = [at.op(f"fcmp uno double {numbers.as_float(at, each)}, 0.0") for each in (a, b)]
        at.stop_if(at.op(f"and i1 {nans[0]}, {nans[1]}"))
    if NONE in (a.kind, b.kind) and any(isinstance(each.kind, Scalar) for each in (a, b)):
        return constant(False)

    def compare() -> Value:
        return truth(at, at.call(operator.eq, a, b))

    source = class_of(a.kind)
    if source and source is class_of(b.kind) and is_generated(source.__eq__):
        return at.first_of([(condition(at, identical(at, a, b)), lambda: constant(True)), ("true", compare)])
    return compare()


def sortable(at: Emitter, rank: Value) -> Value:
    """Every stable sort gives the same order, provided that the ranks have a total one."""
    has_floats = False
    for kind in _compared_within(at, rank.kind):
        source = python_type(kind)[0]
        if issubclass(source, set | frozenset) or any(hashing.is_own_method(source, name) for name in _ORDERINGS):
            raise CannotCompile(f"it sorts by the order that {kind.noun} defines: give a key= of numbers")
        has_floats |= issubclass(source, float)
    if has_floats:
        at.stop_unless(condition(at, at.call(operator.le, rank, rank)))  # NaN
    return constant(None)


def _compared_within(at: Emitter, kind: Kind) -> Iterable[Kind]:
    for each in reachable(at.unit.kinds.general(kind)):
        yield each
        if isinstance(each, Choice) and issubclass(each.source, tuple):
            yield from _compared_within(at, at.unit.kinds.as_fields(each))
        elif isinstance(each, Choice | RecordAt) and is_generated(getattr(each.source, "__lt__", None)):
            if isinstance(each, RecordAt):
                fields: Iterable[Kind] = (layout.kind for _, layout in each.fields.values())
            else:
                fields = (Const(getattr(one, name)) for one in each.values for name in one.__dataclass_fields__)
            for field in dict.fromkeys(map(at.unit.kinds.general, fields)):
                yield from _compared_within(at, field) if field.family != each.family else ()


def hash_of(at: Emitter, key: Value) -> Value:
    return at.cases(key, lambda case: _hash_of(at, case))


def _hash_of(at: Emitter, key: Value) -> Value:
    if options_of(key):
        return evaluated(at, hashing.hash_of, key)
    source, _ = python_type(key.kind)
    if source.__hash__ is None:
        raise DeadEnd
    if isinstance(key.kind, Opaque | Closure | Method | Cursor | Generator) or source in (range, slice):
        raise CannotCompile(f"it uses {key.kind.noun} as a key")
    if own := class_of(key.kind):
        member(at, own, "__hash__")
        if not is_of_library(own):
            hashing.check_key(own)
    return at.call(hashing.hash_by_type, bare(at, key))


def hash_of_object(at: Emitter, key: Value) -> Value:
    source = python_type(key.kind)[0]
    if (names := hashing.hashed_fields(source)) is not None:
        fields = [at.call(getattr, key, constant(name)) for name in names]
        return hash_of(at, grouped(TupleOf, fields))
    if isinstance(key.kind, RecordAt) and EQUALITY in key.kind.fields and issubclass(source, BaseModel):
        row_number(at, key, EQUALITY)
        has_name = "id" in key.kind.fields and key.kind.fields["id"][1].kind is TEXT
        return hash_of(at, at.call(getattr, key, constant("id"))) if has_name else whole(0)
    if _has_own_place(key.kind) and member(at, source, "__hash__") is vars(object)["__hash__"]:
        return whole(at.op(f"ptrtoint ptr {key.only} to i64"))
    raise CannotCompile(f"it uses {key.kind.noun} as a key")
