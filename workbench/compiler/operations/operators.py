"""Python's operators: first the special methods of the operands' classes, and then the builtin types."""

import operator
from collections.abc import Callable, Iterator
from enum import EnumType, Flag
from functools import partial
from types import NoneType

from workbench.compiler.emitter import Case, Emitter, by_case
from workbench.compiler.joining import LONGEST_TUPLE
from workbench.compiler.kinds import INT, SCALARS, Layout, ListOf, PileAt, TupleOf, Value, View, constant, grouped
from workbench.compiler.library import lists
from workbench.compiler.operations import equality, numbers
from workbench.compiler.operations.classes import (
    bare,
    class_of,
    is_numpys,
    member,
    override,
    own_special_methods,
    python_type,
)
from workbench.compiler.operations.equality import condition, evaluated, in_pairs, negated, options_of, same, truth
from workbench.compiler.operations.numbers import COMPARISONS, Operator
from workbench.compiler.operations.sequences import element_of, flavour_of, is_small_pile, pile_holds, static_items
from workbench.compiler.operations.writing import methods_of
from workbench.compiler.refusals import CannotCompile, DeadEnd

ARITHMETIC = "add sub mul truediv floordiv mod pow lshift rshift and or xor matmul".split()  # noqa: SIM905
_MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "gt": "lt", "le": "ge", "ge": "le"}
_FOLDED = (*SCALARS, NoneType)
_LARGEST_FOLDED = 4096
_LONGEST_JOINED = 4 * LONGEST_TUPLE


def _name_of(how: Operator) -> str:
    return how.__name__.strip("_")


def _are_flags(at: Emitter, *values: Value) -> bool:
    """Python's own methods for them are pure, so they can be run while compiling."""
    flags = [source for value in values if (source := class_of(value.kind) or object) is not int]
    return bool(flags) and all(issubclass(each, Flag) and not own_special_methods(at, each) for each in flags)


def unary(how: Operator, at: Emitter, value: Value, /) -> Value:
    return _unary(at, value, how)


@by_case
def _unary(at: Emitter, value: Value, how: Operator) -> Value:
    if class_of(value.kind) in _FOLDED or _are_flags(at, value):
        return evaluated(at, how, value)
    if method := override(at, (value := at.opened(value)).kind, f"__{_name_of(how)}__"):
        return at.invoke(method, [value])
    return numbers.unary(at, how, value)


def binary(how: Operator, at: Emitter, a: Value, b: Value, /) -> Value:
    if how not in (operator.eq, operator.ne):
        a, b = at.present(a), at.present(b)
    return in_pairs(at, a, b, partial(_binary, at, how))


def _binary(at: Emitter, how: Operator, a: Value, b: Value) -> Value:
    are_constants = all(class_of(each.kind) in _FOLDED for each in (a, b))
    if (are_constants and not _is_huge(how, a, b)) or _are_flags(at, a, b):
        return evaluated(at, how, a, b)
    a, b = at.opened(a), at.opened(b)
    if class_of(a.kind) is class_of(b.kind) is None:
        return _of_builtins(at, how, a, b)
    return _by_classes(at, how, a, b, _turns(how, a, b))


def _is_huge(how: Operator, *values: Value) -> bool:
    sizes = [abs(number) for value in values for number in options_of(value) or [] if isinstance(number, int)]
    has_text = any(class_of(value.kind) is str for value in values)
    grows = how in (operator.pow, operator.lshift) or (how is operator.mul and has_text)
    return grows and bool(sizes) and sizes[-1] > _LARGEST_FOLDED


Turn = tuple[str, Value, Value]
"""A special method's name, the operand whose it is, and the other."""


def _turns(how: Operator, a: Value, b: Value) -> list[Turn]:
    """In Python's order: the left operand's method and then the right's, unless the right is of a subclass."""
    name, first, second = _name_of(how), python_type(a.kind)[0], python_type(b.kind)[0]
    forward, reflected = (f"__{name}__", a, b), (f"__{_MIRRORED.get(name, f'r{name}')}__", b, a)
    if first is second:
        return [forward, reflected] if how in COMPARISONS else [forward]
    is_replaced = how in COMPARISONS or getattr(second, reflected[0], None) is not getattr(first, reflected[0], None)
    return [reflected, forward] if issubclass(second, first) and is_replaced else [forward, reflected]


