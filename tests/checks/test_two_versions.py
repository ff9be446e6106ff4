"""Comparing two versions of a game's rules: from two files, two classes, or a git revision."""

import json
import shlex
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest

import workbench as wb
from tests.checks.pig import edited, run_cell
from workbench.game.fingerprint import rules_fingerprint
from workbench.game.registry import registered
from workbench.tools.compare.report.code_changes import code_changes

# A run scores its seed's last digit, plus `bonus`, plus the rules' own EXTRA. Ten points win.
OLD = """
from typing import Annotated
from workbench import kit

EXTRA = 0

class StrokeSpec(kit.Spec):
    game: str = "stroke"
    bonus: Annotated[int, kit.Number(0, 9)] = 2

class Stroke(kit.Game):
    spec_type, outcome, scrambles_seed = StrokeSpec, "won", True
    bots = {"hit": kit.Bot("Hits", choose=lambda spec, state, rng: None if state["done"] else "hit")}

    def reset(self, spec, seed):
        return {"points": seed % 10, "won": False, "done": False}

    def step(self, spec, state, move):
        state["points"] += spec.bonus + EXTRA
        state.update(won=state["points"] >= 10, done=True)

    def metrics(self, spec):
        return {"won": kit.Metric("", "bool"), "points": kit.Metric("", "int32")}

    def draw(self, spec, state):
        return kit.Picture(60, 30, f"{state['points']} points")
"""
NEW = edited(OLD, "EXTRA = 0", "EXTRA = 3")
TWO_FILES = ("--game", "old.py", "--new-game", "new.py")


def write(file, text):
    Path(file).write_text(text, encoding="utf-8")


@pytest.fixture(autouse=True)
def _files(_clean_slate):
    write("old.py", OLD)
    write("new.py", NEW)


@pytest.fixture
def sides(command):
    """Runs `compare`, and gives the mean points of each side, and what was printed."""

    def run(*arguments):
        code, printed = command("compare", *arguments, "--seeds", 100, "--out", "out.csv")
        assert code == 0, printed
        return pd.read_csv("out.csv", index_col="metric").loc["points", ["a", "b"]].tolist(), printed

    return run


def test_each_side_plays_and_replays_by_its_own_rules():
    old, new = wb.load_game("old.py"), wb.load_game("new.py")
    result = wb.compare(old, new, seeds=100)
    assert result.table.loc["won", ["a", "b", "verdict"]].tolist() == [0.2, 0.5, "higher"]
    assert f"The rules changed, from {rules_fingerprint(old)} to {rules_fingerprint(new)}" in repr(result)
    assert [source.rules for source in result.provenance] == [rules_fingerprint(old), rules_fingerprint(new)]
    assert [result.replay(5, side).snapshot()["points"] for side in "ab"] == [7, 10]
    before = result.replay(5, "a")
    before.use(before.spec.change({"bonus": 0}))
    assert before.snapshot()["points"] == 5


def test_naming_files_leaves_the_loaded_game_alone():
    game = wb.load_game("old.py")
    spec = wb.load("stroke").change({"bonus": 1})
    result = wb.compare(spec, seeds=100, rules=("old.py", "new.py"))
    assert result.table.loc["points", ["a", "b"]].tolist() == [5.5, 8.5]
    assert registered()["stroke"] is game and wb.simulate(spec, 100)["points"].mean() == 5.5


def test_two_classes_of_a_notebook():
    twice = "class Twice(Stroke):\n    def reset(self, spec, seed): return {'points': 2 * (seed % 10), 'done': False}"
    names = run_cell(OLD + twice)
    result = wb.compare(wb.load("stroke"), seeds=100, rules=(names["Stroke"], names["Twice"]))
    assert result.table.loc["points", ["a", "b"]].tolist() == [6.5, 11]
    assert registered()["stroke"].spec_type is names["StrokeSpec"]


