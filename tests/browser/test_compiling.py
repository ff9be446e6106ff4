"""What a notebook shows while a kernel compiles."""

import json

from playwright.sync_api import expect

from tests.browser.lab import PATIENCE

# Compiling `slow` lasts until the test makes the file "go".
SETUP = """
import pathlib, time, numba, ipywidgets, workbench.api
from workbench.compiler.kernels.jit import kernel
def held(): ...
@numba.extending.overload(held)
def hold():
    while not pathlib.Path("go").exists(): time.sleep(0.05)
    return lambda: 7
slow = kernel(lambda: held())
"""


def test_a_notice_shows_while_compiling_and_is_not_saved(lab):
    with lab.notebook(SETUP, "slow()") as notebook:
        notebook.run_cell(0)
        notebook.run_cell(1, wait=False)
        toast = notebook.page.locator(".wb-toast")
        expect(toast).to_contain_text("Compiling the rules", timeout=PATIENCE * 1000)
        expect(toast).to_have_css("opacity", "1")
        (lab.root / "go").touch()
        expect(toast).to_have_count(0, timeout=PATIENCE * 1000)
        assert notebook.evaluate("len(ipywidgets.widgets.widget._instances)") == 0
        saved = notebook.page.evaluate("jupyterapp.shell.currentWidget.model.toJSON()")
        assert [output["data"] for output in saved["cells"][1]["outputs"]] == [{"text/plain": "7"}]
        assert "Compiling" not in json.dumps(saved)
