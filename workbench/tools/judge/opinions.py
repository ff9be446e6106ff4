"""What bots make of a person's decision: what each would do, and how much a trained one thinks the move cost."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.bots.history import new_history, note_move
from workbench.bots.names import Seat, networks_of
from workbench.bots.rules import Brief, Rules, Terms, list_legal
from workbench.bots.trained import share_of_win, trained_bot, weigh_leads
from workbench.compiler.primitives import duplicate, new_reals, overwrite
from workbench.learning.network import evaluate
from workbench.spec.model import Spec
from workbench.state.chance import Rng
from workbench.tools.judge.decisions import Decision
from workbench.turns.game import TurnGame
from workbench.turns.programs import CompiledBot
from workbench.turns.referee import LONGEST_PLAYOUT

_LUCKS = 2**62
_OWN_LUCK = 2**40
"""Added to a move's number, so that no bot here draws the numbers that one at the table did."""


class Opinions:
    """For one spec. `trained` is the checked name of a trained bot."""

    def __init__(self, game: TurnGame, spec: Spec, trained: str) -> None:
        self.game, self.spec, self._names = game, spec, game.move_names(spec)
        self._referee, self._terms = game.referee(spec), game._terms(spec)
        self._networks = networks_of(game._seats(spec, trained), game._seen_type(spec))
        self.is_compiled = game.runs_compiled(spec, "random")
        self._tries = CompiledBot(Seat(_try_both)) if self.is_compiled else _try_both
        self._runs: dict[str, Any] = {}

    def name(self, at: Decision, move: int) -> str:
        """In a flow, a rare option has a number only for the question at hand."""
        return self._referee.name_of(self.spec, at.state, move) if self._referee.asks else self._names[move]

    def chances(self, at: Decision) -> NDArray[np.float64]:
        """With which the trained bot makes each of the legal moves."""
        options, found = np.array(at.legal), np.zeros(self._terms.players + len(at.legal))
        words = self._referee.seen(self.spec, at.state, at.seat, _luck(at, 0))
        count = evaluate(self._networks[at.seat], words, at.seat, at.history, options, len(options), found)
        by_move = dict(zip(options[:count].tolist(), found[self._terms.players :], strict=False))
        return np.array([by_move.get(move, 0.0) for move in at.legal])

    def draws(self, at: Decision, bot: str, count: int) -> list[int]:
        """What the bot does there, so many times."""
        if bot not in self._runs:
            self._runs[bot] = self.game.runs_of(self.spec, bot)
        first = _OWN_LUCK + at.position * count
        return [self._runs[bot].move(at.state, at.seat, at.table.seed, first + draw) for draw in range(count)]

    def losses(self, at: Decision, better: int, playouts: int, stage: int) -> NDArray[np.float64]:
        """How much more the seat got after `better` than after its own move, in each playout. A stage has new luck."""
        report = np.full(2 + playouts, np.nan)
        report[:2] = better, at.made
        brief = Brief(0, report, at.history, self._networks)
        self._tries(self._referee, self.spec, self._terms, at.state, _luck(at, stage), brief)
        return report[2:][np.isfinite(report[2:])]  # type: ignore[no-any-return]


def _luck(at: Decision, stage: int) -> Rng:
    (rng := Rng())._restart(at.table.seed, -_OWN_LUCK * (stage + 1) - at.position)
    return rng


def _try_both(game: Rules, spec: Any, terms: Terms, s: Any, rng: Any, brief: Brief) -> int:
    """Shaped as a bot, to be compiled as one. `report` has two moves, and gets their difference in each playout.

    What the seat cannot see is dealt again each time, so that it is not blamed for bad luck.
    """
    me, seen, after, report = game.to_move(spec, s), duplicate(s), duplicate(s), brief.report
    own, values = Brief(0, report, new_history(), brief.networks), new_reals(terms.players)
    chance, choice = Rng(), Rng()
    for row in range(2, len(report)):
        overwrite(seen, s)
        if game.hides:
            game.imagine(spec, seen, me, rng)
        luck, gap = rng.below(_LUCKS), 0.0
        if not (game.legal(spec, seen, int(report[0])) and game.legal(spec, seen, int(report[1]))):
            continue
        for which in range(2):
            overwrite(after, seen)
            own.history[:] = brief.history
            chance._restart(luck, 0)
            choice._restart(luck, 1)
            move = int(report[which])
            for _ in range(LONGEST_PLAYOUT):
                note_move(own.history, game.to_move(spec, after), move)
                game.apply(spec, after, move, chance)
                if game.over(spec, after):
                    break
                move = trained_bot(game, spec, terms, after, choice, own)
            leaders = weigh_leads(game, spec, terms, after, 1.0, values)
            got = share_of_win(game, spec, terms, after, values[me], leaders) if terms.plays_to_win else values[me]
            gap += -got if which else got
        report[row] = gap
    return list_legal(game, spec, terms, s, [])[0]
