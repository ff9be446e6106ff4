"""The manual's game, typed into a cell and played in JupyterLab."""

from playwright.sync_api import expect

from tests.browser.lab import PATIENCE, until
from tests.checks.pig import PLAIN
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
        expect(notebook.page.locator(".wb-board")).to_contain_text("Saved specs/cases/pig-seed3-1.json")
    (game := tmp_path / "pig.py").write_text(PLAIN, encoding="utf-8")
    assert main(["check", "--game", str(game), str(lab.root / "specs" / "cases" / "pig-seed3-1.json")]) == 0
    assert "match all 2 steps" in capsys.readouterr().out


COIN = [
    """import workbench as wb
from typing import Annotated
from workbench import kit

class CoinSpec(kit.Spec):
    game: str = "coin"
    sides: Annotated[int, kit.Number(2, 9)] = 2""",
    "def wins(spec, seed):\n    return seed % spec.sides == 0\ndef move(*_):\n    return None",
    """class Coin(kit.Game):
    spec_type, outcome = CoinSpec, "won"
    bots = {"idle": kit.Bot("Makes no move", choose=move)}
    def reset(self, spec, seed): return {"won": wins(spec, seed)}
    def step(self, spec, state, move): pass
    def metrics(self, spec): return {"won": kit.Metric("A win", "bool")}
    def draw(self, spec, state): return kit.Picture(300, 40, str(state))""",
    "studio = wb.studio(wb.load('coin'), range(1, 101))\nstudio",
]


def test_plots_and_board_follow_a_changed_rule_and_a_changed_default_is_taken(lab):
    with lab.notebook(*COIN) as notebook:
        notebook.run_all()
        wins = "studio.plotted.plots.histograms[0].bars[1].share"
        assert notebook.evaluate(f"[{wins}, studio.play.state['won']]") == [0.5, False]
        until(lambda: notebook.canvas(0).pixels().std() > 0.05)
        pixels = notebook.canvas(0).pixels()
        notebook.edit_cell(1, "seed % spec.sides == 0", "seed <= 90")
        notebook.run_cell(1)
        until(lambda: abs(notebook.canvas(0).pixels() - pixels).mean() > 0.01)
        assert notebook.evaluate(f"[{wins}, studio.play.state['won']]") == [0.9, True]

        notebook.edit_cell(1, "return None", "return next(iter(()), None)")
        notebook.run_cell(1)
        expect(notebook.page.get_by_role("alert")).to_have_text("Coin still uses the earlier move. Run its cell again")
        notebook.run_cell(2)
        expect(notebook.page.get_by_role("alert")).to_have_count(0)

        notebook.edit_cell(0, "] = 2", "] = 5")
        notebook.run_cell(0)
        notebook.run_cell(3)
        assert notebook.evaluate("studio.spec.sides") == 5