def test_defaults_keys_and_metrics_may_differ_between_versions(sides):
    changed = edited(NEW, "bonus: A", "gift: A", "spec.bonus", "spec.gift", "] = 2", "] = 4", '"stroke"', '"swing"')
    write("new.py", edited(changed, '"won": kit.M', '"done": kit.M', 'StrokeSpec, "won"', 'StrokeSpec, "done"'))
    means, printed = sides(*TWO_FILES)
    assert means == [6.5, 11.5] and "do not measure it alike: won and done" in printed
    assert sides(*TWO_FILES, "--set", "gift=0")[0] == [6.5, 7.5]
    write("mine.json", '{"game": "stroke", "bonus": 0, "gift": 1}')
    assert sides("mine.json", *TWO_FILES)[0] == [4.5, 8.5]


def test_the_same_rules_in_two_files_are_not_called_changed(sides):
    write("new.py", f"# tidied\n{OLD}")
    assert "Changed: nothing." in sides(*TWO_FILES)[1]


@pytest.mark.slow
def test_a_report_measures_targets_under_each_and_can_be_made_again(sides, command):
    target = {"id": "hard", "metric": "won", "high": 0.3, "runs": 100}
    write("mine.json", json.dumps({"game": "stroke", "targets": [target]}))
    sides("mine.json", *TWO_FILES, "--report", "r.html")
    short = Path("r.md").read_text("utf-8")
    assert "Broken: hard." in short and "### New rules: " in short
    assert "Before: 7 points" in (page := Path("r.html").read_text("utf-8")) and "After: 10 points" in page
    assert "first differ at move 1." in page
    assert "<del>- EXTRA = 0</del>" in page and "<ins>+ EXTRA = 3</ins>" in page
    code, printed = command(*shlex.split(short.split("```sh\n")[1].split("\n")[0])[1:])
    assert code == 0 and "warning" not in printed and "the mean of points rises from 6.5 to 9.5" in printed
    assert command("compare", "r.html", "--game", "old.py")[0] == 2
    assert "warning" in command("compare", "r.html", "--game", "new.py", "--new-game", "old.py")[1]


def test_the_changed_code_is_what_was_loaded_helpers_included():
    write("helper.py", "PART = 0")
    write("old.py", edited(OLD, "EXTRA = 0", "from helper import PART as EXTRA"))
    old = wb.load_game("old.py")
    write("helper.py", "PART = 1\n# café")
    new = wb.load_game("old.py")
    write("helper.py", "PART = 2")
    lines = [("@", "helper.py, from line 1"), ("-", "PART = 0"), ("+", "PART = 1"), ("+", "# café")]
    assert code_changes(old, new) == (lines, False)


def test_changed_code_is_cut_short_and_left_out_where_it_says_nothing():
    old = wb.load_game("old.py")
    write("new.py", NEW + "\n".join(f"# {n}" for n in range(300)))
    lines, is_cut = code_changes(old, wb.load_game("new.py"))
    assert len(lines) == 200 and is_cut and lines[0] == ("@", "new.py, from line 3")
    write("new.py", f"# tidied\n{OLD}")
    assert not code_changes(old, wb.load_game("new.py")).lines
    assert not code_changes(old, run_cell(NEW)["Stroke"]()).lines


def test_a_saved_report_of_two_versions_and_a_median(command):
    page = Path(__file__).parents[1] / "fixtures" / "v2" / "stroke" / "report.html"
    code, printed = command("compare", page, *TWO_FILES)
    assert code == 0 and "warning" not in printed and "median of points rises from 6 to 9" in printed


@pytest.mark.slow
def test_the_old_sides_board_does_not_follow_the_newest_rules():
    result = wb.compare(wb.load_game("old.py"), wb.load_game("new.py"), seeds=100)
    assert "7 points" in result.replay(5, "a")._repr_mimebundle_()[0]["text/plain"]


