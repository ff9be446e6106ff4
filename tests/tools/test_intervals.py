"""Intervals stay honest about rare events, and there is one of them for each answer."""

import math
import re

import numpy as np
import pytest
from bs4 import BeautifulSoup
from scipy import stats

import workbench as wb
from tests.shown import html_of
from tests.tools.lottery import LotterySpec
from workbench.stats.estimates import mean_of, share_of
from workbench.stats.moments import Moments, critical_value
from workbench.stats.paired import paired_difference
from workbench.tools.common.number_format import format_interval, format_value

PRIZES = wb.simulate(LotterySpec(), 400_000)["prize"].to_numpy().reshape(-1, 1000)


def thousand_with(prizes):
    first = 1 + 1000 * int(np.flatnonzero(np.count_nonzero(PRIZES, axis=1) == prizes)[0])
    return range(first, first + 1000)


def test_a_prize_that_never_came_is_not_called_the_same():
    found = wb.compare(LotterySpec(), LotterySpec(prize=10_000), thousand_with(0))
    assert found.table.loc["prize", ["low", "high", "verdict"]].tolist() == [-math.inf, math.inf, "cannot tell"]
    assert found.finding == "No difference showed in 1,000 seeds."
    # The rule of three.
    assert "1,000 runs can miss an event as common as 1 run in 330" in repr(found) and " 0 to 0" not in repr(found)


@pytest.mark.slow
@pytest.mark.parametrize(("prizes", "words"), [(0, "1 run in 330"), (2, "rest on a few rare runs")])
def test_each_tool_says_what_its_mean_rests_on(prizes, words):
    spec, seeds = LotterySpec(), thousand_with(prizes)
    for result in (
        wb.compare(spec, spec.change({"prize": 10_000}), seeds, metrics=["prize"]),
        wb.sweep(spec, {"prize": [1000, 10_000]}, seeds, metrics=["prize"]),
        wb.threshold(spec, "prize", 5, seeds, metric="prize", between=(1, 10_000)),
        wb.check(spec, {"id": "t", "metric": "prize", "high": 3}, seeds),
    ):
        assert words in repr(result) and result.plot().png()
    assert words not in repr(wb.sweep(spec, {"odds": [5]}, seeds, metrics=["prize"]))


@pytest.mark.slow
@pytest.mark.parametrize("expected_prizes", [0.5, 1, 2, 3, 5, 10, 20, 50])
def test_intervals_cover_the_mean_of_a_rare_prize(expected_prizes):
    samples = 1000.0 * (np.random.default_rng(1).random((1000, 1000)) < expected_prizes / 1000)
    ends = [Moments.of(sample).interval() for sample in samples]
    assert np.mean([low <= expected_prizes <= high for low, high in ends]) >= 0.93
    found = [paired_difference(sample, 10 * sample) for sample in samples]
    assert np.mean([each.low <= 9 * expected_prizes <= each.high for each in found]) >= 0.93
    assert all(each.low < each.high and each.verdict != "same" for each in found)


def test_one_long_run_among_many_that_vary_is_not_a_few_rare_runs():
    lengths = 23 + 4.4 * stats.norm.ppf(np.linspace(0.005, 0.995, 199))
    assert not Moments.of(np.append(lengths, 45)).rests_on_few_runs  # it moves the mean by a third of its error
    assert Moments.of(np.append(lengths, 200)).rests_on_few_runs


@pytest.mark.parametrize("prize", [1, 1e100])
@pytest.mark.parametrize(("prizes", "is_few"), [(1, True), (9, True), (11, False)])
def test_fewer_than_ten_prizes_are_a_few_rare_runs(prize, prizes, is_few):
    assert Moments.of(prize * (np.arange(1000) < prizes)).rests_on_few_runs == is_few


@pytest.mark.parametrize("values", [PRIZES[:9].ravel() + np.arange(9000), np.arange(9000) ** 2 % 7 == 1])
def test_moments_add_up_to_those_of_all_the_runs(values):
    whole = sum(map(Moments.of, np.split(values, [0, 1, 50, 7000])), Moments())
    expected = stats.moment(values.astype(float), [2, 3, 4]) * len(values)
    assert [whole.squares, whole.cubes, whole.fourths] == pytest.approx(expected)


def test_an_extreme_or_a_thin_tail_has_an_open_end():
    stats = [{"id": stat, "metric": "turns", "stat": stat, "low": 0, "runs": 50} for stat in ("max", "p99", "median")]
    card = wb.check(LotterySpec(), stats)
    assert np.isinf(card.table["high"]).tolist() == [True, True, False] and "could move max and p99" in repr(card)


