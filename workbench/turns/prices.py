"""What a game costs to play, in lines of its rules. A compiled line takes about half a nanosecond.

No clock is read, so work that is fitted to these prices is the same on every machine.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from workbench.bots.names import Seat
from workbench.bots.rules import Brief, Terms, any_legal, list_legal
from workbench.compiler.primitives import words_of
from workbench.spec.model import Spec
from workbench.state.chance import Rng
from workbench.turns.lines import lines_of
from workbench.turns.referee import Referee

# Fitted to the CPU time of the test games, to within a factor of about two.
_PYTHON = 300
_TREE_DEPTH = 3
_TREE_LINES = 150
_WORDS_A_LINE = 4
_LOG_LINES, _LOG_LINES_A_MOVE = 400, 50
_A_LINE, _KERNEL_CALLS = 0.5, 60_000  # nanoseconds
_TRAINING_LINES, _NETWORK_LINES = 200, 1_500

# Chosen.
_MOVES_COUNTED, _PLAYOUTS_COUNTED = 60, 4


@dataclass(frozen=True)
class Prices:
    """Of one random move, of logging which moves are legal, and of starting a playout."""

    move: float
    logging: float
    start: float
    horizon: int

    @classmethod
    def of(cls, referee: Referee, spec: Spec, is_compiled: bool) -> Self:
        game = referee.game
        game.runs_of(spec, "random").play([1, 2, 3], cut_at=_MOVES_COUNTED)  # it explains any error in the rules
        terms = game._terms(spec)
        move, listing, imagining, asking, _ = _lines_of_rules(referee, spec, terms)
        copying = len(words_of(referee.state_type())) / _WORDS_A_LINE
        start = imagining + copying + _TREE_DEPTH * (listing + move) + _TREE_LINES
        slowness = 1 if is_compiled else _PYTHON
        logging = asking * slowness + _LOG_LINES + _LOG_LINES_A_MOVE * terms.moves
        return cls(_rounded(move * slowness), _rounded(logging), _rounded(start * slowness), referee.horizon)

    def playout(self, random_length: Any) -> Any:
        """It starts somewhere in a game, so it is shorter than a whole random one."""
        return self.start + self.move * np.minimum(0.6 * random_length, self.horizon)


def training_prices(referee: Referee, spec: Spec, rivals: Sequence[Seat], is_compiled: bool) -> tuple[float, float]:
    """The nanoseconds of one move in training, apart from the learner's network: as it is played, and as Python."""
    game, terms = referee.game, referee.game._terms(spec)
    move, listing, imagining, _, scoring = _lines_of_rules(referee, spec, terms)
    lines = move + listing + scoring + imagining * referee.imagines_itself + _TRAINING_LINES
    for chooser, budget, policy in rivals[:1]:
        if policy:
            lines += _NETWORK_LINES * (1 + 2 * budget) / (1 if is_compiled else _PYTHON) + budget * _TREE_DEPTH * lines
        elif not game.over(spec, s := next(referee.positions(spec, 1, ()))):
            few = Brief(min(budget, _PLAYOUTS_COUNTED), np.empty(0), None, ())
            with suppress(Exception):  # training will explain it
                lines += lines_of(chooser, referee, spec, terms, s, Rng(), few) * max(1, budget / _PLAYOUTS_COUNTED) / 2
    in_python = _rounded(lines * _A_LINE * _PYTHON + _KERNEL_CALLS) * game._slowness
    return _rounded(lines * _A_LINE) if is_compiled else in_python, in_python


def _rounded(price: float) -> float:
    """To a power of two, since versions of Python count lines a little differently."""
    return float(2 ** round(math.log2(max(price, 1))))


def _lines_of_rules(game: Referee, spec: Spec, terms: Terms) -> list[float]:
    """The mean lines that Python runs to make a random move, list the legal ones, imagine, and ask about each move."""
    rng, seed, s = Rng(), 0, None
    totals = [0] * 5

    def move() -> None:
        game.apply(spec, s, any_legal(game, spec, terms, s, rng), rng)
        game.over(spec, s)

    def ask() -> None:
        for each in range(0 if game.asks else terms.moves):
            game.legal(spec, s, each)

    for _ in range(_MOVES_COUNTED):
        if s is None or game.over(spec, s):
            s = next(game.positions(spec, seed := seed + 1, ()))
            continue
        seen, seat = s.copy(), game.to_move(spec, s)
        totals[2] += lines_of(game.imagine, spec, seen, seat, rng) if game.hides else 0
        totals[1] += (listing := lines_of(list_legal, game, spec, terms, s, []))
        totals[3] += lines_of(ask) if game.lists else listing
        totals[4] += sum(lines_of(game.standing, spec, s, each) for each in range(terms.players))
        totals[0] += lines_of(move)
    counted = max(_MOVES_COUNTED - seed, 1)
    return [total / counted for total in totals]
