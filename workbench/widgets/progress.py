"""A progress bar that appears only when a run turns out to be long, and leaves nothing behind."""

import sys
import time
from typing import Any, Self

from workbench.compiler.kernels.notices import is_compiling
from workbench.widgets.bundle import WIDGET_VIEW, widget_view
from workbench.widgets.cell import kernel_shell

_DELAY_SECONDS = 0.7
_REDRAW_SECONDS = 0.2


class Progress:
    def __init__(self, label: str, total: int, unit: str = " runs") -> None:
        self._label, self._total, self._unit = label, total, unit
        self._done = 0
        self._started = time.monotonic()
        self._next_draw = self._started + _DELAY_SECONDS
        self._bar: _NotebookBar | _TerminalBar | None = None

    def advance(self, count: int) -> None:
        self._done += count
        now = time.monotonic()
        if now < self._next_draw or is_compiling():  # compiling has a notice of its own
            return
        self._next_draw = now + _REDRAW_SECONDS
        if self._bar is None:
            self._bar = _NotebookBar() if kernel_shell() else _TerminalBar()
        self._bar.show(min(self._done / self._total, 1), self._text(now - self._started))

    def _text(self, seconds: float) -> str:
        from tqdm import tqdm

        if not self._done:
            return f"{self._label}: starting"
        layout = "{desc}: {n:,} of {total:,}{unit}, {remaining} to go"
        done = min(self._done, self._total)
        return str(tqdm.format_meter(done, self._total, seconds, None, self._label, unit=self._unit, bar_format=layout))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.close()


class _TerminalBar:
    """Silent unless standard error is a terminal, so that logs stay clean."""

    def __init__(self) -> None:
        self._width = 0

    def show(self, share: float, text: str) -> None:
        self._write(f"{share:4.0%} {text}")

    def close(self) -> None:
        self._write("")

    def _write(self, line: str) -> None:
        if sys.stderr.isatty():
            print(line.ljust(self._width), end="\r", file=sys.stderr, flush=True)
            self._width = len(line)


class _NotebookBar:
    """Its output is the widget alone, with no text, so whether it appears cannot change what nbval compares."""

    def __init__(self) -> None:
        import ipywidgets as widgets
        from IPython.display import display

        from workbench.widgets.panel import Panel

        self._panel = Panel()
        self._meter = self._panel.own(widgets.FloatProgress(max=1))
        self._text = self._panel.own(widgets.Label())
        self._panel.fill(self._panel.row(self._meter, self._text))
        self._output: Any = display({WIDGET_VIEW: widget_view(self._panel.root)}, raw=True, display_id=True)

    def show(self, share: float, text: str) -> None:
        self._meter.value, self._text.value = share, text

    def close(self) -> None:
        self._output.update({}, raw=True)
        self._panel.close()
