"""What results show: their plots and their words, as a reader meets them."""

import random
from dataclasses import replace

import numpy as np
import pytest
from bs4 import BeautifulSoup

import workbench as wb
from tests.audit.games import sail
from workbench.tools.common import result
from workbench.tools.common.cautions import Method
from workbench.tools.common.measures import format_outcome
from workbench.tools.common.provenance import Provenance
from workbench.tools.studio.histograms import outcome_plots
from workbench.widgets.bundle import PHONE_WIDTH, WIDGET_VIEW
from workbench.widgets.narrow import narrowed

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


def parts_of(found):
    """The answer, and what is folded under the picture."""
    return (BeautifulSoup(data["text/html"], "html.parser") for data, _ in found._outputs() if "text/html" in data)


@pytest.mark.parametrize(("skill", "tone", "buttons"), [(0.8, "fine", 0), (0.3, "problem", 1)])
def test_the_answer_leads_then_come_its_buttons_its_picture_and_its_method(dice, skill, tone, buttons):
    spec = dice.change({"skill": skill})
    found = wb.check(spec, [WINS])
    kinds = [next(kind for kind in (WIDGET_VIEW, "image/png", "text/html") if kind in d) for d, _ in found._outputs()]
    assert kinds == ["text/html", *[WIDGET_VIEW] * buttons, "image/png", "text/html"]
    answer, folded = parts_of(found)
    assert answer.b.text == tone and spec.hash[:12] not in answer.text
    assert spec.hash[:12] in folded.select("details:not([open])")[-1].text


def test_a_missed_target_opens_a_run_that_misses_it(dice):
    (watch,) = wb.check(dice.change({"skill": 0.6}), [WINS | {"low": 0.85}])._games().values()
    play, caption = watch()
    assert random.Random(play.seed).random() < 0.4 and f"Seed {play.seed}, played by roller: loss." in caption


def test_a_caution_stands_beside_the_answer_and_a_method_is_folded(dice):
    found = wb.check(dice, [WINS])
    found.notes += ["Mind <i>this</i>, and raise `effort`.", Method("Counted by hand.")]
    answer, folded = parts_of(found)
    assert "Caution: Mind <i>this</i>, and raise effort." in answer.text and "by hand" not in answer.text
    assert "by hand" in folded.text


def test_on_a_phone_a_heat_maps_figures_stay_apart(dice):
    wide = wb.sweep(dice, {"boost": range(0, 60, 5), "skill": [0.5, 0.9]}, 20, metrics=["won"]).plot()
    narrow = narrowed(wide)
    boxes = [text.get_window_extent() for text in narrow.axes[0].texts if text.get_visible()]
    assert narrow.bbox.width == 2 * PHONE_WIDTH and len(boxes) >= 8
    assert [box.count_overlaps(boxes) for box in boxes] == [1] * len(boxes)
    assert all(text.get_visible() for text in wide.axes[0].texts)


def test_on_a_phone_panels_stand_in_one_column(dice):
    wide = wb.tune(dice, ["skill"], [WINS, WINS | {"id": "again"}], trials=2).plot()
    upper, lower = (axes.bbox for axes in narrowed(wide).axes)
    assert upper.y0 > lower.y1 and min(upper.width, lower.width) > 1.4 * PHONE_WIDTH
