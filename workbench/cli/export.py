"""Run notebooks into an HTML site that needs no kernel and no network."""

import argparse
import sys
from pathlib import Path

from workbench.cli.refresh import add_notebooks, chosen_notebooks


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_notebooks(parser)
    parser.add_argument(
        "--out", type=Path, default=Path("exports", "site"), metavar="DIR", help="by default exports/site"
    )


def run(options: argparse.Namespace) -> int:
    from workbench.review.site import export

    index = export(
        chosen_notebooks(options),
        options.out,
        say=lambda step: print(step, flush=True),
        warn=lambda problem: print(f"warning: {problem}", file=sys.stderr),
    )
    print(f"Wrote {index}")
    return 0
