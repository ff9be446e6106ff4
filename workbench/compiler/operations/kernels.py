"""Calls of numba's kernels: its own machine code, which is also what Python would call."""

from collections.abc import Sequence
from typing import Any

import numba

from workbench.compiler.emitter import Emitter, flag
from workbench.compiler.kinds import BOOL, FLOAT, INT, NONE, Foreign, Kind, Value
from workbench.compiler.refusals import CannotCompile

_NUMBA_TYPES: dict[Kind, Any] = {INT: numba.int64, FLOAT: numba.float64, BOOL: numba.boolean}


def call_kernel(at: Emitter, kernel: Any, arguments: Sequence[Value], done: Sequence[Value] = ()) -> Value:
    if arguments:
        return at.cases(at.present(arguments[0]), lambda case: call_kernel(at, kernel, arguments[1:], [*done, case]))
    values = [at.general(value) for value in done]
    kinds = [value.kind for value in values]
    types = tuple(
        numba.from_dtype(kind.dtype) if isinstance(kind, Foreign) else _NUMBA_TYPES.get(kind) for kind in kinds
    )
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
    # numba takes two addresses first, for the result and for an exception, and passes a bool as a byte.
    out, parts = at.scratch(2), []
    for value in values:
        is_bool = value.kind is BOOL
        parts.append(f"i8 {at.op(f'zext i1 {value.only} to i8')}" if is_bool else f"{value.kind.parts[0]} {value.only}")
    listed = ", ".join([f"ptr {out}", f"ptr {at.offset(out, 1)}", *parts])
    status = at.op(f"call i32 inttoptr (i64 {address} to ptr)({listed})")
    at.stop_if(_failed(at, status))
    return flag(at.op(f"icmp ne i8 {at.word(out, 0, 'i8')}, 0")) if result is BOOL else at.load(result, out)


def _failed(at: Emitter, status: str) -> str:
    """numba's status is 0 for a result, and -2 for None."""
    return at.op(f"and i1 {at.op(f'icmp ne i32 {status}, 0')}, {at.op(f'icmp ne i32 {status}, -2')}")
