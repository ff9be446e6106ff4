"""What a value's class says: its members, its special methods, and which of Python's types it is."""

import re
import sys
from abc import ABCMeta
from collections.abc import Callable, Iterator
from enum import Enum, EnumType
from types import FunctionType, WrapperDescriptorType
from typing import Any

import numpy as np
from pydantic import BaseModel

from workbench.compiler.emitter import Emitter
from workbench.compiler.joining import FLAVOURS
from workbench.compiler.kinds import (
    RANGE,
    Choice,
    Closure,
    Const,
    Cursor,
    Generator,
    Kind,
    ListOf,
    Method,
    ObjectAt,
    Opaque,
    RecordAt,
    Scalar,
    SliceOf,
    Struct,
    TupleOf,
    Value,
    View,
    constant,
    grouped,
)
from workbench.compiler.refusals import CannotCompile, DeadEnd, is_generated
from workbench.inspection.libraries import is_library_file

MISSING: Any = object()
PLAIN_METACLASSES = (type, ABCMeta, EnumType, type(BaseModel))

_IMMUTABLE = 1 << 8
_FOREIGN_PACKAGES = {*sys.stdlib_module_names, "pydantic", "numpy"}
_ARITHMETIC = "add|sub|mul|truediv|floordiv|mod|pow|lshift|rshift|and|or|xor|matmul"
_HONOURED = re.compile(
    f"__([ri]?({_ARITHMETIC})|eq|ne|lt|le|gt|ge|hash|neg|pos|abs|invert|bool|contains|call"
    "|repr|str|format|init|new|init_subclass|class_getitem|annotate_func|annotate)__"
)
"""The special methods that a subclass of int, float, str or tuple may have. Python's own code skips some others."""


def class_of(kind: Kind) -> type | None:
    """The class whose methods it has. None for a builtin that has a kind of its own."""
    if isinstance(kind, Const):
        return type(kind.value)
    if isinstance(kind, Choice | RecordAt | ObjectAt | Struct):
        return kind.source
    return kind.named if isinstance(kind, TupleOf) else None


def real_class(source: type) -> type:
    """Python's own, for one of the library."""
    return getattr(source, "stands_for", source) if is_of_library(source) else source


def is_of_library(source: type) -> bool:
    return source.__module__.startswith("workbench.compiler.library")


def python_type(kind: Kind) -> tuple[type, bool]:
    """Its type, and whether that is exact. If not, it is of some subclass."""
    if source := class_of(kind):
        return real_class(source), True
    match kind:
        case Scalar() | Opaque():
            return kind.source, True
        case View():
            return next(each for each in FLAVOURS if FLAVOURS[each] == kind.flavour), not kind.writable
        case TupleOf() | ListOf() | SliceOf():
            return tuple if isinstance(kind, TupleOf) else list if isinstance(kind, ListOf) else slice, True
        case Closure() | Method():
            return (FunctionType, True) if isinstance(kind, Closure) else (Callable, False)  # type: ignore[return-value]
        case Cursor() | Generator():
            return Iterator, False
    return (list, False) if kind.is_pile else (range, True) if kind is RANGE else (object, False)


def is_instance(kind: Kind, wanted: Any) -> bool:
    if not isinstance(wanted, type):
        raise CannotCompile("the class that it asks about must be written out")
    source, is_exact = python_type(kind)
    if type(wanted) in PLAIN_METACLASSES:
        if issubclass(source, wanted):
            return True
        # Of Python's own iterators and functions, only their abstract class is known.
        is_unrelated = type(wanted) is not ABCMeta or source is list
        if is_exact or (is_unrelated and source is not object and not issubclass(wanted, source)):
            return False
    raise CannotCompile(f"the compiler cannot tell whether {kind.noun} is a {wanted.__name__}")


def _owner_of(source: type, name: str, after: type | None = None) -> type | None:
    bases = source.__mro__[source.__mro__.index(after) + 1 if after else 0 :]
    return next((base for base in bases if name in vars(base)), None)


def member(at: Emitter, source: type, name: str, after: type | None = None) -> Any:
    """As the class holds it. It is read again before every batch, and `inspect.getattr_static` is too slow."""
    namespaces = [vars(base) for base in source.__mro__[source.__mro__.index(after) + 1 if after else 0 :]]

    def read() -> Any:
        for names in namespaces:
            if name in names:
                return names[name]
        return MISSING

    if is_of_library(source):
        return _as_python_has_it(at, source, name, read())
    return read() if source.__flags__ & _IMMUTABLE else at.unit.watched(source, ("member", name, after), read)


