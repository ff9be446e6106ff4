"""The farm's board under a real pointer."""

from playwright.sync_api import expect

from tests.browser.lab import PATIENCE, until
from workbench.games.farm.view.board import plot_centre

OPEN = "import workbench as wb\nfrom workbench.games import farm\nplay = wb.play(wb.load('farm'))\nplay"
CARDS = {"corn": 0, "soybean": 1, "strawberry": 7, "inspect": 10, "clear": 11, "lock": 12}
WAIT = {"timeout": PATIENCE * 1000}


def pick(canvas, card):
    canvas.click(25 + 660 / 13 * CARDS[card], 380)


def drag(canvas, first, last):
    """In one jump, as a quick hand would."""
    mouse, (start, end) = canvas.locator.page.mouse, (canvas.on_page(*plot_centre(plot)) for plot in (first, last))
    mouse.move(*start)
    mouse.down()
    mouse.move(*end)
    mouse.up()


def wait_for(notebook, expression, expected):
    until(lambda: notebook.evaluate(expression) == expected)


def test_planting_locking_and_optimising(lab):
    with lab.notebook(OPEN) as notebook:
        notebook.run_all()
        canvas, page = notebook.canvas(), notebook.page
        until(lambda: canvas.pixels().std() > 0.05)
        drag(canvas, 0, 3)
        pick(canvas, "soybean")
        canvas.click(*plot_centre(6))
        stroke = ["plant", "corn", [0, 0], [0, 1], [0, 2], [0, 3]]
        wait_for(notebook, "play.moves", [stroke, ["plant", "soybean", [1, 0]]])
        notebook.button("Undo").click()
        wait_for(notebook, "play.moves", [stroke])

        pick(canvas, "lock")
        drag(canvas, 0, 1)
        notebook.button("Plant best").click()
        locked = notebook.evaluate("farm.best(play.spec, 'spring', locks={(0, 0): 'corn', (0, 1): 'corn'}).layout")
        wait_for(notebook, "play.snapshot()['layout']", locked)

        notebook.reload()
        until(lambda: canvas.pixels().std() > 0.05)
        spring = canvas.pixels()
        page.locator(".wb-board select", has_text="Spring").select_option(label="Winter")
        notebook.button("Plant best").click()
        notebook.reach(page.locator(".wb-farm-plots .noUi-handle")).focus()
        for plots in (23, 22, 21, 20):
            page.keyboard.press("ArrowLeft")
            wait_for(notebook, "play.snapshot()['plots']", plots)
        assert notebook.evaluate("play.moves[-2:]") == ["best", ["plots", 20]]
        until(lambda: (canvas.pixels() != spring).any(axis=2).mean() > 0.3)
        page.locator("select", has_text="English").select_option(label="中文")
        expect(page.locator(".wb-toolbar select").first).to_have_value("冬季", **WAIT)


def test_adding_a_crop_and_a_pair_moves_the_optimum(lab):
    with lab.notebook(OPEN) as notebook:
        notebook.run_all()
        page = notebook.page
        notebook.button("Plant best").click()
        page.get_by_text("Crops and pairs", exact=True).click()
        notebook.button("Add a crop like it").click()
        expect(page.locator(".wb-error")).to_have_text("Type an id for the new crop first", **WAIT)
        page.get_by_placeholder("new crop's id").fill("squash")
        notebook.button("Add a crop like it").click()
        expect(page.get_by_text("squash has 0 partners")).to_be_visible(**WAIT)
        bonus = page.locator(".jupyter-widget-Accordion input[type=number]")
        bonus.fill("0.9")
        bonus.press("Enter")
        notebook.button("Set pair").click()
        wait_for(notebook, "play.spec.partners('squash')", {"soybean": 0.9})
        assert notebook.evaluate("sum(row.count('squash') for row in play.snapshot()['layout'])") >= 8


def test_the_economy_by_hand_and_a_rerun_that_leaks_nothing(lab):
    with lab.notebook(OPEN) as notebook:
        notebook.run_all()
        page, canvas = notebook.page, notebook.canvas()
        widgets = "len(__import__('ipywidgets').widgets.widget._instances)"
        before = notebook.evaluate(widgets)
        notebook.button("Start economy").click()
        notebook.button("Click").wait_for()
        until(lambda: canvas.locator.evaluate("canvas => canvas.height") > 1200)
        canvas.click(80, 525)
        expect(page.locator(".wb-error")).to_contain_text("scarecrow costs 10, and you have 0", **WAIT)
        page.locator("select", has_text="I wait").select_option(label="I keep clicking")
        notebook.button("Next season").click()
        wait_for(notebook, "play.snapshot()['season']", "summer")
        canvas.click(80, 525)
        wait_for(notebook, "play.snapshot()['owned']['scarecrow']", 1)

        page.locator("select", has_text="Paused").select_option(label="60×")
        until(lambda: notebook.evaluate("play.snapshot()['time']") > 600)
        assert notebook.evaluate("play.position") == 4
        notebook.evaluate("globals().update(old=play)")
        notebook.run_cell(0)
        stopped = notebook.evaluate("old.snapshot()['time']")
        page.wait_for_timeout(800)
        assert notebook.evaluate("old.snapshot()['time']") == stopped and notebook.evaluate(widgets) == before


def test_the_scrubber_shows_the_pattern_forming(lab):
    with lab.notebook(
        OPEN.replace("play = wb.play(wb.load('farm'))\nplay", "farm.anneal(wb.load('farm'), 'spring')")
    ) as notebook:
        notebook.run_all()
        canvas = notebook.canvas()
        until(lambda: canvas.pixels().std() > 0.05)
        end = canvas.pixels()
        notebook.page.locator(".wb-panel .noUi-target").click(position={"x": 2, "y": 1})
        until(lambda: (canvas.pixels() != end).any(axis=2).mean() > 0.1)


def test_a_field_outlives_a_removed_crop_and_a_deal(lab):
    with lab.notebook(OPEN) as notebook:
        notebook.run_all()
        canvas, page, top_row = notebook.canvas(), notebook.page, "play.snapshot()['layout'][0]"
        until(lambda: canvas.pixels().std() > 0.05)
        pick(canvas, "strawberry")
        drag(canvas, 0, 5)
        pick(canvas, "corn")
        drag(canvas, 0, 3)
        planted = ["corn"] * 4 + ["strawberry"] * 2
        wait_for(notebook, top_row, planted)

        page.get_by_text("Crops and pairs", exact=True).click()
        page.locator(".jupyter-widget-Accordion select").nth(2).select_option(label="strawberry")
        notebook.button("Remove it").click()
        expect(page.get_by_text("That leaves 2 plots bare")).to_be_visible(**WAIT)
        assert notebook.evaluate(top_row) == ["corn"] * 4 + [None] * 2
        notebook.button("Reset").click()
        wait_for(notebook, top_row, planted)

        notebook.button("New game").click()
        expect(page.get_by_text("You left a game")).to_be_visible(**WAIT)
        notebook.button("Undo").click()
        wait_for(notebook, top_row, planted)
        assert page.locator(".wb-error").count() == 0
