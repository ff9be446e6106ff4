"""What a sweep costs beyond its runs, and how soon long runs stop."""

import _thread
import signal
import threading
import time

import workbench as wb
from tests.benchmarks.timing import Figure, best_seconds, processor_seconds

GRID = {"params.enemyHp": range(40, 60), "cards.heavy.damage": range(5, 25)}


def seconds_to_stop(work):
    # A shell starts a background job with interrupts ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sent = []
    threading.Timer(1, lambda: (sent.append(time.perf_counter()), _thread.interrupt_main())).start()
    try:
        work()
    except KeyboardInterrupt:
        return time.perf_counter() - sent[0]
    raise AssertionError("the work ended before the interrupt")


def measure():
    spec = wb.load("cards")
    wb.sweep(spec, GRID, range(1, 11))
    for workers in (1, 2):
        seconds = best_seconds(
            5,
            processor_seconds if workers == 1 else time.perf_counter,
            sweep=lambda workers=workers: wb.sweep(spec, GRID, range(1, 10_001), workers=workers),
            simulate=lambda workers=workers: wb.simulate(spec, range(1, 4_000_001), workers=workers),
        )
        name = f"Cost: `sweep` / `simulate`, workers={workers}"
        yield Figure(name, seconds["sweep"] / seconds["simulate"], at_most=1.3, detail=f"{seconds['sweep']:.2f} s")
    ember, many = wb.load("cards-rich"), range(1, 20_000_001)
    wb.compare(ember, seeds=[1], bot=("lookahead", "optimal"))
    slowest = max(
        seconds_to_stop(lambda: wb.simulate(ember, many, "optimal")),
        seconds_to_stop(lambda: wb.compare(spec, spec.change({"params.enemyHp": 55}), many)),
        seconds_to_stop(lambda: wb.sweep(spec, GRID, many)),
        seconds_to_stop(lambda: wb.tune(ember, ["params.enemyHp", "params.playerHp"], trials=10_000)),
    )
    yield Figure("Seconds to stop at an interrupt, slowest of four tools", slowest, at_most=1)
