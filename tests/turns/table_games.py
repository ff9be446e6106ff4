"""Games of questions, for the table: a deck-builder, a card game with peeks, and a skirmish on hexes."""

from enum import Enum
from typing import Annotated

from workbench import kit


class Ware(kit.Model):
    id: kit.Id
    name: str
    kind: str
    count: int
    cost: int
    gold: int
    cards: int
    actions: int
    buys: int
    points: int
    text: str = ""


class BazaarSpec(kit.Spec):
    game: str = "bazaar"
    seats: Annotated[int, kit.Number(2, 4)] = 4
    piles: Annotated[int, kit.Number(12, 20)] = 12
    cards: kit.Table[Ware] = kit.read_table("market.csv", Ware)


class Trader(kit.State):
    deck: kit.Pile = kit.pile(60, of="cards", seen_by="nobody", pool="{seat}")
    hand: kit.Pile = kit.pile(60, of="cards", seen_by="owner", pool="{seat}")
    discard: kit.Pile = kit.pile(60, of="cards")


class BazaarState(kit.State):
    turn: int
    gold: int
    supply: kit.Counts = kit.counts(of="cards")
    played: kit.Pile = kit.pile(60, of="cards")
    traders: list[Trader] = kit.per_seat()


def take(me, count, rng):
    for _ in range(count):
        if not me.deck:
            me.deck.extend(me.discard)
            me.discard.clear()
            rng.shuffle(me.deck)
        if me.deck:
            me.hand.append(me.deck.pop())


class Bazaar(kit.TurnGame):
    spec_type, state_type, compiled = BazaarSpec, BazaarState, False

    def players(self, spec):
        return spec.seats

    def score(self, spec, s, player):
        return sum(card.points for card in s.traders[player].discard)

    def flow(self, spec, s, rng):
        for card in spec.cards[: spec.piles]:
            s.supply[card] = card.count
        for me in s.traders:
            me.discard.extend([spec.cards[0]] * 5 + [spec.cards[3]] * 3 + [spec.cards[8], spec.cards[11]])
            take(me, 5, rng)
        while s.turn < 10 * spec.seats:
            seat = s.turn % spec.seats
            me = s.traders[seat]
            if any(card.kind not in ("land", "treasure") for card in me.hand):
                card = yield kit.ask(seat, "Play", [c for c in me.hand if c.kind not in ("land", "treasure")], True)
                if card is not None:
                    me.hand.remove(card)
                    s.played.append(card)
                    take(me, card.cards, rng)
            s.gold = sum(card.gold for card in me.hand) + sum(card.gold for card in s.played)
            card = yield kit.ask(seat, "Buy", [c for c in spec.cards if s.supply[c] and c.cost <= s.gold], True)
            if card is not None:
                s.supply[card] -= 1
                me.discard.append(card)
            me.discard.extend(s.played)
            me.discard.extend(me.hand)
            s.played.clear()
            me.hand.clear()
            take(me, 5, rng)
            s.turn, s.gold = s.turn + 1, 0


class Loot(kit.Model):
    id: kit.Id
    count: int
    gold: int = 0
    text: str = ""


class BurglarySpec(kit.Spec):
    game: str = "burglary"
    seats: Annotated[int, kit.Number(2, 4)] = 2
    cards: kit.Table[Loot] = (
        Loot(id="coin", count=9, gold=1),
        Loot(id="gem", count=4, gold=3),
        Loot(id="spy", count=4, text="See the next seat's hand."),
        Loot(id="thief", count=5, text="Demand a card from a rival."),
        Loot(id="dog", count=3, text="Stops a thief."),
    )


class Burglar(kit.State):
    gold: int
    hand: kit.Pile = kit.pile(9, of="cards", seen_by="owner")


class BurglaryState(kit.State):
    deck: kit.Pile = kit.pile(45, of="cards", seen_by="nobody")
    played: kit.Counts = kit.counts(of="cards")
    players: list[Burglar] = kit.per_seat()


class Burglary(kit.TurnGame):
    spec_type, state_type, compiled = BurglarySpec, BurglaryState, False
    options_are = {"Rob": "seat"}

    def players(self, spec):
        return spec.seats

    def score(self, spec, s, player):
        return s.players[player].gold

    def flow(self, spec, s, rng):
        s.deck.extend(card for card in spec.cards for _ in range(card.count))
        rng.shuffle(s.deck)
        seat = 0
        while s.deck:
            for each in s.players:
                while s.deck and len(each.hand) < 3:
                    each.hand.append(s.deck.pop())
            me = s.players[seat]
            card = yield kit.ask(seat, "Play", me.hand, optional=True)
            if card is not None:
                me.hand.remove(card)
                s.played[card] += 1
                me.gold += card.gold
                if card.id == "spy":
                    s.players[(seat + 1) % spec.seats].hand.show(to=seat)
                elif card.id == "thief":
                    victim = yield kit.ask(seat, "Rob", [other for other in range(spec.seats) if other != seat])
                    hand = s.players[victim].hand
                    if "dog" in hand and (yield kit.ask(victim, "Set the dog on them?", [True, False])):
                        hand.remove("dog")
                    elif (wanted := (yield kit.ask(seat, "Demand", spec.cards))) in hand:
                        hand.remove(wanted)
                        me.gold += 2 * wanted.gold
            seat = (seat + 1) % spec.seats


class Land(Enum):
    PLAIN = 0
    ROCK = 1
    WOOD = 2


class Troop(Enum):
    KNIGHT = 0
    ARCHER = 1
    MAGE = 2


class RaidSpec(kit.Spec):
    game: str = "hex-raid"


class Unit(kit.State):
    kind: Troop
    seat: int
    hp: int = 3
    cell: int


class RaidState(kit.State):
    round: int
    land: list[Land] = kit.array(37)
    units: list[Unit] = kit.array(6)


GRID = kit.HexGrid(radius=3)


def orders(s, seat):
    alive = [n for n in range(6) if s.units[n].hp > 0]
    blocked = [s.units[n].cell for n in alive] + [cell for cell in GRID.cells if s.land[cell] == Land.ROCK]
    found = []
    for n in alive:
        if s.units[n].seat == seat:
            for cell in GRID.reachable(s.units[n].cell, 2, blocked):
                found.append((n, cell, None))
                for foe in alive:
                    if s.units[foe].seat != seat and GRID.distance(cell, s.units[foe].cell) <= 2:
                        found.append((n, cell, foe))
    return found


class Raid(kit.TurnGame):
    spec_type, state_type, compiled = RaidSpec, RaidState, False
    grid, options_are = GRID, {"Order": ("units", "cell", "units")}

    def players(self, spec):
        return 2

    def score(self, spec, s, player):
        return sum(unit.hp for unit in s.units if unit.seat == player)

    def flow(self, spec, s, rng):
        s.land[11], s.land[25], s.land[18], s.land[19] = Land.ROCK, Land.ROCK, Land.WOOD, Land.WOOD
        for n, cell in enumerate((9, 15, 22, 14, 21, 27)):
            s.units[n].kind, s.units[n].seat, s.units[n].cell = Troop(n % 3), n // 3, cell
        while s.round < 20 and self.score(spec, s, s.round % 2):
            unit, cell, foe = yield kit.ask(s.round % 2, "Order", orders(s, s.round % 2))
            s.units[unit].cell = cell
            if foe is not None:
                s.units[foe].hp -= 1
            s.round += 1
