"""The pythreejs scene. It is built once; after that the browser moves its actors, and no trait changes."""

from typing import Any

import numpy as np
import pythreejs as three

from workbench.games.racer import staging
from workbench.games.racer.mesh import Mesh
from workbench.games.racer.scenery import scenery_of
from workbench.games.racer.spec import RacerSpec
from workbench.ui.panel import Panel

_MOST_TILES = 28


def looks(spec: RacerSpec) -> object:
    """Specs with equal looks can share a stage."""
    return spec.track, spec.train.wagons, [(vehicle.look, vehicle.colour) for vehicle in spec.vehicles]


def _tiles(spec: RacerSpec) -> list[Mesh]:
    """The scenery in a few square pieces: enough for most to be culled, and few enough to load quickly."""
    scenery, size = scenery_of(spec.track), 110.0
    while True:
        names, tile = np.unique(np.floor(scenery.centres[:, :2] / size) @ (1, 1j), return_inverse=True)
        if len(names) <= _MOST_TILES:
            return [scenery.mesh[tile == number] for number in range(len(names))]
        size *= 1.15


class Stage:
    def __init__(self, panel: Panel, spec: RacerSpec) -> None:
        self._panel, self._owned, self._materials = panel, list[Any](), dict[float, Any]()
        self.looks = looks(spec)
        actors = {
            name: self._mesh(mesh, staging.opacity(name), visible=False) for name, mesh in staging.cast(spec).items()
        }
        aspect = staging.WIDTH / staging.HEIGHT
        camera = self._own(three.PerspectiveCamera(fov=staging.FIELD_OF_VIEW, aspect=aspect, near=3, far=135))
        children = [*(self._mesh(tile) for tile in _tiles(spec)), *actors.values()]
        scene = self._own(three.Scene(children=children, background=staging.SKY))
        self.renderer = self._own(three.Renderer(scene, camera, width=staging.WIDTH, height=staging.HEIGHT))
        self._own(self.renderer.shadowMap)
        self.ids = {name: widget.model_id for name, widget in (actors | {"camera": camera}).items()}

    def _own(self, widget: Any) -> Any:
        self._owned.append(widget)
        return self._panel.own(widget)

    def _mesh(self, mesh: Mesh, opacity: float = 1, visible: bool = True) -> Any:
        if opacity not in self._materials:
            material = three.MeshBasicMaterial(vertexColors="VertexColors", transparent=opacity < 1, opacity=opacity)
            self._materials[opacity] = self._own(material)
        position, colour = (self._own(three.BufferAttribute(array, normalized=False)) for array in mesh.triangles())
        geometry = self._own(three.BufferGeometry(attributes={"position": position, "color": colour}))
        return self._own(three.Mesh(geometry, self._materials[opacity], visible=visible))

    def close(self) -> None:
        self._panel.discard(self._owned[::-1])
