"""Keeps the garbage collector out of a start, which makes a great many objects and almost no garbage."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_MANY_OBJECTS = 20_000


@contextmanager
def collector_paused() -> Iterator[None]:
    """Left on, it would scan every module again and again, for a sixth of the time that the imports take."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            if gc.get_count()[0] > _MANY_OBJECTS > gc.get_freeze_count():  # unless the program freezes its own
                gc.freeze()  # this pair counts them all as old, without the scan that would find them so
                gc.unfreeze()
            gc.enable()
