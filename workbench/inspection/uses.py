"""A walk over all that a function or an object uses: its code, and the values and code that this names, and so on.

It reads what is running, not files, so it cannot disagree with what a run does.
"""

import dataclasses
import hashlib
import json
import sys
from array import array
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import date, timedelta
from enum import Enum
from functools import cached_property, partial, partialmethod
from importlib.util import find_spec
from numbers import Number
from operator import attrgetter, itemgetter, methodcaller
from pathlib import PurePath
from re import Pattern
from types import BuiltinMethodType, FunctionType, MemberDescriptorType, MethodType, ModuleType, SimpleNamespace
from typing import Any, get_args

import numpy as np
from pydantic import BaseModel

from workbench.inspection.bytecode import Reference, access_of, bytecode_digest
from workbench.inspection.libraries import is_library, is_library_file, is_library_spec
from workbench.inspection.scratch import variables_of
from workbench.spec.fields import Rows
from workbench.spec.subclasses import parts_of

Parts = Iterator[Any]
"""What an object consists of: plain values, and other objects to walk."""
CodeDigest = Callable[[FunctionType], str]

MISSING = object()
_PLAIN = {type(None), bool, int, float, complex, str, bytes, type(...), range}
_NOT_GIVEN = type(dataclasses.MISSING)
_SHOWN_WHOLE = (Number, slice, date, timedelta, array, Pattern, itemgetter, attrgetter, methodcaller, np.dtype)
_WRAPPERS = {
    MethodType: ("__func__", "__self__"),
    staticmethod: ("__func__",),
    classmethod: ("__func__",),
    property: ("fget", "fset"),
    cached_property: ("func",),
    partial: ("func", "args", "keywords"),
    partialmethod: ("func", "args", "keywords"),
    np.vectorize: ("pyfunc",),
}


def compiled_from(value: Any) -> FunctionType | None:
    """The function of a kernel, or of anything else that numba compiles."""
    if not any(kind.__module__.startswith("numba.") for kind in type(value).__mro__):
        return None
    function = getattr(value, "py_func", None) or getattr(value, "__wrapped__", None)
    return function if isinstance(function, FunctionType) else None


def is_special(name: str) -> bool:
    """Python and its libraries keep their own records under such names."""
    return name.startswith("__") and name.endswith("__")


