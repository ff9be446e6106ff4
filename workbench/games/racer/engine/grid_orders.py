"""Whether a set of seeds covers the orders of the starting grid evenly."""

import math

import numpy as np

from workbench.spec.seeds import Seeds, seed_array

_MOST_CARS_IN_TURN = 4  # `rules.start` draws a larger grid at random
_BY_CHANCE = 1e-4  # Chosen: how seldom random seeds may be called uneven.


def uneven_coverage(cars: int, seeds: Seeds) -> str:
    """A warning if the seeds favour some orders more than random seeds would. Otherwise ""."""
    if not 1 < cars <= _MOST_CARS_IN_TURN:
        return ""
    orders = math.factorial(cars)
    if isinstance(seeds, range):
        seeds = seeds[: 1000 * orders]  # they repeat
    races = np.bincount((seed_array(seeds) - 1) % orders, minlength=orders)
    poles = races.reshape(-1, cars).sum(axis=0)
    if not (_is_uneven(races) or _is_uneven(poles)):
        return ""
    used = np.count_nonzero(races)
    cause = f"use only {used} of the {orders} grid orders" if used < orders else "favour some grid orders"
    return (
        f"These seeds are a poor sample: they {cause}, and the starting grid does much to decide a race. "
        f"For a fair sample, give a count that is a multiple of {orders}, such as seeds={10 * orders}."
    )


def _is_uneven(counts: np.typing.NDArray[np.int64]) -> bool:
    from scipy import special

    expected = counts.mean()
    return bool(special.chdtrc(len(counts) - 1, np.square(counts - expected).sum() / expected) < _BY_CHANCE)
