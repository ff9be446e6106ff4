"""A paused flow in a state. Python keeps it pickled, and what belongs to the state or the spec is only pointed to."""

import io
import pickle
import re
from collections.abc import Iterator
from enum import Enum
from functools import lru_cache, reduce
from types import CellType, CodeType, FunctionType, GeneratorType, ModuleType
from typing import Any, NamedTuple

from pydantic import BaseModel

from workbench.base.errors import brief
from workbench.compiler.primitives import native
from workbench.compiler.refusals import Place
from workbench.flows.context import step
from workbench.flows.questions import AskingAll, Question
from workbench.flows.resumable import INNER, Pause, Resumable, new_function, resumable
from workbench.spec.fields import Rows
from workbench.state.chance import Stream
from workbench.state.containers import Part

_PLAIN = {int, str, bool, float, tuple, type(None), range}
_UNCHANGING = BaseModel | Rows | Enum | type | CodeType | ModuleType | Pause


class Paused(NamedTuple):
    data: bytes
    kept: list[Any]
    question: Question
    place: Place
    trail: Any = None
    """In a true game: the place of the last answer and the trail before it, back to the generator's key."""

    def put(self) -> Question:
        """With a list of options that its reader may change."""
        return self.question._replace(options=list(self.question.options))


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, roots: tuple[Any, ...], fixed: dict[int, Any], kept: list[Any]) -> None:
        super().__init__(file)
        self._roots, self._fixed, self._kept = roots, fixed, kept

    def persistent_id(self, value: Any) -> Any:
        if type(value) in _PLAIN:
            return None
        if type(value) is Stream:  # by its name, since a bot's generator has streams of its own
            return None, value.code
        if isinstance(value, Part):
            found = (number for number, root in enumerate(self._roots) if _part_of(root, value._name) is value)
            return next(((number, value._name) for number in found), None)
        is_function = type(value) is FunctionType and not value.__closure__ and not value.__defaults__
        is_globals = type(value) is dict and "__builtins__" in value
        if is_function or is_globals or isinstance(value, _UNCHANGING) or id(value) in self._fixed:
            if not any(each is value for each in self._kept):
                self._kept.append(value)
            return next(number for number, each in enumerate(self._kept) if each is value)
        return None

    def reducer_override(self, value: Any) -> Any:
        if type(value) is FunctionType:
            parts = value.__closure__, value.__defaults__, value.__kwdefaults__
            return _function, (value.__code__, value.__globals__, *parts)
        if type(value) is CellType:
            return _cell, (), _contents_of(value), None, None, _fill
        return NotImplemented


def _function(*parts: Any) -> FunctionType:
    return new_function(*parts)


def _cell() -> CellType:
    return CellType()


def _contents_of(cell: CellType) -> tuple[Any, ...]:
    try:
        return (cell.cell_contents,)
    except ValueError:
        return ()


def _fill(cell: CellType, contents: tuple[Any, ...]) -> None:
    for cell.cell_contents in contents:
        pass


@lru_cache(maxsize=4096)
def _path_of(name: str) -> list[Any]:
    return [field or int(place) for field, place in re.findall(r"\.(\w+)|\[(\d+)]", name)]


def _part_of(root: Any, name: str) -> Any:
    try:
        return reduce(lambda part, key: part[key] if type(key) is int else vars(part)[key], _path_of(name), root)
    except (LookupError, TypeError):
        return None


def pickled(value: Any, roots: tuple[Any, ...], fixed: dict[int, Any], kept: list[Any]) -> bytes:
    _Pickler(file := io.BytesIO(), roots, fixed, kept).dump(value)
    return file.getvalue()


class _Unpickler(pickle.Unpickler):
    """It reads only what `pickled` made in this process."""

    def __init__(self, paused: Paused, roots: tuple[Any, ...]) -> None:
        super().__init__(io.BytesIO(paused.data))
        self._kept, self._roots = paused.kept, roots

    def persistent_load(self, key: Any) -> Any:
        if type(key) is int:
            return self._kept[key]
        return self._roots[1].stream(key[1]) if key[0] is None else _part_of(self._roots[key[0]], key[1])


def unpickled(s: Any, rng: Any) -> Resumable:
    return _Unpickler(s._paused, (s, rng)).load()  # type: ignore[no-any-return]


def chain_of(flow: Any) -> Iterator[Resumable]:
    """The designer's functions, from `flow` down to the one that asks."""
    while isinstance(flow, Resumable):
        if not flow.place.is_ours:
            yield flow
        flow = flow.values.get(INNER)


@native("thaw")
def thaw(frames: Any, first: int, like: Any) -> Any:
    return unpickled(step.s, step.rng)


@native("itself")
def begun(flow: Any) -> Any:
    return resumable(flow)


@native("freeze")
def freeze(frames: Any, flow: Any) -> None:
    s, kept, place = step.s, list[Any](), [*chain_of(flow)][-1].place
    try:
        data = pickled(flow, (s, step.rng), step.rules.script.fixed, kept)
    except (TypeError, pickle.PicklingError) as error:
        what = (
            "a generator that has begun" if "generator" in str(error) else f"something that cannot be copied ({error})"
        )
        raise TypeError(f"{what} is kept across the question at {place}. Put its items in a list") from None
    s._paused = Paused(data, kept, Question(s._asked, step.text, step.options), place)


def misuse(flow: Any, item: Any) -> TypeError:
    place = [*chain_of(flow)][-1].place
    if isinstance(item, GeneratorType | Resumable):
        return TypeError(f"a part of the rules is called with `yield`, where it needs `yield from`, at {place}")
    if isinstance(item, AskingAll):
        return TypeError(f"`kit.ask_all(...)` must be written straight after its `yield`, at {place}")
    return TypeError(f"the flow yields {brief(item)}, and only `yield kit.ask(...)` is a question, at {place}")
