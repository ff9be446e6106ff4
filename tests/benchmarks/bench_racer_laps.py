"""Live driving for a whole race of three laps, in real time: about four minutes."""

from tests.benchmarks.bench_racer_live import drive


def measure():
    return drive(seconds=None)
