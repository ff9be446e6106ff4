"""The parts of a track: a centre line with widths, the zones that change the racing, and the landmarks that don't."""

import math
from collections.abc import Iterator, Sequence
from numbers import Real
from typing import Annotated, Any, Literal, NamedTuple, Protocol, Self, cast

from pydantic import model_validator

from workbench.base.errors import Fault, Faults
from workbench.kit import Id, Model, Number, brief, refuse

MAX_ZONES = 48
MIN_POINTS, MAX_POINTS = 4, 50_000
MIN_LENGTH, MAX_LENGTH = 200, 30_000
MIN_WIDTH, MAX_WIDTH = 3, 100
MAIN_ROAD = "road"

_SAME_PLACE = 0.01
_WIDEST_GAP = 3  # the step that closes the loop, as a multiple of the longest other step
_STEEPEST = 0.3
_MOST_WIDTHS_LISTED = 3


class Point(NamedTuple):
    """A point of the centre line, the road's width to each side of it, and its height."""

    x_m: float
    y_m: float
    w_tr_right_m: float
    w_tr_left_m: float
    z_m: float = 0.0


class Zone(Model):
    """A stretch of the lap. An obstacle and a crossing lie at `start`, and have no length."""

    id: Id
    kind: Literal["ice", "bumps", "shortcut", "obstacle", "crossing"]
    start: Annotated[float, Number(0, MAX_LENGTH, "m", "Where it begins, from the start line", (0, 2000))]
    length: Annotated[float, Number(0, MAX_LENGTH, "m", "How much of the lap it covers", (0, 400))] = 0
    width: Annotated[float, Number(0, MAX_WIDTH, "m", "Of a patch, obstacle or shortcut. 0: the road's", (0, 16))] = 0
    offset: Annotated[float, Number(-50, 50, "m", "Left of the centre; for a shortcut, its S-bend", (-15, 15))] = 0
    on: Id = MAIN_ROAD

    @property
    def end(self) -> float:
        return self.start + self.length

    @model_validator(mode="after")
    def _has_a_size(self) -> Self:
        if self.kind in ("ice", "bumps") and not self.length:
            raise ValueError(f"length: {self.kind} must cover more than 0 m")
        if self.kind == "shortcut" and (self.length < 40 or self.width < MIN_WIDTH):
            raise ValueError(f"a shortcut needs a length of at least 40 m and a width of at least {MIN_WIDTH} m")
        if self.kind == "obstacle" and not self.width:
            raise ValueError("width: an obstacle must be more than 0 m wide")
        if self.kind in ("shortcut", "crossing") and self.on != MAIN_ROAD:
            raise ValueError(f"on: a {self.kind} must be on the {MAIN_ROAD}")
        return self


class Landmark(Model):
    """Scenery. A bridge brings its river, and a waterfall stands beside the road on `side`."""

    id: Id
    kind: Literal["town", "bridge", "waterfall"]
    start: Annotated[float, Number(0, MAX_LENGTH, "m", "Where it begins, from the start line", (0, 2000))]
    length: Annotated[float, Number(0, MAX_LENGTH, "m", "How much of the lap it covers", (0, 400))] = 0
    side: Literal["left", "right"] = "right"


class TrackData(Protocol):
    """What a course is built from."""

    @property
    def points(self) -> tuple[Point, ...]: ...
    @property
    def zones(self) -> tuple[Zone, ...]: ...
    @property
    def landmarks(self) -> tuple[Landmark, ...]: ...
    def __hash__(self) -> int: ...