@pytest.mark.slow
def test_the_range_of_a_threshold_holds_the_truth(dice):
    # The win rate is `skill`, and each boost adds a point.
    samples = [range(first, first + 120) for first in range(1, 4800, 120)]
    found = [wb.threshold(dice, "boost", 0.555, seeds, metric="won", between=(0, 20), scan=3) for seeds in samples]
    assert len({each.value for each in found}) > 4 and all(
        each.value is None or each.low <= each.value <= each.high for each in found
    )
    crossed = [each for each in found if each.value is not None]
    assert np.mean([each.low <= 5.5 <= each.high for each in crossed]) >= 0.9
    sharp = wb.threshold(dice, "skill", 0.7, 2000, metric="won")
    # Wilson's interval at 70% of 2,000 is 4 points wide.
    assert sharp.low < 0.7 < sharp.high and 0.035 < sharp.high - sharp.low < 0.07
    assert re.search(r"lies between 0\.6\d+ and 0\.7\d+, with 95% confidence", sharp.finding)
    assert "cannot place the crossing" in wb.threshold(dice, "boost", 0.52, 400, metric="won", between=(0, 30)).finding


@pytest.mark.slow
def test_the_interval_that_is_shown_is_the_one_that_gives_the_verdict(ashdeck, tmp_path):
    old = ashdeck.change({"params.turnLimit": 3})
    new = old.change({"cards.jab.damage": 4})
    for count in range(20, 400, 20):
        table = wb.compare(old, new, count).table
        assert ((table["low"] > 0) | (table["high"] < 0)).equals(table["verdict"].isin(["higher", "lower"]))
    found = wb.compare(old, new, 400)
    cells = BeautifulSoup(html_of(found), "html.parser").select("tbody tr")
    page = BeautifulSoup(found.report(tmp_path / "r.html").read_bytes(), "html.parser")
    shown = [row.select("td")[4].text for row in cells]
    assert shown == [ends.text for ends in page.select(".ends")]
    won = shown[[row.td.text for row in cells].index("Win rate")]
    assert list(map(float, won.split(" to "))) == pytest.approx(100 * found.table.loc["won", ["low", "high"]], abs=0.5)


@pytest.mark.parametrize(
    ("value", "is_share", "error", "text"),
    [
        (0.62537, True, 0.0095, "62.5%"),
        (0.62537, True, 0.09, "63%"),
        (0.9996, True, 0.01, "99.96%"),
        (0.00004, True, 0.01, "0.004%"),
        (1, True, 0.01, "100%"),
        (6.1047, False, 0.019, "6.105"),
        (6.1047, False, 0.4, "6.1"),
        (12_345.6, False, 480, "12,300"),
        (81.23e12, False, 4e12, "81T"),
        (2.71828, False, math.nan, "2.718"),
    ],
)
def test_a_number_has_the_digits_that_its_interval_supports(value, is_share, error, text):
    assert format_value(value, is_share, error=error) == text


def test_an_interval_that_only_just_excludes_zero_shows_it():
    assert format_interval(0.00002, 0.031, True, of_difference=True) == "+0.002 to +3.1"


@pytest.mark.parametrize("freedom", [899, 900, 9999, float("inf")])
@pytest.mark.parametrize("alpha", [1e-9, 1e-4, 0.05, 0.5])
def test_the_critical_value_is_students_for_any_number_of_runs(freedom, alpha):
    assert critical_value(freedom, alpha) == pytest.approx(stats.t.ppf(1 - alpha / 2, freedom), rel=1e-12)


@pytest.mark.parametrize(("wins", "runs"), [(0, 1), (0, 40), (2, 40), (20, 40), (40, 40), (81, 263)])
def test_every_tool_gives_wilsons_interval_for_one_game_a_seed(wins, runs):
    won, expected = np.arange(runs) < wins, stats.binomtest(wins, runs).proportion_ci(method="wilson")
    assert Moments.of(won).interval(is_rate=True) == pytest.approx(expected, abs=1e-12)
    assert share_of(won)[1:] == pytest.approx(expected, abs=1e-12)


def test_one_value_a_seed_gives_students_interval():
    values = [3, 1, 4, 1, 5, 9, 2, 6]
    assert mean_of(values)[1:] == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())
    assert mean_of([7]) == (7, -math.inf, math.inf)


def test_no_seeds_give_no_value_and_rule_out_nothing():
    for found in (share_of([]), share_of([0, 0], [0, 0])):
        assert math.isnan(found.value) and found[1:] == (0, 1)
