"""Run notebooks and save their outputs, with pictures in place of widgets."""

import argparse
from pathlib import Path

from workbench.base.errors import SpecError
from workbench.base.folders import workspace


def add_notebooks(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "notebooks",
        nargs="*",
        type=Path,
        metavar="NOTEBOOK",
        help="files or folders; by default the workspace's notebooks/",
    )


def chosen_paths(options: argparse.Namespace) -> list[Path]:
    return options.notebooks or [workspace() / "notebooks"]


def chosen_notebooks(options: argparse.Namespace) -> list[Path]:
    paths = []
    for path in chosen_paths(options):
        is_file = options.notebooks and not path.is_dir()
        found = [path] if is_file else sorted(path.glob("[!.]*.ipynb"), key=lambda notebook: notebook.stem)
        if not found:
            raise SpecError(f"there are no notebooks in the folder {path}. Name the ones to {options.command}")
        paths += found
    return paths


add_arguments = add_notebooks


def run(options: argparse.Namespace) -> int:
    from workbench.reports.notebooks.running import refresh

    for path in chosen_notebooks(options):
        refresh(path)
        print(f"Refreshed {path}", flush=True)
    return 0
