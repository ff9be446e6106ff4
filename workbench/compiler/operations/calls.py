"""Calls: of the designer's functions and methods, of builtins, and of classes."""

import inspect
import operator
from collections.abc import Callable, Sequence
from functools import cache, partial
from types import BuiltinFunctionType, FunctionType, MethodDescriptorType, MethodType, WrapperDescriptorType
from typing import Any

from workbench.compiler.emitter import Case, Emitter, Named, whole
from workbench.compiler.flow import Flow, flow_of
from workbench.compiler.kinds import (
    Choice,
    Closure,
    Const,
    Generator,
    Kind,
    Method,
    Spread,
    TupleOf,
    Value,
    cases_of,
    constant,
    grouped,
)
from workbench.compiler.library import builtins
from workbench.compiler.operations import memos, natives
from workbench.compiler.operations.attributes import name_in
from workbench.compiler.operations.classes import bare, class_of, is_compiled, override
from workbench.compiler.operations.equality import hash_of, options_of
from workbench.compiler.operations.iteration import iterator, run, spread, to_tuple, unpacked
from workbench.compiler.operations.kernels import call_kernel
from workbench.compiler.operations.numbers import as_whole
from workbench.compiler.operations.objects import construct
from workbench.compiler.operations.sequences import length, static_items
from workbench.compiler.refusals import CannotCompile, Place
from workbench.inspection.libraries import is_library
from workbench.inspection.uses import compiled_from

_CACHED = type(cache(len))
_LISTED = (type, BuiltinFunctionType, FunctionType, MethodDescriptorType, WrapperDescriptorType)
_ADVICE = {
    "print": "it prints",
    "str": "it makes new text",
    "random": "it uses the `random` module: draw from `rng`, or runs cannot be repeated",
}


def invoke(at: Emitter, callee: Value, arguments: Sequence[Value], named: Named) -> Value:
    return at.cases(at.present(callee), lambda case: _invoke(at, case, arguments, named))


def invoke_spread(at: Emitter, callee: Value, given: Value, keywords: Value | None = None) -> Value:
    """`callee(*given, **keywords)`, where the keywords were written out."""
    if (pairs := static_items(keywords) if keywords else []) is None:
        raise CannotCompile("it spreads a dict with **")
    named = {name_in(name): value for name, value in map(Value.inner, pairs)}

    def with_case(case: Value) -> Value:
        if (items := spread(at, bare(at, case))) is None:
            items = [grouped(Spread, [to_tuple(at, case)])]
        return invoke(at, callee, items, named)

    return at.cases(at.present(given), with_case)


def _invoke(at: Emitter, callee: Value, arguments: Sequence[Value], named: Named) -> Value:
    kind = callee.kind
    if isinstance(kind, Method):
        function, *given = callee.inner()
        return invoke(at, function, [*given, *arguments], named)
    if isinstance(kind, Closure):
        return _call_python(at, callee, flow_of(kind.code), arguments, named)
    is_plain = any(isinstance(each, type) or compiled_from(each) for each in options_of(callee) or ())
    if not is_plain and (method := override(at, kind, "__call__")):
        return invoke(at, method, [callee, *arguments], named)
    if isinstance(kind, Choice):
        options = list(map(Value, kind.options))
        return at.for_each_option(callee.only, options, lambda option: _invoke(at, option, arguments, named))
    if not isinstance(kind, Const):
        raise CannotCompile(f"it calls {kind.noun}")
    return _call_constant(at, kind.value, arguments, named)


def _call_constant(at: Emitter, target: Any, arguments: Sequence[Value], named: Named) -> Value:
    if isinstance(target, _LISTED):
        key = vars(target).get("__native__", target) if isinstance(target, FunctionType) else target
        if key in natives.NATIVES:
            return _call_native(at, target, natives.NATIVES[key], arguments, named)
        target = natives.REPLACED.get(target, target)
    if is_compiled(at, target):
        return _call_python(at, constant(target), _flow_of(at, target), arguments, named)
    if type(target) is MethodType and (is_compiled(at, target.__func__) or type(target.__func__) is _CACHED):
        return invoke(at, constant(target.__func__), [constant(target.__self__), *arguments], named)
    if type(target) is partial:
        keywords = zip(at.unit.items_of(target.keywords), at.unit.items_of(target.keywords.values()), strict=True)
        given = {name: constant(value) for name, value in keywords}
        return invoke(at, constant(target.func), [*map(constant, target.args), *arguments], given | named)
    if type(target) in (operator.itemgetter, operator.attrgetter):
        return invoke(at, at.call(type(target), *map(constant, target.__reduce__()[1])), arguments, named)
    if type(target) is _CACHED and is_compiled(at, target.__wrapped__):
        return _call_cached(at, target, arguments, named)
    if compiled_from(target) and not named:
        return call_kernel(at, target, arguments)
    if isinstance(target, type) and (made := construct(at, target, arguments, named)):
        return made
    raise CannotCompile(_why_not(target))


