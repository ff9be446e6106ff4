"""Counting the lines that Python runs. Unlike a clock, the count is the same on every machine."""

import math
import sys
from collections.abc import Callable
from typing import Any

from workbench.compiler.refusals import Place


class OutOfLines(BaseException):
    """Not an Exception, so that the designer's code does not catch it."""


def lines_of(function: Callable[..., Any], *arguments: Any, most: float = math.inf, counts_ours: bool = True) -> int:
    """Those of Python's own modules and of other libraries are left out."""
    lines, is_left_out = 0, dict[Any, bool]()

    def on_line(frame: Any, event: str, _: Any) -> Any:
        nonlocal lines
        lines += event == "line"
        if lines > most:
            raise OutOfLines
        return on_line

    def on_call(frame: Any, *_: Any) -> Any:
        if (filename := frame.f_code.co_filename) not in is_left_out:
            place = Place(frame.f_code, 0)
            is_left_out[filename] = place.is_pythons or (place.is_ours and not counts_ours)
        return None if is_left_out[filename] else on_line

    before = sys.gettrace()
    sys.settrace(on_call)
    try:
        function(*arguments)
    finally:
        sys.settrace(before)
    return lines
