"""RMSprop, on parameters that rows share. It has no momentum, which makes self-play circle.

Each row of weights is a fixed sum of parameters. Neighbouring bins share some, as do moves with a word in common, so
what one row learns reaches the others. Sharing costs nothing while games are played, since the rows hold the sums.
"""

from typing import Any, NamedTuple

import numpy as np

from workbench.compiler.kernels.jit import kernel
from workbench.compiler.kernels.lanes import filled, load, root, store
from workbench.learning.gradient import aligned
from workbench.learning.network import BLOCKS, FIRST_VALUE_ROW, WIDTH

_MEMORY, _FLOOR, _DECAY = 0.995, 0.01, 0.002  # chosen
_TINY = 1e-20  # it keeps out subnormal numbers, which some processors are very slow with


class Sharing(NamedTuple):
    """A sparse matrix. Row i is the sum of `parameters`, times `shares`, from entry starts[i] to starts[i + 1]."""

    starts: Any
    parameters: Any
    shares: Any


class Optimiser(NamedTuple):
    sharing: Sharing
    steps: Any
    """Room for each parameter's gradient, and then its step."""
    squares: Any
    is_moved: Any
    ages: Any
    """By block and parameter, the weight of all that is in `squares`."""


def new_optimiser(sharing: Sharing) -> Optimiser:
    count = int(sharing.parameters.max()) + 1
    vectors = aligned(count * WIDTH), aligned(count * WIDTH)
    return Optimiser(sharing, *vectors, np.zeros((BLOCKS, count), np.uint8), np.zeros((BLOCKS, count)))


@kernel
def update(state: Optimiser, weights: Any, average: Any, gradients: Any, uses: Any, step: Any, block: int) -> None:
    """Move one block of every row by the shards' gradients, and clear those. Blocks may run at once.

    `step` is the rate of learning, and the share that the new weights get in their average.
    """
    rate, averaging, is_moved, ages = step[0], step[1], state.is_moved[block], state.ages[block]
    starts, parameters, shares = state.sharing
    rows = len(starts) - 1
    players = len(uses[0]) // rows
    for row in range(rows):
        slopes, is_used, place = filled(0.0), False, row * BLOCKS + block
        for shard in range(len(gradients)):
            count = np.int32(row < FIRST_VALUE_ROW)
            for seat in range(players):
                count |= uses[shard][row * players + seat]
            if count:
                slopes, is_used = slopes + load(gradients[shard], place), True
                store(gradients[shard], place, filled(0.0))
        for entry in range(starts[row], starts[row + 1] if is_used else 0):
            at = parameters[entry] * BLOCKS + block
            store(state.steps, at, load(state.steps, at) + slopes * shares[entry])
            is_moved[parameters[entry]] = 1
    for parameter in range(len(is_moved)):
        if is_moved[parameter]:
            at = parameter * BLOCKS + block
            slopes = load(state.steps, at)
            squares = load(state.squares, at) * _MEMORY + slopes * slopes * (1 - _MEMORY) + _TINY
            ages[parameter] = ages[parameter] * _MEMORY + (1 - _MEMORY)
            store(state.squares, at, squares)
            store(state.steps, at, slopes * rate / (root(squares * (1 / ages[parameter])) + _FLOOR))
    for row in range(rows):
        place = row * BLOCKS + block
        found = load(weights, place) * (1 - rate * _DECAY)
        for entry in range(starts[row], starts[row + 1]):
            if is_moved[parameters[entry]]:
                found = found + load(state.steps, parameters[entry] * BLOCKS + block) * shares[entry]
        store(weights, place, found)
        store(average, place, load(average, place) * (1 - averaging) + found * averaging)
    for parameter in range(len(is_moved)):
        if is_moved[parameter]:
            store(state.steps, parameter * BLOCKS + block, filled(0.0))
            is_moved[parameter] = 0
