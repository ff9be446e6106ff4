"""Turns a track into nodes a few metres apart: the road, its barriers, its checkpoints and the bots' waypoints.

A car remembers its node and only ever walks to a linked one. So a tick costs the same on any length
of track, and two stretches that cross never get mixed up.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.games.racer.engine.geometry import around, closed_spline, closest, hermite, pairs_within, smoothed
from workbench.games.racer.track.parts import MAIN_ROAD, TrackData, Zone
from workbench.kit import record

Array = NDArray[Any]

SPACING = 2.5
CAR_RADIUS = 1.1
CHECKPOINT_SPACING = 60.0
GRID_LENGTH = 70.0
_ELBOW_ROOM = CAR_RADIUS + 0.9
_OVERPASS_HEIGHT, _OVERPASS_RAMP = 7.0, 110.0
_WIDEST_RADIUS = 5000.0
_MOUTH_FLARE = 1.2


# Offsets across the road are positive to the left. `s` is the distance round the lap; a shortcut's nodes
# share out the `s` that they skip. `line` is the racing line's offset, kept from `low` to `high`.
# `fork` is a shortcut's first node, and `twin` the nearest node of another road where two overlap.
NODE = record(
    {
        "x y z tx ty half s step slope radius line line_radius low high ice_low ice_high bumps_low bumps_high": float,
        "next previous fork twin road checkpoint safe near_obstacle": int,
    }
)
# An obstacle or a level crossing. `tx, ty` is the road's direction there.
PROP = record({"x y z tx ty s radius half": float})


@dataclass(frozen=True, eq=False)
class Course:
    """`roads` holds each road's slice of `nodes`, the main road first. Shared, so never written to."""

    nodes: Array
    roads: dict[str, slice]
    length: float
    obstacles: Array
    crossings: Array

    @property
    def main(self) -> Array:
        return self.nodes[self.roads[MAIN_ROAD]]

    def at(self, s: float, road: str = MAIN_ROAD) -> Any:
        """The node of a road that is nearest to a distance round the lap."""
        nodes = self.nodes[self.roads[road]]
        return nodes[np.abs(nodes["s"] - s % self.length).argmin()]


def beside(nodes: Any, offset: Any) -> Array:
    """The points `offset` metres to the left of some nodes."""
    return np.stack([nodes["x"] - nodes["ty"] * offset, nodes["y"] + nodes["tx"] * offset], axis=-1)


@lru_cache(maxsize=8)
def course_of(track: TrackData) -> Course:
    """Raises a ValueError that names any zone that does not fit."""
    main, length = _main_road(np.array(track.points))
    _check_places(track, length)
    shortcuts = [zone for zone in track.zones if zone.kind == "shortcut"]
    parts = {MAIN_ROAD: main} | {zone.id: _shortcut(main, zone) for zone in shortcuts}
    ends = np.cumsum([len(part) for part in parts.values()]).tolist()
    roads = {name: slice(end - len(part), end) for (name, part), end in zip(parts.items(), ends, strict=True)}
    nodes = np.concatenate(list(parts.values())).view(NODE)
    obstacles, crossings = ([zone for zone in track.zones if zone.kind == kind] for kind in ("obstacle", "crossing"))
    course = Course(nodes, roads, length, np.zeros(len(obstacles), PROP), np.zeros(len(crossings), PROP))
    _link(course, shortcuts)
    _lay_surfaces(course, track)
    _place_props(course, obstacles, course.obstacles)
    _place_props(course, crossings, course.crossings)
    _place_checkpoints(course, shortcuts)
    for name, part in roads.items():
        _racing_line(nodes[part], closed=name == MAIN_ROAD)
    for table in (nodes, course.obstacles, course.crossings):
        _round_off(table)
    return course


def _round_off(table: Array) -> None:
    """Splines and filters differ in their last bits between machines, and a race would magnify that."""
    for name in table.dtype.names or ():
        if table[name].dtype.kind == "f":
            table[name] = table[name].round({"tx": 7, "ty": 7, "radius": 2, "line_radius": 2}.get(name, 4))


