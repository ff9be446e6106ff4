"""What a worker process does."""

import builtins
import io
import os
import queue
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout, suppress
from importlib import invalidate_caches
from pathlib import Path
from typing import Any

from workbench.base.paths import stamp_of
from workbench.game.bot import given_with
from workbench.game.fingerprint import writes_outside_state
from workbench.inspection.libraries import is_library, is_library_file
from workbench.inspection.uses import Walk
from workbench.run.parcel import Contents, OtherRules, Parcel
from workbench.spec.seeds import Seeds

_IDLE_SECONDS = 600


class Unfit(Exception):
    """Why a worker cannot play, in words that follow "because"."""


def serve(connection: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    questions: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(connection, questions), daemon=True).start()
    table = Table()
    sys.stdout, sys.stderr = _Forwarded("stdout", connection), _Forwarded("stderr", connection)
    with suppress(queue.Empty, OSError):
        while True:
            method, arguments = questions.get(timeout=_IDLE_SECONDS)
            try:
                answer = getattr(table, method)(*arguments)
                sys.stdout.flush()
                sys.stderr.flush()
                connection.send(("done", answer))
            except Unfit as error:
                connection.send(("failed", str(error)))
            except BaseException as error:
                verb = "load" if method == "open" else "play"
                connection.send(("failed", f"a worker could not {verb} the game ({type(error).__name__}: {error})"))
    os._exit(0)


def _listen(connection: Any, questions: "queue.SimpleQueue[Any]") -> None:
    """A thread, so that the worker ends with its parent even in the middle of an endless rule."""
    parent = os.getppid()
    try:
        while os.getppid() == parent:
            if connection.poll(1):
                questions.put(connection.recv())
    finally:
        os._exit(0)


class _Forwarded(io.StringIO):
    """Sends whole lines to the parent."""

    def __init__(self, stream: str, connection: Any) -> None:
        super().__init__()
        self._stream, self._connection = stream, connection

    def write(self, text: str) -> int:
        super().write(text)
        if text.endswith("\n"):
            self.flush()
        return len(text)

    def flush(self) -> None:
        if text := self.getvalue():
            self.seek(0)
            self.truncate()
            self._connection.send((self._stream, text))


class Table:
    """The games that this worker has been given in the present run."""

    def __init__(self) -> None:
        self._opened: dict[str, tuple[str, Contents]] = {}
        self._keeps_tally: dict[str, bool] = {}
        self._files = _FilesRead()

    def enter(self, folder: str, paths: list[str], environment: dict[str, str], recursion_limit: int) -> bool:
        """Begin a run, in the parent's surroundings. False if this process may hold an old copy of a file."""
        self._opened.clear()
        os.chdir(folder)
        sys.path[:] = paths
        os.environ.clear()
        os.environ.update(environment)
        sys.setrecursionlimit(recursion_limit)
        invalidate_caches()
        return self._files.are_unchanged()

    def open(self, parcel: Parcel) -> None:
        try:
            with _silenced():
                self._opened[parcel.id] = parcel.rules, parcel.open()
        except OtherRules:
            raise Unfit(
                "a module or a data file of the game is not the same on disk as in this process. "
                "Load the game again, or restart the kernel"
            ) from None
        finally:
            self._files.note_modules()

    def check_tallies(self, parcel_id: str, spec: bytes, seeds: Seeds) -> None:
        """A count or a log would miss this worker's runs. Unlike a memo, it changes when a seed is played again."""
        rules, contents = self._opened[parcel_id]
        with _silenced():  # the parent has warned of whatever does not compile
            contents.game.runs_compiled(contents.spec(spec), contents.bot)
        if rules not in self._keeps_tally:
            bots, digests = given_with(contents.bot).values(), set()
            for _ in range(2 if writes_outside_state(contents.game, *bots) else 0):
                with _silenced():
                    contents.play(spec, seeds)
                digests.add(Walk("__main__").digest((contents.game, *bots)))
            self._keeps_tally[rules] = len(digests) > 1
        if self._keeps_tally[rules]:
            raise Unfit(
                "the rules or the bot keep a count or a log outside the state, which would miss the runs of other "
                "processes. Make it a metric"
            )

    def play(self, parcel_id: str, spec: bytes, seeds: Seeds, is_silent: bool = False) -> tuple[Any, float]:
        with _silenced() if is_silent else nullcontext():
            return self._opened[parcel_id][1].play(spec, seeds)


@contextmanager
def _silenced() -> Iterator[None]:
    """The parent has printed all this already."""
    with Path(os.devnull).open("w", encoding="utf-8") as nowhere, redirect_stdout(nowhere), redirect_stderr(nowhere):
        yield


class _FilesRead:
    """The designer's modules and data files, as they were when this process first read them."""

    def __init__(self) -> None:
        self._stamps: dict[str, tuple[Any, ...]] = {}
        self._modules: set[str] = set()
        # An audit hook would see more, but it is also called for each `id`, which slows down `deepcopy`.
        builtins.open = io.open = self._noting(io.open)

    def _noting(self, open_file: Callable[..., Any]) -> Any:
        def noting(file: Any, mode: str = "r", *arguments: Any, **options: Any) -> Any:
            if "r" in mode and isinstance(file, str | os.PathLike):
                self._note(os.fsdecode(file))
            return open_file(file, mode, *arguments, **options)

        return noting

    def note_modules(self) -> None:
        for name in sys.modules.keys() - self._modules:
            self._modules.add(name)
            if not is_library(name) and isinstance(file := getattr(sys.modules[name], "__file__", None), str):
                self._note(file)

    def _note(self, name: str) -> None:
        if name not in self._stamps and not is_library_file(name) and not name.startswith(("/proc/", "/sys/")):
            self._stamps[name] = stamp_of(name)

    def are_unchanged(self) -> bool:
        return all(stamp_of(name) == stamp for name, stamp in self._stamps.items())
