"""What a seat sees, as the network's inputs. Each number falls in a bin, and each bin has a row of weights."""

from typing import Any, NamedTuple

import numpy as np

from workbench.compiler.kernels.jit import inlined, kernel
from workbench.compiler.kernels.lanes import highest_bit

WHOLE, COUNT, REAL, CODE, BIT, TOP, LINE = range(7)
"""How a source is read: a word, a counter, a float, text's code, a bit, a pile's last card, or a line of a grid."""
LINE_LENGTH = 4  # chosen

SOURCE = np.dtype(
    [(name, np.int32) for name in ("how", "place", "detail", "low", "bins", "usual", "row", "item")], align=True
)
"""`detail` is a float's power of two, a code's modulus, or a line's stride. `item` is the bit, or a grid's empty cell.

For a card that seats keep track of, `detail` is how many high bits to drop, and `item` the bit that says it is known.
The `usual` bin has no row, which saves time.
"""
SPAN = np.dtype([(name, np.int32) for name in ("start", "length", "counters", "knower")], align=True)
"""Words whose values are counted. A `length` of -1 means a pile, whose length is in the word before.

With a `knower`, only the cards that have that bit count.
"""

EXACT, BINS_AN_OCTAVE = 128, 16  # chosen
_LARGEST = 2.0**62


class Reader(NamedTuple):
    """Seat i's sources and spans run from entry i to entry i + 1 of `first_source` and `first_span`."""

    sources: Any
    first_source: Any
    spans: Any
    first_span: Any
    slots: int
    """The counters of one tally, a power of two. A card has the one that its low bits give."""
    counters: int


@inlined
def bin_of(value: Any) -> int:
    """Small numbers have a bin each, and larger ones share, as a float's digits do."""
    size = value if value >= 0 else ~value
    if size < EXACT:
        return value  # type: ignore[no-any-return]
    octave = highest_bit(size)
    found: int = EXACT + (octave - 7) * BINS_AN_OCTAVE + (size >> (octave - 4)) - BINS_AN_OCTAVE
    return found if value >= 0 else ~found


@inlined
def count_cards(reader: Reader, words: Any, seat: int, counters: Any) -> None:
    for place in range(reader.counters):
        counters[place] = 0
    for number in range(reader.first_span[seat], reader.first_span[seat + 1]):
        span = reader.spans[np.uint64(number)]
        is_open = np.int64(span.knower == 0)
        length = span.length if span.length >= 0 else words[np.uint64(span.start - 1)]
        for place in range(span.start, span.start + length):
            word = words[np.uint64(place)]
            counters[np.uint64(span.counters + (word & (reader.slots - 1)))] += (word >> span.knower | is_open) & 1


@inlined
def read(source: Any, words: Any, counters: Any) -> int:
    """The source's bin, before it is held to its range."""
    place = np.uint64(source.place)
    if source.how == COUNT:
        return bin_of(np.int64(counters[place]))
    word: int = words[place]
    if source.how == WHOLE:
        return bin_of(word << source.detail >> source.detail)
    if source.how == LINE:
        return _line(words, source.place, source.detail, source.item)
    if source.how == TOP:
        card = words[source.place + word]
        is_known = source.item == 0 or card >> source.item & 1
        return bin_of(card << source.detail >> source.detail) if word and is_known else -1
    if source.how == BIT:
        return (word >> source.item) & 1  # type: ignore[no-any-return]
    if source.how == CODE:
        return word % source.detail  # type: ignore[no-any-return]
    real = np.int64(word).view(np.float64) * 2.0 ** np.int64(source.detail)
    return bin_of(np.int64(np.rint(max(-_LARGEST, min(_LARGEST, real if real == real else _LARGEST)))))


@inlined
def _line(words: Any, first: int, stride: int, empty: int) -> int:
    """0, unless it holds pieces of only one kind: for kind n, 2n - 1 if there are two, and 2n if there are more."""
    kinds = count = 0
    for step in range(LINE_LENGTH):
        piece = words[np.uint64(first + step * stride)] - empty
        kinds |= 1 << ((piece if piece >= 0 else 1 - piece) & 7)
        count += piece != 0
    kinds >>= 1
    return 2 * highest_bit(kinds | 1) + 1 + (count > 2) if count > 1 and not kinds & (kinds - 1) else 0


@inlined
def add_rows(reader: Reader, words: Any, seat: int, counters: Any, rows: Any, end: int) -> int:
    """Write the rows of the unusual bins from `end` on, and give the new end."""
    count_cards(reader, words, seat, counters)
    for number in range(reader.first_source[seat], reader.first_source[seat + 1]):
        source = reader.sources[np.uint64(number)]
        found = max(0, min(read(source, words, counters) - source.low, source.bins - 1))
        rows[np.uint64(end)] = source.row + found
        end += found != source.usual
    return end


@kernel
def read_all(reader: Reader, states: Any, seat: int) -> Any:
    """A row for each state, and a column for each of the seat's sources."""
    first, stop = reader.first_source[seat], reader.first_source[seat + 1]
    found, counters = np.empty((len(states), stop - first), np.int64), np.empty(reader.counters, np.int32)
    for row in range(len(states)):
        words = states[row]
        count_cards(reader, words, seat, counters)
        for number in range(first, stop):
            found[row, number - first] = read(reader.sources[number], words, counters)
    return found
