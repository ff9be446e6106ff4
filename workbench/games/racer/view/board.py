"""The board as one picture: the 3D scene with its HUD, above the map."""

from collections.abc import Callable, Sequence
from functools import cached_property

from workbench.games.racer.engine import describe
from workbench.games.racer.engine.state import RaceState
from workbench.games.racer.spec import RacerSpec
from workbench.games.racer.view import hud, maps, poses
from workbench.games.racer.view.poses import HEIGHT, WIDTH, Poses
from workbench.games.racer.view.projection import project
from workbench.kit import Picture, Rect, Shape, Text, shortened

_MAP_HEIGHT = 230


class _LazyPicture(Picture):
    """Makes its shapes on first use, because the scenery is slow to build and a play's repr needs only the caption."""

    def __init__(self, width: int, height: int, caption: str, draw: Callable[[], list[Shape]]) -> None:
        self.width, self.height, self.caption, self.regions, self._draw = width, height, caption, [], draw

    @cached_property
    def shapes(self) -> list[Shape]:  # type: ignore[override]
        return self._draw()


def scene(spec: RacerSpec, state: RaceState, seat: int, extra: Poses | None = None) -> list[Shape]:
    """What the player in `seat` sees."""
    course = state.setup.course
    shapes = project(spec, poses.race(spec, state, seat) | (extra or {}))
    if state.now["over"]:
        return shapes + hud.results_screen(spec, state, has_keys=False).shapes
    return shapes + hud.minimap(course) + hud.gauges(spec, state, seat, hud.minimap_inset(course))


def _map(spec: RacerSpec, state: RaceState, seat: int) -> Sequence[Shape]:
    course = state.setup.course
    inset = maps.Inset.of(course, 240, HEIGHT + 26, WIDTH - 310, _MAP_HEIGHT - 52)
    shapes: list[Shape] = [
        Rect(0, HEIGHT, WIDTH, _MAP_HEIGHT, fill="#f5f7fa"),
        Text(14, HEIGHT + 22, shortened(spec.track.name, 200, 14, bold=True), 14, align="left", bold=True),
        Text(14, HEIGHT + 41, f"{course.length:,.0f} m a lap", 11, "#555b66", "left"),
    ]
    for place, index in enumerate(state.order()):
        y, vehicle = HEIGHT + 68 + 20 * place, spec.vehicles[index]
        shapes.append(Rect(14, y - 5, 10, 10, 5, fill=vehicle.colour, stroke=vehicle.ink))
        shapes.append(
            Text(30, y, f"{place + 1}. {shortened(vehicle.title, 135, 11)}", 11, align="left", bold=index == seat)
        )
    return shapes + maps.labelled(spec, inset) + maps.dots(spec, state, seat, inset)


def board(spec: RacerSpec, state: RaceState) -> Picture:
    seat, state = int(state.now["player"]), state.copy()
    caption = describe.caption(spec, state, seat)
    return _LazyPicture(
        WIDTH, HEIGHT + _MAP_HEIGHT, caption, lambda: [*scene(spec, state, seat), *_map(spec, state, seat)]
    )
