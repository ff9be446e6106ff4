from collections import Counter
from itertools import permutations
from math import comb

import pytest

import workbench as wb
from tests.cards.decks import fight
from tests.cards.oracle import Fight
from workbench.games import cards

OUTCOME = ["won", "lastTurn", "playerHp", "enemyHp", "played", "gold", "over"]


def test_exact_is_the_oracle_over_every_order(ashdeck):
    small = ashdeck.change(
        {"cards.strike.count": 2, "cards.heavy.count": 2, "cards.guard.count": 1, "params.handSize": 3}
    )
    small = small.change({"params.enemyHp": 40, "params.turnLimit": 3})
    deck = [card.id for card in small.cards for _ in range(card.count)]
    fights = (Fight(small.to_data(), 1, order).run(small.strategy) for order in set(permutations(deck)))
    expected = Counter(tuple(each.outcome()[name] for name in OUTCOME) for each in fights)
    table = cards.exact(small, "script")
    assert table.set_index(OUTCOME)["orders"].to_dict() == expected
    assert len(expected) > 3 and table["weight"].sum() == pytest.approx(1)


def test_ashdeck_has_166_320_orders_and_sampling_agrees(ashdeck):
    assert cards.count_orders(ashdeck) == cards.exact(ashdeck, "greedy")["orders"].sum() == 166_320
    both = cards.exact_beside_sampled(ashdeck, range(1, 200_001)).table
    assert (both["exact"] - both["sampled"]).abs().max() < 0.005


@pytest.mark.parametrize(
    ("changes", "bot", "reason"),
    [
        ({"cards.strike.count": 12, "cards.heavy.count": 8}, "script", "8,031,343,320 distinct orders, too many"),
        ({"rules.reshuffle": True}, "script", "reshuffle is on"),
        ({}, "random", "rolls its own dice"),
    ],
)
def test_exact_refuses_what_it_cannot_count(ashdeck, changes, bot, reason):
    with pytest.raises(wb.SpecError, match=reason):
        cards.exact(ashdeck.change(changes), bot)


def test_opening_hand_odds(ashdeck):
    odds = cards.hand_odds(ashdeck).table
    assert odds.loc["heavy", 0] == pytest.approx(comb(9, 5) / comb(12, 5))
    assert odds.loc["jab", 2] == pytest.approx(comb(10, 3) / comb(12, 5))
    assert odds.sum(axis=1).tolist() == pytest.approx([1] * 4)


def test_draw_odds(ashdeck):
    odds = cards.draw_odds(ashdeck, per_turn=3).table
    assert odds.loc["jab"].tolist() == pytest.approx([1 - comb(7, 2) / 66, 1 - comb(4, 2) / 66, 1, 1])
    assert cards.draw_odds(ashdeck, copies=2).table.loc["jab", 2] == pytest.approx(comb(10, 2) / 66)


def test_a_deck_tips_where_its_one_good_card_is_more_often_missed():
    spec = fight({"win": {"damage": 50}, "dud": {"count": 4}}, turnLimit=1)
    found = cards.deck_sizes(spec, [5, 7, 9, 11, 20], wb.scattered_seeds(20_000), "greedy", filler="dud")
    assert found.table["won"].tolist() == pytest.approx([5 / size for size in (5, 7, 9, 11, 20)], abs=0.015)
    assert found.tips == [11]


def test_a_resized_deck_keeps_its_mix(ashdeck):
    decks = cards.deck_sizes(ashdeck, [12, 24], range(1, 11)).table["deck"]
    assert decks.tolist() == ["5 strike, 3 heavy, 2 jab, 2 guard", "10 strike, 6 heavy, 4 jab, 4 guard"]


def test_card_worth_tells_banning_from_removing():
    spec = fight({"win": {"count": 2, "damage": 50}, "dud": {"count": 3}}, turnLimit=1, handSize=1)
    worth = cards.card_worth(spec, range(1, 20_001), "greedy").table
    expected = {("win", "banned"): 0, ("win", "removed"): 1 / 4, ("dud", "banned"): 2 / 5, ("dud", "removed"): 2 / 4}
    assert (2 / 5 + worth["diff"]).to_dict() == pytest.approx(expected, abs=0.015)
    assert worth["verdict"].tolist() == ["lower", "lower", "same", "higher"]


def test_the_board_shows_the_bags_contents_but_not_its_order(ashdeck):
    play = wb.play(ashdeck)
    before = play.picture()
    play.state["bag"][5:12] = play.state["bag"][5:12][::-1].copy()
    assert play.picture() == before
    texts = {getattr(shape, "text", "") for shape in before.shapes}
    assert {"Shuffle bag 7", "4 Strike", "60 / 60 HP", "50 / 50 HP", "3/3", "you would lose 6 HP"} <= texts


@pytest.mark.parametrize("held", [1, 5, 16])
def test_every_card_of_a_hand_can_be_clicked(held):
    picture = wb.play(fight({"a": {"count": 20}}, handSize=held)).picture()
    found = [picture.region_at(x, y) for x in range(0, picture.width, 4) for y in range(0, picture.height, 4)]
    assert {region.value for region in found if region} == {"e", *(f"p{slot}" for slot in range(held))}


def test_results_use_the_turn_that_the_board_shows(ember):
    runs = wb.simulate(ember, 40)
    assert not runs["won"].all() and runs["won"].any()
    for run in runs.itertuples():
        caption = wb.play(ember, run.seed).finish().picture().caption
        assert f" on turn {run.lastTurn}:" in caption
    fiercer = ember.change({"rules.intents.smoulder.attackPercent": 50})
    found = wb.compare(ember, fiercer)
    assert found.table.loc["lastTurn", ["a", "b"]].tolist() == pytest.approx([6.105, 5.935], abs=0.03)
    assert "number of turns falls" in found.finding and "turn" not in found.table.index
    assert {region.value.metric for region in wb.studio(ember, 40).plots().regions} == {"won", "playerHp", "lastTurn"}
