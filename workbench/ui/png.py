"""Paints a picture to PNG with matplotlib, for readers who have no kernel."""

import io
import warnings

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse as EllipsePatch
from matplotlib.patches import FancyBboxPatch, Patch
from matplotlib.patches import Polygon as PolygonPatch
from matplotlib.text import Text as Label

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


def _paint(axes: Axes, picture: Picture) -> None:
    axes.set(xlim=(0, picture.width), ylim=(picture.height, 0))
    axes.set_axis_off()
    for depth, shape in enumerate(picture.shapes):
        if isinstance(shape, Text):
            axes.text(
                shape.x,
                shape.y + shape.baseline,
                shape.text,
                size=shape.size,
                color=shape.fill,
                alpha=shape.alpha,
                weight="bold" if shape.bold else "normal",
                ha=shape.align,
                va="baseline",
                parse_math=False,
                zorder=depth,
            )
        else:
            patch = _patch(shape)
            patch.set(facecolor=shape.fill or "none", edgecolor=shape.stroke or "none", joinstyle="round")
            patch.set(linewidth=shape.line if shape.stroke else 0, alpha=shape.alpha, zorder=depth)
            axes.add_artist(patch)


def figure_png(figure: Figure) -> bytes:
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


def _patch(shape: Rect | Ellipse | Polygon) -> Patch:
    if isinstance(shape, Rect):
        style = f"round,pad=0,rounding_size={shape.corner}" if shape.corner else "square,pad=0"
        return FancyBboxPatch((shape.x, shape.y), shape.width, shape.height, boxstyle=style)
    if isinstance(shape, Ellipse):
        return EllipsePatch((shape.x, shape.y), 2 * shape.rx, 2 * shape.ry)
    return PolygonPatch(shape.points, closed=shape.closed)
