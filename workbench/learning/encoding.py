"""Which readings of a state are inputs, and with which bins. It is settled by a survey of states from real play."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from workbench.learning.inputs import BIT, CODE, COUNT, LINE, LINE_LENGTH, REAL, SOURCE, SPAN, WHOLE, Reader, read_all
from workbench.learning.network import AGES, FIRST_VALUE_ROW, REMEMBERED
from workbench.learning.readings import MOST_PLACES, Reading, readings_for, seat_array
from workbench.state.fields import MOST_PLAYERS, Leaf
from workbench.state.model import State, leaves_of

EVERY_SEAT = -1

# Chosen.
_MOST_FEATURES, _MOST_BINS = 3_000, 400
_MOST_TOLD_APART = 64
_FEWEST_SLOTS, _MOST_SLOTS = 16, 1024
_FLOAT_BITS = 5
_LEAST_MASK, _MOST_KINDS = 256, 4
_SHORT_WINDOW = AGES - 1

Words = NDArray[np.int64]


class Survey(NamedTuple):
    """States in which `seats` had to choose. Rows 2i and 2i + 1 follow each other."""

    seats: Words
    states: Words
    public: Words
    """By move, how often it was seen to be public, or -1 if it has been a secret choice."""
    length: float
    """Of a game, in moves."""


class Feature(NamedTuple):
    """One reading, as `viewer` sees it. `item` is the card that is counted, or the bit."""

    name: str
    part: str
    item: int
    viewer: int
    how: int
    detail: int
    is_ordered: bool
    low: int = 0
    high: int = 0
    usual: int = 0

    @property
    def key(self) -> tuple[Any, ...]:
        return self[:5]

    @property
    def bins(self) -> int:
        return self.high - self.low + 1


@dataclass(frozen=True)
class Encoding:
    players: int
    moves: tuple[str, ...]
    features: tuple[Feature, ...] = ()
    by_seat: tuple[str, ...] = ()
    """The arrays that have an item for each seat."""
    window: int = 0
    told_apart: tuple[str, ...] = ()
    """The moves that have rows of their own in a history."""
    secret: tuple[str, ...] = ()
    """Those that have been secret choices, and so never get any."""
    first_rows: tuple[int, ...] = field(default=(), init=False, repr=False)
    """Of each feature, and then the number of rows."""

    @property
    def first_input_row(self) -> int:
        return FIRST_VALUE_ROW + self.players + len(self.moves)

    @property
    def first_history_row(self) -> int:
        return self.first_input_row + self.players + len(self.moves)

    def __post_init__(self) -> None:
        remembered = AGES * self.players * (len(self.told_apart) + 1) if self.window else 0
        bins = (feature.bins for feature in self.features)
        vars(self)["first_rows"] = tuple(itertools.accumulate(bins, initial=self.first_history_row + remembered))

    def for_game(self, players: int, moves: Sequence[str]) -> Self:
        """For a spec that may have other seats or moves."""
        features = tuple(feature for feature in self.features if feature.viewer < players)
        return replace(self, players=players, moves=tuple(moves), features=features)

    def reader(self, kind: type[State]) -> tuple[Reader, list[list[int]]]:
        """And for each seat, the numbers of the features that it reads."""
        cards = [feature.item for feature in self.features if feature.how == COUNT] or [0]
        slots = min(max(_FEWEST_SLOTS, 1 << (max(cards) - min(cards) + 1).bit_length()), _MOST_SLOTS)
        sources, spans, read, first_span, most = [], [], [], [0], 0
        for seat in range(self.players):
            known = {each[:2]: each for each in readings_for(leaves_of(kind), self.players, seat, self.by_seat)}
            tallies: dict[Reading, int] = {}
            read.append([n for n, f in enumerate(self.features) if f.viewer in (EVERY_SEAT, seat) and _fits(f, known)])
            for number in read[-1]:
                f = self.features[number]
                place = (reading := known[f[:2]]).place
                if f.how == COUNT:
                    place = tallies.setdefault(reading, len(tallies) * slots) + f.item % slots
                detail = reading.stride if f.how == LINE else reading.marks or f.detail
                sources.append(
                    (
                        f.how,
                        place,
                        detail,
                        f.low,
                        f.bins,
                        f.usual - f.low,
                        self.first_rows[number],
                        f.item if f.how in (BIT, LINE) else reading.knower,
                    )
                )
            spans += [(*span, first, reading.knower) for reading, first in tallies.items() for span in reading.spans]
            first_span.append(len(spans))
            most = max(most, len(tallies) * slots)
        first_source = np.cumsum([0, *map(len, read)])
        reader = Reader(
            np.array(sources, SOURCE), first_source, np.array(spans, SPAN), np.array(first_span), slots, most
        )
        return reader, read

    def widened(self, kind: type[State], survey: Survey, remembers: bool) -> Self:
        """With all that the survey shows. What it had stays, so weights carry over."""
        if not len(survey.seats):
            return self
        grown = (
            self if self.features else replace(self, by_seat=_seat_arrays(leaves_of(kind), survey.states, self.players))
        )
        grown = replace(grown, features=grown._surveyed(kind, survey))
        if not remembers:
            return replace(grown, window=0)
        secret = dict.fromkeys([*self.secret, *(self.moves[move] for move in np.flatnonzero(survey.public < 0))])
        public = [self.moves[move] for move in np.argsort(-survey.public, kind="stable") if survey.public[move] > 0]
        told = [move for move in dict.fromkeys([*self.told_apart, *public]) if move not in secret]
        window = self.window or (REMEMBERED if survey.length <= REMEMBERED else _SHORT_WINDOW)
        return replace(grown, window=window, told_apart=tuple(told[:_MOST_TOLD_APART]), secret=tuple(secret))

    def _surveyed(self, kind: type[State], survey: Survey) -> tuple[Feature, ...]:
        had = {feature.key: feature for feature in self.features}
        details = {(f.name, f.part, f.how): f.detail for f in self.features if f.how in (REAL, CODE)}
        candidates = {
            feature.key: feature._replace(detail=details.get((*feature[:2], feature.how), feature.detail))
            for seat in range(self.players)
            for feature in _candidates(readings_for(leaves_of(kind), self.players, seat, self.by_seat), survey.states)
        }
        trial = replace(self, features=tuple(candidates.values()))
        (reader, read), seen = trial.reader(kind), defaultdict[Feature, dict[int, Words]](dict)
        for seat in range(self.players):
            if len(states := survey.states[survey.seats == seat]):
                for number, column in zip(read[seat], read_all(reader, states, seat).T, strict=True):
                    seen[trial.features[number]][seat] = column
        for candidate, columns in seen.items():
            for feature, column in self._by_viewer(candidate, columns, had):
                if found := _ranged(had.get(feature.key), feature, column):
                    had[feature.key] = found
        return tuple(had.values())[:_MOST_FEATURES]

    def _by_viewer(self, feature: Feature, columns: dict[int, Words], had: Any) -> Iterator[tuple[Feature, Words]]:
        """A field that is no seat's own may name a seat, as a board's cells do. It then means another thing to each."""
        whole, each = np.concatenate(list(columns.values())), {seat: feature._replace(viewer=seat) for seat in columns}
        may_name_seat = self.players == 2 or (self.players > 2 and np.ptp(whole) <= self.players + 1)
        is_apart = may_name_seat and "+" not in feature.name and feature.key not in had
        if is_apart or any(own.key in had for own in each.values()):
            yield from ((each[seat], column) for seat, column in columns.items())
        else:
            yield feature, whole


def _fits(feature: Feature, known: dict[Any, Reading]) -> bool:
    """A field may have gone, or changed its type, since the feature was made."""
    return feature[:2] in known and known[feature[:2]].how == (WHOLE if feature.how == BIT else feature.how)


def _ranged(old: Feature | None, feature: Feature, column: Words) -> Feature | None:
    low, high = int(column.min()), int(column.max())
    if old is None:
        if low == high:
            return None
        usual = low + int(np.bincount(column - low).argmax())
        old = feature._replace(low=usual, high=usual, usual=usual)
    low, high = max(low, old.usual - _MOST_BINS // 2), min(high, old.usual + _MOST_BINS // 2)
    return old._replace(low=min(low, old.low), high=max(high, old.high))


def _seat_arrays(leaves: Sequence[Leaf], states: Words, players: int) -> tuple[str, ...]:
    """Those with room for each seat, in which nothing changes past the last seat."""
    changes, lengths, used = (states != states[0]).any(axis=0), Counter[str](), Counter[str]()
    for leaf in leaves:
        array, index = seat_array(leaf)
        lengths[array] = max(lengths[array], index + 1)
        if changes[leaf.offset : leaf.offset + leaf.slot.layout.words].any():
            used[array] = max(used[array], index + 1)
    fitting = (array for array, length in lengths.items() if 1 < players <= length <= MOST_PLAYERS)
    return tuple(array for array in fitting if used[array] <= players)


def _candidates(readings: Sequence[Reading], states: Words) -> Iterator[Feature]:
    lowest, highest = states.min(axis=0), states.max(axis=0)

    @cache
    def empty_cell(first: int, count: int) -> int | None:
        """Of a grid that holds few kinds of piece."""
        low, high = int(lowest[first : first + count].min()), int(highest[first : first + count].max())
        if not -1 <= low <= 0 <= high <= _MOST_KINDS:
            return None
        cells = states[:, first : first + count]
        return -1 if np.count_nonzero(cells < 0) > np.count_nonzero(cells == 0) else 0

    for each in readings:
        feature = Feature(each.name, each.part, 0, EVERY_SEAT, each.how, 0, each.is_ordered)
        if each.how == COUNT:
            is_array, cards = each.spans[0][1] >= 0, _values_in(each, states)
            if len(cards) <= (2 * MOST_PLACES if is_array else _MOST_SLOTS):
                yield from (feature._replace(item=card) for card in cards)
        elif each.how == LINE:
            cells = slice(each.place, each.place + LINE_LENGTH * each.stride, each.stride)
            if (lowest[cells] < highest[cells]).all() and (empty := empty_cell(*each.spans[0])) is not None:
                yield feature._replace(item=empty)
        elif each.length_at >= 0 and highest[each.length_at] > MOST_PLACES:
            continue
        elif lowest[each.place] < highest[each.place] or highest[each.place]:
            column = states[:, each.place]
            if (
                each.how == WHOLE
                and not each.marks
                and lowest[each.place] >= 0
                and highest[each.place] >= _LEAST_MASK
                and _is_mask(column)
            ):
                bits = range(int(highest[each.place]).bit_length())
                yield from (feature._replace(item=bit, how=BIT) for bit in bits)
            else:
                yield feature._replace(detail=_detail(each.how, column))


def _values_in(reading: Reading, states: Words) -> list[int]:
    found = []
    for start, length in reading.spans:
        lengths = np.full(len(states), length) if length >= 0 else states[:, start - 1]
        longest = int(lengths.max())
        found.append(states[:, start : start + longest][np.arange(longest) < lengths[:, None]])
    return np.unique(np.concatenate(found) << reading.marks >> reading.marks).tolist()  # type: ignore[no-any-return]


def _is_mask(column: Words) -> bool:
    """A set that is kept as bits changes in few of them, and these are as often high as low."""
    before, after = column[0 : len(column) - 1 : 2], column[1::2]
    changed = (before ^ after)[before != after]
    is_subset = ((before & after) == np.minimum(before, after))[before != after]
    return len(changed) >= 8 and is_subset.mean() > 0.8 and np.median(np.bitwise_count(changed)) <= 2


def _detail(how: int, column: Words) -> int:
    if how == CODE:  # the least modulus that keeps them apart
        codes = np.unique(column)
        return next((size for size in range(7, _MOST_BINS // 2) if len(np.unique(codes % size)) == len(codes)), 199)
    if how != REAL:
        return 0
    reals = column.view(np.float64)
    reals = np.sort(np.abs(reals[np.isfinite(reals) & (reals != 0)]))
    if not len(reals) or not (reals % 1).any():
        return 0
    return max(-60, min(60, _FLOAT_BITS - int(np.frexp(reals[len(reals) * 9 // 10])[1])))
