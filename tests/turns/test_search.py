"""The free bots, and the generator."""

from collections import Counter
from itertools import permutations
from types import SimpleNamespace
from typing import Annotated

import numpy as np
import pytest
from scipy import stats

import workbench as wb
from tests.turns.games import LineSpec, RaceSpec, TricksSpec
from workbench import kit
from workbench.bots.rules import Terms, drawn_legal, new_walk
from workbench.game.interface import game_of
from workbench.state.imagining import redeal

slow = pytest.mark.slow


def rng_at(seed):
    (rng := kit.Rng())._restart(seed, 0)
    return rng


def test_the_generator_is_splitmix64():
    # SplitMix64's well-known first outputs from the state 1234567.
    rng = kit.Rng(key=1234567)
    assert [rng.below(2**62) for _ in range(2)] == [6457827717110365317 >> 2, 3203168211198807973 >> 2]


def test_its_draws_are_even():
    rng, orders = rng_at(1), Counter()
    for _ in range(2400):
        rng.shuffle(cards := [0, 1, 2, 3])
        orders[tuple(cards)] += 1
    assert len(orders) == 24 and stats.chisquare(list(orders.values())).pvalue > 0.001
    picks = Counter(rng.weighted([1, 0, 3, 0]) for _ in range(4000))
    assert set(picks) == {0, 2} and stats.binomtest(picks[0], 4000, 0.25).pvalue > 0.001
    assert stats.chisquare(np.bincount([rng_at(seed).below(6) for seed in range(1, 1201)])).pvalue > 0.001


def test_a_draw_elsewhere_does_not_shift_a_stream():
    plain, busy = rng_at(5), rng_at(5)
    busy.below(6), busy.stream("weather").random()
    loot = [[rng.stream("loot").below(1000) for _ in range(5)] for rng in (plain, busy)]
    assert loot[0] == loot[1] != [plain.stream("weather").below(1000) for _ in range(5)]
    assert len(set(loot[0])) > 1


def test_each_pool_is_dealt_apart():
    class Decks(kit.State):
        decks: list[kit.Pile] = kit.piles(2, 3, seen_by="nobody", pool="{seat}")
        hands: list[kit.Pile] = kit.piles(2, 2, seen_by="owner", pool="{seat}")

    deals = set()
    for seed in range(1, 200):
        redeal(s := Decks(decks=[[1, 2], [11, 12]], hands=[[3], [13]]), 0, rng_at(seed))
        deals.add((*s.decks[0], *s.hands[0], *s.decks[1], *s.hands[1]))
    assert len(deals) == 2 * 6
    assert all(deal[2] == 3 and set(deal[:2]) == {1, 2} and set(deal[3:]) == {11, 12, 13} for deal in deals)


@slow
def test_the_search_sees_neither_hidden_cards_nor_the_generator():
    spec = TricksSpec()
    game = game_of(spec)
    for seed in range(1, 21):
        state = game.reset(spec, seed)
        redeal(other := game.copy(state), 0, rng_at(seed))
        other._run.rng.key = 99
        for bot in ("mcts:12", "greedy"):
            assert next(game.bot_moves(spec, state, bot, 1)) == next(game.bot_moves(spec, other, bot, 1))


@slow
def test_stronger_bots_win_more():
    assert wb.simulate(LineSpec(), 200, "mcts:20 vs mcts:400")["win_1"].mean() > 0.85
    lineup = "random vs random vs random vs random vs random vs random vs random vs mcts:100"
    assert wb.simulate(RaceSpec(seats=8, goal=30), 200, lineup)["win_7"].mean() > 0.25


class OrchardSpec(kit.Spec):
    game: str = "orchard"
    seats: Annotated[int, kit.Number(1, 2)] = 1
    days: Annotated[int, kit.Number(1, 5000)] = 8
    scale: Annotated[float, kit.Number(0, 1e200)] = 1
    offset: Annotated[float, kit.Number(-1e12, 1e12)] = 0


class OrchardState(kit.State):
    day: int
    trees: int = 1
    fruit: int


class Orchard(kit.TurnGame):
    """Each day, plant a tree or pick from all of them. All seats share the fruit."""

    spec_type, state_type = OrchardSpec, OrchardState
    playout_moves = 0

    def players(self, spec):
        return spec.seats

    def moves(self, spec):
        return ["plant", "pick"]

    def to_move(self, spec, s):
        return s.day % spec.seats

    def apply(self, spec, s, move, rng):
        s.day, s.trees, s.fruit = s.day + 1, s.trees + (move == 0), s.fruit + s.trees * move

    def over(self, spec, s):
        return s.day == spec.days

    def score(self, spec, s, player):
        return s.fruit * spec.scale + spec.offset

    def metrics(self, spec):
        return ["fruit"]


@slow
@pytest.mark.parametrize("numbers", [{}, {"scale": 1e-9}, {"scale": 1e200}, {"offset": -1e12}, {"seats": 2}])
def test_scores_of_any_size_and_shared_scores_guide_the_search(numbers):
    # Plant 3 or 4 days of 8, then pick: 4 * 5.
    assert set(wb.simulate(OrchardSpec(**numbers), 10, "mcts:500")["fruit"]) == {20}


@slow
def test_an_estimate_steers_a_game_too_long_to_play_out(monkeypatch):
    def estimate(self, spec, s, player):
        return s.fruit + s.trees * (spec.days - s.day)

    monkeypatch.setattr(Orchard, "estimate", estimate)
    assert wb.simulate(OrchardSpec(days=3001), [1], "mcts:8")["fruit"][0] > 0.99 * 1501**2


@pytest.mark.parametrize("cards", [[2, 0, 2, 1], [2000, 0, 2000, 1], [2, -5, 2, 1]])
def test_every_deal_is_as_likely_whatever_the_true_one(cards):
    class Twins(kit.State):
        deck: kit.Pile = kit.pile(4, seen_by="nobody")

    def deals(order):
        for seed in range(1, 601):
            redeal(s := Twins(deck=order), 0, rng_at(seed))
            yield tuple(s.deck)

    dealt = list(deals(cards))
    assert dealt == list(deals(cards[::-1]))
    assert set(dealt) == set(permutations(cards))
    assert stats.chisquare(list(Counter(dealt).values())).pvalue > 0.01


@pytest.mark.parametrize(("moves", "legal"), [(1, {0}), (12, {4, 8}), (58, {0, 1, 2, 40}), (7, {0, 1, 2, 3, 4, 6})])
def test_a_playout_gives_each_legal_move_about_an_equal_chance(moves, legal):
    game = SimpleNamespace(lists=False, legal=lambda spec, s, move: move in legal)
    terms, rng = Terms(1, moves), rng_at(1)
    lottery = new_walk(game, terms, rng)
    drawn = Counter(drawn_legal(game, None, terms, None, rng, lottery) for _ in range(3000))
    assert set(drawn) == legal
    assert all(count == pytest.approx(3000 / len(legal), rel=0.15) for count in drawn.values())
