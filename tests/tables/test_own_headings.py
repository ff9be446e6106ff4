"""Sheets as designers keep them: their own headings, rows that are switched off, and columns that we do not have."""

import warnings

import pandas as pd
import pytest

import workbench as wb
from tests.tables.files import CARDS, FARM, RACER, SAMPLES, load, refusal, workbook
from tests.widgets.test_widgets import Shown, upload
from workbench.cli import main

DECK = CARDS.change({"targets": []})
FIELD = FARM.change({"pairs": [], "boards": [], "targets": []})
OWN = "Karte,Stück,Energy,Notes\nPoke,4,1,quick\nWall,3,2,\n"
OWN_COLUMNS = {"Karte": "id", "stück": "Count", "Energy": "cost", "Notes": None}
pytestmark = pytest.mark.filterwarnings("error")


def deck(spec):
    return [(card.id, card.count, card.cost, card.damage) for card in spec.cards]


def sample(name):
    return (SAMPLES / name).read_bytes()


@pytest.mark.parametrize(
    "content",
    [
        sample("name_qty.csv"),
        "Card,Copies,Mana cost,DMG\nPoke,4,1,5\nWall,4,1,\n",
        "Card name;Number of copies;Cost;Attack (HP)\nPoke;4;1;5\nWall;4;1;0\n",
        "名称,数量,费用,伤害\nPoke,4,1,5\nWall,4,1,0\n",
        workbook(
            {
                "Read me": [["Title"], ["A deck"]],
                "S": [["Title", "Quantity", "Cost", "Damage"], ["Poke", 4, 1, 5], ["Wall", 4, 1]],
            }
        ),
    ],
    ids=range(5),
)
def test_ids_come_from_names_and_synonyms_are_known(tmp_path, content):
    spec = load(tmp_path, DECK, "cards", content)
    assert deck(spec) == [("Poke", 4, 1, 5), ("Wall", 4, 1, 0)] and spec.cards[0].name == "Poke"


def test_a_name_that_the_spec_knows_keeps_its_id(tmp_path):
    old = DECK.change({"cards.heavy.name": "Heavy blow"})
    new = load(tmp_path, old, "cards", "Name,Qty,Cost,Damage\nStrike,4,1,6\nheavy  BLOW,3,2,16\nStrike+,1,1,9\n")
    assert [(card.id, card.name) for card in new.cards] == [("strike", ""), ("heavy", "heavy  BLOW"), ("Strike+",) * 2]
    assert "the id 'strike' is also in row 2" in refusal(
        tmp_path, old, "cards", "Name,Qty,Cost,Dmg\nStrike,1,1\nSTRIKE,1,1\n"
    )
    assert load(tmp_path, DECK, "intents", "Name,Hits\nRoar,2\n").rules.intents[0].id == "Roar"


def test_a_columns_own_name_wins_over_a_synonym_and_two_synonyms_are_refused(tmp_path):
    with pytest.warns(UserWarning, match=r"column C \(Price\) was not read"):
        assert deck(load(tmp_path, DECK, "cards", "id,count,Price,cost\na,1,50,2\n")) == [("a", 1, 2, 0)]
    assert "repeats the column count" in refusal(tmp_path, DECK, "cards", "id,qty,copies,cost\na,1,2,1\n")


