"""From running a notebook's first cell in real JupyterLab to a board that has taken a move, cold and warm."""

import tempfile
import time

import psutil

import workbench as wb
from tests.benchmarks.timing import Figure
from tests.browser.lab import running_lab, until
from tests.browser.test_balloons import press_and_move
from workbench.games.balloons.view.board import at
from workbench.games.farm.view.board import plot_centre

SEED = 3
BOARD = f"import workbench as wb\nplay = wb.play(wb.load({{!r}}), {SEED})\nplay"
STUDIO = "import workbench as wb\nstudio = wb.studio(wb.load('cards'))\nplay = studio.play\nstudio"
BARE = """import ipycanvas, matplotlib.figure, numba
canvas = ipycanvas.Canvas(width=400, height=400)
canvas.add_class("wb-canvas")
clicks = []
canvas.on_mouse_down(lambda *at: clicks.append(at))
canvas"""


def clicking(point, canvas=0, taken="play.position"):
    def move(notebook):
        notebook.canvas(canvas).click(*point)
        assert notebook.evaluate(taken)  # the kernel answers once it has dealt with the click

    return move


def ending_the_turn():
    (region,) = (region for region in wb.play(wb.load("cards")).picture().regions if region.value == "e")
    return clicking((region.x + region.width / 2, region.y + region.height / 2), canvas=1)


def dragging_a_chain():
    play = wb.play(wb.load("balloons"), SEED)
    balloons = {balloon["id"]: balloon for balloon in play.snapshot()["balloons"]}
    points = [at(balloons[id_]) for id_ in play.hint()]

    def move(notebook):
        press_and_move(notebook.canvas(), *points).up()
        assert notebook.evaluate("play.position")

    return move


def starting_the_race(notebook):
    notebook.page.focus(".wb-racer-hud")
    for _ in range(2):
        notebook.page.keyboard.press("Enter")
    notebook.page.wait_for_function("document.querySelector('.wb-racer-hud').dataset.tick > 0")


def seconds_to_wait(lab, cache, cell, move):
    """Until the board shows, and until its first move is made, in a new kernel."""
    with lab.notebook(cell) as notebook:
        notebook.evaluate(f"__import__('os').environ.update(WORKBENCH_CACHE_DIR={cache!r})")
        notebook.page.wait_for_timeout(500)  # for the page to finish loading
        started = time.perf_counter()
        notebook.run_cell(0)
        notebook.page.wait_for_function("document.querySelector('canvas.wb-canvas, .wb-racer-hud[data-mode=start]')")
        shown = time.perf_counter() - started
        move(notebook)
        return shown, time.perf_counter() - started


def is_warming():
    running = (child for child in psutil.Process().children(recursive=True) if child.status() != psutil.STATUS_ZOMBIE)
    return any("workbench.warming" in child.cmdline() for child in running)


def measure():
    games = {
        "Ashdeck's studio": (STUDIO, ending_the_turn()),
        "Farm": (BOARD.format("farm"), clicking(plot_centre(8))),
        "Racer": (BOARD.format("racer"), starting_the_race),
        "Pop & Link": (BOARD.format("balloons"), dragging_a_chain()),
    }
    with tempfile.TemporaryDirectory() as home, running_lab(home) as lab:
        until(lambda: not is_warming())
        bare, _ = seconds_to_wait(lab, home, BARE, clicking((50, 50), taken="clicks"))
        yield Figure("A bare canvas: seconds to show", bare)
        for number, (name, (cell, move)) in enumerate(games.items()):
            cache = f"{home}/cache{number}"
            shown, moved = seconds_to_wait(lab, cache, cell, move)
            yield Figure(
                f"{name}, cold: seconds to the first move", moved, at_most=20, detail=f"shows at {shown:.1f} s"
            )
            shown, moved = seconds_to_wait(lab, cache, cell, move)
            detail = f"{shown / bare:.1f} times the bare canvas; first move at {moved:.1f} s"
            yield Figure(f"{name}, warm: seconds to show", shown, at_most=3, detail=detail)
