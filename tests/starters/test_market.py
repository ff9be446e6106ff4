"""The market's rules, on turns worked by hand."""

from collections import Counter

import pytest

import workbench as wb
from workbench.game.registry import register_kept
from workbench.starters.copying import starters


@pytest.fixture(scope="module")
def game():
    with register_kept():
        yield wb.load_game(starters()["market"] / "game.py")


def played(game, hand, answers, **changes):
    """Each seat's whole deck is its hand, so no shuffle matters. "-" declines."""
    spec = wb.load("market").change({"first_deck": hand.split(), "hand": len(hand.split())} | changes)
    s = game.reset(spec, 1)
    for answer in answers.split():
        game.step(spec, s, None if answer == "-" else answer)
    return s, game.question(spec, s)


def ids(*piles):
    return " ".join(sorted(card.id for pile in piles for card in pile if card))


def owned(player):
    return ids(player.hand, player.deck, player.played, player.discard)


@pytest.mark.parametrize(
    ("hand", "answers", "coins", "fame"),
    [
        ("herring timber saffron pearl barnacle beacon", "", 1 + 2 + 4 + 1, 1),
        ("saffron saffron saffron", "belfry", 12 - 7, 5),
        ("fiddler fiddler fiddler saffron", "fiddler fiddler", 4, 3 + 3),  # two shifts
        ("deckhand fiddler fiddler saffron", "deckhand fiddler fiddler", 1 + 4, 3 + 3),
        ("bosun admiral fiddler", "bosun admiral fiddler", 2 + 2, 1 + 1 + 3),
        ("guide jetty beacon timber", "guide", 1 + 2, 2),
    ],
)
def test_what_a_turn_earns(game, hand, answers, coins, fame):
    s, question = played(game, hand, answers)
    assert (question.seat, question.text, s.players[0].coins, s.players[0].fame) == (0, "Buy", coins, fame)


def test_the_market_sells_what_is_in_stock_and_the_purse_keeps_two_coins(game):
    s, question = played(game, "saffron timber", "cat", **{"cards.cat.count": 1})
    assert ids(question.options) == "bosun diver scraper shipwright timber"
    s, question = played(game, "saffron timber", "cat -")
    assert (question.seat, s.players[0].coins, s.market["cat"]) == (1, 2, 4)
    assert owned(s.players[0]) == "cat saffron timber"


@pytest.mark.parametrize(("answers", "kept"), [("barnacle herring", "barnacle"), ("barnacle -", "barnacle herring")])
def test_a_scraper_takes_up_to_two(game, answers, kept):
    s, question = played(game, "scraper barnacle barnacle herring", f"scraper {answers}")
    assert (question.seat, owned(s.players[0])) == (1, f"{kept} scraper")


def test_an_upgrade_costs_up_to_three_more_and_a_landmark_gives_its_fame(game):
    _, question = played(game, "shipwright jetty", "shipwright jetty")
    assert max(card.cost for card in question.options if card) == 4 + 3
    s, _ = played(game, "shipwright jetty", "shipwright jetty belfry")
    assert (owned(s.players[0]), s.players[0].fame) == ("belfry shipwright", 5)


def test_a_bosun_repeats_the_questions_too_and_never_another_bosun(game):
    hand = "bosun bosun scraper barnacle barnacle barnacle herring"
    assert ids(played(game, hand, "bosun")[1].options) == "scraper"
    s, _ = played(game, hand, "bosun scraper barnacle barnacle barnacle herring")
    assert owned(s.players[0]) == "bosun bosun scraper"


def test_each_rival_in_turn_dodges_or_suffers_an_attack(game):
    s, question = played(game, "wrecker cat", "wrecker cat -", seats=3)
    assert (question.seat, question.text, s.market["barnacle"]) == (0, "Play", 11)
    assert [owned(player) for player in s.players] == ["cat wrecker", "cat wrecker", "barnacle cat wrecker"]
    s, _ = played(game, "wrecker", "wrecker", seats=3, **{"cards.barnacle.count": 1})
    assert [owned(player) for player in s.players] == ["wrecker", "barnacle wrecker", "wrecker"]


def test_a_toll_takes_the_cargo_that_its_victim_picks_and_a_diver_gets_it_back(game):
    hand = "exciseman diver herring saffron"
    _, question = played(game, hand, "exciseman")
    assert (question.seat, ids(question.options)) == (1, "herring saffron")
    assert played(game, hand, "exciseman saffron - - - ")[0].players[1].coins == 1
    assert played(game, hand, "exciseman saffron - - diver saffron -")[0].players[1].coins == 1 + 4


@pytest.mark.parametrize(("changes", "rounds"), [({"goal": 7}, 3), ({"rounds": 2}, 2)])
def test_the_last_round_is_played_out(game, changes, rounds):
    s, question = played(game, "fiddler", "fiddler fiddler " * rounds, **changes)
    assert (question, s.round, [player.fame for player in s.players]) == (None, rounds, [3 * rounds] * 2)


def test_no_card_is_made_or_lost_but_by_scrapping(game):
    spec = wb.load("market").change({"seats": 4})
    s = game.reset(spec, 3)
    cards = Counter(spec.first_deck * 4) + Counter({card.id: card.count for card in spec.cards})
    for move in game.bot_moves(spec, game.copy(s), "random", 3):
        cards[move] -= bool(move) and game.question(spec, s).text in ("Scrap", "Upgrade")
        game.step(spec, s, move)
    held = Counter(" ".join(map(owned, s.players)).split())
    assert held + Counter({card.id: s.market[card] for card in spec.cards}) == +cards
