"""Results name the rules of an own game, and are never mixed with those of other rules."""

from pathlib import Path

import pytest

import workbench as wb
from workbench.cli import main

pytestmark = pytest.mark.slow

PIG = (Path(__file__).parents[1] / "fixtures" / "v1" / "pig" / "pig.py").read_text(encoding="utf-8")


@pytest.fixture
def pig_with(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def loaded(faces):
        Path("pig.py").write_text(PIG.replace("% 6", f"% {faces}"), encoding="utf-8")
        wb.load_game("pig.py")
        return wb.load("pig")

    return loaded


def test_a_d6_and_a_d8_have_different_provenance(pig_with, ashdeck):
    six, eight, again = (wb.simulate(pig_with(faces), 5).attrs for faces in (6, 8, 6))
    assert six == again and six["spec_hash"] == eight["spec_hash"] and six["rules"] != eight["rules"]
    assert wb.simulate(ashdeck, 5).attrs["rules"] == ""


def test_a_report_names_its_rules_and_is_not_made_under_others(pig_with, capsys):
    spec = pig_with(6)
    found = wb.compare(spec, spec.change({"goal": 10}), 20)
    rules, page = found.provenance[0].rules, found.report("r.html")
    assert all(rules in text for text in (repr(found), page.read_text("utf-8"), Path("r.md").read_text("utf-8")))
    assert main(["compare", "r.html"]) == 0 and not capsys.readouterr().err
    pig_with(8)
    for stale in (lambda: found.report("again.html"), lambda: found.replay(1)):
        with pytest.raises(wb.SpecError, match="rules have changed"):
            stale()
    assert main(["compare", "r.html"]) == 0 and f"was made with rules {rules}" in capsys.readouterr().err


def test_stored_trials_of_other_rules_are_not_resumed(pig_with):
    def tuned(faces, storage):
        target = {"id": "likely", "metric": "won", "low": 0.7, "runs": 60}
        return wb.tune(pig_with(faces), {"turns": (1, 12)}, [target], trials=3, storage=storage).trials

    six = tuned(6, "t.db")
    assert tuned(20, "t.db").equals(tuned(20, None)) and not tuned(20, None).equals(six)
