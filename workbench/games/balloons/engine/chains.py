"""Who neighbours whom, and which chains and relays that allows."""

from workbench.games.balloons.engine import bits
from workbench.games.balloons.engine.state import CHAINS_PER_START
from workbench.kit import Record, inlined, kernel

# What `refusal` answers. A chain that is only too short can still be extended.
LEGAL, TOO_SHORT, REPEATED, TOO_FAR, WRONG_NUMBER = range(5)

# What `search` does with the chains that it finds.
COUNT, LIST = 0, 1
_MOST_COUNTED = 4000


@inlined
def link(rules: Record, state: Record, slot: int) -> None:
    """Bring `near` up to date for one balloon."""
    x, y, radius, stretch, own = state.x[slot], state.y[slot], rules.radius[state.number[slot]], rules.chain.reach, 0
    for other in range(state.count):
        dx, dy = x - state.x[other], y - state.y[other]
        reach = stretch * (radius + rules.radius[state.number[other]])
        close = int((dx * dx + dy * dy <= reach * reach) & (other != slot))
        own |= close << other
        state.near[other] = state.near[other] & ~(1 << slot) | close << slot
    state.near[slot] = own


@kernel
def link_all(rules: Record, state: Record) -> None:
    for slot in range(state.count):
        link(rules, state, slot)


@kernel
def refusal(rules: Record, state: Record, chain: Record) -> tuple[int, int]:
    """LEGAL or what is wrong, and at which link."""
    used = 1 << int(chain.slots[0])
    for index in range(1, chain.length):
        last, slot = int(chain.slots[index - 1]), int(chain.slots[index])
        rise = state.number[slot] - state.number[last]
        if used >> slot & 1:
            return REPEATED, index
        if not state.near[last] >> slot & 1:
            return TOO_FAR, index
        if abs(rise) > 1 or rise != state.number[chain.slots[1]] - state.number[chain.slots[0]]:
            return WRONG_NUMBER, index
        used |= 1 << slot
    return (TOO_SHORT if chain.length < rules.chain.shortest else LEGAL), 0


@kernel
def relays(state: Record, made: int, relay: Record) -> int:
    """How many relays end on the balloon `made`. The one that fires goes in `relay`: runs first, then lowest ids."""
    found = 0
    for rise in (1, 0):
        linking = _numbered(state, state.number[made] - rise) & state.near[made]
        firsts = _numbered(state, state.number[made] - 2 * rise) & ~(1 << made) if linking else 0
        while firsts:
            first = bits.lowest(firsts)
            firsts &= firsts - 1
            middles = state.near[first] & linking
            if middles and not found:
                relay.length, relay.slots[0], relay.slots[1], relay.slots[2] = 3, first, bits.lowest(middles), made
            found += bits.size(middles)
    return found


@inlined
def _numbered(state: Record, number: int) -> int:
    slots = 0
    for slot in range(state.count):
        slots |= int(state.number[slot] == number) << slot
    return slots


@inlined
def _threes_and_fours(state: Record, numbered: Record) -> tuple[int, int]:
    """How many chains have three links, and how many four, counted by their middles with no walk."""
    threes = fours = 0
    for slot in range(state.count):
        near, number = state.near[slot], state.number[slot]
        lower, equal, higher = near & numbered[number - 1], near & numbered[number], near & numbered[number + 1]
        below, beside = bits.size(lower), bits.size(equal)
        threes += below * bits.size(higher) + beside * (beside - 1) // 2
        higher = higher if below else 0
        while higher:
            fours += below * bits.size(state.near[bits.lowest(higher)] & numbered[number + 2])
            higher &= higher - 1
        earlier = equal & ((1 << slot) - 1)
        while earlier:
            theirs = state.near[bits.lowest(earlier)] & numbered[number]
            fours += (beside - 1) * (bits.size(theirs) - 1) - bits.size(equal & theirs)  # less the triangles
            earlier &= earlier - 1
    return threes, fours


@kernel
def search(rules: Record, state: Record, work: Record, purpose: int) -> tuple[int, int]:
    """Walk the legal chains depth first, within fixed limits.

    COUNT returns how many are of the shortest length and how many are one longer, a chain and its reverse as one.
    LIST puts chains of every length in `work.found`, both ways round, and returns how many, and 0.
    """
    listing, shortest = purpose == LIST, rules.chain.shortest
    longest = state.count if listing else shortest + 1
    numbered, path, untried = work.numbered, work.path, work.untried
    for number in range(len(numbered)):
        numbered[number] = 0
    for slot in range(state.count):
        numbered[state.number[slot]] |= 1 << slot
    if not listing and shortest == 3:
        short, long = _threes_and_fours(state, numbered)
        if 2 * (short + long) < _MOST_COUNTED:
            return short, long
    listed = short = long = 0
    for start in range(state.count):
        for rise in range(-1 if listing else 0, 2):
            depth, used, allowed = 0, 1 << start, listed + CHAINS_PER_START
            path[0], untried[0] = start, state.near[start] & numbered[state.number[start] + rise]
            while depth >= 0 and listed < allowed and short + long < _MOST_COUNTED:
                if not untried[depth] or depth + 1 == longest:
                    used &= ~(1 << path[depth])
                    depth -= 1
                    continue
                slot = bits.lowest(untried[depth])
                untried[depth] &= untried[depth] - 1
                depth, used = depth + 1, used | 1 << slot
                path[depth], untried[depth] = slot, state.near[slot] & numbered[state.number[slot] + rise] & ~used
                if listing and depth + 1 >= shortest:
                    chain = work.found[listed]
                    chain.length, listed = depth + 1, listed + 1
                    for index in range(depth + 1):
                        chain.slots[index] = path[index]
                elif not listing:
                    # A chain of equal numbers is found twice, and a rising one once. Count both twice, then halve.
                    short += (1 + rise) * (depth + 1 == shortest)
                    long += (1 + rise) * (depth == shortest)
    return (listed, 0) if listing else ((short + 1) // 2, (long + 1) // 2)
