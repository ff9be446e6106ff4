"""Keeps the designer's files as they were while an export runs their notebook.

The notebook's kernel loads this as an IPython extension, and copies each file aside before a cell first changes it.
Later cells read what was written, as they would in JupyterLab. The export then puts the copies back.
"""

import filecmp
import hashlib
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from workbench.base.errors import SpecError

_VARIABLE = "WORKBENCH_KEPT_FILES"


@contextmanager
def files_kept(say: Callable[[str], None]) -> Iterator[dict[str, str]]:
    """Yields the environment under which a kernel keeps copies."""
    from workbench.base.store import cache_home

    folder = Path(tempfile.mkdtemp(prefix="workbench-export-"))
    try:
        yield {_VARIABLE: str(folder), "WORKBENCH_CACHE_DIR": str(cache_home())}
    finally:
        failures = []
        for note in sorted(folder.glob("*.path")):
            path, copy = Path(os.fsdecode(note.read_bytes())), note.with_suffix("")
            try:
                if not (path.is_file() and filecmp.cmp(copy, path, shallow=False)):
                    path.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(copy, path)
                    say(f"Kept your {path}, which the notebook would have changed")
                with suppress(OSError):  # only its owner may set a file's dates
                    shutil.copystat(copy, path)
            except OSError as error:
                failures.append(f"{path}: cannot be put back: {error.strerror}. Your version is {copy}")
        if failures:
            raise SpecError("\n".join(failures))
        shutil.rmtree(folder, ignore_errors=True)


def load_ipython_extension(_: Any) -> None:
    if _VARIABLE not in os.environ:
        return
    folder, home, started = Path(os.environ[_VARIABLE]), Path.cwd(), time.time()
    not_theirs = folder, Path(os.environ["WORKBENCH_CACHE_DIR"]).resolve()
    seen: set[Path] = set()

    def keep(name: Any, is_removed: bool = False) -> None:
        if isinstance(name, int) or (path := Path(os.path.realpath(os.fsdecode(name)))) in seen:
            return
        seen.add(path)
        # Programs keep their own caches and settings in hidden folders.
        is_hidden = any(up.name.startswith((".", "__pycache__")) and not home.is_relative_to(up) for up in path.parents)
        if is_hidden or any(map(path.is_relative_to, not_theirs)) or not os.path.isfile(path):  # noqa: PTH113 (it never raises)
            return
        copy = folder / hashlib.sha256(bytes(path)).hexdigest()
        is_scratch = is_removed and path.stat().st_mtime >= started  # made by a program that a cell ran
        if not is_scratch:
            shutil.copy2(path, copy)
            copy.with_suffix(".path").write_bytes(bytes(path))

    def before(event: str, arguments: tuple[Any, ...]) -> None:
        if (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)) or event == "os.truncate":
            keep(arguments[0])
        elif event == "os.rename":
            keep(arguments[0], is_removed=True)
            keep(arguments[1])
        elif event == "os.remove" and arguments[1] == -1:
            keep(arguments[0], is_removed=True)
        elif event == "shutil.rmtree":
            for path in Path(os.fsdecode(arguments[0])).rglob("*"):
                keep(path, is_removed=True)

    sys.addaudithook(before)
