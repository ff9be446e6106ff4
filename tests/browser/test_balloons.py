"""Pop & Link in real JupyterLab."""

from tests.browser.lab import until
from workbench.games.balloons.view.board import at

SETUP = """
import os, tempfile
import workbench as wb
os.environ["WORKBENCH_DATA_DIR"] = tempfile.mkdtemp()
row = [{"number": n, "x": 45 + 82 * i, "y": 378} for i, n in enumerate([2, 3, 4, 5])]
play = wb.play(wb.load("balloons").change(CHANGES), 3)
"""
ROW = [at({"x": 45 + 82 * index, "y": 378}) for index in range(4)]
UNDO, HINT, BREEZE, RECORDS = ((50 + 94 * index, 570) for index in range(4))
NEW_GAME, ASK_TO_CLEAR, CLEAR = (125, 385), (192, 427), (259, 385)
RECORDS_NOW = "__import__('workbench.games.balloons').games.balloons.Records()"
COUNT_TONES = """() => {
    window.tones = 0;
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (when) { window.tones++; start.call(this, when); };
}"""


def cell(last="play", changes=None):
    return SETUP.replace("CHANGES", repr(changes or {})) + last


def press_and_move(canvas, *points):
    mouse, (first, *rest) = canvas.locator.page.mouse, [canvas.on_page(*point) for point in points]
    mouse.move(*first)
    mouse.down()
    for point in rest:
        mouse.move(*point)
    return mouse


def hinted_points(notebook):
    balloons = {balloon["id"]: balloon for balloon in notebook.evaluate("play.snapshot()['balloons']")}
    return [at(balloons[id_]) for id_ in notebook.evaluate("play.hint()")]


def wait_for_moves(notebook, count):
    until(lambda: notebook.evaluate("play.position") == count)
    return notebook.evaluate("play.moves")


def wait_until_it_shows_the_play(notebook):
    png = bytes.fromhex(notebook.evaluate("play.png().hex()"))
    until(lambda: notebook.canvas().unlike(png, below=24) < 0.006)  # only the live title says why no records are set


def test_mouse_drags_tools_tones_and_a_reload(lab):
    with lab.notebook(cell("play.act({'setup': row}); play"), viewport={"width": 1280, "height": 1000}) as notebook:
        notebook.run_all()
        canvas, page = notebook.canvas(), notebook.page
        page.evaluate(COUNT_TONES)
        wait_until_it_shows_the_play(notebook)
        board = canvas.locator.bounding_box()
        assert page.locator(".wb-editor").bounding_box()["x"] > board["x"] + board["width"]  # on a small laptop too

        press_and_move(canvas, ROW[0], ROW[3], ROW[2]).up()
        assert wait_for_moves(notebook, 2)[1] == [1, 2, 3]
        page.wait_for_function("tones > 0")
        wait_until_it_shows_the_play(notebook)
        canvas.click(*UNDO)
        wait_for_moves(notebook, 1)

        notebook.reload()
        page.evaluate(COUNT_TONES)
        wait_until_it_shows_the_play(notebook)
        notebook.field("Sound").uncheck()
        page.keyboard.press("Escape")
        until(lambda: not notebook.evaluate(f"{RECORDS_NOW}.sound"))
        press_and_move(canvas, ROW[3], ROW[0], (-60, ROW[0][1])).up()
        assert wait_for_moves(notebook, 2)[1] == [4, 3, 2, 1]
        for point in hinted_points(notebook):
            page.mouse.move(*canvas.on_page(*point))
        wait_until_it_shows_the_play(notebook)
        assert (notebook.evaluate("play.position"), page.evaluate("tones")) == (2, 0)

        canvas.click(*BREEZE)
        assert wait_for_moves(notebook, 3)[2] == "breeze"
        wait_until_it_shows_the_play(notebook)
        canvas.click(*RECORDS)
        canvas.click(*NEW_GAME)
        wait_for_moves(notebook, 0)
        assert page.locator(".wb-error").count() == 0


def test_touch_with_the_systems_reduced_motion(lab):
    slow = {"feel.merge": 5000, "feel.refill": 5000}
    with lab.notebook(cell(changes=slow), has_touch=True, reduced_motion="reduce") as notebook:
        notebook.run_all()
        canvas, page = notebook.canvas(), notebook.page
        until(page.get_by_label("Reduce motion").is_checked)
        screen = page.context.new_cdp_session(page)
        for made in (1, 2):  # the second would be ignored if the first were still being animated
            hint = notebook.evaluate("play.hint()")
            for index, point in enumerate(hinted_points(notebook)):
                touch = dict(zip("xy", canvas.on_page(*point), strict=True))
                screen.send(
                    "Input.dispatchTouchEvent", {"type": "touchMove" if index else "touchStart", "touchPoints": [touch]}
                )
            screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
            assert wait_for_moves(notebook, made)[-1] == hint
        page.touchscreen.tap(*canvas.on_page(*UNDO))
        wait_for_moves(notebook, 1)
        wait_until_it_shows_the_play(notebook)
        records = notebook.evaluate(f"{RECORDS_NOW}.best_score")
        assert records > notebook.evaluate("play.snapshot()['score']") > 0


def test_the_designers_controls_in_the_studio_and_a_rerun_that_leaks_nothing(lab):
    count = "len(__import__('ipywidgets').widgets.widget._instances)"
    with lab.notebook(cell("studio = wb.studio(play.spec, range(1, 9)); play = studio.play; studio")) as notebook:
        notebook.run_all()
        page, widgets = notebook.page, notebook.evaluate(count)
        notebook.button("Bot move").click()
        wait_for_moves(notebook, 1)
        drop = notebook.evaluate("[event['kind'] for event in play.events].index('drop')")
        page.locator(".wb-events select").select_option(index=drop + 1)
        until(lambda: page.locator(".wb-places tr").count() == 6)
        notebook.type_into_slider("reach", 1.6)
        until(lambda: notebook.evaluate("play.spec.chain.reach") == 1.6)
        notebook.button("Set up").click()
        notebook.button("Clear").click()
        notebook.button("Apply").click()
        until(lambda: notebook.evaluate("play.moves[-1:]") == [{"setup": []}])
        assert page.locator(".wb-error").count() == 0
        notebook.run_cell(0)
        assert notebook.evaluate(count) == widgets


def test_records_are_the_players_own_and_a_new_game_can_be_undone(lab):
    with lab.notebook(cell(), reduced_motion="reduce") as notebook:
        notebook.run_all()
        canvas, page = notebook.canvas(), notebook.page
        until(page.get_by_label("Reduce motion").is_checked)
        press_and_move(canvas, *hinted_points(notebook)).up()
        wait_for_moves(notebook, 1)
        own = notebook.evaluate("play.snapshot()['score']")
        for _ in range(8):
            notebook.button("Bot move").click()
        canvas.click(*BREEZE)
        game = wait_for_moves(notebook, 10)
        assert notebook.evaluate(f"{RECORDS_NOW}.best_score") == own

        for point in (RECORDS, NEW_GAME):
            canvas.click(*point)
        page.get_by_text("You left a game").wait_for()
        canvas.click(*UNDO)
        assert wait_for_moves(notebook, 10) == game

        notebook.type_into_slider("shortest", 5)
        page.get_by_text("This edit took back").wait_for()
        notebook.button("Reset").click()
        assert wait_for_moves(notebook, 10) == game

        for point in (RECORDS, ASK_TO_CLEAR, CLEAR):
            canvas.click(*point)
        until(lambda: notebook.evaluate(f"{RECORDS_NOW}.best_score") == 0)
        assert page.locator(".wb-error").count() == 0
