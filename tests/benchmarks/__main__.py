"""Runs the benchmarks: each bench_NAME.py here has a `measure()` that yields figures."""

import argparse
import os
import sys
import time
import traceback
from importlib import import_module
from pathlib import Path

from tests.benchmarks import manual
from tests.browser.lab import find_chromium
from workbench.warming import warm

NAMES = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
LONG = ("balloons_million", "every_tool", "racer_laps", "training", "peer_learner")
IN_A_BROWSER = ("balloons_browser", "host", "racer_laps", "racer_live", "waiting")


def run(name, write):
    """Returns what went wrong, in words."""
    if name in IN_A_BROWSER and not find_chromium():
        return [f"{name}: needs Chromium"]
    figures = []
    try:
        for figure in import_module(f"tests.benchmarks.bench_{name}").measure():
            print(f"  {figure}", flush=True)
            figures.append(figure)
    except Exception as error:
        traceback.print_exc()
        return [f"{name}: stopped with {type(error).__name__}"]
    if write:
        manual.write(name, manual.cell(figures))
    return [f"{name}: missed: {figure.name}" for figure in figures if not figure.met]


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)}")
    parser.add_argument("--long", action="store_true", help=f"also the long ones: {', '.join(LONG)}")
    parser.add_argument("--write", action="store_true", help="put the figures in docs/performance.md")
    options = parser.parse_args()
    if unknown := set(options.names) - set(NAMES):
        parser.error(f"unknown benchmark {', '.join(sorted(unknown))}. Allowed: {', '.join(NAMES)}")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode, as the peers do
    print(manual.machine(), flush=True)
    if options.write:
        manual.write("machine", manual.machine())
    if not options.names:
        warm()
    faults, started = [], time.monotonic()
    for name in options.names or [name for name in NAMES if options.long or name not in LONG]:
        print(f"\n{name}, at {time.monotonic() - started:.0f} s", flush=True)
        faults += run(name, options.write)
    print(f"\nDone in {time.monotonic() - started:.0f} s.", *faults or ["Every goal is met."], sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