def digest_of(lines: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()


class Walk:
    """One walk, which gives one digest. Libraries count by name, but for `package`, in which the walk starts."""

    def __init__(self, package: str, code_digest: CodeDigest | None = None) -> None:
        self.is_complete = True
        """False once it has met something in which the digest may miss a change."""
        self._package = package.partition(".")[0]
        self._code_digest = code_digest or (lambda function: bytecode_digest(function.__code__))
        self._numbers: dict[int, int] = {}
        self._queue: list[Any] = []

    def digest(self, root: Any) -> str:
        return digest_of(self.lines(root))

    def lines(self, root: Any) -> Iterable[str]:
        """One for each object, in the order in which they are met."""
        yield self._token(root)
        for value in self._queue:  # it grows as it is read
            line = ""
            try:
                for part in self.parts(value):
                    line += f"{self._token(part)} "
            except Exception:  # an object may do anything when it is looked at
                self.is_complete = False
            yield line

    def is_own(self, value: Any) -> bool:
        """Whether to look inside a function, a class or a module."""
        if isinstance(value, FunctionType):
            module, filename = str(value.__globals__.get("__name__")), value.__code__.co_filename
            if filename.startswith("<"):  # generated, or unpickled
                filename = str(value.__globals__.get("__file__", filename))
            return module.partition(".")[0] == self._package or not is_library_file(filename)
        module = value.__name__ if isinstance(value, ModuleType) else str(value.__module__)
        is_home = module.partition(".")[0] == self._package
        return is_home or not is_library(value if isinstance(value, ModuleType) else module)

    def look_up(self, names: dict[str, Any], name: str) -> Any:
        """A global, or a module's attribute."""
        return names.get(name, MISSING)

    def named(self, owner: Any, members: Mapping[str, Any]) -> Iterable[tuple[str, Any]]:
        """Those of an object's members that count."""
        return sorted(members.items())

    def _token(self, value: Any) -> str:
        """A plain value's text. Any other object gets a number, so that loops and deep nests do no harm."""
        kind = type(value)
        if kind in _PLAIN:
            return hex(value) if kind is int else ascii(value)
        if kind in (tuple, Rows):
            return f"({','.join(map(self._token, value))})"
        if value is MISSING:
            return "?"
        if issubclass(kind, np.dtype):  # whether two equal ones are one object depends on how they were made
            return f"dtype({value!r})"
        if id(value) not in self._numbers:
            self._numbers[id(value)] = len(self._queue)
            self._queue.append(value)
        return f"#{self._numbers[id(value)]}"

    def parts(self, value: Any) -> Parts:
        if type(value) in (dict, list):  # first, since a data file gives thousands
            yield type(value).__name__
            yield from self.content(value)
        elif function := compiled_from(value):
            yield function
        elif isinstance(value, FunctionType | type | ModuleType) and not self.is_own(value):
            yield from self.library_parts(value)
        elif isinstance(value, FunctionType):
            yield from self.function_parts(value)
        elif isinstance(value, type):
            yield from self._class_parts(value)
        elif isinstance(value, ModuleType):
            names = vars(value)
            yield from self.named(names, {name: self.look_up(names, name) for name in names if not is_special(name)})
        elif type(value) in _WRAPPERS:
            self.is_complete &= type(value) is not cached_property
            yield type(value).__name__
            yield from (getattr(value, name) for name in _WRAPPERS[type(value)])
        else:
            yield type(value)
            yield from self.instance_parts(value)

    def library_parts(self, value: Any) -> Parts:
        """Only the package's name and the object's, since a library moves things between its modules."""
        if isinstance(value, ModuleType):
            yield value.__name__
            return
        # A decorator's function claims to be of the module that it is used in.
        module = value.__globals__.get("__name__") if isinstance(value, FunctionType) else value.__module__
        yield str(module).partition(".")[0].lstrip("_"), value.__qualname__
        if isinstance(value, FunctionType):
            inner = [*variables_of(value).values(), *vars(value).get("registry", {}).values()]
            wrapped = [each for each in inner if isinstance(each, FunctionType) and self.is_own(each)]
            self.is_complete &= not wrapped  # the decorator may be a cache
            yield from wrapped

    def function_parts(self, function: FunctionType) -> Parts:
        yield self._code_digest(function)
        variables, reads = self.variables(function), access_of(function.__code__).reads
        enclosed = {read.name for read in reads if read.scope == "variable"}
        modules = {name for name in enclosed if isinstance(variables.get(name), ModuleType)}
        yield from sorted((name, value) for name, value in variables.items() if name not in modules)
        for read in sorted(reads):
            if read.scope == "import":
                yield from self._imported(function, read)
            elif read.scope == "variable" and read.name in modules:
                yield self._through_modules(variables[read.name], read)
            elif read.scope == "global" and not is_special(read.name):
                value = self.look_up(function.__globals__, read.name)
                if value is not MISSING:
                    yield self._through_modules(value, read)
                elif read.name in ("globals", "eval"):
                    yield from self._likely_globals(function.__globals__)
        yield from self.named(function, {key: value for key, value in vars(function).items() if not is_special(key)})

    def variables(self, function: FunctionType) -> dict[str, Any]:
        return variables_of(function)

    def _through_modules(self, value: Any, read: Reference) -> tuple[str, Any]:
        """Of a module, only the attribute that is read counts."""
        path = read.name
        for step in read.steps:
            if not isinstance(value, ModuleType) or is_special(step.key):
                break
            module, path = value, f"{path}.{step.key}"
            if not self.opens(module):
                break
            value = self.look_up(vars(module), step.key)
            if value is MISSING and "__getattr__" in vars(module):
                value = getattr(module, step.key, MISSING)
        return path, value

    def opens(self, module: ModuleType) -> bool:
        return self.is_own(module)

    def _imported(self, function: FunctionType, read: Reference) -> Parts:
        """The designer's module is imported now, so that it counts the same before the function's first call."""
        name, wanted = read.name.lstrip("."), [step.key for step in read.steps]
        level, package = len(read.name) - len(name), name.partition(".")[0]
        if not level and package != self._package:
            spec = None if package in sys.modules else find_spec(package)
            if is_library_spec(spec) if spec else is_library(package):
                return
        with suppress(Exception):
            load = partial(function.__builtins__["__import__"], name, function.__globals__, None)  # type: ignore[attr-defined, unused-ignore]
            yield self._through_modules(load(wanted or ["__name__"], level), read)
            if not wanted:
                yield load((), level)

    def _likely_globals(self, names: dict[str, Any]) -> Parts:
        """For a function that picks a global by its name. A notebook's other variables are mostly results."""
        for name, value in self.named(names, names):
            is_function = isinstance(value, FunctionType) and value.__globals__ is names
            if not name.startswith("_") and (name.isupper() or is_function):
                yield name, value

    def _class_parts(self, kind: type) -> Parts:
        yield kind.__name__, kind.__bases__
        members = {name: value for name, value in vars(kind).items() if self._is_written(name, value)}
        if issubclass(kind, Enum):
            yield tuple((name, member.value) for name, member in kind.__members__.items())
            added = {*kind.__members__, *(name for name in members if name[0] == name[-1] == "_" != name[1:2])}
            members = {name: value for name, value in members.items() if name not in added}
        if dataclasses.is_dataclass(kind):
            yield attrgetter("eq", "order")(kind.__dataclass_params__)  # type: ignore[attr-defined]
            for field in dataclasses.fields(kind):
                given = [each for each in (field.default, field.default_factory) if type(each) is not _NOT_GIVEN]
                yield field.name, field.compare, *given
        if issubclass(kind, BaseModel):  # the fields' defaults are a spec's numbers, which its own hash covers
            yield tuple(_classes_in([field.annotation for field in kind.model_fields.values()], self))
            for part in parts_of(kind):  # but not the subclasses among them, or the fields that those add
                if extras := part.extras(part.value):
                    yield part.path, type(part.value), json.dumps(extras, sort_keys=True)
            for name, private in kind.__private_attributes__.items():
                yield name, private.default, private.default_factory
        yield from self.named(kind, members)

    def _is_written(self, name: str, value: Any) -> bool:
        """Whether the designer put this member in the class. What Python adds differs between its versions."""
        if name in ("_abc_impl", "model_config", "__annotate__", "__annotate_func__"):
            return False
        if not is_special(name):
            return not isinstance(value, MemberDescriptorType) and type(value).__name__ != "_tuplegetter"
        function = getattr(value, "__func__", value)
        if not isinstance(function, FunctionType) or not self.is_own(function):
            return False
        is_namedtuples = str(function.__globals__.get("__name__")).startswith("namedtuple_")
        return not is_namedtuples and not function.__code__.co_qualname.startswith("__create_fn__")

    def instance_parts(self, value: Any) -> Parts:
        if isinstance(value, Enum):
            yield value.name, value.value
            return
        if isinstance(value, BaseModel):
            yield from self.named(value, dict(value))
            return
        yield from (content := list(self.content(value)))
        attributes = attributes_of(value)
        if self.is_own(type(value)) or dataclasses.is_dataclass(value) or isinstance(value, SimpleNamespace):
            yield from self.named(value, attributes)
        elif not content:
            self.is_complete = False
            # Such as a distribution's parameters. To go further could lead through a whole library.
            public = {name: each for name, each in attributes.items() if not name.startswith("_")}
            yield from self.named(value, {name: each for name, each in public.items() if _is_data(each)})

    def content(self, value: Any) -> Parts:
        """What a value of a type from Python, numpy or pandas holds."""
        pandas = sys.modules.get("pandas")
        if isinstance(value, dict) or (isinstance(value, Mapping) and not self.is_own(type(value))):
            yield value.default_factory if isinstance(value, defaultdict) else None
            yield from self.items(value)
        elif isinstance(value, list | tuple | deque | bytearray):
            yield len(value)
            yield from [ascii(list(value))] if set(map(type, value)) <= _PLAIN else list(value)
        elif isinstance(value, np.ndarray | np.generic):
            yield from _array_parts(np.asarray(value))
        elif isinstance(value, set | frozenset):
            yield tuple(sorted(value, key=_order))
        elif isinstance(value, (*_SHOWN_WHOLE, str)) and type(value).__repr__ is not object.__repr__:
            yield repr(value)
        elif isinstance(value, PurePath):
            yield value.name  # its folder differs between machines
        elif pandas and isinstance(value, pandas.DataFrame | pandas.Series | pandas.Index):
            table = pandas.DataFrame(value)
            yield list(table.columns), list(table.index), *(column.to_numpy() for _, column in table.items())
        elif callable(value) and "__wrapped__" in getattr(value, "__dict__", ()):
            self.is_complete &= type(value).__module__.startswith("numpy")  # any other wrapper may be a cache
            yield value.__wrapped__
        elif isinstance(value, BuiltinMethodType | np.ufunc) or hasattr(value, "__objclass__"):
            owner = getattr(value, "__self__", None)
            yield value.__name__, owner.__name__ if isinstance(owner, ModuleType) else owner

    def items(self, mapping: Mapping[Any, Any]) -> Iterable[tuple[Any, Any]]:
        return list(mapping.items())


def attributes_of(value: Any) -> dict[str, Any]:
    """Those of an instance, in its slots too, less the ones that it fills in when they are first read."""
    found = dict(getattr(value, "__dict__", {}))
    for kind in type(value).__mro__:
        for name, member in vars(kind).items() if kind.__module__ != "builtins" else ():
            if isinstance(member, cached_property):
                found.pop(name, None)
            elif isinstance(member, MemberDescriptorType) and hasattr(value, name):
                found[name] = getattr(value, name)
    return {name: each for name, each in found.items() if not is_special(name)}


def _array_parts(values: Any) -> Parts:
    yield values.dtype, values.shape
    if values.dtype.names:  # the gaps between fields may hold anything
        for name in values.dtype.names:
            yield from _array_parts(values[name])
    else:
        yield values.tolist() if values.dtype.hasobject else hashlib.sha256(values.tobytes()).hexdigest()


def _classes_in(annotations: Iterable[Any], walk: Walk) -> Iterator[type]:
    for annotation in annotations:
        if isinstance(annotation, type) and walk.is_own(annotation):
            yield annotation
        yield from _classes_in(get_args(annotation), walk)


def _is_data(value: Any, depth: int = 3) -> bool:
    if type(value) in (list, tuple, dict) and depth:
        return all(_is_data(each, depth - 1) for each in (value.values() if isinstance(value, dict) else value))
    return type(value) in _PLAIN or isinstance(value, np.ndarray | np.generic | FunctionType)


def _order(value: Any, depth: int = 4) -> str:
    """An order for a set's members that does not depend on their hashes or addresses."""
    if type(value) in _PLAIN or isinstance(value, Number | Enum):
        return ascii(value)
    if isinstance(value, FunctionType | type) or not depth:
        return str(getattr(value, "__qualname__", ""))
    if isinstance(value, frozenset):
        return str(sorted(_order(each, depth - 1) for each in value))
    inside = value if isinstance(value, tuple | list) else sorted(attributes_of(value).items())
    return type(value).__name__ + str([_order(each, depth - 1) for each in inside])
