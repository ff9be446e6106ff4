"""The workspace's log of experiments."""

import inspect
import json
import re
import shutil
import sqlite3
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime, timedelta
from importlib import import_module
from pathlib import Path

import pytest

import workbench as wb
from workbench.cli import main
from workbench.game.registry import register_kept
from workbench.tools.history import log

FIXTURES = Path(__file__).parents[1] / "fixtures"
PIG, PIG_HASH = FIXTURES / "v1" / "pig", "7b66f290ccc4"


@pytest.fixture
def pig(tmp_path, monkeypatch):
    monkeypatch.delenv("WORKBENCH_HISTORY")
    for folder in ("specs", "notebooks"):
        (tmp_path / folder).mkdir()
    monkeypatch.chdir(tmp_path / "notebooks")
    with register_kept():
        wb.load_game(PIG / "pig.py")
        yield wb.load(PIG / "spec.json")


def compared(pig):
    return wb.compare(pig, pig.change({"turns": 2}), 20, "steady")


def test_a_finding_is_logged_with_its_specs_rules_and_bot(pig, tmp_path, monkeypatch):
    assert wb.history().empty and not (tmp_path / ".workbench").exists()
    comparison = compared(pig)
    sweep = wb.sweep(pig, {"turns": range(2, 4)}, 10, "steady")
    monkeypatch.chdir(tmp_path)
    last, first = wb.history().to_dict("records")
    assert timedelta(0) <= datetime.now() - first.pop("when") < timedelta(minutes=5)
    assert first == {
        "tool": "compare",
        "finding": comparison.finding,
        "specs": [PIG_HASH, pig.change({"turns": 2}).hash],
        "rules": comparison.provenance[0].rules,
        "bot": "steady",
        "tried": "pig, pig (turns 7 → 2), seeds=20",
    }
    assert (last["finding"], last["tried"]) == (sweep.finding, "pig, grid={'turns': range(2, 4)}, seeds=10")
    assert [wb.load(each) for each in first["specs"]] == [pig, pig.change({"turns": 2})]
    assert (tmp_path / ".workbench" / ".gitignore").read_text("utf-8") == "*\n"
    assert comparison.finding[-30:] in wb.history().tail(1)._repr_html_()


def test_the_tools_inside_a_tool_a_report_or_a_command_are_not_logged(pig):
    metric = compared(pig).table.index[0]
    tuned = wb.tune(pig, {"turns": (2, 4)}, [{"id": "some", "metric": metric, "low": 0, "runs": 10}], trials=3)
    assert wb.load(tuned.spec.hash).differences(tuned.spec) == {}
    options = ["--set", "turns=2", "--seeds", "10", "--report", "r.html", "--curve", "turn"]
    assert main(["compare", str(PIG / "spec.json"), *options]) == 0
    assert wb.history().tool.tolist() == ["compare", "tune", "compare"]


def test_a_hash_in_a_table_of_runs_leads_back_too(pig):
    runs = wb.simulate(changed := pig.change({"turns": 3}), 5)
    assert wb.load(runs.attrs["spec_hash"]) == wb.load(changed.hash[:6]) == changed and wb.history().empty
    with pytest.raises(wb.SpecError, match="abcdef012345: is no file, and no spec in .*history.db has that hash"):
        wb.load("abcdef012345")


def test_every_public_function_that_gives_a_finding_is_logged():
    from workbench.tools.common.result import Result

    packages = [wb, *(import_module(f"workbench.games.{name}") for name in ("cards", "farm", "racer", "balloons"))]
    functions = [each for p in packages for name in p.__all__ if inspect.isfunction(each := getattr(p, name))]
    kinds = [Result]
    for kind in kinds:
        kinds += kind.__subclasses__()
    names = {kind.__name__ for kind in kinds}
    tools = [each for each in functions if names & set(re.findall(r"\w+", str(each.__annotations__["return"])))]
    assert len(tools) > 30 and [each.__name__ for each in tools if not hasattr(each, "__wrapped__")] == ["load_bot"]


def test_it_can_be_switched_off(pig, tmp_path, monkeypatch):
    monkeypatch.setenv("WORKBENCH_HISTORY", "off")
    compared(pig), wb.simulate(pig, 2)
    assert not (tmp_path / ".workbench").exists()


@pytest.mark.parametrize(
    ("fault", "cause"), [("file", "File exists"), ("damaged", "not a database"), ("newer", "Upgrade the workbench")]
)
def test_failing_to_write_fails_no_experiment_and_is_said_once(pig, fault, cause, caplog):
    expected, file = compared(pig).finding, log.log_file()
    if fault == "file":
        shutil.rmtree(file.parent)
        file.parent.touch()
    elif fault == "damaged":
        file.write_bytes(b"something else" * 100)
    else:
        with closing(sqlite3.connect(file)) as database:
            database.execute("pragma user_version = 2")
    with warnings.catch_warnings(action="error"):
        assert compared(pig).finding == compared(pig).finding == expected
    assert [cause in message for message in caplog.messages] == [True]
    if fault != "file":
        with pytest.raises(wb.SpecError, match=cause):
            wb.history()


def test_kernels_that_write_at_once_lose_nothing(pig):
    code = """if True:
        import sys
        from workbench.tools.history import log
        for n in range(40):
            log.write([], lambda: dict.fromkeys(log.COLUMNS, f"{sys.argv[1]} {n}") | {"when": 1e9, "specs": "[]"})"""
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: subprocess.run([sys.executable, "-c", code, name], check=True), "abc"))
    assert sorted(wb.history().finding) == sorted(f"{name} {n}" for name in "abc" for n in range(40))


def test_a_spec_whose_game_has_other_fields_now_says_so(pig):
    compared(pig)
    source = (PIG / "pig.py").read_text("utf-8")
    Path("new.py").write_text(re.sub(r"\n    turns:", r"\n    added: int = 1\g<0>", source, count=1), "utf-8")
    wb.load_game("new.py")
    with pytest.warns(UserWarning, match="the game's fields have changed since"):
        assert wb.load(PIG_HASH).turns == 7


def test_a_history_of_version_1_opens(pig, tmp_path):
    shutil.copytree(FIXTURES / "v5" / "history", tmp_path / ".workbench")
    (entry,) = wb.history().itertuples()
    assert (entry.tool, entry.bot, entry.specs[0]) == ("compare", "steady", PIG_HASH)
    assert wb.load(PIG_HASH).to_data() == json.loads((PIG / "spec.json").read_bytes())
    assert wb.load(entry.specs[1]).turns == 2
