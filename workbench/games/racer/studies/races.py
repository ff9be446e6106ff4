"""Many races in full, for studies that need more than `simulate`'s row."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from workbench.games.racer.engine import moves
from workbench.games.racer.engine.course import Array
from workbench.games.racer.engine.state import SECTORS, pack
from workbench.games.racer.spec import RacerSpec
from workbench.kit import SpecError
from workbench.run import check_workers
from workbench.spec.seeds import Seeds

_CHUNK = 12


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


def threads(workers: int | None) -> int:
    count = check_workers(workers)
    if not isinstance(count, int):
        raise SpecError("workers: this study runs on threads, not on a cluster. Give a number of them")
    return count


def race_all(spec: RacerSpec, seeds: Seeds, workers: int | None, report: Callable[[int], None]) -> Races:
    setup, gates = pack(spec), spec.race.laps * SECTORS

    def race(seed: int) -> tuple[Array, Array, Array]:
        state = moves.on_the_grid(setup, int(seed))
        events = moves.logged(state, moves.TO_THE_END).copy()
        splits = state.now["splits"][: len(spec.vehicles), :gates]
        sectors = np.diff(np.where(splits > 0, splits, np.nan), prepend=0)
        return state.cars.copy(), sectors.reshape(len(spec.vehicles), -1, SECTORS), events

    def finished() -> Iterator[tuple[Array, Array, Array]]:
        count = threads(workers)
        with ThreadPoolExecutor(count) as pool:
            # A few at a time, so that an interrupt does not wait for all of them.
            for start in range(0, len(seeds), _CHUNK * count):
                chunk = seeds[start : start + _CHUNK * count]
                yield from pool.map(race, chunk)
                report(len(chunk))

    cars, sectors, events = zip(*finished(), strict=True)
    return Races(np.stack(cars), np.stack(sectors), np.concatenate(events))
