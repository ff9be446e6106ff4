"""Installs the package into a clean environment outside the checkout, and uses it there as a designer would.

python -m tests.installed [wheel|git]    git installs the last commit
"""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
NOTEBOOK = "notebooks/00-start.ipynb"
LAY_OUT = "import pathlib, workbench.workspace as w; assert 'site-packages' in w.__file__; w.lay_out(pathlib.Path())"


def try_installed(how, home):
    tools = home / "env" / ("Scripts" if os.name == "nt" else "bin")
    work = home / "my game 游戏"
    work.mkdir()
    environment = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "VIRTUAL_ENV")}
    environment |= {"PATH": f"{tools}{os.pathsep}{os.environ['PATH']}", "WORKBENCH_CACHE_DIR": str(home / "cache")}

    def run(tool, *arguments):
        print("$", tool, *arguments, flush=True)
        subprocess.run([tools / tool, *arguments], cwd=work, env=environment, check=True)

    venv.create(home / "env", with_pip=True)
    if how == "wheel":
        run("python", "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", home, ROOT)
    source = next(home.glob("*.whl")) if how == "wheel" else f"git+{ROOT.as_uri()}"
    run("python", "-m", "pip", "install", "--quiet", source)
    run("workbench", "check")
    run("python", "-c", LAY_OUT)
    run("workbench", "check", "specs/cards.json", "specs/cards.manifest.json")
    run("pytest", "-q", "--nbval", "--nbval-current-env", NOTEBOOK)
    run("workbench", "export", NOTEBOOK)
    run("workbench", "compare", "cards-rich", "--set", "params.enemyHp=110", "--report", "change.html")
    run("workbench", "page", "cards", "--out", "ashdeck.html")


if __name__ == "__main__":
    if sys.argv[1:] not in ([], ["wheel"], ["git"]):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        try_installed(sys.argv[1] if sys.argv[1:] else "wheel", Path(folder))
