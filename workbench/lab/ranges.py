"""The ranges that searches cover. They come from the spec, and never leave its bounds."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from workbench.core.errors import SpecError, brief
from workbench.core.spec.model import Parameter, Spec

Ranges = Iterable[str] | Mapping[str, tuple[float, float] | None]
"""Paths, each with its (low, high), or with None for the tool's own choice."""


@dataclass(frozen=True)
class Span:
    parameter: Parameter
    low: float
    high: float

    @property
    def whole(self) -> bool:
        return isinstance(self.parameter.value, int)

    def nearest(self, value: float) -> Any:
        """The closest value in the span, of the parameter's own type."""
        value = min(max(value, self.low), self.high)
        return type(self.parameter.value)(round(value) if self.whole else value)


def span_of(
    spec: Spec,
    path: str,
    between: Any = None,
    default: Callable[[Parameter], tuple[float, float]] = lambda parameter: parameter.usual,
) -> Span:
    parameter = spec.parameter(path)
    if between is None:
        return Span(parameter, *default(parameter))
    if isinstance(between, range):
        if not between:
            raise SpecError(f"{path}: {between} is empty")
        between = sorted((between[0], between[-1]))
    if not isinstance(between, tuple | list) or len(between) != 2:
        raise SpecError(f"{path}: the range must be (low, high), not {brief(between)}")
    low, high = (spec.change({path: end}).get(path) for end in between)
    if low >= high:
        raise SpecError(f"{path}: the range ({low}, {high}) is empty: low must be below high")
    return Span(parameter, low, high)


def spans_of(
    spec: Spec,
    ranges: Ranges,
    default: Callable[[Parameter], tuple[float, float]] = lambda parameter: parameter.usual,
) -> dict[str, Span]:
    named = ranges if isinstance(ranges, Mapping) else dict.fromkeys([ranges] if isinstance(ranges, str) else ranges)
    if not named:
        raise SpecError("parameters: is empty. Name at least one path; spec.table() lists them")
    return {path: span_of(spec, path, between, default) for path, between in named.items()}
