"""Ctrl-C while a notebook runs."""

import os
import signal
import subprocess
import sys
import time

import nbformat
import psutil
import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")

CELL = "import pathlib, signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\npathlib.Path('begun').touch()\nwhile 1: 0"


@pytest.mark.slow
@pytest.mark.parametrize(("command", "moment"), [("refresh", "cell"), ("export", "cell"), ("refresh", "start")])
def test_it_ends_with_one_line_no_kernel_and_no_change(tmp_path, command, moment):
    notebook = tmp_path / "endless.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CELL)]), notebook)
    before, arguments = notebook.read_bytes(), [sys.executable, "-m", "workbench", command, notebook.name]
    with psutil.Popen(
        arguments,
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:

        def kernels():
            return [child for child in process.children() if "ipykernel_launcher" in child.cmdline()]

        while not (kernels() and (moment == "start" or (tmp_path / "begun").exists())):
            assert process.poll() is None
            time.sleep(0.05)
        (kernel,) = kernels()
        process.send_signal(signal.SIGINT)
        assert (process.communicate(timeout=120)[1], process.returncode) == ("workbench: interrupted\n", 130)
    assert not kernel.is_running() and notebook.read_bytes() == before
    assert {path.name for path in tmp_path.iterdir()} <= {notebook.name, "begun"}