def _as_python_has_it(at: Emitter, source: type, name: str, found: Any) -> Any:
    """The library's class must not lend the rules a member of its own, nor one that Python's class replaces."""
    theirs = _owner_of(real := real_class(source), name)
    if theirs is None:
        return found if at.unit.places[-1].is_compilers and not name.startswith("__") else MISSING
    if name == "__hash__" or (found is MISSING and name in ("__bool__", "__contains__")):
        return vars(theirs)[name]
    ours = _owner_of(source, name)
    is_modelled = ours not in (None, object) and issubclass(vars(ours).get("stands_for", real), theirs)
    if not (is_modelled or theirs is object or name in ("__getattribute__", "__new__", "__setattr__")):
        raise CannotCompile(f"the compiler does not know `{name}` of a {real.__name__}")
    return found


def _package_of(function: FunctionType) -> str:
    return str(function.__globals__.get("__name__")).partition(".")[0]


def is_compiled(at: Emitter, function: Any) -> bool:
    """The designer's and the kit's functions are. Another library's would fail on a line that nobody here wrote."""
    if not isinstance(function, FunctionType):
        return False
    if not (at.unit.places and is_library_file(function.__code__.co_filename)):
        return True
    if (package := _package_of(function)) in _FOREIGN_PACKAGES:
        return package == "functools" and "_from_" in function.__code__.co_name  # which total_ordering adds
    # A game may itself be an installed package.
    callers = [each.callee.value for each in at.unit.stack if isinstance(each.callee, Const)]
    return at.unit.places[-1].is_ours or package in {"workbench", *map(_package_of, callers)}


def override(at: Emitter, kind: Kind, name: str) -> Value | None:
    """The special method to call. None if the class leaves the job to Python's builtin types."""
    if (source := class_of(kind)) is None or (found := member(at, source, name)) is MISSING:
        return None
    if found is None:
        raise DeadEnd
    if is_compiled(at, found):
        return constant(found)
    if isinstance(found, WrapperDescriptorType | type(list.append)) and found.__name__ == name:
        return None
    if isinstance(found, FunctionType) and found in (BaseModel.__eq__, *vars(EnumType).values()):
        return None
    raise CannotCompile(f"the compiler does not know `{name}` of {kind.noun}")


def is_hand_written(method: Value | None) -> bool:
    """Neither a dataclass's nor the library's, so that it might do anything."""
    if method is None or is_generated(function := method.kind.value):  # type: ignore[attr-defined]
        return False
    return not function.__module__.startswith("workbench.compiler.")


def own_special_methods(at: Emitter, source: type) -> tuple[str, ...]:
    def read() -> tuple[str, ...]:
        found = (each for base in source.__mro__ if not base.__flags__ & _IMMUTABLE for each in vars(base).items())
        return tuple(name for name, value in found if name.startswith("__") and _is_users(value))

    return at.unit.watched(source, "special methods", read)  # type: ignore[no-any-return]


def _is_users(method: Any) -> bool:
    if not isinstance(method, FunctionType):
        return False
    return _package_of(method) not in _FOREIGN_PACKAGES and not method.__globals__["__name__"].startswith("namedtuple_")


def bare(at: Emitter, value: Value) -> Value:
    """An enum's member or a named tuple as the number, text or tuple that it also is. No override is then called."""
    kind, source = value.kind, class_of(value.kind)
    if source is None or source.__flags__ & _IMMUTABLE or not issubclass(source, int | float | str | tuple):
        return value
    if not (issubclass(source, Enum) or hasattr(source, "_field_defaults")):
        raise CannotCompile(f"the compiler does not know {kind.noun}")
    if unknown := [name for name in own_special_methods(at, source) if not _HONOURED.fullmatch(name)]:
        raise CannotCompile(f"{source.__name__} has a `{unknown[0]}` of its own")
    if isinstance(kind, Const):
        return constant(_plain(kind.value))
    if isinstance(kind, Choice):
        return at.look_up(list(map(_plain, kind.values)), value.only)
    return grouped(TupleOf, value.inner())


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(tuple.__iter__(value))
    return next(vars(base)["__getnewargs__"](value)[0] for base in (int, float, str) if isinstance(value, base))


def is_numpys(kind: Kind) -> bool:
    return issubclass(python_type(kind)[0], np.generic | np.ndarray)
