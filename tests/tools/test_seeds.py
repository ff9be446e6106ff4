"""A count of seeds is a fair sample, and a caller's own seeds are called out when they are not."""

import random
from typing import ClassVar

import numpy as np
import pytest
from scipy import stats

import workbench as wb
from tests.tools.dice import Dice, DiceSpec
from tests.turns.games import RaceSpec
from workbench import kit
from workbench.cli import main
from workbench.game.interface import game_of
from workbench.game.sampling import starts_at_raw_seed
from workbench.games import cards, racer
from workbench.spec.seeds import MAX_SEED, Scattered, seed_array
from workbench.tools.common.provenance import Provenance


@pytest.fixture
def one_in_twenty(ashdeck):
    """The one winning card is in the opening five of twenty a quarter of the time."""
    deck = [{"id": "winner", "count": 1, "cost": 1, "damage": 50}, {"id": "dud", "count": 19, "cost": 9}]
    target = {"id": "quarter", "metric": "won", "low": 0.24, "high": 0.26}
    return ashdeck.change({"cards": deck, "params.turnLimit": 1, "strategy": [], "targets": [target]})


def test_defaults_counts_and_targets_are_fair(one_in_twenty, capsys, tmp_path):
    assert wb.simulate(one_in_twenty, range(1, 10_001))["won"].mean() > 0.27
    runs = wb.simulate(one_in_twenty)
    assert runs.equals(wb.simulate(one_in_twenty, 10_000)) and runs["won"].mean() == pytest.approx(0.25, abs=0.0085)
    assert wb.check(one_in_twenty).table.loc["quarter", "value"] == runs["won"].mean()
    assert main(["simulate", str(one_in_twenty.save(tmp_path / "s.json")), "--seeds", "10000"]) == 0
    assert f"{runs['won'].mean():g}" in capsys.readouterr().out


def test_samples_vary_as_independent_runs_would(one_in_twenty):
    wins = wb.simulate(one_in_twenty, 2_000_000)["won"].to_numpy().reshape(200, -1).sum(axis=1)
    assert stats.kstest((wins - 2500) / np.sqrt(10_000 * 0.25 * 0.75), "norm").pvalue > 0.01


def test_swapping_two_rows_is_no_change_and_unpairs_the_seeds(ashdeck, capsys):
    old = ashdeck.change({"params.turnLimit": 3})
    found = wb.compare(old, old.change({"cards": [old.cards[1], old.cards[0], *old.cards[2:]]}))
    exact = cards.exact(old)
    assert not {"higher", "lower"} & set(found.table["verdict"])
    assert found.table.loc["won", ["a", "b"]].tolist() == pytest.approx([exact["won"] @ exact["weight"]] * 2, abs=0.01)


def test_a_lost_pairing_is_said_and_its_flips_are_not_offered(ember, capsys):
    for change, is_lost in [("strike.count=5", True), ("inferno.damage=17", False), ("inferno.damage=9", False)]:
        assert main(["compare", "cards-rich", "--set", f"cards.{change}", "--seeds", "2000"]) == 0
        text = capsys.readouterr().out
        assert ("pairing is lost" in text, "to replay" in text) == (is_lost, not is_lost)


@pytest.mark.slow
def test_a_lost_pairing_blames_no_deck_in_a_game_without_one():
    text = repr(wb.compare(RaceSpec(), seeds=2000, bot=("ten", "random")))
    assert "pairing is lost" in text and "deck" not in text


@pytest.mark.slow
def test_a_sample_is_distinct_frozen_and_apart_from_the_fresh_ones(ashdeck):
    samples = [seed_array(game_of(ashdeck).sample_seeds(ashdeck, 300_000, block)) for block in range(4)]
    every = np.concatenate(samples)
    assert len(np.unique(every)) == len(every) and every.min() >= 1 and every.max() <= MAX_SEED
    # Saved reports hold a count in place of these.
    assert wb.simulate(ashdeck, 3)["seed"].tolist() == [2090192839, 466237197, 2038123608]


def test_the_one_place_that_lands_on_no_seed_gets_one():
    place = 2**31 - 1
    place ^= place >> 16
    for multiplier in (0x2C1B3C6D, 0x046CA68B, 0x7FEB352D):
        place = place * pow(multiplier, -1, 2**31) % 2**31
        place ^= place >> 15 ^ place >> 30
    assert 1 <= Scattered(range(place, place + 1))[0] <= MAX_SEED


