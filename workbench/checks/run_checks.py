"""The checks that `check_game` makes on one bot's run from one seed."""

import copy
import json
import math
import random
from collections.abc import Callable, Iterator, Mapping
from itertools import chain, islice
from typing import Any, Protocol, runtime_checkable

import numpy as np

from workbench.base.errors import IllegalMove, brief
from workbench.base.plain import plain
from workbench.draw.shapes import Pick, Picture
from workbench.game.interface import Game, Move
from workbench.game.replays.snapshots import EXACT, difference
from workbench.run import empty_columns
from workbench.spec.model import Spec

NOT_DETERMINISTIC = "not deterministic"
NEVER_ENDS = "never ends"

_FIRST_MOVES = 60  # this many moves at the start of a run get every check
_LONG_RUN = 1000  # moves; a longer run is played to its end by hand only once
_OTHER_MOVES = 6
_NONSENSE = "no such move"
_JUNK: tuple[Move, ...] = (_NONSENSE, None, -1, [], {"no": "such move"})
_USE_THE_SEED = "Draw only from a generator that `reset` makes from the seed and keeps in the state"
_EVENTS = 'return None or a list like [{"kind": "roll"}]'
_UNFILLED = -12_345


class CheckFailure(Exception):
    """`run` is the bot, the seed and the moves that show it, if they are not the probe's."""

    def __init__(self, kind: str, detail: str, run: tuple[str, int, tuple[Move, ...]] | None = None) -> None:
        self.kind, self.detail, self.run = kind, detail, run


@runtime_checkable
class _MeasuresRuns(Protocol):
    """A game with metrics that the last state alone does not give."""

    def measure_run(self, spec: Any, bot: str, seed: int, line: list[Move]) -> Mapping[str, Any]: ...


