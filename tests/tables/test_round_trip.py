"""Every table goes out and comes back unchanged, and no name becomes a formula."""

import csv
import io
import json

import jsonschema
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench as wb
from tests.tables.files import CARDS, FARM, RACER
from workbench.base.paths import shipped
from workbench.spec.schema import schema_of
from workbench.tables.exporting import exported
from workbench.tables.importing import imported
from workbench.tables.sources import Source

SHIPPED = ["cards", "cards-rich", "farm", "racer", "balloons"]
ENDINGS = ["csv", "tsv", "xlsx"]
HOSTILE = ["=1+1", "+1", "-x", "@SUM(A1)", "<script>", "a$b$", "#1", "'=x", " pad ", '"q",;', "a\nb", "007", "TRUE"]


def test_the_tables_of_each_game():
    assert CARDS.table_names() == ["cards", "rules.intents", "targets"]
    assert RACER.table_names() == ["vehicles", "track.points", "track.zones", "track.landmarks", "targets"]
    assert {"crops", "pairs", "seasons", "facilities"} < set(FARM.table_names())
    assert FARM.table("pairs").iloc[0].to_dict() == {"a": "corn", "b": "soybean", "bonus": 0.55}


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("name", SHIPPED)
def test_every_table_comes_back_unchanged(tmp_path, name, ending):
    spec = wb.load(name)
    for table in spec.table_names():
        assert spec.with_table(table, spec.save_table(table, tmp_path / f"t.{ending}")).to_data() == spec.to_data()


@pytest.mark.parametrize("ending", ENDINGS)
def test_tables_carry_everything_into_another_spec(tmp_path, ember, ending):
    files = {name: ember.save_table(name, tmp_path / f"{name}.{ending}") for name in ember.table_names()}
    carried = CARDS.with_tables(files)
    for name in files:
        assert carried.table(name).equals(ember.table(name))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", SHIPPED)
def test_a_dataframe_goes_back_in(name):
    spec = wb.load(name)
    assert spec.with_tables({table: spec.table(table) for table in spec.table_names()}).to_data() == spec.to_data()


def test_an_edited_dataframe_is_checked_like_a_file():
    frame = CARDS.table("cards").set_index("id")
    frame.loc["heavy", "damage"] = 16
    assert CARDS.differences(CARDS.with_table("cards", frame)) == {"cards.heavy.damage": (14, 16)}
    with pytest.raises(wb.SpecError, match=r"the DataFrame: row 3, column C \(count\): .* not 300"):
        CARDS.with_table("cards", frame.replace({"count": {3: 300}}).head(2))


@pytest.mark.filterwarnings("error")
def test_a_workbook_holds_every_table(tmp_path):
    changed = FARM.change({"crops": FARM.crops[:2], "pairs": FARM.pairs[:1], "boards": [], "targets": []})
    changed = changed.change({"seasons.winter.crop_factor": 0.1 + 0.2})
    path = changed.save_tables(tmp_path / "farm.xlsx")
    assert openpyxl.load_workbook(path).sheetnames == FARM.table_names()
    assert FARM.with_tables(path).hash == changed.hash != FARM.hash
    with pytest.raises(wb.SpecError, match="holds one table"):
        FARM.save_tables(tmp_path / "farm.csv")
    with pytest.raises(wb.SpecError, match=r"must end in \.csv"):
        FARM.save_table("crops", tmp_path / "farm.xls")


@pytest.mark.parametrize("ending", ENDINGS)
def test_hostile_names_stay_text(tmp_path, ending):
    spec = CARDS.change({"cards": [{"id": name, "name": name, "count": 1, "cost": 1} for name in HOSTILE]})
    path = spec.save_table("cards", tmp_path / f"t.{ending}")
    assert [(card.id, card.name) for card in CARDS.with_table("cards", path).cards] == [(n, n) for n in HOSTILE]
    if ending == "xlsx":
        sheet = openpyxl.load_workbook(path).active
        assert {cell.data_type for cell in sheet["A"]} == {"s"} and sheet["A2"].value == "=1+1"
    else:
        text = io.StringIO(path.read_bytes().decode("utf-8-sig"))
        cells = [cell for row in csv.reader(text, delimiter=",\t"[ending == "tsv"]) for cell in row]
        assert "'=1+1" in cells and not any(cell.startswith(tuple("=+-@")) for cell in cells)


NAMES = st.text(st.sampled_from("aZ09 \n\t\"',;|=+-@#%$<._é米\u200b\u0301"), min_size=1, max_size=6)
NUMBERS = st.floats(0.01, 1e30) | st.integers(1, 99_999).map(lambda n: n / 1000).filter(lambda n: n >= 0.01)


@pytest.mark.slow
@settings(max_examples=150)
@given(st.dictionaries(NAMES, st.tuples(NAMES, NUMBERS, NUMBERS), max_size=4), st.sampled_from(ENDINGS))
def test_any_rows_come_back_exactly(rows, ending):
    animals = [{"id": id, "name": name, "price": price, "income": income} for id, (name, price, income) in rows.items()]
    content = exported(FARM.change({"animals": animals}), ["animals"], f"t.{ending}")
    assert imported(FARM, [Source("t", content, "animals")]).spec.table("animals").to_dict("records") == animals


@pytest.mark.parametrize("name", SHIPPED)
def test_the_published_schema_is_current_and_takes_the_shipped_spec(name):
    spec = wb.load(name)
    schema = json.loads((shipped("specs") / "schemas" / f"{spec.game}.schema.json").read_bytes())
    assert schema == schema_of(type(spec)), "run: workbench schema GAME --out specs/schemas/GAME.schema.json"
    jsonschema.Draft202012Validator.check_schema(schema)
    jsonschema.validate(json.loads((shipped("specs") / f"{name}.json").read_bytes()) | {"$schema": "x"}, schema)


@pytest.mark.parametrize("change", [{"count": 121}, {"count": 1.5}, {"damge": 1}, {"exhaust": "yes"}, {"id": ""}])
def test_the_schema_refuses_what_the_workbench_does(change):
    data = CARDS.to_data()
    data["cards"][0] |= change
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(data, schema_of(type(CARDS)))
    with pytest.raises(wb.SpecError):
        type(CARDS).from_data(data)


def test_a_spec_may_name_its_schema(tmp_path):
    (tmp_path / "s.json").write_text(json.dumps({"$schema": "schemas/cards.schema.json"} | CARDS.to_data()), "utf-8")
    assert wb.load(tmp_path / "s.json") == CARDS
