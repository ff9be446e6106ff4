"""A flow with every kind of option, a hidden hand, and sealed bids. Only seat 1's hand depends on the seed."""

from workbench import kit


class RaidSpec(kit.Spec):
    game: str = "raid"


class Raider(kit.State):
    gold: int
    hand: kit.Pile = kit.pile(3, seen_by="owner")
    buried: kit.Pile = kit.pile(1, seen_by="owner")


class RaidState(kit.State):
    deck: kit.Pile = kit.pile(20, seen_by="nobody")
    players: list[Raider] = kit.per_seat()


class Raid(kit.TurnGame):
    spec_type, state_type = RaidSpec, RaidState

    def players(self, spec):
        return 2

    def score(self, spec, s, player):
        return s.players[player].gold

    def flow(self, spec, s, rng):
        s.deck.extend(range(20))
        rng.shuffle(s.deck)
        first, second = s.players
        second.hand.extend(s.deck.pop() for _ in range(3))
        card = yield kit.ask(1, "Bury", second.hand)
        second.hand.remove(card)
        second.buried.append(card)
        if (yield kit.ask(0, "Rest?", [False, True])):
            first.gold += 1
        if (yield kit.ask(0, "Scout", ["north"], optional=True)):
            first.gold += 2
        _, crew = yield kit.ask(0, "Send", [(way, crew) for way in ("east", "west") for crew in (0, 1)])
        first.gold += crew
        bids = yield kit.ask_all("Bid", [[0, 1, 2], [0, 1, 2]])
        first.gold += bids[0]
        second.gold += bids[1]
