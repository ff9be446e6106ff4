"""The invariants over a million gestures."""

from concurrent.futures import ThreadPoolExecutor

import workbench as wb
from tests.balloons.audit import FAULTS, audit
from tests.benchmarks.timing import Figure

BOTS, SEEDS, GESTURES = ("hint", "random"), range(1, 251), 2000


def measure():
    spec = wb.load("balloons")
    with ThreadPoolExecutor(len(BOTS)) as pool:
        audits = list(pool.map(lambda bot: audit(spec, bot, SEEDS, GESTURES), BOTS))
    yield Figure("Thousands of gestures", len(BOTS) * len(SEEDS) * GESTURES / 1000, at_least=1000)
    for fault in FAULTS:
        yield Figure(f"Faults: {fault}", sum(faults.get(fault, 0) for faults, _ in audits), at_most=0)
    yield Figure("Deepest overlap, px", max(deepest for _, deepest in audits), at_most=1)
