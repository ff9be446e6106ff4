"""Fields that name a table's rows: how they are checked, and what a new sheet does to them."""

from typing import Annotated

import pytest

import workbench as wb
from tests.tables.files import FARM, load, refusal, workbook
from tests.tables.test_mending import told
from tests.widgets.test_widgets import Shown, upload
from workbench import kit
from workbench.game.registry import register_kept
from workbench.starters.copying import copy_starter, starters


class Tech(kit.Model):
    id: kit.Id
    name: str = ""
    needs: Annotated[str, kit.RowOf("techs", cascade=True)] = ""


class Unit(kit.Model):
    id: kit.Id
    tech: Annotated[str, kit.RowOf("techs", cascade=True)]
    hp: Annotated[int, kit.Number(1, 9)] = 1


class Start(kit.Model):
    leader: Annotated[str, kit.RowOf("units")] = "knight"
    escort: Annotated[str | None, kit.RowOf("units")] = "archer"
    army: tuple[Annotated[str, kit.RowOf("units", cascade=True)], ...] = ("archer", "scout", "archer", "knight")


class Empire(kit.Spec):
    game: str = "empire-of-references"
    techs: kit.Table[Tech] = (Tech(id="fire"), Tech(id="iron", name="Iron Age"), Tech(id="steel", needs="iron"))
    units: kit.Table[Unit] = (
        Unit(id="scout", tech="fire"),
        Unit(id="archer", tech="iron"),
        Unit(id="knight", tech="steel"),
    )
    start: Start = Start()


@pytest.fixture(scope="module")
def starter():
    with register_kept():
        for name in ("roguelike", "duel"):
            wb.load_game(starters()[name] / "game.py")
        yield wb.load


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"units.scout.tech": "fir"}, "units.scout.tech: unknown tech 'fir'. Did you mean 'fire'.* add it to techs"),
        ({"start.army.1": "ogre"}, "start.army.1: unknown unit 'ogre'"),
        ({"start.leader": ""}, "start.leader: unknown unit ''"),
        ({"units": Empire().units[:2]}, "start.leader: unknown unit 'knight'"),
    ],
)
def test_a_name_of_no_row_is_refused(change, message):
    with pytest.raises(wb.SpecError, match=message):
        Empire().change(change)


def test_a_loose_spelling_or_a_rows_name_becomes_its_id():
    spelt = Empire().change({"units.archer.tech": "iron_age", "start.leader": "KNIGHT", "start.army.1": "Scout"})
    assert spelt.hash == Empire().hash


def test_a_mark_that_names_no_table_says_so():
    class Astray(Empire):
        pet: Annotated[str, kit.RowOf("unit")] = "scout"

    with pytest.raises(wb.SpecError, match="RowOf: unknown table .* Did you mean 'units'"):
        Astray()


def test_a_removed_row_takes_its_own_with_it_and_the_rest_is_repaired(tmp_path):
    spec, words = told(lambda: load(tmp_path, Empire(), "techs", "id,needs\nfire,\nsteel,iron\n"))
    assert [row.id for row in (*spec.techs, *spec.units)] == ["fire", "scout"]
    assert spec.start == Start(leader="scout", escort=None, army=("scout",))
    assert words.splitlines() == [
        "techs: dropped steel, since techs no longer has iron",
        "units: dropped archer and knight, since techs no longer has iron and steel",
        "start.army: dropped archer and knight, since units no longer has archer and knight",
        "start.leader: is now scout, since units no longer has knight",
        "start.escort: is now empty, since units no longer has archer",
    ]


def test_the_hashes_are_those_of_the_specs_that_checked_themselves(starter):
    assert [starter(name).hash for name in ("duel", "roguelike", "farm")] == [
        "b983ba4a6ec2",
        "c379240c06b2",
        "ec8de6dde3db",
    ]


def test_a_list_of_the_roguelikes_own_cards_keeps_their_effects(starter, tmp_path):
    sheet = "Name,Qty,Mana\nSlash,5,1\nShield ram,2,2\nWhirl,1,1\nFire ball,1,3\n"
    spec, words = told(lambda: load(tmp_path, starter("roguelike"), "cards", sheet))
    cards = [("slash", 5, 1, False), ("shield-ram", 2, 2, False), ("whirl", 1, 1, True), ("Fire ball", 1, 3, False)]
    assert [(card.id, card.count, card.cost, card.x_cost) for card in spec.cards] == cards
    assert [effect.card for effect in spec.effects] == ["slash", "whirl", "shield-ram", "shield-ram"]
    for said in ("effects: dropped brace-block", "nothing in effects names Fire ball", "no column for x_cost, chance"):
        assert said in words


def test_a_game_whose_own_sheet_has_a_card_with_no_effect_says_so(tmp_path):
    game, _, cards, *_ = copy_starter("roguelike", "hollow-delve", tmp_path)
    cards.write_text(cards.read_text().replace("shield-ram", "Shield ram") + "dud,1,1,,,,\n")
    with register_kept():
        wb.load_game(game)
        spec, words = told(lambda: wb.load("hollow-delve"))
        assert words.startswith("cards: nothing in effects names dud. ")
        assert spec.get("effects.shield-ram-ram.card") == "Shield ram"


