"""numba's expressions and simple statements, each passed to the code that knows it."""

from collections.abc import Callable
from typing import Any

from numba.core import ir

from workbench.compiler import methods, operators, sequences
from workbench.compiler.attributes import get_attribute, set_attribute
from workbench.compiler.emitter import Emitter
from workbench.compiler.kinds import NONE, Const, DictOf, SliceOf, TupleOf, Value, constant, grouped
from workbench.compiler.refusals import CannotCompile, DeadEnd

Read = Callable[[Any], Value]

_UNKNOWN = "it uses syntax that the compiler does not know"


def evaluate(at: Emitter, node: Any, read: Read) -> Value:
    match node.op:
        case "cast":
            return read(node.value)
        case "undef":
            raise DeadEnd
        case "unary":
            return operators.unary(at, node.fn, read(node.value))
        case "binop":
            return operators.binary(at, node.fn, read(node.lhs), read(node.rhs))
        case "inplace_binop":
            return operators.in_place(at, node.immutable_fn, read(node.lhs), read(node.rhs))
        case "getattr":
            return get_attribute(at, read(node.value), node.attr)
        case "getitem":
            return sequences.get_item(at, read(node.value), _index(read(node.index)))
        case "static_getitem":
            return sequences.get_item(at, read(node.value), _index(constant(node.index)))
        case "call":
            return _call(at, node, read)
        case "getiter":
            return sequences.iterator(at, read(node.value))
        case "iternext":
            return grouped(TupleOf, sequences.advance(at, read(node.value)))
        case "pair_first" | "pair_second":
            return read(node.value).inner()[0 if node.op == "pair_first" else 1]
        case "exhaust_iter":
            return sequences.unpacked(at, read(node.value), node.count)
        case "build_tuple":
            return grouped(TupleOf, list(map(read, node.items)))
        case "build_list":
            return sequences.new_list(at, list(map(read, node.items)))
        case "build_set":
            made = sequences.with_flavour(sequences.new_list(at, []), "set")
            for item in node.items:
                at.call(methods.Set.add, made, read(item))
            return made
        case "build_map":
            made = grouped(DictOf, [sequences.new_list(at, []), sequences.new_list(at, [])])
            for key, value in node.items:
                sequences.set_item(at, made, read(key), read(value))
            return made
    raise CannotCompile(_UNKNOWN)


def _index(value: Value) -> Value:
    if isinstance(value.kind, Const) and isinstance(bounds := value.kind.value, slice):
        return grouped(SliceOf, list(map(constant, (bounds.start, bounds.stop, bounds.step))))
    return value


def _call(at: Emitter, node: Any, read: Read) -> Value:
    callee, arguments = read(node.func), list(map(read, node.args))
    if node.vararg:
        if (more := sequences.spread(at, at.bare(read(node.vararg)))) is None:
            raise CannotCompile("only a tuple or a short array of the state can be spread with *")
        arguments += more
    if node.varkwarg:
        raise CannotCompile("it spreads a dict with **")
    return at.invoke(callee, arguments, {name: read(value) for name, value in node.kws})


def perform(at: Emitter, node: Any, read: Read) -> None:
    if isinstance(node, ir.SetAttr):
        set_attribute(at, read(node.target), node.attr, read(node.value))
    elif isinstance(node, ir.SetItem):
        sequences.set_item(at, read(node.target), _index(read(node.index)), read(node.value))
    elif isinstance(node, ir.DelItem):
        target, index = read(node.target), _index(read(node.index))
        if isinstance(index.kind, SliceOf) and index.kind.items[2] == NONE:
            sequences.set_item(at, target, index, constant(()))
        else:
            at.invoke(get_attribute(at, target, "pop"), [index])
    elif not isinstance(node, ir.PopBlock):
        raise CannotCompile(_UNKNOWN)
