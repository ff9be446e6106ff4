"""Python values as the 64-bit words that machine code reads."""

import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from workbench.compiler.joining import FLAVOURS
from workbench.compiler.kinds import (
    EQUALITY,
    IDENTITY,
    INT,
    RANGE,
    TEXT,
    Choice,
    Const,
    Foreign,
    Kind,
    Layout,
    Maybe,
    OneOf,
    PileAt,
    RecordAt,
    Scalar,
    SliceOf,
    Struct,
    TupleOf,
    View,
)
from workbench.compiler.library import hashing, tables
from workbench.compiler.primitives import float_word, text_code
from workbench.compiler.refusals import CannotCompile
from workbench.spec.fields import Rows

SMALLEST, LARGEST = -(2**63), 2**63 - 1
UNHASHABLE = -1
_WHOLE = Layout(INT)


def whole_word(value: Any) -> int:
    if not SMALLEST <= (whole := operator.index(value)) <= LARGEST:
        raise CannotCompile(f"the number {whole} does not fit in 64 bits")
    return whole


class Packer:
    """It owns the memory that its words point to. `items_of` reads a container."""

    def __init__(self, items_of: Callable[[Any], list[Any]] = list) -> None:
        self._items_of = items_of
        self._buffers: list[Any] = []
        self._identities: dict[int, int] = {}
        self._equals: dict[Any, int] = {}
        self._keys: set[type] = set()
        self._numbered = 0
        self._parts: dict[int, Kind] | None = None

    def words(self, value: Any, kind: Kind) -> list[int]:
        """One for each of the kind's parts."""
        match kind:
            case Scalar(llvm="i64"):
                return [text_code(value) if kind is TEXT else whole_word(value)]
            case Scalar():
                return [float_word(value) if kind.llvm == "double" else int(value)]
            case Choice():
                return [kind.indexes[Const(value)]]
            case Maybe():
                return [0] * len(kind.parts) if value is None else [1, *self.words(value, kind.kind)]
            case OneOf():
                return self._of_case(value, kind)
            case TupleOf():
                return self._of_each(tuple.__iter__(value), kind.items)
            case SliceOf():
                return self._of_each((value.start, value.stop, value.step), kind.items)
            case Struct():
                return self._of_each(self._table_fields(value), kind.items)
            case View() if kind.writable:
                return [value.ctypes.data, len(value)]
            case View():
                items = self._items_of(value)
                return [self._kept(self.in_a_row(items, kind.element)), len(items)]
            case RecordAt():
                words = self.laid_out(value, Layout(kind, kind.words))
                if len(words) < kind.words:  # it is open-ended
                    words = np.concatenate([words, np.empty(kind.words - len(words), np.int64)])  # type: ignore[assignment]
                return [self._kept(words)]
            case Foreign():
                return [self._kept(np.frombuffer(value.tobytes() + bytes(-value.nbytes % 8), np.int64))]
        if kind is not RANGE:
            return []
        for size in (value.stop, value.stop - value.start):
            whole_word(size)
        return list(map(whole_word, (value.start, value.step, len(value))))

    def _of_each(self, values: Iterable[Any], kinds: Iterable[Kind]) -> list[int]:
        return [word for pair in zip(values, kinds, strict=True) for word in self.words(*pair)]

    def _of_case(self, value: Any, kind: OneOf) -> list[int]:
        fitting = [index for index, case in enumerate(kind.cases) if _is_of(value, case)]
        index = next((each for each in fitting if isinstance(kind.cases[each], Choice)), fitting[0])
        words, case = [index] + [0] * (len(kind.parts) - 1), kind.cases[index]
        for place, word in zip(kind.places_of(case), self.words(value, case), strict=True):
            words[place] = word
        return words

    def _table_fields(self, table: Any) -> tuple[Any, ...]:
        keys, is_set = self._items_of(table), isinstance(table, set | frozenset)
        values = [None] * len(keys) if is_set else self._items_of(table.values())
        try:
            return tables.fields_of(list(zip(keys, values, strict=True)), is_ordered=not is_set)
        except ValueError as error:
            raise CannotCompile(str(error)) from None

    def in_a_row(self, values: Iterable[Any], layout: Layout) -> list[int]:
        return [word for value in values for word in self.laid_out(value, layout)]

    def laid_out(self, value: Any, layout: Layout) -> list[int]:
        kind = layout.kind
        if layout.cards:
            return [0 if value is None else 1 + layout.cards.ids.index(value.id)]
        if not layout.inline:
            return self.words(value, kind)
        if isinstance(kind, View):
            return list(value) if kind.element == _WHOLE else self.in_a_row(value, kind.element)
        if isinstance(kind, RecordAt):
            if self._parts is not None and self._parts.setdefault(id(value), kind) is not kind:
                raise CannotCompile(f"one {kind.source.__name__} is in two places of the spec that differ in type")
            words: list[int] = []
            for name, (_, field) in kind.fields.items():
                if kind.writable and field.kind is INT and not field.cards:  # a state has checked that it fits
                    words.append(getattr(value, name))
                else:
                    words += self.laid_out(self._field(value, name), field)
            return words or [0]
        assert isinstance(kind, PileAt)
        words = [len(value), *(value._raw if kind.cards else value)]
        return words if kind.is_open_ended else words + [0] * (layout.inline - len(words))

    def spec_words(self, spec: Any, kind: Any, parts: Sequence[Any], catalog: int) -> list[int]:
        """Two addresses follow its fields: of a table of `parts`, which thus get their numbers, and `catalog`."""
        for number, part in enumerate(parts):
            self._identities.setdefault(id(part), number)
        self._numbered, self._parts = len(parts) - len(self._identities), {} if parts else None
        words, kinds = self.laid_out(spec, Layout(kind, kind.words)), self._parts or {}
        table = [self.words(part, kinds[id(part)])[0] if id(part) in kinds else 0 for part in parts]
        return [self._kept([*words, self._kept(table), catalog])]

    def _field(self, record: Any, name: str) -> Any:
        if name == IDENTITY:
            return self._identities.setdefault(id(record), self._numbered + len(self._identities))
        if name != EQUALITY:
            return getattr(record, name)
        try:
            if type(record) not in self._keys:
                hashing.check_key(type(record))
                self._keys.add(type(record))
            return self._equals.setdefault(record, len(self._equals))
        except (TypeError, CannotCompile):
            return UNHASHABLE

    def buffer_at(self, address: int) -> Any:
        """The words of a record that it has packed, which machine code may since have changed."""
        return next(buffer for buffer in self._buffers if buffer.ctypes.data == address)

    def _kept(self, words: Any) -> int:
        self._buffers.append(np.array(words, np.int64))
        return int(self._buffers[-1].ctypes.data)


def _is_of(value: Any, kind: Kind) -> bool:
    """By its type. Where the rules can also make that type, the constants have a `Choice` of their own."""
    match kind:
        case View():
            return FLAVOURS.get(tuple if type(value) is Rows else type(value)) == kind.flavour
        case TupleOf():
            return type(value) is (kind.named or tuple)
        case Struct():
            return type(value) is vars(kind.source)["stands_for"]
        case SliceOf():
            return type(value) is slice
    return type(value) is (range if kind is RANGE else getattr(kind, "source", None))
