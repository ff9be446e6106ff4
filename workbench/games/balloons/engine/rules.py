"""Pop & Link's rules, written once. Hand play, the bots and batch runs all call `start` and `gesture`.

chain -> merge -> relays -> settle, refill -> energy -> a breeze, if no chain is left
                    ^-------------'
"""

import numpy as np

from workbench.games.balloons.engine import chains, physics, supply
from workbench.games.balloons.engine.state import DROP, ENERGY, FLY, MERGE, NOBODY, SETTLE, note
from workbench.kit import Record, inlined, kernel, stream, template

_GAME_STREAM = 0
_MOST_DEALS = 20


@kernel
def start(rules: Record, state: Record, work: Record, seed: int) -> None:
    """Deal the opening into a blank state. If it has no chain, the caller must apply a breeze."""
    state.rng = stream(seed, _GAME_STREAM)
    for _ in range(_MOST_DEALS):
        state.count, state.next_id, state.highest = 0, 1, 1
        for _ in range(2 * rules.board.balloons):
            number = 1 + supply.roll(state, rules.supply.opening_highest)
            # The drop search is off here, because it would sort the opening into blocks of equal numbers.
            supply.drop(rules, state, work, number, NOBODY, 0)
        physics.settle(rules, state, work, rules.physics.steps)
        chains.link_all(rules, state)
        state.chains = chains.search(rules, state, work, chains.COUNT)[0]
        if state.chains >= rules.supply.opening_chains:
            break
    supply.fill_queue(rules, state)


@inlined
def merge_cap(rules: Record, state: Record) -> int:
    return int(rules.rainbow.merges if state.rainbow else rules.chain.merges)


@kernel
def outcome(rules: Record, state: Record, chain: Record, combo: int) -> tuple[int, int, int]:
    """The number that a chain makes as merge `combo` of a gesture, its score, and the bonus if it flies off."""
    number = max(state.number[chain.slots[0]], state.number[chain.slots[chain.length - 1]]) + 1
    # By key, because uncompiled `.base` is numpy's own attribute.
    score = rules.score["base"] * number * chain.length * combo * (rules.rainbow.multiplier if state.rainbow else 1)
    return number, score, rules.score.fly_bonus if number == rules.chain.fly_at else 0


@kernel
def cascade(rules: Record, state: Record, work: Record, merges: int) -> tuple[int, int]:
    """Merge the chain in `work.entry`, then every relay that is ready, after `merges` earlier ones.

    Returns the merges so far, and the slot of the balloon that may relay later, or NOBODY.
    """
    chain = work.entry.chain
    while True:
        merges += 1
        number, score, bonus = outcome(rules, state, chain, merges)
        last = int(np.int64(chain.slots[chain.length - 1]))  # numba's int() would leave it 8 bits wide
        made, gone = last, 0
        for index in range(chain.length - 1):
            gone |= 1 << int(chain.slots[index])
            made -= chain.slots[index] < last
        state.number[last], state.score, state.highest = number, state.score + score, max(state.highest, number)
        supply.remove(state, gone)
        chains.link(rules, state, made)
        note(state, work, MERGE, merges)
        if number == rules.chain.fly_at:
            supply.remove(state, 1 << made)
            state.score += bonus
            state.tens += 1
            state.first_ten, state.last_ten = state.first_ten or state.gestures, state.gestures
            note(state, work, FLY, 0)
            return merges, NOBODY
        if merges == merge_cap(rules, state):
            return merges, NOBODY
        if not chains.relays(state, made, chain):
            return merges, made


@kernel
def gesture(rules: Record, state: Record, work: Record, chain: Record) -> None:
    """Play a chain that `chains.refusal` has found legal."""
    state.gestures += 1
    state.longest_wait = max(state.longest_wait, state.gestures - state.last_ten)
    state.chains_seen += state.chains
    work.entry.chain.length = chain.length
    for index in range(chain.length):
        work.entry.chain.slots[index] = chain.slots[index]
    merges = 0
    while True:
        merges, made = cascade(rules, state, work, merges)
        physics.settle(rules, state, work, rules.physics.steps)
        chains.link_all(rules, state)
        note(state, work, SETTLE, 0)
        _refill(rules, state, work, made)
        if made == NOBODY or not chains.relays(state, made, work.entry.chain):
            break
    note(state, work, ENERGY, _charge(rules.rainbow, state, chain.length, merges - 1))
    state.chains = chains.search(rules, state, work, chains.COUNT)[0]
    if not state.chains:
        state.rescues += 1
        supply.breeze(rules, state, work, 1)
    state.by_merges[merges] += 1
    state.by_length[chain.length] += 1
    state.balloons_seen += state.count
    state.fill_seen += physics.covered(rules, state, 0.0)


@template
def _refill(rules: Record, state: Record, work: Record, made: int) -> None:
    for _ in range(rules.board.balloons):
        place = supply.drop(rules, state, work, state.queue[0], made, rules.drops.search)
        if place == NOBODY:
            break
        state.queued -= 1
        for index in range(state.queued):
            state.queue[index] = state.queue[index + 1]
        supply.fill_queue(rules, state)
        note(state, work, DROP, place)


@inlined
def _charge(rainbow: Record, state: Record, length: int, relays: int) -> int:
    """Add a gesture's energy, or use up a rainbow gesture. Returns the energy earned."""
    if state.rainbow:
        state.rainbows += 1
        state.rainbow -= 1
        state.energy = state.energy if state.rainbow else 0
        return 0
    earned: int = max(rainbow.least_energy, length - rainbow.free_links) + rainbow.relay_energy * relays
    state.energy = min(state.energy + earned, rainbow.threshold)
    state.rainbow = rainbow.gestures if state.energy == rainbow.threshold else 0
    return earned
