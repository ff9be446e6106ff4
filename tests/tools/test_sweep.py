import tracemalloc

import numpy as np
import pytest
from scipy import stats

import workbench as wb
from tests.tools.dice import Dice


@pytest.mark.slow
def test_each_cell_is_the_mean_and_interval_of_its_own_runs(ember):
    seeds = range(1, 140_001)  # more than one block
    table = wb.sweep(ember, {"params.enemyHp": np.array([100, 130]), "rules.reshuffle": [True]}, seeds).table
    for row in table.to_dict("records"):
        runs = wb.simulate(ember.change({"params.enemyHp": row["params.enemyHp"]}), seeds)
        wilson = stats.binomtest(runs["won"].sum(), len(runs)).proportion_ci(method="wilson")
        student = stats.ttest_1samp(runs["playerHp"].astype(float), 0).confidence_interval()
        assert (row["won"], row["won_low"], row["won_high"]) == pytest.approx((runs["won"].mean(), *wilson))
        assert (row["playerHp_low"], row["playerHp_high"]) == pytest.approx(student)
    assert table["params.enemyHp"].tolist() == [100, 130]


def test_one_parameter_is_a_curve_two_a_heat_map_and_more_a_table(dice):
    grid = {"skill": [0.2, 0.4, 0.8], "boost": [0, 50], "cursed": [False, True]}
    one, two, three = (wb.sweep(dice, dict(list(grid.items())[:n]), range(1, 41)) for n in (1, 2, 3))
    assert one.plot("score").axes[0].lines[0].get_ydata().tolist() == one.table["score"].tolist()
    heat = two.plot("score").axes[0].images[0].get_array()
    assert np.asarray(heat - heat[0, 0]) == pytest.approx(np.array([[0, 0.2, 0.6], [0.5, 0.7, 1.1]]))
    assert three.plot() is None and len(three.table) == 12


@pytest.mark.slow
def test_memory_does_not_grow_with_the_runs(ashdeck):
    def peak(runs):
        tracemalloc.start()
        wb.sweep(ashdeck, {"params.enemyHp": [5, 6]}, range(1, runs), workers=1)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(10)
    assert peak(4_000_000) < 1.5 * peak(400_000)


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ({"skil": [0.1]}, "Did you mean 'skill'"),
        ({"boost": range(5, 5)}, "boost: range.5, 5. is empty"),
        ({"boost": [1, 2, 101]}, "from 0 to 100, not 101"),
        ({"boost": 3}, "must be a range or a list"),
        ({"boost": [1, 1]}, "repeated"),
        ({"boost": range(10**20)}, "100,000,000,000,000,000,000 cells"),
        ({}, "grid: must map"),
        ({"boost": range(10**6), "colour": range(10**6)}, "1,000,000,000,000 cells .* limit is 50,000"),
    ],
)
def test_a_bad_grid_is_refused_before_any_run(dice, grid, message):
    with pytest.raises(wb.SpecError, match=message):
        wb.sweep(dice, grid)
    assert Dice.runs == 0


@pytest.mark.slow
def test_a_threshold_is_the_best_value_of_a_full_scan(ember):
    seeds = range(1, 2001)
    rates = {hp: wb.simulate(ember.change({"params.enemyHp": hp}), seeds)["won"].mean() for hp in range(90, 140)}
    found = wb.threshold(ember, "params.enemyHp", 0.7, seeds)
    assert found.value == min(rates, key=lambda hp: abs(rates[hp] - 0.7))
    assert found.monotonic and len(found.table) < 20


@pytest.mark.slow
def test_a_threshold_on_a_fraction(dice):
    assert wb.threshold(dice, "skill", 0.7, range(1, 1001), metric="won").value == pytest.approx(0.7, abs=0.04)


def test_a_curve_that_turns_back_warns_and_gives_both_crossings(dice):
    # The mean score is 1 + d - 9 d**2 with d = skill - 0.5, which is 0.5 at d = -0.187 and 0.298.
    with pytest.warns(UserWarning, match="not monotonic"):
        found = wb.threshold(dice.change({"bend": 9}), "skill", 0.5, range(1, 401), metric="score")
    assert found.crossings == pytest.approx([0.313, 0.798], abs=0.01)


def test_a_level_out_of_reach_is_said_so(dice):
    found = wb.threshold(dice, "skill", 0.9, range(1, 101), metric="won", between=(0.1, 0.5))
    assert found.value is None and "never crosses 90%" in found.finding


def test_sobol_indices_of_a_sum_are_the_shares_of_its_variances(dice):
    # score = skill + 0.01 * boost + ..., so the variances are 0.6**2 / 12 and (31**2 - 1) / 12e4.
    ranges = {"colour": None, "boost": (0, 30), "skill": (0.2, 0.8)}
    table = wb.sensitivity(dice, ranges, [1], metric="score", samples=512).table
    assert table.index.tolist() == ["skill", "boost", "colour"]
    assert table["total"].tolist() == pytest.approx([0.36 / 0.456, 0.096 / 0.456, 0], abs=0.02)
    assert table["alone"].tolist() == pytest.approx(table["total"].tolist(), abs=0.02)


def test_sensitivity_when_nothing_matters(dice):
    assert "None of the parameters" in wb.sensitivity(dice, ["colour"], range(1, 5), samples=8).finding


def test_bad_searches_are_refused_before_any_run(dice):
    for search, message in [
        (lambda: wb.threshold(dice, "skill", 70), "0.7 for 70%"),
        (lambda: wb.threshold(dice, "skill", 0.5, between=(0.5, 0.5)), "is empty"),
        (lambda: wb.threshold(dice, "skill", 0.5, metric="winner"), "Pick one: winner=me, winner=house"),
        (lambda: wb.threshold(dice, "id", 0.5), "unknown number or switch"),
        (lambda: wb.sensitivity(dice, {"boost": (0, 500)}), "from 0 to 100, not 500"),
        (lambda: wb.sensitivity(dice, []), "is empty"),
        (lambda: wb.sensitivity(dice, samples=100), "power of two"),
        (lambda: wb.sweep(dice, {"boost": [1]}, metrics=["wins"]), "unknown metric 'wins'"),
    ]:
        with pytest.raises(wb.SpecError, match=message):
            search()
    assert Dice.runs == 0
