"""Writing a file whole or not at all."""

import errno
import os
import secrets
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from workbench.base.errors import SpecError
from workbench.base.paths import PathLike, as_path

_WINDOWS_IN_USE = (5, 32)  # "access is denied" and "sharing violation"
_IN_USE_PAUSES = (0.01, 0.05, 0.2, 0.5)


def write_atomically(path: PathLike, content: bytes) -> Path:
    """Replace a file whole or not at all, making its folder if need be."""
    target = Path(os.path.realpath(as_path(path)))
    try:
        with drafted(target, content, _permissions(target, path)) as draft:
            move_in(draft, target)
    except OSError as error:
        raise SpecError(f"{path}: cannot be written: {error.strerror}") from None
    return as_path(path)


@contextmanager
def drafted(target: Path, content: bytes, permissions: int | None = None) -> Iterator[Path]:
    """A hidden file beside `target`. It is deleted when the block ends, unless it has been moved.

    `tempfile` would not do. What it makes stays private to its owner after a move, and on Windows it takes a denied
    folder for a clash of names, and tries two thousand million others.
    """
    # Only the end of the name, which may already be as long as the disk allows.
    draft = target.with_name(f".{target.name[-40:]}.{secrets.token_hex(4)}.tmp")
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with draft.open("xb") as file:
            if permissions is not None:
                with suppress(OSError):  # some disks have none
                    draft.chmod(permissions)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def move_in(draft: Path, target: Path) -> None:
    """Windows will not replace a file that is open. A virus scanner or an indexer soon lets go, and Excel does not."""
    for pause in (0, *_IN_USE_PAUSES):
        time.sleep(pause)
        try:
            draft.replace(target)
            return
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _WINDOWS_IN_USE:
                raise
    raise PermissionError(errno.EACCES, f"access is denied. If {target.name} is open in another program, close it")


def _permissions(target: Path, named: PathLike) -> int | None:
    """Those of the file that is about to be replaced, if there is one. A rename would replace anything."""
    try:
        mode = target.stat().st_mode
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(mode):
        raise SpecError(f"{named}: cannot be written: it is {'a folder' if stat.S_ISDIR(mode) else 'not a plain file'}")
    if not mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH):
        raise SpecError(f"{named}: cannot be written: it is read-only")
    return stat.S_IMODE(mode)
