"""The lie of the land: level beside the road and the rails, hilly beyond, and cut by rivers."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from workbench.games.racer.engine.course import Array, Course, beside
from workbench.games.racer.engine.geometry import distances_nearby
from workbench.games.racer.track.model import Track
from workbench.games.racer.track.parts import Landmark
from workbench.games.racer.view.mesh import TERRAIN, WATER, Mesh, faces, join, rgb

RAIL_REACH = 48.0
"""From the road to each tunnel."""
RIVER_DEPTH = 3.2
_CELL, _REACH = 8.0, 84.0
_LEVEL_BESIDE = _CELL * 1.2
_RIVER_LENGTH, _FALL_SETBACK = 80.0, 11.0


def waves(xy: Array, size: float) -> Array:
    """Smooth noise from -1 to 1."""
    x, y = xy[..., 0] / size, xy[..., 1] / size
    return np.asarray((np.sin(x + 1.7 * np.sin(0.6 * y)) + np.sin(1.3 * y + 1.3 * np.sin(0.8 * x + 2))) / 2)


def _local(xy: Array, node: Any) -> tuple[Array, Array]:
    """Along and across the road, from a node."""
    dx, dy = xy[:, 0] - node.x, xy[:, 1] - node.y
    return dx * node.tx + dy * node.ty, dy * node.tx - dx * node.ty


class Land:
    def __init__(self, track: Track, course: Course) -> None:
        self.course, self._halves = course, np.asarray(course.nodes["half"])
        self.marks = {kind: [m for m in track.landmarks if m.kind == kind] for kind in ("town", "bridge", "waterfall")}
        self._rivers = [(course.at(m.start + m.length / 2), max(m.length / 2 - 4, 5)) for m in self.marks["bridge"]]
        self.falls = [self._fall(mark) for mark in self.marks["waterfall"]]
        """The foot of each waterfall, and the way it faces."""

    def _fall(self, mark: Landmark) -> tuple[Array, float]:
        node, side = self.course.at(mark.start), 1 if mark.side == "left" else -1
        level = node.z - (RIVER_DEPTH if self.within("bridge", np.array([node.s]))[0] else 0.3)
        # Turned toward the cars that are coming, or the chase camera would only see it edge on.
        facing = np.arctan2(node.ty, node.tx) - side * 2.35
        return np.append(beside(node, side * (node.half + _FALL_SETBACK)), level), float(facing)

    def within(self, kind: str, s: Array) -> Array:
        inside = np.zeros(len(s), bool)
        for mark in self.marks[kind]:
            inside |= (s - mark.start) % self.course.length <= mark.length
        return inside

    def _roads_near(self, xy: Array) -> Iterator[tuple[Array, Array, Array]]:
        nodes = self.course.nodes
        return distances_nearby(xy, beside(nodes, 0), nodes["half"].max() + _LEVEL_BESIDE)

    def verge(self, xy: Array) -> Array:
        """The distance to the edge of the nearest road."""
        verge = np.empty(len(xy))
        for rows, near, away in self._roads_near(xy):
            verge[rows] = (away - self._halves[near]).min(axis=1)
        return verge

    def is_free(self, xy: Array, margin: float) -> Array:
        """Whether there is room to stand something, clear of rails and water."""
        free = np.ones(len(xy), bool)
        for crossing in self.course.crossings:
            along, across = _local(xy, crossing)
            free &= (np.abs(along) > margin + 5) | (np.abs(across) > RAIL_REACH + 20)
        for node, half in self._rivers:
            along, across = _local(xy, node)
            free &= (np.abs(along) > half + margin) | (np.abs(across) > _RIVER_LENGTH)
        for foot, _ in self.falls:
            free &= np.hypot(*(xy - foot[:2]).T) > 22
        return free

    def height(self, xy: Array) -> Array:
        nodes, (level, verge, s) = self.course.nodes, np.empty((3, len(xy)))
        for rows, near, away in self._roads_near(xy):
            # The lowest road nearby, so that the ground never covers one, even under an overpass.
            nearby = away < np.maximum(away.min(axis=1, keepdims=True) + 2, self._halves[near] + _LEVEL_BESIDE)
            level[rows] = np.where(nearby, nodes["z"][near], np.inf).min(axis=1) - 0.25
            verge[rows], s[rows] = (away - self._halves[near]).min(axis=1), nodes["s"][near[away.argmin(axis=1)]]
        beyond = np.maximum(verge - 11, 0) * np.where(self.within("town", s), 0.3, 1)
        height = level + np.minimum(beyond, 50) * (0.2 + 0.14 * waves(xy, 37) + 0.07 * waves(xy, 7))
        for crossing in self.course.crossings:
            along, across = _local(xy, crossing)
            cutting = np.minimum(height, crossing.z - 0.25 + 0.5 * np.maximum(np.abs(along) - 11, 0))
            height = np.where(np.abs(across) < RAIL_REACH + 12, cutting, height)
        for node, half in self._rivers:
            along, across = _local(xy, node)
            bed = node.z - RIVER_DEPTH - 1.2 + 0.45 * np.maximum(np.abs(along) - half * 0.55, 0)
            height = np.where(np.abs(across) < _RIVER_LENGTH, np.minimum(height, bed), height)
        return np.asarray(height)

    def cells(self) -> Array:
        """The corners of the grid's cells that can be seen from the road."""
        span = np.arange(-_REACH, _REACH + 1, _CELL)
        around = np.stack(np.meshgrid(span, span), axis=-1).reshape(-1, 2)
        around = around[np.hypot(*around.T) <= _REACH]
        steps = np.floor((beside(self.course.nodes[::6], 0)[:, None] + around) / _CELL)
        return np.asarray(np.unique(steps.reshape(-1, 2) @ (1, 1j)).view(float).reshape(-1, 2) * _CELL)

    def mesh(self) -> Mesh:
        corners = self.cells()[:, None] + np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * _CELL
        points, back = np.unique(corners.reshape(-1, 2) @ (1, 1j), return_inverse=True)
        xy = np.column_stack([points.real, points.imag])
        xy += 1.8 * np.column_stack([waves(xy, 2.3), waves(xy[:, ::-1], 1.9)])
        quads = np.column_stack([xy, self.height(xy)])[back].reshape(-1, 4, 3)
        triangles = np.concatenate([quads[:, [0, 1, 2, 2]], quads[:, [0, 2, 3, 3]]])
        centres = triangles[:, :3].mean(axis=1)
        # The thaw: grass shows through, most of all in the valley.
        altitude = (centres[:, 2] - self.course.nodes["z"].min()) / 30
        thaw = waves(centres, 17) + 0.3 * waves(centres, 4) - altitude
        shades = rgb("#f6f9fd", "#edf3fa", "#dde6dc", "#a9b98a", "#93a873")
        speckle = waves(centres, 0.9) > 0.2
        colours = shades[np.select([thaw > 0.5, thaw > 0.36], [3 + speckle, 2], speckle.astype(int))]
        return join(faces(triangles, colours, TERRAIN), *(self._water(*river) for river in self._rivers))

    def _water(self, node: Any, half: float) -> Mesh:
        along, across = np.meshgrid(np.linspace(-half, half, 8), np.linspace(-_RIVER_LENGTH, _RIVER_LENGTH, 33))
        along = along + np.sin(across * 0.3 + along) * 1.2
        x, y = node.x + along * node.tx - across * node.ty, node.y + along * node.ty + across * node.tx
        grid = np.stack([x, y, np.full_like(x, node.z - RIVER_DEPTH)], axis=-1)
        quads = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=2).reshape(-1, 4, 3)
        shades = rgb("#2f8fcb", "#3a9bd4", "#46a6db", "#2f8fcb", "#68bbe6")
        return faces(quads, shades[np.random.default_rng(0).integers(len(shades), size=len(quads))], WATER)
