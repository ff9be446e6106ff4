"""What spreadsheets do to a table: dates, escapes and other formats."""

import gzip
import io
import zipfile

import pandas as pd
import pytest

import workbench as wb
from tests.tables.files import CARDS, FARM, SAMPLES, archive, load, refusal, with_markup, workbook

BALLOONS = wb.load("balloons")
PAIRS = [["a", "b", "bonus"], ["corn", "rice", 0.55]]


def formatted(code):
    return workbook({"S": PAIRS}, lambda book: setattr(book["S"]["C2"], "number_format", code))


def ods(*sheets):
    """Each sheet is its attributes and its rows' markup."""
    spaces = "".join(
        f' xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "style", "table", "text")
    )
    content = (
        f"<office:document-content{spaces} "
        'xmlns:calcext="urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0">'
        '<office:automatic-styles><style:style style:name="off"><style:table-properties table:display="false"/>'
        "</style:style></office:automatic-styles><office:body><office:spreadsheet>"
        + "".join(f"<table:table {attributes}>{rows}</table:table>" for attributes, rows in sheets)
        + "</office:spreadsheet></office:body></office:document-content>"
    )
    return archive({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": content})


def row(*cells, times=1):
    return f'<table:table-row table:number-rows-repeated="{times}">{"".join(cells)}</table:table-row>'


def cell(text="", attributes=""):
    return f"<table:table-cell {attributes}>{text and f'<text:p>{text}</text:p>'}</table:table-cell>"


HEADER = row(cell("a"), cell("b"), cell("bonus"))
BLANK = cell(attributes='table:number-columns-repeated="16000"')


def test_ods_is_read(tmp_path):
    share = cell("55 %", 'office:value-type="percentage" office:value="0.55" table:number-rows-spanned="2"')
    note = "<office:annotation><text:p>a comment</text:p></office:annotation>"
    note = f"<table:table-cell>{note}<text:p>ri<text:span>c</text:span>e</text:p></table:table-cell>"
    rows = row(BLANK, times=3) + HEADER + row(cell("corn"), note, share, BLANK)
    rows += row(cell("onion", 'table:number-columns-repeated="1"'), cell("corn"), "<table:covered-table-cell/>")
    rounded = cell("0,1", 'office:value-type="float" office:value="0.125"')
    rows += row(cell("rice", 'table:number-columns-repeated="2"'), rounded) + row(BLANK, times=1_048_000)
    content = ods(('table:name="Old" table:style-name="off"', HEADER), ('table:name="New"', rows))
    pairs = load(tmp_path, FARM, "pairs", content, "mine.ods").pairs
    assert [({p.a, p.b}, p.bonus) for p in pairs] == [
        ({"corn", "rice"}, 0.55),
        ({"corn", "onion"}, 0.55),
        ({"rice"}, 0.125),
    ]


@pytest.mark.parametrize(
    ("last", "message"),
    [
        (
            cell("#DIV/0!", 'office:value-type="string" office:string-value="" calcext:value-type="error"'),
            "the error #DIV/0!",
        ),
        (cell("01/02/26", 'office:value-type="date" office:date-value="2026-01-02"'), "a date or time, 01/02/26"),
        (cell(attributes='table:formula="of:=1/2"'), "a formula with no stored value"),
    ],
    ids=range(3),
)
def test_what_an_ods_cell_must_not_hide(tmp_path, last, message):
    content = ods(('table:name="S"', row(BLANK, times=3) + HEADER + row(cell("corn"), cell("rice"), last)))
    assert f"sheet 'S', row 5, column C (bonus): holds {message}" in refusal(tmp_path, FARM, "pairs", content)


def test_repeats_in_ods_count_towards_the_limits(tmp_path):
    wide, long = row(cell("x", f'table:number-columns-repeated="{10**12}"')), row(*[cell("x")] * 900, times=10**12)
    assert "limit of 16,384 columns" in refusal(tmp_path, FARM, "pairs", ods(('table:name="pairs"', wide)))
    assert "limit of 2,000,000 cells" in refusal(tmp_path, FARM, "pairs", ods(('table:name="pairs"', long)))


def test_strict_xlsx_is_read(tmp_path):
    content = formatted("0%")
    for usual, strict in [
        ("spreadsheetml/2006/main", "spreadsheetml/main"),
        ("officeDocument/2006/", "officeDocument/"),
    ]:
        content = with_markup(
            content, f"http://schemas.openxmlformats.org/{usual}", f"http://purl.oclc.org/ooxml/{strict}"
        )
    assert load(tmp_path, FARM, "pairs", content).pairs[0].bonus == 0.55
    dated = with_markup(content, 't="n"><v>0.55', 't="d"><v>2026-01-02')
    assert "holds a date or time, 2026-01-02" in refusal(tmp_path, FARM, "pairs", dated)


def test_a_style_that_another_program_wrapped_still_counts(tmp_path):
    def styled(book):
        book["S"]["A1"].number_format, book["S"]["B2"].number_format = "@", "0%"

    style = '<xf numFmtId="49" fontId="0" fillId="0" borderId="0" pivotButton="0" quotePrefix="0" xfId="0" />'
    wrapped = (
        '<mc:AlternateContent xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006">'
        f'<mc:Choice Requires="v">{style}</mc:Choice><mc:Fallback>{style}</mc:Fallback></mc:AlternateContent>'
    )
    content = with_markup(workbook({"S": [["id", "attack percent"], ["a", 0.55]]}, styled), style, wrapped)
    assert load(tmp_path, CARDS, "intents", content).rules.intents[0].attackPercent == 55


def test_a_total_in_ods_is_known_by_its_formula(tmp_path):
    number = cell("1", 'office:value-type="float" office:value="1"')
    total = cell("1", 'office:value-type="float" office:value="1" table:formula="of:=SUBTOTAL(109;[.B2:.B2])"')
    rows = row(*map(cell, ["id", "count", "cost"])) + row(cell("a"), number, number) + row(cell("All"), total, number)
    assert "row 3: is a row of totals" in refusal(tmp_path, CARDS, "cards", ods(('table:name="S"', rows)))


def test_merged_cells_count_towards_the_limits(tmp_path):
    content = workbook({"pairs": [["x"] * 16_000, *[["x"]] * 200]})
    content = with_markup(content, "</sheetData>", '</sheetData><mergeCells><mergeCell ref="A2:XFD201"/></mergeCells>')
    assert "limit of 2,000,000 cells" in refusal(tmp_path, FARM, "pairs", content)


@pytest.mark.parametrize("format_id", [14, *range(27, 37), *range(50, 59), 71, 81])
def test_a_date_in_a_format_that_is_given_only_by_number(tmp_path, format_id):
    content = with_markup(
        with_markup(formatted("mm-dd-yy"), 'numFmtId="14"', f'numFmtId="{format_id}"'), "0.55", "46024"
    )
    assert "(bonus): holds a date or time, 2026-01-02" in refusal(tmp_path, FARM, "pairs", content)


@pytest.mark.parametrize(
    ("stored", "name"),
    [
        ("<t>a_x000D__x000A_b_x000a_c</t>", "a\nb\nc"),
        ("<t>_x005F_x0041_ x005F_ _x0041_</t>", "_x0041_ x005F_ A"),
        ("<t>_xD83D__xDD25_</t>", "🔥"),
        ('<r><t>火</t></r><r><rPr><b/></rPr><t>球</t></r><rPh sb="0" eb="2"><t>カキュウ</t></rPh>', "火球"),
    ],
)
def test_text_as_excel_stores_it(tmp_path, stored, name):
    content = workbook({"S": [["id", "name", "price", "income"], ["a", "NAME", 1, 1]]})
    assert load(tmp_path, FARM, "animals", with_markup(content, "<t>NAME</t>", stored)).animals[0].name == name


def test_a_name_that_looks_like_an_escape_is_escaped(tmp_path):
    spec = CARDS.change({"cards.jab.name": "_x0041_x0042_"})
    book = zipfile.ZipFile(path := spec.save_table("cards", tmp_path / "c.xlsx"))
    assert any(b">_x005F_x0041_x005F_x0042_<" in book.read(name) for name in book.namelist())
    assert CARDS.with_table("cards", path).get("cards.jab.name") == "_x0041_x0042_"


@pytest.mark.parametrize(
    "date", ["1/2/2003", "01/02/03", "01.02.2003", "2001/2/3", "2001-02-03", "2-Jan-03", "2001年2月3日"]
)
def test_an_id_that_a_spreadsheet_made_a_date_is_refused(tmp_path, date):
    text = refusal(tmp_path, BALLOONS, "bags", f"id,lowest,unlock,weight\n{date},1,1,1\n2-3-4,2,4,4\n")
    assert f"row 2, column A (id): {date!r} looks like '1-2-3', turned into a date" in text and "\n" not in text


def test_a_new_id_or_an_old_name_that_was_made_a_date_is_refused_unless_it_is_meant(tmp_path):
    assert "turned into a date" in refusal(tmp_path, CARDS, "cards", "id,count,cost\n2-Jan,1,1\n")
    halved = CARDS.change({"cards.jab.name": "1/2"})
    assert "'2-Jan' looks like '1/2'" in refusal(
        tmp_path, halved, "cards", "id,name,count,cost,damage\njab,2-Jan,1,1,1\n"
    )
    daily = load(tmp_path, FARM, "animals", "id,price,income\n'2026-01-02,1,1\n5-6-7,1,1\n")
    assert [animal.id for animal in daily.animals] == ["2026-01-02", "5-6-7"]


def test_a_guarded_id_comes_back_through_pandas(tmp_path):
    assert BALLOONS.with_table("bags", pd.read_csv(BALLOONS.save_table("bags", tmp_path / "b.csv"))) == BALLOONS


def test_names_that_a_spreadsheet_would_change_are_guarded_in_csv_alone(tmp_path):
    names = ["1-2-3", "1/2", "007", "1e5", "MAR1", "2026-01-02", "1.10"]
    spec = FARM.change({"animals": [{"id": name, "price": 1, "income": 1} for name in names]})
    lines = spec.save_table("animals", tmp_path / "a.csv").read_text("utf-8").splitlines()
    assert [line.partition(",")[0] for line in lines[1:]] == [f"'{name}" for name in names]
    book = zipfile.ZipFile(io.BytesIO(spec.save_table("animals", tmp_path / "a.xlsx").read_bytes()))
    assert any(b">1-2-3<" in book.read(name) for name in book.namelist())
    for file in ("a.csv", "a.xlsx"):
        assert [animal.id for animal in FARM.with_table("animals", tmp_path / file).animals] == names


@pytest.mark.parametrize(
    "content",
    [
        (SAMPLES / "flat_sheet.fods").read_bytes(),
        '<?xml version="1.0"?>\n<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">',
        "<html><table><td>id<td>count".encode("utf-16"),
        '[{"id": "a", "count": 1, "cost": 1}]',
        '{"doc_id": "1a", "email": ""}',
        (SAMPLES / "ring.geojson").read_bytes(),
        b"%PDF-1.7\n\xe2\xe3",
        b"PAR1\x15\x04",
        "ID;PWXL;N;E\r\nP;PGeneral\r\n",
        gzip.compress(b"id,count"),
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)),
        b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(16),
        archive({"xl/workbook.bin": ""}),
        archive({"Index/Document.iwa": ""}),
        archive({"word/document.xml": ""}),
        archive({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": ""}),
        archive({"deck.csv": ""}),
        formatted("0%")[:-200],
    ],
    ids=range(18),
)
def test_another_format_is_refused_with_what_to_save_it_as(tmp_path, content):
    text = refusal(tmp_path, CARDS, "cards", content)
    assert text.startswith("mine.csv: cannot be read as a table") and "Save it as XLSX, ODS or CSV" in text
