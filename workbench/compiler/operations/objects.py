"""Making states, named tuples, enums' members and the instances of other classes."""

import dataclasses
from collections.abc import Sequence
from enum import EnumType
from types import FunctionType
from typing import Any

from workbench.compiler.emitter import Emitter, Named, by_case, whole
from workbench.compiler.joining import is_named_tuple
from workbench.compiler.kinds import (
    NONE,
    Foreign,
    Kind,
    ObjectAt,
    RecordAt,
    Spread,
    Struct,
    TupleOf,
    Value,
    constant,
    grouped,
)
from workbench.compiler.operations.attributes import get_attribute, set_attribute, size_of
from workbench.compiler.operations.cards import raw_of
from workbench.compiler.operations.classes import (
    MISSING,
    PLAIN_METACLASSES,
    bare,
    class_of,
    is_compiled,
    is_of_library,
    member,
    override,
)
from workbench.compiler.operations.iteration import unpacked
from workbench.compiler.operations.sequences import get_item, static_items
from workbench.compiler.operations.writing import new_list
from workbench.compiler.refusals import CannotCompile, DeadEnd

_OF_EVERY_STATE = ("__init__", "__new__", "__getattribute__", "copy", "become")


def construct(at: Emitter, source: Any, arguments: Sequence[Value], named: Named) -> Value | None:
    if type(source) not in PLAIN_METACLASSES:
        return None
    if isinstance(source, EnumType):
        return _member_by_value(at, arguments[0], source) if len(arguments) == 1 and not named else None
    if hasattr(source, "_layout"):
        return None if arguments else _new_state(at, source, named)
    if is_named_tuple(source):
        return _new_named_tuple(at, source, arguments, named)
    if not is_of_library(source) and (source.__new__ is not object.__new__ or source.__base__ is None):
        return None
    if member(at, source, "__del__") is not MISSING or getattr(source, "__abstractmethods__", None):
        return None
    kind = ObjectAt(at.new_site(source), source)
    made = Value(kind, (at.allocate(size_of(kind)),))
    at.set_word(made.only, 0, "0")
    if is_compiled(at, start := member(at, source, "__init__")):
        at.cases(at.invoke(constant(start), [made, *arguments], named), _only_none)
    elif start is not object.__init__ or arguments or named:
        return None
    return made


def _only_none(result: Value) -> Value:
    if result.kind != NONE:
        raise DeadEnd
    return result


def _member_by_value(at: Emitter, value: Value, source: Any) -> Value:
    def of_case(case: Value) -> Value:
        return case if class_of(case.kind) is source else get_item(at, constant(by_value), case)

    members = at.unit.kinds.general(constant(next(iter(source))).kind).values  # type: ignore[attr-defined]
    by_value = at.unit.objects.setdefault(source, {each._value_: each for each in members})
    return at.cases(value, of_case)


def _new_named_tuple(at: Emitter, source: Any, arguments: Sequence[Value], named: Named) -> Value | None:
    make, fields = member(at, source, "__new__").__func__, source._fields
    if not make.__globals__["__name__"].startswith("namedtuple_") or override(at, TupleOf((), source), "__init__"):
        return None
    if arguments and isinstance(arguments[-1].kind, Spread):
        wanted = constant(len(fields) - len(arguments) + 1 - len(named))
        arguments = [*arguments[:-1], *unpacked(at, arguments[-1].inner()[0], wanted).inner()]
    defaults = at.unit.attribute(make, "__defaults__") or ()
    given = dict(zip(fields, arguments, strict=False))
    values = dict(zip(fields[::-1], map(constant, defaults[::-1]), strict=False)) | given | named
    if values.keys() != set(fields) or len(arguments) > len(fields) or given.keys() & named:
        raise CannotCompile(f"the call does not fit {source.__name__}")
    return grouped(TupleOf, [values[name] for name in fields], source)


