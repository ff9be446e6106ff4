"""Whole gestures, drop search and physics included, beside the same source uncompiled."""

import os
import subprocess
import sys

import workbench as wb
from tests.benchmarks.timing import Figure, best_seconds, two_threads_against_one

GESTURES, SEEDS = 100, range(1, 31)

_UNCOMPILED = """
import time, warnings
import workbench as wb
from workbench.games.balloons.bots.runs import BotRunner
warnings.simplefilter("ignore")  # the seed's scrambling overflows on purpose
player = BotRunner(wb.load("balloons"), "hint")
state = player.opening(1)
started = time.process_time()
player.play_on(state, 1, 3)
print(3 / (time.process_time() - started), state["score"])
"""


def measure():
    spec = wb.load("balloons").change({"study.gestures": GESTURES})
    wb.simulate(spec, [1])
    bots = {bot: lambda bot=bot: wb.simulate(spec, SEEDS, bot, workers=1) for bot in ("hint", "random")}
    seconds = best_seconds(3, **bots)
    rates = {bot: GESTURES * len(SEEDS) / seconds[bot] for bot in bots}
    printed = subprocess.check_output([sys.executable, "-c", _UNCOMPILED], env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    plain, score = map(float, printed.split())
    assert score == wb.simulate(spec.change({"study.gestures": 3}), [1])["score"][0]
    yield Figure(
        "Speed: compiled / uncompiled", rates["hint"] / plain, at_least=50, detail=f"{plain:.2f} gestures a second"
    )
    for bot, rate in rates.items():
        yield Figure(f"Gestures a second, {bot} bot", rate, at_least=2000)
    yield two_threads_against_one(lambda workers: wb.simulate(spec, SEEDS, "hint", workers), 2)
