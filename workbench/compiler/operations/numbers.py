"""Arithmetic with Python's results. A whole number that would outgrow 64 bits stops the code."""

import operator
from collections.abc import Callable
from typing import Any

from workbench.compiler.assembly import OVERFLOW
from workbench.compiler.emitter import Emitter, by_case, flag, whole
from workbench.compiler.kinds import BOOL, FLOAT, INT, NUMBERS, NUMPYS, Const, Value
from workbench.compiler.library import maths
from workbench.compiler.operations.classes import bare, class_of, is_numpys
from workbench.compiler.packing import SMALLEST
from workbench.compiler.refusals import CannotCompile, DeadEnd

Operator = Callable[..., Any]

_EXACT_IN_A_FLOAT = 2**53
_CHECKED = {operator.add: "add", operator.sub: "sub", operator.mul: "mul"}
_BITWISE = {operator.and_: "and", operator.or_: "or", operator.xor: "xor"}
_UNSIGNED = {operator.floordiv: "udiv", operator.mod: "urem"}
_OF_NUMPYS_BOOLS = {operator.add: operator.or_, operator.mul: operator.and_}
COMPARISONS: dict[Operator, tuple[str, str]] = {
    operator.eq: ("eq", "oeq"),
    operator.ne: ("ne", "une"),
    operator.lt: ("slt", "olt"),
    operator.le: ("sle", "ole"),
    operator.gt: ("sgt", "ogt"),
    operator.ge: ("sge", "oge"),
}


def as_number(at: Emitter, value: Value) -> Value:
    """As a bool, an int or a float. It is not for a union, whose cases would only be joined again."""
    value = bare(at, at.present(value))
    is_scalar = not isinstance(value.kind, Const) or isinstance(value.kind.value, int | float) or is_numpys(value.kind)
    kind = (value := at.general(value) if is_scalar else value).kind
    if kind not in (*NUMBERS, *NUMPYS):
        raise CannotCompile(f"it has {kind.noun} where a number is needed")
    return Value(NUMBERS[NUMPYS.index(kind)], value.parts) if kind in NUMPYS else value


@by_case
def index(at: Emitter, value: Value) -> Value:
    number = as_number(at, value)
    if number.kind is FLOAT:
        raise CannotCompile("it has a float where a whole number is needed: use // or int()")
    if number.kind is BOOL and is_numpys(value.kind):
        raise DeadEnd
    return whole(_widened(at, number))


def as_whole(at: Emitter, value: Value) -> str:
    return value.only if value.kind is INT else index(at, value).only


def _widened(at: Emitter, number: Value) -> str:
    return at.op(f"zext i1 {number.only} to i64") if number.kind is BOOL else number.only


@by_case
def to_float(at: Emitter, value: Value) -> Value:
    number = as_number(at, value)
    return number if number.kind is FLOAT else real(at.op(f"sitofp i64 {_widened(at, number)} to double"))


def as_float(at: Emitter, value: Value) -> str:
    return to_float(at, value).only


def _exact_float(at: Emitter, number: Value) -> str:
    """Python would keep every digit of a larger number."""
    if number.kind is INT:
        shifted = at.op(f"add i64 {number.only}, {_EXACT_IN_A_FLOAT}")
        at.stop_if(at.op(f"icmp ugt i64 {shifted}, {2 * _EXACT_IN_A_FLOAT}"), OVERFLOW)
    return as_float(at, number)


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


def _as_numpys(result: Value) -> Value:
    return Value(NUMPYS[NUMBERS.index(result.kind)], result.parts)


def unary(at: Emitter, how: Operator, value: Value) -> Value:
    number = as_number(at, value)
    if not is_numpys(value.kind):
        return _unary(at, how, number)
    if number.kind is BOOL and how is not operator.invert:
        raise CannotCompile("numpy's bool has arithmetic of its own: use bool(...) of it")
    return _as_numpys(flag(at.op(f"xor i1 {number.only}, true")) if number.kind is BOOL else _unary(at, how, number))


def _unary(at: Emitter, how: Operator, number: Value) -> Value:
    if number.kind is FLOAT and how is not operator.invert:
        if how is operator.abs:
            return real(of_floats(at, "llvm.fabs.f64", number.only))
        return real(at.op(f"fneg double {number.only}")) if how is operator.neg else number
    part = as_whole(at, number)
    if how is operator.invert:
        return whole(at.op(f"xor i64 {part}, -1"))
    if how is operator.pos:
        return whole(part)
    negated = checked(at, "sub", "0", part)
    return whole(negated if how is operator.neg else at.select(at.op(f"icmp slt i64 {part}, 0"), negated, part))


