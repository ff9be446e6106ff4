"""Interrupting a long run stops the cell, as it should, and keeps what was finished."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from workbench.base.errors import SpecError
from workbench.game.external import BatchFailed

_KEPT = "wb.partial_result() returns the finished part."

_kept: list[Callable[[], Any]] = []


class Interrupted(KeyboardInterrupt):
    """A run was interrupted."""

    def __init__(self, finished_part: Callable[[], Any]) -> None:
        super().__init__(f"Interrupted: {_KEPT}")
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
    except BatchFailed as error:
        _kept[:] = [cache(finished_part)]
        error.partial = _kept[0]()
        if error.partial is not None and _KEPT not in str(error):
            error.args = (f"{error}\n{_KEPT}",)
        raise


def partial_result() -> Any:
    """The finished part of the last run that was interrupted, or whose program failed."""
    if not _kept or _kept[0]() is None:
        raise SpecError("no interrupted run has left any finished rows")
    return _kept[0]()
