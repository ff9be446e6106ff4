"""Circles under gravity in a box. Only arithmetic and square roots, which every platform rounds alike."""

import math

from workbench.games.balloons.engine import bits
from workbench.games.balloons.engine.state import NOBODY
from workbench.kit import Record, inlined, kernel

_STILL = 0.04  # px a step: slower than this, the pile is at rest
_TOP_SPEED = 0.2  # radii a step, so that nothing tunnels or outruns the list of close pairs
_STEPS_A_LIST = 4
_MOST_SWEEPS = 10_000
# These sweeps shake a jam loose. Constant shaking can keep a tall pile moving for ever, so later it is occasional.
_SHAKE_FROM, _SHAKE_UNTIL, _THEN_SHAKE_EVERY = 24, 2000, 50
_MOST_ROLLS = 64
_HAIR = 1e-6


@inlined
def covered(rules: Record, state: Record, extra: float) -> float:
    """The share of the board that the balloons cover, with one more of radius `extra`."""
    squares = extra * extra
    for slot in range(state.count):
        radius = rules.radius[state.number[slot]]
        squares += radius * radius
    return float(math.pi * squares / (rules.board.width * rules.board.height))


@kernel
def settle(rules: Record, state: Record, work: Record, steps: int) -> None:
    """Let the pile fall for up to `steps` Verlet steps, then push apart what its weight pressed together."""
    x, y, physics = state.x, state.y, rules.physics
    for slot in range(state.count):
        work.radius[slot] = rules.radius[state.number[slot]]
        work.last_x[slot], work.last_y[slot] = x[slot], y[slot]
    _keep_inside(rules, state, work)
    if not steps and not _find_close(state, work, -physics.overlap)[0]:
        return
    limit = _TOP_SPEED * rules.radius[1]
    pairs, falling, sweeps, stale = 0, steps > 0, 0, True
    for step in range(steps + _MOST_SWEEPS):
        if stale or step % _STEPS_A_LIST == 0:
            if _find_close(state, work, _STEPS_A_LIST * limit)[1] or stale:
                pairs = _list_pairs(state, work)
            stale = False
        if falling:
            speed = 0.0
            for slot in range(state.count):
                dx, dy = x[slot] - work.last_x[slot], y[slot] - work.last_y[slot]
                speed = max(speed, abs(dx), abs(dy))
                work.last_x[slot], work.last_y[slot] = x[slot], y[slot]
                x[slot] += min(max(dx * physics.damping, -limit), limit)
                y[slot] += min(max(dy * physics.damping + physics.gravity, -limit), limit)
            falling = step + 1 < steps and (speed > _STILL or step < 2)
        else:
            sweeps += 1
        jammed = sweeps > _SHAKE_FROM and (sweeps <= _SHAKE_UNTIL or sweeps % _THEN_SHAKE_EVERY == 0)
        deepest = _push_apart(state, work, pairs, jammed)
        _keep_inside(rules, state, work)
        # The sweep itself moves balloons, so only a fresh look at every pair can end it.
        if not falling and deepest <= physics.overlap:
            if not _find_close(state, work, -physics.overlap)[0]:
                break
            stale = True
    if steps:
        _lower_hovering(rules, state)


@inlined
def _lower_hovering(rules: Record, state: Record) -> None:
    """Pushing apart can leave a balloon a little above its support."""
    for _ in range(state.count):
        lowered = False
        for slot in range(state.count):
            end = _fall(rules, state, slot, state.x[slot], state.y[slot])[0]
            if end > state.y[slot] + rules.physics.overlap:
                state.y[slot], lowered = end, True
        if not lowered:
            break


@inlined
def _keep_inside(rules: Record, state: Record, work: Record) -> None:
    width, height = rules.board.width, rules.board.height
    for slot in range(state.count):
        radius = work.radius[slot]
        state.x[slot] = min(max(state.x[slot], radius), width - radius)
        state.y[slot] = min(max(state.y[slot], radius), height - radius)


@kernel
def _find_close(state: Record, work: Record, gap: float) -> tuple[bool, bool]:
    """Note each balloon's close ones of lower slot. Returns whether there are any, and whether they have changed."""
    found = changed = 0
    for a in range(state.count):
        x, y, radius, close = state.x[a], state.y[a], work.radius[a], 0
        for b in range(state.count):
            dx, dy, apart = x - state.x[b], y - state.y[b], radius + work.radius[b] + gap
            close |= int(dx * dx + dy * dy < apart * apart) << b
        close &= (1 << a) - 1
        found, changed = found | close, changed | (close ^ work.close[a])
        work.close[a] = close
    return found != 0, changed != 0


@kernel
def _list_pairs(state: Record, work: Record) -> int:
    """List the close pairs in rounds of pairs that share no balloon, which the processor can push at the same time.

    Each balloon still meets its partners in the order of their slots, so the result is that of the plain order.
    """
    rounds = 0
    for slot in range(state.count):
        work.free_from[slot] = 0
    for a in range(state.count):
        close = work.close[a]
        while close:
            b = bits.lowest(close)
            close &= close - 1
            turn = max(work.free_from[a], work.free_from[b])
            work.free_from[a] = work.free_from[b] = turn + 1
            place = work.round_sizes[turn] if turn < rounds else 0
            work.rounds[turn, place], work.round_sizes[turn], rounds = a << 8 | b, place + 1, max(rounds, turn + 1)
    pairs = 0
    for turn in range(rounds):
        for place in range(work.round_sizes[turn]):
            work.pairs[pairs] = work.rounds[turn, place]
            pairs += 1
    return pairs


