"""Fields, methods and properties."""

from functools import cached_property
from types import FunctionType
from typing import Any

from workbench.compiler import library, methods
from workbench.compiler.emitter import Emitter, whole
from workbench.compiler.kinds import (
    INT,
    RANGE,
    TEXT,
    Choice,
    Const,
    Method,
    RecordAt,
    TupleOf,
    Value,
    constant,
    grouped,
)
from workbench.compiler.refusals import CannotCompile
from workbench.compiler.sequences import check_writable, flavour_of, is_dict, write

_MISSING = object()
_METHODS = {"list": methods.List, "tuple": methods.Sequence, "set": methods.Set}
_OF_WHOLE_NUMBERS = {"bit_count": library.bit_count, "bit_length": library.bit_length}


def _bound(function: Any, receiver: Value) -> Value:
    return grouped(Method, [constant(function), receiver])


def get_attribute(at: Emitter, owner: Value, name: str) -> Value:
    kind = (owner := at.present(owner)).kind
    if isinstance(kind, RecordAt):
        if name in kind.fields:
            offset, layout = kind.fields[name]
            return at.load_laid_out(layout, at.offset(owner.only, offset), is_fixed=not kind.writable)
        return _of_class(at, owner, kind.source, name)
    if isinstance(kind, TupleOf) and kind.named and not hasattr(tuple, name):
        if name in kind.named._fields:
            return owner.inner()[int(kind.named._fields.index(name))]
        return _of_class(at, owner, kind.named, name)
    if isinstance(kind, Choice):
        return _of_options(at, owner, [each.value for each in kind.options], name)
    namespace = methods.Dict if is_dict(kind) else _METHODS.get(flavour_of(kind) or "")
    if namespace and name in dir(namespace) and name not in dir(object):
        return _bound(getattr(namespace, name), at.general(owner) if is_dict(kind) else owner)
    if isinstance(kind, Const) and not isinstance(kind.value, list | dict | set):
        if getter := _getter(at, type(kind.value), name):
            return at.call(getter, owner)
        return constant(_constant_attribute(at, kind.value, name))
    if kind is RANGE and name in ("start", "step"):
        return whole(owner.parts[name == "step"])
    if kind is INT and name in _OF_WHOLE_NUMBERS:
        return _bound(_OF_WHOLE_NUMBERS[name], owner)
    if kind is TEXT:
        raise CannotCompile("text can only be looked up, or compared with == and !=")
    raise CannotCompile(f"the compiler does not know `.{name}` of {kind.noun}")


def _member(at: Emitter, source: type, name: str) -> Any:
    """As the class holds it. It is read again before every batch, and `inspect.getattr_static` is too slow."""
    namespaces = [vars(base) for base in source.__mro__]

    def read() -> Any:
        for names in namespaces:
            if name in names:
                return names[name]
        return _MISSING

    return at.unit.watched(source, ("member", name), read)


def _getter(at: Emitter, source: type, name: str) -> Any:
    member = _member(at, source, name)
    getter = member.fget if isinstance(member, property) else None
    return getter if isinstance(getter, FunctionType) and getter.__module__ != "enum" else None


def _constant_attribute(at: Emitter, owner: Any, name: str) -> Any:
    if (value := at.unit.attribute(owner, name, _MISSING)) is _MISSING:
        raise CannotCompile(f"{getattr(owner, '__name__', type(owner).__name__)} has no `{name}`")
    return value


def _of_class(at: Emitter, owner: Value, source: type, name: str) -> Value:
    member = _member(at, source, name)
    if isinstance(member, FunctionType):
        return _bound(member, owner)
    if isinstance(member, property | cached_property):
        return at.call(member.fget if isinstance(member, property) else member.func, owner)  # type: ignore[arg-type]
    if name in {*getattr(source, "model_fields", ()), *getattr(source, "__private_attributes__", ())}:
        raise CannotCompile(f"`{name}` of {source.__name__} has a type that compiled rules cannot read")
    return constant(_constant_attribute(at, source, name))


def _of_options(at: Emitter, owner: Value, options: list[Any], name: str) -> Value:
    if len(sources := {type(each) for each in options}) == 1:
        source = sources.pop()
        is_shadowed = any(name in getattr(each, "__dict__", ()) for each in options)
        if not is_shadowed and (_getter(at, source, name) or isinstance(_member(at, source, name), FunctionType)):
            return _of_class(at, owner, source, name)
    elif any(_getter(at, source, name) for source in sources):
        return at.for_each_option(owner.only, list(map(constant, options)), lambda each: get_attribute(at, each, name))
    return at.look_up([_constant_attribute(at, each, name) for each in options], owner.only)


def set_attribute(at: Emitter, owner: Value, name: str, value: Value) -> None:
    kind = (owner := at.present(owner)).kind
    if isinstance(kind, Const | Choice):
        raise CannotCompile(f"it changes `.{name}`, which is outside the state: keep all that changes in the state")
    check_writable(kind)
    if isinstance(kind, RecordAt) and name in kind.fields:
        offset, layout = kind.fields[name]
        write(at, layout, at.offset(owner.only, offset), value)
    elif isinstance(kind, RecordAt) and (setter := getattr(_member(at, kind.source, name), "fset", None)):
        at.call(setter, owner, value)
    else:
        raise CannotCompile(f"{kind.noun} has no field `{name}`")
