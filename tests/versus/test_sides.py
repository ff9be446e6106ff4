"""Contests between teams, and for chips."""

import pytest

import workbench as wb
from tests.turns.sided_games import RelaySpec, StakesSpec

pytestmark = pytest.mark.slow


def runs(spec, s, rng):
    return 0


def rests(spec, s, rng):
    return 2


def test_the_bot_that_wins_the_most_chips_is_the_strongest_though_it_wins_the_fewest_hands():
    found = wb.tournament(StakesSpec(), ["nibble", "long_shot"], 4000)
    best = found.table.loc["long_shot"]
    assert found.finding.startswith("long_shot is the strongest: it beats nibble, and scores")
    assert best["score_low"] < 4 - 1 < best["score_high"] and best["low"] < 0.2 < best["high"]
    assert best["rating_low"] < 6 < best["rating_high"]
    assert best["rating"] == pytest.approx(found.pairs.loc["long_shot", "nibble"]) == 2 * best["score"]
    assert found.plot() is not None


def test_intervals_of_chips_hold_as_often_as_they_say():
    tables = [
        wb.tournament(StakesSpec(), ["nibble", "long_shot"], range(n, n + 200)).table for n in range(1, 8000, 200)
    ]
    assert sum(table["score_low"].iloc[1] < 3 < table["score_high"].iloc[1] for table in tables) >= 35  # of 40


def test_ratings_in_chips_and_the_seats_edge():
    # A move takes 1, 4 or, at random, 2.5 on average. The ante is worth 5 to seat 0.
    found = wb.tournament(StakesSpec(ante=50), ["nibble", "long_shot", "random"], 6000)
    assert found.table["rating"].tolist() == pytest.approx([0, 6, 3], abs=0.4)
    assert found.seats["score"].tolist() == pytest.approx([5, -5], abs=0.5)
    assert found.notes[0].startswith("Seat 0 has the best mean score")


def test_matchups_and_targets_go_by_chips():
    given = {"paths": ["tricks.0", "tricks.1"], "options": [0, 2, 6]}
    found = wb.matchups(StakesSpec(), **given, seeds=3000, bot="long_shot")
    assert (found.dominant, found.never_pick) == (6, [0, 2])
    assert found.table["against_mix"].tolist() == pytest.approx([-12, -8, 0])
    metrics = {"score=2": -1, "highest_score": 5, "lowest_score": -4, "pair=6 vs 2": 8, "highest_pair": 12}
    shared = {"tool": "matchups", "given": given, "bot": "long_shot", "runs": 200}
    targets = [
        wb.Target(id=f"t{n}", metric=metric, low=value - 0.01, high=value + 0.01, **shared)
        for n, (metric, value) in enumerate(metrics.items())
    ]
    assert wb.check(StakesSpec(), targets).passed


@pytest.mark.parametrize("teams", [(0, 1, 0, 1), (0, 1, 1)])
def test_a_bot_takes_a_whole_team(teams):
    # A lead of 1 before two rolls of a four-sided die: 10 of 16 ways win, and 3 tie.
    found = wb.tournament(RelaySpec(teams=teams, luck=4), [runs, rests], 4000)
    assert found.table["win"].tolist() == pytest.approx([11.5 / 16, 4.5 / 16], abs=0.015)
    assert found.seats["win"].tolist() == pytest.approx([0.5] * len(teams), abs=0.03)
    assert found.examples["seats"].str.count(" vs ").eq(1).all()


@pytest.mark.parametrize("seats", [2, 4])
def test_an_option_goes_to_a_team_by_one_path_or_by_each_seats(seats):
    found = wb.matchups(RelaySpec(luck=4), [f"starts.{seat}" for seat in range(seats)], [0, 1], 4000, rests)
    assert found.pairs.loc[1, 0] == pytest.approx(11.5 / 16, abs=0.015)


def test_one_team_has_no_one_to_play():
    with pytest.raises(wb.SpecError, match="all its seats are one team. For a game of one team, use wb.compare"):
        wb.tournament(RelaySpec(teams=(0, 0)), ["random", "greedy"])
