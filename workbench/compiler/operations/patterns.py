"""`isinstance`, `callable`, and the patterns of `match`."""

from collections.abc import Callable, Iterator, Sequence
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

from workbench.compiler.emitter import Emitter
from workbench.compiler.kinds import Const, TupleOf, Value, constant, grouped
from workbench.compiler.operations.attributes import get_attribute
from workbench.compiler.operations.classes import MISSING, class_of, is_instance, member, python_type
from workbench.compiler.operations.sequences import static_items
from workbench.compiler.refusals import CannotCompile, DeadEnd

_MATCH_THEMSELVES = (bool, int, float, str, tuple, list, dict, set, frozenset)
_IS_SEQUENCE = 1 << 5


def _classes_in(value: Value) -> Iterator[Any]:
    if (items := static_items(value)) is not None:
        for item in items:
            yield from _classes_in(item)
    elif not isinstance(value.kind, Const):
        raise CannotCompile("the class that it asks about must be written out")
    elif get_origin(value.kind.value) in (Union, UnionType):
        yield from get_args(value.kind.value)
    else:
        yield value.kind.value


def is_of(at: Emitter, value: Value, classes: Value, /) -> Value:
    wanted = list(_classes_in(classes))
    return at.cases(value, lambda case: constant(any(is_instance(case.kind, each) for each in wanted)))


def either_class(at: Emitter, a: Value, b: Value) -> Value | None:
    """`int | float`, which must be the same object in each pass."""
    sides = [each.kind.value if isinstance(each.kind, Const) else MISSING for each in (a, b)]
    if all(isinstance(each, type | UnionType | NoneType) or get_origin(each) is Union for each in sides) and any(sides):
        return constant(at.unit.objects.setdefault((UnionType, a.kind, b.kind), sides[0] | sides[1]))
    return None


def is_callable(at: Emitter, value: Value, /) -> Value:
    return is_of(at, value, constant(Callable))


def is_mapping(at: Emitter, value: Value) -> Value:
    def of_case(case: Value) -> Value:
        source = python_type(case.kind)[0]
        if hasattr(source, "keys") and not hasattr(class_of(at.opened(case).kind), "stands_for"):
            raise CannotCompile(f"it treats {case.kind.noun} as a dict")
        return constant(hasattr(source, "keys"))

    return at.cases(value, of_case)


def match_sequence(at: Emitter, value: Value) -> Value:
    def of_case(case: Value) -> Value:
        source = python_type(case.kind)[0]
        return constant(bool(source.__flags__ & _IS_SEQUENCE) and issubclass(source, Sequence))

    return at.cases(value, of_case)


def match_class(at: Emitter, value: Value, wanted: Value, keywords: Value, count: Value) -> Value:
    """The fields that the pattern names, or None."""
    (source,), names, by_place = _classes_in(wanted), keywords.kind.value, count.kind.value  # type: ignore[attr-defined]

    def of_case(case: Value) -> Value:
        if not is_instance(case.kind, source):
            return constant(None)
        in_order = member(at, source, "__match_args__") if source not in _MATCH_THEMSELVES else MISSING
        if in_order is MISSING and by_place == 1 and issubclass(source, _MATCH_THEMSELVES):
            return grouped(TupleOf, [case, *(get_attribute(at, case, name) for name in names)])
        fields = [*(() if in_order is MISSING else in_order[:by_place]), *names]
        if len(set(fields)) != by_place + len(names):
            raise DeadEnd
        return grouped(TupleOf, [get_attribute(at, case, name) for name in fields])

    return at.cases(value, of_case)
