"""Paints pictures as SVG inside a page, for readers who have only a browser."""

import math
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from html import escape
from zlib import crc32

from workbench.draw.shapes import Ellipse, Picture, Polygon, Rect, Shape, Text

# As on the canvas. Every shape inherits these.
_LOOK = (
    'fill="none" stroke-linejoin="round" text-anchor="middle" font-family="\'DejaVu Sans\', Verdana, sans-serif" '
    'text-rendering="geometricPrecision" style="font-weight: normal"'
)
_ANCHORS = {"left": ' text-anchor="start"', "center": "", "right": ' text-anchor="end"'}
_HEX = re.compile(r"#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f]")
_SHAPES_A_RUN = 6  # chosen: on average. Shorter runs repeat more often, but each costs a name
_SHORTEST_SHARED = 60


class SvgPainter:
    """Paints the pictures of one page. What a picture repeats of an earlier one, it refers to, so keep them all."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}

    def __call__(self, picture: Picture, label: str) -> str:
        """Markup that is safe in a page. `label` is what a reader who cannot see it is told."""
        width, height = _number(picture.width), _number(picture.height)
        body = "".join(map(self._shared, _runs(filter(None, map(_element, picture.shapes)))))
        return (
            f'<svg class="picture" role="img" aria-label="{escape(label)}" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" {_LOOK}><path d="M0 0H{width}V{height}H0z" fill="#fff"/>{body}</svg>'
        )

    def _shared(self, run: str) -> str:
        if len(run) < _SHORTEST_SHARED:
            return run
        if name := self._names.get(run):
            return f'<use href="#{name}"/>'
        name = self._names[run] = f"s{len(self._names):x}"
        return f'<g id="{name}">{run}</g>'


def _runs(elements: Iterable[str]) -> Iterator[str]:
    """Cut by content and not by count, so that a shape more or fewer leaves the other runs as they were."""
    run = []
    for element in elements:
        run.append(element)
        if crc32(element.encode(errors="replace")) % _SHAPES_A_RUN == 0:
            yield "".join(run)
            run.clear()
    yield "".join(run)


def _element(shape: Shape) -> str:
    """Empty for a shape at no finite place, which the canvas passes over too."""
    if isinstance(shape, Text):
        return _text(shape) if math.isfinite(shape.x + shape.y + shape.size) else ""
    outline = _polygon(shape) if isinstance(shape, Polygon) else _box(shape)
    return outline and f"<{outline}{_paint(shape.fill, shape.stroke, shape.line, shape.alpha)}/>"


def _text(text: Text) -> str:
    place = f'x="{_number(text.x)}" y="{_number(text.y + text.baseline)}" font-size="{_number(text.size)}"'
    weight = ' font-weight="bold"' if text.bold else ""
    words = escape(_CONTROLS.sub(" ", str(text.text)), quote=False)
    spaces = ' style="white-space: pre"' if "  " in f" {words} " else ""
    return f"<text {place}{_ANCHORS[text.align]}{weight}{spaces}{_paint(text.fill, None, 1, text.alpha)}>{words}</text>"


def _polygon(shape: Polygon) -> str:
    points = " ".join([f"{x:.1f} {y:.1f}" for x, y in shape.points if math.isfinite(x + y)])
    end = "z" if shape.closed else ""
    return points and f'path d="M{points.replace(".0 ", " ").removesuffix(".0")}{end}"'


def _box(shape: Rect | Ellipse) -> str:
    if isinstance(shape, Ellipse):
        tag, sizes = "ellipse", {"cx": shape.x, "cy": shape.y, "rx": abs(shape.rx), "ry": abs(shape.ry)}
    else:
        # SVG refuses a negative size, where the other painters draw to the left or upward.
        tag, sizes = "rect", {"x": shape.x + min(shape.width, 0), "y": shape.y + min(shape.height, 0)}
        sizes |= {"width": abs(shape.width), "height": abs(shape.height)}
        if shape.corner:
            sizes["rx"] = shape.corner
    if not math.isfinite(sum(sizes.values())):
        return ""
    return tag + "".join([f' {name}="{_number(size)}"' for name, size in sizes.items()])


@lru_cache(maxsize=4096)
def _paint(fill: str | None, stroke: str | None, line: float, alpha: float) -> str:
    """The fill and the stroke each fade by themselves, as on the canvas."""
    parts = {name: _colour(colour) for name, colour in (("fill", fill), ("stroke", stroke)) if colour}
    if alpha != 1:
        parts |= {f"{name}-opacity": f"{alpha:.3g}" for name in parts}
    if stroke and line != 1:
        parts["stroke-width"] = _number(line)
    return "".join(f' {name}="{value}"' for name, value in parts.items())


def _colour(colour: str) -> str:
    """Always in digits, so that it cannot be markup, or an address for the browser to fetch."""
    if isinstance(colour, str) and _HEX.fullmatch(colour):
        return colour
    from matplotlib.colors import to_hex

    return to_hex(colour, keep_alpha=True)


def _number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")
