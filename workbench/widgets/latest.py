"""Background work where only the newest request matters, so that a slider never queues stale runs."""

import asyncio
import threading
from collections.abc import Callable
from typing import Any

from workbench.widgets.panel import Panel

Checkpoint = Callable[[], None]
"""Work calls this often. It raises once the work is no longer wanted."""


class _Stale(Exception):
    pass


class Latest:
    """Runs one piece of work at a time off the kernel's thread. A new request ends the one before it."""

    def __init__(self, panel: Panel) -> None:
        self._panel = panel
        self._lock = threading.Lock()
        self._newest = 0

    def request(
        self,
        work: Callable[[Checkpoint], Any],
        deliver: Callable[[Any], None],
        failed: Callable[[], None] = lambda: None,
    ) -> None:
        """`deliver` gets the result, or `failed` runs, on the caller's event loop, where widgets may be touched."""
        self._newest = ticket = self._newest + 1
        try:
            post: Callable[..., object] = asyncio.get_running_loop().call_soon_threadsafe
        except RuntimeError:
            post = lambda callback, value: callback(value)  # noqa: E731

        def checkpoint() -> None:
            if ticket != self._newest or self._panel.closed:
                raise _Stale

        def finish(result: Any) -> None:
            try:
                checkpoint()
                if isinstance(result, Exception):
                    raise result
                deliver(result)
            except _Stale:
                pass
            except Exception as error:
                self._panel.report(error)
                failed()

        def run() -> None:
            try:
                with self._lock:
                    checkpoint()
                    result = work(checkpoint)
            except Exception as error:
                result = error
            post(finish, result)

        threading.Thread(target=run, daemon=True, name="workbench-latest").start()
