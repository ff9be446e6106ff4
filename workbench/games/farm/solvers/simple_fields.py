"""Ways of planting a field that fall short of the optimum: one crop, random, and a plot at a time."""

import numpy as np

from workbench.games.farm.constants import PLOTS
from workbench.games.farm.engine import layouts, rules
from workbench.games.farm.engine.layouts import RANK, Cells
from workbench.games.farm.engine.state import pack
from workbench.games.farm.solvers.puzzle import Floats, Integers, Puzzle
from workbench.games.farm.spec import FarmSpec
from workbench.kit import Record, advance, below, kernel, stream


def single_crop(spec: FarmSpec, season: int, plots: int = PLOTS) -> tuple[float, Cells]:
    """The best field that has one crop everywhere."""
    fields = [layouts.opened(np.full(PLOTS, crop, np.uint8), plots) for crop in range(1, len(spec.crops) + 1)]
    return max(((rules.score_field(pack(spec), cells, season)[0], cells) for cells in fields), key=lambda pair: pair[0])


def two_crops(spec: FarmSpec, season: int, first: str, second: str) -> float:
    """The score of a chequerboard of two crops."""
    cells = layouts.read_layout(spec, [[first, second] * 3, [second, first] * 3] * 2)
    return rules.score_field(pack(spec), cells, season)[0]


def random_fields(
    spec: FarmSpec, season: int, plots: int, count: int, seed: int, improved: bool
) -> tuple[Floats, Cells]:
    """`count` fields of random living crops, and their scores. If `improved`, no change to one plot betters any."""
    crops = Puzzle.of(pack(spec), season, plots).choices
    growing = crops[crops > 0] if crops.any() else crops
    scores, fields = np.empty(count), np.zeros((count, PLOTS), np.uint8)
    _fill_at_random(pack(spec), season, plots, growing, crops if improved else crops[:0], seed, fields, scores)
    return scores, fields


@kernel
def _fill_at_random(
    packed: Record,
    season: int,
    plots: int,
    growing: Integers,
    tried: Integers,
    seed: int,
    fields: Cells,
    scores: Floats,
) -> None:
    for index in range(len(fields)):
        cells, roll = fields[index], stream(seed, index)
        for plot in range(PLOTS):
            roll = advance(roll)
            cells[plot] = growing[below(roll, len(growing))] * (RANK[plot] < plots)
        score, plot, unchanged = rules.score_field(packed, cells, season)[0], 0, 0
        while unchanged < PLOTS:
            kept, unchanged = cells[plot], unchanged + 1
            for crop in tried[: len(tried) * (RANK[plot] < plots)]:
                cells[plot] = crop
                found = rules.score_field(packed, cells, season)[0]
                if found > score + 1e-12 * abs(score):
                    score, kept, unchanged = found, cells[plot], 0
            cells[plot] = kept
            plot = (plot + 1) % PLOTS
        scores[index] = score
