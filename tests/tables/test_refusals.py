"""What is wrong or ambiguous gets one message, with every problem and its place."""

import datetime
import io
import zipfile

import pytest

import workbench as wb
from tests.tables.files import CARDS, FARM, RACER, load, refusal, workbook

HEAD = "id,count,cost,damage\n"
CARD_ROWS = [["id", "count", "cost", "damage"], ["a", 1, 1, 5]]


def test_every_problem_is_listed_at_once(tmp_path):
    rows = [
        ["Deck, second draft"],
        ["id", "count", "damage", "Damage", "blokc"],
        ["a", "three", 5],
        [],
        ["b", 500, "=C3*2"],
        ["a", 1, datetime.date(2024, 1, 2)],
    ]
    assert refusal(tmp_path, CARDS, "cards", workbook({"Deck": rows}), "mine.xlsx").splitlines() == [
        "mine.xlsx: 8 problems",
        "  sheet 'Deck', row 2: the header lacks the column cost",
        "  sheet 'Deck', row 2, column D: the header repeats the column damage, which is also in column C. Keep one",
        "  sheet 'Deck', row 2, column E: unknown column 'blokc'. Did you mean 'block'? If not, rename it",
        "  sheet 'Deck', row 3, column B (count): must be a whole number, not 'three'",
        "  sheet 'Deck', row 5, column B (count): must be a whole number from 0 to 120, not 500",
        "  sheet 'Deck', row 5, column C (damage): holds a formula with no stored value. "
        "Open the file in a spreadsheet, and save it again",
        "  sheet 'Deck', row 6, column A (id): the id 'a' is also in row 3. Each row needs its own",
        "  sheet 'Deck', row 6, column C (damage): holds a date or time, 2024-01-02 00:00:00. "
        "Format the cell as a number or text, and type it again",
    ]


def test_problems_between_rows_and_tables_are_listed_with_the_rest(tmp_path):
    text = "a,b,bonus\ncorn,rice,0.5\ncorn,ryce,0.5\nrice,corn,0.4\nonion,rice,lots\nkale,corn,1\n"
    lines = refusal(tmp_path, FARM, "pairs", text).splitlines()
    assert [line.partition(". ")[0].strip() for line in lines] == [
        "mine.csv: 4 problems",
        "row 3, column B (b): unknown crop 'ryce'",
        "row 4, column C (bonus): corn-rice is listed twice, with bonuses 0.5 and 0.4",
        "row 5, column C (bonus): must be a number, not 'lots'",
        "row 6, column A (a): unknown crop 'kale'",
        "If ryce and kale should be in crops, give a sheet of crops too: upload it next in the editor, "
        "or give them together to with_tables or --table",
    ]


def test_a_bad_crop_does_not_make_its_pairs_look_wrong(tmp_path):
    crops = [["id", "glyph", "base"], ["oat", "o", "x"], ["rye", "r", 1]]
    (tmp_path / "f.xlsx").write_bytes(workbook({"crops": crops, "pairs": [["a", "b", "bonus"], ["oat", "rye", 1]]}))
    with pytest.raises(wb.SpecError, match=r"f.xlsx: sheet 'crops', row 2, column C \(base\): [^\n]*$"):
        FARM.with_tables(tmp_path / "f.xlsx")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEAD + "a,1,1,1,5\n", "row 2: has more cells than the header"),
        (HEAD + "a,1,1,5\nb,1,1", "row 3: stops short at the end of the file"),
        (HEAD + "a,1,1,5\n" + HEAD, "row 3: repeats the header"),
        ("b,1,1,5\n" + HEAD + "a,1,1,5\n", "row 1: lies above the header"),
        (HEAD + "a,1,1,5\nb,2,1,5\nTotal,3,2,10\n", "row 4: is a row of totals"),
        (HEAD + "a,1,1,5\nb,2,1,5\nTotal,2,1,5\n", "row 4: is a row of totals"),
        (HEAD + "a,1,1,5\n#b,1,1,5\n", "row 3, column A (id): could be a comment or an id"),
        (HEAD + "a,1,1,5\n\nLast edited in May\n", "row 4: stands apart with one cell"),
        (HEAD + 'a,1,1,5\n"b,1,1,5\nc,1,1,5\n', "row 3: a quote is not closed"),
        (HEAD + '"a\nb",1,1,5\nc,1,,5\n', "row 3, column C (cost): is empty, and has no default"),
        (HEAD + "a,1,1,2.5\n", "(damage): must be a whole number from 0 to 100,000, not 2.5"),
        (HEAD + "a,1,1,100%\n", "(damage): must be a whole number, not the percentage 100%"),
        (HEAD + "a,1,1,=2*3\n", "not '=2*3'. A CSV file cannot hold formulas"),
        (HEAD + "#REF!,1,1,5\n", "row 2, column A (id): holds the error #REF!"),
        *(
            (f"{HEAD}a,1,1,{text}\n", "(damage): must be a whole")
            for text in ("10²", "1_0", "1 2", "5-6", "1e999", "-")
        ),
        (HEAD + "a,0,1,5\n", "mine.csv: cards: the deck is empty"),
        (HEAD, "mine.csv: cards: the deck is empty"),
        ("id,count,cost,damage (%)\na,1,1,5\n", "column D: damage is in HP, and the header says '%'"),
        ("id,count,cost,exhaust\na,1,1,maybe\n", "(exhaust): must be true or false, not 'maybe'"),
        ("a,1,1,5\n", "the header is missing: no row names the columns of cards, which are id, name, count"),
        ("id,attackPercent,hits\na,1,1\n", "has the columns of rules.intents, not of cards"),
        ("", "the header is missing"),
        ("id,count,cost,exhaust\na,1,1,✓\nb,1,1,x\n", "an x could be a tick or a cross"),
        (
            workbook({"S": [*CARD_ROWS, ["Deck", "=SUM(B2:B2)", 1]]}, stored={"=SUM(B2:B2)": 1}),
            "row 3: is a row of totals",
        ),
        (workbook({"One": CARD_ROWS, "Two": CARD_ROWS}), "which sheet holds cards, of 'One', 'Two'?"),
        (
            workbook({"S": [*CARD_ROWS, ["b", 1, 1, True]]}),
            "row 3, column D (damage): must be a whole number, not True",
        ),
        (workbook({"S": [*CARD_ROWS, ["b", 1, 1, "#N/A"]]}), "row 3, column D (damage): holds the error #N/A"),
        (workbook({"S": [*CARD_ROWS, ["b", 1, 1, "=D2"]]}, stored={"=D2": 0}, recalculate=True), "no stored value"),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else "bytes",
)
def test_one_problem(tmp_path, content, message):
    text = refusal(tmp_path, CARDS, "cards", content)
    assert message in text and "\n" not in text


