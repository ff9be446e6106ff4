"""Tracks from GeoJSON and GPX."""

import json
import math
import random
import warnings

import pytest

import workbench as wb
from tests.racer.circuits import SHIPPED
from tests.tables.files import SAMPLES
from workbench.games import racer

DEGREE = 111_195  # metres along a meridian
SIXTEEN_SIDES = 16 * 400 * math.sin(math.pi / 16)  # inside a circle of radius 200 m


def ring(latitude=0, longitude=0, sides=16, laps=1):
    turns = [2 * math.pi * n / sides for n in range(round(sides * laps) + 1)]
    across = 200 / DEGREE / math.cos(math.radians(latitude))
    return [
        [
            round((longitude + across * math.cos(t) + 180) % 360 - 180, 8),
            round(latitude + 200 / DEGREE * math.sin(t), 8),
        ]
        for t in turns
    ]


def feature(coordinates, kind="LineString", **properties):
    return {"type": "Feature", "properties": properties, "geometry": {"type": kind, "coordinates": coordinates}}


def collection(*features):
    return {"features": features, "type": "FeatureCollection"}


def gpx(*segments, line="<trk>{}</trk>", segment="<trkseg>{}</trkseg>", tag="trkpt"):
    def point(east, north, *height):
        return f'<{tag} lat="{north}" lon="{east}">{"".join(f"<ele>{z}</ele>" for z in height)}</{tag}>'

    inside = "".join(segment.format("".join(point(*place) for place in places)) for places in segments)
    return f'<?xml version="1.0"?>\n<gpx xmlns="http://www.topografix.com/GPX/1/1">{line.format(inside)}</gpx>'


def read(tmp_path, content, **options):
    (tmp_path / "loop").write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
    with warnings.catch_warnings(record=True, action="always") as caught:
        points = racer.with_track(SHIPPED, tmp_path / "loop", **options).track.points
    return points, "\n".join(str(warning.message) for warning in caught)


def length(points):
    return sum(math.dist(a[:2], b[:2]) for a, b in zip(points, [*points[1:], points[0]], strict=True))


@pytest.mark.parametrize(
    "content",
    [
        (SAMPLES / "ring.geojson").read_text("utf-8"),
        feature(ring(60, 25)),
        feature(ring(-17, 180)),
        {"type": "Polygon", "coordinates": [ring(45, 9)]},
        collection(feature([0, 0], "Point"), feature(ring()[:6]), feature(ring()[10:]), feature(ring()[10:4:-1])),
        gpx(ring(52, -1)[:7], ring(52, -1)[7:]),
        gpx(ring(), line="<rte>{}</rte>", segment="{}", tag="rtept"),
    ],
    ids=range(7),
)
def test_the_same_ring_anywhere_on_earth(tmp_path, content):
    points, said = read(tmp_path, content)
    assert len(points) == 16 and length(points) == pytest.approx(SIXTEEN_SIDES, abs=0.2)
    assert points[4] == pytest.approx((-200, 200, 6, 6, 0), abs=0.1)
    assert "the road is 12 m wide" in said and "\n" not in said


def test_width_and_height(tmp_path):
    hill = feature([[*place, 300 + min(n, 16 - n)] for n, place in enumerate(ring())], width="9 m")
    points, said = read(tmp_path, hill)
    assert (points[0][2:], points[8].z_m, said) == ((4.5, 4.5, 0), 8, "")
    assert read(tmp_path, hill, width=20)[0][0].w_tr_left_m == 10


def test_a_recording_gives_its_first_lap(tmp_path):
    noise = random.Random(1)
    places = ring(48, 11, sides=300, laps=2.4)
    places = [
        [east + noise.gauss(0, 0.3 / DEGREE), north + noise.gauss(0, 0.3 / DEGREE), noise.gauss(500, 3)]
        for east, north in [places[0]] * 30 + places
    ]
    points, said = read(tmp_path, gpx(places), width=10)
    assert length(points) == pytest.approx(2 * math.pi * 200, rel=0.01) and {point.z_m for point in points} == {0}
    assert "The track is its first lap" in said and "so the track is flat" in said


def test_of_several_lines_the_longest_is_taken_and_named(tmp_path):
    points, said = read(tmp_path, collection(feature(ring(1)[:3], name="Pit lane"), feature(ring(), name="GP")))
    assert len(points) == 16 and "has 2 lines. The track is the longest, 'GP'" in said


def test_a_map_is_taken_wherever_the_points_table_is():
    with warnings.catch_warnings(action="ignore"):
        assert len(SHIPPED.with_table("points", SAMPLES / "ring.geojson").track.points) == 16
    with pytest.raises(wb.SpecError, match="holds track.points, not vehicles"):
        SHIPPED.with_table("vehicles", SAMPLES / "ring.geojson")


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (feature(ring(sides=64)[:40]), {}, "loop: the line is not closed"),
        (
            feature([*ring()[:5], ring()[3], *ring()[5:]]),
            {},
            r"at latitude 0.001799, longitude -?0.000000: .* doubles back",
        ),
        (feature([[500_000, 4_000_000], [500_100, 4_000_000]]), {}, "Save the file in WGS 84"),
        (feature([[0, "1"]]), {}, "must hold a longitude and a latitude"),
        (feature([0, 0], "Point"), {}, "holds no line"),
        (feature(7), {}, "is not valid GeoJSON"),
        (gpx(ring())[:-9], {}, "is not valid GPX"),
        (gpx([["", 1]]), {}, "must be numbers"),
        (feature(ring()), {"width": 1}, "width: must be a number of metres from 3 to 100"),
        (feature(ring()), {"columns": {"a": "x_m"}}, "takes no columns="),
        ("0,0,5,5\n", {"width": 9}, "takes no width="),
    ],
    ids=range(11),
)
def test_a_bad_map_is_refused(tmp_path, content, options, message):
    with pytest.raises(wb.SpecError, match=message):
        read(tmp_path, content, **options)
