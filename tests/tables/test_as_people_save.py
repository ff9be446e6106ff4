"""A file as people really save it gives the same spec as a clean one."""

import pytest
from pydantic import create_model

from tests.tables.files import CARDS, FARM, RACER, load, workbook
from workbench import kit

PAIRS = [("corn", "soybean", 0.55), ("carrot", "onion", -0.125), ("rice", "clover", 1.0)]
CLEAN = "a,b,bonus\ncorn,soybean,0.55\ncarrot,onion,-0.125\nrice,clover,1\n"
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
ROWS = [["a", "b", "bonus"], *map(list, PAIRS)]


def pairs(spec):
    return [(pair.a, pair.b, pair.bonus) for pair in spec.pairs]


@pytest.mark.filterwarnings(r"ignore:.*column C \(notes\) was not read")
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "content",
    {
        "clean": CLEAN,
        "no last newline": CLEAN.rstrip(),
        "semicolons": CLEAN.replace(",", ";"),
        "tabs": CLEAN.replace(",", "\t"),
        "decimal commas": EUROPEAN,
        "quoted decimal commas": 'a,b,bonus\ncorn,soybean,"0,55"\ncarrot,onion,"-0,125"\nrice,clover,1\n',
        "percentages": "a;b;bonus\ncorn;soybean;55%\ncarrot;onion;−12,5\xa0%\nrice;clover;+100%\n",
        "full width": CLEAN.replace("0.55", "５５％").replace("-0.125", "(0.125)"),
        "BOM and CRLF": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        "CR": CLEAN.replace("\n", "\r"),
        "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
        "UTF-16 with no mark": CLEAN.encode("utf-16-be"),
        "title": "Pairs, a, third draft\n\n" + EUROPEAN,
        "sep line": "sep=;\n" + EUROPEAN,
        "empty rows and columns": "\n,,,,,\n" + "".join(f",{line},,\n\n" for line in CLEAN.splitlines()) + " , \n",
        "comments": "# draft\n" + CLEAN.replace("rice", "# to do: wheat\nrice"),
        "header": " BONUS (x) , B,a \n0.55, soybean ,corn\n-0.125,onion,carrot\n1,clover,rice\n",
        "notes": 'a,b,notes,bonus\ncorn,soybean,"so; ""good"",\r\nreally",0.55\ncarrot,onion,,-.125\nrice,clover,?,1e0',
        "padded quotes": CLEAN.replace("corn,", ' "corn" , '),
        "the other way first": CLEAN.replace("corn,", "soybean,corn,0.55\ncorn,"),
        "both ways round": CLEAN + "soybean,corn,55%\n",
        "workbook": workbook({"Sheet1": ROWS}),
        "workbook with a title": workbook({"Read me": [["Hello"]], "S": [["Pairs"], [], *([None, *r] for r in ROWS)]}),
        "workbook with a namesake": workbook({"Old": ROWS[:2], "Pairs": ROWS}),
        "workbook with text numbers": workbook({"S": [row.split(";") for row in EUROPEAN.splitlines()]}),
        "workbook with a percentage": workbook({"S": ROWS}, lambda b: setattr(b["S"]["C2"], "number_format", "0%")),
        "workbook with formulas": workbook(
            {"S": [ROWS[0], ["corn", "=Z1", "=1.1/2"], *ROWS[2:], ["=Z2"]]},
            stored={"=Z1": "soybean", "=1.1/2": 0.5500000000000002, "=Z2": ""},
        ),
    }.items(),
    ids=lambda item: item[0],
)
def test_the_same_pairs(tmp_path, content):
    assert pairs(load(tmp_path, FARM, "pairs", content[1])) == PAIRS


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("gbk", ["打击", "重击", "A级护盾"]),
        ("gbk", ["米"]),
        ("gbk", ["草莓", "胡萝卜"]),
        ("big5", ["防禦", "打擊", "火球", "治療", "護盾", "閃電"]),
        ("cp932", ["ファイア", "回復"]),
        ("cp949", ["공격", "방어"]),
        ("cp1250", ["Łódź"]),
        ("cp1251", ["Удар"]),
        ("utf-8", ["Imp", "ʔ"]),
        ("utf-8", ["打击", "Épée", "Удар"]),
        ("utf-16", ["打击"]),
        ("cp1252", ["Épée"]),
        ("cp1252", ["Größe"]),
        ("cp1252", ["Proteção", "Coup d’épée – 5 €", "Boîte à idées"]),
    ],
)
def test_names_in_each_encoding(tmp_path, encoding, names):
    text = "id,count,cost\n" + "".join(f"{name},1,1\n" for name in names)
    assert [card.id for card in load(tmp_path, CARDS, "cards", text.encode(encoding)).cards] == names


