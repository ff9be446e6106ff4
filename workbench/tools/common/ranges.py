"""The ranges that searches cover. They come from the spec, and never leave its bounds."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

from workbench.base.errors import SpecError, brief
from workbench.spec.model import Parameter, Spec

Ranges = Iterable[str] | Mapping[str, tuple[float, float] | None]
"""Paths, each with its (low, high), or with None for the tool's own choice. A * in a path stands for any id."""


@dataclass(frozen=True)
class Span:
    parameter: Parameter
    low: float
    high: float

    @property
    def whole(self) -> bool:
        return isinstance(self.parameter.value, int)

    def nearest(self, value: float) -> Any:
        """The closest value in the span, of the parameter's own type. Steps that add up to an end give that end."""
        value = min(max(value, self.low), self.high)
        value = next((end for end in (self.low, self.high) if math.isclose(value, end, rel_tol=1e-12)), value)
        return type(self.parameter.value)(round(value) if self.whole else value)

    def could_widen_at(self, value: float) -> bool:
        """Whether the value is at an end that the parameter's own bounds leave room beyond."""
        return value == self.low > self.parameter.low or value == self.high < self.parameter.high


def span_of(
    spec: Spec,
    path: str,
    between: Any = None,
    default: Callable[[Parameter], tuple[float, float]] = lambda parameter: parameter.usual,
    *,
    together: bool = False,
) -> Span:
    """`together` is for a parameter that never moves alone, so that an end need only be within its own bounds."""
    parameter = spec.parameter(path)
    if between is None:
        return Span(parameter, *default(parameter))
    if isinstance(between, range):
        if not between:
            raise SpecError(f"{path}: {between} is empty")
        between = sorted((between[0], between[-1]))
    if not isinstance(between, tuple | list) or len(between) != 2:
        raise SpecError(f"{path}: the range must be (low, high), not {brief(between)}")
    low, high = (_own_value(parameter, end) if together else spec.change({path: end}).get(path) for end in between)
    if low >= high:
        raise SpecError(f"{path}: the range ({low}, {high}) is empty: low must be below high")
    return Span(parameter, low, high)


def spans_of(
    spec: Spec,
    ranges: Ranges,
    default: Callable[[Parameter], tuple[float, float]] = lambda parameter: parameter.usual,
    *,
    together: bool = False,
) -> dict[str, Span]:
    named = ranges if isinstance(ranges, Mapping) else dict.fromkeys([ranges] if isinstance(ranges, str) else ranges)
    if not named:
        raise SpecError("parameters: is empty. Name at least one path; spec.table() lists them")
    spans = {}
    for pattern, between in named.items():
        for path in _matching(spec, pattern):
            if path == pattern or path not in named:  # a path that is spelled out keeps its own range
                spans[path] = span_of(spec, path, between, default, together=together)
    return spans


def _matching(spec: Spec, pattern: str) -> list[str]:
    if not (isinstance(pattern, str) and "*" in pattern) or pattern in (known := spec.parameters()):
        return [pattern]
    if found := [path for path in known if re.fullmatch(".*".join(map(re.escape, pattern.split("*"))), path)]:
        return found
    raise SpecError(f"{spec.id}: {pattern} matches no number or switch; spec.table() lists them")


def _own_value(parameter: Parameter, end: Any) -> Any:
    kind = type(parameter.value)
    if not (isinstance(end, Real) and parameter.low <= float(end) <= parameter.high and kind(end) == end):
        wanted = f"{'a number' if kind is float else 'a whole number'} from {parameter.low:g} to {parameter.high:g}"
        raise SpecError(f"{parameter.path}: each end of the range must be {wanted}, not {brief(end)}")
    return kind(end)
