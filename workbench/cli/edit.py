"""Apply --table and --set to a spec, list what changed, and save the result."""

import argparse
import sys
from pathlib import Path

import workbench as wb
from workbench.cli.options import SPEC_HELP, add_edits, edited


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("spec", help=SPEC_HELP)
    parser.add_argument("--out", type=Path, metavar="FILE", help="where to save the spec; without it, nothing is saved")
    add_edits(parser)


def run(options: argparse.Namespace) -> int:
    from workbench.core.mending import mended, unmeasurable
    from workbench.core.spec.changes import changes_in_words

    old = wb.load(options.spec)
    result = mended(old, edited(old, options))
    new = result.spec
    stale = [f"targets.{name}: cannot be measured: {text}" for name, (_, text) in unmeasurable(new).items()]
    for remark in result.remarks + stale:
        print(f"warning: {remark}", file=sys.stderr)
    print("\n".join(changes_in_words(old, new)) or "No changes.")
    if options.out:
        print(f"Wrote {new.save(options.out)}")
    return 0
