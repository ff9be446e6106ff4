"""A program that differs from Python is found out before its rows are used. The faults are planted in the library."""

import operator
import warnings

import pandas as pd
import pytest

import workbench as wb
from tests.compiler.one_move import OneMoveSpec, one_move_game
from tests.turns.games import Race, RaceSpec
from workbench.compiler.operations import natives
from workbench.game.registry import register_kept
from workbench.turns import cross_check
from workbench.turns.programs import RunsAsPython

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _own_register():
    with register_kept():
        yield


@pytest.fixture
def _truth_is_upside_down(monkeypatch):
    monkeypatch.setitem(natives.NATIVES, operator.truth, natives.NATIVES[operator.not_])


@pytest.mark.usefixtures("_truth_is_upside_down")
def test_a_wrong_field_gives_pythons_rows_and_says_so():
    one_move_game(lambda spec, s: 5 + operator.truth(s.one))
    with pytest.warns(RunsAsPython, match="tried beside Python, and `result` was not the same as in Python"):
        rows = wb.simulate(OneMoveSpec(), 3)
    assert (rows["score_0"].tolist(), rows.attrs["compiled"]) == ([6, 6, 6], False)
    assert "These results are from plain Python" in rows.attrs["notes"][0]


@pytest.mark.usefixtures("_truth_is_upside_down")
def test_an_error_that_only_python_meets_is_raised():
    one_move_game(lambda spec, s: 1 / (1 - operator.truth(s.one)))
    with pytest.raises(wb.SpecError, match="ZeroDivisionError"):
        wb.simulate(OneMoveSpec(), 3)


@pytest.mark.usefixtures("_truth_is_upside_down")
def test_a_wrong_bot_is_caught_in_runs_and_on_a_board():
    def hold(spec, s, rng):
        return int(s.pot > 0 and operator.truth(s.pot > 9))

    with pytest.warns(RunsAsPython, match="a bot's move was not the same"):
        rows, play = wb.simulate(RaceSpec(), 5, hold), wb.play(RaceSpec(), 2).finish(hold)
    type("Plain", (Race,), {"compiled": False})
    pd.testing.assert_frame_equal(rows, wb.simulate(RaceSpec(), 5, hold))
    assert play.moves == wb.play(RaceSpec(), 2).finish(hold).moves


def test_pythons_part_is_bounded_and_done_once(monkeypatch):
    spent, count = [], cross_check.lines_of

    def counted(*given, **limits):
        spent.append(limits)
        return count(*given, **limits)

    monkeypatch.setattr(cross_check, "lines_of", counted)
    # Python would need minutes, counting its lines, for this rule.
    one_move_game(lambda spec, s: sum(step % 7 for step in range(210_000_000 * s.one)))
    monkeypatch.setattr(cross_check, "_SEEDS", (1,))
    for _ in range(2):
        assert wb.simulate(OneMoveSpec(), 1)["score_0"][0] == 630_000_000
    assert len(spent) == 1


def test_lists_that_outgrow_the_usual_memory_stay_compiled():
    one_move_game(lambda spec, s: len([0] * (9_000_000 * s.one)))
    with warnings.catch_warnings(action="error", category=RunsAsPython):
        assert wb.simulate(OneMoveSpec(), 2)["score_0"].tolist() == [9_000_000] * 2
