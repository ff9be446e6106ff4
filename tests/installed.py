"""Installs the package into a clean environment outside the checkout, and uses it there as a designer would.

python -m tests.installed [wheel|git|clone]    git installs the last commit; clone follows the README in a copy of it
"""

import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
import venv
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
NOTEBOOK = "notebooks/00-start.ipynb"
SCRIPTS = "Scripts" if os.name == "nt" else "bin"
PATIENCE = 600  # seconds
IS_INSTALLED = "import workbench; assert 'site-packages' in workbench.__file__"
# Run by the new environment's Python, which has Jupyter's own client libraries.
TYPE_IN_A_TERMINAL = """
import json, re, sys, urllib.request, websocket

url, token, *lines = sys.argv[1:]
direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
name = json.load(direct.open(f"{url}api/terminals?token={token}", b""))["name"]
address = f"ws{url.removeprefix('http')}terminals/websocket/{name}?token={token}"
terminal = websocket.create_connection(address, timeout=600, http_no_proxy=["*"])
for line in lines:
    print("terminal $", line, flush=True)
    terminal.send(json.dumps(["stdin", f'{line}; echo "ended $?."\\r']))
    shown = ""
    while not (ended := re.search(r"ended (\\w+)\\.", shown)):
        kind, text = json.loads(terminal.recv())
        shown += text if kind == "stdout" else ""
    if ended[1] not in ("0", "True"):
        sys.exit(shown)
"""


def readme_commands():
    """Those that end by themselves, and soon."""
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.DOTALL)
    lines = [line.partition("#")[0].strip() for line in "".join(blocks).splitlines()]
    return [line for line in lines if line not in ("python run.py lab", "python run.py test")]


class Machine:
    """A folder to work in, and a shell in which no environment is activated."""

    def __init__(self, home):
        self.home, self.work = home, home / "my game 游戏"
        self.work.mkdir()
        theirs = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "VIRTUAL_ENV")}
        path = [folder for folder in os.get_exec_path() if not any(Path(folder).glob("workbench*"))]
        folders = ("WORKBENCH_CACHE_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR")
        self.environment = theirs | {"PATH": os.pathsep.join(path)} | {name: str(home / name) for name in folders}

    def run(self, *command, shell=False):
        print("$", *(word for word in command if "\n" not in str(word)), flush=True)
        subprocess.run(command[0] if shell else command, shell=shell, cwd=self.work, env=self.environment, check=True)

    @contextmanager
    def lab(self, *command, python):
        """Yields a function that types lines into one of its terminals."""
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        command = [*command, "--no-browser", "--ip", "127.0.0.1", "--port", str(port), "--notebook-dir=."]
        print("$", *command, flush=True)
        log, runtime, began = self.home / "lab.log", self.home / "JUPYTER_RUNTIME_DIR", time.monotonic()
        with log.open("wb") as output:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            server = subprocess.Popen(command, cwd=self.work, env=self.environment, **streams)
        try:
            while b"is running at" not in log.read_bytes():
                assert server.poll() is None and time.monotonic() - began < PATIENCE, log.read_text(encoding="utf-8")
                time.sleep(0.2)
            info = json.loads(next(runtime.glob("jpserver-*.json")).read_bytes())
            assert (info["hostname"], info["port"], Path(info["root_dir"])) == ("127.0.0.1", port, self.work.resolve())
            typing = [python, "-c", TYPE_IN_A_TERMINAL, info["url"], info["token"]]
            yield lambda lines: subprocess.run([*typing, *lines], env=self.environment, check=True)
        finally:
            server.terminate()
            server.wait(PATIENCE)


def try_installed(how, machine):
    venv.create(machine.home / "env", with_pip=True)
    python, workbench = (machine.home / "env" / SCRIPTS / tool for tool in ("python", "workbench"))
    if how == "wheel":
        machine.run(python, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", machine.home, ROOT)
    source = next(machine.home.glob("*.whl")) if how == "wheel" else f"git+{ROOT.as_uri()}"
    machine.run(python, "-m", "pip", "install", "--quiet", source)
    machine.run(python, "-c", IS_INSTALLED)
    machine.run(workbench, "check")
    with machine.lab(workbench, "lab", python=python) as type_in:
        type_in([line.replace("python run.py", "workbench") for line in readme_commands()])
    machine.run(workbench, "check", "specs/cards.json", "specs/cards.manifest.json")
    machine.run(python, "-m", "pytest", "-q", "--nbval", "--nbval-current-env", NOTEBOOK)
    machine.run(workbench, "export", NOTEBOOK)
    machine.run(workbench, "compare", "cards-rich", "--set", "params.enemyHp=110", "--report", "cards.html")
    machine.run(workbench, "page", "cards", "--out", "ashdeck.html")


def try_clone(machine):
    machine.run("git", "clone", "--quiet", ROOT, ".")
    for line in readme_commands():
        machine.run(line, shell=True)
    python = machine.work / ".venv" / SCRIPTS / "python"
    machine.run(python, "-c", "from importlib.util import find_spec; assert not find_spec('mypy')")
    with machine.lab("python", "run.py", "lab", python=python) as type_in:
        type_in([*(line.replace("skirmish", "second") for line in readme_commands()), "workbench --help"])


if __name__ == "__main__":
    if sys.argv[1:] not in ([], ["wheel"], ["git"], ["clone"]):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        if sys.argv[1:] == ["clone"]:
            try_clone(Machine(Path(folder)))
        else:
            try_installed(sys.argv[1] if sys.argv[1:] else "wheel", Machine(Path(folder)))
