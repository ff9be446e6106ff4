"""The manual's game, typed into a cell and played in JupyterLab."""

from playwright.sync_api import expect

from tests.browser.lab import PATIENCE, until
from tests.proof.pig import PLAIN
from workbench.cli import main

expect.set_options(timeout=PATIENCE * 1000)

BOARD = "import workbench as wb\nplay = wb.play(wb.load('pig'), seed=3)\nplay"
ROLL, HOLD = (140, 139), (260, 139)


def test_a_game_in_a_cell_is_played_edited_and_kept_as_a_case(lab, tmp_path, capsys):
    with lab.notebook(PLAIN, BOARD) as notebook:
        notebook.run_all()
        status, canvas = notebook.page.locator(".wb-status"), notebook.canvas()
        until(lambda: canvas.pixels().shape[:2] == (340, 800) and canvas.pixels().std() > 0.05)
        for made, place in enumerate((ROLL, HOLD, ROLL), start=1):
            canvas.click(*place)
            expect(status).to_contain_text(f"Move {made}.")
        notebook.button("Undo").click()
        expect(status).to_contain_text("Move 2 of 3.")
        png = bytes.fromhex(notebook.evaluate("play.png().hex()"))
        until(lambda: canvas.unlike(png) < 0.025)
        notebook.run_cell(0)  # the open board must outlive the class that it was made from
        notebook.type_into_slider("turns", 1)
        until(lambda: notebook.evaluate("[play.spec.turns, play.moves]") == [1, ["roll", "hold"]])
        canvas.click(*ROLL)
        expect(notebook.page.get_by_role("alert")).to_have_text("the game is over")
        notebook.button("Save case").click()
        expect(status).to_contain_text("Saved specs/cases/pig-seed3-1.json")
    (game := tmp_path / "pig.py").write_text(PLAIN, encoding="utf-8")
    assert main(["check", "--game", str(game), str(lab.root / "specs" / "cases" / "pig-seed3-1.json")]) == 0
    assert "match all 2 steps" in capsys.readouterr().out
