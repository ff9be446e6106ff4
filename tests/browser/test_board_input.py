"""Keys and double clicks on a board do what the board says, and nothing to the notebook."""

import pytest
from playwright.sync_api import expect

from tests.browser.lab import PATIENCE, until
from tests.browser.test_balloons import BREEZE, ROW, cell
from tests.browser.test_own_game import BOARD, ROLL
from tests.checks.pig import PLAIN

expect.set_options(timeout=PATIENCE * 1000)

MODEL = "jupyterapp.shell.currentWidget.model"
RACE = "import workbench as wb\nplay = wb.play(wb.load('racer').change({'race.laps': 1}), 1).finish()\nplay"
WATCH_LABELS = """hud => hud.addEventListener("wb-drawn", ({detail}) => {
    window.labels = detail.frame.layers.hud.map((shape) => shape.text);
})"""


def sources(page):
    return page.evaluate(f"[...{MODEL}.cells].map((cell) => cell.sharedModel.getSource())")


def check_keys_spare_the_notebook(page, keys):
    before = sources(page)
    for key in keys:
        page.keyboard.press(key)
    page.evaluate(f"{MODEL}.dirty = true")
    page.keyboard.press("Control+s")
    page.wait_for_function(f"!{MODEL}.dirty", timeout=60_000)  # sooner than the notebook saves by itself
    assert sources(page) == before


def test_the_racer_takes_the_keys_that_it_names_and_no_others(lab):
    with lab.notebook(RACE) as notebook:
        notebook.run_all()
        page, hud = notebook.page, notebook.page.locator(".wb-racer-hud")
        expect(hud).to_have_attribute("data-mode", "review")
        hud.evaluate(WATCH_LABELS)
        notebook.button("+1 tick").click()
        page.wait_for_function("window.labels?.includes('Race again (Enter)')")
        page.keyboard.press("Enter")
        expect(hud).to_have_attribute("data-mode", "drive")
        check_keys_spare_the_notebook(page, "ddwax")

        notebook.slider("top_speed").locator(".noUi-handle").focus()
        page.wait_for_function("labels.includes('Paused. Drive on')")
        check_keys_spare_the_notebook(page, ["d", "d", "Enter", "w"])
        page.locator(".wb-racer-plots").click()
        expect(hud).to_be_focused()

        notebook.evaluate("play.use(play.spec.change({'vehicles': play.spec.vehicles[1:]}))")  # the one that was driven
        notebook.button("Watch").click()
        expect(hud).to_have_attribute("data-mode", "watch")
        until(lambda: int(hud.get_attribute("data-tick")) > 30)
        assert page.locator(".wb-error").all_inner_texts() == []


@pytest.mark.parametrize(("cells", "place"), [([PLAIN, BOARD], ROLL), ([cell()], BREEZE)], ids=["clicks", "drags"])
def test_a_double_click_is_one_move_and_ctrl_s_saves(lab, cells, place):
    with lab.notebook(*cells, reduced_motion="reduce") as notebook:
        notebook.run_all()
        page, canvas = notebook.page, notebook.canvas()
        until(lambda: canvas.pixels().std() > 0.05)
        page.mouse.dblclick(*canvas.on_page(*place))
        expect(canvas.locator).to_be_focused()
        check_keys_spare_the_notebook(page, "dd")
        notebook.button("Undo").click()
        expect(page.locator(".wb-status")).to_contain_text("Move 0 of 1.")
        check_keys_spare_the_notebook(page, "dd")


def test_a_drag_that_begins_as_a_second_click_still_counts(lab):
    with lab.notebook(cell("play.act({'setup': row})\nplay")) as notebook:
        notebook.run_all()
        mouse, canvas = notebook.page.mouse, notebook.canvas()
        until(lambda: canvas.pixels().std() > 0.05)
        mouse.click(*canvas.on_page(*ROW[0]))
        mouse.down(click_count=2)
        mouse.move(*canvas.on_page(*ROW[2]))
        mouse.up(click_count=2)
        until(lambda: notebook.evaluate("play.moves[1:]") == [[1, 2, 3]])
