"""What a worker process is asked to do."""

import io
import os
import pickle
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from importlib import invalidate_caches
from multiprocessing.reduction import ForkingPickler
from typing import Any

import numpy as np

from workbench.base.threads import exit_with
from workbench.game.bot import given_with
from workbench.game.loading.game_file import unload_own_modules, was_edited_since_unloading
from workbench.game.metrics import Columns
from workbench.inspection.uses import Walk
from workbench.run.pickling import OtherRules, PickledGame, Unpickled, forget_unpickled
from workbench.spec.seeds import Seeds

_games: dict[str, tuple[PickledGame, Unpickled]] = {}
"""Those of the present run."""
_keeps_count: dict[str, bool] = {}
_is_fresh = False
"""Whether all the designer's code that this process holds was loaded in the present run."""


class WorkerFailed(Exception):
    """Why a worker cannot play, in words that follow "because"."""


def begin(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    exit_with(parent)


def load(game: PickledGame, surroundings: tuple[str, list[str], dict[str, str], int] | None) -> None:
    """A run's first game comes with the parent's folder, path, environment and recursion limit.

    What earlier runs loaded is used again only if its fingerprint shows that it is the parent's.
    """
    global _is_fresh
    with _captured("load"):
        if surroundings:
            folder, sys.path[:], environment, recursion_limit = surroundings
            os.chdir(folder)
            os.environ.clear()
            os.environ.update(environment)
            sys.setrecursionlimit(recursion_limit)
            invalidate_caches()
            _games.clear()
            _is_fresh = False
        if not _is_fresh:
            if not (game.hides_data or was_edited_since_unloading()):
                with suppress(Exception):
                    _games[game.id] = game, game.unpickled()
                    return
            unload_own_modules()
            forget_unpickled()
            _is_fresh = True
        _games[game.id] = game, game.unpickled()


def check(game_id: str, spec: bytes, seeds: Seeds, expected: Columns | None) -> None:
    """That this process plays as the parent does. With `expected`, the parent has played `seeds` already."""
    game, loaded = _games[game_id]
    with _captured("play"):
        loaded.game.runs_compiled(loaded.spec(spec), loaded.bot)  # the parent has warned of what does not compile
        if game.fingerprint.writes_outside_state and game.fingerprint.digest not in _keeps_count:
            # Unlike a memo, a count or a log changes when a seed is played again.
            digests = set()
            for _ in range(2):
                loaded.play(spec, seeds[:1])
                digests.add(Walk("__main__").digest((loaded.game, *given_with(loaded.bot).values())))
            _keeps_count[game.fingerprint.digest] = len(digests) > 1
        if _keeps_count.get(game.fingerprint.digest):
            raise WorkerFailed(
                "the rules or the bot keep a count or a log outside the state, which would miss the runs of other "
                "processes. Make it a metric"
            )
        if expected is None:
            return
        # The fingerprint cannot see into a cache, nor the order of a set.
        found = loaded.play(spec, seeds)[0]
        for name, column in expected.items():
            is_process_id = found[name][0] == os.getpid()  # a metric that shows which process played must differ
            if not (is_process_id or np.array_equal(column, found[name], equal_nan=True)):
                raise WorkerFailed(
                    f"another process got other values of {name} from the same seeds. The rules depend on something "
                    "else, such as the order of a set, an unseeded generator or an old copy of a file. "
                    "Try wb.check_game"
                )


def play(game_id: str, spec: bytes, seeds: Seeds) -> bytes:
    """Pickled here, since loky would send a cell's classes back by value, and so replace the parent's methods."""
    with _captured("play") as (printed, warned):
        result = _games[game_id][1].play(spec, seeds)
        return bytes(ForkingPickler.dumps((result, printed.getvalue(), warned.getvalue())))


def unpacked(played: bytes) -> Any:
    """In the parent: a slice's result and seconds. What its rules printed is printed here."""
    result, *texts = pickle.loads(played)
    for stream, text in zip((sys.stdout, sys.stderr), texts, strict=True):
        if text:
            stream.write(text)
    return result


@contextmanager
def _captured(verb: str) -> Iterator[tuple[io.StringIO, io.StringIO]]:
    """Catches what is printed, and turns an error into words, since the parent may be unable to unpickle it."""
    try:
        with redirect_stdout(io.StringIO()) as printed, redirect_stderr(io.StringIO()) as warned:
            yield printed, warned
    except WorkerFailed:
        raise
    except OtherRules:
        raise WorkerFailed(
            "a module or a data file of the game is not the same on disk as in this process. "
            "Load the game again, or restart the kernel"
        ) from None
    except BaseException as error:
        raise WorkerFailed(f"a worker could not {verb} the game ({type(error).__name__}: {error})") from None