def _by_classes(at: Emitter, how: Operator, a: Value, b: Value, turns: list[Turn], was_declined: bool = False) -> Value:
    if not turns:
        if not was_declined:
            return _of_builtins(at, how, a, b)
        is_unsure = python_type(a.kind)[0] is python_type(b.kind)[0] or is_numpys(a.kind) or is_numpys(b.kind)
        if is_unsure or how not in (operator.eq, operator.ne):
            raise DeadEnd
        return constant(how is operator.ne)
    (name, own, other), rest = turns[0], turns[1:]
    is_inverted = name == "__ne__" and member(at, class_of(own.kind) or int, name) is object.__ne__
    if method := override(at, own.kind, "__eq__" if is_inverted else name):
        answer, taken = at.invoke(method, [own, other]), partial(negated, at) if is_inverted else _itself
        return _unless_not_implemented(at, answer, taken, partial(_by_classes, at, how, a, b, rest, True))
    if is_numpys(own.kind) and any(override(at, each.kind, method_name) for method_name, each, _ in rest):
        raise CannotCompile(f"it mixes {own.kind.noun} with {other.kind.noun}, which has operators of its own")
    if _builtin_takes(how, python_type(own.kind)[0], python_type(other.kind)[0]):
        return _of_builtins(at, how, a, b)
    return _by_classes(at, how, a, b, rest, was_declined)


def _builtin_takes(how: Operator, own: type, other: type) -> bool:
    """Whether the method that a class has from a builtin type answers. Sequences are joined only as a last resort."""
    takers = [(int, int), (float, int | float), *([(str, str), (tuple, tuple)] if how in COMPARISONS else [])]
    return any(issubclass(own, ours) and issubclass(other, theirs) for ours, theirs in takers)


def _itself(value: Value) -> Value:
    return value


def _unless_not_implemented(
    at: Emitter, answer: Value, run: Callable[[Value], Value], otherwise: Callable[[], Value]
) -> Value:
    return at.cases(answer, lambda case: otherwise() if class_of(case.kind) is type(NotImplemented) else run(case))


def _of_builtins(at: Emitter, how: Operator, a: Value, b: Value) -> Value:
    if how is operator.eq:
        return equality.equal(at, a, b)
    sources = [python_type(each.kind)[0] for each in (a, b)]
    if how is operator.ne and not any(map(is_numpys, (a.kind, b.kind))):
        return negated(at, equality.equal(at, a, b))
    plain_a, plain_b = bare(at, a), bare(at, b)
    flavours = flavour_of(plain_a.kind), flavour_of(plain_b.kind)
    if flavours in (("list", "list"), ("tuple", "tuple")):
        return _of_sequences(at, how, plain_a, plain_b)
    if how is operator.mul and set(flavours) in ({"list", None}, {"tuple", None}):
        if any(map(is_numpys, (a.kind, b.kind))):
            raise CannotCompile("it multiplies a list by a number of numpy's: use int(...) of it")
        return at.call(lists.repeated, *((plain_a, plain_b) if flavours[0] else (plain_b, plain_a)))
    if any(issubclass(source, str) for source in sources):
        raise CannotCompile("text can only be looked up, or compared with == and !=")
    return numbers.binary(at, how, a, b)


def in_place(how: Operator, at: Emitter, a: Value, b: Value, /) -> Value:
    return in_pairs(at, at.present(a), at.present(b), partial(_in_place, at, how))


