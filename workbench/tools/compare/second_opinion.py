"""Does the answer depend on who plays? Another bot plays both sides of a comparison on a few of its seeds.

It warns if the two move the outcome opposite ways, or if one sees under half of the other's change, by more than luck.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.base.errors import SpecError
from workbench.game.interface import game_of
from workbench.run import Job, Workers
from workbench.spec.model import Spec
from workbench.spec.seeds import Seeds, seed_array
from workbench.stats.paired import Difference, allowing_for_unfinished
from workbench.stats.percentiles import runs_needed
from workbench.tools.common.kept_runs import run_or_recall
from workbench.tools.common.measures import TRAINING, every_measure, unfinished_runs
from workbench.tools.common.phrases import counted
from workbench.tools.common.players import TRAINED, Players, why_untrained
from workbench.tools.compare.movements import Movement
from workbench.turns.game import TurnGame, turn_game
from workbench.turns.trainer import results_against
from workbench.widgets.progress import Progress

# All chosen.
_FEWEST_SEEDS = 30
_MORE_IF_SUSPECT = 4
_BRIEF_EFFORT, _TRAINED_SEEDS, _PLAY_OFF_SEEDS = 0.008, 2_000, 200
_FAR_WEAKER = 0.5
"""In standard deviations of one game's result: it wins about a quarter of the games between two."""
_SMALL_PART = 0.25
"""Two bots disagree when one sees a real change, and the other surely sees less than this part of it."""
_SMALLER_PART = 0.5
"""They differ on its size when the other surely sees less than this part, however little room it has."""
_LEAST_RATE_CHANGE, _LEAST_MARGINS, _LANDSLIDE = 0.03, 5, 0.5


@dataclass(frozen=True)
class SecondOpinion:
    """`caution` is empty unless the bots disagree on the change, or on its size. `summary` is for the small print."""

    summary: str
    caution: str = ""
    clause: str = ""
    """For the end of a finding, if they disagree on the change itself."""


def second_opinion(
    specs: Sequence[Spec], bot: str, first: Movement, seeds: Seeds, workers: Workers, effort: float
) -> SecondOpinion | None:
    """On the metric of `first`, which `bot` played. None where the game has no other bot to ask."""
    if len(seeds) < _FEWEST_SEEDS:
        return None
    try:
        named = list(map(_other_bot, specs))
        if not (named[0] and named[1]) or (stronger := named[0][0]) == bot:
            return None
        count = min(named[0][1], named[1][1])
        if (share := first.measure.percentile) and count < runs_needed(share):
            return _too_few(stronger, first, min(count, len(seeds)))
        players = Players(specs, [stronger], count, workers, effort=effort, most_effort=_BRIEF_EFFORT)
        if players.learn and all(_is_far_weaker(spec, players, bot, seeds) for spec in specs):
            return SecondOpinion(f"No second opinion: a briefly trained bot plays far worse than {bot}.")
        second = _played(specs, stronger, first, seeds[:count], players)
        if math.isnan(second.found.a.value) or math.isnan(second.found.b.value):
            return _too_few(stronger, first, second.found.a.runs)
        if len(seeds) > count and not _disagree(first, second) and _disagree(first, _as_if_exact(second)):
            second = _played(specs, stronger, first, seeds[: _MORE_IF_SUSPECT * count], players)
    except Exception as error:  # nobody asked for this bot, so whatever stops it must not cost them the comparison
        cause = str(error) if isinstance(error, SpecError) else f"{type(error).__name__}: {error}"
        return SecondOpinion(f"No second opinion: the other bot could not play. {cause}")
    return _worded(bot, stronger, first, second)


def _other_bot(spec: Spec) -> tuple[str, int] | None:
    """And how many seeds it plays."""
    game = game_of(spec)
    if game.as_turn_game() is game and type(game).stronger_bot is TurnGame.stronger_bot:
        return None if why_untrained(spec) else (TRAINED, _TRAINED_SEEDS)
    return game.stronger_bot(spec)


def _is_far_weaker(spec: Spec, players: Players, own: str, seeds: Seeds) -> bool:
    game = turn_game(spec, "compare")
    rivals, some = game._seats(spec, own), seed_array(seeds[:_PLAY_OFF_SEEDS])
    ours, theirs = (
        results_against(game.referee(spec), spec, seat, rivals, some)
        for seat in (game._seats(spec, players.lineups(spec, TRAINED)[0])[0], rivals[0])
    )
    return bool(theirs.mean() - ours.mean() > _FAR_WEAKER * max(ours.std(), theirs.std()))


