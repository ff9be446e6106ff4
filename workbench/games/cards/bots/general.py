"""Ashdeck for the bots that play any game: the search, and a designer's own functions."""

from collections.abc import Iterator
from numbers import Integral
from typing import Any

import numpy as np

from workbench.bots.names import seat_for
from workbench.bots.rules import Brief, Terms
from workbench.games.cards.engine.describe import refusal_reason
from workbench.games.cards.engine.rules import LEGAL, refusal, shuffle, sort_bag, step
from workbench.games.cards.engine.state import END_TURN, decode, encode, pack
from workbench.games.cards.spec import CardsSpec, check_move
from workbench.kit import Bot, IllegalMove, Record, Rng, inlined, kernel
from workbench.turns.faults import explained
from workbench.turns.programs import CompiledBot

_LARGEST_RNG = 2**31 - 2


@inlined
def _slot_of(state: Record, move: int) -> int:
    """The search's move 0 ends the turn, and move n plays a card of row n - 1. Slots differ from deal to deal."""
    if move == 0:
        return END_TURN
    for slot in range(state.held):
        if state.hand[slot] == move - 1:
            return slot
    return int(state.held)


@kernel
def _is_legal(rules: Record, state: Record, move: int) -> bool:
    return refusal(rules, state, _slot_of(state, move)) == LEGAL


@kernel
def _make(rules: Record, state: Record, move: int) -> None:
    step(rules, state, _slot_of(state, move))


@kernel
def _is_over(state: Record) -> bool:
    return bool(state.over)


@kernel
def _worth(rules: Record, state: Record) -> float:
    """A win first, then the lead in HP."""
    return float(state.won + state.player.hp / rules.playerHp - state.enemy.hp / rules.enemyHp)


@kernel
def _imagine(state: Record, generator: int) -> None:
    drawn, size = state.drawn, state.bag_size
    state.rng = generator
    sort_bag(state)
    shuffle(state)
    for index in range(size - drawn, size):  # what is left behind there would give away the true order
        state.bag[index] = 0


class _Fight:
    """The rules that bots need. The player sees everything but the order of the bag, and the generator."""

    horizon, hides = 2_000, True
    lists = keeps_secrets = has_goal = False

    def to_move(self, rules: Record, s: Record) -> int:
        return 0

    def legal(self, rules: Record, s: Record, move: int) -> bool:
        return _is_legal(rules, s, move)

    def apply(self, rules: Record, s: Record, move: int, rng: Rng) -> None:
        _make(rules, s, move)

    def over(self, rules: Record, s: Record) -> bool:
        return _is_over(s)

    def standing(self, rules: Record, s: Record, player: int) -> float:
        return _worth(rules, s)

    def imagine(self, rules: Any, s: Record, player: int, rng: Rng) -> None:
        _imagine(s, rng.randint(1, _LARGEST_RNG))


_FIGHT = _Fight()


class GeneralBot:
    def __init__(self, spec: CardsSpec, name: str, bot: Bot) -> None:
        self._spec, self._name, self._rules, self._terms = spec, name, pack(spec), Terms(1, 1 + len(spec.cards))
        self._chooser, self._budget, _ = seat = seat_for(name, bot)
        self._search = CompiledBot(seat) if self._budget else None

    def moves(self, state: Record, seed: int) -> Iterator[str]:
        made: list[str] = []
        rng = Rng()
        while not state["over"]:
            rng._restart(seed, int(state["turn"] + state["played"]))
            with explained(self._spec, self._name, lambda: (seed, made)):
                slot = self._choose(state, rng)
            made.append(decode(slot))
            yield made[-1]
            step(self._rules, state, slot)

    def _choose(self, state: Record, rng: Rng) -> int:
        if self._search:
            return _slot_of(
                state,
                self._search(
                    _FIGHT,
                    self._rules,
                    self._terms,
                    state,
                    rng,
                    Brief(self._budget, np.empty(0), np.zeros(0, np.int64), ()),
                ),
            )
        chosen = self._chooser(_FIGHT, self._spec, self._terms, state, rng, None)
        is_slot = isinstance(chosen, Integral) and int(chosen) >= END_TURN
        slot = int(chosen) if is_slot else encode(check_move(chosen))
        if (answer := refusal(self._rules, state, slot)) != LEGAL:
            raise IllegalMove(f"the bot chose {decode(slot)}: {refusal_reason(self._spec, state, slot, answer)}")
        return slot