@pytest.mark.parametrize(
    ("seeds", "is_poor"),
    [
        (range(1, 1001), True),
        (range(7, 700_000, 700), True),
        (random.Random(0).sample(range(1, 5000), 1000), True),
        (wb.scattered_seeds(1000), False),
        (1000, False),
        ([3, 4, 5], False),
    ],
)
def test_patterned_seeds_are_noted_on_every_result(ashdeck, seeds, is_poor):
    results = [
        wb.compare(ashdeck, bot=("script", "greedy"), seeds=seeds),
        wb.sweep(ashdeck, {"params.enemyHp": [50]}, seeds),
        wb.check(ashdeck, seeds=seeds),
        wb.studio(ashdeck, seeds),
        wb.simulate(ashdeck, seeds).attrs["notes"],
    ]
    assert {"poor sample" in repr(result) for result in results} == {is_poor}


def test_racer_seeds_that_skip_grid_orders_are_noted():
    spec = wb.load("racer")

    def notes(seeds):
        return " ".join(Provenance.of(spec, "driver", seeds).notes)

    skipping = range(100, 120_001, 100)
    grids = {tuple(wb.play(spec, seed).state.cars["grid"]) for seed in skipping[:48]}
    assert f"only {len(grids)} of the 24 grid orders" in notes(skipping) and len(grids) == 6
    assert "grid" in notes(range(4, 41, 4)) and "grid" in repr(racer.balance(spec, range(4, 41, 4)))
    assert not any(map(notes, [range(1, 11), range(1, 1001), range(3, 3000, 7), wb.scattered_seeds(1000)]))


def xorshift(state):
    state ^= state << 13 & 0xFFFFFFFF
    state ^= state >> 17
    return state ^ state << 5 & 0xFFFFFFFF


@pytest.mark.parametrize(
    ("opening", "is_raw"),
    [
        (lambda seed: {"rng": seed}, True),
        (lambda seed: {"dice": [{"rng": seed * pow(48271, 19, 2**31 - 1) % (2**31 - 1)}]}, True),
        (lambda seed: {"rng": (seed * 1664525 + 1013904223) % 2**32}, True),
        (lambda seed: {"rng": xorshift(xorshift(seed))}, True),
        (lambda seed: {"rng": kit.stream(seed, 0), "first": seed % 8, "gold": 10**6}, False),
        (lambda seed: {"roll": random.Random(seed).getrandbits(40)}, False),
    ],
)
def test_a_generator_that_starts_at_the_raw_seed_is_found_out(opening, is_raw):
    assert starts_at_raw_seed(opening, later=lambda seed: {}) == is_raw


def test_an_own_game_on_raw_seeds_gets_a_fair_sample_too():
    class RawSpec(DiceSpec):
        game: str = "raw"

    class Raw(Dice):
        spec_type: ClassVar = RawSpec

        def reset(self, spec, seed):
            return {"rng": (state := seed * 48271 % (2**31 - 1)), "roll": state / 2**31, "rolled": False}

        def snapshot(self, spec, state):
            return super().snapshot(spec, state) | {"rng": state["rng"]}

    biased = wb.simulate(RawSpec(), range(1, 2001))
    assert biased["won"].mean() == 0 and "poor sample" in " ".join(biased.attrs["notes"])
    assert wb.simulate(RawSpec(), 2000)["won"].mean() == pytest.approx(0.5, abs=0.03)
    assert wb.simulate(DiceSpec(), 3)["seed"].tolist() == [1, 2, 3]


def test_a_seed_that_is_only_recorded_or_picks_a_level_is_not_a_raw_generator():
    class LevelSpec(DiceSpec):
        game: str = "levels"

    class Recorded(Dice):
        spec_type: ClassVar = LevelSpec

        def reset(self, spec, seed):
            return super().reset(spec, seed) | {"seed": seed}

        def snapshot(self, spec, state):
            return super().snapshot(spec, state) | {"seed": state["seed"]}

    class Advanced(Recorded):
        def step(self, spec, state, move):
            state["seed"] = state["seed"] * 48271 % (2**31 - 1)
            return super().step(spec, state, move)

    assert Advanced().seeds_warning(LevelSpec(), range(1, 31)) and not Recorded().seeds_warning(
        LevelSpec(), range(1, 31)
    )

    class Listed(Recorded):
        def reset(self, spec, seed):
            return super().reset(spec, list(range(100))[seed])

    assert wb.simulate(LevelSpec(), 30)["seed"].tolist() == list(range(1, 31))
