"""Runs the benchmarks: each bench_NAME.py here has a `measure()` that yields figures."""

import os
import platform
import sys
from importlib import import_module
from pathlib import Path

names = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
if unknown := set(sys.argv[1:]) - set(names):
    sys.exit(f"unknown benchmark {', '.join(sorted(unknown))}. Allowed: {', '.join(names)}")
print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
missed = 0
for name in sys.argv[1:] or names:
    print(f"\n{name}")
    for figure in import_module(f"tests.benchmarks.bench_{name}").measure():
        print(f"  {figure}", flush=True)
        missed += not figure.met
sys.exit(bool(missed))
