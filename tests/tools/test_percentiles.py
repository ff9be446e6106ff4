"""`stat=` in the tools, and the coverage of its intervals against distributions whose percentiles are known."""

import math
import shlex
from itertools import product

import numpy as np
import pytest
from scipy import stats

import workbench as wb
from tests.tools.lottery import LotterySpec
from workbench.cli import main
from workbench.stats.percentiles import Percentile, bounding_ranks, percentile_difference, runs_needed

# A fair coin's median is 0, and could as well be 1: ties at their most awkward.
CHANGES = {
    "a longer tail": (stats.lognorm(1), stats.lognorm(1.2)),
    "a longer wait": (stats.geom(0.3), stats.geom(0.25)),
    "no change in a wait": (stats.geom(0.1), stats.geom(0.1)),
    "both on a step": (stats.randint(0, 2), stats.bernoulli(0.5001)),
}


@pytest.mark.slow
@pytest.mark.parametrize("change", CHANGES)
def test_intervals_hold_the_truth(change):
    generator, (old, new), repeats = np.random.default_rng(1), CHANGES[change], 40
    held = []
    for share, runs in ((0.5, 40), (0.99, 700), (0.1, 300)):
        truths = old.ppf(share), new.ppf(share)
        for pairing in (0, 0.9, 1):
            luck, other = generator.normal(size=(2, repeats, runs))
            sides = (
                old.ppf(stats.norm.cdf(luck)),
                new.ppf(stats.norm.cdf(pairing * luck + (1 - pairing**2) ** 0.5 * other)),
            )
            for a, b in zip(*sides, strict=True):
                found = percentile_difference(a, b, share)
                assert math.isfinite(found.high - found.low)
                held.append(
                    (found.low <= truths[1] - truths[0] <= found.high, found.a.low <= truths[0] <= found.a.high)
                )
    differences, alone = np.mean(held, axis=0)
    assert differences >= 0.95 and alone >= 0.94


def test_pairing_shows_a_shift_that_the_sides_alone_cannot():
    a = np.random.default_rng(2).normal(size=20_000)
    paired = percentile_difference(a, a + 0.06, 0.99)
    assert paired.verdict == "higher" and paired.low <= 0.06 <= paired.high
    assert percentile_difference(a, a + 0.06, 0.99, weights=(1, 1)).verdict == "cannot tell"


@pytest.mark.parametrize(("share", "fewest"), [(0.5, 6), (0.99, 368), (0.01, 368), (0.999, 3688)])
def test_the_fewest_runs_for_a_tail(share, fewest):
    assert runs_needed(share) == fewest
    assert [Percentile.among(np.arange(count), share).too_few for count in (fewest - 1, fewest)] == [True, False]


def test_a_wait_that_never_ends_counts_in_the_tail():
    waits = np.arange(1000.0)
    found = percentile_difference(waits, np.where(waits < 950, waits, np.inf), 0.99)
    assert (found.b.value, found.verdict) == (math.inf, "higher")


def test_compare_sees_a_tail_move_and_keeps_rates_as_rates():
    # 0.9**44 is the first power under 1%. A cap of 20 leaves the runs that win within it, 1.5% of them on turn 20.
    result = wb.compare(LotterySpec(cap=1000), LotterySpec(cap=20), 100_000, metrics=["turns"], stat="p99")
    assert result.table.loc["turns", ["a", "b", "diff", "verdict", "stat"]].tolist() == [44, 20, -24, "lower", "p99"]
    assert result.table.loc["turns=none", "b"] == pytest.approx(0.9**20, abs=0.005)
    assert "the 99th percentile of turns falls from 44 to 20 among the runs that have one" in result.finding


def test_too_few_runs_give_no_figure(dice):
    result = wb.compare(dice, dice.change({"skill": 0.9}), 500, metrics=["score"], stat="p99.9")
    row = result.table.loc["score"]
    assert row["verdict"] == "cannot tell" and math.isnan(row["a"]) and 3688 <= row["seeds_needed"] <= 5000
    assert result.finding == "Cannot tell a change in the 99.9th percentile from 500 seeds."
    assert "at least 3,688 runs with a value, and there are 500" in repr(result)
    swept = wb.sweep(dice, {"skill": [0.1, 0.2]}, 100, stat="p99")
    assert swept.finding == "Cannot tell the 99th percentile of score from 100 seeds." and swept.plot() is None
    found = wb.threshold(dice, "skill", 1.5, 100, metric="score", stat="p99")
    assert found.value is None and found.finding == swept.finding


def test_sweep_and_threshold_follow_the_percentile(dice):
    table = wb.sweep(dice, {"skill": [0.1, 0.4]}, 1000, stat="p90").table
    assert (table["score_low"] < [1.0, 1.3]).all() and (table["score_high"] > [1.0, 1.3]).all()
    assert table["won"].tolist() == pytest.approx([0.1, 0.4], abs=0.04)
    found = wb.threshold(dice, "skill", 1.2, 500, metric="score", stat="p90", scan=4)
    assert 0.25 < found.low <= 0.3 <= found.high < 0.35


def test_a_target_with_too_few_runs_is_not_met(dice):
    def target(name, **limits):
        return {"id": name, "metric": "score", "stat": "p99.9", "runs": 200} | limits

    card = wb.check(dice, [target("open", high=9), target("over", high=1), target("floor", low=1)])
    assert card.table["status"].tolist() == ["cannot tell", "missed", "met"]
    assert card.finding.endswith("Missed: over. Cannot tell: open.") and not card.passed
    assert wb.check(dice, [target("enough", high=1.5, runs=4000)]).passed


@pytest.mark.parametrize("stat", ["p100", "p0", "p0.0", "p", "99", "max", "P99", "p99.", 0.99, None])
def test_a_bad_stat_is_refused_before_any_run(dice, stat):
    with pytest.raises(wb.SpecError, match="stat: must be mean, median or a percentile"):
        wb.sweep(dice, {"skill": [0.1]}, 10**9, stat=stat)


def test_a_rate_has_no_percentile(dice):
    with pytest.raises(wb.SpecError, match="won counts yeses and noes, so it has no median"):
        wb.threshold(dice, "skill", 0.5, metric="won", stat="median")


@pytest.mark.slow
def test_a_report_shows_its_stat_and_is_made_again(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(shlex.split("compare dice --set skill=0.7 --seeds 600 --stat p99 --report r.md")) == 0
    first = capsys.readouterr().out.partition("Wrote")[0]
    assert "Score (p99)" in first and "Score (p99)" in (tmp_path / "r.html").read_text("utf-8")
    assert main(["compare", "r.html"]) == 0 and capsys.readouterr().out == first
    assert main(["compare", "r.html", "--stat", "mean"]) == 0 and "p99" not in capsys.readouterr().out


def test_the_bounding_ranks_are_scipys():
    for runs, share, alpha in product((0, 1, 2, 15, 368, 10_000, 3_000_001), (0.001, 0.5, 0.9, 0.999), (0.05, 0.0007)):
        assert bounding_ranks(runs, share, alpha) == stats.binom.interval(1 - alpha, runs, share)


def test_a_percentile_is_the_value_of_one_run():
    assert [Percentile.among(np.arange(1.0, 101), share).estimate for share in (0.07, 0.5, 0.995)] == [7, 50, 100]
