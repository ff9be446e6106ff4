"""The generator's shortcuts, against Python's own arithmetic."""

import numpy as np

from workbench.compiler.kernels import minstd as rng

EDGES = [1, 2, 44_488, 44_489, 2**30, 2**31 - 3, 2**31 - 2]


def test_advance_is_minstd():
    states = [*EDGES, *np.random.default_rng(1).integers(1, 2**31 - 1, 20_000).tolist()]
    # These land on the ends of the range, where the fold overflows or only just does not.
    states += [end * pow(48_271, -1, 2**31 - 1) % (2**31 - 1) for end in EDGES]
    assert [rng.advance(state) for state in states] == [state * 48_271 % (2**31 - 1) for state in states]


def test_below_small_is_the_remainder():
    for count in range(1, rng.MAX_SMALL + 1):
        # The reciprocal's error grows with the state, so try every remainder at the very top.
        states = [*EDGES, *range(2**31 - 1 - count, 2**31 - 1)]
        assert [rng.below_small(state, count) for state in states] == [state % count for state in states]


def test_a_leap_is_that_many_steps():
    for first in EDGES:
        state = first
        for steps in range(rng.MAX_SMALL):
            assert rng.leap(first, steps) == state
            state = state * 48_271 % (2**31 - 1)
