"""A set of slots is the bits of an integer."""

from typing import Any

from numba.core import types
from numba.extending import intrinsic, overload

from workbench.kit import inlined


def size(slots: int) -> int:
    return int(slots).bit_count()


@overload(size, inline="always")
def _size(slots):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202 (must match the lambda)
    return lambda slots: _count_ones(slots)


@intrinsic  # type: ignore[untyped-decorator]
def _count_ones(_: Any, slots: Any) -> Any:
    """One instruction, where arithmetic takes a dozen."""
    return types.int64(types.int64), lambda context, builder, signature, values: builder.ctpop(values[0])


@inlined
def lowest(slots: int) -> int:
    """Counts the zeros under the lowest bit."""
    return size((slots & -slots) - 1)
