"""In JupyterLab, a slider edits the spec when a person moves it, and at no other time."""

from playwright.sync_api import expect

import workbench as wb
from tests.browser.lab import PATIENCE, until

expect.set_options(timeout=PATIENCE * 1000)

BOARD = "import workbench as wb\nfrom workbench.games import farm\nplay = wb.play(wb.load('farm'))\nplay"


def settled(notebook, path):
    """The value, once the browser has had its turn to answer each change, and Python to answer that."""
    for _ in range(4):
        notebook.page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done, 50)))")
        value = notebook.evaluate(f"play.spec.get({path!r})")
    return value


def test_a_decimal_beyond_its_slider_stays_until_a_person_moves_it(lab, tmp_path):
    farm = wb.load("farm")
    farm.change({"crops.corn.base": 4}).save_table("crops", sheet := tmp_path / "crops.csv")
    with lab.notebook(BOARD) as notebook:
        notebook.run_all()
        page = notebook.page
        notebook.open_group("crops.corn")
        expect(notebook.slider("base")).to_be_visible()
        notebook.upload(sheet)
        expect(page.locator(".wb-editor")).to_contain_text("Your changesCorn, base yield")
        assert settled(notebook, "crops.corn.base") == 4
        assert round(notebook.evaluate("farm.score(play.spec, play.spec.boards[0].rows, 'spring')"), 2) == 233.09

        notebook.open_group("economy")
        for name, value in (("facility_rate", 50), ("crop_price", 100), ("facility_rate", 0.123456)):
            notebook.type_into_slider(name, value)
            assert settled(notebook, f"economy.{name}") == value
        notebook.button("Reset").click()
        assert settled(notebook, "economy.crop_price") == farm.economy.crop_price
        assert notebook.evaluate("play.spec.hash") == farm.hash

        notebook.type_into_slider("crop_price", 100)
        assert settled(notebook, "economy.crop_price") == 100
        notebook.slider("crop_price").locator(".noUi-handle").press("ArrowRight")
        until(lambda: notebook.evaluate("play.spec.economy.crop_price") == 101)
