"""Plain Python on every core. This process starts at once, and never waits for a worker to get ready.

Whatever goes wrong in a worker, its slices are played again here. So an error in the rules is raised by the
designer's own objects, with its whole traceback, and a game that workers cannot play still runs.
"""

import threading
import time
from collections import deque
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from workbench.game.bot import given_with
from workbench.game.fingerprint import writes_outside_state
from workbench.game.interface import Game
from workbench.run.backlog import Backlog, Slice
from workbench.run.parcel import Parcel, Parcels
from workbench.run.tasks import Job, Task
from workbench.run.worker import Unfit, Worker, are_running, worker_at

ONE_CORE = "This ran on one core"

# All chosen. A worker takes most of a second to start, and some hundredths to take up a game.
_TO_START = {"played": 0.1, "left": 1.0}
_TO_REUSE = {"played": 0.02, "left": 0.1}
_SLOW_SLICE_SECONDS = 0.3
_STREAK_SECONDS, _STREAK_GAP_SECONDS = 2.0, 0.2
_MOST_BESIDE_THIS_PROCESS = 3
"""With more workers than this, serving them is a job in itself, and this process stops playing."""

_reasons: "WeakKeyDictionary[type, dict[str, str]]" = WeakKeyDictionary()
_streak = {"began": 0.0, "ended": -_STREAK_GAP_SECONDS}
"""Of runs that follow each other at once, as a search's do. Each may be short, and the whole long."""


def why_one_core(game: Game[Any, Any], bot: str) -> str:
    """A note, if that bot's latest run was long enough for workers and had to do without them."""
    reason = _reasons.get(type(game), {}).get(bot)
    return f"{ONE_CORE}, because {reason}." if reason else ""


def forget_why(task: Task) -> None:
    _reasons.get(type(task.game), {}).pop(task.bot, None)


