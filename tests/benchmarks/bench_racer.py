"""A compiled race beside the same rules uncompiled, and a tick's cost on a short and a long track."""

import os
import subprocess
import sys

import workbench as wb
from tests.benchmarks.timing import Figure, best_seconds
from tests.racer.circuits import SHIPPED, racing_on, stadium
from workbench.games.racer import moves

_UNCOMPILED = """
import time, workbench as wb
from workbench.games.racer import moves
state = wb.play(wb.load("racer"), 1).state
started = time.perf_counter()
moves.hold(state, moves.TO_THE_END)
print(time.perf_counter() - started, state.tick)
"""


def _race(spec, move=moves.TO_THE_END):
    grid = wb.play(spec, 1).state

    def run():
        moves.hold(state := grid.copy(), move)
        return state.tick

    return run


def measure():
    race = _race(SHIPPED)
    ticks, compiled = race(), best_seconds(25, race=race)["race"]
    command = [sys.executable, "-W", "ignore", "-c", _UNCOMPILED]
    seconds, plain_ticks = subprocess.check_output(command, env=os.environ | {"NUMBA_DISABLE_JIT": "1"}).split()
    assert int(plain_ticks) == ticks, "the two must run the same race"
    detail = f"{compiled * 1000:.1f} ms and {float(seconds):.1f} s"
    yield Figure("four-car race: compiled / uncompiled speed", float(seconds) / compiled, at_least=50, detail=detail)
    yield Figure("times real time, one core", ticks / 60 / compiled)
    move = {"ticks": 20_000, "auto": True}
    races = {
        name: _race(racing_on(stadium(straight, 100), laps=10), move)
        for name, straight in (("short", 700), ("long", 13_700))
    }
    assert [run() for run in races.values()] == [20_000] * 2
    seconds = best_seconds(25, **races)
    detail = f"{seconds['short'] / 20_000 * 1e9:.0f} ns a tick at 2 km"
    yield Figure("tick cost: 28 km track / 2 km track", seconds["long"] / seconds["short"], at_most=1.2, detail=detail)
