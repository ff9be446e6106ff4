"""What can be known of the notebook that we may be running in."""

import sys
from typing import Any


def kernel_shell() -> Any:
    """The IPython shell of a Jupyter kernel, or None in a script or a terminal."""
    ipython = sys.modules.get("IPython")
    shell = ipython.get_ipython() if ipython else None
    return shell if hasattr(shell, "kernel") else None


def running_cell() -> tuple[str, int] | None:
    """The id and execution count of the cell that is running, where the front end tells."""
    shell = kernel_shell()
    cell_id = shell.kernel.get_parent().get("metadata", {}).get("cellId") if shell else None
    return (cell_id, shell.execution_count) if cell_id else None
