"""Each season's best field, for a report of a change."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from workbench.core.shapes import Picture
from workbench.games.farm.optimum import best
from workbench.games.farm.spec import SEASONS, FarmSpec


def exhibits(spec: FarmSpec) -> dict[str, Callable[[], Picture]]:
    return {f"The best field in {season}": partial(_best_field, spec, season) for season in SEASONS}


def _best_field(spec: FarmSpec, season: str) -> Picture:
    planting = best(spec, season)
    crops = [crop for row in planting.layout for crop in row if crop]
    listed = ", ".join(f"{crops.count(crop.id)} {crop.id}" for crop in spec.crops if crop.id in crops)
    return replace(planting.picture(), caption=f"{planting.heading}. Planted: {listed or 'nothing'}.")
