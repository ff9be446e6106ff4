"""A game with every kind of secret. Seat 0's cards are the same on every seed, and nothing else is."""

from typing import Annotated

from workbench import kit

CARDS, HELD = 30, 3


class VaultSpec(kit.Spec):
    game: str = "vault"
    rounds: Annotated[int, kit.Number(1, HELD)] = 2


class VaultState(kit.State):
    turn: int
    deck: kit.Pile = kit.pile(CARDS, seen_by="nobody")
    hands: list[kit.Pile] = kit.piles(2, HELD, seen_by="owner")
    laid: list[kit.Pile] = kit.piles(2, HELD, seen_by="owner")


def brittle(spec, s, rng):
    if s.turn >= 2:
        raise ValueError(f"it holds {list(s.hands[s.turn % 2])}")
    return s.hands[s.turn][0]


class Vault(kit.TurnGame):
    """Each seat lays a card face down each round, and the higher sum wins."""

    spec_type, state_type = VaultSpec, VaultState
    bots = {"brittle": kit.Bot("Fails in the second round", choose=brittle)}
    compiled = False

    def players(self, spec):
        return 2

    def moves(self, spec):
        return [f"lay {card}" for card in range(CARDS)]

    def setup(self, spec, s, rng):
        s.deck.extend(range(HELD, CARDS))
        rng.shuffle(s.deck)
        s.hands[0].extend(range(HELD))
        s.hands[1].extend(s.deck.pop() for _ in range(HELD))

    def to_move(self, spec, s):
        return s.turn % 2

    def legal(self, spec, s, move):
        return move in s.hands[s.turn % 2]

    def apply(self, spec, s, move, rng):
        s.hands[s.turn % 2].remove(move)
        s.laid[s.turn % 2].append(move)
        s.turn += 1

    def over(self, spec, s):
        return s.turn == 2 * spec.rounds

    def score(self, spec, s, player):
        return sum(s.laid[player])
