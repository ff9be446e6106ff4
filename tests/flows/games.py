"""Small flows, and an oracle that plays one as Python's own generator."""

import itertools
import random
from collections import Counter
from enum import Enum
from typing import Annotated

from workbench import kit
from workbench.flows.questions import AskingAll
from workbench.game.interface import game_of
from workbench.state.chance import Rng


class Card(kit.Model):
    id: kit.Id
    count: Annotated[int, kit.Number(0, 9)]
    gold: Annotated[int, kit.Number(0, 9)] = 0


CARDS = tuple(
    Card(id=name, count=count, gold=gold)
    for name, count, gold in [("coin", 8, 1), ("gem", 4, 3), ("spy", 3, 0), ("thief", 4, 0), ("dog", 3, 0)]
)


class HeistSpec(kit.Spec):
    id: kit.Id = "heist"
    game: str = "heist"
    seats: Annotated[int, kit.Number(2, 4)] = 2
    cards: kit.Table[Card] = CARDS


class Player(kit.State):
    gold: int
    hand: kit.Pile = kit.pile(9, of="cards", seen_by="owner")


class HeistState(kit.State):
    deck: kit.Pile = kit.pile(45, of="cards", seen_by="nobody")
    played: kit.Counts = kit.counts(of="cards")
    players: list[Player] = kit.per_seat()


def deal(spec, s, rng, cards_each=0):
    s.deck.extend(card for card in spec.cards for _ in range(card.count))
    rng.shuffle(s.deck)
    for player in s.players:
        for _ in range(cards_each):
            player.hand.append(s.deck.pop())


def rob(spec, s, seat, victim):
    hand, dog = s.players[victim].hand, spec.cards["dog"]
    if dog in hand and (yield kit.ask(victim, "Set the dog on them?", [True, False])):
        hand.remove(dog)
        return 0
    wanted = yield kit.ask(seat, "Demand", spec.cards)
    if wanted not in hand:
        return 0
    hand.remove(wanted)
    return 2 * wanted.gold


class Heist(kit.TurnGame):
    spec_type, state_type = HeistSpec, HeistState

    def players(self, spec):
        return spec.seats

    def score(self, spec, s, player):
        return s.players[player].gold

    def flow(self, spec, s, rng):
        deal(spec, s, rng)
        seat = 0
        while s.deck:
            me, next_seat = s.players[seat], (seat + 1) % spec.seats
            while s.deck and len(me.hand) < 3:
                me.hand.append(s.deck.pop())
            card = yield kit.ask(seat, "Play", me.hand, optional=True)
            if card is None:
                s.deck.clear()
            else:
                me.hand.remove(card)
                s.played[card] += 1
                me.gold += card.gold
                if card.id == "spy":
                    s.players[next_seat].hand.show(to=seat)
                elif card.id == "thief":
                    me.gold += yield from rob(spec, s, seat, next_seat)
            seat = next_seat


class Way(Enum):
    LEFT = "left"
    RIGHT = "right"


class MedleySpec(HeistSpec):
    id: kit.Id = "medley"
    game: str = "medley"
    seats: Annotated[int, kit.Number(2, 4)] = 3


class MedleyState(HeistState):
    roll: int
    last: Card = kit.row(of="cards")
    wins: list[int] = kit.per_seat()


def others(spec, seat):
    for step in range(1, spec.seats):
        yield (seat + step) % spec.seats


def climb(seat, picks, depth):
    picks.append((yield kit.ask(seat, "Climb", range(depth + 1))))
    return picks[-1] + (2 * (yield from climb(seat, picks, depth - 1)) if picks[-1] else 1)


class Medley(Heist):
    """Every sort of option, and of thing that can be kept across a question."""

    spec_type, state_type = MedleySpec, MedleyState

    def bid(self, spec, s):
        bids = yield kit.ask_all("Bid", [[card for card in p.hand if card.id != "dog"] or None for p in s.players])
        for seat, (player, card) in enumerate(zip(s.players, bids, strict=True)):
            if card is not None:
                player.hand.remove(card)
                s.played[card] += 1
                s.wins[seat] += card.gold

    def flow(self, spec, s, rng):
        deal(spec, s, rng, 4)
        tally, dice, total = Counter(), rng.stream("dice"), 0

        def pay(seat, amount):
            nonlocal total
            total += amount
            s.players[seat].gold += amount + total % 2

        for turn, seat in enumerate(itertools.cycle(range(spec.seats))):
            if turn == 5:
                break
            s.roll, picks = dice.randint(1, 3), []
            pay(seat, (yield from climb(seat, picks, s.roll)) + len(picks))
            for other in others(spec, seat):
                way, steps = yield kit.ask(other, f"Turn {turn}: go", itertools.product(Way, (1, 2)))
                tally[way] += steps
            pay(seat, tally[Way.LEFT])
            match (yield kit.ask(seat, "Then", ("bid", "name", "bid", 7))):
                case "bid":
                    yield from self.bid(spec, s)
                case "name":
                    s.last = yield kit.ask(seat, "Name", [card for card in spec.cards if card.gold], optional=True)


def played_plainly(spec, seed, rounds=10**6):
    """Each state with the answer given in it, and the last with `...`. It uses none of the kit's pausing."""
    game, chance, rng = game_of(spec), random.Random(seed), Rng()
    s = game._rules(spec).state_type()
    s._bind(spec)
    rng._restart(seed, 0)
    flow, answer = game.flow(spec, s, rng), None
    for _ in range(rounds):
        try:
            asked = flow.send(answer)
        except StopIteration:
            break
        if isinstance(asked, AskingAll):
            answer = [options and chance.choice(list(options)) for options in asked.options_by_seat]
            yield from ((s, each) for each, options in zip(answer, asked.options_by_seat, strict=True) if options)
        else:
            yield s, (answer := chance.choice([*asked.options, *[None] * asked.optional]))
    yield s, ...
