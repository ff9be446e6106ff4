"""The search, trained bots and a designer's functions play Ashdeck."""

from collections import Counter

import numpy as np
import pytest

import workbench as wb
from tests.brief_training import train_briefly
from workbench import kit
from workbench.game.interface import game_of
from workbench.games import cards
from workbench.state.model import leaves_of
from workbench.turns.game import turn_game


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


@pytest.fixture(scope="module")
def trained():
    return wb.train(wb.load("cards-rich"), effort=0.02)


@pytest.mark.parametrize("bot", ["greedy", "lookahead", first_affordable])
def test_a_seed_gives_the_same_fight_as_a_game_of_turns(ember, bot):
    turns, seeds = turn_game(ember, "test"), [1, 2, 77, 2**31 - 2]
    played = turns.runs_of(ember, turns.check_bot(ember, bot)).play(seeds, log=True)
    for row, seed in enumerate(seeds):
        line, own = played.moves[played.starts[row] : played.starts[row + 1] - 1], wb.play(ember, seed).finish(bot)
        assert turns._board_moves(ember, seed, line) == own.moves
        now = own.snapshot()
        lead = now["playerHp"] / ember.params.playerHp - now["enemyHp"] / ember.params.enemyHp
        assert (played.beaten[row], played.scores[row, 0]) == (now["won"], pytest.approx(now["won"] + lead))


def test_a_network_reads_the_cards_by_count_and_moves_by_name(ashdeck):
    turns, now = turn_game(ashdeck, "test"), wb.play(ashdeck, 5).snapshot()
    assert game_of(ashdeck) is not turns
    assert turns.move_names(ashdeck) == ["end turn", *(f"play {card.id}" for card in ashdeck.cards)]
    words = turns._observation(ashdeck, turns.reset(ashdeck, 5), 0).tolist()
    leaves = {leaf.name: leaf for leaf in leaves_of(turns._seen_type(ashdeck))}
    for name, key in {
        "player.hp": "playerHp",
        "enemy.hp": "enemyHp",
        "energy": "energy",
        "incoming": "incoming",
    }.items():
        assert words[leaves[name].offset] == now[key]
    for name, key in {"hand": "hand", "bag": "draw", "discard": "discard"}.items():
        length, *kinds = words[leaves[name].offset :]
        assert [ashdeck.cards[kind].id for kind in kinds[:length]] == now[key]
    assert not leaves["bag"].is_seen_by(0)


@pytest.mark.slow
def test_a_trained_bot_beats_greedy_play_and_plays_by_hand_as_in_a_batch(ember, trained):
    runs = wb.simulate(ember, 1000, trained)
    assert runs["won"].mean() > wb.simulate(ember, 1000, "greedy")["won"].mean() + 0.02
    for row in runs.head(3).to_dict("records"):
        play = wb.play(ember, row.pop("seed")).finish(trained)
        assert row == {name: play.game.measure(ember, play.state)[name] for name in row}
    curve = wb.trace(ember, "enemyHp", runs["seed"][:1], trained).table
    assert (curve["mean"].iloc[-1], len(curve) - 1) == (
        runs["enemyHp"][0],
        wb.play(ember, runs["seed"][0]).finish(trained).length,
    )

    def asks(spec, state, rng):
        return trained.choose(spec, state, rng)

    assert wb.simulate(ember, 3, asks)["over"].all()


@pytest.mark.slow
@pytest.mark.parametrize("playouts", [0, 30])
def test_a_trained_bot_cannot_see_the_bag_or_the_generator(ember, trained, playouts):
    game = game_of(ember)
    bot = game.check_bot(ember, trained.searching(playouts))
    for seed in range(1, 9):
        state = game.reset(ember, seed)
        other, bag = game.copy(state), slice(state["drawn"], state["bag_size"])
        other["bag"][bag], other["rng"] = state["bag"][bag][::-1], 12345
        assert next(game.bot_moves(ember, state, bot, 7)) == next(game.bot_moves(ember, other, bot, 7))


@pytest.mark.slow
def test_the_trained_bot_can_be_asked_for_by_name(ember, monkeypatch, tmp_path):
    train_briefly(monkeypatch, tmp_path)
    runs = wb.simulate(ember, 200, "trained")
    assert runs["won"].mean() > wb.simulate(ember, 200, "random")["won"].mean()
    assert (runs.attrs["bot"], runs.attrs["caveat"]) == ("trained", "")
    assert wb.play(ember, 3).finish("trained:5").snapshot()["over"]
