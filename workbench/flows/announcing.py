"""`kit.announce`: what the rules tell the table. Only a game that is played by hand listens."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from workbench.compiler.primitives import native
from workbench.flows.context import worded

_heard = ContextVar[list[str] | None]("heard", default=None)


@native("unmodelled")
def announce(text: Any) -> None:
    """A line for every seat's log, under the move that led to it: `kit.announce(f"{unit.id} falls")`.

    It is for what no answer tells, such as a roll or a reveal. Bots do not hear it. An f-string compiles if it is
    written inside `kit.announce(...)` itself.
    """
    if (lines := _heard.get()) is not None:
        lines.append(str(worded(text)))


@contextmanager
def announcements() -> Iterator[list[str]]:
    token = _heard.set(lines := list[str]())
    try:
        yield lines
    finally:
        _heard.reset(token)
