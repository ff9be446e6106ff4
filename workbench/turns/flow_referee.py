"""A game's `flow` as moves that bots can make. Down to `rebuilt`, the same lines run as machine code and as Python."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from workbench.base.errors import IllegalMove, brief
from workbench.bots.rules import Terms
from workbench.compiler.library.intrinsics import address_of_row, make_room
from workbench.compiler.primitives import ASKED, duplicate, in_machine_code, native, words_of
from workbench.compiler.refusals import Place
from workbench.flows.catalog import as_json, label_of, move_name, moves_of
from workbench.flows.context import NO_ANSWER, enter_flow
from workbench.flows.numbering import PLACE, PLACE_BITS, key_of
from workbench.flows.paused import begun, freeze, misuse, thaw
from workbench.flows.questions import Question
from workbench.state.chance import Rng
from workbench.turns.referee import MOST_NAMED, Referee
from workbench.turns.trial_games import catalog_for, look_for_secrets

OVER = -1
_MOVES_PLACED = 500  # chosen


@dataclass(frozen=True)
class FlowReferee(Referee):
    asks = True

    @property
    def lists(self) -> bool:
        return True

    @property
    def keeps_secrets(self) -> bool:
        return self.state_type._has_secrets and self.state_type._sizes.seats > 1  # type: ignore[no-any-return]

    def _run(self, spec: Any, s: Any, rng: Any, place: int, options: Any) -> None:
        """To the next question. `options` is a list to put them in, or None."""
        enter_flow(self, spec, s, rng, place, options)
        if s._is_together and place != NO_ANSWER:
            s._answers[s._asked] = place + 1
        flow = begun(self.game.flow(spec, s, rng))
        if s._offered:
            flow = thaw(s._frames, s._offered, flow)
        s._frames.clear()
        for item in flow:
            if item is not ASKED:
                raise misuse(flow, item)
            freeze(s._frames, flow)
            return
        s._asked, s._text, s._offered = OVER, "", 0

    def setup(self, spec: Any, s: Any, rng: Any) -> None:
        self._run(spec, s, rng, NO_ANSWER, None)

    def apply(self, spec: Any, s: Any, move: int, rng: Any) -> None:
        self._run(spec, s, rng, s._frames[self._position(s, move)] & PLACE, None)

    def advance(self, spec: Any, terms: Terms, s: Any, move: int, rng: Any) -> None:
        trail = None if in_machine_code() else s._paused.trail and (self._position(s, move), s._paused.trail)
        super().advance(spec, terms, s, move, rng)
        _keep_trail(s, trail)

    def begin(self, spec: Any, s: Any, rng: Any) -> None:
        super().begin(spec, s, rng)
        _keep_trail(s, (rng.key, None))

    def _position(self, s: Any, move: int) -> int:
        """Among those offered, or -1."""
        for position in range(s._offered):
            if s._frames[position] >> PLACE_BITS == move:
                return position
        return -1

    def legal(self, spec: Any, s: Any, move: int) -> bool:
        return self._position(s, move) >= 0

    def listed(self, s: Any) -> Any:
        return (s._frames[position] >> PLACE_BITS for position in range(s._offered))

    def any_listed(self, s: Any, rng: Any) -> int:
        return s._frames[rng.below(s._offered)] >> PLACE_BITS  # type: ignore[no-any-return]

    def to_move(self, spec: Any, s: Any) -> int:
        return s._asked  # type: ignore[no-any-return]

    def over(self, spec: Any, s: Any) -> bool:
        return s._asked == OVER  # type: ignore[no-any-return]

    def imagine(self, spec: Any, s: Any, player: int, rng: Any) -> None:
        """The seats that have answered in secret are asked again, after this one."""
        self.game.imagine(spec, s, player, rng)
        for seat in range(len(s._answers) if s._is_together else 0):
            s._answers[seat] *= seat == player

    def is_kept(self, spec: Any, s: Any, card: int) -> bool:
        rows = s._sizes.row_count
        if s._asked == OVER or card >= rows:
            return s._asked != OVER  # type: ignore[no-any-return]
        if in_machine_code():
            return address_of_row(card) in s._frames
        row = s._sizes.rows_in(spec)[card]
        return any(each is row for each in s._paused.kept)

    def question(self, spec: Any, s: Any) -> Question:
        if not in_machine_code():
            return s._paused.put()  # type: ignore[no-any-return]
        options: list[Any] = [None] * 0
        make_room(options, s._offered)
        self._run(spec, duplicate(s), Rng(), NO_ANSWER, options)
        return Question(s._asked, s._text, options)

    def chosen(self, spec: Any, s: Any, seen: Any, choose: Any, rng: Any) -> Any:
        question = self.question(spec, s)
        options, choice = list(question.options), choose(spec, seen, question, rng)
        for position in range(len(options)):
            if key_of(0, options[position]) == key_of(0, choice):
                return s._frames[position] >> PLACE_BITS
        raise ValueError(f"the bot chose {brief(as_json(choice))}, which is not an option of {question.text!r}")

    def rebuilt(self, spec: Any, terms: Terms, s: Any, line: Any) -> Any:
        made, rng = self.state_type(), Rng(key=int(line[0]))
        self.begin(spec, made, rng)
        for step in range(1, len(line)):
            self.advance(spec, terms, made, made._frames[int(line[step])] >> PLACE_BITS, rng)
        if list(words_of(made)) != list(words_of(s)):
            raise ValueError("the state has been changed by hand")
        return made

    def line_to(self, s: Any) -> Any:
        line, trail = [], s._paused.trail
        while trail:
            line.append(trail[0])
            trail = trail[1]
        return np.array(line[::-1], np.int64)

    def numbered(self, spec: Any, s: Any) -> Any:
        made = self.game.copy(s)
        if not self.over(spec, s):
            self._run(spec, made, Rng(), NO_ANSWER, None)
            _keep_trail(made, s._paused.trail)
        return made

    def moves_now(self, spec: Any, s: Any) -> list[Any]:
        return [] if self.over(spec, s) else moves_of(s._paused.question.options)

    def move_of(self, s: Any, number: int) -> Any:
        return moves_of(s._paused.question.options)[self._position(s, number)]

    def number_of(self, spec: Any, s: Any, move: Any) -> int:
        moves, given = self.moves_now(spec, s), as_json(move)
        for spell, wanted in ((repr, repr(given)), (label_of, given), (lambda each: move_name(s._text, each), given)):
            if wanted in (spellings := list(map(spell, moves))):
                return s._frames[spellings.index(wanted)] >> PLACE_BITS  # type: ignore[no-any-return]
        if not moves:
            raise IllegalMove("the game is over")
        listed = ", ".join(map(repr, moves[:MOST_NAMED])) + (", ..." if len(moves) > MOST_NAMED else "")
        raise IllegalMove(f"{brief(given)} is not an option of {s._paused.question.text!r}. The options are {listed}")

    def name_of(self, spec: Any, s: Any, number: int) -> str:
        return move_name(s._text, self.move_of(s, number))

    def board_moves(self, spec: Any, seed: int, line: Sequence[int]) -> list[Any]:
        known = self.catalog.moves
        if all(number < len(known) for number in line):
            return [known[number] for number in line]
        return [self.move_of(s, number) for number, s in zip(line, self.positions(spec, seed, line), strict=False)]

    def last_asked(self, spec: Any, seed: int, line: Sequence[int]) -> Place | None:
        *_, s = self.positions(spec, seed, list(line)[:_MOVES_PLACED])
        return s._paused.place  # type: ignore[no-any-return]

    def with_catalog(self, spec: Any) -> "FlowReferee":
        return replace(self, catalog=catalog_for(self, spec))

    def check_for_secrets(self, spec: Any) -> None:
        look_for_secrets(self, spec)


@native("unmodelled")
def _keep_trail(s: Any, trail: Any) -> None:
    s._paused = s._paused and s._paused._replace(trail=trail)
