"""What the rules write to outside their state: memos, counters and buffers. These hold no rule."""

import inspect
from collections.abc import Mapping, MutableMapping, MutableSequence, MutableSet
from contextlib import suppress
from functools import partial
from types import FunctionType, MemberDescriptorType
from typing import Any

import numpy as np

from workbench.inspection.bytecode import ANY_ITEM, Reference, Step, access_of

_MUTATORS = {"add", "append", "appendleft", "clear", "discard", "extend", "fill", "insert", "move_to_end", "pop"}
_MUTATORS |= {"popitem", "popleft", "remove", "setdefault", "subtract", "update"}
_MUTATE_THEIR_FIRST = {"copyto", "heappop", "heappush", "heapreplace", "insort"}
_MUTABLE = (MutableMapping, MutableSequence, MutableSet, np.ndarray)
_UNKNOWN = object()
_CALLS_FOLLOWED = 3


def variables_of(function: FunctionType) -> dict[str, Any]:
    """Its closure's values and its parameters' defaults, by name."""
    code, defaults = function.__code__, function.__defaults__ or ()
    found = dict(zip(reversed(code.co_varnames[: code.co_argcount]), reversed(defaults), strict=False))
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # not yet assigned
            found[name] = cell.cell_contents
    return found | (function.__kwdefaults__ or {})


class Scratch:
    """The places that some functions write to. A place is an object, or one key or attribute of it."""

    def __init__(self) -> None:
        self._places: dict[tuple[int, Any], Any] = {}

    def __len__(self) -> int:
        return len(self._places)

    def holds(self, owner: Any, key: Any = ANY_ITEM) -> bool:
        return (id(owner), key) in self._places

    def add_writes(self, function: FunctionType, *arguments: Any, depth: int = 0) -> None:
        """Note what `function` writes to, when it is called with these first arguments."""
        code, access = function.__code__, access_of(function.__code__)
        variables = variables_of(function) | dict(zip(code.co_varnames[: code.co_argcount], arguments, strict=False))

        follow = partial(_follow, function, variables)

        def value_of(reference: Reference | None) -> Any:
            value, rest = follow(reference)
            return _UNKNOWN if rest else value

        for written in access.writes:
            if written.steps:
                owner, rest = follow(written._replace(steps=written.steps[:-1]))
                self._add_inside(owner, (*rest, written.steps[-1])[0])
            elif written.scope == "global":
                self._add(function.__globals__, written.name)
            elif written.name in code.co_freevars:
                self._add((function.__closure__ or ())[code.co_freevars.index(written.name)])
        for called, given in access.calls:
            if called.steps and called.steps[-1].key in _MUTATORS:
                self._add_container(*follow(called._replace(steps=called.steps[:-1])))
            if given and given[0] and (called.steps[-1].key if called.steps else called.name) in _MUTATE_THEIR_FIRST:
                self._add_container(*follow(given[0]))
            if depth < _CALLS_FOLLOWED and any(given):
                values, callee = [value_of(each) for each in given], value_of(called)
                callee = inspect.getattr_static(callee, "py_func", callee) if callable(callee) else None
                if isinstance(callee, FunctionType) and any(isinstance(value, _MUTABLE) for value in values):
                    owner = value_of(called._replace(steps=called.steps[:-1])) if called.steps else None
                    is_method = inspect.getattr_static(type(owner), callee.__name__, None) is callee
                    self.add_writes(callee, *([owner, *values] if is_method else values), depth=depth + 1)

    def _add_container(self, value: Any, rest: tuple[Step, ...]) -> None:
        """`SEEN[key].add(move)` writes to SEEN. `STEPS[move].add(place)` may be a method of the designer's."""
        items = value.values() if isinstance(value, Mapping) else value if isinstance(value, _MUTABLE) else ()
        if not rest or rest[0].is_attribute or isinstance(next(iter(items), []), _MUTABLE):
            self._add_inside(value, rest[0] if rest else Step(False, ANY_ITEM))

    def _add_inside(self, value: Any, step: Step) -> None:
        if value is _UNKNOWN:
            return
        if step.is_attribute:
            self._add(vars(value) if inspect.ismodule(value) else value, step.key)
        elif isinstance(value, _MUTABLE):
            self._add(value, step.key if isinstance(value, Mapping) else ANY_ITEM)

    def _add(self, owner: Any, key: Any = ANY_ITEM) -> None:
        self._places[id(owner), key] = owner  # kept, so that no other object takes its id


def _follow(
    function: FunctionType, variables: dict[str, Any], reference: Reference | None
) -> tuple[Any, tuple[Step, ...]]:
    """The value as far along as can be known without running anything, and the steps that are left."""
    if reference is None:
        return _UNKNOWN, ()
    value = (function.__globals__ if reference.scope == "global" else variables).get(reference.name, _UNKNOWN)
    for index, step in enumerate(reference.steps):
        if value is _UNKNOWN:
            break
        if step.is_attribute:
            inner = inspect.getattr_static(value, step.key, _UNKNOWN)
            if isinstance(inner, MemberDescriptorType):
                inner = getattr(value, step.key, _UNKNOWN)
        else:
            inner = value.get(step.key, _UNKNOWN) if type(value) is dict else _UNKNOWN
        if inner is _UNKNOWN:
            return value, reference.steps[index:]
        value = inner
    return value, ()
