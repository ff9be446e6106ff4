"""The things that stand by the road. Each stands on the origin; a building's door faces +x."""

from itertools import pairwise

import numpy as np

from workbench.games.racer.view.mesh import PAINT, SOLID, Mesh, box, cone, disc, faces, join, pose, rgb

SNOW, ROCK, TIMBER, FOAM = "#f6f9fd", "#7d7f88", "#7a5233", "#eefaff"
_WINDOW = "#ffdf8a"


def spruce(green: str, snowy: bool) -> Mesh:
    return join(
        cone((0, 0, -1), 0.3, 2.2, "#5b3d26", 0.3, 3),
        cone((0, 0, 1.0), 2.3, 3.4, green, sides=5),
        cone((0, 0, 2.9), 1.7, 3.0, green, sides=5).posed(pose((0, 0, 0), (0.8, 0.6))),
        cone((0, 0, 4.7), 1.05, 2.2, SNOW if snowy else green, sides=5),
    )


def boulder() -> Mesh:
    """Of radius 1."""
    return join(cone((0, 0, -0.5), 1.0, 1.1, ROCK, 0.95, 7), cone((0, 0, 0.6), 0.95, 0.55, "#93959e", 0.5, 7, SNOW))


def house(wall: str, roof: str, storeys: int) -> Mesh:
    height = 2.7 * storeys + 0.4
    windows = [
        box((x, y, 1.1 + 2.7 * floor), size, _WINDOW)
        for floor in range(storeys)
        for x, y, size in (
            *((3.5, y, (0.12, 1.2, 1.2)) for y in (-2.4, 2.4)),
            *((x, y, (1.2, 0.12, 1.2)) for x in (-1.6, 1.6) for y in (-4, 4)),
        )
    ]
    walls = box((0, 0, -2), (7, 8, height + 2), wall)
    boards = [box((0, 0, z), (7.08, 8.08, 0.1), "#4a3222")[:4] for z in np.arange(0.5, height, 0.9)]
    return join(
        walls,
        *boards,
        *windows,
        box((3.5, 0, 0), (0.2, 1.2, 2.1), "#f3ead8"),
        box((0, 0, height), (8.2, 8.8, 0.25), "#4a3222"),
        box((0, 0, height + 0.25), (8.2, 8.8, 0.8), roof, inset=(1.3, 1.3, 0))[:4],
        box((0, 0, height + 1.05), (5.6, 8.8, 1.7), SNOW, inset=(2.8, 2.8, 0))[[1, 3]],
        box((0, 0, height + 1.05), (5.6, 8.8, 1.7), wall, inset=(2.8, 2.8, 0))[[0, 2]],
        box((-1.2, 2, height + 1.6), (0.9, 0.9, 1.7), "#9a4b3a", "#2b2b2e"),
    )


def lamp_post() -> Mesh:
    return join(box((0, 0, 0), (0.18, 0.18, 4.2), "#2f3440"), box((0, 0, 4.2), (0.6, 0.6, 0.55), _WINDOW, "#2f3440"))


def snowbank(colour: str) -> Mesh:
    """A metre of barrier, along x, with the road's edge at y = 0 and the bank to its left."""
    return box((0, 0.7, -0.8), (1, 2.0, 1.6), colour, inset=(0, 0, 0.65))[[0, 2, 4]]


def guard_rail(colour: str) -> Mesh:
    return box((0, 0.3, -0.6), (1, 0.6, 1.45), colour, inset=(0, 0, 0.1))


def fence() -> Mesh:
    rails = [box((0, 0.15, z), (1, 0.16, 0.22), "#a9744a")[[0, 2, 4]] for z in (0.35, 0.95)]
    return join(box((0, 0.2, -0.6), (0.12, 0.34, 2.0), "#5b3d26", SNOW), *rails)


def gantry(half: float) -> Mesh:
    """The chequered arch over the start line."""
    count = 2 * round(half + 1)
    squares = [
        box((0, y + 0.5 - count / 2, 6 + 0.7 * row), (0.4, 1, 0.7), "#1b1d22" if (y + row) % 2 else "#ffffff")
        for row in range(2)
        for y in range(count)
    ]
    return join(*(box((0, side * count / 2, 0), (0.6, 0.6, 7.6), "#d0312d") for side in (-1, 1)), *squares)


def crossbuck() -> Mesh:
    arm = box((0, 0, -0.16), (0.1, 2.2, 0.32), "#ffffff", "#d0312d")
    return join(
        box((0, 0, 0), (0.2, 0.2, 4.4), "#e9e9e9"),
        box((0, 0, 2.4), (0.3, 1.7, 0.6), "#1b1d22"),
        *(arm.posed(pose((-0.15, 0, 3.9), roll=tilt)) for tilt in (-0.65, 0.65)),
    )


def tunnel() -> Mesh:
    """The mouth faces -x, and the hill behind it hides a wagon."""
    return join(
        box((10, 0, -2), (20, 22, 9), ROCK, SNOW, (3, 0, 6)),
        box((-0.2, 0, 0), (0.6, 6.4, 6), "#a7a39a", SNOW),
        box((-0.5, 0, 0), (0.2, 4.2, 4.9), "#0d0e12", inset=(0, 0, 0.4)),
    )


def waterfall() -> Mesh:
    """A cliff, and water that falls toward +x into a pool at the origin."""
    crags = [
        cone((x, y, -3), radius, height + 3, shade, radius * 0.7, 5, SNOW)
        for x, y, radius, height, shade in (
            (-12, 0, 8, 13.6, "#6c6e78"),
            (-9, -9, 6.5, 15, "#777983"),
            (-9, 9, 6.5, 15.5, "#777983"),
            (-3, -10, 4.6, 8.5, "#868892"),
            (-3, 10, 4.6, 7, "#868892"),
        )
    ]
    profile = [(-15, 13.7), (-5.6, 13.7), (-4.2, 12.4), (-3.0, 7.5), (-1.4, 6.6), (0, 0)]
    # Brighter than white, so that the water still sparkles in the shade.
    shades = 1.35 * rgb("#3fa3dd", "#a5def8", "#5cbcec", FOAM, "#3fa3dd", "#8fd4f5", "#5cbcec")
    sheets = [
        faces([(x0, y + 1.1, z0), (x0, y, z0), (x1, y, z1), (x1, y + 1.1, z1)], shades[(lane + 2 * step) % len(shades)])
        for step, ((x0, z0), (x1, z1)) in enumerate(pairwise(profile))
        for lane, y in enumerate(np.arange(-3.85, 3.8, 1.1))
    ]
    spray = [cone((0.8 + y % 1.3, y, 0), 1.5, 1.0 + y % 0.7, FOAM, 0.7) for y in np.arange(-4, 4.1, 1.6)]
    return join(disc((2.5, 0, 0.1), 6.5, "#a5def8", PAINT, 10), *crags, *sheets, *spray)


def droplets() -> Mesh:
    """White streaks, which the live scene slides down the lower fall."""
    streaks = [(-3.2, 0), (-1.9, 1.7), (-0.6, 0.6), (0.8, 2.1), (1.9, 0.2), (3.0, 1.2)]
    quads = [[(0, y + 0.4, z + 1.4), (0, y, z + 1.4), (0.3, y, z), (0.3, y + 0.4, z)] for y, z in streaks]
    corners = np.array(quads)
    corners[..., 0] -= np.array([z for _, z in streaks])[:, None] * 0.21
    return faces(corners, "#ffffff", SOLID)