def test_a_number_that_reads_two_ways_is_not_guessed(tmp_path):
    text = refusal(tmp_path, FARM, "animals", "id;price;income\nyak;1.250;2\n")
    assert "row 2, column B (price): '1.250' could be 1.250 or 1250. Write 1.2500 or 1250" in text


def test_a_row_that_breaks_a_rule_of_the_game_is_placed(tmp_path):
    assert "row 3: lies beyond the end" in refusal(
        tmp_path, RACER, "zones", "id,kind,start,length\na,ICE,5,10\nb,ice,9000,10\n"
    )
    text = RACER.table("vehicles").assign(power=10).to_csv(index=False)
    assert "row 2, column F (power): 10 kW cannot race" in refusal(tmp_path, RACER, "vehicles", text)


def test_a_problem_that_an_import_makes_in_another_table_is_named(tmp_path):
    assert "the id 'well' is used twice" in refusal(tmp_path, FARM, "animals", "id,price,income\nwell,1,1\n")


def test_bad_arguments(tmp_path):
    content = workbook({"One": CARD_ROWS, "Two": [CARD_ROWS[0], ["two", 1, 1]]})
    assert load(tmp_path, CARDS, "cards", content, sheet="Two").cards[0].id == "two"
    assert "unknown sheet 'Tow'. Did you mean 'Two'" in refusal(tmp_path, CARDS, "cards", content, sheet="Tow")
    for arguments, message in [
        (("crads", tmp_path / "mine.csv"), "unknown table 'crads'. Did you mean 'cards'"),
        (("cards", tmp_path / "gone.csv"), "gone.csv: cannot be read"),
        (("cards", None), "expected the path of a file"),
    ]:
        with pytest.raises(wb.SpecError, match=message):
            CARDS.with_table(*arguments)
    assert "line 2 is not utf-8" in refusal(tmp_path, CARDS, "cards", HEAD.encode() + b"caf\xe9", encoding="utf-8")
    with pytest.raises(wb.SpecError, match="encoding: 'klingon' is not the name of one"):
        load(tmp_path, CARDS, "cards", HEAD, encoding="klingon")


@pytest.mark.slow
def test_the_limits(tmp_path):
    assert "limit of 100,000 rows" in refusal(tmp_path, CARDS, "cards", HEAD + "a,1,1,1\n" * 100_000)
    assert "limit of 16,384 columns" in refusal(tmp_path, CARDS, "cards", HEAD + "a," * 16_385)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(100_000_001))
    assert "unpacks to more than the limit" in refusal(tmp_path, CARDS, "cards", packed.getvalue())
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(50_000_001)
    for read in (wb.load, lambda path: CARDS.with_table("cards", path)):
        with pytest.raises(wb.SpecError, match="larger than the limit of 50,000,000 bytes"):
            read(tmp_path / "huge")
