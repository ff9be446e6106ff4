"""The network: sparse inputs, two layers of ReLUs with a skip between them, a logit a move and a value a seat.

All its weights are rows of one matrix, in this order:

    WIDTH       from each unit of the first layer to the second
    1           the second layer's bias
    players     the values: the mover's, then those of the seats after it
    moves       the logits
    players     the first layer's bias, by the mover's seat
    moves       an input for each move that is legal
    ...         an input for each remembered move, by its age and its seat; then the bins of the sources
"""

from typing import Any, NamedTuple

import numpy as np

from workbench.compiler.kernels.jit import inlined, kernel
from workbench.compiler.kernels.lanes import (
    LANES,
    filled,
    load,
    lowest_bit,
    positive_bits,
    store,
    total,
    where_positive,
)
from workbench.learning.inputs import Reader, add_rows

BLOCKS = 2  # chosen
WIDTH = BLOCKS * LANES
BIAS_ROW, FIRST_VALUE_ROW = WIDTH, WIDTH + 1

REMEMBERED, AGES, SEAT_BITS = 48, 6, 3  # the first two are chosen
"""A history is a count of moves, and a ring of the last ones: each is its move, and then its seat."""
MOST_LEGAL_INPUTS = 24  # chosen: a longer list costs more time than it tells
_LEAST_LOGIT = -30.0


class Network(NamedTuple):
    weights: Any
    reader: Reader
    players: int
    moves: int
    window: int
    """How many moves back it looks."""
    codes: Any
    """By move, its number among those that are told apart in a history. The rest, secret ones included, have 0."""
    told_apart: int
    banned: Any
    """By move. One of these is made only when nothing else is legal."""
    sharpness: float
    """The logits are multiplied by it."""
    lead_weight: float
    """What a point of score, or of lead, is worth beside a win."""


@inlined
def most_rows(net: Network) -> int:
    return 2 + MOST_LEGAL_INPUTS + REMEMBERED + len(net.reader.sources)


@inlined
def allowed(net: Network, options: Any, count: int) -> int:
    """Leave out the banned options, and give how many are left."""
    kept = 0
    for place in range(count):
        if not net.banned[options[place]]:
            options[kept] = options[place]
            kept += 1
    return kept or count


@inlined
def list_inputs(
    net: Network, words: Any, seat: int, history: Any, options: Any, counters: Any, rows: Any, end: int
) -> int:
    """Write the rows of all that is on from `end`, and give the new end."""
    first = FIRST_VALUE_ROW + net.players + net.moves
    rows[end] = first + seat
    first, end = first + net.players, end + 1
    for place in range(len(options) if len(options) <= MOST_LEGAL_INPUTS else 0):
        rows[end] = first + options[place]
        end += 1
    first += net.moves
    for age in range(min(net.window, history[0]) if net.window else 0):
        entry = history[1 + (history[0] - 1 - age) % REMEMBERED]
        after = (entry & (2**SEAT_BITS - 1)) - seat
        after += net.players if after < 0 else 0
        rows[end] = first + (min(age, AGES - 1) * net.players + after) * net.told_apart + net.codes[entry >> SEAT_BITS]
        end += 1
    return add_rows(net.reader, words, seat, counters, rows, end)


@inlined
def forward(weights: Any, rows: Any, first: int, stop: int, hidden: Any, at: int) -> None:
    """From vector `at` of `hidden`: the first layer, then the sum of both."""
    for block in range(BLOCKS):
        found = filled(0.0)
        for place in range(first, stop):
            found = found + load(weights, rows[np.uint64(place)] * BLOCKS + block)
        store(hidden, at + block, where_positive(found, found))
    for block in range(BLOCKS):
        found = load(weights, BIAS_ROW * BLOCKS + block)
        for lower in range(BLOCKS):
            active = positive_bits(load(hidden, at + lower))
            while active:
                unit = lower * LANES + lowest_bit(active)
                found = found + load(weights, unit * BLOCKS + block) * hidden[np.uint64(at * LANES + unit)]
                active &= active - 1
        store(hidden, at + BLOCKS + block, load(hidden, at + block) + where_positive(found, found))


@inlined
def output(weights: Any, row: int, hidden: Any, at: int) -> float:
    found = load(weights, row * BLOCKS) * load(hidden, at + BLOCKS)
    for block in range(1, BLOCKS):
        found = found + load(weights, row * BLOCKS + block) * load(hidden, at + BLOCKS + block)
    return total(found)  # type: ignore[no-any-return]


@inlined
def softmax(logits: Any, chances: Any) -> None:
    """It also shifts the logits, so that the highest is 0."""
    highest, whole = logits[0], 0.0
    for place in range(len(logits)):
        highest = logits[place] if logits[place] > highest else highest
    for place in range(len(logits)):
        shifted = logits[place] - highest
        logits[place] = shifted if shifted > _LEAST_LOGIT else _LEAST_LOGIT
    for place in range(len(logits)):
        chances[place] = _exp(logits[place])
    for place in range(len(logits)):
        whole += chances[place]
    for place in range(len(logits)):
        chances[place] *= 1 / whole


@inlined
def _exp(x: float) -> float:
    """For x from -30 to 0. The C library's would differ between machines in its last bit."""
    small = x * (1 / 64)
    found = 1 + small * (1 + small * (1 / 2 + small * (1 / 6 + small * (1 / 24))))
    for _ in range(6):
        found *= found
    return found


@inlined
def draw_from(chances: Any, luck: float) -> int:
    for place in range(len(chances) - 1):
        luck -= chances[place]
        if luck < 0:
            return place
    return len(chances) - 1


@kernel
def evaluate(net: Network, words: Any, seat: int, history: Any, options: Any, count: int, found: Any) -> int:
    """`found` gets each seat's value, then each option's chance. Banned options go, and it gives how many are left."""
    count = allowed(net, options, count)
    rows, counters = np.empty(most_rows(net), np.int32), np.empty(net.reader.counters, np.int32)
    hidden, chances = np.empty(2 * WIDTH, np.float32), found[net.players : net.players + count]
    forward(net.weights, rows, 0, list_inputs(net, words, seat, history, options[:count], counters, rows, 0), hidden, 0)
    for after in range(net.players):
        found[(seat + after) % net.players] = output(net.weights, FIRST_VALUE_ROW + after, hidden, 0)
    for place in range(count):
        chances[place] = net.sharpness * output(net.weights, FIRST_VALUE_ROW + net.players + options[place], hidden, 0)
    softmax(chances, chances)
    return count