def binary(at: Emitter, how: Operator, a: Value, b: Value) -> Value:
    first, second = as_number(at, a), as_number(at, b)
    if not (is_numpys(a.kind) or is_numpys(b.kind)):
        is_reciprocal = how is operator.pow and second.kind is INT and second.only.startswith("-")
        return _binary(at, how, first, to_float(at, second) if is_reciprocal else second)
    are_plain = all(is_numpys(each.kind) or class_of(each.kind) in (None, bool, int, float) for each in (a, b))
    if first.kind is second.kind is BOOL:
        how = _OF_NUMPYS_BOOLS.get(how, how)
        are_plain &= how in _BITWISE or how in COMPARISONS
    if not are_plain or (how is operator.pow and BOOL in (first.kind, second.kind)):
        raise CannotCompile("numpy's numbers have arithmetic of their own: use int(...) or float(...) of them")
    if how is operator.pow and FLOAT in (first.kind, second.kind):
        raise CannotCompile("numpy has a power of its own: use float(...) of the number")
    return _as_numpys(_binary(at, how, first, second))


def _binary(at: Emitter, how: Operator, a: Value, b: Value) -> Value:
    has_float = FLOAT in (a.kind, b.kind)
    if how in COMPARISONS and has_float:
        return flag(at.op(f"fcmp {COMPARISONS[how][1]} double {_exact_float(at, a)}, {_exact_float(at, b)}"))
    if how in COMPARISONS:
        return flag(at.op(f"icmp {COMPARISONS[how][0]} i64 {as_whole(at, a)}, {as_whole(at, b)}"))
    if how in _BITWISE:
        if a.kind is b.kind is BOOL:
            return flag(at.op(f"{_BITWISE[how]} i1 {a.only}, {b.only}"))
        return whole(at.op(f"{_BITWISE[how]} i64 {as_whole(at, a)}, {as_whole(at, b)}"))
    if how in (operator.lshift, operator.rshift):
        return _shifted(at, how, as_whole(at, a), as_whole(at, b))
    if how is operator.matmul:
        raise CannotCompile("numbers have no such operator")
    if has_float:
        return _of_floats(at, how, as_float(at, a), as_float(at, b))
    if how is operator.truediv:
        return _of_floats(at, how, _exact_float(at, a), _exact_float(at, b))
    if how is operator.pow:
        return at.call(maths.whole_power if b.only.isdigit() else maths.power, index(at, a), index(at, b))
    if how in _CHECKED:
        result = checked(at, _CHECKED[how], as_whole(at, a), as_whole(at, b))
        if how is operator.add:
            at.sums.add(result)
        return whole(result)
    return divided(at, how, as_whole(at, a), as_whole(at, b))


def _of_floats(at: Emitter, how: Operator, a: str, b: str) -> Value:
    if how in _CHECKED:
        return real(at.op(f"f{_CHECKED[how]} double {a}, {b}"))
    if how is operator.pow:
        return finite(at, of_floats(at, "pow", a, b))
    at.stop_if(at.op(f"fcmp oeq double {b}, 0.0"))
    if how is operator.truediv:
        return real(at.op(f"fdiv double {a}, {b}"))
    return at.call(maths.float_modulo if how is operator.mod else maths.float_quotient, real(a), real(b))


def divided(at: Emitter, how: Operator, a: str, b: str) -> Value:
    """`//` or `%`. Most operands are small and not negative, and those need no rounding down."""
    if b.isdigit() and int(b).bit_count() == 1:
        mask = int(b) - 1
        return whole(at.op(f"and i64 {a}, {mask}" if how is operator.mod else f"ashr i64 {a}, {mask.bit_length()}"))

    def of_small() -> Value:
        operands = ", ".join(at.op(f"trunc nuw i64 {part} to i32") for part in (a, b))
        return whole(at.op(f"zext i32 {at.op(f'{_UNSIGNED[how]} i32 {operands}')} to i64"))

    at.stop_if(at.op(f"icmp eq i64 {b}, 0"))
    are_small = at.likely(at.op(f"icmp ult i64 {at.op(f'or i64 {a}, {b}')}, {2**31}"))
    cases = [(are_small, of_small), ("true", lambda: whole(_rounded_down(at, a, b)[how is operator.mod]))]
    if how is operator.mod and a in at.sums and not b.isdigit():  # as in `(seat + 1) % seats`: at most one lap
        lapped = at.external("llvm.umin.i64", "i64", ("i64", a), ("i64", at.op(f"sub i64 {a}, {b}")))
        fits = at.op(f"and i1 {at.op(f'icmp ult i64 {lapped}, {b}')}, {at.op(f'icmp ult i64 {b}, {2**31}')}")
        cases.insert(0, (at.likely(fits), lambda: whole(lapped)))
    return at.first_of(cases)


def _rounded_down(at: Emitter, a: str, b: str) -> tuple[str, str]:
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
