"""Calls: of the designer's functions and methods, of builtins, and of numba's kernels."""

import inspect
from collections.abc import Hashable, Sequence
from enum import EnumType
from functools import partial
from types import FunctionType, MethodType
from typing import Any

import numba

from workbench.compiler import methods, natives, operators
from workbench.compiler.assembly import DEPTH
from workbench.compiler.emitter import Emitter, flag, whole
from workbench.compiler.flow import Flow, flow_of
from workbench.compiler.kinds import (
    BOOL,
    FLOAT,
    INT,
    NONE,
    Choice,
    Closure,
    Const,
    Foreign,
    Generator,
    Kind,
    Method,
    TupleOf,
    Value,
    constant,
    grouped,
)
from workbench.compiler.refusals import CannotCompile
from workbench.compiler.sequences import get_item, static_items
from workbench.core.inspection.libraries import is_library, is_library_file
from workbench.core.inspection.uses import compiled_from

Named = dict[str, Value]

_DEEPEST = 900  # Python's own limit is near, and it has the last word
_NUMBA_TYPES: dict[Kind, Any] = {INT: numba.int64, FLOAT: numba.float64, BOOL: numba.boolean}
_ADVICE = {
    "print": "it prints",
    "str": "it makes new text",
    "random": "it uses the `random` module: draw from `rng`, or runs cannot be repeated",
}


def invoke(at: Emitter, callee: Value, arguments: Sequence[Value], named: Named) -> Value:
    kind = (callee := at.present(callee)).kind
    if isinstance(kind, Method):
        function, receiver = callee.inner()
        if function.kind == Const(methods.List.extend) and len(arguments) == 1:
            function = constant(operators.extender(arguments[0].kind))
        return invoke(at, function, [receiver, *arguments], named)
    if isinstance(kind, Choice):
        options = list(map(Value, kind.options))
        return at.for_each_option(callee.only, options, lambda option: invoke(at, option, arguments, named))
    if isinstance(kind, Closure):
        return _call_python(at, callee, flow_of(kind.code), arguments, named)
    if not isinstance(kind, Const):
        raise CannotCompile(f"it calls {kind.noun}")
    return _call_constant(at, kind.value, arguments, named)


def _call_constant(at: Emitter, target: Any, arguments: Sequence[Value], named: Named) -> Value:
    if isinstance(target, FunctionType) and hasattr(target, "__native__"):
        return _call_native(at, target, natives.BY_NAME[target.__native__], arguments, named)
    if isinstance(target, Hashable) and target in natives.BUILTINS:
        return _call_native(at, target, natives.BUILTINS[target], arguments, named)
    if isinstance(target, Hashable) and target in natives.REPLACED:
        return invoke(at, constant(natives.REPLACED[target]), arguments, named)
    if isinstance(target, FunctionType) and _is_compiled(at, target):
        flow = flow_of(at.unit.attribute(target, "__code__"))
        return _call_python(at, constant(target), flow, arguments, named)
    if isinstance(target, MethodType) and _is_compiled(at, target.__func__):
        return invoke(at, constant(target.__func__), [constant(target.__self__), *arguments], named)
    if isinstance(target, partial):
        given = {name: constant(value) for name, value in target.keywords.items()}
        return invoke(at, constant(target.func), [*map(constant, target.args), *arguments], given | named)
    if compiled_from(target) and not named:
        return _call_kernel(at, target, arguments)
    if hasattr(target, "cache_info") and _is_compiled(at, wrapped := getattr(target, "__wrapped__", None)):
        return invoke(at, constant(wrapped), arguments, named)
    if isinstance(target, type):
        if made := _construct(at, target, arguments, named):
            return made
    elif _is_compiled(at, method := at.unit.attribute(type(target), "__call__")):
        return invoke(at, constant(method), [constant(target), *arguments], named)
    raise CannotCompile(_why_not(target))


def _is_compiled(at: Emitter, function: Any) -> bool:
    """The designer's and the kit's functions are. Another library's would fail on a line that nobody here wrote."""
    if not isinstance(function, FunctionType):
        return False
    if not (at.unit.places and is_library_file(function.__code__.co_filename)) or at.unit.places[-1].is_ours:
        return True
    # A game may itself be an installed package.
    callers = [each.callee.value for each in at.unit.stack if isinstance(each.callee, Const)]
    return _package_of(function) in {"workbench", *map(_package_of, callers)}


def _package_of(function: FunctionType) -> str:
    return str(function.__globals__.get("__name__")).partition(".")[0]


def _why_not(target: Any) -> str:
    name = getattr(target, "__name__", type(target).__name__)
    module = str(getattr(target, "__module__", None) or type(getattr(target, "__self__", target)).__module__).strip("_")
    if advice := _ADVICE.get(name if module == "builtins" else module):
        return advice
    if isinstance(target, type) and not is_library(target.__module__):
        return f"it makes a {name}: use tuples, lists and dicts"
    return f"it calls {name if module == 'builtins' else f'{module}.{name}'}, which the compiler does not know"


