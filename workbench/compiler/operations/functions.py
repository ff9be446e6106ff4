"""The functions of numbers: `round`, `int`, `float`, and all of `math`."""

import ctypes
import math
import operator
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import llvmlite.binding as llvm

from workbench.compiler.emitter import Emitter, by_case, whole
from workbench.compiler.kinds import BOOL, FLOAT, INT, NONE, Const, TupleOf, Value, constant, grouped
from workbench.compiler.library import maths
from workbench.compiler.operations import numbers
from workbench.compiler.operations.classes import is_numpys
from workbench.compiler.operations.numbers import as_float, as_number, as_whole, finite, of_floats, real, truncated
from workbench.compiler.refusals import CannotCompile

_NOTHING, _ZERO = Value(NONE), constant(0)


@by_case
def _rounded(at: Emitter, value: Value, how: str, /) -> Value:
    number = as_number(at, value)
    if is_numpys(value.kind) and number.kind is not FLOAT and how != "int":
        raise CannotCompile("it rounds a whole number of numpy's: use int(...) of it")
    if number.kind is not FLOAT:
        return numbers.index(at, number)
    return truncated(at, of_floats(at, f"llvm.{'trunc' if how == 'int' else how}.f64", number.only))


def _rounding(how: str) -> Callable[..., Value]:
    return lambda at, value, /: _rounded(at, value, how)


def _round(at: Emitter, number: Value, ndigits: Value = _NOTHING) -> Value:
    def to_digits(digits: Value) -> Value:
        return _rounded(at, number, "rint") if digits.kind == NONE else _round_to(at, number, digits)

    return at.cases(ndigits, to_digits)


@by_case
def _round_to(at: Emitter, number: Value, digits: Value) -> Value:
    if is_numpys(number.kind):
        raise CannotCompile("numpy rounds in its own way: use float(...) of the number")
    return at.call(maths.round_to, as_number(at, number), digits)


def _float(at: Emitter, value: Value = _ZERO, /) -> Value:
    if isinstance(value.kind, Const) and type(value.kind.value) is str and value.kind.value in ("inf", "-inf", "nan"):
        return constant(float(value.kind.value))
    return numbers.to_float(at, value)


def _of_floats(name: str, count: int, at: Emitter, *values: Value) -> Value:
    """LLVM's are exact. The C library's are the ones that Python calls."""
    if len(values) != count:
        raise CannotCompile(f"the compiler does not know {name} with these arguments")
    result = of_floats(at, name, *(as_float(at, value) for value in values))
    return real(result) if name.startswith("llvm.") else finite(at, result)


def _sqrt(at: Emitter, value: Value, /) -> Value:
    at.stop_if(at.op(f"fcmp olt double {(part := as_float(at, value))}, 0.0"))
    return real(of_floats(at, "llvm.sqrt.f64", part))


def _log(at: Emitter, value: Value, base: Value | None = None, /) -> Value:
    result = _of_floats("log", 1, at, value)
    return result if base is None else numbers.binary(at, operator.truediv, result, _log(at, base))


def _ldexp(at: Emitter, value: Value, exponent: Value, /) -> Value:
    if is_numpys(exponent.kind):
        raise CannotCompile("math.ldexp takes no number of numpy's")
    part, power = as_float(at, value), as_whole(at, exponent)
    at.stop_if(at.op(f"icmp ugt i64 {at.op(f'add i64 {power}, 100000')}, 200000"))
    return finite(at, at.external("ldexp", "double", ("double", part), ("i32", at.op(f"trunc i64 {power} to i32"))))


def _frexp(at: Emitter, value: Value, /) -> Value:
    both = at.external("llvm.frexp.f64.i32", "{double, i32}", ("double", finite(at, as_float(at, value)).only))
    fraction, exponent = (at.op(f"extractvalue {{double, i32}} {both}, {index}") for index in range(2))
    return grouped(TupleOf, [real(fraction), whole(at.op(f"sext i32 {exponent} to i64"))])


@cache
def _callback(name: str) -> Any:
    def call(number: float, out: Any) -> None:
        try:
            out[0] = getattr(math, name)(number)
        except (ValueError, OverflowError):
            return

    callback = ctypes.CFUNCTYPE(None, ctypes.c_double, ctypes.POINTER(ctypes.c_double))(call)
    llvm.add_symbol(f"workbench_{name}", ctypes.cast(callback, ctypes.c_void_p).value)
    return callback


def _of_python(name: str, at: Emitter, value: Value, /) -> Value:
    """Python has an approximation of its own for these, so the machine code asks it."""
    _callback(name)
    at.unit.add(f"declare void @workbench_{name}(double, ptr) nounwind")
    part, out = as_float(at, value), at.scratch(1)
    at.set_word(out, 0, "0x7FF8000000000000", "double")
    at.do(f"call void @workbench_{name}(double {part}, ptr {out})")
    return finite(at, at.word(out, 0, "double"))


def _size(at: Emitter, number: Value) -> str:
    return numbers.unary(at, operator.abs, numbers.index(at, number)).only


def _bit_count(at: Emitter, number: Value, /) -> Value:
    return whole(at.external("llvm.ctpop.i64", "i64", ("i64", _size(at, number))))


def _bit_length(at: Emitter, number: Value, /) -> Value:
    zeros = at.external("llvm.ctlz.i64", "i64", ("i64", _size(at, number)), ("i1", "false"))
    return whole(at.op(f"sub i64 64, {zeros}"))


_OF_ONE = "exp exp2 expm1 log2 log10 log1p cbrt sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh erf erfc"
_OF_TWO = "atan2 pow fmod remainder nextafter"
_IN_THE_LIBRARY = (
    "prod sumprod fsum gcd lcm isqrt perm comb factorial isnan isinf isfinite isclose degrees radians modf ulp "
    "hypot dist"
)

NATIVES: dict[Any, Callable[..., Value]] = {
    int: lambda at, value=_ZERO, /: _rounded(at, value, "int"),
    float: _float,
    round: _round,
    operator.index: numbers.index,
    int.bit_count: _bit_count,
    int.bit_length: _bit_length,
    "real": numbers.to_float,
    "fused": partial(_of_floats, "llvm.fma.f64", 3),
    "floored": partial(_of_floats, "llvm.floor.f64", 1),
    "float_word": lambda at, value: whole(at.op(f"bitcast double {as_float(at, value)} to i64")),
    math.sqrt: _sqrt,
    math.log: _log,
    math.ldexp: _ldexp,
    math.frexp: _frexp,
    math.fabs: partial(_of_floats, "llvm.fabs.f64", 1),
    math.copysign: partial(_of_floats, "llvm.copysign.f64", 2),
    **{getattr(math, name): _rounding(name) for name in ("floor", "ceil", "trunc")},
    **{getattr(math, name): partial(_of_python, name) for name in ("gamma", "lgamma")},
    **{getattr(math, name): partial(_of_floats, name, 1) for name in _OF_ONE.split()},
    **{getattr(math, name): partial(_of_floats, name, 2) for name in _OF_TWO.split()},
    **({math.fma: partial(_of_floats, "fma", 3)} if hasattr(math, "fma") else {}),
}
REPLACED: dict[Any, Callable[..., Any]] = {
    getattr(math, name): getattr(maths, name) for name in _IN_THE_LIBRARY.split() if hasattr(math, name)
}
METHODS: dict[Any, dict[str, Any]] = {
    INT: {"bit_count": int.bit_count, "bit_length": int.bit_length},
    BOOL: {"bit_count": int.bit_count, "bit_length": int.bit_length},
    FLOAT: {"is_integer": maths.is_integer},
}
