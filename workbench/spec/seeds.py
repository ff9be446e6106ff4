"""Seeds: which are allowed, and how a set of them is checked and described."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import Annotated, overload

import numpy as np
from numpy.typing import NDArray

from workbench.base.errors import SpecError, brief
from workbench.spec.fields import Number

# 0 jams the Lehmer generator, and 2**31 - 1 and above alias the seeds below.
MAX_SEED = 2_147_483_646

Seed = Annotated[int, Number(1, MAX_SEED)]


@dataclass(frozen=True)
class Scattered:
    """The seeds at `places` in one fixed shuffle of all seeds. Saved reports and trials rely on that shuffle."""

    places: range

    def __len__(self) -> int:
        return len(self.places)

    @overload
    def __getitem__(self, index: int) -> int: ...
    @overload
    def __getitem__(self, index: slice) -> "Scattered": ...
    def __getitem__(self, index: int | slice) -> "int | Scattered":
        if isinstance(index, slice):
            return Scattered(self.places[index])
        return int(_shuffled(np.array([self.places[index]], np.uint32))[0])

    def __iter__(self) -> Iterator[int]:
        return map(int, seed_array(self))


def _shuffled(places: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """Every step can be undone within 31 bits, so no two places give one seed."""
    seeds = places.copy()
    for multiplier in (0x7FEB352D, 0x046CA68B, 0x2C1B3C6D):
        seeds ^= seeds >> 15
        seeds *= multiplier
        seeds &= 0x7FFFFFFF
    seeds ^= seeds >> 16
    if seeds.max(initial=0) > MAX_SEED:  # one place lands on the number that is no seed, and goes on from there
        seeds[seeds > MAX_SEED] = _shuffled(seeds[seeds > MAX_SEED])
    return seeds


Seeds = range | Scattered | NDArray[np.int64]
"""Checked seeds. The first two kinds cost no memory."""
WantedSeeds = int | Iterable[int] | None
"""How many seeds, or which ones. None leaves it to the tool."""


def check_seed(seed: object) -> int:
    if isinstance(seed, Integral) and not isinstance(seed, bool) and 1 <= int(seed) <= MAX_SEED:
        return int(seed)
    shown = brief(seed.item() if isinstance(seed, np.generic) else seed)
    raise SpecError(f"seed: must be a whole number from 1 to {MAX_SEED}, not {shown}")


def check_seeds(seeds: Iterable[int]) -> Seeds:
    """Refuse an empty set, a seed out of range, and repeats, which are not independent runs."""
    if isinstance(seeds, Scattered):
        return seeds
    if isinstance(seeds, str | bytes) or not isinstance(seeds, Iterable):
        raise SpecError(f"seeds: must be a count such as 10_000, or a range or a list of seeds, not {brief(seeds)}")
    listed = seeds if isinstance(seeds, range | np.ndarray) else list(seeds)
    if isinstance(listed, range) and listed:
        check_seed(listed[0])
        check_seed(listed[-1])
        return listed
    if len(listed) == 0:
        raise SpecError(f"seeds: {brief(seeds)} is empty. Give at least one, or a count such as 1000")
    if not (isinstance(listed, np.ndarray) and listed.ndim == 1 and listed.dtype.kind in "iu"):
        listed = [seed if type(seed) is int and 0 < seed <= MAX_SEED else check_seed(seed) for seed in listed]
    ordered = np.sort(listed)
    check_seed(ordered[0])
    check_seed(ordered[-1])
    repeats = ordered[1:][ordered[1:] == ordered[:-1]]
    if len(repeats):
        raise SpecError(
            f"seeds: {repeats[0]} is repeated ({len(repeats):,} repeats in all). "
            "A repeat is the same run, not a new one: give each seed once"
        )
    return np.array(listed, dtype=np.int64)


def seed_array(seeds: Seeds) -> NDArray[np.int64]:
    if isinstance(seeds, Scattered):
        return _shuffled(seed_array(seeds.places).astype(np.uint32)).astype(np.int64)
    if isinstance(seeds, range):
        return np.arange(seeds.start, seeds.stop, seeds.step, dtype=np.int64)
    return seeds


def describe_seeds(seeds: Seeds) -> str:
    """Short text that identifies the seeds: `1-1000`, `1-999 by 2`, `1,000 scattered`, or a list's size and hash."""
    if isinstance(seeds, Scattered) and len(seeds) > 1:
        first = seeds.places.start
        return f"{len(seeds):,} scattered" + (f" from place {first}" if first != 1 else "")
    if len(seeds) <= 1:
        return str(seeds[0]) if len(seeds) else "none"
    if isinstance(seeds, range):
        return f"{seeds[0]}-{seeds[-1]}" + (f" by {seeds.step}" if seeds.step != 1 else "")
    if len(seeds) <= 5:
        return ",".join(map(str, seeds))
    return f"{len(seeds)} listed ({hashlib.sha256(seed_array(seeds).astype('<i8').tobytes()).hexdigest()[:8]})"
