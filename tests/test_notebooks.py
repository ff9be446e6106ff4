"""What nbval cannot see in the committed notebooks, and proof of what it can."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

import workbench as wb
from workbench.reports.notebooks.running import refresh
from workbench.starters.copying import starters
from workbench.widgets.bundle import HOW_TO_REVIVE
from workbench.workspace import START, lay_out

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))
OF_STARTERS = [folder / "notebook.ipynb" for folder in starters().values()]


@pytest.mark.parametrize("path", NOTEBOOKS + OF_STARTERS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_notebook_is_executed_and_readable_with_no_kernel(path):
    notebook, text = nbformat.read(path, as_version=4), path.read_text(encoding="utf-8")
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    outputs = [output for cell in cells for output in cell.outputs]
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    assert "vnd.jupyter.widget" not in text and "NBVAL_" not in text and "nbval-" not in text
    assert not [output for output in outputs if output.output_type == "error" or output.get("name") == "stderr"]
    captions = [output.data["text/plain"] for output in outputs if "image/png" in output.get("data", {})]
    assert captions and not [caption for caption in captions if caption.startswith("<")]
    boards = [
        output
        for output in outputs
        if re.search(r", seed \d+, move \d+\. ", output.get("data", {}).get("text/plain", ""))
    ]
    assert boards and all(HOW_TO_REVIVE in output.metadata["image/png"]["alt"] for output in boards)
    words = " ".join(output.get("text") or output.data.get("text/plain", "") for output in outputs)
    assert not re.search(r"0x[0-9a-f]{6}|Box\(|/(home|root|tmp|work|Users)/", words)
    assert not re.search("targets cannot be met|Targets not met", words)  # a refresh would save a failed tuning


def test_the_start_notebook_names_every_starter_and_links_to_all_the_other_notebooks():
    links = set(re.findall(r"\]\(([\w-]+\.ipynb)\)", NOTEBOOKS[0].read_text(encoding="utf-8")))
    assert links == {path.name for path in NOTEBOOKS[1:]}
    closing = nbformat.read(NOTEBOOKS[0], as_version=4).cells[-1].source
    assert set(re.findall(r"\| `([a-z-]+)` \|", closing)) == {"--from", *starters()}


@pytest.mark.slow
def test_a_changed_card_fails_nbval_until_the_notebook_is_refreshed(tmp_path):
    def nbval():
        command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", START]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")

    lay_out(tmp_path)
    path = tmp_path / "specs" / "cards.json"
    wb.load(path).change({"cards.jab.damage": 4}).save(path)
    stale = nbval()
    assert stale.returncode == 1 and "Cell outputs differ" in stale.stdout
    refresh(tmp_path / START)
    assert nbval().returncode == 0


@pytest.mark.slow
def test_a_failing_cell_leaves_the_notebook_as_it_was(tmp_path):
    path = tmp_path / "broken.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("1 / 0")]), path)
    before = path.read_bytes()
    with pytest.raises(wb.SpecError, match="(?s)broken.ipynb: cell 1 .* failed.*ZeroDivisionError"):
        refresh(path)
    assert path.read_bytes() == before
