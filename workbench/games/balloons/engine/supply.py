"""Where balloons come from: the bags, the drop search and the breeze."""

from workbench import kit
from workbench.games.balloons.engine import chains, physics
from workbench.games.balloons.engine.state import BREEZE, NOBODY, REBUILD, note
from workbench.games.balloons.spec import MAX_BAGS, MAX_CANDIDATES, MAX_NUMBER
from workbench.kit import Record, inlined, kernel, put


@inlined
def roll(state: Record, count: int) -> int:
    """A number from 0 to `count` - 1, from the game's generator."""
    state.rng = kit.advance(state.rng)
    return kit.below(state.rng, count)


@inlined
def remove(state: Record, slots: int) -> None:
    """Take a set of balloons off the board. The rest keep their order and their neighbours."""
    for gone in range(state.count - 1, -1, -1):
        if slots >> gone & 1:
            state.count -= 1
            for slot in range(gone, state.count):
                state.id[slot], state.number[slot] = state.id[slot + 1], state.number[slot + 1]
                state.x[slot], state.y[slot] = state.x[slot + 1], state.y[slot + 1]
                state.near[slot] = state.near[slot + 1]
            below = (1 << gone) - 1
            for slot in range(state.count):
                state.near[slot] = state.near[slot] & below | state.near[slot] >> 1 & ~below


@kernel
def fill_queue(rules: Record, state: Record) -> None:
    """Open bags until the preview is full."""
    while state.queued < rules.supply.preview:
        total = 0
        for index in range(MAX_BAGS):
            total += rules.bags[index].weight * (rules.bags[index].unlock <= state.highest)
        ticket, index = roll(state, total), -1
        while ticket >= 0:
            index += 1
            ticket -= rules.bags[index].weight * (rules.bags[index].unlock <= state.highest)
        for offset in range(rules.supply.bag_size):
            state.queue[state.queued] = rules.bags[index].lowest + offset
            state.queued += 1


@kernel
def drop(rules: Record, state: Record, work: Record, number: int, made: int, searching: int) -> int:
    """Add a balloon at the best of a few landing places, one in each lane. Nothing else moves or changes.

    Returns which of `work.entry.tried` it took, or NOBODY if the board is full or none had room.
    """
    radius, slot, weights, tried = rules.radius[number], state.count, rules.drops, work.entry.tried
    if slot >= rules.board.balloons or physics.covered(rules, state, radius) > rules.board.fill_limit:
        return NOBODY
    state.id[slot], state.number[slot], state.count = state.next_id, number, slot + 1
    offset, best = roll(state, 1 << 20) / (1 << 20), NOBODY
    for index in range(MAX_CANDIDATES):
        tried[index].entry = 0.0
    for index in range(weights.candidates):
        place = tried[index]
        place.entry = radius + (rules.board.width - 2 * radius) * ((offset + index / weights.candidates) % 1)
        state.x[slot], state.y[slot] = place.entry, -radius
        place.touch = physics.land(rules, state, slot)
        place.x, place.y, place.fits = state.x[slot], state.y[slot], state.y[slot] >= radius
        chains.link(rules, state, slot)
        place.chains, place.long = chains.search(rules, state, work, chains.COUNT)
        place.relays = 0 if made == NOBODY else chains.relays(state, made, work.entry.chain)
        place.worth = (
            weights.chain_weight * place.chains + weights.long_weight * place.long + weights.relay_weight * place.relays
        )
        # Of equally good places the lowest wins, which keeps the pile level.
        if place.fits and (best == NOBODY or (place.worth, place.y) > (tried[best].worth, tried[best].y)):
            best = index
            if not searching:
                break
    if best == NOBODY:
        remove(state, 1 << slot)
        return NOBODY
    state.x[slot], state.y[slot] = tried[best].x, tried[best].y
    chains.link(rules, state, slot)
    state.next_id, state.highest = state.next_id + 1, max(state.highest, number)
    return best


@kernel
def breeze(rules: Record, state: Record, work: Record, automatic: int) -> None:
    """Change a few low numbers and rearrange. If no try leaves a legal chain, rebuild the board around one."""
    put(work.before_breeze, 0, state)
    before = work.before_breeze[0]
    for _ in range(rules.breeze.tries):
        _stir(rules, state)
        physics.settle(rules, state, work, rules.physics.steps)
        chains.link_all(rules, state)
        state.chains = chains.search(rules, state, work, chains.COUNT)[0]
        if state.chains:
            for slot in range(state.count):
                state.highest = max(state.highest, state.number[slot])
            note(state, work, BREEZE, automatic)
            return
        for slot in range(state.count):
            state.number[slot], state.x[slot], state.y[slot] = before.number[slot], before.x[slot], before.y[slot]
    _keep_highest(rules, state)
    for slot in range(state.count):
        physics.land(rules, state, slot)
    chains.link_all(rules, state)
    while drop(rules, state, work, 1 + roll(state, rules.breeze.low), NOBODY, rules.drops.search) != NOBODY:
        pass
    state.chains = chains.search(rules, state, work, chains.COUNT)[0]
    state.rebuilds += 1
    note(state, work, REBUILD, automatic)


@inlined
def _stir(rules: Record, state: Record) -> None:
    if not state.count:
        return
    low, changes, first = rules.breeze.low, rules.breeze.changes, roll(state, state.count)
    for offset in range(state.count):
        slot = (first + offset) % state.count
        old = state.number[slot]
        if changes and low > 1 and old <= low:
            state.number[slot] = (old + roll(state, low - 1)) % low + 1
            changes -= 1
            if state.number[slot] > old and physics.covered(rules, state, 0.0) > rules.board.fill_limit:
                state.number[slot] = old
    for _ in range(rules.breeze.swaps):
        a, b = roll(state, state.count), roll(state, state.count)
        state.x[a], state.y[a], state.x[b], state.y[b] = state.x[b], state.y[b], state.x[a], state.y[a]


@inlined
def _keep_highest(rules: Record, state: Record) -> None:
    """Leave the highest balloons in rows above a chain of 1s along the floor. The spec makes sure that they fit."""
    while state.count > rules.breeze.keep:
        lowest = 0
        for slot in range(state.count):
            lowest = slot if state.number[slot] <= state.number[lowest] else lowest
        remove(state, 1 << lowest)
    small, large = rules.radius[1], rules.radius[MAX_NUMBER]
    columns = int(rules.board.width // (2 * large))
    for slot in range(state.count):
        state.x[slot] = (2 * (slot % columns) + 1) * large
        state.y[slot] = rules.board.height - 2 * small - (2 * (slot // columns) + 1) * large
    for index in range(rules.chain.shortest):
        slot = state.count
        state.id[slot], state.number[slot] = state.next_id, 1
        state.x[slot], state.y[slot] = (2 * index + 1) * small, rules.board.height - small
        state.count, state.next_id = slot + 1, state.next_id + 1
