"""All that one seat could read off a state: its fields, and counts of cards. Each has a name that outlasts an edit."""

import itertools
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from workbench.compiler.kinds import BOOL, FLOAT, INT, KNOWERS, TEXT, Maybe
from workbench.learning.inputs import CODE, COUNT, LINE, LINE_LENGTH, REAL, TOP, WHOLE
from workbench.state.fields import NOBODY, Leaf
from workbench.state.model import ASIDE

MOST_PLACES = 8  # chosen: in a short pile, such as a market's row, a card's place can matter
_LONGEST_COUNTED = 12  # chosen: a short array may be dice, whose order does not matter
_WIDEST_GRID = 20  # chosen: on a larger one, to read every line would take too long
_READ_OF_THE_KITS = (ASIDE, "_text", "_held")


class Reading(NamedTuple):
    """`name` is the field's path, where "+1" is the next seat. `part` says what of it, as "length" does."""

    name: str
    part: str
    how: int
    place: int = 0
    spans: tuple[tuple[int, int], ...] = ()
    is_ordered: bool = True
    """A larger value means more of something."""
    length_at: int = -1
    """For a place in a pile, the word with the pile's length."""
    stride: int = 0
    marks: int = 0
    """How many high bits of a card say who knows it."""
    knower: int = 0
    """Only cards that have this bit are read."""


def seat_array(leaf: Leaf) -> tuple[str, int]:
    """The first array on the leaf's path, and the index into it. It may be one that has an item for each seat."""
    for depth, step in enumerate(leaf.path):
        if isinstance(step, int):
            return ".".join(leaf.path[:depth]), step
    return "", 0


def readings_for(leaves: Sequence[Leaf], players: int, seat: int, by_seat: Collection[str]) -> list[Reading]:
    """The arrays in `by_seat` are turned so that the seat's own item comes first."""
    found: list[Reading] = []
    pools, arrays, owned = (
        defaultdict[Any, list[Leaf]](list),
        defaultdict[str, list[int]](list),
        defaultdict[str, list[Leaf]](list),
    )
    for leaf in leaves:
        whose = _whose(leaf, players, seat, by_seat)
        name, is_seen = _named(leaf, whose), leaf.is_seen_by(seat)
        if whose == "absent" or (leaf.name.startswith("_") and not leaf.name.startswith(_READ_OF_THE_KITS)):
            continue
        if leaf.slot.is_pile:
            found += _of_pile(leaf, name, seat)
            (owned[whose] if is_seen else pools[leaf.pool]).append(leaf)
        elif is_seen:
            found += _of_value(leaf, name)
            if leaf.slot.layout.kind is INT and name.rpartition(".")[2].isdigit():
                arrays[name.rpartition(".")[0]].append(leaf.offset)
    # As in `redeal`, a seat knows which cards a pool holds, and not where they lie.
    for piles in pools.values():
        owners = [_whose(leaf, players, seat, by_seat) for leaf in piles]
        found.append(_tally(min(map(_named, piles, owners)), "unseen", piles))
        if len(set(owners)) == 1:
            owned[owners[0]] += piles
    found += [_tally(whose, "all", piles) for whose, piles in owned.items() if len(piles) > 1]
    grids = defaultdict[str, list[list[int]]](list)
    for name, offsets in arrays.items():
        if name.rpartition(".")[2].isdigit():
            grids[name.rpartition(".")[0]].append(offsets)
        elif 2 < len(offsets) <= _LONGEST_COUNTED:
            found.append(Reading(name, "count", COUNT, spans=((offsets[0], len(offsets)),)))
    return [*found, *(line for name, rows in grids.items() for line in _lines(name, rows))]


def _lines(name: str, rows: list[list[int]]) -> Iterator[Reading]:
    height, width, last = len(rows), len(rows[0]), LINE_LENGTH - 1
    for down, right in ((0, 1), (1, 0), (1, 1), (1, -1)) if last < min(height, width) <= _WIDEST_GRID else ():
        for row, column in itertools.product(range(height - last * down), range(width)):
            if 0 <= column + last * right < width:
                first, whole = rows[row][column], ((rows[0][0], height * width),)
                stride = rows[row + down][column + right] - first
                yield Reading(name, f"line {row} {column} {down} {right}", LINE, first, whole, False, stride=stride)


def _whose(leaf: Leaf, players: int, seat: int, by_seat: Collection[str]) -> str:
    array, index = seat_array(leaf)
    if array not in by_seat:
        return ""
    return f"+{(index - seat) % players}" if index < players else "absent"


def _named(leaf: Leaf, whose: str) -> str:
    steps = list(map(str, leaf.path))
    if whose:
        steps[seat_array(leaf)[0].count(".") + 1] = whose
    return ".".join(steps)


def _tally(name: str, part: str, piles: Sequence[Leaf]) -> Reading:
    return Reading(name, part, COUNT, spans=tuple((leaf.offset + 1, -1) for leaf in piles), marks=_marks(piles[0]))


def _marks(pile: Leaf) -> int:
    return 64 - KNOWERS if pile.slot.cards else 0


def _of_pile(leaf: Leaf, name: str, seat: int) -> Iterator[Reading]:
    yield Reading(name, "length", WHOLE, leaf.offset)
    last = Reading(name, "last", TOP, leaf.offset, is_ordered=False, marks=_marks(leaf))
    if leaf.is_seen_by(seat):
        yield from (_tally(name, "count", [leaf]), last)
        # In a hand of rows the order means nothing, and would only give the network more to fit.
        for place in range(min(MOST_PLACES, leaf.slot.layout.words - 1) if leaf.is_public or not last.marks else 0):
            yield Reading(name, f"place {place}", WHOLE, leaf.offset + 1 + place, (), False, leaf.offset, 0, last.marks)
    elif last.marks:
        yield _tally(name, "known", [leaf])._replace(knower=KNOWERS + seat)
        yield from [last._replace(part="known last", knower=KNOWERS + seat)] * (leaf.owner == NOBODY)


def _of_value(leaf: Leaf, name: str) -> Iterator[Reading]:
    kind, place = leaf.slot.layout.kind, leaf.offset
    if isinstance(kind, Maybe):
        yield Reading(name, "is set", WHOLE, place)
        kind, place = kind.kind, place + 1
    if kind.parts:
        how = REAL if kind is FLOAT else CODE if kind is TEXT else WHOLE
        yield Reading(name, "", how, place, is_ordered=kind in (BOOL, INT, FLOAT) and not leaf.slot.cards)
