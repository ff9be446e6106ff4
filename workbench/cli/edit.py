"""Apply --table and --set to a spec, list what changed, and save the result."""

import argparse
import sys
from pathlib import Path

from workbench.cli.options import add_edits, add_spec, edited, named_spec


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_spec(parser)
    parser.add_argument("--out", type=Path, metavar="FILE", help="where to save the spec; without it, nothing is saved")
    add_edits(parser)


def run(options: argparse.Namespace) -> int:
    from workbench.game.mending import mended, unmeasurable
    from workbench.spec.changes import changes_in_words

    old = named_spec(options)
    result = mended(old, edited(old, options))
    new = result.spec
    stale = [f"targets.{name}: cannot be measured: {text}" for name, (_, text) in unmeasurable(new).items()]
    for remark in result.remarks + stale:
        print(f"warning: {remark}", file=sys.stderr)
    print("\n".join(changes_in_words(old, new)) or "No changes.")
    if options.out:
        print(f"Wrote {new.save(options.out)}")
    return 0
