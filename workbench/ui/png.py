"""Paints a picture to PNG with matplotlib, for readers who have no kernel."""

import io
import warnings
from itertools import accumulate, groupby
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import BoxStyle
from matplotlib.path import Path
from matplotlib.text import Text as Label
from matplotlib.transforms import Affine2D
from PIL import Image

from workbench.core.shapes import Ellipse, Picture, Polygon, Rect, Text
from workbench.ui.fonts import families_for

DENSITY = 2
"""Image pixels to a CSS pixel."""
_UNITS_PER_INCH = 72  # so that a point of text or line is a pixel of the picture


def picture_png(*pictures: Picture) -> bytes:
    """The pictures, one under the other."""
    width, height = max(p.width for p in pictures), sum(p.height for p in pictures)
    size = (width / _UNITS_PER_INCH, height / _UNITS_PER_INCH)
    figure = Figure(figsize=size, dpi=_UNITS_PER_INCH * DENSITY, facecolor="white")
    bottom = height
    for picture in pictures:
        bottom -= picture.height
        _paint(figure.add_axes((0, bottom / height, picture.width / width, picture.height / height)), picture)
    return figure_png(figure)


def stacked(*pngs: bytes) -> bytes:
    """The images, one under the other."""
    images = [Image.open(io.BytesIO(png)) for png in pngs]
    whole = Image.new("RGB", (max(each.width for each in images), sum(each.height for each in images)), "white")
    for image, top in zip(images, accumulate([0, *(each.height for each in images)]), strict=False):
        whole.paste(image, (0, top))
    whole.save(png := io.BytesIO(), "png")
    return png.getvalue()


def _paint(axes: Axes, picture: Picture) -> None:
    axes.set(xlim=(0, picture.width), ylim=(picture.height, 0))
    axes.set_axis_off()
    # Shapes go in as collections: an artist for each of a 3D scene's polygons would take a second.
    for depth, (is_text, shapes) in enumerate(groupby(picture.shapes, lambda shape: isinstance(shape, Text))):
        (_write if is_text else _fill)(axes, list(shapes), depth)


def _write(axes: Axes, texts: list[Any], depth: int) -> None:
    for text in texts:
        axes.text(
            text.x,
            text.y + text.baseline,
            text.text,
            size=text.size,
            color=text.fill,
            alpha=text.alpha,
            weight="bold" if text.bold else "normal",
            ha=text.align,
            va="baseline",
            parse_math=False,
            zorder=depth,
        )


def _fill(axes: Axes, shapes: list[Any], depth: int) -> None:
    collection = PathCollection(
        [_outline(shape) for shape in shapes],
        facecolors=[to_rgba(shape.fill or "none", shape.alpha) for shape in shapes],
        edgecolors=[to_rgba(shape.stroke or "none", shape.alpha) for shape in shapes],
        linewidths=[shape.line if shape.stroke else 0 for shape in shapes],
        antialiaseds=[True, True],  # with one of everything, matplotlib would stamp a marker, half a pixel off
        joinstyle="round",
        zorder=depth,
    )
    axes.add_collection(collection, autolim=False)


def figure_png(figure: Figure) -> bytes:
    # Fonts are picked by the text, and a tick has none until it is asked for.
    for axes in (axes for axes in figure.axes if axes.axison):
        axes.get_xticklabels()
        axes.get_yticklabels()
    labels = figure.findobj(Label)
    families = families_for(label.get_text() for label in labels)
    for label in labels:
        label.set_fontfamily(families)
    png = io.BytesIO()
    with warnings.catch_warnings():
        # matplotlib would warn once for every character. `families_for` has given one hint.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        figure.savefig(png, format="png", dpi="figure", metadata={"Software": None})
    return png.getvalue()


def _outline(shape: Rect | Ellipse | Polygon) -> Path:
    if isinstance(shape, Rect):
        style = BoxStyle.Round(pad=0, rounding_size=shape.corner) if shape.corner else BoxStyle.Square(pad=0)
        return style(shape.x, shape.y, shape.width, shape.height, 1)
    if isinstance(shape, Ellipse):
        return Path.unit_circle().transformed(Affine2D().scale(shape.rx, shape.ry).translate(shape.x, shape.y))
    points = np.reshape(shape.points, (-1, 2))
    return Path(np.vstack([points, points[:1]]), closed=True) if shape.closed else Path(points)
