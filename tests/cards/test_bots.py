import copy
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings

import workbench as wb
from tests.cards.decks import SEEDS, fight, specs
from tests.cards.oracle import Fight

BOTS = ["random", "greedy", "lookahead", "optimal"]


def merit(outcome):
    """What the optimum maximises."""
    return outcome["won"], outcome["playerHp"], -outcome["lastTurn"] if outcome["won"] else -outcome["enemyHp"]


def best_by_brute_force(oracle):
    if oracle.over:
        return merit(oracle.outcome())
    moves = [move for move in ["e", *(f"p{slot}" for slot in range(len(oracle.hand)))] if oracle.allows(move)]
    shared = {id(part): part for part in (oracle.params, oracle.rules, oracle.cards)}
    return max(best_by_brute_force(copy.deepcopy(oracle, dict(shared)).run([move])) for move in moves)


@pytest.mark.slow
@given(specs(kinds=3, copies=2, hand=3, turns=3), SEEDS)
@settings(max_examples=150)
def test_the_optimum_is_the_best_of_every_line(spec, seed):
    (row,) = wb.simulate(spec, [seed], "optimal", 1).to_dict("records")
    assert merit(row) == best_by_brute_force(Fight(spec.to_data(), seed))


@pytest.mark.slow
@given(specs(hand=5, turns=4), SEEDS)
@settings(max_examples=40)
def test_a_bots_moves_on_the_board_give_its_simulated_row(spec, seed):
    for bot in ["script", *BOTS]:
        moves = wb.play(spec, seed).finish(bot).moves
        (row,) = wb.simulate(spec, [seed], bot, 1).drop(columns="seed").to_dict("records")
        assert Fight(spec.to_data(), seed).run(moves).outcome() == row


def test_the_richer_deck_rewards_thought_and_can_be_lost(ember):
    runs = {bot: wb.simulate(ember, range(1, 201), bot) for bot in BOTS}
    rates = [runs[bot]["won"].mean() for bot in BOTS]
    assert rates[0] + 0.2 < rates[1] < rates[2] - 0.2 and rates[2] <= rates[3]
    for bot in BOTS[:-1]:
        pairs = zip(runs[bot].to_dict("records"), runs["optimal"].to_dict("records"), strict=True)
        assert all(merit(row) <= merit(best) for row, best in pairs)


def test_only_the_optimum_is_labelled_an_upper_bound(ashdeck):
    assert [bot for bot in BOTS if "upper bound" in wb.simulate(ashdeck, [1], bot).attrs["caveat"]] == ["optimal"]


@pytest.mark.parametrize(
    ("bot", "peeks"), [("random", False), ("greedy", False), ("lookahead", False), ("optimal", True)]
)
def test_only_the_optimum_reacts_to_hidden_information(ember, bot, peeks):
    generator, reacted = np.random.default_rng(1), False
    for seed in range(1, 16):
        play = wb.play(ember, seed).follow("greedy")
        play.seek(seed % 8)
        honest = play.hint(bot)
        generator.shuffle(play.state["bag"][play.state["drawn"] : play.state["bag_size"]])
        play.state["rng"] = generator.integers(1, 2**31 - 1)
        reacted |= play.hint(bot) != honest
    assert reacted == peeks


def test_greedy_takes_the_biggest_gain_but_a_killing_blow_first():
    cards = {"wall": {"block": 30}, "poke": {"damage": 5}, "chop": {"damage": 7}}

    def first_card(**params):
        play = wb.play(fight(cards, **params))
        return play.act(play.hint("greedy"))[0]["card"]

    assert first_card(enemyAttack=6) == "chop"
    assert first_card(enemyAttack=20) == "wall"
    assert first_card(enemyAttack=20, enemyHp=7) == "chop"


def test_lookahead_sets_up_where_greedy_cashes_in():
    spec = fight({"mark": {"vulnerable": 1}, "chop": {"damage": 10}}, enemyHp=15)
    assert [bool(wb.simulate(spec, [1], bot)["won"].all()) for bot in ("greedy", "lookahead")] == [False, True]


def test_the_random_bot_is_even_handed_on_neighbouring_seeds():
    spec = fight({name: {"cost": 3, "damage": n + 1} for n, name in enumerate("abc")}, turnLimit=1)
    picks = Counter(50 - wb.simulate(spec, range(1, 9001), "random")["enemyHp"])
    assert picks.keys() == {1, 2, 3} and all(abs(count - 3000) < 150 for count in picks.values())


def test_a_script_takes_up_at_the_current_turn(ashdeck):
    play = wb.play(ashdeck.change({"strategy": ["p0", "e", "p2", "e"]}))
    play.act("e")
    assert play.follow("script").upcoming == ["p2", "e"]


def test_the_script_bot_needs_a_script(ember):
    with pytest.raises(wb.SpecError, match="strategy: is empty"):
        wb.simulate(ember, [1], "script")


@pytest.mark.slow
def test_the_optimum_refuses_rather_than_guesses():
    deck = {f"c{n}": {"damage": n + 1} for n in range(40)}
    with pytest.raises(wb.SpecError, match="seed 5 has too many lines"):
        wb.simulate(fight(deck, handSize=16, enemyHp=9999, enemyAttack=0), [5], "optimal")
