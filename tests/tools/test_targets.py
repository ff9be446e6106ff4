import itertools
import random
import statistics
import subprocess
import sys

import pytest

import workbench as wb
from tests.tools.dice import Dice

SCORES = [random.Random(seed).random() + 0.5 for seed in range(1, 201)]


def target(**fields):
    return {"id": "t", "metric": "score", "runs": 200} | fields


@pytest.mark.parametrize(
    ("fields", "value"),
    [
        ({}, statistics.mean(SCORES)),
        ({"stat": "median"}, statistics.median_low(SCORES)),
        ({"stat": "min"}, min(SCORES)),
        ({"stat": "max"}, max(SCORES)),
        ({"stat": "p90"}, sorted(SCORES)[179]),
        ({"metric": "winner=me"}, sum(score > 1 for score in SCORES) / 200),
        ({"metric": "prize", "stat": "min"}, min(score for score in SCORES if score > 1)),
        ({"under": {"boost": 10}}, statistics.mean(SCORES) + 0.1),
        ({"metric": "twiceBoost", "under": {"boost": 4}}, 8),
    ],
)
def test_a_target_measures_what_it_says(dice, fields, value):
    row = wb.check(dice, [target(low=0, **fields)]).table.loc["t"]
    assert row["value"] == pytest.approx(value) and row["low"] <= row["value"] <= row["high"]


def test_only_a_hard_miss_fails_and_targets_share_their_runs(dice):
    soft = [target(id="ok", low=0.9, high=1.1), target(id="wish", high=0.5, hard=False)]
    assert wb.check(dice, soft).passed and Dice.runs == 200
    card = wb.check(dice, [*soft, target(id="must", low=2)])
    assert not card.passed and card.table["status"].tolist() == ["met", "missed (soft)", "missed"]


def test_a_metric_with_no_values_misses(dice):
    card = wb.check(dice.change({"cursed": True}), [target(metric="prize", low=0)])
    assert not card.passed and card.plot().png()


def test_a_status_within_the_noise_is_flagged(dice):
    assert "close to its limit" in repr(wb.check(dice, [target(low=statistics.mean(SCORES) - 0.001)]))
    assert "close to its limit" not in repr(wb.check(dice, [target(low=0.5)]))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"metric": "scor"}, "targets.bad: unknown metric 'scor'"),
        ({"bot": "nobody"}, "targets.bad: unknown bot"),
        ({"under": {"skil": 1}}, "targets.bad: skil: unknown key"),
        ({"stat": "mode"}, "targets.bad.stat: must be mean"),
        ({"high": -1}, "is above"),
        ({"metric": "won", "high": 70}, "targets.bad: high: must be a share from 0 to 1, such as 0.7 for 70%, not 70"),
    ],
)
@pytest.mark.parametrize("tool", [wb.check, lambda spec, targets: wb.tune(spec, ["skill"], targets)])
def test_a_bad_target_is_refused_before_any_run(dice, tool, fields, message):
    with pytest.raises(wb.SpecError, match=message):
        tool(dice, [target(low=0), target(id="bad", low=0, **fields)])
    assert Dice.runs == 0


@pytest.mark.slow
def test_tune_finds_the_smallest_change_of_a_full_grid(ember):
    ranges = {"params.enemyHp": (85, 125), "cards.strike.damage": (4, 10), "params.rewardGold": (0, 100)}
    wanted = [{"id": "easy", "metric": "won", "low": 0.85, "high": 0.95, "runs": 2000}]
    tuned = wb.tune(ember, ranges, wanted, trials=40)
    safe = []
    for hp, damage in itertools.product(range(85, 126), range(4, 11)):
        rate = wb.simulate(ember.change({"params.enemyHp": hp, "cards.strike.damage": damage}), 2000)["won"].mean()
        if rate - 1.96 * (rate * (1 - rate) / 2000) ** 0.5 >= 0.851:
            safe.append((abs(hp - 122) / 122 + abs(damage - 6) / 6, hp, damage))
    assert tuned.met and tuned.table["after"].tolist() == [*min(safe)[1:], 40]
    assert tuned.spec.origin("params.enemyHp") == "fitted"
    assert tuned.provenance[0].seeds == "2,000 scattered from place 1000000001"


@pytest.mark.slow
def test_tune_moves_a_fraction_just_far_enough(dice):
    tuned = wb.tune(dice, ["skill", "colour", "cursed"], [target(low=1.2)], trials=15)
    assert tuned.met and 0.7 < tuned.spec.skill < 0.78
    assert (tuned.spec.colour, tuned.spec.cursed) == (4, False)


def test_a_setting_that_clearly_misses_plays_few_of_the_runs(dice):
    tuned = wb.tune(dice, ["boost"], [target(low=9, runs=1600)], trials=8, workers=1)
    assert tuned.spec.boost == 100 and Dice.runs < len(tuned.trials) * 1600 * 0.7


