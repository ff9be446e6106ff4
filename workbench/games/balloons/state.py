"""The kernel's three records: a game's state, the spec packed as numbers, and working space with a log."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.core.jit import inlined, put
from workbench.games.balloons import spec as specs
from workbench.games.balloons.spec import (
    MAX_BAG_SIZE,
    MAX_BAGS,
    MAX_BALLOONS,
    MAX_CANDIDATES,
    MAX_MERGES,
    MAX_NUMBER,
    MAX_PREVIEW,
    BalloonsSpec,
)

Record = Any
"""One element of a structured array. Kernels reach its fields as attributes, by pointer."""

NOBODY = -1
CHAINS_PER_START = 48
"""A search keeps this many chains from each balloon. Equal numbers would otherwise give billions."""

# The kinds of entry in the log.
MERGE, FLY, SETTLE, DROP, ENERGY, BREEZE, REBUILD = range(7)
# Drops fill the board once and replace two balloons a relay. A merge also brings a flight and a settling.
_MAX_ENTRIES = MAX_BALLOONS + 5 * MAX_MERGES + 4


def _record(whole: str = "", real: str = "", /, **others: Any) -> np.dtype[Any]:
    fields = [(name, np.int64) for name in whole.split()] + [(name, np.float64) for name in real.split()]
    return np.dtype((np.record, np.dtype([*fields, *others.items()], align=True)))


TALLIES = "gestures rainbows tens first_ten last_ten longest_wait breezes rescues rebuilds chains_seen balloons_seen"

# Balloons fill slots 0 to count - 1 in the order of their ids. Bit j of near[i] says that i neighbours j.
STATE = _record(
    f"rng count next_id queued score highest energy rainbow chains arranged {TALLIES}",
    "fill_seen",
    id=(np.int64, MAX_BALLOONS),
    number=(np.int64, MAX_BALLOONS),
    near=(np.int64, MAX_BALLOONS),
    x=(np.float64, MAX_BALLOONS),
    y=(np.float64, MAX_BALLOONS),
    queue=(np.int64, MAX_PREVIEW + MAX_BAG_SIZE),
    by_merges=(np.int64, MAX_MERGES + 1),
    by_length=(np.int64, MAX_BALLOONS + 1),
)

CHAIN = _record("length", slots=(np.int8, MAX_BALLOONS))
CANDIDATE = _record("fits chains long relays worth", "entry touch x y")
ENTRY = _record("kind value", chain=CHAIN, tried=(CANDIDATE, MAX_CANDIDATES))

WORK = _record(
    "logging logged",
    entry=ENTRY,
    entries=(ENTRY, _MAX_ENTRIES),
    states=(STATE, _MAX_ENTRIES),
    before_breeze=(STATE, 1),
    imagined=(STATE, 2),
    chosen=(CHAIN, 1),
    found=(CHAIN, 3 * MAX_BALLOONS * CHAINS_PER_START),
    shortlist=(CHAIN, specs.MAX_LOOKAHEAD),
    worth=(np.int64, 3 * MAX_BALLOONS * CHAINS_PER_START),
    path=(np.int64, MAX_BALLOONS),
    untried=(np.int64, MAX_BALLOONS),
    numbered=(np.int64, MAX_NUMBER + 2),
    pairs=(np.uint8, (MAX_BALLOONS * MAX_BALLOONS, 2)),
    radius=(np.float64, MAX_BALLOONS),
    last_x=(np.float64, MAX_BALLOONS),
    last_y=(np.float64, MAX_BALLOONS),
)

_GROUPS = ("chain", "score", "rainbow", "board", "supply", "drops", "physics", "breeze", "study")


def _numbers_of(model: Any) -> np.dtype[Any]:
    fields = {name: field.annotation for name, field in model.model_fields.items() if name != "id"}
    return _record(**{name: np.float64 if kind is float else np.int64 for name, kind in fields.items()})


RULES = _record(
    **{group: _numbers_of(BalloonsSpec.model_fields[group].annotation) for group in _GROUPS},
    bags=(_numbers_of(specs.Bag), MAX_BAGS),
    radius=(np.float64, MAX_NUMBER + 1),
)


def pack(spec: BalloonsSpec) -> Record:
    """The spec as a RULES record. Numbers are data, so changing one never recompiles."""
    packed = np.zeros(1, RULES)
    for group in _GROUPS:
        packed[group] = tuple(value for _, value in getattr(spec, group))
    packed["bags"][0, : len(spec.bags)] = [(bag.lowest, bag.unlock, bag.weight) for bag in spec.bags]
    packed["radius"] = [spec.radius(number) for number in range(MAX_NUMBER + 1)]
    return packed[0]


def blank(kind: np.dtype[Any]) -> Record:
    records: NDArray[Any] = np.zeros(1, kind)
    return records[0]


def slots_of(chain: Record) -> list[int]:
    return list(chain["slots"][: chain["length"]].tolist())


@inlined
def note(state: Record, work: Record, kind: int, value: int) -> None:
    """Log `work.entry` with the state that it led to. Batch runs keep no log."""
    if work.logging:
        work.entry.kind, work.entry.value = kind, value
        put(work.entries, work.logged, work.entry)
        put(work.states, work.logged, state)
        work.logged += 1
