"""Running an author's code with a time limit, so that an endless loop is reported instead of hanging."""

import ctypes
import sys
import threading
import traceback
from collections.abc import Callable

_POLL_SECONDS = 0.05


class _Stop(BaseException):
    """Not an Exception, so that the code under test does not catch it."""


def finishes(work: Callable[[], None], seconds: float) -> bool:
    """Whether `work` returned in time. Time spent compiling does not count. What it raises is raised here."""
    raised: list[BaseException] = []

    def guarded() -> None:
        try:
            work()
        except _Stop:
            pass
        except BaseException as error:
            raised.append(error)

    # A daemon, because a loop in compiled code cannot be stopped and must not keep Python from exiting.
    thread = threading.Thread(target=guarded, name="workbench-check", daemon=True)
    thread.start()
    try:
        while thread.is_alive() and seconds > 0:
            thread.join(_POLL_SECONDS)
            seconds -= 0 if _is_compiling(thread) else _POLL_SECONDS
    finally:
        if late := thread.is_alive():
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(_Stop))
            thread.join(1)
    if raised:
        raise raised[0]
    return not late


def _is_compiling(thread: threading.Thread) -> bool:
    top = sys._current_frames().get(thread.ident or 0)
    frames = traceback.walk_stack(top) if top else ()
    return any(frame.f_globals.get("__name__") == "numba.core.dispatcher" for frame, _ in frames)
