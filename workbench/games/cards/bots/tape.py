"""The tape on which compiled fights write their numbers after every move, for curves."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.games.cards.engine.rules import attack
from workbench.games.cards.engine.state import FIGHTER, STATE
from workbench.kit import Record, inlined

Tape = Any
"""(the state as int64 words, each column's source, the rows, where each fight starts), or None in a plain run.

Numba compiles a kernel apart for None, and leaves the recording out of it.
"""

_GOLD, _DRAW, _INCOMING, _LAST_TURN = range(-4, 0)


def _word(name: str, part: str = "hp") -> int:
    fields: Any = STATE.fields
    return int(fields[name][1] + FIGHTER.fields[part][1]) // 8  # type: ignore[index]


_SIDES = ("player", "enemy")
_CONDITIONS = ("strength", "vulnerable", "weak")

# A source is a word of the state or, below 0, a number that is worked out. Names are the snapshot's, then the state's.
SOURCES = {
    "playerHp": _word("player"),
    "enemyHp": _word("enemy"),
    "block": _word("player", "block"),
    "enemyBlock": _word("enemy", "block"),
    "lastTurn": _LAST_TURN,
    **{name: _word(name) for name in ("turn", "energy", "played", "dealt", "over", "won", "reshuffles")},
    "playedThisTurn": _word("played_this_turn"),
    "gold": _GOLD,
    "incoming": _INCOMING,
    "hand.length": _word("held"),
    "draw.length": _DRAW,
    "discard.length": _word("discarded"),
    "exhausted.length": _word("exhausted"),
    **{f"{side}Conditions.{name}": _word(side, name) for side in _SIDES for name in _CONDITIONS},
    **{f"{side}.{name}": _word(side, name) for side in _SIDES for name in ("hp", "block", *_CONDITIONS)},
}


def blank_tape(states: NDArray[Any], fields: Sequence[str], fights: int, rows: int) -> Tape:
    sources = np.array([SOURCES[name] for name in fields], np.int64)
    return states.view(np.int64), sources, np.empty((rows, len(fields))), np.zeros(fights + 1, np.int64)


@inlined
def begin(tape: Tape, rules: Record, state: Record, fight: int) -> None:
    if tape is not None:
        tape[3][fight + 1] = tape[3][fight]
        note(tape, rules, state, fight)


@inlined
def note(tape: Tape, rules: Record, state: Record, fight: int) -> None:
    """Add a row. Those that do not fit are only counted."""
    if tape is not None:
        words, sources, rows, starts = tape
        row = starts[fight + 1]
        starts[fight + 1] = row + 1
        if row < len(rows):
            for column in range(len(sources)):
                source = sources[column]
                rows[row, column] = words[source] if source >= 0 else _worked_out(rules, state, source)


@inlined
def _worked_out(rules: Record, state: Record, source: int) -> int:
    if source == _INCOMING:
        return attack(rules, rules.intents[state.intent], state.enemy, state.player)
    if source == _GOLD:
        return int(state.won * rules.rewardGold)
    return int(state.bag_size - state.drawn if source == _DRAW else state.turn - state.over + state.won)
