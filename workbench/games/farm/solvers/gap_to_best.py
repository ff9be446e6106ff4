"""How a farm's field compares with the best that it could plant right now."""

from dataclasses import dataclass

import numpy as np

from workbench.games.farm.engine import rules
from workbench.games.farm.engine.layouts import RANK, Cells
from workbench.games.farm.engine.state import ANIMALS, FIELD, pack
from workbench.games.farm.solvers.best_field import solve
from workbench.games.farm.solvers.puzzle import Puzzle
from workbench.games.farm.spec import FarmSpec
from workbench.kit import Record

_MOST_ANIMAL_POINTS = 1e9  # caps the animals' worth in points, which is infinite if a point earns nothing


@dataclass(frozen=True)
class GapToBest:
    """`share` is the field's worth over that of `cells`, the best under the present locks and unlocks."""

    cells: Cells
    score: float
    share: float | None
    proven: bool


def locked_plots(state: Record) -> list[int]:
    return np.flatnonzero(state["locked"] & (state["plots"] > RANK)).tolist()


def gap_to_best(spec: FarmSpec, state: Record) -> GapToBest:
    """In the economy a field is also worth what it adds to the animals."""
    packed, season, unit = pack(spec), int(state["season"]), state["unit"]
    animals = unit[ANIMALS] / max(unit[FIELD], unit[ANIMALS] / _MOST_ANIMAL_POINTS) if unit[ANIMALS] else 0
    locks = [(plot, state["cells"][plot]) for plot in locked_plots(state)]
    minute = state["time"] // 60 if state["running"] else np.inf
    cells, bound = solve(Puzzle.of(packed, season, state["plots"], locks, animals, minute))
    points, _, herd = rules.score_field(packed, cells, season)
    ours, best = state["field"] + animals * (state["herd"] - 1), points + animals * (herd - 1)
    return GapToBest(cells, points, float(ours / best) if best > 0 else None, bound is None)
