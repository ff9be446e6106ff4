"""The searches on plain functions whose answers are known."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.optimise.halving import MISSED, SAFE, Feasibility, SuccessiveHalving
from workbench.optimise.least_squares import LeastSquares
from workbench.optimise.search import Search
from workbench.optimise.smallest_change import SmallestChange
from workbench.optimise.space import Space
from workbench.spec.model import Parameter
from workbench.tools.common.ranges import Span


def space_of(ranges, total=None):
    """Each range is its value, and its low and high ends."""
    spans = {
        str(n): Span(Parameter(str(n), value, low, high, (low, high), "", "", "chosen"), low, high)
        for n, (value, low, high) in enumerate(ranges)
    }
    return Space(spans, [value for value, _, _ in ranges], total)


def smallest_change(space, residuals_at, trials=1):
    def objective(asked, rung):
        for setting in asked:
            residuals = residuals_at(np.array(setting))
            miss = float(np.maximum(residuals, 0).sum())
            yield np.array([-space.distance(setting)]), Feasibility(MISSED if miss else SAFE, miss, residuals)

    search = SmallestChange(space, SuccessiveHalving(objective), trials, 0)
    search.run()
    return search.ranked()[0]


@pytest.mark.parametrize("count", [2, 10])
def test_a_narrow_valley_between_constraints_is_followed(count):
    """Each constraint is a different mix of every parameter, so no step in one parameter helps."""
    chance = np.random.default_rng(count)
    mixes, answer = 1 + np.eye(count) + 0.3 * chance.random((count, count)), chance.uniform(0.3, 0.7, count)

    def residuals_at(values):
        gaps = mixes @ (values**2 - answer**2)
        return np.append(gaps, -gaps) - 0.01

    found = np.array(smallest_change(space_of([(0.5, 0.0, 1.0)] * count), residuals_at))
    assert np.abs(found - answer).max() < 0.03 and residuals_at(found).max() <= 0


def test_constraints_with_no_slope_are_met_one_by_one():
    assert smallest_change(space_of([(10, 2, 18)] * 3), lambda values: 1.0 * (values != [14, 6, 10])) == (14, 6, 10)


def test_a_small_change_is_found_in_a_huge_range():
    (found,) = smallest_change(space_of([(5.0, 0.0, 1e6)]), lambda values: np.log(7.3 / (values + 1e-9)), 10)
    assert 7.3 <= found < 7.4


def test_the_smallest_change_of_whole_numbers_is_that_of_brute_force():
    def residuals_at(values):
        return np.array([60 - values @ [3, 5, 2], values @ [1, 4, 3] - 40])

    space = space_of([(8, 0, 20), (2, 0, 20), (5, 0, 20)])
    allowed = [each for each in itertools.product(range(21), repeat=3) if residuals_at(np.array(each)).max() <= 0]
    least = min(abs(a - 8) / 8 + abs(b - 2) / 2 + abs(c - 5) / 5 for a, b, c in allowed)
    assert space.distance(smallest_change(space, residuals_at)) == pytest.approx(least)


def test_most_settings_of_a_noisy_objective_are_dropped_early():
    sizes, rungs = (32, 96, 384), []

    def objective(asked, rung):
        rungs.extend([rung] * len(asked))
        for a, b in asked:
            yield np.random.default_rng([a, b, rung]).normal(-((a - 31) ** 2) - (b - 7) ** 2, 2, sizes[rung]), None

    search = Search(space_of([(0, 0, 50)] * 2), SuccessiveHalving(objective, last=2), 20, 0)
    search.run()
    assert search.ranked()[0] == (31, 7) and search.settled and rungs.count(2) < rungs.count(0) / 3


def test_a_profile_reaches_the_ends_of_a_tilted_ellipse():
    """With residuals A(x - c), the sum is within 4 of its least for x[i] within 2 sqrt(inv(A'A)[i, i]) of c[i]."""
    slopes, centre = np.array([[40.0, 30.0], [0.0, 15.0]]), np.array([0.4, 0.6])

    def objective(asked, rung):
        for residuals in (slopes @ (setting - centre) for setting in asked):
            yield np.array([-residuals @ residuals]), Feasibility(residuals=residuals)

    search = LeastSquares(space_of([(0.1, 0.0, 1.0)] * 2), SuccessiveHalving(objective), 24, 0)
    search.run()
    search.profile(4)
    inside, reach = np.array(search.inside(4)), 2 * np.sqrt(np.diag(np.linalg.inv(slopes.T @ slopes)))
    assert search.settled and inside[0] == pytest.approx(centre, abs=0.005)
    assert np.ptp(inside, axis=0) == pytest.approx(2 * reach, rel=0.05)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.booleans(), st.integers(0, 5), st.integers(1, 9)), min_size=1, max_size=5), st.data())
def test_every_setting_keeps_the_total_and_the_ranges(kinds, data):
    ranges = [(0 if whole else 0.0, low, low + reach) for whole, low, reach in kinds]
    _, lows, highs = np.array(ranges).T
    total = data.draw(st.integers(int(lows.sum()), int(highs.sum())))
    space, generator = space_of(ranges, total), np.random.default_rng(total)
    here = space.drawn(generator)
    near = [setting for stride in (1, 0.25, 0.01) for setting in space.neighbours(here, stride)]
    others = [space.drawn_near_start(generator), space.raised(here, [0], range(len(here))), *space.traded(here)]
    many = space.allowed(generator.uniform(0, 14, (20, len(here))), generator)
    for setting in [space.start, here, *near, *others, *many]:
        assert sum(setting) == pytest.approx(total, abs=1e-9) and (lows <= setting).all() and (setting <= highs).all()


def test_a_few_settings_are_all_listed():
    ranges = [(0, 0, 1000), (0, 1, 3)]
    assert space_of(ranges, 3).every(3) == [(0, 3), (1, 2), (2, 1)]
    assert space_of(ranges, 3).every(2) == space_of(ranges).every(64) == []
