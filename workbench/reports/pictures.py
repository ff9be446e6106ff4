"""The images of a page: boards as shapes, and plots as PNG."""

import base64
import io
from dataclasses import dataclass
from typing import Self

from workbench.draw.shapes import Picture


@dataclass(frozen=True)
class Image:
    """It has a `picture`, which the page paints as SVG, or else the `address` of a PNG."""

    address: str
    alt: str
    width: int
    picture: Picture | None = None

    @classmethod
    def of_png(cls, png: bytes, alt: str) -> Self:
        from PIL import Image as Bitmap

        from workbench.draw.png import DENSITY

        address = f"data:image/png;base64,{base64.b64encode(png).decode()}"
        return cls(address, alt, Bitmap.open(io.BytesIO(png)).width // DENSITY)

    @classmethod
    def of(cls, picture: Picture) -> Self:
        """Without its regions, so that images that look alike are equal."""
        seen = Picture(picture.width, picture.height, picture.caption, list(picture.shapes))
        return cls("", picture.caption, picture.width, seen)
