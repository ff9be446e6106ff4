"""Adding tracks and vehicles: our own track files, lines on maps, and centre lines as tables."""

from collections.abc import Mapping
from numbers import Real
from pathlib import Path
from typing import Any

from workbench.base.json_files import write_json
from workbench.base.paths import PathLike, read_bytes
from workbench.game.mending import Mended, mended
from workbench.games.racer.spec import RacerSpec, racer_spec
from workbench.games.racer.track.json_files import TRACK_VERSION, is_json, track_in
from workbench.games.racer.track.map_laps import map_points
from workbench.games.racer.track.parts import MAX_WIDTH, MIN_WIDTH
from workbench.games.racer.track.swapping import on_track
from workbench.kit import Spec, SpecError, brief


def with_track(
    spec: Spec, path: PathLike, *, width: float | None = None, columns: Mapping[str, str | None] | None = None
) -> RacerSpec:
    """A copy of the spec that races on the track in a file: our own JSON, GeoJSON, GPX, or a centre line as a table.

    `width` is the road's, in metres, for GeoJSON and GPX. `columns` is for a table, as in `with_table`.

    Of several lines on a map it takes the longest, and of several laps the first. The Earth is taken as a sphere, so a
    length can be off by 0.6%. Heights that are too steep or partly missing are dropped.
    """
    spec, content, name = racer_spec(spec), read_bytes(path), Path(path).stem
    if width is not None and not (isinstance(width, int | float | Real) and MIN_WIDTH <= width <= MAX_WIDTH):
        raise SpecError(f"width: must be a number of metres from {MIN_WIDTH} to {MAX_WIDTH}, not {brief(width)}")
    points, remarks = map_points(str(path), content, width) or ((), [])
    is_table = not (points or is_json(str(path), content))
    if width is not None and not points:
        raise SpecError(f"{path}: is not GeoJSON or GPX, so it takes no width=")
    if columns is not None and not is_table:
        raise SpecError(f"{path}: is not a table, so it takes no columns=")
    if is_table:
        bare = on_track(spec, name, {"points": spec.track.points}, str(path))
        changed = bare.with_table("track.points", path, columns=columns).change({"origins": bare.origins})
    else:
        changed = on_track(spec, name, {"points": points} if points else track_in(str(path), content), str(path))
    result = mended(spec, changed)
    return Mended(result.spec, remarks + result.remarks).warned()


def save_track(spec: Spec, path: PathLike) -> Path:
    """Write the spec's track as our own track file, to edit and to read back with `with_track`."""
    return write_json(path, {"track_version": TRACK_VERSION} | racer_spec(spec).to_data()["track"])


def with_vehicle(spec: Spec, id: str, like: str, **changes: Any) -> RacerSpec:
    """A copy of the spec with one more vehicle on the grid: the vehicle `like`, with some fields changed."""
    spec = racer_spec(spec)
    row = spec.vehicles[spec.seat(like)].model_dump(exclude={"name", "colour"}) | {"id": id} | changes
    return spec.change({"vehicles": [*spec.vehicles, row]})
