"""Adding tracks and vehicles: our own track files, and centre lines as tables."""

import json
from pathlib import Path
from typing import Any

from workbench.core.files import PathLike, check_version, read_bytes, read_json, write_json
from workbench.core.mending import mended
from workbench.core.spec.model import Spec
from workbench.games.racer.spec import RacerSpec, racer_spec
from workbench.games.racer.track_swaps import on_track
from workbench.kit import SpecError

TRACK_VERSION = 1


def with_track(spec: Spec, path: PathLike) -> RacerSpec:
    """A copy of the spec that races on the track in a file: our own JSON, or a centre line as a table."""
    spec, opening = racer_spec(spec), read_bytes(path)[:200]
    is_json = opening.decode(json.detect_encoding(opening), errors="ignore").lstrip().startswith(("{", "["))
    name = Path(path).stem
    if is_json or Path(path).suffix.lower() == ".json":
        changed = on_track(spec, name, _from_json(path), str(path))
    else:
        bare = on_track(spec, name, {"points": spec.track.points}, str(path))
        changed = bare.with_table("track.points", path).change({"origins": bare.origins})
    return mended(spec, changed).warned()


def save_track(spec: Spec, path: PathLike) -> Path:
    """Write the spec's track as our own track file, to edit and to read back with `with_track`."""
    return write_json(path, {"track_version": TRACK_VERSION} | racer_spec(spec).to_data()["track"])


def with_vehicle(spec: Spec, id: str, like: str, **changes: Any) -> RacerSpec:
    """A copy of the spec with one more vehicle on the grid: the vehicle `like`, with some fields changed."""
    spec = racer_spec(spec)
    row = spec.vehicles[spec.seat(like)].model_dump(exclude={"name", "colour"}) | {"id": id} | changes
    return spec.change({"vehicles": [*spec.vehicles, row]})


def _from_json(path: PathLike) -> dict[str, Any]:
    data = read_json(path)
    if data.get("game") == "racer" and isinstance(data.get("track"), dict):
        return dict(data["track"])
    try:
        check_version("track_version", data.pop("track_version", 1), TRACK_VERSION)
    except SpecError as error:
        raise SpecError(f"{path}: {error}") from None
    return data
