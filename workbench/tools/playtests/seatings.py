"""Games in which people had some seats and bots the others. A bot that stands in for them must meet the same bots."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np

from workbench.game.bot import BotName, given_with, seats_of
from workbench.game.metrics import Columns, Metric
from workbench.run import Job, Workers, run_jobs
from workbench.spec.model import Spec
from workbench.spec.seeds import Seeds

Seating = tuple[str | None, ...]
"""Each seat's bot, or None for a person."""

PEOPLE_METRICS = {
    "people_win": Metric("The mean of `win_N` over the people's seats", share=True, title="people's win rate"),
    "people_score": Metric("The mean of `score_N` over the people's seats", title="score of a person's seat"),
}


def people_columns(columns: Mapping[str, Any], seating: Seating) -> dict[str, Any]:
    """Seats are dealt by chance, so `win_0` says little of how the people did."""
    seats = [seat for seat, bot in enumerate(seating) if bot is None]
    return {
        f"people_{stem}": np.mean([columns[f"{stem}_{seat}"] for seat in seats], axis=0)
        for stem in ("win", "score")
        if seats and any(seating) and f"{stem}_0" in columns
    }


def run_seated(
    specs: Sequence[Spec],
    bot: str,
    seatings: Counter[Seating],
    seeds: Seeds,
    workers: Workers,
    report: Callable[[int], None],
) -> Iterator[Columns]:
    """Each spec's runs, with `bot` in the people's seats. A seating has the share of them that it had of the games."""
    seatings = seatings if has_bots(seatings) else Counter({(): 1})
    ends = np.cumsum([0, *seatings.values()]) * len(seeds) // seatings.total()
    shares = {each: seeds[first:stop] for each, first, stop in zip(seatings, ends, ends[1:], strict=False)}
    shares = {seating: share for seating, share in shares.items() if len(share)}
    jobs = (Job(spec, _lineup(bot, seating), share) for spec in specs for seating, share in shares.items())
    parts: list[Columns] = []
    for job, seating in zip(run_jobs(jobs, len(specs) * len(seeds), workers, report), cycle(shares)):
        none = {name: np.full(len(job.seeds), np.nan) for name in PEOPLE_METRICS if seating}
        parts.append(none | job.columns | people_columns(job.columns, seating))
        if len(parts) == len(shares):
            yield {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
            parts.clear()


def has_bots(seatings: Iterable[Seating]) -> bool:
    return any(map(any, seatings))


def _lineup(bot: str, seating: Seating) -> str:
    own = seats_of(bot)
    names = [other or own[seat % len(own)] for seat, other in enumerate(seating)] or [bot]
    given = {name: each for one in names for name, each in given_with(one).items()}
    return BotName(" vs ".join(names), given) if given else " vs ".join(names)
