"""The project's JSON files, and their format versions."""

import json
from pathlib import Path
from typing import Any

from workbench.base import strict_json
from workbench.base.atomic import write_atomically
from workbench.base.errors import SpecError
from workbench.base.paths import PathLike, as_path, read_bytes

_LINE_WIDTH = 120
_NEVER_JSON = (".csv", ".tsv", ".xlsx", ".xls", ".ipynb", ".py")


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
