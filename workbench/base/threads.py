"""Stopping a thread or a process that runs a designer's code, which may never end."""

import ctypes
import os
import sys
import threading
import time
import traceback
from collections.abc import Iterable
from contextlib import suppress

from workbench.base.collector import collector_paused

_POLL_SECONDS = 0.05
_TRIES = 20
_COMPILERS = ("numba.core.dispatcher", "llvmlite.binding.ffi", "workbench.compiler.function")


class Stop(BaseException):
    """Not an Exception, so that the designer's code does not catch it. The thread's own function must."""


def ends_within(thread: threading.Thread, seconds: float) -> bool:
    """Wait for it. Time that it spends compiling does not count."""
    while thread.is_alive() and seconds > 0:
        thread.join(_POLL_SECONDS)
        seconds -= 0 if _is_compiling(thread) else _POLL_SECONDS
    return not thread.is_alive()


def stop(*threads: threading.Thread) -> None:
    """Raise `Stop` in each, and again if a bare `except` swallows it. Compiled code meets it only when it returns."""
    for _ in range(_TRIES):
        alive = [thread for thread in threads if thread.is_alive()]
        for thread in alive:
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(Stop))
        if all(ends_within(thread, _POLL_SECONDS) for thread in alive):
            return


def stop_after(threads: Iterable[threading.Thread], seconds: float) -> None:
    """Stop those that do not end by themselves."""
    late: list[threading.Thread] = []
    for thread in threads:
        if not ends_within(thread, _POLL_SECONDS if late else seconds):
            late.append(thread)
    stop(*late)


def exit_with(pid: int) -> None:
    """End this process when that one ends, whatever this one is doing.

    It polls. On Windows, scipy's libraries cannot load while a thread waits on standard input (numpy#24290).
    """
    import psutil

    def watch() -> None:
        with suppress(psutil.Error):
            other = psutil.Process(pid)
            while other.is_running() and other.status() != psutil.STATUS_ZOMBIE:
                time.sleep(10 * _POLL_SECONDS)
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


def _is_compiling(thread: threading.Thread) -> bool:
    with collector_paused():  # in Python 3.11, a collection during this call can deadlock
        top = sys._current_frames().get(thread.ident or 0)
    frames = traceback.walk_stack(top) if top else ()
    return any(frame.f_globals.get("__name__") in _COMPILERS for frame, _ in frames)
