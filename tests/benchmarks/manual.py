"""Puts figures in the manual, between `<!-- NAME -->` and `<!-- end -->`."""

import os
import platform
import re
from pathlib import Path

import numba

from workbench.base.atomic import write_atomically

PAGE = Path(__file__).parents[2] / "docs" / "performance.md"


def machine():
    cpu = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text(encoding="utf-8"))
    chip, versions = cpu[1] if cpu else platform.machine(), f"{platform.python_version()} and numba {numba.__version__}"
    load = f"The load average at the start was {os.getloadavg()[0]:.1f}"
    return f"Measured on {os.cpu_count()} {chip} cores, with Python {versions}. {load}."


def cell(figures):
    """A line for each figure. The first also has the measurements behind it, to give the scale."""
    lines = [f"{f.name}: {f.shown}" + ("" if f.met else f", **missed** (goal: {f.goal})") for f in figures]
    if figures[0].detail:
        lines[0] += f" ({figures[0].detail})"
    return "<br>".join(lines)


def write(name, text, page=PAGE):
    before, opening, rest = page.read_text(encoding="utf-8").partition(f"<!-- {name} -->")
    _, closing, after = rest.partition("<!-- end -->")
    if not closing:
        raise LookupError(f"{page} has no place for {name}")
    write_atomically(page, f"{before}{opening}{text}{closing}{after}".encode())
