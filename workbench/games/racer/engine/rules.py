"""A race, tick by tick: the grid, laps, checkpoints and rescues. Hand play and batches both call `run`."""

import math

from workbench.compiler.kernels.minstd import MODULUS
from workbench.games.racer.bots.choices import THINK_TICKS, around, roll, think
from workbench.games.racer.engine import physics
from workbench.games.racer.engine.course import CAR_RADIUS, Array
from workbench.games.racer.engine.state import (
    BARRIER,
    BOOST,
    CONTACT,
    DT,
    FINISH,
    GRAVITY,
    LAP,
    OBSTACLE,
    RESCUE,
    SECTORS,
    SHORTCUT,
    TRAIN,
)
from workbench.kit import BOT_STREAM, Record, inlined, kernel, stream

_GRID_NODES = 3
_RESCUE_CLEARANCE = 7.0
_QUEUE_LENGTH = 60.0
_SAME_STRETCH = 60.0
"""Cars further apart than this round the lap are on different levels, and pass over each other."""


@inlined
def place(nodes: Array, car: Record, index: int, offset: float, distance: float) -> None:
    """Stand a car on a node, facing along the road."""
    node = nodes[index]
    car.x, car.y, car.z = node.x - node.ty * offset, node.y + node.tx * offset, node.z
    car.hx = car.aim_x = node.tx
    car.hy = car.aim_y = node.ty
    car.vx = car.vy = car.spin = car.wheel = car.roll = car.roll_rate = car.slip = car.stuck = 0.0
    car.node, car.offset, car.distance, car.anchor = index, offset, distance, distance
    car.fresh, car.reversing, car.in_shortcut = 1, 0, 0


@kernel
def start(rules: Record, nodes: Array, state: Record, seed: int) -> None:
    """Fill a blank state. With up to four cars, consecutive seeds go through every order of the grid."""
    order = seed - 1 if rules.cars <= 4 else stream(seed, 0)
    state.train_phase = stream(seed, 0) / MODULUS
    index, taken = 0, 0
    for slot in range(rules.cars):
        skip, order = order % (rules.cars - slot), order // (rules.cars - slot)
        seat = 0
        while skip or taken >> seat & 1:
            skip -= 1 - (taken >> seat & 1)
            seat += 1
        taken |= 1 << seat
        for _ in range(_GRID_NODES):
            index = nodes[index].previous
        car, node = state.cars[seat], nodes[index]
        place(nodes, car, index, min(2.6, node.high) * (1 - 2 * (slot % 2)), node.s - rules.length)
        car.grid, car.checkpoint, car.checkpoint_distance = slot, index, car.distance
        car.rng = stream(seed, BOT_STREAM + seat)
        car.form = 1 - rules.drivers.form * roll(car)


@kernel
def rescue(rules: Record, nodes: Array, state: Record, seat: int) -> None:
    """Back to the last checkpoint, or the nearest place behind it that is clear of rails, obstacles and cars."""
    car = state.cars[seat]
    index, distance = car.checkpoint, car.checkpoint_distance
    for _ in range(len(nodes)):
        node = nodes[index]
        clear = node.safe > 0
        for other in range(rules.cars):
            rival = state.cars[other]
            dx, dy = rival.x - node.x, rival.y - node.y
            # A car that is coming up needs room to swerve.
            reach = _RESCUE_CLEARANCE + (abs(rival.vx) + abs(rival.vy)) * 0.5 * (dx * node.tx + dy * node.ty < 0)
            clear &= other == seat or dx * dx + dy * dy > reach * reach
        if clear:
            break
        index = node.previous
        distance -= nodes[index].step
    car.stuck_x, car.stuck_y = car.x, car.y
    place(nodes, car, index, 0.0, distance)
    if car.boosting:
        car.boosting, car.charge = 0, 0.0
    car.daring = 0  # or a bot might get stuck in the same shortcut again
    car.events |= RESCUE


