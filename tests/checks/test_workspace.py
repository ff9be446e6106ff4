"""Commands find the workspace from any folder in it, and `check` says what it checked."""

from pathlib import Path

import nbformat
import pytest

import workbench as wb
from workbench.base.folders import workspace
from workbench.base.json_files import read_json
from workbench.game.registry import registered
from workbench.workspace import START, laid_out_around


def saved(spec, move, path):
    play = wb.play(spec)
    play.act(move)
    return play.save_case(path)


@pytest.fixture
def case(ashdeck):
    ashdeck.change({"targets": []}).save("specs/mine.json")
    Path("notebooks/drafts").mkdir(parents=True)
    return saved(ashdeck, "p0", "specs/cases/one.json").resolve()


@pytest.mark.parametrize(
    ("folders", "start", "found"),
    [
        ("specs", ".", "."),
        ("specs notebooks/a/b", "notebooks/a/b", "../../.."),
        ("specs/cases", "specs/cases", "../.."),
        ("notebooks", "notebooks", ".."),
        ("specs notebooks/specs", "notebooks", ".."),
        ("specs inner/specs inner/a", "inner/a", ".."),
        ("specs .git a", "a", ".."),
        ("specs other/.git other/a", "other/a", "."),
        ("notebooks/project", "notebooks/project", "."),
        ("notebooks project", "project", "."),
    ],
)
def test_the_workspace_is_the_nearest_one(monkeypatch, folders, start, found):
    for folder in folders.split():
        Path(folder).mkdir(parents=True)
    monkeypatch.chdir(start)
    assert workspace() == Path(found)


@pytest.mark.parametrize("folder", [".", "notebooks", "notebooks/drafts", "specs/cases"])
def test_check_reads_the_same_files_from_every_folder(case, command, rewrite, monkeypatch, folder):
    monkeypatch.chdir(folder)
    code, printed = command("check")
    assert code == 0 and f"Checked 1 spec, 1 case. The files are those in {case.parents[1]}.\nAll 2 passed." in printed
    rewrite(case, lambda data: data["runs"][0]["steps"][0]["state"].update(enemyHp=1))
    code, printed = command("check")
    assert code == 1 and "enemyHp is 47, expected 1" in printed and "1 of 2 failed." in printed


def test_check_takes_what_a_cell_saved_beside_its_notebook_and_no_checkpoint(case, command, ashdeck):
    saved(ashdeck, "e", "notebooks/specs/cases/stray.json")
    (checkpoint := case.parent / ".ipynb_checkpoints" / "one-checkpoint.json").parent.mkdir()
    checkpoint.write_bytes(b"{")
    code, printed = command("check")
    assert code == 0 and "Checked 1 spec, 2 cases." in printed and "stray.json" in printed


def test_files_that_cannot_be_used_are_named_and_the_rest_are_checked(case, command, pig):
    saved(pig, "roll", "specs/cases/a-pig.json")
    Path("specs/broken.json").write_bytes(b"{")
    del registered()["pig"]
    code, printed = command("check")
    assert code == 2 and "one.json: the rules match" in printed and "2 of 4 passed." in printed
    assert (
        f"Not checked, for the reasons above: {Path('specs/broken.json')}, {Path('specs/cases/a-pig.json')}" in printed
    )
    assert "--game FILE.py" in next(line for line in printed.splitlines() if "unknown game 'pig'" in line)
    code, printed = command("check", "--game", "gone.py")
    assert code == 2 and "gone.py: cannot be read" in printed and "2 of 5 passed." in printed


def test_rules_that_crash_fail_their_own_file_only(case, command, pig, monkeypatch):
    pig.change({"targets": [{"id": "any", "metric": "banked", "low": 0}]}).save("specs/a-pig.json")
    monkeypatch.setattr(type(registered()["pig"]), "reset", lambda *_: 1 / 0)
    code, printed = command("check")
    assert code == 1 and "ZeroDivisionError" in printed and "one.json: the rules match" in printed


@pytest.mark.slow
def test_with_no_files_of_its_own_check_says_that_it_takes_the_shipped_ones(command, monkeypatch):
    monkeypatch.setattr("workbench.cli.check._targets", lambda *_: ("spec", "seen", (), ()))
    code, printed = command("check")
    assert code == 0 and "farm.json: seen" in printed and "1 manifest" in printed and "2 cases" in printed
    assert f"no JSON files in {Path.cwd() / 'specs'}, so the shipped files were checked, and none of yours" in printed


@pytest.mark.slow
def test_the_other_commands_keep_to_the_workspaces_folders(case, command, monkeypatch):
    root = Path.cwd()
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("6 * 7")]), START)
    monkeypatch.chdir("notebooks/drafts")
    assert [command(*words.split())[0] for words in ("vectors", "page cards", "export", "refresh")] == [0] * 4
    assert all(
        (root / "exports" / name).is_file() for name in ("vectors/mine.json", "cards.html", "site/00-start.html")
    )
    assert read_json(root / START)["cells"][0]["outputs"][0]["data"] == {"text/plain": ["42"]}
    assert laid_out_around().resolve() == root and list(Path().iterdir()) == []
