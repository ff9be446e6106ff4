"""Make a PDF of a table's cards to print and cut, and image sheets for Tabletop Simulator."""

import argparse
import sys
from pathlib import Path

from workbench.cli.options import add_edits, add_spec, edited, named_spec


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_spec(parser)
    parser.add_argument("name", metavar="table", help="the table that holds the cards")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.pdf", help="the images go beside it")
    parser.add_argument("--paper", type=str.lower, choices=("a4", "letter"), default="a4")
    add_edits(parser)


def run(options: argparse.Namespace) -> int:
    from workbench.reports.paper import print_cards

    written, warnings = print_cards(edited(named_spec(options), options), options.name, options.out, options.paper)
    for warning in warnings:
        print(f"warning: {warning}", file=sys.stderr)
    print("\n".join(written))
    return 0
