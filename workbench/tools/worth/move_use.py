"""In a game of turns: how often each move is legal, how often it is chosen, and how those runs end."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.flows.catalog import is_spare
from workbench.run import Workers, run_slices
from workbench.spec.seeds import seed_array
from workbench.tools.worth.variant_runs import VariantRuns
from workbench.turns.game import turn_game

# A log holds some numbers for every move at every position, so a slice is kept short.
_MOST_RUNS_TIMES_MOVES = 10_000


class _Slice(NamedTuple):
    """`legal` and `chosen` count decisions by run, seat and move."""

    decisions: int
    legal: NDArray[np.int64]
    chosen: NDArray[np.int64]
    results: NDArray[np.float64]
    """By run and seat: what its side plays for."""


def _count(game: Any, spec: Any, bot: str, seeds: NDArray[np.int64]) -> _Slice:
    played = game.runs_of(spec, bot).play(seeds, choices=True)
    shape = (*played.scores.shape, played.legal.shape[1])
    first = (np.repeat(np.arange(len(seeds)), played.length + 1) * shape[1] + played.seats) * shape[2]
    steps, moves = np.nonzero(played.legal)
    places = first[steps] + moves, (first + played.moves)[played.moves >= 0]
    legal, chosen = (np.bincount(each, minlength=np.prod(shape)).reshape(shape) for each in places)
    sides = game.sides_for(spec)
    results = sides.wins(played.scores, played.beaten) if sides.plays_to_win else sides.scores(played.scores)
    return _Slice(int(played.length.sum()), legal, chosen, sides.by_seat(results))


def _slices(
    runs: VariantRuns[str], workers: Workers, report: Callable[[int], None], most: int
) -> Iterator[tuple[NDArray[np.intp], _Slice]]:
    """Each with the places of its seeds."""
    for bot, places in runs.players.dealt(runs.spec, runs.bot, runs.seeds):
        done = 0
        for part in run_slices(runs.spec, bot, seed_array(runs.seeds)[places], _count, workers, report, most_rows=most):
            yield places[done : (done := done + len(part.results))], part


def move_use(runs: VariantRuns[str], workers: Workers, report: Callable[[int], None]) -> pd.DataFrame:
    """A row a move, over the runs of the spec itself. Each seat of a run counts as a run of its own.

    `if_chosen` and `if_passed` are of the seat's wins or, if it plays for that, its score. With no rival, they are of
    the study's metric.
    """
    game = turn_game(runs.spec, "worth")
    names, players = game.move_names(runs.spec), game.players(runs.spec)
    decisions, done, has_rivals = 0, 0, game.sides_for(runs.spec).count > 1
    legal, chosen, users = np.zeros((3, len(names)), np.int64)
    totals, counts = np.zeros((2, 2, len(names)))
    most = max(1, _MOST_RUNS_TIMES_MOVES // len(names))
    for places, part in _slices(runs, workers, report, most):
        results = part.results
        if not has_rivals:
            results = np.broadcast_to(runs.base_values[places, None].astype(float), results.shape)
        decisions, done = decisions + part.decisions, done + len(results)
        legal, chosen = legal + part.legal.sum((0, 1)), chosen + part.chosen.sum((0, 1))
        users += np.count_nonzero(part.chosen, (0, 1))
        for side, group in enumerate((part.chosen > 0, (part.legal > 0) & (part.chosen == 0))):
            run, seat, move = np.nonzero(group & np.isfinite(results)[..., None])
            np.add.at(totals[side], move, results[run, seat])  # one by one, so the slices cannot change the rounding
            counts[side] += np.bincount(move, minlength=len(names))
    with np.errstate(invalid="ignore"):
        columns = {"legal": legal / decisions, "chosen": chosen / legal, "runs": users / (done * players)}
        columns |= dict(zip(("if_chosen", "if_passed"), totals / counts, strict=True))
    columns |= dict(zip(("runs_chosen", "runs_passed"), counts.astype(np.int64), strict=True))
    table = pd.DataFrame(columns, pd.Index(names, name="move"))
    return table[(legal > 0) & ~table.index.map(is_spare).to_numpy(bool)] if game._asks else table
