"""One game in progress: moves, undo, redo and saving, for any game."""

import copy
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from workbench.core import cases
from workbench.core.errors import IllegalMove, SpecError
from workbench.core.files import PathLike, path_from, read_json, write_json
from workbench.core.game import Event, Move, game_of
from workbench.core.seeds import check_seed
from workbench.core.shapes import Picture
from workbench.core.spec import Spec
from workbench.core.states import Tolerance, difference, recorded

REPLAY_VERSION = 1
_ADVICE = "wb.check_game(spec) finds the cause"


class Play:
    """A spec, a seed and a line of moves, with a position on that line.

    `moves` are the ones made; `upcoming` are the ones that were undone, or that a bot would make.
    """

    def __init__(self, spec: Spec, seed: int | None = None) -> None:
        self.game = game_of(spec)
        self._spec = spec
        self._listeners: list[Callable[[], None]] = []
        self._line: list[Move] = []
        self._wanted: int | None = None  # the position that `use` is trying to get back to
        self._undo_floor = 0
        self._held = False
        self.restart(spec.seed if seed is None else seed)

    @property
    def spec(self) -> Spec:
        return self._spec

    @property
    def seed(self) -> int:
        return self._seed

    @property
    def state(self) -> Any:
        """The game's own state object, for reading."""
        return self._states[-1]

    @property
    def state_before(self) -> Any:
        """The state from before the last move, or None at the start."""
        return self._states[-2] if self.position else None

    @property
    def length(self) -> int:
        """How many moves the line has, made and upcoming."""
        return len(self._line)

    @property
    def moves(self) -> list[Move]:
        return copy.deepcopy(self._line[: self.position])

    @property
    def upcoming(self) -> list[Move]:
        return copy.deepcopy(self._line[self.position :])

    @property
    def events(self) -> list[Event]:
        """What the last move did."""
        return copy.deepcopy(self._events[-1])

    @property
    def can_undo(self) -> bool:
        return self.position > self._undo_floor

    @property
    def position(self) -> int:
        """How many moves have been made."""
        return len(self._states) - 1

    def act(self, move: Move) -> list[Event]:
        """Make a move and return its events. An illegal one raises `IllegalMove` and changes nothing."""
        made = self.position
        self._apply(move)
        if self._line[made : made + 1] != [move]:
            self._line[made:] = [copy.deepcopy(move)]
        self._wanted = None
        self._notify()
        return self.events

    def undo(self) -> None:
        """Take back the last move."""
        if not self.position:
            raise IllegalMove("there is no move to undo")
        if not self.can_undo:
            raise IllegalMove(f"undo reaches back {self.game.undo_limit(self._spec)} moves, and no further")
        self.seek(self.position - 1)

    def redo(self) -> list[Event]:
        """Make the next upcoming move."""
        if self.position == len(self._line):
            raise IllegalMove("there is no move to redo")
        self.seek(self.position + 1)
        return self.events

    def seek(self, position: int) -> None:
        """Go to the state after the first `position` moves of the line."""
        if not 0 <= position <= len(self._line):
            raise IllegalMove(f"position must be from 0 to {len(self._line)}, not {position}")
        del self._states[position + 1 :], self._events[position + 1 :]
        self._wanted, self._undo_floor = None, min(self._undo_floor, position)
        try:
            for move in self._line[self.position : position]:
                self._apply(move)
        finally:
            self._notify()

    def restart(self, seed: int | None = None) -> None:
        """Start again, on this seed or another."""
        seed = self._seed if seed is None else check_seed(seed)
        self._open(self._spec, seed)
        self._line, self._wanted = [], None
        self._notify()

    def use(self, spec: Spec) -> int:
        """Replay the moves under another spec, and return how many no longer fit.

        Those stay upcoming, and are made again when a later `use` allows them.
        """
        game_of(spec)
        if spec.game != self._spec.game:
            raise SpecError(f"this is a game of {self._spec.game}, and cannot use a spec of {spec.game}")
        wanted = self.position if self._wanted is None else self._wanted
        self._open(spec, self._seed)
        for move in self._line[:wanted]:
            try:
                self._apply(move)
            except IllegalMove:
                break
        self._wanted = wanted
        self._notify()
        return wanted - self.position

    def hint(self, bot: str | None = None) -> Move | None:
        """The move that a bot would make now, or None when it has none."""
        return next(self._bot_moves(bot), None)

    def follow(self, bot: str | None = None) -> Self:
        """Make a bot's way from here to the end the upcoming moves, to step through with `redo`."""
        return self.line_up(self._bot_moves(bot))

    def line_up(self, moves: Iterable[Move]) -> Self:
        """Make `moves` the upcoming ones. Each is checked only when it is made."""
        self._line[self.position :] = copy.deepcopy(list(moves))
        self._wanted = None
        self._notify()
        return self

    def finish(self, bot: str | None = None) -> Self:
        """Let a bot play from here to the end."""
        self.follow(bot).seek(len(self._line))
        return self

    def snapshot(self) -> dict[str, Any]:
        """The whole state, as plain JSON data."""
        return self.game.snapshot(self._spec, self.state)

    def picture(self) -> Picture:
        return self.game.draw(self._spec, self.state)

    def save(self, path: PathLike) -> Path:
        """Write a replay: the spec, the seed, the moves made, and the state that they led to."""
        moves, state = cases.saved_moves(self.moves), recorded(self.snapshot())
        data = {"replay_version": REPLAY_VERSION, "seed": self._seed, "moves": moves, "state": state}
        return write_json(path, data | {"spec": self._spec.to_data()})

    def save_case(self, path: PathLike, about: str = "", *, spec_file: PathLike | None = None) -> Path:
        """Write a regression case, for `workbench check`: the moves made, with the state after each.

        The case holds the spec, and so guards the rules. With `spec_file` it follows that file, and guards its
        numbers too.
        """
        spec = self._spec.to_data() if spec_file is None else self._path_to(spec_file, path)
        player = cases.player_of(self._spec)
        try:
            run = cases.record_run("play", player, self._seed, self.moves)
        except (TypeError, LookupError) as error:
            raise SpecError(f"the moves fail once they are JSON: {error}. {_ADVICE}") from None
        end = ChainMap(*[step.get("state", {}) for step in reversed(run["steps"])], run["opening"])
        if found := difference(end, recorded(self.snapshot()), Tolerance(), closed=True):
            raise SpecError(f"the same moves do not lead here again: {found}. {_ADVICE}")
        data = cases.case_data(about, Tolerance(), spec, [run])
        cases.read_case(data, path)
        return write_json(path, data)

    def _path_to(self, spec_file: PathLike, case: PathLike) -> str:
        if self._spec.from_data(read_json(spec_file), str(spec_file)).hash != self._spec.hash:
            raise SpecError(f"{spec_file}: is not the spec that is being played. Save that first")
        return path_from(case, spec_file)

    def watch(self, listener: Callable[[], None]) -> Callable[[], None]:
        """Call `listener` after every change. Returns the function that stops it."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    @contextmanager
    def as_one_change(self) -> Iterator[None]:
        """Listeners hear once, at the end, so that a board is not redrawn for every step on the way."""
        was_held, self._held = self._held, True
        try:
            yield
        finally:
            self._held = was_held
            self._notify()

    def _open(self, spec: Spec, seed: int) -> None:
        # The game's cell may have been run again since: a new start takes the new rules.
        game = game_of(spec)
        self._states, self.game = [game.reset(spec, seed)], game
        self._events: list[list[Event]] = [[]]
        self._spec, self._seed, self._undo_floor = spec, seed, 0

    def _apply(self, move: Move) -> None:
        if self.game.over(self._spec, self.state):
            raise IllegalMove("the game is over")
        state = self.game.copy(self.state)
        self._events.append(self.game.step(self._spec, state, move) or [])
        self._states.append(state)
        if (limit := self.game.undo_limit(self._spec)) is not None:
            self._undo_floor = max(self._undo_floor, self.position - limit)

    def _bot_moves(self, bot: str | None) -> Iterator[Move]:
        bot = self.game.check_bot(self._spec, bot)
        return self.game.bot_moves(self._spec, self.game.copy(self.state), bot, self._seed)

    def _notify(self) -> None:
        for listener in [] if self._held else list(self._listeners):
            listener()

    def __repr__(self) -> str:
        return f"{self._spec.id}, seed {self._seed}, move {self.position}. {self.picture().caption}"
