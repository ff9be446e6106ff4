"""What the farm's studies return."""

import io
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import pandas as pd
from matplotlib.image import imread

from workbench.draw.png import picture_png
from workbench.games.farm.constants import SEASONS
from workbench.games.farm.engine.layouts import Layout
from workbench.games.farm.solvers.optimum import Planting
from workbench.games.farm.view import field
from workbench.kit import Picture
from workbench.tools.common.provenance import Provenance
from workbench.tools.common.result import Result
from workbench.widgets.charts import Chart

Format = str | Callable[[float], str]

SEASON_INKS = {season: colours.accent for season, colours in zip(SEASONS, field.SEASON_COLOURS, strict=True)} | {
    "summer": "#d4a017"
}


class Study(Result):
    """`formats` has a format for each column of `table`, or one for all. `layouts` holds the fields found, by name."""

    def __init__(
        self,
        finding: str,
        table: pd.DataFrame,
        formats: str | Mapping[str, Format],
        draw: Callable[[], Chart] | None,
        provenance: Sequence[Provenance],
        *,
        notes: Sequence[str] = (),
        layouts: Mapping[str, Layout] | None = None,
    ) -> None:
        super().__init__(table, provenance, notes)
        self._finding, self._draw, self.layouts = finding, draw, dict(layouts or {})
        self._formats = dict.fromkeys(table.columns, formats) if isinstance(formats, str) else formats
        self.shows_table = len(table) <= 12 or draw is None

    @property
    def finding(self) -> str:
        return self._finding

    def _chart(self) -> Chart | None:
        return self._draw() if self._draw else None

    def _readable(self) -> pd.DataFrame:
        text = {name: [formatted(value, style) for value in self.table[name]] for name, style in self._formats.items()}
        return pd.DataFrame(text, self.table.index).reset_index()


def formatted(value: Any, style: Format) -> str:
    if pd.isna(value):
        return "no value"
    return style(value) if callable(style) else format(value, style)


def times(ratio: float) -> str:
    return formatted(ratio, "{:.2f}x".format)


def as_chart(picture: Picture) -> Chart:
    """A picture as a figure, pixel for pixel."""
    pixels = imread(io.BytesIO(picture_png(picture)))
    figure = Chart(figsize=(pixels.shape[1] / 128, pixels.shape[0] / 128), dpi=128)
    figure.figimage(pixels)
    return figure


def unproven(fields: Collection[Planting]) -> list[str]:
    """A note for a study whose best fields are not all proven."""
    count = sum(not found.proven for found in fields)
    return [f"{count} of the {len(fields)} best fields are the best found, and not proven."] if count else []
