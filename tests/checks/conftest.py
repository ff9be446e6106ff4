import json

import pytest

import workbench as wb
from tests.checks.pig import PLAIN, run_cell
from workbench.cli import main
from workbench.game.registry import registered


@pytest.fixture(autouse=True)
def _clean_slate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("pig", "stroke"):
        registered().pop(name, None)
    yield
    for name in ("pig", "stroke"):
        registered().pop(name, None)


@pytest.fixture
def pig():
    run_cell(PLAIN)
    return wb.load("pig")


@pytest.fixture
def command(capsys):
    """Runs `workbench`, and gives its exit code and all that it printed."""

    def run(*arguments):
        code, printed = main([str(argument) for argument in arguments]), capsys.readouterr()
        return code, printed.out + printed.err

    return run


@pytest.fixture
def rewrite():
    """Changes a JSON file's data in place."""

    def change(path, edit):
        edit(data := json.loads(path.read_bytes()))
        path.write_text(json.dumps(data), encoding="utf-8")
        return path

    return change