@inlined
def _advance(rules: Record, nodes: Array, state: Record, seat: int, s: float) -> None:
    """Credit a car with its move along the lap: sector lines, laps, the finish and checkpoints."""
    car, node, before = state.cars[seat], nodes[state.cars[seat].node], state.cars[seat].distance
    moved = s - before + rules.length * (car.gates // SECTORS)  # right but at the line, and it saves a division
    car.distance += moved if abs(moved) < 0.49 * rules.length else around(s - before, rules.length)
    gate = (car.gates + 1) * rules.length / SECTORS
    if car.distance >= gate and not car.finish_time:
        crossed = (state.tick - rules.green + (gate - before) / (car.distance - before)) * DT
        state.splits[seat, car.gates] = crossed
        car.gates += 1
        if car.gates % SECTORS == 0:
            car.events |= LAP
        if car.gates == rules.race.laps * SECTORS:
            car.finish_time = crossed
            car.events |= FINISH
            state.finished += 1
    passed = car.distance - (s - nodes[node.checkpoint].s)
    if passed > car.checkpoint_distance + 1:
        car.checkpoint, car.checkpoint_distance = node.checkpoint, passed
    if node.twin < 0:
        if node.road and not car.in_shortcut:
            car.events |= SHORTCUT
        car.in_shortcut = node.road


@inlined
def _is_stuck(rules: Record, state: Record, car: Record, waiting: bool) -> bool:
    """A car that has not left the grid or its last rescue is not rescued, so rescues cannot loop."""
    if abs(car.distance - car.anchor) > rules.race.stuck_metres:
        car.anchor, car.stuck, car.fresh = car.distance, 0.0, 0
    car.stuck = 0.0 if waiting else car.stuck + DT
    if car.stuck < rules.race.stuck_seconds - DT / 2:
        return False
    car.stuck = 0.0
    return not car.fresh


@inlined
def _count_events(rules: Record, node: Record, car: Record) -> None:
    if car.boosting and not car.rash and (car.on_ice or node.radius < rules.drivers.sharp_radius):
        car.rash = 1
        car.rash_boosts += 1
    if car.events:
        car.boosts += car.events & BOOST > 0
        car.contacts += car.events & CONTACT > 0
        car.crashes += car.events & (BARRIER | OBSTACLE) > 0
        car.train_hits += car.events & TRAIN > 0
        car.rescues += car.events & RESCUE > 0
        car.shortcuts += car.events & SHORTCUT > 0


@inlined
def _follow_with_camera(car: Record) -> None:
    """The camera's lag is state, so that any tick looks the same however it was reached."""
    car.aim_x += (car.hx - car.aim_x) * 3 * DT
    car.aim_y += (car.hy - car.aim_y) * 3 * DT
    car.surge += (car.boosting - car.surge) * 3 * DT


@inlined
def _tick(rules: Record, nodes: Array, state: Record) -> None:
    for seat in range(rules.cars):
        car = state.cars[seat]
        node = nodes[car.node]
        car.events, car.bruised = 0, max(car.bruised - 1, 0)
        if abs(car.vx) + abs(car.vy) > 0.5:
            car.vx -= GRAVITY * DT * node.slope * node.tx
            car.vy -= GRAVITY * DT * node.slope * node.ty
        physics.drive(rules.physics, rules.vehicles[seat], car)
    for seat in range(rules.cars):
        physics.turn(state.cars[seat])
    reach = 2 * (CAR_RADIUS + physics.AXLE)
    for seat in range(rules.cars):
        for other in range(seat):
            a, b = state.cars[other], state.cars[seat]
            near = abs(a.x - b.x) < reach and abs(a.y - b.y) < reach
            if near and abs(around(a.distance - b.distance, rules.length)) < _SAME_STRETCH:
                physics.collide(rules.physics, rules.vehicles[other], a, rules.vehicles[seat], b)
    for seat in range(rules.cars):
        car, vehicle, racing = state.cars[seat], rules.vehicles[seat], not state.cars[seat].finish_time
        s, waiting = nodes[car.node].s, False
        if nodes[car.node].near_obstacle:
            physics.hit_obstacles(rules, vehicle, car, s)
        for index in range(rules.crossing_count):
            if -15 < around(rules.crossings[index].s - s, rules.length) < _QUEUE_LENGTH:
                waiting |= physics.is_shut(rules, state, index)
                physics.hit_train(rules, state, car, index)
        _advance(rules, nodes, state, seat, physics.keep_on_road(rules, nodes, vehicle, car))
        if _is_stuck(rules, state, car, waiting):
            rescue(rules, nodes, state, seat)
        _follow_with_camera(car)
        if racing:
            _count_events(rules, nodes[car.node], car)
        else:
            car.events = 0


@kernel
def run(
    rules: Record,
    nodes: Array,
    state: Record,
    ticks: int,
    by_hand: bool,
    controls: tuple[float, float, float, float],
    log: Array,
    trace: Array,
) -> int:
    """Race for some ticks or to the end, with the player's controls held or, unless `by_hand`, left to the bot.

    `trace` gets a row a tick and `log` gets the events, as far as each has room. Returns the number of events.
    """
    events = 0
    for row in range(ticks):
        if state.over:
            break
        player = state.cars[state.player]
        steering = by_hand and not player.finish_time
        if state.tick % THINK_TICKS == 0:
            for seat in range(rules.cars):
                think(rules, nodes, state, seat, steering)
        if steering:
            player.throttle, player.brake, player.steer = controls[:3]
            player.boost = controls[3] > 0
        if state.tick >= rules.green:
            _tick(rules, nodes, state)
        state.tick += 1
        state.over = state.finished == rules.cars or state.tick >= rules.last_tick
        for seat in range(rules.cars):
            car = state.cars[seat]
            if car.events:
                if events < len(log):
                    event = log[events]
                    event.x, event.y, event.tick, event.car, event.kinds = car.x, car.y, state.tick, seat, car.events
                    if car.events & RESCUE:
                        event.x, event.y = car.stuck_x, car.stuck_y
                events += 1
            if row < len(trace):
                sample = trace[row, seat]
                sample.x, sample.y, sample.z, sample.hx, sample.hy = car.x, car.y, car.z, car.hx, car.hy
                sample.speed = math.sqrt(car.vx * car.vx + car.vy * car.vy)
                sample.slip, sample.charge, sample.distance = car.slip, car.charge, car.distance
    return events
