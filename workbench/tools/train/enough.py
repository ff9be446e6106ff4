"""Training for a tool's own use: only as long as it helps, since a simple game is learnt in a moment."""

from typing import Any, NamedTuple

import numpy as np

from workbench.bots.learned import Learned
from workbench.bots.names import seat_for
from workbench.stats.estimates import mean_of
from workbench.turns.game import TurnGame
from workbench.turns.trainer import Course, results_against, scattered

# Chosen.
_FIRST_EFFORT, _GROWTH = 0.004, 4
_CLEAR_GAIN = 0.04
"""In standard deviations of one game's result: two points of an even game's wins."""
_ENOUGH_GAMES = 6_000
_FEWEST_SEEDS, _MOST_SEEDS = 20, 3_000


class Enough(NamedTuple):
    """`effort` is all that was spent. If it `is_improving`, the limit stopped it."""

    learned: Learned
    effort: float
    is_improving: bool


def train_enough(game: TurnGame, spec: Any, most: float, seed: int = 1, cores: int | None = None) -> Enough:
    """Each round goes on from the last with more effort, until one brings no clear gain or `most` is spent."""
    spent = min(_FIRST_EFFORT, most)
    bot = game._trainer(spec, Course(spent, seed, measures=False)).run(cores).learned
    while spent < most:
        more = most - spent if spent * _GROWTH * 2 > most else spent * (_GROWTH - 1)
        trained = game._trainer(spec, Course(more, seed, start=bot, measures=False)).run(cores)
        seeds = scattered(int(np.clip(trained.games // 8, _FEWEST_SEEDS, _MOST_SEEDS)))
        rivals = [seat_for("trained", bot.bot)] * game.players(spec)
        new, old = (
            results_against(game.referee(spec), spec, seat_for("trained", each.bot), rivals, seeds)
            for each in (trained.learned, bot)
        )
        gain, spent, bot = (
            mean_of((new - old).mean(axis=1)),
            max(spent + more, most * (more == most - spent)),
            trained.learned,
        )
        if gain.value <= _CLEAR_GAIN * float(new.std()) and gain.high <= 3 * _CLEAR_GAIN * float(new.std()):
            return Enough(bot, spent, False)
    return Enough(bot, spent, True)


def effort_needed(game: TurnGame, spec: Any, most: float, cores: int | None = None) -> float:
    """For a tool that trains many times: the least that will do, by a trial. A quick game needs only so many games."""
    first = game._trainer(spec, Course(_FIRST_EFFORT, measures=False)).run(cores)
    effort = min(_FIRST_EFFORT * _ENOUGH_GAMES / max(first.games, 1), most)
    if effort > _GROWTH * _FIRST_EFFORT / 2:
        is_improving = train_enough(game, spec, _GROWTH * _FIRST_EFFORT, cores=cores).is_improving
        return effort if is_improving else _FIRST_EFFORT
    return effort
