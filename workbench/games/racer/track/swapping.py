"""Putting a spec on another track, whose zones and landmarks are not the old one's."""

from collections.abc import Mapping
from typing import Any, TypeVar

from workbench.kit import Spec, SpecError

AnySpec = TypeVar("AnySpec", bound=Spec)


def cleared_for(spec: AnySpec, tables: Mapping[str, tuple[Any, ...]], name: str) -> tuple[AnySpec, list[str]]:
    """When an import brings another track's centre line, drop the old zones and landmarks unless they all fit it.

    A line that keeps most of the old points is an edit of this track, and must fit them.
    """
    points, old = tables.get("track.points", ()), {point[:2] for point in spec.get("track.points")}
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
        bare = on_track(spec, name, {"points": spec.get("track.points")}, spec.id)
        return bare, [f"{table}: dropped {ids}, which belong to the old track" for table, ids in left.items()]
    return spec, [f"{table}: kept {ids}, as far round the lap as on the old track" for table, ids in left.items()]


def on_track(spec: AnySpec, name: str, track: dict[str, Any], source: str) -> AnySpec:
    named = {"name": name[:80]} if name else {}
    origins = {key: origin for key, origin in spec.origins.items() if not key.startswith("track.")}
    return spec.from_data(spec.to_data() | {"track": named | track, "origins": origins}, source)