def closed_loop(rows: Sequence[Any]) -> tuple[Point, ...]:
    """The rows as the points of a loop, less any that repeat a place."""
    if len(rows) > MAX_POINTS:
        raise ValueError(f"has {len(rows):,} points, and the limit is {MAX_POINTS:,}")
    refuse(((index, *place), problem) for index, row in enumerate(rows) for place, problem in _faults(row))
    _check_widths([float(row[2] + row[3]) for row in rows])
    kept: list[tuple[int, Point]] = []
    for index, row in enumerate(rows):
        if not kept or math.dist(row[:2], kept[-1][1][:2]) > _SAME_PLACE:
            kept.append((index, Point(*map(float, row))))
    while len(kept) > 1 and math.dist(kept[0][1][:2], kept[-1][1][:2]) <= _SAME_PLACE:
        kept.pop()
    if len(kept) < MIN_POINTS:
        raise ValueError(f"has too few points: {len(kept)} different ones, and a loop needs at least {MIN_POINTS}")
    points = tuple(point for _, point in kept)
    _check_shape(points, [index for index, _ in kept])
    return points


def _faults(row: Any) -> Iterator[Fault]:
    if not isinstance(row, list | tuple) or len(row) not in (4, 5):
        yield (), f"must hold {', '.join(Point._fields[:4])} and perhaps z_m, not {brief(row)}"
        return
    for column, value in zip(Point._fields, row, strict=False):
        if isinstance(value, bool) or not isinstance(value, (float, int, Real)) or not abs(cast(float, value)) < 1e8:
            yield (column,), f"must be a number of metres, not {brief(value)}"
        elif column.startswith("w_") and float(value) <= 0:
            yield (column,), f"must be a width above zero, not {float(value):g}"


def _check_widths(widths: Sequence[float]) -> None:
    """A road that is wrong at many points has one problem, most likely its scale."""
    wrong = {index: width for index, width in enumerate(widths) if not MIN_WIDTH <= width <= MAX_WIDTH}
    allowed = f"Allowed: {MIN_WIDTH} to {MAX_WIDTH}"
    if len(wrong) > _MOST_WIDTHS_LISTED:
        span = " to ".join(dict.fromkeys(f"{edge(wrong.values()):g}" for edge in (min, max)))
        if len(wrong) > len(widths) / 2:
            where = "every point" if len(wrong) == len(widths) else f"{len(wrong):,} of {len(widths):,} points"
            advice = "If this is a model, or is not in metres, scale it to full size"
            raise ValueError(f"the two widths add up to {span} m at {where}. {allowed}. {advice}")
        text = f"the two widths add up to {span} m, here and at {len(wrong) - 1:,} later points. {allowed}"
        raise Faults([((min(wrong),), text)])
    refuse(((index,), f"the two widths add up to {width:g} m. {allowed}") for index, width in wrong.items())


def is_too_steep(a: Point, b: Point) -> bool:
    return abs(b.z_m - a.z_m) > _STEEPEST * math.dist(a[:2], b[:2]) + 0.1


def _check_shape(points: Sequence[Point], rows: Sequence[int]) -> None:
    following = [*points[1:], points[0]]
    steps = [complex(b.x_m - a.x_m, b.y_m - a.y_m) for a, b in zip(points, following, strict=True)]
    gap, longest = abs(steps[-1]), max(map(abs, steps[:-1]))
    if gap > _WIDEST_GAP * longest:
        raise ValueError(
            f"is not closed: the last point is {gap:,.0f} m from the first, and no other step is over {longest:,.0f} m"
        )
    for index, step in enumerate(steps):
        turn = step / steps[index - 1]
        if turn.real < -0.85 * abs(turn):
            subject = "the road is not closed: it" if index in (0, len(steps) - 1) else "the road"
            raise Faults([((rows[index],), f"{subject} doubles back on itself here")])
        if is_too_steep(points[index], following[index]):
            raise Faults([((rows[index], "z_m"), f"makes the road after it steeper than {_STEEPEST:.0%}")])
    if not MIN_LENGTH <= (length := sum(map(abs, steps))) <= MAX_LENGTH:
        raise ValueError(
            f"is {length:,.1f} m long. Allowed: {MIN_LENGTH} to {MAX_LENGTH:,}, with x_m and y_m in metres"
        )
