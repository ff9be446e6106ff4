"""Runs with no value, and runs that did not finish, are never dropped without a word."""

import numpy as np
import pytest
from bs4 import BeautifulSoup

import workbench as wb
from tests.tools.lottery import LotterySpec, mean_turns
from workbench.cli import main
from workbench.games import cards, racer
from workbench.stats.paired import allowing_for_unfinished, paired_difference

CAPPED = LotterySpec(cap=3)
LOST = int(wb.simulate(CAPPED, 4000)["turns"].isna().sum())


def test_a_change_in_the_share_with_no_value_leads_the_finding(tmp_path):
    found = wb.compare(LotterySpec(), CAPPED, 4000)
    turns, lost = found.table.loc["turns"], found.table.loc["turns=none"]
    assert (turns["a"], turns["b"]) == pytest.approx((mean_turns(100), mean_turns(3)), rel=0.04)
    assert turns["diff"] == pytest.approx(turns["b"] - turns["a"]) and turns["missing_b"] == LOST
    assert (lost["verdict"], lost["b"]) == ("higher", pytest.approx(0.9**3, abs=0.02))
    assert found.finding.startswith("The share of runs with no value for turns rises from 0% to 7")
    page = BeautifulSoup(found.report(tmp_path / "r.html").read_bytes(), "html.parser")
    assert page.h1.text == f"Cap from 100 turns to 3 turns: {found.finding.partition(',')[0]}"
    for text in (repr(found), page.text, (tmp_path / "r.md").read_text("utf-8")):
        assert f"{LOST:,} of 4,000 runs" in text


def test_the_interval_covers_the_truth_when_the_sides_lose_different_runs():
    a, b = (wb.simulate(LotterySpec(cap=cap), 100_000)["turns"].to_numpy().reshape(1000, -1) for cap in (12, 8))
    truth = mean_turns(8) - mean_turns(12)
    assert 0.93 <= np.mean([f.low <= truth <= f.high for f in map(paired_difference, a, b)]) <= 0.98


def test_every_tool_counts_them(capsys):
    grid = wb.sweep(CAPPED, {"cap": [3, 1000]}, 4000)
    assert grid.table["turns_missing"].tolist() == [LOST, 0]
    assert f"Up to {LOST:,} of 4,000 runs have no value (cap 3)" in grid.finding
    assert grid.plot().axes[1].lines[0].get_ydata().tolist() == [LOST / 4000, 0]
    assert "some have none" in wb.sweep(CAPPED, {"cap": [3, 99], "odds": [1]}, 50).plot().axes[0].get_title("left")
    assert f"{LOST:,} of 4,000 runs have no value" in wb.threshold(CAPPED, "cap", 1.9, 4000, between=(1, 9)).finding
    assert main(["simulate", "lottery", "--set", "cap=3", "--seeds", "4000"]) == 0
    texts = [
        capsys.readouterr().out,
        " ".join(wb.simulate(CAPPED, 4000).attrs["notes"]),
        " ".join(wb.sensitivity(CAPPED, {"cap": (3, 4)}, 4000, samples=8).notes),
        repr(wb.studio(CAPPED, 4000)),
    ]
    assert all("turns has no value in" in text and f"{LOST:,} of 4,000 runs" in text for text in texts)


@pytest.mark.parametrize("stat", ["mean", "max", "p90"])
def test_a_target_is_missed_unless_it_lets_them_be_left_out(stat):
    target = {"id": "quick", "metric": "turns", "stat": stat, "high": 3, "runs": 4000}
    strict, lenient = wb.check(CAPPED, target), wb.check(CAPPED, target | {"skip_missing": True})
    assert (strict.passed, lenient.passed) == (False, True)
    assert all(
        card.table.loc["quick", "missing"] == LOST and f"{LOST:,} of" in repr(card) for card in (strict, lenient)
    )


