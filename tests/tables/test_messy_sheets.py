"""What a sheet gathers in use: notes, remarks in its header, errors, totals and formatting."""

import warnings

import pytest
from openpyxl.worksheet.table import Table

from tests.tables.files import CARDS, FARM, RACER, load, refusal, with_markup, workbook

PAIRS = "a,b,bonus\n"
PRICES = "id;name;price;income\n"
ROWS = [["a", "b", "bonus"], ["corn", "rice", 0.55]]


def merge_header(book):
    for letter in "ABC":
        book["S"].merge_cells(f"{letter}1:{letter}2")


@pytest.mark.parametrize(
    "content",
    [
        "a,b,Bonus (%)\ncorn,rice,55%\n",
        "a,b,Bonus %\ncorn,rice,55%\n",
        "a (crop),b (partner),bonus\ncorn,rice,0.55\n",
        "a,b,bonus,notes\ncorn,rice,0.55,a note that\n,,,goes on below\n",
        '"Farm" pairs\na,b,bonus,notes\ncorn,rice,0.55,"best" pair\n',
        ",a,b,bonus\n,corn,rice,0.55\n\n,# a comment under a table that starts in B\n",
        PAIRS + "###\ncorn,rice,0.55\n",
        "#,a,b,bonus\n1,corn,rice,0.55\n",
        ("农场" * 300 + "\n" + PAIRS + "corn,rice,0.55\n").encode("utf-16-le"),
        ("农场" * 300 + "\n" + PAIRS + "corn,rice,0.55\n").encode("utf-16-be"),
        workbook({"S": [[*ROWS[0], "Notes"], [None, None, None, "by May"], ROWS[1]]}, merge_header),
        workbook({"S": [ROWS[0], ["Grains"], ROWS[1]]}, lambda book: book["S"].merge_cells("A2:C2")),
        with_markup(workbook({"S": ROWS}), '<c r="B2"', "<c"),
        with_markup(workbook({"S": [[None, *row] for row in ROWS]}), '<c r="B2"', '<c r="A2" s="0"/><c'),
    ],
    ids=lambda content: content[:25] if isinstance(content, str) else "bytes",
)
def test_the_same_pair_with_no_warning_but_for_its_notes(tmp_path, content):
    with warnings.catch_warnings(action="error"):
        warnings.filterwarnings("ignore", r".*column D \(notes\) was not read")
        assert [(p.a, p.b, p.bonus) for p in load(tmp_path, FARM, "pairs", content).pairs] == [("corn", "rice", 0.55)]


@pytest.mark.parametrize("table", RACER.table_names())
def test_a_table_as_pandas_saves_it(tmp_path, table):
    with warnings.catch_warnings(action="error"):
        assert load(tmp_path, RACER, table, RACER.table(table).to_csv()).get(table) == RACER.get(table)


def test_units_and_spellings_in_a_header(tmp_path):
    names = {"mass": "Mass, kg", "power": "power_kW", "steering": "Steering (deg)", "colour": "Color"}
    text = RACER.table("vehicles").rename(columns=names).assign(Color="#123456").to_csv(index=False)
    police = load(tmp_path, RACER, "vehicles", text).vehicles[0]
    assert (police.mass, police.power, police.steering, police.colour) == (1950, 230, 32, "#123456")


@pytest.mark.parametrize(
    ("table", "content", "message"),
    [
        ("pairs", "a,b,bonus (%)\ncorn,rice,5\n", "row 2, column C (bonus): could be 5 or 5%"),
        ("pairs", "notes,a,b,bonus\n# 1 pick,corn,rice,0.5\n", "row 2: could be a comment or a row of the table"),
        ("pairs", "a (old),a (new),b,bonus\ncorn,onion,rice,1\n", "column B: the header repeats the column a"),
        ("pairs", with_markup(workbook({"S": ROWS}), 't="n"><v>0.55</v>', 't="str"><f>A1</f>'), "no stored value"),
        ("facilities", PRICES + "a;;10;1\nb;;20;2\nAverage;;15;1,5\n", "row 4: is a row of totals or averages"),
        ("facilities", PRICES + "a;;10;1\nb;;20;2\nTotal cost;;30;3\n", "row 4: is a row of totals"),
        ("facilities", PRICES + "a;;10;1\nb;;20;2\nSubtotal;;30;3\nc;;5;1\n", "row 4: is a row of totals"),
        ("facilities", PRICES + "a;#NV;10;1\n", "column B (name): holds the error #NV"),
        ("facilities", PRICES + "a;b;10;1\n" * 20 + "a;\x1b[1m;10;1\n", "line 22 holds the control code"),
        ("facilities", PRICES + "a;Err:502;10;1\n", "column B (name): holds the error Err:502"),
        ("facilities", PRICES + "a;;1.000;0.5\nb;;2.500.000;1\n", "'1.000' could be 1.000 or 1000"),
    ],
    ids=lambda value: value[-25:] if isinstance(value, str) else "bytes",
)
def test_what_must_not_pass_in_silence(tmp_path, table, content, message):
    text = refusal(tmp_path, FARM, table, content)
    assert message in text and "\n" not in text


