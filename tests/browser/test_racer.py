"""The racer in real JupyterLab: keys, focus, scrubbing, reloads and re-runs."""

import io
import re
from itertools import pairwise

import numpy as np
from matplotlib.image import imread

from tests.browser.lab import until
from tests.racer.circuits import SHIPPED

SETUP = """
import asyncio, ipywidgets, workbench as wb
play = wb.play(wb.load("racer").change({"race.countdown": 1}), seed=1)
def loops(): return sum(task.get_name() == "workbench-racer" for task in asyncio.all_tasks())
def open_widgets(): return len(ipywidgets.widgets.widget._instances)
"""
MONSTER = SHIPPED.vehicles[SHIPPED.seat("monster")]
FIRST_ACTORS_CORNERS = """hud => new Promise((resolve) => hud.addEventListener(
    "wb-drawn", (event) => resolve(event.detail.stage.actors[0][1].geometry.attributes.position.array)))"""
# Holds the page up for longer than anywidget allows a script to load, as a reload on a busy machine can.
STALL_ONCE = """() => {
    const { createObjectURL } = URL;
    URL.createObjectURL = (script) => {
        URL.createObjectURL = createObjectURL;
        for (const end = performance.now() + 2200; performance.now() < end; );
        return createObjectURL(script);
    };
}"""


class Cockpit:
    def __init__(self, notebook):
        self.page, self.hud = notebook.page, notebook.page.locator(".wb-racer-hud")

    def wait_for(self, mode):
        self.page.wait_for_selector(f".wb-racer-hud[data-mode={mode}]")

    @property
    def tick(self):
        return int(self.hud.get_attribute("data-tick"))

    def race(self, *choosing):
        self.wait_for("start")
        self.hud.click(position={"x": 10, "y": 200})
        for key in ("Enter", *choosing, "Enter"):
            self.page.keyboard.press(key)
        self.wait_for("drive")

    def scrub(self, tick):
        self.page.locator(".wb-racer-scrubber").fill(str(tick))
        until(lambda: self.tick == tick)

    def pixels(self):
        return imread(io.BytesIO(self.hud.screenshot()))[..., :3]


def coarse(image):
    """Mean colours on a 16 x 9 grid, which agree between painters."""
    rows, columns = (
        np.linspace(0, size, cells + 1).astype(int) for size, cells in zip(image.shape, (9, 16), strict=False)
    )
    return np.array([[image[a:b, c:d].mean(axis=(0, 1)) for c, d in pairwise(columns)] for a, b in pairwise(rows)])


def test_driving_losing_focus_reloading_and_rerunning(lab):
    with lab.notebook(SETUP, "play", "") as notebook:
        notebook.run_all()
        cockpit, keyboard = Cockpit(notebook), notebook.page.keyboard
        cockpit.race("ArrowRight")
        held = notebook.evaluate("[open_widgets(), len(play._listeners)]")
        keyboard.down("w")
        until(lambda: notebook.evaluate("play.snapshot()['cars']['muscle']['distance']") > 0)
        keyboard.down("ArrowLeft")
        until(lambda: notebook.evaluate("play.moves[-1].get('steer')") == -1)
        assert notebook.evaluate("loops()") == 1

        editor = notebook.page.locator(".jp-Cell .cm-content").nth(2)
        editor.click()
        cockpit.wait_for("paused")
        keyboard.up("w")
        keyboard.up("ArrowLeft")
        snapshot = notebook.evaluate("play.snapshot()")
        assert snapshot["player"] == "muscle"
        until(lambda: cockpit.tick == snapshot["tick"])
        until(lambda: notebook.evaluate("loops()") == 0)

        notebook.button("Take the wheel").click()
        until(lambda: cockpit.tick > snapshot["tick"] + 10)
        keyboard.press("Escape")
        cockpit.wait_for("paused")
        assert notebook.evaluate("list(play.moves[-1])") == ["ticks"]

        stopped = cockpit.tick
        notebook.reload()
        cockpit.wait_for("paused")
        until(lambda: cockpit.tick == stopped and cockpit.pixels().std() > 0.15)

        notebook.button("Watch").click()
        cockpit.wait_for("watch")
        corners = cockpit.hud.evaluate_handle(FIRST_ACTORS_CORNERS)
        assert corners.evaluate("corners => corners.length") > 0
        notebook.page.evaluate(STALL_ONCE)
        notebook.run_cell(1)
        cockpit.wait_for("review")
        until(lambda: corners.evaluate("corners => corners.length") == 0)
        until(lambda: notebook.evaluate("loops()") == 0)
        assert notebook.evaluate("[open_widgets(), len(play._listeners)]") == held
        editor.click()
        keyboard.type("was d")
        until(lambda: editor.inner_text() == "was d")


