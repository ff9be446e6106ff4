"""Calls of numba's kernels: its own machine code, which is also what Python would call."""

from collections.abc import Sequence
from typing import Any

import numba

from workbench.compiler.assembly import KERNELS
from workbench.compiler.emitter import Emitter, flag
from workbench.compiler.kinds import BOOL, FLOAT, INT, NONE, Foreign, Kind, TupleOf, Value, View
from workbench.compiler.refusals import CannotCompile

_NUMBA_TYPES: dict[Kind, Any] = {INT: numba.int64, FLOAT: numba.float64, BOOL: numba.boolean}


def call_kernel(at: Emitter, kernel: Any, arguments: Sequence[Value], done: Sequence[Value] = ()) -> Value:
    if arguments:
        return at.cases(at.present(arguments[0]), lambda case: call_kernel(at, kernel, arguments[1:], [*done, case]))
    values = [at.general(value) for value in done]
    types = tuple(_numba_type(value.kind) for value in values)
    refusal = CannotCompile(f"the kernel {kernel.__name__} must take and return numbers: remove its decorator")

    def entry() -> Any:
        kernel.compile(types)
        return kernel.overloads[types]

    try:
        compiled = at.unit.watched(kernel, types, entry)
    except Exception:
        raise refusal from None
    results = {kind: ours for ours, kind in _NUMBA_TYPES.items()} | {numba.none: NONE}
    if (result := results.get(numba.types.unliteral(compiled.signature.return_type))) is None:
        raise refusal
    address = compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)
    place = at.unit.kernels.setdefault(address, len(at.unit.kernels))
    function = at.word(at.word("%context", KERNELS, "ptr"), place, "ptr")
    out = at.scratch(2)  # numba takes two addresses first, for the result and for an exception
    listed = ", ".join([f"ptr {out}", f"ptr {at.offset(out, 1)}", *(p for each in values for p in _passed(at, each))])
    status = at.op(f"call i32 {function}({listed})")
    at.stop_if(_failed(at, status))
    return flag(at.op(f"icmp ne i8 {at.word(out, 0, 'i8')}, 0")) if result is BOOL else at.load(result, out)


def _numba_type(kind: Kind) -> Any:
    if isinstance(kind, Foreign):
        return numba.from_dtype(kind.dtype)
    if (
        isinstance(kind, View)
        and kind.writable
        and not kind.element.inline
        and (item := _numba_type(kind.element.kind))
    ):
        return None if kind.element.kind is BOOL or isinstance(kind.element.kind, TupleOf | View) else item[::1]
    if isinstance(kind, TupleOf) and kind.named and all(items := list(map(_numba_type, kind.items))):
        return numba.types.BaseTuple.from_types(items, kind.named)
    return _NUMBA_TYPES.get(kind)


def _passed(at: Emitter, value: Value) -> list[str]:
    """As numba's calling convention has it."""
    kind = value.kind
    if isinstance(kind, TupleOf):
        return [part for item in value.inner() for part in _passed(at, item)]
    if isinstance(kind, View):
        item, (address, length) = kind.element.kind, value.parts
        size = item.dtype.itemsize if isinstance(item, Foreign) else 8
        return [
            "ptr null",
            "ptr null",
            f"i64 {length}",
            f"i64 {size}",
            f"ptr {address}",
            f"i64 {length}",
            f"i64 {size}",
        ]
    return [f"i8 {at.op(f'zext i1 {value.only} to i8')}" if kind is BOOL else f"{kind.parts[0]} {value.only}"]


def _failed(at: Emitter, status: str) -> str:
    """numba's status is 0 for a result, and -2 for None."""
    return at.op(f"and i1 {at.op(f'icmp ne i32 {status}, 0')}, {at.op(f'icmp ne i32 {status}, -2')}")