def _flow_of(at: Emitter, function: Any) -> Flow:
    is_fixed = Place(function.__code__, 0).is_compilers
    return flow_of(function.__code__ if is_fixed else at.unit.attribute(function, "__code__"))


def _why_not(target: Any) -> str:
    name = getattr(target, "__name__", type(target).__name__)
    module = str(getattr(target, "__module__", None) or type(getattr(target, "__self__", target)).__module__).strip("_")
    if advice := _ADVICE.get(name if module == "builtins" else module):
        return advice
    if isinstance(target, type) and not is_library(target.__module__):
        return f"it makes a {name}: use a dataclass or a NamedTuple"
    if isinstance(getattr(target, "__self__", None), str):
        return "text can only be looked up, or compared with == and !="
    return f"it calls {name if module == 'builtins' else f'{module}.{name}'}, which the compiler does not know"


_signature = cache(inspect.signature)


def _call_native(at: Emitter, target: Any, native: natives.Native, arguments: Sequence[Value], named: Named) -> Value:
    try:
        _signature(native).bind(at, *arguments, **named)
        if arguments and isinstance(arguments[-1].kind, Spread):
            raise TypeError
    except TypeError:
        raise CannotCompile(f"the compiler does not know {target.__name__} with these arguments") from None
    return native(at, *arguments, **named)


def _defaults(at: Emitter, callee: Value, flow: Flow) -> Named:
    positional = list(flow.signature.parameters)[: flow.code.co_argcount]
    if isinstance(callee.kind, Const):
        read = getattr if Place(flow.code, 0).is_compilers else at.unit.attribute
        values = list(map(constant, read(callee.kind.value, "__defaults__") or ()))
        named = {name: constant(value) for name, value in (read(callee.kind.value, "__kwdefaults__") or {}).items()}
    else:
        values, pairs = (static_items(part) for part in callee.inner()[1:])  # type: ignore[assignment]
        if values is None or pairs is None:
            raise CannotCompile("the compiler does not know the defaults of an inner function")
        named = {name_in(name): value for name, value in map(Value.inner, pairs)}
    return dict(zip(reversed(positional), reversed(values), strict=False)) | named


@cache
def _converters(function: Any) -> dict[str, Callable[..., Any]]:
    """The library's way to act on an argument at once."""
    hints = inspect.get_annotations(function)
    return {name: hint.__metadata__[0] for name, hint in hints.items() if hasattr(hint, "__metadata__")}


def _bound(at: Emitter, callee: Value, flow: Flow, arguments: Sequence[Value], named: Named) -> list[Value]:
    """In the order of the parameters. Numbers lose their values, or each value would need code of its own."""
    name, is_compilers = flow.code.co_name.strip("_"), Place(flow.code, 0).is_compilers
    converters = _converters(callee.kind.value) if is_compilers and isinstance(callee.kind, Const) else {}
    arguments, rest = _without_spread(at, flow, arguments, named)
    try:
        given = flow.signature.bind_partial(*arguments, **named).arguments
    except TypeError as error:
        raise CannotCompile(f"the call does not fit {name}: {error}") from None
    defaults, values = _defaults(at, callee, flow), {}

    def prepared(key: str, value: Value) -> Value:
        value = at.call(converters[key], value) if key in converters else value
        return at.general(value) if class_of(value.kind) in (int, float) else value

    for key, parameter in flow.signature.parameters.items():
        if parameter.kind is parameter.VAR_POSITIONAL and rest:
            values[key] = at.call(builtins.converted, constant(converters[key]), rest) if key in converters else rest
        elif parameter.kind is parameter.VAR_POSITIONAL:
            values[key] = grouped(TupleOf, [prepared(key, each) for each in given.get(key, ())])
        elif parameter.kind is parameter.VAR_KEYWORD:
            pairs = [grouped(TupleOf, [constant(each), value]) for each, value in given.get(key, {}).items()]
            values[key] = grouped(TupleOf, pairs) if is_compilers else at.call(dict, grouped(TupleOf, pairs))
        elif key in given or key in defaults:
            values[key] = prepared(key, given[key] if key in given else defaults[key])
        else:
            raise CannotCompile(f"the call gives {name} no `{key}`")
    return [values[key.replace(".", "implicit")] for key in flow.code.co_varnames[: len(values)]]


