"""Turning a pointer's path into a chain."""

import math
from collections.abc import Sequence

from workbench.games.balloons.engine import chains, describe, moves, rules
from workbench.games.balloons.engine.state import pack
from workbench.games.balloons.engine.timeline import Balloon
from workbench.games.balloons.spec import BalloonsSpec
from workbench.kit import Point, Record

_CORE = 0.85
"""A moving pointer must come within this share of a radius, so that brushing past a balloon does not link it."""


def balloon_at(balloons: Sequence[Balloon], point: Point) -> Balloon | None:
    return next((b for b in reversed(balloons) if math.dist(point, (b["x"], b["y"])) <= b["radius"]), None)


def entered(balloons: Sequence[Balloon], start: Point, end: Point) -> list[int]:
    """The ids of the balloons that a straight stroke enters, in order."""
    length = math.dist(start, end)
    if not length:
        return []
    ux, uy, entries = (end[0] - start[0]) / length, (end[1] - start[1]) / length, []
    for balloon in balloons:
        dx, dy = balloon["x"] - start[0], balloon["y"] - start[1]
        inside = (_CORE * balloon["radius"]) ** 2 - (dx * uy - dy * ux) ** 2
        if inside >= 0 and 0 <= (distance := dx * ux + dy * uy - math.sqrt(inside)) <= length:
            entries.append((distance, balloon["id"]))
    return [id_ for _, id_ in sorted(entries)]


class Drag:
    """The chain under a held pointer. Points are in the board's coordinates."""

    def __init__(self, spec: BalloonsSpec, state: Record, point: Point) -> None:
        self._spec, self._packed, self._state = spec, pack(spec), state
        self._balloons, self.point = describe.balloons(spec, state), point
        pressed = balloon_at(self._balloons, point)
        self.ids: list[int] = [pressed["id"]] if pressed else []

    def move_to(self, point: Point) -> None:
        """Link each balloon on the way that continues the chain. Going back to the one before unlinks the last."""
        for id_ in entered(self._balloons, self.point, point):
            if self.ids[-2:-1] == [id_]:
                self.ids.pop()
            elif id_ not in self.ids and self._answer([*self.ids, id_]) in (chains.LEGAL, chains.TOO_SHORT):
                self.ids.append(id_)
        self.point = point

    @property
    def outcome(self) -> tuple[int, int] | None:
        """The number that the chain will make and its least score, or None while it is too short."""
        if self._answer(self.ids) != chains.LEGAL:
            return None
        number, score, bonus = rules.outcome(self._packed, self._state, moves.chain_of(self._state, self.ids), 1)
        return number, score + bonus

    def _answer(self, ids: list[int]) -> int:
        return chains.refusal(self._packed, self._state, moves.chain_of(self._state, ids))[0]
