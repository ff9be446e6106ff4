"""What run.py installs and runs. pip and the tools are stood in for here, and tests/installed.py uses the real ones."""

import importlib.util
import re
import shlex
import shutil
import sys
from pathlib import Path
from unittest.mock import MagicMock

import pytest

from workbench.cli import _parser

ROOT = Path(__file__).parents[1]


@pytest.fixture
def clone(tmp_path, monkeypatch):
    (tmp_path / "workbench").mkdir()
    shutil.copytree(ROOT / "workbench/cli", tmp_path / "workbench/cli")
    for name in ("run.py", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    spec = importlib.util.spec_from_file_location("run", tmp_path / "run.py")
    spec.loader.exec_module(script := importlib.util.module_from_spec(spec))

    def create(*_, **__):
        script.TOOLS.mkdir(parents=True, exist_ok=True)
        for tool in (script.PYTHON, script.TOOLS / "pip"):
            Path(tool).touch()

    script.venv, script.signal, script.subprocess = MagicMock(create=create), MagicMock(), MagicMock()
    script.subprocess.call.return_value = script.subprocess.Popen().wait.return_value = 0

    def run(line):
        """What was installed, if anything, and the last command with its folder."""
        script.subprocess.call.reset_mock()
        monkeypatch.setattr(sys, "argv", ["run.py", *shlex.split(line, comments=True)])
        assert script.main() == 0
        installs, last = script.subprocess.call.call_args_list, script.subprocess.Popen.call_args
        return [call.args[0][-1] for call in installs], last.args[0], last.kwargs["cwd"]

    script.run = run
    return script


def test_a_task_installs_only_what_it_needs_and_only_once(clone):
    lines = ("install", "lab", "check", "refresh", "new a", "quick", "lab", "test", "lint", "bench", "audit a")
    assert [clone.run(line)[0] for line in lines] == [[], ["."], [], [], [], [".[dev]"], [], [], [], [], []]
    (clone.ROOT / "pyproject.toml").write_text("changed", encoding="utf-8")
    assert [clone.run(line)[0] for line in ("lab", "lint")] == [["."], [".[dev]"]]
    Path(clone.PYTHON).unlink()
    assert clone.run("lab")[0] == ["."]


def test_a_failed_install_is_tried_again_and_a_typo_installs_nothing(clone):
    clone.subprocess.call.return_value = 1
    with pytest.raises(SystemExit, match="The install failed"):
        clone.run("lab")
    with pytest.raises(SystemExit, match="python run.py lab"):
        clone.run("lba")
    clone.subprocess.call.return_value = 0
    assert clone.run("lab")[0] == ["."]


def test_a_path_counts_from_where_it_is_typed(clone):
    lines = ("lab mine", "check mine.json", "new a", "lab --port=8890", "check", "refresh", "test tests/base")
    assert [clone.run(line)[2] for line in lines] == [Path.cwd()] * 3 + [clone.ROOT] * 4


def test_the_readmes_commands_need_nothing_on_the_path_but_python(clone):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.DOTALL)
    lines = "".join(blocks).splitlines()
    assert len(lines) > 3 and all(line.startswith("python run.py ") for line in lines)
    for _, command, _ in (clone.run(line.removeprefix("python run.py ")) for line in lines):
        if command[:4] == clone.WORKBENCH:
            _parser().parse_args(command[4:])
