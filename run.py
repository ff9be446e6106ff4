"""Sets up .venv when it is missing or out of date, then runs a task. It needs only Python 3.11 or newer.

python run.py lab [DIR]        open JupyterLab at the start notebook
python run.py test [ARGS]      unit tests, notebooks and browser tests; ARGS go to pytest
python run.py quick [ARGS]     only the tests that are not marked slow
python run.py lint             ruff, mypy and import-linter
python run.py refresh [FILES]  run the notebooks and save their outputs
python run.py check [SPECS]    measure the specs' design targets
python run.py install [HOW]    install a wheel, or a git URL, into a clean environment and try it there
python run.py bench [NAMES]    the benchmarks
"""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
TOOLS = VENV / ("Scripts" if os.name == "nt" else "bin")

# A notebook's cells share a kernel, so each file stays with one worker.
PYTEST = ["pytest", "--numprocesses=logical", "--maxprocesses=4", "--dist=loadfile"]

TASKS = {
    "lab": [["workbench", "lab"]],
    "test": [PYTEST],
    "quick": [[*PYTEST, "-m", "not slow"]],
    "lint": [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]],
    "refresh": [["workbench", "refresh"]],
    "check": [["workbench", "check"]],
    "install": [["python", "-m", "tests.installed"]],
    "bench": [["python", "-m", "tests.benchmarks"]],
}
DEFAULT_ARGUMENTS = {"refresh": ["notebooks", *sorted(map(str, ROOT.glob("workbench/starters/*/notebook.ipynb")))]}


def set_up() -> None:
    stamp = VENV / "installed"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    if stamp.is_file() and stamp.read_text(encoding="ascii") == wanted:
        return
    print("Installing into .venv. This takes a few minutes the first time.", flush=True)
    if not any(TOOLS.glob("pip*")):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    if subprocess.call([TOOLS / "python", "-m", "pip", "install", "--quiet", "--editable", ".[dev]"], cwd=ROOT):
        sys.exit("The install failed: see pip's message above.")
    stamp.write_text(wanted, encoding="ascii")


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this file may be run by any Python)
        sys.exit(f"Python 3.11 or newer is needed, and this is {sys.version.split()[0]}.")
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    set_up()
    environment = os.environ | {"PATH": f"{TOOLS}{os.pathsep}{os.environ.get('PATH', '')}"}
    # The task decides what Ctrl-C means.
    signal.signal(signal.SIGINT, lambda *_: None)
    given = sys.argv[2:] or DEFAULT_ARGUMENTS.get(sys.argv[1], [])
    for tool, *arguments in TASKS[sys.argv[1]]:
        if code := subprocess.call([TOOLS / tool, *arguments, *given], cwd=ROOT, env=environment):
            return code
    return 0


if __name__ == "__main__":
    sys.exit(main())
