"""A comparison of a file with itself says so."""

import pytest

import workbench as wb
from workbench.base.paths import shipped
from workbench.cli import main

NOTE = "Both sides are one file"


@pytest.mark.slow
def test_a_shipped_name_beside_its_own_file(tmp_path, capsys):
    file = shipped("specs") / "cards-rich.json"
    by_name, by_path = wb.load("cards-rich"), wb.load(file)
    assert by_name == by_path and by_name.hash == by_path.hash
    said = f"{NOTE}, specs/cards-rich.json, which is what the name cards-rich means here"
    assert said in " ".join(str(wb.compare(by_name, by_path, 20)).split())
    assert main(["compare", "cards-rich", str(file), "--seeds", "20", "--report", str(tmp_path / "r.html")]) == 0
    assert said in " ".join(capsys.readouterr().out.split())
    assert NOTE in (tmp_path / "r.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("case", ["the same file", "a copy", "an edit between", "another bot", "one spec"])
def test_it_is_said_only_when_it_is_why_nothing_differs(ashdeck, tmp_path, case):
    file = ashdeck.save(tmp_path / "mine.json")
    before = wb.load(file)
    if case == "an edit between":
        ashdeck.change({"params.enemyHp": 60}).save(file)
    after = {"a copy": ashdeck, "one spec": before}.get(case) or wb.load(file)
    comparison = wb.compare(before, after, 20, ("script", "greedy") if case == "another bot" else None)
    assert (f"{NOTE}, mine.json" in str(comparison)) == (NOTE in str(comparison)) == (case == "the same file")
