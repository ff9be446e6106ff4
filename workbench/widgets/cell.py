"""Facts about the notebook and the cell that this code is running in, if any."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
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


def running_source() -> str:
    """The code of the cell that is running."""
    shell = kernel_shell()
    return str(shell.kernel.get_parent().get("content", {}).get("code", "")) if shell else ""


def cells_run() -> list[str]:
    """The code of each cell that this kernel has run, oldest first, with its magics as Python."""
    shell = kernel_shell()
    return list(shell.history_manager.input_hist_parsed) if shell else []


def notebook_path() -> str:
    """The notebook that this kernel was started for, or else its folder."""
    return os.environ.get("JPY_SESSION_NAME") or str(Path.cwd())


def name_of(value: object) -> str | None:
    """A variable of the notebook that holds `value`."""
    variables = shell.user_ns if (shell := kernel_shell()) else {}
    return next((name for name, held in list(variables.items()) if held is value and not name.startswith("_")), None)


def after_each_cell(callback: Callable[[], object]) -> Callable[[], None]:
    """Call `callback` whenever a cell has run. Returns the function that stops it."""
    if not (shell := kernel_shell()):
        return lambda: None

    def listener(_: object) -> None:
        callback()

    shell.events.register("post_run_cell", listener)
    return lambda: shell.events.unregister("post_run_cell", listener)
