"""Whether a kernel is being compiled, for whoever has to explain the wait."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

notices: list[Callable[[str], AbstractContextManager[object]]] = []
"""Each is given the words to show, entered when a compilation starts, and left when it ends."""

_depth = 0  # numba compiles one function at a time, and the ones that it calls inside that


def is_compiling() -> bool:
    return _depth > 0


@contextmanager
def compilation(text: str) -> Iterator[None]:
    global _depth
    with ExitStack() as shown:
        if not _depth:
            for notice in notices:
                shown.enter_context(notice(text))
        _depth += 1
        try:
            yield
        finally:
            _depth -= 1
