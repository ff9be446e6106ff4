"""Running an author's code with a time limit, so that an endless loop is reported instead of hanging."""

import threading
from collections.abc import Callable

from workbench.base.threads import Stop, ends_within, stop


def finishes(work: Callable[[], None], seconds: float) -> bool:
    """Whether `work` returned in time. Time spent compiling does not count. What it raises is raised here."""
    raised: list[BaseException] = []

    def guarded() -> None:
        try:
            work()
        except Stop:
            pass
        except BaseException as error:
            raised.append(error)

    # A daemon, because a loop in compiled code cannot be stopped and must not keep Python from exiting.
    thread = threading.Thread(target=guarded, name="workbench-check", daemon=True)
    thread.start()
    try:
        in_time = ends_within(thread, seconds)
    finally:
        stop(thread)
    if raised:
        raise raised[0]
    return in_time
