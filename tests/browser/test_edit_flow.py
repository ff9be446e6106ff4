"""The shipped farm notebooks in JupyterLab: an edit reaches the curves and cells, and the annealer plants a field."""

import nbformat
from playwright.sync_api import expect

import workbench as wb
from tests.browser.lab import PATIENCE, until
from workbench.games import farm

WAIT = {"timeout": PATIENCE * 1000}


def cell_with(lab, path, code):
    cells = nbformat.read(lab.root / path, as_version=4).cells
    return next(index for index, cell in enumerate(cells) if cell.cell_type == "code" and code in cell.source)


def test_the_economys_curves_and_cells_follow_the_editor(lab):
    path, shipped = "notebooks/05-farm-economy.ipynb", wb.load("farm")
    before, after = (farm.income(spec).finding for spec in (shipped, shipped.change({"economy.crop_price": 0.5})))
    assert before != after
    with lab.notebook(path=path) as notebook:
        page, board, study = notebook.page, cell_with(lab, path, "farm.curves"), cell_with(lab, path, "farm.income")
        live, below = (page.locator(".jp-Cell").nth(index).locator(".jp-OutputArea") for index in (board, study))
        notebook.run_cell(board)
        curves = live.locator("img.wb-farm-curves")
        opening = until(lambda: curves.get_attribute("src"))
        expect(live).to_contain_text(before, **WAIT)

        notebook.open_group("economy")
        for price in (0.9, 0.05, 0.5):
            notebook.type_into_slider("crop_price", price)
        expect(live).to_contain_text(after, **WAIT)
        expect(live).not_to_contain_text("Simulating", **WAIT)
        until(lambda: curves.get_attribute("src") != opening)

        notebook.run_cell(study)
        expect(below).to_contain_text(after, **WAIT)

        notebook.button("Reset").click()
        expect(live).to_contain_text(before, **WAIT)


def test_curves_in_another_cell_follow_a_board_that_is_run_again(lab):
    board = "import workbench as wb\nplay = wb.play(wb.load('farm').change({'economy.hours': 2}))\nplay"
    with lab.notebook(board, "from workbench.games import farm\nfarm.curves(play, 2)") as notebook:
        notebook.run_all()
        curves = notebook.page.locator("img.wb-farm-curves")
        opening = until(lambda: curves.get_attribute("src"))
        notebook.edit_cell(0, ": 2", ": 3")
        notebook.run_cell(0)
        until(lambda: curves.get_attribute("src") != opening)


def test_the_annealer_plants_its_field_on_the_notebooks_board(lab):
    path = "notebooks/05-farm-field.ipynb"
    with lab.notebook(path=path) as notebook:
        for code in ("wb.play", "annealed = "):
            notebook.run_cell(cell_with(lab, path, code))
        designs = notebook.evaluate("play.snapshot()['layout']")
        expect(notebook.page.get_by_text("The proven best is 92.953, so the gap is 0.", exact=True)).to_be_visible(
            **WAIT
        )
        notebook.button("Plant this field").click()
        expect(notebook.page.get_by_text("Planted on the board, where it scores 92.953")).to_be_visible(**WAIT)
        assert notebook.evaluate("play.snapshot()['layout']") == notebook.evaluate("annealed.layout") != designs
        notebook.button("Undo").click()
        until(lambda: notebook.evaluate("play.snapshot()['layout']") == designs)

        notebook.run_cell(cell_with(lab, path, "wb.play"))
        expect(notebook.page.get_by_text("Planted on the board")).to_have_count(0, **WAIT)
        notebook.button("Plant this field").click()
        until(lambda: notebook.evaluate("play.snapshot()['layout'] == annealed.layout"))
