"""`tune` with maximise, minimise and total, on games whose best setting is known."""

import random

import numpy as np
import pytest
from scipy import optimize

import workbench as wb
from tests.tools.shelf import Shelf, shelf, spent, true_score

COUNTS = {"items.*.count": (0, 4)}


def tune(spec, parameters=COUNTS, targets=None, **options):
    return wb.tune(spec, parameters, targets, **{"seeds": 256, "trials": 10, "workers": 1} | options)


def counts(found):
    return [item.count for item in found.spec.items]


def fading(size, **options):
    """A shelf on which each further copy gives less."""
    draw = random.Random(size).uniform
    gains = [draw(0, 2) for _ in range(size)]
    columns = {"fade": [draw(0.03, 0.2) for _ in gains], "cost": [round(2 * gain + draw(0, 2)) for gain in gains]}
    return shelf(gains, columns=columns, **options)


def best_score(spec, total, budget=np.inf):
    """By integer programming, with a variable for each of the four copies of each item."""
    gains = np.array([[item.gain - item.fade * (2 * copy + 1) for copy in range(4)] for item in spec.items]).ravel()
    costs, ones = np.repeat([item.cost for item in spec.items], 4), np.ones(len(gains))
    limits = [optimize.LinearConstraint(ones, total, total), optimize.LinearConstraint(costs, 0, budget)]
    return -optimize.milp(-gains, constraints=limits, integrality=ones, bounds=optimize.Bounds(0, 1)).fun


@pytest.mark.slow
def test_the_best_20_of_30_kinds_is_found():
    spec = fading(30)
    found = tune(spec, maximise="score", total=20, seeds=16, trials=1)
    assert sum(counts(found)) == 20 and true_score(found.spec) == pytest.approx(best_score(spec, 20))
    assert found.met and found.spec.origin(f"items.i{np.argmax(counts(found))}.count") == "fitted"


@pytest.mark.slow
def test_through_noise_the_winner_is_as_good_as_the_seeds_can_tell_and_is_measured_afresh():
    spec = fading(10, shuffle=3)
    found = tune(spec, maximise="score", total=12, seeds=4000)
    assert true_score(found.spec) > best_score(spec, 12) - 0.1  # two standard errors of one setting
    seeds = range(1_400_000_001, 1_400_016_001)
    assert found.provenance[0].seeds == "1400000001-1400016000"
    assert found.objective.loc["after", "value"] == pytest.approx(wb.simulate(found.spec, seeds)["score"].mean())
    assert "on fresh seeds under greedy" in found.finding and found.plot().png()


@pytest.mark.slow
def test_luck_in_the_search_is_not_reported_as_a_gain():
    found = tune(shelf([0] * 5, shuffle=1, luck=0, columns={"count": [1] * 5}), maximise="score", total=5)
    assert found.trials["value"][0] > 0 and "cannot tell it from the spec as it was" in found.finding


@pytest.mark.slow
@pytest.mark.parametrize(("combo", "bonus", "best"), [("i7+i9", 1.5, [7, 9]), ("i6+i7+i9", 0.7, [6, 7, 9])])
def test_an_exploit_of_rows_that_are_bad_alone_is_found(combo, bonus, best):
    spec = shelf([1.3, 1.2, 1.1, 1, 0.9, 0.8, -1, -1, 0.5, -1], {combo: bonus}, {"count": [4, 4, 4] + [0] * 7})
    found = tune(spec, maximise="score", total=12, trials=8, seeds=32)
    assert [place for place, count in enumerate(counts(found)) if count == 4][-len(best) :] == best


@pytest.mark.slow
@pytest.mark.parametrize("target", [{"metric": "spent", "high": 20}, {"metric": "bill", "high": 20.5, "runs": 128}])
def test_targets_limit_the_search(target):
    spec = fading(7)
    found = tune(spec, targets=[{"id": "cheap", **target}], maximise="score", total=8, seeds=32, trials=3)
    assert best_score(spec, 8, 20) < best_score(spec, 8)
    assert found.met and true_score(found.spec) == pytest.approx(best_score(spec, 8, 20))


def test_a_target_that_cannot_be_met_is_reported():
    found = tune(shelf([1, 2]), targets=[{"id": "t", "metric": "spent", "high": 1}], maximise="score", total=3)
    assert not found.met and "cannot be met" in found.finding


def test_the_specs_own_targets_do_not_limit_it_but_are_checked():
    spec = shelf([1, 2], targets=[{"id": "tame", "metric": "score", "high": 1, "runs": 50}])
    found = tune(spec, maximise="score", total=5)
    assert (counts(found), found.broken, found.spec.targets) == ([1, 4], ["tame"], spec.targets)


