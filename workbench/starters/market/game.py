"""A deck-builder for two to four: hire a crew, sell cargo, and make your harbour famous.

On your turn, play a crew card for each of your shifts. Then sell all the cargo in your hand, and buy what you like from
the market. A landmark gives its fame as you gain it, and from then on only clogs your deck. The game ends with the
round in which someone reaches the goal.

The cards are the table cards.csv. Play it in notebook.ipynb, or run: workbench audit market --game game.py
"""

from collections.abc import Generator
from typing import Annotated, Any, Literal

from workbench import kit

MOST_CARDS = 160
Asks = Generator[Any, Any, Any]  # a part of the rules that asks questions


class Card(kit.Model):
    """A row of cards.csv. A crew card may mix any of these."""

    id: kit.Id
    kind: Literal["cargo", "crew", "landmark", "junk"]
    cost: Annotated[int, kit.Number(0, 20, "coins", usual=(1, 12))]
    count: Annotated[int, kit.Number(0, 20, "cards", "In the market")]
    coins: Annotated[int, kit.Number(0, 9, "coins")] = 0
    fame: Annotated[int, kit.Number(0, 20, "fame")] = 0
    draw: Annotated[int, kit.Number(0, 5, "cards")] = 0
    shifts: Annotated[int, kit.Number(0, 3, "shifts")] = 0
    scrap: Annotated[int, kit.Number(0, 5, "cards", "Up to this many leave your hand, and the game")] = 0
    upgrade: Annotated[int, kit.Number(0, 9, "coins", "Scrap a card, and gain one that costs up to this more")] = 0
    plays: Annotated[int, kit.Number(0, 3, "times", "Another crew card is played this often")] = 0
    dive: Annotated[int, kit.Number(0, 3, "cards", "From your discards to your hand")] = 0
    tour: Annotated[int, kit.Number(0, 5, "fame", "For each landmark in your hand")] = 0
    toll: Annotated[int, kit.Number(0, 3, "cards", "An attack: each rival discards this much cargo")] = 0
    foul: Annotated[int, kit.Number(0, 3, "cards", "An attack: each rival gains this much junk")] = 0
    guard: Annotated[int, kit.Number(0, 3, "cards", "Discard it to dodge an attack, and draw this many")] = 0
    text: str = ""


class Spec(kit.Spec):
    """Every number lives here, with its bounds. These values are chosen, and one card is too cheap on purpose."""

    game: str = "market"
    seats: Annotated[int, kit.Number(2, 4, "players")] = 2
    goal: Annotated[int, kit.Number(5, 99, "fame", usual=(15, 50))] = 25
    rounds: Annotated[int, kit.Number(1, 60, "rounds", "It ends then, if nobody has reached the goal")] = 24
    hand: Annotated[int, kit.Number(1, 8, "cards")] = 4
    shifts: Annotated[int, kit.Number(1, 5, "shifts", "Crew cards that you may play in a turn")] = 2
    purse: Annotated[int, kit.Number(0, 20, "coins", "The most that you keep for your next turn", usual=(0, 5))] = 2
    junk: Annotated[str, kit.RowOf("cards")] = "barnacle"  # what a foul gives
    first_deck: Annotated[tuple[str, ...], kit.RowOf("cards")] = ("herring",) * 5 + ("timber", "barnacle", "barnacle")
    cards: kit.Table[Card] = kit.read_table("cards.csv", Card)

    def model_post_init(self, _: object) -> None:
        """Refuses a spec that the rules could not play."""
        if (most := len(self.first_deck) + sum(card.count for card in self.cards)) > MOST_CARDS:
            raise ValueError(f"cards: a seat could come to own {most}, and MOST_CARDS is {MOST_CARDS}")


class Player(kit.State):
    """A bot imagines a rival's hand by dealing that seat's own unseen cards again: they share a pool."""

    fame: int
    coins: int
    shifts: int
    hand: kit.Pile = kit.pile(MOST_CARDS, of="cards", seen_by="owner", pool="{seat}")
    deck: kit.Pile = kit.pile(MOST_CARDS, of="cards", seen_by="nobody", pool="{seat}")
    played: kit.Pile = kit.pile(MOST_CARDS, of="cards")
    discard: kit.Pile = kit.pile(MOST_CARDS, of="cards")


class State(kit.State):
    round: int
    market: kit.Counts = kit.counts(of="cards")
    players: list[Player] = kit.per_seat()


