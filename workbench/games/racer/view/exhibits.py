"""The track, and each vehicle's lap coloured by its speed, for a report of a change."""

from collections.abc import Callable
from functools import partial

import numpy as np

from workbench.games.racer.engine.course import Array, course_of
from workbench.games.racer.engine.timeline import RaceTrace
from workbench.games.racer.spec import RacerSpec, Vehicle
from workbench.games.racer.view import maps
from workbench.games.racer.view.gallery import track_map
from workbench.games.racer.view.mesh import hex_of, rgb
from workbench.kit import Picture, Play, Polygon, Rect, Region, Shape, Text, shortened

_WIDTH, _HEIGHT = 520, 330
# Chosen. The scale is fixed, so that a colour is the same speed before and after a change.
_SLOW, _FAST = 40, 160
_SCALE = ("#30123b", "#4675ed", "#1bcfd4", "#61fc6c", "#f3c63a", "#f36315", "#7a0403")
_TICKS_A_STROKE = 10


def exhibits(spec: RacerSpec) -> dict[str, Callable[[], Picture]]:
    laps = {f"Lap map: {vehicle.id}": partial(_lap_map, spec, vehicle) for vehicle in spec.vehicles}
    return {"The track": partial(_track, spec), **laps}


def _track(spec: RacerSpec) -> Picture:
    """The name of each zone and landmark stands for its row of the spec, with the road beside it."""
    picture = track_map(spec).picture
    labels = {shape.text: shape for shape in picture.shapes if isinstance(shape, Text)}
    for table, rows in (("zones", spec.track.zones), ("landmarks", spec.track.landmarks)):
        for label in (labels[row.id] for row in rows if row.id in labels):
            width, path = 0.6 * label.size * len(label.text) + 34, f"track.{table}.{label.text}"
            picture.regions.append(Region(label.x - width / 2, label.y - 22, width, 44, path))
    return picture


def _lap_map(spec: RacerSpec, vehicle: Vehicle) -> Picture:
    """Driven alone, so that a change to another vehicle leaves this map as it was."""
    recording = RaceTrace.of(Play(spec.change({"vehicles": [vehicle]})).follow())
    laps, trace = recording.end.lap_times(0), recording.trace[:, 0]
    if laps:
        start = sum(laps[: laps.index(min(laps))])
        trace = trace[(recording.clock >= start) & (recording.clock <= start + min(laps))]
    speeds = 3.6 * trace["speed"]
    result = f"best lap {min(laps):.2f} s" if laps else "finished no lap"
    caption = f"{vehicle.id}, alone on seed {spec.seed}: {result}, top speed {speeds.max():.0f} km/h."
    inset = maps.Inset.of(course_of(spec.track), 60, 52, _WIDTH - 120, _HEIGHT - 116)
    picture = Picture(_WIDTH, _HEIGHT, caption, [Rect(0, 0, _WIDTH, _HEIGHT, fill="#f5f7fa")])
    picture.add(Text(12, 17, f"{shortened(vehicle.title, 300, 13, bold=True)}: {result}", 13, align="left", bold=True))
    picture.add(*maps.outline(course_of(spec.track), inset, "#d5d9e0", 11))
    points, colours = inset.points(trace), _colours(speeds[::_TICKS_A_STROKE])
    for first, colour in zip(range(0, len(trace) - 1, _TICKS_A_STROKE), colours, strict=False):
        picture.add(Polygon(points[first : first + _TICKS_A_STROKE + 3 : 2], False, stroke=colour, line=6))
    picture.add(*_key())
    return picture


def _colours(speeds: Array) -> list[str]:
    stops, channels = np.linspace(_SLOW, _FAST, len(_SCALE)), rgb(*_SCALE).T
    return hex_of(np.column_stack([np.interp(speeds, stops, channel) for channel in channels]))


def _key() -> list[Shape]:
    left, top = _WIDTH / 2 - (_FAST - _SLOW), _HEIGHT - 32
    colours = _colours(np.arange(_SLOW, _FAST, 2))
    shapes: list[Shape] = [Rect(left + 4 * step, top, 4.5, 8, fill=colour) for step, colour in enumerate(colours)]
    shapes += [Text(left + 2 * (v - _SLOW), top + 18, str(v), 11, "#555b66") for v in range(_SLOW, _FAST + 1, 20)]
    return [*shapes, Text(left + 2 * (_FAST - _SLOW) + 10, top + 4, "km/h", 11, "#555b66", "left")]
