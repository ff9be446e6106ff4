"""Making a trained seat use a move that it shuns, once in a game, to learn whether it was right to."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from workbench.bots.rules import Brief, Rules, Terms, list_legal
from workbench.bots.trained import trained_bot
from workbench.spec.model import Spec
from workbench.stats.estimates import Estimate, mean_of
from workbench.tools.audit.records import Array
from workbench.tools.audit.verdicts import CANNOT_TELL, CHECK_ALPHA, FINE, PROBLEM
from workbench.tools.move_worth.bans import Bans, results_of
from workbench.turns.runs import Runs

# Chosen.
_GROWTH = 4
_STAGES = 3
_FEWEST = 30
_MAIN, _MINOR = 0.1, 0.02
"""Shares of the games. It must clearly lose in place of a main move, and must not tie with a minor one."""
_MOST_ODDS = 1_000
_NUDGE = ["instead", "stage", "loss"]


class Nudged(NamedTuple):
    """`loss` is the mean over all the turns that were tried, in shares of the win or else in score."""

    verdict: str
    loss: Estimate


def nudge(bans: Bans, move: int, offers: float, seeds: int, better_by: float) -> Nudged:
    """`offers` is how many turns of a game offer it to a side.

    A move can be right early and wrong late, or better than one move and worse than the rest. So the games are grouped
    by what the seat would have done, and by the stage of the game.
    """
    odds, done, parts = int(np.clip(round(1.5 * offers), 2, _MOST_ODDS)), 0, list[Array]()
    for count in (max(seeds // _GROWTH**2, 1), max(seeds // _GROWTH, 2), max(seeds, 3)):
        for side in range(bans.sides.count):
            work = partial(_nudges_of_slice, bans.cut_at, move, side, odds)
            more = bans.game.sample_seeds(bans.spec, count)[done:]
            parts += bans.slices(bans.lineup(bans.without([move]), side), more, work)
        done, found = count, _judged(pd.DataFrame(np.concatenate(parts), columns=_NUDGE), better_by * bans.one_win)
        if found.verdict != CANNOT_TELL:
            break
    return found


def _judged(nudges: pd.DataFrame, better_by: float) -> Nudged:
    if len(nudges) < _FEWEST:
        return Nudged(CANNOT_TELL, Estimate())

    def losses(by: list[str], fewest: float) -> Iterator[Estimate]:
        groups = (group for _, group in nudges.groupby(by)["loss"] if len(group) >= fewest)
        return (mean_of(group, alpha=CHECK_ALPHA) for group in groups)

    loss = mean_of(nudges["loss"], alpha=CHECK_ALPHA)
    groups = [*losses(["instead"], _FEWEST), *losses(["stage"], _FEWEST), *losses(["instead", "stage"], _FEWEST)]
    if loss.high <= better_by or any(group.high < 0 for group in groups):
        return Nudged(FINE, loss)
    may_help = any(-group.value > max(group.error / 2, better_by) for group in groups)
    always_loses = all(group.low > 0 for group in losses(["instead"], max(_MAIN * len(nudges), 2)))
    always_loses &= all(group.value > 0 for group in losses(["instead"], _MINOR * len(nudges)))
    return Nudged(PROBLEM if loss.low > better_by and always_loses and not may_help else CANNOT_TELL, loss)


def _nudged_bot(game: Rules, spec: Any, terms: Terms, s: Any, rng: Any, brief: Brief) -> int:
    """On one in `budget` of the turns that offer it, it makes the move that is banned to its network."""
    usual = trained_bot(game, spec, terms, s, rng, brief)
    if rng.below(brief.budget) == 0:
        for move in list_legal(game, spec, terms, s, []):
            if brief.networks[game.to_move(spec, s)].banned[move]:
                return move
    return usual


def _nudges_of_slice(
    cut_at: int, move: int, side: int, odds: int, game: Any, spec: Spec, bot: str, seeds: Array
) -> Array:
    """A row for each game with just one nudge, set beside the same game with none."""
    game = game.as_turn_game()
    is_ours = np.array(game.sides_for(spec).of_seat) == side
    usual_seats, runs_with = game._seats(spec, bot), partial(Runs, game.referee(spec), spec, game._terms(spec), bot)
    seats = [
        seat._replace(chooser=_nudged_bot, budget=odds) if ours else seat
        for seat, ours in zip(usual_seats, is_ours, strict=True)
    ]
    nudged, rows = runs_with(seats).play(seeds, log=True, cut_at=cut_at), []
    turns = np.flatnonzero((nudged.moves == move) & is_ours[nudged.seats])
    games = np.searchsorted(nudged.starts, turns, "right") - 1
    is_alone = np.bincount(games, minlength=len(seeds))[games] == 1
    turns, games = turns[is_alone], games[is_alone]
    if len(games):
        usual = runs_with(usual_seats).play(seeds[games], log=True, cut_at=cut_at)
        made = np.minimum(turns - nudged.starts[games], usual.length)
        instead, stage = usual.moves[usual.starts[:-1] + made], np.floor(_STAGES * made / (usual.length + 1))
        loss = results_of(game, spec, usual).results[:, side] - results_of(game, spec, nudged).results[games, side]
        rows = [np.stack([instead, stage, loss], axis=1)[instead != move]]
    return rows[0] if rows else np.empty((0, len(_NUDGE)))
