"""Recovering known parameters from generated sessions."""

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from tests.playtests.climb import ClimbSpec, generated


@pytest.mark.slow
def test_a_rate_alone_gives_wilsons_interval():
    sessions = wb.observed(pd.DataFrame({"won": [True] * 28 + [False] * 12}), generated=True)
    found = wb.fit(ClimbSpec(), ["grip"], sessions, "steady", seeds=20_000)
    assert found.table.loc["grip", ["value", "low", "high"]].tolist() == pytest.approx([0.7, 0.546, 0.819], abs=0.02)
    assert found.spec.grip == found.table.loc["grip", "value"] and found.spec.origin("grip") == "fitted"
    assert "These sessions are generated. No person played them." in found.notes


@pytest.mark.slow
def test_three_parameters_at_once():
    truth = {"grip": 0.3, "pace": 55, "ledges": 11}
    found = wb.fit(ClimbSpec(), list(truth), generated(np.random.default_rng(1), 300, **truth), "steady")
    table = found.table
    assert found.fits and (table["verdict"] == "fitted").all() and found.plot().png()
    assert ((table["low"] <= pd.Series(truth)) & (pd.Series(truth) <= table["high"])).all()
    # An exponential's mean is known to 1 / sqrt(n) of itself.
    assert table.loc["pace", "high"] - table.loc["pace", "low"] == pytest.approx(2 * 1.96 * 55 / 300**0.5, rel=0.35)


@pytest.mark.slow
def test_intervals_hold_the_truth():
    generator, held = np.random.default_rng(2), []
    for _ in range(40):
        table = wb.fit(ClimbSpec(), ["pace"], generated(generator, 25, pace=35), "steady", seeds=500, workers=1).table
        held.append(table.loc["pace", "low"] <= 35 <= table.loc["pace", "high"])
    assert sum(held) >= 35


@pytest.mark.slow
def test_a_parameter_that_does_nothing_is_left_alone():
    found = wb.fit(ClimbSpec(), ["grip", "colour"], generated(np.random.default_rng(3), 100, grip=0.8), "steady")
    assert found.table.loc["colour", ["value", "low", "high", "verdict"]].tolist() == [4, 0, 9, "cannot tell"]
    assert found.spec.origin("colour") == "chosen" and found.finding.endswith("cannot tell colour (0 to 9).")


@pytest.mark.slow
def test_two_that_make_up_for_each_other():
    sessions = wb.observed(pd.DataFrame({"won": [True] * 280 + [False] * 120}), generated=True)
    found = wb.fit(ClimbSpec(), ["grip", "chalk"], sessions, "steady")
    assert (found.table["verdict"] == "cannot tell").all() and "grip and chalk trade off" in found.notes[0]
    # Either alone can give any win rate up to 74.3%, the top of Wilson's interval.
    assert found.table["low"].tolist() == [0, 0] and found.table["high"].tolist() == pytest.approx(
        [0.743, 74], rel=0.03
    )


@pytest.mark.slow
def test_nothing_fits_sessions_of_another_game():
    found = wb.fit(ClimbSpec(), ["grip"], generated(np.random.default_rng(5), 100, pace=60), "steady")
    assert not found.fits and found.table[["low", "high"]].isna().all(axis=None) and found.plot().png()
    assert found.finding.startswith("Nothing fits.") and "the mean climb time is" in found.finding


def test_the_right_mean_with_the_wrong_spread_does_not_fit():
    sessions = wb.observed(pd.DataFrame({"climbTime": np.linspace(29, 31, 100)}), generated=True)
    assert "Nothing fits" in wb.fit(ClimbSpec(), ["pace"], sessions, "steady").finding


def test_the_end_of_a_range_is_not_the_end_of_an_interval():
    found = wb.fit(ClimbSpec(), {"pace": (1, 36)}, generated(np.random.default_rng(6), 50, pace=35), "steady")
    assert found.table.loc["pace", ["high", "verdict"]].tolist() == [1000, "cannot tell"]
    assert found.notes[0] == "pace reaches 36, the end of the range searched. Try a wider one."


def test_bad_input_is_refused_before_any_run():
    sessions = generated(np.random.default_rng(7), 10)
    for arguments, message in (
        ((["grib"], sessions), "Did you mean 'grip'"),
        ((["grip"], sessions.table), "observed: must be sessions"),
        ((["grip"], generated(np.random.default_rng(7), 4)), "has 4 generated sessions, and a fit needs at least 5"),
        ((list(ClimbSpec().parameters()), sessions), "5 are too many to fit at once"),
        ((["grip"], sessions, "fast"), "unknown bot 'fast'"),
    ):
        with pytest.raises(wb.SpecError, match=message):
            wb.fit(ClimbSpec(), *arguments, seeds=10**9)
