"""What a game costs to play, in lines of its rules. No clock is read, so an audit is the same on every machine."""

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from workbench.bots.rules import Terms, any_legal, list_legal
from workbench.compiler.primitives import words_of
from workbench.compiler.refusals import Place
from workbench.core.spec.model import Spec
from workbench.state.chance import Rng
from workbench.turns.game import TurnGame
from workbench.turns.referee import Referee

# Fitted to the CPU time of the test games, to within a factor of about two.
_PYTHON = 300
_TREE_DEPTH = 3
_TREE_LINES = 150
_WORDS_A_LINE = 4
_LOG_LINES, _LOG_LINES_A_MOVE = 400, 50

_MOVES_COUNTED = 60


@dataclass(frozen=True)
class Prices:
    """Of one random move, of logging which moves are legal, and of starting a playout."""

    move: float
    logging: float
    start: float
    horizon: int

    @classmethod
    def of(cls, game: TurnGame, spec: Spec, is_compiled: bool) -> Self:
        referee, terms = Referee(game, TurnGame), Terms(game.players(spec), len(game.move_names(spec)))
        move, listing, imagining = _lines_of_rules(referee, spec, terms)
        copying = len(words_of(game.state_type())) / _WORDS_A_LINE
        start = imagining + copying + _TREE_DEPTH * (listing + move) + _TREE_LINES
        slowness = 1 if is_compiled else _PYTHON
        logging = listing * slowness + _LOG_LINES + _LOG_LINES_A_MOVE * terms.moves
        return cls(_rounded(move * slowness), _rounded(logging), _rounded(start * slowness), referee.horizon)

    def playout(self, random_length: Any) -> Any:
        """It starts somewhere in a game, so it is shorter than a whole random one."""
        return self.start + self.move * np.minimum(0.6 * random_length, self.horizon)


def _rounded(price: float) -> float:
    """To a power of two, since versions of Python count lines a little differently."""
    return float(2 ** round(math.log2(max(price, 1))))


def _lines_of_rules(game: Referee, spec: Spec, terms: Terms) -> tuple[float, float, float]:
    """The mean lines that Python runs for a random move, for the list of legal moves, and for imagining."""
    rng, seed, s = Rng(), 0, None
    totals = [0, 0, 0]

    def move() -> None:
        game.apply(spec, s, any_legal(game, spec, terms, s, rng), rng)
        game.over(spec, s)

    for _ in range(_MOVES_COUNTED):
        if s is None or game.over(spec, s):
            s = game.game.reset(spec, seed := seed + 1)
            continue
        seen, seat = s.copy(), game.to_move(spec, s)
        totals[2] += _lines_of(game.imagine, spec, seen, seat, rng) if game.hides else 0
        totals[1] += _lines_of(list_legal, game, spec, terms, s, [])
        totals[0] += _lines_of(move)
    counted = max(_MOVES_COUNTED - seed, 1)
    return totals[0] / counted, totals[1] / counted, totals[2] / counted


def _lines_of(function: Callable[..., Any], *arguments: Any) -> int:
    lines = 0

    def on_line(frame: Any, event: str, _: Any) -> Any:
        nonlocal lines
        lines += event == "line"
        return on_line

    def on_call(frame: Any, *_: Any) -> Any:
        return None if Place(frame.f_code, 0).is_pythons else on_line

    before = sys.gettrace()
    sys.settrace(on_call)
    try:
        function(*arguments)
    finally:
        sys.settrace(before)
    return lines
