"""How long an audit takes, and how often it raises a false alarm."""

import time

import workbench as wb
from tests.audit.games import OVERPOWERED, sail
from tests.benchmarks.timing import Figure
from tests.learning.games import MarketSpec
from tests.turns.games import LineSpec

FAIR = {
    "two seats": sail(),
    "four seats": sail(seats=4, rounds=4),
    "one player": sail(seats=1),
    "a move that is seldom right": sail(rowing=-3, calm=0.03),
    "a move that is seldom wrong": sail(rowing=5, calm=0.05, calm_rowing=-6),
}
SEED_SETS, SEEDS, EFFORT = 20, 400, 0.05


def false_alarms(spec, sets=SEED_SETS):
    seed_sets = (range(1 + number * SEEDS, 1 + (number + 1) * SEEDS) for number in range(sets))
    return sum(bool(wb.audit(spec, seeds, effort=EFFORT).problems) for seeds in seed_sets)


def timed(name, spec, most):
    wb.audit(spec, effort=0.01)  # to compile
    started, cpu = time.perf_counter(), time.process_time()
    audit = wb.audit(spec)
    seconds, detail = time.perf_counter() - started, f"{time.process_time() - cpu:.0f} s of CPU"
    return audit, Figure(f"Seconds to audit {name}, with its training", seconds, at_most=most, detail=detail)


def must_haves(audit):
    return [problem.moves for problem in audit.problems if problem.kind == "must-have move"]


def measure():
    yield timed("Connect Four", LineSpec(), 60)[1]
    plain, seconds = timed("the deck-builder", MarketSpec(id="market"), 75)
    yield seconds
    yield Figure("Must-have moves in the plain deck-builder", len(must_haves(plain)), at_most=0)
    planted = wb.audit(MarketSpec(id="market").change(OVERPOWERED))
    yield Figure("Planted cards found, of 1", must_haves(planted).count(("buy study",)), at_least=1)
    for name, spec in FAIR.items():
        detail = f"{SEEDS} seeds a set, at effort {EFFORT}"
        yield Figure(f"False alarms in {SEED_SETS} seed sets: {name}", false_alarms(spec), at_most=1, detail=detail)