class Crew:
    def __init__(self, cores: int) -> None:
        self._cores, self._wanted = cores, cores - 1 if cores - 1 <= _MOST_BESIDE_THIS_PROCESS else cores
        self._backlog, self._parcels, self._packing = Backlog(1), Parcels(), threading.Lock()
        self._played: set[tuple[type, str]] = set()
        self._began, self._seconds_a_row = 0.0, 0.0
        self._sample: Slice | None = None
        self._is_called = False
        self._ready: set[Worker] = set()
        self._trouble = ""

    def add(self, piece: Slice) -> None:
        if not self._played:
            self._began = time.monotonic()
            if self._began - _streak["ended"] > _STREAK_GAP_SECONDS:
                _streak["began"] = self._began
        self._played.add((type(piece.task.game), str(piece.task.bot)))
        piece.future.add_done_callback(lambda _: self._note_speed(piece))
        self._backlog.add(piece)

    def _note_speed(self, piece: Slice) -> None:
        if piece.future.exception():
            return
        seconds = piece.future.result()[1]
        self._seconds_a_row = seconds / (piece.stop - piece.start)
        if seconds < _SLOW_SLICE_SECONDS:
            self._sample = piece

    def review(self, rows_left: int) -> None:
        if self._played and self._wanted and not self._is_called and self._is_long(rows_left):
            self._is_called = True
            for place in range(min(self._wanted, rows_left - 1)):
                threading.Thread(target=self._employ, args=(worker_at(place),), name="workbench", daemon=True).start()

    def _is_long(self, rows_left: int) -> bool:
        now = time.monotonic()
        played = now - self._began
        if not self._seconds_a_row:  # a first seed may be slow only because it is the first
            return played > 2 * _SLOW_SLICE_SECONDS
        least = _TO_REUSE if are_running(self._wanted) or now - _streak["began"] > _STREAK_SECONDS else _TO_START
        return played > least["played"] and rows_left * min(self._seconds_a_row, played) > least["left"]

    def close(self) -> None:
        self._backlog.close()
        if self._played:
            _streak["ended"] = time.monotonic()
        for game, bot in self._played if self._trouble else ():
            _reasons.setdefault(game, {})[bot] = self._trouble

    def _is_on(self) -> bool:
        return self._backlog.is_open and not self._trouble

    def _employ(self, worker: Worker) -> None:
        sent: deque[Slice] = deque()
        with worker.hired(self._is_on) as is_hired:
            try:
                if is_hired:
                    self._keep_busy(worker, sent)
            except Exception as error:
                if self._is_on():
                    self._trouble = str(error) if isinstance(error, Unfit) else f"no worker could be used ({error})"
            finally:
                self._backlog.leave_to_others(False)
                for piece in reversed(sent):
                    piece.stays_here = True
                    self._backlog.add(piece)

    def _keep_busy(self, worker: Worker, sent: deque[Slice]) -> None:
        worker.start()
        opened: set[Parcel] = set()
        while self._is_on():
            # A second slice keeps it busy while the first travels back. A slow one would leave others idle at the end.
            most = 2 if 0 < self._seconds_a_row < _SLOW_SLICE_SECONDS else 1
            piece = self._backlog.upcoming(wait=not sent) if len(sent) < most else None
            if piece and self._packed(piece.task)[0] in opened:
                if self._backlog.claim(piece):
                    sent.append(piece)
                    self._send(worker, piece)
            elif sent:
                sent[0].future.set_result(worker.reply())
                sent.popleft()
            elif piece:
                self._introduce(worker, piece.task, opened)
        for _ in sent:  # a worker that answers soon is fit for the next run
            worker.reply()

    def _send(self, worker: Worker, piece: Slice, is_silent: bool = False) -> None:
        parcel, spec = self._packed(piece.task)
        worker.ask("play", parcel.id, spec, piece.task.seeds[piece.start : piece.stop], is_silent)

    def _introduce(self, worker: Worker, task: Task, opened: set[Parcel]) -> None:
        parcel = self._packed(task)[0]
        worker.open(parcel, is_first=not opened)
        opened.add(parcel)
        # It is tried on a slice that has been played already, if one was quick. That one is known to end.
        sample = self._sample if self._sample and self._packed(self._sample.task)[0] is parcel else None
        task, row = (sample.task, sample.start) if sample else (task, 0)
        worker.ask("check_tallies", parcel.id, self._packed(task)[1], task.seeds[row : row + 1])
        worker.reply(is_patient=bool(sample))
        if sample:
            self._send(worker, sample, is_silent=True)
            _check_same(sample, worker.reply(is_patient=True)[0], worker.pid)
        self._ready.add(worker)
        self._backlog.leave_to_others(len(self._ready) == self._cores and self._is_on())

    def _packed(self, task: Task) -> tuple[Parcel, bytes]:
        with self._packing:
            try:
                if self._parcels.has_game_of(task) or not writes_outside_state(
                    task.game, *given_with(task.bot).values()
                ):
                    return self._parcels.of(task)
                # Between two slices, when no memo is half written.
                self._backlog.add(errand := Slice(task, 0, 0, partial(self._parcels.of, task), stays_here=True))
                while not errand.future.done():
                    if not self._is_on():
                        raise Unfit("the run is over")
                    time.sleep(0.01)
                return errand.future.result()[0]  # type: ignore[no-any-return]
            except Exception as error:
                raise Unfit(f"the game cannot be sent to another process ({type(error).__name__}: {error})") from None


def _check_same(sample: Slice, theirs: dict[str, Any], pid: int) -> None:
    """The rules' fingerprint cannot see into a cache, nor the order of a set."""
    if not isinstance(sample.task, Job):
        return
    for name, ours in (sample.future.result()[0] or sample.task.rows(sample.start, sample.stop)).items():
        is_process_id = theirs[name][0] == pid  # a metric that shows which process played must differ
        if not (is_process_id or np.array_equal(ours, theirs[name], equal_nan=True)):
            raise Unfit(
                f"another process got other values of {name} from the same seeds. The rules depend on something "
                "else, such as the order of a set, an unseeded generator or an old copy of a file. Try wb.check_game"
            )
