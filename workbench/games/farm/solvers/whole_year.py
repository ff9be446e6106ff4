"""The best single field for a whole year."""

from dataclasses import replace

import numpy as np

from workbench.games.farm.constants import SEASONS
from workbench.games.farm.engine.layouts import Cells
from workbench.games.farm.engine.state import pack
from workbench.games.farm.solvers.best_field import annealed
from workbench.games.farm.solvers.exact_search import can_prove, count_combinations, prove
from workbench.games.farm.solvers.optimum import score_cells
from workbench.games.farm.solvers.puzzle import Floats, Puzzle
from workbench.games.farm.spec import FarmSpec


def year_score(spec: FarmSpec, cells: Cells) -> float:
    return sum(score_cells(spec, cells, season) for season in range(len(SEASONS)))


def best_all_year(spec: FarmSpec, plots: int) -> tuple[Cells, bool]:
    """The field with the highest sum over the seasons, and whether that is proven.

    The sum is one puzzle only while the seasons' multipliers keep their proportions, which fails when a
    functional crop is dormant for part of the year. So each group of counts with the same proportions is
    solved separately.
    """
    seasons = [Puzzle.of(pack(spec), season, plots) for season in range(len(SEASONS))]
    gains = np.array([season.gain for season in seasons])
    offered = np.unique(np.concatenate([season.offered for season in seasons]))

    def merged(weights: Floats, gain: Floats) -> Puzzle:
        # Not a matrix product, whose last bits differ between machines and would break ties differently.
        scaled = list(zip(weights * pack(spec)["crop_factor"], seasons, strict=True))
        node = np.sum([weight * season.node for weight, season in scaled], axis=0)
        edge = np.sum([weight * season.edge for weight, season in scaled], axis=0)
        return replace(seasons[0], node=node, edge=edge, gain=gain, offered=offered)

    counting = merged(np.ones(len(SEASONS)), gains.max(axis=0))
    if can_prove(counting):
        combinations = count_combinations(counting)
        proportions = (1 + combinations @ gains.T) / (1 + combinations @ counting.gain)[:, None]
        groups, member = np.unique(proportions.round(12), axis=0, return_inverse=True)
        if can_prove(counting, times=len(groups)):
            found = [prove(merged(weights, counting.gain), member == index) for index, weights in enumerate(groups)]
            return max(found, key=lambda cells: year_score(spec, cells)), True
    return annealed(merged(np.ones(len(SEASONS)), gains.mean(axis=0))), False
