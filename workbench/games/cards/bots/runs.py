"""Whole fights: each bot played to the end, for one state, for many seeds or for given deck orders."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench import kit
from workbench.compiler.kernels import minstd as rng
from workbench.compiler.kernels.jit import template
from workbench.game.recording import Recording
from workbench.games.cards.bots.choices import FUTURES, greedy_move, lookahead_move, random_move
from workbench.games.cards.bots.optimum import GAVE_UP, MAX_POSITIONS, best_line
from workbench.games.cards.bots.tape import Tape, begin, blank_tape, note
from workbench.games.cards.engine.piles import at
from workbench.games.cards.engine.rules import LEGAL, refusal, start, start_with, step
from workbench.games.cards.engine.state import blank_states, decode, encode, encode_script, pack
from workbench.games.cards.spec import CardsSpec
from workbench.kit import Bot, Columns, Metric, Record, SpecError, inlined, kernel

BOTS = {
    "script": Bot("Follows the spec's `strategy`, skipping the moves that it cannot make"),
    "random": Bot("Plays random affordable cards, and ends the turn when it has none"),
    "greedy": Bot("Plays the card with the most damage plus useful block, one move at a time"),
    "lookahead": Bot(f"Tries each move against {FUTURES} imagined orders of the bag; never sees the real one"),
    "optimal": Bot("Searches every line with the bag's order known", caveat="upper bound: sees the bag"),
}
_STEPWISE = ("random", "greedy", "lookahead")
_RANDOM, _GREEDY = 0, 1

Line = NDArray[np.int64]

METRICS = {
    "won": Metric("The enemy fell", "bool"),
    "playerHp": Metric("The player's HP at the end", "int32", title="player HP left"),
    "enemyHp": Metric("The enemy's HP at the end", "int32", title="enemy HP left"),
    "played": Metric("Cards played", "int32", title="number of cards played"),
    "gold": Metric("rewardGold for a win, or else 0", "int32"),
    "over": Metric("The fight ended; false when a script ran out first", "bool", title="share of fights that end"),
    "lastTurn": Metric("The turn on which the fight ended, as the board shows it", "int32", title="number of turns"),
}


def opening(spec: CardsSpec, seed: int) -> Record:
    state: Record = blank_states()[0]
    start(pack(spec), state, seed)
    return state


class Fights:
    """One bot on one spec, packed for the kernel."""

    def __init__(self, spec: CardsSpec, bot: str) -> None:
        if bot == "script" and not spec.strategy:
            others = ", ".join(name for name in BOTS if name != bot)
            raise SpecError(f"{spec.id}: strategy: is empty, so the script bot has no moves. Other bots: {others}")
        self._spec, self._bot, self._rules = spec, bot, pack(spec)
        self._rows_a_fight = 32.0

    def from_seeds(self, columns: Columns) -> None:
        self._run(_SEEDED, blank_states(), columns)

    def from_orders(self, orders: NDArray[np.uint8], columns: Columns) -> None:
        """Each row of `orders` is a deck that is dealt as it is."""
        self._run(orders, blank_states(), columns)

    def moves(self, state: Record, seed: int) -> list[str]:
        """The bot's moves from `state` on. A script takes up at the start of the current turn."""
        states = blank_states()
        states[0] = state
        line = self._run(_RESUMED, states, _blank_columns(np.array([seed], np.int64)), state.turn)
        return [decode(move) for move in line]

    def recorded(self, fields: Sequence[str], seeds: Line) -> Recording:
        """`fields` after every move. If the tape turns out too short, the fights are played again on a longer one."""
        states = blank_states()
        while True:
            tape = *_, rows, starts = blank_tape(states, fields, len(seeds), int(self._rows_a_fight * len(seeds)))
            self._run(_SEEDED, states, _blank_columns(seeds), tape=tape)
            self._rows_a_fight = 1.25 * starts[-1] / len(seeds)
            if starts[-1] <= len(rows):
                return starts, rows[: starts[-1]]

    def _run(
        self, orders: NDArray[np.uint8], states: NDArray[Any], columns: Columns, turn: int = 1, tape: Tape = None
    ) -> Line:
        """Fill the columns, and return the moves of the last fight."""
        line = np.empty(self._spec.params.turnLimit * (self._spec.rules.playsPerTurn + 1), np.int64)
        outcomes = tuple(columns[name] for name in METRICS)
        batch = (self._rules, states, line, columns["seed"], orders, outcomes, tape)
        if self._bot == "script":
            length = _run_script(*batch, encode_script(self._spec.strategy, turn))
        elif self._bot == "optimal":
            length = _run_optimal(*batch)
        else:
            length = _run_stepwise(*batch, _STEPWISE.index(self._bot))
        if length < 0:
            raise SpecError(
                f"{self._spec.id}: seed {-length} has too many lines for the optimal bot to prove the best "
                f"(its limit is {MAX_POSITIONS:,} positions). Lower turnLimit, or use the lookahead bot"
            )
        return line[:length]


