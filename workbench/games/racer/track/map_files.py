"""The lines in a GeoJSON or GPX file, as longitudes, latitudes and heights."""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from xml.etree.ElementTree import Element, ParseError, fromstring

from workbench.base import strict_json
from workbench.kit import brief

Position = tuple[float, float, float | None]

_GPX = re.compile(r"(<.*?)?<(\w+:)?gpx\b", re.DOTALL)
_GEOJSON = re.compile(
    r'\{.*?"type"\s*:\s*"(Feature(Collection)?|GeometryCollection|(Multi)?(LineString|Polygon))"', re.S
)
_METRES = re.compile(r"\s*(\d+(\.\d+)?)\s*m?\s*")


@dataclass(frozen=True)
class Line:
    """`width` is the road's, in metres, if the file gives it."""

    name: str
    positions: list[Position]
    width: float | None = None


def lines_in(content: bytes) -> list[Line] | None:
    """None if the file is neither GeoJSON nor GPX. A ValueError says what is wrong with one that is."""
    text = content.decode(json.detect_encoding(content), errors="replace").lstrip()
    if _GPX.match(text[:10_000]):
        return list(_gpx_lines(text))
    if not _GEOJSON.match(text):
        return None
    try:
        return _joined(list(_geojson_lines(strict_json.parse(text), {})))
    except (AttributeError, LookupError, TypeError):
        raise ValueError("is not valid GeoJSON: a feature, a geometry or its coordinates are malformed") from None


def _gpx_lines(text: str) -> Iterator[Line]:
    if "<!DOCTYPE" in text:
        raise ValueError("is not valid GPX: it declares a document type")
    try:
        root = fromstring(text)
    except ParseError as error:
        raise ValueError(f"is not valid GPX: {error}") from None
    # A recorded track breaks into segments wherever the signal was lost.
    for line, points in (("{*}trk", "{*}trkseg/{*}trkpt"), ("{*}rte", "{*}rtept")):
        for element in root.iterfind(line):
            yield Line(element.findtext("{*}name") or "", [_gpx_position(at) for at in element.iterfind(points)])


def _gpx_position(point: Element) -> Position:
    texts = [point.get("lon", ""), point.get("lat", ""), *filter(None, [point.findtext("{*}ele", "").strip()])]
    try:
        numbers = [float(text) for text in texts]
    except ValueError:
        raise ValueError(f"a point's lon, lat and ele must be numbers, not {brief(texts)}") from None
    return _position(numbers)


def _geojson_lines(item: dict[str, Any], properties: dict[str, Any]) -> Iterator[Line]:
    kind, lines = item["type"], []
    if kind == "Feature" and item["geometry"]:
        yield from _geojson_lines(item["geometry"], item.get("properties") or {})
    elif kind in ("FeatureCollection", "GeometryCollection"):
        for inner in item["features" if kind == "FeatureCollection" else "geometries"]:
            yield from _geojson_lines(inner, properties)
    elif kind in ("LineString", "MultiLineString", "Polygon", "MultiPolygon"):
        parts = item["coordinates"] if kind.startswith("Multi") else [item["coordinates"]]
        lines = [part[0] if kind.endswith("Polygon") else part for part in parts]  # a polygon's outline
    width = _METRES.fullmatch(str(properties.get("width")))
    for line in filter(None, lines):
        name = str(properties.get("name") or properties.get("Name") or "")
        yield Line(name, [_position(numbers) for numbers in line], float(width[1]) if width else None)


def _position(numbers: Any) -> Position:
    if len(numbers) < 2 or not all(type(n) in (int, float) and abs(n) < math.inf for n in numbers[:3]):
        raise ValueError(f"a position must hold a longitude and a latitude, not {brief(numbers)}")
    if abs(numbers[0]) > 360 or abs(numbers[1]) > 90:
        raise ValueError(f"{brief(numbers)} is no longitude and latitude in degrees. Save the file in WGS 84")
    return numbers[0], numbers[1], numbers[2] if len(numbers) > 2 else None


def _joined(pieces: list[Line]) -> list[Line]:
    """Maps often cut a road into pieces. Join two wherever they, and no third, end at one place."""
    ends: dict[tuple[float, float], list[int]] = {}
    for index, piece in enumerate(pieces):
        for end in (piece.positions[0], piece.positions[-1]):
            ends.setdefault(end[:2], []).append(index)
    left, lines = dict(enumerate(pieces)), []
    while left:
        first = left.pop(next(iter(left)))
        positions = list(first.positions)
        for _ in range(2):  # onward, and then back from the start
            while len(meeting := ends[positions[-1][:2]]) == 2 and (free := [n for n in meeting if n in left]):
                more = left.pop(free[0]).positions
                positions += more[1:] if more[0][:2] == positions[-1][:2] else more[-2::-1]
            positions.reverse()
        lines.append(Line(first.name, positions, first.width))
    return lines
