"""Telling of a wait, while rules compile or a long run plays. Nothing is left behind."""

import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager

from workbench.compiler.kernels.notices import is_compiling
from workbench.widgets.cell import kernel_shell

_DELAY_SECONDS, _REDRAW_SECONDS = 0.7, 0.2  # chosen


@contextmanager
def status_line(text: str) -> Iterator[Callable[[str], None]]:
    """Shows `text` in the corner of a notebook or on a terminal, and in no log. Gives the function that changes it."""
    if kernel_shell():
        from workbench.widgets.toast import Toast

        with closing(Toast(text=text)) as toast, closing(toast.layout):
            yield lambda text: setattr(toast, "text", text)
        return
    width = 0

    def write(text: str) -> None:
        nonlocal width
        if sys.stderr and sys.stderr.isatty():
            line = text[: shutil.get_terminal_size().columns - 1]  # a line that wrapped could not be rubbed out
            print(line.ljust(width), end="\r", file=sys.stderr, flush=True)
            width = len(line)

    write(text)
    try:
        yield write
    finally:
        write("")


class Progress(ExitStack):
    """A progress bar that appears only when a run turns out to be long."""

    def __init__(self, label: str, total: int, unit: str = " runs") -> None:
        super().__init__()
        self._label, self._total, self._unit = label, total, unit
        self._done, self._share, self._started = 0, 0.0, time.monotonic()
        self._next_draw = self._started + _DELAY_SECONDS
        self._write: Callable[[str], None] | None = None

    def advance(self, count: int) -> None:
        self._done += count
        now = time.monotonic()
        if now < self._next_draw or is_compiling():  # compiling has a line of its own
            return
        self._next_draw, text = now + _REDRAW_SECONDS, self._text(now - self._started)
        self._write = self._write or self.enter_context(status_line(text))
        self._write(text)

    def advance_by(self, share: float) -> None:
        """By a share of the total. The time until the first, spent compiling, says nothing of what is to go."""
        if not self._share:
            self._started = time.monotonic()
        self._share += share
        self.advance(int(self._share * self._total) - self._done)

    def _text(self, seconds: float) -> str:
        from tqdm import tqdm

        if not self._done:
            return f"{self._label}: starting"
        count = "" if self._share else "{n:,} of {total:,}{unit}, "
        layout = "{percentage:3.0f}% {bar:10} {desc}: " + count + "{remaining} to go"
        done, words = min(self._done, self._total), {"prefix": self._label, "unit": self._unit}
        return str(tqdm.format_meter(done, self._total, seconds, ascii="░█", bar_format=layout, **words))
