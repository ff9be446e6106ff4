"""A compiled race beside the same rules uncompiled, and a tick's cost on a short and a long track."""

import os
import subprocess
import sys

import workbench as wb
from tests.benchmarks.timing import Figure, best_seconds
from tests.racer.circuits import SHIPPED, racing_on, stadium
from workbench.games.racer.engine import moves

_OPENING = {"ticks": 1200, "auto": True}  # a whole race would take a minute uncompiled
_UNCOMPILED = f"""
import time, workbench as wb
from workbench.games.racer.engine import moves
state = wb.play(wb.load("racer"), 1).state
started = time.process_time()
moves.hold(state, {_OPENING})
print(time.process_time() - started, state.cars["distance"].sum())
"""


def _race(spec, move=moves.TO_THE_END):
    grid = wb.play(spec, 1).state

    def run():
        moves.hold(state := grid.copy(), move)
        return state

    return run


def measure():
    race, opening = _race(SHIPPED), _race(SHIPPED, _OPENING)
    ticks, seconds = race().tick, best_seconds(25, race=race, opening=opening)
    detail = f"{seconds['race'] * 1000:.1f} ms a race"
    yield Figure("Speed: a four-car race / real time", ticks / 60 / seconds["race"], at_least=30_000, detail=detail)
    command = [sys.executable, "-W", "ignore", "-c", _UNCOMPILED]
    plain, distance = map(float, subprocess.check_output(command, env=os.environ | {"NUMBA_DISABLE_JIT": "1"}).split())
    assert distance == opening().cars["distance"].sum(), "the two must run the same race"
    detail = f"{seconds['opening'] * 1000:.2f} ms and {plain:.1f} s for the first {_OPENING['ticks']:,} ticks"
    yield Figure("Speed: compiled / uncompiled", plain / seconds["opening"], at_least=50, detail=detail)
    move = {"ticks": 20_000, "auto": True}
    races = {
        name: _race(racing_on(stadium(straight, 100), laps=10), move)
        for name, straight in (("short", 700), ("long", 13_700))
    }
    assert [run().tick for run in races.values()] == [20_000] * 2
    seconds = best_seconds(25, **races)
    detail = f"{seconds['short'] / 20_000 * 1e9:.0f} ns a tick at 2 km"
    yield Figure(
        "Cost of a tick: 28 km track / 2 km track", seconds["long"] / seconds["short"], at_most=1.2, detail=detail
    )
