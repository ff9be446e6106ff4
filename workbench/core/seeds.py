"""Seeds: which are allowed, and how a set of them is checked and described."""

import hashlib
from collections.abc import Iterable
from numbers import Integral
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from workbench.core.errors import SpecError, brief
from workbench.core.fields import Number

# 0 jams the Lehmer generator, and 2**31 - 1 and above alias the seeds below.
MAX_SEED = 2_147_483_646

Seed = Annotated[int, Number(1, MAX_SEED)]
Seeds = range | NDArray[np.int64]
"""Checked seeds. A range stays a range, so that it costs no memory."""


def check_seed(seed: object) -> int:
    if isinstance(seed, Integral) and not isinstance(seed, bool) and 1 <= int(seed) <= MAX_SEED:
        return int(seed)
    shown = brief(seed.item() if isinstance(seed, np.generic) else seed)
    raise SpecError(f"seed: must be a whole number from 1 to {MAX_SEED}, not {shown}")


def check_seeds(seeds: Iterable[int]) -> Seeds:
    """Refuse an empty set, a seed out of range, and repeats, which are not independent runs."""
    if isinstance(seeds, str | bytes) or not isinstance(seeds, Iterable):
        raise SpecError(f"seeds: must be a range or a list, such as range(1, 1001), not {brief(seeds)}")
    listed = seeds if isinstance(seeds, range | np.ndarray) else list(seeds)
    if isinstance(listed, range) and listed:
        check_seed(listed[0])
        check_seed(listed[-1])
        return listed
    if len(listed) == 0:
        raise SpecError(f"seeds: {brief(seeds)} is empty. Give at least one, such as range(1, 1001)")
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
    if isinstance(seeds, range):
        return np.arange(seeds.start, seeds.stop, seeds.step, dtype=np.int64)
    return seeds


def describe_seeds(seeds: Seeds) -> str:
    """Short text that identifies the seeds: `1-1000`, `1-999 by 2`, or a list's size and hash."""
    if len(seeds) <= 1:
        return str(seeds[0]) if len(seeds) else "none"
    if isinstance(seeds, range):
        return f"{seeds[0]}-{seeds[-1]}" + (f" by {seeds.step}" if seeds.step != 1 else "")
    if len(seeds) <= 5:
        return ",".join(map(str, seeds))
    return f"{len(seeds)} listed ({hashlib.sha256(seeds.astype('<i8').tobytes()).hexdigest()[:8]})"
