"""The proven optimum, by a broken-profile dynamic programme, and a bound for puzzles too large to prove.

Plots are filled down each column in turn. All that the rest of the field needs to know of them is the
last four crops, and the capped count of each functional crop:

    . . d          a state is (a, b, c, d, counts); the next plot, *, has `a` to its left and `d` above it
    . a *
    . b
    . c
"""

import math

import numpy as np
from numpy.typing import NDArray

from workbench.games.farm.constants import COLUMNS, PLOTS, ROWS
from workbench.games.farm.engine.layouts import EDGES, SIDES, Cells
from workbench.games.farm.solvers.puzzle import FREE, Floats, Integers, Puzzle
from workbench.kit import kernel

MAX_STATES = 100_000_000
"""The most states that the search may visit. Each takes a byte."""
_MAX_LAYER = 8_000_000  # a plot's states also take 16 bytes each while it is being filled
_ROUNDING = 1e-12  # of a field's sum: far more than adding it up can lose

_ORDER = [row * COLUMNS + column for column in range(COLUMNS) for row in range(ROWS)]
_OUTSIDE = [np.zeros(1, np.int64)] * ROWS


def _in_order(options: list[Integers]) -> list[Integers]:
    """Each plot's options in the order of filling, after a bare column that lies outside the field."""
    return _OUTSIDE + [options[plot] for plot in _ORDER]


def _layers(puzzle: Puzzle, options: list[Integers]) -> list[int]:
    sizes, combinations = [len(crops) for crops in options], math.prod((puzzle.limits + 1).tolist())
    return [combinations * math.prod(sizes[index + 1 : index + 1 + ROWS]) for index in range(PLOTS)]


def can_prove(puzzle: Puzzle, times: int = 1) -> bool:
    """Whether the exact search, run `times` times, stays within MAX_STATES."""
    layers = _layers(puzzle, _in_order(puzzle.options()))
    return times * sum(layers) <= MAX_STATES and max(layers) <= _MAX_LAYER


def undominated(puzzle: Puzzle) -> Integers:
    """The choices, less each crop that some other would beat on any plot, whatever its neighbours.

    No best field holds such a crop, so dropping it changes no result, even among ties. Functional crops are
    never compared, because swapping one would change the field's multiplier.
    """
    crops, held = puzzle.choices, puzzle.fixed[puzzle.fixed != FREE]
    margin = _ROUNDING * PLOTS * (np.abs(puzzle.node).max() + np.abs(puzzle.edge).max())
    while True:
        node, edge = puzzle.node[crops], puzzle.edge[crops][:, np.union1d(crops, held)]
        # [a, b] is the least that an edge gains when `a` takes the place of `b`. A plot has two to four edges.
        least = (edge[:, None] - edge).min(axis=2)
        gained = node[:, None] - node + np.minimum(2 * least, 4 * least)
        plain = puzzle.limits[crops] == 0
        beaten = plain & (gained[plain] > margin).any(axis=0)
        if not beaten.any():
            return crops
        crops = crops[~beaten]


def count_combinations(puzzle: Puzzle) -> Integers:
    """Every possible set of capped counts: a row for each, a column for each crop."""
    sizes = puzzle.limits + 1
    combinations: Integers = np.arange(sizes.prod())[:, None] // _strides(puzzle) % sizes
    return combinations


def _strides(puzzle: Puzzle) -> Integers:
    sizes = puzzle.limits + 1
    return np.cumprod(sizes) // sizes