def _call_native(at: Emitter, target: Any, native: natives.Native, arguments: Sequence[Value], named: Named) -> Value:
    try:
        inspect.signature(native).bind(at, *arguments, **named)
    except TypeError:
        raise CannotCompile(f"the compiler does not know {target.__name__} with these arguments") from None
    return native(at, *arguments, **named)


def _construct(at: Emitter, source: Any, arguments: Sequence[Value], named: Named) -> Value | None:
    if isinstance(source, EnumType) and len(arguments) == 1:
        by_value = at.unit.objects.setdefault(source, {member.value: member for member in source})  # type: ignore[var-annotated]
        return get_item(at, constant(by_value), at.bare(arguments[0]))
    if hasattr(source, "_layout") and not arguments:
        return natives.new_state(at, source, named)
    if hasattr(source, "_field_defaults"):
        given = dict(zip(source._fields, arguments, strict=False)) | named
        given = {name: constant(value) for name, value in source._field_defaults.items()} | given
        if given.keys() == set(source._fields) and len(arguments) <= len(given):
            return grouped(TupleOf, [given[name] for name in source._fields], source)
    if source.__init__ is object.__init__ and source.__new__ is object.__new__ and not (arguments or named):
        return constant(at.unit.objects.setdefault(source, source()))
    return None


def _defaults(at: Emitter, callee: Value, flow: Flow) -> Named:
    positional = list(flow.signature.parameters)[: flow.code.co_argcount]
    if isinstance(callee.kind, Const):
        function = callee.kind.value
        values = list(map(constant, at.unit.attribute(function, "__defaults__") or ()))
        named = {name: constant(value) for name, value in (at.unit.attribute(function, "__kwdefaults__") or {}).items()}
    else:
        values, named = static_items(callee.inner()[1]) or [], {}
    return dict(zip(reversed(positional), reversed(values), strict=False)) | named


def _bound(at: Emitter, callee: Value, flow: Flow, arguments: Sequence[Value], named: Named) -> list[Value]:
    """In the order of the parameters. Numbers lose their values, or each value would need code of its own."""
    name = flow.code.co_name.strip("_")
    try:
        given = flow.signature.bind_partial(*arguments, **named).arguments
    except TypeError as error:
        raise CannotCompile(f"the call does not fit {name}: {error}") from None
    defaults, values = _defaults(at, callee, flow), []
    for key, parameter in flow.signature.parameters.items():
        if parameter.kind is parameter.VAR_POSITIONAL:
            values.append(grouped(TupleOf, [_loosened(at, each) for each in given.get(key, ())]))
        elif parameter.kind is parameter.VAR_KEYWORD:
            raise CannotCompile(f"{name} takes **{key}")
        elif key in given or key in defaults:
            values.append(_loosened(at, given[key] if key in given else defaults[key]))
        else:
            raise CannotCompile(f"the call gives {name} no `{key}`")
    return values


def _loosened(at: Emitter, value: Value) -> Value:
    return at.general(value) if isinstance(value.kind, Const) and type(value.kind.value) in (int, float) else value


def _call_python(at: Emitter, callee: Value, flow: Flow, arguments: Sequence[Value], named: Named) -> Value:
    values = _bound(at, callee, flow, arguments, named)
    instance = at.instance_for(callee.kind, tuple(value.kind for value in values))
    passed, is_recursive = grouped(TupleOf, [callee, *values]), instance in at.unit.stack
    instance.is_recursive |= is_recursive
    if flow.is_generator:
        if is_recursive:
            raise CannotCompile("a generator calls itself")
        frame = at.reserve(instance.frame_words)
        at.store(grouped(TupleOf, [whole(0), passed]), frame)
        return Value(Generator(instance, passed.kind.inner), (frame,))
    at.allocates |= instance.keeps_memory
    out = at.reserve(len(instance.result.parts))
    parts = "".join(f", {llvm} {part}" for llvm, part in zip(passed.kind.parts, passed.parts, strict=True))
    if is_recursive:
        depth = at.word("%context", DEPTH)
        at.stop_if(at.op(f"icmp sgt i64 {depth}, {_DEEPEST}"))
        at.set_word("%context", DEPTH, at.op(f"add i64 {depth}, 1"))
    hint = " alwaysinline" if at.unit.stack and at.unit.stack[-1].merges_calls and not instance.is_recursive else ""
    at.stop_if(at.op(f"call i1 {instance.name}(ptr %context, ptr {out}{parts}){hint}"))
    if is_recursive:
        at.set_word("%context", DEPTH, depth)
    return at.load(instance.result, out)


def _call_kernel(at: Emitter, kernel: Any, arguments: Sequence[Value]) -> Value:
    """numba's own machine code, which is also what Python would call."""
    values = [at.general(at.bare(value)) for value in arguments]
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
    out, parts = at.reserve(2), []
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
