"""Write a playable single-file page of a card game spec that keeps to the frozen rules."""

import argparse
from pathlib import Path

import workbench as wb
from workbench.cli.options import SPEC_HELP, add_edits, edited
from workbench.core.folders import workspace


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("spec", help=SPEC_HELP)
    parser.add_argument("--out", type=Path, metavar="FILE", help="by default the workspace's exports/NAME.html")
    add_edits(parser)


def run(options: argparse.Namespace) -> int:
    from workbench.games.cards import write_page

    spec = edited(wb.load(options.spec), options)
    path = options.out or workspace() / "exports" / f"{Path(options.spec).stem}.html"
    print(f"Wrote {write_page(spec, path)}")
    return 0
