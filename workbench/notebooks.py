"""Notebooks as files: laying the shipped ones into a folder, and refreshing their saved outputs."""

import os
import sys
from pathlib import Path
from typing import Any

import nbformat

from workbench.core.errors import SpecError
from workbench.core.files import shipped, write_atomically
from workbench.ui.bundle import WIDGET_VIEW

START = Path("notebooks", "00-start.ipynb")


def lay_out(folder: Path) -> list[Path]:
    """Copy the shipped notebooks and specs that `folder` lacks. Returns the ones there that differ, untouched."""
    differing = []
    for kind, pattern in (("notebooks", "*.ipynb"), ("specs", "*.json")):
        for source in sorted(shipped(kind).glob(pattern)):
            target = folder / kind / source.name
            if not os.path.lexists(target):
                write_atomically(target, source.read_bytes())
            elif not target.is_file() or target.read_bytes() != source.read_bytes():
                differing.append(target)
    return differing


def lab_command(folder: Path, jupyter_options: list[str]) -> list[str]:
    """JupyterLab on loopback, with its own token, opening at the start notebook."""
    return [
        sys.executable,
        "-m",
        "jupyterlab",
        "--ip=127.0.0.1",
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--LabApp.default_url=/lab/tree/{START.as_posix()}",
        # In a container the only user is often root, and Jupyter would refuse to start.
        *["--allow-root"] * (hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in jupyter_options),
        *jupyter_options,
    ]


def refresh(path: Path) -> None:
    """Run a notebook and save it for readers with no kernel. If a cell fails, the file stays as it was."""
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError, DeadKernelError

    try:
        notebook = nbformat.read(path, as_version=4)
    except (OSError, ValueError, AttributeError, nbformat.ValidationError) as error:
        raise SpecError(f"{path}: cannot be read as a notebook: {error}") from None
    client = NotebookClient(notebook, record_timing=False, resources={"metadata": {"path": str(path.parent)}})
    try:
        client.execute()
    except (CellExecutionError, DeadKernelError) as error:
        raise SpecError(f"{path}: a cell failed, so the file is unchanged.\n{error}") from None
    _strip_widgets(notebook)
    write_atomically(path, (nbformat.writes(notebook) + "\n").encode())


def _strip_widgets(notebook: Any) -> None:
    """A saved widget shows as an error without its kernel. Without it, the PNG beside it shows."""
    notebook.metadata.pop("widgets", None)
    notebook.metadata["language_info"] = {"name": "python"}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            for output in cell.outputs:
                output.get("data", {}).pop(WIDGET_VIEW, None)
            cell.outputs = [output for output in cell.outputs if output.get("data") != {}]
