"""An export leaves the designer's files as they were, though its notebook writes to them."""

import subprocess
import sys

import pytest
from nbformat.v4 import new_code_cell

from tests.reports.test_site import write

pytestmark = pytest.mark.slow

WRITES = """import os, shutil, pathlib
from workbench.base.json_files import write_json
write_json("../tuned.json", {"damage": 17})
print("read back", open("../tuned.json").read().split()[2])
for name in ("../log.txt", "../new.txt", "../new.txt"):
    with open(name, "a") as file:
        file.write("more")
os.remove("../gone.txt")
shutil.rmtree("../plots")
"""
CANCEL = "import signal, time\nos.kill(int(os.environ['JPY_PARENT_PID']), signal.SIGTERM)\ntime.sleep(60)"


@pytest.mark.parametrize(("ending", "code"), [("", 0), ("os._exit(1)", 2), (CANCEL, 130)])
def test_files_that_a_notebook_replaces_extends_or_deletes_are_kept(tmp_path, ending, code):
    (tmp_path / "plots").mkdir()
    theirs = [tmp_path / name for name in ("tuned.json", "log.txt", "gone.txt", "plots/a.png")]
    for path in theirs:
        path.write_bytes(path.name.encode())
    dates = [path.stat().st_mtime_ns for path in theirs]
    notebook = write(tmp_path / "notebooks" / "mine.ipynb", new_code_cell(WRITES + ending))
    command = [sys.executable, "-m", "workbench", "export", notebook, "--out", tmp_path / "site"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == code, done.stderr
    assert [path.read_bytes() for path in theirs] == [path.name.encode() for path in theirs]
    assert [path.stat().st_mtime_ns for path in theirs] == dates
    assert (tmp_path / "new.txt").read_bytes() == b"moremore" and done.stdout.count("Kept your") == 4
    assert code or "read back 17" in (tmp_path / "site" / "mine.html").read_text(encoding="utf-8")