def test_minimising_with_another_bot_and_a_figure():
    spec = shelf([1, 2, 3], columns={"careless": [3, 1, 2], "cost": [2, 3, 1]})
    assert counts(tune(spec, minimise="score", total=5, bot="random")) == [0, 4, 1]
    cheapest = tune(spec, minimise="spent", total=5)
    assert counts(cheapest) == [1, 0, 4] and cheapest.objective["value"].tolist() == [0, 6, 6]


@pytest.mark.slow
def test_fractions_with_and_without_a_total():
    # Each gives gain * x - x * x, so it peaks at gain / 2. Under a total, all fall short of their peaks alike.
    spec, shares = shelf([2, 4, 9], columns={"fade": [1] * 3}), {"items.*.share": (0, 10)}
    free, tied = (tune(spec, shares, maximise="score", total=total, seeds=32) for total in (None, 6))
    assert free.table["after"].tolist() == pytest.approx([1, 2, 4.5], abs=0.02) and free.plot()
    assert tied.table["after"].tolist() == pytest.approx([0.5, 1.5, 4], abs=0.02)


def test_switches_count_as_one():
    found = tune(shelf([3, 1, 4, 1.5, 5]), "items.*.owned", maximise="score", total=2)
    assert found.table["after"].tolist() == [False, False, True, False, True]


def test_a_total_with_targets_alone_gives_the_smallest_change():
    # The spec itself refuses any other size. One i0 for an i2 costs 1/4 + 1/2; two for two i1 would cost 2/4 + 2/2.
    spec = shelf([0, 0, 0], columns={"count": [4, 2, 2], "cost": [1, 2, 3]}, size=8)
    found = wb.tune(spec, {"items.*.count": (0, 8)}, [{"id": "t", "metric": "spent", "low": 16}], total=8, trials=5)
    assert found.met and counts(found) == [3, 2, 3] and spent(found.spec) == 16 and found.objective is None


@pytest.mark.slow
def test_an_interrupted_search_resumes_to_the_same_answer(tmp_path, monkeypatch):
    def runs_of(**options):
        Shelf.runs = 0
        return tune(fading(5, shuffle=1), maximise="score", total=6, **options), Shelf.runs

    def advance(self, count):
        if Shelf.runs > whole_runs / 2:
            raise KeyboardInterrupt

    whole, whole_runs = runs_of()
    with monkeypatch.context() as patch, pytest.raises(wb.Interrupted) as stopped:
        patch.setattr("workbench.widgets.progress.Progress.advance", advance)
        runs_of(storage=tmp_path / "t.db")
    part = stopped.value.partial
    assert part.finding.startswith("Interrupted") and sum(counts(part)) == 6 and not part.met and part.plot()
    resumed, resumed_runs = runs_of(storage=tmp_path / "t.db")
    assert resumed.trials.equals(whole.trials) and resumed_runs < 0.7 * whole_runs
    assert runs_of(storage=tmp_path / "t.db")[1] <= 3 * 1024 + 6 * 256  # fresh seeds, and the spot checks
    assert runs_of(storage=tmp_path / "t.db", bot="random")[1] > 3 * 1024 + 6 * 256


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"maximise": "scor"}, "maximise: unknown metric 'scor'. Did you mean 'score'"),
        ({"minimise": True}, "minimise: must be the name of a metric"),
        ({"maximise": "score", "minimise": "won"}, "not both"),
        ({"maximise": "score", "total": 9}, "between 0 and 8, not 9"),
        ({"maximise": "score", "total": 2.5}, "whole numbers cannot add up to 2.5"),
        ({"maximise": "score", "total": "3"}, "total: must be a number"),
        ({"maximise": "score", "bot": "nobody"}, "unknown bot"),
        ({"maximise": "score", "total": 4}, "refuses each of the 5 settings.*must have 0 cards"),
        ({"maximise": "score", "parameters": "items.*.cont"}, "matches no number"),
        ({"maximise": "score", "total": 3, "parameters": {"items.*.count": (0, 41)}}, "whole number from 0 to 40"),
        ({"total": 3}, "none to tune toward"),
        ({"seeds": 5}, "go with maximise or minimise"),
    ],
)
def test_bad_input_is_refused_before_any_run(options, message):
    Shelf.runs, spec = 0, shelf([1, 2], size=0 if "refuses" in message else None)
    with pytest.raises(wb.SpecError, match=message):
        wb.tune(spec, **{"parameters": COUNTS} | options)
    assert Shelf.runs == 0
