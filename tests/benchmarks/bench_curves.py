"""What a curve or a wait costs beyond its runs, and the memory that it takes."""

import tracemalloc
from functools import partial

import workbench as wb
from tests.benchmarks.gacha import GachaSpec
from tests.benchmarks.timing import Figure, best_seconds
from workbench.starters.copying import starters

# The spec, the bot, the seeds, the fields and the clock.
CASES = [
    ("cards", "script", 600_000, ["playerHp", "enemyHp"], "turn"),
    ("cards-rich", "greedy", 200_000, ["playerHp", "enemyHp"], "turn"),
    ("farm", "greedy", 200, ["coins", "plots"], "time"),
    ("racer", "driver", 48, ["cars.police.speed", "cars.police.position"], "time"),
    ("balloons", "hint", 10, ["score", "highest"], "statistics.gestures"),
]


def costs(name, spec, bot, seeds, fields, by):
    shared = {"seeds": seeds, "bot": bot, "workers": 1}
    runs = {
        "simulate": partial(wb.simulate, spec, **shared),
        "moves": partial(wb.trace, spec, fields, **shared),
        "by": partial(wb.trace, spec, fields, by=by, **shared),
        "wait": partial(wb.time_to, spec, fields[0], 1000, **shared),
    }
    for run in runs.values():
        run(seeds=2)
    seconds = best_seconds(3, **runs)
    moves, clock, wait = (seconds[kind] / seconds["simulate"] for kind in ("moves", "by", "wait"))
    detail = f"{moves:.2f} by moves, {clock:.2f} by `{by}`, and {wait:.2f} for `time_to`"
    return Figure(f"Cost: `trace` / `simulate`, {name}", max(moves, clock), at_most=3, detail=detail)


def peak_megabytes(seeds):
    spec = wb.load("cards-rich")
    tracemalloc.start()
    wb.trace(spec, ["playerHp", "enemyHp"], seeds, "greedy", workers=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def measure():
    for name, *case in CASES:
        yield costs(name, wb.load(name), *case)
    wb.load_game(starters()["economy"] / "game.py")
    yield costs("the economy starter", wb.load("economy"), "spender", 30_000, ["gems", "power"], "day")
    yield costs("a minimal gacha", GachaSpec(), "random", 40_000, ["gold", "rares"], "day")
    few, many = peak_megabytes(500_000), peak_megabytes(5_000_000)
    yield Figure("Peak memory: 5 million seeds / 500,000", many / few, at_most=1.3, detail=f"{many:.0f} MB")
