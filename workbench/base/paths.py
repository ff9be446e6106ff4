"""Paths as users give them, and as files name each other."""

import os
from pathlib import Path

from workbench.base.errors import SpecError, brief

PathLike = str | os.PathLike[str]


def shipped(folder: str) -> Path:
    """A shipped folder, such as `specs`: inside an installed package, or at the top of a checkout."""
    package = Path(__file__).resolve().parents[1]
    installed = package / "shipped" / folder
    return installed if installed.is_dir() else package.parent / folder


def as_path(path: object) -> Path:
    """A first part of `~` is the home folder, as in a shell. A name such as `~draft.json` is only a name."""
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise SpecError(f"expected the path of a file, not {brief(path)}")
    given = Path(path)
    return Path(os.path.expanduser(given)) if given.parts[:1] == ("~",) else given  # noqa: PTH111 (it never raises)


def path_from(file: PathLike, target: PathLike) -> str:
    """`target` as `file` should name it: from the file's folder, and with the same slashes on every system."""
    folder, whole = as_path(file).resolve().parent, as_path(target).resolve()
    try:
        return Path(os.path.relpath(whole, folder)).as_posix()
    except ValueError:
        raise SpecError(f"{target}: must be on the same drive as {file}") from None


def stamp_of(path: PathLike) -> tuple[int, ...]:
    """It changes when the file does. Empty if there is none."""
    try:
        found = Path(path).stat()
    except (OSError, ValueError):
        return ()
    return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns


MAX_FILE_BYTES = 50_000_000


def read_bytes(path: PathLike) -> bytes:
    """A file's content, if it is within the limit."""
    try:
        with as_path(path).open("rb") as file:
            # A pipe has no size, so the read is limited too.
            if os.fstat(file.fileno()).st_size <= MAX_FILE_BYTES:
                content = file.read(MAX_FILE_BYTES + 1)
                if len(content) <= MAX_FILE_BYTES:
                    return content
    except OSError as error:
        raise SpecError(f"{path}: cannot be read: {error.strerror}") from None
    raise SpecError(f"{path}: the file is larger than the limit of {MAX_FILE_BYTES:,} bytes")
