"""For kernels: a vector of 64 single floats, which stays in the processor's registers.

Every sum has a fixed order and nothing is fused, so each processor gets the same bits, whatever its vector
instructions. Nothing here checks an index.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANES = 64
Lanes = Any

_INDEX = ir.IntType(32)
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_ZEROS = ir.Constant(_VECTOR, None)


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Lanes")


_LANES = _LanesType()


@register_model(_LanesType)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


def _shuffled(builder: Any, vector: Any, places: Any) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(_INDEX, len(places)), list(places)))


def _operand(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    """A number fills every lane, and a row is given by its address."""
    if isinstance(kind, types.Array):
        return builder.bitcast(context.make_array(kind)(context, builder, value).data, _VECTOR.as_pointer())
    if isinstance(kind, types.Float):
        single = context.cast(builder, value, kind, types.float32)
        return _shuffled(builder, builder.insert_element(_ZEROS, single, _INDEX(0)), [0] * LANES)
    return value


def _instruction(result: Any, write: Callable[..., Any]) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        made = write(builder, *(_operand(context, builder, *pair) for pair in zip(values, signature.args, strict=True)))
        return context.get_dummy_value() if result is types.void else made

    def typed(_: Any, *given: Any) -> Any:
        kinds = types.StarArgTuple.from_types(given)

        def unpack(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return generate(context, builder, result(*given), cgutils.unpack_tuple(builder, values[0]))

        return result(kinds), unpack

    return intrinsic(typed)


def _total(builder: Any, vector: Any) -> Any:
    size = LANES
    while size > 1:
        size //= 2
        vector = builder.fadd(*(_shuffled(builder, vector, range(first, first + size)) for first in (0, size)))
    return builder.extract_element(vector, _INDEX(0))


def _root(builder: Any, vector: Any) -> Any:
    kind = ir.FunctionType(_VECTOR, [_VECTOR])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.sqrt.v{LANES}f32"), [vector])


def _is_positive(builder: Any, vector: Any) -> Any:
    return builder.fcmp_ordered(">", vector, _ZEROS)


def _positive_bits(builder: Any, vector: Any) -> Any:
    """The sign of 0 - x, as a comparison would be shared with another, and 64 flags are very slow to keep."""
    whole = ir.VectorType(_INDEX, LANES)
    is_negative = builder.icmp_signed(
        "<", builder.bitcast(builder.fsub(_ZEROS, vector), whole), ir.Constant(whole, None)
    )
    return builder.bitcast(is_negative, ir.IntType(LANES))


filled = _instruction(_LANES, lambda _, number: number)
"""filled(number)"""
load = _instruction(_LANES, lambda b, array, index: b.load(b.gep(array, [index]), align=4))
"""load(array, index) is vector number `index` of an array of single floats."""
store = _instruction(types.void, lambda b, array, index, vector: b.store(vector, b.gep(array, [index]), align=4))
"""store(array, index, vector)"""
total = _instruction(types.float32, _total)
root = _instruction(_LANES, _root)
where_positive = _instruction(_LANES, lambda b, gate, vector: b.select(_is_positive(b, gate), vector, _ZEROS))
"""where_positive(gate, vector) has 0 in the other lanes."""
positive_bits = _instruction(types.int64, _positive_bits)
lowest_bit = _instruction(types.int64, lambda b, bits: b.cttz(bits, ir.IntType(1)(1)))
highest_bit = _instruction(types.int64, lambda b, bits: b.sub(bits.type(63), b.ctlz(bits, ir.IntType(1)(1))))


def _define(how: Any, name: str) -> None:
    instruction = _instruction(_LANES, lambda builder, a, b: getattr(builder, name)(a, b))

    @overload(how, jit_options={"forceinline": True})
    def _of_lanes(a, b):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202 (must match the lambda)
        return (lambda a, b: instruction(a, b)) if a is _LANES and (b is _LANES or isinstance(b, types.Float)) else None


for _how, _name in ((operator.add, "fadd"), (operator.sub, "fsub"), (operator.mul, "fmul"), (operator.truediv, "fdiv")):
    _define(_how, _name)
