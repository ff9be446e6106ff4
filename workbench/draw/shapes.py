"""What a view draws. A picture is plain data in CSS pixels, with y down; three painters render it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import pairwise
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
        return max(min(self.radius, self.width / 2, self.height / 2), 0)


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
        """How far below `y` the baseline lies. Every painter uses it, as their own "middle" differs."""
        return 0.36 * self.size


Shape = Rect | Ellipse | Polygon | Text


@dataclass(frozen=True)
class Region:
    """It answers a click with `value`: on a board, a move. It is a rectangle, or the `outline` within that."""

    x: float
    y: float
    width: float
    height: float
    value: Any
    outline: Sequence[Point] | None = None

    @classmethod
    def inside(cls, outline: Sequence[Point], value: Any) -> "Region":
        """A region of any shape."""
        xs, ys = zip(*outline, strict=True)
        return cls(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys), value, tuple(outline))

    def holds(self, x: float, y: float) -> bool:
        if not (self.x <= x < self.x + self.width and self.y <= y < self.y + self.height):
            return False
        if self.outline is None:
            return True
        # From the inside, a ray to the right crosses an odd number of edges.
        edges = pairwise([*self.outline, *self.outline[:1]])
        crossed = ((ay > y) != (by > y) and x < ax + (y - ay) / (by - ay) * (bx - ax) for (ax, ay), (bx, by) in edges)
        return sum(crossed) % 2 == 1


@dataclass(frozen=True)
class Pick:
    """A region's value that is only part of a move. A click draws the board again, for `Viewer(picked=parts)`."""

    parts: tuple[Any, ...]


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
        return next((region for region in reversed(self.regions) if region.holds(x, y)), None)


def placed(points: Sequence[Point], x: float, y: float, scale: float = 1) -> list[Point]:
    """An outline drawn around (0, 0), scaled and moved to (x, y)."""
    return [(x + px * scale, y + py * scale) for px, py in points]


def moved(shapes: Iterable[Shape], x: float, y: float, scale: float = 1, alpha: float = 1) -> Iterator[Shape]:
    """`shapes` scaled about (0, 0), and moved to (x, y)."""
    for shape in shapes:
        faded = shape.alpha * alpha
        if isinstance(shape, Polygon):
            yield replace(shape, points=placed(shape.points, x, y, scale), line=shape.line * scale, alpha=faded)
            continue
        sizes = {Rect: ("width", "height", "radius", "line"), Ellipse: ("rx", "ry", "line"), Text: ("size",)}
        scaled = {name: getattr(shape, name) * scale for name in sizes[type(shape)]}
        yield replace(shape, x=x + shape.x * scale, y=y + shape.y * scale, alpha=faded, **scaled)


# Widths of the painters' font, DejaVu Sans, in ems. Other capitals are 0.72, and the rest 0.62.
_EMS = {
    letter: ems
    for ems, letters in (
        (0.31, "'ijlIJ \xa0,."),
        (0.38, "/:;|f-()[]t!r"),
        (0.55, "szcLFk_"),
        (0.64, "0123456789"),
        (0.84, "w#+<=>×→←↑↓MOQ&"),
        (1.0, "%mW@…"),
    )
    for letter in letters
}
_BOLDER = 1.13
_WORD = re.compile(r"[ \t]*(?:[^ \t\u2e80-\ud7af]+|.)[，。、；：！？）」]*")


def text_width(text: str, size: float, bold: bool = False) -> float:
    """About how many pixels `text` takes."""
    ems = sum(
        1 if east_asian_width(letter) in "WF" else _EMS.get(letter, 0.72 if letter.isupper() else 0.62)
        for letter in text
    )
    return ems * size * (_BOLDER if bold else 1)


def shortened(text: str, width: float, size: float, bold: bool = False) -> str:
    """`text`, cut with an ellipsis if it would be wider than about `width` pixels."""
    if text_width(text, size, bold) <= width:
        return text
    used = text_width("…", size, bold)
    for index, letter in enumerate(text):
        used += text_width(letter, size, bold)
        if used > width:
            return text[: max(index, 1)].rstrip() + "…"
    return text


def fitted(text: Text, width: float, smallest: float = 0) -> Text:
    """`text`, made smaller to fit `width`. At the size `smallest` it is cut instead, so give none for a number."""
    needed = text_width(text.text, text.size, text.bold)
    if needed <= width:
        return text
    if (size := text.size * width / needed) >= smallest:
        return replace(text, size=round(size, 2))
    return replace(text, size=smallest, text=shortened(text.text, width, smallest, text.bold))


def wrapped(text: str, width: float, size: float, bold: bool = False) -> list[str]:
    """In lines of at most about `width` pixels. They break at spaces, anywhere in Chinese, and in too long a word."""
    lines, used = [""], 0.0
    for word in _WORD.findall(text):
        for piece in [word] if text_width(word.strip(), size, bold) <= width else word:
            if (used := used + text_width(piece, size, bold)) > width and lines[-1]:
                lines.append("")
                used = text_width(piece.lstrip(), size, bold)
            lines[-1] += piece if lines[-1] else piece.lstrip()
    return [line.replace("\xa0", " ").rstrip() for line in lines if line]
