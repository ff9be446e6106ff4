"""Fair samples of seeds. A generator that starts at the raw seed gives neighbouring seeds related runs."""

from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from workbench.base.errors import check_count
from workbench.spec.seeds import MAX_SEED, Scattered, Seeds, seed_array

_BLOCK_SEEDS = 100_000_000
_LAST_BLOCK = 12
_PROBES = range(1 << 20, (1 << 20) + 8)
_LARGE = 1 << 15  # a generator's state, not a count or a die
# Chosen. A shorter list is some runs to look at, not a sample.
_FEWEST_JUDGED = 20
_CROWDED_GAP = 100


def sample(count: int, block: int, scattered: bool) -> range | Scattered:
    """Block 0 is the usual sample. The others share no seed with it or each other, and serve as fresh seeds."""
    check_count("block", block, 0, _LAST_BLOCK - 1)
    count = check_count("seeds", count, 1, _BLOCK_SEEDS if block else MAX_SEED)
    first = (9 + block) * _BLOCK_SEEDS + 1 if block else 1
    places = range(first, first + count)
    return Scattered(places) if scattered else places


def starts_at_raw_seed(opening: Callable[[int], Any], later: Callable[[int], Any]) -> bool:
    """Whether a number in the opening's snapshot follows the seed in a straight line.

    The state of a congruential or xorshift generator does, however often it has drawn, unless the seed was scrambled.
    A number that is still the seed itself in the `later` snapshot is only a record of it.
    """
    openings = [dict(_whole_numbers(opening(seed), ())) for seed in _PROBES]
    for place in openings[0]:
        values = [numbers.get(place, 0) for numbers in openings]
        if values == list(_PROBES) and dict(_whole_numbers(later(values[0]), ())).get(place) == values[0]:
            continue
        if len(set(values)) == len(values) and max(values) > _LARGE:
            steps = {after - before for before, after in pairwise(values)}  # two, if it wraps round a modulus
            flips = {even ^ odd for even, odd in zip(values[::2], values[1::2], strict=True)}
            if len(steps) <= 2 or len(flips) == 1:
                return True
    return False


def _whole_numbers(data: Any, place: tuple[Any, ...]) -> Iterator[tuple[tuple[Any, ...], int]]:
    if isinstance(data, Mapping | list):
        for key, value in data.items() if isinstance(data, Mapping) else enumerate(data):
            yield from _whole_numbers(value, (*place, key))
    elif isinstance(data, int):
        yield place, data


def are_patterned(seeds: Seeds) -> bool:
    """Whether the seeds are evenly spaced, or crowded into a small part of their range."""
    if isinstance(seeds, Scattered) or len(seeds) < _FEWEST_JUDGED:
        return False
    if isinstance(seeds, range):
        return True
    gaps = np.diff(np.sort(seed_array(seeds)))
    usual = np.median(gaps)
    return bool(np.mean(gaps == usual) >= 0.5 or (usual < _CROWDED_GAP and usual * len(seeds) < MAX_SEED / 10))
