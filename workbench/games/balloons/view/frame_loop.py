"""The frame loop. Frames follow the clock, so a slow machine drops frames instead of lagging."""

import asyncio
import time
from collections.abc import Callable

from workbench.games.balloons.view.animation import Animation
from workbench.widgets.panel import Panel

_FRAME_SECONDS = 1 / 60
_LEAST_REST_SECONDS = 0.004  # between frames, so that Jupyter's kernel can handle pointer events
_SEND_SECONDS = 0.004


class FrameLoop:
    """Calls `paint` whenever the picture may have changed, at most once a frame."""

    def __init__(self, panel: Panel, paint: Callable[[], None]) -> None:
        self._panel, self._paint = panel, paint
        self._timer: asyncio.TimerHandle | None = None
        self._started = self._next_frame = 0.0
        self.animation: Animation | None = None
        panel.on_close(self._cancel)

    @property
    def ms(self) -> float:
        return 1000 * (time.monotonic() - self._started)

    @property
    def busy(self) -> bool:
        """Whether balloons are still moving."""
        return self.animation is not None and self.ms < self.animation.busy

    def begin(self, animation: Animation | None) -> None:
        """Replace whatever was playing."""
        self.animation, self._started = animation, time.monotonic()
        self.repaint()

    def repaint(self) -> None:
        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:  # a script, where there is nobody to animate for
            self.animation = None
            self._paint()
            return
        if self._timer is None:
            self._timer = loop.call_later(max(self._next_frame - time.monotonic(), 0), self._frame)

    def answer(self) -> None:
        """Paint at once, for a player who is waiting, and pause so that the kernel's sending thread gets its turn."""
        self._frame()
        time.sleep(_SEND_SECONDS)

    def _frame(self) -> None:
        self._cancel()
        started = time.monotonic()
        if self.animation is not None and self.ms >= self.animation.end:
            self.animation = None
        try:
            self._paint()
        except Exception as error:
            self.animation = None
            self._panel.report(error)
        self._next_frame = max(started + _FRAME_SECONDS, time.monotonic() + _LEAST_REST_SECONDS)
        if self.animation is not None:
            self.repaint()

    def _cancel(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None
