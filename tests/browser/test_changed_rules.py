"""What was made under earlier rules never passes for current."""

from pathlib import Path

from playwright.sync_api import expect

from tests.browser.lab import PATIENCE, until

expect.set_options(timeout=PATIENCE * 1000)

GAME = (Path(__file__).parents[1] / "fixtures/v3/counting/counting.py").read_text("utf-8")
GAME = GAME.replace("= Spec, State\n", "= Spec, State\n    compiled = False\n")
CELLS = [
    "import workbench as wb\nwb.load_game('counting.py')\nspec = wb.load('counting')",
    "wb.compare(spec, spec.change({'steps.five.size': 6}), 200, bot='random', workers=1)",
    "play = wb.play(spec)\nplay.act(2)\nplay",
]


def test_an_edited_file_reaches_its_board_and_withdraws_a_comparisons_seeds(lab):
    (file := lab.root / "counting.py").write_text(GAME, encoding="utf-8")
    with lab.notebook(*CELLS) as notebook:
        notebook.run_all()
        page, seeds = notebook.page, notebook.page.locator(".wb-flips select")
        notebook.button("Watch before and after").click()
        expect(page.locator("canvas.wb-canvas:visible")).to_have_count(3)

        file.write_text(GAME.replace("s.total += ", "s.total + = "), encoding="utf-8")
        notebook.run_cell(2)
        expect(page.locator(".jp-Cell").nth(2).get_by_role("alert")).to_contain_text("lacks your edits to counting.py")
        expect(page.locator(".jp-Cell").nth(2).get_by_role("alert")).to_contain_text("SyntaxError")

        file.write_text(GAME.replace("s.total += ", "s.total += 1 + "), encoding="utf-8")
        notebook.run_cell(2)
        expect(page.get_by_text("Loaded your edits to counting.py.")).to_be_visible()
        assert notebook.evaluate("play.state.total") == 6
        expect(page.get_by_text("rules have changed since this comparison was made")).to_be_visible()
        expect(seeds).to_be_disabled()
        expect(page.locator("canvas.wb-canvas:visible")).to_have_count(1)

        file.write_text(GAME, encoding="utf-8")
        notebook.run_cell(0)
        expect(seeds).to_be_enabled()
        until(lambda: notebook.evaluate("play.state.total") == 5)
