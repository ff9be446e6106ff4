"""The loop that plays a game of turns. The same lines run as machine code and as Python."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import index
from typing import Any, NamedTuple

import numpy as np

from workbench.base.errors import IllegalMove, unknown
from workbench.bots.history import new_history, note_move
from workbench.bots.rules import NO_MOVE as NOTHING_LEGAL
from workbench.bots.rules import Brief, Terms, fate, seat_to_move
from workbench.bots.watching import OPENING, make_true_move, watched
from workbench.compiler.primitives import array_of, duplicate, merges_calls, overwrite, words_of
from workbench.flows.catalog import BLANK, Catalog
from workbench.flows.script import Script
from workbench.game.replays.move_names import distinct, index_in
from workbench.state.chance import Rng

LONGEST_PLAYOUT = 2_000  # chosen: beyond this, random play says little

MOST_NAMED = 12

ROW, MADE, STEPS, IS_UNENDING = range(4)
"""The words of `Sheets.progress`."""
NO_MOVE = -1
BEATEN = 2
"""A run's ending where one side has won against the game. Any other end is 1, and a run that is cut short has 0."""


class Unending(Exception):
    def __str__(self) -> str:
        where = "".join(f", asking at {place}" for place in self.args[1:] if place)
        return f"the game is still going after {self.args[0]:,} moves{where}. Give it an end, or raise its `max_moves`"


