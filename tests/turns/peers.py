"""OpenSpiel's games beside ours, move for move."""

from typing import Annotated

from workbench import kit
from workbench.game.interface import game_of

SUITS, SEATS = 4, 3


class OhHellSpec(kit.Spec):
    game: str = "oh-hell"
    tricks: Annotated[int, kit.Number(1, 10)] = 5
    cards: Annotated[int, kit.Number(16, 52)] = 52


class OhHellState(kit.State):
    player: int
    trump: int
    bids_made: int
    bids: list[int] = kit.array(SEATS)
    won: list[int] = kit.array(SEATS)
    lacks: list[list[bool]] = kit.array(SEATS, SUITS)
    table: kit.Pile = kit.pile(SEATS)
    deck: kit.Pile = kit.pile(52, seen_by="nobody")
    hands: list[kit.Pile] = kit.piles(SEATS, 10, seen_by="owner")


class OhHell(kit.TurnGame):
    """Bid your tricks, then follow suit. A trick is a point, and an exact bid is ten. Seat 2 deals."""

    spec_type, state_type = OhHellSpec, OhHellState

    def players(self, spec):
        return SEATS

    def moves(self, spec):
        cards = ["CDSH"[card % SUITS] + "23456789TJQKA"[card // SUITS] for card in range(spec.cards)]
        return cards + [f"bid {bid}" for bid in range(spec.tricks + 1)]

    def setup(self, spec, s, rng):
        s.deck.extend(range(spec.cards))
        rng.shuffle(s.deck)
        for turn in range(SEATS * spec.tricks):
            s.hands[turn % SEATS].append(s.deck.pop())
        s.trump = s.deck.pop()

    def to_move(self, spec, s):
        return s.player

    def legal(self, spec, s, move):
        if s.bids_made < SEATS:
            return move >= spec.cards and (s.bids_made < SEATS - 1 or sum(s.bids) + move - spec.cards != spec.tricks)
        hand = s.hands[s.player]
        if move not in hand:
            return False
        return not s.table or move % SUITS == (led := s.table[0] % SUITS) or all(card % SUITS != led for card in hand)

    def apply(self, spec, s, move, rng):
        if move >= spec.cards:
            s.bids[s.player] = move - spec.cards
            s.bids_made += 1
        else:
            s.hands[s.player].remove(move)
            s.table.append(move)
            s.lacks[s.player][s.table[0] % SUITS] |= move % SUITS != s.table[0] % SUITS
        s.player = (s.player + 1) % SEATS
        if len(s.table) == SEATS:
            trump, led = s.trump % SUITS, s.table[0] % SUITS
            best = max(s.table, key=lambda card: (card % SUITS == trump, card % SUITS == led, card))
            s.player = (s.player + s.table.index(best)) % SEATS
            s.won[s.player] += 1
            s.table.clear()

    def imagine(self, spec, s, player, rng):
        """As OpenSpiel does, give nobody a suit that they have failed to follow."""
        super().imagine(spec, s, player, rng)
        while any(s.lacks[seat][card % SUITS] for seat in range(SEATS) for card in s.hands[seat]):
            super().imagine(spec, s, player, rng)

    def over(self, spec, s):
        return sum(s.won) == spec.tricks

    def score(self, spec, s, player):
        return s.won[player] + 10 * (s.won[player] == s.bids[player])


def openings(spec, seed):
    """Our state and OpenSpiel's, with the same deal."""
    import pyspiel

    ours = game_of(spec).reset(spec, seed)
    if spec.game != "oh-hell":
        name = "connect_four" if spec.game == "line" else spec.game.removesuffix("-peer")
        return ours, pyspiel.load_game(name).new_initial_state()
    numbers = {"players": SEATS, "num_tricks_fixed": spec.tricks, "num_cards_per_suit": spec.cards // SUITS}
    theirs = pyspiel.load_game("oh_hell", numbers).new_initial_state()
    dealt = [ours.hands[turn % SEATS][turn // SEATS] for turn in range(SEATS * spec.tricks)]
    for chance in (spec.tricks, SEATS - 1, *dealt, ours.trump):
        theirs.apply_action(chance)
    return ours, theirs


def actions_by_move(spec, theirs):
    """OpenSpiel's legal actions. It numbers the two sides' moves apart in two games."""
    if spec.game == "mancala-peer":
        return {action % 7 - 1: action for action in theirs.legal_actions()}
    if spec.game == "breakthrough-peer":
        return {action // 12 * 3 + action // 2 % 3: action for action in theirs.legal_actions()}
    return {action: action for action in theirs.legal_actions()}


def step_both(spec, ours, theirs, move):
    game_of(spec).step(spec, ours, move)
    theirs.apply_action(actions_by_move(spec, theirs)[move])
    if theirs.is_chance_node():
        theirs.apply_action(ours.die - 1)