@pytest.mark.parametrize(
    ("names", "picks"),
    [("a b c d e", "a b c d"), ("a b", "a b a b"), ("ember sea thorn gale", "ember sea thorn gale")],
)
def test_the_duels_seats_take_the_new_factions(starter, tmp_path, names, picks):
    sheet = "name,life,jab,smash,mend,focus\n" + "".join(f"{name},30,2,9,2,3\n" for name in names.split())
    spec, words = told(lambda: load(tmp_path, starter("duel"), "factions", sheet))
    assert spec.picks == tuple(picks.split()) and f"picks.1: is now {spec.picks[1]}" in words


@pytest.mark.parametrize("tables", [["crops"], ["crops", "pairs"]])
def test_a_deleted_crop_goes_as_it_does_on_the_board(tables):
    sheets = {name: FARM.table(name) for name in tables} | {"crops": FARM.table("crops").query("id != 'corn'")}
    spec, words = told(lambda: FARM.with_tables(sheets))
    assert spec.pairs == tuple(pair for pair in FARM.pairs if "corn" not in (pair.a, pair.b)) != FARM.pairs
    assert "pairs: dropped corn-soybean" in words and "the plots of corn are now bare" in words


def test_a_fault_keeps_its_row_when_rows_above_it_are_dropped(tmp_path):
    crops = [["id", "glyph"], ["rice", "r"], ["oat", "o"]]
    pairs = [["a", "b", "bonus"], ["corn", "rice", 1], ["oat", "rice", 1], ["rice", "oat", 2]]
    (tmp_path / "f.xlsx").write_bytes(workbook({"crops": crops, "pairs": pairs}))
    with pytest.raises(wb.SpecError, match=r"sheet 'pairs', row 4, column C \(bonus\): oat-rice is listed twice"):
        FARM.with_tables(tmp_path / "f.xlsx")


def test_rows_that_are_unknown_ask_for_their_sheet(tmp_path):
    assert "If bronze should be in techs, give a sheet of techs" in refusal(
        tmp_path, Empire(), "units", "id,tech\nscout,bronze\n"
    )


def test_a_problem_of_the_sheet_itself_asks_for_no_other(starter, tmp_path):
    message = refusal(tmp_path, starter("roguelike"), "cards", "Name,Qty\nZap,0\n")
    assert message.endswith("between 1 and 54, to leave room for the rewards")


def test_pairs_keep_their_ids_however_a_sheet_spells_and_turns_them():
    pairs = FARM.table("pairs")
    assert FARM.with_table("pairs", pairs.assign(a=pairs.b.str.title(), b=pairs.a.str.upper())).pairs == FARM.pairs


CARDS = ("cards.csv", b"Name,Qty,Mana\nZap,5,1\nBig wall,5,1\n")
EFFECTS = ("does.csv", b"Card,Keyword,Amount\nzap,Damage,7\nZap,damage,1\nbig-wall,Block,5\n")
ENEMIES = ("foes.csv", b"Name,HP\nRat,9\nOgre,30\n")
INTENTS = ("acts.csv", b"Enemy,Damage\nRat,2\nOgre,5\n")


@pytest.mark.slow
@pytest.mark.parametrize("files", [(CARDS, EFFECTS, ENEMIES, INTENTS), (INTENTS, ENEMIES, EFFECTS, CARDS)])
def test_the_editor_takes_a_games_sheets_in_either_order(starter, files):
    shown = Shown(play := wb.play(starter("roguelike")))
    for file in files:
        upload(shown, *file)
    effects = [("zap-damage", "Zap", 7), ("zap-damage-2", "Zap", 1), ("big-wall-block", "Big wall", 5)]
    assert [(effect.id, effect.card, effect.amount) for effect in play.spec.effects] == effects
    assert {floor.first for floor in play.spec.floors} == {"Rat", "Ogre"}
    play.act("Zap")
    assert play.snapshot()["foes"][0]["hp"] == play.spec.get(f"enemies.{play.spec.floors[0].first}.hp") - 8


@pytest.mark.slow
def test_a_sheet_that_waits_does_not_hold_up_another_table(starter):
    shown = Shown(play := wb.play(spec := starter("roguelike")))
    upload(shown, *ENEMIES)
    assert play.spec is spec and "Choose the table intents" in shown.text
    upload(shown, *CARDS)
    assert play.spec.enemies == spec.enemies and not play.spec.effects
    upload(shown, "slip.csv", b"Card,Keyword,Amount\nZpa,damage,7\n")
    upload(shown, "more.csv", CARDS[1] + b"Poke,1,0\n")
    assert len(play.spec.cards) == 3 and "slip.csv still does not fit, and was left out" in shown.text


@pytest.mark.slow
def test_a_menu_sets_the_field_and_goes_back_if_the_game_refuses(starter):
    spec = starter("roguelike")
    shown = Shown(play := wb.play(spec.change({"enemies": [*spec.enemies, {"id": "statue", "hp": 1}]})))
    shown.open_group("floors.drains")
    shown["second"].value = ""
    shown["first"].value = "wisp"
    assert (play.spec.floors[1].first, play.spec.floors[1].second) == ("wisp", "")
    shown["first"].value = "statue"
    assert shown["first"].value == play.spec.floors[1].first == "wisp" and "none for statue" in shown.text
