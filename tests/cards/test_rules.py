from collections import Counter

import pytest
from hypothesis import given

import workbench as wb
from tests.cards.decks import SEEDS, fight, play_card, specs
from tests.cards.oracle import Fight


@pytest.mark.slow
@given(specs(), SEEDS)
def test_hand_play_and_batch_runs_agree_with_the_oracle(spec, seed):
    play, oracle = wb.play(spec, seed), Fight(spec.to_data(), seed)
    deck = Counter({card.id: card.count for card in spec.cards})
    for move in spec.strategy:
        if oracle.allows(move):
            play.act(move)
            oracle.run([move])
        else:
            with pytest.raises(wb.IllegalMove):
                play.act(move)
        now = play.snapshot()
        assert {key: now[key] for key in oracle.snapshot()} == oracle.snapshot()
        assert Counter(now["hand"] + now["draw"] + now["discard"] + now["exhausted"]) == deck
        assert 0 <= now["energy"] <= spec.params.energyMax
        assert now["dealt"] == spec.params.enemyHp - now["enemyHp"]
    assert wb.simulate(spec, [seed], "script", 1).to_dict("records") == [{"seed": seed} | oracle.outcome()]
    assert play.picture().caption


def test_no_fight_of_a_batch_leaks_into_the_next(ember):
    spec = ember.change({"strategy": ["p0", "p1", "p0", "p0", "e"] * 6})
    expected = [Fight(spec.to_data(), seed).run(spec.strategy).outcome() for seed in range(1, 501)]
    assert wb.simulate(spec, range(1, 501), "script").drop(columns="seed").to_dict("records") == expected


def test_strength_then_vulnerable_apply_to_every_hit():
    play = wb.play(fight({"rage": {"strength": 2}, "mark": {"vulnerable": 1}, "flurry": {"damage": 3, "hits": 3}}))
    play_card(play, "rage")
    play_card(play, "mark")
    assert play_card(play, "flurry")[0]["damage"] == 21  # (3 + 2) * 1.5 rounds down to 7, three times


def test_weak_lasts_its_turns():
    play = wb.play(fight({"smoke": {"weak": 2}}, enemyAttack=10))
    play_card(play, "smoke")
    assert [play.act("e")[0]["hpLost"] for _ in range(3)] == [7, 7, 10]


def test_intents_cycle_and_enemy_block_lasts_one_turn():
    intents = [{"id": "brace", "attackPercent": 0, "block": 4, "strength": 1}, {"id": "slam", "attackPercent": 200}]
    play = wb.play(fight({"strike": {"count": 2, "damage": 3}}, {"intents": intents}))
    assert play.act("e")[0] == {"kind": "enemy", "intent": "brace", "hpLost": 0}
    assert play.act("p0")[0]["damage"] == 0
    assert play.act("e")[0] == {"kind": "enemy", "intent": "slam", "hpLost": 13}
    assert play.act("p0")[0]["damage"] == 3
    assert play.snapshot()["intent"] == "brace"


def test_an_exhausted_card_is_not_reshuffled():
    play = wb.play(fight({"once": {"exhaust": True}, "again": {}}, {"reshuffle": True, "discardHand": True}))
    play_card(play, "once")
    assert [event["kind"] for event in play.act("e")] == ["enemy", "discard", "reshuffle", "draw"]
    assert (play.snapshot()["hand"], play.snapshot()["exhausted"]) == (["again"], ["once"])


def test_gained_energy_stops_at_the_maximum():
    play = wb.play(fight({"strike": {"cost": 1}, "spark": {"energy": 2}}))
    play_card(play, "strike")
    play_card(play, "spark")
    assert play.snapshot()["energy"] == 3


def test_ending_the_last_turn_loses_and_costs_the_punishment():
    play = wb.play(fight({"dud": {}}, turnLimit=2))
    play.act("e")
    assert play.act("e") == [
        {"kind": "enemy", "intent": "attack", "hpLost": 6},
        {"kind": "over", "won": False, "timedOut": True, "gold": 0},
    ]
    assert play.snapshot()["playerHp"] == 60 - 6 - 6 - 10


@pytest.mark.parametrize("bot", ["random", "greedy", "lookahead", "optimal"])
def test_an_endless_combo_still_ends(bot):
    spec = fight({"loop": {"count": 2, "draw": 1, "damage": 1}}, {"reshuffle": True}, turnLimit=2, enemyHp=999)
    assert wb.simulate(spec, [1], bot)["played"].tolist() == [60]


@pytest.mark.slow
def test_the_largest_spec_fits_the_kernel():
    deck = {f"c{n}": {"count": 1 + (n < 56), "draw": 16, "exhaust": n % 2 == 0} for n in range(64)}
    rules = {"reshuffle": True, "playsPerTurn": 99, "intents": [{"id": f"i{n}"} for n in range(24)]}
    spec = fight(deck, rules, handSize=16, turnLimit=30, playerHp=100_000)
    play = wb.play(spec).finish("random")
    oracle = Fight(spec.to_data(), spec.seed).run(play.moves).snapshot()
    assert {key: play.snapshot()[key] for key in oracle} == oracle
    assert (spec.deck_size, oracle["turn"]) == (120, 31)


@pytest.mark.parametrize(
    ("moves", "move", "reason"),
    [
        ([], "p5", "no card p5: the hand holds p0 to p4"),
        (["p1", "p1"], "p1", "guard costs 1 energy, and only 0 is left"),
        (["e"] * 10, "e", "the fight is over"),
        *(([], bad, "unknown move") for bad in ("x", "p-1", "p", "P0", "e\n", "p٣", 0, None, ["e"])),
    ],
)
def test_a_refused_move_says_why_and_changes_nothing(ashdeck, moves, move, reason):
    play = wb.play(ashdeck)
    for made in moves:
        play.act(made)
    before = play.snapshot()
    with pytest.raises(wb.IllegalMove, match=reason):
        play.act(move)
    assert (play.snapshot(), play.moves) == (before, moves)
