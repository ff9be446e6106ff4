"""The 3D scene as flat polygons, back to front, so that it can be painted with no browser."""

import math

import numpy as np

from workbench.games.racer.spec import RacerSpec
from workbench.games.racer.view.mesh import SOLID, hex_of, join
from workbench.games.racer.view.poses import FIELD_OF_VIEW, HEIGHT, SKY, WIDTH, Poses, cast, opacity
from workbench.games.racer.view.scenery import scenery_of
from workbench.kit import Polygon, Rect, Shape

_NEAR, _FAR = 1.0, 130.0
_SAME_LEVEL = 4.5


def project(spec: RacerSpec, poses: Poses) -> list[Shape]:
    camera, scenery, actors = poses["camera"], scenery_of(spec.track), cast(spec)
    eye = camera[:3, 3]
    parts = [scenery.mesh[np.linalg.norm(scenery.centres - eye, axis=1) < _FAR]]
    names = [name for name in actors if name in poses]
    parts += [actors[name].posed(poses[name]) for name in names]
    alphas = np.repeat([1, *map(opacity, names)], [len(part.quads) for part in parts])
    mesh = join(*parts)

    seen = (mesh.quads - eye) @ camera[:3, :3]
    depth = -seen[..., 2]
    focal = HEIGHT / 2 / math.tan(math.radians(FIELD_OF_VIEW / 2))
    flat = seen[..., :2] * (1, -1) * focal / np.maximum(depth, _NEAR)[..., None] + (WIDTH / 2, HEIGHT / 2)
    shown = (depth.min(axis=1) > _NEAR) & (((eye - mesh.quads[:, 0]) * mesh.normals()).sum(axis=1) > 0)
    shown &= (flat.max(axis=1) > 0).all(axis=1) & (flat.min(axis=1) < (WIDTH, HEIGHT)).all(axis=1)

    solid = mesh.layers == SOLID
    away = np.where(solid, np.hypot(*(mesh.anchors - eye)[:, :2].T), 0)
    # An overpass is painted after everything that lies under it.
    floor = np.where(solid, mesh.anchors[:, 2], mesh.quads[..., 2].min(axis=1))
    overhead = (mesh.layers > 0) & (floor > _ground_level(poses) + _SAME_LEVEL)
    order = np.lexsort((-away, mesh.layers, overhead))
    order = order[shown[order]]
    shapes: list[Shape] = [Rect(0, 0, WIDTH, HEIGHT, fill=SKY)]
    for corners, colour, alpha in zip(
        flat[order].round(1).tolist(), hex_of(mesh.colours[order]), alphas[order], strict=True
    ):
        # The outline covers the hairline that smoothing leaves between neighbours.
        stroke = colour if alpha == 1 else None
        shapes.append(Polygon([(x, y) for x, y in corners], fill=colour, stroke=stroke, line=0.4, alpha=float(alpha)))
    return shapes


def _ground_level(poses: Poses) -> float:
    """The height of the car that is nearest to the camera."""
    eye = poses["camera"][:3, 3]
    cars = [matrix[:3, 3] for name, matrix in poses.items() if name.startswith("car")]
    return float(min(cars, key=lambda at: float(np.linalg.norm(at - eye)))[2])
