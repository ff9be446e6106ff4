"""Python's operators, for values of any kind."""

import operator
from enum import Enum
from functools import reduce
from typing import Any

from workbench.compiler import library, methods, numbers
from workbench.compiler.emitter import Emitter, flag
from workbench.compiler.kinds import (
    BOOL,
    FLOAT,
    INT,
    NONE,
    NUMBERS,
    PILE,
    RANGE,
    TEXT,
    Choice,
    Const,
    Cursor,
    Generator,
    Kind,
    ListOf,
    Maybe,
    RecordAt,
    TupleOf,
    Value,
    View,
    constant,
    grouped,
)
from workbench.compiler.numbers import Operator
from workbench.compiler.refusals import CannotCompile, DeadEnd
from workbench.compiler.sequences import (
    as_sequence,
    flavour_of,
    is_dict,
    is_small_pile,
    length,
    pile_holds,
    static_items,
)

_FOLDED = (bool, int, float, str, type(None), Enum)
_LARGEST_FOLDED_POWER = 4096
_OF_SETS = {
    operator.or_: methods.Set.union,
    operator.and_: methods.Set.intersection,
    operator.sub: methods.Set.difference,
    operator.le: methods.Set.issubset,
    operator.ge: methods.Set.issuperset,
}


def _is_foldable(value: Value) -> bool:
    return isinstance(value.kind, Const) and isinstance(value.kind.value, _FOLDED)


def _folded(how: Operator, *values: Any) -> Value:
    try:
        return constant(how(*(value.kind.value for value in values)))
    except (ArithmeticError, TypeError, ValueError):
        raise DeadEnd from None


def condition(at: Emitter, value: Value) -> str:
    return at.convert(truth(at, value), BOOL).only


def truth(at: Emitter, value: Value) -> Value:
    kind = value.kind
    if kind is BOOL:
        return value
    if _is_foldable(value):
        return _folded(bool, value)
    if kind in (INT, TEXT, FLOAT):
        return flag(at.op(f"fcmp une double {value.only}, 0.0" if kind is FLOAT else f"icmp ne i64 {value.only}, 0"))
    if isinstance(kind, Maybe):
        return at.first_of([(value.only, lambda: truth(at, value.inner()[0])), ("true", lambda: constant(False))])
    if isinstance(kind, Choice):
        return at.look_up([bool(each.value) for each in kind.options], value.only)
    if flavour_of(kind) in ("list", "tuple", "set") or is_dict(kind) or kind is RANGE:
        return truth(at, length(at, value))
    source = type(kind.value) if isinstance(kind, Const) else getattr(kind, "source", object)
    if flavour_of(kind) or hasattr(source, "__bool__") or hasattr(source, "__len__"):
        raise CannotCompile(f"it uses {kind.noun} as a condition")
    return constant(True)


def negated(at: Emitter, value: Value) -> Value:
    value = truth(at, value)
    return _folded(operator.not_, value) if _is_foldable(value) else flag(at.op(f"xor i1 {value.only}, true"))


def unary(at: Emitter, how: Operator, value: Value) -> Value:
    if how is operator.not_:
        return negated(at, value)
    return _folded(how, value) if _is_foldable(value) else numbers.unary(at, how, value)


def binary(at: Emitter, how: Operator, a: Value, b: Value) -> Value:
    if how in (operator.is_not, operator.ne):
        return negated(at, binary(at, operator.is_ if how is operator.is_not else operator.eq, a, b))
    if how is operator.contains:
        return _contains(at, a, b)
    if _is_foldable(a) and _is_foldable(b) and not _is_huge_power(how, b):
        return _folded(how, a, b)
    if how in (operator.is_, operator.eq):
        return _same(at, how, a, b)
    a, b = at.bare(a), at.bare(b)
    flavours = flavour_of(a.kind), flavour_of(b.kind)
    if flavours == ("set", "set") and how in _OF_SETS:
        return at.call(_OF_SETS[how], a, b)
    if flavours in (("list", "list"), ("tuple", "tuple")):
        return _of_sequences(at, how, a, b)
    if how is operator.mul and set(flavours) in ({"list", None}, {"tuple", None}):
        return at.call(methods.repeated, *((a, b) if flavours[0] else (b, a)))
    if TEXT in (at.unit.kinds.general(a.kind), at.unit.kinds.general(b.kind)):
        raise CannotCompile("text can only be looked up, or compared with == and !=")
    return numbers.compare(at, how, a, b) if how in numbers.COMPARISONS else numbers.binary(at, how, a, b)


def _is_huge_power(how: Operator, exponent: Any) -> bool:
    is_power = how in (operator.pow, operator.lshift) and isinstance(exponent.kind.value, int)
    return is_power and exponent.kind.value > _LARGEST_FOLDED_POWER


def in_place(at: Emitter, how: Operator, a: Value, b: Value) -> Value:
    flavour = flavour_of(a.kind.kind if isinstance(a.kind, Maybe) else a.kind)
    if flavour in (None, "tuple"):
        return binary(at, how, a, b)
    a = at.present(a)
    if (flavour, how) == ("list", operator.add):
        at.call(extender(b.kind), a, b)
    elif (flavour, how) == ("set", operator.or_):
        at.call(methods.Set.update, a, b)
    else:
        raise CannotCompile(f"it changes {a.kind.noun} with an operator other than +=")
    return a


def extender(items: Kind) -> Any:
    return methods.List.extend_by_sequence if flavour_of(items) == "list" else methods.List.extend


