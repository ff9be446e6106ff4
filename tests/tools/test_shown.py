"""What results show: their plots and their words, as a reader meets them."""

from dataclasses import replace

import numpy as np
import pytest

import workbench as wb
from tests.audit.games import sail
from workbench.tools.common import result
from workbench.tools.common.measures import format_outcome
from workbench.tools.common.provenance import Provenance
from workbench.tools.studio.histograms import outcome_plots
from workbench.widgets.bundle import WIDGET_VIEW

ONE_CORE = "This ran on one core, because a worker died."
WINS = {"id": "wins", "metric": "won", "low": 0.7, "high": 0.9, "runs": 100}


def test_a_saved_notebook_never_holds_the_note_that_depends_on_the_clock(dice, monkeypatch):
    found, shown = wb.check(dice, [WINS]), []
    monkeypatch.setattr(type(found), "plot", lambda _: None)
    before = repr(found), next(found._outputs())[0]["text/html"]
    found.notes.append(ONE_CORE)
    assert ONE_CORE in repr(found)
    monkeypatch.setattr(result, "kernel_shell", lambda: True)
    monkeypatch.setattr("IPython.display.publish_display_data", lambda data, *_: shown.append(data))
    found._ipython_display_()
    assert [(shown[0]["text/plain"], shown[0]["text/html"]), list(shown[-1])] == [before, [WIDGET_VIEW]]


def test_a_studio_does_not_blame_the_seeds_for_another_note(dice):
    runs = {name: column.to_numpy() for name, column in wb.simulate(dice, 20).items()}
    source = replace(Provenance.of(dice, "roller", "1-20"), notes=(ONE_CORE,))
    assert outcome_plots(dice, ["won"], runs, runs, source).warnings == []


@pytest.mark.parametrize(
    ("shares", "bars"),
    [([1, 1, 1, 0], {"loss": 0.25, "win": 0.75}), ([1, 1 / 3, 0.5, 0], {"loss": 0.25, "tie": 0.5, "win": 0.25})],
)
def test_a_studio_shows_a_seats_wins_ties_and_losses(shares, bars):
    runs = {"seed": np.arange(1, 5), "win_0": np.array(shares, float)}
    (found,) = outcome_plots(sail(), ["win_0"], runs, runs, Provenance.of(sail(), None, "1-4")).histograms
    assert {bar.tick: bar.share for bar in found.bars} == bars


def test_a_seats_share_of_one_game_is_told_as_its_result():
    assert [format_outcome(sail(), share) for share in (1.0, 0.5, 0.0)] == [
        "seat 0 wins",
        "seat 0 ties",
        "seat 0 loses",
    ]


def test_tuning_one_number_plots_the_target_against_it(dice):
    (axes,) = wb.tune(dice, ["skill"], [WINS], trials=3).plot().axes
    skill, won = axes.lines[0].get_data()
    assert np.abs(np.subtract(skill, won)).max() < 0.136  # the win rate is the skill, within the DKW bound
    (band,) = axes.patches
    assert (band.get_y(), band.get_height()) == pytest.approx((0.7, 0.2))


def test_tuning_two_numbers_maps_the_settings(dice):
    tuned = wb.tune(dice, ["skill", "boost"], [WINS], trials=3)
    (axes,) = tuned.plot().axes
    assert [line.get_xydata().tolist() for line in axes.lines] == [[[0.5, 0]], [[tuned.spec.skill, tuned.spec.boost]]]
    assert sum(len(dots.get_offsets()) for dots in axes.collections) == len(tuned.trials)


@pytest.mark.slow
def test_a_sweep_of_a_seats_wins_shows_the_even_share():
    heat = wb.sweep(sail(seats=4), {"head_start": [0, 9], "rounds": [1, 2]}, 50, "random").plot().axes[0].images[0]
    assert heat.norm(0.25) == 0.5
    curve = wb.sweep(sail(), {"head_start": [0, 9]}, 50, "random").plot().axes[0]
    assert curve.lines[1].get_ydata() == [0.5, 0.5]
    seats = wb.sweep(sail(), {"seats": [2, 3]}, 50, "random")
    first, _, last, even = seats.plot().axes[0].lines
    assert first.get_ydata() == pytest.approx(100 * (seats.table["win_0"] - [1 / 2, 1 / 3]).to_numpy())
    assert (last.get_label(), even.get_ydata()) == ("seat 2", [0, 0])
