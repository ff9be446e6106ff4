"""Fields, methods and properties."""

from functools import cached_property
from types import FunctionType, GetSetDescriptorType, MemberDescriptorType, ModuleType, WrapperDescriptorType
from typing import Any

from workbench.compiler.emitter import Emitter, by_case, whole
from workbench.compiler.joining import is_named_tuple
from workbench.compiler.kinds import (
    RANGE,
    TEXT,
    CellAt,
    Const,
    Kind,
    Made,
    Method,
    ObjectAt,
    Opaque,
    Parent,
    RecordAt,
    Struct,
    TupleOf,
    Value,
    constant,
    grouped,
)
from workbench.compiler.library import lists
from workbench.compiler.library.intrinsics import replaced
from workbench.compiler.operations import functions
from workbench.compiler.operations.classes import (
    MISSING,
    PLAIN_METACLASSES,
    bare,
    class_of,
    is_compiled,
    is_of_library,
    member,
    override,
    python_type,
)
from workbench.compiler.operations.equality import evaluated, options_of
from workbench.compiler.operations.sequences import flavour_of
from workbench.compiler.operations.writing import OUTSIDE, admitted, check_writable, methods_of, write
from workbench.compiler.refusals import CannotCompile, DeadEnd
from workbench.compiler.sharing import is_immutable
from workbench.spec.fields import Rows

_NOTHING = constant(None)
_MOST_FIELDS = 64
_TUPLE_FIELD = type(vars(Value)["kind"])


def bound(function: Any, *arguments: Value) -> Value:
    return grouped(Method, [constant(function), *arguments])


def name_in(value: Value) -> str:
    if not (isinstance(value.kind, Const) and type(value.kind.value) is str):
        raise CannotCompile("the name of a field must be written out")
    return value.kind.value


@by_case
def get_attribute(at: Emitter, owner: Value, name: str) -> Value:
    kind = (owner := at.opened(owner)).kind
    if name == "__class__":
        return type_of(at, owner)
    if isinstance(kind, Parent):
        return _of_class(at, owner.inner()[0], name, kind.after)
    if isinstance(kind, Struct) and name in kind.names and at.unit.places[-1].is_compilers:
        return owner.inner()[kind.names.index(name)]
    if (source := class_of(kind)) is None or source in (list, tuple, int, bool, float, range):
        return _of_builtin(at, owner, name)
    override_of_lookup = member(at, source, "__getattribute__")
    if not isinstance(override_of_lookup, WrapperDescriptorType):
        raise CannotCompile(f"{kind.noun} has a `__getattribute__` of its own")
    if isinstance(kind, RecordAt) and name in kind.fields:
        offset, layout = kind.fields[name]
        return at.load_laid_out(layout, at.offset(owner.only, offset), is_fixed=not kind.writable)
    if options_of(owner):
        return _of_constants(at, owner, source, name)
    if isinstance(kind, ObjectAt) and name in kind.site.root.fields:
        return _of_object(at, owner, kind, name)
    return _of_class(at, owner, name)


def type_of(at: Emitter, value: Value, /) -> Value:
    def of_case(case: Value) -> Value:
        source, is_exact = python_type(case.kind)
        if not is_exact and not at.unit.places[-1].is_compilers:
            raise CannotCompile(f"it asks for the type of {case.kind.noun}")
        return constant(source)

    return at.cases(value, of_case)


def _of_builtin(at: Emitter, owner: Value, name: str) -> Value:
    source = python_type(kind := owner.kind)[0]
    namespace = {"list": methods_of(kind), "tuple": lists.Sequence}.get(flavour_of(kind) or "")
    if namespace and (at.unit.places[-1].is_ours or not name.startswith("_")) and hasattr(namespace, name):
        return bound(getattr(namespace, name), owner)
    if source is range and name in ("start", "step"):
        return whole(at.convert(owner, RANGE).parts[name == "step"])
    if source in (int, bool, float) and name in (methods := functions.METHODS[at.unit.kinds.general(kind)]):
        return bound(methods[name], owner)
    if kind is TEXT:
        raise CannotCompile("text can only be looked up, or compared with == and !=")
    if isinstance(kind, Opaque):
        raise CannotCompile(f"compiled rules cannot read {kind.noun}")
    raise CannotCompile(f"the compiler does not know `.{name}` of {kind.noun}")


