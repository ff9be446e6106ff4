"""Adding tracks and vehicles: our own track files, and centre lines as tables."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from workbench.core.errors import SpecError
from workbench.core.files import PathLike, check_version, read_bytes, read_json, write_json
from workbench.core.mending import mended
from workbench.core.spec import Spec
from workbench.games.racer.spec import RacerSpec, racer_spec

TRACK_VERSION = 1

AnyRacer = TypeVar("AnyRacer", bound=RacerSpec)


def with_track(spec: Spec, path: PathLike) -> RacerSpec:
    """A copy of the spec that races on the track in a file: our own JSON, or a centre line as a table."""
    spec, opening = racer_spec(spec), read_bytes(path)[:200]
    is_json = opening.decode(json.detect_encoding(opening), errors="ignore").lstrip().startswith(("{", "["))
    name = Path(path).stem
    if is_json or Path(path).suffix.lower() == ".json":
        changed = _on_track(spec, name, _from_json(path), str(path))
    else:
        bare = _on_track(spec, name, {"points": spec.track.points}, str(path))
        changed = bare.with_table("track.points", path).change({"origins": bare.origins})
    return mended(spec, changed).warned()


def cleared_for(spec: AnyRacer, tables: Mapping[str, tuple[Any, ...]], name: str) -> tuple[AnyRacer, list[str]]:
    """Another track's centre line sheds the old zones and landmarks, unless they all fit it.

    A line that keeps most of the old points is an edit of this track, and must fit them.
    """
    points, old = tables.get("track.points", ()), {point[:2] for point in spec.track.points}
    left = {
        table: ", ".join(row.id for row in spec.get(table))
        for table in ("track.zones", "track.landmarks")
        if table not in tables and spec.get(table)
    }
    if not left or 2 * sum(point[:2] in old for point in points) >= len(points):
        return spec, []
    try:
        spec.change(tables)
    except SpecError:
        bare = _on_track(spec, name, {"points": spec.track.points}, spec.id)
        return bare, [f"{table}: dropped {ids}, which belong to the old track" for table, ids in left.items()]
    return spec, [f"{table}: kept {ids}, as far round the lap as on the old track" for table, ids in left.items()]


def _on_track(spec: AnyRacer, name: str, track: dict[str, Any], source: str) -> AnyRacer:
    named = {"name": name[:80]} if name else {}
    origins = {key: origin for key, origin in spec.origins.items() if not key.startswith("track.")}
    return spec.from_data(spec.to_data() | {"track": named | track, "origins": origins}, source)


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
