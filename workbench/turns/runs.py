"""Playing a lineup on many seeds: as machine code, and in Python wherever that cannot go."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.bots.history import new_history, note_move
from workbench.bots.learned import Learned
from workbench.bots.names import Chooser, Seat, networks_of, seat_for, words_to_think
from workbench.bots.rules import Brief, Terms
from workbench.bots.simple import OwnBot, random_bot
from workbench.bots.trained import trained_bot
from workbench.compiler.kinds import BOOL, FLOAT, INT, TupleOf
from workbench.compiler.packing import Packer
from workbench.compiler.program import Program, Stopped
from workbench.compiler.refusals import CannotCompile, Differs
from workbench.state.chance import Rng
from workbench.turns.columns import Readable
from workbench.turns.cross_check import difference_in_runs
from workbench.turns.faults import RuleError, explained
from workbench.turns.programs import (
    NETWORKS,
    REALS,
    SLOWLY,
    TERMS,
    WHOLES,
    CompiledBot,
    Packed,
    cross_check,
    kind_of,
    packed,
    program_for,
    sentence,
    warn,
    warn_once,
)
from workbench.turns.referee import (
    BEATEN,
    IS_UNENDING,
    MADE,
    ROW,
    STEPS,
    Plan,
    Referee,
    Sheets,
    Unending,
    choose,
    play_runs,
)

_PLAN = TupleOf((WHOLES, WHOLES, WHOLES, INT, BOOL, BOOL, BOOL, NETWORKS), Plan)
_SHEETS = TupleOf((WHOLES, WHOLES, WHOLES, WHOLES, REALS, WHOLES, REALS, REALS), Sheets)
_FIRST_STEPS = 1024
_MOVES_PROBED = 200
_MORE_MEMORY = 2**26  # words, chosen: for rules whose lists outgrow the usual room


@dataclass(frozen=True)
class Played:
    """A row a run. With a log, run i also has the rows from starts[i] to starts[i + 1] of the other arrays.

    Those are its opening and the position after each move, so the last has no seat or move, and says -1.
    """

    length: NDArray[np.int64]
    _endings: NDArray[np.int64]
    scores: NDArray[np.float64]
    fields: list[NDArray[Any]]
    _steps: NDArray[np.int64]
    _values: NDArray[np.float64]
    _readables: Sequence[Readable]

    @cached_property
    def ended(self) -> NDArray[np.bool_]:
        return self._endings > 0

    @property
    def beaten(self) -> NDArray[np.bool_]:
        """Whether the game's one side won."""
        return self._endings == BEATEN  # type: ignore[no-any-return]

    @cached_property
    def starts(self) -> NDArray[np.int64]:
        return np.concatenate([[0], np.cumsum(self.length + 1)])

    @property
    def seats(self) -> NDArray[np.int64]:
        return self._steps[:, 0]

    @property
    def moves(self) -> NDArray[np.int64]:
        return self._steps[:, 1]

    @property
    def step_fields(self) -> list[NDArray[Any]]:
        return _read(self._readables, self._steps)

    @property
    def step_numbers(self) -> NDArray[Any]:
        """`step_fields` as a column each. Whole numbers are not copied."""
        if any(each.is_optional or each.kind is FLOAT for each in self._readables):
            return np.stack(self.step_fields, axis=1, dtype=np.float64)
        return self._steps[:, 2 : 2 + len(self._readables)]

    @property
    def legal(self) -> NDArray[np.bool_]:
        """A column a move. This and the following need a log with choices."""
        return self._steps[:, 2 + sum(len(each.offsets) for each in self._readables) :].astype(bool)

    @property
    def standings(self) -> NDArray[np.float64]:
        """A column a seat: the game's estimate, or its score so far."""
        return self._values[:, : self.scores.shape[1]]

    @property
    def searched(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Where the search moved: each move's playouts, and the mover's mean share of the win, or else its score."""
        playouts, means = np.hsplit(self._values[:, self.scores.shape[1] :], 2)
        return playouts, means


def _read(readables: Sequence[Readable], rows: NDArray[np.int64]) -> list[NDArray[Any]]:
    columns, first = [], 2
    for each in readables:
        columns.append(each.read(rows[:, first : first + len(each.offsets)]))
        first += len(each.offsets)
    return columns


class Runs:
    """One spec and one lineup. Several threads may play at once."""

    def __init__(
        self, referee: Referee, spec: Any, terms: Terms, bot: str, seats: Sequence[Seat], as_python: bool = False
    ) -> None:
        self._referee, self._spec, self._terms, self._bot, self._seats = referee, spec, terms, bot, seats
        self._may_compile = referee.game.compiled and not as_python
        self._helped = {seat.chooser: self._with_help(seat) for seat in seats}
        if any(seat.chooser is not random_bot and not isinstance(seat.chooser, OwnBot) for seat in seats):
            referee.check_for_secrets(spec)
        is_trained = any(seat.policy for seat in seats)
        self._networks = networks_of(seats, referee.game._seen_type(spec)) if is_trained else ()
        self._steps_a_run = 16.0
        self._replayed: tuple[Any, ...] = (None, [], None, None)

    def _with_help(self, seat: Seat) -> Chooser:
        return (
            CompiledBot(seat) if self._may_compile and seat.chooser not in (random_bot, trained_bot) else seat.chooser
        )

    @cached_property
    def _lineup(self) -> tuple[tuple[Chooser, ...], Program | None]:
        """The bots of its program, and that. A game's own come along if they can, to save compiling it for each."""
        seated = [random_bot, *self._helped]
        own = [
            seat_for(name, bot).chooser
            for name, bot in self._referee.game.bots.items()
            if bot.choose and not isinstance(bot.choose, Learned)
        ]
        for wanted in (own + seated, seated):
            # In a fixed order, so that a lineup with its seats swapped needs no other program.
            choosers = tuple(sorted(dict.fromkeys(wanted), key=_name_of))
            program = _program_of_runs(self._referee, choosers, self._spec) if self._may_compile else None
            if program and not program.refusal:
                break
        return choosers, program

    @property
    def _choosers(self) -> tuple[Chooser, ...]:
        return self._lineup[0]

    @cached_property
    def _compiled(self) -> tuple[Program, Packed] | str:
        """The program and the spec's words, or else why there are none."""
        referee, (_, program) = self._referee, self._lineup
        if program is None:
            return ""
        spec = packed(self._spec, referee)
        if isinstance(spec.words, CannotCompile):
            warn(referee, text := sentence(spec.words))
            return text
        for seats in ([Seat(random_bot)] * len(self._seats), self._seats):
            bots = frozenset(seat.chooser for seat in seats)
            cross_check(program, bots, partial(self._difference, program, spec, seats))
        if isinstance(program.refusal, Differs):  # a compiled bot would have the same rules in it
            self._helped = {chooser: chooser for chooser in self._helped}
        if program.refusal:
            warn_once(referee, program, unless=self._fails_at_once)
            return sentence(program.refusal)
        return program, spec

    def _difference(self, program: Program, spec: Packed, seats: Sequence[Seat]) -> str:
        def in_python(plan: Plan, out: Sheets) -> None:
            play_runs(self._referee, self._choosers, self._spec, self._terms, plan, out, len(out.seeds))

        numbered = [(self._choosers.index(seat.chooser), seat.budget) for seat in seats]
        compiled = partial(self._in_machine_code, program, spec)
        return difference_in_runs(self._referee, self._terms, numbered, self._networks, compiled, in_python)

    def _in_machine_code(self, program: Program, spec: Any, plan: Plan, out: Sheets) -> int:
        packer, rest = Packer(), TupleOf(program.arguments.items[1:])
        words = [*spec.words, *packer.words((self._terms, plan, out, len(out.seeds)), rest)]
        for_search = words_to_think(self._seats, self._terms)
        try:
            return program(words, for_search)
        except Stopped as stop:
            if not stop.lacks_memory:
                raise
        out.report[:] = 0
        return program(words, for_search + _MORE_MEMORY)

    def _fails_at_once(self) -> bool:
        """A typo stops the compiler too, and Python's error says it better than a warning about speed."""
        game, seats = self._referee.game, [Seat(random_bot) if seat.budget else seat for seat in self._seats]
        probe = Runs(self._referee, self._spec, self._terms, self._bot, seats, as_python=True)
        try:
            probe.play([1], cut_at=min(_MOVES_PROBED, game.max_moves))
        except RuleError:
            return True
        return False

    @property
    def is_compiled(self) -> bool:
        return not isinstance(self._compiled, str)

    @property
    def why_not_compiled(self) -> str:
        """Empty if it is compiled, or was not meant to be."""
        return self._compiled if isinstance(self._compiled, str) else ""

    def move(self, s: Any, seat: int, seed: int, made: int, *, as_python: bool = False) -> int:
        """What the seat's bot does here, when it is move `made` + 1 of a run of that seed. It is a number."""
        chooser, budget, _ = self._seats[seat]
        s = self._referee.numbered(self._spec, s)
        (rng := Rng())._restart(seed, made + 1)
        helped = chooser if as_python else self._helped[chooser]
        return choose(
            self._referee,
            helped,
            self._spec,
            self._terms,
            s,
            rng,
            Brief(budget, np.empty(0), self._history(s), self._networks),
        )

    def _history(self, s: Any) -> Any:
        """Of a state that is played by hand. Its moves are made again, from where the last such state stood."""
        if not (self._networks and self._referee.keeps_secrets and (run := vars(s).get("_run"))):
            return new_history()
        game, moves, (seed, done, replayed, history) = self._referee, run.moves(), self._replayed
        if seed != run.seed or moves[: len(done)] != done:
            done, replayed, history = [], next(game.positions(self._spec, run.seed, ())), new_history()
            history[0] = 0
        for move in moves[len(done) :]:
            seat, number = game.to_move(self._spec, replayed), game.number_of(self._spec, replayed, move)
            game.advance(self._spec, self._terms, replayed, number, replayed._run.rng)
            note_move(history, seat, number)
        self._replayed = run.seed, moves, replayed, history
        return history

    def play(
        self,
        seeds: Any,
        fields: Sequence[Readable] = (),
        *,
        log: bool = False,
        choices: bool = False,
        cut_at: int | None = None,
        spent: Played | None = None,
    ) -> Played:
        """`log` keeps every position, and `choices` also what was legal and thought. `cut_at` ends long runs.

        The log of `spent` is written over, which is quicker than getting fresh memory.
        """
        players, moves = self._terms.players, self._terms.moves
        plan = Plan(
            np.array([self._choosers.index(seat.chooser) for seat in self._seats], np.int64),
            np.array([seat.budget for seat in self._seats], np.int64),
            np.array([offset for each in fields for offset in each.offsets], np.int64),
            self._referee.game.max_moves if cut_at is None else cut_at,
            cut_at is not None,
            log or choices,
            choices,
            self._networks,
        )
        width, rows = 2 + len(plan.fields), len(seeds)
        step_width, value_width = (width + moves, players + 2 * moves) if choices else (width, 0)
        room = _FIRST_STEPS + int(self._steps_a_run * rows) if plan.logs else 0
        old: Any = spent._steps.base if spent else ()
        out = Sheets(
            np.ascontiguousarray(seeds, np.int64),
            np.zeros(4, np.int64),
            np.empty(plan.most_moves, np.int64),
            np.empty(rows * width, np.int64),
            np.empty(rows * players),
            sheet := old if len(old) > room * step_width else np.empty(room * step_width * 5 // 4, np.int64),
            np.empty(-(-len(sheet) // step_width) * value_width),  # as many rows, since only `steps` is checked
            np.zeros(2 * moves if choices else 0),
        )
        while not self._fill(plan, out):
            out = out._replace(steps=np.tile(out.steps, 2), values=np.tile(out.values, 2))
        ends, used = out.ends.reshape(rows, width), int(out.progress[STEPS])
        if plan.logs and rows:  # so that the next log need not grow
            self._steps_a_run = 1.1 * used / rows
        steps = out.steps[: used * step_width].reshape(used, step_width)
        values = out.values[: used * value_width].reshape(used, value_width)
        scores = out.scores.reshape(rows, players)
        return Played(ends[:, 0], ends[:, 1], scores, _read(fields, ends), steps, values, fields)

    def _fill(self, plan: Plan, out: Sheets) -> bool:
        """False if the log needs more room."""
        rows = len(out.seeds)

        def so_far() -> tuple[int, list[int]]:
            return int(out.seeds[out.progress[ROW]]), out.line[: out.progress[MADE]].tolist()

        with explained(self._spec, self._bot, so_far, self._referee):
            if isinstance(self._compiled, str):
                return self._in_python_until(rows, plan, out)
            while True:
                try:
                    return self._in_machine_code(*self._compiled, plan, out) == rows
                except Stopped as stopped:
                    stop = stopped
                stop.raise_if_endless()
                if out.progress[IS_UNENDING]:
                    raise Unending(plan.most_moves)
                # Python now raises the error that the machine code met, or else gets this one run through.
                if not self._in_python_until(row := int(out.progress[ROW]) + 1, plan, out):
                    return False
                out.progress[ROW] = row
                cause = stop.reason or "they do something that only Python can"
                warn(self._referee, f"Some runs are played as plain Python, {SLOWLY}, because {cause}.")

    def _in_python_until(self, stop: int, plan: Plan, out: Sheets) -> bool:
        out.report[:] = 0
        choosers = [self._helped.get(chooser) for chooser in self._choosers]
        return play_runs(self._referee, choosers, self._spec, self._terms, plan, out, stop) == stop


def _program_of_runs(referee: Referee, choosers: tuple[Chooser, ...], of: Any) -> Program:
    def entry(spec: Any, terms: Terms, plan: Plan, out: Sheets, stop: int) -> int:
        return play_runs(referee, choosers, spec, terms, plan, out, stop)

    return program_for(referee, choosers, entry, (kind_of(of), TERMS, _PLAN, _SHEETS, INT))


def _name_of(chooser: Chooser) -> str:
    return str(getattr(chooser.choose if isinstance(chooser, OwnBot) else chooser, "__name__", ""))