def _of_class(at: Emitter, owner: Value, name: str, after: type | None = None) -> Value:
    kind, source = owner.kind, class_of(owner.kind)
    assert source
    found = member(at, source, name, after)
    if isinstance(found, _TUPLE_FIELD):
        return bare(at, owner).inner()[found.__reduce__()[1][0]] if isinstance(kind, TupleOf) else _unknown(kind, name)
    if name == "_replace" and is_named_tuple(source) and not is_compiled(at, found):
        return bound(replaced, owner)
    if isinstance(found, FunctionType | WrapperDescriptorType) or hasattr(type(found), "cache_info"):
        return bound(found, owner)
    if type(found) is property:
        return at.call(found.fget, owner)  # type: ignore[arg-type]
    if type(found) is cached_property:
        return _cached(at, owner, found)
    if type(found) in (staticmethod, classmethod):
        return constant(found.__func__) if type(found) is staticmethod else bound(found.__func__, constant(source))
    if found is not MISSING and not hasattr(type(found), "__get__"):
        return constant(found)
    if (plain := bare(at, owner)) is not owner and getattr(found, "__objclass__", None) in (tuple, int, float):
        return _of_builtin(at, plain, name)
    if found is not MISSING and not isinstance(found, MemberDescriptorType):
        return _unknown(kind, name)
    if name in {*getattr(source, "model_fields", ()), *getattr(source, "__private_attributes__", ())}:
        raise CannotCompile(f"compiled rules cannot read `{name}` of {source.__name__}")
    raise CannotCompile(f"{kind.noun} has no `{name}`")


def _unknown(kind: Kind, name: str) -> Value:
    raise CannotCompile(f"the compiler does not know `.{name}` of {kind.noun}")


def _cached(at: Emitter, owner: Value, found: Any) -> Value:
    """Working it out again is the same, if neither the owner nor the answer can change."""
    if is_immutable(owner.kind) and is_immutable((answer := at.call(found.func, owner)).kind):
        return answer
    raise CannotCompile(f"`{found.attrname}` is a cached_property, which would keep an old answer: use @property")


def _of_constants(at: Emitter, owner: Value, source: type, name: str) -> Value:
    options, found = options_of(owner) or [], member(at, source, name)
    if isinstance(options[0], type) and source not in PLAIN_METACLASSES:
        raise CannotCompile(f"{options[0].__name__} has a metaclass of its own")
    if type(found) is property and is_compiled(at, found.fget):
        return at.call(found.fget, owner)  # type: ignore[arg-type]
    is_shadowed = any(name in getattr(each, "__dict__", ()) for each in options)
    is_builtins = getattr(found, "__objclass__", None) in (tuple, int, float) and not isinstance(
        found, GetSetDescriptorType
    )
    if not is_shadowed and ((isinstance(found, FunctionType) and (owner.parts or name == "_replace")) or is_builtins):
        return _of_class(at, owner, name)
    for each in options:
        _check_plain_lookup(at, each, name)
    found_in = {id(each): at.unit.attribute(each, name, MISSING) for each in options}
    if any(value is MISSING for value in found_in.values()):
        if len(options) == 1 or all(value is MISSING for value in found_in.values()):
            raise CannotCompile(f"{getattr(options[0], '__name__', source.__name__)} has no `{name}`")
        at.stop_if(at.general(evaluated(at, lambda each: found_in[id(each)] is MISSING, owner)).only)
        stand_in = next(value for value in found_in.values() if value is not MISSING)
        found_in = {key: stand_in if value is MISSING else value for key, value in found_in.items()}
    return evaluated(at, lambda each: tuple(v) if isinstance(v := found_in[id(each)], Rows) else v, owner)


def _check_plain_lookup(at: Emitter, owner: Any, name: str) -> None:
    """It is read once, while compiling. So no code of the designer's may run, which might answer otherwise later."""
    if isinstance(owner, ModuleType):
        return
    found = member(at, owner if isinstance(owner, type) else type(owner), name)
    getter = getattr(found, "fget", None) if not isinstance(owner, type) else None
    is_missing = found is MISSING and name not in getattr(owner, "__dict__", ())
    code = [
        getter,
        getattr(type(found), "__get__", None),
        getattr(type(owner), "__getattr__", None) if is_missing else None,
    ]
    if any(is_compiled(at, each) for each in code):
        _unknown(Const(owner), name)


