"""In JupyterLab, nothing on a board is lost to an edit, Run All, a reload or a new kernel."""

import shutil

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.lab import PATIENCE, until
from tests.browser.test_cards import click, make

expect.set_options(timeout=PATIENCE * 1000)

STUDIO = "import workbench as wb\nstudio = wb.studio(wb.load('cards'), 300)\nplay = studio.play\nstudio"
GIVE_UP_ONCE = """async () => {
    const renderer = jupyterapp.shell.currentWidget.content.widgets[0].outputArea.widgets[0].widgets[1];
    const manager = await renderer._manager.promise, find = manager.get_model;
    manager.get_model = function (id) {
        if (window.gaveUp || !new Error().stack.includes("renderModel")) return find.call(this, id);
        window.gaveUp = true;
        return Promise.reject(new Error("widget model not found"));
    };
}"""


def first_code_cell(path):
    return [cell.cell_type for cell in nbformat.read(path, 4).cells].index("code")


def test_moves_and_edits_come_back(lab):
    with lab.notebook(STUDIO) as notebook:
        notebook.run_all()
        page, files = notebook.page, sorted(lab.root.rglob("*.json"))
        status, plots = page.locator(".wb-status"), page.locator(".wb-plots-status")
        notice, editor = page.locator(".wb-notice:visible"), page.locator(".wb-editor")
        for made in (1, 2):
            make(notebook, "p1", canvas=1)
            expect(status).to_contain_text(f"Move {made}.")

        notebook.type_into_slider("energyMax", 2)
        expect(notice).to_contain_text("took back 1 move. Move 2 no longer fits: strike costs 1 energy")
        expect(editor).to_contain_text("Kept in studio.spec")
        make(notebook, "e", canvas=1)
        expect(status).to_contain_text("Move 2.")
        reach = notebook.slider("enemyHp").locator(".noUi-handle")
        usual = reach.get_attribute("aria-valuemax")
        notebook.type_into_slider("enemyHp", 5000)
        expect(reach).not_to_have_attribute("aria-valuemax", usual)
        notebook.button("Reset").click()
        expect(reach).to_have_attribute("aria-valuemax", usual)
        assert notebook.evaluate("[play.moves, play.spec.params.enemyHp]") == [["p1", "p1"], 50]

        seed = page.get_by_label("Seed", exact=True)
        before = seed.input_value()
        notebook.reach(seed).fill("0")
        seed.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("seed: must be")
        expect(seed).to_have_value(before)
        assert seed.evaluate("box => box.scrollWidth <= box.clientWidth")
        seed.press("Escape")

        expect(plots).to_have_text("Click a bar to open one of its seeds on the board.")
        click(notebook, "studio.plots()", "True")
        expect(plots).to_contain_text("Click again")
        notebook.button("New game").click()
        expect(plots).not_to_contain_text("Click again")
        notebook.button("Undo").click()
        expect(seed).to_have_value(before)
        assert notebook.evaluate("play.moves") == ["p1", "p1"]

        pixels = notebook.canvas(0).pixels()
        page.locator(".wb-bot select").select_option(label="random")
        until(lambda: abs(notebook.canvas(0).pixels() - pixels).mean() > 0.002)

        notebook.type_into_slider("enemyHp", 64)
        expect(editor).to_contain_text("Enemy HP: 50 → 64")
        for start_afresh in (lambda: None, notebook.restart_kernel):
            until(lambda: '"params.enemyHp": 64' in notebook.source(0))
            notebook.edit_cell(0, notebook.source(0), STUDIO)  # as if the notebook had not been saved
            start_afresh()
            notebook.run_all()
            expect(notice).to_contain_text("unsaved edits.params.enemyHp: 50 → 64")
            assert notebook.evaluate("studio.spec.params.enemyHp") == 50
            notebook.button("Restore edits").click()
            expect(notice).to_have_count(0)
            assert notebook.evaluate("studio.spec.params.enemyHp") == 64
        assert sorted(lab.root.rglob("*.json")) == files


@pytest.mark.parametrize(("name", "board"), [("06-balloons", "canvas.wb-canvas"), ("04-racer", ".wb-racer")])
def test_a_reload_shows_the_live_board_and_after_a_new_kernel_its_picture(lab, name, board):
    path = shutil.copy(lab.root / "notebooks" / f"{name}.ipynb", lab.root / "notebooks" / f"copy-{name}.ipynb")
    with lab.notebook(path=f"notebooks/{path.name}") as notebook:
        page = notebook.page
        notebook.run_cell(first_code_cell(path))
        output = page.locator(".jp-CodeCell .jp-OutputArea").first
        expect(output.locator(board)).to_be_visible()
        notebook.reload()
        expect(output.locator(board)).to_be_visible()
        expect(output.locator(".jp-RenderedImage")).to_have_count(0)

        notebook.restart_kernel()
        notebook.reload()
        expect(output).to_contain_text("Run the cell to bring it to life")
        expect(output.locator("img")).to_be_visible()
        expect(page.get_by_text("model not found")).to_have_count(0)


def test_a_board_whose_model_comes_late_is_still_shown_live(lab):
    with lab.notebook(STUDIO) as notebook:
        notebook.run_all()
        expect(notebook.button("New game")).to_be_visible()
        notebook.page.evaluate(GIVE_UP_ONCE)
        notebook.run_all()
        notebook.page.wait_for_function("window.gaveUp")
        expect(notebook.button("New game")).to_be_visible()


def test_a_notebook_that_is_not_ours_stays_untrusted(lab):
    theirs = nbformat.read(lab.root / "notebooks" / "06-balloons.ipynb", 4)
    theirs.cells[0].source += " From a stranger."
    nbformat.write(theirs, lab.root / "notebooks" / "theirs.ipynb")
    with lab.notebook(path="notebooks/theirs.ipynb") as notebook:
        trusted = "[...jupyterapp.shell.currentWidget.model.cells].map((cell) => cell.trusted)"
        assert not any(notebook.page.evaluate(trusted))
