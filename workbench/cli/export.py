"""Run notebooks into an HTML site that needs no kernel and no network."""

import argparse
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from workbench.base.folders import workspace
from workbench.cli.refresh import add_notebooks, chosen_notebooks, chosen_paths


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_notebooks(parser)
    parser.add_argument("--out", type=Path, metavar="DIR", help="by default the workspace's exports/site")
    parser.add_argument("--only", action="store_true", help="remove the site's other pages, which otherwise stay")


@contextmanager
def _stopping_as_on_ctrl_c() -> Iterator[None]:
    """When a job is cancelled or its terminal closes, the designer's files must still be put back."""
    stops = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    fatal = [stop for stop in stops if signal.getsignal(stop) == signal.SIG_DFL]  # nohup ignores one
    for stop in fatal:
        signal.signal(stop, signal.default_int_handler)
    try:
        yield
    finally:
        for stop in fatal:
            signal.signal(stop, signal.SIG_DFL)


@_stopping_as_on_ctrl_c()
def run(options: argparse.Namespace) -> int:
    from workbench.reports.notebooks.exporting import export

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
