"""The images of a page: boards as shapes, and plots as PNG."""

import base64
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from workbench.draw.shapes import Picture

if TYPE_CHECKING:
    from workbench.widgets.charts import Chart


@dataclass(frozen=True)
class Image:
    """It has a `picture`, which the page paints as SVG, or else the `address` of a PNG, and a `narrow` one."""

    address: str
    alt: str
    width: int
    picture: Picture | None = None
    narrow: str = ""

    @classmethod
    def of_chart(cls, chart: "Chart", alt: str) -> Self:
        wide, narrow = (
            f"data:image/png;base64,{base64.b64encode(png).decode()}" for png in (chart.png(), chart.narrow_png())
        )
        return cls(wide, alt, int(chart.bbox.width) // 2, narrow=narrow)

    @classmethod
    def of(cls, picture: Picture) -> Self:
        """Without its regions, so that images that look alike are equal."""
        seen = Picture(picture.width, picture.height, picture.caption, list(picture.shapes))
        return cls("", picture.caption, picture.width, seen)
