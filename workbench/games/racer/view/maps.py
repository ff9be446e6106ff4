"""The track from above: the HUD's minimap, and the larger map with its zones."""

from dataclasses import dataclass

import numpy as np

from workbench.games.racer.engine.course import Array, Course, beside, course_of
from workbench.games.racer.engine.state import RaceState
from workbench.games.racer.spec import RacerSpec
from workbench.games.racer.track.parts import MAIN_ROAD
from workbench.kit import Ellipse, Polygon, Shape, Text, shortened

ZONE_COLOURS = {"ice": "#5cc2ee", "bumps": "#b5651d", "obstacle": "#2b2f36", "crossing": "#c5372f"}
_MOST_POINTS = 220
_WIDEST_LABEL = 66


@dataclass(frozen=True)
class Inset:
    """Fits a course into a rectangle of the picture, with north up."""

    scale: float
    shift: tuple[float, float]

    @classmethod
    def of(cls, course: Course, x: float, y: float, width: float, height: float) -> "Inset":
        xy = beside(course.nodes, 0)
        scale = float(min((width, height) / np.maximum(np.ptp(xy, axis=0), 1)))
        middle = (xy.min(axis=0) + xy.max(axis=0)) / 2
        return cls(scale, (float(x + width / 2 - middle[0] * scale), float(y + height / 2 + middle[1] * scale)))

    def point(self, thing: Array) -> tuple[float, float]:
        x, y = float(thing["x"]) * self.scale + self.shift[0], self.shift[1] - float(thing["y"]) * self.scale
        return round(x, 1), round(y, 1)

    def points(self, things: Array) -> list[tuple[float, float]]:
        x, y = things["x"] * self.scale + self.shift[0], self.shift[1] - things["y"] * self.scale
        return list(zip(x.astype(float).round(1).tolist(), y.astype(float).round(1).tolist(), strict=True))

    def line(self, nodes: Array) -> list[tuple[float, float]]:
        return [*self.points(nodes[:: len(nodes) // _MOST_POINTS + 1]), self.point(nodes[-1])]


def outline(course: Course, inset: Inset, colour: str, width: float) -> list[Shape]:
    roads: list[Shape] = []
    for name, part in course.roads.items():
        main = name == MAIN_ROAD
        roads.append(Polygon(inset.line(course.nodes[part]), main, stroke=colour, line=width if main else width / 2))
    x, y = inset.point(course.main[0])
    dx, dy = float(course.main[0].ty) * width * 1.3, float(course.main[0].tx) * width * 1.3
    return [*roads, Polygon([(x - dx, y - dy), (x + dx, y + dy)], False, stroke="#f2b705", line=2.5)]


def dots(spec: RacerSpec, state: RaceState, seat: int, inset: Inset) -> list[Shape]:
    """The cars, with the one in `seat` larger and on top."""
    shapes: list[Shape] = []
    for index in sorted(range(len(spec.vehicles)), key=lambda index: index == seat):
        size = 5 if index == seat else 3.5
        at = inset.point(state.cars[index])
        colour, ink = spec.vehicles[index].colour, spec.vehicles[index].ink
        shapes.append(Ellipse(*at, size, size, fill=colour, stroke="#ffffff" if ink == colour else ink, line=1.2))
    return shapes


def labelled(spec: RacerSpec, inset: Inset) -> list[Shape]:
    """The roads, with every zone and landmark marked and named."""
    course = course_of(spec.track)
    shapes, labels = outline(course, inset, "#b8bcc4", 6), [("start", course.main[0])]
    for zone in spec.track.zones:
        nodes = course.nodes[course.roads[zone.id if zone.kind == "shortcut" else zone.on]]
        along = (nodes["s"] - zone.start) % course.length
        covered = nodes[np.argsort(along)[: max(int((along <= zone.length).sum()), 1)]]
        if zone.kind in ("ice", "bumps"):
            shapes.append(Polygon(inset.line(covered), False, stroke=ZONE_COLOURS[zone.kind], line=5))
        elif zone.kind != "shortcut":
            shapes.append(Ellipse(*inset.point(covered[0]), 3.5, 3.5, fill=ZONE_COLOURS[zone.kind]))
        labels.append((zone.id, covered[len(covered) // 2]))
    labels += [(mark.id, course.at(mark.start + mark.length * 0.7)) for mark in spec.track.landmarks]
    taken: list[tuple[float, float, float]] = []
    for full_name, node in labels:
        name = shortened(full_name, _WIDEST_LABEL, 9.5)
        (x, y), half = inset.point(node), len(name) * 2.8
        # Beside the road, on whichever side is still free.
        for side in (1, -1, 2.1, -2.1):
            at = (x + float(node.ty) * side * (half + 8), y + float(node.tx) * side * 12)
            if all(abs(at[0] - tx) > half + other or abs(at[1] - ty) > 11 for tx, ty, other in taken):
                taken.append((*at, half))
                shapes.append(Text(*at, name, 9.5, "#555b66"))
                break
    return shapes
