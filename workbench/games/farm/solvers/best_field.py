"""A puzzle's best field: proven where the puzzle is small enough, and otherwise annealed and bounded."""

from functools import lru_cache

from workbench.games.farm.engine.layouts import Cells
from workbench.games.farm.solvers.annealing import anneal_rounds
from workbench.games.farm.solvers.exact_search import can_prove, prove, upper_bound
from workbench.games.farm.solvers.puzzle import Puzzle

_FALLBACK_ROUNDS, _FALLBACK_ITERS = 60, 50_000


def annealed(puzzle: Puzzle, rounds: int = _FALLBACK_ROUNDS, iters: int = _FALLBACK_ITERS) -> Cells:
    return max(anneal_rounds(puzzle, 1, range(rounds), iters), key=lambda found: found.value).cells


@lru_cache(maxsize=512)
def solve(puzzle: Puzzle) -> tuple[Cells, float | None]:
    """The best field found, for reading only, and an upper bound on its value, or None when it is proven."""
    return (prove(puzzle), None) if can_prove(puzzle) else (annealed(puzzle), upper_bound(puzzle))
