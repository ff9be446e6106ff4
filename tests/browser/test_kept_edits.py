"""A board's edits are written into its cell, so Run All and an export show what the designer saw."""

from playwright.sync_api import expect

from tests.browser.lab import PATIENCE, until
from workbench.cli import main

expect.set_options(timeout=PATIENCE * 1000)

BOARD = "import workbench as wb\nstudio = wb.studio(wb.load('cards-rich'), 50, 'greedy')\nstudio"
BELOW = """print("Inferno deals", studio.spec.get("cards.inferno.damage"), "for", studio.play.bot)"""


def test_a_nerf_outlasts_run_all_and_reaches_the_export(lab, tmp_path):
    with lab.notebook(BOARD, BELOW) as notebook:
        notebook.run_all()
        page, editor = notebook.page, notebook.page.locator(".wb-editor")
        notebook.edit_cell(0, "import", "# typed since 火\nimport")
        typed = notebook.source(0)
        notebook.open_group("cards.inferno")
        for damage in (30, 16):
            notebook.type_into_slider("damage", damage)
        page.locator(".wb-bot select").first.select_option(label="random")
        until(lambda: notebook.source(0) == typed + '.edit({"cards.inferno.damage": 16}, bot="random")')

        notebook.run_all()
        expect(page.get_by_text("Inferno deals 16 for random")).to_be_visible()
        expect(editor).to_contain_text("Inferno, damage: 22 → 16")
        expect(page.get_by_text("The outline is the spec before")).to_be_visible()
        notebook.command("docmanager:save")
        path = lab.root / page.evaluate("jupyterapp.shell.currentWidget.context.path")
        assert main(["export", str(path), "--out", str(tmp_path)]) == 0
        assert "Inferno deals 16 for random" in (tmp_path / f"{path.stem}.html").read_text(encoding="utf-8")

        notebook.button("Reset").click()
        page.locator(".wb-bot select").first.select_option(label="greedy")
        until(lambda: notebook.source(0) == typed)
        expect(page.locator(".wb-notice:visible")).to_have_count(0)

        notebook.edit_cell(0, "'greedy')\nstudio", "'greedy')")
        notebook.type_into_slider("damage", 9)  # the editor opened on the edited card
        expect(editor).to_contain_text("These edits could not be written into the cell")


def test_a_board_with_no_variable_keeps_its_edits_and_its_neighbour_is_left_alone(lab):
    source = "import workbench as wb\nspec = wb.load('cards')\ndisplay(wb.play(spec))\nwb.play(spec, seed=2)"
    with lab.notebook(source) as notebook:
        notebook.run_all()
        for board, hp in enumerate(("61", "62")):
            box = notebook.slider("enemyHp").nth(board).locator("..").locator("input")
            box.fill(hp)
            box.press("Enter")
        until(lambda: notebook.source(0) == source + '.edit({"params.enemyHp": 62})')
        expect(notebook.page.locator(".wb-editor").first).to_contain_text("could not be written")