def test_a_separate_accent_joins_its_letter(tmp_path):
    assert load(tmp_path, CARDS, "cards", "id,count,cost\nE\u0301pe\u0301e,1,1\n").cards[0].id == "Épée"


def test_an_encoding_can_be_named(tmp_path):
    content = "id,count,cost\n叶,1,1\n".encode("gbk")  # which is valid UTF-8 too
    assert load(tmp_path, CARDS, "cards", content, encoding="gbk").cards[0].id == "叶"


def test_a_letter_far_down_a_file_still_decides_its_encoding(tmp_path):
    text = "id,count,cost\n" + "# a long comment\n" * 15_000 + "Épée,1,1\n"
    assert load(tmp_path, CARDS, "cards", text).cards[0].id == "Épée"


@pytest.mark.parametrize("default", [..., False, True])
@pytest.mark.parametrize("ticks", ["xX", "✓✔"])
def test_among_ticks_an_empty_cell_is_a_no(tmp_path, ticks, default):
    beast = create_model("Beast", __base__=kit.Model, id=(kit.Id, ...), flies=(bool, default))
    (tmp_path / "b.csv").write_text(f"Name,Flies\nImp,{ticks[0]}\nOgre,\nBat,{ticks[1]}\n", "utf-8")
    assert [row.flies for row in kit.read_table(tmp_path / "b.csv", beast)] == [True, False, True]


@pytest.mark.parametrize(
    ("price", "income", "expected"),
    [
        ("1.250", "0,5", (1250, 0.5)),
        ("1.250", "0.5", (1.25, 0.5)),
        ("1,250", "0.5", (1250, 0.5)),
        ("1.234.567,5", "1,250", (1_234_567.5, 1.25)),
        ("1 250", "1'000.5", (1250, 1000.5)),
        ("$1,250.00", "2 coins/s", (1250, 2)),
        ("1,5E+06", "0,125", (1_500_000, 0.125)),
    ],
)
def test_the_table_shows_which_mark_is_its_decimal_one(tmp_path, price, income, expected):
    animal = load(tmp_path, FARM, "animals", f"id;price;income\nyak;{price};{income}\n").animals[0]
    assert (animal.price, animal.income) == expected


def test_bounds_settle_a_number_that_reads_two_ways(tmp_path):
    assert pairs(load(tmp_path, FARM, "pairs", "a;b;bonus\ncorn;rice;1,125\n")) == [("corn", "rice", 1.125)]


def test_an_empty_cell_takes_its_default_and_only_changes_are_relabelled(tmp_path):
    text = "id,count,cost,damage,block,exhaust\nstrike,4,1,,,\nheavy,3,2,16,,Yes\nnew,1,0\n"
    spec = load(tmp_path, CARDS, "cards", text)
    assert [(c.id, c.damage, c.hits, c.exhaust) for c in spec.cards] == [
        ("strike", 0, 1, False),
        ("heavy", 16, 1, True),
        ("new", 0, 1, False),
    ]
    assert (spec.origin("cards.heavy.cost"), spec.origin("cards.heavy.damage")) == ("fitted", "chosen")


def test_a_percentage_in_a_column_of_percentages(tmp_path):
    styled = workbook(
        {"S": [["id", "attack percent"], ["a", 1.8]]}, lambda b: setattr(b["S"]["B2"], "number_format", "0%")
    )
    for content in ("id,attackPercent\na,180%\n", "id,attackPercent\na,180\n", styled):
        assert load(tmp_path, CARDS, "intents", content).rules.intents[0].attackPercent == 180


def test_a_sheet_need_not_repeat_names(tmp_path):
    text = RACER.table("vehicles").drop(columns=["name", "look", "colour"]).to_csv(index=False)
    assert load(tmp_path, RACER, "vehicles", text) == RACER


def test_merged_cells_share_their_value(tmp_path):
    rows = [ROWS[0], ["corn", "rice", 0.5], [None, "onion", None]]
    content = workbook({"S": rows}, lambda book: [book["S"].merge_cells(cells) for cells in ("A2:A3", "C2:C3")])
    assert pairs(load(tmp_path, FARM, "pairs", content)) == [("corn", "rice", 0.5), ("corn", "onion", 0.5)]


def test_numbers_that_are_passed_over_get_a_warning(tmp_path):
    with pytest.warns(UserWarning, match=r"column D \(Schaden\) was not read into cards"):
        load(tmp_path, CARDS, "cards", "id,count,cost,Schaden\nnew,1,1,9\n")
    (tmp_path / "all.xlsx").write_bytes(workbook({"pairs": ROWS, "Beasts": [["id", "price", "income"]], "x": [[1]]}))
    with pytest.warns(UserWarning, match="sheet 'Beasts' is named for no table") as caught:
        assert pairs(FARM.with_tables(tmp_path / "all.xlsx")) == PAIRS
    assert len(caught) == 1