def prove(puzzle: Puzzle, among: NDArray[np.bool_] | None = None) -> Cells:
    """The best field. `among` marks the rows of `count_combinations` that it may have."""
    options = _in_order(puzzle.options(undominated(puzzle)))
    layers, limits, strides = _layers(puzzle, options), puzzle.limits, _strides(puzzle)
    counted = np.flatnonzero(limits)
    width = int((limits + 1).prod())
    counts = {int(crop): np.arange(width) // strides[crop] % (limits[crop] + 1) for crop in counted}
    buffers = np.empty((2, max(layers)))
    values = np.full(width, -np.inf)
    values[0] = 0
    following = np.tile(np.arange(width, dtype=np.int32), (len(limits), 1))
    for crop, count in counts.items():
        following[crop] += strides[crop] * (count < limits[crop])

    trail = []
    for index in range(PLOTS):
        left, above, here = options[index], options[index + ROWS - 1], options[index + ROWS]
        filled, came_from = buffers[index % 2, : layers[index]], np.empty(layers[index], np.uint8)
        # The plot before the top of a column is the foot of the last one, and no neighbour.
        upward = puzzle.edge[above[:, None], here] * bool(index % ROWS) + puzzle.node[here]
        _fill(values, puzzle.edge[left[:, None], here], upward, following[here], filled, came_from)
        values = filled
        trail.append(came_from)

    ends = values.reshape(-1, width)
    sums = ends.max(axis=0)
    scale = 1 + sum(puzzle.gain[crop] * count for crop, count in counts.items())
    worth = sums * scale + sum(puzzle.prize[crop] * count for crop, count in counts.items())
    combination = int(np.argmax(worth if among is None else np.where(among, worth, -np.inf)))
    profile = int(ends[:, combination].argmax())

    cells = np.zeros(PLOTS, np.uint8)
    for index in reversed(range(PLOTS)):
        here = options[index + ROWS]
        dropped, was_counted = divmod(int(trail[index][profile * width + combination]), 2)
        kept, choice = divmod(profile, len(here))
        cells[_ORDER[index]] = here[choice]
        combination -= was_counted * int(strides[here[choice]])
        profile = dropped * (layers[index] // width // len(here)) + kept
    return cells


_BLOCK = 512  # states that are worked on together, so that they stay in the nearest cache


@kernel
def _fill(
    values: Floats, leftward: Floats, upward: Floats, following: NDArray[np.int32], filled: Floats, came_from: Cells
) -> None:
    """From states (left, kept, combination) to states (kept, here, combination).

    `came_from` gets twice the best `left`, plus one if the new crop raised its count.
    """
    (lefts, heres), width = leftward.shape, following.shape[1]
    size = len(values) // lefts
    block = max(_BLOCK // width, 1) * width
    best, source = np.empty(block), np.empty(block, np.int64)
    for first in range(0, size, block):
        length = min(block, size - first)
        for here in range(heres):
            for at in range(length):
                best[at], source[at] = -np.inf, 0
            for left in range(lefts):
                weight, row = leftward[left, here], values[left * size + first :]
                for at in range(length):
                    value = row[at] + weight
                    source[at] = 2 * left if value > best[at] else source[at]
                    best[at] = value if value > best[at] else best[at]
            nexts = following[here]
            for offset in range(length // width):
                kept = first // width + offset
                weight, start = upward[kept % len(upward), here], (kept * heres + here) * width
                into, noted = filled[start:], came_from[start:]
                bests, sources = best[offset * width :], source[offset * width :]
                for combination in range(width):
                    into[combination], noted[combination] = bests[combination] + weight, sources[combination]
                if nexts[0]:
                    # Downward, so that each combination is read before a lower one moves up into it.
                    for combination in range(width - 1, -1, -1):
                        raised = nexts[combination]
                        if raised != combination:
                            if into[combination] > into[raised]:
                                into[raised], noted[raised] = into[combination], noted[combination] + 1
                            into[combination] = -np.inf


def upper_bound(puzzle: Puzzle) -> float:
    """A value that no field exceeds.

    Each edge picks its own best two crops, with each plot's yield shared among its edges. Paying a
    subsidy for every functional plot, and taking it back for `count` of them, bounds the fields that
    have at least that many; the multiplier is bounded by the `count` largest gains.
    """
    options, functional = puzzle.options(), puzzle.limits > 0
    subsidies = np.linspace(0, 1, 33)[:, None] * (puzzle.node.max() + 4 * np.abs(puzzle.edge).max())
    nodes = puzzle.node + subsidies * functional
    sums = np.zeros(len(nodes))
    for a, b in EDGES:
        shared = nodes[:, options[a], None] / len(SIDES[a]) + nodes[:, None, options[b]] / len(SIDES[b])
        sums += (shared + puzzle.edge[np.ix_(options[a], options[b])]).max(axis=(1, 2))
    gains, prizes = (np.sort(np.repeat(each, puzzle.limits))[::-1] for each in (puzzle.gain, puzzle.prize))
    bounds = []
    for count in range(min(len(gains), PLOTS) + 1):
        total = (sums - subsidies[:, 0] * count).min()
        bounds.append(max(total * (1 + gains[:count].sum()), total) + prizes[:count].sum())
    return float(max(bounds))
