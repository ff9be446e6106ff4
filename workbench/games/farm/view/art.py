"""Drawings of the crops and tools, each about 44 pixels tall around (0, 0). They differ in outline, not only colour."""

import math
import zlib
from functools import cache

from workbench.games.farm.spec import Crop
from workbench.kit import Ellipse, Point, Polygon, Rect, Shape, Text, placed

_LEAF, _DEEP, _OUTLINE = "#4c9a3c", "#2c6e35", "#4a3620"
_OTHERS = ("#8e5bb5", "#2f6fb3", "#c2477f", "#1f8a8a", "#b3591f", "#5c6bc0", "#6d7a1f")


def _leaf(start: Point, end: Point, width: float, fill: str, stroke: str | None = None) -> Polygon:
    (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
    across = width / math.hypot(dx, dy)
    outline = [(0, 0), (0.25, 0.85), (0.6, 1), (1, 0), (0.6, -1), (0.25, -0.85)]
    points = [(x + along * dx - side * across * dy, y + along * dy + side * across * dx) for along, side in outline]
    return Polygon(points, fill=fill, stroke=stroke, line=0.7)


def _line(*points: Point, colour: str = _DEEP, width: float = 2) -> Polygon:
    return Polygon(points, closed=False, stroke=colour, line=width)


def _star(y: float, outer: float, inner: float, tips: int) -> list[Point]:
    turns = [(math.pi * index / tips, inner if index % 2 else outer) for index in range(2 * tips)]
    return [(radius * math.sin(turn), y - radius * math.cos(turn)) for turn, radius in turns]


def _ear(x: float, top: float, fill: str, stroke: str) -> list[Shape]:
    side = [(0, 0), (3, 5), (5, 3), (4, 10), (6.5, 8), (4, 16), (6.5, 14), (3, 22), (0, 24)]
    outline = side + [(-px, py) for px, py in reversed(side)]
    stem = _line((x, top + 5), (x, top + 24), (x / 4, 21), colour=stroke, width=1.3)
    return [Polygon(placed(outline, x, top), fill=fill, stroke=stroke, line=0.8), stem]


_DRAWINGS: dict[str, list[Shape]] = {
    "corn": [
        Ellipse(0, -3, 8, 18, fill="#ffd43b", stroke="#b8860b"),
        _line((-2.5, -18), (-3, 10), (3, 10), (2.5, -18), colour="#d9a514", width=1),
        _leaf((1, 21), (-16, -6), 5, _LEAF, _DEEP),
        _leaf((-1, 21), (16, -6), 5, _LEAF, _DEEP),
    ],
    "soybean": [
        _line((13, -15), (17, -21)),
        _leaf((16, -18), (-18, 19), 10, "#5fae3e", _DEEP),
        *(Ellipse(x, y, 4.6, 4.6, fill="#d6ee9a") for x, y in ((6, -7), (-1, 0.5), (-8, 8))),
    ],
    "carrot": [
        Polygon([(0, -7), (-12, -19), (-3, -15), (0, -23), (3, -15), (12, -19)], fill=_LEAF, stroke=_DEEP, line=0.7),
        Polygon([(-8, -6), (-4, -9), (4, -9), (8, -6), (5, 9), (0, 23), (-5, 9)], fill="#f5821f", stroke="#a8500c"),
        _line((-7, -1), (0, 0), colour="#a8500c", width=1),
        _line((5, 7), (0, 7), colour="#a8500c", width=1),
    ],
    "onion": [
        Polygon([(-3, -4), (-7, -21), (0, -12), (5, -22), (3, -4)], fill=_LEAF),
        _leaf((0, 21), (0, -12), 9, "#a8479b"),
        Ellipse(0, 7, 15, 13, fill="#a8479b", stroke="#5f2358"),
        Ellipse(0, 7, 7, 13, fill="#c977bd", stroke="#5f2358", line=0.7),
    ],
    "winter_wheat": [*_ear(-7, -17, "#9fd0e8", "#2d6a8f"), *_ear(7, -22, "#d8eef8", "#2d6a8f")],
    "wheat": [
        *_ear(-11, -14, "#e3b04b", "#8a6116"),
        *_ear(11, -14, "#e3b04b", "#8a6116"),
        *_ear(0, -22, "#f0c766", "#8a6116"),
    ],
    "rice": [
        Ellipse(-3, 17, 16, 4.5, fill="#6db6e3"),
        _leaf((-6, 17), (-17, -8), 2.5, _LEAF),
        _line((-5, 17), (-6, -6), (-2, -17), (6, -19), (13, -11), (15, 0)),
        *(Ellipse(x, y, 3, 4.5, fill="#fffbe8", stroke="#8a7a3a") for x, y in ((2, -15), (9, -14), (12, -6), (16, 2))),
    ],
    "strawberry": [
        Polygon(
            [(0, -11), (9, -13), (15, -7), (14, 4), (7, 15), (0, 20), (-7, 15), (-14, 4), (-15, -7), (-9, -13)],
            fill="#e03131",
            stroke="#8f1a1a",
        ),
        Polygon([(x, -13 + (y + 13) * 0.65) for x, y in _star(-13, 12, 4, 6)], fill=_DEEP),
        *(Ellipse(x, y, 1.1, 1.7, fill="#ffe8a3") for x, y in ((-7, 0), (7, 0), (0, 3), (0, 12))),
    ],
    "clover": [
        _line((0, 0), (2, 13), (7, 21), width=2.4),
        *(Ellipse(x, y, 9, 9, fill="#1f9d6b", stroke="#0f5f40") for x, y in ((0, -11), (-9, 2), (9, 2))),
        Polygon(_star(-2, 6, 1.5, 3), fill="#c5f2dc"),
    ],
    "sunflower": [
        _line((0, 0), (0, 22), width=3),
        _leaf((0, 20), (14, 13), 3.5, _LEAF),
        Polygon(_star(-5, 17, 10, 11), fill="#ffc20e", stroke="#b8860b", line=0.7),
        Ellipse(0, -5, 7.5, 7.5, fill="#5b3a1a"),
    ],
}

TOOLS: dict[str, list[Shape]] = {
    "inspect": [
        _line((4, 4), (16, 16), colour=_OUTLINE, width=5),
        Ellipse(-4, -4, 12, 12, fill="#dff1fb", stroke=_OUTLINE, line=3),
    ],
    "clear": [
        _line((-13, -13), (13, 13), colour="#b23b30", width=5),
        _line((-13, 13), (13, -13), colour="#b23b30", width=5),
    ],
    "lock": [
        Rect(-8, -17, 16, 26, 8, stroke="#39404a", line=4),
        Rect(-13, -4, 26, 21, 3, fill="#39404a"),
        Ellipse(0, 6, 3, 4, fill="#ffffff"),
    ],
}


@cache
def _generic(crop_id: str, glyph: str) -> list[Shape]:
    """A crop with no drawing of its own bears its glyph on a fruit."""
    colour = _OTHERS[zlib.crc32(crop_id.encode()) % len(_OTHERS)]
    leaves = [_leaf((0, -8), (side * 13, -21), 4, _LEAF) for side in (-1, 1)]
    return [*leaves, Ellipse(0, 5, 15, 15, fill=colour), Text(0, 5, glyph, 17, "#ffffff", bold=True)]


def drawing_of(crop: Crop) -> list[Shape]:
    return _DRAWINGS.get(crop.id) or _generic(crop.id, crop.glyph)