@pytest.mark.parametrize(("label", "total"), [("汇总", 9), ("Total", 6)])
def test_the_total_row_of_a_workbooks_table_is_no_card(tmp_path, label, total):
    rows = [
        ["Name", "Copies", "Cost"],
        ["Poke", 4, 1],
        ["Wall", 3, 2],
        ["Bolt", 2, 3],
        [label, "=SUBTOTAL(109,[Copies])"],
    ]
    table = Table(displayName="Deck", ref="A1:C5", totalsRowCount=1)
    content = workbook({"S": rows}, lambda book: book["S"].add_table(table), {rows[-1][1]: total})
    assert [card.id for card in load(tmp_path, CARDS, "cards", content).cards] == ["Poke", "Wall", "Bolt"]


@pytest.mark.filterwarnings("ignore:.*not read")
def test_the_total_of_a_table_beside_the_deck_hides_no_card(tmp_path):
    rows = [["id", "count", "cost", "Artist"], ["a", 4, 1, "Ana"], ["b", 3, 2, "Total"]]
    table = Table(displayName="Art", ref="D1:D3", totalsRowCount=1)
    content = workbook({"S": rows}, lambda book: book["S"].add_table(table))
    assert [card.id for card in load(tmp_path, CARDS, "cards", content).cards] == ["a", "b"]


def test_a_name_may_sound_like_a_total_or_an_error(tmp_path):
    cards = load(tmp_path, CARDS, "cards", "id,count,cost\na,1,1\nb,2,1\nTotal war,1,1\nMean,4,1\n").cards
    assert [card.id for card in cards] == ["a", "b", "Total war", "Mean"]
    spec = CARDS.change({"cards.jab.name": "Err:502"})
    assert CARDS.with_table("cards", spec.save_table("cards", tmp_path / "c.csv")).get("cards.jab.name") == "Err:502"


@pytest.mark.parametrize("error", ["#WERT!", "#¡VALOR!", "#ЗНАЧ!", "#NV", "###"])
def test_an_error_in_the_first_column_is_no_comment(tmp_path, error):
    points = RACER.table("points").astype(object)
    points.loc[2, "x_m"] = error
    text = refusal(tmp_path, RACER, "points", points.to_csv(index=False))
    assert f"row 4, column A (x_m): holds the error {error}" in text


@pytest.mark.parametrize(("name", "encoding"), [("„groß“", "cp1252"), ("Café Привет", "utf-8"), ("é Δ", "utf-8")])
def test_names_that_resemble_another_encoding(tmp_path, name, encoding):
    assert load(tmp_path, FARM, "facilities", f"{PRICES}a;{name};1;1\n".encode(encoding)).facilities[0].name == name


def test_zones_are_still_checked_after_a_refused_shortcut(tmp_path):
    zones = RACER.table("zones")
    text = refusal(tmp_path, RACER, "zones", zones.assign(start=9000).to_csv(index=False))
    assert [row for row, road in enumerate(zones["on"], 2) if road == "road"] == [2, 3, 4, 7, 8, 9, 10, 11]
    assert "row 2: lies beyond the end" in text and text.endswith("Likewise in 7 more rows: 3-4, 7-11")


def test_a_sheet_is_named_as_freely_as_a_column(tmp_path):
    points = RACER.table("points").assign(w_tr_left_m=8)
    (tmp_path / "r.xlsx").write_bytes(workbook({"Track points": [list(points), *points.values.tolist()]}))
    assert RACER.with_tables(tmp_path / "r.xlsx").track.points[0].w_tr_left_m == 8


@pytest.mark.slow
def test_formatted_cells_count_towards_no_limit(tmp_path):
    blank = "".join(f'<row r="{n}" s="0"><c r="A{n}" s="0"/><c r="XFD{n}" s="0"/></row>' for n in range(3, 110_000))
    last = '<row r="1048576"><c r="A1048576" t="str"><v>kale</v></c></row></sheetData>'
    content = with_markup(workbook({"S": ROWS}), "</sheetData>", blank + last)
    assert "row 1048576: stands apart" in refusal(tmp_path, FARM, "pairs", content)


def test_a_sheet_past_the_limit_is_refused_before_it_is_parsed(tmp_path):
    unparsable = '<row r="3"><c r="A3"><v>x</v></c></row>' * 100_000
    content = with_markup(workbook({"pairs": ROWS}), "</sheetData>", unparsable + "</sheetData>")
    assert "limit of 100,000 rows" in refusal(tmp_path, FARM, "pairs", content)
