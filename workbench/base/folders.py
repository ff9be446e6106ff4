"""Finding a designer's workspace from any folder in it. Every default folder is counted from there."""

import os
from pathlib import Path


def workspace(start: Path | None = None) -> Path:
    """The folder that holds `specs/` and `notebooks/`, at or above `start`. Without one, `start` itself.

    By default it starts at the current folder, and is then given from there: `..`, for a notebook.
    """
    here = (start or Path()).resolve()
    found = here
    for folder in (here, *here.parents):
        if _is_workspace(folder, here):
            found = folder
            break
        if os.path.lexists(folder / ".git"):  # what lies above a repository is another project's
            break
    return found if start else Path(os.path.relpath(found))


def _is_workspace(folder: Path, here: Path) -> bool:
    has_specs, has_notebooks = (folder / "specs").is_dir(), (folder / "notebooks").is_dir()
    if folder.name == "notebooks" and not has_notebooks and (folder.parent / "specs").is_dir():
        return False  # even with a specs/ of its own, which a cell makes by saving "specs/mine.json"
    # A notebooks/ further off, such as one in the home folder, says nothing about this project.
    return has_specs or (has_notebooks and here in (folder, folder / "notebooks"))


def json_files(folder: Path, pattern: str = "*.json") -> list[Path]:
    """In order, and without hidden ones such as JupyterLab's checkpoints."""
    found = sorted(folder.glob(pattern))
    return [path for path in found if not any(part.startswith(".") for part in path.relative_to(folder).parts)]
