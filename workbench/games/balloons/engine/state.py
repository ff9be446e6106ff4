"""The kernel's three records: a game's state, the spec packed as numbers, and working space with a log."""

from typing import Any

import numpy as np

from workbench.games.balloons.spec import (
    MAX_BAG_SIZE,
    MAX_BAGS,
    MAX_BALLOONS,
    MAX_CANDIDATES,
    MAX_LOOKAHEAD,
    MAX_MERGES,
    MAX_NUMBER,
    MAX_PREVIEW,
    Bag,
    BalloonsSpec,
)
from workbench.kit import Record, inlined, put, record

NOBODY = -1
CHAINS_PER_START = 48
"""A search keeps this many chains from each balloon. Equal numbers would otherwise give billions."""

# The kinds of entry in the log.
MERGE, FLY, SETTLE, DROP, ENERGY, BREEZE, REBUILD = range(7)
# The longest log: drops that fill the board, and for each merge itself, a flight, a settling and two more drops.
_MAX_ENTRIES = MAX_BALLOONS + 5 * MAX_MERGES + 4


COUNTERS = "gestures rainbows tens first_ten last_ten longest_wait breezes rescues rebuilds chains_seen balloons_seen"

# Balloons fill slots 0 to count - 1 in the order of their ids. Bit j of near[i] says that i neighbours j.
STATE = record(
    {
        f"rng count next_id queued score highest energy rainbow chains arranged {COUNTERS}": int,
        "fill_seen": float,
        "id number near": (int, MAX_BALLOONS),
        "x y": (float, MAX_BALLOONS),
        "queue": (int, MAX_PREVIEW + MAX_BAG_SIZE),
        "by_merges": (int, MAX_MERGES + 1),
        "by_length": (int, MAX_BALLOONS + 1),
    }
)

CHAIN = record({"length": int, "slots": (np.int8, MAX_BALLOONS)})
CANDIDATE = record({"fits chains long relays worth": int, "entry touch x y": float})
ENTRY = record({"kind value": int, "chain": CHAIN, "tried": (CANDIDATE, MAX_CANDIDATES)})

WORK = record(
    {
        "logging logged": int,
        "entry": ENTRY,
        "entries": (ENTRY, _MAX_ENTRIES),
        "states": (STATE, _MAX_ENTRIES),
        "before_breeze": (STATE, 1),
        "imagined": (STATE, 2),
        "chosen": (CHAIN, 1),
        "found": (CHAIN, 3 * MAX_BALLOONS * CHAINS_PER_START),
        "shortlist": (CHAIN, MAX_LOOKAHEAD),
        "worth": (int, 3 * MAX_BALLOONS * CHAINS_PER_START),
        "path untried": (int, MAX_BALLOONS),
        "numbered": (int, MAX_NUMBER + 3),
        # A pair's round is below the sum of its slots, and a round holds each balloon once at most.
        "close free_from": (int, MAX_BALLOONS),
        "rounds": (np.uint16, (2 * MAX_BALLOONS, MAX_BALLOONS // 2)),
        "round_sizes": (int, 2 * MAX_BALLOONS),
        "pairs": (np.uint16, MAX_BALLOONS * MAX_BALLOONS // 2),
        "radius last_x last_y": (float, MAX_BALLOONS),
    }
)

_GROUPS = ("chain", "score", "rainbow", "board", "supply", "drops", "physics", "breeze", "study")


def _numbers_of(model: Any) -> np.dtype[Any]:
    fields = {name: field.annotation for name, field in model.model_fields.items() if name != "id"}
    return record({name: float if kind is float else int for name, kind in fields.items()})


RULES = record(
    {
        **{group: _numbers_of(BalloonsSpec.model_fields[group].annotation) for group in _GROUPS},
        "bags": (_numbers_of(Bag), MAX_BAGS),
        "radius": (float, MAX_NUMBER + 1),
    }
)


def pack(spec: BalloonsSpec) -> Record:
    """The spec as a RULES record. Numbers are data, so changing one never recompiles."""
    packed = np.zeros(1, RULES)
    for group in _GROUPS:
        packed[group] = tuple(value for _, value in getattr(spec, group))
    packed["bags"][0, : len(spec.bags)] = [(bag.lowest, bag.unlock, bag.weight) for bag in spec.bags]
    packed["radius"] = [spec.radius(number) for number in range(MAX_NUMBER + 1)]
    return packed[0]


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
