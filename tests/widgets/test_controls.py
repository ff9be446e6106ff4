"""The toolbar's bot menu and notices, and finding one's way in the editor."""

import pytest

import workbench as wb
from tests.turns.shown_games import PlainRaceSpec
from tests.widgets.test_widgets import Shown
from workbench.starters.copying import copy_starter
from workbench.widgets.editor.outline import Outline


def labels(shown):
    return [line.children[0].description for line in shown.all() if "wb-parameter" in line._dom_classes]


def test_the_bot_menu_names_the_opponent_and_changes_it():
    shown = Shown(play := wb.play(PlainRaceSpec(), 4, against="ten", seat=1))
    play.act("roll")
    moves, menu = play.moves, shown["Against"]
    assert menu.value == "ten"
    menu.value = "random"
    assert play.viewer.bots == {0: "random"}
    assert play.moves == wb.play(PlainRaceSpec(), 4, against="random", seat=1).moves
    shown["Bring back"].click()
    assert play.moves == moves


def test_the_notice_of_a_game_that_was_left_goes_at_the_next_move_and_the_menu_still_has_it(ashdeck):
    shown = Shown(play := wb.play(ashdeck))
    play.act("p1")
    shown["New game"].click()
    assert "You left a game" in shown.text
    play.act("e")
    assert "You left a game" not in shown.text
    shown["Go back to"].index = 1
    assert (play.seed, play.moves) == (ashdeck.seed, ["p1"])


def test_a_search_finds_numbers_by_their_words_and_edits_them(ashdeck):
    shown = Shown(play := wb.play(ashdeck))
    opening, search = labels(shown), shown.of_class("wb-search")
    search.value = "HP"
    assert labels(shown) == ["Enemy HP", "Player HP", "HP lost at the turn limit"]
    search.value = "damage heavy"
    shown["Damage"].value = 20
    assert ashdeck.differences(play.spec).keys() == {"cards.heavy.damage"}
    search.value = "<b>"
    assert labels(shown) == [] and "Nothing matches" in shown.text
    search.value = ""
    assert labels(shown) == opening


def test_the_editor_opens_on_an_edit_or_else_on_the_economy_once_that_runs():
    shown = Shown(play := wb.play(wb.load("farm")))
    assert shown.of_class("wb-group").value == "crops.corn"
    play.act("start")
    assert "Crop price" in labels(shown)
    assert Shown(play.edit({"crops.rice.base": 2})).of_class("wb-group").value == "crops.rice"


@pytest.mark.slow
def test_the_editor_follows_the_vehicle_unless_you_are_at_work_elsewhere():
    shown = Shown(wb.play(wb.load("racer")))
    shown["Follow"].value = "van"
    assert shown.of_class("wb-group").label == "Parcel Puffin (van)"
    shown.open_group("race")
    shown["Follow"].value = "muscle"
    assert "Laps" in labels(shown)


def test_a_roguelikes_card_opens_with_its_effects(tmp_path):
    copy_starter("roguelike", "outlined", tmp_path)
    wb.load_game(tmp_path / "outlined.py")
    outline = Outline(spec := wb.load("outlined"))
    assert len({group.section for group in outline.groups.values()}) <= 10
    listed = [next(iter(group.parameters)) for group in outline.opened("cards.expose")[1:]]
    assert listed == [f"effects.{row.id}.amount" for row in spec.effects if row.card == "expose"] != []
    intents = [row for row in spec.intents if row.enemy == "slime"]
    assert [group.section for group in outline.search("slime damage")[0]] == ["intents"] * len(intents) != []
