"""What the benchmarks share: fair timing, and a figure beside its goal."""

import math
import time
from dataclasses import dataclass


@dataclass
class Figure:
    name: str
    value: float
    at_least: float = -math.inf
    at_most: float = math.inf
    detail: str = ""

    @property
    def met(self):
        return self.at_least <= self.value <= self.at_most

    @property
    def shown(self):
        """To three digits."""
        return f"{float(f'{self.value:.3g}'):,.10g}"

    @property
    def goal(self):
        limits = (("at least", self.at_least), ("at most", self.at_most))
        return " and ".join(f"{words} {limit:,g}" for words, limit in limits if math.isfinite(limit))

    def __str__(self):
        verdict = "" if not self.goal else "ok" if self.met else "MISSED"
        return f"{self.name:<58}{self.shown:>8}  {self.goal:<16}{verdict:<7}{self.detail}"


def processor_seconds():
    """Of this process and its finished children. Other work on the machine moves it less than it does the clock."""
    import resource

    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def best_seconds(rounds=7, clock=processor_seconds, **contenders):
    """Each contender's best time. They take turns, so that a busy moment hurts them alike."""
    best = dict.fromkeys(contenders, math.inf)
    for _ in range(rounds):
        for name, run in contenders.items():
            started = clock()
            run()
            best[name] = min(best[name], clock() - started)
    return best


def two_threads_against_one(run, rounds, **goal):
    """`run` takes the number of threads."""
    seconds = best_seconds(rounds, time.perf_counter, one=lambda: run(1), two=lambda: run(2))
    return Figure("Speed: two threads / one", seconds["one"] / seconds["two"], **goal)
