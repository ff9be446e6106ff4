"""What a view draws. A picture is plain data in CSS pixels, with y down; two painters render it."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal
from unicodedata import east_asian_width

Point = tuple[float, float]


@dataclass(frozen=True)
class _Painted:
    _: KW_ONLY
    fill: str | None = None
    stroke: str | None = None
    line: float = 1
    alpha: float = 1


@dataclass(frozen=True)
class Rect(_Painted):
    x: float
    y: float
    width: float
    height: float
    radius: float = 0

    @property
    def corner(self) -> float:
        """The radius, as far as it fits."""
        return min(self.radius, self.width / 2, self.height / 2)


@dataclass(frozen=True)
class Ellipse(_Painted):
    x: float
    y: float
    rx: float
    ry: float


@dataclass(frozen=True)
class Polygon(_Painted):
    """With `closed` false, a line through the points."""

    points: Sequence[Point]
    closed: bool = True


@dataclass(frozen=True)
class Text:
    """One line, centred vertically on `y`. It is never read as markup."""

    x: float
    y: float
    text: str
    size: float = 13
    fill: str = "#222222"
    align: Literal["left", "center", "right"] = "center"
    bold: bool = False
    alpha: float = 1

    @property
    def baseline(self) -> float:
        """How far below `y` the baseline lies. Both painters use it, as their own "middle" differs."""
        return 0.36 * self.size


Shape = Rect | Ellipse | Polygon | Text


@dataclass(frozen=True)
class Region:
    """A rectangle that answers a click with `value`: on a board, a move."""

    x: float
    y: float
    width: float
    height: float
    value: Any


@dataclass
class Picture:
    """Shapes from back to front. `caption` gives the key numbers in words."""

    width: int
    height: int
    caption: str
    shapes: list[Shape] = field(default_factory=list)
    regions: list[Region] = field(default_factory=list)

    def add(self, *shapes: Shape) -> None:
        self.shapes += shapes

    def region_at(self, x: float, y: float) -> Region | None:
        for region in reversed(self.regions):
            if region.x <= x < region.x + region.width and region.y <= y < region.y + region.height:
                return region
        return None


def placed(points: Sequence[Point], x: float, y: float, scale: float = 1) -> list[Point]:
    """An outline drawn around (0, 0), scaled and moved to (x, y)."""
    return [(x + px * scale, y + py * scale) for px, py in points]


def shortened(text: str, width: float, size: float) -> str:
    """`text`, cut with an ellipsis if it would be wider than about `width` pixels."""
    used = 0.0
    for index, letter in enumerate(text):
        used += size * (1 if east_asian_width(letter) in "WF" else 0.6)
        if used > width:
            return text[: max(index - 1, 1)] + "…"
    return text
