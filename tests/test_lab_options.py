"""What `workbench lab` hands to JupyterLab, as Jupyter's own parser reads it. No server is started."""

import os
import shlex
import sysconfig
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import MagicMock

import pytest
from jupyter_server import serverapp
from jupyterlab.labapp import LabApp
from traitlets.config.loader import KVArgParseConfigLoader

from workbench.cli import lab, main
from workbench.workspace import START


@pytest.fixture
def started(tmp_path, monkeypatch):
    """Runs the command, and gives Jupyter's settings and its environment."""
    monkeypatch.chdir(tmp_path)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    for name in ("subprocess", "signal", "trust_shipped_notebooks"):
        monkeypatch.setattr(lab, name, MagicMock())
    monkeypatch.setattr(lab, "warming", nullcontext)
    monkeypatch.setattr("workbench.workspace._LAID_OUT", {"notebooks": START.name, "specs": "cards.json"})

    def start(line):
        main(["lab", *line.split()])
        (command,), options = lab.subprocess.Popen.call_args
        aliases = serverapp.aliases | LabApp.aliases
        flags = serverapp.flags | LabApp.flags
        loader = KVArgParseConfigLoader(
            command[4:], aliases=aliases, flags=flags, classes=[serverapp.ServerApp, LabApp]
        )
        config = loader.load_config()
        assert loader.extra_args == []
        return {**config.LabApp, **config.NotebookApp, **config.ServerApp}, options["env"]

    return start


@pytest.mark.parametrize(
    ("line", "differences"),
    [
        ("", {}),
        ("--ip=127.0.0.2", {"ip": "127.0.0.2"}),
        ("--ip localhost --port 8890", {"ip": "localhost", "port": 8890}),
        ("--ServerApp.ip ::1", {"ip": "::1"}),
        ("--KernelManager.ip=127.0.0.3", {}),
        ("--no-browser mine --port=8890", {"open_browser": False, "port": 8890, "root_dir": "mine"}),
        ("--port 8890 mine --allow-root", {"port": 8890, "root_dir": "mine", "allow_root": True}),
        ("--notebook-dir=mine", {"root_dir": "mine"}),
        ("--notebook-dir mine", {"root_dir": "mine"}),
        ("--ServerApp.root_dir=~/mine", {"root_dir": "home/mine"}),
        ("--ServerApp.root_dir a --NotebookApp.notebook_dir=b", {"root_dir": "b"}),
        ("a/b#c --notebook-dir=a", {"root_dir": "a", "default_url": "/lab/tree/b%23c/notebooks/00-start.ipynb"}),
        ("--LabApp.default_url=/lab", {"default_url": "/lab"}),
        ("--ServerApp.default_url /lab", {"default_url": "/lab"}),
        ("--ServerApp.allow_root=False", {"allow_root": False}),
    ],
)
def test_the_users_options_win_and_the_safe_ones_stay(started, line, differences):
    settings, _ = started(line)
    expected = {"ip": "127.0.0.1", "root_dir": ".", "default_url": "/lab/tree/notebooks/00-start.ipynb"} | differences
    expected["root_dir"] = str(Path(expected["root_dir"]).resolve())
    assert {name: settings.get(name) for name in expected} == expected and "token" not in settings
    assert len(list(Path(expected["root_dir"]).rglob(START.name))) == len(list(Path().rglob(START.name))) == 1


def test_a_top_folder_above_the_workspace_gets_no_files(started, monkeypatch):
    started("mine")
    monkeypatch.chdir("mine")
    settings, _ = started("--notebook-dir=..")
    assert settings["default_url"] == "/lab/tree/mine/notebooks/00-start.ipynb" and os.listdir("..") == ["mine"]  # noqa: PTH208


def test_a_top_folder_elsewhere_must_exist_and_has_no_start_notebook(started, capsys):
    assert main(["lab", "mine", "--notebook-dir=other"]) == 2 and "other: is not a folder" in capsys.readouterr().err
    Path("other").mkdir()
    assert "default_url" not in started("mine --notebook-dir=other")[0]


def test_terminals_find_the_command_of_an_environment_that_is_not_activated(started, monkeypatch):
    monkeypatch.setenv("PATH", "theirs")
    monkeypatch.setenv("SHELL", "/my shells/zsh")
    settings, environment = started("")
    assert environment["PATH"].split(os.pathsep) == [sysconfig.get_path("scripts"), "theirs"]
    assert os.name == "nt" or shlex.split(settings["terminado_settings"]["shell_command"]) == ["/my shells/zsh"]
