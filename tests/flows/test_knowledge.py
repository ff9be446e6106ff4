"""What a seat knows, beside a tracker that keeps every world which fits all that the seat has seen."""

import random
from itertools import permutations

import pytest

import workbench as wb
from tests.flows.games import Card, Heist, HeistSpec, deal
from workbench import kit
from workbench.game.interface import game_of
from workbench.game.play import Play

IDS = "abcdef"


class ShellSpec(HeistSpec):
    game: str = "shell"
    cards: kit.Table[Card] = tuple(Card(id=name, count=1) for name in IDS)


class ShellState(kit.State):
    deck: kit.Pile = kit.pile(6, of="cards", seen_by="nobody")
    hands: list[kit.Pile] = kit.per_seat(kit.pile(6, of="cards"), seen_by="owner")
    table: kit.Pile = kit.pile(6, of="cards")
    done: str


class Shell(kit.TurnGame):
    spec_type, state_type = ShellSpec, ShellState

    def players(self, spec):
        return 2

    def score(self, spec, s, player):
        return 0

    def flow(self, spec, s, rng):
        s.deck.extend(spec.cards)
        rng.shuffle(s.deck)
        for turn in range(12):
            hand, other = s.hands[seat := turn % 2], s.hands[1 - turn % 2]
            deeds = ["spy"] + ["draw", "draw", "peek", "shuffle"] * bool(s.deck) + ["swap"] * (len(s.deck) > 1)
            deeds += ["play", "bury", "give"] * bool(hand) + ["take", "stack"] * bool(s.table)
            s.done = yield kit.ask(seat, "Do", deeds)
            if s.done in ("play", "bury", "give"):
                hand.remove(card := (yield kit.ask(seat, "Card", hand)))
                (s.table if s.done == "play" else s.deck if s.done == "bury" else other).append(card)
            elif s.done in ("draw", "take", "stack"):
                (s.deck if s.done == "stack" else hand).append((s.deck if s.done == "draw" else s.table).pop())
            elif s.done == "swap" and (yield kit.ask(seat, "Really?", [True, False])):
                s.deck[-1], s.deck[-2] = s.deck[-2], s.deck[-1]
            elif s.done == "peek":
                s.deck.show(to=seat, top=1)
            elif s.done == "spy":
                other.show(to=seat)
            elif s.done == "shuffle":
                rng.shuffle(s.deck)


def outcomes(world, seat, deed):
    """Each is the choice, the next world, and what the mover is shown. A world is the deck, two hands and the table."""
    deck, hand, other, table = world[0], world[1 + seat], world[2 - seat], world[3]

    def after(deck=deck, hand=hand, other=other, table=table):
        return deck, *("".join(sorted(each)) for each in ((hand, other), (other, hand))[seat]), table

    match deed:
        case "play":
            return [(card, after(hand=hand.replace(card, ""), table=table + card), "") for card in hand]
        case "bury":
            return [(card, after(hand=hand.replace(card, ""), deck=deck + card), "") for card in hand]
        case "give":
            return [(card, after(hand=hand.replace(card, ""), other=other + card), "") for card in hand]
        case "swap":
            return [(True, after(deck=deck[:-2] + deck[-1] + deck[-2]), ""), (False, world, "")]
        case "shuffle":
            return [(None, after(deck="".join(order)), "") for order in permutations(deck)]
        case "peek" | "spy":
            return [(None, world, deck[-1] if deed == "peek" else other)]
    moved = {
        "draw": after(deck=deck[:-1], hand=hand + deck[-1:]),
        "take": after(table=table[:-1], hand=hand + table[-1:]),
        "stack": after(table=table[:-1], deck=deck + table[-1:]),
    }
    return [(None, moved[deed], "")]


def world_of(s):
    deck, first, second, table = ("".join(card.id for card in pile) for pile in (s.deck, *s.hands, s.table))
    return deck, "".join(sorted(first)), "".join(sorted(second)), table


def facts_of(world, me):
    return {*enumerate(world[0]), *(("hand", card) for card in world[2 - me])}


