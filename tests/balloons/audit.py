"""What must hold after every gesture, checked apart from the game's own code and fast enough for a million."""

import numpy as np

from workbench.compiler.kernels.jit import kernel
from workbench.games.balloons.bots.runs import BotRunner
from workbench.games.balloons.engine import rules
from workbench.games.balloons.engine.state import DROP, MERGE

FAULTS = ("no chain", "outside", "overlap", "ids", "preview", "drop too high", "merge cap")


@kernel
def board_faults(packed, state, faults):
    """Add to `faults`, and return the deepest overlap in pixels."""
    count, deepest, rounding = state.count, 0.0, 1e-5
    near = np.zeros((count, count), np.bool_)
    for a in range(count):
        x, y, r = state.x[a], state.y[a], packed.radius[state.number[a]]
        if not min(x, y, packed.board.width - x, packed.board.height - y) >= r - rounding:
            faults[1] += 1
        for b in range(a):
            apart, touching = np.hypot(x - state.x[b], y - state.y[b]), r + packed.radius[state.number[b]]
            near[a, b] = near[b, a] = apart <= packed.chain.reach * touching
            deepest = max(deepest, touching - apart)
            faults[3] += state.id[a] == state.id[b]
    faults[2] += deepest > packed.physics.overlap + rounding
    triples = 0
    for middle in range(count):
        for a in range(count):
            for b in range(a if near[middle, a] else 0):
                rise = state.number[middle] - state.number[a]
                triples += near[middle, b] and abs(rise) <= 1 and state.number[b] - state.number[middle] == rise
    faults[0] += triples == 0
    return deepest


@kernel
def gesture_faults(packed, before, work, faults):
    shown, merges = before, 0
    cap = packed.rainbow.merges if before.rainbow else packed.chain.merges
    for index in range(work.logged):
        now = work.states[index]
        dropped = int(work.entries[index].kind == DROP)
        merges += work.entries[index].kind == MERGE
        if dropped:
            faults[3] += now.id[now.count - 1] < shown.next_id
            faults[4] += now.number[now.count - 1] != shown.queue[0]
            faults[5] += now.number[now.count - 1] > packed.supply.highest_drop
        for place in range(packed.supply.preview - dropped):
            faults[4] += now.queue[place] != shown.queue[place + dropped]
        shown = now
    faults[6] += not 1 <= merges <= cap


def audit(spec, bot, seeds, gestures):
    """How often each kind of fault happened, and the deepest overlap."""
    player, faults, deepest = BotRunner(spec, bot), np.zeros(len(FAULTS), np.int64), 0.0
    packed, work = player.packed, player.work
    for seed in seeds:
        state = player.opening(seed)
        board_faults(packed, state, faults)
        for _ in range(gestures):
            before, chain = state.copy(), player.choose(state, seed)
            work["logging"], work["logged"] = True, 0
            rules.gesture(packed, state, work, chain)
            work["logging"] = False
            gesture_faults(packed, before, work, faults)
            deepest = max(deepest, board_faults(packed, state, faults))
    return {name: count for name, count in zip(FAULTS, faults.tolist(), strict=True) if count}, deepest