class Probe:
    """The checks of one run. A check that fails raises `CheckFailure`, and `moves` then reproduces the failure."""

    def __init__(self, game: Game[Any, Any], spec: Spec, bot: str, seed: int) -> None:
        self.game, self.spec, self.bot, self.seed = game, spec, bot, seed
        self.moves: list[Move] = []
        self.line: list[Move] = []
        self.states: list[str] = []
        """As JSON: the opening, the state after each of the first moves, and the last state."""
        self.not_compared: dict[str, str] = {}
        """The metrics that `check_batch` could not compare with hand play, and why."""
        self._end: Any = None

    def prerequisites(self) -> list[Callable[[], None]]:
        """The checks to run first, in order. If one fails, no later check would mean anything."""
        return [self.check_reset, self.check_termination, self.check_determinism, self.check_undo]

    def further_checks(self) -> list[Callable[[], None]]:
        return [self.check_saving, self.check_illegal_moves, self.check_bot, self.check_drawing, self.check_batch]

    def check_reset(self) -> None:
        first = self._text(self._reset())
        for _ in range(3):
            self._expect(first, self._reset(), NOT_DETERMINISTIC, f"`reset` gives two openings: {{}}. {_USE_THE_SEED}")

    def check_termination(self) -> None:
        most, was_stopped = self.game.max_moves, False
        try:
            for move in islice(self.game.bot_moves(self.spec, self._reset(), self.bot, self.seed), most + 1):
                self.moves.append(copy.deepcopy(move))
        except ValueError as error:
            if isinstance(error.__context__, IllegalMove):
                raise CheckFailure("a bot breaks the rules", f"its last move is refused: {error.__context__}") from None
            if not (was_stopped := len(self.moves) == most):
                raise
        if was_stopped or len(self.moves) > most:
            advice = "A run needs an end or a step cap: make `over` true, or have the bot return None"
            raise CheckFailure(NEVER_ENDS, f"still going after max_moves, {most:,} moves. {advice}")
        self.line = self.moves

    def check_determinism(self) -> None:
        """The same moves must give the same states twice. No state is copied, so a faulty `copy` cannot cause this."""
        try:
            for state in self._walk(self.line):
                self.states.append(self._text(state))
            self._end = state
            for text, state in zip(self.states, self._walk(self._short(self.line)), strict=False):
                self._expect(text, state, NOT_DETERMINISTIC, f"the same moves give two states: {{}}. {_USE_THE_SEED}")
        except IllegalMove as error:
            self.check_bot()
            detail = f"the last move was legal once, and is now refused: {error}. {_USE_THE_SEED}"
            raise CheckFailure(NOT_DETERMINISTIC, detail) from None
        self.moves = []
        again = self.game.bot_moves(self.spec, self._reset(), self.bot, self.seed)
        for move in [*self.line, None]:
            if (other := next(again, None)) != move:
                advice = "A bot must draw only from the generator that it is given"
                raise CheckFailure(
                    NOT_DETERMINISTIC, f"the bot chose {brief(move)} here, and then {brief(other)}. {advice}"
                )
            self.moves.append(move)

    def check_saving(self) -> None:
        """A replay holds the moves as JSON, which has no tuples."""
        kind, state = "a move does not survive saving", self._reset()
        for move, text in zip(self.line[:_FIRST_MOVES], self.states[1:], strict=False):
            self.moves.append(move)
            saved = json.loads(_as_json(move, "the move", kind))
            detail = f"a replay turns {brief(move)} into {brief(saved)}, and then {{}}. Use lists, not tuples"
            try:
                events = self.game.step(self.spec, state, saved)
            except Exception as error:
                raise CheckFailure(kind, detail.replace("{}", f"`step` raises {error!r}")) from None
            self._expect(text, state, kind, detail)
            if not (events is None or (isinstance(events, list) and all(isinstance(e, dict) for e in events))):
                raise CheckFailure(
                    "bad events", f"`step` returns {brief(events)}. Change the state in place, and {_EVENTS}"
                )
            _as_json(events, "an event", "bad events")
            self.game.narrate(self.spec, events or [])

    def check_undo(self) -> None:
        """A move made on a copy must leave the original alone, because undo goes back to the original."""
        kind, state = "undo leaks", self._reset()
        for move, before, after in zip(self.line[:_FIRST_MOVES], self.states, self.states[1:], strict=False):
            self.moves.append(move)
            advice = "Keep all that changes in the state, and let `copy` share none of it"
            self._step(self.game.copy(state), move)
            self._expect(before, state, kind, f"after undoing the last move, {{}}. {advice}")
            state = self.game.copy(state)
            try:
                self._step(state, move)
            except IllegalMove as error:
                raise CheckFailure(
                    kind, f"the last move, undone and made again, is refused: {error}. {advice}"
                ) from None
            self._expect(after, state, kind, f"after undoing the last move and making it again, {{}}. {advice}")

    def check_illegal_moves(self) -> None:
        """A refused move must change nothing. Play goes on from the same state, to catch changes that show later."""
        kind, state = "an illegal move changes the state", self._reset()
        advice = "Raise IllegalMove before changing anything"
        others, refused = random.Random(self.seed), list[Move]()
        for position, text in enumerate(self.states[: min(len(self.line), _FIRST_MOVES) + 1]):
            made = self.line[:position]
            self.moves = [*made[:-1], *refused, *made[-1:]]
            self._expect(text, state, kind, f"refused moves change something that shows a move later: {{}}. {advice}")
            if self.game.over(self.spec, state):
                return
            tried = [*_JUNK, *made[-1:], *others.sample(self.line, min(len(self.line), _OTHER_MOVES))]
            refused = []
            for move in [*tried, *(self._clicks(state) if position % 20 < 2 else [])]:
                self.moves = [*made, move]
                if self._is_refused(self.game.copy(state), move):
                    self._is_refused(state, move)
                    self._expect(text, state, kind, f"the last move is refused, yet {{}}. {advice}")
                    refused.append(move)
                elif move is _NONSENSE:
                    raise CheckFailure(
                        "nonsense is accepted", "`step` must raise IllegalMove for what is no move at all"
                    )
            if position < len(self.line):
                self._step(state, self.line[position])

    def check_bot(self) -> None:
        if choose := self.game.bot_named(self.bot).choose:
            for state in self._walk(self.line[:_FIRST_MOVES]):
                if not self.game.over(self.spec, state):
                    before = self._text(state)
                    choose(self.spec, state, random.Random(self.seed))
                    self._expect(before, state, "a bot changes the state", "after it chooses, {}. Think on a copy")

    def check_drawing(self) -> None:
        from workbench.draw.png import picture_png

        for position, state in enumerate(chain(self._walk(self.line[:_FIRST_MOVES]), [self._end])):
            if state is self._end:
                self.moves = list(self.line)
            if position % 30 < 2 or state is self._end:
                before, picture = self._text(state), self.game.picture_for(self.spec, state)
                if not isinstance(picture, Picture):
                    raise CheckFailure("bad drawing", f"`draw` must return a Picture, not {brief(picture)}")
                self._expect(before, state, "drawing changes the state", "after `draw`, {}")
                _as_json(_moves_in(picture), "a region's value", "bad drawing")
        if self.bot == next(iter(self.game.bots)) and self.seed == 1:
            picture_png(picture)

    def check_batch(self) -> None:
        """A batch must agree with hand play. Another seed runs first, to catch state that leaks between runs."""
        self.moves = self.line
        columns, metrics = empty_columns(self.game, self.spec, 2), self.game.metrics(self.spec)
        expected = self._measured_by_hand()
        for name, column in columns.items():
            column[:] = not expected.get(name) if column.dtype == bool else _UNFILLED
        columns["seed"][:] = self.seed % 1000 + 1, self.seed
        self.game.runner(self.spec, self.bot)(columns)
        for name, value in expected.items():
            found, labels = columns[name][1].item(), metrics[name].labels
            if labels and -1 <= found < len(labels):
                found = (*labels, None)[found]
            if not _same_number(found, value):
                given = "nothing" if found == _UNFILLED else repr(found)
                detail = f"`runner` gives {given} for {name}, and the same bot's moves by hand give {value!r}"
                raise CheckFailure("batch differs from hand play", detail)

    def _measured_by_hand(self) -> dict[str, Any]:
        if isinstance(self.game, _MeasuresRuns):
            by_hand = self.game.measure_run(self.spec, self.bot, self.seed, copy.deepcopy(self.line))
        else:
            by_hand = self.game.measure(self.spec, self._end)
        values = {}
        for name in self.game.metrics(self.spec):
            if name not in by_hand:
                self.not_compared[name] = "`measure` gives nothing of that name"
            elif isinstance(value := plain(by_hand[name]), dict):
                self.not_compared[name] = "`measure` gives a dict of that name, not one value"
            else:
                values[name] = value
        return values

    def replayed_states(self) -> list[str]:
        """Play the run again and return its `states`, or the first few for a long run. A subprocess calls this."""
        line = list(islice(self.game.bot_moves(self.spec, self._reset(), self.bot, self.seed), _LONG_RUN + 1))
        return [self._text(state) for state in self._walk(self._short(line))]

    @staticmethod
    def _short(line: list[Move]) -> list[Move]:
        return line if len(line) <= _LONG_RUN else line[:_FIRST_MOVES]

    def _reset(self) -> Any:
        self.moves = []
        return self.game.reset(self.spec, self.seed)

    def _step(self, state: Any, move: Move) -> None:
        self.game.step(self.spec, state, copy.deepcopy(move))

    def _walk(self, moves: list[Move]) -> Iterator[Any]:
        """One state, stepped in place: at the opening, after each of the first moves, and after the last."""
        yield (state := self._reset())
        for move in moves:
            self.moves.append(move)
            self._step(state, move)
            if len(self.moves) <= _FIRST_MOVES or len(self.moves) == len(moves):
                yield state

    def _clicks(self, state: Any) -> list[Move]:
        picture = self.game.picture_for(self.spec, self.game.copy(state))
        return _moves_in(picture)[:100]

    def _is_refused(self, state: Any, move: Move) -> bool:
        try:
            self._step(state, move)
        except IllegalMove:
            return True
        except Exception as error:
            advice = "Raise IllegalMove unless the move is one of the legal ones"
            raise CheckFailure("a bad move crashes", f"`step` raises {error!r}. {advice}") from None
        return False

    def _text(self, state: Any) -> str:
        snapshot = self.game.snapshot(self.spec, state)
        text = _as_json(snapshot, "the snapshot", "the snapshot is not JSON")
        if not isinstance(snapshot, dict) or not snapshot or json.loads(text) != snapshot:
            raise CheckFailure(
                "the snapshot is not JSON", f"it must be a dict with text keys and no tuples: {brief(snapshot)}"
            )
        return text

    def _expect(self, text: str, state: Any, kind: str, detail: str) -> None:
        if (now := self._text(state)) != text:
            found = difference({"state": json.loads(text)}, {"state": json.loads(now)}, EXACT, closed=True)
            raise CheckFailure(kind, detail.replace("{}", found or "the snapshot's keys are in another order"))


def _as_json(value: Any, what: str, kind: str) -> str:
    try:
        return json.dumps(value, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise CheckFailure(kind, f"{what} must be lists, dicts, text and finite numbers: {error}") from None


def _same_number(found: Any, expected: Any) -> bool:
    if isinstance(found, float) and isinstance(expected, int | float | None):
        return bool(np.isclose(found, math.nan if expected is None else expected, 1e-9, 0, equal_nan=True))
    return bool(found == expected)


def _moves_in(picture: Any) -> list[Move]:
    return [region.value for region in getattr(picture, "regions", []) if not isinstance(region.value, Pick)]
