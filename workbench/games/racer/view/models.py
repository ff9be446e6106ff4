"""The things that move: the four looks of vehicle, the boost flame and the train. Each faces +x."""

from functools import lru_cache

import numpy as np

from workbench.games.racer.spec import WAGON_LENGTH
from workbench.games.racer.view.mesh import PAINT, Mesh, box, cone, disc, faces, join, pose

_BLACK, _WHITE, _GLASS, _CHROME, _TYRE = "#1b1d22", "#fbfbf8", "#5d8fb0", "#cfd5dc", "#24252a"
_RED, _LAMP = "#e8262b", "#fff3b0"


def _wheels(radius: float, width: float, base: float, track: float) -> Mesh:
    tyre = join(
        cone((0, 0, 0), radius, width, _TYRE, radius, 10),
        cone((0, 0, width), radius * 0.52, 0.04, _CHROME, radius * 0.4),
    )
    inner = disc((0, 0, 0), radius, _TYRE, tyre.layers[0], 10).posed(pose((0, 0, 0), roll=np.pi))
    wheel = join(inner, tyre)
    wheels = [
        wheel.posed(pose((x, side * (track - width), radius), roll=-side * np.pi / 2))
        for x in (-base, base)
        for side in (-1, 1)
    ]
    return faces((whole := join(*wheels)).quads, whole.colours)


def _pair(x: float, y: float, z: float, size: tuple[float, float, float], colour: str) -> Mesh:
    return join(box((x, y, z), size, colour), box((x, -y, z), size, colour))


def _lamps(half_length: float, y: float, z: float) -> Mesh:
    return join(_pair(half_length, y, z, (0.1, 0.42, 0.2), _LAMP), _pair(-half_length, y, z, (0.1, 0.45, 0.2), _RED))


def _police(colour: str) -> Mesh:
    return join(
        _wheels(0.42, 0.32, 1.4, 1.08),
        box((0, 0, 0.32), (4.75, 1.95, 0.2), _CHROME),
        box((1.55, 0, 0.45), (1.45, 1.95, 0.55), _BLACK, inset=(0.1, 0, 0.05)),
        box((-1.75, 0, 0.45), (1.05, 1.95, 0.55), _BLACK, inset=(0, 0.05, 0.05)),
        box((-0.2, 0, 0.45), (2.05, 1.95, 0.55), _WHITE, inset=(0, 0, 0.05)),
        _pair(-0.1, 0.96, 0.62, (0.8, 0.05, 0.22), colour),
        _lamps(2.28, 0.65, 0.72),
        box((2.45, 0, 0.35), (0.14, 1.0, 0.65), _BLACK),
        box((-0.2, 0, 1.0), (2.45, 1.8, 0.52), _GLASS, _WHITE, (0.55, 0.42, 0.16)),
        box((-0.2, 0.37, 1.52), (0.42, 0.68, 0.2), _RED),
        box((-0.2, -0.37, 1.52), (0.42, 0.68, 0.2), "#1f6bff"),
    )


def _convertible(colour: str) -> Mesh:
    return join(
        _wheels(0.43, 0.4, 1.4, 1.14),
        box((0, 0, 0.3), (4.7, 1.9, 0.16), _CHROME),
        box((0, 0, 0.4), (4.55, 2.0, 0.52), colour, inset=(0.18, 0.05, 0.07)),
        _lamps(2.24, 0.62, 0.62),
        _pair(1.38, 0.24, 0.92, (1.4, 0.26, 0.02), _BLACK),
        _pair(-1.8, 0.24, 0.92, (0.8, 0.26, 0.02), _BLACK),
        box((1.3, 0, 0.92), (0.6, 0.45, 0.2), _CHROME, inset=(0, 0.2, 0.05)),
        box((-0.42, 0, 0.92), (1.85, 1.55, 0.02), "#3a2a24"),
        box((0.55, 0, 0.92), (0.3, 1.7, 0.45), "#a9d6ee", inset=(0.42, -0.18, 0.08)),
        box((-1.15, 0, 0.92), (0.3, 1.45, 0.18), "#f1dfc0"),
        _pair(-0.55, 0.4, 0.92, (0.25, 0.58, 0.34), "#f1dfc0"),
        box((-0.28, 0.4, 0.92), (0.32, 0.56, 0.32), "#2b4a8a"),
        cone((-0.28, 0.4, 1.24), 0.2, 0.3, "#e9b48a", 0.16, top="#5a3418"),
        box((-2.12, 0, 0.95), (0.26, 1.9, 0.16), _BLACK),
    )