@dataclass(frozen=True)
class Referee:
    """A `TurnGame` as the bots see it. It keeps their words out of the designer's class."""

    game: Any
    usual: Any
    """The class whose `imagine`, `estimate` and the like the game may have replaced."""
    state_type: Any
    """The game's, with the sizes that the spec gives it."""
    script: Script = field(compare=False)
    catalog: Catalog = field(default=BLANK, compare=False)
    asks = False

    @property
    def hides(self) -> bool:
        return self.state_type._has_secrets or self.imagines_itself

    @property
    def imagines_itself(self) -> bool:
        return type(self.game).imagine is not self.usual.imagine

    @property
    def keeps_secrets(self) -> bool:
        return self.state_type._has_secrets and type(self.game).players is not self.usual.players

    @property
    def has_goal(self) -> bool:
        return type(self.game).beat_game is not self.usual.beat_game

    @property
    def horizon(self) -> int:
        has_estimate = type(self.game).estimate is not self.usual.estimate
        return self.game.playout_moves if has_estimate else LONGEST_PLAYOUT

    @property
    def lists(self) -> bool:
        return self.game._lists_moves  # type: ignore[no-any-return]

    def listed(self, s: Any) -> Any:
        return self.game._listed_moves(s)

    def any_listed(self, s: Any, rng: Any) -> int:
        if not (options := self.listed(s)):
            raise ValueError(NOTHING_LEGAL)
        return options[rng.below(len(options))]  # type: ignore[no-any-return]

    def setup(self, spec: Any, s: Any, rng: Any) -> None:
        self.game.setup(spec, s, rng)

    def begin(self, spec: Any, s: Any, rng: Any) -> None:
        """`setup`, in a true game."""
        s._bind(spec)
        if s._is_tracked:
            watched(self, spec, s, OPENING, rng)
        else:
            self.setup(spec, s, rng)

    def advance(self, spec: Any, terms: Terms, s: Any, move: int, rng: Any) -> None:
        """`apply`, in a true game: the seats note what they see. Imagined games do without that."""
        if s._is_tracked:
            make_true_move(self, spec, terms, s, move, rng)
        else:
            self.apply(spec, s, move, rng)

    def is_kept(self, spec: Any, s: Any, card: int) -> bool:
        """Whether a variable may hold that card."""
        return False

    def chosen(self, spec: Any, s: Any, seen: Any, choose: Any, rng: Any) -> Any:
        return choose(spec, seen, rng)

    def rebuilt(self, spec: Any, terms: Terms, s: Any, line: Any) -> Any:
        """A state of Python's, for machine code to play on. `line` is what `line_to` gave."""
        return s

    def to_move(self, spec: Any, s: Any) -> int:
        return index(self.game.to_move(spec, s))

    @merges_calls
    def legal(self, spec: Any, s: Any, move: int) -> bool:
        return bool(self.game.legal(spec, s, move))

    def apply(self, spec: Any, s: Any, move: int, rng: Any) -> None:
        self.game.apply(spec, s, move, rng)

    def over(self, spec: Any, s: Any) -> bool:
        return bool(self.game.over(spec, s))

    def beat_game(self, spec: Any, s: Any) -> bool:
        if (is_beaten := self.game.beat_game(spec, s)) is None:
            raise TypeError("`beat_game` gives None, and it must say True or False")
        return bool(is_beaten)

    def score(self, spec: Any, s: Any, player: int) -> float:
        score = float(self.game.score(spec, s, player))
        if score - score != 0:
            raise ValueError(f"`score` gives {score} for seat {player}, and it must be finite")
        return score

    def standing(self, spec: Any, s: Any, player: int) -> float:
        if type(self.game).estimate is self.usual.estimate or self.over(spec, s):
            return self.score(spec, s, player)
        return float(self.game.estimate(spec, s, player))

    def imagine(self, spec: Any, s: Any, player: int, rng: Any) -> None:
        self.game.imagine(spec, s, player, rng)

    def seen(self, spec: Any, s: Any, player: int, rng: Any) -> Any:
        """A game's own `imagine` may hide more than its fields declare."""
        if self.game._observes:
            return self.game._observation(spec, s, player)
        if not self.imagines_itself:
            return array_of(s)
        imagined = duplicate(s)
        self.imagine(spec, imagined, player, rng)
        return array_of(imagined)

    # Between moves as people give them and the numbers that bots use. None of this is compiled.

    def with_catalog(self, spec: Any) -> "Referee":
        return self

    def check_for_secrets(self, spec: Any) -> None:
        """Before a bot may look ahead or learn."""

    def line_to(self, s: Any) -> Any:
        return np.zeros(1, np.int64)

    def numbered(self, spec: Any, s: Any) -> Any:
        """A state that is played by hand, as one whose moves have this referee's numbers."""
        return s

    def moves_now(self, spec: Any, s: Any) -> list[Any]:
        count = 0 if self.game.over(spec, s) else len(self.game.move_names(spec))
        return [move for move in range(count) if self.game.legal(spec, s, move)]

    def move_of(self, s: Any, number: int) -> Any:
        return number

    def number_of(self, spec: Any, s: Any, move: Any) -> int:
        """A move is its index or its name."""
        names = self.game.move_names(spec)
        if isinstance(move, str):
            meant = [index for index, name in enumerate(names) if name == move]
            meant = meant or [index for index, name in enumerate(distinct(names)) if name == move]
        else:
            meant = [] if (given := index_in(names, move)) is None else [given]
        if not meant:
            raise IllegalMove(f"{unknown('move', move, names)}, or an index from 0 to {len(names) - 1}")
        if (found := next((each for each in meant if self.game.legal(spec, s, each)), None)) is None:
            legal = [names[each] for each in self.moves_now(spec, s)]
            listed = ", ".join(legal[:MOST_NAMED]) + (", ..." if len(legal) > MOST_NAMED else "")
            raise IllegalMove(f"{names[meant[0]]} is not legal now. Legal: {listed or 'nothing'}")
        return found

    def name_of(self, spec: Any, s: Any, number: int) -> str:
        return self.game.move_names(spec)[number]  # type: ignore[no-any-return]

    def board_moves(self, spec: Any, seed: int, line: Sequence[int]) -> list[Any]:
        return list(line)

    def last_asked(self, spec: Any, seed: int, line: Sequence[int]) -> Any:
        """For a run that does not end, a line of the rules that it keeps coming to, or None."""

    def positions(self, spec: Any, seed: int, line: Iterable[int]) -> Iterator[Any]:
        """One state, at the opening and then after each move."""
        s, terms = self.numbered(spec, self.game.reset(spec, seed)), self.game._terms(spec)
        yield s
        for move in line:
            self.advance(spec, terms, s, move, s._run.rng)
            yield s


class Plan(NamedTuple):
    """What to play and to write down. `fields` are offsets into the state."""

    chooser_at: Any
    budget_at: Any
    fields: Any
    most_moves: int
    may_cut: bool
    """A run that reaches `most_moves` ends there, and is no error."""
    logs: bool
    logs_choices: bool
    networks: Any = ()


