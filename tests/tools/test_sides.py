"""Teams, goals, chips and the number of seats, in simulate, compare, sweep, targets and worth."""

import numpy as np
import pytest

import workbench as wb
from tests.turns.sided_games import RelaySpec, StakesSpec, TossSpec
from tests.versus.odds import OddsSpec
from workbench.game.sides import Sides, ties_in

slow = pytest.mark.slow


@pytest.mark.parametrize(
    ("rows", "teams", "is_level"),
    [
        ([(1, 0, 1, 0), (0, 1, 0, 1)], (0, 1, 0, 1), False),
        ([(1, 0, 1, 0)], (0, 1, 0, 1), False),
        ([(1, 0, 0), (0, 1, 1)], (0, 1, 1), False),
        ([(3, 3), (5, 5)], (0, 0), False),
        ([(0, 0)], (0, 0), True),
        ([(1, 0, 0)], None, None),  # they only lose together
        ([(2, 2)] * 99 + [(2, 1)], None, None),
    ],
)
def test_seats_that_always_tie(rows, teams, is_level):
    scores = np.array(rows * 10, float).T
    columns = {f"score_{seat}": column for seat, column in enumerate(scores)}
    found = ties_in(Sides(tuple(range(len(scores))), may_hide_teams=True), columns)
    assert (found and found.sides.teams, found and found.is_level) == (teams, is_level)
    assert ties_in(Sides(tuple(range(len(scores)))), columns) is None


@slow
def test_teams_that_are_not_declared_get_advice_and_no_verdict_on_wins(tmp_path):
    spec, advice = TossSpec(), "`def team_of(self, spec, seat): return [0, 1, 0, 1][seat]`"
    assert advice in wb.simulate(spec, 50).attrs["notes"][0]
    assert advice in repr(wb.check_game(spec, 1))
    compared = wb.compare(spec, TossSpec(bias=0.8), 200, "random")
    assert advice in repr(compared) and not compared.table.index.str.startswith("win_").any()
    of_wins = wb.compare(spec, TossSpec(bias=0.8), 200, "random", metrics=["win_0"])
    assert "### Bias from 0.5 to 0.8: No verdict on who wins" in of_wins.report(tmp_path / "a.html").with_suffix(
        ".md"
    ).read_text("utf-8")
    for found in (
        of_wins,
        wb.threshold(spec, "bias", 0.3, 50, "random"),
        wb.sweep(spec, {"bias": [0.4, 0.6]}, 50, "random"),
        wb.tournament(spec, ["random", "greedy"], 30),
        wb.sensitivity(spec, ["bias"], 20, samples=8),
        wb.tune(spec, ["bias"], maximise="win_0", trials=4, seeds=50, bot="random"),
    ):
        assert found.finding.startswith("No verdict on who wins") and advice in found.finding
    checked = wb.check(TossSpec(sides=(0, 0)), [wb.Target(id="half", metric="win_0", low=0.4, high=0.6, runs=50)])
    assert checked.table["status"].tolist() == ["cannot tell"] and "return 0`, and a `beat_game" in repr(checked)


@slow
def test_rivals_and_declared_teams_get_no_such_advice():
    for spec in (TossSpec(sides=(0, 1)), RelaySpec(teams=(0, 0), luck=9), RelaySpec(luck=9)):
        assert wb.simulate(spec, 50).attrs["notes"] == ()


def test_a_sweep_of_the_player_count_has_every_seat_against_its_even_share():
    # Seat 0 has the weight 1.5, and each other seat 1.
    found = wb.sweep(OddsSpec(first=1.5), {"seats": [2, 3, 4]}, 40_000)
    table = found.table
    assert table["win_0"].tolist() == pytest.approx([1.5 / 2.5, 1.5 / 3.5, 1.5 / 4.5], abs=0.01)
    assert table["win_3"].tolist() == pytest.approx([np.nan, np.nan, 1 / 4.5], abs=0.01, nan_ok=True)
    assert table["win_2_even"].tolist() == pytest.approx([np.nan, 1 / 3, 1 / 4], nan_ok=True)
    assert found.finding.startswith("Against an even share, the win 0 runs from +8.")
    assert "where 25% is even) to +10." in found.finding and found.notes == []


@pytest.mark.parametrize("grid", [{"seats": [2, 4]}, {"seats": [4, 2], "first": [1, 2]}])
@pytest.mark.parametrize("seats", [2, 4])
def test_a_seat_that_only_some_settings_have_can_be_named(grid, seats):
    found = wb.sweep(OddsSpec(seats=seats), grid, 100, metrics=["win_3"])
    assert found.table["win_3"].notna().tolist() == (found.table["seats"] == 4).tolist()
    assert found.plot() is not None
    with pytest.raises(wb.SpecError, match="unknown metric 'win_4'"):
        wb.sweep(OddsSpec(seats=seats), grid, 100, metrics=["win_4"])


def test_a_threshold_names_the_setting_that_lacks_the_seat():
    with pytest.raises(wb.SpecError, match="there is no win_3 with seats at 2"):
        wb.threshold(OddsSpec(seats=4), "seats", 0.2, between=(2, 6), metric="win_3", seeds=50)


def test_a_comparison_of_player_counts_gives_the_even_shares():
    found = wb.compare(OddsSpec(), OddsSpec(seats=4), 40_000, metrics=["win_0"])
    assert "An even share of the wins is 50% before and 25% after" in found.finding


@slow
def test_a_comparison_of_a_game_for_chips_is_headed_by_the_score():
    assert wb.compare(StakesSpec(), StakesSpec(ante=50), 2000, "nibble").finding.startswith("The mean score of seat 0")