def replayed(spec: CardsSpec, fields: Sequence[str], lines_of: Callable[[Line], list[Any]], seeds: Line) -> Recording:
    """The same as `Fights.recorded`, for a bot that chooses its moves outside the kernel."""
    rules, states, lines = pack(spec), blank_states(), lines_of(seeds)
    tape = *_, rows, starts = blank_tape(states, fields, len(seeds), len(seeds) + sum(map(len, lines)))
    for fight, line in enumerate(lines):
        start(rules, states[0], int(seeds[fight]))
        begin(tape, rules, states[0], fight)
        for move in line:
            step(rules, states[0], encode(move))
            note(tape, rules, states[0], fight)
    return starts, rows


def _blank_columns(seeds: Line) -> Columns:
    return {name: np.empty(len(seeds), metric.dtype) for name, metric in METRICS.items()} | {"seed": seeds}


# In place of deck orders: shuffle from the seed, or carry on from the state as it stands.
_SEEDED = np.empty((0, 0), np.uint8)
_RESUMED = np.empty((1, 0), np.uint8)


@template
def _fight_each(
    player: Callable[..., int],
    rules: Record,
    states: NDArray[Any],
    line: Line,
    seeds: Line,
    orders: NDArray[np.uint8],
    outcomes: Any,
    tape: Tape,
    option: Any,
) -> int:
    """Returns the length of the last line, or minus the seed on which the search gave up."""
    state, length = states[0], 0
    for row in range(len(seeds)):
        if len(orders) == 0:
            start(rules, state, seeds[row])
        elif orders.size:
            start_with(rules, state, orders[row])
        begin(tape, rules, state, row)
        length = player(rules, states, line, seeds[row], tape, row, option)
        if length == GAVE_UP:
            return -seeds[row]  # type: ignore[no-any-return]
        _note_end(rules, state, outcomes, row)
    return length


@template
def _note_end(rules: Record, state: Record, outcomes: Any, row: int) -> None:
    won, player_hp, enemy_hp, played, gold, over, last_turn = outcomes
    won[row], over[row] = state.won, state.over
    player_hp[row], enemy_hp[row] = state.player.hp, state.enemy.hp
    played[row], gold[row] = state.played, state.won * rules.rewardGold
    last_turn[row] = state.turn - state.over + state.won


@kernel
def note_ends(rules: Record, states: NDArray[Any], outcomes: Any) -> None:
    """Fill the columns of METRICS from fights that were played elsewhere."""
    for row in range(len(states)):
        _note_end(rules, states[row], outcomes, row)


# Each of these can be the `player` above. It plays states[0] to the end, fills `line` and returns the number of moves.


@inlined
def _script(rules: Record, states: NDArray[Any], line: Line, seed: int, tape: Tape, fight: int, script: Line) -> int:
    state, length = states[0], 0
    for index in range(len(script)):
        move = script[index]
        if refusal(rules, state, move) == LEGAL:
            step(rules, state, move)
            note(tape, rules, state, fight)
            line[at(length)] = move
            length += 1
            if state.over:
                break
    return length


@template
def _stepwise(rules: Record, states: NDArray[Any], line: Line, seed: int, tape: Tape, fight: int, bot: int) -> int:
    state, length, roll = states[0], 0, kit.stream(seed, rng.BOT_STREAM)
    while not state.over:
        if bot == _RANDOM:
            roll = kit.advance(roll)
            line[length] = random_move(rules, state, roll)
        elif bot == _GREEDY:
            line[length] = greedy_move(rules, state)
        else:
            line[length] = lookahead_move(rules, state, states[1:])
        step(rules, state, line[length])
        note(tape, rules, state, fight)
        length += 1
    return length


@template
def _optimal(rules: Record, states: NDArray[Any], line: Line, seed: int, tape: Tape, fight: int, option: None) -> int:
    length = best_line(rules, states[0], line)
    for index in range(length):
        step(rules, states[0], line[index])
        note(tape, rules, states[0], fight)
    return length


# Three separate kernels, so that a first run compiles only the kind of bot that it uses.


@kernel
def _run_script(
    rules: Any, states: Any, line: Line, seeds: Line, orders: Any, out: Any, tape: Tape, script: Line
) -> int:
    return _fight_each(_script, rules, states, line, seeds, orders, out, tape, script)


@kernel
def _run_stepwise(rules: Any, states: Any, line: Line, seeds: Line, orders: Any, out: Any, tape: Tape, bot: int) -> int:
    return _fight_each(_stepwise, rules, states, line, seeds, orders, out, tape, bot)


@kernel
def _run_optimal(rules: Any, states: Any, line: Line, seeds: Line, orders: Any, out: Any, tape: Tape) -> int:
    return _fight_each(_optimal, rules, states, line, seeds, orders, out, tape, None)
