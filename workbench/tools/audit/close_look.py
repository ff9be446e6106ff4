"""Successive halving, to find one position that clears a suspect move: ever longer searches of ever fewer positions.

In play the search is too brief to tell a move that is never right from one that is seldom right.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from workbench.bots.names import Seat
from workbench.bots.rules import Brief
from workbench.bots.search import search_bot
from workbench.spec.model import Spec
from workbench.state.chance import Rng
from workbench.stats.estimates import mean_of
from workbench.tools.audit.playing import AuditSetup
from workbench.tools.audit.records import Array, Log
from workbench.tools.audit.verdicts import CANNOT_TELL, CHECK_ALPHA, FINE, PROBLEM
from workbench.turns.faults import explained
from workbench.turns.game import TurnGame
from workbench.turns.programs import CompiledBot
from workbench.turns.referee import Referee

# Chosen.
_TYPICAL = 32
_ROUNDS = ((96, 2), (24, 4), (6, 8))
"""How many positions each round has, and how often it searches each. The rounds cost the same."""
_MOST_PLAYOUTS = 16_000
_STANDARD_ERRORS = 2.5
_FEWEST_TURNS = 300
"""Fewer could well lack an exception that comes once in a hundred."""
LEAST_PLAYOUTS = 12_000
"""For one suspect. With fewer, the first round's searches would be no longer than those of play."""


@dataclass(frozen=True)
class Suspect:
    """A move that may be never worth making or, with `is_favourite`, always right.

    Its margin is what it brings beyond the best other move. `peers` are as poor as it is, and count only when
    nothing else is legal.
    """

    move: int
    is_favourite: bool
    peers: Array

    def surprise(self, options: Array, values: Array, first: Array) -> Array:
        """For each group of options: how far its values go against the suspicion. NaN marks an untried move."""
        is_own, is_peer = options == self.move, np.isin(options, self.peers)
        own, rival, any_other = (
            np.fmax.reduceat(np.where(among, values, np.nan), first) for among in (is_own, ~is_own & ~is_peer, ~is_own)
        )
        margin = own - np.where(np.logical_or.reduceat(~is_own & ~is_peer, first), rival, any_other)
        return np.nan_to_num(-margin if self.is_favourite else margin)  # type: ignore[no-any-return]


@dataclass(frozen=True)
class Look:
    """`margin` is the mean over typical positions, in the direction of the suspicion. `turn` shows it best."""

    verdict: str
    margin: float
    turn: int


def look_closely(setup: AuditSetup, suspect: Suspect, turns: Array, playouts: float, scale: float) -> Look:
    """`turns` are those on which the move was one of several. `scale` turns values into shares of a win."""
    log, better_by, each_round = setup.log, setup.limits.better_by, playouts / (len(_ROUNDS) + 1)

    def surprises(at: Array, repeats: int, purpose: int) -> tuple[Array, Array]:
        budget = int(np.clip(each_round / (len(at) * repeats), 2 * setup.playouts, _MOST_PLAYOUTS))
        lines = {int(log.seeds[log.game_of_turn[turn]]): log.line_to(turn) for turn in at}
        work = partial(_surprises_of_slice, suspect, lines, budget, repeats, purpose)
        price = budget * repeats * setup.playout_price
        means, errors = np.concatenate(list(setup.slices(setup.bot, np.array(list(lines)), work, price))).T
        return means * scale, errors * scale

    shuffled = turns[np.random.RandomState(suspect.move).permutation(len(turns))]
    typical = _one_a_game(log, shuffled)[:_TYPICAL]
    margins = -surprises(typical, 2, 0)[0]
    usual = mean_of(margins, alpha=CHECK_ALPHA)
    look = partial(Look, margin=usual.value, turn=int(typical[margins.argmax()]))
    if not usual.value > better_by:
        return look(FINE)
    thinning = min(1.0, each_round / (2 * setup.playouts * math.prod(_ROUNDS[0])))
    at = _most_surprising(log, suspect, shuffled, max(_ROUNDS[1][0], int(_ROUNDS[0][0] * thinning)))
    at = _one_a_game(log, np.concatenate([typical[margins < 0], at]))
    for number, (_, repeats) in enumerate(_ROUNDS, 1):
        means, errors = surprises(at, repeats, number)
        if number < len(_ROUNDS):
            at = at[np.argsort(-means, kind="stable")[: _ROUNDS[number][0]]]
    if np.any((means > better_by) & (means > _STANDARD_ERRORS * errors)):
        return look(FINE)
    is_sure = len(turns) >= _FEWEST_TURNS and usual.low > 0 and np.all(means - errors <= better_by)
    return look(PROBLEM if is_sure else CANNOT_TELL)


def _most_surprising(log: Log, suspect: Suspect, turns: Array, count: int) -> Array:
    """A search that proves a result stops with its other values rough, so such turns get only part of the places."""
    surprise = suspect.surprise(log.option, np.where(log.playouts > 0, log.value, np.nan), log.first_option)
    turns = turns[np.argsort(-surprise[turns], kind="stable")]
    playouts = log.by_turn(np.add, log.playouts)
    is_proved = playouts[turns] < playouts.max()
    proved = _one_a_game(log, turns[is_proved])[: count // 3]
    return np.concatenate([_one_a_game(log, turns[~is_proved])[: count - len(proved)], proved])


def _one_a_game(log: Log, turns: Array) -> Array:
    return turns[np.sort(np.unique(log.game_of_turn[turns], return_index=True)[1])]


def _surprises_of_slice(
    suspect: Suspect,
    lines: Mapping[int, tuple[int, ...]],
    budget: int,
    repeats: int,
    purpose: int,
    game: Any,
    spec: Spec,
    bot: str,
    seeds: Array,
) -> Array:
    """A row a seed: the mean surprise of its position, and the standard error."""
    referee, terms = Referee(game, TurnGame), game._terms(spec)
    search = CompiledBot(Seat(search_bot)) if game.compiled else search_bot
    rows = []
    for seed in seeds.tolist():
        s = game.reset(spec, seed)
        for move in lines[seed]:
            game.step(spec, s, move)
        options, reports = np.array(game.legal_moves(spec, s)), np.zeros((repeats, 2, terms.moves))
        for repeat, report in enumerate(reports):
            (rng := Rng())._restart(seed, -1 - purpose * 100 - repeat)
            with explained(spec, bot, lambda seed=seed: (seed, lines[seed])):  # type: ignore[misc]
                search(referee, spec, terms, s, rng, Brief(budget, report.reshape(-1), np.zeros(0, np.int64), ()))
        playouts, values = reports[:, 0, options], reports[:, 1, options]
        first = np.arange(repeats) * len(options)
        found = suspect.surprise(np.tile(options, repeats), np.where(playouts > 0, values, np.nan).ravel(), first)
        # Of two sure wins the search proves either first. Only what every search finds is a real difference.
        is_proved = (playouts.sum(axis=1) < budget).any()
        rows.append((found.min(), 0.0) if is_proved else (found.mean(), found.std(ddof=1) / math.sqrt(repeats)))
    return np.array(rows)
