"""Reading our own track file, or the track of a saved spec."""

import json
from pathlib import PurePath
from typing import Any

from workbench.base.json_files import check_version, json_in
from workbench.kit import SpecError

TRACK_VERSION = 1


def is_json(file: str, content: bytes) -> bool:
    opening = content[:200].decode(json.detect_encoding(content), errors="ignore").lstrip()
    return opening.startswith("{") or PurePath(file).suffix.lower() == ".json"


def track_in(file: str, content: bytes) -> dict[str, Any]:
    """The track's data. One with no name takes the file's."""
    data = json_in(file, content)
    if data.get("game") == "racer" and isinstance(data.get("track"), dict):
        data = data["track"]
    try:
        check_version("track_version", data.pop("track_version", 1), TRACK_VERSION)
    except SpecError as error:
        raise SpecError(f"{file}: {error}") from None
    return {"name": PurePath(file).stem[:80]} | data
