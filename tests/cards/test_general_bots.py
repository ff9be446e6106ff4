"""The search and a designer's functions play Ashdeck."""

from collections import Counter

import numpy as np
import pytest

import workbench as wb
from workbench import kit
from workbench.game.interface import game_of
from workbench.games import cards


def first_affordable(spec, state, rng):
    affordable = [slot for slot in range(state.held) if spec.cards[state.hand[slot]].cost <= state.energy]
    return f"p{affordable[0]}" if affordable else "e"


@pytest.mark.slow
def test_the_search_wins_most_of_emberdecks_fights(ember):
    runs = wb.simulate(ember, 150, "mcts")
    assert runs["won"].mean() >= 0.85
    assert runs.attrs["caveat"] == ""
    seed, by_hand = runs["seed"][3], wb.play(ember, int(runs["seed"][3])).finish("mcts").snapshot()
    assert runs.set_index("seed").loc[seed, ["playerHp", "played"]].tolist() == [by_hand["playerHp"], by_hand["played"]]


@pytest.mark.slow
def test_the_search_cannot_see_the_bag_or_the_generator(ember):
    game = game_of(ember)
    for seed in range(1, 9):
        state = game.reset(ember, seed)
        other = game.copy(state)
        bag = slice(state["drawn"], state["bag_size"])
        other["bag"][bag], other["rng"] = state["bag"][bag][::-1], 12345
        assert next(game.bot_moves(ember, state, "mcts:40", 7)) == next(game.bot_moves(ember, other, "mcts:40", 7))


def test_a_function_plays_as_it_would_by_hand(ember):
    play = wb.play(ember, 5)
    while not play.snapshot()["over"]:
        play.act(first_affordable(ember, play.state, None))
    assert wb.play(ember, 5).finish(first_affordable).moves == play.moves
    runs = wb.simulate(ember, [5], first_affordable)
    assert (runs["enemyHp"][0], runs.attrs["bot"]) == (play.snapshot()["enemyHp"], "first_affordable")
    assert wb.trace(ember, "enemyHp", [5], first_affordable).table["mean"].iloc[-1] == runs["enemyHp"][0]


def test_a_function_gets_an_imagined_bag_unless_it_is_labelled(ember):
    bags = []

    def peek(spec, state, rng):
        bags.append(state.bag[state.drawn : state.bag_size].tolist())
        return "e"

    play = wb.play(ember, 5)
    play.hint(peek), play.hint(cheat := kit.Bot("Peeks", peek, sees_all=True))
    truth = play.state["bag"][play.state["drawn"] : play.state["bag_size"]].tolist()
    assert bags[0] != truth == bags[1]
    assert Counter(bags[0]) == Counter(truth)
    assert wb.simulate(ember, [1], cheat).attrs["caveat"] == "sees hidden information"


def test_bad_bots_are_named(ember, ashdeck):
    with pytest.raises(wb.SpecError, match=r"the bot chose p9: .*seed 4, moves \[\]"):
        wb.simulate(ember, [4], lambda spec, state, rng: np.int64(9))
    with pytest.raises(wb.SpecError, match="write mcts:N"):
        wb.simulate(ember, 1, "mcts:many")
    with pytest.raises(wb.SpecError, match="the mcts bot rolls its own dice"):
        cards.exact(ashdeck, "mcts")