def test_columns_reads_a_sheet_under_its_own_headings(tmp_path):
    expected = [("Poke", 4, 1, 0), ("Wall", 3, 2, 0)]
    spec = load(tmp_path, DECK, "cards", OWN, columns=OWN_COLUMNS)
    assert deck(spec) == expected and spec.cards[0].energy == 0
    assert deck(DECK.with_tables({"cards": pd.read_csv(tmp_path / "mine.csv")}, columns=OWN_COLUMNS)) == expected
    with pytest.warns(UserWarning, match=r"column D \(Damage\) was not read"):
        text = "id,count,cost,Damage,Damage+\na,1,1,6,9\n"
        assert deck(load(tmp_path, DECK, "cards", text, columns={"Damage+": "damage"})) == [("a", 1, 1, 9)]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"Karte": "id"}, "lacks the column cost. Not read: columns B (Stück) and D (Notes). Say which heading"),
        (OWN_COLUMNS | {"Krate": "name"}, "columns: unknown heading 'Krate'. Did you mean 'Karte'?"),
        ({"Stück": "cuont"}, "columns: unknown column 'cuont'. Did you mean 'count'?"),
        ({"id": "Karte"}, "the sheet's heading comes first, as in {'Karte': 'id'}"),
        (OWN_COLUMNS | {"Notes": "cost"}, "the header repeats the column cost"),
    ],
)
def test_columns_that_do_not_fit_the_sheet(tmp_path, columns, message):
    assert message in refusal(tmp_path, DECK, "cards", OWN, columns=columns)


@pytest.mark.parametrize("columns", [["id"], "Name=id", {1: "id"}, {"Name": 1}, {"": "id"}])
def test_columns_must_be_a_mapping_of_text(columns):
    with pytest.raises(wb.SpecError, match="columns: must give headings their columns"):
        DECK.with_table("cards", SAMPLES / "name_qty.csv", columns=columns)


def test_columns_on_the_command_line(tmp_path, capsys):
    (tmp_path / "d.csv").write_text(OWN.replace("Energy", '"Energy, =X"'), "utf-8")
    edit = ["edit", "cards", "--table", f"cards={tmp_path / 'd.csv'}", "--out", str(tmp_path / "s.json")]
    assert main([*edit, "--columns", "Karte=id, Stück=count,Notes=", "--columns", "Energy, =X=cost"]) == 0
    assert deck(wb.load(tmp_path / "s.json")) == [("Poke", 4, 1, 0), ("Wall", 3, 2, 0)]
    assert "not read" not in capsys.readouterr().err
    assert main([*edit, "--columns", "Karte"]) == 2 and "must be HEADING=COLUMN" in capsys.readouterr().err
    assert main(["edit", "cards", "--columns", "a=b"]) == 2 and "needs --table" in capsys.readouterr().err


def test_columns_in_the_editor():
    play = wb.play(DECK)
    shown = Shown(play)

    def read_again(**choices):
        for menu in shown.all():
            if getattr(menu, "description", None) in choices:
                menu.value = choices[menu.description]
        shown["Read again"].click()

    upload(shown, "d.csv", OWN.encode())
    assert play.spec is DECK and "lacks the column id" in shown.text
    read_again(Karte="id", Stück="count", Energy="cost")
    assert deck(play.spec) == [("Poke", 4, 1, 0), ("Wall", 3, 2, 0)] and "lacks" not in shown.text
    read_again(Stück="cost", Energy="count")
    assert deck(play.spec) == [("Poke", 1, 4, 0), ("Wall", 2, 3, 0)] and "removed strike" in shown.text
    shown["Reset"].click()
    read_again()
    assert play.spec == DECK


@pytest.mark.parametrize(
    "content",
    [
        sample("marked_off_row.csv"),
        sample("type_rows.csv"),
        "id,count,cost,damage,##var\npoke,4,1,5\nold,1,1,1,##\nwall,4,1,0\n",
        "##,id,count,cost,damage\n##,int,int,int,int\n,poke,4,1,5\n#,old,1,1,1\n#off,older,1,1,1\n,wall,4,1,0\n",
        "##,key,copies,cost,damage,block\n##var,id,count,cost,damage,#block\n,poke,4,1,5,x\n,wall,4,1,0,y\n",
        ",id,count,cost,damage\n,poke,4,1,5\n//,old,1,1,1\n###,older,1,1,1\n,wall,4,1,0\n",
        "id,count,cost,damage\nstring,int,int,int\npoke,4,1,5\n##old,1,1,1\nwall,4,1,0\n",
        "id,count,cost,damage,exhaust\npoke,4,1,5,FALSE\n,,,,FALSE\nwall,4,1,0,☐\n,,,,FALSCH\n,,,,☐\n",
        workbook(
            {
                "S": [
                    ["exhaust", "id", "count", "cost", "damage"],
                    [False, "poke", 4, 1, 5],
                    [False, "wall", 4, 1],
                    *[[False]] * 50,
                ]
            }
        ),
    ],
    ids=range(9),
)
def test_rows_that_are_switched_off_or_only_unticked_are_left_out(tmp_path, content):
    assert deck(load(tmp_path, DECK, "cards", content)) == [("poke", 4, 1, 5), ("wall", 4, 1, 0)]


