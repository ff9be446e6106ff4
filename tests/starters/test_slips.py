"""The slips that a designer makes in a starter's file and sheet, and what is said of each."""

import warnings
from pathlib import Path

import pytest

import workbench as wb
from workbench.cli import main
from workbench.game.registry import register_kept


@pytest.fixture(autouse=True)
def a_new_game(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with register_kept():
        main(["new", "slips", "--from", "dice"])
        capsys.readouterr()
        yield


def edit(old, new, file="slips.py"):
    text = Path(file).read_text(encoding="utf-8")
    assert old in text
    Path(file).write_text(text.replace(old, new), encoding="utf-8")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('together")] = 3', 'together")] = 6', "Spec.dice: the default must be a whole number from 1 to 5, not 6"),
        ('together")] = 3', 'together")] = 2.5', "the default must be a whole number from 1 to 5, not 2.5"),
        ('together")] = 3', 'together")] = 3,', r"Spec.dice: the default must be .*, not \(3,\)"),
        (
            '3, "skulls")] = 0',
            '3, "skulls")] = -1',
            "Face.skulls: the default must be a whole number from 0 to 3, not -1",
        ),
        ("    faces: ", '    wild: Annotated[bool, kit.Switch()] = "no"\n    faces: ', "wild: the default must"),
    ],
)
def test_a_bad_default_in_the_file_is_refused_as_it_loads(old, new, message):
    edit(old, new)
    with pytest.raises(wb.SpecError, match=rf"^slips.py: line \d+: .*{message}"):
        wb.load_game("slips.py")


def test_a_number_without_a_type_is_refused_with_the_line_to_write():
    edit("    faces: ", "    bonus = 3\n    faces: ")
    with pytest.raises(wb.SpecError, match=r"^slips.py: line \d+: bonus needs a type. .* Annotated\[int, .*\] = 3$"):
        wb.load_game("slips.py")


def test_a_die_needs_a_face():
    Path("slips-faces.csv").write_text("id,sides,points,skulls\n", encoding="utf-8")
    with pytest.raises(wb.SpecError, match="faces: .*at least 1"):
        wb.load_game("slips.py")
        wb.load("slips")


def test_a_new_column_is_told_at_the_games_own_line_with_advice_that_works():
    Path("slips-faces.csv").write_text("Face,sides,art\ncoin,3,coin.png\n", encoding="utf-8")
    edit(", Face)", ', Face, columns={"Face": "id"})')
    with pytest.warns(UserWarning, match=r"^slips-faces.csv: column C \(art\) .* give Face a field") as caught:
        wb.load_game("slips.py")
    assert [Path(warning.filename).name for warning in caught] == ["slips.py"]
    edit('"id"})', '"id", "art": None})')
    with warnings.catch_warnings(action="error"):
        wb.load_game("slips.py")
    assert wb.load("slips").get("faces.coin.sides") == 3


@pytest.mark.parametrize(("body", "advice"), [('return "roll"', "its place in `moves`"), ("pass", "without `return`")])
def test_a_bot_that_returns_no_number_is_told_why(body, advice):
    edit("return BANK if s.pot >= 8 else ROLL", body)
    edit("    bots = {", "    compiled = False\n    bots = {")
    wb.load_game("slips.py")
    with pytest.raises(wb.SpecError, match=advice):
        wb.simulate(wb.load("slips"), 1)


def test_a_command_needs_only_the_games_file(capsys):
    assert main(["edit", "--game", "slips.py", "--set", "goal=30"]) == 0
    assert "40" in capsys.readouterr().out
    assert main(["audit"]) == main(["simulate"]) == 2
    assert capsys.readouterr().err.count("name a spec, or give --game") == 2


def test_the_bare_command_lists_the_others(capsys):
    with pytest.raises(SystemExit, match="2"):
        main([])
    assert "Start a game of your own" in capsys.readouterr().err
