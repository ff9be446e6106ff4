"""Paints a picture to PNG or PDF with matplotlib's renderers, for readers who have no kernel, and for paper.

It makes no Figure: importing one, and laying it out, would take longer than the painting.
"""

import io
import textwrap
from itertools import accumulate
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.patches import BoxStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from PIL import Image

from workbench.draw.fonts import families_for, missing_glyphs_allowed
from workbench.draw.shapes import Ellipse, Picture, Polygon, Rect, Text, text_width

DENSITY = 2
"""Image pixels to a CSS pixel."""
_UNITS_PER_INCH = 72  # so that a point of text or line is a pixel of the picture
_SHARE_BEFORE_ANCHOR = {"left": 0, "center": 0.5, "right": 1}


def picture_png(*pictures: Picture, density: float = DENSITY) -> bytes:
    """The pictures, one under the other."""
    return _png([_painted(picture, density) for picture in pictures])


def picture_pdf(*pictures: Picture) -> bytes:
    """A page for each, on which a pixel is a point."""
    from matplotlib.backends import backend_pdf

    pdf: Any = backend_pdf
    file = pdf.PdfFile(written := io.BytesIO(), metadata={"CreationDate": None})
    for picture in pictures:
        inches = picture.width / _UNITS_PER_INCH, picture.height / _UNITS_PER_INCH
        file.newPage(*inches)
        _paint(renderer := pdf.RendererPdf(file, _UNITS_PER_INCH, *reversed(inches)), picture, 1)
        renderer.finalize()
    with missing_glyphs_allowed():
        file.finalize()
    file.close()
    return written.getvalue()


def stacked(*pngs: bytes, fit: bool = False) -> bytes:
    """The images, one under the other. `fit` scales each to the width of the first."""
    images: list[Image.Image] = [Image.open(io.BytesIO(png)) for png in pngs]
    width = images[0].width
    return _png([each.resize((width, each.height * width // each.width)) for each in images] if fit else images)


def headed(png: bytes, words: str) -> bytes:
    """The image, under a strip that holds the words."""
    image = Image.open(io.BytesIO(png))
    width = image.width // DENSITY
    lines = textwrap.wrap(words, max(8, int(len(words) * (width - 24) / text_width(words, 12))))
    height = 16 * len(lines) + 8
    texts = [Text(8, 12 + 16 * row, line, 12, "#5c4400", align="left") for row, line in enumerate(lines)]
    strip = Picture(width, height + 4, words, [Rect(0, 0, width, height, fill="#fff3cd"), *texts])
    return _png([_painted(strip), image])


def _png(images: list[Image.Image]) -> bytes:
    whole = Image.new("RGB", (max(each.width for each in images), sum(each.height for each in images)), "white")
    for image, top in zip(images, accumulate([0, *(each.height for each in images)]), strict=False):
        whole.paste(image, (0, top))
    whole.save(png := io.BytesIO(), "png", compress_level=3)
    return png.getvalue()


def _painted(picture: Picture, density: float = DENSITY) -> Image.Image:
    width, height = int(picture.width * density), int(picture.height * density)
    renderer: Any = RendererAgg(width, height, _UNITS_PER_INCH * density)  # type: ignore[no-untyped-call]
    pixels = np.asarray(renderer.buffer_rgba())
    pixels[:] = 255
    _paint(renderer, picture, density)
    return Image.fromarray(pixels)


def _paint(renderer: Any, picture: Picture, density: float) -> None:
    height = int(picture.height * density)
    to_pixels = Affine2D().scale(density, -density).translate(0, height)
    families = families_for(shape.text for shape in picture.shapes if isinstance(shape, Text))
    with missing_glyphs_allowed():
        for shape in picture.shapes:
            if isinstance(shape, Text):
                _write(renderer, shape, families, density, height)
                continue
            pen = renderer.new_gc()
            pen.set_joinstyle("round")
            pen.set_foreground(to_rgba(shape.stroke or "none", shape.alpha), isRGBA=True)
            pen.set_linewidth(shape.line if shape.stroke else 0)
            fill = to_rgba(shape.fill, shape.alpha) if shape.fill else None
            renderer.draw_path(pen, _outline(shape), to_pixels, fill)


def _write(renderer: Any, text: Text, families: list[str], density: float, height: int) -> None:
    font = FontProperties(family=families, weight="bold" if text.bold else "normal", size=text.size)
    pen = renderer.new_gc()
    pen.set_foreground(to_rgba(text.fill, text.alpha), isRGBA=True)
    words, left = " ".join(text.text.splitlines()), text.x * density  # one line, as on the live board
    if share := _SHARE_BEFORE_ANCHOR[text.align]:
        left -= share * renderer.get_text_width_height_descent(words, font, ismath=False)[0]
    down = (text.y + text.baseline) * density
    renderer.draw_text(pen, left, down if renderer.flipy() else height - down, words, font, 0)


def _outline(shape: Rect | Ellipse | Polygon) -> Path:
    if isinstance(shape, Rect):
        style = BoxStyle.Round(pad=0, rounding_size=shape.corner) if shape.corner else BoxStyle.Square(pad=0)
        return style(shape.x, shape.y, shape.width, shape.height, 1)
    if isinstance(shape, Ellipse):
        return Path.unit_circle().transformed(Affine2D().scale(shape.rx, shape.ry).translate(shape.x, shape.y))
    points = np.reshape(shape.points, (-1, 2))
    return Path(np.vstack([points, points[:1]]), closed=True) if shape.closed else Path(points)
