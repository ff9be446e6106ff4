"""The perfect-information optimum: it knows the bag and every reshuffle, so it is an upper bound.

Best means a win, then the most HP left, then the fewest turns. HP never rises and turns never fall,
so a best-first search in that order is done at its first win. Where no line wins it keeps the most
HP, then leaves the enemy the least.
"""

import heapq
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.games.cards.bots.choices import is_new_choice
from workbench.games.cards.engine.rules import step
from workbench.games.cards.engine.state import END_TURN, STATE
from workbench.kit import Record, inlined, kernel, mix

MAX_OPEN = 400_000
MAX_POSITIONS = 4_000_000
GAVE_UP = -1


@kernel
def best_line(rules: Record, state: Record, line: NDArray[np.int64]) -> int:
    """Write the best moves into `line` and return their number, or GAVE_UP past the limits."""
    states = np.empty(64, STATE)
    states[0] = state
    spare_slots = list(range(63, 0, -1))
    came_from = [(0, 0)]  # per position: its parent, and the move from there
    least_enemy_hp = {0: 0}
    frontier = [(_rank(state), 0, 0)]
    best, best_loss = 0, (-1, 0)
    while frontier:
        _, position, slot = heapq.heappop(frontier)
        if len(spare_slots) <= len(state.hand):
            if len(states) >= MAX_OPEN:
                return GAVE_UP
            spare_slots.extend(range(len(states), 2 * len(states)))
            states = _doubled(states)
        here = states[slot]
        if here.won:
            best = position
            break
        if here.over and (here.player.hp, -here.enemy.hp) > best_loss:
            best, best_loss = position, (here.player.hp, -here.enemy.hp)
        # Earlier visits had at least this much HP, so go on only if the enemy now has less.
        key = _key(rules, here)
        if not here.over and (key not in least_enemy_hp or here.enemy.hp < least_enemy_hp[key]):
            least_enemy_hp[key] = here.enemy.hp
            for move in range(END_TURN, here.held):
                if is_new_choice(rules, here, move):
                    child = spare_slots.pop()
                    states[child] = here
                    step(rules, states[child], move)
                    heapq.heappush(frontier, (_rank(states[child]), len(came_from), child))
                    came_from.append((position, move))
            if len(came_from) > MAX_POSITIONS:
                return GAVE_UP
        spare_slots.append(slot)
    return _trace(came_from, best, line)


@inlined
def _rank(state: Record) -> int:
    """Lowest first: most HP, then earliest turn, then weakest enemy. The spec's bounds stop the bits overlapping."""
    rank: int = (-state.player.hp << 40) + (state.turn << 20) + state.enemy.hp
    return rank


@kernel
def _key(rules: Record, state: Record) -> int:
    """A 64-bit hash of everything that affects the rest of the fight, except the two HP totals."""
    player, enemy = state.player, state.enemy
    key = mix(state.rng)
    for number in (state.turn, state.energy, state.played_this_turn):
        key = mix(key + number)
    for fighter in (player, enemy):
        for number in (fighter.block, fighter.strength, fighter.vulnerable, fighter.weak):
            key = mix(key + number)
    for index in range(state.drawn, state.bag_size):
        key = mix(key + state.bag[index])
    # Sums, because the order within the hand and the discard pile changes nothing.
    for index in range(state.held):
        key += mix(1000 + state.hand[index])
    for index in range(state.discarded * rules.reshuffle):
        key += mix(2000 + state.discard[index])
    return key


@kernel
def _doubled(states: NDArray[Any]) -> NDArray[Any]:
    grown = np.empty(2 * len(states), STATE)
    for slot in range(len(states)):
        grown[slot] = states[slot]
    return grown


@kernel
def _trace(came_from: list[tuple[int, int]], last: int, line: NDArray[np.int64]) -> int:
    length, position = 0, last
    while position:
        length, position = length + 1, came_from[position][0]
    for index in range(length - 1, -1, -1):
        last, line[index] = came_from[last]
    return length
