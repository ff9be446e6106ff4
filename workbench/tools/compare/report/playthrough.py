"""One seed that shows the change, played out on both sides."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.game.interface import game_of
from workbench.game.play import Play
from workbench.game.replays.move_names import by_name
from workbench.reports.pictures import Image
from workbench.tools.common.measures import metric_title, winning_seat
from workbench.tools.common.number_format import format_value
from workbench.tools.compare.movements import Movement
from workbench.tools.compare.paired_runs import PairedRuns
from workbench.widgets.progress import Progress

# Chosen. A 3D scene takes a tenth of a second to draw, and a hundred kilobytes.
MOST_STEPS_IN_FULL, SAMPLED_STEPS = 40, 12


@dataclass(frozen=True)
class Frame:
    """One side at one step. `image` is None once that side's run has ended."""

    story: str
    image: Image | None


@dataclass(frozen=True)
class Playthrough:
    """`steps` holds both sides by the number of moves made. `parting` is the first move that reads differently."""

    seed: int
    why: str
    lengths: tuple[int, int]
    parting: int | None
    steps: dict[int, tuple[Frame, Frame]]


def playthrough(runs: PairedRuns, movements: Sequence[Movement]) -> Playthrough | None:
    """None when no seed differs in the outcome or in a metric that moved, or there is no board."""
    if runs.is_played_elsewhere:
        return None
    for metric in dict.fromkeys([runs.outcome, *(row.measure.column for row in movements if row.moved)]):
        if len(differing := runs.differing(metric)):
            seed, why = _example_seed(runs, metric, differing)
            old, new = (Play(side.spec, seed).follow(runs.bot_for(side, seed)) for side in runs.sides)
            parting = _parting(old, new)
            positions = positions_shown(old.length, new.length, parting)
            steps = {}
            with Progress("report", len(positions), " steps") as progress:
                for position in positions:
                    steps[position] = frame(old, position), frame(new, position)
                    progress.advance(1)
            return Playthrough(seed, why, (old.length, new.length), parting, steps)
    return None


def _example_seed(runs: PairedRuns, metric: str, differing: pd.DataFrame) -> tuple[int, str]:
    spec = runs.sides[0].spec
    about = game_of(spec).metrics(spec)[metric]
    title = metric_title(metric, about)
    if about.labels or about.dtype == "bool":
        before, after = differing.groupby(["a", "b"]).size().idxmax()
        seed = differing["seed"][(differing["a"] == before) & (differing["b"] == after)].iloc[0]
        if metric == "won":
            return int(seed), "a loss becomes a win." if after else "a win becomes a loss."
        before, after = (value if about.labels else "yes" if value else "no" for value in (before, after))
        return int(seed), f"{metric} goes from {before} to {after}, the commonest flip."
    # With the trend, where there is one: the largest move against it would tell the wrong story.
    gaps = differing["b"].astype(float) - differing["a"]
    along = differing[gaps * gaps.sum() > 0]
    seed, before, after = next((along if len(along) else differing).itertuples(index=False))
    if (seat := winning_seat(metric)) is not None:
        was, now = ("wins" if value == 1 else "ties" if value else "loses" for value in (before, after))
        return int(seed), f"seat {seat} {was} before, and {now} after."
    largest = "move" if not len(along) else "rise" if after > before else "fall"
    before, after = ("no value" if pd.isna(value) else format_value(value, about.share) for value in (before, after))
    return int(seed), f"{title} goes from {before} to {after}, the largest {largest} on any seed."


def _parting(old: Play, new: Play) -> int | None:
    moves = [by_name(play.upcoming, play.game.names_of_indexes(play.spec)) for play in (old, new)]
    # Under other rules the same move may read the same and do something else.
    by_caption = old.game is not new.game and old.picture().caption == new.picture().caption
    for position, (ours, theirs) in enumerate(zip(*moves, strict=False), start=1):
        stories = [play.game.narrate(play.spec, play.redo()) for play in (old, new)]
        looks_different = by_caption and old.picture().caption != new.picture().caption
        if ours != theirs or stories[0] != stories[1] or looks_different:
            return position
    return None if old.length == new.length else min(old.length, new.length) + 1


def positions_shown(old: int, new: int, parting: int | None, most: int = MOST_STEPS_IN_FULL) -> list[int]:
    longest = max(old, new)
    if longest <= most:
        return list(range(longest + 1))
    even = np.linspace(0, longest, SAMPLED_STEPS - 3).round().astype(int).tolist()
    return sorted({*even, min(old, new), *((parting - 1, parting) if parting else ())})


def frame(play: Play, position: int) -> Frame:
    if position > play.length:
        return Frame("", None)
    play.seek(position)
    story = play.game.narrate(play.spec, play.events) if position else "The start."
    return Frame(story, Image.of(play.picture()))
