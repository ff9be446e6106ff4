import os
import subprocess
import sys

import nbformat
import pandas as pd
import pytest

import workbench as wb
from workbench.cli import main
from workbench.workspace import START, lay_out

COMMAND = [sys.executable, "-c", "import sys; from workbench.cli import main; sys.exit(main())"]


def test_simulate_writes_a_row_a_seed(tmp_path, capsys, ashdeck):
    assert main(["simulate", "cards", "--seeds", "301-332", "--out", str(tmp_path / "runs.csv")]) == 0
    assert 1000 * pd.read_csv(tmp_path / "runs.csv")["playerHp"].sum() // (32 * 60) == 823
    assert f"32 runs: ashdeck {ashdeck.hash}, bot script, seeds 301-332" in capsys.readouterr().out


def test_tables_go_out_and_come_back_through_the_command_line(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["table", "cards", "cards", "--out", "deck.csv"]) == main(["table", "farm", "--out", "farm.xlsx"]) == 0
    deck = tmp_path / "deck.csv"
    deck.write_bytes(deck.read_bytes().replace(b",14,", b",50,"))
    capsys.readouterr()
    assert main(["edit", "cards", "--table", "cards=deck.csv", "--set", "seed=5", "--out", "new.json"]) == 0
    assert capsys.readouterr().out == "seed: 20261014 → 5\ncards.heavy.damage: 14 → 50\nWrote new.json\n"
    assert wb.load("new.json").get("cards.heavy.damage") == 50
    assert main(["edit", "farm", "--table", "farm.xlsx"]) == 0 and capsys.readouterr().out == "No changes.\n"
    assert main(["simulate", "cards", "--table", "cards=deck.csv", "--seeds", "20", "--out", "runs.xlsx"]) == 0
    assert pd.read_excel("runs.xlsx")["playerHp"].tolist() == wb.simulate(wb.load("new.json"), 20)["playerHp"].tolist()


def test_compare_takes_a_change_a_file_or_a_bot(tmp_path, capsys, ember):
    easier = str(ember.change({"params.enemyHp": 90}).save(tmp_path / "easier.json"))
    for arguments in ([easier], ["--set", "params.enemyHp=90"], ["--bot", "random", "--new-bot", "greedy"]):
        assert main(["compare", "cards-rich", *arguments, "--seeds", "500"]) == 0
        assert capsys.readouterr().out.startswith("The win rate rises from ")


@pytest.mark.parametrize(("hard", "code", "level"), [(True, 1, "error"), (False, 0, "warning")])
def test_check_fails_on_a_hard_target_and_warns_on_a_soft_one(
    tmp_path, monkeypatch, capsys, ashdeck, hard, code, level
):
    monkeypatch.chdir(tmp_path)
    ashdeck.change({"targets": [{"id": "big", "metric": "deckSize", "low": 13, "hard": hard}]}).save("specs/a.json")
    ashdeck.save("specs/b.json")
    assert main(["check"]) == code
    printed = capsys.readouterr()
    assert printed.err.startswith(level) and "big" in printed.err and "meets 3 of 3" in printed.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("simulate cards --seeds 0-9", "seed: must be"),
        ("simulate cards --seeds 10,000", "--seeds: must be"),
        ("simulate cards --seeds 3,3", "repeated"),
        ("simulate cards --set params.enemyHp", "PATH=VALUE"),
        ("simulate cards --set params.enemyHp=lots", "not 'lots'"),
        ("simulate cards --table deck=pyproject.toml", "unknown table 'deck'"),
        ("simulate cards --table .gitignore", "Say which table it holds"),
        ("table cards --out cards.csv", "holds one table"),
        ("compare cards", "nothing to compare"),
        ("check gone.json", "gone.json: cannot be read"),
        ("edit specs/cards.manifest.json", "is a manifest, not a spec"),
        ('edit cards --set params={"enemyHp":1,"enemyHp":2}', "params: must be an object"),
        ("edit cards --set about=\udcff", "is not text"),
        pytest.param(f"edit {'a' * 300}", "unknown spec", id="a long name"),
        pytest.param(f"check {'a' * 300}.json", "aaa.json: ", id="a long path"),
        ("refresh gone.ipynb", "gone.ipynb: cannot be read"),
    ],
)
def test_bad_input_is_one_line_and_exit_2(capsys, arguments, message):
    assert main(arguments.split()) == 2
    printed = capsys.readouterr()
    assert message in printed.err and printed.err.count("\n") == 1 and not printed.out


def test_laying_out_again_keeps_edits_and_restores_what_is_missing(tmp_path):
    assert lay_out(tmp_path) == []
    edited = tmp_path / "specs" / "cards.json"
    edited.write_bytes(b"mine")
    (tmp_path / START).unlink()
    assert lay_out(tmp_path) == [edited]
    assert edited.read_bytes() == b"mine" and (tmp_path / START).is_file()


def test_set_takes_an_equals_sign_in_an_id_and_in_a_value(tmp_path, ashdeck):
    path = str(ashdeck.change({"cards.heavy.id": "a=b", "strategy": []}).save(tmp_path / "odd.json"))
    assert main(["edit", path, "--set", "cards.a=b.damage=9", "--set", "cards.a=b.name==1+1", "--out", path]) == 0
    card = wb.load(path).get("cards.a=b")
    assert (card.damage, card.name) == (9, "=1+1")


@pytest.mark.slow
def test_an_ascii_locale_loses_no_text(tmp_path):
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": ""}
    arguments = ["edit", "cards", "--set", "cards.heavy.name=重击", "--out", tmp_path / "new.json"]
    assert "→ '重击'" in subprocess.check_output([*COMMAND, *arguments], env=environment).decode()
    assert wb.load(tmp_path / "new.json").get("cards.heavy.name") == "重击"


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="Windows reports a closed pipe as an invalid argument")
def test_a_reader_that_leaves_early_causes_no_traceback():
    with subprocess.Popen([*COMMAND, "table", "cards"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as command:
        command.stdout.close()
        assert (command.stderr.read(), command.wait()) == (b"", 141)


@pytest.mark.slow
def test_refresh_keeps_an_edit_that_was_saved_while_the_notebook_ran(tmp_path, capsys):
    path, cell = tmp_path / "mine.ipynb", "import pathlib; pathlib.Path('mine.ipynb').write_bytes(b'newer')"
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell)]), path)
    assert main(["refresh", str(path)]) == 2 and "was changed while it ran" in capsys.readouterr().err
    assert path.read_bytes() == b"newer"


@pytest.mark.parametrize("spec", ["my-own-game", "mine.py", "farm"])
def test_page_advises_no_option_that_it_lacks(spec, capsys):
    assert main(["page", spec]) == 2
    error = capsys.readouterr().err
    assert "--game" not in error and "Only the shipped card game" in error
