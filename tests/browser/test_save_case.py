"""A case that is saved on a board is replayed by `workbench check`, run beside its notebook."""

import json
import shutil
import subprocess
import sys

import nbformat
from playwright.sync_api import expect

from tests.browser.lab import PATIENCE, until

expect.set_options(timeout=PATIENCE * 1000)

BOARD = "import workbench as wb\nplay = wb.play(wb.load('cards'), seed=301)\nplay"


def test_save_case_and_then_check(lab):
    root = lab.root / "second"
    (beside := root / "notebooks" / "drafts").mkdir(parents=True)
    (root / "specs").mkdir()
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    nbformat.write(
        nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(BOARD)], metadata=metadata), beside / "mine.ipynb"
    )
    with lab.notebook(path="second/notebooks/drafts/mine.ipynb") as notebook:
        notebook.run_all()
        status, canvas = notebook.page.locator(".wb-status"), notebook.canvas()
        until(lambda: canvas.pixels().std() > 0.05)
        end_turn = "[(r.x + r.width / 2, r.y + r.height / 2) for r in play.picture().regions if r.value == 'e'][0]"
        canvas.click(*notebook.evaluate(end_turn))
        expect(status).to_contain_text("Move 1.")
        notebook.button("Save case").click()
        expect(notebook.page.locator(".wb-board")).to_contain_text("Saved ../../specs/cases/ashdeck-seed301-1.json")

    def check():
        return subprocess.run([sys.executable, "-m", "workbench", "check"], cwd=beside, capture_output=True, text=True)

    passed = check()
    assert passed.returncode == 0 and f"Checked 1 case. The files are those in {root / 'specs'}." in passed.stdout
    (case,) = (root / "specs" / "cases").iterdir()
    data = json.loads(case.read_bytes())
    data["spec"]["params"]["playerHp"] = 61
    case.write_text(json.dumps(data), encoding="utf-8")
    failed = check()
    assert failed.returncode == 1 and "playerHp is 61, expected 60" in failed.stderr


def test_a_game_typed_in_cells_becomes_the_file_that_the_command_names(lab):
    root = lab.root / "typed"
    (root / "notebooks").mkdir(parents=True)
    shutil.copy(lab.root / "notebooks" / "08-your-own-game.ipynb", root / "notebooks")
    with lab.notebook(path="typed/notebooks/08-your-own-game.ipynb") as notebook:
        notebook.edit_cell(3, "wb.check_game(Auction, seeds=2)", "")
        for index in (1, 3, 1, 5):  # the spec's cell again, after the game's
            notebook.run_cell(index)
        notebook.button("Save case").click()
        expect(notebook.page.locator(".wb-board")).to_contain_text("The game's cells are in auction.py")
        command = notebook.page.locator(".wb-notice code").inner_text()
    assert command == "workbench check --game notebooks/auction.py"
    done = subprocess.run([sys.executable, "-m", *command.split()], cwd=root, capture_output=True, text=True)
    assert done.returncode == 0 and "1 case" in done.stdout
