import pytest

import workbench as wb
from tests.farm.tables import random_table
from workbench.games import farm


def test_the_gap_is_to_the_proven_best(spec):
    hasty = farm.anneal(spec, "spring", rounds=1, iters=200)
    assert hasty.best.proven and hasty.gap == pytest.approx(92.953 - hasty.score, abs=1e-3) and hasty.gap > 1
    assert f"The proven best is 92.953, so the gap is {hasty.gap:.3f} ({hasty.gap / 92.953:.2%})." in repr(hasty)
    assert "The proven best is 104.381, so the gap is 0." in repr(farm.anneal(spec, "summer"))


def test_the_best_keeps_the_same_plots_and_locks(spec):
    locks = {(1, 2): "rice", (2, 3): None}
    annealed = farm.anneal(spec, "autumn", 9, locks=locks)
    assert annealed.best.score == farm.best(spec, "autumn", 9, locks=locks).score < farm.best(spec, "autumn", 9).score
    assert annealed.gap == 0


def test_a_best_that_cannot_be_proved_is_not_called_proven(spec):
    annealed = farm.anneal(random_table(spec, 1, 40), "spring", rounds=2)
    assert not annealed.best.proven and annealed.gap >= annealed.best.score - annealed.score
    assert "too many crops to prove" in annealed.verdict and "at most" in annealed.verdict


def test_planting_sets_the_season_and_the_plots_and_can_be_undone(spec):
    play, annealed = wb.play(spec), farm.anneal(spec, "winter", 12, rounds=2)
    play.act(["plant", "rice", [0, 0]])
    before = play.snapshot()
    moves = annealed.plant(play)
    now = play.snapshot()
    assert (moves, now["season"], now["plots"], now["layout"]) == (3, "winter", 12, annealed.layout)
    for _ in range(moves):
        play.undo()
    assert play.snapshot() == before


def test_a_field_that_the_board_refuses_changes_nothing(spec):
    play = wb.play(spec)
    play.act(["plant", "rice", [1, 2]])
    play.act(["lock", [1, 2]])
    with pytest.raises(wb.IllegalMove, match=r"\[1, 2\] is locked"):
        farm.anneal(spec, "winter", rounds=1).plant(play)
    assert play.length == 2
    with pytest.raises(wb.SpecError, match="play: must be a game of the farm"):
        farm.anneal(spec, "winter", play=spec)
