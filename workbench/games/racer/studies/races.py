"""Many races in full, for studies that need more than `simulate`'s row."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain

import numpy as np

from workbench.games.racer.engine import moves
from workbench.games.racer.engine.course import Array
from workbench.games.racer.engine.state import SECTORS, pack
from workbench.games.racer.spec import RacerSpec
from workbench.run import Workers, run_slices
from workbench.spec.seeds import Seeds


@dataclass(frozen=True, eq=False)
class Races:
    """`cars[race, seat]` is a final CAR record, and `sectors[race, seat, lap, sector]` a time, or NaN."""

    cars: Array
    sectors: Array
    events: Array

    @property
    def times(self) -> Array:
        return np.where(self.cars["finish_time"] > 0, self.cars["finish_time"], np.nan)

    @property
    def wins(self) -> Array:
        times = np.nan_to_num(self.times, nan=np.inf)
        return np.asarray((np.arange(times.shape[1]) == times.argmin(axis=1)[:, None]) & np.isfinite(times))


def unfinished_note(raced: Iterable[Races]) -> list[str]:
    cut_short = np.concatenate([np.isnan(races.times).any(axis=1) for races in raced])
    if not cut_short.any():
        return []
    return [
        f"In {cut_short.sum():,} of {len(cut_short):,} races a car did not finish. The laps that it did not "
        "complete have no value, so the times describe only the others."
    ]


def race_all(spec: RacerSpec, seeds: Seeds, workers: Workers, report: Callable[[int], None]) -> Races:
    parts = run_slices(spec, "", seeds, _race, workers, report, compiled=True)
    cars, sectors, events = zip(*chain.from_iterable(parts), strict=True)
    return Races(np.stack(cars), np.stack(sectors), np.concatenate(events))


def _race(game: object, spec: RacerSpec, bot: str, seeds: Array) -> list[tuple[Array, Array, Array]]:
    setup, gates, raced = pack(spec), spec.race.laps * SECTORS, []
    for seed in seeds.tolist():
        state = moves.on_the_grid(setup, seed)
        events = moves.logged(state, moves.TO_THE_END).copy()
        splits = state.now["splits"][: len(spec.vehicles), :gates]
        sectors = np.diff(np.where(splits > 0, splits, np.nan), prepend=0)
        raced.append((state.cars.copy(), sectors.reshape(len(spec.vehicles), -1, SECTORS), events))
    return raced
