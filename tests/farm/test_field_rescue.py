"""A field on the live board outlives edits of the spec, and what it cannot keep is told of and kept."""

import pytest

import workbench as wb
from tests.farm.test_play import played
from tests.widgets.test_widgets import Shown
from workbench.games.farm.spec import crop_removed

BARE = [None] * 6


def top_row(play):
    layout = play.snapshot()["layout"]
    assert layout[1:] == [BARE] * 3
    return layout[0]


def test_a_field_with_no_strawberry_left_survives_its_removal(spec):
    play = played(spec, ["plant", "strawberry", [0, 0]], ["plant", "corn", [0, 0]], ["plant", "clover", [0, 1]])
    shown, field = Shown(play), play.snapshot()
    play.use(crop_removed(spec, "strawberry").spec)
    assert play.snapshot() == field
    assert "Moves that planted strawberry now plant nothing. That costs the field no plot." in shown.text
    play.undo()
    assert top_row(play)[:2] == ["corn", None] and "now plant nothing" not in shown.text


@pytest.mark.slow
@pytest.mark.parametrize("way_back", ["Reset", "Bring back"])
@pytest.mark.parametrize(
    "planting",
    [
        [["plant", "rice", [0, 0], [0, 1]], ["plant", "莓", [0, 1], [0, 2]], ["plant", "clover", [0, 3]]],
        [["layout", ["稻莓莓叶..", *["......"] * 3]]],
    ],
)
def test_only_the_plots_of_a_removed_crop_are_lost_and_they_can_be_had_back(spec, planting, way_back, tmp_path):
    play = played(spec, *planting, ["lock", [0, 0]])
    shown, field = Shown(play), play.snapshot()
    play.use(crop_removed(spec, "strawberry").spec)
    assert top_row(play) == ["rice", None, None, "clover", None, None] and "leaves 2 plots bare" in shown.text
    play.act(["plant", "corn", [0, 5]])
    assert wb.replay(play.save(tmp_path / "mended.json")).snapshot() == play.snapshot()
    shown[way_back].click()
    assert play.snapshot() == field and play.spec == spec


@pytest.mark.slow
def test_plots_that_change_because_the_best_field_does_are_told_of(spec):
    play = played(spec, "best", ["plant", "strawberry", [1, 2]])
    shown = Shown(play)
    play.use(crop_removed(spec, "strawberry").spec)
    assert "leaves 1 plot bare. Played again without it, your moves change" in shown.text


def test_a_new_glyph_costs_no_plot(spec):
    play = played(spec, ["layout", ["稻莓....", *["......"] * 3]])
    Shown(play)
    play.use(spec.change({"crops.rice.glyph": "R", "boards": []}))
    assert top_row(play)[:2] == ["rice", "strawberry"]


SHOPPING = ["start", ["wait", 30, 4], ["buy", "scarecrow", 2]]
DEARER = {"facilities.scarecrow.price": 1e6}


def test_a_field_planted_after_the_economy_survives_an_edit_of_its_prices(spec):
    planting = ["stop", ["plots", 24], ["plant", "rice", [0, 0], [1, 2]], ["lock", [0, 0]], ["plots", 9]]
    play = played(spec, *SHOPPING, *planting, ["season", "autumn"])
    shown, field = Shown(play), play.snapshot()
    play.use(spec.change(DEARER))
    assert play.snapshot() == field
    assert "Move 3 no longer fits: buy: scarecrow costs 1M" in shown.text and "planted again" in shown.text


@pytest.mark.slow
def test_a_purchase_that_no_longer_fits_is_told_of_and_comes_back_with_the_slider(spec):
    play = played(spec, *SHOPPING)
    shown, farmed = Shown(play), play.snapshot()
    play.use(spec.change(DEARER))
    assert play.position == 2 and "took back 1 move. Move 3 no longer fits: buy: scarecrow costs 1M" in shown.text
    play.use(spec)
    assert play.snapshot() == farmed and "took back" not in shown.text


@pytest.mark.slow
def test_a_purchase_that_a_removed_crop_paid_for_is_told_of(spec):
    rich = spec.change({"crops.rice.unlock": 0, "crops.rice.base": 1000})
    play = played(rich, "start", ["plant", "rice", [1, 2]], ["wait", 60], ["buy", "scarecrow"])
    shown = Shown(play)
    play.use(crop_removed(rich, "rice").spec)
    assert "leaves 1 plot bare. This edit took back 1 move. Move 4 no longer fits" in shown.text


@pytest.mark.slow
def test_undo_after_deal_brings_the_field_back(spec):
    play = played(spec, ["plant", "corn", [0, 0]])
    shown = Shown(play)
    shown["New game"].click()
    assert top_row(play) == BARE and "You left a game" in shown.text
    shown["Undo"].click()
    assert top_row(play)[0] == "corn"
