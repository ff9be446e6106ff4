"""Ashdeck's rules, written once. Hand play, the bots and batch runs all call `start` and `step`.

bag --draw--> hand --play--> discard --reshuffle--> bag
                    \\-------> exhaust
"""

import numpy as np
from numpy.typing import NDArray

from workbench.compiler.kernels.minstd import below_small, leap
from workbench.games.cards.engine import piles
from workbench.games.cards.engine.piles import at
from workbench.games.cards.engine.state import END_TURN
from workbench.games.cards.spec import MAX_HAND
from workbench.kit import Record, inlined, kernel

# What `refusal` answers.
LEGAL, FIGHT_OVER, NO_SUCH_CARD, TOO_DEAR, TOO_MANY_PLAYS = range(5)


@inlined
def start(rules: Record, state: Record, seed: int) -> None:
    """Build the deck, shuffle it from the raw seed, and deal."""
    piles.copy(rules.deck, state.bag)
    state.drawn, state.bag_size, state.rng = 0, rules.deck_size, seed
    shuffle(state)
    _deal(rules, state)


@kernel
def start_with(rules: Record, state: Record, order: NDArray[np.uint8]) -> None:
    """Deal from a deck in the given order."""
    for index in range(len(order)):
        state.bag[index] = order[index]
    state.bag_size, state.rng = len(order), 1
    _deal(rules, state)


@inlined
def shuffle(state: Record) -> None:
    """Fisher-Yates from the last card down, over a bag that nothing has been drawn from."""
    bag, size, first = state.bag, state.bag_size, state.rng
    generator = first
    for index in range(size - 1, 0, -1):
        generator = leap(first, size - index)
        other = below_small(generator, index + 1)
        piles.swap(bag, index, other)
    state.rng = generator


@inlined
def _deal(rules: Record, state: Record) -> None:
    _enter(state.player, rules.playerHp)
    _enter(state.enemy, rules.enemyHp)
    state.turn, state.energy = 1, rules.energyMax
    state.intent = state.played = state.played_this_turn = state.dealt = state.over = state.won = 0
    state.drawn = state.held = state.discarded = state.exhausted = state.reshuffles = 0
    _draw(rules, state, rules.handSize)


@inlined
def _enter(fighter: Record, hp: int) -> None:
    fighter.hp = hp
    fighter.block = fighter.strength = fighter.vulnerable = fighter.weak = 0


@inlined
def refusal(rules: Record, state: Record, move: int) -> int:
    """LEGAL, or why the move cannot be made."""
    if state.over:
        return FIGHT_OVER
    if move == END_TURN:
        return LEGAL
    if move >= state.held:
        return NO_SUCH_CARD
    if rules.cards[state.hand[at(move)]].cost > state.energy:
        return TOO_DEAR
    if state.played_this_turn >= rules.playsPerTurn:
        return TOO_MANY_PLAYS
    return LEGAL


@inlined
def step(rules: Record, state: Record, move: int) -> None:
    """Make a move that `refusal` has found legal."""
    if move == END_TURN:
        _end_turn(rules, state)
    else:
        _play(rules, state, move)


@inlined
def attack(rules: Record, source: Record, attacker: Record, defender: Record) -> int:
    """The damage of all the hits of a card or an intent, before block."""
    hit: int = source.damage
    if rules.has_conditions:
        hit += attacker.strength * (hit > 0)
        if attacker.weak:
            hit = hit * rules.weakPercent // 100
        if defender.vulnerable:
            hit = hit * rules.vulnerablePercent // 100
    return hit * source.hits  # type: ignore[no-any-return]


@inlined
def _resolve(rules: Record, source: Record, attacker: Record, defender: Record) -> int:
    """Apply what cards and intents share: damage first, then block and conditions. Returns the HP removed."""
    damage = attack(rules, source, attacker, defender)
    absorbed = min(damage, defender.block)
    removed: int = min(damage - absorbed, defender.hp)
    defender.block -= absorbed
    defender.hp -= removed
    attacker.block += source.block
    if rules.has_conditions:
        attacker.strength += source.strength
        defender.vulnerable += source.vulnerable
        defender.weak += source.weak
    return removed


