"""The colours and the small drawings."""

import math
from collections.abc import Iterable, Sequence

from workbench.games.balloons.engine.timeline import Balloon
from workbench.kit import Ellipse, Point, Polygon, Rect, Shape, Text, placed

SKY, BOARD, EDGE, WHITE = "#d9eefc", "#f1f9ff", "#bcdcf3", "#ffffff"
INK, FAINT, ACCENT, GOLD, BERRY = "#2d4a66", "#5f809d", "#2f8fdd", "#e08a00", "#e0558c"
RAINBOW = ("#ff9aa8", "#ffbe85", "#ffe27a", "#9fe3a8", "#8ccdf7", "#bfa8f5")

# Skin, outline and figure. Consecutive numbers lie far apart in hue.
_PASTELS = (
    ("#ffc9d6", "#ee93ab", "#963553"),
    ("#fff0a8", "#e3c552", "#7d6408"),
    ("#b5e0ff", "#6fb3e6", "#1d5c8f"),
    ("#c2f0c4", "#7cc986", "#276e35"),
    ("#dccbff", "#ab8fe8", "#573aa0"),
    ("#ffd3a8", "#eda563", "#94500f"),
    ("#9fe8e0", "#4fbfb4", "#11655e"),
    ("#f7b3ee", "#d678c9", "#852877"),
    ("#aebcfa", "#7386e0", "#2a388c"),
    ("#ffdf6b", "#e0a510", "#7d5200"),
)
_KNOT = ((0, 0.88), (0.11, 1.06), (-0.11, 1.06))
_STRING = ((0, 1.04), (0.06, 1.13), (0.02, 1.22), (-0.05, 1.3), (-0.02, 1.39))


def colours(number: int) -> tuple[str, str, str]:
    return _PASTELS[(number - 1) % len(_PASTELS)]


def bunch(balloons: Iterable[Balloon], left: float = 0, top: float = 0) -> list[Shape]:
    """Balloons, with all their strings behind them."""
    strings: list[Shape] = []
    bodies: list[Shape] = []
    for balloon in balloons:
        x, y, r, alpha = balloon["x"] + left, balloon["y"] + top, balloon["radius"], balloon.get("alpha", 1)
        skin, outline, figure = colours(balloon["number"])
        strings.append(Polygon(placed(_STRING, x, y, r), closed=False, stroke="#9db8ce", alpha=alpha))
        bodies += [
            Polygon(placed(_KNOT, x, y, r), fill=outline, alpha=alpha),
            Ellipse(x, y - 0.02 * r, 0.93 * r, 0.97 * r, fill=skin, stroke=outline, line=1.2, alpha=alpha),
            Ellipse(x - 0.44 * r, y - 0.46 * r, 0.13 * r, 0.21 * r, fill=WHITE, alpha=0.75 * alpha),
            Text(x, y, str(balloon["number"]), round(max(0.76 * r, min(r, 13))), figure, bold=True, alpha=alpha),
        ]
    return strings + bodies


def token(number: int, x: float, y: float, radius: float) -> list[Shape]:
    return bunch([{"number": number, "x": x, "y": y, "radius": radius}])


def pill(x: float, y: float, text: str, size: float, fill: str, ink: str = WHITE, alpha: float = 1) -> list[Shape]:
    """A label on a rounded plate, centred on (x, y)."""
    width, height = pill_width(text, size), 1.75 * size
    return [
        Rect(x - width / 2, y - height / 2, width, height, height / 2, fill=fill, alpha=0.95 * alpha),
        Text(x, y, text, size, ink, bold=True, alpha=alpha),
    ]


def pill_width(text: str, size: float) -> float:
    return size * (0.64 * len(text) + 1.3)


def cloud(x: float, y: float, size: float) -> list[Shape]:
    puffs = ((-0.8, 0.15, 0.6, 0.35), (0, -0.1, 0.7, 0.55), (0.8, 0.17, 0.65, 0.33))
    return [Ellipse(x + dx * size, y + dy * size, rx * size, ry * size, fill=WHITE) for dx, dy, rx, ry in puffs]


def _arc(x: float, y: float, radius: float, start: float, stop: float) -> list[Point]:
    angles = (math.radians(start + (stop - start) * step / 10) for step in range(11))
    return [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles]


_ICONS: dict[str, Sequence[Sequence[Point]]] = {
    "undo": ([(-8, -3), *_arc(2, 2, 5, -90, 90), (-4, 7)], [(-4, -7), (-8, -3), (-4, 1)]),
    "hint": ([(-2.5, 5), *_arc(0, -3, 6, 125, 415), (2.5, 5), (-3, 5)], [(-2, 8), (2, 8)]),
    "breeze": ([(-9, -2), *_arc(2, -5, 3, 90, -170)], [(-9, 2), *_arc(6, 5, 3, -90, 170)], [(-7, 6), (-2, 6)]),
    "records": ([(-6, -7), *_arc(0, -3, 6, 180, 0), (6, -7), (-7, -7)], [(0, 3), (0, 8)], [(-5, 8), (5, 8)]),
}


def icon(name: str, x: float, y: float, colour: str) -> list[Shape]:
    return [Polygon(placed(stroke, x, y), closed=False, stroke=colour, line=1.8) for stroke in _ICONS[name]]
