"""A line on a map, drawn or recorded, as one lap of a track in metres."""

import math
from itertools import pairwise

from workbench.base.errors import Faults
from workbench.games.racer.track.map_files import Line, Position, lines_in
from workbench.games.racer.track.parts import MIN_LENGTH, Point, closed_loop, is_too_steep
from workbench.kit import SpecError

USUAL_WIDTH = 12.0  # chosen
_EARTH_RADIUS = 6_371_008.8  # the mean
_LEAST_STEP = 3.0  # closer points are a receiver's jitter
_GATE = 15.0  # a lap ends where the line passes this near to its start, going the same way


def map_points(file: str, content: bytes, width: float | None = None) -> tuple[tuple[Point, ...], list[str]] | None:
    """The centre line in a GeoJSON or GPX file, with remarks on what was assumed. None for any other file."""
    try:
        lines = lines_in(content)
        return None if lines is None else _track(file, lines, width)
    except ValueError as error:
        raise SpecError(f"{file}: {error}") from None


def _track(file: str, lines: list[Line], width: float | None) -> tuple[tuple[Point, ...], list[str]]:
    if not (lines := [line for line in lines if line.positions]):
        raise ValueError("holds no line to race on: no LineString or Polygon, and no track or route")
    remarks = []
    line = max(lines, key=lambda line: _length(_flattened(line.positions)))
    if len(lines) > 1:
        remarks.append(f"has {len(lines)} lines. The track is the longest" + (f", {line.name!r}" if line.name else ""))
    if not (width := width or line.width):
        width = USUAL_WIDTH
        remarks.append(f"gives no width, so the road is {width:g} m wide. racer.with_track takes width=")
    places = _flattened(line.positions)
    lap = _first_lap(places, _spaced(places))
    if (rest := _length(places[lap[-1] :]) - abs(places[lap[-1]])) > 2 * _GATE:
        remarks.append(f"goes on for {rest:,.0f} m after it is back at its start. The track is its first lap")
    heights = [height for index in lap if (height := line.positions[index][2]) is not None]
    flat = [Point(round(places[index].real, 3), round(places[index].imag, 3), width / 2, width / 2) for index in lap]
    points, lowest = flat, min(heights, default=0)
    if len(heights) == len(lap):
        points = [point._replace(z_m=round(height - lowest, 3)) for point, height in zip(flat, heights, strict=True)]
    if 0 < len(heights) < len(lap) or any(is_too_steep(a, b) for a, b in pairwise([*points, points[0]])):
        points = flat
        remarks.append("has heights that are missing in places or too steep to drive, so the track is flat")
    try:
        return closed_loop(points), [f"{file}: {remark}" for remark in remarks]
    except Faults as error:
        (index, *_), text = error.faults[0]
        longitude, latitude, _ = line.positions[lap[int(index)]]
        raise ValueError(f"at latitude {latitude:.6f}, longitude {longitude:.6f}: {text}") from None
    except ValueError as error:
        raise ValueError(f"the line {str(error).removesuffix(', with x_m and y_m in metres')}") from None


def _flattened(positions: list[Position]) -> list[complex]:
    """Metres east and north of the first position, on the plane that touches the Earth there."""
    first_east, first_north = map(math.radians, positions[0][:2])
    places = []
    for longitude, latitude, _ in positions:
        east, north = math.radians(longitude) - first_east, math.radians(latitude)
        y = math.cos(first_north) * math.sin(north) - math.sin(first_north) * math.cos(north) * math.cos(east)
        places.append(_EARTH_RADIUS * complex(math.cos(north) * math.sin(east), y))
    return places


def _length(places: list[complex]) -> float:
    return sum(abs(b - a) for a, b in pairwise(places))


def _spaced(places: list[complex]) -> list[int]:
    kept = [0]
    for index, place in enumerate(places):
        if abs(place - places[kept[-1]]) >= _LEAST_STEP:
            kept.append(index)
    return kept


def _first_lap(places: list[complex], kept: list[int]) -> list[int]:
    """Those of `kept` that come before the line crosses its start again. The start is at 0."""
    ahead = next((place / abs(place) for place in places if abs(place) > _GATE), 1)
    travelled = 0.0
    for count, (before, after) in enumerate(pairwise(places[index] / ahead for index in kept), 1):
        step = after - before
        travelled += abs(step)
        crosses = before.real < -_LEAST_STEP <= after.real and step.real > abs(step.imag)
        if crosses and travelled > MIN_LENGTH / 2 and abs(before.imag - before.real * step.imag / step.real) < _GATE:
            return kept[:count]
    return kept[:-1] if len(kept) > 1 and abs(places[kept[-1]]) < _LEAST_STEP else kept