def test_their_share_can_be_a_target():
    row = wb.check(CAPPED, {"id": "t", "metric": "turns=none", "high": 0.5, "runs": 4000}).table.loc["t"]
    assert (row["value"], row["status"]) == (LOST / 4000, "missed")


@pytest.mark.slow
def test_tune_does_not_meet_a_target_by_losing_runs():
    target = {"id": "quick", "metric": "turns", "high": 3, "runs": 300}
    assert not wb.tune(LotterySpec(), {"cap": (1, 100)}, [target], trials=8).met
    assert wb.tune(LotterySpec(), {"cap": (1, 100)}, [target | {"skip_missing": True}], trials=8).spec.cap <= 5


@pytest.mark.slow
def test_balloons_that_never_reach_the_top_miss_the_target():
    spec = wb.load("balloons").change({"study.gestures": 30, "chain.fly_at": 11})
    card = wb.check(spec, {"id": "soon", "metric": "first_ten", "stat": "max", "high": 30, "runs": 60})
    never = (wb.simulate(spec, 60)["tens"] == 0).sum()
    assert not card.passed and 0 < never == card.table.loc["soon", "missing"]


def test_fights_that_outlast_the_script_are_called_unfinished(ashdeck):
    # The whole deck deals 78, and there is no reshuffle.
    beatable, tough = (ashdeck.change({"params.enemyHp": hp}) for hp in (78, 79))
    target = {"id": "t", "metric": "playerHp", "low": 1, "runs": 50}
    studio = wb.studio(tough, 50)
    texts = [
        " ".join(wb.simulate(tough, 50).attrs["notes"]),
        " ".join(cards.exact(tough).attrs["notes"]),
        *map(repr, [wb.compare(ashdeck, tough, 50), wb.sweep(ashdeck, {"params.enemyHp": [50, 79]}, 50), studio]),
        *map(repr, [wb.threshold(tough, "params.enemyHp", 0.5, 50), wb.check(tough, target)]),
        *map(repr, [wb.tune(tough, ["params.playerHp"], [target], trials=1), cards.card_worth(tough, 50)]),
        *map(repr, [cards.deck_sizes(tough, [12], 50), cards.exact_beside_sampled(tough, 50)]),
        repr(wb.sensitivity(tough, ["params.enemyHp"], 50, samples=8)),
    ]
    assert [text for text in texts if "unfinished" not in text] == []
    assert {(region.value.label, region.value.share) for region in studio.plots().regions} == {("unfinished", 1)}
    assert not wb.simulate(beatable, 50, "greedy").attrs["notes"]


def test_races_that_a_car_does_not_finish_are_counted():
    spec = wb.load("racer").change({"race.slowest_pace": 30})
    assert "In 4 of 4 races a car did not finish" in repr(racer.balance(spec, 2))


def test_a_comparison_takes_no_unfinished_fight_for_a_loss(ashdeck, tmp_path):
    # The script runs out against 79 HP, with the player still standing.
    result = wb.compare(ashdeck, ashdeck.change({"params.enemyHp": 79}), 50, "script")
    heading = "The bot leaves 0 of 50 runs unfinished before the change, and 50 after, so it cannot tell"
    assert result.finding.startswith(heading) and "becomes a loss" not in repr(result)
    assert set(result.table.drop("over")["verdict"]) == {"cannot tell"}
    assert heading in result.report(tmp_path / "change.html").read_text(encoding="utf-8")


def test_a_rate_moves_only_by_more_than_unfinished_runs_could_explain():
    found = paired_difference(np.ones(1000, bool), np.arange(1000) >= 300)  # -30 points, give or take 3
    assert allowing_for_unfinished(found, True, 0, 0.3).verdict == "cannot tell"
    fewer = allowing_for_unfinished(found, True, 0, 0.1)
    assert fewer.verdict == "lower" and fewer.high == pytest.approx(-0.3 + 0.0285 + 0.1, abs=0.001)
