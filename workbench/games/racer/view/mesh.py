"""Flat-coloured, low-poly shapes, as arrays of quads. The live scene and the still picture draw the same ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from workbench.games.racer.engine.course import Array

# The still picture paints layer by layer. Solids come last, far ones first, each in the order it was built.
TERRAIN, WATER, ROAD, PAINT, SOLID = range(5)

_SUN = np.array([-0.45, -0.35, 0.82])
_SHADE = np.array([0.58, 0.63, 0.76])  # shadows on snow are blue

Vector = tuple[float, float, float]


def rgb(*colours: str) -> Array:
    return np.array([[byte / 255 for byte in bytes.fromhex(colour[1:])] for colour in colours])


def hex_of(colours: Array) -> list[str]:
    return [f"#{bytes(colour).hex()}" for colour in (np.clip(colours, 0, 1) * 255).round().astype(np.uint8).tolist()]


@dataclass(frozen=True, eq=False)
class Mesh:
    """`quads` run anticlockwise from outside, and a triangle repeats a corner. `anchors` places each one's object."""

    quads: Array
    colours: Array
    layers: Array
    anchors: Array

    def __getitem__(self, which: Any) -> "Mesh":
        return Mesh(self.quads[which], self.colours[which], self.layers[which], self.anchors[which])

    def normals(self) -> Array:
        normals = np.cross(self.quads[:, 2] - self.quads[:, 0], self.quads[:, 3] - self.quads[:, 1])
        return np.asarray(normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-12))

    def lit(self) -> "Mesh":
        """With the sun baked into the colours, so that drawing needs no lights."""
        light = np.clip(self.normals() @ _SUN / _SUN[2] * 0.72 + 0.28, 0, 1.04)[:, None]
        return Mesh(
            self.quads, np.minimum(self.colours * (_SHADE + (1 - _SHADE) * light), 1), self.layers, self.anchors
        )

    def posed(self, matrix: Array) -> "Mesh":
        turn, shift = matrix[:3, :3].T, matrix[:3, 3]
        return Mesh(self.quads @ turn + shift, self.colours, self.layers, self.anchors @ turn + shift)

    def stamped(self, places: ArrayLike, angles: ArrayLike = 0, scales: ArrayLike = 1, slopes: ArrayLike = 0) -> "Mesh":
        """A copy at each place, scaled (by one number or three), sheared up a slope along x, and turned."""
        at = np.reshape(places, (-1, 3))
        sizes = np.asarray(scales, float)
        quads = (
            self.quads[None] * np.broadcast_to(sizes[:, None] if sizes.ndim == 1 else sizes, at.shape)[:, None, None]
        )
        angle, slope = (np.broadcast_to(values, len(at))[:, None, None] for values in (angles, slopes))
        x, y, z = np.moveaxis(quads, -1, 0)
        turned = np.stack(
            [x * np.cos(angle) - y * np.sin(angle), x * np.sin(angle) + y * np.cos(angle), z + slope * x], -1
        )
        return Mesh(
            (turned + at[:, None, None]).reshape(-1, 4, 3),
            np.tile(self.colours, (len(at), 1)),
            np.tile(self.layers, len(at)),
            np.repeat(at, len(self.quads), axis=0),
        )

    def triangles(self) -> tuple[Array, Array]:
        """The corners and their colours, three to a triangle."""
        whole = (self.quads[:, 2] != self.quads[:, 3]).any(axis=1)
        corners = np.concatenate([self.quads[:, :3], self.quads[whole][:, [0, 2, 3]]]).reshape(-1, 3)
        colours = np.repeat(np.concatenate([self.colours, self.colours[whole]]), 3, axis=0)
        return corners.astype(np.float32), colours.astype(np.float32)


def join(*meshes: Mesh) -> Mesh:
    return Mesh(*(np.concatenate([getattr(mesh, name) for mesh in meshes]) for name in Mesh.__annotations__))


def faces(quads: ArrayLike, colour: str | Array, layer: int = SOLID) -> Mesh:
    corners = np.asarray(quads, float).reshape(-1, 4, 3)
    colours = np.broadcast_to(rgb(colour) if isinstance(colour, str) else colour, (len(corners), 3))
    return Mesh(corners, colours, np.full(len(corners), layer), np.zeros((len(corners), 3)))


def loft(lower: ArrayLike, upper: ArrayLike, colour: str, top: str | None = None) -> Mesh:
    """The walls between two anticlockwise rings, and a lid of the colour `top`."""
    low, high = np.asarray(lower, float), np.asarray(upper, float)
    following = [*range(1, len(low)), 0]
    walls = faces(np.stack([low, low[following], high[following], high], axis=1), colour)
    if (high == high[0]).all():
        return walls
    last = len(high) - 1
    lid = [high[[0, corner, corner + 1, min(corner + 2, last)]] for corner in range(1, last, 2)]
    return join(walls, faces(lid, top or colour))


def box(at: Vector, size: Vector, colour: str, top: str | None = None, inset: Sequence[float] = (0, 0, 0)) -> Mesh:
    """Stands on `at`. `inset` draws its top in at the front, the back and the sides."""
    (x, y, z), (length, width, height) = at, size

    def ring(front: float, back: float, side: float, level: float) -> list[Vector]:
        ahead, behind, half = x + length / 2 - front, x - length / 2 + back, width / 2 - side
        return [
            (behind, y - half, level),
            (ahead, y - half, level),
            (ahead, y + half, level),
            (behind, y + half, level),
        ]

    return loft(ring(0, 0, 0, z), ring(inset[0], inset[1], inset[2], z + height), colour, top)


def circle(at: Vector, radius: float, sides: int) -> Array:
    angles = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    return np.asarray(np.column_stack([np.cos(angles) * radius, np.sin(angles) * radius, 0 * angles]) + at)


def cone(
    at: Vector, radius: float, height: float, colour: str, tip: float = 0, sides: int = 6, top: str | None = None
) -> Mesh:
    """`tip` is the radius at the top."""
    return loft(circle(at, radius, sides), circle((at[0], at[1], at[2] + height), tip, sides), colour, top)


def disc(at: Vector, radius: float, colour: str, layer: int = PAINT, sides: int = 8) -> Mesh:
    ring = circle(at, radius, sides)
    return faces([ring[[0, n, n + 1, min(n + 2, sides - 1)]] for n in range(1, sides - 1, 2)], colour, layer)


def pose(at: ArrayLike, heading: ArrayLike = (1, 0), pitch: float = 0, roll: float = 0, scale: ArrayLike = 1) -> Array:
    """The 4x4 matrix that places a model built facing +x, with z up. Pitch lifts the nose, roll the left."""
    hx, hy = np.asarray(heading, float)
    cp, sp, cr, sr = np.cos(pitch), np.sin(pitch), np.cos(roll), np.sin(roll)
    ahead, left, up = np.array([hx * cp, hy * cp, sp]), np.array([-hy, hx, 0]), np.array([-hx * sp, -hy * sp, cp])
    matrix = np.eye(4)
    matrix[:3, 0], matrix[:3, 1], matrix[:3, 2], matrix[:3, 3] = ahead, left * cr + up * sr, up * cr - left * sr, at
    matrix[:3, :3] *= np.asarray(scale, float)
    return matrix
