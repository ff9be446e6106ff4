from tests.benchmarks import manual
from tests.benchmarks.__main__ import NAMES
from tests.benchmarks.timing import Figure


def test_writing_replaces_one_cell_and_marks_a_miss(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("a <!-- farm -->old<!-- end --> b <!-- racer -->kept<!-- end -->", encoding="utf-8")
    figures = [Figure("y", 0.8526, detail="z"), Figure("x", 29_449, at_least=30_000, detail="w")]
    manual.write("farm", manual.cell(figures), page)
    assert page.read_text(encoding="utf-8") == (
        "a <!-- farm -->y: 0.853 (z)<br>x: 29,400, **missed** (goal: at least 30,000)<!-- end --> "
        "b <!-- racer -->kept<!-- end -->"
    )


def test_every_benchmark_has_its_place_in_the_manual():
    assert [name for name in NAMES if f"<!-- {name} -->" not in manual.PAGE.read_text(encoding="utf-8")] == []
