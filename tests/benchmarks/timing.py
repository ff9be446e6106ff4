"""What the benchmarks share: fair timing, peak memory, and a figure beside its goal."""

import math
import subprocess
import sys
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

    def __str__(self):
        goals = [
            f"{sign} {goal:g}" for sign, goal in ((">=", self.at_least), ("<=", self.at_most)) if math.isfinite(goal)
        ]
        verdict = "" if not goals else "ok" if self.met else "MISSED"
        return f"{self.name:<58}{self.value:>10.4g}  {' '.join(goals):<9}{verdict:<7}{self.detail}"


def best_seconds(rounds=7, **contenders):
    """Each contender's best time. They take turns, so that a busy moment hurts them alike."""
    best = dict.fromkeys(contenders, math.inf)
    for _ in range(rounds):
        for name, run in contenders.items():
            started = time.perf_counter()
            run()
            best[name] = min(best[name], time.perf_counter() - started)
    return best


def peak_megabytes(code):
    """The peak memory of a new process that runs `code`. Linux only."""
    report = "\nprint(next(line for line in open('/proc/self/status') if 'VmHWM' in line).split()[1])"
    return int(subprocess.check_output([sys.executable, "-c", code + report]).split()[-1]) * 1024 / 1e6
