"""Interrupting a long run stops the cell, as it should, and keeps what was finished."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from workbench.core.errors import SpecError

_kept: list[Any] = []


class Interrupted(KeyboardInterrupt):
    """A run was interrupted. `partial` is its result over the finished part, or None if there was none."""

    def __init__(self, partial: Any) -> None:
        kept = "nothing had finished" if partial is None else "wb.partial() returns the finished part"
        super().__init__(f"Interrupted: {kept}.")
        self.partial = partial

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


@contextmanager
def keeping(finished_part: Callable[[], Any]) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        _kept[:] = [finished_part()]
        raise Interrupted(_kept[0]) from None


def partial() -> Any:
    """The finished part of the last run that was interrupted."""
    if not _kept or _kept[0] is None:
        raise SpecError("no interrupted run has left any finished rows")
    return _kept[0]
