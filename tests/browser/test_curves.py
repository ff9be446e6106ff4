"""Clicking curves in JupyterLab."""

from playwright.sync_api import expect

from tests.browser.lab import PATIENCE, until

expect.set_options(timeout=PATIENCE * 1000)

TRACE = """import workbench as wb
spec = wb.load('cards-rich')
wb.trace([spec, spec.change({'params.enemyAttack': 13})], 'playerHp', 2000)"""
STUDIO = "studio = wb.studio(spec, 2000, curves=['playerHp', 'enemyHp'], by='lastTurn')\nstudio"


def click(chart, across, down):
    until(lambda: chart.evaluate("image => image.width") == 756)
    box = chart.bounding_box()
    chart.click(position={"x": across * box["width"], "y": down * box["height"]})


def test_a_click_opens_a_run_and_a_slider_draws_the_curves_again(lab):
    with lab.notebook(TRACE, STUDIO) as notebook:
        notebook.run_all()
        charts, words = notebook.page.locator(".wb-chart"), notebook.page.locator(".wb-curves-status")
        click(charts.first, 0.52, 0.4)
        expect(words.first).to_contain_text("params.enemyAttack = 13: Seed")
        move = words.first.inner_text().split("at move ")[1].split(".")[0]
        expect(notebook.page.locator(".wb-status").first).to_contain_text(f"Move {move} of")
        notebook.type_into_slider("enemyHp", 90)
        expect(words.last).to_contain_text("before your edits")
        click(charts.last, 0.7, 0.3)
        expect(words.last).to_contain_text("now: Seed")
        seed, hp = notebook.evaluate("[studio.play.seed, studio.play.snapshot()['enemyHp']]")
        expect(words.last).to_contain_text(f"Seed {seed}: enemyHp is {hp} at lastTurn")