@inlined
def _play(rules: Record, state: Record, slot: int) -> None:
    kind, held = state.hand[at(slot)], state.held - 1
    card = rules.cards[kind]
    piles.move(held - slot, state.hand, slot + 1, state.hand, slot)
    state.held = held
    state.energy = min(state.energy - card.cost + card.energy, rules.energyMax)
    state.played += 1
    state.played_this_turn += 1
    state.dealt += _resolve(rules, card, state.player, state.enemy)
    # Draw before discarding the card, so that a reshuffle cannot draw it again.
    if card.draw:
        _draw(rules, state, card.draw)
    # It is put past the end of both piles, and only one grows. That is faster than choosing where to put it.
    exhausted, discarded = state.exhausted, state.discarded
    state.exhaust[at(exhausted)] = state.discard[at(discarded)] = kind
    state.exhausted, state.discarded = exhausted + card.exhaust, discarded + 1 - card.exhaust
    if state.enemy.hp == 0:
        state.over = state.won = 1


@inlined
def _end_turn(rules: Record, state: Record) -> None:
    player, enemy = state.player, state.enemy
    # A condition counts down after the attacks that it affects: the player's here, and the enemy's below.
    if rules.has_conditions:
        player.weak = max(player.weak - 1, 0)
        enemy.vulnerable = max(enemy.vulnerable - 1, 0)
    enemy.block = 0
    was_vulnerable = player.vulnerable > 0
    _resolve(rules, rules.intents[at(state.intent)], enemy, player)
    if rules.has_conditions:
        player.vulnerable -= was_vulnerable
        enemy.weak = max(enemy.weak - 1, 0)
    player.block = 0
    if state.turn == rules.turnLimit:
        player.hp = max(player.hp - rules.punishHp, 0)
    state.over = player.hp == 0 or state.turn == rules.turnLimit
    state.turn += 1
    state.intent = state.intent + 1 if state.intent + 1 < rules.intent_count else 0
    state.energy, state.played_this_turn = rules.energyMax, 0
    if rules.discardHand:
        piles.move(state.held, state.hand, 0, state.discard, state.discarded)
        state.discarded, state.held = state.discarded + state.held, 0
    _draw(rules, state, rules.handSize - state.held)


@inlined
def _draw(rules: Record, state: Record, count: int) -> None:
    wanted = min(state.held + count, MAX_HAND)
    _take(state, wanted)
    if rules.reshuffle and state.held < wanted and state.discarded:
        _reshuffle(state)
        _take(state, wanted)


@inlined
def _take(state: Record, wanted: int) -> None:
    """Fill the hand to `wanted` cards, as far as the bag goes."""
    held, drawn = state.held, state.drawn
    count = min(wanted - held, state.bag_size - drawn)
    if count > 0:
        piles.move(count, state.bag, drawn, state.hand, held)
        state.held, state.drawn = held + count, drawn + count


@kernel
def _reshuffle(state: Record) -> None:
    for index in range(state.discarded):
        state.bag[index] = state.discard[index]
    state.drawn, state.bag_size, state.discarded = 0, state.discarded, 0
    state.reshuffles += 1
    # Built in the order of `cards`, like the deck, so the order of play cannot steer the shuffle.
    sort_bag(state)
    shuffle(state)


@kernel
def sort_bag(state: Record) -> None:
    """Move the undrawn cards to the front of the bag, in the order of `cards`."""
    size = state.bag_size - state.drawn
    for count in range(size):
        kind, index = state.bag[state.drawn + count], count
        while index > 0 and state.bag[index - 1] > kind:
            state.bag[index] = state.bag[index - 1]
            index -= 1
        state.bag[index] = kind
    state.drawn, state.bag_size = 0, size
