import numpy as np
import pytest

from tests.tools.dice import DiceSpec
from workbench.run import run_slices


@pytest.mark.parametrize("workers", [1, 3])
def test_a_tools_own_work_comes_in_seed_order_and_few_slices_are_held(workers):
    begun, reported, parts = [], [], []

    def work(game, spec, bot, seeds):
        begun.append(len(seeds))
        return seeds * spec.boost

    seeds = np.arange(2000, 0, -1)
    for part in run_slices(DiceSpec(id="dice", boost=3), "roller", seeds, work, workers, reported.append, most_rows=7):
        parts.append(part)
        assert len(begun) - len(parts) <= 3 * workers
    assert np.concatenate(parts).tolist() == list(range(6000, 0, -3))
    assert max(begun) == 7 and sum(reported) == 2000