def _monster(colour: str) -> Mesh:
    return join(
        box((0, 0, 0.75), (3.4, 1.1, 0.75), "#3b3d44"),
        _wheels(0.98, 0.8, 1.42, 1.62),
        box((0, 0, 1.5), (4.4, 1.7, 0.2), _CHROME),
        box((0, 0, 1.65), (4.2, 1.85, 0.7), colour, inset=(0.15, 0, 0.04)),
        _lamps(2.08, 0.6, 2.0),
        box((-1.3, 0, 2.35), (1.35, 1.45, 0.02), "#4a1514"),
        box((1.4, 0, 2.35), (1.0, 0.8, 0.03), "#ffc928", inset=(0, 0, 0.1)),
        box((1.35, 0, 2.38), (0.5, 0.42, 0.28), _CHROME),
        box((0.15, 0, 2.35), (1.45, 1.7, 0.62), _GLASS, colour, (0.4, 0.08, 0.12)),
        _pair(-0.72, 0.68, 2.35, (0.14, 0.14, 0.8), _CHROME),
        box((-0.72, 0, 3.1), (0.16, 1.5, 0.12), _CHROME),
        *(box((-0.7, y, 3.22), (0.2, 0.24, 0.2), _LAMP) for y in (-0.54, -0.18, 0.18, 0.54)),
    )


def _van(colour: str) -> Mesh:
    flap = [(0.1, 0.58, 3.06), (-0.65, 0, 3.06), (0.1, -0.58, 3.06), (0.1, -0.58, 3.06)]
    return join(
        _wheels(0.42, 0.3, 1.35, 1.06),
        box((0, 0, 0.32), (4.55, 1.9, 0.2), "#3b3d44"),
        box((1.45, 0, 0.45), (1.45, 1.9, 0.85), colour, inset=(0.2, 0, 0.05)),
        box((1.25, 0, 1.3), (1.05, 1.8, 0.85), _GLASS, colour, (0.42, 0, 0.06)),
        box((-0.72, 0, 0.45), (2.95, 2.0, 0.85), colour),
        box((-0.72, 0, 1.3), (2.95, 2.0, 0.25), "#ffc928"),
        box((-0.72, 0, 1.55), (2.95, 2.0, 1.45), _WHITE, colour, (0.05, 0.03, 0.05)),
        _pair(-2.2, 0.45, 1.95, (0.06, 0.62, 0.6), _GLASS),
        _lamps(2.2, 0.66, 0.75),
        box((-0.5, 0, 3.0), (1.3, 1.4, 0.04), _WHITE),  # an envelope
        faces(flap, "#e0a93a"),
    )


_LOOKS = {"police": _police, "convertible": _convertible, "monster": _monster, "van": _van}
EXHAUST_HEIGHT = {"police": 0.6, "convertible": 0.55, "monster": 1.6, "van": 0.6}


@lru_cache(maxsize=32)
def vehicle(look: str, colour: str) -> Mesh:
    return _LOOKS[look](colour).lit()


def shadow(look: str) -> Mesh:
    return disc((0, 0, 0), 1, "#20242e", PAINT, 10).posed(
        pose((0, 0, 0.2), scale=(2.8, 1.9 if look == "monster" else 1.4, 1))
    )


def flame() -> Mesh:
    """Two jets, a metre long, pointing back from the origin."""
    jet = join(
        cone((0, 0, 0), 0.14, 0.25, "#ffe45c", 0.42),
        cone((0, 0, 0.25), 0.42, 0.3, "#ffa01e", 0.3),
        cone((0, 0, 0.55), 0.3, 0.45, "#ff4a1c"),
    )
    return join(*(jet.posed(pose((0, y, 0), pitch=np.pi / 2)) for y in (-0.5, 0.5)))


@lru_cache(maxsize=64)
def rolling_stock(number: int) -> Mesh:
    """The engine, then wagons of logs and boxcars in turn."""
    length = WAGON_LENGTH - 0.8
    frame = join(_wheels(0.55, 0.2, 3.4, 1.2), box((0, 0, 0.7), (length, 3.0, 0.45), "#33363d"))
    if not number:
        body = join(
            box((0.9, 0, 1.15), (7.6, 2.3, 2.0), "#1f5c46", inset=(0.5, 0, 0.2)),
            box((0.9, 0, 3.15), (6.0, 0.6, 0.05), "#ffc928"),
            box((5.2, 0, 0.3), (1.0, 3.0, 1.0), "#ffc928", inset=(0.8, 0, 0.3)),
            cone((3.0, 0, 3.15), 0.4, 1.0, _BLACK, 0.55),
            box((-3.6, 0, 1.15), (2.8, 3.0, 1.7), "#1f5c46"),
            box((-3.6, 0, 2.85), (2.8, 3.0, 1.0), _GLASS, "#b5302a", (0.1, 0.1, 0.15)),
        )
    elif number % 2:
        log = cone((0, 0, 0), 0.55, length - 0.6, "#8a5a34", 0.55, top="#e3c08a")
        stack = [(-1, 1.65), (1, 1.65), (0, 1.65), (-0.5, 2.55), (0.5, 2.55)]
        body = join(*(log.posed(pose((length / 2 - 0.3, y, z), pitch=np.pi / 2)) for y, z in stack))
    else:
        body = join(
            box((0, 0, 1.15), (length, 2.9, 2.4), "#a6402c"),
            box((0, 0, 3.55), (length, 2.9, 0.35), "#eef3f8", inset=(0.2, 0.2, 0.7)),
        )
    return join(frame, body).lit()


def warning_lamps() -> Mesh:
    return box((0, 0, 0), (0.7, 0.7, 0.7), "#ff2a1a")