class Sheets(NamedTuple):
    """Flat arrays. `ends` and `scores` have a row a run, and `steps` and `values` a row a position."""

    seeds: Any
    progress: Any
    line: Any
    """The moves of the present run."""
    ends: Any
    """Its length, how it ended, and the fields."""
    scores: Any
    steps: Any
    """The seat, its move and the fields. With choices, also whether each move is legal."""
    values: Any
    """With choices: each seat's standing, and the search's report."""
    report: Any


def choose(game: Any, chooser: Any, spec: Any, terms: Terms, s: Any, rng: Any, brief: Brief) -> int:
    move = chooser(game, spec, terms, s, rng, brief)
    if not 0 <= (move := index(move)) < terms.moves:
        raise ValueError(f"the bot chose {move}, and a move is an index from 0 to {terms.moves - 1}")
    if not game.legal(spec, s, move):
        raise ValueError(f"the bot chose move {move}, which is not legal")
    return move


def play_runs(game: Referee, choosers: Any, spec: Any, terms: Terms, plan: Plan, out: Sheets, stop: int) -> int:
    """Play the rows from progress[ROW] up to `stop`. It returns early, at the start of a run, if `steps` is full."""
    blank, s, rng, own = game.state_type(), game.state_type(), Rng(), Rng()
    history, remembers = new_history(), game.keeps_secrets and len(plan.networks) > 0
    width = 2 + len(plan.fields) + (terms.moves if plan.logs_choices else 0)
    for row in range(int(out.progress[ROW]), stop):
        seed, made, step = int(out.seeds[row]), 0, int(out.progress[STEPS])
        out.progress[ROW], out.progress[MADE] = row, 0
        overwrite(s, blank)
        rng._restart(seed, 0)
        game.begin(spec, s, rng)
        history[0] = 0
        while True:
            is_over, seat, move = game.over(spec, s), NO_MOVE, NO_MOVE
            if not is_over and made < plan.most_moves:
                seat = seat_to_move(game, spec, terms, s)
                own._restart(seed, made + 1)
                brief = Brief(int(plan.budget_at[seat]), out.report, history, plan.networks)
                move = choose(game, choosers[int(plan.chooser_at[seat])], spec, terms, s, own, brief)
            if plan.logs:
                if (end := (step + made + 1) * width) > len(out.steps):
                    return row
                _log(s, plan, out.steps, end - width, seat, move)
                if plan.logs_choices:
                    _log_choices(game, spec, terms, out, s, step + made, end, move)
            if move == NO_MOVE:
                break
            out.line[made] = move
            out.progress[MADE] = made = made + 1
            game.advance(spec, terms, s, move, rng)
            if remembers:
                note_move(history, seat, move)
        # Written down, so that Python need not play all those moves again to learn why the machine code stopped.
        out.progress[IS_UNENDING] = is_unending = not (is_over or plan.may_cut)
        if is_unending:
            raise Unending(made)
        if plan.logs:
            out.progress[STEPS] = step + made + 1
        first = row * (2 + len(plan.fields))
        out.ends[first], out.ends[first + 1] = made, BEATEN if fate(game, spec, terms, s) > 0 else int(is_over)
        _copy_fields(s, plan.fields, out.ends, first + 2)
        for seat in range(terms.players):
            out.scores[row * terms.players + seat] = game.score(spec, s, seat)
    return stop


def _copy_fields(s: Any, fields: Any, into: Any, first: int) -> None:
    if len(fields):
        words = words_of(s)
        for number in range(len(fields)):
            into[first + number] = words[int(fields[number])]


def _log(s: Any, plan: Plan, steps: Any, first: int, seat: int, move: int) -> None:
    steps[first], steps[first + 1] = seat, move
    _copy_fields(s, plan.fields, steps, first + 2)


def _log_choices(game: Referee, spec: Any, terms: Terms, out: Sheets, s: Any, step: int, end: int, move: int) -> None:
    for each in range(terms.moves):
        out.steps[end - terms.moves + each] = move != NO_MOVE and not game.lists and game.legal(spec, s, each)
    if game.lists and move != NO_MOVE:
        for each in game.listed(s):
            out.steps[end - terms.moves + each] = 1
    first = step * (terms.players + len(out.report))
    for each in range(terms.players):
        out.values[first + each] = game.standing(spec, s, each)
    for each in range(len(out.report)):
        out.values[first + terms.players + each], out.report[each] = out.report[each], 0.0