def test_tune_leaves_a_spec_that_meets_its_targets(dice):
    assert wb.tune(dice, ["skill"], [target(low=0.5)], trials=5).spec.hash == dice.hash


def test_tune_says_when_the_targets_cannot_be_met(dice):
    tuned = wb.tune(dice, ["skill"], [target(low=3, runs=20)], trials=12)
    assert not tuned.met and tuned.spec.skill == 1
    assert "cannot be met" in tuned.finding and "end of its range" in repr(tuned)


def test_a_winner_that_fails_on_fresh_seeds_is_not_a_success(dice):
    lucky = statistics.mean(SCORES[:3])
    tuned = wb.tune(dice, ["colour"], [target(low=lucky - 1e-9, high=lucky + 1e-9, runs=3)], trials=5)
    assert not tuned.met and "not on fresh seeds" in tuned.finding


def test_tune_passes_over_settings_that_are_no_spec(ashdeck):
    counts = {f"cards.{card.id}.count": (0, 100) for card in ashdeck.cards}
    tuned = wb.tune(ashdeck, counts, [{"id": "t", "metric": "deckSize", "low": 14}], trials=12)
    assert tuned.met and tuned.table["after"].tolist() == [7, 3, 2, 2]


@pytest.mark.slow
def test_tune_takes_up_after_its_process_is_killed(dice, tmp_path):
    wanted, storage = [target(low=1.2, runs=50)], tmp_path / "trials.db"
    dies = f"""
import os, workbench as wb
from tests.tools.dice import Dice, DiceSpec
from workbench.run import tasks
run_slice = tasks._run_slice
tasks._run_slice = lambda *arguments: os._exit(9) if Dice.runs >= 600 else run_slice(*arguments)
wb.tune(DiceSpec(id="dice"), ["skill", "bend"], {wanted}, trials=20, storage={str(storage)!r}, workers=1)
"""
    assert subprocess.run([sys.executable, "-c", dies]).returncode == 9

    def tune(**options):
        Dice.runs = 0
        return wb.tune(dice, ["skill", "bend"], wanted, trials=20, workers=1, **options), Dice.runs

    (unbroken, all_runs), (resumed, later_runs) = tune(), tune(storage=storage)
    assert resumed.spec == unbroken.spec and 0 < later_runs - (all_runs - 600) <= 5 * 50  # the spot checks
    again, last_runs = tune(storage=storage)
    assert again.spec == unbroken.spec and last_runs <= (3 + 5) * 50
    assert wb.tune(dice, ["skill", "bend"], [target(high=0.8, runs=50)], trials=5, storage=storage).spec.skill < 0.5


def test_a_storage_file_that_is_no_database_is_left_alone(dice, tmp_path):
    path = dice.save(tmp_path / "spec.json")
    with pytest.raises(wb.SpecError, match="spec.json: cannot be used"):
        wb.tune(dice, ["skill"], [target(low=1)], storage=path)
    assert wb.load(path).hash == dice.hash


def test_tune_needs_targets(dice):
    with pytest.raises(wb.SpecError, match="none to tune toward"):
        wb.tune(dice, ["skill"])


@pytest.mark.slow
def test_tune_keeps_the_specs_own_targets_and_says_which_it_broke(dice):
    own = [target(id="tame", high=1.1), target(id="some", low=0.5), target(id="never", low=9), target(low=0)]
    spec = dice.change({"targets": own})
    tuned = wb.tune(spec, ["skill"], [target(low=1.2), target(id="new", low=1)], trials=8)
    assert tuned.spec.targets[:3] == spec.targets[:3] and [(t.id, t.low) for t in tuned.spec.targets[3:]] == [
        ("t", 1.2),
        ("new", 1),
    ]
    assert tuned.met and tuned.scorecard.passed and tuned.broken == ["tame"]
    assert "breaks the spec's own tame" in tuned.finding and "the given t replaces" in repr(tuned)


def test_tune_meets_targets_that_pull_against_each_other_from_one_trial(dice):
    """The score's mean is 0.5 + skill + boost / 100, and without the boost the win rate is the skill."""
    targets = [
        {"id": "score", "metric": "score", "low": 1.0, "high": 1.04, "runs": 2000},
        {"id": "unboosted", "metric": "won", "low": 0.1, "high": 0.2, "runs": 2000, "under": {"boost": 0}},
    ]
    tuned = wb.tune(dice, ["skill", "boost"], targets, trials=1)
    assert tuned.met and 0.1 < tuned.spec.skill < 0.2 and 0.49 < tuned.spec.skill + tuned.spec.boost / 100 < 0.55


@pytest.mark.parametrize(("most", "can_widen"), [(0.8, True), (1, False)])
def test_tune_offers_to_widen_only_a_range_that_the_bounds_let_it(dice, most, can_widen):
    tuned = wb.tune(dice, {"skill": (0.5, most)}, [{"id": "far", "metric": "score", "low": 9, "runs": 50}], trials=1)
    assert tuned.spec.skill == most and ("could widen: skill" in repr(tuned)) == can_widen
