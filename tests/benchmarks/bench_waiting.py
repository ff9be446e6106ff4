"""From running a notebook's first cell in real JupyterLab to a board that has taken a move, cold and warm."""

import tempfile
import time
from functools import partial
from statistics import median

import psutil

import workbench as wb
from tests.benchmarks.timing import Figure
from tests.browser.lab import running_lab, until
from tests.browser.test_balloons import press_and_move
from workbench.games.balloons.view.board import at
from workbench.games.farm.view.board import plot_centre

SEED, ROUNDS = 3, 3
FIRST_RUNS, RERUNS = 3, 20
SHOWN = "canvas.wb-canvas, .wb-racer-hud[data-mode=start]"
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


def seconds_to_show(notebook):
    started = time.perf_counter()
    notebook.run_cell(0)
    notebook.page.wait_for_function(f"!!document.querySelector(':is({SHOWN}):not([data-old])')")
    return time.perf_counter() - started


def seconds_to_wait(lab, cache, cell, move):
    """Until the board shows, and until its first move is made, in a new kernel and a new page."""
    with lab.notebook(cell, new_page=True) as notebook:
        notebook.evaluate(f"__import__('os').environ.update(WORKBENCH_CACHE_DIR={cache!r})")
        notebook.page.wait_for_timeout(500)  # for the page to finish loading
        started = time.perf_counter()
        shown = seconds_to_show(notebook)
        move(notebook)
        return shown, time.perf_counter() - started


def is_warming():
    running = (child for child in psutil.Process().children(recursive=True) if child.status() != psutil.STATUS_ZOMBIE)
    return any("workbench.warming" in child.cmdline() for child in running)


def browser_megabytes(notebook):
    """Of scripts and their buffers, once the garbage is gone."""
    notebook.page.request_gc()
    usage = notebook.page.context.new_cdp_session(notebook.page).send("Runtime.getHeapUsage")
    return (usage["usedSize"] + usage["embedderHeapUsedSize"] + usage["backingStorageSize"]) / 1e6


def running_again(lab, name, cell):
    """The first runs fill caches, so they are left out."""
    seconds, megabytes = [], []
    with lab.notebook(cell, new_page=True) as notebook:
        for run in range(FIRST_RUNS + RERUNS):
            notebook.page.evaluate(f"document.querySelectorAll({SHOWN!r}).forEach((old) => (old.dataset.old = 1))")
            seconds.append(seconds_to_show(notebook))
            notebook.evaluate("0")
            if run in (FIRST_RUNS - 1, FIRST_RUNS + RERUNS - 1):
                megabytes.append(browser_megabytes(notebook))
    early, late = median(seconds[FIRST_RUNS:][:5]), median(seconds[-5:])
    detail = f"over {RERUNS} runs; the first show in {early:.1f} s, and the last in {late:.1f} s"
    return Figure(f"{name}: MB that the page keeps a re-run", (megabytes[1] - megabytes[0]) / RERUNS, detail=detail)


def measure():
    games = {
        "Ashdeck's studio": (STUDIO, ending_the_turn()),
        "Farm": (BOARD.format("farm"), clicking(plot_centre(8))),
        "Racer": (BOARD.format("racer"), starting_the_race),
        "Pop & Link": (BOARD.format("balloons"), dragging_a_chain()),
    }
    with tempfile.TemporaryDirectory() as home, running_lab(home) as lab:
        until(lambda: not is_warming())
        for number, (name, game) in enumerate(games.items()):
            wait = partial(seconds_to_wait, lab, f"{home}/cache{number}")
            shown, moved = wait(*game)
            yield Figure(
                f"{name}, cold: seconds to the first move", moved, at_most=20, detail=f"shows at {shown:.1f} s"
            )
            rounds = [(wait(BARE, clicking((50, 50), taken="clicks")), wait(*game)) for _ in range(ROUNDS)]
            (bare, _), (shown, moved) = map(min, zip(*rounds, strict=True))
            detail = f"{shown:.1f} s and {bare:.1f} s; first move at {moved:.1f} s"
            yield Figure(f"{name}, warm / bare canvas", shown / bare, at_most=2, detail=detail)
        for name in ("Ashdeck's studio", "Racer"):
            yield running_again(lab, name, games[name][0])
