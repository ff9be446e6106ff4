"""Functions under `functools.cache`. Machine code can forget a result, so it must be one that would come again."""

from collections.abc import Callable, Sequence
from typing import Any

from workbench.compiler.assembly import MEMO
from workbench.compiler.emitter import Emitter, Named, whole
from workbench.compiler.kinds import Kind, ListOf, TupleOf, Value, View, constant, grouped
from workbench.compiler.operations.sequences import element_of
from workbench.compiler.operations.writing import as_tuple
from workbench.compiler.primitives import mixed
from workbench.compiler.refusals import CannotCompile, DeadEnd
from workbench.compiler.sharing import is_immutable
from workbench.compiler.unit import Instance

# Chosen.
_SLOTS = 2**16  # a new result takes the place of an old one
_KEPT_ITEMS = 2**20


def check_cached(function: Any, values: Sequence[Value]) -> None:
    if not all(is_immutable(value.kind) for value in values):
        raise CannotCompile(f"{function.__name__} is cached, and takes or gives something that can change")


def worked_out(at: Emitter, cached: Any, arguments: Sequence[Value], named: Named) -> Value:
    """For constant arguments, Python's own cache has the answer, or gets it now."""
    given: Any = grouped(TupleOf, [*arguments, *named.values()]).kind
    values = [each.value for each in given.items]

    def call() -> Any:
        return cached(*values[: len(arguments)], **dict(zip(named, values[len(arguments) :], strict=True)))

    try:
        return constant(at.unit.watched(cached, (given, *named), call))
    except Exception:
        raise DeadEnd from None


def remembered(at: Emitter, instance: Instance, passed: Value, call: Callable[[], Value]) -> Value:
    """Each slot has whether it is in use, the arguments, and the result."""
    function = instance.callee.value  # type: ignore[attr-defined]
    kind = _read_only(instance.result)
    is_flat = isinstance(kind, View) and not kind.element.inline and "ptr" not in kind.element.kind.parts
    check_cached(function, [Value(kind)])
    if "ptr" in passed.kind.parts or ("ptr" in kind.parts and not is_flat):  # they would be freed before the slot is
        if instance.is_recursive or instance in at.unit.stack:
            raise CannotCompile(f"{function.__name__} is cached and recursive, and takes or gives more than numbers")
        return _as_read_only(at, call())
    count = len(passed.parts)
    size = 1 + count + len(kind.parts)
    if instance not in at.unit.memos:
        at.unit.memos[instance] = at.unit.memo_words
        at.unit.memo_words += size * _SLOTS + (1 + _KEPT_ITEMS) * is_flat
    table = at.offset(at.word("%context", MEMO, "ptr"), at.unit.memos[instance])
    at.store(passed, given := at.scratch(count))
    words, code = [at.word(given, index) for index in range(count)], whole(0)
    for word in words:
        code = at.call(mixed, code, whole(word))
    slot = at.offset(table, at.op(f"mul i64 {at.op(f'and i64 {code.only}, {_SLOTS - 1}')}, {size}"))
    is_known, kept = at.word(slot, 0, "i1"), at.offset(slot, 1 + count)
    for index, word in enumerate(words):
        is_known = at.op(f"and i1 {is_known}, {at.op(f'icmp eq i64 {word}, {at.word(slot, 1 + index)}')}")

    def keep(result: Value) -> Value:
        at.set_word(slot, 0, "1")
        at.store(passed, at.offset(slot, 1))
        at.store(result, kept)
        return result

    def work_out() -> Value:
        result = _as_read_only(at, call())
        return _with_lasting_items(at, result, at.offset(table, size * _SLOTS), keep) if is_flat else keep(result)

    return at.first_of([(is_known, lambda: at.load(kind, kept)), ("true", work_out)])


def _with_lasting_items(at: Emitter, items: Value, store: str, keep: Callable[[Value], Value]) -> Value:
    """`store` starts with how much of it is used. When it is full, new results are no longer kept."""
    used, words = at.word(store), at.op(f"mul i64 {items.parts[1]}, {element_of(items.kind).words}")
    after = at.op(f"add i64 {used}, {words}")

    def move() -> Value:
        at.set_word(store, 0, after)
        at.copy_words(moved := at.offset(at.offset(store, 1), used), items.only, words)
        return keep(Value(items.kind, (moved, items.parts[1])))

    return at.first_of([(at.op(f"icmp ule i64 {after}, {_KEPT_ITEMS}"), move), ("true", lambda: items)])


def _read_only(kind: Kind) -> Kind:
    """Python would share one list between all the callers, so none may change it."""
    return View(element_of(kind)) if isinstance(kind, ListOf) else kind


def _as_read_only(at: Emitter, result: Value) -> Value:
    return Value(_read_only(result.kind), as_tuple(at, result).parts) if isinstance(result.kind, ListOf) else result
