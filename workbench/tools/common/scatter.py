"""Seeds from all over the generator's range."""

import numpy as np
from numpy.typing import NDArray

from workbench.base.errors import check_count
from workbench.spec.seeds import MAX_SEED


def scattered_seeds(count: int, key: int = 0) -> NDArray[np.int64]:
    """`count` different random seeds, always the same for the same `key`.

    A game that starts its generator at the raw seed gives related shuffles for consecutive seeds.
    These have no such pattern.
    """
    check_count("count", count, 1, 100_000_000)
    check_count("key", key, 0, 2**32 - 1)
    # Unlike the newer generators, RandomState's stream is frozen for good.
    drawn = np.random.RandomState(key).randint(1, MAX_SEED + 1, count + count // 10 + 100, np.int64)
    return drawn[np.sort(np.unique(drawn, return_index=True)[1])[:count]]