def _played(specs: Sequence[Spec], bot: str, first: Movement, seeds: Seeds, players: Players) -> Movement:
    jobs = [Job(spec, game_of(spec).check_bot(spec, bot), seeds) for spec in specs]
    with Progress("second opinion", 2 * len(seeds)) as progress:
        columns = [job.columns for job in players.run(jobs, 2 * len(seeds), progress.advance, run_or_recall)]
    a, b = (every_measure(spec)[first.name].values(each) for spec, each in zip(specs, columns, strict=True))
    found = first.measure.difference(a, b, trainings=columns[0].get(TRAINING))
    stopped = [unfinished_runs(spec, each).mean() for spec, each in zip(specs, columns, strict=True)]
    if any(stopped) and not first.counts_finished:
        found = allowing_for_unfinished(found, first.measure.is_share, *stopped)
    return Movement(first.measure, found)


def _too_few(stronger: str, first: Movement, seeds: int) -> SecondOpinion:
    return SecondOpinion(
        f"No second opinion: {counted(seeds, 'seed')} with {stronger} cannot measure {first.measure.subject}. "
        f"To play more, name {stronger} as the bot."
    )


def _as_if_exact(row: Movement) -> Movement:
    return Movement(row.measure, replace(row.found, low=row.found.diff, high=row.found.diff))


def _disagree(first: Movement, second: Movement) -> bool:
    """A bot that wins nearly always has little room to move, so a smaller change alone is no disagreement."""
    one, other, is_rate = first.found, second.found, first.measure.counts_wins
    if first.moved and second.moved and one.diff * other.diff < 0 and not (first.slight or second.slight):
        return True
    rooms = _room(one, is_rate), _room(other, is_rate)
    if _is_real(one, is_rate) and _sees_little(other, one):
        is_landslide = is_rate and _surely(one) > _LANDSLIDE and not second.moved
        return is_landslide or _sees_little(other, one, rooms[1] / rooms[0])
    # The other way round, a rate with no room hides a change that the reader should still hear of.
    return _is_real(other, is_rate) and _sees_little(one, other, 1 if is_rate else min(rooms[0] / rooms[1], 1))


def _differ_in_size(first: Movement, second: Movement) -> bool:
    pairs = (first.found, second.found), (second.found, first.found)
    scale = _SMALLER_PART / _SMALL_PART
    return any(_is_real(one, first.measure.counts_wins) and _sees_little(other, one, scale) for one, other in pairs)


def _surely(found: Difference) -> float:
    """The least size that the change can have."""
    return max(found.low, -found.high, 0)


def _is_real(found: Difference, is_rate: bool) -> bool:
    return _surely(found) > (_LEAST_RATE_CHANGE if is_rate else _LEAST_MARGINS * np.nan_to_num(found.margin))


def _sees_little(found: Difference, of: Difference, scale: float = 1) -> bool:
    at_most = found.high if of.diff > 0 else -found.low
    return at_most < _SMALL_PART * _surely(of) * scale


def _room(found: Difference, is_rate: bool) -> float:
    """What a change is in proportion to. For a rate, the quotient is near the change in its log odds."""
    level, runs = (found.a.value + found.b.value) / 2, found.a.count + found.b.count
    if is_rate:
        level = (level * runs + 1) / (runs + 2)
        return level * (1 - level)
    return max((each for each in (abs(level), found.a.deviation, found.b.deviation) if 0 < each < math.inf), default=1)


def _worded(bot: str, stronger: str, first: Movement, second: Movement) -> SecondOpinion:
    before, after = second.sides
    seen = second.clause if second.moved else f"{second.measure.subject} is {before} before and {after} after"
    interval = f" (change: {second.interval})" if math.isfinite(second.found.high) and second.found.diff else ""
    evidence = f"{stronger}, on {counted(second.found.a.runs, 'seed')}: {seen}{interval}."
    summary = f"Second opinion from {evidence}"
    details = (
        f"These results are those of {bot}, the default bot. With {evidence} "
        f"To see all its results, name {stronger} as the bot."
    )
    if not _disagree(first, second):
        caution = f"The size of the change depends on who plays. {details}" if _differ_in_size(first, second) else ""
        return SecondOpinion(summary, caution)
    if first.moved and second.moved and first.found.diff * second.found.diff < 0:
        how = "finds the opposite"
    else:
        how = "finds a far larger change" if _surely(second.found) > _surely(first.found) else "finds no such change"
    return SecondOpinion(summary, f"The answer depends on who plays. {details}", f"another bot, {stronger}, {how}")
