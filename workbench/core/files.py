"""Reading and writing the project's files: JSON in, atomic writes out."""

import json
import os
import secrets
from pathlib import Path
from typing import Any

from workbench.core import strict_json
from workbench.core.errors import SpecError, brief

PathLike = str | os.PathLike[str]

MAX_FILE_BYTES = 50_000_000
_LINE_WIDTH = 120


def shipped(folder: str) -> Path:
    """A shipped folder, such as `specs`: inside an installed package, or at the top of a checkout."""
    package = Path(__file__).resolve().parents[1]
    installed = package / "shipped" / folder
    return installed if installed.is_dir() else package.parent / folder


def as_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise SpecError(f"expected the path of a file, not {brief(path)}")
    return Path(path)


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
    content = read_bytes(path)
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
    return write_atomically(path, (_layout(data, "") + "\n").encode())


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
    target = as_path(path).resolve()
    if target.is_dir():
        raise SpecError(f"{path}: cannot be written: it is a folder")
    draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SpecError(f"{path}: cannot be written: {error.strerror}") from None
    return Path(path)
