"""A position being set up by hand. It touches the game only when it becomes a move."""

import math
from typing import Any

from workbench.games.balloons.engine.timeline import Balloon
from workbench.games.balloons.spec import MAX_BALLOONS, BalloonsSpec
from workbench.games.balloons.view import art
from workbench.games.balloons.view.board import LEFT, tray_top
from workbench.games.balloons.view.drag import balloon_at
from workbench.kit import IllegalMove, Picture, Point, Rect, Region, Text

ERASER = 0
_TAP = 6  # px: a pointer that strays further is dragging


class Draft:
    """A tap gives a balloon the brush's number, or adds one in the open. A drag moves a balloon."""

    def __init__(self, spec: BalloonsSpec, balloons: list[Balloon]) -> None:
        self.spec, self.brush = spec, 1
        self.balloons = [balloon | {"radius": spec.radius(balloon["number"])} for balloon in balloons]
        self._held: Balloon | None = None
        self._pressed: Point | None = None

    def press(self, point: Point) -> None:
        self._held, self._pressed = balloon_at(self.balloons, point), point
        if self._held is None and self.brush != ERASER and len(self.balloons) < MAX_BALLOONS:
            self._held = {"number": self.brush, "radius": self.spec.radius(self.brush)}
            self.balloons.append(self._held)
            self._place(self._held, point)

    def move_to(self, point: Point) -> None:
        if self._held is not None and (self._pressed is None or math.dist(point, self._pressed) > _TAP):
            self._pressed = None
            self._place(self._held, point)

    def release(self) -> None:
        held, tapped = self._held, self._pressed is not None
        self._held = self._pressed = None
        if not tapped:
            return
        if self.brush == ERASER:
            self.balloons = [balloon for balloon in self.balloons if balloon is not held]
        elif held is None:
            raise IllegalMove(f"a board holds at most {MAX_BALLOONS} balloons")
        else:
            held.update(number=self.brush, radius=self.spec.radius(self.brush))

    def _place(self, balloon: Balloon, point: Point) -> None:
        radius, board = balloon["radius"], self.spec.board
        balloon["x"] = min(max(point[0], radius), board.width - radius)
        balloon["y"] = min(max(point[1], radius), board.height - radius)

    def numbered(self) -> list[Balloon]:
        return [balloon | {"id": id_} for id_, balloon in enumerate(self.balloons, start=1)]

    def move(self) -> dict[str, Any]:
        return {"setup": [{key: balloon[key] for key in ("number", "x", "y")} for balloon in self.balloons]}

    def add_brushes(self, picture: Picture) -> None:
        """The numbers and the eraser, where the tools were."""
        brushes, top = [*range(1, self.spec.chain.fly_at), ERASER], tray_top(picture)
        pitch = (picture.width - 2 * LEFT) / len(brushes)
        for index, brush in enumerate(brushes):
            left = LEFT + index * pitch
            if brush == self.brush:
                picture.add(Rect(left, top, pitch, 46, 10, fill=art.WHITE, stroke=art.ACCENT, line=2))
            if brush == ERASER:
                picture.add(Text(left + pitch / 2, top + 22, "×", 24, art.BERRY, bold=True))
            else:
                picture.add(*art.token(brush, left + pitch / 2, top + 21, min(15, 0.45 * pitch)))
            picture.regions.append(Region(left, top, pitch, 46, brush))