def test_the_page_lets_go_of_a_closed_board(lab):
    """No locator is used on the board, since the test's own handles would keep it."""
    with lab.notebook(SETUP, "play", "") as notebook:
        page = notebook.page
        notebook.run_all()
        page.wait_for_function("document.querySelector('.wb-racer-hud')?.dataset.mode == 'start'")
        page.evaluate("() => { window.closedBoard = new WeakRef(document.querySelector('.wb-racer-hud')) }")
        assert page.request_gc() or page.evaluate("Boolean(closedBoard.deref())")
        notebook.run_cell(1)
        until(lambda: page.request_gc() or page.evaluate("!closedBoard.deref()"), 30)


def test_scrubbing_stepping_and_the_ghost(lab):
    with lab.notebook(SETUP, "play.finish()") as notebook:
        notebook.run_all()
        cockpit = Cockpit(notebook)
        cockpit.wait_for("review")
        cockpit.scrub(2900)
        for label, tick in (("+1 tick", 2901), ("+1 s", 2961), ("−1 tick", 2960)):
            notebook.button(label).click()
            until(lambda tick=tick: cockpit.tick == tick)
        assert notebook.evaluate("play.snapshot()['tick']") == 2960

        notebook.page.keyboard.press("Escape")  # closes the menu
        cockpit.hud.blur()  # the PNG has no ring of focus
        still = imread(io.BytesIO(bytes.fromhex(notebook.evaluate("play.png().hex()"))))[: 2 * 396, :, :3]
        until(lambda: np.abs(coarse(cockpit.pixels()) - coarse(still)).mean() < 0.03)

        cockpit.scrub(400)
        cockpit.hud.evaluate(
            "hud => hud.addEventListener('wb-drawn', (e) => window.shown = Object.keys(e.detail.frame.now))"
        )
        notebook.type_into_slider("top_speed", 24)
        notebook.page.wait_for_function("window.shown?.includes('ghost 0')")
        until(lambda: "before your edits" in notebook.page.locator(".wb-laps").inner_text())

        notebook.evaluate("play.use(play.spec.change({'track.zones.ridge-ice.start': 55}))")  # a new stage
        cockpit.scrub(350)
        until(lambda: (cockpit.pixels() @ (-1, 0, 1) > 0.15).mean() > 0.04)  # the blue of the moved ice
        assert notebook.page.locator(".wb-error").all_inner_texts() == []


def test_the_studio_and_flipped_seeds_show_the_racers_board(lab):
    studio = "wb.studio(play.spec, range(1, 13))"
    flips = "wb.compare(play.spec, play.spec.change({'vehicles.van.top_speed': 36}), range(1, 13))"
    with lab.notebook(SETUP, studio, flips) as notebook:
        notebook.run_all()
        notebook.page.wait_for_selector(".wb-racer-hud[data-mode=start]")
        notebook.button("Watch before and after").click()
        until(lambda: notebook.page.locator(".wb-racer-hud[data-mode=review]").count() == 2)
        assert notebook.page.locator(".wb-error").all_inner_texts() == []


def test_the_showroom_a_nerf_a_zone_slider_and_a_new_seed(lab):
    one_lap = "play.use(play.spec.change({'race.laps': 1})); play"
    with lab.notebook(SETUP, one_lap) as notebook:
        notebook.run_all()
        cockpit, page = Cockpit(notebook), notebook.page
        status = page.locator(".wb-status")
        cockpit.wait_for("start")
        cockpit.hud.click(position={"x": 10, "y": 200})
        for key, mode, loops in (("Enter", "choose", 1), ("Escape", "start", 0)):
            page.keyboard.press(key)
            cockpit.wait_for(mode)
            until(lambda loops=loops: notebook.evaluate("loops()") == loops)

        notebook.open_group("vehicles.monster")
        until(lambda: notebook.slider("mass").locator("..").locator("input").input_value() == f"{MONSTER.mass:g}")
        notebook.type_into_slider("top_speed", 25)
        until(lambda: "Take the wheel hands you Mudmoose" in page.locator(".wb-laps").inner_text())
        notebook.button("Take the wheel").click()
        cockpit.wait_for("drive")
        page.keyboard.down("w")
        until(lambda: cockpit.tick > 150)
        page.keyboard.press("Escape")
        page.keyboard.up("w")
        cockpit.wait_for("paused")
        assert notebook.evaluate("play.snapshot()['player']") == "monster"

        notebook.type_into_slider("top_speed", 22)
        until(lambda: re.search(r"Time trial of Mudmoose: .* s now \(\+", page.locator(".wb-laps").inner_text()))

        notebook.evaluate("[play.use(play.spec.change({'track.zones.ridge-ice.start': at})) for at in range(50, 56)]")
        until(lambda: "Building" not in status.inner_text() and cockpit.pixels().std() > 0.15)
        assert page.locator(".wb-racer .jupyter-threejs").count() == 1

        race, seed = notebook.evaluate("play.snapshot()"), page.locator(".wb-racer-board").get_by_label("Seed")
        notebook.reach(seed).fill("8")
        seed.press("Enter")
        seed.press("Escape")
        cockpit.wait_for("start")
        notebook.button("Bring back").click()
        until(lambda: cockpit.tick == race["tick"] and seed.input_value() == "1")
        assert notebook.evaluate("play.snapshot()") == race
        assert page.locator(".wb-error").all_inner_texts() == []
