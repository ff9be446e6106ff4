"""JupyterLab's command line and surroundings. It aborts if a setting is given twice, so the user's replace ours."""

import os
import re
import sys
import sysconfig
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from urllib.parse import quote

from workbench.base.paths import as_path

_EXTENSIONS = Path(__file__).parents[1] / "widgets" / "labextension"
_CONFIG = Path(__file__).with_name("jupyter_config")
_OPTION = re.compile(r"--?(?:(?:Server|Lab|Notebook)App\.)?([\w-]+)(?:=(.*))?", re.DOTALL)


def with_values_joined(words: Sequence[str]) -> list[str]:
    """`--port 8890` as `--port=8890`, or the number would be taken for the folder."""
    joined: list[str] = []
    for word in words:
        is_value = joined and not word.startswith("-") and re.fullmatch(r"--\w[^=]*", joined[-1])
        if is_value and joined[-1].removeprefix("--") not in _switches():
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


@cache
def _switches() -> set[str]:
    """The options that take no value."""
    from jupyter_server.serverapp import flags
    from jupyterlab.labapp import LabApp

    return {"help", *flags, *LabApp.flags}


def _setting(option: str) -> tuple[str, str | None]:
    """The server's setting that an option names, in any of its spellings, and its value. Otherwise no name."""
    if not (found := _OPTION.fullmatch(option)):
        return "", None
    return found[1].replace("-", "_").replace("notebook_dir", "root_dir"), found[2]


def root_in(options: Sequence[str]) -> Path | None:
    """The top folder that the options ask for."""
    roots = [value for name, value in map(_setting, options) if name == "root_dir" and value]
    return as_path(roots[-1]) if roots else None


def command(root: Path, start: Path, options: Sequence[str]) -> list[str]:
    """On loopback, with its own token, and opening at `start`, unless `options` say otherwise."""
    root, start = root.resolve(), start.parent.resolve() / start.name
    ours = ["--ip=127.0.0.1"]
    if start.is_relative_to(root):
        ours.append(f"--LabApp.default_url=/lab/tree/{quote(start.relative_to(root).as_posix())}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # in a container, root is often the only user
        ours.append("--allow-root")
    if os.name != "nt" and not sys.stdout.isatty():  # Jupyter would use a login shell, which may reset PATH
        shell = re.sub(r"[^\w/]", r"\\\g<0>", os.environ.get("SHELL") or "sh")  # Jupyter would strip quotes
        ours.append(f"--ServerApp.terminado_settings=shell_command={shell}")
    given = {_setting(option)[0] for option in options}
    return [
        *(sys.executable, "-P", "-m", "jupyterlab"),  # -P: import nothing from the designer's folder
        f"--ServerApp.root_dir={root}",
        f"--LabApp.extra_labextensions_path={_EXTENSIONS}",  # a list, to which the user's are added
        *(option for option in ours if _setting(option)[0] not in given),
        *(option for option in options if _setting(option)[0] != "root_dir"),
    ]


def environment() -> dict[str, str]:
    """With this install's commands first on PATH, so that terminals and `!` cells find `workbench`.

    Our settings turn off the prompt about Jupyter's news. They are only defaults, so the user's own win.
    """
    homes = [sysconfig.get_path("scripts", sysconfig.get_preferred_scheme(kind)) for kind in ("prefix", "user")]
    home = next((home for home in homes if any(Path(home).glob("workbench*"))), homes[0])
    return os.environ | {
        "PATH": os.pathsep.join(dict.fromkeys([home, *os.get_exec_path()])),
        "JUPYTER_CONFIG_PATH": os.pathsep.join(filter(None, [os.environ.get("JUPYTER_CONFIG_PATH"), str(_CONFIG)])),
    }