def _main_road(points: Array) -> tuple[Array, float]:
    xy, right, left = points[:, :2], points[:, 2], points[:, 3]
    along = np.roll(xy, -1, axis=0) - np.roll(xy, 1, axis=0)
    leftward = along[:, ::-1] * (-1, 1) / np.hypot(*along.T)[:, None]
    # Nodes run down the middle of the road, wherever the given line lies on it.
    knots = np.column_stack([xy + leftward * ((left - right) / 2)[:, None], points[:, 4]])
    knots, halves = np.vstack([knots, knots[:1]]), np.append(left + right, left[0] + right[0]) / 2
    chords = np.append(0, np.cumsum(np.hypot(*np.diff(np.vstack([xy, xy[:1]]), axis=0).T)))
    fine = np.linspace(0, chords[-1], int(chords[-1] * 2))
    curve = np.column_stack([closed_spline(chords, knots, fine), np.interp(fine, chords, halves)])
    # Surveyed lines are noisy, and a kink of a few centimetres would read as a hairpin.
    samples = smoothed(_evenly(curve)[:-1], 1.2, closed=True)
    samples[:, 2] += _overpasses(samples)
    nodes = _nodes(samples, closed=True)
    nodes["s"] = np.cumsum(nodes["step"]) - nodes["step"]
    return nodes, round(float(nodes["step"].sum()), 4)


def _evenly(curve: Array) -> Array:
    distance = np.append(0, np.cumsum(np.hypot(*np.diff(curve[:, :2], axis=0).T)))
    wanted = np.linspace(0, distance[-1], max(round(distance[-1] / SPACING), 4) + 1)
    return np.column_stack([np.interp(wanted, distance, column) for column in curve.T])