def known_to(s, me):
    in_deck = {(place, card.id) for place, card in enumerate(s.deck) if s.deck.is_known(place, me)}
    hand = s.hands[1 - me]
    return in_deck | {("hand", card.id) for place, card in enumerate(hand) if hand.is_known(place, me)}


def tracked(seed, me):
    """After each deed: what the kit says that the seat knows, and what is so in every world that it cannot rule out."""
    play, chance = Play(ShellSpec(), seed), random.Random(seed)
    worlds = {("".join(order), "", "", "") for order in permutations(IDS)}
    while question := play.question:
        seat, before, choice = question.seat, world_of(play.state), None
        play.act(deed := chance.choice(question.options))
        if play.question and play.question.text != "Do":
            play.act(chance.choice(play.question.options))
            choice = play.moves[-1]
        now = world_of(play.state)
        true = next(each for each in outcomes(before, seat, deed) if each[:2] == (choice, now))

        def seen(outcome, seat=seat):
            return outcome[1][1 + me], outcome[1][3], outcome[::2] if seat == me else None

        starts = {("".join(sorted(each[0])), *each[1:]) for each in worlds} if deed == "shuffle" else worlds
        worlds = {each[1] for world in starts for each in outcomes(world, seat, deed) if seen(each) == seen(true)}
        yield known_to(play.state, me), set.intersection(*(facts_of(world, me) for world in worlds))


def test_a_seat_knows_nothing_that_it_could_not_know_and_lacks_only_deductions():
    pairs = [pair for seed in range(1, 61) for pair in tracked(seed, seed % 2)]
    assert [known - certain for known, certain in pairs if known - certain] == []
    assert sum(len(known) for known, _ in pairs) > 0.75 * sum(len(certain) for _, certain in pairs) > 200


@pytest.mark.parametrize(
    ("moves", "in_hand", "in_deck"),
    [
        ("peek spy", 0, 1),
        ("peek draw", 1, 0),
        ("peek shuffle", 0, 0),
        ("peek swap no", 0, 0),
        ("peek draw spy bury ?", 0, 1),
        ("peek draw peek draw spy bury ?", 0, 0),
        ("peek draw peek draw spy play ?", 1, 0),
        ("draw spy give ?", 1, 0),
        ("draw spy play ? stack", 0, 1),
        ("draw spy bury ? draw", 1, 0),
    ],
)
def test_what_seat_0_knows_after(moves, in_hand, in_deck):
    play = Play(ShellSpec(), 1)
    for move in moves.split():
        play.act(play.question.options[0] if move == "?" else move)
    places = [place for place, _ in known_to(play.state, 0)]
    assert (places.count("hand"), len(places) - places.count("hand")) == (in_hand, in_deck)


class DraftSpec(HeistSpec):
    game: str = "passing"
    seats: int = 3


class Draft(Heist):
    spec_type = DraftSpec

    def flow(self, spec, s, rng):
        deal(spec, s, rng, 5)
        while s.players[0].hand:
            picks = yield kit.ask_all("Keep", [player.hand for player in s.players])
            for player, card in zip(s.players, picks, strict=True):
                player.hand.remove(card)
                s.played[card] += 1
                player.gold += card.gold
            hands = [list(player.hand) for player in s.players]
            for seat, player in enumerate(s.players):
                player.hand = hands[seat - 1]


def test_a_seat_knows_the_hand_that_it_passed_on_and_no_other():
    play = Play(DraftSpec(), 1)
    for _ in range(3):
        play.act(play.question.options[0])
    known = [[player.hand.is_known(place, 0) for place in range(4)] for player in play.state.players[1:]]
    assert known == [[True] * 4, [False] * 4]


@pytest.mark.slow
@pytest.mark.parametrize("spec", [ShellSpec(), DraftSpec()], ids=lambda spec: spec.game)
def test_machine_code_keeps_the_same_knowledge(spec):
    assert wb.check_game(spec, seeds=6).passed
    assert game_of(spec).runs_compiled(spec, "random")
