"""A flow's questions: the atoms of an option, and what one step is given."""

from collections.abc import Callable
from enum import Enum
from functools import partial
from typing import Any

from workbench.compiler.assembly import ANSWER, LISTENER, NESTING
from workbench.compiler.emitter import Emitter, whole
from workbench.compiler.kinds import (
    IDENTITY,
    INT,
    ITEM,
    NEVER,
    NONE,
    CellAt,
    Layout,
    ListOf,
    Maybe,
    RecordAt,
    Value,
    View,
    constant,
)
from workbench.compiler.operations import frames
from workbench.compiler.operations.attributes import get_attribute, load_field
from workbench.compiler.operations.cards import enter, stepping
from workbench.compiler.operations.classes import bare, python_type
from workbench.compiler.operations.equality import evaluated
from workbench.compiler.operations.numbers import as_whole
from workbench.compiler.operations.sequences import as_sequence, item_at, length, static_items
from workbench.compiler.primitives import Atom, atom_of
from workbench.compiler.refusals import DeadEnd

_NOTHING = Value(NONE)


def _folded(at: Emitter, step: Value, total: Value, option: Value) -> Value:
    return at.cases(option, partial(_fold_case, at, step, total))


def _fold_case(at: Emitter, step: Value, total: Value, option: Value) -> Value:
    def atom(tag: int, word: str | int) -> Value:
        return at.invoke(step, [total, whole(tag), whole(word)])

    source = python_type(option.kind)[0]
    if issubclass(source, Enum):
        return atom(Atom.MEMBER, as_whole(at, evaluated(at, lambda each: atom_of(each)[1], option)))
    if issubclass(source, tuple):
        total = atom(Atom.TUPLE, count := as_whole(at, length(at, option)))
        if (items := static_items(option := bare(at, option))) is None:
            at.set_word(held := at.scratch(1), 0, total.only)
            parts = as_sequence(at, option)

            def fold(place: str) -> None:
                at.set_word(held, 0, _folded(at, step, whole(at.word(held)), item_at(at, parts, place)).only)

            at.repeat(count, fold)
            return whole(at.word(held))
        for item in items:
            total = _folded(at, step, total, item)
        return total
    tag = Atom.of(source)
    if tag in (Atom.NONE, Atom.OTHER):
        return atom(tag, 0)
    if tag in (Atom.BOOL, Atom.WHOLE):
        return atom(tag, as_whole(at, option))
    return atom(tag, at.general(option if tag == Atom.TEXT else get_attribute(at, option, "id")).only)


def hold(at: Emitter, name: str, read: Callable[[], Value]) -> Value:
    """Copy a variable into the state's `_held`, as `flows.context.hold` does."""
    s: Any = stepping(at)
    offset, held = s.kind.fields["_held"]
    if name in held.kind.fields:
        word = at.cases(read(), partial(_held_word, at))
        at.set_word(s.only, offset + held.kind.fields[name][0], word.only)
    return _NOTHING


def _held_word(at: Emitter, value: Value) -> Value:
    kind, source = value.kind, python_type(value.kind)[0]
    if isinstance(kind, CellAt) and kind.field() != NEVER:
        return at.cases(load_field(at, value, ITEM, lambda: _NOTHING), partial(_held_word, at))
    if issubclass(source, Enum):
        return whole(as_whole(at, evaluated(at, lambda each: 1 + list(source.__members__).index(each.name), value)))
    if isinstance(kind, RecordAt) and IDENTITY in kind.fields:
        rows = stepping(at).kind.source._sizes.row_count  # type: ignore[attr-defined]
        number = at.op(f"add i64 {at.word(value.only, kind.fields[IDENTITY][0], is_fixed=True)}, 1")
        return whole(at.select(at.op(f"icmp ule i64 {number}, {rows}"), number, "0"))
    return whole(as_whole(at, value) if source in (int, bool) else 0)


def _enter_flow(at: Emitter, game: Value, spec: Value, s: Value, rng: Value, answer: Value, listener: Value) -> Value:
    if isinstance(listener.kind, ListOf):
        if at.unit.listener == NEVER:
            at.unit.learn()
        at.unit.listener = at.unit.kinds.join(at.unit.listener, listener.kind)
    at.set_word("%context", LISTENER, listener.only if listener.parts else "null", "ptr")
    at.set_word("%context", ANSWER, as_whole(at, answer))
    at.set_word("%context", NESTING, "0")
    offset, held = s.kind.fields["_held"]  # type: ignore[attr-defined]
    for word in range(held.words):
        at.set_word(s.only, offset + word, "0")
    return enter(at, s, rng)


def listener(at: Emitter) -> Value:
    if at.unit.listener == NEVER:
        return _NOTHING
    address = at.word("%context", LISTENER, "ptr")
    return Value(Maybe(at.unit.listener), (at.op(f"icmp ne ptr {address}, null"), address))


def _address_of_row(at: Emitter, number: Value) -> Value:
    return whole(at.word(at.after_spec(0), as_whole(at, number), is_fixed=True))


def _answer(at: Emitter) -> Value:
    if at.unit.step is None:
        raise DeadEnd
    return whole(at.word("%context", ANSWER))


NATIVES: dict[str, Callable[..., Value]] = {
    "in_machine_code": lambda at: constant(True),
    "folded": _folded,
    "enter_flow": _enter_flow,
    "itself": lambda at, value: value,
    "held_word": lambda at, value: at.cases(value, partial(_held_word, at)),
    "listener": listener,
    "answer": _answer,
    "catalog": lambda at: Value(View(Layout(INT), writable=True), (at.after_spec(1), str(2**40))),
    "address_of_row": _address_of_row,
    "freeze": frames.freeze,
    "thaw": frames.thaw,
}