def _of_sequences(at: Emitter, how: Operator, a: Value, b: Value) -> Value:
    firsts, seconds = static_items(a), static_items(b)
    if how is operator.add:
        return (
            at.call(methods.joined, a, b) if firsts is None or seconds is None else grouped(TupleOf, firsts + seconds)
        )
    if how not in numbers.COMPARISONS:
        raise DeadEnd
    if firsts is None or seconds is None:
        return at.call(library.in_order, a, b, constant(how))

    def case(first: Value, second: Value) -> Any:
        return condition(at, binary(at, operator.ne, first, second)), lambda: binary(at, how, first, second)

    def cases() -> Any:
        yield from map(case, firsts, seconds)
        yield "true", lambda: constant(how(len(firsts), len(seconds)))

    return at.first_of(cases())


def _contains(at: Emitter, container: Value, item: Value) -> Value:
    container = at.bare(container)
    if isinstance(container.kind, TupleOf):
        return _combined(at, "or", [binary(at, operator.eq, each, item) for each in container.inner()])
    if flavour_of(container.kind) == "array" or TEXT in (container.kind, at.unit.kinds.general(container.kind)):
        raise CannotCompile(f"it looks inside {container.kind.noun} with `in`")
    if is_small_pile(container) and at.unit.kinds.general(item.kind) is INT:
        return pile_holds(at, container, item)
    if not isinstance(container.kind, Cursor | Generator):
        container = as_sequence(at, container, in_any_order=True)
    is_quick = container.kind is RANGE and at.unit.kinds.general(item.kind) is INT
    return at.call(library.in_range if is_quick else library.contains, container, item)


def _combined(at: Emitter, how: str, answers: list[Value]) -> Value:
    start = "true" if how == "and" else "false"
    return flag(reduce(lambda total, answer: at.op(f"{how} i1 {total}, {condition(at, answer)}"), answers, start))


def _same(at: Emitter, how: Operator, a: Value, b: Value) -> Value:
    """`==` and `is`."""
    for one, other in ((a, b), (b, a)):
        if isinstance(one.kind, Maybe):
            is_set = one.only, lambda one=one, other=other: binary(at, how, one.inner()[0], other)
            return at.first_of([is_set, ("true", lambda other=other: binary(at, how, Value(NONE), other))])  # type: ignore[misc]
    if NONE in (a.kind, b.kind) or Const(library.MISSING) in (a.kind, b.kind):
        if not any(isinstance(value.kind, Choice) for value in (a, b)):
            return constant(a.kind == b.kind)
    elif how is operator.is_ and isinstance(a.kind, Const) and isinstance(b.kind, Const):
        return constant(a.kind.value is b.kind.value)
    if {type(a.kind), type(b.kind)} <= {Choice, Const} and Choice in (type(a.kind), type(b.kind)):
        return _same_option(at, how, a, b)
    return _identical(at, a, b) if how is operator.is_ else _equal(at, at.bare(a), at.bare(b))


def _same_option(at: Emitter, how: Operator, a: Value, b: Value) -> Value:
    if isinstance(a.kind, Const):
        a, b = b, a
    assert isinstance(a.kind, Choice)
    ours = [each.value for each in a.kind.options]
    if isinstance(b.kind, Const):
        return at.look_up([bool(how(each, b.kind.value)) for each in ours], a.only)
    assert isinstance(b.kind, Choice)
    theirs = [each.value for each in b.kind.options]

    def classes(values: list[Any]) -> list[int]:
        return [next((index for index, each in enumerate(ours) if how(each, value)), -1) for value in values]

    return numbers.compare(at, operator.eq, at.look_up(classes(ours), a.only), at.look_up(classes(theirs), b.only))


def _identical(at: Emitter, a: Value, b: Value) -> Value:
    if at.unit.kinds.general(a.kind) is at.unit.kinds.general(b.kind) is BOOL:
        return numbers.compare(at, operator.eq, a, b)
    if type(a.kind) is type(b.kind) and (isinstance(a.kind, RecordAt | ListOf | View) or a.kind is PILE):
        same_sort = a.kind == b.kind or isinstance(a.kind, ListOf)
        return flag(at.op(f"icmp eq ptr {a.only}, {b.only}")) if same_sort else constant(False)
    raise CannotCompile(f"it compares {a.kind.noun} and {b.kind.noun} with `is`: use ==")


def _equal(at: Emitter, a: Value, b: Value) -> Value:
    flavours = {flavour_of(a.kind), flavour_of(b.kind)}
    firsts, seconds = static_items(a), static_items(b)
    if firsts is not None and seconds is not None:
        answers = [binary(at, operator.eq, *pair) for pair in zip(firsts, seconds, strict=False)]
        return _combined(at, "and", answers) if len(firsts) == len(seconds) else constant(False)
    if flavours in ({"list"}, {"tuple"}, {"set"}):
        return at.call(methods.Set.equals if flavours == {"set"} else library.equal_items, a, b)
    kinds = [at.unit.kinds.general(value.kind) for value in (a, b)]
    if all(kind in NUMBERS for kind in kinds):
        return numbers.compare(at, operator.eq, a, b)
    if kinds == [TEXT, TEXT]:
        return flag(at.op(f"icmp eq i64 {at.general(a).only}, {at.general(b).only}"))
    if isinstance(a.kind, Const) and isinstance(b.kind, Const) and callable(a.kind.value):
        return constant(a.kind.value == b.kind.value)
    if all(_is_plain(kind) for kind in kinds):
        return constant(False)
    raise CannotCompile(f"it compares {a.kind.noun} with {b.kind.noun}: compare their ids or fields")


def _is_plain(kind: Kind) -> bool:
    """Such a value equals no value of another sort."""
    is_enum = isinstance(kind, Choice) and all(isinstance(each.value, Enum) for each in kind.options)
    return is_enum or kind in (*NUMBERS, TEXT) or flavour_of(kind) in ("list", "tuple", "set")
