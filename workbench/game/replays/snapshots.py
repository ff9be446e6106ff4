"""Snapshots as files hold them, and where two of them differ."""

import json
import math
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from workbench.base.errors import SpecError
from workbench.base.plain import plain
from workbench.spec.fields import Model, Number

_DIGITS = 12
_MOST_FIELDS = 5


class Tolerance(Model):
    """A float may be out by `absolute + relative * abs(expected)`. An integer may not be out at all."""

    absolute: Annotated[float, Number(0, 1000)] = 1e-6
    relative: Annotated[float, Number(0, 1)] = 1e-9


EXACT = Tolerance(absolute=0, relative=0)


def recorded(value: Any, decimals: int | None = None) -> Any:
    """JSON data without the last digits of its floats. NaN and infinity, which JSON lacks, become text."""

    def tidied(item: Any) -> Any:
        if isinstance(item, dict):
            return {key: tidied(inner) for key, inner in item.items()}
        if isinstance(item, list):
            return [tidied(inner) for inner in item]
        if isinstance(item, float):
            short = float(f"{item:.{_DIGITS}g}")
            return str(item) if not math.isfinite(item) else short if decimals is None else round(short, decimals)
        if item is None or isinstance(item, int | str):
            return item
        raise SpecError(f"the snapshot holds a {type(item).__name__}, which is not JSON data")

    return tidied(plain(value))


def changed_fields(before: Mapping[str, Any], after: Mapping[str, Any]) -> dict[str, Any]:
    """The top-level fields of `after` that are new or different. One that has gone is None."""
    fields = {**dict.fromkeys(before), **after}
    # As text, because Python holds 1, 1.0 and True to be equal.
    return {key: new for key, new in fields.items() if key not in before or json.dumps(before[key]) != json.dumps(new)}


def difference(expected: Mapping[str, Any], found: Mapping[str, Any], tolerance: Tolerance, closed: bool) -> str:
    """The first field that differs, in words, with the names of the next few. Empty if none does.

    Fields that `expected` lacks are ignored: at the top always, and further in unless it is `closed`.
    """
    gone = {key: None for key, value in expected.items() if value is None}
    shared = gone | {key: found[key] for key in expected if key in found}
    differences = list(_differences(expected, shared, "", tolerance, closed))
    if not differences:
        return ""
    (path, problem), others = differences[0], [path for path, _ in differences[1:]]
    more = f" and {len(others) - _MOST_FIELDS} more" if len(others) > _MOST_FIELDS else ""
    return f"{path} {problem}" + (f" (also {', '.join(others[:_MOST_FIELDS])}{more})" if others else "")


def _differences(expected: Any, found: Any, path: str, tolerance: Tolerance, closed: bool) -> Iterator[tuple[str, str]]:
    inside = f"{path}." if path else ""
    if isinstance(expected, Mapping) and isinstance(found, Mapping):
        for key, value in expected.items():
            if key in found:
                yield from _differences(value, found[key], inside + key, tolerance, closed)
            else:
                yield inside + key, f"is missing, expected {quoted(value)}"
        if closed:
            yield from (
                (inside + k, f"is {quoted(v)}, expected nothing") for k, v in found.items() if k not in expected
            )
    elif isinstance(expected, list) and isinstance(found, list):
        if len(expected) != len(found):
            yield path, f"has {len(found)} items, expected {len(expected)}: {quoted(found)} for {quoted(expected)}"
        else:
            for index, pair in enumerate(zip(expected, found, strict=True)):
                yield from _differences(*pair, f"{path}[{index}]", tolerance, closed)
    elif isinstance(expected, float) and type(found) in (int, float):
        allowed = tolerance.absolute + tolerance.relative * abs(expected)
        if not expected - allowed <= found <= expected + allowed:
            yield path, f"is {quoted(found)}, expected {expected}" + (f" ± {allowed:.2g}" if allowed else "")
    elif expected != found or isinstance(expected, bool) != isinstance(found, bool):
        yield path, f"is {quoted(found)}, expected {quoted(expected)}"


def quoted(value: Any) -> str:
    """A value as a file would have it, cut short if it is long."""
    text = json.dumps(value, ensure_ascii=False, default=repr)
    return text if len(text) <= 80 else text[:77] + "..."
