"""Each season's best field, for a report of a change."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from workbench.games.farm.constants import COLUMNS, SEASONS
from workbench.games.farm.solvers.optimum import best
from workbench.games.farm.spec import FarmSpec
from workbench.games.farm.view.field import HEIGHT, PITCH, WIDTH, centre
from workbench.kit import Picture, Rect, Region

_PLOT = PITCH - 8


def exhibits(spec: FarmSpec) -> dict[str, Callable[[], Picture]]:
    return {f"The best field in {season}": partial(_best_field, spec, season) for season in SEASONS}


def _best_field(spec: FarmSpec, season: str) -> Picture:
    planting = best(spec, season)
    crops = [crop for row in planting.layout for crop in row if crop]
    listed = ", ".join(f"{crops.count(crop.id)} {crop.id}" for crop in spec.crops if crop.id in crops)
    picture = replace(planting.picture(), caption=f"{planting.heading}. Planted: {listed or 'nothing'}.")
    ground = next(s for s in picture.shapes if isinstance(s, Rect) and (s.width, s.height) == (WIDTH, HEIGHT))
    for plot, crop in enumerate(crop for row in planting.layout for crop in row):
        (x, y), (row, column) = centre(plot), divmod(plot, COLUMNS)
        box = (ground.x + x - _PLOT / 2, ground.y + y - _PLOT / 2, _PLOT, _PLOT)
        grown = (crop, spec.get(f"crops.{crop}.base"), spec.get(f"crops.{crop}.{season}")) if crop else None
        picture.regions.append(Region(*box, (f"row {row + 1} plot {column + 1}", grown)))
    return picture
