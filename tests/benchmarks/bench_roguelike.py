"""The roguelike starter against itself uncompiled."""

from functools import partial

import workbench as wb
from tests.benchmarks.timing import Figure, best_seconds
from workbench.starters.copying import starters

SEEDS = {True: 4000, False: 20}


def measure():
    rules, spec = type(wb.load_game(starters()["roguelike"] / "game.py")), wb.load("roguelike")

    def play(bot, compiled):
        rules.compiled = compiled
        rows = wb.simulate(spec, SEEDS[compiled], bot, workers=1)
        assert rows.attrs["compiled"] == compiled
        return rows

    for bot in ("random", "careful"):
        assert play(bot, True).head(SEEDS[False]).equals(play(bot, False))
        seconds = best_seconds(3, compiled=partial(play, bot, True), python=partial(play, bot, False))
        fast, slow = SEEDS[True] / seconds["compiled"], SEEDS[False] / seconds["python"]
        detail = f"{fast:,.0f} whole runs a second, against {slow:,.0f}"
        yield Figure(f"Speed: compiled / plain Python, {bot} bot", fast / slow, at_least=30, detail=detail)
