"""The field's geometry, and layouts as users write them.

Plots are numbered in reading order. Inside the package a field is `Cells`: a number for each plot,
0 for no crop and otherwise 1 + the crop's row in the spec.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from workbench.games.farm.constants import BARE, COLUMNS, PLOTS, ROWS, SEASONS
from workbench.kit import SpecError, brief, check_count, unknown
from workbench.tools.common.phrases import counted

if TYPE_CHECKING:
    from workbench.games.farm.spec import FarmSpec

Cells = NDArray[np.uint8]
Layout = list[list[str | None]]
LayoutLike = str | Sequence[str | Sequence[str | None]]
"""4 lists of 6 crop ids or None, or 4 rows of 6 glyphs: a list of them, or one text."""

EDGES = np.array(
    [(plot, plot + 1) for plot in range(PLOTS) if (plot + 1) % COLUMNS]
    + [(plot, plot + COLUMNS) for plot in range(PLOTS - COLUMNS)]
)
SIDES = [sorted(int(a + b - plot) for a, b in EDGES if plot in (a, b)) for plot in range(PLOTS)]
"""Each plot's neighbours."""
NEIGHBOURS = np.array([sides + [PLOTS] * (4 - len(sides)) for sides in SIDES], np.uint8)
"""The same for kernels, padded with PLOTS."""

_FROM_CENTRE = [(2 * (p // COLUMNS) - ROWS + 1) ** 2 + (2 * (p % COLUMNS) - COLUMNS + 1) ** 2 for p in range(PLOTS)]
RANK = np.argsort(np.argsort(_FROM_CENTRE, kind="stable"))
"""A plot is open when its rank is below the number of open plots."""


def season_index(season: Any) -> int:
    if not isinstance(season, str) or season not in SEASONS:
        raise SpecError(unknown("season", season, SEASONS))
    return SEASONS.index(season)


def plot_index(place: Any) -> int:
    if not isinstance(place, list | tuple) or len(place) != 2:
        raise SpecError(f"a plot is [row, column], counted from 0, not {brief(place)}")
    return check_count("row", place[0], 0, ROWS - 1) * COLUMNS + check_count("column", place[1], 0, COLUMNS - 1)


def place_of(plot: int) -> list[int]:
    return list(divmod(int(plot), COLUMNS))


def crop_number(spec: FarmSpec, name: Any) -> int:
    """The number of a crop that is given by id or glyph. None and a dot give 0."""
    if isinstance(name, str):
        for column in ("id", "glyph"):
            for number, crop in enumerate(spec.crops, start=1):
                if getattr(crop, column) == name:
                    return number
        if len(name) == 1:
            if name in BARE:
                return 0
            raise SpecError(unknown("glyph", name, [crop.glyph for crop in spec.crops]) + ", and . for no crop")
    if name is None:
        return 0
    raise SpecError(unknown("crop", name, [crop.id for crop in spec.crops]))


def check_open(plot: int, plots: int, what: str) -> None:
    if RANK[plot] >= plots:
        raise SpecError(f"{what} {place_of(plot)}, a closed plot: {plots} are open, and it opens at {RANK[plot] + 1}")


def read_layout(spec: FarmSpec, layout: LayoutLike, plots: int = PLOTS) -> Cells:
    rows: Any = layout.tolist() if isinstance(layout, np.ndarray) else layout
    if isinstance(rows, str):
        lines = [line for line in rows.splitlines() if line.strip()]
        rows = lines if len(lines) > 1 else rows.split()
    shape = f"layout: must be {ROWS} rows of {COLUMNS} plots"
    if not isinstance(rows, list | tuple):
        raise SpecError(f"{shape}, not {brief(layout)}")
    if len(rows) != ROWS:
        raise SpecError(f"{shape}, and has {counted(len(rows), 'row')}")
    cells = np.zeros(PLOTS, np.uint8)
    for index, row in enumerate(rows):
        names = list("".join(row.split())) if isinstance(row, str) else row
        if not isinstance(names, list | tuple) or len(names) != COLUMNS:
            found = f"has {len(names)}" if isinstance(names, list | tuple) else "is"
            raise SpecError(f"{shape}, and row {index} {found}: {brief(row)}")
        for plot, name in enumerate(names, start=index * COLUMNS):
            try:
                cells[plot] = crop_number(spec, name)
            except SpecError as error:
                raise SpecError(f"layout: plot {place_of(plot)}: {error}") from None
            if cells[plot]:
                check_open(plot, plots, f"layout: {spec.crops[cells[plot] - 1].id} is on")
    return cells


def layout_of(spec: FarmSpec, cells: Cells) -> Layout:
    names = [None, *(crop.id for crop in spec.crops)]
    return [[names[number] for number in row] for row in cells.reshape(ROWS, COLUMNS).tolist()]


def glyph_rows(spec: FarmSpec, cells: Cells) -> list[str]:
    glyphs = [BARE[0], *(crop.glyph for crop in spec.crops)]
    return ["".join(glyphs[number] for number in row) for row in cells.reshape(ROWS, COLUMNS).tolist()]


def opened(cells: Cells, plots: int) -> Cells:
    """`cells` without whatever stands on closed plots."""
    return np.where(plots > RANK, cells, 0).astype(np.uint8)


def overlap(first: Cells, second: Cells, plots: int = PLOTS, mirrored: bool = True) -> float:
    """The share of open plots with the same crop. `mirrored` takes the closest of the second's mirror images."""
    grid, is_open = np.arange(PLOTS).reshape(ROWS, COLUMNS), plots > RANK
    orders = [image.ravel() for image in ([grid, grid[::-1], grid[:, ::-1], grid[::-1, ::-1]] if mirrored else [grid])]
    # A mirror counts only if it maps the open plots onto themselves.
    return max(float((second[order] == first)[is_open].mean()) for order in orders if (is_open[order] == is_open).all())
