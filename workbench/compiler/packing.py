"""Python values as the 64-bit words that machine code reads."""

import hashlib
import operator
import struct
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from functools import cache, lru_cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

from workbench.compiler.joining import bare, members_of
from workbench.compiler.kinds import (
    BOOL,
    FLOAT,
    INT,
    PILE,
    TEXT,
    Choice,
    Const,
    DictOf,
    Foreign,
    Kind,
    Layout,
    Maybe,
    RecordAt,
    TupleOf,
    View,
)
from workbench.compiler.refusals import CannotCompile

SMALLEST, LARGEST = -(2**63), 2**63 - 1
SCALARS: dict[Any, Kind] = {bool: BOOL, int: INT, float: FLOAT, str: TEXT}


@lru_cache(maxsize=65_536)
def text_code(text: str) -> int:
    """The same in every process. Empty text is 0, and so is false."""
    digest = hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, "little", signed=True) if text else 0


def whole_word(value: Any) -> int:
    if not SMALLEST <= (whole := operator.index(value)) <= LARGEST:
        raise CannotCompile(f"the number {whole} does not fit in 64 bits")
    return whole


def float_word(value: Any) -> int:
    return int(struct.unpack("q", struct.pack("d", value))[0])


class Packer:
    """It owns the memory that its words point to. `items_of` reads a container."""

    def __init__(self, items_of: Callable[[Any], list[Any]] = list) -> None:
        self._items_of = items_of
        self._buffers: list[Any] = []

    def words(self, value: Any, kind: Kind) -> list[int]:
        """One for each of the kind's parts."""
        if kind is INT or kind is BOOL:
            return [whole_word(value)]
        if kind is FLOAT:
            return [float_word(value)]
        if kind is TEXT:
            return [text_code(bare(value))]
        match kind:
            case Choice():
                return [index_in(kind, value)]
            case Maybe():
                return [0] * len(kind.parts) if value is None else [1, *self.words(value, kind.kind)]
            case TupleOf():
                return [word for pair in zip(value, kind.items, strict=True) for word in self.words(*pair)]
            case DictOf():
                keys, values = self._items_of(value), self._items_of(value.values())
                return [*self.words(keys, kind.items[0]), *self.words(values, kind.items[1])]
            case View() if kind.writable:
                return [value.ctypes.data, len(value)]
            case View():
                items = self._items_of(value)
                return [self._kept(self.in_a_row(items, kind.element)), len(items)]
            case RecordAt():
                return [self._kept(self.laid_out(value, Layout(kind, kind.words)))]
            case Foreign():
                return [self._kept(np.frombuffer(value.tobytes() + bytes(-value.nbytes % 8), np.int64))]
        return []

    def in_a_row(self, values: Iterable[Any], layout: Layout) -> list[int]:
        return [word for value in values for word in self.laid_out(value, layout)]

    def laid_out(self, value: Any, layout: Layout) -> list[int]:
        kind = layout.kind
        if not layout.inline:
            return self.words(value, kind)
        if isinstance(kind, View):
            return list(value) if kind.element.kind is INT else self.in_a_row(value, kind.element)
        if isinstance(kind, RecordAt):
            fields = kind.fields.items()
            words = [word for name, (_, field) in fields for word in self.laid_out(getattr(value, name), field)]
        else:
            assert kind is PILE
            words = [len(value), *value]
        return words + [0] * (layout.inline - len(words))

    def _kept(self, words: Any) -> int:
        self._buffers.append(np.array(words, np.int64))
        return int(self._buffers[-1].ctypes.data)


def index_in(choice: Choice, value: Any) -> int:
    wanted = Const(value)
    if wanted in choice.options:
        return choice.options.index(wanted)
    return [each.value for each in choice.options].index(value)


def record_of(source: type, layouts: Mapping[str, Layout], writable: bool) -> Layout:
    fields, offset = {}, 0
    for name, layout in layouts.items():
        fields[name] = offset, layout
        offset += layout.words
    return Layout(RecordAt(source, fields, max(offset, 1), writable), max(offset, 1))


@cache
def model_layout(model: Any, left_out: frozenset[str] = frozenset(), within: tuple[type, ...] = ()) -> Layout:
    """Of a spec or a row. It goes by the annotations, so no change of a value changes it."""
    fields = getattr(model, "model_fields", None)
    hints = {name: field.annotation for name, field in fields.items()} if fields else get_type_hints(model)
    layouts = {name: layout_for(hint, (*within, model)) for name, hint in hints.items() if name not in left_out}
    return record_of(model, {name: layout for name, layout in layouts.items() if layout}, writable=False)


def layout_for(hint: Any, within: tuple[type, ...] = ()) -> Layout | None:
    """None for a type that machine code cannot read."""
    origin, inside = get_origin(hint), get_args(hint)
    if origin is None:
        if isinstance(hint, type) and issubclass(hint, Enum):
            return Layout(members_of(hint))
        if hasattr(hint, "model_fields") or hasattr(hint, "_field_defaults"):
            return None if hint in within else model_layout(hint, within=within)
        return Layout(SCALARS[hint]) if hint in SCALARS else None
    if origin is Annotated:
        return layout_for(inside[0], within)
    if origin is Literal:
        types = {type(each) for each in inside}
        return layout_for(types.pop()) if len(types) == 1 else None
    found = [layout_for(each, within) for each in inside if each not in (..., NoneType)]
    if not (layouts := [layout for layout in found if layout]) or None in found:
        return None
    kinds = tuple(layout.kind for layout in layouts)
    if origin in (Union, UnionType) and (len(set(kinds)) == 1 or set(kinds) == {INT, FLOAT}):
        kind = FLOAT if FLOAT in kinds else kinds[0]
        return Layout(Maybe(kind) if NoneType in inside else kind)
    if origin is tuple:
        return Layout(View(layouts[0], "tuple") if ... in inside else TupleOf(kinds))
    if origin in (list, set, frozenset):
        return Layout(View(layouts[0], "list" if origin is list else "set"))
    return Layout(DictOf((View(layouts[0]), View(layouts[1])))) if origin in (dict, Mapping) else None
