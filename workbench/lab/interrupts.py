"""Interrupting a long run stops the cell, as it should, and keeps what was finished."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from workbench.core.errors import SpecError

_kept: list[Callable[[], Any]] = []


class Interrupted(KeyboardInterrupt):
    """A run was interrupted."""

    def __init__(self, finished_part: Callable[[], Any]) -> None:
        super().__init__("Interrupted: wb.partial_result() returns the finished part.")
        self._finished_part = finished_part

    @property
    def partial(self) -> Any:
        """The result over the part that had finished, or None if nothing had."""
        return self._finished_part()

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


@contextmanager
def keeping(finished_part: Callable[[], Any]) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        # Worked out only when asked for: over millions of rows it would hold up the stop.
        _kept[:] = [cache(finished_part)]
        raise Interrupted(_kept[0]) from None


def partial_result() -> Any:
    """The finished part of the last run that was interrupted."""
    if not _kept or _kept[0]() is None:
        raise SpecError("no interrupted run has left any finished rows")
    return _kept[0]()