def _in_place(at: Emitter, how: Operator, a: Value, b: Value) -> Value:
    flavour, name = flavour_of((a := at.opened(a)).kind), _name_of(how)
    if flavour in (None, "tuple"):
        if method := override(at, a.kind, f"__i{name}__"):
            return _unless_not_implemented(at, at.invoke(method, [a, b]), _itself, partial(_binary, at, how, a, b))
        return _binary(at, how, a, b)
    is_claimed = is_numpys(b.kind) or override(at, b.kind, f"__r{name}__")
    if flavour == "array" or is_claimed or how not in (operator.add, operator.mul):
        raise CannotCompile(f"it changes {a.kind.noun} with an operator that the compiler does not know")
    at.call(methods_of(a.kind).extend if how is operator.add else lists.repeat_in_place, a, b)
    return a


def joined_tuples(at: Emitter, *pieces: Value) -> Value:
    joined = pieces[0]
    for piece in pieces[1:]:
        joined = binary(operator.add, at, joined, piece)
    return joined


def _of_sequences(at: Emitter, how: Operator, a: Value, b: Value) -> Value:
    firsts, seconds = static_items(a), static_items(b)
    if how is operator.add:
        if firsts == [] or seconds == []:
            return a if seconds == [] else b
        if firsts is None or seconds is None or len(firsts + seconds) > _LONGEST_JOINED:
            return at.call(lists.joined, a, b)
        return grouped(TupleOf, firsts + seconds)
    if how not in COMPARISONS:
        raise DeadEnd
    if firsts is None or seconds is None:
        return at.call(lists.in_order, a, b, constant(how))

    def cases() -> Iterator[Case]:
        for pair in zip(firsts, seconds, strict=False):
            yield condition(at, negated(at, same(at, *pair))), partial(_decided, at, how, *pair)
        yield "true", lambda: constant(how(len(firsts), len(seconds)))

    return at.first_of(cases())


def _decided(at: Emitter, how: Operator, a: Value, b: Value) -> Value:
    """An earlier item often settles the order, as in a heap of (cost, count, thing). Else Python would raise."""
    return at.attempted(partial(binary, how, at, a, b))


@by_case
def contains(at: Emitter, container: Value, item: Value, /) -> Value:
    if _are_flags(at, container, item):
        return evaluated(at, operator.contains, container, item)
    sought = python_type(item.kind)[0]
    if class_of(container.kind) in (set, frozenset) and sought in SCALARS:
        container = _as_short_tuple(at, container)
    if method := override(at, (container := at.opened(container)).kind, "__contains__"):
        return truth(at, at.invoke(method, [container, item]))
    kind = (container := bare(at, container)).kind
    if isinstance(kind, PileAt) and kind.cards:
        return at.call(kind.cards.pile_methods.__contains__, container, item)
    if (items := static_items(container)) is not None and len(items) <= LONGEST_TUPLE:
        return equality.combined(at, "or", [same(at, each, item) for each in items])
    source = python_type(kind)[0]
    if flavour_of(kind) == "array" or source is str or (source is EnumType and sought is not kind.value):  # type: ignore[attr-defined]
        raise CannotCompile(f"it looks inside {kind.noun} with `in`")
    if sought is int and is_small_pile(container):
        return pile_holds(at, container, item)
    if sought is int and isinstance(kind, ListOf | View) and element_of(kind) == Layout(INT):
        return at.call(lists.contains_whole, container, item)
    return at.call(lists.in_range if source is range and sought is int else lists.contains, container, item)


def _as_short_tuple(at: Emitter, members: Value) -> Value:
    """A few comparisons are quicker than a hash."""
    items = at.unit.items_of(members.kind.value)  # type: ignore[attr-defined]
    is_short = len(items) <= LONGEST_TUPLE and all(type(each) in (int, str) for each in items)
    return constant(tuple(sorted(items, key=repr))) if is_short else members


def divided(at: Emitter, a: Value, b: Value, /) -> Value:
    """`divmod`, which no `//` or `%` of a class changes."""

    def both(first: Value, second: Value) -> Value:
        return grouped(TupleOf, [numbers.binary(at, how, first, second) for how in (operator.floordiv, operator.mod)])

    return in_pairs(at, a, b, both)
