"""A game that is written as a flow, beside the same game as a state machine. Both have the same fields."""

from functools import partial

import numpy as np

import workbench as wb
from tests.benchmarks.timing import Figure, best_seconds
from tests.flows.games import CARDS, Heist, HeistSpec, HeistState, deal, rob
from workbench import kit
from workbench.game.interface import game_of

PLAY, DOG, DEMAND, ENDED = range(4)
KINDS = len(CARDS)


class FlowSpec(HeistSpec):
    game: str = "heist-flow"


class MachineSpec(HeistSpec):
    game: str = "heist-machine"


def refill(s, hand):
    while s.deck and len(hand) < 3:
        hand.append(s.deck.pop())


def play(s, seat, card):
    s.players[seat].hand.remove(card)
    s.played[card] += 1
    s.players[seat].gold += card.gold
    if card.id == "spy":
        s.players[1 - seat].hand.show(to=seat)


class Flow(Heist):
    spec_type = FlowSpec

    def flow(self, spec, s, rng):
        deal(spec, s, rng)
        seat = 0
        while s.deck:
            refill(s, (me := s.players[seat]).hand)
            play(s, seat, card := (yield kit.ask(seat, "Play", me.hand)))
            if card.id == "thief":
                me.gold += yield from rob(spec, s, seat, 1 - seat)
            seat = 1 - seat


class MachineState(HeistState):
    seat: int
    phase: int


class Machine(kit.TurnGame):
    spec_type, state_type, players, score = MachineSpec, MachineState, Heist.players, Heist.score

    def moves(self, spec):
        return [f"{verb} {card.id}" for verb in ("play", "demand") for card in spec.cards] + ["no", "yes"]

    def setup(self, spec, s, rng):
        deal(spec, s, rng)
        refill(s, s.players[0].hand)

    def to_move(self, spec, s):
        return 1 - s.seat if s.phase == DOG else s.seat

    def over(self, spec, s):
        return s.phase == ENDED

    def legal(self, spec, s, move):
        if s.phase == PLAY:
            return move < KINDS and spec.cards[move] in s.players[s.seat].hand
        return move >= 2 * KINDS if s.phase == DOG else KINDS <= move < 2 * KINDS

    def apply(self, spec, s, move, rng):
        card, hand, phase = spec.cards[move % KINDS], s.players[1 - s.seat].hand, s.phase
        if phase == PLAY:
            play(s, s.seat, card)
        if (phase == PLAY and card.id == "thief") or move == 2 * KINDS:
            s.phase = DOG if phase == PLAY and "dog" in hand else DEMAND
            return
        if phase == DOG:
            hand.remove("dog")
        elif phase == DEMAND and card in hand:
            hand.remove(card)
            s.players[s.seat].gold += 2 * card.gold
        s.seat, s.phase = 1 - s.seat, PLAY if s.deck else ENDED
        refill(s, hand)


class DiceSpec(kit.Spec):
    id: kit.Id = "dice"
    game: str = "dice-flow"


class DiceMachineSpec(DiceSpec):
    game: str = "dice-machine"


class DiceState(kit.State):
    banked: list[int] = kit.array(2)
    pot: int
    seat: int


def roll_or_bank(s, rolls, rng):
    die = rng.randint(1, 6) if rolls else 0
    s.banked[s.seat] += 0 if rolls else s.pot
    s.pot, s.seat = (s.pot + die, s.seat) if die > 1 else (0, 1 - s.seat)


class _Dice(kit.TurnGame):
    state_type = DiceState

    def players(self, spec):
        return 2

    def score(self, spec, s, player):
        return s.banked[player]


class Dice(_Dice):
    spec_type = DiceSpec

    def flow(self, spec, s, rng):
        while max(s.banked) < 50:
            roll_or_bank(s, (yield kit.ask(s.seat, "Roll?", (False, True))), rng)


class DiceMachine(_Dice):
    spec_type = DiceMachineSpec

    def moves(self, spec):
        return ["bank", "roll"]

    def to_move(self, spec, s):
        return s.seat

    def over(self, spec, s):
        return max(s.banked) >= 50

    def apply(self, spec, s, move, rng):
        roll_or_bank(s, move, rng)


def ratio(title, specs, bot, games, **goal):
    runs = [
        game_of(spec).runs_of(spec, game_of(spec).check_bot(spec, bot(spec) if callable(bot) else bot))
        for spec in specs
    ]
    assert all(each.is_compiled for each in runs)
    flow, machine = (partial(each.play, np.arange(1, 1 + games)) for each in runs)
    moves, seconds = [each().length.sum() for each in (flow, machine)], best_seconds(5, flow=flow, machine=machine)
    each = [1e9 * taken / count for taken, count in zip(seconds.values(), moves, strict=True)]
    name, detail = "trained" if callable(bot) else bot, f"{each[0]:,.0f} against {each[1]:,.0f} ns a move"
    return Figure(f"Time: flow / state machine, {title}, {name}", each[0] / each[1], detail=detail, **goal)


def measure():
    for title, specs in (("cards", (FlowSpec(), MachineSpec())), ("bare dice", (DiceSpec(), DiceMachineSpec()))):
        yield ratio(title, specs, "random", 20_000, at_most=1.5)
        yield ratio(title, specs, "mcts", 20, at_most=1.5)
        yield ratio(title, specs, partial(wb.train, effort=0.02), 3_000, at_most=1.5)
