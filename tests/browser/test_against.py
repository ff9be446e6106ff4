"""A game with hidden hands, played against a bot on the default board."""

from pathlib import Path

import nbformat
from playwright.sync_api import expect

from tests.browser.lab import PATIENCE, until

expect.set_options(timeout=PATIENCE * 1000)

TUTORIAL = nbformat.read(Path(__file__).parents[2] / "notebooks" / "08-your-own-game.ipynb", as_version=4)
NUMBERS, RULES = [cell.source for cell in TUTORIAL.cells if cell.cell_type == "code"][:2]
BOARD = "play = wb.play(wb.load('auction'), seed=4, against='random', seat=1)\nplay"


def test_a_bid_is_answered_undone_and_replayed_under_a_new_number_and_a_new_rule(lab):
    with lab.notebook(NUMBERS, RULES.partition("wb.check_game")[0], BOARD) as notebook:
        notebook.run_all()
        status, canvas = notebook.page.locator(".wb-status"), notebook.canvas()
        expect(status).to_have_text("Move 1. Seat 0 (random): a hidden move")
        x, y, move = notebook.evaluate("[(r.x + 9, r.y + 9, r.value) for r in play.picture().regions][0]")
        prize = notebook.evaluate("play.state.prize")
        until(lambda: canvas.pixels().std() > 0.05)
        canvas.click(x, y)
        hidden = "Seat 0 (random): a hidden move"
        expect(status.locator(".wb-log div div")).to_have_text([hidden, f"You: Bid {move}", hidden])
        png = bytes.fromhex(notebook.evaluate("play.png().hex()"))
        until(lambda: canvas.unlike(png) < 0.025)

        notebook.button("Undo").click()
        expect(status).to_contain_text("Move 1 of 3.")
        notebook.button("Next").click()
        expect(status).to_contain_text("Move 3.")
        notebook.type_into_slider("bonus", 7)
        until(lambda: notebook.evaluate("sum(play.state.points)") == prize + 7)
        notebook.edit_cell(1, "+= s.prize", "+= 10 * s.prize")
        notebook.run_cell(1)
        until(lambda: notebook.evaluate("[sum(play.state.points), play.position]") == [10 * prize + 7, 3])


def test_an_order_is_clicked_part_by_part_and_logged(lab):
    rules = (Path(__file__).parents[1] / "turns" / "table_games.py").read_text(encoding="utf-8")
    rules = rules[: rules.index("class Ware")] + rules[rules.index("class Land") :]
    with lab.notebook(rules, "import workbench as wb\nplay = wb.play(RaidSpec())\nplay") as notebook:
        notebook.run_all()
        canvas = notebook.canvas()
        until(lambda: canvas.pixels().std() > 0.05)
        for picked, value in (("()", "kit.Pick((1,))"), ("(1,)", "[1, 16, None]")):
            regions = f"(r for r in play.picture({picked}).regions if r.value == {value})"
            canvas.click(*notebook.evaluate(f"next((r.x + r.width / 2, r.y + r.height / 2) for r in {regions})"))
        expect(notebook.page.locator(".wb-log")).to_have_text("Seat 0: Order archer, b4")
