"""Running notebooks, and saving them for readers who have no kernel."""

from pathlib import Path
from typing import Any

import nbformat

from workbench.core.errors import SpecError
from workbench.core.files import write_atomically
from workbench.ui.bundle import WIDGET_VIEW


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
