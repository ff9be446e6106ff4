"""An audit's measures as design targets."""

import numpy as np
import pytest

import workbench as wb
from tests.audit.games import sail


def read(spec, *metrics, **options):
    targets = [wb.Target(id=name, tool="audit", metric=name, high=1, **options) for name in metrics]
    return wb.check(spec.change({"targets": targets})).table["value"].tolist()


@pytest.mark.slow
def test_the_measures_are_those_of_the_same_runs_in_simulate():
    spec = sail(head_start=2, storm=0.3)
    runs = wb.simulate(spec, 400, "mcts:20")
    metrics = "seat_advantage", "draws", "length", "unfinished", "forced", "legal_moves", "skill"
    seats, draws, length, unfinished, forced, legal, skill = read(spec, *metrics, bot="mcts:20", runs=400)
    assert seats == pytest.approx(runs["win_0"].mean() - runs["win_1"].mean())
    assert (draws, length, unfinished) == (np.mean(runs["win_0"] == 0.5), 12, 0)
    assert forced == pytest.approx(0.3, abs=0.02)
    assert legal == pytest.approx(forced + 4 * (1 - forced))
    first = wb.simulate(spec, 400, "mcts:20 vs random")["win_0"]
    wins = np.concatenate([first, wb.simulate(spec, 400, "random vs mcts:20")["win_1"]])
    assert skill == pytest.approx(2 * wins[wins != 0.5].mean() - 1)


@pytest.mark.slow
def test_tune_takes_away_a_head_start():
    fair = wb.Target(id="fair", tool="audit", metric="seat_advantage", high=0.08, bot="random", runs=2000)
    assert wb.tune(sail(head_start=4).change({"targets": [fair]}), {"last_start": (0, 8)}).spec.last_start == 4


@pytest.mark.parametrize(
    ("spec", "options", "cause"),
    [
        (sail(seats=1), {}, "unknown metric 'seat_advantage'"),
        (sail(), {"bot": "mcts vs random"}, "one bot play every seat"),
        (sail(), {"given": {"effort": 2}}, "unknown argument of audit"),
        (wb.load("farm"), {}, "needs a game of turns"),
    ],
)
def test_a_target_that_cannot_be_measured_is_refused(spec, options, cause):
    with pytest.raises(wb.SpecError, match=cause):
        read(spec, "seat_advantage", **options)
