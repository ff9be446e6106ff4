"""Reading and writing the project's files: JSON in, atomic writes out."""

import json
import os
import secrets
from collections import Counter
from pathlib import Path
from typing import Any

from workbench.core.errors import SpecError

PathLike = str | os.PathLike[str]

MAX_JSON_BYTES = 50_000_000
_LINE_WIDTH = 120


def shipped(folder: str) -> Path:
    """The shipped `specs` or `notebooks`: inside an installed package, or at the top of a checkout."""
    package = Path(__file__).resolve().parents[1]
    installed = package / "shipped" / folder
    return installed if installed.is_dir() else package.parent / folder


def read_json(path: PathLike) -> dict[str, Any]:
    """The JSON object in a file, in UTF-8, UTF-16 or UTF-32, with or without a byte order mark."""
    try:
        if Path(path).stat().st_size > MAX_JSON_BYTES:
            raise SpecError(f"the file is larger than the limit of {MAX_JSON_BYTES:,} bytes")
        data = json.loads(Path(path).read_bytes(), object_pairs_hook=_without_repeats)
    except OSError as error:
        raise SpecError(f"{path}: cannot be read: {error.strerror}") from None
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise SpecError(f"{path}: {where}: not valid JSON: {error.msg}") from None
    except UnicodeDecodeError as error:
        raise SpecError(f"{path}: byte {error.start} is not Unicode text. Save the file as UTF-8") from None
    except RecursionError:
        raise SpecError(f"{path}: the JSON is nested too deeply") from None
    except ValueError as error:
        raise SpecError(f"{path}: {error}") from None
    if not isinstance(data, dict):
        raise SpecError(f"{path}: must hold one JSON object, {{...}}")
    return data


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data = dict(pairs)
    if len(data) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise SpecError(f"the key {key!r} is given twice in one object. Keep one")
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
    target = Path(path).resolve()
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
