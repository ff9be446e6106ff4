"""Run notebooks and save their outputs, with pictures in place of widgets."""

import argparse
from pathlib import Path

from workbench.core.errors import SpecError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("notebooks", nargs="*", type=Path, metavar="NOTEBOOK", help="by default notebooks/*.ipynb")


def run(options: argparse.Namespace) -> int:
    from workbench.review.notebooks import refresh

    paths = options.notebooks or sorted(Path("notebooks").glob("*.ipynb"))
    if not paths:
        raise SpecError("there are no notebooks in ./notebooks. Name the ones to refresh")
    for path in paths:
        refresh(path)
        print(f"Refreshed {path}", flush=True)
    return 0
