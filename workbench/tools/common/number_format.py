"""Numbers for reading, with no more digits than their intervals support."""

import math

import numpy as np

from workbench.stats.estimates import Estimate

_LARGE = ((1e12, "T"), (1e9, "B"), (1e6, "M"))
_BEYOND_LETTERS = 1e15
_MOST_FIGURES = 6
_USUAL_FIGURES = 4
WHOLE = 3
"""The least error that leaves a value no decimals."""


def format_value(value: float, is_share: bool = False, signed: bool = False, *, error: float = math.nan) -> str:
    """`error` is half the width of the value's interval. Without one, a value gets four figures.

    Fixed rounding also keeps the last bits of a float out of saved notebooks.
    """
    if value != value:
        return "-"
    if is_share:
        return _rounded(100 * value, 100 * error, signed, usual_decimals=2) + "%"
    if abs(value) >= _BEYOND_LETTERS:
        return f"{value:+.3g}" if signed else f"{value:.3g}"
    for size, letter in _LARGE:
        if abs(value) >= size:
            return _rounded(value / size, error / size, signed) + letter
    return _rounded(value, error, signed)


def format_difference(value: float, is_share: bool, *, error: float = math.nan) -> str:
    """A share moves by percentage points. The caller adds that word."""
    scale = 100 if is_share else 1
    return format_value(value * scale, signed=True, error=error * scale)


def format_interval(
    low: float, high: float, is_share: bool = False, *, of_difference: bool = False, least_error: float = 0
) -> str:
    if not (math.isfinite(low) or math.isfinite(high)):
        return "unknown"
    error = max((high - low) / 2, least_error)

    def end(value: float) -> str:
        if of_difference:
            return format_difference(value, is_share, error=error)
        return format_value(value, is_share, error=error)

    if math.isinf(low):
        return f"{end(high)} or less"
    return f"{end(low)} or more" if math.isinf(high) else f"{end(low)} to {end(high)}"


def format_estimate(found: Estimate, is_share: bool = True, *, with_interval: bool = True) -> str:
    """Such as "56% (53% to 59%)"."""
    value = format_value(found.value, is_share, error=found.error)
    return f"{value} ({format_interval(found.low, found.high, is_share)})" if with_interval else value


def format_pair(before: float, after: float, is_share: bool, error: float, *, apart: bool) -> tuple[str, str]:
    """Two values to the same place. With `apart` they get as many more digits as it takes to differ."""
    if apart and 0 < 3 * abs(after - before) < error:
        error = 3 * abs(after - before)
    return format_value(before, is_share, error=error), format_value(after, is_share, error=error)


def format_setting(value: object) -> str:
    """A parameter's value, which is exact."""
    if isinstance(value, bool | np.bool_):
        return "on" if value else "off"
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def _rounded(value: float, error: float, signed: bool, usual_decimals: int | None = None) -> str:
    if not value:
        return "0"
    size = math.floor(math.log10(abs(value)))
    sign = "+" if signed else ""
    if 0 < error < math.inf:
        # The last digit shown is the error's first, or its second when the first is a 1 or a 2.
        decimals = -math.floor(math.log10(error / 3))
        decimals = min(decimals, _MOST_FIGURES - 1 - size)
    elif usual_decimals is not None:
        decimals = usual_decimals
    elif abs(value) < 1000:
        return f"{value:{sign}.{_USUAL_FIGURES}g}"
    else:
        decimals = 0
    if not round(value, decimals):  # a value that is not zero must not read as zero
        decimals = -size
    if usual_decimals is not None:
        while abs(value) < 100 <= round(abs(value), decimals) and decimals < _MOST_FIGURES:  # nor a share as all
            decimals += 1
        decimals = 0 if value == 100 else max(decimals, 0)
    return f"{round(value, decimals):{sign},.{max(decimals, 0)}f}"
