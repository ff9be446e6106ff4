"""Installs what a task needs into .venv, and then runs it. It needs only Python 3.11 or newer.

python run.py lab [DIR]        open JupyterLab at the start notebook
python run.py COMMAND [ARGS]   any other `workbench` command, such as new, simulate, audit or compare
python run.py refresh [FILES]  run the notebooks and save their outputs
python run.py check [SPECS]    measure the specs' design targets

For developers:
python run.py test [ARGS]      unit tests, notebooks and browser tests; ARGS go to pytest
python run.py quick [ARGS]     only the tests that are not marked slow
python run.py lint             ruff, mypy and import-linter
python run.py install [HOW]    try a wheel, a git URL or a fresh clone in a clean environment
python run.py bench [NAMES]    the benchmarks
python run.py fuzz [MINUTES]   random rules as machine code and as Python, for an hour by default
"""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
TOOLS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(TOOLS / ("python.exe" if os.name == "nt" else "python"))

# Not workbench.exe, which Windows would not let a later install replace while the lab is open.
WORKBENCH = [PYTHON, "-P", "-m", "workbench"]
PYTEST = [str(TOOLS / "pytest"), "--numprocesses=logical", "--maxprocesses=4"]
RUFF = str(TOOLS / "ruff")

DEVELOPERS_TASKS = {
    "test": [PYTEST],
    "quick": [[*PYTEST, "-m", "not slow"]],
    "lint": [[RUFF, "check"], [RUFF, "format", "--check"], [str(TOOLS / "mypy")], [str(TOOLS / "lint-imports")]],
    "bench": [[PYTHON, "-m", "tests.benchmarks"]],
    "fuzz": [[PYTHON, "-m", "tests.compiler.fuzz"]],
}
ALL_NOTEBOOKS = ["notebooks", *sorted(map(str, ROOT.glob("workbench/starters/*/notebook.ipynb")))]


def set_up(is_for_developers: bool) -> None:
    """The stamp says what is installed. The developers' extras include all the rest."""
    stamp, wanted = VENV / "installed", ".[dev]" if is_for_developers else "."
    version = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    has_python = Path(PYTHON).exists()  # it is a link, which an upgrade of Python may break
    if has_python and stamp.is_file() and stamp.read_text("ascii") in (f"{version} {wanted}", f"{version} .[dev]"):
        return
    print("Installing into .venv. This takes a few minutes the first time.", flush=True)
    if not (has_python and any(TOOLS.glob("pip*"))):
        venv.create(VENV, clear=not has_python, with_pip=True, symlinks=os.name != "nt")
    # Where a library's newest release has no wheel, an older one is better than a build that needs a compiler.
    wheels = ["--prefer-binary", "--only-binary=llvmlite,numba"]
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", *wheels, "--editable", wanted], cwd=ROOT):
        sys.exit("The install failed: see pip's message above. The README's limits say which machines can install.")
    stamp.write_text(f"{version} {wanted}", encoding="ascii")


def prepared(task: str, given: list[str]) -> tuple[list[list[str]], Path]:
    """Install what the task needs, and give its commands and the folder to run them in."""
    if task == "install":  # it makes an environment of its own
        return [[sys.executable, "-m", "tests.installed", *given]], ROOT
    set_up(task in DEVELOPERS_TASKS)
    if task in DEVELOPERS_TASKS:
        return [[*command, *given] for command in DEVELOPERS_TASKS[task]], ROOT
    if task == "refresh" and not given:
        return [[*WORKBENCH, task, *ALL_NOTEBOOKS]], ROOT
    is_about_checkout = all(word.startswith("-") for word in given) if task == "lab" else task == "check" and not given
    return [[*WORKBENCH, task, *given]], ROOT if is_about_checkout else Path.cwd()


def run_to_its_end(command: list[str], folder: Path, environment: dict[str, str]) -> int:
    """The task decides what Ctrl-C means. A request to stop is passed on, or the lab would outlive us."""
    signal.signal(signal.SIGINT, lambda *_: None)
    task = subprocess.Popen(command, cwd=folder, env=environment)
    signal.signal(signal.SIGTERM, lambda *_: task.terminate())
    return task.wait()


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this file may be run by any Python)
        sys.exit(f"Python 3.11 or newer is needed, and this is {sys.version.split()[0]}.")
    commands_known = [file.stem for file in ROOT.glob("workbench/cli/[!_]*.py")]
    if len(sys.argv) < 2 or sys.argv[1] not in ("install", *DEVELOPERS_TASKS, *commands_known):
        sys.exit(__doc__)
    try:
        commands, folder = prepared(sys.argv[1], sys.argv[2:])
    except KeyboardInterrupt:
        return 130
    environment = os.environ | {"PATH": os.pathsep.join([str(TOOLS), *os.get_exec_path()])}
    if sys.argv[1:] in (["check"], ["refresh"]):  # the shipped files' runs are nobody's experiments
        environment["WORKBENCH_HISTORY"] = "off"
    for command in commands:
        if code := run_to_its_end(command, folder, environment):
            return code
    if sys.argv[1] == "new" and not shutil.which("workbench"):
        print(f"In this shell, type `python {sys.argv[0]}` in place of `workbench`.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
