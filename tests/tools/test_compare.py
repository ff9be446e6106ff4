import random

import numpy as np
import pytest
from scipy import stats

import workbench as wb
from tests.tools.dice import Dice
from workbench.games import cards
from workbench.stats.paired import paired_difference


def test_a_dense_difference_gets_students_paired_interval():
    a, b = np.random.default_rng(0).normal([[5], [3]], size=(2, 15))
    found = paired_difference(a, b)
    assert (found.low, found.high) == pytest.approx(stats.ttest_rel(b, a).confidence_interval())


def test_a_comparison_is_of_the_rows_that_simulate_gives(ember):
    seeds, weaker = range(1, 501), ember.change({"cards.inferno.damage": 12})
    row = wb.compare(ember, weaker, seeds, metrics=["playerHp"]).table.loc["playerHp"]
    a, b = (wb.simulate(spec, seeds)["playerHp"] for spec in (ember, weaker))
    assert (row["a"], row["b"], row["diff"]) == pytest.approx((a.mean(), b.mean(), b.mean() - a.mean()))
    assert (row["low"], row["high"]) == pytest.approx(stats.ttest_rel(b, a).confidence_interval(), abs=0.05)
    assert row["verdict"] == "lower" and wb.compare(ember, weaker, seeds).table.loc["playerHp", "low"] < row["low"]


def test_a_rate_gets_bonett_and_prices_interval():
    a, b = np.repeat([[True, True], [False, True], [True, False]], [170, 22, 8], axis=0).T
    up, down = 23 / 202, 9 / 202
    half = 1.96 * np.sqrt((up + down - (up - down) ** 2) / 202)
    found = paired_difference(a, b)
    assert (found.low, found.high) == pytest.approx((up - down - half, up - down + half), abs=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize("consecutive", [True, False])
@pytest.mark.parametrize("size", [40, 400])
@pytest.mark.parametrize("change", [{"cards.heavy.damage": 15}, {"cards.guard.count": 3}, {"cards.jab.damage": 4}])
def test_intervals_cover_the_exact_difference(ashdeck, change, size, consecutive):
    old = ashdeck.change({"params.turnLimit": 3})
    sides, repeats = (old, old.change(change)), 1000
    seeds = range(1, size * repeats + 1) if consecutive else wb.scattered_seeds(size * repeats)
    exact, runs = [cards.exact(spec, "script") for spec in sides], [wb.simulate(spec, seeds) for spec in sides]
    for metric in ("won", "playerHp", "played"):
        truth = np.diff([(table[metric] * table["weight"]).sum() for table in exact])[0]
        a, b = (table[metric].to_numpy().reshape(repeats, size) for table in runs)
        found = [paired_difference(*pair) for pair in zip(a, b, strict=True)]
        covered = [f.low <= truth <= f.high for f in found]
        assert np.mean(covered) >= 0.93, metric
        if not consecutive and size == 400:
            assert np.mean(covered) <= 0.975, metric


@pytest.mark.slow
def test_many_metrics_raise_few_false_alarms():
    generator = np.random.default_rng(0)

    def alarms(family):
        trials = generator.normal(size=(300, 12, 2, 50))
        return np.mean(
            [any(paired_difference(a, b, family).verdict in ("higher", "lower") for a, b in trial) for trial in trials]
        )

    assert alarms(12) < 0.08 and alarms(1) > 0.35


def test_the_advised_number_of_seeds_settles_it(ember):
    nudged = ember.change({"cards.strike.count": 5})
    first = wb.compare(ember, nudged, range(1, 101), metrics=["won"]).table.loc["won"]
    assert first["verdict"] == "cannot tell"
    again = wb.compare(ember, nudged, range(1, first["seeds_needed"] + 1), metrics=["won"]).table.loc["won"]
    assert again["verdict"] == "lower"


def test_same_needs_evidence(dice):
    recoloured = dice.change({"colour": 5})
    few = wb.compare(dice, recoloured, range(1, 11)).table
    assert set(few["verdict"]) == {"cannot tell"} and few.loc["won", "seeds_needed"] == 300  # the rule of three
    assert set(wb.compare(dice, recoloured, range(1, 701)).table["verdict"]) == {"same"}
    assert set(wb.compare(dice, dice, range(1, 11)).table["verdict"]) == {"same"}


def test_a_margin_says_what_is_too_small_to_matter(ember):
    reordered = ember.change({"cards": ember.cards[::-1]})
    verdicts = [
        wb.compare(ember, reordered, range(1, 2001), margins=margins).table.loc["won", "verdict"]
        for margins in (None, {"won": 0.1})
    ]
    assert verdicts == ["cannot tell", "same"]


def test_flips_are_the_seeds_between_the_two_thresholds(dice):
    found = wb.compare(dice, dice.change({"skill": 0.6}), range(1, 301))
    assert found.flips["seed"].tolist() == [seed for seed in range(1, 301) if 0.4 < random.Random(seed).random() <= 0.5]
    assert found.changes.to_dict("index") == {"skill": {"a": 0.5, "b": 0.6}}
    assert found.table.loc[["winner=me", "winner=house", "score"], "verdict"].tolist() == ["higher", "lower", "higher"]
    assert found.table.loc["prize", "pairs"] < 200
    seed = found.flips["seed"][0]
    assert [found.replay(seed, side).snapshot()["winner"] for side in "ab"] == ["house", "me"]


def test_two_bots_and_the_upper_bounds_label(ember):
    found = wb.compare(ember, seeds=range(1, 61), bot=("greedy", "optimal"))
    assert found.table.loc["won", "verdict"] == "higher" and found.flips["b"].all()
    assert f"After: emberdeck {ember.hash}, bot optimal (upper bound: sees the bag), seeds 1-60" in repr(found)


@pytest.mark.slow
def test_one_seed_settles_nothing(ember):
    found = wb.compare(ember, ember.change({"params.enemyHp": 5}), [1])
    assert set(found.table["verdict"]) == {"cannot tell"} and found.plot().png()


def test_bad_arguments_are_refused_before_any_run(dice, ashdeck):
    for arguments, message in [
        ({"b": ashdeck}, "different games"),
        ({}, "nothing to compare"),
        ({"b": dice, "metrics": ["scor"]}, "Did you mean 'score'"),
        ({"bot": ("roller", "nobody")}, "unknown bot 'nobody'"),
        ({"b": dice, "margins": {"won": 0}}, "above 0"),
        ({"b": dice, "seeds": [1, 1]}, "repeated"),
        ({"b": dice, "seeds": 2_000_000_000}, "do not fit in memory"),
    ]:
        with pytest.raises(wb.SpecError, match=message):
            wb.compare(dice, **arguments)
    assert Dice.runs == 0
