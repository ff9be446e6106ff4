"""Compiling kernels: on first use, once for each set of argument types, and into a cache on disk."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import cgutils, types
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

from workbench.compiler.kernels.dispatch import kernel_class

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first call, without the GIL. Division by zero is not checked."""
    return _compiled(function)


def inlined(function: Function) -> Function:
    """A kernel that is merged into its callers, for the small steps of a hot loop. It cannot allocate."""
    return _compiled(function, forceinline=True, _nrt=False)


def template(function: Function) -> Function:
    """Code that is pasted into its callers. It can take a kernel as an argument and leave them cacheable."""
    return _compiled(function, inline="always")


_OPTIONS = {
    "nopython": True,
    "nogil": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    # Left unsaid, these would be inherited from whichever caller happened to be compiled first.
    "forceinline": False,
    "_nrt": True,
}


def _compiled(function: Function, **options: Any) -> Function:
    if numba.config.DISABLE_JIT:
        return function
    return cast(Function, kernel_class(function)(function, targetoptions=_OPTIONS | options))


def put(records: NDArray[Any], index: int, record: Any) -> None:
    """`records[index] = record`. In a kernel the plain form takes seconds to compile, for a record of a few KB."""
    records[index] = record


@overload(put, inline="always")
def _put(records, index, record):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202 (must match the lambda)
    return lambda records, index, record: _copy(records[index], record)


@intrinsic  # type: ignore[untyped-decorator]
def _copy(_: Any, into: Any, record: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, pointers: Any) -> Any:
        cgutils.raw_memmove(builder, *pointers, context.get_constant(types.intp, record.size), 1)
        return context.get_dummy_value()

    return (types.void(into, record), generate) if into == record else None
