"""Reading and writing the project's files: JSON in, atomic writes out."""

import errno
import hashlib
import json
import os
import secrets
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from workbench.core import strict_json
from workbench.core.errors import SpecError, brief

PathLike = str | os.PathLike[str]

MAX_FILE_BYTES = 50_000_000
_LINE_WIDTH = 120
_CHECKSUM_BYTES = hashlib.sha256().digest_size
_NEVER_JSON = (".csv", ".tsv", ".xlsx", ".xls", ".ipynb", ".py")
_WINDOWS_IN_USE = (5, 32)  # "access is denied" and "sharing violation"
_IN_USE_PAUSES = (0.01, 0.05, 0.2, 0.5)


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


def read_json(path: PathLike) -> dict[str, Any]:
    """The JSON object in a file, in UTF-8, UTF-16 or UTF-32, with or without a byte order mark."""
    return json_in(path, read_bytes(path))


def json_in(path: PathLike, content: bytes) -> dict[str, Any]:
    """The same, for a file that has been read already."""
    try:
        data = strict_json.parse(content.decode(json.detect_encoding(content)))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise SpecError(f"{path}: line {line} is not Unicode text. Save the file as UTF-8") from None
    except ValueError as error:
        raise SpecError(f"{path}: {error}") from None
    if not isinstance(data, dict):
        raise SpecError(f"{path}: must hold one JSON object, {{...}}")
    return data


def check_version(key: str, version: object, newest: int) -> None:
    """Refuse a format version that this release cannot read."""
    if isinstance(version, bool) or not isinstance(version, int | float) or version % 1 or version < 1:
        raise SpecError(f"{key}: must be a whole number from 1 to {newest}, not {version!r}")
    if version > newest:
        raise SpecError(f"{key}: is {version}, and this release reads up to {newest}. Upgrade the workbench")


def write_json(path: PathLike, data: dict[str, Any]) -> Path:
    """Save JSON with a table row to a line, so that it reads and diffs well."""
    if (ending := as_path(path).suffix.lower()) in _NEVER_JSON:
        raise SpecError(f"{path}: this would write JSON, not a {ending} file. End the name in .json")
    try:
        content = (_layout(data, "") + "\n").encode()
    except UnicodeEncodeError as error:
        raise SpecError(
            f"{path}: cannot be written: {error.object[error.start]!a} is not a Unicode character"
        ) from None
    return write_atomically(path, content)


def _layout(value: Any, indent: str) -> str:
    flat = json.dumps(value, ensure_ascii=False, allow_nan=False)
    if not isinstance(value, dict | list) or (indent and len(indent + flat) <= _LINE_WIDTH):
        return flat
    inner = indent + "  "
    if isinstance(value, dict):
        lines = [f"{json.dumps(key, ensure_ascii=False)}: {_layout(v, inner)}" for key, v in value.items()]
    elif any(isinstance(item, dict | list) for item in value):
        lines = [_layout(item, inner) for item in value]
    else:
        return flat
    return f"{flat[0]}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{flat[-1]}"


def write_atomically(path: PathLike, content: bytes) -> Path:
    """Replace a file whole or not at all, making its folder if need be."""
    target = Path(os.path.realpath(as_path(path)))
    try:
        with drafted(target, content, _permissions(target, path)) as draft:
            move_in(draft, target)
    except OSError as error:
        raise SpecError(f"{path}: cannot be written: {error.strerror}") from None
    return as_path(path)


def write_with_checksum(path: Path, body: bytes) -> None:
    write_atomically(path, hashlib.sha256(body).digest() + body)


def read_if_intact(path: Path) -> bytes | None:
    """What `write_with_checksum` wrote. None if it is missing or damaged."""
    try:
        saved = path.read_bytes()
    except OSError:
        return None
    checksum, body = saved[:_CHECKSUM_BYTES], saved[_CHECKSUM_BYTES:]
    return body if checksum == hashlib.sha256(body).digest() else None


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
