"""Which rows of weights share which parameters. This is all that the network assumes about games."""

import itertools
import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.learning.encoding import EVERY_SEAT, Encoding, Feature
from workbench.learning.inputs import LINE
from workbench.learning.network import AGES, FIRST_VALUE_ROW
from workbench.learning.optimiser import Sharing

Shares = dict[Any, float]

# Chosen. A share also scales its parameter's rate of learning.
_HIDDEN, _OUTPUT = 0.06, 0.15
_OWN, _COMMON, _SLOPE = 1.0, 0.5, 1.0
_FEW_BINS, _RARE = 12, 0.01
_KNOTS = (4, 12)

_WORDS = re.compile(r"\w+")
_INDEXES = re.compile(r"(?<=\.)\d+")


def sharing_of(encoding: Encoding, uses: NDArray[Any]) -> Sharing:
    """`uses` counts how often each row was on, for each seat.

    A seat's bias takes back what a step adds on average, which centres the inputs. Learning is then twice as quick.
    """
    rows, first = list(_rows(encoding)), encoding.first_input_row
    for seat in range(encoding.players):
        bias, often = rows[first + seat], uses[:, seat] / max(uses[first + seat, seat], 1)
        often[: first + encoding.players] = 0
        for row in np.flatnonzero(often > _RARE).tolist():
            for parameter, share in rows[row].items():
                bias[parameter] = bias.get(parameter, 0) - float(often[row]) * share
    numbers: dict[Hashable, int] = {}
    entries = [[(numbers.setdefault(key, len(numbers)), share) for key, share in row.items() if share] for row in rows]
    parameters, shares = zip(*itertools.chain.from_iterable(entries), strict=True)
    return Sharing(np.cumsum([0, *map(len, entries)]), np.array(parameters), np.array(shares, np.float32))


def _rows(encoding: Encoding) -> Iterator[Shares]:
    players = encoding.players
    yield from ({("hidden", row): _HIDDEN} for row in range(FIRST_VALUE_ROW))
    yield from ({("value", after): _OUTPUT} for after in range(players))
    yield from _of_moves("logit", encoding.moves, _OUTPUT)
    yield from ({"bias": _OWN, ("bias", seat): _COMMON} for seat in range(players))
    yield from _of_moves("legal", encoding.moves, _COMMON)
    for age in range(AGES if encoding.window else 0):
        for after in range(players):
            for code in range(len(encoding.told_apart) + 1):
                yield {("made", age, after, code): _COMMON, ("made", after, code): _COMMON}
    alike = Counter(_family(feature) for feature in encoding.features if feature.viewer <= 0)
    for feature in encoding.features:
        usual = _of_bin(feature, feature.usual, players, alike[_family(feature)] > 1)
        for value in range(feature.low, feature.high + 1):
            row = _of_bin(feature, value, players, alike[_family(feature)] > 1)
            yield {key: row.get(key, 0) - usual.get(key, 0) for key in {**row, **usual}}


def _of_moves(use: str, names: Sequence[str], share: float) -> Iterator[Shares]:
    """A move shares with those that have the same word in the same place of their names."""
    words = [list(enumerate(_WORDS.findall(name))) for name in names]
    counts = Counter(word for each in words for word in each)
    for move, each in enumerate(words):
        common = [word for word in each if 1 < counts[word] < len(names)]
        yield dict.fromkeys([(use, move), *((use, word) for word in common)], share / (1 + len(common)) ** 0.5)


def _family(feature: Feature) -> Hashable:
    """The same for all the items of an array."""
    return _INDEXES.sub("", feature.name), feature.part, feature.item, feature.how


def _of_bin(feature: Feature, value: int, players: int, has_family: bool) -> Shares:
    """The usual bin has no parameter of its own, since its row is never used."""
    key, span = (*feature[:3], feature.how), feature.high - feature.low
    is_smooth = feature.is_ordered and feature.bins > _FEW_BINS
    own = 0.0 if value == feature.usual else _OWN * (0.25 if is_smooth else 1)
    shares: Shares = {(key, value): own}
    if feature.viewer != EVERY_SEAT:
        shares = {(key, value): own * _COMMON, (key, value, feature.viewer): own * _COMMON}
        if (seat := value - (feature.high - players + 1)) >= 0 and feature.bins <= players + 1:
            shares[key, "seat", (seat - feature.viewer) % players] = own
    if feature.how == LINE and value:
        kind, is_long = divmod(value - 1, 2)
        whose = (kind - feature.viewer) % players if feature.viewer != EVERY_SEAT else kind
        return {
            (key, whose, is_long): _OWN,
            (feature.name, "line", whose, is_long): _COMMON,
            (key, value, feature.viewer): _COMMON * _COMMON,
        }
    if has_family and not is_smooth:
        shares[_family(feature), value] = own * _COMMON * _COMMON
    if feature.is_ordered and feature.bins > 2:
        shares[key, "slope"] = _SLOPE * min(3 / span, 1) * value
    for knots in _KNOTS if is_smooth else ():
        if span >= 2 * knots:
            knot, part = divmod((value - feature.low) * knots / span, 1)
            shares[key, knots, knot], shares[key, knots, knot + 1] = _COMMON * (1 - part), _COMMON * part
    return shares
