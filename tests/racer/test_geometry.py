"""The racer's own splines, smoothing and nearest points, against scipy's."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import interpolate, ndimage, spatial

from workbench.games.racer.engine import geometry


@pytest.mark.parametrize("count", [3, 4, 200])
def test_splines_through_unevenly_spaced_knots(count):
    dice = np.random.default_rng(count)
    knots, (values, slopes) = np.cumsum(10 ** dice.uniform(-1, 2, count + 1)), dice.normal(0, 9, (2, count + 1, 3))
    values[-1], at = values[0], np.linspace(knots[0], knots[-1], 999)
    periodic = interpolate.CubicSpline(knots, values, bc_type="periodic")
    assert_allclose(geometry.closed_spline(knots, values, at), periodic(at), atol=1e-9)
    given = interpolate.CubicHermiteSpline(knots, values, slopes)
    assert_allclose(geometry.hermite(knots, values, slopes, at), given(at), atol=1e-9)


@pytest.mark.parametrize("shape", [(5,), (90,), (90, 2)])
@pytest.mark.parametrize(("closed", "mode"), [(True, "wrap"), (False, "nearest")])
def test_filters_even_on_a_line_shorter_than_their_reach(shape, closed, mode):
    values = np.random.default_rng(1).normal(size=shape)
    for deviation in (1.2, 5):
        expected = ndimage.gaussian_filter1d(values, deviation, axis=0, mode=mode)
        assert_allclose(geometry.smoothed(values, deviation, closed), expected, atol=1e-12)
    assert (geometry.around(values, 3, closed).min(axis=-1) == ndimage.minimum_filter1d(values, 7, 0, mode=mode)).all()


@pytest.mark.parametrize("places", [0, 700])
def test_nearest_points_and_close_pairs(places):
    dice = np.random.default_rng(2)
    points, places = np.cumsum(dice.normal(0, 9, (500, 2)), axis=0), dice.uniform(-300, 300, (places, 2))
    tree = spatial.KDTree(points)
    wanted, seen = tree.query_ball_point(places, tree.query(places)[0] + 15), []
    for rows, near, away in geometry.distances_nearby(places, points, 15):
        assert all(set(near) >= set(wanted[row]) for row in rows)
        assert_allclose(away, spatial.distance.cdist(places[rows], points[near]))
        seen += rows.tolist()
    assert sorted(seen) == list(range(len(places)))
    assert_allclose(geometry.closest(places, points), tree.query(places))
    assert geometry.pairs_within(points, 2.5) == sorted(tree.query_pairs(2.5)) != []