def _place_of(kind: Made, name: str) -> tuple[int, int]:
    """A field's number, and its offset."""
    fields = kind.site.root.fields
    number = list(fields).index(name)
    return number, 1 + sum(len(each.parts) for each in list(fields.values())[:number])


def size_of(kind: Made) -> int:
    return 1 + sum(len(each.parts) for each in kind.site.root.fields.values())


def load_field(at: Emitter, owner: Value, name: str, otherwise: Any = None) -> Value:
    """Of an object or a cell. If it has not been set, that is a fault, or `otherwise` gives the value."""
    kind = owner.kind
    assert isinstance(kind, Made)
    if name not in kind.site.root.fields:
        raise DeadEnd
    number, offset = _place_of(kind, name)

    def load() -> Value:
        return at.load(kind.field(name), at.offset(owner.only, offset))

    if isinstance(kind, ObjectAt) and is_of_library(kind.source):
        return load()
    is_set = at.op(f"trunc i64 {at.op(f'lshr i64 {at.word(owner.only)}, {number}')} to i1")
    return at.first_of([(is_set, load), *([("true", otherwise)] if otherwise else [])])


def store_field(at: Emitter, owner: Value, name: str, value: Value) -> None:
    kind = owner.kind
    assert isinstance(kind, Made)
    if isinstance(kind, CellAt):  # unlike a list's item, a constant may stay one
        at.unit.escape(value.kind)
        value = at.convert(value, at.unit.kinds.widen(kind.site, name, value.kind))
    else:
        value = admitted(at, owner, value, name)
    number, offset = _place_of(kind, name)
    if number >= _MOST_FIELDS:
        raise CannotCompile(f"{kind.noun} has over {_MOST_FIELDS} fields")
    at.store(value, at.offset(owner.only, offset))
    if not (isinstance(kind, ObjectAt) and is_of_library(kind.source)):
        at.set_word(owner.only, 0, at.op(f"or i64 {at.word(owner.only)}, {1 << number}"))


def _of_object(at: Emitter, owner: Value, kind: ObjectAt, name: str) -> Value:
    found = member(at, kind.source, name) if not is_of_library(kind.source) else MISSING
    if is_of_library(kind.source) and name.startswith("_") and not at.unit.places[-1].is_compilers:
        raise DeadEnd
    is_a_default = name in getattr(kind.source, "__dataclass_fields__", ()) and _sets_every_field(kind.source)
    has_fallback = not (found is MISSING or isinstance(found, MemberDescriptorType) or is_a_default)
    return load_field(at, owner, name, (lambda: _of_class(at, owner, name)) if has_fallback else None)


def _sets_every_field(source: Any) -> bool:
    return all(each.init for each in source.__dataclass_fields__.values()) and source.__dataclass_params__.init


@by_case
def set_attribute(at: Emitter, owner: Value, name: str, value: Value) -> Value:
    if options_of(owner):
        raise CannotCompile(f"it changes `.{name}`, which is outside the state: keep all that changes in the state")
    if not isinstance(owner.kind, ObjectAt):
        check_writable(owner.kind)
    if method := override(at, owner.kind, "__setattr__"):
        at.invoke(method, [owner, constant(name), value])
        return _NOTHING
    return set_field(at, owner, name, value)


@by_case
def set_field(at: Emitter, owner: Value, name: str, value: Value) -> Value:
    """As `object` and `kit.State` do it, with no `__setattr__` of a subclass."""
    kind = owner.kind
    if not (isinstance(kind, ObjectAt) or (isinstance(kind, RecordAt) and kind.writable)):
        raise CannotCompile(OUTSIDE)
    if isinstance(kind, RecordAt) and name in kind.fields:
        offset, layout = kind.fields[name]
        write(at, layout, at.offset(owner.only, offset), value)
    elif isinstance(kind, ObjectAt) and is_of_library(kind.source):
        if not at.unit.places[-1].is_compilers:
            _unknown(kind, name)
        store_field(at, owner, name, value)
    elif type(found := member(at, kind.source, name)) is property:
        at.call(found.fset, owner, value)  # type: ignore[arg-type]
    elif isinstance(kind, ObjectAt) and _can_hold(kind.source, found):
        store_field(at, owner, name, value)
    else:
        raise CannotCompile(f"{kind.noun} has no field `{name}`")
    return _NOTHING


def _can_hold(source: type, found: Any) -> bool:
    return isinstance(found, MemberDescriptorType) or (
        source.__dictoffset__ != 0 and not hasattr(type(found), "__set__")
    )
