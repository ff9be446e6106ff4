"""Arithmetic with Python's results. A whole number that would outgrow 64 bits stops the code."""

import operator
from collections.abc import Callable
from typing import Any

from workbench.compiler import library
from workbench.compiler.assembly import OVERFLOW
from workbench.compiler.emitter import Emitter, flag, whole
from workbench.compiler.kinds import BOOL, FLOAT, INT, NUMBERS, Const, Value
from workbench.compiler.packing import SMALLEST
from workbench.compiler.refusals import CannotCompile

Operator = Callable[..., Any]

_CHECKED = {operator.add: "add", operator.sub: "sub", operator.mul: "mul"}
_BITWISE = {operator.and_: "and", operator.or_: "or", operator.xor: "xor"}
COMPARISONS: dict[Operator, tuple[str, str]] = {
    operator.eq: ("eq", "oeq"),
    operator.lt: ("slt", "olt"),
    operator.le: ("sle", "ole"),
    operator.gt: ("sgt", "ogt"),
    operator.ge: ("sge", "oge"),
}


def is_number(at: Emitter, value: Value) -> bool:
    return at.unit.kinds.general(value.kind) in NUMBERS


def as_number(at: Emitter, value: Value) -> Value:
    if not is_number(at, value := at.bare(value)):
        raise CannotCompile(f"it has {value.kind.noun} where a number is needed")
    return at.general(value)


def as_whole(at: Emitter, value: Value) -> str:
    if (value := as_number(at, value)).kind is FLOAT:
        raise CannotCompile("it has a float where a whole number is needed: use // or int()")
    return at.convert(value, INT).only


def as_float(at: Emitter, value: Value) -> str:
    value = as_number(at, value)
    return value.only if value.kind is FLOAT else at.op(f"sitofp i64 {as_whole(at, value)} to double")


def real(part: str) -> Value:
    return Value(FLOAT, (part,))


def of_floats(at: Emitter, name: str, *parts: str) -> str:
    return at.external(name, "double", *(("double", part) for part in parts))


def finite(at: Emitter, part: str) -> Value:
    """Where C gives infinity or NaN, Python may raise."""
    at.stop_unless(at.op(f"fcmp olt double {of_floats(at, 'llvm.fabs.f64', part)}, 0x7FF0000000000000"))
    return real(part)


def truncated(at: Emitter, part: str) -> Value:
    at.stop_unless(at.op(f"fcmp olt double {of_floats(at, 'llvm.fabs.f64', part)}, 0x43E0000000000000"), OVERFLOW)
    return whole(at.op(f"fptosi double {part} to i64"))


def checked(at: Emitter, name: str, a: str, b: str) -> str:
    both = at.external(f"llvm.s{name}.with.overflow.i64", "{i64, i1}", ("i64", a), ("i64", b))
    at.stop_if(at.op(f"extractvalue {{i64, i1}} {both}, 1"), OVERFLOW)
    return at.op(f"extractvalue {{i64, i1}} {both}, 0")


def compare(at: Emitter, how: Operator, a: Value, b: Value) -> Value:
    a, b = as_number(at, a), as_number(at, b)
    if FLOAT in (a.kind, b.kind):
        return flag(
            at.op(f"fcmp {COMPARISONS[how][1]} double {at.convert(a, FLOAT).only}, {at.convert(b, FLOAT).only}")
        )
    return flag(at.op(f"icmp {COMPARISONS[how][0]} i64 {as_whole(at, a)}, {as_whole(at, b)}"))


def unary(at: Emitter, how: Operator, value: Value) -> Value:
    value = as_number(at, value)
    if value.kind is FLOAT and how is not operator.invert:
        return real(at.op(f"fneg double {value.only}")) if how is operator.neg else value
    part = as_whole(at, value)
    if how is operator.invert:
        return whole(at.op(f"xor i64 {part}, -1"))
    return whole(checked(at, "sub", "0", part) if how is operator.neg else part)


def binary(at: Emitter, how: Operator, a: Value, b: Value) -> Value:
    is_reciprocal = how is operator.pow and isinstance(b.kind, Const) and b.kind.value < 0
    a, b = as_number(at, a), as_number(at, b)
    if how in _BITWISE:
        if a.kind is b.kind is BOOL:
            return flag(at.op(f"{_BITWISE[how]} i1 {a.only}, {b.only}"))
        return whole(at.op(f"{_BITWISE[how]} i64 {as_whole(at, a)}, {as_whole(at, b)}"))
    if how in (operator.lshift, operator.rshift):
        return _shifted(at, how, as_whole(at, a), as_whole(at, b))
    if FLOAT in (a.kind, b.kind) or is_reciprocal:
        return _of_floats(at, how, as_float(at, a), as_float(at, b))
    if how is operator.truediv:
        return _of_floats(at, how, at.convert(a, FLOAT).only, at.convert(b, FLOAT).only)
    if how is operator.pow:
        return at.call(library.whole_power, at.convert(a, INT), at.convert(b, INT))
    if how in _CHECKED:
        return whole(checked(at, _CHECKED[how], as_whole(at, a), as_whole(at, b)))
    if how in (operator.floordiv, operator.mod):
        return whole(divided(at, as_whole(at, a), as_whole(at, b))[how is operator.mod])
    raise CannotCompile("numbers have no such operator")


def _of_floats(at: Emitter, how: Operator, a: str, b: str) -> Value:
    if how in _CHECKED:
        return real(at.op(f"f{_CHECKED[how]} double {a}, {b}"))
    if how is operator.pow:
        return finite(at, of_floats(at, "pow", a, b))
    at.stop_if(at.op(f"fcmp oeq double {b}, 0.0"))
    if how is operator.truediv:
        return real(at.op(f"fdiv double {a}, {b}"))
    return at.call(library.float_modulo if how is operator.mod else library.float_quotient, real(a), real(b))


def divided(at: Emitter, a: str, b: str) -> tuple[str, str]:
    """The quotient and the remainder, rounded down as Python does."""
    at.stop_if(at.op(f"icmp eq i64 {b}, 0"))
    at.stop_if(at.op(f"and i1 {at.op(f'icmp eq i64 {a}, {SMALLEST}')}, {at.op(f'icmp eq i64 {b}, -1')}"), OVERFLOW)
    quotient, rest = at.op(f"sdiv i64 {a}, {b}"), at.op(f"srem i64 {a}, {b}")
    signs_differ = at.op(f"icmp slt i64 {at.op(f'xor i64 {rest}, {b}')}, 0")
    too_high = at.op(f"and i1 {at.op(f'icmp ne i64 {rest}, 0')}, {signs_differ}")
    lowered, raised = at.op(f"sub i64 {quotient}, 1"), at.op(f"add i64 {rest}, {b}")
    return at.select(too_high, lowered, quotient), at.select(too_high, raised, rest)


def _shifted(at: Emitter, how: Operator, a: str, b: str) -> Value:
    at.stop_if(at.op(f"icmp slt i64 {b}, 0"))
    too_far = at.op(f"icmp sgt i64 {b}, 63")
    if how is operator.rshift:
        return whole(at.op(f"ashr i64 {a}, {at.select(too_far, '63', b)}"))
    at.stop_if(too_far, OVERFLOW)
    result = at.op(f"shl i64 {a}, {b}")
    at.stop_if(at.op(f"icmp ne i64 {at.op(f'ashr i64 {result}, {b}')}, {a}"), OVERFLOW)
    return whole(result)
