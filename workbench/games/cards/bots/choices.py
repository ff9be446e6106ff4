"""The bots that choose a move at a time. None of them sees the order of the bag."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.games.cards.engine.rules import LEGAL, attack, refusal, shuffle, sort_bag, step
from workbench.games.cards.engine.state import END_TURN
from workbench.kit import BOT_STREAM, Record, below, inlined, kernel, stream

# Chosen: more futures or a longer horizon cost time and add little on the shipped decks.
FUTURES = 12
HORIZON_TURNS = 12
_WIN = 10_000_000


@inlined
def random_move(rules: Record, state: Record, roll: int) -> int:
    """Any playable card, each as likely. It ends the turn only when it has none."""
    playable = 0
    for slot in range(state.held):
        playable += refusal(rules, state, slot) == LEGAL
    if playable:
        skip = below(roll, playable)
        for slot in range(state.held):
            if refusal(rules, state, slot) == LEGAL:
                if skip == 0:
                    return slot
                skip -= 1
    return END_TURN


@kernel
def greedy_move(rules: Record, state: Record) -> int:
    """A killing blow, or else the card with the most damage plus useful block; ties go to the cheaper."""
    player, enemy = state.player, state.enemy
    unblocked = max(attack(rules, rules.intents[state.intent], enemy, player) - player.block, 0)
    best, best_gain, best_cost = END_TURN, -1, 0
    for slot in range(state.held):
        if refusal(rules, state, slot) != LEGAL:
            continue
        card = rules.cards[state.hand[slot]]
        damage = attack(rules, card, player, enemy)
        if damage >= enemy.hp + enemy.block:
            return slot
        gain = damage + min(card.block, unblocked)
        if gain > best_gain or (gain == best_gain and card.cost < best_cost):
            best, best_gain, best_cost = slot, gain, card.cost
    return best


@inlined
def is_new_choice(rules: Record, state: Record, move: int) -> bool:
    """Whether the move is legal, and not just another copy of a card further left."""
    if refusal(rules, state, move) != LEGAL:
        return False
    for earlier in range(move):  # noqa: SIM110 (numba cannot compile a generator here)
        if state.hand[earlier] == state.hand[move]:
            return False
    return True


@kernel
def lookahead_move(rules: Record, state: Record, scratch: NDArray[Any]) -> int:
    """The move that does best over imagined orders of the bag, with greedy play after it.

    The futures come from a stream keyed on what the player can see, so the same view gives the same
    move whatever the bag's true order or the game's generator.
    """
    favourite = greedy_move(rules, state)
    if favourite == END_TURN:
        return END_TURN
    totals = np.zeros(state.held + 1, np.int64)
    view = ((state.turn * 1009 + state.played) * 100_003 + state.enemy.hp) * 100_003 + state.player.hp
    for future in range(FUTURES):
        scratch[0] = state
        imagined = scratch[0]
        imagined.rng = stream(view, BOT_STREAM + future)
        sort_bag(imagined)
        shuffle(imagined)
        for move in range(END_TURN, state.held):
            if is_new_choice(rules, state, move):
                scratch[1] = imagined
                totals[move + 1] += _roll_out(rules, scratch[1], move)
    best = END_TURN
    for move in range(state.held):
        if is_new_choice(rules, state, move) and totals[move + 1] >= totals[best + 1] + (best != END_TURN):
            best = move
    return best


@kernel
def _roll_out(rules: Record, state: Record, move: int) -> int:
    """The worth of a future: a win first, then the lead in HP, then speed."""
    last_turn = state.turn + HORIZON_TURNS
    while not state.over and state.turn < last_turn:
        step(rules, state, move)
        move = greedy_move(rules, state)
    worth: int = _WIN * state.won + 16 * (state.player.hp - state.enemy.hp) - state.turn
    return worth