def test_a_ticked_checkbox_is_no_empty_row(tmp_path):
    assert "row 3, column A (id): is empty" in refusal(
        tmp_path, DECK, "cards", "id,count,cost,exhaust\na,1,1,\n,,,TRUE\n"
    )


def test_every_column_that_is_not_read_is_named(tmp_path):
    text = "id,count,cost,retain,Art,,,Text\na,1,1,yes,,,stray,Hit it\n"
    with warnings.catch_warnings(record=True, action="always") as caught:
        load(tmp_path, DECK, "cards", text)
    (said,) = (str(warning.message) for warning in caught)
    assert "mine.csv: columns D (retain), E (Art), G and H (Text) were not read into cards" in said


def test_seasons_in_words(tmp_path):
    def seasons(content, **options):
        crops = load(tmp_path, FIELD, "crops", content, **options).crops
        return [(crop.spring, crop.summer, crop.autumn, crop.winter) for crop in crops]

    with pytest.warns(UserWarning, match=r"column C \(\w+\) was read as 1 for each season that it names, and 0"):
        assert seasons(sample("season_words.csv")) == [(0, 0, 0, 1), (0, 1, 0, 0)]
        text = "id,glyph,Grows\ncorn,a,Summer and Fall\nb,b,all\nc,c,春、冬季\nd,d,\n"
        assert seasons(text, columns={"Grows": "season"}) == [(0, 1, 1, 0), (1, 1, 1, 1), (1, 0, 0, 1), (1, 1, 1, 0)]
    with pytest.warns(UserWarning, match=r"column C \(season\) was not read"):
        assert seasons("id,glyph,season,winter\na,a,Summer,2\n") == [(1, 1, 1, 2)]
    text = refusal(tmp_path, FIELD, "crops", "id,glyph,season\na,a,Spring-Autumn\n")
    assert "row 2, column C (season): unknown season 'spring-autumn'" in text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (sample("no_header.csv"), "the header is missing"),
        ("Poke,Attack,1,5\nWall,Block,1,0\n", "the header is missing"),
        ("Poke;Common;A hit, damage, more\nWall;Block;Rest\nKick;Rare;Hit\n", "the header is missing"),
        ("Karte,Stück\nPoke,4\n", "Has it headings of its own? Say which heading is which with columns="),
        ("id,poke,wall\ncount,4,4\ncost,1,1\n", "has its headings down the side"),
    ],
    ids=range(5),
)
def test_a_sheet_with_no_header_says_so_once(tmp_path, content, message):
    text = refusal(tmp_path, DECK, "cards", content)
    assert message in text and "\n" not in text


def test_one_mistake_in_every_row_is_one_problem(tmp_path):
    text = refusal(tmp_path, RACER, "points", sample("model_scale_ring.csv"))
    assert "add up to 2.4 m at every point" in text and "scale it" in text and "\n" not in text
    rows = "".join(f"c{n},1,{1 if n == 3 else 100 + n}\n" for n in range(8))
    text = refusal(tmp_path, DECK, "cards", "id,count,cost\n" + rows)
    assert text.endswith(
        "row 2, column C (cost): must be a whole number from 0 to 99, not 100. Likewise in 6 more rows: 3-4, 6-9"
    )
