"""Splines, smoothing and nearest points. scipy has them, but importing it would be a third of the racer's start."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_TILE = 48.0
"""Metres. The places in one tile share a short list of the points that can be nearest."""


def hermite(knots: Array, values: Array, slopes: Array, at: Array) -> Array:
    """The cubic curve that has these values and slopes, a row at each knot."""
    piece = np.clip(np.searchsorted(knots, at, "right") - 1, 0, len(knots) - 2)
    width = np.diff(knots)[piece, None]
    u = (at - knots[piece])[:, None] / width
    rise, first, last = values[piece + 1] - values[piece], slopes[piece] * width, slopes[piece + 1] * width
    return np.asarray(values[piece] + u * (first + u * (3 * rise - 2 * first - last + u * (first + last - 2 * rise))))


def closed_spline(knots: Array, values: Array, at: Array) -> Array:
    """The periodic cubic spline through `values`, whose last row repeats the first."""
    after = np.diff(knots)[:, None]
    before, chords = np.roll(after, 1, axis=0), np.diff(values, axis=0) / after
    wanted, slopes = 3 * (after * np.roll(chords, 1, axis=0) + before * chords), chords
    for _ in range(64):  # Jacobi's method, which here at least halves the error each time
        neighbours = after * np.roll(slopes, 1, axis=0) + before * np.roll(slopes, -1, axis=0)
        slopes = (wanted - neighbours) / (2 * (before + after))
    return hermite(knots, values, np.vstack([slopes, slopes[:1]]), at)


def around(values: Array, reach: int, closed: bool) -> Array:
    """Each row's neighbours within `reach`, on a new last axis. An open line repeats its ends."""
    rows = np.arange(len(values))[:, None] + np.arange(-reach, reach + 1)
    return np.moveaxis(values.take(rows, axis=0, mode="wrap" if closed else "clip"), 1, -1)


def smoothed(values: Array, deviation: float, closed: bool) -> Array:
    """Averaged along the rows, with Gaussian weights out to four deviations."""
    reach = int(4 * deviation + 0.5)
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / deviation) ** 2)
    return np.asarray((around(values, reach, closed) * (weights / weights.sum())).sum(axis=-1))


def _squares(places: Array, points: Array) -> Array:
    return np.asarray((places[:, :1] - points[:, 0]) ** 2 + (places[:, 1:] - points[:, 1]) ** 2)


def distances_nearby(places: Array, points: Array, margin: float) -> Iterator[tuple[Array, Array, Array]]:
    """A tile at a time: the indexes of its places, those of the points near it, and the distances between them.

    For each place, those points include its nearest one, and all that are at most `margin` further off.
    """
    tiles = np.floor(places / _TILE) @ (1, 1j)
    order = np.argsort(tiles)
    for rows in np.split(order, np.flatnonzero(np.diff(tiles[order])) + 1) if len(order) else ():
        from_middle = _squares((np.floor(places[rows[:1]] / _TILE) + 0.5) * _TILE, points)[0]
        near = np.flatnonzero(from_middle <= (from_middle.min() ** 0.5 + _TILE * 2**0.5 + margin) ** 2)
        yield rows, near, np.sqrt(_squares(places[rows], points[near]))


def closest(places: Array, points: Array) -> tuple[Array, Array]:
    """The distance to each place's one nearest point, and its index."""
    blocks = np.array_split(places, len(places) // 256 + 1)
    nearest = np.concatenate([_squares(block, points).argmin(axis=1) for block in blocks])
    return np.hypot(*(places - points[nearest]).T), nearest


def pairs_within(points: Array, reach: float) -> list[tuple[int, int]]:
    """The indexes of every two points that are at most `reach` apart, in order."""
    order, pairs = np.argsort(points[:, 0]), list[tuple[int, int]]()
    for step in range(1, len(points)):
        gaps = points[order[step:]] - points[order[:-step]]
        if gaps[:, 0].min() > reach:
            break
        found = np.flatnonzero(np.hypot(*gaps.T) <= reach)
        pairs += map(tuple, np.sort([order[found], order[found + step]], axis=0).T.tolist())
    return sorted(pairs)