@by_case
def replaced(at: Emitter, original: Value, /, **changes: Value) -> Value:
    source: Any = class_of(original.kind)
    if changes.keys() - source._fields or is_compiled(at, member(at, source, "_make").__func__):
        raise CannotCompile(f"the call does not fit `_replace` of {source.__name__}")
    items = zip(source._fields, static_items(bare(at, original)) or [], strict=True)
    return grouped(TupleOf, [changes.get(name, item) for name, item in items], source)


@by_case
def replaced_fields(at: Emitter, original: Value, /, **changes: Value) -> Value:
    """`dataclasses.replace`."""
    source: Any = class_of(original.kind)
    fields = dataclasses.fields(source) if dataclasses.is_dataclass(source) else None
    if fields is None or len(fields) != len(source.__dataclass_fields__) or not all(each.init for each in fields):
        raise CannotCompile(f"the compiler does not know dataclasses.replace of {original.kind.noun}")
    kept = {each.name: get_attribute(at, original, each.name) for each in fields if each.name not in changes}
    return at.invoke(constant(source), [], changes | kept)


def struct(at: Emitter, source: Any, /, **fields: Value) -> Value:
    return grouped(Struct, list(fields.values()), source.kind.value, tuple(fields))


def words_in(at: Emitter, kind: Kind) -> int:
    """Of a state that is copied word by word, which is right only if its class leaves copying to `kit.State`."""
    if isinstance(kind, Foreign):
        return -(-kind.dtype.itemsize // 8)
    if not (isinstance(kind, RecordAt) and kind.writable):
        raise CannotCompile(f"it copies {kind.noun} as if it were a state")
    for name in _OF_EVERY_STATE:
        found = member(at, kind.source, name)
        found = getattr(found, "__func__", found)
        if isinstance(found, FunctionType) and not found.__module__.startswith("workbench.state."):
            raise CannotCompile(f"{kind.source.__name__} has a `{name}` of its own")
    return kind.words


def fixed_words(at: Emitter, kind: Kind) -> int:
    """All of a state's, but for an open-ended pile."""
    words = words_in(at, kind)
    last = [layout for _, layout in kind.fields.values()][-1:] if isinstance(kind, RecordAt) else []
    return words - sum(each.words for each in last if getattr(each.kind, "is_open_ended", False))


def words_used(at: Emitter, record: Value) -> str:
    if (fixed := fixed_words(at, record.kind)) == words_in(at, record.kind):
        return str(fixed)
    return at.op(f"add nuw nsw i64 {at.word(record.only, fixed)}, {fixed + 1}")


@by_case
def duplicate(at: Emitter, record: Value, /) -> Value:
    overwrite(at, made := Value(record.kind, (at.allocate(words_in(at, record.kind)),)), record)
    return made


@by_case
def overwrite(at: Emitter, into: Value, other: Value) -> Value:
    def copy(source: Value) -> Value:
        if into.kind != source.kind:
            raise CannotCompile(f"{into.kind.noun} cannot become {source.kind.noun}")
        at.copy_words(into.only, source.only, words_used(at, source))
        return Value(NONE)

    return at.cases(at.present(other), copy)


def hidden_piles(at: Emitter, state: Value) -> Value:
    assert isinstance(state.kind, RecordAt)

    def entry(pile: Any) -> Value:
        place = raw_of(at, at.load_laid_out(pile.slot.layout, at.offset(state.only, pile.offset)))
        return grouped(TupleOf, [place, whole(pile.owner), whole(pile.pool)])

    return new_list(at, *map(entry, state.kind.source._hidden_piles()))  # type: ignore[attr-defined]


def _new_state(at: Emitter, source: Any, fields: Named) -> Value:
    words_in(at, kind := source._layout().kind)
    made = duplicate(at, Value(kind, (at.unit.table(source()._words()),)))
    for name, value in fields.items():
        set_attribute(at, made, name, value)
    return made
