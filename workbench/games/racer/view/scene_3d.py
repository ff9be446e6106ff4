"""The pythreejs scene. It is built once; after that the browser moves its actors, and no trait changes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pythreejs as three

from workbench.games.racer.engine.course import Array
from workbench.games.racer.spec import RacerSpec
from workbench.games.racer.view import poses
from workbench.games.racer.view.scenery import scenery_of
from workbench.ui.panel import Panel

_TILE = 16.0


def looks(spec: RacerSpec) -> object:
    """All of a spec that the 3D scene depends on. The scene is rebuilt only when this changes."""
    return spec.track, spec.train.wagons, [(vehicle.look, vehicle.colour) for vehicle in spec.vehicles]


def _tiled(spec: RacerSpec) -> tuple[tuple[Array, Array], list[list[float]]]:
    """The scenery's triangles in order of square tiles, and each tile's bounding sphere and range of corners.

    One mesh loads quickly, and the browser draws only the tiles that are in view.
    """
    triangles, paints = (array.reshape(-1, 3, 3) for array in scenery_of(spec.track).mesh.triangles())
    _, tile, counts = np.unique(
        np.floor(triangles.mean(axis=1)[:, :2] / _TILE) @ (1j, 1), return_inverse=True, return_counts=True
    )
    order, starts = np.argsort(tile, kind="stable"), 3 * (np.cumsum(counts) - counts)
    corners, colours = triangles[order].reshape(-1, 3), paints[order].reshape(-1, 3)
    low, high = np.minimum.reduceat(corners, starts), np.maximum.reduceat(corners, starts)
    tiles = np.column_stack([(low + high) / 2, np.linalg.norm(high - low, axis=1) / 2 + 0.2, starts, 3 * counts])
    return (corners, colours), tiles.round(1).tolist()


@dataclass(frozen=True)
class Parts:
    """The meshes of a scene. They are slow to make and touch no widget, so another thread can make them."""

    looks: object
    actors: dict[str, tuple[Array, Array]]
    scenery: tuple[Array, Array]
    tiles: list[list[float]]

    @classmethod
    def of(cls, spec: RacerSpec) -> "Parts":
        return cls(looks(spec), {name: mesh.triangles() for name, mesh in poses.cast(spec).items()}, *_tiled(spec))


class Scene3D:
    def __init__(self, panel: Panel, parts: Parts) -> None:
        self._panel, self._owned, self._materials = panel, list[Any](), dict[float, Any]()
        self.looks = parts.looks
        actors = {
            name: self._mesh(triangles, poses.opacity(name), visible=False) for name, triangles in parts.actors.items()
        }
        aspect = poses.WIDTH / poses.HEIGHT
        camera = self._own(three.PerspectiveCamera(fov=poses.FIELD_OF_VIEW, aspect=aspect, near=3, far=110))
        scenery = self._mesh(parts.scenery)
        children = [scenery, *actors.values()]
        scene = self._own(three.Scene(children=children, background=poses.SKY))
        self.renderer = self._own(three.Renderer(scene, camera, width=poses.WIDTH, height=poses.HEIGHT))
        self._own(self.renderer.shadowMap)
        ids = {name: widget.model_id for name, widget in (actors | {"camera": camera}).items()}
        self.plan = {
            "renderer": self.renderer.model_id,
            "scenery": scenery.model_id,
            "actors": ids,
            "tiles": parts.tiles,
        }
        """What the cockpit needs to find the scene in the browser."""

    def _own(self, widget: Any) -> Any:
        self._owned.append(widget)
        return self._panel.own(widget)

    def _mesh(self, triangles: tuple[Array, Array], opacity: float = 1, visible: bool = True) -> Any:
        if opacity not in self._materials:
            material = three.MeshBasicMaterial(vertexColors="VertexColors", transparent=opacity < 1, opacity=opacity)
            self._materials[opacity] = self._own(material)
        position, colour = (self._own(three.BufferAttribute(array, normalized=False)) for array in triangles)
        geometry = self._own(three.BufferGeometry(attributes={"position": position, "color": colour}))
        return self._own(three.Mesh(geometry, self._materials[opacity], visible=visible))

    def close(self) -> None:
        self._panel.discard(self._owned[::-1])