class Game(kit.TurnGame):
    spec_type, state_type = Spec, State

    def players(self, spec: Spec) -> int:
        return spec.seats

    def score(self, spec: Spec, s: State, player: int) -> int:
        return s.players[player].fame

    def flow(self, spec: Spec, s: State, rng: kit.Rng) -> Asks:
        for card in spec.cards:
            s.market[card] = card.count
        for player in s.players:
            player.discard.extend(spec.cards[name] for name in spec.first_deck)
            draw(player, spec.hand, rng)
        while s.round < spec.rounds and all(player.fame < spec.goal for player in s.players):
            s.round += 1
            for seat in range(spec.seats):
                yield from take_turn(spec, s, seat, rng)


def take_turn(spec: Spec, s: State, seat: int, rng: kit.Rng) -> Asks:
    me = s.players[seat]
    me.shifts = spec.shifts
    while me.shifts and (card := (yield from may(seat, "Play", of_kind(me.hand, "crew")))):
        me.shifts -= 1
        move(card, me.hand, me.played)
        yield from resolve(spec, s, seat, card, rng)
    for card in of_kind(me.hand, "cargo"):
        move(card, me.hand, me.played)
        me.coins += card.coins
        me.fame += card.fame
    while card := (yield from may(seat, "Buy", on_sale(spec, s, me.coins))):
        me.coins -= card.cost
        gain(s, me, card)
    me.coins, me.shifts = min(me.coins, spec.purse), 0
    for pile in (me.played, me.hand):
        me.discard.extend(pile)
        pile.clear()
    draw(me, spec.hand, rng)


def resolve(spec: Spec, s: State, seat: int, card: Card, rng: kit.Rng) -> Asks:
    """What a crew card does, in order."""
    me = s.players[seat]
    draw(me, card.draw, rng)
    me.coins += card.coins
    me.shifts += card.shifts
    me.fame += card.fame + card.tour * len(of_kind(me.hand, "landmark"))
    for _ in range(card.dive):
        if found := (yield from may(seat, "Dive for", me.discard)):
            move(found, me.discard, me.hand)
    for _ in range(card.scrap):
        if not (old := (yield from may(seat, "Scrap", me.hand))):
            break
        me.hand.remove(old)
    if card.upgrade and (old := (yield from may(seat, "Upgrade", me.hand))):
        me.hand.remove(old)
        if new := (yield from may(seat, "Gain", on_sale(spec, s, old.cost + card.upgrade))):
            gain(s, me, new)
    if card.toll or card.foul:
        for step in range(1, spec.seats):
            yield from attack(spec, s, (seat + step) % spec.seats, card, rng)
    if card.plays and (other := (yield from may(seat, "Repeat", [c for c in of_kind(me.hand, "crew") if not c.plays]))):
        move(other, me.hand, me.played)
        for _ in range(card.plays):
            yield from resolve(spec, s, seat, other, rng)


def attack(spec: Spec, s: State, seat: int, card: Card, rng: kit.Rng) -> Asks:
    victim = s.players[seat]
    if guard := (yield from may(seat, "Dodge with", [each for each in victim.hand if each.guard])):
        move(guard, victim.hand, victim.discard)
        draw(victim, guard.guard, rng)
        return
    for _ in range(card.toll):
        if cargo := of_kind(victim.hand, "cargo"):
            move((yield kit.ask(seat, "Discard", cargo)), victim.hand, victim.discard)
    for _ in range(min(card.foul, s.market[spec.junk])):
        gain(s, victim, spec.cards[spec.junk])


def may(seat: int, text: str, cards: Any) -> Asks:
    """One of the cards, or None. With none to choose from, nobody is asked."""
    return (yield kit.ask(seat, text, cards, optional=True)) if cards else None


def on_sale(spec: Spec, s: State, coins: int) -> list[Card]:
    return [card for card in spec.cards if card.cost <= coins and card.kind != "junk" and s.market[card]]


def gain(s: State, player: Player, card: Card) -> None:
    s.market[card] -= 1
    player.discard.append(card)
    if card.kind == "landmark":
        player.fame += card.fame


def draw(player: Player, count: int, rng: kit.Rng) -> None:
    for _ in range(count):
        if not player.deck:
            player.deck.extend(player.discard)
            player.discard.clear()
            rng.shuffle(player.deck)
        if player.deck:
            player.hand.append(player.deck.pop())


def move(card: Card, source: kit.Pile, to: kit.Pile) -> None:
    source.remove(card)
    to.append(card)


def of_kind(cards: kit.Pile, kind: str) -> list[Card]:
    return [card for card in cards if card.kind == kind]
