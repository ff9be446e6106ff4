"""A game's `flow` as moves that bots can make. Down to `rebuilt`, the same lines run as machine code and as Python."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from workbench.base.errors import IllegalMove, SpecError, brief
from workbench.bots.rules import Terms
from workbench.compiler.kinds import INT
from workbench.compiler.packing import Packer
from workbench.compiler.primitives import ASKED, duplicate, in_machine_code, native, words_of
from workbench.compiler.program import Endless, Stopped
from workbench.compiler.refusals import Place
from workbench.flows import trials
from workbench.flows.catalog import Catalog, as_json, closed, label_of, move_name, moves_of, open_catalog
from workbench.flows.context import NO_ANSWER, enter_flow
from workbench.flows.numbering import MOVES, PLACE, PLACE_BITS, key_of
from workbench.flows.paused import begun, freeze, misuse, thaw
from workbench.flows.questions import Question
from workbench.state.chance import Rng
from workbench.turns.programs import TERMS, WHOLES, packed, program_for
from workbench.turns.referee import MOST_NAMED, Referee

OVER = -1
# Chosen: what trial games may use up.
_MOST_GAMES, _MOST_QUESTIONS, _MOST_OPTIONS = 300, 6_000, 100_000
_MOST_TWINNED, _MOST_TWINNED_IN_PYTHON, _MOST_FAULTS = 60_000, 1_500, 4
_MOST_CATALOGS, _MOVES_PLACED = 64, 500


@native("address_of_row")
def _address_of_row(number: int) -> int:
    raise NotImplementedError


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
            return _address_of_row(card) in s._frames
        return any(each is s._sizes.rows_in(spec)[card] for each in s._paused.kept)

    def question(self, spec: Any, s: Any) -> Question:
        if not in_machine_code():
            return s._paused.question._replace(options=list(s._paused.question.options))  # type: ignore[no-any-return]
        options: list[Any] = [None] * 0
        _make_room(options, s._offered)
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
        kept, key = self.script.catalogs, (self.state_type, spec.hash)
        if (found := kept.get(key)) is None:
            found = kept[key] = self._surveyed(spec)
            for old in list(kept)[:-_MOST_CATALOGS]:
                kept.pop(old, None)
        return replace(self, catalog=found)

    def _surveyed(self, spec: Any) -> Catalog:
        try:
            return self._explored(spec, self.game.compiled)
        except Stopped:
            return self._explored(spec, False)

    def _explored(self, spec: Any, may_compile: bool) -> Catalog:
        """An error is left for a true run to tell, with its bot and its seed."""
        trying, faults = replace(self, catalog=open_catalog()), 0
        tally = np.zeros(trials.TRIES + trying.catalog.words[MOVES], np.int64)
        play = trying._trial(spec, tally, False, may_compile) or trying._trial(spec, tally, False, False)
        for seed in range(1, 1 + _MOST_GAMES):
            if (
                tally[trials.QUESTIONS] > _MOST_QUESTIONS
                or tally[trials.OPTIONS] > _MOST_OPTIONS
                or faults == _MOST_FAULTS
            ):
                break
            try:
                play(seed)
            except Stopped:
                raise
            except Exception as error:
                faults = _MOST_FAULTS if isinstance(error, Endless) else faults + 1
        if not (faults or tally[trials.QUESTIONS]):
            raise never_asks(self.game)
        return closed(trying.catalog, spec, int(tally[trials.WIDEST]))

    def check_for_secrets(self, spec: Any) -> None:
        if self.catalog.has_no_secrets:
            return
        tally, faults = np.zeros(trials.TRIES, np.int64), 0
        compiled, in_python = (self._trial(spec, tally, True, each) for each in (self.game.compiled, False))
        most = _MOST_TWINNED if self.game.compiled and compiled else _MOST_TWINNED_IN_PYTHON
        for seed in range(1, most):
            if tally[trials.QUESTIONS] + seed > most or faults == _MOST_FAULTS:
                break
            with suppress(Stopped, Endless):
                if most == _MOST_TWINNED and not compiled(seed):
                    continue
            faults += most == _MOST_TWINNED
            try:
                in_python(seed)
            except trials.SecretInVariable as error:
                raise trials.SecretInVariable(f"{spec.id}: {error}") from None
            except Exception:  # a bot will meet it too, and say more
                faults += most != _MOST_TWINNED
        self.catalog.has_no_secrets = True

    def _trial(self, of: Any, tally: Any, is_twinned: bool, may_compile: bool) -> Any:
        """A function that plays one seed. None if it cannot be compiled."""
        game, terms = self, self.game._terms(of, int(self.catalog.words[MOVES]))

        def entry(spec: Any, terms: Terms, tally: Any, is_twinned: int, seed: int) -> int:
            if is_twinned:
                return trials.meets_secret(game, spec, terms, seed, tally)
            return trials.explore(game, spec, terms, seed, tally)

        if not may_compile:
            return lambda seed: entry(of, terms, tally, is_twinned, seed)
        spec, packer = packed(of, self), Packer()
        program = program_for(self, trials, entry, (spec.kind, TERMS, WHOLES, INT, INT))
        if program.refusal or not isinstance(spec.words, list):
            return None
        words = [*spec.words, *packer.words(terms, TERMS), *packer.words(tally, WHOLES), is_twinned]

        def play(seed: int, _alive: Any = (spec, packer)) -> int:
            try:
                return program([*words, seed])
            except Stopped as stop:
                stop.raise_if_endless()
                raise

        return play


@native("make_room")
def _make_room(items: list[Any], count: int) -> None:
    raise NotImplementedError


@native("unmodelled")
def _keep_trail(s: Any, trail: Any) -> None:
    s._paused = s._paused and s._paused._replace(trail=trail)


def never_asks(game: Any) -> SpecError:
    code = game.flow.__code__
    return SpecError(f"the flow at {Place(code, code.co_firstlineno)} ends without asking. Write `yield kit.ask(...)`")
