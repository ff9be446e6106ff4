"""Measure specs' design targets. A missed hard target fails; a soft one warns."""

import argparse
import sys
from pathlib import Path

import workbench as wb
from workbench.cli.options import add_workers


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("specs", nargs="*", metavar="SPEC", help="by default specs/*.json, or else the shipped ones")
    add_workers(parser)


def run(options: argparse.Namespace) -> int:
    from workbench.api import shipped_specs, specs_in
    from workbench.lab.scorecard import plan_target

    sources = options.specs or specs_in(Path("specs")) or list(shipped_specs())
    specs = [wb.load(source) for source in sources]
    for spec in specs:
        for target in spec.targets:
            plan_target(spec, target)
    passed = True
    for source, spec in zip(sources, specs, strict=True):
        card = wb.check(spec, workers=options.workers)
        print(f"{source}: {card}\n", flush=True)
        for reading in card.readings:
            if not reading.met:
                level = "error" if reading.target.hard else "warning"
                print(f"{level}: {source}: missed {reading.target.id}, wanted {reading.wanted}", file=sys.stderr)
        passed &= card.passed
    return 0 if passed else 1
