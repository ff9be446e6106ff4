"""Lay the shipped notebooks and specs into a folder, and open JupyterLab there."""

import argparse
import signal
import subprocess
from pathlib import Path

from workbench.trust import trust_shipped_notebooks
from workbench.warming import warming
from workbench.workspace import lab_command, laid_out_around, lay_out


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dir", nargs="?", type=Path, help="by default the workspace that you are in, or else here")
    parser.epilog = "Other options go to JupyterLab. Write them with =, as in --port=8890."


def run(options: argparse.Namespace) -> int:
    folder = options.dir or laid_out_around()
    for path in lay_out(folder):
        print(f"Kept your {path}, which differs from the shipped one.", flush=True)
    trust_shipped_notebooks()
    with warming(), subprocess.Popen(lab_command(folder, options.extra)) as server:
        # Ctrl-C reaches Jupyter by itself, and it asks before it stops.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, lambda *_: server.terminate())
        return server.wait()
