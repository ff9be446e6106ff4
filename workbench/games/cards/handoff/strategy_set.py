"""The fixed strategies that the proxy metrics compare. Each plays one move at a time, blind to the bag."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.games.cards.bots.choices import greedy_move, is_new_choice
from workbench.games.cards.bots.runs import METRICS, Fights
from workbench.games.cards.engine.rules import LEGAL, refusal, start, step
from workbench.games.cards.engine.state import END_TURN, blank_states, pack
from workbench.games.cards.spec import MAX_TURNS, Card, CardsSpec
from workbench.kit import Columns, Record, kernel

Integers = NDArray[np.int64]

# Each plays the affordable card that sorts first, the leftmost among equals, until it has none.
_PREFERENCES: dict[str, Callable[[Card], tuple[int, ...]]] = {
    "attack": lambda card: (-card.damage * card.hits, -card.block, card.cost),
    "defend": lambda card: (-card.block, -card.damage * card.hits, card.cost),
    "cheap": lambda card: (card.cost, -card.damage * card.hits, -card.block),
    "leftmost": lambda card: (),
}
STRATEGIES = ("greedy", *_PREFERENCES)

_PER_HP = MAX_TURNS + 1  # so that HP always outranks speed


def scores(runs: Mapping[str, Any]) -> Integers:
    """Higher is better: a win, then more HP, then fewer turns. Every loss is 0."""
    return np.where(runs["won"], _PER_HP * (np.asarray(runs["playerHp"], np.int64) + 1) - runs["lastTurn"], 0)


def outcomes(spec: CardsSpec, bot: str, seeds: Integers) -> Columns:
    """The columns of `simulate`, on this thread: a scan's many batches are too small to be worth more threads."""
    columns = {name: np.empty(len(seeds), metric.dtype) for name, metric in METRICS.items()} | {"seed": seeds}
    Fights(spec, bot).from_seeds(columns)
    return columns


def strategy_scores(spec: CardsSpec, seeds: Integers) -> Integers:
    """A row for each of STRATEGIES, and a column for each seed."""
    rules, rows = pack(spec), [scores(outcomes(spec, "greedy", seeds))]
    for preference in _PREFERENCES.values():
        keys = [preference(card) for card in spec.cards]
        ranks = np.array([sorted(keys).index(key) for key in keys], np.int64)
        ends = np.empty((3, len(seeds)), np.int64)
        _fight_by_rank(rules, blank_states()[0], ranks, seeds, ends)
        rows.append(scores({"won": ends[0], "playerHp": ends[1], "lastTurn": ends[2]}))
    return np.array(rows)


def mean_choices(spec: CardsSpec, seeds: Integers) -> float:
    """How many different cards the greedy bot could have played, each time that it played one."""
    options, plays = _count_choices(pack(spec), blank_states()[0], seeds)
    return options / max(plays, 1)


@kernel
def _count_choices(rules: Record, state: Record, seeds: Integers) -> tuple[int, int]:
    options = plays = 0
    for seed in seeds:
        start(rules, state, seed)
        while not state.over:
            for slot in range(state.held):
                options += is_new_choice(rules, state, slot)
            step(rules, state, greedy_move(rules, state))
        plays += state.played
    return options, plays


@kernel
def _fight_by_rank(rules: Record, state: Record, ranks: Integers, seeds: Integers, ends: Integers) -> None:
    for column in range(len(seeds)):
        start(rules, state, seeds[column])
        while not state.over:
            move, best = END_TURN, len(ranks)
            for slot in range(state.held):
                if ranks[state.hand[slot]] < best and refusal(rules, state, slot) == LEGAL:
                    move, best = slot, ranks[state.hand[slot]]
            step(rules, state, move)
        ends[0, column], ends[1, column], ends[2, column] = state.won, state.player.hp, state.turn
