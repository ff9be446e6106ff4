"""Apply --table and --set to a spec, list what changed, and save the result."""

import argparse
from pathlib import Path

import workbench as wb
from workbench.cli.options import SPEC_HELP, add_edits, edited


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("spec", help=SPEC_HELP)
    parser.add_argument("--out", type=Path, metavar="FILE", help="where to save the spec; without it, nothing is saved")
    add_edits(parser)


def run(options: argparse.Namespace) -> int:
    from workbench.core.changes import changes_in_words

    old = wb.load(options.spec)
    new = edited(old, options)
    print("\n".join(changes_in_words(old, new)) or "No changes.")
    if options.out:
        print(f"Wrote {new.save(options.out)}")
    return 0
