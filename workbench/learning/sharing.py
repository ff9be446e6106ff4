"""Which rows of weights share which parameters. This is all that the network assumes about games."""

import itertools
import math
import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.learning.encoding import EVERY_SEAT, Encoding, Feature
from workbench.learning.inputs import LINE
from workbench.learning.network import AGES, FIRST_VALUE_ROW
from workbench.learning.optimiser import Sharing

Shares = dict[Any, float]

# Chosen. A share also scales its parameter's rate of learning.
_HIDDEN, _OUTPUT = 0.14, 0.15
_OWN, _COMMON, _SLOPE = 1.0, 0.5, 1.0
_FEW_BINS, _RARE = 12, 0.005
_KNOTS = (4, 12)

_WORDS = re.compile(r"\w+")
_INDEXES = re.compile(r"(?<=\.)\d+")


class _Block(NamedTuple):
    """Some rows of the sharing. Each entry is a row among them, a place in `keys`, and a share."""

    size: int
    keys: tuple[Hashable, ...]
    rows: NDArray[np.int64]
    places: NDArray[np.int64]
    shares: NDArray[np.float64]


def sharing_of(encoding: Encoding, uses: NDArray[Any]) -> Sharing:
    """`uses` counts how often each row was on, for each seat.

    A seat's bias takes back what a step adds on average, which centres the inputs. Learning is then twice as quick.
    """
    e, numbers, first, entries = encoding, dict[Hashable, int](), 0, []
    alike = Counter(_family(feature) for feature in e.features if feature.viewer <= 0)
    of_features = (_of_feature(feature, e.players, alike[_family(feature)] > 1) for feature in e.features)
    for block in (_before_features(e.players, e.moves, len(e.told_apart) + 1 if e.window else 0), *of_features):
        known = np.array([numbers.setdefault(key, len(numbers)) for key in block.keys], np.int64)
        entries.append((first + block.rows, known[block.places], block.shares))
        first += block.size
    rows, parameters, shares = map(np.concatenate, zip(*entries, strict=True))
    parts: list[Any] = [(rows, parameters, shares)]
    for seat in range(e.players):
        often = uses[:, seat] / max(uses[(bias := e.first_input_row + seat), seat], 1)
        often[: e.first_input_row + e.players] = 0
        means = np.bincount(parameters, often[rows] * shares)
        taken = np.flatnonzero(np.abs(means) > _RARE)
        parts.append((np.full(len(taken), bias), taken, -means[taken]))
    rows, parameters, shares = map(np.concatenate, zip(*parts, strict=True))
    order = np.argsort(rows, kind="stable")
    return Sharing(np.searchsorted(rows[order], np.arange(first + 1)), parameters[order], shares[order].astype("f4"))


def _block(rows: Sequence[Shares]) -> _Block:
    keys: dict[Hashable, int] = {}
    entries = [
        (n, keys.setdefault(key, len(keys)), part) for n, row in enumerate(rows) for key, part in row.items() if part
    ]
    numbers, places, shares = np.array(entries).reshape(-1, 3).T
    return _Block(len(rows), tuple(keys), numbers.astype(np.int64), places.astype(np.int64), shares)


@lru_cache(maxsize=16)
def _before_features(players: int, moves: tuple[str, ...], codes: int) -> _Block:
    made = itertools.product(range(AGES), range(players), range(codes))
    return _block(
        [
            *({("hidden", row): _HIDDEN} for row in range(FIRST_VALUE_ROW)),
            *({("value", after): _OUTPUT} for after in range(players)),
            *_of_moves("logit", moves, _OUTPUT),
            *({"bias": _OWN, ("bias", seat): _COMMON} for seat in range(players)),
            *_of_moves("legal", moves, _COMMON),
            *({("made", age, *what): _COMMON, ("made", *what): _COMMON} for age, *what in made),
        ]
    )


@lru_cache(maxsize=8192)
def _of_feature(feature: Feature, players: int, has_family: bool) -> _Block:
    usual = _of_bin(feature, feature.usual, players, has_family)
    rows = (_of_bin(feature, value, players, has_family) for value in range(feature.low, feature.high + 1))
    return _block([{key: row.get(key, 0) - usual.get(key, 0) for key in {**row, **usual}} for row in rows])


def _of_moves(use: str, names: Sequence[str], share: float) -> Iterator[Shares]:
    """A move shares with those that have the same word in the same place of their names."""
    words = [list(enumerate(_WORDS.findall(name))) for name in names]
    counts = Counter(word for each in words for word in each)
    for move, each in enumerate(words):
        common = [word for word in each if 1 < counts[word] < len(names)]
        yield dict.fromkeys([(use, move), *((use, word) for word in common)], share / math.sqrt(1 + len(common)))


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
