"""Signing our own notebooks, as `jupyter trust` would. An untrusted one loses its live boards on a reload."""

import sqlite3
import subprocess
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from workbench.base.paths import shipped


def trust_shipped_notebooks() -> None:
    """A signature is of the content, so it covers an exact copy in any folder, and no notebook that differs."""
    import nbformat
    from jupyter_core.paths import jupyter_data_dir
    from nbformat.sign import NotebookNotary

    # Where this fails the lab still opens, and Jupyter says that the notebooks are not trusted.
    with suppress(OSError, sqlite3.Error):
        Path(jupyter_data_dir()).mkdir(parents=True, exist_ok=True)
        notary = NotebookNotary(data_dir=jupyter_data_dir())
        with closing(notary.store):
            for content in _ours(shipped("notebooks")):
                with suppress(ValueError):
                    notary.sign(nbformat.reads(content.decode(), as_version=4))


def _ours(folder: Path) -> Iterator[bytes]:
    """A checkout's folder is also the designer's, and may hold anyone's notebooks: only what is committed counts."""
    is_installed = folder.is_relative_to(Path(__file__).resolve().parent)
    for path in folder.glob("*.ipynb"):
        if is_installed:
            yield path.read_bytes()
        else:
            command = ["git", "cat-file", "blob", f"HEAD:./{path.name}"]
            if (found := subprocess.run(command, cwd=folder, capture_output=True)).returncode == 0:
                yield found.stdout
