"""From a changed number to the reviewer's page, in a new process, beside importing the libraries that it stands on."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from tests.benchmarks.timing import Figure, best_seconds
from workbench.base.store import cache_home

ROOT = Path(__file__).parents[2]
STACK = "import numba, matplotlib.pyplot, pandas, scipy.stats, ipywidgets"
ROUNDS, GOAL = 3, 4
# Each has a value for every report, so that no new side has been played before.
SHIPPED = {
    "Emberdeck": ("cards-rich", "cards.inferno.damage", (17, 16, 18, 15)),
    "Farm": ("farm", "crops.corn.base", (1.3, 1.25, 1.2, 1.35)),
    "Racer": ("racer", "vehicles.muscle.grip", (1.3, 1.28, 1.26, 1.32)),
    "Pop & Link": ("balloons", "chain.reach", (1.2, 1.22, 1.24, 1.18)),
}
STARTERS = {"dice": "goal=50", "duel": "factions.ember.smash=10"}


def python(folder, *words):
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    subprocess.run([sys.executable, *words], cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)


def report(folder, *words):
    python(folder, "-m", "workbench", "compare", *words, "--report", "page.html")


def figures(folder, **reports):
    stack = partial(python, folder, "-c", STACK)
    seconds = best_seconds(ROUNDS, time.perf_counter, stack=stack, **reports)
    size = (folder / "page.html").stat().st_size / 1e6
    for name in reports:
        detail = f"{seconds[name]:.1f} s and {seconds['stack']:.1f} s; a page of {size:.1f} MB"
        yield Figure(f"{name} / import", seconds[name] / seconds["stack"], at_most=GOAL, detail=detail)


def shipped(folder, title, spec, path, values):
    following = iter(values[1:])

    def first():
        shutil.rmtree(cache_home() / "runs", ignore_errors=True)
        report(folder, spec, "--set", f"{path}={values[0]}")

    def later():
        report(folder, spec, "--set", f"{path}={next(following)}")

    first()  # for the kernels and the bytecode
    yield from figures(folder, **{f"{title}, first change": first, f"{title}, next change": later})


def measure():
    with tempfile.TemporaryDirectory() as home:
        folder = Path(home)
        for title, change in SHIPPED.items():
            yield from shipped(folder, title, *change)
        for name, change in STARTERS.items():
            game = shutil.copytree(ROOT / "workbench" / "starters" / name, folder / name) / "game.py"
            run = partial(report, folder, "--game", game, "--set", change)
            for figure in figures(folder, **{f"The {name} starter": run}):
                yield Figure(figure.name, figure.value, detail=figure.detail)