@inlined
def _push_apart(state: Record, work: Record, pairs: int, jammed: bool) -> float:
    """One sweep over the close pairs. Returns the deepest overlap that it met."""
    x, y, deepest = state.x, state.y, 0.0
    for pair in range(pairs):
        a, b = work.pairs[pair] >> 8, work.pairs[pair] & 255
        dx, dy, apart = x[a] - x[b], y[a] - y[b], work.radius[a] + work.radius[b]
        square = dx * dx + dy * dy
        if square >= apart * apart:
            continue
        if square < _HAIR:
            dx, dy, square = 0.6, -0.8, 1.0
        distance = math.sqrt(square)
        depth = apart - distance
        deepest = max(deepest, depth)
        push_x, push_y = dx * (0.5 * depth / distance), dy * (0.5 * depth / distance)
        # A straight row from wall to wall only pushes along itself, so make it buckle.
        if jammed and abs(dy) < 0.3 * distance:
            push_y += math.copysign(0.5 * depth, dy)
        elif jammed and abs(dx) < 0.3 * distance:
            push_x += math.copysign(0.5 * depth, dx)
        x[a], y[a], x[b], y[b] = x[a] + push_x, y[a] + push_y, x[b] - push_x, y[b] - push_y
    return deepest


@kernel
def land(rules: Record, state: Record, slot: int) -> float:
    """Let one balloon fall and roll over the others, which hold still, until it rests. Exact, from contact to contact.

    Returns the height at which it first touched anything.
    """
    radius = rules.radius[state.number[slot]]
    x, y, floor = state.x[slot], state.y[slot], rules.board.height - radius
    touch: float = floor
    pivot = NOBODY
    for roll in range(_MOST_ROLLS):
        if pivot == NOBODY:
            y, pivot = _fall(rules, state, slot, x, y)
            touch = y if roll == 0 else touch
            if pivot == NOBODY:
                break
        x, y, pivot, resting = _roll(rules, state, slot, pivot, x, y)
        if resting:
            break
    state.x[slot], state.y[slot] = min(max(x, radius), rules.board.width - radius), min(y, floor)
    return touch


@inlined
def _fall(rules: Record, state: Record, slot: int, x: float, y: float) -> tuple[float, int]:
    """The height at which a fall straight down ends, and on which balloon. NOBODY is the floor."""
    radius = rules.radius[state.number[slot]]
    end, under = rules.board.height - radius, NOBODY
    for other in range(state.count):
        dx, apart = x - state.x[other], radius + rules.radius[state.number[other]]
        if other != slot and abs(dx) < apart - _HAIR and state.y[other] > y:
            contact = state.y[other] - math.sqrt(apart * apart - dx * dx)
            if contact < end:
                end, under = contact, other
    return end, under


@inlined
def _roll(rules: Record, state: Record, slot: int, pivot: int, x: float, y: float) -> tuple[float, float, int, bool]:
    """Roll down the side of `pivot` to the first obstacle. Returns the place, the next pivot, and whether it rests.

    Points on the arc are offsets from the pivot. `side * dx + dy` grows all along it, so it orders them.
    """
    radius = rules.radius[state.number[slot]]
    px, py, arm = state.x[pivot], state.y[pivot], radius + rules.radius[state.number[pivot]]
    side = 1.0 if x > px or (x == px and 2 * x < rules.board.width) else -1.0
    start = side * (x - px) + (y - py) - _HAIR
    end_x, end_y, following, resting = side * arm, 0.0, NOBODY, False
    wall = (rules.board.width - radius if side > 0 else radius) - px
    if side * wall < arm:
        end_x, end_y, resting = wall, -math.sqrt(max(arm * arm - wall * wall, 0.0)), True
    floor = rules.board.height - radius - py
    if floor < end_y:
        end_x, end_y, resting = side * math.sqrt(arm * arm - floor * floor), floor, True
    for other in range(state.count):
        dx, dy, apart = state.x[other] - px, state.y[other] - py, radius + rules.radius[state.number[other]]
        square = dx * dx + dy * dy
        if other in (slot, pivot) or square >= (arm + apart) * (arm + apart):
            continue
        # Of the two points that touch both balloons, the one where the arc runs into the other.
        along = (arm * arm - apart * apart + square) / (2 * square)
        across = side * math.sqrt(max(arm * arm / square - along * along, 0.0))
        hit_x, hit_y = along * dx + across * dy, along * dy - across * dx
        if side * hit_x >= -_HAIR and hit_y <= 0 and start <= side * hit_x + hit_y < side * end_x + end_y:
            end_x, end_y, following, resting = hit_x, hit_y, other, side * (dx - hit_x) > 0
    return px + end_x, py + end_y, following, resting
