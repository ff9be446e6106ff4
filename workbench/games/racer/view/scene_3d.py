"""The pythreejs scene. It is built once; after that the browser moves its actors, and no trait changes.

Every triangle goes in one mesh, since each widget costs the browser time. The cockpit cuts the actors out of it.
"""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
import pythreejs as three

from workbench.games.racer.engine.course import Array
from workbench.games.racer.spec import RacerSpec
from workbench.games.racer.view import poses
from workbench.games.racer.view.scenery import scenery_of
from workbench.widgets.panel import Panel

_TILE = 16.0


def looks(spec: RacerSpec) -> object:
    """All of a spec that the 3D scene depends on. The scene is rebuilt only when this changes."""
    return spec.track, spec.train.wagons, [(vehicle.look, vehicle.colour) for vehicle in spec.vehicles]


def _tiled(spec: RacerSpec) -> tuple[tuple[Array, Array], list[list[float]]]:
    """The scenery's triangles in order of square tiles, and each tile's bounding sphere and range of corners.

    The browser draws only the tiles that are in view.
    """
    triangles, paints = (array.reshape(-1, 3, 3) for array in scenery_of(spec.track).mesh.triangles())
    x, y = np.floor(triangles[:, 0, :2] / _TILE).astype(int).T
    tile = (y - y.min()) * (np.ptp(x) + 1) + x
    order = np.argsort(tile, kind="stable")
    corners, colours = triangles[order].reshape(-1, 3), paints[order].reshape(-1, 3)
    starts = 3 * np.append(0, np.flatnonzero(np.diff(tile[order])) + 1)
    low, high = np.minimum.reduceat(corners, starts), np.maximum.reduceat(corners, starts)
    radii, counts = np.linalg.norm(high - low, axis=1) / 2 + 0.2, np.diff(starts, append=len(corners))
    return (corners, colours), np.column_stack([(low + high) / 2, radii, starts, counts]).round(1).tolist()


@dataclass(frozen=True)
class Parts:
    """The triangles of a scene. They are slow to make and touch no widget, so another thread can make them."""

    looks: object
    corners: Array
    colours: Array
    tiles: list[list[float]]
    actors: dict[str, dict[str, float]]
    """Each one's range of corners, and how to draw it."""

    @classmethod
    def of(cls, spec: RacerSpec) -> "Parts":
        scenery, tiles = _tiled(spec)
        meshes, actors, start = [scenery], {}, len(scenery[0])
        for name, mesh in poses.cast(spec).items():
            meshes.append(mesh.triangles())
            count, radius = len(meshes[-1][0]), float(np.linalg.norm(mesh.quads, axis=-1).max())
            actors[name] = {"start": start, "count": count, "radius": radius, "opacity": poses.opacity(name)}
            start += count
        corners, colours = map(np.concatenate, zip(*meshes, strict=True))
        return cls(looks(spec), corners, (colours * 255).round().astype(np.uint8), tiles, actors)


def new_camera() -> Any:
    return three.PerspectiveCamera(fov=poses.FIELD_OF_VIEW, aspect=poses.WIDTH / poses.HEIGHT, near=3, far=110)


class Scene3D:
    def __init__(self, panel: Panel, parts: Parts, camera: Any) -> None:
        self._panel, self._owned, self.looks, own = panel, list[Any](), parts.looks, self._own
        position = own(three.BufferAttribute(parts.corners, normalized=False))
        colour = own(three.BufferAttribute(parts.colours, normalized=True))
        geometry = own(three.BufferGeometry(attributes={"position": position, "color": colour}))
        material = own(three.MeshBasicMaterial(vertexColors="VertexColors"))
        # Hidden until the cockpit has placed the camera, or the first frame would draw the whole track.
        world = own(three.Mesh(geometry, material, visible=False, frustumCulled=False))
        scene = own(three.Scene(children=[world], background=poses.SKY))
        self.renderer = own(three.Renderer(scene, camera, width=poses.WIDTH, height=poses.HEIGHT))
        own(self.renderer.shadowMap)
        self.plan = {
            "renderer": self.renderer.model_id,
            "world": world.model_id,
            "actors": parts.actors,
            "tiles": json.dumps(parts.tiles),  # ipywidgets would search every list in it for buffers
        }
        """What the cockpit needs to find the scene in the browser."""

    def _own(self, widget: Any) -> Any:
        self._owned.append(widget)
        return self._panel.own(widget)

    def close(self) -> None:
        self._panel.discard(self._owned[::-1])
        for attribute in self._owned[:2]:  # megabytes, which would wait for a full garbage collection
            attribute.array = attribute.array[:1].copy()