def _without_spread(
    at: Emitter, flow: Flow, arguments: Sequence[Value], named: Named
) -> tuple[list[Value], Value | None]:
    """The arguments whose number is known, and a tuple of the others."""
    if not (arguments and isinstance(arguments[-1].kind, Spread)):
        return list(arguments), None
    *known, (rest,) = *arguments[:-1], arguments[-1].inner()
    wanted = [name for name in flow.code.co_varnames[len(known) : flow.code.co_argcount] if name not in named]
    if not flow.code.co_flags & inspect.CO_VARARGS:
        return known + unpacked(at, rest, constant(len(wanted))).inner(), None
    if wanted:
        *firsts, others = unpacked(at, rest, constant(len(wanted)), constant(0)).inner()
        return known + firsts, to_tuple(at, others)
    extra = grouped(TupleOf, known[flow.code.co_argcount :])
    return known[: flow.code.co_argcount], at.call(operator.add, extra, rest)


def _as_outer_call(at: Emitter, flow: Flow, values: list[Value]) -> list[Value]:
    """Each depth of a recursion would otherwise have lists and tuples of new kinds, and so new code without end."""
    outer = next((each for each in reversed(at.unit.stack) if each.flow is flow), None)
    if outer is None or Place(flow.code, 0).is_compilers:
        return values

    def widened(value: Value, earlier: Kind) -> Value:
        if isinstance(value.kind, Const) and type(value.kind.value) is not tuple:
            return value
        ours, theirs = (
            {case.family for case in cases_of(at.unit.kinds.general(each))} for each in (value.kind, earlier)
        )
        return at.convert(value, at.unit.kinds.join(earlier, value.kind)) if ours & theirs else value

    return list(map(widened, values, outer.arguments))


def _call_python(at: Emitter, callee: Value, flow: Flow, arguments: Sequence[Value], named: Named) -> Value:
    call = partial(_call_with, at, callee, flow, named)
    if not (arguments and isinstance(arguments[-1].kind, Spread)):
        return call(arguments)
    # A spread list may be too short to reach the parameters that have defaults.
    *known, (rest,) = *arguments[:-1], arguments[-1].inner()
    open_names, defaults = flow.code.co_varnames[len(known) : flow.code.co_argcount], _defaults(at, callee, flow)
    count = as_whole(at, length(at, rest))

    def with_only(items: int) -> Case:
        is_so = at.op(f"icmp eq i64 {count}, {items}")
        return is_so, lambda: call([*known, *unpacked(at, rest, constant(items)).inner()])

    shorter = [with_only(items) for items, name in enumerate(open_names) if name in defaults and name not in named]
    return at.first_of([*shorter, ("true", lambda: call(arguments))])


def _call_with(at: Emitter, callee: Value, flow: Flow, named: Named, arguments: Sequence[Value]) -> Value:
    values = _bound(at, callee, flow, arguments, named)
    if flow.iterates_at_once:
        values[0] = iterator(at, values[0])
    values = _as_outer_call(at, flow, values)
    instance = at.instance_for(callee.kind, tuple(value.kind for value in values))
    passed = grouped(TupleOf, [callee, *values])
    if not flow.is_generator:
        return _call_instance(at, instance, passed)
    site = at.new_site(instance)
    if instance in at.unit.stack:  # its frame cannot hold itself
        instance.is_recursive = site.escapes = True
    frame = at.memory_for(site, instance.frame_words)
    at.store(grouped(TupleOf, [whole(0), passed]), frame)
    return Value(Generator(site, passed.kind.inner), (frame,))


def _call_instance(at: Emitter, instance: Any, passed: Value) -> Value:
    out = at.scratch(len(instance.result.parts))
    parts = "".join(f", {llvm} {part}" for llvm, part in zip(passed.kind.parts, passed.parts, strict=True))
    run(at, instance, f"ptr {out}{parts}", " alwaysinline" if at.unit.stack and at.unit.stack[-1].merges_calls else "")
    return at.load(instance.result, out)


def _call_cached(at: Emitter, target: Any, arguments: Sequence[Value], named: Named) -> Value:
    function, given = target.__wrapped__, [*arguments, *named.values()]
    if all(isinstance(value.kind, Const) for value in given):
        return memos.worked_out(at, target, arguments, named)
    memos.check_cached(function, given)
    flow = _flow_of(at, function)
    for value in given:
        hash_of(at, value)
    values = _as_outer_call(at, flow, _bound(at, constant(function), flow, arguments, named))
    instance, passed = at.instance_for(Const(function), tuple(each.kind for each in values)), grouped(TupleOf, values)
    if flow.is_generator:
        raise CannotCompile(f"{function.__name__} is cached, and gives a generator")
    return memos.remembered(at, instance, passed, partial(_call_instance, at, instance, passed))
