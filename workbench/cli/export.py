"""Run notebooks into an HTML site that needs no kernel and no network."""

import argparse
import sys
from pathlib import Path

from workbench.cli.refresh import add_notebooks, chosen_notebooks, chosen_paths
from workbench.core.folders import workspace


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_notebooks(parser)
    parser.add_argument("--out", type=Path, metavar="DIR", help="by default the workspace's exports/site")
    parser.add_argument("--only", action="store_true", help="remove the site's other pages, which otherwise stay")


def run(options: argparse.Namespace) -> int:
    from workbench.site.exporting import export

    index = export(
        chosen_notebooks(options),
        options.out or workspace() / "exports" / "site",
        say=lambda step: print(step, flush=True),
        warn=lambda problem: print(f"warning: {problem}", file=sys.stderr),
        whole_folders=[path for path in chosen_paths(options) if path.is_dir()],
        only=options.only,
    )
    print(f"Wrote {index}")
    return 0
