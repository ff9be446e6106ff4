"""Lay the shipped notebooks and specs into a folder, and open JupyterLab there."""

import argparse
import signal
import subprocess
from pathlib import Path

from workbench.base.errors import SpecError
from workbench.cli import jupyter
from workbench.trust import trust_shipped_notebooks
from workbench.warming import warming
from workbench.workspace import START, laid_out_around, lay_out


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dir", nargs="?", type=Path, help="by default the workspace that you are in, or else here")
    parser.epilog = "Other options, such as --port 8890 or --no-browser, go to JupyterLab."


def run(options: argparse.Namespace) -> int:
    root = jupyter.root_in(options.extra)
    folder = options.dir or _folder_under(root)
    if root and options.dir and not (root.is_dir() or folder.resolve().is_relative_to(root.resolve())):
        raise SpecError(f"{root}: is not a folder, so JupyterLab cannot open there")
    for path in lay_out(folder):
        print(f"Kept your {path}, which differs from the shipped one.", flush=True)
    trust_shipped_notebooks()
    command = jupyter.command(root or folder, folder / START, options.extra)
    with warming(), subprocess.Popen(command, env=jupyter.environment()) as server:
        # Ctrl-C reaches Jupyter by itself, and it asks before it stops.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, lambda *_: server.terminate())
        return server.wait()


def _folder_under(root: Path | None) -> Path:
    """Jupyter's own option for its top folder serves as DIR, unless the workspace that we are in lies under it."""
    here = laid_out_around()
    return here if not root or ((here / START).is_file() and here.resolve().is_relative_to(root.resolve())) else root
