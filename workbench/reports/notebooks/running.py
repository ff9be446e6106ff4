"""Running notebooks, and saving them for readers who have no kernel."""

import asyncio
import atexit
import os
import threading
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import nbformat

from workbench.base.atomic import write_atomically
from workbench.base.errors import SpecError, brief
from workbench.widgets.bundle import WIDGET_VIEW

Notebook = Any

_POLL_SECONDS = 0.1
_CELL_KEYS = {"cell_type": str, "source": str, "metadata": dict}


def refresh(path: Path) -> None:
    """Run a notebook and save it for readers with no kernel. If a cell fails, the file stays as it was."""
    notebook = read(path)
    saved = path.read_bytes()
    run(notebook, path, "the file is unchanged")
    if not path.is_file() or path.read_bytes() != saved:
        raise SpecError(f"{path}: was changed while it ran, so it is left as it is now. Refresh it again")
    _strip_widgets(notebook)
    write_atomically(path, (nbformat.writes(notebook) + "\n").encode())


def read(path: Path) -> Notebook:
    try:
        content = path.read_bytes()
        notebook = nbformat.convert(nbformat.reader.reads(content), 4)
    except OSError as error:
        raise SpecError(f"{path}: cannot be read: {error.strerror}") from None
    except UnicodeDecodeError as error:
        raise SpecError(f"{path}: byte {error.start} is not Unicode text. Save the file as UTF-8") from None
    except (ValueError, AttributeError, TypeError, RecursionError, nbformat.ValidationError) as error:
        raise SpecError(f"{path}: cannot be read as a notebook: {error.__cause__ or error}") from None
    for number, cell in enumerate(notebook.cells, start=1):
        for key, kind in _CELL_KEYS.items():
            if not isinstance(cell.get(key), kind):
                raise SpecError(f"{path}: cannot be read as a notebook: cell {number} has no valid {key}")
    return notebook


def run(notebook: Notebook, path: Path, consequence: str, variables: Mapping[str, str] = {}) -> None:
    """Replace the notebook's outputs by running it in its own folder. A failure says `consequence`.

    `variables` are added to the kernel's environment.
    """
    import zmq
    from nbclient import NotebookClient
    from nbclient.exceptions import DeadKernelError
    from traitlets.config import Config

    running = 0

    def failure(cause: str) -> SpecError:
        first_line = notebook.cells[running].source.strip().partition("\n")[0]
        return SpecError(f"{path}: cell {running + 1} ({brief(first_line)}) failed, so {consequence}.\n{cause}")

    def started(cell_index: int, **_: Any) -> None:
        nonlocal running
        running = cell_index

    def finished(cell: Any, **_: Any) -> None:
        # An error in drawing a result, or in a widget's callback, leaves the kernel's own status at "ok".
        captured = [output for widget in client.comm_objects.values() for output in widget.outputs]
        fresh = [*cell.outputs, *(output for output in captured if output not in expected)]
        errors = [output for output in fresh if output["output_type"] == "error"]
        if "raises-exception" in cell.metadata.get("tags", ()):
            expected.extend(errors)
        elif errors:
            raise failure(_traceback(errors[0]))

    expected: list[Any] = []
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    kernel, is_python = _kernel(notebook, path)
    client = NotebookClient(
        notebook,
        kernel_name=kernel,
        extra_arguments=[f"--ext=workbench.reports.notebooks.{name}" for name in ("alt_text", "keeping") if is_python],
        config=Config(KernelManager={"transport_encryption": "auto" if zmq.has("curve") else "disabled"}),
        allow_errors=True,
        record_timing=False,
        resources={"metadata": {"path": str(path.parent)}},
        on_cell_start=started,
        on_cell_executed=finished,
    )
    try:
        # CI often sets MPLBACKEND=Agg, under which a notebook's plots would silently not show.
        _execute(client, {name: value for name, value in {**os.environ, **variables}.items() if name != "MPLBACKEND"})
    except DeadKernelError:
        raise failure("The kernel died.") from None
    except OSError as error:
        raise SpecError(f"{path}: its kernel could not be started, so {consequence}: {error}") from None


def _execute(client: Any, environment: dict[str, str]) -> None:
    """Run on another thread, because on the main one nbclient catches Ctrl-C and then fails while cleaning up."""
    interrupted = threading.Event()

    async def until_interrupted() -> None:
        running = asyncio.create_task(client.async_execute(env=environment))
        try:
            while not running.done() and not interrupted.is_set():
                await asyncio.wait([running], timeout=_POLL_SECONDS)
            if not running.done():
                client.shutdown_kernel = "immediate"
                running.cancel()
            await running
        finally:
            # nbclient leaves these undone if it is stopped while the kernel starts.
            atexit.unregister(client._cleanup_kernel)
            if interrupted.is_set() and client.km:
                await client._async_cleanup_kernel()

    with ThreadPoolExecutor(1) as thread:
        try:
            outcome = thread.submit(asyncio.run, until_interrupted())
            while not wait([outcome], _POLL_SECONDS).done:  # on Windows, Ctrl-C cannot end a wait
                pass
            outcome.result()
        finally:
            interrupted.set()


def _kernel(notebook: Notebook, path: Path) -> tuple[str, bool]:
    """The kernel's name, and whether it is Python's. A Python kernel that is not installed becomes python3."""
    from jupyter_client.kernelspec import KernelSpecManager, NoSuchKernel

    wanted = notebook.metadata.get("kernelspec", {})
    name = wanted.get("name") or "python3"
    try:
        return name, KernelSpecManager().get_kernel_spec(name).language == "python"
    except NoSuchKernel:
        if wanted.get("language", "python") != "python":
            raise SpecError(f"{path}: needs the kernel {name!r}, which is not installed") from None
        return "python3", True


def _traceback(error: Any) -> str:
    from nbconvert.filters import strip_ansi

    return str(strip_ansi("\n".join(error["traceback"]))) or f"{error['ename']}: {error['evalue']}"


def _strip_widgets(notebook: Notebook) -> None:
    """With no kernel, a saved widget shows as an error. Once it is removed, the PNG in the same output shows."""
    notebook.metadata.pop("widgets", None)
    notebook.metadata["language_info"] = {"name": notebook.metadata.get("language_info", {}).get("name", "python")}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            for output in cell.outputs:
                output.get("data", {}).pop(WIDGET_VIEW, None)
            cell.outputs = [output for output in cell.outputs if output.get("data") != {}]