def _overpasses(samples: Array) -> Array:
    """The height to add, so that where the road crosses itself on the level the later stretch goes over."""
    count, lift = len(samples), np.zeros(len(samples))
    for first, second in pairs_within(samples[:, :2], SPACING):
        apart = min(second - first, count - second + first) * SPACING
        heights = samples[[first, second], 2] + lift[[first, second]]
        if apart > _OVERPASS_RAMP / 2 and abs(heights[1] - heights[0]) < _OVERPASS_HEIGHT / 2:
            away = np.abs((np.arange(count) - second + count // 2) % count - count // 2) * SPACING
            ramp = np.minimum(away / min(_OVERPASS_RAMP, apart), 1)
            lift = np.maximum(lift, _OVERPASS_HEIGHT * (1 + np.cos(np.pi * ramp)) / 2)
    return lift


def _differences(values: Array, closed: bool) -> Array:
    if closed:
        return np.asarray((np.roll(values, -1, axis=0) - np.roll(values, 1, axis=0)) / 2)
    return np.asarray(np.gradient(values, axis=0))


def _radii(xy: Array, closed: bool) -> Array:
    first = _differences(xy, closed)
    second = _differences(first, closed)
    bend = np.abs(first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0]) / np.hypot(*first.T) ** 3
    return np.asarray(1 / np.maximum(bend, 1 / _WIDEST_RADIUS))


def _nodes(samples: Array, closed: bool) -> Array:
    nodes = np.zeros(len(samples), NODE)
    nodes["x"], nodes["y"], nodes["z"], half = samples.T
    change = _differences(samples[:, :3], closed)
    run = np.hypot(change[:, 0], change[:, 1])
    nodes["tx"], nodes["ty"], nodes["slope"] = change.T / run
    nodes["step"] = np.hypot(*(np.roll(samples[:, :2], -1, axis=0) - samples[:, :2]).T) if closed else run
    nodes["radius"] = _radii(samples[:, :2], closed)
    # An inner barrier beyond the centre of its bend would fold over, so the road narrows there, gradually.
    room = around(np.clip(0.85 * nodes["radius"], 1.5, half.max()), 3, closed).min(axis=-1)
    nodes["half"] = np.minimum(half, smoothed(room, 1.5, closed))
    nodes["high"] = np.maximum(nodes["half"] - _ELBOW_ROOM, 0)
    nodes["low"] = -nodes["high"]
    nodes["fork"] = nodes["twin"] = -1
    return nodes


def _check_places(track: TrackData, length: float) -> None:
    for table, rows in (("zones", track.zones), ("landmarks", track.landmarks)):
        for row in rows:
            if row.start >= length or row.length > length:
                raise ValueError(f"{table}.{row.id}: lies beyond the end of the lap, which is {length:,.0f} m long")
    shortcuts = {zone.id: zone for zone in track.zones if zone.kind == "shortcut"}
    for zone in track.zones:
        if zone.kind in ("shortcut", "crossing", "obstacle"):
            end = zone.end if zone.kind == "shortcut" else zone.start
            if zone.start < 20 or end > length - GRID_LENGTH:
                allowed = f"20 to {length - GRID_LENGTH:,.0f} m"
                raise ValueError(f"zones.{zone.id}: must lie from {allowed}, clear of the start line and the grid")
        if (host := shortcuts.get(zone.on)) and not host.start <= zone.start <= zone.end <= host.end:
            raise ValueError(f"zones.{zone.id}: must lie within {host.id}, from {host.start:g} to {host.end:g} m")
        for other in shortcuts.values():
            if zone.kind == "shortcut" and other is not zone and other.start <= zone.start <= other.end + 10:
                raise ValueError(f"zones.{zone.id}: begins before the shortcut {other.id} has ended")


def _junctions(main: Array, zone: Zone) -> tuple[int, int]:
    leave, join = np.searchsorted(main["s"], [zone.start, zone.end]).tolist()
    return leave, join


def _shortcut(main: Array, zone: Zone) -> Array:
    """A curve that leaves and joins along the road, with an S-bend between."""
    ends = main[list(_junctions(main, zone))]
    xy, tangents = beside(ends, 0), np.column_stack([ends["tx"], ends["ty"]])
    chord = xy[1] - xy[0]
    u = np.linspace(0, 1, 400)
    curve = hermite(u[[0, -1]], xy, tangents * max(np.hypot(*chord) * 0.7, 20), u)
    swing = zone.offset * np.sin(4 * np.pi * u) * np.sin(np.pi * u) ** 2
    curve += swing[:, None] * chord[::-1] * (-1, 1) / max(np.hypot(*chord), 1)
    # Level with the road wherever the two run side by side, and a ramp between.
    skipped = main[slice(*_junctions(main, zone))]
    away, nearest = closest(curve, beside(skipped, 0))
    alongside = away < skipped["half"][nearest] + zone.width
    heights = np.interp(u, u[alongside], skipped["z"][nearest][alongside])
    flare = _MOUTH_FLARE * np.clip((0.3 - u) / 0.12, 0, 1)
    samples = _evenly(np.column_stack([curve, heights, zone.width / 2 + flare]))
    samples[:, 2] = smoothed(samples[:, 2], 1.5, closed=False)
    nodes = _nodes(samples, closed=False)
    if nodes["radius"].min() < 4:
        raise ValueError(f"zones.{zone.id}: bends too tightly to drive. Move its ends, or give it less offset")
    nodes["s"] = np.linspace(ends["s"][0], ends["s"][1], len(nodes))
    return nodes[1:-1]


def _link(course: Course, shortcuts: list[Zone]) -> None:
    nodes, main = course.nodes, course.main
    nodes["next"], nodes["previous"] = np.arange(len(nodes)) + 1, np.arange(len(nodes)) - 1
    main["next"][-1], main["previous"][0] = 0, len(main) - 1
    for number, zone in enumerate(shortcuts, start=1):
        part, (leave, join) = course.roads[zone.id], _junctions(main, zone)
        nodes["road"][part] = number
        nodes["fork"][leave], nodes["previous"][part.start], nodes["next"][part.stop - 1] = part.start, leave, join
        branch, skipped = np.arange(part.start, part.stop), np.arange(leave + 1, join)
        for ours, theirs in ((branch, skipped), (skipped, branch)):
            away, nearest = closest(beside(nodes[ours], 0), beside(nodes[theirs], 0))
            touching = away < nodes["half"][ours] + nodes["half"][theirs[nearest]]
            # A car may change roads only where they overlap at the two junctions, not where they touch between.
            open_ = np.logical_and.accumulate(touching) | np.logical_and.accumulate(touching[::-1])[::-1]
            nodes["twin"][ours[open_]] = theirs[nearest][open_]


def _lay_surfaces(course: Course, track: TrackData) -> None:
    for zone in track.zones:
        if zone.kind in ("ice", "bumps"):
            nodes = course.nodes[course.roads[zone.on]]
            inside = (nodes["s"] - zone.start) % course.length < max(zone.length, SPACING)
            reach = zone.width / 2 or 1000
            low, high = nodes[f"{zone.kind}_low"], nodes[f"{zone.kind}_high"]
            # Patches side by side merge into one.
            bare = low == high
            low[inside] = np.minimum(np.where(bare, np.inf, low), zone.offset - reach)[inside]
            high[inside] = np.maximum(np.where(bare, -np.inf, high), zone.offset + reach)[inside]


def _place_props(course: Course, zones: list[Zone], props: Array) -> None:
    for index, zone in enumerate(zones):
        node, radius = course.at(zone.start, zone.on), zone.width / 2
        x, y = beside(node, zone.offset if zone.kind == "obstacle" else 0)
        props[index] = (x, y, node.z, node.tx, node.ty, node.s, radius, node.half)
        if zone.kind == "obstacle":
            _steer_round(course.nodes[course.roads[zone.on]], node, zone)


def _steer_round(nodes: Array, node: Any, zone: Zone) -> None:
    """Keep the bots' lane to the wider side of an obstacle, with a taper before and after."""
    radius = zone.width / 2
    if node.half + abs(zone.offset) - radius < 3.5:
        raise ValueError(f"zones.{zone.id}: leaves less than 3.5 m to pass on a road {2 * node.half:.1f} m wide")
    away = np.abs(nodes["s"] - node.s)
    nodes["near_obstacle"] |= away < radius + 15
    edge = radius + _ELBOW_ROOM + 0.3 - 0.12 * np.maximum(away - radius - 12, 0)
    if zone.offset > 0:
        nodes["high"] = np.clip(zone.offset - edge, nodes["low"], nodes["high"])
    else:
        nodes["low"] = np.clip(zone.offset + edge, nodes["low"], nodes["high"])


def _place_checkpoints(course: Course, shortcuts: list[Zone]) -> None:
    nodes, main = course.nodes, course.main
    main["safe"] = 1 - main["near_obstacle"]
    for crossing in course.crossings:
        main["safe"] &= np.abs(main["s"] - crossing.s) > 18
    marks = np.arange(len(main)) % round(CHECKPOINT_SPACING / SPACING) == 0
    for zone in shortcuts:
        # So that the last checkpoint is never one on the stretch that a car skipped.
        marks[list(_junctions(main, zone))] = True
    main["checkpoint"] = np.maximum.accumulate(np.where(marks, np.arange(len(main)), 0))
    for zone in shortcuts:
        nodes["checkpoint"][course.roads[zone.id]] = _junctions(main, zone)[0]


def _racing_line(nodes: Array, closed: bool) -> None:
    """Smooth the line again and again, as far as the lane lets it move."""
    centre, leftward = beside(nodes, 0), np.column_stack([-nodes["ty"], nodes["tx"]])
    line = np.zeros(len(nodes))
    # The line runs through the middle of every junction, so that a bot can take either way.
    pins = np.flatnonzero(nodes["fork"] >= 0) if closed else np.flatnonzero(nodes["twin"] >= 0)
    free = np.abs(np.arange(len(nodes))[:, None] - pins).min(axis=1, initial=30) / 30
    room = nodes["half"] * free
    if not closed:
        nodes["low"], nodes["high"] = np.maximum(nodes["low"], -6 * room), np.minimum(nodes["high"], 6 * room)
    for reach in (5, 5, 5, 5, 4, 4, 3, 3, 2, 2):
        smooth = smoothed(beside(nodes, line), reach, closed)
        line = np.clip(np.clip(((smooth - centre) * leftward).sum(axis=1), -room, room), nodes["low"], nodes["high"])
    nodes["line"] = smoothed(line, 2, closed)
    nodes["line_radius"] = 1 / smoothed(1 / _radii(beside(nodes, nodes["line"]), closed), 1.5, closed)
