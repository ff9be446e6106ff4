"""One game in progress: moves, undo, redo and saving, for any game."""

import copy
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from workbench.base.errors import IllegalMove, SpecError
from workbench.base.json_files import read_json, write_json
from workbench.base.paths import PathLike, path_from
from workbench.draw.default_board.scene import Viewer
from workbench.draw.shapes import Picture
from workbench.game.bot import WantedBot
from workbench.game.former_games import Cause, FormerGame, TakenBack
from workbench.game.interface import Event, Move, game_of
from workbench.game.replays import cases
from workbench.game.replays.move_names import as_given, by_name, legend_of
from workbench.game.replays.snapshots import Tolerance, difference, recorded
from workbench.spec.model import Spec
from workbench.spec.seeds import check_seed

REPLAY_VERSION = 2
"""Version 2 has `move_names`."""
_MOST_FORMER_GAMES, _MOST_LOGGED = 20, 100
_ADVICE = "wb.check_game(spec) finds the cause"


class Play:
    """A spec, a seed and a line of moves, with a position on that line.

    `moves` are the ones made; `upcoming` are the ones that were undone, or that a bot would make.
    One that was given as an index is kept by its name, and reads as the index which that name has now.
    Whatever replaces moves that were made by hand keeps the game in `former_games`, for `bring_back`.
    """

    def __init__(self, spec: Spec, seed: int | None = None) -> None:
        self.game = game_of(spec)
        self._spec = spec
        self._listeners: list[Callable[[], None]] = []
        self._line: list[Move] = []
        self._by_hand = 0  # the length of the line up to its last move from `act`
        self._taken_back: TakenBack | None = None
        self._former: list[FormerGame] = []
        self._before_edits: FormerGame | None = None  # from the first edit that took back moves of this game
        self._bot: str | None = None
        self._unedited: tuple[Spec, str] | None = None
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
        return as_given(copy.deepcopy(self._line[: self.position]), self._names)

    @property
    def upcoming(self) -> list[Move]:
        return as_given(copy.deepcopy(self._line[self.position :]), self._names)

    @property
    def question(self) -> Any:
        """What a game's `flow` is asking: its `seat`, `text` and `options`. None at the end, or with no flow."""
        return self.game.question(self._spec, self.state)

    @property
    def events(self) -> list[Event]:
        """What the last move did."""
        return copy.deepcopy(self._events[-1])

    @property
    def can_undo(self) -> bool:
        return (last := self._last_decision()) is not None and last >= self._undo_floor

    @property
    def is_at_start(self) -> bool:
        return self._last_decision() is None

    @property
    def viewer(self) -> Viewer | None:
        """Whose view the board shows. None is the seat to move."""
        return None

    @property
    def story(self) -> str:
        """The last move in words, which give away nothing that is hidden."""
        if self.position:
            return self._told(self.position)
        return "\n".join(self.game.opening_story(self.state)) or self.game.narrate(self._spec, [])

    @property
    def log(self) -> list[str]:
        """The latest moves in words, as far as the seat that looks may know. A seat's moves in a row share a line."""
        viewer = self.viewer or self.game.viewer_for(self._spec, self.state)
        lines = self.game.opening_story(self.state) if self.position <= _MOST_LOGGED else []
        for position in range(1, self.position + 1)[-_MOST_LOGGED:]:
            state, told = self._stories.get((position, viewer.seat), (None, ""))
            if state is not self._states[position]:
                told = self._told(position, viewer)
                self._stories[position, viewer.seat] = self._states[position], told
            for line in filter(None, told.splitlines()):
                who, colon, what = line.partition(": ")
                if colon and lines and lines[-1].startswith(who + colon):
                    lines[-1] += f"; {what}"
                else:
                    lines.append(line)
        return lines

    @property
    def position(self) -> int:
        """How many moves have been made."""
        return len(self._states) - 1

    @property
    def taken_back(self) -> TakenBack | None:
        """How many moves the last `use` took back and why, until the game goes on without them."""
        return self._taken_back

    @property
    def former_games(self) -> tuple[FormerGame, ...]:
        """The last twenty games that were replaced or cut short, newest first."""
        return tuple(self._former)

    def act(self, move: Move) -> list[Event]:
        """Make a move and return its events. An illegal one raises `IllegalMove` and changes nothing."""
        made, move = self.position, self.game.plain_move(self._spec, self.state, move)
        self._apply(move)
        if self._line[made : made + 1] != self._to_keep([move]):
            self._branch(made, [move])
        self._by_hand, self._taken_back = max(self._by_hand, made + 1), None
        self._notify()
        return self.events

    def undo(self) -> None:
        """Take back the last move, and any bots' answers to it."""
        if (last := self._last_decision()) is None:
            raise IllegalMove("there is no move to undo")
        if not self.can_undo:
            raise IllegalMove(f"undo reaches back {self.game.undo_limit(self._spec)} moves, and no further")
        self.seek(last)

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
        self._taken_back, self._undo_floor = None, min(self._undo_floor, position)
        try:
            for move in self._line[self.position : position]:
                self._apply(move)
        finally:
            self._notify()

    def restart(self, seed: int | None = None) -> None:
        """Start again, on this seed or another."""
        seed = self._seed if seed is None else check_seed(seed)
        replaced = self._as_former("restart") if self._by_hand and not self._is_kept() else None
        self._open(self._spec, seed)
        if replaced:
            self._keep(replaced)
        self._line, self._by_hand, self._taken_back, self._before_edits = [], 0, None, None
        self._notify()

    def use(self, spec: Spec) -> int:
        """Replay the moves under another spec, and return how many no longer fit.

        Those stay upcoming, and are made again when a later `use` allows them. `taken_back` says why.
        """
        game_of(spec)
        if spec.game != self._spec.game:
            raise SpecError(f"this is a game of {self._spec.game}, and cannot use a spec of {spec.game}")
        before, was_whole = self._as_former("edit"), self._taken_back is None
        self._open(spec, self._seed)
        try:
            self._replay(before.position)
        finally:
            if self._taken_back is None:
                self._forget_if_restored()
            elif was_whole:
                self._keep(before)
                self._before_edits = self._before_edits or before
            self._notify()
        return before.position - self.position

    def revert(self, spec: Spec) -> None:
        """`use` an earlier spec, with the moves that edits took back, even if the game has gone on without them."""
        with self.as_one_change():
            self.use(spec)
            if self._before_edits and self._fits(self._before_edits):
                self._switch_to(self._before_edits, spec)

    def bring_back(self, game: FormerGame | None = None) -> None:
        """Return to one of `former_games`, by default the newest, with its spec. The present game is kept in turn."""
        if game is None and self._former:
            game = self._former[0]
        if game is None or game not in self._former:
            raise IllegalMove("there is no such game to bring back")
        self._switch_to(game, game.spec)

    @property
    def bot(self) -> str:
        """The bot that the boards' menus show, and that a studio plots."""
        try:
            return self.game.check_bot(self._spec, self._bot)
        except SpecError:  # an edit has taken away the bot, or one of the lineup's seats
            return self.game.default_bot(self._spec)

    def choose_bot(self, bot: WantedBot) -> None:
        self._bot = self.game.check_bot(self._spec, bot)
        self._notify()

    @property
    def unedited(self) -> Spec:
        """The spec before its edits, whether the board or `edit` made them. Reset goes back to it."""
        return self._unedited[0] if self._unedited else self._spec

    def edit(self, changes: Mapping[str, Any] | None = None, *, bot: WantedBot | None = None) -> Self:
        """Change the spec, and the bot in the menu, as the board would. A board writes this call into its cell."""
        self._open_for_edits()
        with self.as_one_change():
            if changes is not None:
                self.use(self._spec.change(changes))
            if bot is not None:
                self.choose_bot(bot)
        return self

    def _open_for_edits(self) -> tuple[Spec, str]:
        """The spec and the bot that edits are counted from."""
        self._unedited = self._unedited or (self._spec, self.bot)
        return self._unedited

    def hint(self, bot: str | None = None) -> Move | None:
        """The move that a bot would make now, or None when it has none."""
        return next(self._bot_moves(bot), None)

    def follow(self, bot: str | None = None) -> Self:
        """Make a bot's way from here to the end the upcoming moves, to step through with `redo`."""
        self._branch(self.position, list(self._bot_moves(bot)))
        self._taken_back = None
        self._notify()
        return self

    def line_up(self, moves: Iterable[Move]) -> Self:
        """Make `moves` the upcoming ones, keeping no former game. Each is checked only when it is made."""
        self._line[self.position :] = self._to_keep(moves)
        self._by_hand, self._taken_back = min(self._by_hand, len(self._line)), None
        self._notify()
        return self

    def finish(self, bot: str | None = None) -> Self:
        """Let a bot play from here to the end."""
        self.follow(bot).seek(len(self._line))
        return self

    def snapshot(self) -> dict[str, Any]:
        """The whole state, as plain JSON data."""
        return self.game.snapshot(self._spec, self.state)

    def picture(self, picked: tuple[Any, ...] = ()) -> Picture:
        """The board, after clicks on those parts of a move."""
        viewer = self.viewer
        if picked:
            viewer = replace(viewer or self.game.viewer_for(self._spec, self.state), picked=picked)
        return self.game.picture_for(self._spec, self.state, viewer)

    def save(self, path: PathLike) -> Path:
        """Write a replay: the spec, the seed, the moves made, and the state that they led to."""
        moves, state = cases.saved_moves(self.moves), recorded(self.snapshot())
        data = {"replay_version": 1, "seed": self._seed, "moves": moves} | self._legend(
            "replay_version", REPLAY_VERSION
        )
        return write_json(path, data | {"state": state, "spec": self._spec.to_data()})

    def save_case(self, path: PathLike, about: str = "", *, spec_file: PathLike | None = None) -> Path:
        """Write a regression case, for `workbench check`: the moves made, with the state after each.

        The case holds the spec, and so guards the rules. With `spec_file` it follows that file, and guards its
        numbers too.
        """
        spec = self._spec.to_data() if spec_file is None else self._path_to(spec_file, path)
        replayer = cases.replayer_of(self._spec)
        try:
            run = cases.record_run("play", replayer, self._seed, self.moves)
        except (TypeError, LookupError) as error:
            raise SpecError(f"the moves fail once they are JSON: {error}. {_ADVICE}") from None
        end = ChainMap(*[step.get("state", {}) for step in reversed(run["steps"])], run["opening"])
        if found := difference(end, recorded(self.snapshot()), Tolerance(), closed=True):
            raise SpecError(f"the same moves do not lead here again: {found}. {_ADVICE}")
        data = cases.case_data(about, Tolerance(), spec, [run]) | self._legend("case_version", cases.CASE_VERSION)
        cases.read_case(data, path)
        return write_json(path, data)

    def _legend(self, version_key: str, version: int) -> dict[str, Any]:
        """A file with no indexes stays at version 1, which ports read."""
        legend = legend_of(self.moves, self._names)
        return {version_key: version, "move_names": legend} if legend else {}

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

    @property
    def _names(self) -> Sequence[str]:
        return self.game.names_of_indexes(self._spec)

    def _last_decision(self) -> int | None:
        """The position that `undo` goes back to."""
        return self.position - 1 if self.position else None

    def _to_keep(self, moves: Iterable[Move]) -> list[Move]:
        return by_name(copy.deepcopy(list(moves)), self._names)

    def _told(self, position: int, viewer: Viewer | None = None) -> str:
        states, events = self._states[position - 1 : position + 1], copy.deepcopy(self._events[position])
        return self.game.story_for(self._spec, states, events, viewer or self.viewer)

    def _open(self, spec: Spec, seed: int) -> None:
        # The game's cell may have been run again since: a new start takes the new rules.
        game = game_of(spec)
        self._states, self.game = [game.reset(spec, seed)], game
        self._events: list[list[Event]] = [[]]
        self._stories: dict[tuple[int, int], tuple[Any, str]] = {}  # by position and seat, with the state then
        self._spec, self._seed, self._undo_floor = spec, seed, 0

    def _replay(self, wanted: int) -> None:
        """From the opening, make as many of the line's first `wanted` moves as fit."""
        self._taken_back = None
        for move in self._line[:wanted]:
            try:
                self._apply(move)
            except Exception as error:
                self._taken_back = TakenBack(wanted - self.position, self.position + 1, str(error))
                if not isinstance(error, IllegalMove):
                    raise
                return

    def _as_former(self, cause: Cause) -> FormerGame:
        wanted = self.position + (self._taken_back.count if self._taken_back else 0)
        return FormerGame(self._spec, self._seed, tuple(self._line), wanted, cause)

    def _keep(self, game: FormerGame) -> None:
        self._former = [game, *self._former][:_MOST_FORMER_GAMES]

    def _forget(self, game: FormerGame) -> None:
        self._former = [other for other in self._former if other is not game]
        if self._before_edits is game:
            self._before_edits = None

    def _forget_if_restored(self) -> None:
        for game in self.former_games:
            if game.cause == "edit" and self._is_at(game) and game.position <= self.position:
                self._forget(game)

    def _is_at(self, game: FormerGame) -> bool:
        return (game.seed, list(game.line)) == (self._seed, self._line)

    def _is_kept(self) -> bool:
        return any(map(self._is_at, self._former))

    def _fits(self, game: FormerGame) -> bool:
        try:
            Play(self._spec, game.seed).line_up(game.line).seek(game.position)
        except IllegalMove:
            return False
        return True

    def _branch(self, position: int, moves: list[Move]) -> None:
        """Replace the line from `position` on. To replace one undone move is only a correction, and keeps nothing."""
        if self._by_hand > position + 1 and not self._is_kept():
            self._keep(FormerGame(self._spec, self._seed, tuple(self._line), self._by_hand, "branch"))
        self._line[position:] = self._to_keep(moves)
        self._by_hand = min(self._by_hand, position)

    def _switch_to(self, game: FormerGame, spec: Spec) -> None:
        present = self._as_former("swap")
        has_own_moves = self._by_hand and not self._is_at(game)
        is_worth_keeping = (has_own_moves and not self._is_kept()) or (spec is game.spec and spec != self._spec)
        self._open(spec, game.seed)
        self._forget(game)
        if is_worth_keeping:
            self._keep(present)
        self._line, self._by_hand, self._before_edits = list(game.line), len(game.line), None
        try:
            self._replay(game.position)
        finally:
            self._notify()

    def _apply(self, move: Move) -> None:
        self.game.check_not_over(self._spec, self.state, move)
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