@pytest.mark.slow
def test_two_versions_of_one_file_on_a_cluster():
    from distributed import Client, LocalCluster

    old = wb.load_game("old.py")
    write("old.py", NEW)
    new = wb.load_game("old.py")
    options = {"n_workers": 1, "threads_per_worker": 2, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(**options, silence_logs=50) as cluster, Client(cluster, set_as_default=False) as client:
        result = wb.compare(old, new, seeds=100, workers=client)
        assert result.table.loc["points", ["a", "b"]].tolist() == [6.5, 9.5]
        assert wb.simulate(wb.load("stroke"), 100, workers=client)["points"].mean() == 9.5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--new-game", "new.py"], "needs the old rules too"),
        (["--game", "old.py", "--new-game", "none.py"], "none.py: cannot be read"),
        (["cards", *TWO_FILES], "is a spec of 'cards', and these rules are those of 'stroke'"),
        ([*TWO_FILES, "--base", "main"], "Give one of them"),
        ([*TWO_FILES, "--new-bot", "miss"], "the new rules: unknown bot 'miss'"),
        (["--set", "bonus=1"], "name a spec"),
    ],
)
def test_bad_arguments(command, arguments, message):
    code, printed = command("compare", *arguments)
    assert code == 2 and message in printed


def git(*arguments):
    who = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    return subprocess.run(["git", *who, *arguments], check=True, capture_output=True, text=True).stdout


@pytest.fixture
def repository():
    """The rules' EXTRA is a helper's number, plus that of a data file."""
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    Path("my game").mkdir()
    extra = "from helper import PART\nEXTRA = PART + int(open('extra.txt').read())"
    files = {"my game/g.py": edited(OLD, "EXTRA = 0", extra), "my game/helper.py": "PART = 0", "extra.txt": "0"}
    for name, text in (files | {"mïne.json": '{"game": "stroke", "bonus": 1}'}).items():
        write(name, text)
    git("init", "-b", "main")
    git("add", ".")
    git("commit", "-m", "Start")


AT_MAIN = ("--game", "my game/g.py", "--base", "main")


def test_a_spec_against_its_revision(repository, sides):
    write("mïne.json", '{"game": "stroke", "bonus": 5}')
    git("add", "mïne.json")
    status = git("status", "--porcelain", "-uno")
    means, printed = sides("mïne.json", *AT_MAIN)
    assert means == [5.5, 9.5] and "Changed: bonus from 1 to 5." in printed
    assert f"revision main ({git('rev-parse', 'main')[:10]})" in printed
    assert git("status", "--porcelain", "-uno") == status


@pytest.mark.parametrize(("file", "text"), [("my game/helper.py", "PART = 2"), ("extra.txt", "2")])
def test_the_rules_helpers_and_data_are_those_of_the_revision(repository, sides, file, text):
    write(file, text)
    means, printed = sides(*AT_MAIN)
    assert means == [6.5, 8.5] and "The rules changed" in printed


@pytest.mark.slow
def test_a_report_against_a_revision_can_be_made_again(repository, sides, command):
    write("extra.txt", "2")
    sides("mïne.json", *AT_MAIN, "--report", "r.html")
    git("commit", "-am", "Go on")
    again = Path("r.md").read_text("utf-8").split("```sh\n")[1].split("\n")[0]
    code, printed = command(*shlex.split(again)[1:])
    assert code == 0 and "warning" not in printed and "from 5.5 to 7.5" in printed


def test_what_git_cannot_give(repository, command, monkeypatch, tmp_path_factory):
    def refusal(spec, revision="main"):
        code, printed = command("compare", spec, "--game", "my game/g.py", f"--base={revision}")
        assert code == 2
        return printed

    for revision in ("mian", "--all", "", "main:extra.txt"):
        assert f"has no revision {revision!r}" in refusal("mïne.json", revision)
    assert "copy.json: is not in revision main" in refusal(shutil.copy("mïne.json", "copy.json"))
    assert "is not in a git repository" in refusal(shutil.copy("mïne.json", tmp_path_factory.mktemp("away")))
    monkeypatch.setenv("PATH", "")
    assert "needs git, which is not installed" in refusal("mïne.json")
